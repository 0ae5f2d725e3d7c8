"""Builds a file of generated programs with AddressSanitizer, runs it, and applies spanner-tidy's fixes to it."""

import json
import os
import re
import shutil
from collections import defaultdict
from pathlib import Path

from support.environment import LLVM_BIN, SDK3, SDK_FLAGS
from support.project import ProjectTest

SAMPLE_SIZE = 200
MAX_EXTRA_FIX_RUNS = 2
INCLUDE_FLAGS = ["-Isdk", *SDK_FLAGS]
COMPILE_COMMAND = [LLVM_BIN / "clang++", "-std=c++17", "-w", "-ferror-limit=0", "-fsanitize=address", *INCLUDE_FLAGS]
LINK_FLAGS = [f"-L{SDK3}/lib", f"-Wl,-rpath,{SDK3}/lib", "-lgoogle_cloud_cpp_common"]
RUN_ENVIRONMENT = {
    # Only the SDK's Status is linked. The loopback endpoint still ensures that no SDK code contacts Google.
    "SPANNER_EMULATOR_HOST": "127.0.0.1:1",
    # The programs leak on purpose.
    "ASAN_OPTIONS": "detect_leaks=0:symbolize=0",
}


def get_program_numbers(default_count=SAMPLE_SIZE):
    """Returns the range that SPANNER_PROGRAMS names: a count such as 2000, or a range such as 17-17."""
    first, _, last = os.environ.get("SPANNER_PROGRAMS", str(default_count)).rpartition("-")
    return range(int(first or 1), int(last) + 1)


def get_program_number_by_line(text):
    """Returns the program number of each line of `text`. It is 0 for the includes and `main`."""
    numbers = []
    for line in text.splitlines():
        marker = re.match(r"// Program (\d+)", line)
        numbers.append(int(marker[1]) if marker else numbers[-1] if numbers else 0)
    return numbers


def split_programs(text):
    """Returns the text of each program by its number."""
    texts = defaultdict(str)
    for number, line in zip(get_program_number_by_line(text), text.splitlines(keepends=True)):
        texts[number] += line
    return texts


class ProgramTest(ProjectTest):
    def build_library(self, source, *link_flags):
        """Copies counting/ and compiles `source`. The analysis gets the library's headers and none of its sources."""
        shutil.copytree(Path(__file__).parent / "counting", self.root, dirs_exist_ok=True)
        self.run_checked(*COMPILE_COMMAND, "-c", source, "exploration.cc")
        for path in self.root.glob("*.cc"):
            path.unlink()
        self.link_arguments = [*self.root.glob("*.o"), *link_flags, *LINK_FLAGS]

    def compile_programs(self):
        return self.run_command(*COMPILE_COMMAND, "programs.cc", *self.link_arguments, "-o", "programs")

    def run_programs(self):
        """Returns the output of each program that did not crash, by its number."""
        result = self.run_checked("./programs", env=os.environ | RUN_ENVIRONMENT)
        return {run["number"]: run for run in map(json.loads, result.stdout.splitlines())}

    def build_and_run_programs(self):
        result = self.compile_programs()
        self.assertEqual(result.returncode, 0, result.stderr[:6000])
        return self.run_programs()

    def analyze_programs(self, *arguments):
        self.write_database(*INCLUDE_FLAGS)
        result = self.run_tidy(*arguments)
        self.assertIn(result.status, (0, 1), result.stderr)
        return result

    def apply_fixes(self, option="--fix"):
        """Returns the result of the first run, whose findings are those of the original text."""
        result = first_result = self.analyze_programs(option)
        # Fixes that overlap take a further run each. A fix that breaks the build stops the further runs.
        for _ in range(MAX_EXTRA_FIX_RUNS):
            if result.get_count("fixed in"):
                result = self.run_tidy(option)
        return first_result
