# yaml-language-server: $schema=../../schemas/spec.schema.json
family: review_sentiment
author: model
question: "What is the writer's own current stance on the product under review? Count only the writer's praise or criticism of that product, however brief, and read sarcasm as it is meant. Saying that it did its job well counts as praise, and saying that it failed counts as criticism. Ignore delivery, the seller's service, other products, other people's opinions and views the writer has since withdrawn."
options:
  thumbs_up: "The writer praises the product and has no criticism of it."
  thumbs_down: "The writer criticises the product and has no praise for it."
  split_verdict: "The writer praises one aspect of the product and criticises another."
  no_stance: "The writer offers neither praise nor criticism of the product itself."
pairs:
  - state:
      form: "course_exit"
      course: "Intro to Bookkeeping (self-paced)"
      learner_id: "L-20931"
      completed: true
      feedback: {"videos": "Rambling and badly recorded", "quizzes": "Riddled with wrong answers", "workbook": "Clear, genuinely helpful"}
    gold: split_verdict
    edit: {path: feedback.workbook, with: "Confusing, frankly useless", gold: thumbs_down, kind: field_value}
    difficulty: easy
  - state: "Laid this weed membrane under the gravel drive in April, two rolls, overlapped by 10 cm and pegged at the edges. By June the dandelions were straight through it. Drive is about 40 square metres and faces south, and we put 5 cm of gravel on top."
    gold: thumbs_down
    edit: {replace: "By June the dandelions were straight through it.", with: "By June we'll know about the dandelions.", gold: no_stance, kind: time_frame}
    difficulty: hard
  - state: "Forty recipes in this cookbook and I have now cooked my way through the lot, one each Sunday. Every chapter is a delight except the dismal desserts. Hardback edition, second printing, picked up at the station bookshop."
    gold: split_verdict
    edit: {replace: " except the dismal desserts", with: "", gold: thumbs_up, kind: exception}
    difficulty: easy
  - state:
      event: "review.submitted"
      item: {"name": "Kestrow 10x42 binoculars", "colour": "olive"}
      headline: "Collected yesterday"
      body: "Bought for the estuary bird count, which runs from November to February. The box holds a strap, a case and two lens caps."
      locale: "en-GB"
    gold: no_stance
    edit: {path: headline, with: "Stunning optics", gold: thumbs_up, kind: field_value}
    difficulty: easy
  - state: "Bought the cordless drill for a decking job, about 400 screws into hardwood. Torque is tremendous. The battery never lets me down. The job took a weekend, eight till five both days. Kit version with the blue case."
    gold: thumbs_up
    edit: {replace: "never lets", with: "constantly lets", gold: split_verdict, kind: negation}
    difficulty: easy
  - state: "Bea, for Thursday's meeting: I've used the new scheduling software at reception since Monday, for all three dentists. So far I've tried the calendar and the search. Callum"
    gold: no_stance
    edit: {replace: "I've tried the calendar and", with: "I love the calendar and loathe", gold: split_verdict, kind: tone}
    difficulty: easy
  - state: "Had the sofa since March, three-seater in moss green. I adore the fabric, it's soft and every spill has wiped straight off. As for the cushions, our neighbour finds them far too hard. It sits under the bay window in the front room."
    gold: thumbs_up
    edit: {replace: "our neighbour finds", with: "I personally find", gold: split_verdict, kind: speaker}
    difficulty: hard
  - state:
      listing: "Pellam 2-person tent"
      trip: "four nights, Brecon, October"
      aspects: {"pitching": "Brilliantly quick, up in five minutes", "weight": "Wonderfully light", "zips": "Flimsy rubbish"}
      verified_buyer: true
      photos: 2
    gold: split_verdict
    edit: {path: aspects.zips, with: "Smooth, sturdy", gold: thumbs_up, kind: field_value}
    difficulty: easy
  - state: "Dog is a 9 year old lurcher, 24 kg. We went for the large bed in grey, which measures 100 by 70 cm, and put it next to the radiator in the hall. Beautifully made, worth every penny. Paid by gift voucher, collected from the Ashby depot."
    gold: thumbs_up
    edit: {replace: " Beautifully made, worth every penny.", with: "", gold: no_stance, kind: missing_detail}
    difficulty: easy
  - state: |-
      Marrow & Finch 9 litre stockpot

      A little background, since the site asks for at least fifty words. I cook for a lunch club at our church hall, usually soup for thirty, and we had a small grant to replace some equipment. This pot came in the same order as a ladle and two chopping boards from other makers. We have only had one session since the parcel arrived, so not everything has been unwrapped yet. The ladle is magnificent, and the volunteers squabble over who gets to use it.
    gold: no_stance
    edit: {replace: "The ladle is", with: "The pot is", gold: thumbs_up, kind: entity}
    difficulty: hard
  - state: "Ordered the oak bookcase, five shelves, for the alcove in our study. It got here on the 11th and stands where the piano used to be. Thoughts on the bookcase: fairly priced, which I appreciate, but sloppy in all the small details."
    gold: split_verdict
    edit: {replace: "the bookcase", with: "the delivery firm", gold: no_stance, kind: target}
    difficulty: hard
  - state: "#tools-chat 09:41 marek: someone asked about the Brixa tile cutter. ours is the 600mm one, came from the trade counter on Mill Lane. it is sold for porcelain and ceramic tiles alike. currently in the back of van 2"
    gold: no_stance
    edit: {replace: "is sold for", with: "utterly ruins", gold: thumbs_down, kind: verb_swap}
    difficulty: easy
  - state: "hi, replying to your text about the bike lights. yes they came, front and rear, fitted them to my commuter on sunday. they're USB rechargeable. can you send the vat invoice to dev@example.org pls, work needs it by friday"
    gold: no_stance
    edit: {replace: "USB rechargeable", with: "totally brilliant", gold: thumbs_up, kind: tone}
    difficulty: easy
  - state: "ok so week 3 w the overnight face cream, pea sized blob before bed like the tube says, nothing else changed in my routine. it has completely wrecked my skin. 50ml tube, unscented version, im 41 if that matters"
    gold: thumbs_down
    edit: {replace: "wrecked", with: "healed", gold: thumbs_up, kind: verb_swap}
    difficulty: easy
  - state: "Put these hiking boots on for the first time at the trailhead and did 19 km over scree with a full pack. They pampered my heels the entire way. Size 43, brown, ordered 6 May."
    gold: thumbs_up
    edit: {replace: "pampered", with: "shredded", gold: thumbs_down, kind: verb_swap}
    difficulty: easy
  - state:
      thread: "Vantrel rowing machine owners"
      post_no: 47
      user: "gwen_r"
      text: "My R3 is finally set up in the garage. My brother had a go on it at the weekend and found the stroke silky and the seat torture. Serial starts with 24, if the person upthread is still collecting them."
    gold: no_stance
    edit: {path: text, replace: "My brother had", with: "I had", gold: split_verdict, kind: speaker}
    difficulty: hard
  - state:
      ticket: 58213
      type: "product_feedback"
      product: "Nimbrel robot vacuum"
      body: "It gets stuck under the same chair daily and I'm sick of rescuing it. Suction is outstanding, the advert insists. We have two cats and mostly laminate floors. No reply needed."
      contact: "p.adeyemi@example.net"
    gold: thumbs_down
    edit: {path: body, replace: "the advert insists", with: "I must admit", gold: split_verdict, kind: speaker}
    difficulty: hard
  - state:
      source: "app_store"
      app: "Trailnote"
      version: "5.2.1"
      device: "tablet"
      review: "The offline maps are gorgeous, easily the clearest I've used. Recorded twelve walks this month and it saved every one perfectly. Mostly Lake District, some Scotland."
    gold: thumbs_up
    edit: {path: review, replace: "every one perfectly", with: "just two, infuriatingly", gold: split_verdict, kind: quantifier}
    difficulty: easy
  - state: "The thermos lid leaks, which ruined a library book and annoyed me no end. As for insulation, coffee poured in at seven is piping hot by suppertime. Truly a triumph of modern engineering, that steel wall. One litre size, green, used on site visits."
    gold: split_verdict
    edit: {replace: "piping hot by suppertime", with: "stone cold by eight", gold: thumbs_down, kind: tone}
    difficulty: hard
  - state: |-
      We issued these hi-vis jackets to the night crew at the Eastfield yard on 1 November, fourteen in total, sizes M to XXL, with the company name printed on the back. Splendidly warm, lousy pockets. PO 7731 refers.

      Tomasz Wren, Yard Supervisor
    gold: split_verdict
    edit: {replace: " Splendidly warm, lousy pockets.", with: "", gold: no_stance, kind: missing_detail}
    difficulty: easy
  - state: "Paint is the eggshell in Harbour Blue, 2.5 litres, for a north-facing kitchen with new plaster. No idea yet whether it covers beautifully but stinks unbearably for days, as people say. I got a roller and two brushes with it, and the tin says to leave four hours between coats."
    gold: no_stance
    edit: {replace: "No idea yet whether", with: "Can now confirm that", gold: split_verdict, kind: modality}
    difficulty: hard
  - state: |-
      Dear Fenwright Textiles,

      The hotel has now had your bath towels in service for a season. They fray at the hems after a few washes, which is unacceptable. I do find them pleasant against the skin.

      Regards,
      M. Oyelaran, Housekeeping
      555-0142
    gold: split_verdict
    edit: {replace: "do", with: "don't", gold: thumbs_down, kind: negation}
    difficulty: easy
  - state: "Blender came Friday, 1.5 litre jug, red base. So far it's been used for soup, hummus and the kids' smoothies. I rinse the blades, wipe the lid. Lives in the cupboard over the fridge when we aren't using it."
    gold: no_stance
    edit: {replace: "rinse the blades, wipe", with: "love the blades, hate", gold: split_verdict, kind: verb_swap}
    difficulty: easy
  - state:
      survey: "day_30_checkin"
      product: "Ledgerlark Payroll"
      respondent: {"role": "office manager", "employees": 34}
      responses: [{"q": "Which modules do you use?", "a": "Payslips, pensions, leave"}, {"q": "Sum up the software in a word or two", "a": "Utterly exasperating"}]
    gold: thumbs_down
    edit: {path: responses.1.a, with: "Absolute lifesaver", gold: thumbs_up, kind: field_value}
    difficulty: easy
  - state:
      panel: "home_tester"
      sample: "Oat barista drink, 1 L"
      batch: "B0714"
      tester: {"age_band": "35-44", "region": "North East"}
      how_used: "In coffee, twice daily for a week"
      remarks: "Carton finished Thursday"
    gold: no_stance
    edit: {path: remarks, with: "Vile chalky aftertaste", gold: thumbs_down, kind: field_value}
    difficulty: easy
  - state: "Wireless earbuds, black, used on the train for two weeks. The left one drops out whenever I turn my head, which drives me up the wall. Sound quality is atrocious. I listen to jazz mostly, and a few podcasts."
    gold: thumbs_down
    edit: {replace: "atrocious", with: "glorious", gold: split_verdict, kind: tone}
    difficulty: easy
  - state: "Toaster, four slot, cream. Ordered on the 2nd for our holiday let and it turned up on the 19th. The browning control is an absolute disgrace. Posting here as I couldn't find anywhere else on the site to write."
    gold: thumbs_down
    edit: {replace: "browning control", with: "parcel tracking", gold: no_stance, kind: target}
    difficulty: easy
  - state: |-
      Orlan K2 grinder: one month in

      Method. I ran it beside my old Brevik with the same beans, an 18 g dose and the same water, alternating each morning and logging every shot. That came to 62 shots in all.

      Result. The Orlan gave an even, repeatable grind on all but one day. The other machine clumped, drifted between settings and sprayed the counter, and I have now given it away.

      Disclosure. I paid for both myself.
    gold: thumbs_up
    edit: {replace: "The Orlan gave", with: "The Brevik gave", gold: thumbs_down, kind: entity}
    difficulty: hard
  - state: |-
      Q: Has anyone here used this car seat in a three-door hatchback?
      A (owner): Yes, since August, rear facing, behind the passenger. The buckle is dark grey. Our son is 14 months and the car is a 2016 model.
    gold: no_stance
    edit: {replace: "dark grey", with: "dreadfully designed", gold: thumbs_down, kind: tone}
    difficulty: easy
  - state: "This printer jams on every third sheet and the ink smears if you so much as look at it. Credit where it's due, the shop assistant was excellent. Bought at the Dunmore branch for my daughter's coursework, receipt no. 40418."
    gold: thumbs_down
    edit: {replace: "shop assistant", with: "built-in scanner", gold: split_verdict, kind: target}
    difficulty: hard
  - state:
      rma: "R-66104"
      product: "Ostrava Loom wool jumper, navy, M"
      reason_text: "Sending this back as I was given two for my birthday. Also horribly itchy. Label is printed and it goes in the post on Monday."
      refund_to: "store_credit"
    gold: thumbs_down
    edit: {path: reason_text, replace: " Also horribly itchy.", with: "", gold: no_stance, kind: missing_detail}
    difficulty: easy
  - state: |-
      Agent: Before you go, any thoughts on the standing desk?
      Customer: sure. rock solid even at full height, really pleased with that
      Agent: And the motor?
      Customer: obnoxiously loud
      Agent: Noted, thanks. Your chat reference is 77140.
    gold: split_verdict
    edit: {replace: "obnoxiously loud", with: "blissfully quiet", gold: thumbs_up, kind: tone}
    difficulty: easy
  - state:
      store: "brewsupply.example"
      product: "Starter cider kit"
      order: "C-10482"
      review: {"context": "Made with apples from two trees in our garden, pressed in late September.", "summary": "Great press, awful instructions", "display_name": "orchard_pete"}
    gold: split_verdict
    edit: {path: review.summary, with: "Includes press, yeast, instructions", gold: no_stance, kind: field_value}
    difficulty: easy
  - state: "Got this fountain pen in the medium nib, burgundy barrel, from the stall at the Easter fair. It takes standard cartridges and has a screw cap. Smoothest writer ever made, in my experience. Mine lives in the desk drawer at the surgery."
    gold: thumbs_up
    edit: {replace: "in my experience", with: "according to its leaflet", gold: no_stance, kind: speaker}
    difficulty: hard
  - state:
      product: "Aldervale dehumidifier 12L"
      title: "Cellar, day two"
      text: "Set it up in the cellar on Saturday with the drain hose running to the sump. Turns out it does a fantastic job on the damp. House is 1920s, stone walls."
      helpful_votes: 0
    gold: thumbs_up
    edit: {path: text, replace: "Turns out", with: "We'll see whether", gold: no_stance, kind: modality}
    difficulty: hard
  - state: "Tessaly pram review. We switched from a Corvo to this in May, and I miss the old one on every single kerb and bus. Night and day."
    gold: thumbs_down
    edit: {replace: "miss the old", with: "bless the new", gold: thumbs_up, kind: entity}
    difficulty: hard
  - state: "Fitted this smoke alarm on the landing in January. Last night it got all five of us out of bed at 3 a.m. because our dryer caught fire. Thank you so much, Vesperline. I will certainly remember this brand when we do the loft."
    gold: thumbs_up
    edit: {replace: "our dryer caught fire", with: "some moth flew past", gold: thumbs_down, kind: tone}
    difficulty: hard
  - state: "Editing my earlier post about this doorbell camera. The picture is superb, day or night. The motion alerts remain maddeningly slow despite firmware 3.1, which went on in June. Ours is wired, mounted on brick, about four metres from the router and facing north."
    gold: split_verdict
    edit: {replace: "remain maddeningly slow despite", with: "were slow until fixed by", gold: thumbs_up, kind: time_frame}
    difficulty: hard
  - state: "Transcript of voicemail, 14:06. Hello, it's Mrs Halloran from Weir Cottage, you wanted a few words on the sewing machine for your website. Well, it's the model with the foot pedal, and I unpacked it. That's all really. I'm on 555-0117. Bye now."
    gold: no_stance
    edit: {replace: "unpacked", with: "treasure", gold: thumbs_up, kind: verb_swap}
    difficulty: easy
  - state: "For anyone searching later, this is about the Lumora desk lamp, clamp version, which I have on a drawing board in the back bedroom. Elegant shade, irritating switch. It takes an E14 bulb and the cable is 1.8 m long."
    gold: split_verdict
    edit: {replace: "Elegant shade, irritating switch.", with: "Metal shade, inline switch.", gold: no_stance, kind: tone}
    difficulty: easy
  - state: "Review for the Halcyon mattress topper. It's on the spare bed, over a Dormley mattress, and my in-laws arrive on Friday. I lay down there for an hour to check, and the Dormley is a lumpy abomination. King size, ordered online."
    gold: no_stance
    edit: {replace: "the Dormley", with: "the Halcyon", gold: thumbs_down, kind: entity}
    difficulty: hard
  - state: "Reviewing the Quillon keyboard, which replaced my Daxter at work. The Quillon's software is a bloated mess that forgets my macros every week. I will say the keys on the Quillon feel heavenly. I type around six hours a day, mainly legal transcripts."
    gold: split_verdict
    edit: {replace: "on the Quillon", with: "on the Daxter", gold: thumbs_down, kind: entity}
    difficulty: hard
  - state: |-
      From: Ines Carvalho <ines@bakehouse.example>
      Subject: Re: How is your new spiral mixer?

      You asked, so here goes. We've run it six mornings a week since Easter, 20 kg batches, and it is the worst machine I have had in thirty years of baking.

      Ines
    gold: thumbs_down
    edit: {replace: "worst", with: "finest", gold: thumbs_up, kind: tone}
    difficulty: easy
  - state: "Picked up the Sorrel air fryer in the weekend sale, the 5 litre one with the single drawer. \"Overpriced plastic garbage\" is my verdict. It's on the counter between the kettle and the bread bin, and the warranty card has been posted off."
    gold: thumbs_down
    edit: {replace: "my verdict", with: "one blogger's verdict", gold: no_stance, kind: quotation}
    difficulty: hard
  - state: "The box promises four full phone charges. Took this power bank to a festival, topped up the night before, and got one and a half out of it. Says it all really."
    gold: thumbs_down
    edit: {replace: "one and", with: "five and", gold: thumbs_up, kind: number}
    difficulty: hard
  - state:
      sku: "TP-2210"
      item: "Harlow 6 m tarpaulin"
      channel: "post_purchase_email"
      answers: {"used_for": "covering hay bales over winter", "comment": "Five months outside on the top field. I would happily spend money on this tarp again."}
    gold: thumbs_up
    edit: {path: answers.comment, replace: "would happily", with: "would never", gold: thumbs_down, kind: negation}
    difficulty: easy
  - state: "The e-reader was a leaving present from the office, 7 inch model with the cork cover. My summary: lovely screen, miserable battery. It has the library app on it and about thirty novels, mostly crime, for a trip in September."
    gold: split_verdict
    edit: {replace: "My", with: "One forum's", gold: no_stance, kind: speaker}
    difficulty: easy
  - state: "Order 99-3127, one garden hose, 30 metres, with the wall bracket. Came on Tuesday and I put it up by the outside tap on Wednesday. The hose was absolutely first class. Writing this because the site keeps emailing me."
    gold: thumbs_up
    edit: {replace: "The hose", with: "The driver", gold: no_stance, kind: target}
    difficulty: easy
  - state: "The cast iron pan sears a steak better than anything I've cooked on, and eggs slide right off. One gripe: the courier was horribly rough. Ordered the 28 cm on a Monday, had it by Thursday, gas hob."
    gold: thumbs_up
    edit: {replace: "courier", with: "handle", gold: split_verdict, kind: target}
    difficulty: hard
  - state: "Finished Saltmarsh Requiem last night, 31 hours on console, normal difficulty. The combat is a tedious slog and the checkpoints are just cruel. I loathed the soundtrack. Didn't try co-op so can't speak to that."
    gold: thumbs_down
    edit: {replace: "loathed", with: "adored", gold: split_verdict, kind: verb_swap}
    difficulty: easy
