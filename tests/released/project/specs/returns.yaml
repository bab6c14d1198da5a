family: returns
question: What happens to this return?
options: {refund: Within 30 days, deny: After 30 days, escalate: A legal threat, wait: No date given}
pairs:
  - state: The kettle came back on day 12.
    gold: refund
    edit: {replace: on day 12, with: on day 41, gold: deny}
  - state: The lamp came back on day 12.
    gold: refund
    edit: {replace: on day 12, with: and my lawyer is informed, gold: escalate}
  - state: The tent came back on day 12.
    gold: refund
    edit: {replace: on day 12, with: at some point, gold: wait}
    dropped: true
  - state: The drill came back on day 12.
    gold: refund
    edit: {replace: on day 12, with: on day 41, gold: deny}
  - state: The sofa came back on day 12.
    gold: refund
    edit: {replace: on day 12, with: and my lawyer is informed, gold: escalate}
    placed_as: [refund, wait]
  - state: The watch came back on day 12.
    gold: refund
    edit: {replace: on day 12, with: at some point, gold: wait}
  - state: The bike came back on day 12.
    gold: refund
    edit: {replace: on day 12, with: on day 41, gold: deny}
  - state: The printer came back on day 12.
    gold: refund
    edit: {replace: on day 12, with: and my lawyer is informed, gold: escalate}
  - state: The rug came back on day 12.
    gold: refund
    edit: {replace: on day 12, with: at some point, gold: wait}
    id: 20
  - state: The helmet came back on day 12.
    gold: refund
    edit: {replace: on day 12, with: on day 41, gold: deny}
  - state: The stove came back on day 12.
    gold: refund
    edit: {replace: on day 12, with: and my lawyer is informed, gold: escalate}
  - state: The desk came back on day 12.
    gold: refund
    edit: {replace: on day 12, with: at some point, gold: wait}
templates:
  - name: days
    pairs: 3
    state: "{{ who }} sent it back after {{ days }} days."
    facts: {days: {range: [1, 90]}}
    fill: {who: [A tenant, A school, A hotel, A clinic]}
    rules: [{when: "days > 30", gold: deny}, {gold: refund}]
