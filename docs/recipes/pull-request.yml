name: Evidence
on: pull_request

permissions:
  contents: read

jobs:
  evidence:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # `diff` and `evidence-trail` read the history
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install -r docs/requirements.txt
      - name: Say what this change does to the evidence
        env:
          BASE: ${{ github.base_ref }}
        run: sphinx-evidence diff docs --base "origin/$BASE" --format markdown >> "$GITHUB_STEP_SUMMARY"
      - name: Annotate the lines to edit
        run: sphinx-evidence check docs --format github
      - run: sphinx-build -W docs docs/_build/html
