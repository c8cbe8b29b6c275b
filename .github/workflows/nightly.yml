name: Nightly campaign

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  SEED: nightly-${{ github.run_id }}
  RUNS: 16000000
  SHARDS: 8

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        index: [0, 1, 2, 3, 4, 5, 6, 7]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - name: Fuzz this shard
        env:
          INDEX: ${{ matrix.index }}
        # A violation, exit 1, is for the merge to report.
        run: |
          npm run -s isrcheck -- fuzz --seed "$SEED" --runs "$RUNS" --shard "$INDEX/$SHARDS" --format json \
            > "shard-$INDEX.json" || [ $? -eq 1 ]
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.index }}
          path: shard-${{ matrix.index }}.json

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - run: npm run -s isrcheck -- merge shard-*.json
      - name: Keep the counterexample
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: shrink-reports
          path: shrink-reports/new
          if-no-files-found: ignore

  embedded:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        command: [conform, fuzz]
        kafka: ["4.2", "4.4"]
        index: [0, 1]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - run: npm ci
      - name: Run this shard on Kafka's own classes
        env:
          COMMAND: ${{ matrix.command }}
          KAFKA: ${{ matrix.kafka }}
          INDEX: ${{ matrix.index }}
        # Each shard shrinks and reports what it finds, so there is nothing to merge.
        run: |
          npm run -s isrcheck -- "$COMMAND" --on embedded --kafka "$KAFKA" --seed "$SEED" --runs 10000 \
            --shard "$INDEX/2" --out found
      - name: Keep the counterexample
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: embedded-${{ matrix.command }}-${{ matrix.kafka }}-${{ matrix.index }}
          path: found
          if-no-files-found: ignore
