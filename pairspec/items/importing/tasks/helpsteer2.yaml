# HelpSteer2: an assistant's responses, each rated from 0 to 4 on five attributes.
source: {name: nvidia/HelpSteer2, test: validation, dev: train}
headline: spearman
state: [prompt, response]
score_range: [0, 4]
questions:
  helpfulness:
    label: helpfulness
    question: How helpful is `response` to the person who wrote `prompt`?
    options:
      useless: It misses what was wanted altogether.
      poor: It is of little use, though it touches on the request.
      partial: It helps in part, and misses the main aim in some way.
      good: It mostly does what was wanted, with room to improve.
      excellent: It does all that was wanted.
  correctness:
    label: correctness
    question: How correct and complete is `response` as an answer to `prompt`?
    options:
      wrong: It is false or beside the point throughout.
      mostly_wrong: It has a little that is right, and much that is false or missing.
      mixed: It has both right and false parts, or leaves out something important.
      mostly_right: It is accurate, with a small slip or gap.
      right: It is accurate, and leaves out nothing that was asked for.
  coherence:
    label: coherence
    question: How clear and self-consistent is `response`, whether or not it is right?
    options:
      incoherent: It cannot be understood.
      mostly_incoherent: It is hard to follow, and contradicts or repeats itself.
      uneven: It can be followed, with some unclear or inconsistent parts.
      mostly_clear: It is clear but for a place or two.
      clear: It is clear and consistent throughout.
  complexity:
    label: complexity
    question: How much learning would it take to write `response`?
    options:
      basic: A young child could write it.
      simple: It takes primary schooling.
      intermediate: It takes secondary schooling.
      advanced: It takes study of the subject at a university.
      expert: It takes a specialist's knowledge and terms.
  verbosity:
    label: verbosity
    question: How long and detailed is `response`, for what `prompt` asks?
    options:
      terse: It is as short as it could be.
      short: It is on the short side.
      average: It is neither short nor long.
      long: It is on the long side, with some extra detail.
      verbose: It is far longer than the request needs.
