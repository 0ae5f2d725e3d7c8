#!/bin/bash
# usage: lint.sh analyzer|runtime|integrations|includes
# Lints one part of the project, or checks the includes of the analyzer.
# The target lint runs it from the top of the checkout, with the tests' environment.
set -euo pipefail
work_directory=$SPANNER_TIDY_BUILD/lint

# list_files PATHSPEC...: prints the project's files that match, each followed by a null byte.
list_files() {
  git ls-files -z --cached --others --exclude-standard -- "$@"
}

# configure_for_clang NAME SOURCE_DIRECTORY [OPTION...]: clang-tidy cannot read GCC's precompiled headers, so this
# configures a tree for Clang and builds only its precompiled headers.
configure_for_clang() {
  local tree=$work_directory/$1
  cmake -S "$2" -B "$tree" -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER="$SPANNER_LLVM_BIN/clang" \
    -DCMAKE_CXX_COMPILER="$SPANNER_LLVM_BIN/clang++" "${@:3}"
  ninja -C "$tree" -t targets all | sed -n 's/\.pch: .*/.pch/p' | xargs -r ninja -C "$tree" --quiet
}

# run_clang_tidy NAME [OPTION...]: checks the files on standard input with the commands of the tree NAME.
run_clang_tidy() {
  xargs -0 -n 1 -P "$(nproc)" "$SPANNER_LLVM_BIN/clang-tidy" -p "$work_directory/$1" --quiet \
    --warnings-as-errors='*' "${@:2}"
}

# configure_analyzer NAME [OPTION...]
configure_analyzer() {
  configure_for_clang "$1" . -DSPANNER_TIDY_TESTS=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_COMPILE_WARNING_AS_ERROR=ON \
    -DCMAKE_PREFIX_PATH="${SPANNER_LLVM_BIN%/bin}" "${@:2}"
}

# lint_cxx PATH_REGEX: runs clang-tidy on the unity files of the targets that match, which is several times faster than
# on each source.
lint_cxx() {
  configure_analyzer unity
  find "$work_directory/unity" -regextype egrep -regex "$work_directory/unity/($1)/.*/Unity/.*\.cxx" -print0 |
    run_clang_tidy unity --header-filter='.*'
}

# Parses each source alone, which finds the missing includes that a unity build hides.
lint_includes() {
  configure_analyzer separate -DCMAKE_UNITY_BUILD=OFF
  list_files {checks,driver,integration,tests/unit,tests/fuzz}'/*.cpp' |
    xargs -0 -n 1 -P "$(nproc)" "$SPANNER_LLVM_BIN/clang-check" -p "$work_directory/separate"
}

# This part also checks the formatting and the scripts of the whole project.
lint_analyzer() {
  list_files '*.h' '*.cpp' '*.cc' ':!tests/lit' ':!docs/example' |
    xargs -0 "$SPANNER_LLVM_BIN/clang-format" --dry-run --Werror
  list_files dev .ci/run '*.sh' | xargs -0 shellcheck --external-sources
  list_files '*.py' ':!tests/lit' | xargs -0 flake8 --max-line-length 120 --extend-ignore E203
  list_files '*.py' ':!tests' | xargs -0r mypy --strict --cache-dir "$work_directory/mypy"
  list_files tests/benchmarks/{driver_bench,limits_bench,synthetic_project,tree_bench}.py |
    xargs -0 mypy --strict --cache-dir "$work_directory/mypy"
  lint_cxx 'checks|driver|tests/unit|tests/fuzz'
}

lint_integrations() {
  lint_cxx integration
}

# lint_runtime_targets NAME SDK_PREFIX TARGET_GLOB: runs clang-tidy on the unity files of the targets that match.
lint_runtime_targets() {
  configure_for_clang "$1" integration/runtime -DSPANNER_RUNTIME_TESTS=ON -DCMAKE_PREFIX_PATH="$2"
  find "$work_directory/$1" -path "*/$3.dir/Unity/*.cxx" -print0 |
    run_clang_tidy "$1" --config-file=integration/runtime/.clang-tidy
}

lint_runtime() {
  lint_runtime_targets runtime "$SPANNER_SDK3" '*'
  lint_runtime_targets runtime-sdk2 "$SPANNER_SDK2" pool_benchmark
}

"lint_$1"
