# Copy this to .github/workflows/ in a repository that has its IR under corpus/ and irvalidate as the submodule
# irvalidate/. The store travels from night to night in the Actions cache, and the job fails on a regression.
name: Nightly translation validation

on:
  schedule:
    - cron: '0 2 * * *'
  workflow_dispatch:

concurrency: irvalidate-nightly

jobs:
  sweep:
    runs-on: ubuntu-latest
    container: debian:12
    env:
      IRVALIDATE_DB: store/irvalidate.db
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - uses: actions/checkout@v4
        with:
          submodules: true
      - run: irvalidate/setup && make -C irvalidate install
      - uses: actions/cache/restore@v4
        with:
          path: store
          key: irvalidate-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: irvalidate-
      - run: mkdir -p store && irvalidate sweep --label=nightly --fail-on=regression --junit=results.xml corpus
      - if: always()
        run: irvalidate report -o report.html && irvalidate prune --keep=30
      - if: always()
        uses: actions/cache/save@v4
        with:
          path: store
          key: irvalidate-${{ github.run_id }}-${{ github.run_attempt }}
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: irvalidate
          path: |
            report.html
            results.xml
            store/irvalidate.db
