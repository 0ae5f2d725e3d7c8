"""Runs spanner-tidy on a file or a directory, and compares the findings with the comments in the source.

A line that ends in `// expect: CHECK` must have a finding without an edit, a line that ends in `// fix: CHECK` must
have a finding with an edit, and no other line may have a finding. The fixed code must compile and have only the
findings of the first kind. For FileCheck, the output directory receives the first run's output as output.txt, and the
fixed code without its comments as fixed.txt.

Most tests discard statuses for brevity, so spanner-unchecked-status runs only on a test that has a comment for it.
"""

import argparse
import re
import shutil
import sys
from collections import Counter
from pathlib import Path

from support.environment import BUILD_DIRECTORY, SDK2, SDK3, SPANNER_TIDY
from support.files import write_compile_commands
from support.findings import parse_findings
from support.process import run_checked

MARKER = re.compile(r"// (expect|fix): ([a-z, -]+)$")


def run_tidy(inputs, *options):
    """Returns the standard output of spanner-tidy, which must succeed."""
    command = [SPANNER_TIDY, "--fail-on=never", "--cache-dir", BUILD_DIRECTORY / "lit/cache"]
    return run_checked(*command, *options, *inputs).stdout


def count_findings(output):
    """Counts the findings by file name, line, and check name without its prefix."""
    return Counter(
        (finding.file, finding.line, finding.check.partition("spanner-")[2]) for finding in parse_findings(output)
    )


def count_markers(files, kinds):
    """Counts the comments of `kinds` in `files`, with the keys of `count_findings`."""
    counts = Counter()
    for path in files:
        for line_number, line in enumerate(path.read_text().splitlines(), 1):
            if (marker := MARKER.search(line)) and marker[1] in kinds:
                counts.update((path.name, line_number, check) for check in marker[2].split(", "))
    return counts


def count_by_check(counts):
    return Counter(check for (_, _, check) in counts.elements())


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("source", type=Path, help="a file, or a directory that contains a program")
    parser.add_argument("output", type=Path)
    parser.add_argument("--sdk", choices=["2", "3"], default="3")
    parser.add_argument("--std", default="c++17")
    parser.add_argument("--compiler", help="the compiler whose standard library the files are parsed with")
    parser.add_argument("--config", type=Path)
    arguments = parser.parse_args()

    shutil.rmtree(arguments.output, ignore_errors=True)
    if arguments.source.is_dir():
        shutil.copytree(arguments.source, arguments.output)
    else:
        arguments.output.mkdir(parents=True)
        shutil.copy(arguments.source, arguments.output)
    if arguments.config:
        shutil.copy(arguments.config, arguments.output / ".spanner-tidy.yaml")
    (arguments.output / ".clang-tidy").write_text("Checks: '-*'\n")
    if not (arguments.output / ".clang-format").exists():
        (arguments.output / ".clang-format").write_text("DisableFormat: true\n")
    files = sorted(arguments.output.glob("*.cpp"))
    files_and_headers = files + sorted(arguments.output.glob("*.h"))
    sdk_include_directory = (SDK2 if arguments.sdk == "2" else SDK3) / "include"
    flags = [f"-std={arguments.std}", "-isystem", sdk_include_directory, "-I", Path(__file__).parent / "Inputs"]
    inputs = [*files, "--", *flags]
    if arguments.compiler:
        write_compile_commands(arguments.output, {path: [arguments.compiler, *flags] for path in files})
        inputs = ["-p", arguments.output]

    expected, unfixable = (
        count_markers(files_and_headers, {"expect", "fix"}),
        count_markers(files_and_headers, {"expect"}),
    )
    excluded = "" if "unchecked-status" in count_by_check(expected) else ",-spanner-unchecked-status"
    inputs = [f"--checks=*spanner-*{excluded}", *inputs]
    output = run_tidy(inputs)
    (arguments.output / "output.txt").write_text(output)
    errors = [f"missing: {finding}" for finding in sorted(expected - count_findings(output))]
    errors += [f"unexpected: {finding}" for finding in sorted(count_findings(output) - expected)]

    run_tidy(inputs, "--fix", "--fix-notes")
    remaining_output = run_tidy(inputs)
    if not errors and count_by_check(count_findings(remaining_output)) != count_by_check(unfixable):
        errors.append(f"after the fixes, expected {dict(count_by_check(unfixable))} but got:\n{remaining_output}")
    fixed_text = "".join(path.read_text() for path in files_and_headers)
    (arguments.output / "fixed.txt").write_text(re.sub(r" *//.*", "", fixed_text))
    sys.exit("\n".join(errors) or 0)


if __name__ == "__main__":
    main()
