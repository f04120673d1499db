# Copy this to .github/workflows/, and replace OWNER/benchhouse@COMMIT and the benchmark step.
name: Benchmarks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: write # keeps the warehouse in a release
  pull-requests: write # comments

jobs:
  benchmarks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the history orders commits, and shows what each changed
          filter: blob:none
          persist-credentials: false

      - run: pip install . pytest-benchmark && pytest --benchmark-json results.json

      - uses: OWNER/benchhouse@COMMIT
        with:
          results: results.json
