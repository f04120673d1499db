# shellcheck shell=bash
# Keeps $BENCHHOUSE_DB among the assets of a release, which last, where caches and artifacts expire.
#
# The copies are numbered, and GitHub refuses a second asset of one name. So of two jobs that started
# from the same copy only one can save, and the other does its work again on top of that.

COPIES_KEPT=5
ATTEMPTS=8
# An upload that broke off leaves an empty asset, which blocks its number.
ABANDONED_AFTER_S=600

releases="$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/releases"
reply="$BENCHHOUSE_DB.reply"
restored="$BENCHHOUSE_DB.restored"

fail() {
    echo "error: $*" >&2
    exit 2
}

# request STATUSES CURL_ARGUMENT...: sets $status, which must be one of those, and fills $reply.
request() {
    local expected=$1
    shift
    status=$(curl --silent --show-error --location --output "$reply" --write-out '%{http_code}' \
        --connect-timeout 30 --speed-limit 1 --speed-time 120 \
        --header "Authorization: Bearer $GITHUB_TOKEN" \
        --header "X-GitHub-Api-Version: 2022-11-28" "$@") || fail "cannot reach GitHub"
    [[ " $expected " == *" $status "* ]] ||
        fail "GitHub answered $status for release $RELEASE; the job needs \`contents: write\`" \
            "to save the warehouse, and \`contents: read\` to restore it"
}

# Sets the release's $description, empty if there is none, its $copies, and the newest's number.
look_up() {
    request "200 404" --retry 3 "$releases/tags/$RELEASE"
    description="" copies="[]" latest=0
    [[ $status == 200 ]] || return 0
    description=$(cat "$reply")
    request 200 --retry 3 "$releases/$(jq .id <<< "$description")/assets?per_page=100"
    copies=$(jq '[
        .[] | select(.name | test("^benchhouse-.*[.]duckdb$"))
        | .number = (.name | capture("-(?<n>[0-9]+)[.]").n // "0" | tonumber)
    ] | sort_by(.number, .id)' "$reply")
    latest=$(jq 'map(select(.state == "uploaded"))[-1].number // 0' <<< "$copies")
}

delete_copies() {
    local id
    for id in $(jq ".[] | select($1) | .id" <<< "$copies"); do
        request "204 404" --retry 3 --request DELETE "$releases/assets/$id"
    done
}

# Any failure here ends the job, so that an empty warehouse never replaces a full one.
restore() {
    look_up
    number=$latest
    rm -f "$BENCHHOUSE_DB" "$restored"
    local id
    id=$(jq 'map(select(.state == "uploaded"))[-1].id // empty' <<< "$copies")
    if [[ $id ]]; then
        request 200 --retry 3 --header "Accept: application/octet-stream" "$releases/assets/$id"
        mv "$reply" "$restored"
        cp "$restored" "$BENCHHOUSE_DB"
    fi
}

create_release() {
    request "201 422" "$releases" --header "Content-Type: application/json" --data "$(
        jq -n --arg tag "$RELEASE" \
            '{tag_name: $tag, prerelease: true, body: "The benchmark warehouse."}'
    )"
    look_up
    [[ $description ]] || fail "GitHub refused to create a release tagged $RELEASE"
}

# Sets $is_saved, which is false if another job has saved since the restore.
save() {
    is_saved=true
    if [[ ! -e $BENCHHOUSE_DB ]] || cmp -s "$BENCHHOUSE_DB" "$restored"; then
        return
    fi
    [[ $description ]] || create_release
    delete_copies ".state != \"uploaded\" and now - (.created_at | fromdate) > $ABANDONED_AFTER_S"
    number=$((number + 1))
    local address
    address=$(jq --raw-output '.upload_url | split("{")[0]' <<< "$description")
    request "201 422 502" --request POST --upload-file "$BENCHHOUSE_DB" \
        --header "Content-Type: application/octet-stream" \
        "$address?name=benchhouse-$number.duckdb"
    local outcome=$status
    look_up
    if [[ $outcome == 502 ]]; then
        delete_copies ".state != \"uploaded\" and .number == $number"
    fi
    # The number was also free if the copy that had it is so old that it was deleted.
    if [[ $outcome != 201 ]] || ((latest - number >= COPIES_KEPT)); then
        is_saved=false
        return
    fi
    cp "$BENCHHOUSE_DB" "$restored"
    delete_copies ".number <= $number - $COPIES_KEPT"
}

# update COMMAND...: runs it on the restored warehouse and saves that, even if the command failed,
# as it may have made progress. A failure is left in $failure.
update() {
    local attempt outcome
    for ((attempt = 1; attempt <= ATTEMPTS; attempt++)); do
        outcome=0
        "$@" || outcome=$?
        save
        if $is_saved; then
            failure=$((outcome ? outcome : ${failure:-0}))
            return
        fi
        echo "The warehouse was not saved, or another job saved it first; starting again."
        sleep $(((attempt - 1) * (1 + RANDOM % 5)))
        restore
    done
    fail "could not save the warehouse in release $RELEASE, which must not be immutable"
}
