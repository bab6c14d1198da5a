# yaml-language-server: $schema=../../schemas/spec.schema.json
family: claim_support
author: model
question: "Does the evidence bear out the claim? Take the evidence as accurate and use only what it says, with ordinary arithmetic and common sense. A fact that the evidence does not mention is unknown, unless the evidence says that it is complete."
options:
  borne_out: "The evidence establishes that the whole claim is true."
  ruled_out: "The evidence establishes that the claim, or part of it, is false."
  left_open: "The evidence is too little to settle the claim either way."
pairs:
  - state: "The menu card says the mushroom soup is vegan, can someone confirm? Only evidence I have is this text from chef: \"morning, the mushroom soup is 100% vegan. fish delivery is running late so hold the specials board til 11\""
    gold: borne_out
    edit: {replace: "\"morning, the mushroom soup", with: "\"morning, the lentil pie", gold: left_open, kind: target}
    difficulty: easy
  - state: |-
      Claim: Room 12 at the Gannet Inn has a bathtub.
      Evidence from the inn's fact sheet: Rooms 10 to 18 are on the first floor, overlooking the yard. None of the first-floor rooms have a bathtub. Breakfast is served from seven, and dogs are welcome in the bar.
    gold: ruled_out
    edit: {replace: "None", with: "Few", gold: left_open, kind: quantifier}
    difficulty: hard
  - state:
      check_id: "fc-3081"
      claim: "Flat 4B comes with its furniture."
      evidence: {"source": "landlord's listing", "unit": "4B", "bedrooms": 2, "let_as": "unfurnished", "rent_pcm": 1150, "available": "1 August", "notes": "Second floor, permit parking, no lift"}
    gold: ruled_out
    edit: {path: evidence.let_as, with: "furnished", gold: borne_out, kind: field_value}
    difficulty: easy
  - state:
      assistant_reply_claim: "Your parcel QX-5521 has been delivered."
      evidence: {"tool": "track_parcel", "args": {"ref": "QX-5521"}, "response": {"carrier": "Swiftmoor", "service": "48 hour", "status": "lookup timed out"}}
      conversation: "c-90417"
    gold: left_open
    edit: {path: evidence.response.status, with: "handed to recipient", gold: borne_out, kind: field_value}
    difficulty: easy
  - state:
      claim: "The agent's command removed the old log files from disk."
      evidence: {"command": "logsweep --older-than 30d --preview /var/log/shop", "tool_help": "Deletes matching files. With --preview it lists them and changes nothing. With --verbose it prints each name as it deletes.", "last_line": "212 files matched, 0 errors", "exit_code": 0}
    gold: ruled_out
    edit: {path: evidence.command, replace: "--preview", with: "--verbose", gold: borne_out, kind: flag}
    difficulty: hard
  - state:
      claim: "The vaccine fridge stayed below 8 C for the whole of Tuesday."
      evidence: {"device": "vaccine fridge probe", "day": "Tuesday", "samples_retained": 1, "sample": {"time": "13:00", "celsius": "unreadable"}}
      site: "Oakfield pharmacy"
    gold: left_open
    edit: {path: evidence.sample.celsius, with: "14.5", gold: ruled_out, kind: field_value}
    difficulty: easy
  - state: |-
      CLAIM  Wholesale butter got cheaper in September.
      EVIDENCE  Dairy market bulletin, issue 212: Wholesale butter prices climbed 6% over September, while cheddar was flat. Traders are now watching the autumn milk collections, with figures due on the 20th.
    gold: ruled_out
    edit: {replace: "climbed", with: "fell", gold: borne_out, kind: verb_swap}
    difficulty: easy
  - state: "Discharge summary states that the dog had eaten before surgery that morning. Evidence, from the admitting nurse's notes: Biscuit, male beagle, 11.2 kg, in at 08:15 for a dental. Had no food today prior to the operation. Owner reachable on 555-0163."
    gold: ruled_out
    edit: {replace: "no food", with: "breakfast", gold: borne_out, kind: negation}
    difficulty: easy
  - state: |-
      Claim: The Skerry ferry was cancelled on Wednesday morning.
      Evidence, a post by the operator: Owing to high winds, every Skerry ferry sailing on Monday morning was cancelled. Tickets remain valid for 30 days. We're sorry for the disruption to your journey.
    gold: left_open
    edit: {replace: "Monday", with: "Wednesday", gold: borne_out, kind: time_frame}
    difficulty: easy
  - state: |-
      Claim: The landlord has agreed to pay for the new carpet.
      Evidence, one message from the repair thread for 22 Larch Way:
      Tenant's father, 18:02: Seen the photos, that's well past cleaning. I'm willing to pay for the new carpet. A fitter could come on the 9th.
    gold: left_open
    edit: {replace: "Tenant's father", with: "Landlord", gold: borne_out, kind: speaker}
    difficulty: hard
  - state: |-
      Claim: Someone opened the stockroom door on Friday night.
      Evidence: The sensor on the stockroom door records every opening without fail. We have reviewed half its log for Friday night, and found zero openings in what we reviewed. The stock count is being repeated on Monday.
    gold: left_open
    edit: {replace: "half its", with: "its complete", gold: ruled_out, kind: scope}
    difficulty: hard
  - state: "A fan account claims Teo Brandvik will play in Sunday's final. Evidence from the club's medical update: Brandvik turned his ankle in training on Thursday and had a scan that evening. He will certainly miss Sunday's final. The squad travels on Saturday."
    gold: ruled_out
    edit: {replace: "will certainly", with: "could perhaps", gold: left_open, kind: modality}
    difficulty: easy
  - state: "Abstract says the trial enrolled more than 300 people. Evidence from the methods section: We enrolled adult volunteers at four physiotherapy clinics between January and October. Each was assigned at random to supervised stretching or to a printed exercise sheet."
    gold: left_open
    edit: {replace: "adult", with: "412 adult", gold: borne_out, kind: missing_detail}
    difficulty: easy
  - state: |-
      Press release says: ridership on Route 14 more than doubled between 2022 and 2023.
      Transit authority table: Route 14 carried 186,000 passengers in 2022 and 351,000 in 2023. Route 15, which shares the depot, carried 90,000 and 204,000.
    gold: ruled_out
    edit: {replace: "351,000", with: "391,000", gold: borne_out, kind: number}
    difficulty: hard
  - state: |-
      Claim: The council gave the Tanner Street skate park the go-ahead.

      Evidence (minutes, item 7): After hearing from two residents and the youth club, members approved the Tanner Street skate park by nine votes to four. The meeting closed at 21:10.
    gold: borne_out
    edit: {replace: "approved", with: "rejected", gold: ruled_out, kind: verb_swap}
    difficulty: easy
  - state: |-
      Claim: The painting sold on Thursday is a genuine Aurelio Senn.
      Evidence, from the saleroom report: Lot 61, a harbour scene catalogued as a Senn, fetched 48,000 on Thursday. Unverified gossip suggests it was painted decades after Senn's death. The buyer bid by telephone.
    gold: left_open
    edit: {replace: "Unverified gossip suggests", with: "Pigment analysis proves", gold: ruled_out, kind: quotation}
    difficulty: hard
  - state: |-
      Claim: Pallet 17 was inspected before it left.
      Evidence (dock log, 12 Feb): Trailer 6 left at 15:40 carrying pallets 11 to 24. All of the pallets on that trailer were inspected before departure. Driver was K. Obuya and the seal number was 00418.
    gold: borne_out
    edit: {replace: "All", with: "Most", gold: left_open, kind: quantifier}
    difficulty: hard
  - state: |-
      Meeting summary line: It was Priya who first suggested delaying the launch.

      Complete transcript of the only discussion:
      Owen: Where are we on the launch?
      Marcus: Nobody's raised this before, but I think we should push it back two weeks.
      Lena: Agreed, let's delay.
      Owen: Fine. Priya, please tell sales.
    gold: ruled_out
    edit: {replace: "Marcus", with: "Priya", gold: borne_out, kind: speaker}
    difficulty: hard
  - state: |-
      Claim: The warehouse fire was started by faulty wiring.
      Evidence: The fire at the Cole Road warehouse burned for five hours on Monday night. Forensic tests have proved that faulty wiring started it. Nobody was hurt, and the road reopened the following afternoon.
    gold: borne_out
    edit: {replace: "Forensic tests have proved", with: "One passer-by has guessed", gold: left_open, kind: quotation}
    difficulty: hard
  - state: "Seller's ad claims the van's gearbox is the factory original. Evidence, a garage invoice for that van dated last November: removed and scrapped the radiator, fitted a reconditioned unit, road tested. Labour 5.5 hrs. Paid in full, with thanks."
    gold: left_open
    edit: {replace: "radiator", with: "gearbox", gold: ruled_out, kind: target}
    difficulty: easy
  - state: |-
      Podcast host's claim: the Marlow Bakery was founded by two brothers.
      Evidence from the local history society: The bakery opened in 1952 in a former saddler's shop. Its first customer was Edith Marlow, a widow. It moved to the high street in 1970 and still uses its first oven.
    gold: left_open
    edit: {replace: "first customer", with: "sole founder", gold: ruled_out, kind: entity}
    difficulty: easy
  - state: |-
      Claim under review: Dana received the spring bonus.
      Evidence from HR: Finishing safety training by 1 March was the sole condition for the spring bonus, and everyone who qualified has been paid. Dana finished safety training on 12 February. She works in the Leeds office and transferred from dispatch last year.
    gold: borne_out
    edit: {replace: "the sole condition", with: "one of several conditions", gold: left_open, kind: condition}
    difficulty: hard
  - state: |-
      Parent's claim: the Year 5 trip includes lunch.
      Evidence, the school's letter: Year 5 will visit the canal museum on 21 May. The coach leaves at 8:45 and is back by three. Raincoats are not included. Please return the slip to Mr Iqbal by Friday.
    gold: left_open
    edit: {replace: "Raincoats are", with: "Lunch is", gold: ruled_out, kind: target}
    difficulty: easy
  - state: "Hi Noor, the newsletter draft says that our apprentices all passed the wiring exam. Here's what the college sent over: \"Your eight apprentices sat the wiring exam on 4 March and each of them passed. Certificates follow by post.\" OK to print? Jas"
    gold: borne_out
    edit: {replace: "each", with: "only five", gold: ruled_out, kind: quantifier}
    difficulty: easy
  - state: |-
      Claim: Halden Mills made a profit over the 2023 financial year as a whole.
      Evidence: In a short filing, Halden Mills reported a net loss of 2.1 million for the four quarters of its 2023 financial year, blaming cotton prices. The filing gave no other figures.
    gold: ruled_out
    edit: {replace: "four quarters", with: "first quarter", gold: left_open, kind: time_frame}
    difficulty: hard
  - state: "Analyst note says Pellucid Glass is going to close its Wexford plant. Checking against the company statement: \"Following a review of energy costs, the board will shut the Wexford plant next spring. Staff were briefed this morning.\""
    gold: borne_out
    edit: {replace: "will", with: "might", gold: left_open, kind: modality}
    difficulty: easy
  - state: "#incident-482 draft postmortem claims an expired certificate caused the checkout outage. evidence from oncall: \"checkout was down 09:12 to 09:47. cause was possibly the expired certificate on the gateway. going to get some sleep, ping Yusuf if it recurs\""
    gold: left_open
    edit: {replace: "possibly", with: "definitely", gold: borne_out, kind: modality}
    difficulty: easy
  - state:
      claim: "The order came to less than $200 including shipping."
      evidence: {"order": "A-7719", "lines": [{"item": "apron", "qty": 4, "unit_usd": 22}, {"item": "oven glove", "qty": 6, "unit_usd": 12}], "shipping_usd": 15, "other_charges": "none"}
    gold: borne_out
    edit: {path: evidence.lines.1.qty, with: 9, gold: ruled_out, kind: number}
    difficulty: hard
  - state:
      claim: "User mkovac has two-step login switched on."
      evidence: {"export": "account settings, one row", "username": "mkovac", "two_step_login": "disabled", "team": "Procurement", "last_seen": "2025-01-17"}
      audit: "Q1 access review"
    gold: ruled_out
    edit: {path: evidence.username, with: "tlindqvist", gold: left_open, kind: field_value}
    difficulty: easy
  - state: |-
      Claim: The Northgate branch opens on Sundays.
      Evidence: Good news for weekend shoppers! Our Northgate branch is open every Sunday from ten until four. For the hours of our other branches, please ring them directly or see shops.example.com.
    gold: borne_out
    edit: {replace: "Our Northgate", with: "Our Riverside", gold: left_open, kind: entity}
    difficulty: easy
  - state: |-
      Expense claim note: "I drove more than 100 miles on Tuesday."
      Evidence: the employee drove only the pool car that day. Its odometer read 48,210 on Monday night and 48,290 on Wednesday night, with no reading in between. The car was in use on both Tuesday and Wednesday.
    gold: ruled_out
    edit: {replace: "48,290", with: "48,490", gold: left_open, kind: number}
    difficulty: hard
  - state: |-
      Claim: The recall covers the 500 ml bottles of Fernhill lemonade.
      Evidence: Fernhill Drinks is recalling its lemonade in every bottle size below 400 ml because of a cap defect. No other size is affected. Customers may return bottles to any stockist without a receipt.
    gold: ruled_out
    edit: {replace: "below", with: "above", gold: borne_out, kind: scope}
    difficulty: hard
  - state: |-
      Claim: Farah's grant application was funded.
      Evidence from the foundation: Applications were automatically and finally refused if they lacked a budget. Farah's application had a full budget and two references, and reached us a day past the deadline. Decisions on the rest were made by the trustees in June.
    gold: left_open
    edit: {replace: "lacked a budget", with: "arrived past deadline", gold: ruled_out, kind: condition}
    difficulty: hard
  - state: |-
      CV line to verify: "Holds a forklift licence."
      Evidence, from the reference: Mr Dacosta has worked in our Swindon stores since 2019. He is punctual and well liked. Last month he sat the exam for his forklift licence. Please call 555-0128 with any questions.
    gold: left_open
    edit: {replace: "sat the exam for", with: "was awarded", gold: borne_out, kind: verb_swap}
    difficulty: easy
  - state:
      claim: "The museum owns exactly three works by Ilse Varga."
      evidence: {"query": "artist = Ilse Varga", "coverage": "a third of the museum's holdings searched", "hits": ["Orchard at Dusk (1931)", "Two Sisters (1934)", "Study of Hands (1940)"]}
    gold: left_open
    edit: {path: evidence.coverage, replace: "a third of", with: "the entirety of", gold: borne_out, kind: scope}
    difficulty: hard
  - state:
      task: "verify_summary"
      claim: "Last night's backup of the orders database succeeded."
      evidence: {"job": "nightly-backup", "database": "orders", "host": "192.0.2.41", "run": "last night, 02:00, sole attempt", "result": "completed"}
    gold: borne_out
    edit: {path: evidence.result, with: "failed", gold: ruled_out, kind: field_value}
    difficulty: easy
  - state: "Desk check please. Our headline says Redmoor won Saturday's derby. Wire copy: \"Redmoor beat Ashcombe 3-1 in Saturday's derby in front of 4,200 fans, on a pitch that had been under water two days earlier.\" Page goes at six."
    gold: borne_out
    edit: {replace: "Redmoor beat Ashcombe", with: "Ashcombe beat Redmoor", gold: ruled_out, kind: word_order}
    difficulty: easy
  - state: "customer claims the boiler was still under warranty when it broke down. evidence from our records: model HX30, installed by Garrity Heating, single warranty with no extensions, which ran out three weeks before the breakdown. engineer visit is booked for thurs am"
    gold: ruled_out
    edit: {replace: "before", with: "after", gold: borne_out, kind: time_frame}
    difficulty: easy
  - state: |-
      Claim: The Corran Tower is taller than the Exchange.
      Evidence from the walking-tour notes: We begin at the Corran Tower, finished in 1988, which stands 94 metres high and was briefly the tallest building in the county. From there we cross the river to the Exchange, 61 metres wide under its green copper roof, where grain was traded until the war. St Bride's, our third stop, has a spire of 70 metres. The tour takes ninety minutes and ends at the quay, where there are toilets and a tea room.
    gold: left_open
    edit: {replace: "wide", with: "high", gold: borne_out, kind: entity}
    difficulty: hard
  - state:
      claim: "The Linden Road library was open to visitors on 5 August."
      evidence: {"notice": "Linden Road library was shut to the public all day on 19 November while the heating was replaced. Loans due that day were extended by a week.", "posted_by": "Library services"}
    gold: left_open
    edit: {path: evidence.notice, replace: "19 November", with: "5 August", gold: ruled_out, kind: date}
    difficulty: easy
  - state:
      claim: "Entry to the Harrowgate seed fair is free for everyone."
      evidence: ["The Harrowgate seed fair returns to the Corn Hall on 2 March.", "Doors open at ten and admission costs £4.", "Over thirty growers will have stalls."]
      origin: "community_post"
    gold: ruled_out
    edit: {path: evidence.1, replace: " and admission costs £4", with: "", gold: left_open, kind: missing_detail}
    difficulty: easy
  - state:
      claim: "It rained at Kelby airfield on 14 April 2024."
      evidence: {"station": "Kelby airfield", "kind": "single daily observation", "day": "2024-04-14", "rain_mm": 11.4, "max_temp_c": 9, "wind": "SW 18 kt"}
      requested_by: "claims desk"
    gold: borne_out
    edit: {path: evidence.day, with: "2024-02-03", gold: left_open, kind: date}
    difficulty: easy
  - state: |-
      Claim: Members can take a guest to the pool free of charge on Sundays.
      Evidence, from the club handbook: Members may bring one guest to the pool at no cost on any day except Saturdays, when a $6 guest fee always applies. Towels can be hired at reception.
    gold: borne_out
    edit: {replace: "Saturdays", with: "weekends", gold: ruled_out, kind: exception}
    difficulty: hard
  - state: |-
      Claim: The Bellwether novel has been translated into Korean.
      Evidence, email from the rights department: Thanks for asking about Bellwether. There has never been a Korean translation of that novel. I'm away until the 8th, so send anything urgent to rights@example.com.
    gold: ruled_out
    edit: {replace: "a Korean", with: "a Turkish", gold: left_open, kind: entity}
    difficulty: easy
  - state: |-
      bot said: "The Alder room can be reached in a wheelchair."
      source chunk 3 (venue guide): The Alder room seats 40 and has a ceiling projector. It is accessible to wheelchair users. Catering must be booked two days ahead through the front desk.
    gold: borne_out
    edit: {replace: "is", with: "isn't", gold: ruled_out, kind: negation}
    difficulty: easy
  - state: |-
      Tenant's claim: I gave at least 30 days' notice before moving out.
      Evidence on file: the tenant's one and only notice was handed to the agent on 28 May. Keys were returned and the flat vacated on 30 June of the same year. Meter readings were taken that afternoon.
    gold: borne_out
    edit: {replace: "28 May", with: "9 June", gold: ruled_out, kind: date}
    difficulty: hard
  - state: |-
      Supplier's claim: their Grade B rope meets our 900 kg load standard.
      Evidence from the lab: Samples of the Grade B rope arrived on 3 July in good condition. The rope flunked testing against the 900 kg load standard. Our invoice will follow separately.
    gold: ruled_out
    edit: {replace: "flunked", with: "awaits", gold: left_open, kind: verb_swap}
    difficulty: easy
  - state: |-
      Draft annual report: "Most of our members came to the summer workshop."
      Evidence, from the secretary: The choir has 40 members. The summer workshop was open to members and the public alike, and the sign-in sheet shows 27 singers in attendance. We made a small surplus on refreshments.
    gold: left_open
    edit: {replace: "27 singers", with: "27 members", gold: borne_out, kind: scope}
    difficulty: hard
  - state: |-
      Caption to verify: "The harbour mural, painted by Odile Marchetti."
      Archive card: Harbour mural, 1974, acrylic on render, 11 m wide. Sole painter: Bram Teller. Commissioned by the dockworkers' union and cleaned in 2009.
    gold: ruled_out
    edit: {replace: "Bram Teller", with: "Odile Marchetti", gold: borne_out, kind: entity}
    difficulty: easy
  - state:
      claim: "Dr Amsel speaks Portuguese."
      evidence: "Staff page: Dr Ruth Amsel joined the practice in 2018 after six years in hospital medicine. She runs the asthma clinic on Tuesdays and is fluent in Portuguese. Outside work she keeps bees."
      retrieved_from: "https://surgery.example.org/team"
    gold: borne_out
    edit: {path: evidence, replace: " and is fluent in Portuguese", with: "", gold: left_open, kind: missing_detail}
    difficulty: easy
templates:
  - name: stock_count
    state: |-
      Claim: The {{ depot }} depot had at least {{ claimed }} {{ goods }} on {{ day | date('%-d %B') }}.
      Evidence, a note from {{ clerk }}: "Finished counting at the {{ depot if same_depot else other_depot }} depot on {{ day | date('%-d %B') }}. It held exactly {{ counted }} {{ goods }} all that day. {{ aside }}"
    facts:
      claimed: {range: [40, 900]}
      counted: {range: [40, 900]}
      same_depot: {values: [true, false], kind: entity}
    fill:
      depot: [Ashcombe, Dunmarsh, Kelderby, Wrayford]
      other_depot: [Brindlow, Fenwray, Osterley]
      goods: [pallets, gas cylinders, spare tyres, folding chairs, paint tins]
      day: {dates: [2025-01-06, 2025-11-28]}
      clerk: [Noor, Anselm, Birgit, Kwabena]
      aside: ["The scanner needs a new battery.", "Keys are back in the office.", "The side door sticks again."]
    rules:
      - {when: "not same_depot", gold: left_open}
      - {when: "counted >= claimed", gold: borne_out}
      - {gold: ruled_out}
