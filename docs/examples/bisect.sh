#!/bin/sh
# The judge for `git bisect run`: is this checkout slower than the one in GOOD?
#
#     bisect.sh GOOD COMMAND
#
# COMMAND runs in each checkout in turn, and writes its results to the file named by $OUT.
good=$1
command=$2
runs=$(mktemp -d) || exit 128
trap 'rm -r "$runs"' EXIT
mkdir "$runs/good" "$runs/here"

for pair in $(seq 20); do
    (cd "$good" && OUT="$runs/good/$pair" sh -c "$command") || exit 128
    OUT="$runs/here/$pair" sh -c "$command" || exit 125 # git skips a commit that does not run
    [ $((pair % 5)) -eq 0 ] || continue

    # This host is not the one that made the warehouse's history, so name none.
    verdict=$(benchhouse check "$runs/here" --baseline "$runs/good" --same-host --db "$runs/none")
    status=$?
    printf '%s\n' "$verdict"
    case $status:$(printf '%s\n' "$verdict" | head -n 1) in
        1:*) exit 1 ;;
        0:*"failed to run"*) exit 125 ;;
        0:*"cannot tell"*) ;; # five more pairs
        0:*) exit 0 ;;
        *) exit 128 ;; # an error ends the bisection
    esac
done
exit 125
