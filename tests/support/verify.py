"""A test fixture that runs commands under spanner-verify. The target runtime-tests builds the programs."""

import json
import os
import unittest

from support.environment import BUILD_DIRECTORY, SPANNER_VERIFY
from support.files import create_temp_directory, write_files
from support.process import run_command

WORKLOAD = BUILD_DIRECTORY / "runtime/tests/workload"
WORKLOAD_SDK2 = BUILD_DIRECTORY / "runtime-sdk2/tests/workload"
TIMEOUT_SECONDS = 300


def run_verify(*arguments, **options):
    return run_command(SPANNER_VERIFY, *arguments, timeout=TIMEOUT_SECONDS, **options)


HAS_EMULATOR = "cannot find Google's" not in run_verify("--", "true").stderr
if os.environ.get("SPANNER_REQUIRE_EMULATOR") and not HAS_EMULATOR:
    raise RuntimeError("SPANNER_REQUIRE_EMULATOR is set, but the emulator is not installed")
requires_emulator = unittest.skipUnless(HAS_EMULATOR, "the emulator is not installed")


class RecordedRun:
    """The result and the report of running `command` under spanner-verify with `options`."""

    def __init__(self, report_path, options, command):
        result = run_verify("--report", report_path, *options, "--", *command)
        if not report_path.exists():
            raise AssertionError(result.stderr)
        self.report_path = report_path
        self.status, self.stdout, self.stderr = result.returncode, result.stdout, result.stderr
        self.report = json.loads(report_path.read_text())
        self.counts = self.report["counts"]
        self.violated_checks = sorted(violation["check"] for violation in self.report["violations"])


class VerifyTest(unittest.TestCase):
    DATABASE = "projects/test/instances/test/databases/db"
    SCHEMA = """CREATE TABLE T (Id INT64, Name STRING(MAX)) PRIMARY KEY (Id);
                INSERT INTO T (Id, Name) VALUES (1, 'secret-row');"""
    ROWS = {
        "format": 1,
        "results": [
            {"match": "SELECT Name", "columns": ["Name STRING"], "rows": [["secret-row"]]},
            {"match": "endless", "columns": ["Id INT64"], "rows": [[1]], "repeat": 1 << 60},
        ],
    }

    def setUp(self):
        self.directory = create_temp_directory("spanner vérify ", self.addCleanup)
        self.run_count = 0

    def write_file(self, name, content):
        """Writes text or bytes to `name` in the test's directory, and returns the path."""
        write_files(self.directory, {name: content})
        return self.directory / name

    def make_embedded_options(self):
        return ["--embedded", "--rows", self.write_file("rows.json", json.dumps(self.ROWS))]

    def make_emulator_options(self, schema=SCHEMA):
        return ["--database", self.DATABASE, "--ddl", self.write_file("schema.sql", schema)]

    def record_run(self, options, *command):
        self.run_count += 1
        return RecordedRun(self.directory / f"report{self.run_count}.json", options, command)

    def record_workload(self, steps, *options):
        """Records the workload program with the space-separated `steps` on the embedded backend."""
        return self.record_run([*self.make_embedded_options(), *options], WORKLOAD, *steps.split())

    def assert_no_violations(self, run):
        self.assertEqual((run.status, run.violated_checks), (0, []), run.stderr)

    def assert_violations(self, run, *checks):
        self.assertEqual((run.status, run.violated_checks), (1, sorted(checks)), run.stderr)

    def assert_error(self, result, *messages):
        """Asserts that `result` has exit status 2, and each of `messages` on its standard error."""
        self.assertEqual(result.returncode, 2, result.stderr)
        for message in messages:
            self.assertIn(str(message), result.stderr)
