name: benchhouse
description: Gate pull requests on benchmarks, keep main's history, and tell people of regressions
branding:
  icon: trending-down
  color: blue

inputs:
  results:
    description: >-
      The file or folder that the benchmarks wrote. A pull request's is judged, and any other is
      stored. Without it, benchhouse measures with [run], or else syncs.
  baseline:
    description: The same benchmarks' results for the base commit, if this job measured that too
  runner:
    description: A name for this kind of machine, if there are several
  accept:
    description: Patterns of tests that this pull request is meant to slow down, one on each line
  comment:
    description: Whether to keep the verdict in a comment on the pull request
    default: "true"
  post:
    description: Another job's `summary`. The action then only posts that on the pull request
  pages:
    description: Whether to publish the report on GitHub Pages, in place of whatever is there
    default: "false"
  release:
    description: The tag of a release whose warehouse is carried over, while the store is empty
    default: benchhouse-data
  extras:
    description: The extras to install, such as report,s3
    default: report
  token:
    description: The token for GitHub's API
    default: ${{ github.token }}

outputs:
  verdict:
    description: For a pull request, passed, failed, inconclusive or not-judged
    value: ${{ steps.run.outputs.verdict }}
  summary:
    description: For a pull request, the verdict in Markdown
    value: ${{ steps.run.outputs.summary }}
  warehouse:
    description: The path of a copy of the warehouse, for later steps
    value: ${{ steps.run.outputs.warehouse }}

runs:
  using: composite
  steps:
    - id: uv
      uses: astral-sh/setup-uv@v7
      with:
        enable-cache: false

    - name: Install benchhouse
      shell: bash
      env:
        UV: ${{ steps.uv.outputs.uv-path }}
        EXTRAS: ${{ inputs.extras }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    - id: site
      if: ${{ inputs.pages == 'true' && !github.event.pull_request && !github.event.merge_group }}
      uses: actions/configure-pages@v6
      with:
        token: ${{ inputs.token }}

    - id: run
      name: Run benchhouse
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_RESULTS: ${{ inputs.results }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_RUNNER: ${{ inputs.runner }}
        INPUT_ACCEPT: ${{ inputs.accept }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_POST: ${{ inputs.post }}
        INPUT_RELEASE: ${{ inputs.release }}
        INPUT_SITE_URL: ${{ steps.site.outputs.base_url }}
      run: '"$RUNNER_TEMP/benchhouse/venv/bin/python" -P -m benchhouse.action'

    # A source or a target that failed is no reason to leave the report out of date.
    - id: upload
      if: ${{ !cancelled() && steps.run.outputs.site }}
      uses: actions/upload-pages-artifact@v5
      with:
        path: ${{ steps.run.outputs.site }}

    - id: deploy
      name: Publish the report
      if: ${{ !cancelled() && steps.upload.outcome == 'success' }}
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_ARTIFACT: ${{ steps.upload.outputs.artifact_id }}
        INPUT_VERSION: ${{ steps.run.outputs.version }}
      run: '"$RUNNER_TEMP/benchhouse/venv/bin/python" -P -m benchhouse.action pages'
