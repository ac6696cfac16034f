name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install LaTeX, which .ci/run does only as root
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq -y --no-install-recommends texlive-latex-base texlive-latex-recommended
      - run: .ci/run
