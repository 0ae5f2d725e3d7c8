"""spanner-verify forwards signals, and leaks no process or port."""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

from support.environment import SPANNER_VERIFY
from support.verify import HAS_EMULATOR, TIMEOUT_SECONDS, WORKLOAD, VerifyTest, requires_emulator, run_verify

# Prints the address of the proxy, and exits with the number of the first signal that it receives.
SIGNAL_WAITER_SCRIPT = """
import os, signal, sys
signals = {signal.SIGHUP, signal.SIGINT, signal.SIGTERM, signal.SIGUSR1}
signal.pthread_sigmask(signal.SIG_BLOCK, signals)
print(os.environ["SPANNER_EMULATOR_HOST"], flush=True)
sys.exit(signal.sigwait(signals))
"""


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def list_child_pids(parent_pid):
    children = []
    for stat_path in Path("/proc").glob("[0-9]*/stat"):
        try:
            if int(stat_path.read_text().rpartition(")")[2].split()[1]) == parent_pid:
                children.append(int(stat_path.parent.name))
        except (FileNotFoundError, ProcessLookupError):
            continue
    return children


class ProcessTest(VerifyTest):
    def start_verify(self, *options):
        process = subprocess.Popen(
            [SPANNER_VERIFY, *map(str, options), "--", sys.executable, "-c", SIGNAL_WAITER_SCRIPT],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process, process.stdout.readline().strip()

    def start_on_any_backend(self):
        process, address = self.start_verify(*([] if HAS_EMULATOR else ["--embedded"]))
        children = list_child_pids(process.pid)
        self.assertEqual(len(children), 2 if HAS_EMULATOR else 1)
        return process, address, children

    def test_signals_are_forwarded_to_command(self):
        for signal_number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM, signal.SIGUSR1):
            with self.subTest(signal=signal_number):
                process, address, children = self.start_on_any_backend()
                process.send_signal(signal_number)
                stderr = process.communicate(timeout=TIMEOUT_SECONDS)[1]
                self.assertIn(f"the command ended with status {int(signal_number)}\n", stderr)
                self.assertEqual(process.returncode, 2)
                self.assertFalse(any(map(is_running, children)))
                host, port = address.split(":")
                self.assertEqual(host, "127.0.0.1")
                with socket.socket() as probe:
                    probe.bind((host, int(port)))

    def test_children_exit_after_sigkill(self):
        process, _, children = self.start_on_any_backend()
        process.kill()
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while any(map(is_running, children)):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_remaining_descendants_are_terminated(self):
        script = 'trap "" TERM; setsid sleep 600 >/dev/null 2>&1 & echo $!'
        result = run_verify("--embedded", "--", "sh", "-c", script)
        self.assertIn("terminated 1 process that the command left running", result.stderr)
        self.assertFalse(is_running(int(result.stdout)))

    def test_command_inherits_standard_streams(self):
        result = run_verify("--embedded", "--", "cat", input="typed")
        self.assertEqual(result.stdout, "typed")

    def test_missing_command_error_names_path(self):
        result = run_verify("--embedded", "--", self.directory / "absent")
        self.assert_error(result, "cannot run", self.directory / "absent")

    def test_missing_emulator_error_explains_installation(self):
        result = run_verify("--", "true", env={**os.environ, "SPANNER_EMULATOR_PATH": ""})
        self.assert_error(result, "gcloud components install", "--embedded")

    def test_emulator_startup_failure_is_reported(self):
        result = run_verify("--", "true", env={**os.environ, "SPANNER_EMULATOR_PATH": "/bin/false"})
        self.assert_error(result, "/bin/false exited with status 1")

    @requires_emulator
    def test_upstream_server_is_used_and_existing_database_is_preserved(self):
        _, address = self.start_verify()
        run = self.record_run(["--upstream", address, *self.make_emulator_options()], WORKLOAD, "query")
        self.assert_no_violations(run)
        self.assertEqual((run.stdout, run.report["backend"]), ("secret-row\n", "upstream"))
        second_result = run_verify("--upstream", address, *self.make_emulator_options(), "--", "true")
        self.assert_error(second_result, "cannot create " + self.DATABASE)

    def test_unreachable_upstream_is_reported(self):
        with socket.socket() as unlistening_socket:
            unlistening_socket.bind(("127.0.0.1", 0))
            address = "%s:%d" % unlistening_socket.getsockname()
            self.assert_error(run_verify("--upstream", address, "--", "true"), address)
