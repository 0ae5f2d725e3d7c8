"""With rules/runtime.yaml, the checks analyze code that uses the runtime library."""

import re
import unittest
from pathlib import Path

import yaml

from support.environment import REPOSITORY_ROOT, SDK_FLAGS
from support.findings import parse_findings

from fixed_project import run_tidy

SOURCE = Path(__file__).parent / "library/uses.cc"
INCLUDE_DIRECTORIES = [REPOSITORY_ROOT / "integration/runtime/include", REPOSITORY_ROOT / "checks/support/include"]

# SharedConnection knows these options, whose values are pointers.
POINTER_OPTIONS = {
    "GrpcCredentialOption",
    "SpannerBackoffPolicyOption",
    "SpannerPollingPolicyOption",
    "SpannerRetryPolicyOption",
    "UnifiedCredentialsOption",
    "UniverseDomainBackoffPolicyOption",
    "UniverseDomainRetryPolicyOption",
}


def list_comparable_options():
    """Returns the unqualified names that the `comparable_options` of the built-in rules match."""
    names = set()
    for path in (REPOSITORY_ROOT / "rules").glob("*.yaml"):
        for pattern in yaml.safe_load(path.read_text()).get("names", {}).get("comparable_options", []):
            prefix, alternatives, suffix = re.fullmatch(r"([^{]*)\{?([^}]*)\}?(.*)", pattern).groups()
            names.update((prefix + alternative + suffix).split("::")[-1] for alternative in alternatives.split(","))
    return names


def make_compile_arguments(include_flag):
    """Returns the compile flags, in which `include_flag` adds the library's include directories."""
    return ["--", "-std=c++17", *SDK_FLAGS, *(f"{include_flag}{directory}" for directory in INCLUDE_DIRECTORIES)]


class RuntimeRulesTest(unittest.TestCase):
    def test_exactly_the_marked_lines_are_reported(self):
        expected = [
            (SOURCE.name, line_number, "spanner-" + marker[1])
            for line_number, line in enumerate(SOURCE.read_text().splitlines(), 1)
            if (marker := re.search(r"; +// ([a-z-]+)$", line))
        ]
        # The library's headers are third-party code with -isystem, and user code with -I.
        for flag in ("-isystem", "-I"):
            with self.subTest(flag=flag):
                findings = parse_findings(run_tidy(SOURCE, *make_compile_arguments(flag)))
                self.assertCountEqual([(finding.file, finding.line, finding.check) for finding in findings], expected)

    def test_rules_list_the_options_that_shared_connection_compares(self):
        header = INCLUDE_DIRECTORIES[0] / "spanner_runtime/internal/option_comparison.h"
        known_options = set(re.findall(r"(\w+Option)(?=[,>;])", header.read_text()))
        self.assertEqual(known_options - POINTER_OPTIONS, list_comparable_options())

    def test_pool_is_never_moved_into_static(self):
        diff = run_tidy("--diff", SOURCE, *make_compile_arguments("-isystem"), expected_statuses=(1,))
        self.assertNotRegex(diff, r"(?m)^[+-]")
