#!/bin/bash
# usage: fuzz.sh corpus|READER
# Writes the initial corpus, or fuzzes one reader for FUZZ_SECONDS. CTest runs it from the top of the checkout.
set -euo pipefail
# shellcheck source=tests/support/shell.sh
source tests/support/shell.sh
build=$SPANNER_TIDY_BUILD
corpus=$build/corpus
# LLVM's allocators poison memory in our inlined code, but not in LLVM's own library.
export ASAN_OPTIONS=allow_user_poisoning=0

if [[ $1 == corpus ]]; then
  # The corpus is what a run on the example reads and writes. The command does not free its memory at exit.
  copy_example "$build/example"
  mkdir -p "$corpus"/{configuration,database,index,cache,baseline}
  ASAN_OPTIONS+=:detect_leaks=0 "$build/bin/spanner-tidy" -p "$build/example/build" --fail-on=never \
    --cache-dir "$corpus/cache" --index "$corpus/index/example" --write-baseline "$corpus/baseline/example"
  rm -f "$corpus"/cache/*.pch
  cp rules/*.yaml "$corpus/configuration"
  cp "$build/example/build/compile_commands.json" "$corpus/database"
else
  seconds=${FUZZ_SECONDS:-60}
  # libFuzzer can deadlock while it reports a hang, hence the outer timeout.
  READER=$1 timeout -s KILL $((seconds + 30)) "$build/bin/fuzz-readers" "$corpus/$1" -max_total_time="$seconds" \
    -timeout=10 -artifact_prefix="$build/" -verbosity=0 -print_funcs=0 -print_final_stats=1
fi
