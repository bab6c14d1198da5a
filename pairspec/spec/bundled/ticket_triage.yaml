# yaml-language-server: $schema=../../schemas/spec.schema.json
family: ticket_triage
author: model
question: "Tillwren supplies tills, card readers and point-of-sale software to small businesses. Which team gets this ticket? Route by what the customer still needs now, ignoring anything already settled. Suspected abuse or exposure outranks every other matter."
options:
  money_desk: "Tillwren's own invoices and fees: wrong charges, refunds, copies of bills, or how the subscription is paid."
  access_desk: "Legitimate users getting in: forgotten passwords, lockouts, two-step codes, and adding or removing staff or permissions."
  software_team: "Defects in the app or web dashboard, apart from signing in: crashes, errors, wrong figures or failing features."
  device_team: "Physical equipment: broken, worn or missing tills, readers, printers and accessories, and their delivery or repair."
  security_team: "Suspected abuse or exposure: intruders, scam messages, tampering, or private data seen by the wrong people."
  none_of_these: "Anything else, such as sales enquiries, feature ideas, jobs, press, or a ticket with nothing left to be done."
pairs:
  - state:
      subject: "Barcode scans dropping digits"
      body: "Following your agent's advice we did some testing before opening. The scanner at the veg counter drops the last two digits about one time in five. We swapped it with the one from the deli, and the fault moved with the scanner. Both tills are on release 8.4, and the labels are the same ones we have always used."
      customer: "Wrenfield Farm Shop"
    gold: device_team
    edit: {path: body, replace: "moved with the scanner", with: "appears with any scanner, but only in your new stocktake screen", gold: software_team, kind: scope}
    difficulty: hard
  - state:
      subject: "Receipts"
      body: "Every receipt since lunchtime has come out with the subtotal added up wrong. Customers have started to comment. We've turned everything off and on twice already."
      site: "Juniper Noodle House"
      lane: 2
    gold: software_team
    edit: {path: body, replace: "the subtotal added up wrong", with: "scorch marks from the rollers", gold: device_team, kind: entity}
    difficulty: easy
  - state: "Voicemail, transcribed: Hi, it's Delphine from the launderette on Cobb Road, um, I was hoping to speak to whoever I need to about disputing your latest bill. I'm around most afternoons, number's 555-0117. Thanks, bye now."
    gold: money_desk
    edit: {replace: "disputing your latest bill", with: "sponsoring our street fair", gold: none_of_these, kind: verb_swap}
    difficulty: easy
  - state:
      id: "T-5530"
      body: "The bank account we pay you from was changed in the portal last night by some unknown person. Please make sure next month's debit comes out of the correct one. Regards, Anselm, Dovetail Cycles"
      sla_hours: 24
    gold: security_team
    edit: {path: body, replace: "some unknown person", with: "me, with a typo", gold: money_desk, kind: entity}
    difficulty: easy
  - state:
      subject: "PDF from this morning"
      body: "The statement you emailed lists three tills although we rent two. The second page shows our own bank details and home address. Would you look at this and come back to me?"
      org: "Pennywhistle Toys"
      locale: "en-GB"
    gold: money_desk
    edit: {path: body, replace: "our own", with: "another shopkeeper's", gold: security_team, kind: scope}
    difficulty: hard
  - state:
      subject: "Remove Callum"
      body: "Please take Callum off our account. He had no right to use it after his final day. I've copied the dates from the staff page in case they matter."
      staff_record: {"final_day": "2025-06-13", "last_sign_in": "2025-06-21"}
      business: "Heronsgate Garden Centre"
    gold: security_team
    edit: {path: staff_record.last_sign_in, with: "2025-06-12", gold: access_desk, kind: date}
    difficulty: hard
  - state:
      subject: "VAT looks off"
      body: "The VAT on the receipts your till prints for our diners comes out at 25% though the rate is 20%, and our settings say 20. Noticed it while doing the quarter. Can somebody put it right?"
      account: "Osteria Pellam"
      plan: "standard"
    gold: software_team
    edit: {path: body, replace: "till prints for our diners", with: "company sends us for our plan", gold: money_desk, kind: target}
    difficulty: hard
  - state:
      subject: "FYI from the arcade"
      body: "Several traders in our arcade got an email in your name inviting them to surrender their passwords on a lookalike site. Passing it on as chair of the traders' association. It arrived on Monday, around nine."
      from: "chair@arcade.example.org"
    gold: security_team
    edit: {path: body, replace: "surrender their passwords on a lookalike site", with: "your open day, which we all enjoyed", gold: none_of_these, kind: target}
    difficulty: easy
  - state:
      form: "contact"
      name: "Ignatius Roe"
      business: "Roe's Fish Bar"
      body: "You told me on the phone three weeks ago that a cash drawer was on its way to us. Still nothing. Could someone find out where it has got to? 555-0142 after 2pm."
    gold: device_team
    edit: {path: body, replace: "cash drawer", with: "$60 reimbursement", gold: money_desk, kind: entity}
    difficulty: easy
  - state:
      subject: "Call about arrears"
      body: "Somebody rang saying we owe $89 on our plan and should pay by Friday. I checked the caller's number with your office and it is really yours. I believe we're paid up, so please look into it."
      from: "hattie@thimblecafe.example"
    gold: money_desk
    edit: {path: body, replace: "really", with: "definitely not", gold: security_team, kind: speaker}
    difficulty: hard
  - state:
      type: "feedback"
      body: "About the new tip calculator you rolled out to food trucks last week: its percentages are hopelessly miscalculated. My whole crew has been talking about it since Tuesday. Dario, Smoke Signal BBQ"
      nps_sent: true
    gold: software_team
    edit: {path: body, replace: "hopelessly miscalculated", with: "spot on, bravo", gold: none_of_these, kind: tone}
    difficulty: easy
  - state:
      subject: "Order 3318"
      body: "Just keeping you posted about the label printer, which was due on the 2nd. It finally showed up here at the nursery. The driver always struggles to find our lane."
      from: "ferns@greenhollow.example"
    gold: none_of_these
    edit: {path: body, replace: "finally", with: "never", gold: device_team, kind: time_frame}
    difficulty: easy
  - state:
      subject: "Saturday lad"
      body: "Our Saturday lad has managed to snap the hinge on the front counter till. He's very apologetic. Can you get us going again before the weekend rush? Cheers, Mo at Tidewater Bait"
      priority: "high"
    gold: device_team
    edit: {path: body, replace: "snap the hinge on", with: "lock himself out of", gold: access_desk, kind: verb_swap}
    difficulty: easy
  - state:
      subject: "Badge won't sign me in"
      body: "My staff badge stopped working at the kiosk on Monday. I work Mondays and Thursdays, and a colleague has been ringing up my sales for me, which isn't ideal with the school holidays coming. When I hold the badge to the reader, it shows my name and says that I've expired."
      site: "Aldermoor Museum shop"
    gold: access_desk
    edit: {path: body, replace: "shows my name and says that I've expired", with: "stays dark and smells of burnt plastic", gold: device_team, kind: entity}
    difficulty: hard
  - state:
      subject: "Password changed, can't get in"
      body: "The owner password was reset at 3am and now I can't get in. The alert says it came from 192.0.2.44, and that was me. Please help, we have forty hampers to ring up."
      account: "Quince & Daughter Deli"
    gold: access_desk
    edit: {path: body, replace: "was me", with: "wasn't any of us", gold: security_team, kind: speaker}
    difficulty: easy
  - state:
      channel: "email"
      from: "piet@rookbrew.example"
      subject: "Re: locked out AND charged twice"
      body: "Some progress: I can see the second payment back in our bank this morning, thanks. That leaves one. We open the taproom at four.\n\n> Yesterday you wrote:\n> We are sorry that you are locked out of the dashboard and that your subscription was taken twice. Both are with our teams."
    gold: access_desk
    edit: {path: body, replace: "see the second payment back in our bank", with: "log in to the dashboard again", gold: money_desk, kind: entity}
    difficulty: hard
  - state:
      ticket: 7719
      body: "Last week I reported that the stock export comes out blank and that you owe us $40 for a month we'd cancelled. As of today I have the $40, still no export. Please chase."
      customer: {"name": "Bellweather Feed & Seed", "since": 2021}
    gold: software_team
    edit: {path: body, replace: "$40, still no export", with: "export, still no $40", gold: money_desk, kind: negation}
    difficulty: hard
  - state:
      requester: "Sunniva, Larch Street Pharmacy"
      subject: "Annual fee taken twice, and our locum needs a user account"
      events: [{"at": "Mon 09:12", "by": "customer", "text": "Two things in one ticket, I hope that's all right. The locum starts on Thursday."}, {"at": "Mon 09:13", "by": "system", "text": "Acknowledgement sent."}, {"at": "Tue 14:40", "by": "agent", "text": "Locum's account created, and the customer has confirmed it. Passing the ticket on for the rest."}, {"at": "Wed 08:05", "by": "customer", "text": "Any news?"}]
    gold: money_desk
    edit: {path: events.2.text, replace: "Locum's account created", with: "Duplicate fee returned", gold: access_desk, kind: field_value}
    difficulty: hard
  - state:
      subject: "Loyalty list wrong"
      body: "The loyalty tab is meant to show only this branch's members. Today it also lists names and phone numbers from my other branch. I own and run both of our shops. It makes searching a real pain, especially with a queue out of the door."
      store: "Copperleaf Tea, Eastside"
    gold: software_team
    edit: {path: body, replace: "my other branch", with: "some unrelated company", gold: security_team, kind: scope}
    difficulty: hard
  - state: "SMS from 555-0163: tablet at the ice cream hatch. the menu page keeps reloading whenever somebody presses on it, worse every day. we're managing with the indoor one but its half term next week. Rafferty's Gelato"
    gold: software_team
    edit: {replace: "menu page keeps reloading", with: "glass splinters further", gold: device_team, kind: verb_swap}
    difficulty: easy
  - state:
      subject: "Your merchant list"
      body: "I teach a retail course, and for a class on payment providers I have been reading your website. I was able to download a list of all your merchants and their opening hours without signing in. I thought that I should tell you before I show it in a lecture. Would you like a mention in the slides?"
      sender: "Dr Imre Vasko"
    gold: none_of_these
    edit: {path: body, replace: "opening hours", with: "bank details", gold: security_team, kind: entity}
    difficulty: hard
  - state:
      subject: "Re: reset link"
      body: "Thanks for the link you sent over yesterday. I followed the steps and I can't get into my account now. The market opens at six tomorrow so I'll be up early anyway."
      from: "odile@brambleandrye.example"
    gold: access_desk
    edit: {path: body, replace: "can't", with: "can", gold: none_of_these, kind: negation}
    difficulty: easy
  - state:
      subject: "Weekend manager"
      body: "Tamsin is shadowing me this month and doing really well. You needn't give her manager rights on our account today. I'm away at a trade fair from Wednesday, back on the 20th."
      org: "Lantern Row Books"
      seats: 4
    gold: none_of_these
    edit: {path: body, replace: "needn't", with: "must", gold: access_desk, kind: modality}
    difficulty: easy
  - state:
      subject: "Reader 2"
      body: "Reader 2 died on the 3rd and we went a fortnight without it. You said you'd send a replacement and credit the rental for those weeks. I've now had the replacement, so that's half of what you promised."
      asset: {"serial": "RD-20481", "age_months": 29}
      site: "Moss Lane Climbing"
    gold: money_desk
    edit: {path: body, replace: "had the replacement", with: "had the credit", gold: device_team, kind: entity}
    difficulty: hard
  - state: |-
      Subject: after the update

      Installed 8.5 as you advised. The calendar no longer crashes when I drag a massage booking to another day. Thought you'd want to hear either way.

      Perpetua
      Stillwater Spa
      Sent from my phone
    gold: none_of_these
    edit: {replace: "no longer", with: "still", gold: software_team, kind: negation}
    difficulty: easy
  - state: |-
      Hi team,

      We take on a second barista on Monday and she'll be needing her own handheld terminal. It was promised when we renewed, but there's no sign of it yet. Can you arrange that?

      Thanks,
      Liesl
      Foxglove Coffee Cart
    gold: device_team
    edit: {replace: "handheld terminal", with: "username", gold: access_desk, kind: entity}
    difficulty: easy
  - state:
      id: "T-6094"
      body: "The new reader came with a dead keypad. Your leaflet says a cut seal means somebody has interfered with a unit, so I checked: all four seals are intact, even the one over the chip slot. What next?"
      order: "SO-77120"
    gold: device_team
    edit: {path: body, replace: "even", with: "except", gold: security_team, kind: exception}
    difficulty: hard
  - state:
      subject: "Re: Re: case 2291"
      body: "Dear Tillwren,\n\nThank you for sending the new stand, which is a great improvement on the dented one. I reported two other matters at the same time: selling a gift card crashes the app, and Jo cannot log in. Your message of yesterday says that the case is closed. I have checked both this morning, and only the gift cards are actually fixed.\n\nI would be grateful if the case could be reopened, as we are coming up to the back-to-school rush.\n\nE. Marlowe"
      customer: "Marlowe & Finch Stationers"
    gold: access_desk
    edit: {path: body, replace: "the gift cards are", with: "Jo's login is", gold: software_team, kind: exception}
    difficulty: hard
  - state:
      subject: "Man took our terminal"
      body: "A man in a Tillwren jacket took our terminal away on Monday, saying it needed a new battery. Your office confirms he is an impostor. We've been without it for four days now."
      business: "Saffron Dry Cleaning"
    gold: security_team
    edit: {path: body, replace: "an impostor", with: "your technician", gold: device_team, kind: speaker}
    difficulty: hard
  - state:
      form: "general"
      name: "Kwabena Thorsby"
      body: "I've just started as a bookkeeper at Gable Hardware, one of your customers, and the owner said to write to you. I'd like to apply for a job with you. What do you need from me?"
    gold: none_of_these
    edit: {path: body, replace: "job", with: "login", gold: access_desk, kind: target}
    difficulty: easy
  - state:
      id: 88213
      customer: "Northgate Bowls Club"
      body: "Our treasurer never receives the sign-in verification text. It used to turn up without any bother until about a fortnight ago. She has checked and her details are right in the settings."
      attachments: 0
    gold: access_desk
    edit: {path: body, replace: "sign-in verification text", with: "automatic nightly sales summary", gold: software_team, kind: entity}
    difficulty: easy
  - state:
      subject: "Delivery"
      body: "Ordered 12 readers. 3 boxes came, 4 in each. Signed for by our head waiter."
      order: "SO-80412"
    gold: none_of_these
    edit: {path: body, replace: "3 boxes", with: "2 boxes", gold: device_team, kind: number}
    difficulty: hard
  - state:
      subject: "Duplicate debit"
      body: "Hello, you collected our monthly fee twice on the 3rd. The extra $49 has now come back to us. Writing so that you know where things stand.\n\nYusuf\nCardamom Grocers"
      via: "email"
    gold: none_of_these
    edit: {path: body, replace: "has now come", with: "still hasn't come", gold: money_desk, kind: time_frame}
    difficulty: easy
  - state:
      subject: "Re: How did we do?"
      body: "Your survey link had expired, so I'm answering here. Dana was friendly and quick, five stars for her. She said that the late fee would come off my account, and on today's statement it's gone. Cheers."
      contact: "Barnaby, Ink & Anchor Tattoo"
    gold: none_of_these
    edit: {path: body, replace: "gone", with: "doubled", gold: money_desk, kind: verb_swap}
    difficulty: hard
  - state:
      subject: "Can't void a sale"
      body: "Tapping Void does nothing for Marguerite. Your guide says supervisors can void and cashiers can't. She is supposed to be able to, so please do whatever it takes."
      diagnostics: {"user": "marguerite", "role": "supervisor", "network": "ok"}
    gold: software_team
    edit: {path: diagnostics.role, with: "cashier", gold: access_desk, kind: field_value}
    difficulty: hard
  - state:
      subject: "Splitting by seat"
      body: "I tried to split a table's total by seat last night and couldn't. I gather the app is already supposed to do that. It would make big parties so much easier for us."
      restaurant: "Casa Verdina"
      covers: 64
    gold: software_team
    edit: {path: body, replace: "is already supposed", with: "was never designed", gold: none_of_these, kind: modality}
    difficulty: hard
  - state:
      id: "T-4102"
      subject: "Before the accountant comes"
      body: "Morning. I've mislaid my March invoice and need you to sort me out with another before Thursday, when our accountant visits. Sorry, I know this is the second time. Gwen, Harbour Wools"
    gold: money_desk
    edit: {path: body, replace: "March invoice", with: "login PIN", gold: access_desk, kind: entity}
    difficulty: easy
  - state: |-
      Chat transcript, 14:02
      Visitor: hiya, every time I add a new stylist to the rota you overcharge me. happened three times now since easter and its getting old
      Bot: Sorry to hear that. Connecting you to someone.
      Visitor: salon is Curl & Kestrel
    gold: money_desk
    edit: {replace: "you overcharge me", with: "the screen freezes", gold: software_team, kind: verb_swap}
    difficulty: easy
  - state:
      id: "T-7345"
      queue: "unsorted"
      body: "I manage the shoe shop next to one of your resellers. A former employee of theirs wants to sell your customer database, and I said I'd let you know. You can reach me on 555-0188."
    gold: security_team
    edit: {path: body, replace: "sell your customer database", with: "join your marketing department", gold: none_of_these, kind: verb_swap}
    difficulty: easy
  - state:
      subject: "Pump 3 reader"
      body: "Opening up today I found a crack running across the card slot of the outdoor reader. I've put a cone in front and taken some photos. Who should I send them to?"
      site: "Crossways Fuel"
      shift: "early"
    gold: device_team
    edit: {path: body, replace: "a crack running", with: "a skimmer glued", gold: security_team, kind: entity}
    difficulty: easy
  - state:
      subject: "Prices changed overnight"
      body: "All our cocktail prices were set to zero overnight. Going by the history page, this was done by hackers. We caught it before service, thankfully, but I want it looked at properly."
      venue: "The Gilded Newt"
    gold: security_team
    edit: {path: body, replace: "hackers", with: "your buggy update", gold: software_team, kind: speaker}
    difficulty: easy
  - state:
      channel: "chat"
      body: "so a total stranger has got hold of my old phone, the one with the authenticator on it, and is trying to get into our dashboard with it but keeps getting rejected. what do we do"
      shop: "Vinyl Cellar"
    gold: security_team
    edit: {path: body, replace: "a total stranger", with: "my co-owner, with my blessing,", gold: access_desk, kind: entity}
    difficulty: easy
  - state:
      priority: "normal"
      subject: "Wrong one"
      body: "We opened the envelope from you this morning and the charging cable inside is for a different model from ours. Please issue the right one. No great rush, the gallery is shut until the 9th."
      tags: []
    gold: device_team
    edit: {path: body, replace: "charging cable inside is for a different model", with: "annual statement inside is for a different tariff", gold: money_desk, kind: target}
    difficulty: easy
  - state:
      channel: "web"
      body: "We run a ferry kiosk and have one of your countertop stands, the oak one. I'm writing because I'd like you to mend it, ideally before our summer timetable begins. Best wishes, Captain Ansa Lindqvist"
      country: "FI"
    gold: device_team
    edit: {path: body, replace: "you to mend it", with: "to praise it in print", gold: none_of_these, kind: verb_swap}
    difficulty: easy
  - state:
      reporter: "Nell, Stitchcraft Studio"
      body: "When I press Export on the weekly takings page, I get a pop-up demanding ransom. Same thing on both laptops. It was fine on Friday. Screenshot attached."
      browser: "Firefox"
      attachments: ["shot1.png"]
    gold: security_team
    edit: {path: body, replace: "demanding ransom", with: "saying 'undefined'", gold: software_team, kind: entity}
    difficulty: easy
  - state:
      source: "in-app"
      body: "Since this morning I can't open the till because I've forgotten my passcode. Tried four or five times. Queue of dog owners forming, please be quick!"
      store: "Muddy Paws Grooming"
      app_version: "8.3.1"
    gold: access_desk
    edit: {path: body, replace: "I've forgotten my passcode", with: "it quits while loading", gold: software_team, kind: target}
    difficulty: easy
  - type: score
    question: "How severe is the problem in this ticket as things stand now? Go by its effect on the business, not by the writer's tone or chosen priority."
    options:
      sev_cosmetic: "Only appearance is affected, and every task works as usual."
      sev_workaround: "A function fails, but staff can get the same job done another way."
      sev_partial: "Some job cannot be done by any means, but the business can still make sales."
      sev_total: "The business is unable to make any sales, anywhere, by any means."
    state:
      subject: "URGENT!!! Reprint button"
      body: "The Reprint button on the sale screen is oddly purple since the update. The same command in the History menu is fine and produces the copy we need. Please fix asap."
      priority: "critical"
      shop: "Tansy Florists"
    gold: sev_cosmetic
    edit: {path: body, replace: "is oddly purple", with: "does nothing", gold: sev_workaround, kind: verb_swap}
    difficulty: easy
  - type: score
    question: "How severe is the problem in this ticket as things stand now? Go by its effect on the business, not by the writer's tone or chosen priority."
    options:
      sev_cosmetic: "Only appearance is affected, and every task works as usual."
      sev_workaround: "A function fails, but staff can get the same job done another way."
      sev_partial: "Some job cannot be done by any means, but the business can still make sales."
      sev_total: "The business is unable to make any sales, anywhere, by any means."
    state:
      subject: "No rush"
      body: "Sorry to bother you. The tills are down in each of our three bakeries, and where they're down we have no way to sell anything, even for cash. We don't trade online."
      priority: "low"
      account: "Crumb & Ember"
    gold: sev_total
    edit: {path: body, replace: "each", with: "one", gold: sev_partial, kind: quantifier}
    difficulty: hard
  - type: score
    question: "How severe is the problem in this ticket as things stand now? Go by its effect on the business, not by the writer's tone or chosen priority."
    options:
      sev_cosmetic: "Only appearance is affected, and every task works as usual."
      sev_workaround: "A function fails, but staff can get the same job done another way."
      sev_partial: "Some job cannot be done by any means, but the business can still make sales."
      sev_total: "The business is unable to make any sales, anywhere, by any means."
    state:
      subject: "Timesheets"
      body: "The timesheet download fails on the office PC, and payroll needs that file today. It does work from my phone, the only other route there is. The shop floor is trading normally."
      customer: "Oakhanger Outfitters"
    gold: sev_workaround
    edit: {path: body, replace: "does work", with: "also fails", gold: sev_partial, kind: negation}
    difficulty: easy
  - type: score
    question: "How severe is the problem in this ticket as things stand now? Go by its effect on the business, not by the writer's tone or chosen priority."
    options:
      sev_cosmetic: "Only appearance is affected, and every task works as usual."
      sev_workaround: "A function fails, but staff can get the same job done another way."
      sev_partial: "Some job cannot be done by any means, but the business can still make sales."
      sev_total: "The business is unable to make any sales, anywhere, by any means."
    state:
      channel: "phone note"
      body: "Caller runs a single cashless car wash with one pay station and no other way to take money. Says that since the storm its payment function has been dead. Has noticed nothing else wrong. Wants a call back on 555-0129."
      taken_by: "front desk"
    gold: sev_total
    edit: {path: body, replace: "payment function", with: "decorative light strip", gold: sev_cosmetic, kind: entity}
    difficulty: easy
