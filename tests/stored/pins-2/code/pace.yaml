retry:
  waits: [1, 2, 4]
  jitter: true
