"""Prints the time that the checks add when spanner-clangd builds an AST of docs/example."""

import json
import os
import re
import statistics
from unittest import mock

from support.environment import SPANNER_CLANGD
from support.lsp import LspClient
from support.process import run_command
from support.samples import get_example_project

SOURCES = ["service/orders.cc", "report/main.cc", "service/handlers.cc"]
CHECK_RUN_COUNT = 5
EDIT_COUNT = 15


def print_check_overhead(root, source):
    """Prints clangd's own measurement, which excludes the index, and all other checks and their fixes."""
    # The checks share one analysis, whose time is attributed to the first check that runs.
    flags = [f"--check={source}", "--check-locations=false", "--check-tidy-time=spanner-missing-defer"]
    logs = [run_command(SPANNER_CLANGD, *flags, cwd=root, errors="replace").stderr for _ in range(CHECK_RUN_COUNT)]
    percentages = [int(re.search(r"spanner-missing-defer = (-?\d+)%", log)[1]) for log in logs]
    median = statistics.median(percentages)
    print(f"{source}: --check-tidy-time reports {median}%, the median of {percentages}", flush=True)


def print_edit_overhead(root, source):
    """Prints the time of all checks, with the index, from clangd's trace of real edits."""
    path, trace_path = root / source, root / "trace.json"
    (root / ".clang-tidy").write_text("Checks: '-*,spanner-*'\n")
    with mock.patch.dict(os.environ, CLANGD_TRACE=str(trace_path)), LspClient() as editor:
        for newline_count in range(EDIT_COUNT):
            editor.sync_document(path, path.read_text() + "\n" * newline_count)
    events = json.loads(trace_path.read_text(errors="replace"))["traceEvents"]
    check_ms, total_ms = (
        statistics.median(event["dur"] for event in events if event["name"] == span and "dur" in event) / 1000
        for span in ["ClangTidyMatch", "BuildAST"]
    )
    overhead = check_ms / total_ms
    print(f"{source}: with the index, {check_ms:.1f} ms of {total_ms:.0f} ms for an edit: {overhead:.1%}", flush=True)


def main():
    for source in SOURCES:
        print_check_overhead(get_example_project(), source)
        print_edit_overhead(get_example_project(), source)


if __name__ == "__main__":
    main()
