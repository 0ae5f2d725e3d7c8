"""Each defect of docs/example is a violation at run time before its fix, and not after it."""

from support.environment import EXAMPLE_DIRECTORY
from support.verify import run_verify

from fixed_project import BACKEND_OPTIONS, FixedProject, FixedProjectTest


class ExampleTest(FixedProjectTest):
    @classmethod
    def setUpClass(cls):
        cls.project = FixedProject(EXAMPLE_DIRECTORY, "-DEXAMPLE_GATEWAY=ON")

    def assert_violations_fixed(self, before, after, *checks):
        self.assert_violations(before, *checks)
        self.assert_no_violations(after)
        self.assertIn("verdict: fixed", run_verify("compare", before.report_path, after.report_path).stdout)

    def test_only_finding_without_automatic_fix_remains(self):
        unfixed = ("per_request.cc", "spanner-per-request-session")
        self.assertEqual(
            self.project.findings_before,
            [
                ("main.cc", "spanner-non-singleton-client"),
                ("main.cc", "spanner-unstopped-iterator"),
                ("orders.cc", "spanner-missing-defer"),
                ("orders.cc", "spanner-per-request-client"),
                unfixed,
            ],
        )
        self.assertEqual(self.project.findings_after, [unfixed])

    def test_fix_reduces_order_service_connections_from_100_to_1(self):
        before, after = self.record_before_and_after("order_service", 100)
        self.assert_violations_fixed(before, after, "spanner-per-request-client", "spanner-missing-defer")
        self.assertEqual((before.counts["connections"], after.counts["connections"]), (100, 1))
        self.assertEqual(len(after.stdout.splitlines()), 100)
        self.assertIn("get 1: item-1 shipped\n", after.stdout)

    def test_fix_removes_order_report_violations(self):
        before, after = self.record_before_and_after("order_report")
        self.assert_violations_fixed(before, after, "spanner-non-singleton-client", "spanner-unstopped-iterator")
        self.assertEqual(after.stdout, "oldest open order: 2\norders: 100\n")

    def test_reference_pool_removes_order_gateway_violation(self):
        before = self.record_run(BACKEND_OPTIONS, self.project.fixed_bin_directory / "order_gateway", 100)
        after = self.record_run(BACKEND_OPTIONS, self.project.fixed_bin_directory / "order_gateway_pooled", 100)
        self.assert_violations_fixed(before, after, "spanner-per-request-session")
        self.assertEqual([run.counts["sessions_made"] for run in (before, after)], [100, 4])
        self.assertEqual(before.stdout, after.stdout)
        self.assertIn("1: shipped\n", after.stdout)
