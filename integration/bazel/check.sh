#!/bin/bash
# check.sh REPORT FAILURES TOOL SOURCE ARGUMENT...
# Succeeds even if there are findings, since Bazel does not cache a failure.
# FAILURES gets the same text as REPORT if the findings fail the build, and is empty otherwise.
report=$1 failures=$2 tool=$3 source=$4
shift 4
text=$("$tool" check "$source" --quiet "$@" 2>&1)
status=$?

# Another machine may use the result, so paths are made relative to the workspace.
real_path=$(realpath -- "$source")
for prefix in "${real_path%/"$source"}" "$(pwd -P)"; do text=${text//"$prefix/"/}; done
if [[ $text ]]; then text+=$'\n'; fi

if ((status > 1)); then
  printf '%s' "$text" >&2
  exit "$status"
fi
printf '%s' "$text" >"$report"
if ((status == 0)); then text=; fi
printf '%s' "$text" >"$failures"
