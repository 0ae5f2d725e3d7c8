"""Builds a copy of a project with defects before and after spanner-tidy --fix, and runs both versions."""

import os
import shutil

from support.environment import BUILD_DIRECTORY, EXAMPLE_DIRECTORY, SDK3, SPANNER_TIDY
from support.findings import parse_findings
from support.process import run_checked
from support.verify import HAS_EMULATOR, TIMEOUT_SECONDS, VerifyTest

BUILD_TIMEOUT_SECONDS = 10 * TIMEOUT_SECONDS
# The CTest fixture runtime-install installs the runtime library here.
RUNTIME_PREFIX = BUILD_DIRECTORY / "runtime/prefix"
DATABASE = "projects/example/instances/shop/databases/orders"
BACKEND_OPTIONS = (
    ["--database", DATABASE, "--ddl", EXAMPLE_DIRECTORY / "schema.sql"]
    if HAS_EMULATOR
    else ["--embedded", "--rows", EXAMPLE_DIRECTORY / "rows.json"]
)


def run_tidy(*arguments, expected_statuses=(0, 1)):
    """Returns the standard output of spanner-tidy."""
    return run_checked(
        SPANNER_TIDY, *arguments, expected_statuses=expected_statuses, timeout=BUILD_TIMEOUT_SECONDS
    ).stdout


def run_cmake(*arguments):
    run_checked("cmake", *arguments, timeout=BUILD_TIMEOUT_SECONDS)


class FixedProject:
    """Builds a copy of the directory `source` with the CMake `options`, applies the fixes, and builds it again."""

    def __init__(self, source, *options):
        work_directory = BUILD_DIRECTORY / "runtime-e2e" / source.name
        shutil.rmtree(work_directory, ignore_errors=True)
        self.source_directory = shutil.copytree(source, work_directory / "source")
        self.build_directory = work_directory / "build"
        self.original_bin_directory = work_directory / "before"
        self.fixed_bin_directory = work_directory / "after"
        prefixes = f"{RUNTIME_PREFIX};{SDK3}"
        run_cmake("-S", self.source_directory, "-B", self.build_directory, f"-DCMAKE_PREFIX_PATH={prefixes}", *options)

        self._build_programs(self.original_bin_directory)
        self.findings_before = self._get_findings()
        run_tidy("-p", self.build_directory, "--fix")
        self.findings_after = self._get_findings()
        self._build_programs(self.fixed_bin_directory)

    def _build_programs(self, output_directory):
        run_cmake("--build", self.build_directory)
        output_directory.mkdir()
        for path in self.build_directory.iterdir():
            if path.is_file() and os.access(path, os.X_OK):
                shutil.copy(path, output_directory)

    def _get_findings(self):
        """Returns the sorted pairs of a file name and a check name."""
        return sorted((finding.file, finding.check) for finding in parse_findings(run_tidy("-p", self.build_directory)))


class FixedProjectTest(VerifyTest):
    project: FixedProject
    maxDiff = None

    def record_before_and_after(self, program, *arguments, options=()):
        """Returns the runs of the original and the fixed `program`, which must succeed with the same output."""
        before, after = (
            self.record_run([*BACKEND_OPTIONS, *options], directory / program, *arguments)
            for directory in (self.project.original_bin_directory, self.project.fixed_bin_directory)
        )
        self.assertEqual(before.report["command_status"], 0, before.stderr)
        self.assertEqual(after.report["command_status"], 0, after.stderr)
        self.assertEqual(before.stdout, after.stdout)
        return before, after
