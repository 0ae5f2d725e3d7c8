"""Times spanner-tidy on an existing source tree, beside clang-tidy with the plugin.

Prints the rows for the table of real trees in docs/performance.md. All times are CPU times. The tree is restored
after the edits, and its own cache is not used.
"""

import argparse
import json
import os
import re
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.timing import CHECKS, Timing, measure_command, measure_median


def measure_clang_tidy(options: argparse.Namespace) -> float:
    """Runs clang-tidy on a systematic sample of the sorted sources. Returns its CPU seconds, scaled to all of them."""
    entries = json.loads((options.database / "compile_commands.json").read_text())
    sources = sorted({Path(entry["directory"], entry["file"]) for entry in entries})
    sample = sources[options.stride // 2 :: options.stride]
    command = [
        options.llvm / "clang-tidy",
        *[f"--load={options.build / 'lib/libSpannerTidy.so'}", f"--checks={CHECKS}", "--quiet"],
        *["--extra-arg=-Wno-error", "-p", options.database],
    ]
    seconds = sum(measure_command([*command, source]).cpu_seconds for source in sample)
    print(f"clang-tidy: {seconds:.1f} s for {len(sample)} of {len(sources)} files", file=sys.stderr)
    return seconds * len(sources) / len(sample)


def measure_driver(options: argparse.Namespace, cache_directory: str) -> Timing:
    tool = options.build / "bin/spanner-tidy"
    timing = measure_command([tool, "-p", options.database, "-j", options.jobs, "--cache-dir", cache_directory])
    print(*re.findall(r"spanner-tidy: \d+ files?: .*", timing.output), file=sys.stderr)
    return timing


def measure_edit(options: argparse.Namespace, cache_directory: str, path: Path) -> Timing:
    """Returns the median time of a run after a new function is appended to `path`."""
    original = path.read_bytes()

    def edit_and_measure() -> Timing:
        path.write_bytes(original + f"\ninline int Edited{time.monotonic_ns()}() {{ return 1; }}\n".encode())
        return measure_driver(options, cache_directory)

    try:
        return measure_median(edit_and_measure, 3)
    finally:
        path.write_bytes(original)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path, help="the directory of the tree's compile_commands.json")
    parser.add_argument("--edit", type=Path, action="append", default=[], help="a source file to edit; may be repeated")
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--llvm", type=Path, required=True, help="LLVM's bin directory")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--stride", type=int, default=5, help="time clang-tidy on one of this many files")
    parser.add_argument("--baseline", type=float, help="clang-tidy's CPU seconds for the tree, if already known")
    options = parser.parse_args()
    baseline_seconds = options.baseline or measure_clang_tidy(options)

    def print_row(case: str, timing: Timing) -> None:
        speedup = baseline_seconds / timing.cpu_seconds
        cells = [f"{timing.cpu_seconds:.2f} s", f"{baseline_seconds:.0f} s", f"{speedup:.1f}x"]
        print(f"| {case} | {' | '.join(cells)} | {timing.peak_megabytes:.0f} MB |", flush=True)

    print("| Case | spanner-tidy | clang-tidy | Speedup | Largest process |\n|---|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as cache_directory:
        print_row("Cold", measure_driver(options, cache_directory))
        print_row("Nothing changed", measure_median(lambda: measure_driver(options, cache_directory), 3))
        for path in options.edit:
            print_row(f"{path.name} edited", measure_edit(options, cache_directory, path))


if __name__ == "__main__":
    main()
