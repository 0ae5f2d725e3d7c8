"""A rewrite that preserves the meaning of a program does not change its findings.

SPANNER_ROUNDS is the number of rounds of random rewrites. The default is 1.
"""

import os
import random
import sys
from collections import defaultdict

from support.checks import get_check_names
from support.environment import SDK_FLAGS
from support.project import ProjectTest

from cases import CASES
from rewrites import HEADER, REWRITES, Variant

COMBINATION_COUNT = 3


def generate_variants(seed):
    """Yields each case unchanged, after each rewrite and after random combinations, with its expected checks."""
    generator = random.Random(seed)
    for case in CASES:
        for body, expected_checks in ((case.faulty, [case.check]), (case.correct, [])):
            combinations = [generator.sample(REWRITES, generator.randint(2, 5)) for _ in range(COMBINATION_COUNT)]
            for rewrites in [[], *([rewrite] for rewrite in REWRITES), *combinations]:
                yield Variant(generator.getrandbits(32), body, case.is_handler, rewrites), case, expected_checks


class MetamorphicTest(ProjectTest):
    def test_every_check_has_a_case(self):
        self.assertEqual({case.check for case in CASES}, get_check_names())

    def test_rewrites_do_not_change_findings(self):
        variant_count, failures = 0, []
        for seed in range(int(os.environ.get("SPANNER_ROUNDS", 1))):
            variants = list(generate_variants(seed))
            variant_count += len(variants)
            failures += self.check_variants(variants)
        print(f"\n{variant_count} variants of {2 * len(CASES)} function bodies", file=sys.stderr)
        failures.sort(key=len)
        self.assertFalse(len(failures), "findings changed, the shortest first:\n\n" + "\n".join(failures))

    def check_variants(self, variants):
        """Yields a description of each of `variants` whose findings are not the expected ones."""
        variant_by_line = {}
        for file in ("main.cc", "other.cc"):
            texts = ['#include "cases.h"\n']
            variant_by_line[file] = [None, None]
            for variant, _, _ in variants:
                texts.append(variant.texts[file])
                variant_by_line[file] += [variant] * texts[-1].count("\n")
            self.write_files({file: "".join(texts)})
        self.write_files({"cases.h": HEADER})
        self.write_database(*SDK_FLAGS, "-std=c++23")
        result = self.run_tidy("--checks=optin-spanner-*")
        self.assertEqual(result.status, 1, result.stderr[:5000])
        reported = defaultdict(list)
        for finding in result.findings:
            reported[variant_by_line[finding.file][finding.line]].append(finding.check)
        for variant, case, expected_checks in variants:
            # For brevity, the cases of the other checks discard their results.
            if case.check != "spanner-unchecked-status":
                reported[variant] = [check for check in reported[variant] if check != "spanner-unchecked-status"]
            if reported[variant] != expected_checks:
                source = "".join(f"// {file}\n{text}" for file, text in variant.texts.items())
                yield f"// After {variant.rewrites}: expected {expected_checks}, but got {reported[variant]}\n{source}"
