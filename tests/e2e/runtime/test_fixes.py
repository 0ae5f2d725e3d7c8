"""Each kind of automatic fix removes its violation when the programs in faults/ run."""

import re
from pathlib import Path

from support.verify import HAS_EMULATOR

from fixed_project import FixedProject, FixedProjectTest

EARLY_EXITS = ("return", "throw")


def parse_counters(run):
    """Returns the counters that faults/harness.cc printed, by name."""
    return {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", run.stderr)}


class FixTest(FixedProjectTest):
    @classmethod
    def setUpClass(cls):
        cls.project = FixedProject(Path(__file__).parent / "faults")

    def assert_fixes(self, function, scenario, check, *, added_calls, options=(), program="faults"):
        """Asserts that the fix removes the violation of `check`, and changes the number of RPCs by `added_calls`.

        If `check` is None, the path was correct before the fix and must remain so.
        """
        with self.subTest(function=function, scenario=scenario, options=options):
            before, after = self.record_before_and_after(program, function, scenario, options=options)
            self.assertEqual(before.violated_checks, [check] if check else [], before.stderr)
            self.assert_no_violations(after)
            self.assertEqual(after.counts["calls"] - before.counts["calls"], added_calls)

    def assert_releases_once(self, function):
        self.assert_fixes(function, "end", None, added_calls=0)
        for scenario in EARLY_EXITS:
            self.assert_fixes(function, scenario, "spanner-missing-defer", added_calls=1)

    def test_no_finding_remains(self):
        self.assertTrue(self.project.findings_before)
        self.assertEqual(self.project.findings_after, [])

    def test_connection_is_stored_in_static(self):
        for function in ("CalledInLoop", "CreatedInBranch"):
            self.assert_fixes(function, "end", "spanner-per-request-client", added_calls=-19)
        self.assert_fixes("CalledFromOtherFile", "end", "spanner-non-singleton-client", added_calls=-1)

    def test_connection_is_hoisted_or_created_lazily(self):
        for function in ("CreatedInLoop", "CreatedInBlock", "CreatedInBranch"):
            self.assert_fixes(function, "orders", "spanner-per-request-client", added_calls=-19, program="job")
            self.record_before_and_after("job", function, "absent")

    def test_fix_opens_no_connection_on_path_that_had_none(self):
        for command in ("faults CreatedInBranch return", "job CreatedInBlock disabled", "job CreatedInBranch disabled"):
            with self.subTest(command=command):
                _, after = self.record_before_and_after(*command.split())
                self.assertEqual(after.counts["calls"], 0)

    def test_each_tenant_keeps_its_own_database(self):
        before, after = self.record_before_and_after("faults", "CreatedPerTenant")
        self.assertIn("spanner-per-request-client", before.violated_checks)
        self.assert_no_violations(after)
        if HAS_EMULATOR:
            self.assertEqual(after.stdout, "100\nNOT_FOUND\n" * 10)
        else:
            self.assertEqual(after.counts["connections"], 2)

    def test_admin_connections_and_channels_are_reused(self):
        for function in ("AdminConnectionPerRequest", "ChannelPerRequest"):
            with self.subTest(function=function):
                runs = self.record_before_and_after("faults", function)
                self.assertEqual([parse_counters(run)["objects"] for run in runs], [20, 1])

    def test_duplicate_connection_reuses_first(self):
        for function in ("CreatedTwice", "CreatedTwiceAsTemporary"):
            self.assert_fixes(function, "orders", "spanner-non-singleton-client", added_calls=-1, program="job")
            self.record_before_and_after("job", function, "absent")

    def test_transaction_is_ended_once(self):
        for function in ("Transaction", "RawTransaction"):
            self.assert_releases_once(function)
            self.assert_fixes(function, "end", None, added_calls=0, options=["--abort-commits", 1])
        self.assert_fixes("TransactionInLoop", "end", "spanner-missing-defer", added_calls=1)

    def test_sessions_are_deleted_once(self):
        self.assert_releases_once("RawSession")
        for scenario in ("end", *EARLY_EXITS):
            self.assert_fixes("RawSessions", scenario, "spanner-missing-defer", added_calls=3)
            self.assert_fixes("UncheckedRawSession", scenario, "spanner-missing-defer", added_calls=1)
        quota_options = ["--session-quota", 2]
        self.assert_fixes("RawSessions", "end", "spanner-missing-defer", added_calls=2, options=quota_options)

    def test_failed_acquisition_is_not_released(self):
        for function in ("RawSessionOverQuota", "UncheckedRawSessionOverQuota", "RawSessionsOverQuota"):
            self.assert_fixes(function, "end", None, added_calls=0, options=["--session-quota", 1])
        self.assert_fixes("RawTransaction", "lost", None, added_calls=0)

    def test_reader_is_finished_once(self):
        for scenario in ("end", "lost", *EARLY_EXITS):
            with self.subTest(scenario=scenario):
                before, after = self.record_before_and_after("faults", "DroppedReader", scenario)
                self.assertEqual(parse_counters(before)["dropped"], int(scenario in EARLY_EXITS))
                self.assertEqual(parse_counters(after), {"objects": 0, "started": 1, "finished": 1, "dropped": 0})
                self.assert_no_violations(after)

    def test_iterator_is_stopped_once(self):
        for scenario in ("end", *EARLY_EXITS):
            with self.subTest(scenario=scenario):
                before, after = self.record_before_and_after("faults", "UnstoppedIterator", scenario)
                self.assertEqual(before.violated_checks, ["spanner-unstopped-iterator"] * (scenario != "end"))
                self.assert_no_violations(after)
                self.assertEqual(after.stderr.count("stopped\n"), 1)

    def test_row_stream_is_destroyed_before_sleep(self):
        self.assert_fixes("StreamHeldAcrossSleep", "end", "spanner-unstopped-iterator", added_calls=0)
