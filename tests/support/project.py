"""A test fixture that runs spanner-tidy on a project in a temporary directory."""

import re
import unittest

from support.environment import SPANNER_TIDY
from support.files import create_temp_directory, write_compile_commands, write_files
from support.findings import parse_findings, parse_locations
from support.process import run_checked, run_command


class LintResult:
    """The exit status and the parsed output of a `CompletedProcess` that prints findings."""

    def __init__(self, process):
        self.status, self.stdout, self.stderr = process.returncode, process.stdout, process.stderr
        # Both streams without the file statistics, which depend on the state of the cache.
        self.output = self.stdout + re.sub(r"spanner-tidy: \d+ files?: .*\n", "", self.stderr)
        self.findings = parse_findings(self.stdout)
        self.locations = parse_locations(self.output)

    def get_count(self, label):
        """Returns the number that precedes `label` in the summary, or 0 if the summary omits it."""
        match = re.search(rf"(\d+) {label}", self.stderr)
        return int(match[1]) if match else 0


class ProjectTest(unittest.TestCase):
    """Paths are relative to `root`, which is also the working directory of every command."""

    maxDiff = None

    def setUp(self):
        self.root = create_temp_directory("a prøject ", self.addCleanup)
        self.cache_directory = self.root / ".cache/spanner-tidy"
        (self.root / ".git").mkdir()

    def write_files(self, files):
        write_files(self.root, files)

    def read_file(self, name):
        """Returns the text of the file without translating its line endings."""
        return (self.root / name).read_bytes().decode()

    def write_database(self, *flags, file_flags=None):
        """Writes a compile command for every .cc file. `file_flags` maps a file to its additional flags."""
        sources = sorted(str(path.relative_to(self.root)) for path in self.root.rglob("*.cc"))
        commands = {source: ["c++", "-std=c++17", *flags, *(file_flags or {}).get(source, [])] for source in sources}
        write_compile_commands(self.root, commands)

    def run_command(self, *command, **options):
        return run_command(*command, cwd=self.root, **options)

    def run_checked(self, *command, **options):
        return run_checked(*command, cwd=self.root, **options)

    def run_tidy(self, *arguments, **options):
        return LintResult(self.run_command(SPANNER_TIDY, *arguments, **options))

    def assert_findings(self, *locations, arguments=()):
        """Asserts that a run reports exactly `locations`, with the matching exit status. Returns its result."""
        result = self.run_tidy(*arguments)
        self.assertEqual((result.locations, result.status), (list(locations), int(bool(locations))), result.output)
        return result

    def assert_matches_exhaustive(self):
        """Asserts that a default run has the findings, notes and fixes of --exhaustive. Returns its result."""
        expected, result = self.run_tidy("--diff", "--exhaustive"), self.run_tidy("--diff")
        self.assertEqual(result.output, expected.output)
        self.assertEqual(result.status, expected.status)
        return result
