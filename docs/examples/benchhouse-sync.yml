# Copy this to .github/workflows/, and fill in BENCHHOUSE_GIT_URL.
#
# The warehouse is the only record of comments that bots have since edited, so it is kept as a
# release asset, which lasts, and not in a cache or an artifact, which expire.
name: Sync benchmarks

on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:

permissions:
  contents: write # reads data.js, and writes the release
  issues: read
  pull-requests: read

# Two runs at once would each save a warehouse that lacks the other's rows.
concurrency:
  group: benchhouse-sync
  cancel-in-progress: false

defaults:
  run:
    shell: bash

env:
  BENCHHOUSE_GIT_URL: https://github.com/OWNER/benchhouse@COMMIT
  BENCHHOUSE_DB: benchhouse.duckdb
  RELEASE: benchhouse-data
  COPIES_KEPT: 5

jobs:
  sync:
    runs-on: ubuntu-latest
    timeout-minutes: 50
    steps:
      - name: Check out benchhouse.toml, if there is one
        uses: actions/checkout@v5
        with:
          sparse-checkout: benchhouse.toml
          sparse-checkout-cone-mode: false
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Install benchhouse
        run: pip install "git+$BENCHHOUSE_GIT_URL"

      # Any failure here stops the job, so an empty warehouse never replaces a full one.
      - name: Restore the warehouse
        id: restore
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release view "$RELEASE" > /dev/null ||
            gh release create "$RELEASE" --prerelease --notes "The benchmark warehouse."
          newest=$(gh release view "$RELEASE" --json assets --jq \
            '.assets | map(select(.state == "uploaded")) | max_by(.createdAt) | .name // ""')
          if [ -n "$newest" ]; then
            gh release download "$RELEASE" --pattern "$newest" --output "$BENCHHOUSE_DB"
            cp "$BENCHHOUSE_DB" restored.duckdb
          fi

      - name: Sync
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: |
          if grep -qsE '^\[\[(repository|folder)\]\]' benchhouse.toml; then
            benchhouse sync
          else
            benchhouse sync "$GITHUB_REPOSITORY"
          fi | tee -a "$GITHUB_STEP_SUMMARY"

      # A sync that failed or met the rate limit has progress to save too. Each copy gets a new
      # name, because replacing an asset deletes it before the upload has succeeded.
      - name: Save the warehouse
        if: ${{ always() && steps.restore.outcome == 'success' }}
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          if [ ! -e "$BENCHHOUSE_DB" ] || cmp -s "$BENCHHOUSE_DB" restored.duckdb; then
            exit 0
          fi
          copy="benchhouse-$(date -u +%Y%m%dT%H%M%SZ).duckdb"
          cp "$BENCHHOUSE_DB" "$copy"
          gh release upload "$RELEASE" "$copy"
          gh release view "$RELEASE" --json assets --jq \
            ".assets | sort_by(.createdAt) | .[:-$COPIES_KEPT] | .[].name" |
            xargs -r -n 1 gh release delete-asset "$RELEASE" --yes
