"""Times spanner-tidy on very long, branchy, deep and large programs.

Each shape is run at a quarter of its size, in full, and if it is small at
a multiple of its size. Prints the table of docs/testing.md. The exit status is 1
if a defect is not reported, or if time grows much faster than the program.
"""

import argparse
import math
import resource
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.timing import Timing, measure_command
from support.findings import parse_warnings

MAX_BYTES = 4 << 30
MAX_CPU_SECONDS = 120
# The limit on the exponent of time against size. CPU cache misses raise it slightly above 1 for linear work.
MAX_EXPONENT = 1.35
DEFECT_MARKER = "  // The defect."

CONFIGURATION = """handlers: [{function: Handle}]
resources: [{kind: connection, acquire: [Connect]}]
"""
PRELUDE = """struct RowIterator { bool Next(); void Stop(); };
RowIterator Query();
struct Connection { void Ping(); };
Connection Connect();
bool UnknownBool();
int Work(int);
"""


def generate_long_function(line_count: int) -> Iterator[str]:
    yield "int Long(int total) {"
    yield "  RowIterator outer = Query();" + DEFECT_MARKER
    for index in range(line_count // 10):
        yield f"  int value{index} = Work(total);"
        yield f"  if (value{index} > {index})"
        yield f"    total += value{index};"
        yield f"  RowIterator rows{index} = Query();"
        yield f"  while (rows{index}.Next())"
        yield f"    total += Work({index});"
        yield f"  rows{index}.Stop();"
        yield "  if (!outer.Next()) {"
        yield "    outer.Stop(); return total;"
        yield "  }"
    yield "  if (UnknownBool()) return -1;"
    yield "  outer.Stop();"
    yield "  return total;"
    yield "}"


def generate_branches(count: int) -> Iterator[str]:
    """Each branch sets a flag that is read at the end, so no two paths have the same state."""
    yield "void Branches(bool stops_late) {"
    yield "  RowIterator correct = Query();"
    yield "  RowIterator rows = Query();" + DEFECT_MARKER
    yield "  if (!stops_late) correct.Stop();"
    for index in range(count):
        yield f"  bool seen{index} = false;"
        yield f"  if (UnknownBool()) seen{index} = rows.Next(); else Work({index});"
    yield "  if (stops_late) correct.Stop();"
    yield f"  if ({' && '.join(f'seen{index}' for index in range(0, count, count // 10))}) return;"
    yield from (f"  Work(seen{index});" for index in range(count))
    yield "  rows.Stop();"
    yield "}"


def generate_combinations(count: int) -> Iterator[str]:
    """Each branch may stop its own iterator, so there are `2 ** count` sets of open iterators."""
    yield "void Combinations() {"
    yield "  RowIterator rows = Query();" + DEFECT_MARKER
    for index in range(count):
        yield f"  RowIterator rows{index} = Query();"
        yield f"  const bool done{index} = UnknownBool();"
        yield f"  if (done{index}) rows{index}.Stop();"
    yield from (f"  if (!done{index}) rows{index}.Stop();" for index in range(count))
    yield "  if (UnknownBool()) rows.Stop();"
    yield "}"


def generate_repositories(count: int) -> Iterator[str]:
    """`count` classes implement an interface of 40 methods, each of which has an iterator and calls a helper."""
    methods = [f"Method{index}" for index in range(40)]
    yield "struct Repository {"
    yield from (f"  virtual bool {method}(RowIterator& outer, int key) = 0;" for method in methods)
    yield "};"
    yield "bool Skip(RowIterator& rows, int count) { while (count-- > 0) if (!rows.Next()) return false; return true; }"
    for index in range(count):
        yield f"struct Repository{index} : Repository {{"
        for method_index, method in enumerate(methods):
            has_defect = index % 5 != 0 and method_index == index % len(methods)
            yield f"  bool {method}(RowIterator& outer, int key) override {{"
            yield "    RowIterator rows = Query();" + DEFECT_MARKER * has_defect
            yield f"    if (!Skip(rows, key + {index})) {{ {'' if has_defect else 'rows.Stop(); '}return false; }}"
            yield "    rows.Stop();"
            yield "    return outer.Next();"
            yield "  }"
        yield "};"
    yield "void Serve(Repository& repository) {"
    yield "  RowIterator outer = Query();"
    yield from (f"  if (!repository.{method}(outer, Work(0))) return outer.Stop();" for method in methods)
    yield "  outer.Stop();"
    yield "}"


def generate_call_chain(depth: int) -> Iterator[str]:
    """An iterator and the per-request frequency propagate through `depth` calls."""
    yield "void Link0(RowIterator& rows) {"
    yield "  Connect().Ping();" + DEFECT_MARKER
    yield "  if (rows.Next()) rows.Stop();"
    yield "}"
    for index in range(1, depth):
        yield f"void Link{index}(RowIterator& rows) {{ Work({index}); Link{index - 1}(rows); }}"
    yield "void Handle() {"
    yield "  RowIterator rows = Query();" + DEFECT_MARKER
    yield f"  Link{depth - 1}(rows);"
    yield "}"


def generate_recursion(count: int) -> Iterator[str]:
    """Each function in a call cycle also calls a second function of the cycle."""
    yield from (f"void Ring{index}(RowIterator& rows);" for index in range(count))
    for index in range(count):
        yield f"void Ring{index}(RowIterator& rows) {{"
        yield f"  if (rows.Next()) Ring{(index + 1) % count}(rows);"
        yield f"  if (UnknownBool()) Ring{(7 * index + 3) % count}(rows);"
        if index == count // 2:
            yield "  Connect().Ping();" + DEFECT_MARKER
        yield "}"
    yield "int main() {"
    yield "  RowIterator rows = Query();" + DEFECT_MARKER
    yield "  Ring0(rows);"
    yield "  if (UnknownBool()) return 1;"
    yield "  rows.Stop();"
    yield "}"


def generate_call_tree(count: int) -> Iterator[str]:
    """One handler calls a binary tree of functions, each of which has an iterator."""
    yield f"void Node{count}() {{"
    yield "  Connect().Ping();" + DEFECT_MARKER
    yield "  RowIterator rows = Query();" + DEFECT_MARKER
    yield "  if (rows.Next()) rows.Stop();"
    yield "}"
    for index in range(count - 1, 0, -1):
        calls = "".join(f" Node{child}();" for child in (2 * index, 2 * index + 1) if child <= count)
        yield f"void Node{index}() {{ RowIterator rows = Query(); if (rows.Next()) {{{calls} }} rows.Stop(); }}"
    yield "void Handle() { Node1(); }"


@dataclass
class Shape:
    unit: str
    size: int
    generate_lines: Callable[[int], Iterator[str]]
    scale: int = 1  # The multiple of `size` at which the analysis time dominates the startup time.


SHAPES = [
    Shape("lines in one function", 20_000, generate_long_function),
    Shape("successive branches", 200, generate_branches, scale=4),
    Shape("iterators that are open at once, each with a flag", 50, generate_combinations),
    Shape("repositories of 40 methods", 50, generate_repositories, scale=4),
    Shape("calls in a chain", 5_000, generate_call_chain, scale=2),
    Shape("mutually recursive functions", 1_000, generate_recursion, scale=8),
    Shape("functions", 100_000, generate_call_tree),
]


def make_project_files(lines: Iterable[str]) -> dict[str, str]:
    return {
        ".spanner-tidy.yaml": CONFIGURATION,
        "compile_flags.txt": "-std=c++17\n",
        "big.cc": PRELUDE + "\n".join(lines) + "\n",
    }


def find_defect_lines(text: str) -> list[int]:
    return [index for index, line in enumerate(text.splitlines(), 1) if line.endswith(DEFECT_MARKER)]


def set_resource_limits() -> None:
    """Limits the memory and the CPU time of this process and of each of its children."""
    resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))


