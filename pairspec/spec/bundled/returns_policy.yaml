# yaml-language-server: $schema=../../schemas/spec.schema.json
family: returns_policy
author: model
question: |-
  What does this return request get under the shop's rules? Count calendar days from delivery (day 0) to the request, and apply the first rule that fits, whatever the customer asks for.
  1. The request does not show when the item was delivered (an order or dispatch date is not enough): ask.
  2. The item is defective through no fault of the customer, or is not what was ordered: a replacement up to and including day 90, refusal after that.
  3. The item is personalised, was bought on clearance or was damaged after delivery, or it is past day 60: refusal.
  4. The item has been used (unpacking it or trying it on indoors is not use), the requester received it as a gift, or it is past day 30 (past day 45 for current Club members): store credit.
  5. Otherwise: a refund.
  Assume no defect, personalisation, clearance, damage, use, gift or membership unless the request shows it.
options:
  repay_buyer: "The shop refunds the whole amount to the original payment method."
  issue_voucher: "The shop grants store credit to be spent on a future purchase."
  send_substitute: "The shop supplies a replacement item at no further expense."
  decline_request: "The shop refuses, offering neither compensation nor an exchange."
  query_timing: "The shop asks about the timing of delivery before it decides anything."
pairs:
  - state:
      ticket: "T-4408"
      summary: "Customer would like to return a bread maker"
      facts: {"days_since_delivery": 22, "loaves_baked": 4, "working": true, "marks_or_dents": "none"}
      customer_words: "It does the job but takes up half my counter."
      assigned_to: "returns-team"
    gold: issue_voucher
    edit: {path: facts.days_since_delivery, with: 75, gold: decline_request, kind: number}
    difficulty: easy
  - state:
      action: "return_request"
      item: "Acoustic guitar stand"
      requested_on: "2025-08-19"
      delivered_on: "unknown"
      state: "sealed in original carton"
      why: "Bought two by accident, only have one guitar"
      buyer: "t.moreau@example.net"
      paid: "29.00"
    gold: query_timing
    edit: {path: delivered_on, with: "2025-08-11", gold: repay_buyer, kind: field_value}
    difficulty: easy
  - state:
      channel: "app"
      sku: "COAT-WOOL-14"
      title: "Wool overcoat, camel"
      delivered: "2025-10-06"
      requested: "2025-10-13"
      worn: false
      clearance: true
      comment: "Lovely coat and the size I asked for, but the colour washes me out completely."
    gold: decline_request
    edit: {path: clearance, with: false, gold: repay_buyer, kind: flag}
    difficulty: easy
  - state:
      form: "returns_v2"
      product: "1000-piece jigsaw, harbour scene"
      delivered: "2025-05-02"
      submitted: "2025-06-24"
      opened: false
      reason_code: "changed_my_mind"
      contact: {"name": "Olu Bankole", "email": "olu.b@example.org"}
      drop_off: "Parcel locker, Station Road"
    gold: issue_voucher
    edit: {path: reason_code, with: "different_puzzle_sent", gold: send_substitute, kind: field_value}
    difficulty: easy
  - state:
      subject: "Engraved hip flask misspelt"
      body: "The flask came on Monday, two days ago, and the engraving reads 'Stephen'. My best man spells it Steven, so I can't give him this. I need to return it."
      order: {"id": "HF-640019", "engraving_text_entered": "Stephen", "finish": "pewter"}
    gold: decline_request
    edit: {path: order.engraving_text_entered, with: "Steven", gold: send_substitute, kind: target}
    difficulty: hard
  - state: |-
      Hello,

      I am going through the kitchen before we move, and have found the espresso grinder that I bought from you. It was delivered five months ago, just before my doctor told me to give up coffee, so it has never been plugged in. The box has been opened, but everything is there, down to the little brush.

      My sister has the same model and swears by it, so I am sure that there is nothing wrong with it. I would simply rather not carry it across the country. Could I return it?

      Paloma Reyes
    gold: decline_request
    edit: {replace: "delivered", with: "ordered", gold: query_timing, kind: verb_swap}
    difficulty: hard
  - state: "I know the label said CLEARANCE, NO RETURNS, but hear me out. The cordless drill turned up ten days ago, and when I took it out of the case I found that it won't spin at all. It's the model I picked. I was hoping to put shelves up this weekend. Anything you can do?"
    gold: send_substitute
    edit: {replace: "won't spin at all", with: "feels a bit heavy", gold: decline_request, kind: exception}
    difficulty: hard
  - state: "clearing out the hall cupboard and found the yoga mat i bought off you, still shrink wrapped. so much for good intentions!! tracking page says it was delivered 18 days ago. any chance of sending it back? order no is 51177, name Tash"
    gold: repay_buyer
    edit: {replace: "18 days", with: "118 days", gold: decline_request, kind: number}
    difficulty: easy
  - state: "The skis were delivered to me exactly nine weeks ago today. I tore a ligament before the holiday, so they have never seen snow and the plastic is still on the bases. They were full price. Your page mentions 90 days somewhere, so I assume I'm fine to return them? Anders"
    gold: decline_request
    edit: {replace: "nine", with: "eight", gold: issue_voucher, kind: time_frame}
    difficulty: hard
  - state: "I've had your upright vacuum for 25 days since delivery and have done the whole house with it every weekend. The trouble is that it has stopped switching on. I've treated it carefully and followed the booklet. I would like to return it, please. Mrs J. Whitlow, 555-0191"
    gold: send_substitute
    edit: {replace: "has stopped switching on", with: "is tiring to carry upstairs", gold: issue_voucher, kind: verb_swap}
    difficulty: easy
  - state: "The wall clock I bought loses twenty minutes a day, even with a fresh battery, and has done ever since it was delivered four weeks ago. Nobody has dropped it or fiddled with the hands. I've missed two buses thanks to this thing and I want to return it."
    gold: send_substitute
    edit: {replace: "four weeks ago", with: "to our cottage", gold: query_timing, kind: missing_detail}
    difficulty: easy
  - state: "My godmother had you send me a fondue set as a housewarming gift. The courier dropped it off last Wednesday. I'm dairy intolerant, which she always forgets, bless her, so it hasn't been out of the box. Is there any way to return it without her finding out?"
    gold: issue_voucher
    edit: {replace: "last Wednesday", with: "at my office", gold: query_timing, kind: missing_detail}
    difficulty: easy
  - state: "Received these binoculars as a retirement gift, delivered twelve days back. I have only tried them from my armchair. Everything looked double, so I showed them to the optician next door, who says that the prisms were misaligned at the factory. I'd like to return them."
    gold: send_substitute
    edit: {replace: "the prisms were misaligned at the factory", with: "they're perfect and it's my eyes", gold: issue_voucher, kind: entity}
    difficulty: hard
  - state: |-
      Sent: 3 July 2025
      From: lucan.ferro@example.com
      Subject: Desk fan

      The motor in this fan has burned out on its own, on the lowest setting, just as the weather turned hot. Your courier's slip shows it was handed to me on 4 April 2025. I want to send it back.

      Lucan
    gold: send_substitute
    edit: {replace: "4 April", with: "2 April", gold: decline_request, kind: date}
    difficulty: hard
  - state: "Hi, the linen duvet cover I bought from you was delivered 52 days ago and it's still in its ribbon. We ended up painting the bedroom a different colour and now it clashes. How do I send it back? Order 30418. Thanks, Maren"
    gold: issue_voucher
    edit: {replace: "52 days", with: "12 days", gold: repay_buyer, kind: number}
    difficulty: easy
  - state: |-
      Dear team, I ordered a doormat printed with our family name, and it was delivered on Saturday, two days ago. The printing is exactly as I specified. However my wife thinks it tells burglars too much, and I have lost the argument. Can it go back?

      Regards, Tunde Fairweather
    gold: decline_request
    edit: {replace: "on Saturday, two days ago", with: "by your van", gold: query_timing, kind: missing_detail}
    difficulty: easy
  - state: "I ordered the navy rain jacket in a medium. The parcel came the day before yesterday, and inside was a navy rain jacket in a medium. Tried it on in the hallway and I can barely zip it up, so as far as I'm concerned it's the wrong size. Tags still on. Refund please."
    gold: repay_buyer
    edit: {replace: "medium. Tried", with: "small. Tried", gold: send_substitute, kind: entity}
    difficulty: hard
  - state:
      return_id: 5572
      item: "Wireless headphones"
      days_since_delivery: 20
      symptom: "No sound from right ear"
      bench_test: {"technician": "AK", "cause": "bad solder joint from factory"}
      customer_wants: "money back"
      warehouse: "North 2"
      purchase: "Full price, bought online"
      photos_received: 3
    gold: send_substitute
    edit: {path: bench_test.cause, with: "owner dropped them in bath", gold: decline_request, kind: field_value}
    difficulty: easy
  - state:
      request: "return"
      age_days_from_delivery: 8
      ordered: {"product": "LED bulb 6-pack", "fitting": "E27", "watts": 9}
      received: {"product": "LED bulb 6-pack", "fitting": "B22", "watts": 9}
      seal: "unbroken"
      customer_note: "I can see from the box that these won't go in my ceiling lights."
    gold: send_substitute
    edit: {path: received.fitting, with: "E27", gold: repay_buyer, kind: field_value}
    difficulty: hard
  - state:
      tool: "assess_return"
      input: {"ordered_item": "Cot sheets, grey, 2-pack", "item_in_parcel": "Oven gloves, red", "days_since_delivery": 2, "customer": "Leila Marsh", "message": "I think someone else has my sheets and I have their gloves! Happy to post these back."}
    gold: send_substitute
    edit: {path: input.days_since_delivery, with: "not recorded", gold: query_timing, kind: field_value}
    difficulty: easy
  - state:
      source: "marketplace_inbox"
      item: "Inflatable kayak"
      request_date: "2025-11-03"
      proof_of_delivery: {"date": "illegible", "signed_by": "R. Stroud"}
      message: "Never inflated, nothing wrong with it. We moved inland and I'd like to return it if I can."
    gold: query_timing
    edit: {path: proof_of_delivery.date, with: "2025-02-14", gold: decline_request, kind: field_value}
    difficulty: easy
  - state: |-
      About the folding high chair you delivered eleven days ago. Baby hasn't sat in it; I only unpacked it. A review on your site says 'the tray latch is faulty and pops open', so I checked ours, and it does the same. Either way I've gone off it and want it collected.
      Nell Varga
    gold: send_substitute
    edit: {replace: "does the same", with: "holds perfectly", gold: repay_buyer, kind: quotation}
    difficulty: hard
  - state: "hi, my puppy has chewed one arm off the reading glasses i got from you. totally my fault for leaving them on the sofa. they came in the post whenever it was and were fine til then. long shot but can i return them? thanks, Gwen"
    gold: query_timing
    edit: {replace: "whenever it was", with: "eight days back", gold: decline_request, kind: time_frame}
    difficulty: easy
  - state: "The kettle you delivered seven months ago has stopped heating. The light comes on, the water stays cold. It has only ever had tap water in it and has never been knocked. I'd like to return it, as I can't face another morning of saucepan tea. Ref 88213."
    gold: decline_request
    edit: {replace: "seven", with: "two", gold: send_substitute, kind: number}
    difficulty: easy
  - state: "yo, the gaming chair. showed up at some point, dunno when and ive sat in it every evening since. works fine, no scuffs, its just way too firm for me. wanna send it back if thats a thing. username on the site is pixelmoth"
    gold: query_timing
    edit: {replace: "at some point, dunno when", with: "like 10 days ago", gold: issue_voucher, kind: time_frame}
    difficulty: easy
  - state: "Hello, I want to return a framed map print that arrived yesterday in good order. It's bigger than I pictured, so it never went on the wall. Full disclosure: while opening the parcel I put my knife through the courier's outer tape. Let me know the next step. Cormac"
    gold: repay_buyer
    edit: {replace: "courier's outer tape", with: "print itself", gold: decline_request, kind: target}
    difficulty: easy
  - state: "Store note, counter 2: customer brought in an electric blanket, home delivery 16 days earlier. Says she has slept under it most nights and wants to return it. No stains, cable intact, no sign of mishandling. Plugged it in at the counter and it heats normally. Customer waiting in the cafe."
    gold: issue_voucher
    edit: {replace: "heats normally", with: "doesn't heat", gold: send_substitute, kind: negation}
    difficulty: easy
  - state:
      rma: "R-20931"
      item: "Cast iron casserole, 26 cm"
      delivered_on: "2025-01-30"
      requested_on: "2025-03-01"
      condition: "boxed, never cooked in"
      reason: "Too heavy for me to lift comfortably"
      customer: {"name": "Ivor Pell", "club_member": false}
    gold: repay_buyer
    edit: {path: requested_on, with: "2025-03-02", gold: issue_voucher, kind: date}
    difficulty: hard
  - state:
      case: "C-11872"
      opened: "2025-04-22"
      product: "Garden parasol, cream"
      customer_says: "Never unwrapped it, the patio turned out too small. Want to return."
      club_member: false
      tracking: [{"event": "order_placed", "on": "2025-03-03"}, {"event": "label_printed", "on": "2025-03-07"}]
    gold: query_timing
    edit: {path: tracking.1.event, with: "signed_for_by_customer", gold: issue_voucher, kind: field_value}
    difficulty: hard
  - state: |-
      Return form, order 66120, delivered six days ago

      Line 1: Teak bath stool, CLEARANCE, 24.00
      Line 2: Round wall mirror, full price, 59.00

      Item being returned: the stool
      Condition: still wrapped, no faults
      Reason: no room in the bathroom after all
      Name: Imogen Sayle
    gold: decline_request
    edit: {replace: "the stool", with: "the mirror", gold: repay_buyer, kind: scope}
    difficulty: hard
  - state: "Measured the window wrong, so I need to return the curtains, unopened. They arrived three days ago. Selwyn"
    gold: repay_buyer
    edit: {replace: "arrived", with: "shipped", gold: query_timing, kind: verb_swap}
    difficulty: hard
  - state: |-
      Good afternoon. I treated myself to a leather satchel, custom stamped with my initials, and it was delivered four days ago. It is beautifully made, but my laptop is an inch too wide for it. It has not left the house or its dust bag. May I return it?
      Dr H. Oyelaran
    gold: decline_request
    edit: {replace: "custom stamped with my initials", with: "the plain catalogue version", gold: repay_buyer, kind: entity}
    difficulty: easy
  - state: |-
      Our dehumidifier from you has begun leaking from a seam in the tank, with no knocks or misuse on our side. The leak started seventy days ago, going by my diary. We have been keeping a towel under it, but enough is enough and we would like to send it back.

      The Brannigans
    gold: query_timing
    edit: {replace: "The leak started", with: "It was delivered", gold: send_substitute, kind: target}
    difficulty: hard
  - state: "Hi folks, had the carbon steel wok for two weeks now, counting from when it hit my porch. I've cooked in it twice and, to be honest, I've realised I'm more of a takeout guy. Nothing was wrong with how you made it. What are my options for a return? - Dale"
    gold: issue_voucher
    edit: {replace: "cooked in it twice", with: "bent it by backing over it", gold: decline_request, kind: verb_swap}
    difficulty: easy
  - state: |-
      My colleagues gave me a bathrobe from your shop as a leaving present; the gift slip says it was delivered 15 days ago. It's the white waffle one with my name embroidered. Kind of them, but I already own two, so it's unworn. Could I bring it back?

      Thanks,
      Farida
    gold: decline_request
    edit: {replace: "my name embroidered", with: "a shawl collar", gold: issue_voucher, kind: entity}
    difficulty: easy
  - state: |-
      Dear Returns,

      The rowing machine reached us five weeks ago today and has stayed in its carton, since the garage conversion fell through. I gather Club status can make a difference; my membership runs until next December. Please advise what you can do.

      G. Thackeray
      555-0133
    gold: repay_buyer
    edit: {replace: "runs until next", with: "lapsed last", gold: issue_voucher, kind: time_frame}
    difficulty: hard
  - state:
      tool: "open_return"
      arguments: {"order_id": "HF-771204", "product": "Two-person tent, olive", "days_since_delivery": 41, "pitched": false, "tags_attached": true, "club_member": true, "note": "Trip was called off, customer has no need for it now"}
    gold: repay_buyer
    edit: {path: arguments.club_member, with: false, gold: issue_voucher, kind: flag}
    difficulty: hard
  - state: |-
      We ordered the king size mattress topper for our guest room and you sent a single. I only noticed when I unrolled it today for my in-laws. It had been in the airing cupboard since your van brought it last week. Can this be put right?

      Padraig and Anne
    gold: send_substitute
    edit: {replace: "last week", with: "a year ago", gold: decline_request, kind: time_frame}
    difficulty: easy
  - state: |-
      Chat transcript
      Kit: want to return some trainers, delivered three weeks ago
      Agent: Sorry to hear that. Have you worn them?
      Kit: yeah most mornings, 5k on the towpath, nothing extreme
      Agent: And what's the trouble?
      Kit: the sole is holding up fine on the left one, same as the right. mainly tho i just hate the orange
      Agent: Are they the size and colour that you ordered?
      Kit: yep
    gold: issue_voucher
    edit: {replace: "holding up fine", with: "peeling right off", gold: send_substitute, kind: verb_swap}
    difficulty: hard
  - state: "The zip on my new suitcase split the first time I closed it, half empty. It came by courier. How do I return it? Wen Zhao"
    gold: query_timing
    edit: {replace: "by courier", with: "yesterday", gold: send_substitute, kind: missing_detail}
    difficulty: easy
  - state: |-
      Subject: return - chess set

      My rosewood chess set was delivered on 6 March, according to your email, and I'm writing this on 27 March. I have it here, cellophane and all. I found my grandfather's old set in the loft and would rather play with that.

      Milo Castellanos
    gold: repay_buyer
    edit: {replace: "delivered", with: "dispatched", gold: query_timing, kind: verb_swap}
    difficulty: hard
  - state: |-
      To the returns desk: I purchased a stoneware teapot, which the postman brought a fortnight ago. Upon lifting it from the straw I saw at once that the spout looks old-fashioned. No tea has been made in it. I should like to send it back.

      Miss E. Quarrie
    gold: repay_buyer
    edit: {replace: "looks old-fashioned", with: "had broken in transit", gold: send_substitute, kind: verb_swap}
    difficulty: easy
  - state: |-
      Agent: When did the set of six wine glasses get to you?
      Customer: A week ago.
      Agent: Any chips or flaws?
      Customer: They're perfect, only too tall for our cupboard. I'd like to send the set back.
      Agent: Have you drunk from any of them?
      Customer: From all of them, as it happens.
    gold: issue_voucher
    edit: {replace: "all of", with: "none of", gold: repay_buyer, kind: quantifier}
    difficulty: easy
  - state: "Hello, I'd like to return the bamboo bath caddy I bought. It got here safely and there's nothing the matter with it, but our tub is an odd shape and I can tell from the measurements it won't sit flat. Still in the box. Thanks! Ruthie"
    gold: query_timing
    edit: {replace: "safely", with: "yesterday", gold: repay_buyer, kind: missing_detail}
    difficulty: easy
  - state: |-
      Hello, this is about a birthday present, a brass telescope that you delivered nine days ago. I bought it for my uncle, but it turns out there is already one just like it in the family. The box is here with me, seals intact, and I'd like the money put on my card.

      Saskia Brandt
    gold: repay_buyer
    edit: {replace: "I bought it for my uncle", with: "My uncle bought it for me", gold: issue_voucher, kind: speaker}
    difficulty: hard
  - state: "got the suede boots on tuesday, its friday now. i wore them to town and back and they pinch at the toe, my feet are just wide i guess. they're the size i ordered and not a mark on them. can i return pls"
    gold: issue_voucher
    edit: {replace: "wore them to town and back", with: "tried them on in my bedroom", gold: repay_buyer, kind: verb_swap}
    difficulty: easy
  - state: "Voicemail: Hello, it's Arthur Penn, calling to return a hedge trimmer. Your chap delivered it six days ago. I've done the front hedge with it and it cuts perfectly well, but my shoulder isn't up to the job any more. It's all cleaned up. My number is 555-0158."
    gold: issue_voucher
    edit: {replace: "six days", with: "(inaudible)", gold: query_timing, kind: missing_detail}
    difficulty: easy
  - state: "Today is 10 September and I'm finally dealing with my to-do pile. I bought a picnic hamper from you, delivered on 10 July this year, and we never had the weather for it. Straps still buckled, cutlery still in its paper. I'm a Club member, if that helps. I'd like to return it."
    gold: decline_request
    edit: {replace: "10 July", with: "12 July", gold: issue_voucher, kind: date}
    difficulty: hard
  - state: "Hi, returning the ceramic table lamp, which came three days ago. There's a crack right down the base. For what it's worth I know exactly how it happened, because I was standing there: my toddler toppled it yesterday. Photos attached, sorry about the lighting. Bettina"
    gold: decline_request
    edit: {replace: "my toddler toppled it yesterday", with: "your courier dropped it unloading", gold: send_substitute, kind: entity}
    difficulty: easy
  - state: |-
      Chat started 14:02
      Visitor: want to return a sewing machine, had it 5 days, ordered it for myself
      Mina: Sure. Have you sewn with it?
      Visitor: never got that far
      Mina: Is anything broken or missing?
      Visitor: nope, I simply lost interest
      Mina: Thanks, one moment while I check.
    gold: repay_buyer
    edit: {replace: "nope, I simply lost interest", with: "yes, needle bar came snapped", gold: send_substitute, kind: negation}
    difficulty: easy
