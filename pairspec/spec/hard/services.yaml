# yaml-language-server: $schema=../../schemas/spec.schema.json
family: services
author: model
# A fact whose edit would swap one telling word for another has `edit: false`: counting words would solve that pair.
templates:
  # Bookings

  - name: room_clash
    <<: &bookings {same: 2, on_edge: 0.4, extra: {work: bookings}}
    question: >-
      Answer this request for the Atrium. A room needs a gap of at least {{ gap }} minutes between the end of one booking and the
      start of the next. Cancelled bookings and those for other rooms do not matter. If the request clashes with a
      confirmed booking, refuse it. If it clashes only with provisional ones, put it on the waiting list. Otherwise book it.
    options:
      book_it: The room is theirs.
      waiting_list: They get it if a provisional booking lapses.
      refuse: The room is taken.
    limits: {gap: [15, 30]}
    state: |
      To: Venue Office
      From: {{ who }}, {{ group }}
      Subject: Atrium on {{ day | date('%A %-d %B') }}?

      Hello! {{ ask }} We'll be about {{ people }}, theatre-style, and we'd need the projector and one roving microphone. {{ remark }}

      Many thanks,
      {{ who }}

      ----------------------------------------
      Diary for {{ day | date('%A %-d %B') }}, all rooms
      {% for b in diary %}{{ (opens + (b.position * 180 - 180 + b.shift) | minutes) | date('%H:%M') }} to {{ (opens + (b.position * 180 - 60 + b.stretch) | minutes) | date('%H:%M') }} | {{ b.room }} | {{ b.status }} | {{ b.hirer }}
      {% endfor %}
      Atrium: seats 120, step-free, hearing loop. Library: seats 40.
      Caretaker on duty: {{ caretaker }}. The building is open from 07:30 to 22:00, and the lift is being serviced in the morning.
      Hirers must leave the room as they found it. The kitchen is shared and cannot be reserved.
    facts:
      begins: {range: [0, 570], step: 15, edit: false}
      lasts: {range: [30, 150], step: 15}
      diary:
        length: [3, 4]
        records:
          shift: {range: [0, 60], step: 15}
          stretch: {range: [-30, 30], step: 15}
          room: [Atrium, Library]
          status: {values: [confirmed, provisional, cancelled], edit: false}
          hirer: {fake: company}
    fill:
      day: {dates: [2026-02-02, 2026-11-27]}
      who: {fake: name}
      caretaker: {fake: first_name}
      group: [Allotment Society, Chamber Choir, Tenants' Forum]
      people: {range: [45, 110]}
      ask:
        phrasings:
          - "Could we have the Atrium from {{ start | date('%H:%M') }} until {{ (start + lasts | minutes) | date('%H:%M') }}?"
          - "We're after the Atrium for {{ lasts }} minutes, starting at {{ start | date('%H:%M') }}."
      remark:
        - Someone at the front desk told me it was wide open that day.
        - I gather it's a busy day, so I'm not holding my breath.
    derived:
      opens: day | at('08:00')
      start: opens + begins | minutes
      clashes: >-
        diary | where(room == 'Atrium' and position * 180 - 180 + shift < begins + lasts + gap
        and begins < position * 180 - 60 + stretch + gap)
    rules:
      - {name: taken, when: "clashes | any(status == 'confirmed')", gold: refuse}
      - {name: pencilled, when: "clashes | any(status == 'provisional')", gold: waiting_list}
      - {name: free, gold: book_it}
    distractors: [people, diary.hirer]

  - name: cancellation_cutoff
    <<: *bookings
    question: >-
      What does this guest owe for cancelling? On a flexible rate it is free until 18:00 hotel time, {{ days }} days before
      the arrival date, that minute included; after that, one night is charged. On a saver rate the whole stay is
      charged, unless the guest cancelled no more than 24 hours after making the booking, when it is free. The moment
      that counts is when the guest sent the cancellation.
    options:
      no_charge: The guest owes nothing.
      one_night: Charge the first night.
      whole_stay: Charge every night.
    limits: {days: [2, 3]}
    state:
      property: {name: "{{ hotel }}", utc_offset: "{{ tz }}", check_in_from: "15:00", occupancy_that_week_percent: "{{ occupancy }}"}
      reservation:
        code: "{{ code }}"
        guest: "{{ who }}"
        rate_code: "{{ flexible_code if plan == 'flexible' else saver_code }}"
        made_at: "{{ (cutoff - booked) | zone('Z') }}"
        arrival_date: "{{ arrival }}"
        nights: "{{ nights }}"
        room: double with courtyard view
        guaranteed_by: card on file
        loyalty_level: "{{ level }}"
      cancellation:
        channel: travel agency portal
        sent_by_guest_at: "{{ (cutoff + late) | zone('Z') }}"
        synced_to_hotel_at: "{{ (cutoff + 15 | hours + sync) | zone('Z') }}"
        guest_message: "{{ message }}"
      rate_codes: {flexible: "{{ flexible_code }}", saver: "{{ saver_code }}"}
      front_desk_log:
        - Pre-arrival email with directions and parking details was opened.
        - Guest had asked for a cot and a quiet room away from the lift.
        - The room has been put back on sale.
    facts:
      plan: [flexible, saver]
      late: {durations: [-12h, 12h], step: 10m}
      booked: {durations: [13h, 48h], step: 10m}
    fill:
      hotel: [Casa Lumen, The Tidewater, Hotel Meridiana]
      tz: ["+08:00", "-06:00", "+03:00", "-04:00"]
      occupancy: {range: [35, 99]}
      code: {pattern: "??######"}
      flexible_code: {pattern: "R###"}
      saver_code: {pattern: "R###"}
      who: {fake: name}
      arrival: {dates: [2026-03-04, 2026-11-28]}
      nights: {range: [2, 7]}
      level: [none, silver, gold]
      sync: {durations: [0m, 9h]}
      message:
        - Plans changed. I am comfortably inside the free period, so please confirm there is nothing to pay.
        - So sorry for the short notice. I understand that I will lose the first night.
        - I suppose that I forfeit the lot. Such is life.
    derived:
      cutoff: (arrival - days) | at('18:00', tz)
      hours_since_booking: (booked + late).hours
    rules:
      - {name: saver, when: plan == 'saver' and hours_since_booking > 24, gold: whole_stay}
      - {name: past_cutoff, when: plan == 'flexible' and late.minutes > 0, gold: one_night}
      - {name: in_time, gold: no_charge}
    distractors: [sync, level]

  - name: connection
    <<: *bookings
    question: >-
      Can this itinerary be sold? The minimum connecting time is 45 minutes. Add 30 if the flights use different
      terminals, and 40 if the passenger has a checked bag and the two airlines have no baggage agreement. If the layover
      is shorter than the minimum, it cannot be sold. If it leaves less than {{ spare }} minutes to spare, sell it with a
      warning. Otherwise sell it plainly.
    options:
      unsellable: Do not offer it.
      with_warning: Offer it, marked as a tight connection.
      plain_sale: Offer it as it is.
    limits: {spare: [20, 30]}
    state: |
      ITINERARY CHECK  ref {{ ref }}  agent {{ agent }}
      PAX 1 ADT  {{ who | upper }}  cabin bags 1  checked bags {{ bags }}  seat preference aisle

      SEG 1  Bluefen Air {{ first_no }}   Norrvik -> Marlow Central
             departs {{ (lands - 155 | minutes) | date('%d %b %H:%M') }}  arrives {{ lands | date('%d %b %H:%M') }}  arrival terminal {{ in_terminal }}
             on-time record {{ punctual }}%
      SEG 2  {{ carrier }} {{ second_no }}   Marlow Central -> Kalvos
             departs {{ (lands + layover) | date('%d %b %H:%M') }}  departure terminal {{ out_terminal }}
             boarding closes 20 minutes before departure (already allowed for in the minimum)
      All times are Marlow Central time.
      Next later flight to Kalvos: the following morning. No visa is needed for the transfer.

      Bluefen Air has baggage agreements with: Kestrel Connect, {{ partner }}.
      Bluefen Air shares lounges with: Saltmere Wings, Northfen Express, Ironvale Jet.
      Fare: {{ fare }}.00, changes allowed for a fee, 4 seats left at this price.

      Agent's remark: {{ remark }}
    facts:
      layover: {durations: [35m, 2h 40m], step: 5m}
      in_terminal: [1, 2]
      out_terminal: [1, 2]
      bags: [0, 1, 2]
      carrier: [Kestrel Connect, Saltmere Wings, Northfen Express]
      partner: [Saltmere Wings, Northfen Express, Ironvale Jet]
    fill:
      ref: {pattern: "??#?#?"}
      agent: {fake: username}
      who: {fake: name}
      first_no: {range: [100, 899]}
      second_no: {range: [1000, 4999]}
      lands: {times: [2026-04-01T06:00Z, 2026-10-01T20:00Z], step: 5m}
      punctual: {range: [58, 97]}
      fare: {range: [140, 780]}
      remark:
        - Client flies this every month and says there is time for a coffee.
        - Looks hopeless to me, but the client asked me to try.
        - Tight but legal, I think.
    derived:
      bag_rechecked: bags > 0 and carrier not in ['Kestrel Connect', partner]
      minimum: 45 + (30 if in_terminal != out_terminal else 0) + (40 if bag_rechecked else 0)
    rules:
      - {name: too_short, when: layover.minutes < minimum, gold: unsellable}
      - {name: tight, when: layover.minutes - minimum < spare, gold: with_warning}
      - {name: comfortable, gold: plain_sale}
    distractors: [punctual, fare]

  - name: family_cabin
    <<: *bookings
    question: >-
      Find the smallest cabin that will do. Ages are taken on the sailing date. Children under 2 share a berth and need
      none; everyone else who is travelling needs one. The inside cabin has 3 berths and the family cabin 4; a party that
      needs more takes two cabins. Dogs are allowed only in the family cabin or with two cabins.
    options:
      inside_cabin: One cabin with three berths.
      family_cabin: One cabin with four berths.
      two_cabins: Two connecting cabins.
    state: |
      Web chat, overnight ferry desk, {{ (sails - ahead) | date }}

      {{ who }}: Hi, I'd like to sort out sleeping arrangements for the sailing on {{ sails | date }}. {{ wish }}
      Desk: Happy to help. I have your saved travellers here. Could you tell me who is coming this time?
      {{ who }}: I've just updated the list, have a look.

      Saved travellers
        {{ who }}, born {{ born }}: travelling
      {% for t in others %}  {{ t.name }}, born {{ t.year }}: {{ t.going }}
      {% endfor %}  {{ baby }}, born {{ (sails - baby_days) | date }}: travelling

      Desk: Thank you. Any vehicle or animals?
      {{ who }}: One estate car with a roof box. We have a spaniel, and {{ dog }}.
      Desk: Noted. Breakfast can be added later, and check-in closes 90 minutes before departure. Last time you had cabin {{ last_cabin }} on deck {{ deck }}.
      {{ who }}: That's right, it was a bit near the engines. Whatever you think is right this time, then.
    facts:
      others:
        length: [3, 4]
        records:
          name: {fake: first_name}
          year: [1958, 1987, 1991, 2014, 2017, 2020]
          going: [travelling, staying home]
      baby_days: {range: [560, 900], margin: 6}
      dog: {values: [she is coming with us, she is going to kennels], edit: false}
    fill:
      who: {fake: first_name}
      baby: {fake: first_name}
      born: {range: [1978, 1994]}
      sails: {dates: [2026-06-01, 2026-09-15]}
      ahead: {range: [30, 140]}
      last_cabin: {range: [510, 790]}
      deck: [5, 6, 7]
      wish:
        - The cheapest little room should do us, we don't take up much space.
        - I imagine we'll have to split across a couple of rooms.
        - The four-berth one was what a friend recommended.
    derived:
      berths: 1 + others | count(going == 'travelling') + (1 if baby_days >= 730 else 0)
    rules:
      - {name: five_or_more, when: berths > 4, gold: two_cabins}
      - {name: four_or_dog, when: berths == 4 or dog == 'she is coming with us', gold: family_cabin}
      - {name: three_or_fewer, gold: inside_cabin}
    distractors: [ahead, others.year]

  - name: missed_appointments
    <<: *bookings
    question: >-
      May this client book online? An appointment is missed if the client checked in more than 15 minutes after its
      start, and is otherwise attended, unless it was cancelled. A strike is a missed appointment, or one that the client cancelled with under
      {{ notice }} hours' notice. What the studio cancelled is never a strike. Two appointments attended one straight after
      the other in the list wipe out all strikes before them. With no strikes left the client books freely, with one
      they pay a deposit, and with more they must telephone.
    options:
      book_freely: Online booking, with nothing to pay now.
      take_deposit: Online booking, with a deposit.
      by_telephone: No online booking.
    limits: {notice: [24, 48]}
    state:
      client: {name: "{{ who }}", since: "{{ since }}", email: "{{ email }}", lifetime_spend: "{{ spend }}", reminders: text message}
      wants: {treatment: "{{ treatment }}", with: "{{ therapist }}", day: "{{ start + 150 }}"}
      appointments_oldest_first:
        - {starts: "{{ first }}", checked_in: "{{ first + one | minutes }}", treatment: assessment}
        - {starts: "{{ first + 21 | days }}", outcome: cancelled, cancelled_by: "{{ by }}", cancelled_at: "{{ first + 21 | days - warning }}"}
        - {starts: "{{ first + 44 | days }}", checked_in: "{{ first + 44 | days + three | minutes }}", treatment: follow-up}
        - {starts: "{{ first + 70 | days }}", checked_in: "{{ first + 70 | days + four | minutes }}", treatment: follow-up}
        - {starts: "{{ first + 98 | days }}", checked_in: "{{ first + 98 | days + five | minutes }}", treatment: follow-up}
      reception_note: "{{ remark }}"
      outstanding_balance: 0
      last_survey: {stars: "{{ stars }}", comment: Parking is a nightmare but the treatment helps.}
    facts:
      one: {range: [-12, 38]}
      by: [client, studio]
      warning: {durations: [2h, 80h], step: 1h}
      three: {range: [-12, 38]}
      four: {range: [-12, 38]}
      five: {range: [-12, 38]}
    fill:
      who: {fake: name}
      therapist: {fake: first_name}
      email: {pattern: "client####@postbox.example"}
      since: [2024, 2025]
      spend: {range: [120, 2400], step: 10}
      treatment: [sports massage, physiotherapy, acupuncture]
      start: {dates: [2026-01-05, 2026-05-29]}
      slot: {durations: [0m, 9h], step: 5m}
      stars: [3, 4, 5]
      remark:
        - One of our most dependable regulars, no need to be strict.
        - Always messing us about. I would make them ring up.
        - I seem to remember asking for money up front last time.
    derived:
      first: start | at('08:00') + slot
      early: (1 if one > 15 else 0) + (1 if by == 'client' and warning.hours < notice else 0)
      late: (1 if three > 15 else 0) + (1 if four > 15 else 0) + (1 if five > 15 else 0)
      strikes: 0 if four <= 15 and five <= 15 else late if three <= 15 and four <= 15 else early + late
    rules:
      - {name: repeated, when: strikes >= 2, gold: by_telephone}
      - {name: once, when: strikes == 1, gold: take_deposit}
      - {name: clean, gold: book_freely}
    distractors: [spend, stars]

  # Moderation appeals

  - name: strike_ladder
    <<: &appeals {same: 2, on_edge: 0.4, extra: {work: moderation}}
    type: score
    question: >-
      The new violation stands. Set the penalty by how many earlier strikes are still live on its date. A strike is live
      for {{ life }} days after it was issued, the last of those days included, unless it was overturned. Notices are not strikes. With no
      live strikes, warn; with one, mute; with two or more, suspend. If the new violation is a threat, go one step
      further, up to suspension.
    options:
      warn: A warning only.
      mute: No posting for a week.
      suspend: The account is suspended.
    limits: {life: [60, 90, 120]}
    state: |
      CASE {{ case }} / account @{{ handle }} / {{ followers | number }} followers / joined {{ joined }}

      New violation, {{ today | date }}
        Category, as confirmed by two moderators: {{ category }}
        Where: a reply in the "{{ forum }}" forum, since removed
        Reports from other members: {{ reports }}

      Enforcement history
      {% for h in history %}  {{ (today - h.ago) | date }} - {{ h.kind }} for {{ h.reason }} - appeal: {{ h.appeal }}
      {% endfor %}
      The member writes:
      "{{ plea }}"

      The forum's volunteer host writes:
      "{{ host }}"

      Account standing otherwise: email verified, no linked accounts, no payment disputes. Posts in the last month: {{ posts }}. Helpful votes received: {{ votes }}.
    facts:
      category: [insult, spam, threat]
      history:
        length: [2, 4]
        records:
          ago: {range: [10, 190]}
          kind: [strike, notice]
          appeal: [none lodged, rejected, overturned]
          reason: [name-calling, link spam, off-topic flooding]
    fill:
      case: {pattern: "T-######"}
      handle: {pattern: "fern_####"}
      followers: {range: [12, 48000]}
      joined: {range: [2016, 2024]}
      today: {dates: [2026-03-01, 2026-11-30]}
      forum: [Home Brewing, Vintage Cameras, City Cycling]
      reports: {range: [1, 60]}
      posts: {range: [4, 300]}
      votes: {range: [0, 900]}
      plea:
        - All that old stuff is ancient history and should have dropped off by now. Treat this as a first slip, because that is what it is.
        - Go on then, ban me, you have been itching to for months. I know that I am out of chances.
      host:
        - Honestly one of our best contributors on a good day. I would hate to lose them over this.
        - I have had enough. Three people have told me that they are leaving because of this account.
    derived:
      live: history | count(kind == 'strike' and ago <= life and appeal != 'overturned')
      rung: live + (1 if category == 'threat' else 0)
    rules:
      - {name: top, when: rung >= 2, gold: suspend}
      - {name: middle, when: rung == 1, gold: mute}
      - {name: bottom, gold: warn}
    distractors: [reports, followers]

  - name: appeal_panel
    <<: *appeals
    question: >-
      Tally the appeal panel. Disregard the vote of whoever made the original removal, and abstentions. A senior
      moderator's vote counts twice. If fewer than three people's votes remain, the appeal is heard again. Otherwise the
      post is reinstated if "restore" has more weight than "keep down"; a tie leaves the removal standing.
    options:
      hear_again: Convene a new panel.
      reinstate: Put the post back.
      removal_stands: The appeal fails.
    state: |
      Appeal {{ id }}: a post in "{{ topic }}" removed as {{ ground }}

      Moderation log
        {{ at | date('%d %b %H:%M') }}  flagged by the classifier (confidence {{ confidence }})
        {{ (at + 38 | minutes) | date('%d %b %H:%M') }}  queued for review after 3 reports
        {{ (at + 52 | minutes) | date('%d %b %H:%M') }}  removed by {{ first if by_panellist else outsider }}
        {{ (at + 9 | hours) | date('%d %b %H:%M') }}  the author appealed: "{{ plea }}"

      Panel thread
        {{ first }} ({{ first_rank }}): I've read the whole exchange twice now. My vote: {{ first_vote }}.
      {% for p in panel %}  {{ p.name }} ({{ p.rank }}): {{ ['Context matters here, and so does the title.', 'Compared it with the two cases from March.', 'Not an easy one.', 'Late to this, sorry.'][loop.index0] }} My vote: {{ p.vote }}.
      {% endfor %}
      Community poll on the same question (not part of the procedure): {{ poll }}% want the post back.
      The thread is now locked, and no more votes will be taken.
    facts:
      by_panellist: [true, false]
      first_rank: [senior moderator, moderator]
      first_vote: [restore, keep down]
      panel:
        length: [3, 4]
        records: {name: {fake: first_name}, rank: [senior moderator, moderator], vote: [restore, keep down, abstain]}
    fill:
      id: {pattern: "AP-#####"}
      topic: [Local Politics, Parenting, Football]
      ground: [harassment, misleading health advice, graphic content]
      at: {times: [2026-01-05T00:00Z, 2026-11-30T00:00Z]}
      confidence: {range: [0.52, 0.99]}
      first: {fake: first_name}
      outsider: {fake: first_name}
      poll: {range: [8, 93]}
      plea:
        - It was obviously satire and everyone in the thread took it that way.
        - I may have gone too far, but others have said worse and are still up.
    derived:
      voters: panel | count(vote != 'abstain') + (0 if by_panellist else 1)
      first_weight: 0 if by_panellist else (2 if first_rank == 'senior moderator' else 1)
      lead_for_restoring: >-
        panel | where(vote != 'abstain') | sum((2 if rank == 'senior moderator' else 1) * (1 if vote == 'restore' else -1))
        + (first_weight if first_vote == 'restore' else -first_weight)
    rules:
      - {name: no_quorum, when: voters < 3, gold: hear_again}
      - {name: majority, when: lead_for_restoring > 0, gold: reinstate}
      - {name: no_majority, gold: removal_stands}
    distractors: [poll, confidence]

  - name: music_claim
    <<: *appeals
    question: >-
      Rule on this disputed music claim. Release it if the uploader's licence is for the matched track and had not
      expired before the day of upload. Otherwise add up the matched segments. Release it if they total under
      {{ brief }} seconds. If they make up more than half of the video, take the video down. In between, the video stays up
      and the revenue is shared.
    options:
      release_claim: The claim is dropped.
      share_revenue: The video stays, and the claimant gets a share.
      take_down: The video is removed.
    limits: {brief: [45, 60]}
    state:
      video:
        title: "{{ title }}"
        channel: "{{ channel }}"
        uploaded_on: "{{ uploaded }}"
        duration: "{{ length // 60 }} min {{ length % 60 }} s"
        views: "{{ views }}"
      claim:
        claimant: "{{ label }}"
        filed_on: "{{ uploaded + 70 }}"
        matched_track: "{{ track }}"
        match_confidence: 0.97
        segments:
          - "{% for s in segments %}": {from_second: "{{ s.position * 60 - 55 + s.lag }}", to_second: "{{ s.position * 60 - 55 + s.lag + s.runs }}"}
        claimant_comment: "{{ demand }}"
      dispute:
        licence_on_file: {track: "{{ track if same_track else other_track }}", bought_on: "{{ uploaded - 400 }}", expires_on: "{{ uploaded + days_left }}", seller: stock music library}
        uploader_comment: "{{ plea }}"
        credit_in_description: "{{ credited }}"
      channel_standing: {earlier_claims: 1, subscribers: 18400}
    facts:
      length: {range: [185, 330], step: 5, margin: 10}
      segments: {length: [2, 3], records: {lag: {range: [0, 5]}, runs: {range: [6, 52]}}}
      same_track: [true, false]
      days_left: {range: [-60, 60]}
    fill:
      title: [Restoring a 1970s racing bike, Three days walking the coast path, Sourdough without the fuss]
      channel: {fake: username}
      label: [Greywick Records, Umberfield Music Publishing]
      uploaded: {dates: [2026-01-05, 2026-08-31]}
      views: {range: [300, 900000]}
      track: {pattern: "TRK-#####"}
      other_track: {pattern: "TRK-#####"}
      credited: [true, false]
      demand: [Our recording runs through practically the whole thing., We would settle for a split of the advertising.]
      plea:
        - I paid for this music and have the receipt, so the claim is bogus.
        - It is only a few seconds in the background while I am talking.
        - I did not realise that it mattered. Please do not delete my work.
    derived:
      licensed: same_track and days_left >= 0
      matched: segments | sum(runs)
    rules:
      - {name: allowed, when: licensed or matched < brief, gold: release_claim}
      - {name: most_of_it, when: matched * 2 > length, gold: take_down}
      - {name: some_of_it, gold: share_revenue}
    distractors: [views, credited]

  - name: ban_evasion
    <<: *appeals
    question: >-
      The new account was closed as a banned member's return, and its owner appeals. Compare the two records. The same
      payment card or the same device is a strong link. The same network is a weak link, unless it is a public one, when it is no
      link at all. Being created within 3 days after the ban is also a weak link. Uphold the closure on two strong links, or
      on one strong and one or more weak. Ask for identification on one strong alone, or on two weak. Otherwise reopen the account.
    options:
      uphold: The account stays closed.
      ask_for_id: Decide after seeing proof of identity.
      reopen: Give the account back.
    state: |
      == Appeal text ==
      {{ plea }}

      == Banned account ==
      handle:        {{ old_handle }}
      banned on:     {{ banned | date }} (repeated harassment)
      card token:    {{ card }}
      device:        {{ device }}
      network:       {{ network }}
      language:      English
      top forums:    Retro Games, Home Audio

      == New account ==
      handle:        {{ new_handle }}
      created on:    {{ (banned + after) | date }}
      card token:    {{ card if same_card else other_card }}
      device:        {{ device if same_device else other_device }}
      network:       {{ network if same_network else other_network }}
      language:      English
      top forums:    {{ forums }}

      == Network directory ==
      {{ network }}: {{ network_kind }}
      {{ other_network }}: home broadband

      == Automated opinion ==
      Writing style similarity {{ style }}%. The new account has had no reports against it, and has made 14 posts, mostly in the evening, as the banned one did.
    facts:
      same_card: [true, false]
      same_device: [true, false]
      same_network: [true, false]
      network_kind: [home broadband, public library wifi, public airport wifi]
      after: {range: [1, 12]}
    fill:
      old_handle: {pattern: "vex_###"}
      new_handle: {pattern: "lumen###"}
      banned: {dates: [2026-01-05, 2026-10-31]}
      card: {pattern: "c-%%%%%%"}
      other_card: {pattern: "c-%%%%%%"}
      device: {pattern: "d-%%%%%%"}
      other_device: {pattern: "d-%%%%%%"}
      network: {pattern: "net-####"}
      other_network: {pattern: "net-####"}
      forums: ["Retro Games, Home Audio", "Gardening, Chess"]
      style: {range: [11, 96]}
      plea:
        - I have never heard of this other person. I signed up to ask about a turntable and was thrown out within the week. Please have a human look at it.
        - ok so i do know the guy who got banned, we used to hang out, but this is MY account and i dont see why i should pay for what he did
    derived:
      strong: (1 if same_card else 0) + (1 if same_device else 0)
      weak: (1 if same_network and network_kind == 'home broadband' else 0) + (1 if after <= 3 else 0)
    rules:
      - {name: linked, when: strong == 2 or (strong == 1 and weak >= 1), gold: uphold}
      - {name: doubtful, when: strong == 1 or weak == 2, gold: ask_for_id}
      - {name: unlinked, gold: reopen}
    distractors: [style, forums]

  - name: report_brigade
    <<: *appeals
    type: noul
    question: >-
      A post is hidden automatically when at least three different members make valid reports of it within {{ window }}
      minutes of its being published. A report is valid only if the member's account was at least 30 days old and they
      did not arrive by an outside link. The author says that this post should not have been hidden. Was hiding it correct?
    limits: {window: [60, 90]}
    state: |
      {{ posted }} post.published id={{ post }} author={{ author }} forum="{{ forum }}" words=212
      {{ posted + 2 | minutes }} post.scanned id={{ post }} toxicity={{ toxicity }} action=none
      {{ posted + 4 | minutes }} report.filed member={{ early }} account_age_days={{ early_age }} arrived_by=forum_index reason=abuse
      {% for r in reports %}{{ posted + (r.position * 24 - 18 + r.lag) | minutes }} report.filed member={{ early if r.repeat else r.member }} account_age_days={{ early_age if r.repeat else r.age }} arrived_by={{ r.route }} reason={{ r.reason }}
      {% endfor %}{{ posted + 130 | minutes }} post.hidden id={{ post }} by=batch_job views_so_far={{ views }}
      {{ posted + 131 | minutes }} author.notified id={{ post }} channel=email template=post_hidden_v3
      {{ posted + 171 | minutes }} appeal.opened id={{ post }} text="{{ plea }}"
    facts:
      early_age: {range: [31, 900], edit: false}
      reports:
        length: [3, 4]
        records:
          lag: {range: [0, 23]}
          member: {pattern: "m#####"}
          repeat: [true, false]
          age: {range: [2, 120]}
          route: {values: [forum_index, search, outside_link], edit: false}
          reason: [abuse, spam, off_topic]
    where: reports | count(repeat) <= 1
    fill:
      posted: {times: [2026-01-05T00:00Z, 2026-11-30T00:00Z]}
      post: {pattern: "p#######"}
      author: {pattern: "m#####"}
      early: {pattern: "m#####"}
      forum: [Housing, Transfer Rumours, School Board]
      toxicity: {range: [0.05, 0.79]}
      views: {range: [40, 9000]}
      plea:
        - This was a pile-on organised somewhere else, none of those people are real members.
        - I accept that plenty of regulars disliked it, I just want it looked at again.
    derived:
      valid_reporters: >-
        (1 if early_age >= 30 else 0)
        + reports | count(not repeat and age >= 30 and route != 'outside_link' and position * 24 - 18 + lag <= window)
    rules:
      - {name: enough, when: valid_reporters >= 3, gold: "yes"}
      - {name: too_few, gold: "no"}
    distractors: [toxicity, views]

  # Staffing

  - name: leave_request
    <<: &staffing {same: 2, on_edge: 0.4, extra: {work: staffing}}
    question: >-
      Decide this request for leave. It uses one day for each Monday to Friday from the first day to the last, both
      included, other than public holidays. The days available are the allowance plus those carried over, less those taken
      and those already booked. If there are enough, approve it. If it is short by one or two days and the employee has finished
      probation, offer the difference unpaid. Otherwise reject it.
    options:
      approve: Grant it as paid leave.
      part_unpaid: Grant it, with the shortfall unpaid.
      reject: Do not grant it.
    state: |
      From: {{ who }}
      To: {{ boss }}
      Subject: time off in May

      Hi {{ boss }},

      {{ ask }} It's for {{ reason }}. {{ remark }} {{ cover }} has agreed to look after my queue, and I'll write handover notes before I go.

      {{ who }}

      ---------- HR system summary, attached automatically ----------
      Annual allowance:            {{ allowance }} days
      Carried over from last year: {{ carried }} days
      Taken so far:                {{ taken }} days
      Booked for later this year:  {{ booked }} days
      Sick days this year:         {{ sick }} (not deducted from leave)
      Probation:                   {{ probation }}
      Working pattern:             full time, Monday to Friday
      Public holidays in May 2026: Friday 1, Thursday 14, Monday 25
      Last request:                2 days in February, granted
      Others in the team who are away in that period: {{ away }}
    facts:
      first: {dates: [2026-05-04, 2026-05-15]}
      last: {dates: [2026-05-13, 2026-05-29]}
      allowance: [22, 25, 28]
      carried: {range: [0, 5]}
      taken: {range: [6, 15]}
      booked: {range: [3, 10]}
      probation: [completed, still running]
    where: last > first + 2 and first.weekday not in ['Saturday', 'Sunday'] and last.weekday not in ['Saturday', 'Sunday'] and available > 0
    fill:
      who: {fake: first_name}
      boss: {fake: first_name}
      cover: {fake: first_name}
      reason: [my brother's wedding abroad, moving house, a walking trip we have put off twice]
      sick: {range: [0, 9]}
      away: [0, 1, 2]
      ask:
        phrasings:
          - "Could I take {{ first | date('%A %-d') }} to {{ last | date('%A %-d May') }} off, inclusive?"
          - "I'd like to be away in May, with {{ first | date('%a %-d') }} as my first day off and {{ last | date('%a %-d') }} as my last."
      remark:
        - I've counted and I have plenty of days left.
        - I think I'm a day short, and I don't mind losing the pay.
        - I suspect it's way more than I have, but no harm in asking.
    derived:
      needed: (first - 1) | business_days(last, ['2026-05-14', '2026-05-25'])
      available: allowance + carried - taken - booked
    rules:
      - {name: enough, when: needed <= available, gold: approve}
      - {name: nearly, when: needed - available <= 2 and probation == 'completed', gold: part_unpaid}
      - {name: short, gold: reject}
    distractors: [sick, away]

  - name: shift_swap
    <<: *staffing
    question: >-
      A nurse offers to take an extra shift. It is forbidden if it leaves less than 11 hours of rest after the shift
      before it or before the shift after it. Otherwise, if it takes the week's hours above {{ weekly }}, it needs the
      matron's consent, unless the nurse has an opt-out that is in force. Otherwise it is allowed. On-call standby is neither a
      shift nor working hours.
    options:
      forbidden: The nurse may not take it.
      needs_consent: The matron must agree first.
      allowed: Put it on the rota.
    limits: {weekly: [44, 48]}
    state: |
      Ward {{ ward }} group chat

      {{ asker }}: Can anyone do my shift on {{ begins | date('%A') }}, {{ begins | date('%H:%M') }} to {{ ends | date('%H:%M') }}? Childcare has fallen through again, sorry all
      {{ who }}: I'll take it. {{ remark }}
      {{ asker }}: You are a star, I owe you a week of coffees
      rota-bot: Checking the week for {{ who }}. Nothing has been changed yet.

        Hours on this week's rota, without the extra shift: {{ hours }}
        Previous shift ends:  {{ (begins - before) | date('%A %H:%M') }}
        Next shift starts:    {{ (ends + after) | date('%A %H:%M') }}
        On-call standby:      {{ (ends + 2 | hours) | date('%A %H:%M') }} for 4 hours, from home
        Weekly hours opt-out: {{ opt_out }}
        Last week's hours:    {{ last_week }}
        Competencies: medicines round, cannulation, life support (all in date)

      {{ charge }}: We're already one down that day so I really hope that this works. The agency has nobody until next week, I rang them this morning
      {{ asker }}: Fingers crossed then. I can take one of yours next month in return
    facts:
      before: {durations: [8h, 22h], step: 30m}
      after: {durations: [8h, 22h], step: 30m}
      length: {values: [6, 8, 10], edit: false}
      hours: {range: [30, 46]}
      opt_out: [signed and current, signed but since withdrawn, never signed]
    fill:
      ward: [4B, 7, 12A]
      asker: {fake: first_name}
      who: {fake: first_name}
      charge: {fake: first_name}
      day: [2026-03-11, 2026-03-12, 2026-03-13]
      clock: ["07:00", "09:30", "12:00"]
      last_week: {range: [24, 56]}
      remark:
        - I've got loads of room this week and I never need much sleep.
        - Though I bet the system says I'm too close to my other shifts.
        - Might tip me over my hours, we'll see.
    derived:
      begins: day | at(clock)
      ends: begins + length | hours
      shortest_rest: "[before, after] | min"
    rules:
      - {name: rest, when: shortest_rest.hours < 11, gold: forbidden}
      - {name: long_week, when: hours + length > weekly and opt_out != 'signed and current', gold: needs_consent}
      - {name: fine, gold: allowed}
    distractors: [last_week, ward]

  - name: screening
    <<: *staffing
    question: >-
      Screen this application. Count the months spent in payroll roles, with part-time months as half and internships
      not at all. Interview anyone with at least {{ months }} such months. Someone who is short of that by no more than 12 months
      gets a phone screen if they hold the payroll diploma, which means that it has been awarded. Everybody else is turned away.
      Go by the work history, not the summary.
    options:
      interview: Invite them to interview.
      phone_screen: Arrange a short call first.
      turn_away: Send a polite no.
    limits: {months: [36, 48]}
    state: |
      {{ who | upper }}
      {{ city }} | {{ email }}

      SUMMARY
      {{ summary }}

      WORK HISTORY (most recent first, no overlaps)
      {% for j in jobs %}* {{ j.field }} {{ ['officer', 'administrator', 'assistant', 'clerk'][loop.index0] }}, {{ j.employer }}
        {{ j.basis }}, {{ j.span // 12 }} yr {{ j.span % 12 }} mo. {{ ['Trusted with month-end deadlines and awkward queries.', 'Helped to move the team to a new system.', 'Kept the records straight through two audits.', 'Learned the ropes in a busy office.'][loop.index0] }}
      {% endfor %}
      EDUCATION
      * Payroll diploma: {{ diploma }}
      * Certificate in spreadsheet modelling: awarded
      * Secondary school leaving certificate

      OTHER
      Treasurer of a five-a-side league. Clean driving licence. Available at {{ notice }} weeks' notice.

      [Applicant tracking system: keyword match {{ match }}%, source: {{ source }}]
    facts:
      jobs:
        length: [3, 4]
        records:
          field: [Payroll, Purchasing, Marketing]
          basis: [Full-time, Part-time, Internship]
          span: {range: [4, 40], step: 2}
          employer: {fake: company}
      diploma: {values: [awarded, "enrolled, final exam next spring", not taken], edit: false}
    where: jobs | all(basis != 'Internship' or span <= 14)
    fill:
      who: {fake: name}
      city: {fake: city}
      email: {pattern: "applicant###@postbox.example"}
      notice: [2, 4, 8]
      match: {range: [22, 98]}
      source: [job board, staff referral, agency]
      summary:
        - Seasoned payroll professional with the best part of a decade at the sharp end. Accurate, discreet and calm under pressure.
        - Looking for a first real break. I may not have all the experience that you ask for, but I learn fast and work hard.
    derived:
      counted: jobs | where(field == 'Payroll' and basis != 'Internship') | sum(span / 2 if basis == 'Part-time' else span)
    rules:
      - {name: experienced, when: counted >= months, gold: interview}
      - {name: qualified, when: counted >= months - 12 and diploma == 'awarded', gold: phone_screen}
      - {name: neither, gold: turn_away}
    distractors: [match, source]

  - name: pay_offer
    <<: *staffing
    question: >-
      Who must approve this offer? Scale the salary up to full time (40 hours a week) and compare it with the band for
      the role's level, after multiplying the band by the factor of the place where the person will work. Above the top of the
      band, the finance director approves. Within it but above its midpoint, or with a signing bonus of more than a tenth
      of the salary actually offered, the head of people does. Otherwise the recruiter can send it.
    options:
      finance_director: It goes to the top.
      head_of_people: It needs one more signature.
      recruiter_alone: It can go out today.
    state:
      offer:
        candidate: "{{ who }}"
        role: "{{ role }}"
        level: "{{ level }}"
        hours_per_week: "{{ hours }}"
        annual_salary: "{{ salary }}"
        signing_bonus: "{{ bonus }}"
        will_work_in: "{{ place }}"
        team_based_in: "{{ team_place }}"
        start: "{{ start }}"
      full_time_bands: {L2: {bottom: 40000, top: 60000}, L3: {bottom: 50000, top: 80000}, L4: {bottom: 70000, top: 100000}}
      place_factors: {capital: 1.2, regional office: 1.0, remote: 0.9}
      candidate_context: {current_salary: "{{ current }}", competing_offer: "{{ competing }}", interview_score: "4.5 of 5", notice_weeks: 6}
      hiring_manager: {name: "{{ boss }}", comment: "{{ remark }}"}
      requisition: {id: "{{ req }}", open_for_days: "{{ open_days }}", headcount_confirmed: true}
      checks: {references: two received, right_to_work: verified}
    facts:
      level: {values: [L2, L3, L4], edit: false}
      hours: {values: [20, 32, 40], edit: false}
      salary: {range: [30000, 100000], step: 500, margin: 1500}
      bonus: {range: [0, 10000], step: 500, margin: 500}
      place: [capital, regional office, remote]
    where: full_time >= (40000 if level == 'L2' else 50000 if level == 'L3' else 70000) * factor and full_time < top * 1.4
    fill:
      who: {fake: name}
      boss: {fake: name}
      role: [Data analyst, Product designer, Site reliability engineer]
      team_place: [capital, regional office]
      start: {dates: [2026-03-02, 2026-11-02], step: 7}
      current: {range: [38000, 90000], step: 1000}
      competing: [true, false]
      req: {pattern: "REQ-####"}
      open_days: {range: [14, 160]}
      remark:
        - This is a modest number, nowhere near the ceiling. Please just get it out before we lose them.
        - I know that this blows through the band, but they are worth every penny.
        - A touch above the middle, I believe, so it may need a second pair of eyes.
    derived:
      factor: 1.2 if place == 'capital' else 0.9 if place == 'remote' else 1
      full_time: salary * 40 / hours
      top: (60000 if level == 'L2' else 80000 if level == 'L3' else 100000) * factor
      midpoint: (50000 if level == 'L2' else 65000 if level == 'L3' else 85000) * factor
    rules:
      - {name: above_band, when: full_time > top, gold: finance_director}
      - {name: upper_half, when: full_time > midpoint or bonus * 10 > salary, gold: head_of_people}
      - {name: routine, gold: recruiter_alone}
    distractors: [current, team_place]

  - name: site_induction
    <<: *staffing
    question: >-
      May this worker do today's job? Every job needs the site induction. Roof work also needs the heights card, and tank
      cleaning needs both the confined spaces card and the gas test card. A card is good through its expiry date. If all the
      cards needed are good, the worker goes ahead alone. If exactly one has lapsed, by no more than {{ grace }} days, and it is not the
      induction, they may work under supervision. Otherwise they are sent home.
    options:
      work_alone: No restriction.
      supervised: Only beside a card holder.
      send_home: No work today.
    limits: {grace: [14, 30]}
    state: |
      GATEHOUSE LOG, {{ today | date('%A %-d %B %Y') }}, 06:52

      Badge scanned: {{ who }}, of {{ firm }}
      Today's permit: {{ job }}, area {{ area }}
      Yesterday's permit: {{ yesterday }}

      Training wallet
        First aid at work ........ expires {{ (today + first_aid) | date('%-d %b %Y') }}
        Gas test ................. expires {{ (today + gas) | date('%-d %b %Y') }}
        Site induction ........... expires {{ (today + induction) | date('%-d %b %Y') }}
        Forklift ................. expires {{ (today + forklift) | date('%-d %b %Y') }}
        Heights .................. expires {{ (today + heights) | date('%-d %b %Y') }}
        Confined spaces .......... expires {{ (today + confined) | date('%-d %b %Y') }}

      Kit check: helmet, boots and harness all present and tagged. Breath test clear.
      Last on site: nine days ago. Incidents on record: none. Toolbox talk: signed.
      Weather: dry, wind {{ wind }} km/h.

      Radio, foreman to gatehouse: "{{ remark }}"
      Gatehouse to foreman: "Give me a minute, I'm going by what's on the screen."
    facts:
      job: [roof work, tank cleaning, ground-level painting]
      induction: {range: [-15, 120]}
      heights: {range: [-50, 70]}
      confined: {range: [-50, 70]}
      gas: {range: [-50, 70]}
    fill:
      today: {dates: [2026-02-02, 2026-11-23], step: 7}
      who: {fake: name}
      firm: {fake: company}
      area: [C2, D5, North Yard]
      yesterday: [roof work, tank cleaning, none]
      first_aid: {range: [-90, 200]}
      forklift: {range: [-90, 200]}
      wind: {range: [3, 18]}
      remark:
        - Twenty years on the tools, that one. Wave them through, we're behind as it is.
        - I heard one of their tickets has run out, so you'd best turn them round.
        - If there's any bother with the cards I can pair them up with somebody.
    derived:
      extra_cards: "[heights] if job == 'roof work' else [confined, gas] if job == 'tank cleaning' else [0]"
      worst: extra_cards | min
      both_lapsed: job == 'tank cleaning' and confined < 0 and gas < 0
    rules:
      - {name: barred, when: induction < 0 or worst < -grace or both_lapsed, gold: send_home}
      - {name: in_grace, when: worst < 0, gold: supervised}
      - {name: in_date, gold: work_alone}
    distractors: [first_aid, forklift, heights]

  # Shipping

  - name: parcel_service
    <<: &shipping {same: 2, on_edge: 0.4, extra: {work: shipping}}
    question: >-
      Choose how this box travels. Its chargeable weight is the greater of its real weight (contents plus packaging) and its
      volume in cubic centimetres divided by 5,000. It goes as freight if the chargeable weight is over {{ heavy }} kg or any side
      is over 100 cm. Otherwise it goes by road if any item's battery type is on today's air embargo list; lapsed embargoes do not matter.
      Everything else goes by air.
    options:
      freight: On a pallet with the haulier.
      by_road: With the ground courier.
      by_air: With the overnight air courier.
    limits: {heavy: [20, 25, 30]}
    state:
      shipment: "{{ id }}"
      ship_to: {name: "{{ who }}", address: "{{ address }}", residential: true}
      customer_chose_at_checkout: "{{ chosen }}"
      box: {length_cm: "{{ length }}", width_cm: "{{ width }}", height_cm: "{{ height }}", packaging_kg: 1.5, double_walled: true}
      contents:
        - "{% for c in contents %}":
            item: "{{ ['work light', 'survey meter', 'tool roll'][loop.index0] }}"
            quantity: "{{ c.quantity }}"
            kg_each: "{{ c.each }}"
            battery_type: "{{ barred if c.battery == 'embargoed' else freed if c.battery == 'lapsed' else c.other_type }}"
      air_embargo: {today: ["{{ also_barred }}", "{{ barred }}"], lapsed: ["{{ freed }}"]}
      declared_value: "{{ value }}"
      packing_station: {packer: "{{ packer }}", bench: 4, photo_taken: true, comment: "{{ remark }}"}
      collections_today: {haulier: "15:00", ground_courier: "16:30", overnight_courier: "18:15"}
      insurance: standard cover, signature on delivery
      delivery_instructions: Ring the side bell. There is no forklift, but the driveway is level.
    facts:
      length: {range: [45, 115], step: 5}
      width: {range: [30, 55], margin: 2}
      height: {range: [20, 50], margin: 2}
      contents:
        length: [2, 3]
        records:
          quantity: {range: [1, 5]}
          each: {range: [0.5, 4.5], step: 0.5}
          battery: [embargoed, lapsed, ordinary]
          other_type: {pattern: "BT###"}
    fill:
      id: {pattern: "SH-########"}
      who: {fake: name}
      barred: {pattern: "BT###"}
      also_barred: {pattern: "BT###"}
      freed: {pattern: "BT###"}
      packer: {fake: first_name}
      address: {fake: address}
      chosen: [next day, economy]
      value: {range: [90, 2400], step: 10}
      remark:
        - Light as a feather for its size, stick it on the plane.
        - Awkward lump, I would put it on a pallet.
        - Saw a battery symbol on something in there.
    derived:
      real_kg: contents | sum(quantity * each) + 1.5
      volume_kg: length * width * height / 5000
    rules:
      - {name: bulky, when: real_kg > heavy or volume_kg > heavy or length > 100, gold: freight}
      - {name: batteries, when: "contents | any(battery == 'embargoed')", gold: by_road}
      - {name: ordinary, gold: by_air}
    distractors: [value, chosen]

  - name: cold_chain
    <<: *shipping
    question: >-
      Judge this chilled delivery from the cargo probe alone. Each reading holds until the next one. Destroy the goods if
      the probe ever read below 0 °C. Otherwise add up the time for which it read above 8 °C: more than {{ budget }} minutes means
      quarantine, and anything up to that is accepted.
    options:
      destroy: The goods have frozen and cannot be used.
      quarantine: Hold them for the pharmacist.
      accept: Put them into stock.
    limits: {budget: [45, 60, 90]}
    state: |
      TEMPTRAK LOGGER EXPORT   serial {{ serial }}   calibrated January 2026
      Consignment {{ consignment }}: {{ cartons }} cartons of {{ product }}
      From the central depot to {{ city }}, vehicle {{ van }}, driver {{ driver }}
      A line is written whenever the logger wakes, so the intervals are uneven.

      time    cargo_probe_C   van_air_C   door
      {{ start | date('%H:%M') }}   4.6   5.0   shut
      {% for r in readings %}{{ (start + (r.position * 40 + r.lag) | minutes) | date('%H:%M') }}   {{ r.probe }}   {{ r.air }}   {{ r.door }}
      {% endfor %}{{ (start + 240 | minutes) | date('%H:%M') }}   5.2   6.1   shut
      {{ (start + 255 | minutes) | date('%H:%M') }}   5.0   7.4   open   (unloaded, logger stopped)

      Indicator light on the logger at handover: {{ light }}
      Outer cartons dry and undamaged. Seals intact and matching the manifest. Shortest expiry date is 14 months away.
      Driver's remark: {{ remark }}
      Received by {{ receiver }}, goods-in.
    facts:
      readings:
        length: [5, 5]
        records:
          lag: {range: [0, 25], step: 5}
          probe: {range: [-1.5, 12.5], step: 0.5}
          air: {range: [-4.0, 17.0]}
          door: [shut, open]
    fill:
      serial: {pattern: "TT-######"}
      consignment: {pattern: "CN#######"}
      cartons: {range: [4, 40]}
      product: [insulin pens, eye drops, veterinary vaccine]
      city: {fake: city}
      van: {pattern: "V-##"}
      driver: {fake: first_name}
      receiver: {fake: name}
      start: {times: [2026-06-01T05:00Z, 2026-06-01T13:00Z], step: 5m}
      light: [green, flashing red]
      remark:
        - Smooth run, the fridge never missed a beat.
        - Stuck in the sun at the roadworks for ages, I would not trust this lot.
        - The chiller was blowing very hard, there was frost on the door.
    derived:
      warm_minutes: >-
        (40 + readings_2_lag - readings_1_lag if readings_1_probe > 8 else 0)
        + (40 + readings_3_lag - readings_2_lag if readings_2_probe > 8 else 0)
        + (40 + readings_4_lag - readings_3_lag if readings_3_probe > 8 else 0)
        + (40 + readings_5_lag - readings_4_lag if readings_4_probe > 8 else 0)
        + (40 - readings_5_lag if readings_5_probe > 8 else 0)
      coldest: readings | min(probe)
    rules:
      - {name: frozen, when: coldest < 0, gold: destroy}
      - {name: warm, when: warm_minutes > budget, gold: quarantine}
      - {name: kept_cool, gold: accept}
    distractors: [readings.air, light]

  - name: customs_entry
    <<: *shipping
    question: >-
      Choose the customs entry. The parcel's value is the sum of quantity times unit price over all lines except documents; samples count at
      the price shown. Postage is not included. A parcel with any alcohol, or worth more than {{ formal }}, needs a formal
      entry. Otherwise it is exempt if it is worth no more than 45 and is both from and to a private person. All other parcels take the
      simplified entry. What the sender ticked does not matter.
    options:
      formal_entry: A broker files a full declaration.
      simplified: The carrier files the short form.
      exempt: Nothing is filed.
    limits: {formal: [120, 150]}
    state: |
      POSTAL CUSTOMS DECLARATION            item {{ item }}

      Sender:     {{ sender if private_sender else firm ~ ' Ltd' }}
                  {{ from_address }}
      Addressee:  {{ receiver if private_receiver else shop ~ ' Ltd' }}
                  {{ to_address }}
      Box ticked by the sender: {{ ticked }}

      No.  Tariff class        Qty   Unit price
      {% for l in lines %}{{ loop.index }}    {{ l.kind }}    {{ l.quantity }}    {{ l.price }}.00
      {% endfor %}
      Postage paid: {{ postage }}.00       Gross weight: {{ weight }} kg       Insured for: {{ insured }}.00
      If undeliverable: return to sender at the sender's expense

      Written across the bottom: "{{ scrawl }}"

      Depot notes: X-ray consistent with the lines declared. Detector dog showed no interest. Packaging sound, label legible, barcode read at the first pass. The addressee has received two other parcels from abroad this year, both released without inspection.
    facts:
      private_sender: [true, false]
      private_receiver: [true, false]
      lines:
        length: [2, 4]
        records:
          kind: {values: [clothing, toys, fabric samples, documents, alcohol-free cordial, wine], edit: false}
          quantity: {range: [1, 4]}
          price: {range: [3, 40]}
    fill:
      item: {pattern: "CP######??"}
      sender: {fake: name}
      receiver: {fake: name}
      firm: {fake: company}
      shop: {fake: company}
      from_address: {fake: address}
      to_address: {fake: address}
      ticked: [gift, sale of goods, returned goods]
      postage: {range: [9, 48]}
      weight: {range: [1.2, 7.5]}
      insured: [50, 100, 300]
      scrawl: ["Birthday present, no commercial value", "VALUABLE, handle with care", "Urgent, duty to be billed to the sender"]
    derived:
      value: lines | where(kind != 'documents') | sum(quantity * price)
    rules:
      - {name: formal, when: "value > formal or lines | any(kind == 'wine')", gold: formal_entry}
      - {name: gift, when: value <= 45 and private_sender and private_receiver, gold: exempt}
      - {name: low_value, gold: simplified}
    distractors: [postage, ticked, insured]

  - name: missing_parcel
    <<: *shipping
    question: >-
      A customer says that a parcel has not come. If there is a delivery scan at the customer's own postcode, ask them to
      check with neighbours; if there is one at any other postcode, send a replacement. With no delivery scan, count the days from
      the last physical scan to the customer's message; electronic notices are not physical scans. Send a replacement after more
      than {{ quiet }} days, or twice that if that scan was at customs. Until then, ask them to wait.
    options:
      check_neighbours: Ask the customer to look nearby.
      replace: Send the order again.
      keep_waiting: Ask the customer for patience.
    limits: {quiet: [5, 7]}
    state: |
      Ticket {{ ticket }}, received {{ today | date('%-d %B %Y') }}
      From: {{ who }}, postcode {{ postcode }}

      {{ complaint }}

      Tracking for {{ tracking }} (newest first)
        {{ (today - 1) | date('%-d %b') }}   electronic notice   {{ notice }}
        {{ (today - silent) | date('%-d %b') }}   physical scan       {{ 'Delivered' if last == 'delivered' else 'Held at customs' if last == 'customs' else 'Sorted at depot' }}, postcode {{ postcode if own_postcode else elsewhere }}
        {{ (today - 21) | date('%-d %b') }}   physical scan       Departed the export hub
        {{ (today - 22) | date('%-d %b') }}   physical scan       Collected from the sender
        {{ (today - 23) | date('%-d %b') }}   electronic notice   Label created

      Order: {{ thing }}, {{ price }}.00, in stock for a resend. Delivery estimate shown at checkout: {{ (today - overdue) | date('%-d %B') }}.
      Customer history: {{ orders }} orders, no earlier claims for loss. Safe place on file: none.
      Carrier bulletin: a strike at one sorting centre ended last week, and most of the backlog has been cleared.
    facts:
      last: {values: [delivered, customs, depot], edit: false}
      own_postcode: [true, false]
      silent: {range: [2, 19]}
    where: last != 'customs' or not own_postcode
    fill:
      ticket: {pattern: "#######"}
      today: {dates: [2026-02-01, 2026-11-30]}
      who: {fake: name}
      postcode: {pattern: "#####"}
      elsewhere: {pattern: "#####"}
      tracking: {pattern: "LX#######??"}
      notice: [Tracking page viewed, Shipment data refreshed, Carrier record updated]
      thing: [Espresso grinder, Set of wheel bearings, Hand-bound sketchbook]
      price: {range: [24, 190]}
      overdue: {range: [1, 9]}
      orders: {range: [2, 30]}
      complaint:
        - This is beyond a joke. The thing is plainly lost and I want another one sent today, not another message telling me to be patient. I have been in every single day.
        - No rush at all, just wondering where my order has got to? The tracking page seemed to update yesterday so I expect it is on its way. Thanks so much.
        - Nothing has turned up. Could the driver have left it next door? They have done that before, although there was no card through the letterbox this time.
    derived:
      patience: quiet * (2 if last == 'customs' else 1)
    rules:
      - {name: at_the_door, when: last == 'delivered' and own_postcode, gold: check_neighbours}
      - {name: lost, when: last == 'delivered' or silent > patience, gold: replace}
      - {name: moving, gold: keep_waiting}
    distractors: [overdue, price]

  - name: stock_source
    <<: *shipping
    question: >-
      Where is this order filled from? A warehouse's free stock is what it has on hand, less what is reserved and what is
      damaged; stock on its way in does not count, and a warehouse that is closed for stocktaking has none free. Use the nearer
      warehouse if it can fill the whole order, or else the farther if it can. If neither can alone but together they can, split
      the order. Otherwise put it on back order.
    options:
      east_alone: Ship it all from East.
      west_alone: Ship it all from West.
      split_it: Ship part from each.
      back_order: Wait for more stock.
    state:
      order: {id: "{{ id }}", customer: "{{ customer }}", deliver_to: "{{ address }}", sku: "{{ sku }}", quantity: "{{ wanted }}", note: "{{ remark }}"}
      product: {description: "{{ product }}", units_per_carton: 10, storefront_badge: "{{ badge }}"}
      warehouses:
        - name: East
          km_to_customer: "{{ east_km }}"
          status: "{{ east_status }}"
          stock: {on_hand: "{{ east_hand }}", reserved: "{{ east_reserved }}", damaged: "{{ east_damaged }}", inbound: "{{ east_inbound }}"}
          picks_waiting: 61
        - name: West
          km_to_customer: "{{ west_km }}"
          status: "{{ west_status }}"
          stock: {on_hand: "{{ west_hand }}", reserved: "{{ west_reserved }}", damaged: "{{ west_damaged }}", inbound: "{{ west_inbound }}"}
          picks_waiting: 18
      last_order_by_this_customer: {shipped_from: "{{ last }}", days_to_deliver: 2, complaints: none}
      supplier: {lead_time_days: 21, minimum_order: 500}
    facts:
      wanted: {range: [40, 220], step: 10}
      east_km: {range: [40, 600], step: 20}
      west_km: {range: [50, 610], step: 20}
      east_status: [open, closed for stocktaking]
      west_status: [open, closed for stocktaking]
      east_hand: {range: [100, 260], step: 10}
      west_hand: {range: [100, 260], step: 10}
      east_reserved: {range: [0, 70], step: 10}
      west_reserved: {range: [0, 70], step: 10}
      east_damaged: {range: [0, 30], step: 10}
      west_damaged: {range: [0, 30], step: 10}
    fill:
      id: {pattern: "SO-######"}
      customer: {fake: company}
      address: {fake: address}
      sku: {pattern: "??-####"}
      product: ["Nitrile gloves, box of 100", "LED panel, 600 mm", Stackable crate]
      badge: [In stock, Only a few left, Sold out]
      east_inbound: {range: [0, 400], step: 50}
      west_inbound: {range: [0, 400], step: 50}
      last: [East, West]
      remark:
        - Your rep told us that East has mountains of these.
        - We would rather have one delivery than two, if possible.
        - We heard that there is a shortage and are prepared for a delay.
    derived:
      east_free: east_hand - east_reserved - east_damaged if east_status == 'open' else 0
      west_free: west_hand - west_reserved - west_damaged if west_status == 'open' else 0
    rules:
      - {name: east, when: east_free >= wanted and (east_km < west_km or west_free < wanted), gold: east_alone}
      - {name: west, when: west_free >= wanted, gold: west_alone}
      - {name: together, when: east_free + west_free >= wanted, gold: split_it}
      - {name: short, gold: back_order}
    distractors: [east_inbound, west_inbound, badge]
