# Checks and times every KEM on three kinds of machine, then merges one report.
name: kemrank

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  measure:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux-x86-64, runner: ubuntu-24.04 }
          - { name: linux-arm, runner: ubuntu-24.04-arm }
          - { name: macos-arm, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      MACHINE: ${{ matrix.name }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Check
        run: ./kemrank check --junit "out/$MACHINE/junit.xml"
      # Hosted runners hide the cycle counter, so expect nanoseconds.
      - name: Measure
        run: ./kemrank run --platform native --label "$MACHINE" --out "out/$MACHINE"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: results-${{ matrix.name }}
          path: out

  report:
    needs: measure
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v7
        with:
          pattern: results-*
          merge-multiple: true
          path: out
      - name: Merge
        run: |
          ./kemrank report out/*/results.json --format html --out report.html
          ./kemrank report out/*/results.json --format csv --out results.csv
          ./kemrank report out/*/results.json --format md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        with:
          name: report
          path: |
            report.html
            results.csv