def time_shape(tool: Path, shape: Shape, size: int) -> Timing:
    with tempfile.TemporaryDirectory() as directory:
        files = make_project_files(shape.generate_lines(size))
        for name, text in files.items():
            Path(directory, name).write_text(text)
        timing = measure_command([tool, "-p", directory, Path(directory, "big.cc")])
    reported_lines = [warning.line for warning in parse_warnings(timing.output)]
    if reported_lines != find_defect_lines(files["big.cc"]):
        sys.exit(f"unexpected findings for {size} {shape.unit}:\n{timing.output[-3000:]}")
    return timing


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    tool = parser.parse_args().build.resolve() / "bin/spanner-tidy"
    set_resource_limits()
    print("| Program | CPU | Memory | Growth | Exponent |")
    print("|---|---|---|---|---|")
    has_missed_target = False
    for shape in SHAPES:
        large_size = shape.size * shape.scale
        small_size = large_size // 4
        timings = {size: time_shape(tool, shape, size) for size in {shape.size, small_size, large_size}}
        exponent = math.log(timings[large_size].cpu_seconds / timings[small_size].cpu_seconds, large_size / small_size)
        has_missed_target |= exponent > MAX_EXPONENT
        timing = timings[shape.size]
        print(
            f"| {shape.size:,} {shape.unit} | {timing.cpu_seconds:.2f} s | {timing.peak_megabytes:.0f} MB"
            f" | {small_size:,} in {timings[small_size].cpu_seconds:.2f} s,"
            f" {large_size:,} in {timings[large_size].cpu_seconds:.2f} s"
            f" | {exponent:.2f}{', MISSED' * (exponent > MAX_EXPONENT)} |",
            flush=True,
        )
    return int(has_missed_target)


if __name__ == "__main__":
    sys.exit(main())
