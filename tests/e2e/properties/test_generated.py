"""The findings in random programs must match their execution on every input, before and after --fix-notes.

SPANNER_PROGRAMS selects the programs: a count such as 2000, or a range such as 17-17.
"""

import re
import sys
from collections import Counter, defaultdict

from generator import ProgramGenerator
from programs import SAMPLE_SIZE, ProgramTest, get_program_number_by_line, get_program_numbers, split_programs

PROGRAMS_PER_FILE = 500
MIN_FIXED_FRACTION = 0.9
LEAK_CHECKS = {"spanner-missing-defer", "spanner-unstopped-iterator"}


def find_enclosing_catch_clauses(lines, index):
    """Yields the number of each catch clause that contains `lines[index]`."""
    indent = len(lines[index])
    while index > 0 and indent > 0:
        line_indent = len(lines[index]) - len(lines[index].lstrip())
        if (
            line_indent < indent
            and "catch" in lines[index]
            and (marker := re.search(r"RecordCatch\((\d+)", lines[index + 1]))
        ):
            yield int(marker[1])
        indent, index = min(indent, line_indent), index - 1


class Observations:
    """The findings and the execution results of the programs in `text`, by program number."""

    def __init__(self, text, result, runs):
        self.runs = runs
        self.texts = split_programs(text)
        # Each finding is the set of acquisition sites to which it may refer.
        self.reported_leaks = defaultdict(list)
        self.use_after_release_programs = set()
        self.unexpected_finding_programs = set()
        self.unverifiable_counts = Counter()
        lines, program_by_line = text.splitlines(), get_program_number_by_line(text)
        for finding in result.findings:
            line = finding.line - 1 if finding.file == "programs.cc" else 0
            sites = re.search(r"/\*(?:site\*/|sites) ([\d ]+)", lines[line])
            entered_clauses = runs.get(program_by_line[line], {}).get("entered_catch_clauses", [])
            if not set(find_enclosing_catch_clauses(lines, line)) <= set(entered_clauses):
                # An opaque function may throw, so no run can refute a finding in a clause that no run enters.
                self.unverifiable_counts[program_by_line[line]] += 1
            elif finding.check in LEAK_CHECKS and sites:
                site_numbers = set(map(int, sites[1].split()))
                if site_numbers.isdisjoint(runs.get(program_by_line[line], {}).get("acquired", [])):
                    # Code that appears to be unreachable is analyzed too, and no run can refute a finding there.
                    self.unverifiable_counts[program_by_line[line]] += 1
                else:
                    self.reported_leaks[program_by_line[line]].append(site_numbers)
            elif finding.check == "spanner-use-after-finish":
                self.use_after_release_programs.add(program_by_line[line])
            else:
                self.unexpected_finding_programs.add(program_by_line[line])

    def find_mismatches(self, number):
        leaked, reported = set(self.runs[number]["leaked"]), self.reported_leaks[number]
        for sites in reported:
            if not sites & leaked:
                yield f"false positive: no input leaks {sorted(sites)}"
        if missed := leaked.difference(*reported):
            yield f"false negative: an input leaks {sorted(missed)}"
        advanced = self.runs[number]["advanced_after_release"]
        if advanced and number not in self.use_after_release_programs:
            yield f"false negative: an input advances {advanced} after its release"
        if number in self.use_after_release_programs and not self.runs[number]["used_after_release"]:
            yield "false positive: no input uses a resource after its release"
        if number in self.unexpected_finding_programs:
            yield "unexpected finding: it is not a leak at an acquisition site"


def find_fix_failures(number, before, after):
    if number not in after.runs:
        yield "incorrect fix: the program crashes"
        return
    old, new = before.runs[number], after.runs[number]
    if new["behavior_hash"] != old["behavior_hash"]:
        yield "incorrect fix: behavior other than releases has changed"
    for defect in ("leaked", "released_twice", "used_after_release"):
        if added := set(new[defect]) - set(old[defect]):
            yield f"incorrect fix: new sites in {defect}: {sorted(added)}"
    added_guard_count = after.texts[number].count("Cleanup ") - before.texts[number].count("Cleanup ")
    # No run shows the effect of a guard in code that no run reaches.
    if len(old["leaked"]) - len(new["leaked"]) < added_guard_count - before.unverifiable_counts[number]:
        yield "incomplete fix: a guard was added and its resource still leaks"
    yield from (f"after the fix, {error}" for error in after.find_mismatches(number))


class GeneratedTest(ProgramTest):
    def test_findings_and_fixes_match_execution(self):
        self.build_library("counting.cc")
        numbers, counts, failures = get_program_numbers(), Counter(), []
        for start in range(0, len(numbers), PROGRAMS_PER_FILE):
            failures += self.check_programs(numbers[start : start + PROGRAMS_PER_FILE], counts)
        print("\n" + ", ".join(f"{count} {label}" for label, count in counts.items()), file=sys.stderr)
        self.assertFalse(len(failures), "mismatches, the shortest first:\n\n" + "\n".join(sorted(failures, key=len)))
        if len(numbers) >= SAMPLE_SIZE:
            # The sample must have both leaking and correct programs, and the fix builders must rarely decline.
            self.assertTrue(0.25 < counts["programs that leak"] / len(numbers) < 0.75, counts)
            self.assertGreater(counts["leaks fixed"], counts["leaks"] * MIN_FIXED_FRACTION)

    def check_programs(self, numbers, counts):
        """Returns a description of each program that has a mismatch, and adds to `counts`."""
        text = '#include "absl/cleanup/cleanup.h"\n#include "counting.h"\n'
        text += "".join(f"// Program {number}\n{ProgramGenerator(number).generate_text()}" for number in numbers)
        text += "// Program 0\nint main() {\n"
        text += "".join(f"  Explore({number}, Program{number});\n" for number in numbers) + "}\n"
        self.write_files({"programs.cc": text})
        runs = self.build_and_run_programs()
        self.assertEqual(list(runs), list(numbers), "a generated program crashed")
        first_result = self.apply_fixes("--fix-notes")
        before = Observations(text, first_result, runs)
        result = self.analyze_programs()
        after = Observations(self.read_file("programs.cc"), result, self.build_and_run_programs())
        self.assertNotIn(0, before.unexpected_finding_programs | after.unexpected_finding_programs, result.stdout)

        failures = []
        counts["unverifiable findings"] += sum(before.unverifiable_counts.values())
        counts["suggestions"] += first_result.stdout.count("; this assumes that ")
        for number in numbers:
            errors, version = list(before.find_mismatches(number)), before
            if not errors:
                errors, version = list(find_fix_failures(number, before, after)), after
            if errors:
                failures.append("".join(f"// {error}\n" for error in errors) + version.texts[number])
            leak_count = len(runs[number]["leaked"])
            counts["programs"] += 1
            counts["lines"] += before.texts[number].count("\n") - 1
            counts["runs"] += runs[number]["run_count"]
            counts["programs that leak"] += bool(leak_count)
            counts["acquisitions"] += before.texts[number].count("/*site*/")
            counts["leaks"] += leak_count
            counts["leaks fixed"] += leak_count - len(after.runs.get(number, runs[number])["leaked"])
        return failures
