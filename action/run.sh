#!/usr/bin/env bash
# Restores the warehouse. Then judges a pull request, or stores what is new, notifies and reports.
set -euo pipefail

home="$RUNNER_TEMP/benchhouse"
mkdir -p "$home"
export BENCHHOUSE_DB="$home/benchhouse.duckdb"
export BENCHHOUSE_REPORT_URL="${BENCHHOUSE_REPORT_URL:-${SITE_URL:+$SITE_URL/}}"
# shellcheck source=action/release.sh
source "$(dirname "${BASH_SOURCE[0]}")/release.sh"

output() {
    echo "$1=$2" >> "$GITHUB_OUTPUT"
}

is_configured() {
    grep -qsE "^[[:space:]]*(\[\[[[:space:]]*($1)[[:space:]]*\]\]|($1)[[:space:]]*=[[:space:]]*\[)" \
        benchhouse.toml
}

is_from_this_repository() {
    jq --exit-status '.pull_request.head.repo.full_name == env.GITHUB_REPOSITORY' \
        "$GITHUB_EVENT_PATH" > /dev/null
}

judge() {
    if [[ ! -e $BENCHHOUSE_DB && ! $BASELINE ]]; then
        output verdict not-judged
        echo "::warning::Not judged: no run of main is stored yet, and there is no baseline."
        return
    fi
    local pattern outcome=0
    while read -r pattern; do
        [[ ! $pattern ]] || input+=(--accept "$pattern")
    done <<< "$ACCEPT"
    # A fork's token cannot write, so its verdict is in the job's summary alone.
    if [[ $COMMENT == true ]] && is_from_this_repository; then
        input+=(--comment)
    fi
    benchhouse check "${input[@]}" --format markdown > "$home/verdict.md" || outcome=$?
    tee -a "$GITHUB_STEP_SUMMARY" < "$home/verdict.md"
    if ((outcome == 1)); then
        output verdict failed
    elif [[ -s $home/verdict.md ]]; then
        output verdict passed
    else
        output verdict not-judged
    fi
    return "$outcome"
}

# shellcheck disable=SC2329 # `update` calls it
store() {
    if [[ $RESULTS ]]; then
        benchhouse ingest "${input[@]}"
    elif is_configured "repository|folder"; then
        benchhouse sync --no-notify
    else
        benchhouse sync --no-notify "$GITHUB_REPOSITORY"
    fi
}

input=("$RESULTS")
[[ ! $BASELINE ]] || input+=(--baseline "$BASELINE")
[[ ! $RUNNER ]] || input+=(--runner "$RUNNER")
if [[ $(git rev-parse --is-shallow-repository 2> /dev/null) == false ]]; then
    input+=(--git .)
fi

restore
output warehouse "$BENCHHOUSE_DB"
if [[ $GITHUB_EVENT_NAME == pull_request* || $GITHUB_EVENT_NAME == merge_group ]]; then
    [[ $RESULTS ]] || fail "there is nothing to judge; name the benchmarks' file under \`results\`"
    judge
    exit
fi

# Events are saved before they are sent, so that a job which loses a race has told nobody.
update store
if [[ -e $BENCHHOUSE_DB ]] && is_configured notify; then
    update benchhouse notify
fi
if [[ -e $BENCHHOUSE_DB && $SITE_URL ]]; then
    benchhouse report "$home/site"
    output site "$home/site"
fi
exit "$failure"