templates:
  - name: window
    state: |-
      Sent: {{ sent | date }}
      {{ greeting }} I'd like to send back the {{ item }} from order {{ order }}, which I bought for myself. {% if dated %}It reached me on {{ (sent - days) | date }}.{% else %}I forget when it reached me.{% endif %} {% if condition == 'sealed' %}It is still in the box{% elif condition == 'used' %}I have used it twice{% else %}It came with a crack{% endif %}. I'm {{ 'currently' if member else 'not' }} in your Club. {{ closing }}
      {{ name }}
    facts:
      days: {range: [3, 110], kind: date}
      condition: {values: [sealed, used, cracked], kind: condition}
      member: {values: [true, false], kind: negation}
      dated: {values: [true, false], kind: missing_detail}
    fill:
      sent: {dates: [2025-05-01, 2025-12-19]}
      order: {range: [41000, 98999]}
      item: [stand mixer, glass teapot, desk fan, casserole dish, bathroom scale, coffee grinder, camping lantern]
      greeting: ["Hello,", "Hi there,", "Good morning,", "Dear Sir or Madam,"]
      closing:
        - "Could you tell me what happens next, and where to post it?"
        - "I can drop it at the post office any weekday after work."
        - "Let me know if you need photos or anything else from me."
      name: [Imre Halloran, Sunniva Okoro, Dara Whitlock, Tomasz Eze, Philippa Nand, Callum Ostrow]
    rules:
      - {when: "not dated", gold: query_timing}
      - {when: "condition == 'cracked' and days <= 90", gold: send_substitute}
      - {when: "days > 60", gold: decline_request}
      - {when: "condition == 'used' or days > (45 if member else 30)", gold: issue_voucher}
      - {gold: repay_buyer}
