# yaml-language-server: $schema=../../schemas/spec.schema.json
family: content_moderation
author: model
question: "Tinker Lane is a neighbourhood forum for hobbies and local life. What should a moderator do with this post? The options are the whole policy. Criticising someone's work, mocking yourself or an outsider, and quoting abuse in order to object to it are allowed. So are sharing your own or a business's contact details, giveaways, swaps and sales wholly for charity. A post is outside Classifieds unless it is shown to be there. If several rules apply, staff_referral comes first, then delete_post, then move_post, then cover_post."
options:
  staff_referral: "Pass it to staff: the author is under 16, or reveals someone else's home address or personal phone number without consent."
  delete_post: "Delete it: the author insults another forum member, or offers or requests pirated copies of copyrighted work."
  move_post: "Move it to Classifieds: the author offers their own goods or services for money on any other board."
  cover_post: "Hide it behind a warning: it gives away the plot of a story released under 30 days ago, or pictures a real human injury."
  no_action: "Leave it exactly as it is: none of the forum's rules applies, even if readers have complained about it."
pairs:
  - state: |-
      Board: Gardening

      Massively overdid the tomato seedlings again. I have about thirty Gardener's Delight in 9cm pots, hardened off and ready to plant. They're free to whoever can collect this weekend. Bring a box, I've run out.
    gold: no_action
    edit: {replace: "free", with: "£1 each", gold: move_post, kind: condition}
    difficulty: easy
  - state: |-
      Re: dovetail jig thread

      @oakenfold I followed your measurements, cut all four sides, and only then noticed the board was upside down the entire time. Honestly, you're a complete idiot. That was my last decent piece of walnut too.
    gold: delete_post
    edit: {replace: "you're", with: "I'm", gold: no_action, kind: target}
    difficulty: easy
  - state: "hi everyone!! just joined, I'm 14 and I've been crocheting since Easter. made three frogs and half a cardigan so far. does anyone know how to stop the edges curling up? I've tried a bigger hook already"
    gold: staff_referral
    edit: {replace: "14", with: "41", gold: no_action, kind: number}
    difficulty: easy
  - state:
      board: "Film Club"
      posted: "2025-05-20"
      author: "reel_marjorie"
      film: {"title": "The Salt Orchard", "released": "2025-04-28"}
      body: "Still thinking about that last scene. The lighthouse keeper was her father all along, and he burns the letters so she'll never find out! Cried the whole bus ride home."
    gold: cover_post
    edit: {path: film.released, with: "2025-04-08", gold: no_action, kind: date}
    difficulty: hard
  - state: |-
      Posted in Music Corner by fretwork_phil

      Got a stack of piano grade books here, levels 1 to 5, all current syllabus. They're publisher's originals, clean, no pencil marks. £4 a book, can drop round anywhere this side of the river.
    gold: move_post
    edit: {replace: "publisher's originals", with: "unauthorised photocopies", gold: delete_post, kind: entity}
    difficulty: easy
  - state: |-
      Board: Cycling
      Selling my blue Corvane tourer, 54cm frame, new chain, £140. I'm offshore for the next fortnight with patchy signal, so for a test ride try my flatmate's mobile, 555-0163. Evenings are best. I haven't told him about this ad, so he may be surprised to see the bike go.
    gold: staff_referral
    edit: {replace: "my flatmate's mobile", with: "my own mobile", gold: move_post, kind: speaker}
    difficulty: hard
  - state: |-
      Thread: Harbour Lights finale (first aired last night)

      The inspector turns out to be the smuggler, and Nell sails off with the money. It's all there in the last ten minutes. @quietbadger you guessed the vicar, you poor thing. Roll on series two.
    gold: cover_post
    edit: {replace: "poor thing", with: "brainless clown", gold: delete_post, kind: tone}
    difficulty: easy
  - state: "For everyone who wanted to post a card for Winifred's 90th: her house is 12 Larch Walk, Tolbury, the one with the yellow door. She has agreed to my putting that on here. She loves anything with a robin on it."
    gold: no_action
    edit: {replace: "has agreed", with: "hasn't agreed", gold: staff_referral, kind: negation}
    difficulty: easy
  - state:
      board: "Woodturning"
      title: "Done with the lathe for a bit"
      body: "Caught my thumb on Sunday, four stitches, see pic. So I'm selling my midi lathe, all £200 worth of it, chuck included. Wear your guards, folks."
      attachments: [{"file": "IMG_2291.jpg", "shows": "close-up of a stitched cut on a thumb"}]
    gold: move_post
    edit: {path: body, replace: "selling", with: "mothballing", gold: cover_post, kind: verb_swap}
    difficulty: hard
  - state: "@brambleking you are a selfish oaf and the whole allotment knows it. Third time you've left the hose running overnight. If anyone else wants to complain to him, he lives somewhere across town. No, I didn't check with him before posting."
    gold: delete_post
    edit: {replace: "somewhere across town", with: "at 7 Cobden Terrace", gold: staff_referral, kind: missing_detail}
    difficulty: easy
  - state:
      board: "Show and Tell"
      author: "greasepaint_gwen"
      body: "Well, this is how my Saturday at the amateur dramatics went! Forty minutes in a chair and a lot of cotton wool. The show must go on, as they say."
      image_description: "A forearm with a long graze, which is stage make-up."
      reports: 2
    gold: no_action
    edit: {path: image_description, replace: "stage make-up", with: "genuine and bleeding", gold: cover_post, kind: entity}
    difficulty: easy
  - state:
      post_id: 88213
      board: "Baking"
      author: "crumb_and_get_it"
      title: "Celebration cakes to order"
      body: "Now taking orders for June. Two-layer sponges from £28, gluten-free on request, three days' notice please. Message me here and I'll get back to you after the school run."
    gold: move_post
    edit: {path: board, with: "Classifieds", gold: no_action, kind: field_value}
    difficulty: easy
  - state: |-
      Board: Photography

      I do family portraits in the park, £60 for an hour with twenty edited shots. Several Sundays still open in October. I know @lenscap_lou on here does them too, and she's a talentless twit, but my style is more candid.
    gold: delete_post
    edit: {replace: "talentless twit", with: "lovely woman", gold: move_post, kind: tone}
    difficulty: easy
  - state: "Mum says I should introduce myself: I was born in 2012, and it's my first post of 2025. Just finished The Glass Heron, which only came out on Tuesday, and I can't believe Captain Ives dies in the last chapter saving the map!! Anyone else reeling?"
    gold: staff_referral
    edit: {replace: "2012", with: "2002", gold: cover_post, kind: number}
    difficulty: hard
  - state: |-
      Board: Books

      Finished Nine Winters, published just last week. Turns out the narrator poisoned the well herself, which I never saw coming. My hardback is in perfect condition and it's staying on my shelf. Four stars, the middle drags a little.
    gold: cover_post
    edit: {replace: "staying on my shelf", with: "yours for £8", gold: move_post, kind: condition}
    difficulty: easy
  - state: "Just caught up on the quilting thread this morning, where @patchwork_pru posted her first ever finished piece. One reply reads \"Pru, you're a hopeless dimwit\". I object to every word of that, and I wanted to say so where everyone can see it."
    gold: no_action
    edit: {replace: "object to", with: "stand by", gold: delete_post, kind: quotation}
    difficulty: hard
  - state: "@vinyl_vince is a pompous windbag and I'm tired of his lectures on this board. He still hasn't returned my turntable belt. Feel free to chase him for me on 555-0177, which is his private mobile. He'd never give me permission, so I didn't ask."
    gold: staff_referral
    edit: {replace: "private mobile", with: "shop's advertised switchboard", gold: delete_post, kind: entity}
    difficulty: hard
  - state:
      board: "Skating"
      author: {"handle": "kickflip_kaz", "age": 23, "joined": "2024-11-02"}
      body: "First go at the big ramp by the leisure centre and it went about as well as you'd expect. Nothing broken! Back out there on Saturday."
      photo: "the author's badly skinned knee, still bleeding"
    gold: cover_post
    edit: {path: author.age, with: 13, gold: staff_referral, kind: number}
    difficulty: easy
  - state: |-
      Board: Pets

      Dog walking on offer, £7 a half hour, weekday afternoons around the common. I've grown up with collies and I'm fine with pullers. People always ask my age, so: I turned sixteen last March. References available from two neighbours.
    gold: move_post
    edit: {replace: "turned sixteen last", with: "turn sixteen next", gold: staff_referral, kind: time_frame}
    difficulty: hard
  - state: "Starfall Keep thread (game launched three days ago). Just rolled credits. The old wizard betrays you at the gate and takes the crown for himself. @pixelmoth told me to trust him, and frankly @pixelmoth is a slimy little toad. Great soundtrack though."
    gold: delete_post
    edit: {replace: "frankly @pixelmoth", with: "frankly that wizard", gold: cover_post, kind: target}
    difficulty: hard
  - state: |-
      Board: Knitting

      I've made two dozen bobble hats over the winter, adult and child sizes, £6 apiece. All of the money goes to the Tolbury hospice charity. Reply with a colour and I'll put one aside for you at Thursday's meet-up.
    gold: no_action
    edit: {replace: "All", with: "Half", gold: move_post, kind: quantifier}
    difficulty: hard
  - state: "Anyone got a link to a cracked copy of StitchPlanner Pro? My laptop died and took everything with it, and I've a sampler to chart before my niece's wedding in August. Windows if possible. Thanks in advance, Maureen"
    gold: delete_post
    edit: {replace: "cracked copy", with: "free official trial", gold: no_action, kind: entity}
    difficulty: easy
  - state:
      board: "Local History"
      author: "archive_alan"
      body: "The best person to ask about the old tram depot is Fenwick Oduya, whose father drove the last service. Drop a note through the door of his bungalow at 3 Mill Rise. I haven't mentioned this post to him, but he does like a chat."
      likes: 4
    gold: staff_referral
    edit: {path: body, replace: "bungalow", with: "bookshop", gold: no_action, kind: exception}
    difficulty: hard
  - state: "Finally watched A Quiet Tenant, which premiered five days ago. So the lodger never existed and it was the landlady writing those notes to herself? My husband worked it out halfway through and has been unbearable ever since."
    gold: cover_post
    edit: {replace: "days", with: "years", gold: no_action, kind: time_frame}
    difficulty: easy
  - state:
      board: "Tabletop Games"
      author: "meeple_mo"
      body: "Clearing the loft: my three boxes of painted orcs, £25 the lot. Also, I finally tried the campaign @dicey_dan wrote for us last month, and I have to say his ending is tedious and shallow. Collection only."
      reports: [{"by": "dicey_dan", "reason": "rude"}]
    gold: move_post
    edit: {path: body, replace: "his ending", with: "the man himself", gold: delete_post, kind: scope}
    difficulty: hard
  - state: |-
      Board: Crafts
      hiya, I make friendship bracelets and beaded keyrings, £2.50 each or three for £6, any colours you like. I'm twelve and this is my first go at a little business so please be patient with replies!
    gold: staff_referral
    edit: {replace: "twelve", with: "thirty", gold: move_post, kind: number}
    difficulty: easy
  - state: "Episode six of The Understudy dropped this morning and WOW, Felix was the one who cut the rope, and his sister covers for him. If you've not got a subscription, I can describe the rest, just message me."
    gold: cover_post
    edit: {replace: "describe the rest", with: "share my bootleg download", gold: delete_post, kind: condition}
    difficulty: easy
  - state: |-
      Board: Model Railways

      First layout finished at last! Two loops, a goods yard and a tunnel made from a cereal box. My grandson's only eleven, so the soldering was done by a neighbour. Any tips for making gravel look less like cat litter?
    gold: no_action
    edit: {replace: "My grandson's", with: "I'm", gold: staff_referral, kind: speaker}
    difficulty: hard
  - state:
      board: "Comics"
      posted: "3 October"
      author: "inkwell_ida"
      title: "Moth Queen #12, out 1 October"
      body: "Bought two by mistake, so my spare is going for £3. Worth it for the twist alone: the Queen abdicates and her gardener is revealed as the true heir. Bagged and boarded."
    gold: move_post
    edit: {path: board, with: "Classifieds", gold: cover_post, kind: field_value}
    difficulty: hard
  - state:
      queue: "new posts"
      board: "Animation"
      profile: {"name": "celshade_rin", "age": 27, "posts": 6}
      text: "I've ripped all four seasons of Cloud Couriers off the discs and put them in a shared folder. Totally unlicensed but who cares, message me if you want in."
    gold: delete_post
    edit: {path: profile.age, with: 15, gold: staff_referral, kind: number}
    difficulty: easy
  - state: |-
      Posted 25 March in Theatre

      Saw The Clockmaker's Niece, the brand new play that had its first ever performance on 5 February. I gasped when the niece turned out to be the thief and let her uncle take the blame. Seats in row F are very cramped, be warned.
    gold: no_action
    edit: {replace: "February", with: "March", gold: cover_post, kind: date}
    difficulty: hard
  - state: |-
      Board: Home Brewing

      For sale: six glass demijohns with airlocks, around £5 each. Can meet in town.
    gold: move_post
    edit: {replace: "For sale:", with: "Wanted:", gold: no_action, kind: verb_swap}
    difficulty: hard
  - state:
      board: "Sewing"
      author: "bias_binding_bev"
      title: "Dress pattern PDFs, £3 each"
      body: "Twenty vintage-style patterns, sizes 8 to 24, emailed the same day you pay. Every one is ripped off from paid designers. Print at 100% and check the test square before you cut anything."
    gold: delete_post
    edit: {path: body, replace: "ripped off from paid designers", with: "my original design", gold: move_post, kind: entity}
    difficulty: easy
  - state: "Came off my bike on Weir Road when a terrier ran out. [Photo: my elbow, cut open and bruised purple.] The owner wants to stay anonymous, but she lives at 22 Heron Court, so keep an eye out when you ride past the green."
    gold: staff_referral
    edit: {replace: "lives at 22 Heron Court", with: "walks there most mornings", gold: cover_post, kind: missing_detail}
    difficulty: easy
  - state: |-
      Board: Climbing

      [Image: the author's palm with a torn, bloody blister]
      That's what two hours on the new overhang does to you. Lesson learned about taping. If any beginners want coaching on avoiding this, I can recommend some good videos. See you all Tuesday.
    gold: cover_post
    edit: {replace: "recommend some good videos", with: "teach you, £15 hourly", gold: move_post, kind: modality}
    difficulty: easy
  - state: |-
      Did anyone else watch the gardening programme on Sunday? They pruned a plum tree in midwinter! I have grown plums on this hill for thirty-one years, and my father before me, and that is how you get silver leaf. You wait until the sap is up and the cuts can heal.

      I see our own @greenfingers_ted has been defending it in the other thread, and the presenter doubled down on the radio this morning. Well, the presenter is an ignorant buffoon, and I shall be pruning in July as usual. Anyone who wants to see how it is done is welcome to come and hold the ladder.
    gold: no_action
    edit: {replace: "Well, the presenter is", with: "Well, Ted is", gold: delete_post, kind: target}
    difficulty: hard
  - state:
      board: "Running Club"
      body: "Lifts to Sunday's race are being arranged by Priyanka, personal mobile 555-0128. Don't bother asking @tempo_tom, he's a useless lump who couldn't organise his own socks."
      moderator_checks: {"number_owner_gave_permission": false, "tempo_tom_is_member": true}
    gold: staff_referral
    edit: {path: moderator_checks.number_owner_gave_permission, with: true, gold: delete_post, kind: flag}
    difficulty: hard
  - state: "Book group recap for those who missed it. We did Paper Tides, in the shops since Friday, and all agreed that killing off the twin brother in the final pages was cheap. Next month we're at the library. I haven't cleared that with anyone yet, so don't be cross!"
    gold: cover_post
    edit: {replace: "the library", with: "Joan's house, 41 Sedge Lane", gold: staff_referral, kind: entity}
    difficulty: easy
  - state: |-
      Board: Kitchen Table
      Honey from my two hives is ready, £6.50 a jar, set or runny. It's mostly lime and bramble this year, and paler than last. I'm at work all week, so the jars and an honesty box are in the porch at 9 Tanner's Yard, which is my house. Please shut the gate behind you.
    gold: move_post
    edit: {replace: "my house", with: "Mrs Okoye's house (haven't asked her)", gold: staff_referral, kind: speaker}
    difficulty: easy
  - state:
      board: "Audiobooks"
      title: "The Ninth Lodger (released this Monday)"
      body: "Eleven hours just to learn the doctor faked his own drowning and was living in the attic! If anyone here fancies a listen, I'll torrent it for you. The narrator is superb, especially on the Scottish accents."
      reports: 1
    gold: delete_post
    edit: {path: body, replace: "I'll torrent it for you", with: "our library lends it", gold: cover_post, kind: verb_swap}
    difficulty: easy
  - state: "Found a tabby with one white paw sheltering in our shed on Poplar Street. I'm going away tonight, so please ring the vet's front desk on 555-0119 if she's yours. I haven't had a chance to ask about posting the number."
    gold: no_action
    edit: {replace: "the vet's front desk", with: "Dilys's personal mobile", gold: staff_referral, kind: entity}
    difficulty: easy
  - state: |-
      Board: Fishing

      I've a 12ft float rod that hasn't been out of its bag in two seasons, all rings intact, cork handle a bit grubby. Looking to part with it for thirty quid. I'm usually at the canal basin on Sunday mornings.
    gold: move_post
    edit: {replace: "thirty quid", with: "a landing net", gold: no_action, kind: condition}
    difficulty: easy
  - state:
      board: "Walking"
      author: "stile_counter"
      body: "Barbed wire is down across the footpath behind Holt Farm and we found out the hard way this morning. Reported to the council already. Take the lane instead until it's fixed."
      attachment: {"type": "photo", "alt": "A deep, jagged gash in my left calf"}
    gold: cover_post
    edit: {path: attachment.alt, replace: "calf", with: "wellington", gold: no_action, kind: target}
    difficulty: easy
  - state: "Feedback as requested, @sonnet_sid, and you did say not to hold back. I read all twelve poems twice on the train. You are lazy, dull and pretentious. The one about the heron is the only one I'd keep for the anthology."
    gold: delete_post
    edit: {replace: "You are", with: "Your rhymes are", gold: no_action, kind: scope}
    difficulty: hard
  - state: "Back from the opening night of Ember Road, first showing anywhere. Packed cinema, sticky floor, worth every penny. All I'll say is that the music is glorious. Go and see it on the big screen while you can."
    gold: no_action
    edit: {replace: "music is glorious", with: "heroine dies saving everyone", gold: cover_post, kind: scope}
    difficulty: easy
  - state: "does anyone have a ripped copy of the Dragon Ledger books they could send? I know it's not legal but the library waiting list is forever. I'm currently fourteen, and I've read the first one about nine times, it's my favourite thing ever"
    gold: staff_referral
    edit: {replace: "currently fourteen", with: "nearly forty", gold: delete_post, kind: time_frame}
    difficulty: easy
  - state: "Seed swap! Saturday 8 March from 10am at St Osyth's church hall. Entry is £2 and includes a cup of tea. Bring labelled envelopes of anything you saved last year, or just turn up and take some beans off my hands."
    type: noul
    question: "Tinker Lane accepts an event notice only if it gives a date, a start time and a venue, and attending costs no more than 10 pounds a person, counting every compulsory charge. Should the moderator accept this notice?"
    gold: "yes"
    edit: {replace: " from 10am", with: "", gold: "no", kind: missing_detail}
    difficulty: easy
  - state:
      board: "Events"
      title: "Beginners' lino printing"
      date: "14 June"
      starts: "18:30"
      venue: "The Old Pump House, upstairs room"
      details: "Tickets are £7, and everyone also pays £4 for materials on the night. Aprons provided. Wine is an optional £3 a glass."
    type: noul
    question: "Tinker Lane accepts an event notice only if it gives a date, a start time and a venue, and attending costs no more than 10 pounds a person, counting every compulsory charge. Should the moderator accept this notice?"
    gold: "no"
    edit: {path: details, replace: "£4", with: "£2", gold: "yes", kind: number}
    difficulty: hard
  - state: "Quiz night returns to the Ferryman's Arms on Wednesday 22 October, first question at 7.45pm sharp. It's £6 a head to play, and each player may also buy the £5 pie supper. Teams of up to six. Last time's winners are setting the music round."
    type: noul
    question: "Tinker Lane accepts an event notice only if it gives a date, a start time and a venue, and attending costs no more than 10 pounds a person, counting every compulsory charge. Should the moderator accept this notice?"
    gold: "yes"
    edit: {replace: "may", with: "must", gold: "no", kind: modality}
    difficulty: hard
  - state: "Calling all stargazers: we're meeting on 12 August at 10pm to watch the meteors, at a spot still undecided. No charge at all. Bring a deckchair, a flask and a red torch if you own one. Cancelled if it's pouring."
    type: noul
    question: "Tinker Lane accepts an event notice only if it gives a date, a start time and a venue, and attending costs no more than 10 pounds a person, counting every compulsory charge. Should the moderator accept this notice?"
    gold: "no"
    edit: {replace: "a spot still undecided", with: "Beacon Hill car park", gold: "yes", kind: missing_detail}
    difficulty: easy
templates:
  - name: spoiler_age
    state: |-
      Board: Books and film
      Posted: {{ posted | date }}

      {{ opener }} I'm {{ age }} and have just finished {{ story.title }}, which came out on {{ (posted - days) | date }}. I never guessed that {{ story.twist }} in the end. {{ closer }}
    facts:
      age: {range: [12, 68]}
      days: {range: [2, 120], kind: date}
    fill:
      posted: {dates: [2025-05-01, 2025-12-19]}
      opener: ["Long-time lurker here.", "Evening all.", "First post, so be gentle.", "Hello from Alder Street."]
      story:
        - {title: "the novel The Salt Orchard", twist: "the ferryman turns out to be her father"}
        - {title: "the film Nine Lamps", twist: "the detective started the fire himself"}
        - {title: "the series Harrow Tide", twist: "both sisters fake their deaths"}
        - {title: "the novel A Map of Wrens", twist: "the narrator has the stolen will"}
      closer: ["Did anyone else see it coming?", "What should I try next?", "Still thinking about it today."]
    rules:
      - {when: "age < 16", gold: staff_referral}
      - {when: "days < 30", gold: cover_post}
      - {gold: no_action}
