#!/usr/bin/env bash
# Installs this checkout of benchhouse, at the locked versions and apart from the project's own
# Python, and puts only its command on the path of later steps. uv's Python needs no library path.
set -euo pipefail

home="$RUNNER_TEMP/benchhouse"
mkdir -p "$home/bin"
cd "$home" # away from the project's own settings for uv
"$UV" venv --quiet --allow-existing --managed-python --python 3.12 venv
"$UV" pip install --quiet --compile-bytecode --python venv \
    --constraint "$GITHUB_ACTION_PATH/requirements.lock" "$GITHUB_ACTION_PATH${EXTRAS:+[$EXTRAS]}"
ln -sf "$home/venv/bin/benchhouse" "$home/bin/"
echo "$home/bin" >> "$GITHUB_PATH"
