# UNFAIR-ToS, from LexGLUE: each sentence lists the numbers of its clause types. An option's text completes the question.
source: {name: coastalcph/lex_glue, subsets: unfair_tos, test: test, dev: validation}
headline: micro_f1
fields:
  clause: {from: text, clean: [trim]}
state: {clause: clause}
label: labels
multi_label: true
numbered_from: 0
labels:
  Limitation of liability: limitation_of_liability
  Unilateral termination: unilateral_termination
  Unilateral change: unilateral_change
  Content removal: content_removal
  Contract by using: contract_by_using
  Choice of law: choice_of_law
question: Is `clause`, from an online service's terms, of the type {description}?
options:
  limitation_of_liability: limitation of liability, in that it limits or rules out the provider's liability for losses
  unilateral_termination: unilateral termination, in that it lets the provider suspend or end the service or the contract
  unilateral_change: unilateral change, in that it lets the provider alter the terms or the service by itself
  content_removal: content removal, in that it lets the provider delete or alter what the user has posted
  contract_by_using: contract by using, in that it binds the user to the terms merely for using the service
  choice_of_law: choice of law, in that it says which place's law governs the contract
  jurisdiction: jurisdiction, in that it says which courts hear disputes
  arbitration: arbitration, in that it sends disputes to arbitration, or allows that, in place of a court
