# Copy this to .github/workflows/, and replace OWNER/benchhouse@COMMIT.
name: Sync benchmarks

on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:

permissions:
  actions: read # reads artifacts
  contents: write # reads data.js and commits, and writes the data branch
  issues: write # `read` is enough without a github-issue target
  pull-requests: write # and without a pr-comment target
  pages: write
  id-token: write # for Pages

jobs:
  sync:
    runs-on: ubuntu-latest
    environment: github-pages
    timeout-minutes: 50
    steps:
      - name: Check out benchhouse.toml, if there is one
        uses: actions/checkout@v5
        with:
          sparse-checkout: benchhouse.toml
          sparse-checkout-cone-mode: false
          persist-credentials: false

      - uses: OWNER/benchhouse@COMMIT
        with:
          pages: true
        env:
          SLACK_URL: ${{ secrets.SLACK_URL }}
