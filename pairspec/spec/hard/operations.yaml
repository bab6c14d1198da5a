# yaml-language-server: $schema=../../schemas/spec.schema.json
family: operations
author: model
# A fact whose edit would swap one telling word for another has `edit: false`: counting words would solve that pair.
templates:
  # Release gates

  - name: canary
    <<: &releases {same: 2, on_edge: 0.4, extra: {work: releases}}
    question: >-
      Decide the next step for this canary by the first rule that applies. Error rate is errors divided by requests.
      1. Revert if the canary's error rate is more than double the baseline's, or a critical alert scoped to the canary
      is firing. 2. Pause if the canary's p95 is more than {{ slack }}% above the baseline's. 3. Keep baking if the
      stage has run for less than {{ bake }} minutes. 4. Otherwise promote. Comments carry no weight.
    options:
      revert: Take the new version out of service.
      pause: Stop the rollout where it is.
      keep_baking: Leave it at this stage for longer.
      promote: Move on to the next stage.
    limits: {slack: [15, 20, 30], bake: [45, 60, 90]}
    state:
      rollout: "{{ rollout }}"
      service: "{{ service }}"
      stage: {name: canary-10, traffic_percent: 10, started_at: "{{ start | zone(tz) }}", previous_stage_minutes: "{{ before }}"}
      evaluated_at: "{{ start + ran }}"
      metrics:
        canary: {requests: "{{ c_requests }}", errors: "{{ c_errors }}", p50_ms: "{{ p50 }}", p95_ms: "{{ c_p95 }}", pods: 3}
        baseline: {requests: "{{ b_requests }}", errors: "{{ b_errors }}", p50_ms: 141, p95_ms: "{{ b_p95 }}", pods: 27}
      alerts:
        - "{% for a in alerts %}":
            {rule: "{{ ['HighMemory', 'QueueDepth', 'PodRestarts'][loop.index0] }}", severity: "{{ a.severity }}", scope: "{{ a.scope }}", state: "{{ a.state }}"}
      comments:
        - {by: "{{ dev }}", text: "{{ remark }}"}
        - {by: deploy-bot, text: "Image digest verified. 412 of 412 pre-release checks passed."}
    facts:
      c_requests: {range: [18000, 24000], edit: false}
      c_errors: {range: [60, 520], margin: 30}
      b_requests: {range: [170000, 210000], edit: false}
      b_errors: {range: [1500, 2200], edit: false}
      c_p95: {range: [380, 640], margin: 15}
      b_p95: {range: [400, 460], edit: false}
      ran: {durations: [10m, 150m]}
      alerts:
        length: [1, 3]
        records: {severity: [critical, warning], scope: [canary, baseline], state: [firing, resolved]}
    fill:
      rollout: {pattern: "ro-%%%%%%"}
      service: [checkout-api, search-gateway, ledger-sync, media-resizer]
      start: {times: [2026-02-02T06:00Z, 2026-06-26T16:00Z]}
      tz: ["+01:00", "-05:00", "+09:00"]
      before: {range: [20, 180]}
      p50: {range: [120, 260]}
      dev: {fake: username}
      remark:
        - The canary has far fewer errors than the baseline, so this looks safe to me.
        - Dashboards feel jumpy today. I would take it out.
        - Marketing needs this at full traffic before their mail goes out.
    derived:
      canary_rate: c_errors / c_requests
      baseline_rate: b_errors / b_requests
      canary_alarm: alerts | any(severity == 'critical' and scope == 'canary' and state == 'firing')
    rules:
      - {name: failing, when: canary_rate > 2 * baseline_rate or canary_alarm, gold: revert}
      - {name: slow, when: c_p95 * 100 > b_p95 * (100 + slack), gold: pause}
      - {name: too_soon, when: ran.minutes < bake, gold: keep_baking}
      - {name: healthy, gold: promote}
    distractors: [before, p50, alerts.state]

  - name: merge_quorum
    <<: *releases
    question: >-
      What should the merge queue do? Only reviews made on the head commit count, and bots' reviews never do. If any
      counting review requests changes, send the pull request back. Otherwise it needs two counting approvals, or three
      when additions plus deletions exceed {{ large }} lines; without them it waits. With them, it lands.
    options:
      send_back: Return it to its author.
      wait: Leave it until more approvals arrive.
      land: Merge it now.
    limits: {large: [400, 500, 800]}
    state: |
      $ forge pr view {{ number }} --reviews
      #{{ number }} {{ title }}
      author: {{ author }}    base: main    labels: {{ label }}
      diff: +{{ added }} -{{ removed }} in {{ files }} files

      commits (oldest first)
        {{ old }}  first pass
        {{ head }}  address feedback, rebase on main (HEAD)

      reviews
      {% for r in reviews %}  {{ r.who }} [{{ r.account }}] {{ r.verdict }} on {{ head if r.current else old }}
      {% endfor %}
      checks
        build          passed   4m12s
        unit           passed   9m40s
        licence-scan   passed   0m31s
        preview        deployed to pr-{{ number }}.preview.example

      conversations: {{ threads }} resolved, 0 open    conflicts with base: none
      linked issue: closes #{{ number - 311 }}, milestone "spring clean-up"

      latest comment, from {{ author }}:
        {{ remark }}
    facts:
      added: {range: [40, 700]}
      removed: {range: [5, 300]}
      reviews:
        length: [3, 5]
        records:
          who: {fake: username}
          account: [member, bot]
          verdict: {values: [APPROVED, CHANGES_REQUESTED, COMMENTED], edit: false}
          current: [true, false]
    fill:
      number: {range: [1200, 9800]}
      title: [Batch the invoice exporter's writes, Replace the retry helper, Move session storage to the new cluster]
      author: {fake: username}
      label: [ready, "urgent, ready", needs-eyes, low-risk]
      files: {range: [3, 40]}
      threads: {range: [2, 19]}
      old: {pattern: "%%%%%%%"}
      head: {pattern: "%%%%%%%"}
      remark:
        - The rebase changed nothing of substance, so the earlier thumbs-up should stand.
        - I expect somebody will want this reworked, I am not proud of the tests.
        - Everyone has seen this by now. Can it go in before the branch cut?
    derived:
      counting: reviews | where(current and account == 'member')
      approvals: counting | count(verdict == 'APPROVED')
      needed: 3 if added + removed > large else 2
    rules:
      - {name: objection, when: "counting | any(verdict == 'CHANGES_REQUESTED')", gold: send_back}
      - {name: short, when: approvals < needed, gold: wait}
      - {name: quorum, gold: land}
    distractors: [files, label, reviews.current]

  - name: freeze_window
    <<: *releases
    question: >-
      May this deployment start? One that ends by the time the freeze begins, counting its estimated duration and then
      its rollback rehearsal, goes ahead. One that would run into the freeze needs the director's waiver if it fixes an
      open incident of severity 1 or 2, and is otherwise rescheduled.
    options:
      go_ahead: It can start as planned.
      needs_waiver: It can start only with the director's waiver.
      reschedule: It has to move to after the freeze.
    state: |
      From: Change Management <ops@{{ domain }}.example>
      Subject: Quarter-end freeze

      All, the production freeze begins at {{ freeze | date('%H:%M UTC on %A %-d %B') }} and lasts four days. Staging is not affected. Last quarter's freeze began two hours late; please do not count on that again.

      The support desk will run with a reduced crew over the same days, so please keep risky work well away from it.

      ---
      From: {{ who }}
      Subject: Re: Quarter-end freeze

      {{ plan }} The runbook estimates {{ length }} minutes, and the rollback rehearsal that follows takes another {{ rehearsal }}. Our fastest run in staging took {{ fastest }} minutes.

      It is the fix for {{ incident }}, which the tracker lists as severity {{ severity }}, status {{ status }}. {{ remark }}

      Thanks,
      {{ who }}
      Payments Platform
    facts:
      lead: {durations: [40m, 6h], step: 5m}
      length: {range: [30, 180], step: 5}
      rehearsal: {range: [15, 60], step: 5}
      severity: [1, 2, 3, 4]
      status: [open, closed]
    fill:
      freeze: {times: [2026-03-25T12:00Z, 2026-03-31T20:00Z], step: 1h}
      tz: ["+02:00", "-04:00", "+05:30"]
      domain: [northfen, saltmere, ironvale]
      who: {fake: name}
      fastest: {range: [12, 28]}
      incident: {pattern: "INC-####"}
      plan:
        phrasings:
          - "We would like to start the ledger deployment on {{ begins | date('%A at %H:%M') }} our time (UTC{{ tz }})."
          - "Our slot for the ledger deployment opens {{ begins | date('%a %-d %b, %H:%M') }} local, and we are on UTC{{ tz }}."
      remark:
        - By my reckoning we are done with time to spare.
        - I assume we will have to go to the director for this one.
        - If it has to slip to next week, so be it.
    derived:
      begins: (freeze - lead) | zone(tz)
      minutes_to_spare: lead.minutes - length - rehearsal
    rules:
      - {name: fits, when: minutes_to_spare >= 0, gold: go_ahead}
      - {name: emergency, when: severity <= 2 and status == 'open', gold: needs_waiver}
      - {name: overruns, gold: reschedule}
    distractors: [fastest, severity]

  - name: flaky_tests
    <<: *releases
    question: >-
      Read the nightly test report. A test is broken if all three attempts failed, and flaky if only some did. Tests
      tagged quarantined are left out altogether. Any broken test blocks the build. With none broken, two or more flaky
      tests mean a rerun, and so does a single flaky test in the payments suite. Otherwise the build ships. The
      runner's own summary is not to be trusted.
    options:
      block: The build cannot be released.
      rerun: Run the whole suite again first.
      ship: Release the build.
    state: |
      [{{ at | date('%H:%M:%S') }}] nightly #{{ build }} on release/{{ branch }}, runner pool linux-large
      [{{ (at + 47 | seconds) | date('%H:%M:%S') }}] cache restored (1.4 GB), every test is attempted 3 times
      [{{ (at + 19 | minutes) | date('%H:%M:%S') }}] {{ passed }} tests passed all attempts; watched tests follow
      {% for t in tests %}  {{ t.suite }}::{{ ['test_retry_after_timeout', 'test_unicode_names', 'test_clock_skew', 'test_bulk_import', 'test_empty_cart'][loop.index0] }}  tags=[{{ t.tag }}]  attempts: {{ t.one }} {{ t.two }} {{ t.three }}  ({{ t.seconds }}s)
      {% endfor %}[{{ (at + 20 | minutes) | date('%H:%M:%S') }}] WARN {{ warnings }} deprecation warnings from third-party packages
      [{{ (at + 21 | minutes) | date('%H:%M:%S') }}] coverage 84.1% (previous night 84.3%)
      [{{ (at + 21 | minutes) | date('%H:%M:%S') }}] ERROR could not post timings to the metrics sink (HTTP 503), continuing without them
      [{{ (at + 22 | minutes) | date('%H:%M:%S') }}] artefacts uploaded, runner summary: {{ summary }}
    facts:
      tests:
        length: [3, 5]
        records:
          suite: [payments, catalogue, accounts]
          tag: [slow, network, quarantined]
          one: [pass, FAIL]
          two: [pass, FAIL]
          three: [pass, FAIL]
          seconds: {range: [0.2, 48.0]}
    fill:
      at: {times: [2026-01-05T01:00Z, 2026-01-05T03:00Z], step: 1s}
      build: {range: [3000, 7000]}
      branch: ["4.18", "4.19", "5.2"]
      passed: {range: [2100, 2900]}
      warnings: {range: [2, 90]}
      summary: [GREEN, RED, UNSTABLE]
    derived:
      live: tests | where(tag != 'quarantined')
      broken: live | count(one == 'FAIL' and two == 'FAIL' and three == 'FAIL')
      failing: live | where('FAIL' in [one, two, three])
      flaky: failing | count
    rules:
      - {name: broken, when: broken > 0, gold: block}
      - {name: flaky, when: "flaky >= 2 or failing | any(suite == 'payments')", gold: rerun}
      - {name: clean, gold: ship}
    distractors: [summary, tests.seconds]

  - name: version_bump
    <<: *releases
    type: score
    question: >-
      Which version bump does this release need? Take the highest that any change needs. Changes to internal symbols
      need a patch. For public symbols: a fix needs a patch, an addition a minor bump, and a removal a major bump,
      unless the symbol was deprecated at least {{ notice }} days before the release date, when a minor bump is enough.
    options:
      patch: Raise the third number.
      minor: Raise the second number.
      major: Raise the first number.
    limits: {notice: [90, 180]}
    state:
      package: "{{ package }}"
      current_version: "3.{{ current }}.2"
      release_date: "{{ day }}"
      proposed_by_maintainer: "{{ proposed }}"
      api_diff:
        - "{% for c in changes %}":
            symbol: "{{ ['Client.retry_policy', 'parse_headers', 'Pool.drain', 'Session.clone'][loop.index0] }}"
            visibility: "{{ c.visibility }}"
            change: "{{ c.change }}"
            lines_touched: "{{ c.lines }}"
        - {symbol: Client.legacy_auth, visibility: "{{ visibility }}", change: removal, deprecated_on: "{{ day - deprecated_for }}", lines_touched: 88}
      build: {python: ["3.11", "3.12", "3.13"], wheels: 9, tests: all green, docs_rebuilt: true}
      dependants_with_pinned_versions: 37
      weekly_downloads: "{{ downloads }}"
      release_notes_draft: "{{ notes }}"
      signed_by: "{{ who }}"
      note_on_diff: Only symbols with a deprecated_on date have ever been deprecated.
    facts:
      changes:
        length: [2, 4]
        records: {visibility: [public, internal], change: [fix, addition, removal], lines: {range: [2, 900]}}
      visibility: [public, internal]
      deprecated_for: {range: [20, 300]}
    fill:
      package: [wirecall, tinyqueue, formwright]
      current: {range: [2, 30]}
      day: {dates: [2026-02-01, 2026-11-30]}
      proposed: [a bugfix release, 4.0.0, a feature release]
      downloads: {range: [900, 480000]}
      who: {fake: email}
      notes:
        - A quiet housekeeping release. Nobody should notice a thing.
        - Our biggest overhaul in years, with large parts of the core rewritten.
        - Some new toys, and nothing that should break your code.
    derived:
      public: changes | where(visibility == 'public')
    rules:
      - {name: breaking, when: "public | any(change == 'removal') or (visibility == 'public' and deprecated_for < notice)", gold: major}
      - {name: visible, when: "public | any(change == 'addition') or visibility == 'public'", gold: minor}
      - {name: invisible, gold: patch}
    distractors: [proposed, changes.lines]

  # On-call routing

  - name: follow_the_sun
    <<: &on_call {same: 2, on_edge: 0.4, extra: {work: on_call}}
    question: >-
      Who is paged? Go by when the alert fired, in UTC. Singapore covers 00:00 up to but not including 08:00, Dublin
      from 08:00 up to 16:00, and Denver the rest. If the rota marks the covering desk as dark, the page goes to the
      desk whose shift comes next. Where the customer or the servers are makes no difference.
    options:
      apac_desk: The Singapore desk.
      emea_desk: The Dublin desk.
      amer_desk: The Denver desk.
    state:
      alert:
        id: "{{ id }}"
        title: "{{ title }}"
        fired_at: "{{ (midnight + since_midnight) | zone(tz) }}"
        first_seen_in_logs_at: "{{ midnight - unnoticed }}"
        cluster: "{{ cluster }}"
        runbook: "https://wiki.example.com/runbooks/edge-proxy"
        labels: {tier: "1", team: traffic, paging: "true"}
      customer: {name: "{{ customer }}", head_office: "{{ office }}", plan: enterprise}
      rota:
        - {desk: Singapore, engineer: "{{ a }}", status: "{{ 'dark' if dark == 'Singapore' else 'staffed' }}"}
        - {desk: Dublin, engineer: "{{ b }}", status: "{{ 'dark' if dark == 'Dublin' else 'staffed' }}"}
        - {desk: Denver, engineer: "{{ c }}", status: "{{ 'dark' if dark == 'Denver' else 'staffed' }}"}
      graph: {window_minutes: 15, now: 4.7, threshold: 4.0, trend: rising}
      last_similar_alert: {handled_by: "{{ last }}", minutes_to_resolve: 34}
      account_manager_note: "{{ remark }}"
    facts:
      since_midnight: {durations: [0m, 23h 55m], step: 5m}
      dark: [Singapore, Dublin, Denver, nobody]
    fill:
      id: {pattern: "al-######"}
      title: [5xx ratio above 4% on edge proxy, TLS handshake failures climbing, Origin pool has one healthy host]
      tz: ["+09:00", "-07:00", "+05:30", "-03:00"]
      day: {dates: [2026-01-05, 2026-11-30]}
      unnoticed: {durations: [1h, 9h]}
      cluster: [eu-west, us-central, ap-southeast]
      customer: {fake: company}
      office: [Singapore, Dublin, Denver]
      a: {fake: name}
      b: {fake: name}
      c: {fake: name}
      last: [Singapore, Dublin, Denver]
      remark: [They like dealing with the Dublin team., Denver knows this account best., Singapore set up their cluster.]
    derived:
      midnight: day | at('00:00')
      utc_hour: since_midnight.hours | int
      covering: "'Singapore' if utc_hour < 8 else 'Dublin' if utc_hour < 16 else 'Denver'"
    rules:
      - {name: singapore, when: "(covering == 'Singapore' and dark != 'Singapore') or (covering == 'Denver' and dark == 'Denver')", gold: apac_desk}
      - {name: dublin, when: "(covering == 'Dublin' and dark != 'Dublin') or (covering == 'Singapore' and dark == 'Singapore')", gold: emea_desk}
      - {name: denver, gold: amer_desk}
    distractors: [office, cluster, last]

  - name: unanswered_page
    <<: *on_call
    question: >-
      What does the pager do now? A page that the primary has acknowledged needs nothing more; a reaction or a message
      from anybody else is no acknowledgement. Otherwise count from the page's delivery, not its creation. The primary
      has {{ first }} minutes; once more than that have passed the secondary is called, and once more than
      {{ second }} have passed, the manager instead. For a tier 0 service both allowances are halved.
    options:
      do_nothing: Nobody else is called at this point.
      call_secondary: Call the secondary.
      call_manager: Call the engineering manager.
    limits: {first: [10, 14, 20], second: [30, 40]}
    state: |
      #inc-{{ service }} (channel export)

      {{ made | date('%H:%M') }} pagerbot: Page {{ page }} created for {{ service }} (tier {{ tier }}). Primary: {{ primary }}. Secondary: {{ secondary }}. Manager: {{ manager }}.
      {{ made | date('%H:%M') }} pagerbot: Summary: consumer lag is above its objective on 3 of 8 partitions. Runbook: wiki.example.com/runbooks/{{ service }}
      {{ made | date('%H:%M') }} pagerbot: Also open for this team: {{ other_page }} (certificate expires in 20 days, low urgency).
      {{ made | date('%H:%M') }} pagerbot: SMS gateway is slow, retrying.
      {{ sent | date('%H:%M') }} pagerbot: Page {{ page }} delivered.
      {{ (sent + 1 | minutes) | date('%H:%M') }} {{ bystander }}: {{ remark }}
      {{ (sent + 2 | minutes) | date('%H:%M') }} graphbot: queue depth {{ depth }}, consumers 4/12, oldest message 6 min
      {{ (sent + 3 | minutes) | date('%H:%M') }} {{ primary if by_primary else bystander }}: /ack {{ page if this_page else other_page }}
      {{ (sent + 3 | minutes) | date('%H:%M') }} {{ support }}: two customers have written in so far, I am holding them off with the usual macro
      {{ (sent + 4 | minutes) | date('%H:%M') }} {{ secondary }} reacted with :eyes:
      {{ (sent + waited) | date('%H:%M') }} pagerbot: Checking whether page {{ page }} should go further.
    facts:
      tier: [0, 1, 2]
      waited: {durations: [4m, 55m]}
      by_primary: [true, false]
      this_page: [true, false]
    fill:
      service: [mailer, billing-events, geo-index]
      made: {times: [2026-04-01T01:00Z, 2026-04-01T21:00Z]}
      lag: {durations: [4m, 16m]}
      page: {pattern: "P-####"}
      other_page: {pattern: "P-####"}
      primary: {fake: first_name}
      secondary: {fake: first_name}
      manager: {fake: first_name}
      bystander: {fake: first_name}
      support: {fake: first_name}
      depth: {range: [900, 90000]}
      remark:
        - pretty sure someone is already on this, no need to wake anybody
        - this looks big, somebody get the boss
        - eyes on it from the train, but I am not on the rota
    derived:
      sent: made + lag
      acknowledged: by_primary and this_page
      scaled_minutes: waited.minutes * (2 if tier == 0 else 1)
    rules:
      - {name: acknowledged, when: acknowledged, gold: do_nothing}
      - {name: long_overdue, when: scaled_minutes > second, gold: call_manager}
      - {name: overdue, when: scaled_minutes > first, gold: call_secondary}
      - {name: in_time, gold: do_nothing}
    distractors: [depth, remark]

  - name: blast_radius
    <<: *on_call
    type: score
    question: >-
      Grade the incident by the share of all production sessions that are in production regions whose probe is down.
      Under 10% is low, 10% to under 40% is medium, and 40% or more is high. A degraded probe is not down. If the
      write path is failing, go up one grade, to high at most. The reporter's own grade is only a guess.
    options:
      low: Handled in working hours.
      medium: The on-call engineer works on it now.
      high: An incident commander is called in.
    state: |
      STATUS SNAPSHOT {{ at }}  ({{ ticket }}, opened by {{ who }})

      region        environment   probe      sessions
      {% for r in regions %}{{ ['eu-north   ', 'us-east    ', 'ap-south   ', 'sa-east    '][loop.index0] }}   {{ r.environment }}    {{ r.probe }}    {{ r.sessions | number }}
      {% endfor %}us-west       production    up    {{ home | number }}

      synthetic checks
        read path    ok
        write path   {{ writes }}
        admin login  {{ admin }}

      Session counts are from just before the first alert. Social media mentions in the past hour: {{ mentions }}.
      Last deployment: 3 hours ago (copy change on the pricing page).
      The cloud provider's status page shows no known issues. The public status page has not been updated yet.
      Support has 11 open chats, against a usual 8 at this hour; one is from our largest customer.

      Reporter's note: {{ remark }}
    facts:
      regions:
        length: [3, 4]
        records:
          environment: {values: [production, staging], edit: false}
          probe: {values: [up, degraded, down], edit: false}
          sessions: {range: [1000, 40000], step: 500, margin: 1000}
      home: {range: [10000, 60000], step: 1000, margin: 2000}
      writes: [ok, failing]
    fill:
      at: {times: [2026-01-10T00:00Z, 2026-09-10T00:00Z]}
      ticket: {pattern: "INC-#####"}
      who: {fake: name}
      admin: [ok, failing]
      mentions: {range: [0, 400]}
      remark:
        - I would call it a sev 1, my phone has not stopped buzzing.
        - Probably a sev 3. It works from my desk.
        - Feels like a sev 2, same as the one in January.
    derived:
      live: regions | where(environment == 'production')
      share_down: live | where(probe == 'down') | sum(sessions) / (live | sum(sessions) + home)
    rules:
      - {name: wide, when: "share_down >= 0.4 or (share_down >= 0.1 and writes == 'failing')", gold: high}
      - {name: partial, when: "share_down >= 0.1 or writes == 'failing'", gold: medium}
      - {name: narrow, gold: low}
    distractors: [admin, mentions]

  - name: trace_owner
    <<: *on_call
    question: >-
      Route this slow request. A span's own time is its duration less the time it spent waiting on its children. Page
      the team whose span has the greatest own time, with one exception: if that span is the database's and its query
      was sent without an index hint, the team that called it is paged instead.
    options:
      edge_team: The owners of the gateway.
      orders_team: The owners of the order service.
      storage_team: The owners of the database.
    state:
      trace_id: "{{ trace }}"
      request: "POST /v2/baskets/{{ basket }}/submit"
      status: 200
      root_span:
        name: gateway
        duration_ms: "{{ gateway }}"
        attributes: {retries: "{{ retries }}", tls: "1.3", peer: mobile-app}
        children:
          - name: order-service
            duration_ms: "{{ orders }}"
            attributes: {pod: "ord-{{ pod }}", cpu_percent: "{{ cpu }}", gc_pauses: 2}
            children:
              - name: database
                duration_ms: "{{ database }}"
                attributes: {statement: "SELECT * FROM basket_lines WHERE basket_id = $1", index_hint: "{{ hint }}", rows: "{{ rows }}"}
                children: []
      sampling: {rate: 0.01, reason: latency above objective}
      auto_triage: {suspect: "{{ suspect }}", basis: "{{ basis }}", model_version: 7}
      reported_by: "{{ who }}"
      report: The spinner on the pay button stayed up long enough for the customer to press it again.
    facts:
      gateway: {range: [1500, 6000], step: 10, margin: 100}
      orders: {range: [600, 4500], step: 10, margin: 60}
      database: {range: [100, 3000], step: 10, margin: 60}
      hint: {values: [basket_lines_pk, null], edit: false}
    where: gateway > orders + 50 and orders > database + 50
    fill:
      trace: {pattern: "%%%%%%%%%%%%"}
      basket: {pattern: "b#####"}
      retries: [0, 1]
      pod: {pattern: "%%%%"}
      cpu: {range: [12, 97]}
      rows: {range: [3, 9000]}
      suspect: [gateway, order-service, database]
      basis: [most recent deployment, most alerts this week, similar trace last month]
      who: {fake: email}
    derived:
      gateway_own: gateway - orders
      orders_own: orders - database
    rules:
      - {name: gateway, when: gateway_own > orders_own and gateway_own > database, gold: edge_team}
      - {name: database, when: database > orders_own and hint, gold: storage_team}
      - {name: caller, gold: orders_team}
    distractors: [suspect, cpu, rows]

  - name: disk_forecast
    <<: *on_call
    question: >-
      Project this volume's growth in a straight line from the two readings. If it would be full less than
      {{ urgent }} hours after the later reading, wake the on-call engineer, unless autogrow is enabled and the
      volume is below its maximum size, when a ticket is enough. If it would last that long but be full in less than
      72 hours, open a ticket. Otherwise dismiss the alert, however full the volume looks.
    options:
      page_now: Page someone now.
      open_ticket: Leave it for the next working day.
      dismiss: Close the alert.
    limits: {urgent: [8, 12, 24]}
    state: |
      ** {{ level }} ** Disk usage on {{ host }}:/var/lib/data

      $ volctl describe data-{{ volume }}
      size_gb:       {{ size }}
      max_size_gb:   {{ size + headroom }}
      autogrow:      {{ autogrow }}
      filesystem:    xfs
      inodes_used:   {{ inodes }}%
      snapshots:     14 (kept on a separate volume)

      $ volctl usage data-{{ volume }} --last 2
      {{ first }}   used_gb={{ size - free - grown }}
      {{ first + gap | hours }}   used_gb={{ size - free }}

      $ uptime
      up 212 days, 2 users, load average: 1.84, 1.71, 1.66

      $ du -sh /var/lib/data/tmp /var/lib/data/wal
      3.1G   /var/lib/data/tmp
      18G    /var/lib/data/wal

      $ tail -2 /var/log/handover.txt
      {{ who }}: {{ remark }}
      {{ other }}: log rotation was fixed on the other replicas last week, this one is next on the list

      This alert is sent whenever usage changes band. To change the bands, edit monitoring/disk.yaml.
    facts:
      size: {values: [1000, 1500, 2000], edit: false}
      free: {range: [20, 600], step: 10, margin: 20, edit: false}
      grown: {range: [4, 160], step: 2, margin: 4}
      gap: [2, 4, 6, 12]
      headroom: [0, 500]
      autogrow: [enabled, disabled]
    fill:
      level: [CRITICAL, WARNING, NOTICE]
      host: {pattern: "db-##.internal"}
      volume: {pattern: "%%%%"}
      inodes: {range: [3, 60]}
      first: {times: [2026-02-01T00:00Z, 2026-08-01T00:00Z], step: 30m}
      who: {fake: first_name}
      other: {fake: first_name}
      remark:
        - this one cries wolf every week, I just close it
        - if this host alerts again wake me, it scared me last time
        - should keep until the morning
    derived:
      hours_left: free * gap / grown
    rules:
      - {name: imminent, when: "hours_left < urgent and not (autogrow == 'enabled' and headroom > 0)", gold: page_now}
      - {name: soon, when: hours_left < 72, gold: open_ticket}
      - {name: distant, gold: dismiss}
    distractors: [level, inodes]

  # Access requests

  - name: duty_conflict
    <<: &access {same: 2, on_edge: 0.4, extra: {work: access}}
    question: >-
      Nobody may both create and release payments in the same legal entity, nor both edit vendors and release payments
      in it. A role counts until the end of its expiry date. If the requested role would make such a combination with a
      role that still counts, refuse it, or refer it to audit if that entity's finance team has three people or fewer.
      Otherwise grant it.
    options:
      grant: Add the role.
      refer: Audit decides on a compensating control.
      refuse: Do not add the role.
    state:
      request:
        id: "{{ id }}"
        date: "{{ today }}"
        user: "{{ user }}"
        role: "{{ wanted }}"
        entity: "{{ target }}"
        justification: "{{ reason }}"
        line_manager_signed: true
      roles_on_record:
        - "{% for r in roles %}": {role: "{{ r.role }}", entity: "{{ r.entity }}", expires: "{{ today + r.days_left }}", last_used: "{{ today - r.idle }}"}
      entities:
        - {code: UK01, finance_team_size: "{{ uk_team }}", currency: GBP}
        - {code: DE02, finance_team_size: "{{ de_team }}", currency: EUR}
      directory: {department: Finance Operations, tenure_years: "{{ tenure }}", security_training: complete, risk_score: "{{ risk }}"}
    facts:
      wanted: [payments.create, payments.release, vendors.edit]
      target: [UK01, DE02]
      roles:
        length: [2, 4]
        records:
          role: [payments.create, payments.release, vendors.edit, reports.view]
          entity: [UK01, DE02]
          days_left: {range: [-40, 90]}
          idle: {range: [41, 200]}
      uk_team: {range: [2, 9]}
      de_team: {range: [2, 9]}
    fill:
      id: {pattern: "AR-#####"}
      today: {dates: [2026-02-02, 2026-10-30]}
      user: {fake: email}
      tenure: {range: [1, 14]}
      risk: [low, elevated, high]
      reason:
        - Covering month end. I hardly use my other roles, so there is no overlap in practice.
        - I know this may clash with what I already have, but my manager asked me to apply.
        - We are a tiny team and everybody does everything.
    derived:
      held: roles | where(entity == target and days_left >= 0)
      conflict: "held | any(role in ['payments.create', 'vendors.edit']) if wanted == 'payments.release' else held | any(role == 'payments.release')"
      team: uk_team if target == 'UK01' else de_team
    rules:
      - {name: no_conflict, when: not conflict, gold: grant}
      - {name: small_team, when: team <= 3, gold: refer}
      - {name: conflict, gold: refuse}
    distractors: [risk, roles.idle]

  - name: break_glass
    <<: *access
    question: >-
      Review this emergency session. It is a violation if any command changed data (UPDATE or DELETE) in a database
      other than the one the ticket names. Failing that, it needs a written explanation if the session lasted longer
      than was granted, or if it read (SELECT) more than {{ rows }} rows in all. Otherwise it is in order.
    options:
      violation: Report it to the security team.
      ask_why: Ask the engineer to account for it in writing.
      in_order: Close the review.
    limits: {rows: [5000, 8000]}
    state: |
      bastion audit export, session {{ session }}
      ticket {{ ticket }}: "stuck rows after failed migration", database={{ named }}, granted for {{ granted }} minutes, approver={{ approver }}

      {{ start }} LOGIN user={{ user }} mfa=hardware-key source=vpn
      {% for c in commands %}{{ start + (c.position * 4) | minutes }} QUERY db={{ c.db }} verb={{ c.verb }} table={{ c.table }} rows={{ c.touched }}
      {% endfor %}{{ start + lasted }} LOGOUT reason=user

      anomaly detector: score {{ score }}/100 (advisory)
      screen recording: stored, 90-day retention
      earlier emergency sessions by this user in the past year: 2, both closed without findings
      files copied off the host: none
      engineer's closing note: {{ remark }}
    facts:
      named: [orders, profiles]
      granted: [45, 60, 90]
      lasted: {durations: [25m, 110m]}
      commands:
        length: [3, 5]
        records:
          db: [orders, profiles]
          verb: [SELECT, UPDATE, DELETE, EXPLAIN]
          table: [jobs, addresses, events, locks]
          touched: {range: [10, 4800], step: 10, margin: 100}
    fill:
      session: {pattern: "s-%%%%%%%%"}
      ticket: {pattern: "OPS-####"}
      approver: {fake: username}
      user: {fake: username}
      start: {times: [2026-03-01T00:00Z, 2026-07-01T00:00Z]}
      score: {range: [2, 98]}
      remark:
        - In and out quickly, touched only what I had to.
        - Sorry, I think I poked around more than I should have.
        - Took longer than I hoped but it is fixed.
    derived:
      strayed: commands | any(verb in ['UPDATE', 'DELETE'] and db != named)
      rows_read: commands | where(verb == 'SELECT') | sum(touched)
    rules:
      - {name: strayed, when: strayed, gold: violation}
      - {name: excess, when: lasted.minutes > granted or rows_read > rows, gold: ask_why}
      - {name: within_bounds, gold: in_order}
    distractors: [score, commands.table]

  - name: contractor_term
    <<: *access
    question: >-
      A contractor's access may last until the earliest of three dates: the end of the contract, one year (365 days)
      after the background check, and {{ cap }} days after the start of access. Give the term in full if the date asked
      for is no later than that. If it is later, shorten the term, unless the NDA was signed by somebody other than
      the contractor, in which case no access is given at all, whatever the dates.
    options:
      full_term: Give access until the date asked for.
      shorter_term: Give access, but end it earlier.
      no_access: Give no access.
    limits: {cap: [90, 120, 180]}
    state: |
      Ticket {{ ticket }}: Repository access for {{ name }} ({{ agency }})

      {{ sponsor }} wrote:
      {{ ask }} {{ remark }}

      {{ clerk }} (People Ops) wrote:
      Here is what we have on file. The contract runs to {{ (start + contract) | date }}. The purchase order behind it is good until {{ (start + order) | date }}. The background check was completed on {{ (start - checked) | date }} and came back clear. The NDA carries the signature of {{ name if own_nda else agent }}.

      {{ agent }} ({{ agency }}) wrote:
      Thanks both. The laptop has been shipped, and the timesheet portal is set up on our side. Let me know if you need anything else from the agency. We are hoping the engagement will be extended, though nothing is agreed yet.
    facts:
      asked: {range: [30, 200]}
      contract: {range: [50, 300]}
      checked: {range: [60, 330]}
      own_nda: [true, false]
    fill:
      ticket: {pattern: "IT-#####"}
      name: {fake: name}
      sponsor: {fake: name}
      clerk: {fake: name}
      agent: {fake: name}
      agency: {fake: company}
      start: {dates: [2026-01-05, 2026-08-31]}
      order: {range: [20, 360]}
      ask:
        phrasings:
          - "Please set {{ name }} up from {{ start | date }} until {{ (start + asked) | date }}."
          - "{{ name }} starts with us on {{ start | date }} and will need the repos from that day through {{ (start + asked) | date }}."
      remark:
        - All the paperwork is in order as far as I know.
        - I realise that may be longer than you can give.
        - Legal grumbled about this agency last year, so do check.
    derived:
      days_allowed: "[contract, 365 - checked, cap] | min"
    rules:
      - {name: nda, when: not own_nda, gold: no_access}
      - {name: too_long, when: asked > days_allowed, gold: shorter_term}
      - {name: within_term, gold: full_term}
    distractors: [order]

  - name: firewall
    <<: *access
    type: noul
    question: >-
      The firewall tries its enabled rules from the lowest priority number to the highest, and the first whose zone and
      port range both match decides. Port ranges include both ends, and the zone "any" matches every zone. If none
      matches, the connection is dropped. Will the connection in the ticket get through?
    state: |
      {{ who }} asks in {{ ticket }}:
      "I need to reach the reporting host from the {{ origin }} zone on TCP port {{ port }}. {{ remark }}"

      $ fwctl list --target reporting-01 --sort name
      name=allow-apps     priority={{ p_apps }}  zone={{ z_apps }}  ports=8000-8499  action=ACCEPT  enabled={{ e_apps }}  hits_24h={{ hits }}
      name=allow-metrics  priority=500  zone=any  ports=8400-8999  action=ACCEPT  enabled={{ e_metrics }}  hits_24h=20411
      name=deny-legacy    priority={{ p_legacy }}  zone={{ z_legacy }}  ports=8200-8699  action=DROP  enabled={{ e_legacy }}  hits_24h=37
      name=ssh-admin      priority=10  zone=admin  ports=22-22  action=ACCEPT  enabled=true  hits_24h=58

      $ ping -c 1 reporting-01
      64 bytes from reporting-01: icmp_seq=1 ttl=62 time=1.9 ms

      $ fwctl status
      policy version {{ version }}, last pushed by {{ admin }}, all 6 nodes in sync
    facts:
      origin: [office, vpn]
      port: {range: [7900, 9100]}
      p_apps: [100, 300, 700]
      p_legacy: [200, 400, 900]
      z_apps: [office, vpn, any]
      z_legacy: [office, vpn, any]
      e_apps: [true, false]
      e_metrics: [true, false]
      e_legacy: [true, false]
    fill:
      who: {fake: name}
      admin: {fake: username}
      ticket: {pattern: "NET-####"}
      hits: {range: [0, 90000]}
      version: {range: [40, 400]}
      remark:
        - It worked from my old laptop last month, so I doubt anything is in the way.
        - A colleague says that port is blocked for everybody.
    derived:
      apps: e_apps and z_apps in [origin, 'any'] and 8000 <= port <= 8499
      metrics: e_metrics and 8400 <= port <= 8999
      legacy: e_legacy and z_legacy in [origin, 'any'] and 8200 <= port <= 8699
    rules:
      - {name: apps, when: apps and not (legacy and p_legacy < p_apps), gold: "yes"}
      - {name: metrics, when: metrics and not (legacy and p_legacy < 500), gold: "yes"}
      - {name: dropped, gold: "no"}
    distractors: [hits, p_apps]

  - name: login_risk
    <<: *access
    question: >-
      Score this sign-in. Add 3 points if the device is not among the user's known devices, 2 if the country differs
      from that of the last successful sign-in, 1 for each failed attempt in the history shown, and 2 if the network is
      a hosting provider. Take off 2 if a hardware key was used. Up to 2 points, let it through; 3 to 5, ask for a
      second factor; 6 or more, lock the account. The vendor's rating plays no part.
    options:
      let_through: The session starts.
      challenge: Ask for one more proof of identity.
      lock: Lock the account and tell its owner.
    state:
      event: {type: sign_in, user: "{{ user }}", at: "{{ now }}", app: "{{ app }}", method: "{{ method }}"}
      client:
        device_id: "{{ laptop if known else stranger }}"
        country: "{{ here }}"
        network_type: "{{ network }}"
        user_agent: "Mozilla/5.0 (X11; Linux x86_64) Firefox/139.0"
      known_devices: ["{{ phone }}", "{{ laptop }}"]
      history_oldest_first:
        - {at: "{{ now - 3 | days }}", country: "{{ usual }}", result: success}
        - "{% for h in history %}": {at: "{{ now - (300 - h.position * 55) | minutes }}", country: "{{ h.country }}", result: "{{ h.result }}"}
      profile: {home_country: "{{ home }}", department: Sales, travels_often: "{{ travels }}"}
      password: {age_days: 141, seen_in_breach_lists: false}
      vendor_rating: "{{ rating }}"
    facts:
      known: [true, false]
      here: [PT, CA, KE]
      usual: [PT, CA, KE]
      network: [residential, mobile carrier, hosting provider]
      method: [password, hardware key]
      history: {length: [2, 4], records: {country: [PT, CA, KE], result: [success, failed]}}
    fill:
      user: {fake: email}
      now: {times: [2026-01-10T00:00Z, 2026-10-10T00:00Z]}
      app: [crm, payroll, wiki]
      laptop: {pattern: "dv-%%%%%%"}
      phone: {pattern: "dv-%%%%%%"}
      stranger: {pattern: "dv-%%%%%%"}
      home: [PT, CA, KE]
      travels: [true, false]
      rating: [trusted, suspicious, malicious]
    derived:
      last_country: history | where(result == 'success') | last(country, usual)
      failures: history | count(result == 'failed')
      points: >-
        (0 if known else 3) + (2 if here != last_country else 0) + failures
        + (2 if network == 'hosting provider' else 0) - (2 if method == 'hardware key' else 0)
    rules:
      - {name: high, when: points >= 6, gold: lock}
      - {name: raised, when: points >= 3, gold: challenge}
      - {name: low, gold: let_through}
    distractors: [rating, home]

  # Data and security upkeep

  - name: erasure
    <<: &data {same: 2, on_edge: 0.4, extra: {work: data_protection}}
    question: >-
      Handle this request to erase an account. If it did not come from the exact address on the account, verify the
      sender first. Otherwise, a legal hold whose last day is the date of the request or later means that everything is kept. Failing that, if
      any paid invoice is dated in {{ year }} or later, erase the profile but keep the invoices; void invoices do not
      count. In every other case erase it all.
    options:
      verify_sender: Ask for proof of identity before anything else.
      keep_everything: Erase nothing for now.
      profile_only: Erase the profile and keep the billing records.
      erase_all: Erase the profile and the billing records.
    limits: {year: [2020, 2021, 2022]}
    state: |
      From: {{ user }}{{ tag if same_address else other_tag }}@postbox.example
      Date: {{ today | date }}
      To: privacy@shop.example
      Subject: Delete my data

      {{ plea }}

      ----- pasted by the privacy desk from the admin console -----
      Account {{ account }}, created 2017, last sign-in {{ seen | date }}
      Address on the account: {{ user }}{{ tag }}@postbox.example
      Newsletter: {{ newsletter }}
      Invoices:
      {% for i in invoices %}  {{ i.number }}  {{ i.dated }}  EUR {{ i.amount }}  {{ i.status }}
      {% endfor %}Legal holds:
        {{ hold }}  placed 2024-02-12 (chargeback dispute)  last day {{ today + hold_days_left }}
      Open support tickets: none
      Saved payment methods: 1 (expired)
      Loyalty balance: 340 points, which lapse when the account closes
      Desk note: no earlier privacy requests from this customer.
    facts:
      same_address: [true, false]
      hold_days_left: {range: [-300, 200]}
      invoices:
        length: [2, 4]
        records:
          number: {pattern: "F-######"}
          dated: {dates: [2017-06-01, 2023-12-31]}
          amount: {range: [9.00, 480.00]}
          status: [paid, void]
    fill:
      user: {fake: username}
      tag: {pattern: "###"}
      other_tag: {pattern: "###"}
      today: {dates: [2026-02-02, 2026-11-30]}
      account: {pattern: "C#######"}
      seen: {dates: [2025-01-01, 2026-01-31]}
      newsletter: [subscribed, unsubscribed]
      hold: {pattern: "LH-###"}
      plea:
        - I want every trace of me gone from your systems, bills included. I have not bought anything from you in a decade and the law is on my side. Confirm by return.
        - hello, could you close my account and remove my details? i expect you have to hang on to the receipts for tax, thats fine. thank you
        - To whom it may concern. I hereby exercise my right to erasure. I am aware of no dispute between us, and I am writing from my usual address.
    derived:
      recent_invoices: invoices | count(status == 'paid' and dated.year >= year)
    rules:
      - {name: unknown_sender, when: not same_address, gold: verify_sender}
      - {name: hold, when: hold_days_left >= 0, gold: keep_everything}
      - {name: tax_records, when: recent_invoices > 0, gold: profile_only}
      - {name: nothing_to_keep, gold: erase_all}
    distractors: [invoices.amount, newsletter]

  - name: patch_deadline
    <<: *data
    question: >-
      A vulnerability must be patched within a number of days of the fix being published. With a score of 9.0 or more,
      it is 7 days on an internet-facing host and 21 on an internal one; with 7.0 to 8.9, 30 and 60; below 7.0, 90 on
      either. A known exploit cuts the allowance to 7 days in every case. The finding is overdue once more days than that have
      passed by the scan date. But if the installed version is already the fixed version or later, it is a false alarm.
    options:
      false_alarm: The host is not affected.
      on_time: Affected, and still within its allowance.
      overdue: Affected, and past its allowance.
    state:
      scan: {id: "{{ scan }}", date: "{{ today }}", scanner: hostcheck 11.4, credentialed: true}
      host: {name: "{{ host }}", exposure: "{{ exposure }}", owner: "{{ owner }}", os: Debian 13, uptime_days: "{{ uptime }}"}
      finding:
        advisory: "{{ advisory }}"
        package: "{{ package }}"
        summary: A crafted header can make the parser read past the end of its buffer.
        installed_version: "2.{{ installed }}.0"
        fixed_version: "2.{{ fixed }}.0"
        score: "{{ score }}"
        known_exploit: "{{ exploited }}"
        reported_to_vendor: "{{ today - 130 - embargo }}"
        fix_published: "{{ today - age }}"
        scanner_priority: "{{ priority }}"
      history: [{scan: previous, state: not detected, note: signature added since}]
      maintenance_window: Sundays from 02:00 to 05:00
      owner_comment: "{{ remark }}"
    facts:
      installed: {range: [4, 13]}
      fixed: {range: [9, 14]}
      score: {range: [5.1, 9.9]}
      exposure: [internet-facing, internal]
      exploited: [true, false]
      age: {range: [1, 120]}
    fill:
      scan: {pattern: "sc-%%%%%%"}
      today: {dates: [2026-03-01, 2026-11-30]}
      host: {pattern: "app-##.internal"}
      owner: {fake: email}
      uptime: {range: [2, 400]}
      advisory: {pattern: "ADV-#####"}
      package: [libframe, httpkit, zipstream]
      embargo: {range: [0, 60]}
      priority: [P1, P2, P4]
      remark:
        - I believe we upgraded this already and the scanner is confused.
        - We have plenty of time on this one, it is in next month's sprint.
        - Apologies, I know we are late with this.
    derived:
      outside: exposure == 'internet-facing'
      allowance: 7 if exploited else (7 if outside else 21) if score >= 9 else (30 if outside else 60) if score >= 7 else 90
    rules:
      - {name: patched, when: installed >= fixed, gold: false_alarm}
      - {name: late, when: age > allowance, gold: overdue}
      - {name: in_time, gold: on_time}
    distractors: [priority, embargo]

  - name: backup_copies
    <<: *data
    question: >-
      Audit these backups. A copy is good if its restore test passed and it finished no more than {{ fresh }} hours
      before the audit. The database is compliant with good copies at two or more different sites. It is at risk if it
      has good copies at only one site, and unprotected if it has none.
    options:
      compliant: It meets the standard.
      at_risk: It could be restored, but falls short.
      unprotected: No copy can be relied on.
    limits: {fresh: [24, 36, 48]}
    state: |
      # Backup audit: {{ database }}

      Audit run at {{ now | date('%Y-%m-%d %H:%M') }} UTC by {{ who }}. All times are UTC.

      | Copy | Site | Finished | Size | Job status | Restore test |
      |---|---|---|---|---|---|
      {% for c in copies %}| {{ c.id }} | {{ c.site }} | {{ (now - c.age) | date('%Y-%m-%d %H:%M') }} | {{ c.size }} GB | success | {{ c.test }} |
      {% endfor %}
      The backup console shows this database as **{{ badge }}**. Encryption keys were rotated last quarter and are held in escrow. The storage bill is within budget.

      ## Comment from the service owner

      {{ remark }}
    facts:
      copies:
        length: [3, 5]
        records:
          id: {pattern: "bk-%%%%%"}
          site: [Frankfurt, Oslo, Madrid]
          age: {durations: [2h, 70h], step: 30m}
          size: {range: [410, 460]}
          test: [passed, failed, not run]
    fill:
      database: [customer-ledger, warehouse-stock, clinic-bookings]
      now: {times: [2026-02-01T06:00Z, 2026-10-01T06:00Z], step: 1h}
      who: {fake: name}
      badge: [green, amber, red]
      remark:
        - Every job in the list reports success, so I do not see what there is to discuss.
        - We had a rough week with the tape library and I would be surprised if any of these were usable.
        - We know we lean too much on a single site, and a second is in the plan for next year.
    derived:
      good_sites: copies | where(test == 'passed' and age.hours <= fresh) | map(site) | unique | length
    rules:
      - {name: two_sites, when: good_sites >= 2, gold: compliant}
      - {name: one_site, when: good_sites == 1, gold: at_risk}
      - {name: none, gold: unprotected}
    distractors: [badge, copies.size]

  - name: breach_notice
    <<: *data
    question: >-
      Who must be told of this loss? The data counts as exposed unless the device was encrypted and its key was kept
      apart from it. If it is not exposed, only log the loss. If it is, tell the regulator when the distinct people
      affected, leaving out test records and duplicates, number {{ many }} or more; and tell both the regulator and the
      people, whatever their number, when the file has health or bank details. Smaller exposures are only logged.
    options:
      log_only: Record it internally.
      regulator: Notify the regulator alone.
      regulator_and_people: Notify the regulator and those affected.
    limits: {many: [250, 500, 1000]}
    state: |
      Transcript of a call to the security line, {{ day | date }}

      DESK: Take me through it from the start.
      {{ who | upper }}: I left my bag on the {{ city }} train. The work laptop was in it, with the member export on the desktop.
      DESK: I have the asset record here. Disk encryption says "{{ encryption }}". Where do you keep the recovery key?
      {{ who | upper }}: It's on a card, {{ key_place }}.
      DESK: And what is in the export?
      {{ who | upper }}: {{ size }}
      DESK: Which columns?
      {{ who | upper }}: The first {{ columns }} from the member table, and none after that. It was meant for {{ purpose }}.
      DESK: I have the table open. In order, it goes: name, email, postcode, {{ layout.names }}.
      DESK: Anything else I should note?
      {{ who | upper }}: {{ remark }}
      DESK: Understood. I have sent a remote wipe, but the machine has not been online to receive it.
    facts:
      encryption: {values: [enforced, never enabled], edit: false}
      key_place: {values: [in my safe at home, in that same bag], edit: false}
      rows: {range: [300, 1700], step: 10}
      tests: {range: [10, 120], step: 10}
      repeats: {range: [20, 170], step: 10}
      columns: {range: [3, 8]}
      layout:
        edit: false
        values:
          - {names: "current medication, branch, joining date, shoe size, bank account number", first_sensitive: 4}
          - {names: "branch, shoe size, bank account number, joining date, current medication", first_sensitive: 6}
          - {names: "joining date, branch, shoe size, current medication, bank account number", first_sensitive: 7}
          - {names: "shoe size, bank account number, branch, current medication, joining date", first_sensitive: 5}
    fill:
      day: {dates: [2026-01-05, 2026-11-27]}
      who: {fake: first_name}
      city: {fake: city}
      purpose: [the spring mailing, the auditors, a refund run]
      size:
        phrasings:
          - "{{ rows }} rows. {{ tests }} of those are dummies we use for testing, and another {{ repeats }} repeat someone already listed."
          - "Well, {{ repeats }} lines are duplicates and a separate {{ tests }} are test accounts. That's out of {{ rows }} lines altogether."
      remark:
        - Only that it's a pretty dull file. I can't see anyone needing to be told.
        - I feel sick about it. I suppose we'll have to write to every one of them.
    derived:
      exposed: encryption != 'enforced' or key_place == 'in that same bag'
      people: rows - tests - repeats
    rules:
      - {name: sensitive, when: exposed and columns >= layout.first_sensitive, gold: regulator_and_people}
      - {name: large, when: exposed and people >= many, gold: regulator}
      - {name: contained, gold: log_only}
    distractors: [purpose]

  - name: small_cells
    <<: *data
    question: >-
      May this table be published? A row is unsafe if it covers fewer than {{ few }} firms, or if its largest firm makes
      up more than half of its turnover. With no unsafe rows, publish it as it is. With exactly one, and a grand total
      to be printed, the table is withheld, as the hidden row could be worked out. In every other case, mask the unsafe
      rows.
    options:
      as_is: Publish every row.
      mask_rows: Publish it with the unsafe rows blanked.
      withhold: Do not publish the table.
    limits: {few: [5, 10]}
    state: |
      Output request {{ id }} from {{ who }}, secure research room {{ room }}
      Project: regional turnover of {{ trade }}, financial year 2025
      Intended for: {{ outlet }}

      district,firms,employees,turnover_k,largest_firm_turnover_k
      {% for r in rows %}{{ ['Harbour', 'Old Town', 'Westfield', 'Uplands', 'Riverside'][loop.index0] }},{{ r.firms }},{{ r.staff }},{{ r.turnover }},{{ r.largest }}
      {% endfor %}
      Source: business register extract, linked to tax returns. Turnover is in thousands and rounded to the nearest 50.
      Code and log files are attached, and the checker has reproduced the table from them.

      Layout options: thousands separators = on; grand total = {{ total }}; footnotes = on; chart = none

      Researcher's declaration: I have not tried to identify any firm, and no other extract from this project has been released. {{ remark }}
    facts:
      rows:
        length: [3, 5]
        records:
          firms: {range: [3, 45]}
          staff: {range: [46, 900]}
          turnover: {range: [2600, 7500], step: 50, margin: 200}
          largest: {range: [900, 2500], step: 50, margin: 100}
      total: [printed, omitted]
    where: rows | all(largest * firms >= turnover)
    fill:
      id: {pattern: "OUT-####"}
      who: {fake: name}
      room: [A, B, D]
      trade: [bakeries, print shops, boat yards]
      outlet: [a journal article, a council briefing, a conference poster]
      remark:
        - Every district has dozens of employees, so I see no disclosure risk.
        - Some districts look thin to me and I expect you will blank a few.
        - A colleague had a similar table turned down outright.
    derived:
      unsafe: rows | count(firms < few or largest * 2 > turnover)
    rules:
      - {name: safe, when: unsafe == 0, gold: as_is}
      - {name: recoverable, when: unsafe == 1 and total == 'printed', gold: withhold}
      - {name: maskable, gold: mask_rows}
    distractors: [rows.staff, outlet]
