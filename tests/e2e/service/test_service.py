"""The checks find the faults that are planted in a C++23 service, and nothing in its correct version.

The sources in depot/ hold both versions, which the macro FAULTY selects. A comment `// FAULT: CHECK` labels the
statement after it. The labels are model-labelled, and were written before the checks first ran on this code.
"""

import re
from pathlib import Path

from support.checks import get_check_names
from support.environment import SDK_FLAGS
from support.project import ProjectTest

SOURCE_DIRECTORY = Path(__file__).resolve().parent / "depot"
# Boost.Asio 1.74 detects the standard coroutines only with GCC.
FLAGS = ["-std=c++23", "-DBOOST_ASIO_HAS_CO_AWAIT", "-DBOOST_ASIO_HAS_STD_COROUTINE", *SDK_FLAGS]
LABEL = re.compile(r"// FAULT: (\S+)\n(.*?[;{])$", re.DOTALL | re.MULTILINE)
MIN_FAULT_COUNT = 50
MIN_RECALL = 0.95


def read_faults():
    """Returns the file name, the range of lines and the check of each planted fault."""
    faults = []
    for path in sorted(SOURCE_DIRECTORY.glob("*.cc")):
        text = path.read_text()
        for label in LABEL.finditer(text):
            first_line = text.count("\n", 0, label.start(2)) + 1
            faults.append((path.name, range(first_line, first_line + label[2].count("\n") + 1), label[1]))
    return faults


def matches_fault(finding, fault):
    file, lines, check = fault
    return (finding.file, finding.check) == (file, check) and finding.line in lines


class ServiceTest(ProjectTest):
    def analyze_version(self, is_faulty):
        """Returns the result of all checks on one version, all of which must be analyzed."""
        self.write_database(*FLAGS, f"-DFAULTY={int(is_faulty)}")
        result = self.run_tidy("--checks=*spanner-*", "--fail-on=never")
        self.assertEqual(result.status, 0, result.output)
        return result

    def test_labels_cover_every_check(self):
        faults = read_faults()
        self.assertGreaterEqual(len(faults), MIN_FAULT_COUNT)
        self.assertEqual({check for _, _, check in faults}, get_check_names())

    def test_faults_are_found_without_false_positives(self):
        # The two versions share a cache, and thereby one precompiled header.
        self.write_files({path.name: path.read_bytes() for path in SOURCE_DIRECTORY.iterdir()})
        with self.subTest("correct"):
            result = self.analyze_version(is_faulty=False)
            self.assertEqual(result.findings, [], result.output)
        with self.subTest("faulty"):
            faults, findings = read_faults(), self.analyze_version(is_faulty=True).findings
            missed = [fault for fault in faults if not any(matches_fault(finding, fault) for finding in findings)]
            unlabelled = [finding for finding in findings if not any(matches_fault(finding, fault) for fault in faults)]
            self.assertEqual(unlabelled, [], f"missed: {missed}")
            self.assertGreaterEqual(1 - len(missed) / len(faults), MIN_RECALL, f"missed: {missed}")
