#!/bin/bash
# Writes the reports, and leaves the exit status for the action's last step.
set -euo pipefail

options=(-p "$BUILD" --fail-on="$FAIL_ON" --cache-dir "$RUNNER_TEMP/spanner-tidy-cache" --format=github)
options+=(--format="sarif:$RUNNER_TEMP/spanner-tidy.sarif" --format="rdjson:$RUNNER_TEMP/spanner-tidy.rdjson")
if [[ $SINCE ]]; then options+=(--since "$SINCE"); fi
if [[ $BASELINE ]]; then options+=(--baseline "$BASELINE"); fi

rm -f "$RUNNER_TEMP/spanner-tidy.rdjson"
status=0
spanner-tidy "${options[@]}" || status=$?
echo "status=$status" >>"$GITHUB_OUTPUT"
# A run that could not start has nothing to post.
[[ -f $RUNNER_TEMP/spanner-tidy.rdjson ]]
