# A proposal. Edit anything, set `skip: true` on what you do not want, then run `sphinx-evidence kb apply`.
# Paths start at the base's folder. `[new-1]` in a summary or details becomes that entry's code.
version: 1
made_by: ingest
components:
- key: new-1
  type: Data-Source
  title: notes.txt
  summary: The document “notes.txt”.
  sources:
  - url: ../notes.txt
    title: notes.txt
    accessed: '2026-12-25'
    locator: L3
    excerpt: The API allows 100 requests a minute for each access token.
- key: new-2
  type: Fact
  title: The API allows 100 requests a minute for each access token
  summary: The API allows 100 requests a minute for each access token.
  sources:
  - url: ../notes.txt
    title: notes.txt
    accessed: '2026-12-25'
    locator: L3
    excerpt: The API allows 100 requests a minute for each access token.
- key: new-3
  type: Fact
  title: The broker was unavailable for 41 minutes during the drill
  summary: The broker was unavailable for 41 minutes during the drill.
  sources:
  - url: ../notes.txt
    title: notes.txt
    accessed: '2026-12-25'
    locator: L4
    excerpt: The broker was unavailable for 41 minutes during the drill.
links:
- from: new-2
  relation: relates_to
  to: new-1
- from: new-3
  relation: relates_to
  to: new-1
