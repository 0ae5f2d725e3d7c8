"""The progress bar is printed only if standard error is a terminal."""

import contextlib
import os
import pty
import subprocess

from support.environment import SPANNER_TIDY
from support.project import ProjectTest
from support.sources import ITERATOR_API, make_leak


class TerminalTest(ProjectTest):
    def test_progress_bar_is_erased_before_summary(self):
        self.write_files({"a.cc": ITERATOR_API + make_leak("First")})
        self.write_database()
        primary_fd, secondary_fd = pty.openpty()
        subprocess.run(
            [SPANNER_TIDY], cwd=self.root, stdout=subprocess.DEVNULL, stderr=secondary_fd, env={"TERM": "xterm"}
        )
        os.close(secondary_fd)
        output = b""
        with open(primary_fd, "rb", buffering=0) as terminal, contextlib.suppress(OSError):
            while chunk := terminal.read(4096):
                output += chunk
        self.assertRegex(output, rb"parsing +\[=+\] 1/1.*\r\x1b\[Kspanner-tidy: 1 file: 1 parsed")
        self.assertNotIn("\x1b", self.run_tidy().stderr)
