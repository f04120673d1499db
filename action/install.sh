#!/usr/bin/env bash
# Installs this checkout of benchhouse apart from the project's own Python, and puts only its
# command on the path of later steps.
set -euo pipefail

home="$RUNNER_TEMP/benchhouse"
"$PYTHON" -m venv "$home/venv"
"$home/venv/bin/pip" install --quiet --disable-pip-version-check \
    "$GITHUB_ACTION_PATH${EXTRAS:+[$EXTRAS]}"
mkdir -p "$home/bin"
ln -sf "$home/venv/bin/benchhouse" "$home/bin/"
echo "$home/bin" >> "$GITHUB_PATH"
