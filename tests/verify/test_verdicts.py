"""spanner-verify reports the violations of a run and injects faults, with both SDK versions."""

import itertools

from support.verify import WORKLOAD, WORKLOAD_SDK2, VerifyTest, requires_emulator, run_verify

WORKLOAD_BY_SDK = {"3": WORKLOAD, "2": WORKLOAD_SDK2}
CHECK_BY_STEPS = {
    "connect connect": "spanner-non-singleton-client",
    "connect connect connect": "spanner-per-request-client",
    "abandon": "spanner-missing-defer",
    "leak-session": "spanner-missing-defer",
}


class VerdictTest(VerifyTest):
    def assert_verdicts(self, options, backend):
        for sdk, workload in WORKLOAD_BY_SDK.items():
            with self.subTest(sdk=sdk):
                run = self.record_run(options, workload, "query", "commit", "query")
                self.assert_no_violations(run)
                self.assertEqual(run.stdout, "secret-row\nattempt\nsecret-row\n")
                self.assertEqual(run.report["backend"], backend)
                self.assertEqual(run.counts["connections"], 1)
                self.assertEqual(run.counts["sessions_made"], 1 if sdk == "3" else 100)
                self.assertEqual(run.counts["sessions_needed"], 1)
        for sdk, (steps, check) in itertools.product(WORKLOAD_BY_SDK, CHECK_BY_STEPS.items()):
            with self.subTest(sdk=sdk, steps=steps):
                run = self.record_run(options, WORKLOAD_BY_SDK[sdk], *steps.split())
                self.assert_violations(run, check)
                self.assertIn(f"[{check}]", run.stderr)

    def test_embedded_backend_reports_each_violation(self):
        self.assert_verdicts(self.make_embedded_options(), "embedded")

    @requires_emulator
    def test_emulator_reports_each_violation(self):
        self.assert_verdicts(self.make_emulator_options(), "emulator")

    def test_open_stream_is_a_violation_and_canceled_stream_is_not(self):
        for sdk, workload in WORKLOAD_BY_SDK.items():
            with self.subTest(sdk=sdk):
                self.assert_no_violations(self.record_run(self.make_embedded_options(), workload, "peek", "sleep"))
                leaked = self.record_run(self.make_embedded_options(), workload, "leak-stream")
                self.assert_violations(leaked, "spanner-unstopped-iterator")

    def test_session_for_each_request_is_a_violation_whatever_its_work(self):
        run = self.record_workload("request-session " * 50)
        self.assert_violations(run, "spanner-per-request-session")
        self.assertEqual((run.counts["units_of_work"], run.counts["sessions_needed"]), (450, 1))

    def test_each_process_may_have_its_own_connection(self):
        for sdk, workload in WORKLOAD_BY_SDK.items():
            with self.subTest(sdk=sdk):
                script = '"$0" query; "$0" query & "$0" query; wait'
                run = self.record_run(self.make_embedded_options(), "sh", "-c", script, workload)
                self.assert_no_violations(run)
                self.assertEqual(run.counts["connections"], 3)

    def test_max_connections_raises_limit(self):
        self.assert_no_violations(self.record_workload("connect connect", "--max-connections", 2))

    def test_run_without_calls_is_an_error(self):
        self.assert_error(run_verify("--embedded", "--", "true"), "proves nothing")

    def test_failed_command_is_an_error(self):
        run = self.record_workload("query no-such-step")
        self.assertEqual((run.status, run.report["command_status"]), (2, 1))

    def test_report_omits_sql_parameters_rows_and_arguments(self):
        run = self.record_run(self.make_embedded_options(), "env", "KEY=secret-argument", WORKLOAD, "abandon")
        self.assertIn("secret-row", run.stdout)
        self.assertEqual(run.report["format"], 1)
        for text in ("secret", "SELECT"):
            self.assertNotIn(text, run.report_path.read_text() + run.stderr)


class FaultInjectionTest(VerifyTest):
    def test_session_latency_delays_first_call(self):
        run = self.record_workload("query", "--session-latency", "200ms")
        self.assert_no_violations(run)
        self.assertGreaterEqual(run.report["latencies"][0][1], 199)
        self.assertGreaterEqual(run.report["latency_ms"]["span"], run.report["latency_ms"]["total"])

    def test_expired_session_returns_not_found(self):
        self.assertEqual(self.record_workload("use-session-twice", "--expire-sessions", 1).stdout, "OK\nNOT_FOUND\n")
        run = self.record_run(
            [*self.make_embedded_options(), "--expire-sessions", 1], WORKLOAD_SDK2, "commit", "commit"
        )
        self.assert_no_violations(run)
        self.assertEqual((run.stdout, run.counts["faults_injected"]), ("attempt\n" * 3, 1))

    def test_session_quota_rejects_further_sessions(self):
        run = self.record_workload("leak-session leak-session leak-session", "--session-quota", 2)
        self.assertEqual((run.status, run.counts["sessions_made"]), (2, 2))
        self.assertIn("Too many active sessions", run.stderr)

    def assert_sdk_recovers(self, options):
        faults = ["--fail-before-commit", 1, "--fail-after-commit", 1]
        for sdk, workload in WORKLOAD_BY_SDK.items():
            with self.subTest(sdk=sdk):
                run = self.record_run([*options, *faults], workload, "commit")
                self.assert_no_violations(run)
                self.assertEqual((run.stdout, run.counts["faults_injected"]), ("attempt\n", 2))

    def test_sdk_recovers_from_transient_errors_on_embedded_backend(self):
        self.assert_sdk_recovers(self.make_embedded_options())

    @requires_emulator
    def test_sdk_recovers_from_transient_errors_on_emulator(self):
        self.assert_sdk_recovers(self.make_emulator_options())

    def test_stream_breaks_after_its_first_row(self):
        # The workload disables the buffer with which the SDK would resume the stream.
        run = self.record_workload("query", "--break-streams", 1)
        self.assertEqual((run.stdout, run.report["command_status"]), ("secret-row\n", 1))
        self.assertIn("UNAVAILABLE", run.stderr)

    def test_seed_determines_random_faults(self):
        outputs = [
            self.record_workload("use-session-twice " * 10, "--random-faults", 50, "--seed", seed).stdout
            for seed in (1, 1, 2)
        ]
        self.assertEqual(outputs[0], outputs[1])
        self.assertNotEqual(outputs[0], outputs[2])

    def assert_commit_is_retried(self, options):
        for sdk, workload in WORKLOAD_BY_SDK.items():
            with self.subTest(sdk=sdk):
                run = self.record_run([*options, "--abort-commits", 2], workload, "commit")
                self.assert_no_violations(run)
                self.assertEqual(run.stdout, "attempt\n" * 3)

    def test_aborted_commit_is_retried_on_embedded_backend(self):
        self.assert_commit_is_retried(self.make_embedded_options())

    @requires_emulator
    def test_aborted_commit_is_retried_on_emulator(self):
        self.assert_commit_is_retried(self.make_emulator_options())
