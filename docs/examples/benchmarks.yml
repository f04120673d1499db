# Copy this to .github/workflows/, and replace OWNER/benchhouse@COMMIT. It measures with the [run]
# table of benchhouse.toml, so add the steps that your command needs, such as a compiler.
name: Benchmarks

on:
  push:
    branches: [main]
  pull_request:
    types: [opened, reopened, synchronize, labeled, unlabeled]
  merge_group:
  issue_comment:
    types: [created]
  issues:
    types: [closed]

permissions: {}

jobs:
  # This runs the pull request's code, so it can write nothing.
  gate:
    if: github.event_name == 'pull_request' || github.event_name == 'merge_group'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: read
    outputs:
      summary: ${{ steps.gate.outputs.summary }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - id: gate
        uses: OWNER/benchhouse@COMMIT
        with:
          comment: false

  comment:
    needs: gate
    if: ${{ !cancelled() && needs.gate.outputs.summary }}
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - uses: OWNER/benchhouse@COMMIT
        with:
          post: ${{ needs.gate.outputs.summary }}

  # This runs only code that has been merged.
  main:
    if: >-
      github.event_name == 'push'
      || github.event.action == 'closed' && github.event.issue.state_reason == 'not_planned'
      || startsWith(github.event.comment.body, '/benchhouse')
    runs-on: ubuntu-latest
    permissions:
      contents: write # the data branch
      issues: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/benchhouse@COMMIT
