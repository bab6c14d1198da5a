# yaml-language-server: $schema=../../schemas/spec.schema.json
family: support_intent
author: model
question: "What does the customer want support to do now? Go by the customer's own current request. Ignore anything withdrawn, already settled, kept as a fallback for later, or only suggested by someone else."
options:
  wants_reimbursement: "Wants a payment already made to be reimbursed, fully or partly."
  wants_termination: "Wants a subscription, booking or pending purchase to be terminated."
  shipment_status: "Wants the whereabouts or arrival time of goods already purchased."
  signin_help: "Wants help regaining entry to an account they cannot sign in to."
  fault_fix: "Wants a malfunctioning product or service repaired, sign-in aside."
  record_update: "Wants stored personal, contact, delivery or payment details amended."
  price_enquiry: "Wants to learn the price of something they have yet to purchase."
  none_listed: "Wants something outside the other categories, or requests nothing."
pairs:
  - state:
      type: "follow_up"
      customer: "Halvard Bakery"
      earlier_message: "Our spiral mixer keeps stalling under load. Please send somebody out to repair it. We have also ordered a spare drive belt from you, and I'd like to know when that will get here."
      agent_reply: "Sorry for the slow answer, we were closed over the holiday. Do you still need help with both of these?"
      latest_message: "Just the one now. The mixer got sorted on Friday. We're flat out with Easter orders, so a text is better than a call."
    gold: shipment_status
    edit: {path: latest_message, replace: "mixer got sorted", with: "belt turned up", gold: fault_fix, kind: entity}
    difficulty: hard
  - state:
      queue: "members"
      name: "Rosalind Achebe"
      message: "I got married in June and have been putting off all the admin since. Now I find your pension portal has locked me out. Can you put that right for me? I can send whatever paperwork you need."
      attachments: 0
      scheme: "Wexcombe Teachers"
    gold: signin_help
    edit: {path: message, replace: "has locked me out", with: "shows my maiden name", gold: record_update, kind: target}
    difficulty: easy
  - state:
      source: "sms"
      from: "555-0117"
      text: "Hi its Bev at Cobb Street Cafe. The 20kg of espresso beans we ordered on account Monday havent shown up. Borrowed a sack from next door so we're ok for today. Pls text me an ETA when u get a sec"
      received: "2025-03-06T08:14"
    gold: shipment_status
    edit: {path: text, replace: "text me an ETA", with: "scrap that order", gold: wants_termination, kind: verb_swap}
    difficulty: easy
  - state: "Using the Ledgerfinch desktop app, version 8.2, on the office PC. Since this morning's update, every time I try to log on I get a spinning wheel and then 'Error 41'. I've rebooted twice. Payroll is tomorrow so I need this sorted quickly please."
    gold: signin_help
    edit: {replace: "log on", with: "print an invoice", gold: fault_fix, kind: target}
    difficulty: easy
  - state:
      ticket: 58113
      product: "Lingomere Plus"
      history: [{"day": "2 June", "from": "customer", "text": "I was billed twice in May and want the duplicate returned. On top of that my password is being rejected, so I can't even look at my own account."}, {"day": "3 June", "from": "agent", "text": "Apologies on both counts. I have raised each with the right team."}, {"day": "9 June", "from": "customer", "text": "A week on, and you have managed half of it. The new password works. Please finish the job."}]
      locale: "en-AU"
    gold: wants_reimbursement
    edit: {path: history.2.text, replace: "new password works", with: "money has arrived", gold: signin_help, kind: entity}
    difficulty: hard
  - state:
      inbox: "hello@sudsworth.example"
      from: "r.calloway@example.com"
      subject: "Window cleaning, 3-storey office"
      body: "Hello, we are in the building opposite yours and have used your laundry service for years. I am writing about monthly window cleaning, inside and out, roughly sixty panes. We'd love to give you a quote for the work. Kind regards, Rhea"
    gold: none_listed
    edit: {path: body, replace: "We'd love to give you", with: "Could you give us", gold: price_enquiry, kind: speaker}
    difficulty: hard
  - state: "The lasagne in tonight's order came without the garlic bread we paid for. Driver was lovely, and the rest was hot and very good. I thought the kitchen would like to know. It came to 4.50, and I need nothing from you. Flat 3, order 9082"
    gold: none_listed
    edit: {replace: "need nothing from you", with: "would like it refunded", gold: wants_reimbursement, kind: negation}
    difficulty: easy
  - state: |-
      Dear Sirs,

      Water cooler, lease no. WC-4471

      The above unit leaked again this morning, for the fourth time since August, and has now lifted the carpet tiles in our reception. Your technician has attended on each occasion and has been unfailingly polite.

      Our office manager has urged me to give notice on the lease, while your own account manager recommends one further repair with a new tank. Having weighed the matter, I am following our office manager's advice, and I should be obliged if you would make the arrangements this week.

      Yours faithfully,
      Facilities, Ardent & Moss
    gold: wants_termination
    edit: {replace: "following our office", with: "following your account", gold: fault_fix, kind: speaker}
    difficulty: hard
  - state: |-
      Afternoon. This is about forty bags of lime mortar for the chapel job at Nether Aldwick. The scaffolders are booked and the architect is on my back, so I need an answer today. I ordered Monday; when do I get them on site? Ring the yard if easier.
      Stan, Birkett Masonry
    gold: shipment_status
    edit: {replace: "ordered Monday; when do I", with: "haven't ordered; how much to", gold: price_enquiry, kind: time_frame}
    difficulty: hard
  - state:
      widget: "quick_help"
      page: "/cellos/student-three-quarter"
      visitor: {"name": "Amara Voss", "returning": true}
      topic_picked: "Get a quotation"
      free_text: "It's about the three-quarter cello with the hard case, for my daughter. Her teacher recommended your shop. Email is better than phoning as I'm on shifts."
    gold: price_enquiry
    edit: {path: topic_picked, with: "Track what I bought", gold: shipment_status, kind: field_value}
    difficulty: easy
  - state: |-
      Well done on the e-bike firmware update. Since I installed it the motor pulls hard on every hill, which is just what I needed with a load of shopping. Do get your engineers to take a bow. Frame number ends 0448.
      Fenella
    gold: none_listed
    edit: {replace: "pulls hard on every hill, which is just what I needed with a load of shopping. Do get your engineers to take a bow", with: "cuts out on every hill, which is just what I needed with a load of shopping. Do get your engineers to take a look", gold: fault_fix, kind: tone}
    difficulty: hard
  - state: |-
      Following up on ticket 3307 about being shut out of the tenant portal. I tried the reset link that Priya sent, on my laptop this time, with the browser she suggested. It failed, so please send another. She has been very patient with me throughout.

      Harold Finch-Baptiste, Apt 12C
    gold: signin_help
    edit: {replace: "failed, so please send another", with: "worked, so we're all done", gold: none_listed, kind: negation}
    difficulty: easy
  - state: "To whoever packed order 5520: the handwritten note in my last box made my week, so thank you. I'm knitting a blanket for my first grandchild and had run out of the moss green. The extra skeins are due when, exactly? Warm wishes from a very rainy Oban, Morag"
    gold: shipment_status
    edit: {replace: "are due when, exactly?", with: "came today, all perfect.", gold: none_listed, kind: time_frame}
    difficulty: easy
  - state: "About the 85 euro figure I saw for the airport lounge add-on on booking QL7T2M. My sister says hers was only 60, and I'm not one to throw money around. We fly from Porto on the 19th and are keeping the flights. I've paid; send me the difference. Obrigada, Marta"
    gold: wants_reimbursement
    edit: {replace: "I've paid; send me the difference.", with: "Before I buy, which is right?", gold: price_enquiry, kind: time_frame}
    difficulty: hard
  - state: "Hi, I'm on the monthly climbing pass at your Eastgate wall and I hurt my wrist on the 2nd, so I haven't been in once since. Could you please close my membership for good? Member no. 40917. Thanks, Odile"
    gold: wants_termination
    edit: {replace: "close my membership for good", with: "return April's fee to me", gold: wants_reimbursement, kind: verb_swap}
    difficulty: easy
  - state: "Replying to your yearly details check. You have my mobile as 555-0106, and my mobile is 555-0106. The address and date of birth are right. Please amend anything that needs it."
    gold: none_listed
    edit: {replace: "is 555-0106", with: "is 555-0160", gold: record_update, kind: number}
    difficulty: hard
  - state:
      channel: "web_chat"
      service: "Pawlark dog food plan"
      messages: [{"from": "bot", "text": "Hi! The card on your plan expires this month, so your next box can't be charged."}, {"from": "customer", "text": "oh right. been meaning to get in touch, we've been thinking about whether to carry on now that he's on a vet diet"}, {"from": "bot", "text": "No problem. I can take a new card or close the plan."}, {"from": "customer", "text": "talked it over and we won't be needing the boxes, so do the necessary pls"}]
    gold: wants_termination
    edit: {path: messages.3.text, replace: "won't", with: "will still", gold: record_update, kind: negation}
    difficulty: hard
  - state: |-
      Good morning. I stayed in room 214 from the 6th to the 8th and settled up at checkout, including 30 dollars for parking. My employer's finance office is now going through the trip line by line. Would you send me that 30 back, as I walked?

      Regards,
      Tobias Wren
    gold: wants_reimbursement
    edit: {replace: "that 30 back, as I walked", with: "an itemised receipt for their files", gold: none_listed, kind: target}
    difficulty: easy
  - state: "Third rate rise in two years, and I have never once claimed for Biscuit. I want this pet policy ended. No need to ring me with offers, I've heard them all before."
    gold: wants_termination
    edit: {replace: "this pet policy ended", with: "my disappointment noted", gold: none_listed, kind: target}
    difficulty: hard
  - state: |-
      Hi Carys,

      Thank you for proof 2, we both love it and you can treat it as approved. My mother cried, which I'm told is the correct response.

      On Friday I asked what gold edging would add to the bill, and asked you to send the boxes to her house at 9 Vetch Lane rather than to my flat. You can forget about the address, as we've talked ourselves out of that over the weekend. I'm still keen on the rest though.

      Sorry to be that couple.
      Jo
    gold: price_enquiry
    edit: {replace: "about the address", with: "about the edging", gold: record_update, kind: target}
    difficulty: hard
  - state: "Hi there! Walked past your bike shop on Saturday and loved the cargo trike in the window, the yellow one with the rain cover. I've just moved to the area and have been a mechanic for six years. How much is it at the moment? Cheers, Anouk"
    gold: price_enquiry
    edit: {replace: "How much is it", with: "Are you hiring", gold: none_listed, kind: target}
    difficulty: easy
  - state: "Hello, I have a table for six reserved this Saturday at 7.30 under Abernethy, no deposit taken. My father-in-law has just come out of hospital and is using a wheelchair for the next few weeks. Could you confirm your entrance has no steps? Many thanks, Lorna"
    gold: none_listed
    edit: {replace: "confirm your entrance has no steps", with: "take us out of the book", gold: wants_termination, kind: verb_swap}
    difficulty: easy
  - state: "Picked up your leaflet at the county show. What does the weekend beekeeping course cover? Ewan"
    gold: none_listed
    edit: {replace: "cover", with: "cost", gold: price_enquiry, kind: verb_swap}
    difficulty: easy
  - state: |-
      Hello, this month's water bill was taken from our old joint account instead of my own one. It has gone through, 61.40, and I don't dispute the amount. All I ask is that you use my own bank in future. Customer reference W-220418.
      Greta Lindqvist
    gold: record_update
    edit: {replace: "use my own bank in future", with: "reverse that debit", gold: wants_reimbursement, kind: verb_swap}
    difficulty: easy
  - state: |-
      Good afternoon,

      I run the Tuesday computer club at our community centre, where most of the members have mailboxes with you, as I do. Last week I was locked out of mine after three wrong tries, which caused great amusement as I am supposed to be the teacher. I followed your recovery page with the whole class watching, and it got me back in. I thought that you would want to know.

      Len Prosser
    gold: none_listed
    edit: {replace: "got me back in", with: "got me nowhere, so I need your help", gold: signin_help, kind: negation}
    difficulty: hard
  - state: "We're moving on 1 July after nineteen years, and I am working through a very long list. The Sunday paper currently comes to 8 Tern Close. Our new house is at 41 Orchard Rise, just across town. From that date please deliver there instead. Our thanks to the paper girl, who has never missed a week."
    gold: record_update
    edit: {replace: "deliver there instead", with: "stop delivering altogether", gold: wants_termination, kind: entity}
    difficulty: easy
  - state: |-
      Update from St Anne's library after the weekend migration.

      Barcode scanner: working again
      Overdue emails: working again
      Staff logins: working again
      Catalogue search: still down

      Could someone look at what's left before the children come in at one? We have two classes booked this afternoon and an author visit tomorrow, so I would be very grateful.
      Mrs Adeyemi
    gold: fault_fix
    edit: {replace: "working again\nCatalogue search: still down", with: "still down\nCatalogue search: working again", gold: signin_help, kind: word_order}
    difficulty: hard
  - state: |-
      Call transcript, Fernbox vegetable subscription. Account holder: Ines.
      Agent: How can I help today?
      Tom: Hi, I'm the lodger, we're both on speaker. Last week's box was rotten. I think she should stop the subscription altogether.
      Agent: I'm sorry to hear that. I can return the 24 pounds for that box, or close the subscription from today. Ines, it's your account, so it's up to you.
      Ines: I don't agree with Tom, so let's go with your other suggestion. Thank you.
    gold: wants_reimbursement
    edit: {replace: "don't agree with Tom, so let's go with your other", with: "agree with Tom, so let's go with his", gold: wants_termination, kind: speaker}
    difficulty: hard
  - state: |-
      Van 7 on our fleet contract, the white long-wheelbase. The driver flagged something during his walk-round this morning and I've confirmed it myself: the tracker you fitted keeps rebooting. Please sort that out this week. I'm the person to call, on 555-0151.
      Jo Marchetti, Transport Office
    gold: fault_fix
    edit: {replace: "tracker you fitted keeps rebooting", with: "contact you list has retired", gold: record_update, kind: entity}
    difficulty: easy
  - state: |-
      Customer: the sports channels freeze every few minutes, its been like this all season
      Agent: I'm sorry about that. I can book a technician, or close your contract with no fee. Which would you like?
      Customer: hang on, asking the kids
      Agent: Take your time.
      Customer: ok no closing, go with technician
    gold: fault_fix
    edit: {replace: "no closing, go with technician", with: "no technician, go with closing", gold: wants_termination, kind: word_order}
    difficulty: easy
  - state: "Call note, 11:20. Mr Osei (account holder, allotment society) rang with his neighbour helping. Neighbour thinks we should unlock the online account, frozen after too many wrong tries. Invoices still go to the old address; should be 3 Kiln Row. Mr Osei says leave the website for now, he only wants the other matter dealt with today."
    gold: record_update
    edit: {replace: "leave the website", with: "leave the invoices", gold: signin_help, kind: target}
    difficulty: hard
  - state: "I haven't opened your meditation app since I changed phones in January, and now it won't accept my password. The annual renewal is coming up on the 28th, I believe. Rather than go round in circles with the chatbot, I'd like a person to stop it renewing. Username is quietheron."
    gold: wants_termination
    edit: {replace: "stop it renewing", with: "get me back inside", gold: signin_help, kind: target}
    difficulty: easy
  - state: "Dear Sir or Madam, my son Emeka has just passed his driving test and lives with us at the address on policy MV-71830. I was reading through the schedule last night with that in mind. Please would you correct our misspelt surname to Nwosu. Yours, Chidi"
    gold: record_update
    edit: {replace: "correct our misspelt surname to Nwosu", with: "estimate the premium for adding him", gold: price_enquiry, kind: verb_swap}
    difficulty: easy
  - state: |-
      Re: seed potatoes, order 1893

      Please ignore what I said about my phone number, I was in a muddle. The rest stands.
      Winifred, Plot 14

      > On Tuesday, Winifred wrote:
      > Could you tell me where my parcel has got to? The ground is ready and I would like them in by Easter.
      > Also, please change my phone number to 555-0188.
    gold: shipment_status
    edit: {replace: "about my phone number", with: "about my parcel", gold: record_update, kind: scope}
    difficulty: hard
  - state: "hey so my graduation gown is supposed to be going to 12 Mallory Hall, Room 6. ceremony is on the 21st and im getting a bit nervous because the porters lodge has weird hours over summer. could you make that Room 9 instead? order GG-30775 thank youuu"
    gold: record_update
    edit: {replace: "make that Room 9 instead", with: "see if it's shipped yet", gold: shipment_status, kind: verb_swap}
    difficulty: easy
  - state: |-
      Dear Brindle Audio,

      The left channel of my turntable began humming a week after I unpacked it. Your colleague kindly offered two remedies and asked me to pick one. Having slept on it, I would take my money over a workshop visit. Kindly go ahead on that basis.

      Yours faithfully,
      Alistair Penhallow
    gold: wants_reimbursement
    edit: {replace: "my money over a workshop visit", with: "a workshop visit over my money", gold: fault_fix, kind: word_order}
    difficulty: hard
  - state:
      form: "manage_booking"
      venue: "Larkmoor Pottery Studio"
      booking: "Wheel class, 8 weeks, billed after each lesson"
      customer: "Dev Ramanathan"
      selected_action: "Credit lesson 3 back to my bank"
      comment: "The tutor turned up forty minutes late for the third lesson and nobody at the desk seemed bothered. Not what I expected for the money."
    gold: wants_reimbursement
    edit: {path: selected_action, with: "Drop all my remaining lessons", gold: wants_termination, kind: field_value}
    difficulty: easy
  - state: "My husband keeps telling me to call off the sofa order (SF-66120), since it's been eleven weeks. Nothing's been charged, it's pay on delivery. The alternative is that I ask you for a firm arrival date and sit tight. I've thought about it all weekend and I agree with him, so please take it from there."
    gold: wants_termination
    edit: {replace: "agree", with: "disagree", gold: shipment_status, kind: negation}
    difficulty: hard
  - state:
      subject: "Update on my doorbell case"
      body: "Yesterday I reported two problems and you asked me to reinstall. That cured the blank video but not the rejected password, so I'd be grateful if you could carry on with what is left. The chime itself has always been fine."
      device: "Porchlight Mini"
      case: "PL-90412"
      priority: "normal"
    gold: signin_help
    edit: {path: body, replace: "blank video but not the rejected password", with: "rejected password but not the blank video", gold: fault_fix, kind: word_order}
    difficulty: hard
  - state:
      in_reply_to: "Annual check: is your information current?"
      from: "treasurer@harbourchoir.example"
      body: "Thanks for the reminder. You have our billing contact down as Sunita Rao. She has had a busy year, what with the tour, and Colin Baird should replace her. We look forward to using the hall again in the autumn."
    gold: record_update
    edit: {path: body, replace: "Colin Baird should replace her", with: "is happily staying on", gold: none_listed, kind: verb_swap}
    difficulty: easy
  - state: "hello, i used your stock photo site a lot at my old agency and made a personal profile back in 2019. now going freelance and have a pitch on friday, so i'm getting my tools in order. what would it take to go Pro, in dollars monthly? thx, Caz"
    gold: price_enquiry
    edit: {replace: "go Pro, in dollars monthly", with: "recover my forgotten password", gold: signin_help, kind: entity}
    difficulty: easy
  - state: "Ordered contact lenses from you on the 3rd. Went to look at the order page last night but the site says my password is wrong, and the reset mail never came. I'm honestly not fussed about the lenses, just restore my login. Email on the order is jun.park@example.org"
    gold: signin_help
    edit: {replace: "the lenses, just restore my login", with: "the website, just locate my lenses", gold: shipment_status, kind: target}
    difficulty: easy
  - state:
      channel: "email"
      from: "m.okafor@example.net"
      subject: "Broadband outage, Sallow Lane"
      body: "Our line went dead on Tuesday morning and I work from home, so I have been tethering to my phone. It's dead still; send an engineer please. The router is the white one you supplied in spring."
      customer_since: 2021
    gold: fault_fix
    edit: {path: body, replace: "It's dead still; send an engineer", with: "It's fixed; repay those lost days", gold: wants_reimbursement, kind: time_frame}
    difficulty: easy
  - state: "I lost my old mobile on a ferry, and that's the number you have for me. My broker told me to write in rather than wait on hold. I've dug out my passport in case you need ID. What I need is a way past the verification screen. Regards, Piet Claassen"
    gold: signin_help
    edit: {replace: "a way past the verification screen", with: "555-0129 saved as my new number", gold: record_update, kind: verb_swap}
    difficulty: easy
  - state: "paid 12 extra for next day on the trail shoes (ref KX5519) and its been four days lol. race isnt til next month so i still want them, no panic. can u just knock that 12 back onto my card pls. cheers, sent from my phone on the bus"
    gold: wants_reimbursement
    edit: {replace: "knock that 12 back onto my card", with: "check which depot theyre sat in", gold: shipment_status, kind: verb_swap}
    difficulty: easy
  - state: |-
      Order 77-3021, walnut bookshelf, paid in full on 3 March.

      This is my fourth message. I was promised delivery by the 14th, then the 21st, and I took a day off work for each. Yesterday your dispatch desk told me that it has finally left the warehouse, but could not say on which van.

      My brother says that I should demand my 340 dollars back and buy one locally. I nearly did, but I'd still rather know when it is coming. Please answer by tomorrow, and please do not send me another satisfaction survey.
    gold: shipment_status
    edit: {replace: "nearly did, but I'd still rather know", with: "now do, and I no longer care", gold: wants_reimbursement, kind: negation}
    difficulty: hard
  - state:
      via: "voicemail_transcript"
      duration_s: 31
      caller: "555-0174"
      text: "Yeah hi, it's Mrs Dhillon on Carder Street, you put our boiler in about twelve years ago. It's started cutting out and banging, um, mostly in the mornings. I was hoping you could come and get it going. Okay, thanks, bye."
    gold: fault_fix
    edit: {path: text, replace: "come and get it going", with: "say what new ones cost", gold: price_enquiry, kind: verb_swap}
    difficulty: easy
  - state: "Hi, I bought two standing desks for our studio, invoice 4471, and you sent them separately. I've been away on a shoot and only got in today to see how things stood. The oak one is perfect. The black one won't rise, can you mend it? Thanks a lot, Yusuf"
    gold: fault_fix
    edit: {replace: "won't rise, can you mend it", with: "hasn't come, where is it", gold: shipment_status, kind: entity}
    difficulty: easy
  - state: |-
      Hi team, we're a dental practice with six seats on your scheduling software, and two hygienists are moving between our branches this quarter so I'm tidying up the budget. Could you quote for two extra seats? Our bookkeeper is in on Thursdays.

      Noor Haddad
      Practice Manager, Quillon Dental
      555-0142
    gold: price_enquiry
    edit: {replace: "quote for two extra seats", with: "repay June's two idle seats", gold: wants_reimbursement, kind: verb_swap}
    difficulty: easy
  - state: "Hiya, we have the small storage unit, number 52, on a rolling monthly deal. Mum's house has finally sold so our needs have changed quite a bit. I'd like to hear your rates for larger ones, if someone could get back to me. Afternoons are best. Kerry Dunmore, 555-0163"
    gold: price_enquiry
    edit: {replace: "hear your rates for larger ones", with: "give notice on it", gold: wants_termination, kind: verb_swap}
    difficulty: easy
