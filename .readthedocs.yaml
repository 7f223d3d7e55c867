version: 2

build:
  os: ubuntu-24.04
  tools:
    python: "3.13"
  jobs:
    post_checkout:
      # `evidence-trail` needs the whole history, and the clone is shallow.
      - git fetch --unshallow || true
    post_install:
      # Installing may rewrite `environment.yml` or `uv.lock`, and the record must be of the commit.
      - git checkout HEAD -- .

python:
  install:
    - method: pip
      path: .
      extra_requirements:
        - docs

sphinx:
  configuration: docs/conf.py
  # A failed build would leave the old pages up. Publish with the warnings showing; let CI run -W.
  fail_on_warning: false
