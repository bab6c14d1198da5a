# yaml-language-server: $schema=../../schemas/spec.schema.json
family: finance
author: model
# A fact whose edit would swap one telling word for another has `edit: false`: counting words would solve that pair.
templates:
  # Refunds

  - name: return_window
    <<: &refunds {same: 2, on_edge: 0.4, extra: {work: refunds}}
    question: >-
      Our returns window is {{ window }} days, counted from the day the parcel was handed to the customer or collected by
      them; a failed attempt does not start it. Go by the date of the customer's first message. Inside the window,
      full-price goods get their money back and goods sold below list price get a voucher. Up to 10 days past the
      window, Plus members still get a voucher. Everything else is turned down, whatever an agent has promised.
    options:
      money_back: Repay the original card.
      voucher: Give credit to spend in the shop.
      turn_down: Give nothing.
    limits: {window: [14, 21, 30]}
    state: |
      Conversation {{ chat }} with {{ who }} (membership: {{ membership }})

      [{{ (tried + asked) | date('%-d %b %Y') }}] {{ who }}: {{ opening }}
      [2 days later] {{ agent }}: Sorry for the wait! {{ promise }}
      [{{ chased }} days later] {{ who }}: Any news? It's sitting in my hall in the box, tags on, and I'd like it gone before we go away.

      Order {{ order }}
        {{ thing }}, list price {{ price }}.00, charged {{ price - reduction }}.00
        Delivery: standard, free of charge
        Ship to: {{ address }}

      Carrier events
        {{ (tried - 3) | date('%-d %b %Y') }}  Label created
        {{ (tried - 2) | date('%-d %b %Y') }}  Left the warehouse
        {{ tried | date('%-d %b %Y') }}  Delivery attempted, nobody home, card left
        {{ (tried + collected) | date('%-d %b %Y') }}  Collected by the customer at the parcel shop

      Earlier returns by this customer: {{ earlier }}. Lifetime orders: {{ earlier + 9 }}.
      Help desk tags: returns, apparel and home, sentiment neutral. No return label has been issued yet.
    facts:
      asked: {range: [15, 58]}
      collected: {range: [1, 12]}
      reduction: [0, 10, 25]
      membership: [Plus, Basic]
    fill:
      chat: {pattern: "#######"}
      order: {pattern: "W-######"}
      who: {fake: first_name}
      agent: {fake: first_name}
      address: {fake: address}
      thing: [Wool overcoat, Trail running shoes, Linen duvet set]
      price: {range: [79, 240]}
      chased: {range: [5, 12]}
      tried: {dates: [2026-01-12, 2026-09-30]}
      earlier: {range: [0, 6]}
      opening:
        - hi, this isn't what I hoped for. can I send it back? only just got it
        - I know I've probably left it far too late, but is there any chance of returning this?
      promise:
        - I'm sure we can put that straight back on your card.
        - I doubt we can do much at this point, but I'll ask.
        - Most likely it'll be shop credit, let me check.
    derived:
      days: asked - collected
    rules:
      - {name: full_price, when: days <= window and reduction == 0, gold: money_back}
      - {name: reduced_or_grace, when: "days <= window or (days <= window + 10 and membership == 'Plus')", gold: voucher}
      - {name: late, gold: turn_down}
    distractors: [chased, promise]

  - name: uptime_credit
    <<: *refunds
    type: score
    question: >-
      Work out the service credit for the month. Add up the minutes of the outages. Leave out those that the customer
      caused, and maintenance that was announced at least 48 hours ahead; maintenance with less notice counts. Up to and
      including {{ allowed }} minutes earns nothing, more earns 10%, and more than three times that allowance earns 25%.
    options:
      nothing: No credit is due.
      ten_percent: A tenth of the month's fee.
      quarter: A quarter of the month's fee.
    limits: {allowed: [44, 60]}
    state:
      claim:
        customer: "{{ customer }}"
        contact: "{{ contact }}"
        month: "2026-06"
        monthly_fee: "{{ fee }}"
        message: "{{ message }}"
      outages:
        - "{% for o in outages %}":
            ref: "{{ o.ref }}"
            from: "{{ base + (o.position * 6) | days + o.offset }}"
            to: "{{ base + (o.position * 6) | days + o.offset + o.lasted }}"
            cause: "{{ o.cause }}"
        - ref: "{{ ref }}"
          from: "{{ base + 27 | days }}"
          to: "{{ base + 27 | days + works }}"
          cause: maintenance
          announced: "{{ base + 27 | days - notice }}"
      status_page_uptime_percent: "{{ advertised }}"
      account: {tier: business, renewal: "2026-11-01", seats: "{{ seats }}", credits_in_past_year: 0, success_manager: "{{ manager }}"}
    facts:
      outages:
        length: [2, 4]
        records:
          ref: {pattern: "OUT-####"}
          offset: {durations: [0m, 20h]}
          lasted: {durations: [4m, 95m]}
          cause: [provider network fault, provider software fault, customer's own misconfiguration]
      works: {durations: [15m, 90m], step: 5m}
      notice: {durations: [12h, 96h], step: 1h}
    fill:
      base: {times: [2026-06-01T00:00Z, 2026-06-01T22:00Z], step: 30m}
      ref: {pattern: "OUT-####"}
      customer: {fake: company}
      contact: {fake: email}
      manager: {fake: name}
      fee: {range: [900, 14000], step: 50}
      seats: {range: [20, 900]}
      advertised: [99.99, 99.95, 99.2]
      message:
        - June was a disaster. You were down for what felt like days and we expect the maximum credit in the contract.
        - Hardly noticed anything last month, to be honest, but our finance team makes me send this form anyway.
        - By our own monitoring we are owed the lower band. Please confirm and apply it to the July invoice.
    derived:
      faults: outages | where(cause != "customer's own misconfiguration") | sum(lasted.minutes)
      minutes_down: faults + (works.minutes if notice.hours < 48 else 0)
    rules:
      - {name: severe, when: minutes_down > 3 * allowed, gold: quarter}
      - {name: missed, when: minutes_down > allowed, gold: ten_percent}
      - {name: met, gold: nothing}
    distractors: [advertised, fee]

  - name: flight_delay
    <<: *refunds
    question: >-
      Assess this delay claim. Delay is measured at the final destination, from the scheduled arrival to the moment
      the doors opened. Under 3 hours, nothing is paid. Nor is anything paid when the operations log blames weather or air
      traffic control. Otherwise journeys of up to 1,500 km in all get the lower amount. Longer ones get the higher
      amount if the delay was 4 hours or more, and the lower if not.
    options:
      no_payment: Reject the claim.
      lower_amount: Pay 250.
      higher_amount: Pay 500.
    state: |
      CLAIM {{ claim }} / PASSENGER {{ who | upper }} / BOOKING {{ booking }}

      Passenger's statement:
      "{{ story }}"

      Itinerary, on one ticket
        Leg 1  {{ origin }} - {{ hub }}   {{ first_km }} km
        Leg 2  {{ hub }} - {{ final }}   {{ second_km }} km

      Movement record
        Leg 1 left the gate {{ late_out }} minutes behind schedule. The connection was made.
        Leg 2 scheduled arrival   {{ due | date('%d %b %H:%M') }} UTC
        Leg 2 doors opened        {{ (due + delay) | zone(tz) | date('%d %b %H:%M') }} local (UTC{{ tz }})
        Leg 2 taxi time after touchdown: {{ taxi }} minutes

      Operations log, cause of delay: {{ cause }}
      Forecast at {{ hub }} that day: {{ forecast }}
      Care given: meal voucher at {{ hub }}. Checked bag delivered with the flight.
      Fare paid: {{ fare }}.00, economy, booked through an agency. No earlier claim on this booking.
      The airline has already sent an apology and 2,000 loyalty miles, which do not affect the claim.
    facts:
      delay: {durations: [1h 40m, 5h 30m], step: 5m}
      first_km: {range: [300, 1100], step: 10}
      second_km: {range: [350, 1400], step: 10}
      cause: {values: [crew out of hours, hydraulic leak, late catering truck, freezing fog, air traffic control restrictions], edit: false}
    fill:
      claim: {pattern: "DL-######"}
      booking: {pattern: "??#??#"}
      who: {fake: name}
      origin: [Port Ellery, Norrvik, San Telmo]
      hub: [Marlow Central, Castelnau, Ostheim]
      final: [Kalvos, Brenna, Isola Verde]
      due: {times: [2026-01-08T08:00Z, 2026-03-20T18:00Z], step: 5m}
      tz: ["+01:00", "+02:00", "+03:00", "-01:00"]
      late_out: {range: [10, 95]}
      taxi: {range: [6, 24]}
      fare: {range: [89, 640]}
      forecast: [clear and calm, gusty with showers, light snow]
      story:
        - We lost the best part of a day and missed my niece's rehearsal dinner. I am told that this entitles me to the top rate.
        - It wasn't a huge wait and the crew were lovely. A friend said that I should apply anyway, so here I am.
        - Nobody at the gate would tell us why we were waiting. Another passenger thought it was the storm.
    derived:
      distance: first_km + second_km
    rules:
      - {name: excused, when: "delay.hours < 3 or cause in ['freezing fog', 'air traffic control restrictions']", gold: no_payment}
      - {name: long_and_late, when: distance > 1500 and delay.hours >= 4, gold: higher_amount}
      - {name: late, gold: lower_amount}
    distractors: [late_out, forecast, taxi]

  - name: double_charge
    <<: *refunds
    question: >-
      A customer says they were charged twice. Look only at ledger entries for the order they name. What we hold is its
      captures less its reversals; authorisations move no money. If we hold more than the order's total, repay the
      difference. If we hold exactly the total, reassure the customer. If we hold less, pass it to collections.
    options:
      repay: Send the excess back.
      reassure: Explain that the account is square.
      collections: The order is underpaid.
    state: |
      From: {{ email }}
      Subject: {{ subject }}

      Hello, I'm writing about order {{ order }}. {{ complaint }} I also placed {{ other }} the same week, but my question is not about that one.

      Regards,
      {{ email }}

      --- attached by the help desk ---
      Order {{ order }}: {{ units }} x {{ product }} at {{ unit }}.00 each, shipping included
      Order {{ other }}: gift order, dispatched

      Ledger for this card
      time               order      type           amount
      {{ at | date('%Y-%m-%d %H:%M') }}   {{ order }}   capture   {{ unit * 2 }}.00
      {% for e in entries %}{{ (at + (e.position * 95) | minutes) | date('%Y-%m-%d %H:%M') }}   {{ order if e.ours else other }}   {{ e.type }}   {{ unit }}.00
      {% endfor %}
      Card: Visa debit, 3-D Secure passed. No chargebacks on this account. The payment gateway had a 12-minute slowdown that day, during which some customers pressed the pay button more than once.
    facts:
      units: [2, 3, 4]
      entries: {length: [3, 5], records: {ours: [true, false], type: {values: [capture, authorisation, reversal], edit: false}}}
    where: held >= 1 and entries | count(not ours and type == 'reversal') == 0
    fill:
      email: {fake: email}
      order: {pattern: "A#####"}
      other: {pattern: "A#####"}
      product: [ceramic planter, desk lamp, cast-iron pan]
      unit: {range: [18, 85]}
      at: {times: [2026-02-01T07:00Z, 2026-09-01T12:00Z]}
      subject: [Charged twice!!, Question about my statement, Too many payments]
      complaint:
        - My banking app shows a whole string of amounts from you and I want the extra ones returned today.
        - It looks to me as though you took the money more than once, although I may well be misreading it.
    derived:
      mine: entries | where(ours)
      held: 2 + mine | count(type == 'capture') - mine | count(type == 'reversal')
    rules:
      - {name: overpaid, when: held > units, gold: repay}
      - {name: square, when: held == units, gold: reassure}
      - {name: underpaid, gold: collections}
    distractors: [subject, product]

  - name: course_refund
    <<: *refunds
    question: >-
      A learner wants to leave a course. Anyone who has downloaded the certificate gets nothing back. Otherwise the
      whole fee is returned if they have watched less than {{ share }}% of the course's total minutes, and half of it if
      they have watched less than twice that share. Beyond that, nothing. Free preview lessons are left out of both the
      minutes watched and the total. The progress badge counts lessons opened, and is not used.
    options:
      whole_fee: Return all that was paid.
      half_fee: Return half of what was paid.
      no_refund: Return nothing.
    limits: {share: [20, 25, 30]}
    state:
      learner: {name: "{{ who }}", enrolled: "{{ enrolled }}", paid: "{{ paid }}", coupon: "{{ coupon }}"}
      course: {title: "{{ title }}", rating: 4.6, language: English}
      progress_badge: "{{ badge }}% complete"
      lessons:
        - {title: Welcome and overview, free_preview: true, length_min: 40, watched_min: "{{ preview }}"}
        - "{% for l in lessons %}":
            title: "{{ ['Foundations', 'Working through a real case', 'Common mistakes', 'Final project'][loop.index0] }}"
            free_preview: "{{ l.free }}"
            length_min: "{{ l.runs }}"
            watched_min: "{{ l.watched }}"
        - {title: Where to go next, free_preview: false, length_min: 30, watched_min: 0}
      downloads: [syllabus.pdf, "{{ download }}"]
      cancellation_form: {reason: "{{ reason }}", would_recommend: "{{ recommend }}", sent: "{{ enrolled + 9 }}"}
    facts:
      lessons:
        length: [3, 4]
        records:
          free: [true, false]
          runs: {range: [60, 120], step: 10, margin: 10}
          watched: {range: [0, 100], step: 5, margin: 5}
      download: {values: [exercises.zip, slides.pdf, certificate.pdf], edit: false}
    where: lessons | all(watched <= runs) and lessons | count(free) <= 1
    fill:
      who: {fake: name}
      enrolled: {dates: [2026-01-05, 2026-10-01]}
      paid: [89, 149, 240]
      coupon: [null, SPRING15]
      title: [Bookkeeping for Sole Traders, Portrait Lighting at Home, Practical Statistics]
      badge: [17, 50, 83]
      preview: {range: [0, 40]}
      recommend: [true, false]
      reason:
        - I barely started it. Work got busy and I will not have the time.
        - I have been through most of it and it was not worth the price.
        - Got about halfway and found it too basic for me.
    derived:
      charged: lessons | where(not free)
      percent_watched: 100 * charged | sum(watched) / (charged | sum(runs) + 30)
    rules:
      - {name: used_up, when: "download == 'certificate.pdf' or percent_watched >= 2 * share", gold: no_refund}
      - {name: partly_used, when: percent_watched >= share, gold: half_fee}
      - {name: barely_used, gold: whole_fee}
    distractors: [badge, preview]

  # Expenses

  - name: client_dinner
    <<: &expenses {same: 2, on_edge: 0.4, extra: {work: expenses}}
    question: >-
      Check this meal claim. If a public official ate at the table, it goes to compliance. Otherwise divide the bill,
      tip included, by the number of people who came, the claimant among them. The cap is {{ cap }} a head, or half as
      much again when a client came. Within the cap, reimburse it; above it, pay only up to the cap.
    options:
      compliance: Hold it for an anti-bribery check.
      reimburse: Pay the whole claim.
      pay_to_cap: Pay part of the claim.
    limits: {cap: [40, 50, 60]}
    state: |
      Expense {{ id }}, submitted by {{ who }} (Sales, cost centre {{ centre }})
      Purpose: {{ purpose }}

      Receipt, as scanned:
          THE {{ place | upper }}
          Table {{ table }}    {{ day | date('%d/%m/%Y') }}    Booked for 6
          Food                 {{ food }}.00
          Drinks               {{ drinks }}.00
          Tip                  {{ tip }}.00
          Tax is included in all prices. Thank you, come again!

      Calendar invitation:
          {{ who }} (claimant)
          {{ absentee }} (colleague)
      {% for g in guests %}    {{ g.name }} ({{ g.role }})
      {% endfor %}Everybody invited came, except: {% for g in guests if not g.came %}{{ g.name }}; {% endfor %}{{ absentee }}

      Paid with a personal card. The claimant's last {{ clean }} claims were passed without changes.
      Claimant's comment: {{ remark }}
      Line manager's comment: Fine by me if it is fine by Finance.
    facts:
      food: {range: [70, 260], margin: 8}
      drinks: {range: [15, 120], margin: 8}
      tip: {range: [5, 45], margin: 8}
      guests:
        length: [3, 5]
        records:
          name: {fake: name}
          role: {values: [colleague, client, job candidate, city planning official], edit: false}
          came: [true, false]
    where: guests | any(came) and guests | count(role == 'city planning official') <= 1
    fill:
      id: {pattern: "EX-######"}
      who: {fake: name}
      absentee: {fake: name}
      centre: {pattern: "4###"}
      purpose: [Dinner after the quarterly review, Trade fair wrap-up, Project kick-off]
      place: [Copper Kettle, Salt Yard, Olive Room]
      table: {range: [1, 30]}
      day: {dates: [2026-01-05, 2026-11-30]}
      clean: {range: [3, 30]}
      remark:
        - Split six ways this is comfortably within policy.
        - A bit steep, I know. Dock it if you must.
        - Not sure whether the guest list needs flagging to anyone.
    derived:
      present: guests | where(came)
      per_head: (food + drinks + tip) / (present | count + 1)
      cap_here: cap * (1.5 if present | any(role == 'client') else 1)
    rules:
      - {name: official, when: "present | any(role == 'city planning official')", gold: compliance}
      - {name: over_cap, when: per_head > cap_here, gold: pay_to_cap}
      - {name: within_cap, gold: reimburse}
    distractors: [remark, clean]

  - name: mileage
    <<: *expenses
    question: >-
      Check this mileage claim. The distance driven is the difference between the odometer readings. Take off any
      personal detour, and take off the driver's usual commute if the trip began at home on a weekday (Monday to
      Friday). What is left may be claimed. Accept a claim for no more than that; trim one that is over by up to
      {{ slack }} km; and query one that is over by more.
    options:
      accept: Pay the distance claimed.
      trim: Pay the lower, correct distance without asking.
      query: Return it to the driver for an explanation.
    limits: {slack: [20, 25, 30]}
    state: |
      hi {{ clerk }},

      mileage for {{ day | date('%A %-d %B') }}, sorry it's late. I set off from {{ origin }} and went out to {{ client }} to look at their boiler controls, then on to the depot for parts. {{ readings }} That includes {{ detour }} km going round by {{ errand }}, which was my own business.

      I'm putting in for {{ claimed }} km. {{ remark }} Parking was {{ parking }}.50 but I've done that on a separate form.

      cheers
      {{ who }}

      > Driver record (added by the fleet system)
      > Name: {{ who }}    Vehicle: own car, diesel, insured for business use
      > Usual commute, to be deducted where it applies: {{ commute }} km
      > Claimed so far this year: {{ so_far | number }} km
      > Route planner's estimate for the addresses given: {{ planner }} km (for information only)
      > Rate: 0.31 a km for the first 10,000 km of the year
      > Licence checked in January, no endorsements
    facts:
      day: {dates: [2026-03-02, 2026-03-15]}
      origin: [home, the office]
      driven: {range: [120, 220]}
      detour: {range: [4, 35]}
      commute: {range: [12, 48]}
      claimed: {range: [90, 210]}
    fill:
      clerk: {fake: first_name}
      who: {fake: first_name}
      client: {fake: company}
      errand: [my mother's, the vet, the garden centre]
      odometer: {range: [21000, 98000]}
      parking: {range: [2, 14]}
      so_far: {range: [300, 4000]}
      planner: {range: [100, 200]}
      readings:
        phrasings:
          - "Clock said {{ odometer }} when I left and {{ odometer + driven }} when I finished."
          - "Ended the day on {{ odometer + driven }}, having started on {{ odometer }}."
      remark:
        - I've already knocked off everything I'm supposed to.
        - Might be a few over, maths isn't my thing.
        - That's a total guess, so shout if it's miles out.
    derived:
      commuted: origin == 'home' and day.weekday not in ['Saturday', 'Sunday']
      excess: claimed - (driven - detour - (commute if commuted else 0))
    rules:
      - {name: far_over, when: excess > slack, gold: query}
      - {name: slightly_over, when: excess > 0, gold: trim}
      - {name: correct, gold: accept}
    distractors: [planner, so_far]

  - name: split_purchase
    <<: *expenses
    question: >-
      Who must sign for the new card purchase? Add to it this cardholder's other purchases from the same merchant in the
      7 days before it (one made exactly 7 days earlier is included), leaving out any that were voided. A total of up to
      {{ own }} needs nobody. Up to twice that needs the team lead, and anything higher needs procurement.
    options:
      nobody: It clears without a signature.
      team_lead: The cardholder's team lead signs.
      procurement: The procurement office signs.
    limits: {own: [500, 600, 750]}
    state:
      new_purchase:
        id: "{{ id }}"
        date: "{{ today }}"
        cardholder: "{{ holder }}"
        merchant: "{{ shop }}"
        amount: "{{ amount }}"
        memo: "{{ memo }}"
        receipt_attached: true
      recent_team_purchases:
        - "{% for p in earlier %}":
            date: "{{ today - p.ago }}"
            cardholder: "{{ holder if p.own_card else colleague }}"
            merchant: "{{ shop if p.same_shop else other_shop }}"
            amount: "{{ p.spent }}"
            status: "{{ p.status }}"
      card: {monthly_limit: 8000, available: "{{ available }}", issuer_fraud_check: passed}
      team_budget_used_percent: "{{ used }}"
    facts:
      amount: {range: [120, 700], step: 5}
      earlier:
        length: [4, 5]
        records:
          ago: {range: [1, 12]}
          own_card: [true, false]
          same_shop: [true, false]
          spent: {range: [90, 720], step: 5}
          status: [settled, pending, voided]
    fill:
      id: {pattern: "tx_%%%%%%%%"}
      today: {dates: [2026-01-20, 2026-11-30]}
      holder: {fake: name}
      colleague: {fake: name}
      shop: {fake: company}
      other_shop: {fake: company}
      available: {range: [2000, 5000]}
      used: {range: [20, 104]}
      memo:
        - Small one-off, well under my own limit, no sign-off needed.
        - Part of the big lab refit, so this probably has to go all the way up.
        - My lead knows about this and is expecting the request.
    derived:
      total: amount + earlier | where(own_card and same_shop and ago <= 7 and status != 'voided') | sum(spent)
    rules:
      - {name: large, when: total > 2 * own, gold: procurement}
      - {name: medium, when: total > own, gold: team_lead}
      - {name: small, gold: nobody}
    distractors: [used, available]

  - name: hotel_abroad
    <<: *expenses
    type: noul
    question: >-
      The cap on hotels is {{ cap }} euros a night, and 20% more if the stay was booked at least 14 days before check-in.
      The nightly cost is the room charge plus the resort fee, divided by the nights stayed and converted at the
      company's rate, not the card's. City tax, laundry and the minibar are left out. Is this stay within the cap?
    limits: {cap: [140, 160, 180]}
    state: |
      {{ hotel | upper }} HOTEL                                   GUEST FOLIO {{ folio }}
      Guest: {{ who }}      Room {{ room }}, superior double, 1 adult
      Reservation made: {{ (arrive - ahead) | date('%d %b %Y') }}
      Check-in:  {{ arrive | date('%d %b %Y') }}
      Check-out: {{ (arrive + nights) | date('%d %b %Y') }}

      Charges for the whole stay, in crowns
        Room charge          {{ charge | number }}
        Resort fee           {{ resort | number }}
        City tax             {{ tax }}
        Laundry              {{ laundry }}
        Minibar              {{ minibar }}
      Settled by corporate card. Loyalty points earned: 1,250. We hope to welcome you back soon.

      Added by the expenses tool
        Trip: regional partner meetings, agreed in advance by the head of department
        Booked through: the hotel's own site, flexible rate, breakfast included
        Company rate for the month: {{ rate }} crowns to the euro
        Rate applied by the card issuer: {{ card_rate }} crowns to the euro
        Traveller's note: {{ remark }}
    facts:
      nights: [2, 3, 4, 5]
      ahead: {range: [3, 30]}
      charge: {range: [3000, 9000], step: 50, margin: 150}
      resort: {range: [150, 1200], step: 50, margin: 150}
      rate: {values: [8, 10, 12], edit: false}
    fill:
      hotel: [Harbour Light, Old Mint, Three Bridges]
      folio: {pattern: "######"}
      who: {fake: name}
      room: {range: [101, 640]}
      arrive: {dates: [2026-02-01, 2026-10-31]}
      tax: {range: [60, 400], step: 10}
      laundry: {range: [90, 900], step: 10}
      minibar: {range: [40, 600], step: 10}
      card_rate: [7.6, 9.3, 11.4, 12.7]
      remark:
        - The booking site marked this one as in policy.
        - Everything cheaper was sold out because of a congress, so I expect it is over.
    derived:
      euros_a_night: (charge + resort) / nights / rate
      cap_here: cap * (1.2 if ahead >= 14 else 1)
    rules:
      - {name: over, when: euros_a_night > cap_here, gold: "no"}
      - {name: within, gold: "yes"}
    distractors: [laundry, card_rate]

  - name: late_claim
    <<: *expenses
    question: >-
      Expense claims are due within {{ due }} business days of the trip's last day, so the next business day is day 1.
      Weekends and the office closures listed are not business days. A claim counts from when it was first submitted
      with receipts; drafts and submissions without receipts do not count. One that is on time is processed. One that is
      up to 3 business days late needs the manager's say-so, and a later one is forfeited.
    options:
      process: Pay it in the next run.
      ask_manager: The line manager decides.
      forfeit: It is too late to be paid.
    limits: {due: [5, 7, 10]}
    state: |
      Claim {{ id }}: {{ trip }}, {{ who }}
      Total {{ total }} in {{ lines }} lines (rail, hotel, meals). No advance was drawn.

      Trip: left on {{ (back - away) | date('%a %-d %b %Y') }}, last day {{ back | date('%a %-d %b %Y') }}

      Audit trail
        {{ back | date('%a %-d %b') }}   draft created on the mobile app
        {{ (back + 1) | date('%a %-d %b') }}   submitted, receipts attached: 0
        {{ (back + 1) | date('%a %-d %b') }}   returned automatically: "Please attach your receipts"
        {{ sent | date('%a %-d %b') }}   submitted, receipts attached: {{ lines }}
        {{ opened | date('%a %-d %b') }}   opened by {{ clerk }} in Accounts

      Reminders sent by the expenses tool: 2 (one opened). Budget holder: Field Operations, within budget.
      Earlier claims this year: 3, all paid. Bank details verified.

      Office closures this spring: {{ closure | date('%a %-d %b') }}, Fri 1 May, Mon 25 May.
      The canteen is shut for refitting from 20 to 24 April, and the office stays open.

      Message from the claimant: {{ remark }}
    facts:
      back: {dates: [2026-04-13, 2026-04-24], edit: false}
      sent: {dates: [2026-04-20, 2026-05-18]}
      closure: [2026-04-03, 2026-04-27, 2026-04-28, 2026-05-14]
    where: sent > back + 1 and sent.weekday not in ['Saturday', 'Sunday'] and sent not in closed
    fill:
      id: {pattern: "TR-#####"}
      trip: [Supplier audit, Customer workshop, Recruiting fair]
      who: {fake: name}
      clerk: {fake: first_name}
      total: {range: [180.00, 1400.00]}
      lines: {range: [4, 11]}
      away: {range: [1, 4]}
      opened: [2026-05-19, 2026-05-20, 2026-05-22, 2026-05-27]
      remark:
        - I first sent this the day after I got back, so it cannot possibly be late.
        - I know I have missed the boat on this. Is there anything at all you can do?
        - Only a day or two over, I think. My manager is happy to vouch for it.
    derived:
      closed: "[closure, '2026-05-01', '2026-05-25']"
      business_days: back | business_days(sent, closed)
    rules:
      - {name: on_time, when: business_days <= due, gold: process}
      - {name: slightly_late, when: business_days <= due + 3, gold: ask_manager}
      - {name: too_late, gold: forfeit}
    distractors: [opened, total]

  # Invoices

  - name: three_way_match
    <<: &invoices {same: 2, on_edge: 0.4, extra: {work: invoices}}
    question: >-
      Match the invoice line by line. If any line bills more units than were accepted (received less damaged), dispute
      the invoice. Otherwise, if any line's unit price is more than {{ tolerance }}% above the ordered price, the buyer
      reviews it. Otherwise post it for payment. Lower prices and short billing are no obstacle, and totals are not compared.
    options:
      dispute: Send it back to the supplier.
      buyer_review: The buyer must agree the price.
      post: Book it for payment.
    limits: {tolerance: [5, 10]}
    state:
      supplier: {name: "{{ supplier }}", rating: "{{ rating }}", terms: net 30}
      purchase_order:
        number: "{{ po }}"
        buyer: "{{ buyer }}"
        lines:
          - "{% for l in lines %}": {sku: "{{ l.sku }}", ordered: "{{ l.base + 10 }}", unit_price: "{{ l.price }}"}
      goods_receipt:
        dock: "{{ dock }}"
        note: "{{ dock_note }}"
        lines:
          - "{% for l in lines %}": {sku: "{{ l.sku }}", received: "{{ l.base + l.extra }}", damaged: "{{ l.damaged }}"}
      invoice:
        number: "{{ invoice }}"
        covering_note: "{{ cover }}"
        remit_to: the account on file, unchanged since 2023
        capture: {source: emailed PDF, read_by: scanner, confidence: 0.98, duplicate_check: none found}
        lines:
          - "{% for l in lines %}": {sku: "{{ l.sku }}", billed: "{{ l.base + l.billed }}", unit_price: "{{ l.price + l.rise }}"}
    facts:
      lines:
        length: [2, 4]
        records:
          sku: {pattern: "??-###", edit: false}
          base: {range: [20, 190], step: 10, edit: false}
          extra: {range: [4, 10]}
          damaged: {range: [0, 5]}
          billed: {range: [0, 8]}
          price: {values: [20, 40, 60, 80], edit: false}
          rise: {range: [-2, 9]}
    fill:
      supplier: {fake: company}
      rating: [preferred, on probation]
      po: {pattern: "PO-######"}
      invoice: {pattern: "INV/####"}
      buyer: {fake: name}
      dock: [North 2, South 1]
      dock_note: [Pallet wrap torn and driver in a hurry., "Tidy delivery, nothing to report."]
      cover:
        - Billed exactly as delivered and at the agreed prices. Prompt settlement appreciated.
        - Please note that our price list changed on the first of the month.
        - Apologies for the mix-up with quantities on our last invoice.
    derived:
      overbilled: lines | count(billed > extra - damaged)
      overpriced: lines | count(rise * 100 > price * tolerance)
    rules:
      - {name: quantity, when: overbilled > 0, gold: dispute}
      - {name: price, when: overpriced > 0, gold: buyer_review}
      - {name: matched, gold: post}
    distractors: [rating, dock_note]

  - name: changed_bank
    <<: *invoices
    question: >-
      A supplier asks to be paid into an account. If it is the account on file, pay as usual. A new account may be used
      only after our staff rang the number on file and the supplier confirmed it; an incoming call, or a call to any
      other number, proves nothing. Without that, hold the payment, and report it as fraud if the email's Reply-To
      domain also differs from the domain on file.
    options:
      pay_as_usual: Pay the account on file.
      switch_account: Update the record and pay the new account.
      hold_payment: Wait until the change is confirmed.
      report_fraud: Alert the fraud team.
    state: |
      From: Accounts <accounts@{{ stem }}.example>
      Reply-To: accounts@{{ stem }}{{ suffix }}.example
      Subject: Remittance details for invoice {{ invoice }}

      Dear {{ clerk }},

      {{ pitch }} Kindly send the {{ amount | number }}.00 now due to the account ending {{ on_file if same_account else fresh }}. If you have questions, my direct line is 555-01{{ direct }}.

      Yours sincerely,
      {{ sender }}, Credit Control

      ===== Vendor master record =====
      Domain: {{ stem }}.example
      Telephone: 555-01{{ listed }}
      Account ending: {{ on_file }}
      Supplier since {{ since }}; {{ paid }} invoices paid without incident

      ===== Phone log for this vendor =====
      {{ day | date('%-d %b') }} 10:12  {{ direction }}  555-01{{ listed if listed_number else direct }}  {{ clerk }}: asked about the account in today's email; {{ outcome }}

      Invoice status: goods received and signed for, due at the end of this week
      Mail filter: SPF pass, DKIM pass, spam score {{ spam }}
    facts:
      same_account: [true, false]
      suffix: ["", "-billing", "-group"]
      direction: {values: [outgoing, incoming], edit: false}
      listed_number: [true, false]
      outcome: {values: [supplier confirmed it, supplier could not say and will check], edit: false}
    fill:
      stem: [brackwater, copperleaf, thornlea]
      invoice: {pattern: "S-#####"}
      clerk: {fake: first_name}
      sender: {fake: name}
      amount: {range: [4000, 90000], step: 50}
      on_file: {pattern: "####"}
      fresh: {pattern: "####"}
      direct: {range: [10, 49]}
      listed: {range: [50, 99]}
      since: {range: [2011, 2023]}
      paid: {range: [12, 200]}
      day: {dates: [2026-01-05, 2026-11-30]}
      spam: {range: [0.1, 4.8]}
      pitch:
        - This is just our routine reminder, and there is nothing you need to do differently.
        - URGENT. Our auditors require settlement by close of business today, without exception.
        - Following a review of our banking arrangements, please check your records against this message.
    derived:
      confirmed: direction == 'outgoing' and listed_number and outcome == 'supplier confirmed it'
    rules:
      - {name: unchanged, when: same_account, gold: pay_as_usual}
      - {name: called_back, when: confirmed, gold: switch_account}
      - {name: other_domain, when: suffix != '', gold: report_fraud}
      - {name: unconfirmed, gold: hold_payment}
    distractors: [spam, amount]

  - name: early_discount
    <<: *invoices
    question: >-
      Which payment run should take this invoice? The discount is earned if the money arrives no more than the stated number of
      calendar days after the invoice date. Money arrives on the business day (Monday to Friday) that lies the
      method's transit time after the run. If the second run would earn the discount, use it, to keep cash longer. If
      only the first would, use the first, provided that the discount is worth at least {{ worth }}. Otherwise pay at term.
    options:
      first_run: Pay in the first run listed.
      second_run: Pay in the second run listed.
      at_term: Forgo the discount and pay when due.
    limits: {worth: [100, 150]}
    state:
      invoice:
        number: "{{ number }}"
        supplier: "{{ supplier }}"
        invoice_date: "{{ dated | date('%a %-d %b %Y') }}"
        scanned_on: "{{ scanned | date('%a %-d %b %Y') }}"
        amount: "{{ amount }}"
        terms: "{{ percent }}% discount within {{ within }} days, otherwise net 45"
        description: "{{ goods }}"
        matched_to_order: true
      supplier_record: {payment_method: "{{ method }}", country: domestic, average_days_to_pay: "{{ average }}", contact: "{{ contact }}"}
      transit_business_days: {instant transfer: 0, bank batch: 2, cheque: 4}
      payment_runs:
        - {name: first, date: Thu 11 Jun 2026, prepared_by: "{{ clerk }}"}
        - {name: second, date: Thu 18 Jun 2026, prepared_by: "{{ clerk }}"}
      treasury: {cash_position: "{{ cash }}", holidays_in_june: none, comment: "{{ remark }}"}
    facts:
      dated: {dates: [2026-05-28, 2026-06-09]}
      within: [10, 14, 20]
      percent: [1, 2, 3]
      amount: {range: [2000, 16000], step: 100}
      method: [instant transfer, bank batch, cheque]
    fill:
      number: {pattern: "26-#####"}
      supplier: {fake: company}
      contact: {fake: email}
      clerk: {fake: name}
      scanned: [2026-06-09, 2026-06-10]
      goods: [Corrugated cartons and tape, Forklift servicing, Cleaning contract for May]
      average: {range: [12, 50]}
      cash: [comfortable, tight]
      remark:
        - Grab every discount you can, as early as you can.
        - I doubt this one can still make its discount.
        - There is no hurry on this, next week should do.
    derived:
      transit: 0 if method == 'instant transfer' else 2 if method == 'bank batch' else 4
      last_day: dated + within
      first_arrives: "'2026-06-11' | add_business_days(transit)"
      second_arrives: "'2026-06-18' | add_business_days(transit)"
      discount: amount * percent / 100
    rules:
      - {name: second_in_time, when: second_arrives <= last_day, gold: second_run}
      - {name: first_in_time, when: first_arrives <= last_day and discount >= worth, gold: first_run}
      - {name: not_worth_it, gold: at_term}
    distractors: [average, cash]

  - name: dunning
    <<: *invoices
    question: >-
      Choose the step for this customer. An invoice is in arrears if it is past its due date on the statement date, has
      something left to pay, and is not under query. Stop supplies if any invoice in arrears is more than {{ old }} days past
      due and the amounts left to pay on all invoices in arrears come to more than {{ much }}. If just one of those two
      things is true, phone the customer. If neither is, send the ordinary statement.
    options:
      stop_supplies: Put the account on stop.
      phone_them: Credit control makes a call.
      routine_mail: Only the usual monthly mailing goes out.
    limits: {old: [45, 60], much: [3000, 5000]}
    state: |
      AGED DEBTORS, ACCOUNT DETAIL                     Statement date {{ today }}
      {{ customer }}, {{ address }}
      Account {{ account }}    Credit limit {{ limit | number }}    Rep: {{ rep }}

      Invoice      Due           Billed     Paid so far    Flag
      {% for i in invoices %}{{ i.number }}     {{ today - i.late }}    {{ i.billed | number }}      {{ (i.billed if i.settled else i.part) | number }}          {{ i.flag }}
      {% endfor %}
      Sales in the past twelve months: {{ sales | number }}. Agency credit score: {{ score }}/100.
      There are no unallocated payments or credit notes on the account.

      Diary
        {{ today - 33 }}  Statement emailed, opened the same day.
        {{ today - 12 }}  New order taken for delivery next month.
        {{ today - 2 }}  {{ rep }}: {{ remark }}
    facts:
      invoices:
        length: [3, 5]
        records:
          number: {pattern: "SI-#####"}
          late: {range: [-25, 95]}
          billed: {range: [1000, 4200], step: 100, edit: false}
          part: {range: [0, 900], step: 100}
          settled: [true, false]
          flag: [none, reminder sent, under query]
    fill:
      today: {dates: [2026-03-31, 2026-11-30]}
      customer: {fake: company}
      address: {fake: address}
      account: {pattern: "D####"}
      limit: [15000, 20000, 30000]
      rep: {fake: name}
      sales: {range: [30000, 240000], step: 500}
      score: {range: [18, 95]}
      remark:
        - Good people who always pay in the end. Please do not upset them before the renewal.
        - I hear they are in trouble. I would not ship them another box.
        - Their bookkeeper has left, so a quick ring might shake something loose.
    derived:
      arrears: invoices | where(late > 0 and not settled and flag != 'under query')
      oldest: arrears | max(late, 0)
      owed: arrears | sum(billed - part)
    rules:
      - {name: both, when: oldest > old and owed > much, gold: stop_supplies}
      - {name: either, when: oldest > old or owed > much, gold: phone_them}
      - {name: neither, gold: routine_mail}
    distractors: [score, sales]

  - name: sales_tax
    <<: *invoices
    question: >-
      We are established in Ireland. Choose the tax treatment under our invoicing rules. The place of supply is the
      delivery country for goods, the venue's country for event tickets, and the billing country for subscriptions. If
      that place is Ireland, charge domestic tax. If it is outside the EU, the sale is out of scope. Elsewhere in the EU,
      use the reverse charge when the customer's tax number was valid at its latest check, except on event tickets;
      in all other cases charge that country's tax.
    options:
      domestic: Charge Irish tax.
      out_of_scope: Charge no tax, as the place is outside the EU.
      reverse_charge: Charge no tax, and the customer accounts for it.
      destination: Charge the tax of the other EU country.
    state:
      draft_invoice: "{{ number }}"
      customer:
        name: "{{ customer }}"
        billing_country: "{{ billing }}"
        delivery_country: "{{ delivery }}"
        card_issued_in: "{{ card }}"
        website_language: en
        tax_number_checks:
          - {checked: "{{ day - gap_a }}", result: "{{ result_a }}", source: registry lookup}
          - {checked: "{{ day - gap_b }}", result: "{{ result_b }}", source: registry lookup}
      line:
        catalogue_class: "{{ kind }}"
        campaign: "{{ campaign }}"
        net_amount: "{{ net }}"
        currency: EUR
      campaign_event: {name: Makers' Summit, venue_country: "{{ venue }}", opens: "{{ day + 40 }}"}
      invoice_date: "{{ day }}"
      sales_rep: {name: "{{ rep }}", note: "{{ remark }}"}
      previous_invoice: {date: "{{ day - 200 }}", tax_charged: "{{ charged_before }}", paid: true}
    facts:
      kind: [goods, event ticket, subscription]
      billing: [Ireland, France, Poland, Canada]
      delivery: [Ireland, France, Spain, Japan]
      venue: [Ireland, Italy, Brazil]
      gap_a: [3, 45, 160]
      gap_b: [20, 90]
      result_a: [valid, invalid]
      result_b: [valid, invalid]
    fill:
      number: {pattern: "DR-#####"}
      customer: {fake: company}
      card: [Ireland, Germany, United States]
      campaign: [summit early birds, summit partners]
      net: {range: [120, 9000], step: 10}
      day: {dates: [2026-02-01, 2026-10-31]}
      rep: {fake: name}
      charged_before: [true, false]
      remark:
        - They say that they never pay tax on anything from us and will bounce the invoice if it shows any.
        - Just put the usual home rate on it, it is simpler for everybody.
        - Their parent company is in Texas, if that makes a difference.
    derived:
      place: delivery if kind == 'goods' else venue if kind == 'event ticket' else billing
      latest_check: result_a if gap_a < gap_b else result_b
    rules:
      - {name: home, when: place == 'Ireland', gold: domestic}
      - {name: abroad, when: "place in ['Canada', 'Japan', 'Brazil']", gold: out_of_scope}
      - {name: business, when: latest_check == 'valid' and kind != 'event ticket', gold: reverse_charge}
      - {name: consumer, gold: destination}
    distractors: [card, billing, delivery]

  # Insurance and lending

  - name: car_write_off
    <<: &risk {same: 2, on_edge: 0.4, extra: {work: insurance_and_lending}}
    question: >-
      Settle this motor claim. The car's value is the middle one of the three guide prices. The repair cost is the sum of
      the estimate's lines, without those for damage that was there before. Write the car off if the repair cost is
      more than {{ ratio }}% of its value. Otherwise repair it, unless the cost does not exceed the policy's excess, when the
      claim is closed with nothing to pay.
    options:
      write_off: Pay the car's value.
      authorise_work: Have the garage mend it.
      close_unpaid: The owner bears the cost.
    limits: {ratio: [60, 70]}
    state: |
      ENGINEER'S REPORT, claim {{ claim }}
      Insured: {{ who }}    Vehicle: {{ car }}, {{ km | number }} km    Policy excess: {{ excess | number }}
      Inspected at {{ garage }} on {{ day | date }}

      Circumstances as reported: struck on the nearside while leaving a car park. No injuries. Airbags did not deploy.

      Estimate, parts and labour
      {% for l in work %}  {{ loop.index }}. {{ ['Front wing and headlamp', 'Nearside doors', 'Suspension arm and alignment', 'Rear bumper and tailgate'][loop.index0] }}: {{ l.cost | number }} ({{ l.origin }})
      {% endfor %}
      Guide prices for this model, age and mileage
        First guide: {{ guide_1 | number }}
        Second guide: {{ guide_2 | number }}
        Third guide: {{ guide_3 | number }}
      The insured paid {{ bought | number }} for the car four years ago. Salvage bid: {{ salvage }}.
      Parts are available within a week. A courtesy car has been provided and is billed separately.

      Remarks: tyres legal, interior fair, service history complete. {{ remark }}
    facts:
      work:
        length: [3, 4]
        records:
          cost: {range: [200, 2600], step: 50, margin: 100}
          origin: {values: [this accident, earlier damage], edit: false}
      excess: [500, 1000, 1500]
      guide_1: {range: [3000, 7500], step: 100, margin: 200}
      guide_2: {range: [3500, 8500], step: 100, margin: 200}
      guide_3: {range: [2500, 7000], step: 100, margin: 200}
    where: cost_now > 0
    fill:
      claim: {pattern: "MC/######"}
      who: {fake: name}
      car: [five-door hatchback, small estate, compact van]
      km: {range: [70000, 190000], step: 100}
      garage: [Mossbank Motors, Eastmere Bodyworks]
      day: {dates: [2026-01-05, 2026-11-30]}
      bought: {range: [9000, 16000], step: 250}
      salvage: {range: [300, 950], step: 50}
      remark:
        - The garage foreman thinks that it is only fit for scrap.
        - The insured calls it a scratch and wants the car back by Friday.
        - The garage has already ordered the parts.
    derived:
      cost_now: work | where(origin == 'this accident') | sum(cost)
      value: "[[guide_1, guide_2] | min, [[guide_1, guide_2] | max, guide_3] | min] | max"
    rules:
      - {name: uneconomic, when: cost_now * 100 > value * ratio, gold: write_off}
      - {name: above_excess, when: cost_now > excess, gold: authorise_work}
      - {name: within_excess, gold: close_unpaid}
    distractors: [bought, salvage]

  - name: pet_waiting_period
    <<: *risk
    question: >-
      Decide this pet insurance claim. A condition begins at the earliest entry in the vet's notes for the same part of
      the body as the claim, even if it seemed minor then. One that began before the policy started is pre-existing.
      An illness that began fewer than {{ wait }} days after the start falls in the waiting period; injuries have no waiting
      period. Anything else is covered.
    options:
      pre_existing: Decline, as it predates the policy.
      waiting_period: Decline, as it began too soon after the start.
      covered: Pay the claim.
    limits: {wait: [14, 30]}
    state: |
      Policy {{ policy }} for {{ pet }} ({{ breed }}), owner {{ owner }}
      Quote obtained {{ (start - quoted) | date }}. Policy started {{ start | date }}. Premiums are up to date.

      Claim: {{ amount }}.00 for treatment on {{ (start + 75) | date }}
      Part of the body: {{ site }}. Classed by the vet as: {{ nature }}.

      Owner's account: "{{ story }}"

      Vet's notes, as exported by the practice (not in date order)
      - {{ (start + 75) | date }}. {{ site | capitalize }}: examined under sedation, treated, home with pain relief.
      {% for n in notes %}- {{ (start + n.day) | date }}. {{ n.part | capitalize }}: {{ n.remark }}.
      {% endfor %}- {{ (start - 120) | date }}. Booster given, microchip read, weight {{ weight }} kg. Nothing of concern.

      The practice confirms that these are all its notes and that {{ pet }} has seen no other vet.
    facts:
      site: {values: [left ear, right foreleg, lower back], edit: false}
      nature: [illness, injury]
      notes:
        length: [2, 4]
        records:
          day: {range: [-45, 65]}
          part: [left ear, right ear, right foreleg, left hind leg, lower back]
          remark: ["slightly tender, owner to keep an eye on it", "mild swelling, no treatment needed", "some discomfort when handled, advised rest"]
    fill:
      policy: {pattern: "PET-######"}
      pet: [Biscuit, Mango, Otto, Pepper]
      breed: [beagle, lurcher, border terrier]
      owner: {fake: name}
      start: {dates: [2026-01-15, 2026-07-31]}
      quoted: {range: [2, 40]}
      amount: {range: [240, 1900], step: 5}
      weight: {range: [8.0, 19.0]}
      story:
        - It came completely out of the blue. There was never a thing wrong with him before that week.
        - He has always been a bit of a crock, which is honestly why we took out the insurance.
        - Typical that it should happen just after we signed up.
    derived:
      began_on_day: notes | where(part == site) | min(day, 75)
    rules:
      - {name: before_start, when: began_on_day < 0, gold: pre_existing}
      - {name: too_soon, when: nature == 'illness' and began_on_day < wait, gold: waiting_period}
      - {name: in_cover, gold: covered}
    distractors: [quoted, amount]

  - name: affordability
    <<: *risk
    question: >-
      Assess this loan. Monthly income is the lowest of the three months' salaries; bonuses are ignored. Monthly
      commitments are the rent, the new instalment, and the payment on each existing debt that has more than 6 payments
      left and is not being cleared by this loan. Offer the loan if commitments are at most {{ easy }}% of income. Up to 15
      percentage points above that, an underwriter decides. Higher still, decline it.
    options:
      offer: Make the offer automatically.
      underwriter: Pass it to a person.
      decline: Say no.
    limits: {easy: [40, 45]}
    state:
      application: {ref: "{{ ref }}", channel: broker, purpose: "{{ purpose }}", term_months: 48, new_instalment: "{{ instalment }}"}
      applicant: {name: "{{ who }}", address: "{{ address }}", employer: "{{ employer }}", stated_monthly_income: "{{ stated }}", rent: "{{ rent }}"}
      payslips:
        - {month: March, salary: "{{ march }}", bonus: 0}
        - {month: April, salary: "{{ april }}", bonus: "{{ bonus }}"}
        - {month: May, salary: "{{ may }}", bonus: 0}
      existing_debts:
        - "{% for d in debts %}":
            kind: "{{ ['car finance', 'store card plan', 'personal loan'][loop.index0] }}"
            monthly_payment: "{{ d.payment }}"
            payments_left: "{{ d.left }}"
            cleared_by_this_loan: "{{ d.cleared }}"
      bureau: {score: "{{ score }}", missed_payments_24m: 0, searches_6m: 2}
      broker_note: "{{ remark }}"
    facts:
      instalment: {range: [120, 520], step: 10, margin: 30}
      rent: {range: [600, 1300], step: 25, margin: 50}
      march: {range: [2600, 4400], step: 50, margin: 100}
      april: {range: [2600, 4400], step: 50, margin: 100}
      may: {range: [2600, 4400], step: 50, margin: 100}
      debts:
        length: [2, 3]
        records: {payment: {range: [80, 480], step: 10, margin: 30}, left: {range: [2, 20]}, cleared: [true, false]}
    fill:
      ref: {pattern: "LN-#######"}
      purpose: [new kitchen, tidying up my finances, wedding]
      who: {fake: name}
      address: {fake: address}
      employer: {fake: company}
      stated: {range: [4000, 5500], step: 100}
      bonus: {range: [400, 3000], step: 100}
      score: {range: [560, 840]}
      remark:
        - Excellent client with plenty of room in the budget. Should sail through.
        - A stretch, frankly, but the client insisted that I put it forward.
        - Borderline, so I expect that someone will want to look at it by hand.
    derived:
      income: "[march, april, may] | min"
      commitments: rent + instalment + debts | where(left > 6 and not cleared) | sum(payment)
      percent: 100 * commitments / income
    rules:
      - {name: affordable, when: percent <= easy, gold: offer}
      - {name: borderline, when: percent <= easy + 15, gold: underwriter}
      - {name: unaffordable, gold: decline}
    distractors: [bonus, stated, score]

  - name: empty_house
    <<: *risk
    question: >-
      A home counts as unoccupied once more than {{ nights }} days have passed since the last day on which somebody woke
      up there; daytime visits do not count. For water damage found while the home is not unoccupied, pay in full. If it
      was unoccupied on the day the damage was found, pay half when the heating was set to 12 °C or more or the water was
      shut off at the main, and nothing when neither was done.
    options:
      in_full: Pay the whole loss.
      half: Pay half of the loss.
      repudiate: Pay none of the loss.
    limits: {nights: [30, 45]}
    state: |
      Loss adjuster's file note, {{ ref }}
      Risk address: {{ address }}

      I met the policyholder, {{ owner }}, at the property. A joint on the loft tank had failed and brought down the landing ceiling. The damage was found on {{ found | date }}. I put the loss at about {{ loss | number }}.

      The policyholder last woke up in the house on {{ (found - away) | date }} and flew abroad that morning. A nephew, {{ nephew }}, came by afterwards: {{ visit }} A neighbour, {{ neighbour }}, took in the post most afternoons, most recently on {{ (found - post) | date }}, but never stayed.

      The thermostat's history shows a constant setting of {{ heat }} °C throughout. The main stopcock was {{ stopcock }} for the whole absence. The lowest outdoor temperature in the period was {{ outside }} °C.

      {{ remark }} There are no earlier claims, and the sums insured are adequate.
    facts:
      away: {range: [25, 90]}
      nephew_ago: {range: [8, 60]}
      slept: {values: [true, false], edit: false}
      heat: {range: [6, 17]}
      stopcock: [open, closed]
    where: nephew_ago < away - 2
    fill:
      ref: {pattern: "HH-######"}
      address: {fake: address}
      owner: {fake: name}
      nephew: [Tobias, Anton, Rohan]
      neighbour: {fake: name}
      found: {dates: [2026-01-20, 2026-03-15]}
      loss: {range: [4000, 28000], step: 500}
      post: {range: [2, 7]}
      outside: {range: [-12, 2]}
      visit:
        phrasings:
          - "on {{ (found - nephew_ago) | date }} he {{ 'woke there after a night' if slept else 'spent the afternoon' }} in the spare room, and he has not been back."
          - "he {{ 'slept over and left' if slept else 'dropped in briefly' }} on the morning of {{ (found - nephew_ago) | date }}, his only visit."
      remark:
        - The policyholder insists that the house was never really empty, with so many people in and out.
        - The policyholder fears that the long trip has voided the cover.
        - The broker has suggested that we meet in the middle.
    derived:
      days_empty: nephew_ago if slept else away
    rules:
      - {name: occupied, when: days_empty <= nights, gold: in_full}
      - {name: precautions, when: heat >= 12 or stopcock == 'closed', gold: half}
      - {name: neglected, gold: repudiate}
    distractors: [post, outside]

  - name: cash_pattern
    <<: *risk
    question: >-
      Screen this account's week. Only cash paid in counts. A single cash deposit of {{ line }} or more needs a
      large-cash report, which takes precedence. Otherwise, if two or more cash deposits each come within 1,000 of that
      figure (so {{ line - 1000 }} or more) and they were made at two or more different branches, open a case for
      structuring. Otherwise clear the alert.
    options:
      large_cash_report: File the routine report.
      structuring_case: Send it to an investigator.
      clear_alert: No action is needed.
    limits: {line: [8000, 10000]}
    state: |
      TM-ALERT {{ alert }} | scenario: unusual weekly turnover | model score {{ score }}
      Customer: {{ customer }} | trade: {{ trade }} | with the bank since {{ since }} | last review: no concerns

      date       | branch      | direction | instrument | amount
      {% for t in moves %}{{ monday + loop.index0 }} | {{ t.branch }} | {{ t.direction }} | {{ t.instrument }} | {{ (line + t.gap) | number }}
      {% endfor %}{{ monday + 5 }} | online | out | transfer | {{ wages | number }}
      {{ monday + 5 }} | online | in | card takings | {{ takings | number }}

      Expected weekly turnover, as declared at onboarding: {{ expected | number }}
      Balance at the end of the week: in credit. No international payments.
      Sanctions and adverse media screening: no matches
      Earlier alerts in the past year: {{ earlier }}, all closed

      Teller's free-text note: {{ remark }}
    facts:
      moves:
        length: [4, 5]
        records:
          branch: [High Street, Station Road]
          direction: [in, out]
          instrument: [cash, cheque]
          gap: {range: [-2600, 900], step: 50}
    fill:
      alert: {pattern: "########"}
      score: {range: [0.31, 0.99]}
      customer: {fake: company}
      trade: [market stalls, vending machines, second-hand furniture]
      since: {range: [2009, 2024]}
      monday: {dates: [2026-01-05, 2026-11-23], step: 7}
      wages: {range: [9000, 16000], step: 10}
      takings: {range: [2000, 14000], step: 10}
      expected: {range: [10000, 60000], step: 5000}
      earlier: [2, 3, 5]
      remark:
        - Regular customer, chatty as ever, nothing out of the ordinary.
        - Customer seemed nervous and asked what amount we have to report.
        - Big bundle of notes this week, took ages to count.
    derived:
      deposits: moves | where(direction == 'in' and instrument == 'cash')
      branches_near_line: deposits | where(gap >= -1000) | map(branch) | unique | length
    rules:
      - {name: large, when: deposits | any(gap >= 0), gold: large_cash_report}
      - {name: spread_out, when: branches_near_line >= 2, gold: structuring_case}
      - {name: ordinary, gold: clear_alert}
    distractors: [score, wages]
