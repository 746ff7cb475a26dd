# Checks and times every KEM on three kinds of machine, then merges one report.
# It also compares a pull request with its base.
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

  compare:
    if: ${{ github.event_name == 'pull_request' }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # The models have no noise, so they see a small change on any runner.
          - { name: models, runner: ubuntu-24.04, platforms: "model:a72 model:a76 model:m1", threshold: 2 }
          - { name: linux-x86-64, runner: ubuntu-24.04, platforms: native, threshold: 5 }
          - { name: linux-arm, runner: ubuntu-24.04-arm, platforms: native, threshold: 5 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      PLATFORMS: ${{ matrix.platforms }}
      THRESHOLD: ${{ matrix.threshold }}
    steps:
      # This is the pull request merged into its base, which is the first parent.
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Measure both
        run: |
          git worktree add --detach "$RUNNER_TEMP/base" HEAD^1
          options=(examples/regression.toml)
          for platform in $PLATFORMS; do options+=(--platform "$platform"); done
          # Status 1 is a row that failed its check, which the comparison reports.
          "$RUNNER_TEMP/base/kemrank" run "${options[@]}" --out out/old || [ $? = 1 ]
          ./kemrank run "${options[@]}" --out out/new || [ $? = 1 ]
      - name: Compare
        run: |
          status=0
          ./kemrank compare out/old out/new --threshold "$THRESHOLD" --format md >> "$GITHUB_STEP_SUMMARY" || status=$?
          # A busy runner is not the pull request's fault. A model is never busy.
          if [ "$status" = 3 ] && [ "$PLATFORMS" = native ]; then
            echo "::warning::No verdict: see the job summary, and run the job again"
            status=0
          fi
          exit "$status"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: comparison-${{ matrix.name }}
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
