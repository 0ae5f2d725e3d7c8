"""Runs commands and captures their output as text. Keyword options are those of `subprocess.run`."""

import shlex
import subprocess


def run_command(*command, **options):
    """Returns the `CompletedProcess` of `command`, whatever its exit status."""
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)


def run_checked(*command, expected_statuses=(0,), **options):
    """Returns the `CompletedProcess` of `command`, whose exit status must be one of `expected_statuses`."""
    result = run_command(*command, **options)
    if result.returncode not in expected_statuses:
        raise AssertionError(
            f"{shlex.join(result.args)} exited with status {result.returncode}:\n{result.stdout}{result.stderr}"
        )
    return result
