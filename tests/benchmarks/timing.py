"""Measures the time and memory of a command."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

# A finding of an error-level check is not a failure of the run.
RUN_ERROR = re.compile(r" error: (?!.*\[spanner-)")
CHECKS = "-*,spanner-*"


@dataclass
class Timing:
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float  # The maximum resident set size of the largest process.
    output: str = ""

    def scale_time(self, factor: float) -> "Timing":
        return Timing(self.wall_seconds * factor, self.cpu_seconds * factor, self.peak_megabytes)


def measure_command(command: Sequence[object]) -> Timing:
    """Runs `command`, and exits if it prints an error or has an exit status other than 0 or 1."""
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        wall_seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    if process.returncode not in (0, 1) or RUN_ERROR.search(output):
        sys.exit(f"{command[0]} failed:\n{output[-3000:]}")
    return Timing(wall_seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def measure_median(measure_once: Callable[[], Timing], run_count: int) -> Timing:
    """Returns the timing with the median wall time among `run_count` calls of `measure_once`."""
    timings = sorted((measure_once() for _ in range(run_count)), key=lambda timing: timing.wall_seconds)
    return timings[run_count // 2]
