name: Source drift
on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  drift:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install -r docs/requirements.txt
      - name: Compare every source with the lock
        run: |
          echo '~~~~text' >> "$GITHUB_STEP_SUMMARY"
          sphinx-evidence verify docs --check | tee -a "$GITHUB_STEP_SUMMARY"
        shell: bash # with pipefail, so that verify's status is the step's
