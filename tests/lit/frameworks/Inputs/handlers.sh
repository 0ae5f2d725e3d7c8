#!/bin/bash
# usage: handlers.sh SPANNER-TIDY FILE FLAGS...
set -euo pipefail
tool=$1 file=$2
shift 2

output=$("$tool" --exhaustive --quiet --fail-on=never --checks='-spanner-*,spanner-per-request-client' "$file" \
  -- -std=c++17 -I "$(dirname "$0")" "$@")
diff --unchanged-line-format='' --old-line-format='no finding on line %L' --new-line-format='a finding on line %L' \
  <(grep -n '// repeated$' "$file" | cut -d: -f1) \
  <(sed -nE 's/.*:([0-9]+):[0-9]+: warning: .*/\1/p' <<<"$output")
