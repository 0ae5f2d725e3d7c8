#!/bin/bash
# usage: demo.sh analyzer|runtime
# Shows the tools on a copy of docs/example. The target demo runs it from the top of the checkout.
set -euo pipefail
# shellcheck source=tests/support/shell.sh
source tests/support/shell.sh
tidy=$SPANNER_TIDY_BUILD/bin/spanner-tidy
verify=$SPANNER_TIDY_BUILD/bin/spanner-verify

# show_tidy EXPECTED_STATUS ARGUMENT...: prints the command, and runs it.
show_tidy() {
  local status=0
  printf '\n$ spanner-tidy %s\n' "${*:2}"
  "$tidy" "${@:2}" || status=$?
  [[ $status == "$1" ]] || exit_with_error "expected exit status $1, but got $status"
}

demo_analyzer() {
  local copy=$SPANNER_TIDY_BUILD/demo
  copy_example "$copy"
  cd "$copy"
  echo "Linting a copy of docs/example, in $copy."
  show_tidy 1 -p build
  show_tidy 1 -p build --diff 2>/dev/null
  show_tidy 1 -p build --fix --quiet | sed -n 1,2p
  show_tidy 0 -p build
}

# allow_findings COMMAND...: runs a tool whose exit status 1 only means that it reported something.
allow_findings() {
  "$@" || [[ $? == 1 ]]
}

# record_run STAGE PROGRAM [ARGUMENT...]: writes the report PROGRAM.STAGE.json and the output PROGRAM.STAGE.out.
record_run() {
  allow_findings "$verify" "${backend_options[@]}" --report "$2.$1.json" -- "build/$2" "${@:3}" >"$2.$1.out" 2>log ||
    exit_with_error "$(cat log)"
}

# build_and_record STAGE
build_and_record() {
  run_quietly cmake --build build
  record_run "$1" order_report
  record_run "$1" order_service 100
}

demo_runtime() {
  local copy=$SPANNER_TIDY_BUILD/runtime-demo program
  local backend_options=(--database projects/example/instances/shop/databases/orders --ddl schema.sql)
  if [[ $("$verify" -- true 2>&1) == *"cannot find Google's"* ]]; then
    backend_options=(--embedded --rows rows.json)
  fi

  printf '\nRunning a copy of docs/example under spanner-verify, before and after spanner-tidy --fix.\n'
  copy_example "$copy"
  cd "$copy"
  build_and_record before
  run_quietly allow_findings "$tidy" -p build --fix
  build_and_record after
  for program in order_report order_service; do
    diff $program.{before,after}.out
    printf '\nThe output is the same. The comparison with plots is in %s.\n' "$copy/$program.html"
    "$verify" compare $program.{before,after}.json --html $program.html
  done
}

"demo_$1"
