name: benchhouse
description: Gate pull requests on benchmarks, keep main's history, and tell people of regressions
branding:
  icon: trending-down
  color: blue

inputs:
  results:
    description: >-
      The file or folder that the benchmarks wrote. A pull request's is judged, and any other is
      stored. Without it, the sources in benchhouse.toml, or else this repository, are synced.
  baseline:
    description: The same benchmarks' results for the base commit, if this job measured that too
  runner:
    description: A name for this kind of machine, if there are several
  accept:
    description: Patterns of tests that this pull request is meant to slow down, one on each line
  comment:
    description: Whether to keep the verdict in a comment on the pull request
    default: "true"
  pages:
    description: Whether to publish the report on GitHub Pages, in place of whatever is there
    default: "false"
  release:
    description: The tag of the pre-release whose assets hold the warehouse
    default: benchhouse-data
  extras:
    description: The extras to install, such as report,s3
    default: report
  token:
    description: The token for GitHub's API
    default: ${{ github.token }}

outputs:
  verdict:
    description: For a pull request, passed, failed or not-judged
    value: ${{ steps.run.outputs.verdict }}
  warehouse:
    description: The path of the warehouse, for later steps
    value: ${{ steps.run.outputs.warehouse }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - id: install
      name: Install benchhouse
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        EXTRAS: ${{ inputs.extras }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    - id: site
      if: ${{ inputs.pages == 'true' && !github.event.pull_request }}
      uses: actions/configure-pages@v5
      with:
        token: ${{ inputs.token }}

    - id: run
      name: Run benchhouse
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        RESULTS: ${{ inputs.results }}
        BASELINE: ${{ inputs.baseline }}
        RUNNER: ${{ inputs.runner }}
        ACCEPT: ${{ inputs.accept }}
        COMMENT: ${{ inputs.comment }}
        RELEASE: ${{ inputs.release }}
        SITE_URL: ${{ steps.site.outputs.base_url }}
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"

    # A source or a target that failed is no reason to leave the report out of date.
    - id: upload
      if: ${{ !cancelled() && steps.run.outputs.site }}
      uses: actions/upload-pages-artifact@v4
      with:
        path: ${{ steps.run.outputs.site }}

    - if: ${{ !cancelled() && steps.upload.outcome == 'success' }}
      uses: actions/deploy-pages@v4
      with:
        token: ${{ inputs.token }}
