# Banking77, with numbered or named labels. For the authors' CSV files, add --label category.
# Its 77 options are more than some models take.
state: text
label: label
numbered_from: 0
question: What is this bank customer writing about?
options:
  activate_my_card: Switching on a new card.
  age_limit: How old an account holder must be.
  apple_pay_or_google_pay: Using a phone's wallet.
  atm_support: Which cash machines take the card.
  automatic_top_up: Having the balance refilled by itself.
  balance_not_updated_after_bank_transfer: A bank transfer is not yet in the balance.
  balance_not_updated_after_cheque_or_cash_deposit: A cheque or cash deposit is not yet in the balance.
  beneficiary_not_allowed: Money cannot be sent to a certain payee.
  cancel_transfer: Stopping a transfer.
  card_about_to_expire: The card is near its end date.
  card_acceptance: Where the card can be used.
  card_arrival: An ordered card has not come.
  card_delivery_estimate: How long a card takes to come.
  card_linking: Adding a card to the app.
  card_not_working: The physical card does not work.
  card_payment_fee_charged: A fee on a card payment.
  card_payment_not_recognised: A card payment that the customer did not make.
  card_payment_wrong_exchange_rate: A bad rate on a card payment.
  card_swallowed: A cash machine kept the card.
  cash_withdrawal_charge: A fee for taking out cash.
  cash_withdrawal_not_recognised: A withdrawal that the customer did not make.
  change_pin: Setting a new PIN.
  compromised_card: Someone else may have the card's details.
  contactless_not_working: Paying by tap fails.
  country_support: Which countries are served.
  declined_card_payment: A card payment was turned down.
  declined_cash_withdrawal: A withdrawal was turned down.
  declined_transfer: A transfer was turned down.
  direct_debit_payment_not_recognised: A direct debit that the customer did not set up.
  disposable_card_limits: Limits on single-use cards.
  edit_personal_details: Changing a name, an address or the like.
  exchange_charge: The fee for changing currency.
  exchange_rate: What the exchange rate is, or how it is set.
  exchange_via_app: Changing currency in the app.
  extra_charge_on_statement: An unexplained small charge on the statement.
  failed_transfer: A transfer did not go through.
  fiat_currency_support: Which currencies can be held or exchanged.
  get_disposable_virtual_card: Getting a single-use virtual card.
  get_physical_card: Taking up a physical card, such as finding its PIN.
  getting_spare_card: Getting an additional card.
  getting_virtual_card: Getting a virtual card.
  lost_or_stolen_card: The card is missing.
  lost_or_stolen_phone: The phone with the app is missing.
  order_physical_card: Ordering a physical card.
  passcode_forgotten: The app's passcode is forgotten.
  pending_card_payment: A card payment is still pending.
  pending_cash_withdrawal: A withdrawal is still pending.
  pending_top_up: A top-up is still pending.
  pending_transfer: A transfer is still pending.
  pin_blocked: The PIN is locked after wrong tries.
  receiving_money: Being paid into the account.
  Refund_not_showing_up: A promised refund has not appeared.
  request_refund: Asking for a purchase to be refunded.
  reverted_card_payment?: A card payment was undone.
  supported_cards_and_currencies: Which cards and currencies can fund the account.
  terminate_account: Closing the account.
  top_up_by_bank_transfer_charge: The fee for topping up by transfer.
  top_up_by_card_charge: The fee for topping up by card.
  top_up_by_cash_or_cheque: Topping up with cash or a cheque.
  top_up_failed: A top-up did not go through.
  top_up_limits: How much can be topped up.
  top_up_reverted: A top-up was undone.
  topping_up_by_card: Topping up with a card.
  transaction_charged_twice: One payment was taken twice.
  transfer_fee_charged: A fee on a transfer.
  transfer_into_account: How to transfer money in.
  transfer_not_received_by_recipient: The payee has not had the money.
  transfer_timing: How long a transfer takes.
  unable_to_verify_identity: The identity check fails.
  verify_my_identity: How to pass the identity check.
  verify_source_of_funds: Showing where money came from.
  verify_top_up: Confirming a top-up with a code.
  virtual_card_not_working: A virtual card does not work.
  visa_or_mastercard: Which card network is on offer.
  why_verify_identity: Why an identity check is needed.
  wrong_amount_of_cash_received: A cash machine paid out the wrong sum.
  wrong_exchange_rate_for_cash_withdrawal: A bad rate on a withdrawal.
