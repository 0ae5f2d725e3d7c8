# shellcheck shell=bash
# Functions that the project's shell scripts share. Source this file from the top of the checkout.

# exit_with_error MESSAGE...
exit_with_error() {
  echo "${0##*/}: $*" >&2
  exit 2
}

# run_quietly COMMAND...: prints the command's output only if it fails.
run_quietly() {
  local output
  output=$("$@" 2>&1) || { echo "$output" >&2 && return 1; }
}

# copy_example DIRECTORY: copies docs/example, configures it in DIRECTORY/build, and generates its headers.
copy_example() {
  rm -rf "$1"
  cp -R docs/example "$1"
  run_quietly cmake -S "$1" -B "$1/build" -DCMAKE_PREFIX_PATH="$SPANNER_SDK3"
  run_quietly cmake --build "$1/build" --target orders_codegen
}
