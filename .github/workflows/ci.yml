name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  checks:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --init
    timeout-minutes: 90
    steps:
      # Without git, the checkout would have no history.
      - run: apt-get update -q && apt-get install -qy git && git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v5
        with: {fetch-depth: 0}
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/run
        env:
          SINCE: ${{ github.event.pull_request.base.sha || 'HEAD~1' }}
  macos:
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install -e . pytest
      - name: Without --no-sandbox, the judge stops and advises it
        run: judge run formula1 solutions/my.py 2>&1 | grep -e --no-sandbox
      - run: judge run formula1 solutions/my.py --no-sandbox
      - run: >-
          pytest -m "" tests/judging/test_verdicts.py tests/sandbox/test_endings.py
          -k "no-sandbox and not (killed_launcher or shared_pages)"
