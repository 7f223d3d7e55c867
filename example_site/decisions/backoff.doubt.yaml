title: Retry schedule
question: Should retries back off at random rather than come once a minute?
verdict: Yes. Backing off rides out long outages and spreads the load, at the price of slow recovery from short ones.
updatedAt: 2026-12-25

nodes:
  - id: back-off
    type: position
    label: Back off at random
    text: Wait a random time before each retry, up to a ceiling that doubles.
  - id: fixed-runs-out
    type: evidence
    label: Fixed retries run out
    text: At one try a minute, all attempts are spent long before an hour's outage ends.
    sourceId: fixed-hour
  - id: gentle
    type: evidence
    label: A tenth of the peak
    text: Retries peaked at 100 a second, where a fixed interval sent all 1000 at once.
    sourceId: peak
  - id: slow-recovery
    type: evidence
    label: Slow recovery
    text: After a five-minute outage everything arrived, but the last webhook was half an hour late.
    sourceId: short-outage
  - id: still-loses
    type: evidence
    label: Still loses 3%
    text: Some webhooks draw short waits every time, and spend their attempts within the hour.
    sourceId: long-outage
  - id: real-outages
    type: unknown
    label: Length of real outages
    text: We have no record of how long receivers are really down.

edges:
  - from: fixed-runs-out
    to: back-off
    relation: supports
    note: The same number of attempts has to cover more time.
  - from: gentle
    to: back-off
    relation: supports
    note: A receiver that has just come back is at its weakest.
  - from: slow-recovery
    to: back-off
    relation: contradicts
    note: The fixed interval had caught up as soon as the outage ended.
  - from: still-loses
    to: back-off
    relation: qualifies
    note: Backing off makes loss rare, not impossible.
  - from: real-outages
    to: back-off
    relation: missing
    note: If nearly all outages are short, the fixed interval is the better one.

sources:
  - id: fixed-hour
    title: Retry simulation
    publisher: Hookline
    date: 2026-12-25
    retrievedAt: 2026-12-25
    url: ../measurements/retries.txt
    locator: L6
    excerpt: A fixed minute delivered 0 of 1000 after a 60-minute outage.
  - id: peak
    title: Retry simulation
    publisher: Hookline
    date: 2026-12-25
    retrievedAt: 2026-12-25
    url: ../measurements/retries.txt
    locator: L7
    excerpt: Random backoff sent at most 100 retries in one second.
  - id: short-outage
    title: Retry simulation
    publisher: Hookline
    date: 2026-12-25
    retrievedAt: 2026-12-25
    url: ../measurements/retries.txt
    locator: L8
    excerpt: Random backoff delivered 1000 of 1000 after a 5-minute outage; the last arrived 30 minutes after it ended.
  - id: long-outage
    title: Retry simulation
    publisher: Hookline
    date: 2026-12-25
    retrievedAt: 2026-12-25
    url: ../measurements/retries.txt
    locator: L9
    excerpt: Random backoff delivered 970 of 1000 after a 60-minute outage; the last arrived 56 minutes after it ended.
