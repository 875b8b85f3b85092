name: Nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      budget:
        description: Time for each shard
        default: 1h
permissions:
  contents: read
jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install -c ci/constraints.txt .
      - uses: actions/cache/restore@v4
        with:
          path: difftest-runs/inputs
          key: inputs-${{ matrix.shard }}-${{ github.run_id }}
          restore-keys: inputs-${{ matrix.shard }}-
      - run: ci/nightly "$BUDGET" "$SHARD"
        env:
          BUDGET: ${{ inputs.budget || '1h' }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          NIGHTLY_OUT: night
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: difftest-runs/inputs
          key: inputs-${{ matrix.shard }}-${{ github.run_id }}
      - run: cp night/replay.xml night/report/
        if: always()
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: night/report

  report:
    needs: shard
    if: always()
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install -c ci/constraints.txt .
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: difftest report shards --out report
      - run: cat report/summary.md >> "$GITHUB_STEP_SUMMARY"
        if: always()
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report
