"""Programs with the hazards of automatic fixes must have the same traces after --fix, apart from the repair.

SPANNER_PROGRAMS selects the programs: a count such as 2000, or a range such as 17-17.
"""

import difflib
import random
import re
import sys
from collections import Counter, defaultdict, namedtuple

import connection_hazards
import lifetime_hazards
import ownership_hazards
from programs import SAMPLE_SIZE, ProgramTest, get_program_number_by_line, get_program_numbers, split_programs

PROGRAMS_PER_FILE = 250
GENERATORS = {
    "connection": connection_hazards.generate_connection_program,
    "transaction": lifetime_hazards.generate_transaction_program,
    "lock": lifetime_hazards.generate_lock_program,
    "retry": lifetime_hazards.generate_retry_program,
    "stream": lifetime_hazards.generate_stream_program,
    "injection": connection_hazards.generate_injection_program,
    "late guard": ownership_hazards.generate_late_guard_program,
    "ownership": ownership_hazards.generate_ownership_program,
}
FAMILY_CYCLE = ["connection"] * 4 + ["transaction"] * 3 + ["lock", "retry", "stream"]
FAMILY_CYCLE += ["injection", "late guard"] + ["ownership"] * 3
WRAPPED_SYMBOLS = ["usleep", "pthread_mutex_lock", "_ZNSt6chrono3_V212system_clock3nowEv"]
INCLUDES = '#include "absl/cleanup/cleanup.h"\n#include "tracing.h"\n'
COMPILE_ERROR = re.compile(r"^programs\.cc:(\d+):\d+: (error: .*|note: .* requested here)", re.M)

Program = namedtuple("Program", "family text must_be_fixed")
Run = namedtuple("Run", "events connection_count idle_stream_count")


def indent_code(text):
    depth, lines = 0, []
    for line in filter(None, text.splitlines()):
        lines.append("  " * (depth - line.startswith("}")) + line + "\n")
        depth += line.count("{") - line.count("}")
    return "".join(lines)


def generate_program(number):
    family = FAMILY_CYCLE[number % len(FAMILY_CYCLE)]
    text, must_be_fixed = GENERATORS[family](random.Random(number), number)
    return Program(family, f"// Program {number}\nnamespace program{number} {{\n{indent_code(text)}}}\n", must_be_fixed)


def parse_runs(output):
    """Returns the runs of one program by their inputs."""
    return {key: Run(events.split(";")[:-1], *counts) for key, (events, *counts) in output["runs"].items()}


def find_missing_releases(events):
    """Returns the event that would release each resource that `events` leak."""
    releases = [event.replace("acquire", "release", 1) for event in events if event.startswith("acquire ")]
    return [release for release in releases if release not in events]


def remove_repairs(events, missing_releases):
    """Removes the first occurrence of each of `missing_releases`, unless its resource is used afterward."""
    events = list(events)
    for release in missing_releases:
        if release in events and release.replace("release", "use", 1) not in events[events.index(release) :]:
            events.remove(release)
    return events


def find_trace_difference(before, after):
    """Returns how the runs `after` an edit differ from those `before` it in more than a repair, or None."""
    if before.keys() != after.keys():
        return "the set of inputs has changed"
    for inputs, old in before.items():
        new = after[inputs]
        # A callback that is safe to retry behaves as if its first attempt had not been aborted.
        allowed = [old.events, before[inputs.removesuffix(" aborted")].events]
        if remove_repairs(new.events, find_missing_releases(old.events)) not in allowed:
            return f"with {inputs} the trace was {old.events} and is {new.events}"
    return None


def count_defects(runs):
    """Returns the sum of what fixes reduce: connections, idle streams, leaks, and runs that an abort changes."""
    return sum(
        run.connection_count
        + run.idle_stream_count
        + len(find_missing_releases(run.events))
        + (run.events != runs[inputs.removesuffix(" aborted")].events)
        for inputs, run in runs.items()
    )


def find_failure(program, fixed_text, before, after):
    """Returns the category and the description of what is wrong with the fix of `program`, or None."""
    if fixed_text == program.text:
        if before != after:
            return "generator error", "the program is not deterministic"
        return ("not fixed", "this safe pattern must be fixed") if program.must_be_fixed else None
    if after is None:
        return "harmful", "the program crashes or deadlocks"
    if difference := find_trace_difference(before, after):
        return "harmful", difference
    for inputs, old in before.items():
        if after[inputs].connection_count > old.connection_count:
            return "extra connection", f"with {inputs} the program opens more connections than before"
    has_new_guard = fixed_text.count("Cleanup") > program.text.count("Cleanup")
    # A guard that is armed again serves several acquisitions, of which one may keep its own finding.
    is_rearmed = fixed_text.count("_open = true;") > 1
    if has_new_guard and not is_rearmed and any(find_missing_releases(run.events) for run in after.values()):
        return "incomplete", "a guard was added and its resource still leaks"
    if (program.must_be_fixed or is_rearmed) and count_defects(after) >= count_defects(before):
        return "incomplete", "the edit repairs nothing"
    return None


class HazardTest(ProgramTest):
    def test_fixes_preserve_traces(self):
        self.build_library("tracing.cc", *(f"-Wl,--wrap={symbol}" for symbol in WRAPPED_SYMBOLS))
        numbers, counts, failures = get_program_numbers(), defaultdict(Counter), []
        for start in range(0, len(numbers), PROGRAMS_PER_FILE):
            programs = {number: generate_program(number) for number in numbers[start : start + PROGRAMS_PER_FILE]}
            failures += self.check_programs(programs, counts)
        for family, counter in [*counts.items(), ("total", sum(counts.values(), Counter()))]:
            print(f"{family}: " + ", ".join(f"{count} {label}" for label, count in counter.items()), file=sys.stderr)
        self.assertFalse(len(failures), "failed fixes, the shortest first:\n\n" + "\n".join(sorted(failures, key=len)))
        # A family tests the fix builders only if it has findings, and patterns that must be fixed.
        for family in GENERATORS if len(numbers) >= SAMPLE_SIZE else ():
            self.assertGreater(counts[family]["with a finding"], counts[family]["programs"] / 2, family)
            self.assertGreater(counts[family]["must be fixed"], 0, family)

    def check_programs(self, programs, counts):
        """Yields a description of each failure, and adds to the counters of each family in `counts`."""
        text = INCLUDES + "".join(program.text for program in programs.values()) + "// Program 0\nint main() {\n"
        text += "".join(f"  tracing::Trace({number}, program{number}::Run);\n" for number in programs) + "}\n"
        self.write_files({"programs.cc": text})
        outputs_before = self.build_and_run_programs()
        self.assertEqual(
            [programs[number].text for number in programs.keys() - outputs_before], [], "these programs crash"
        )
        program_by_line = get_program_number_by_line(text)
        reported = {program_by_line[finding.line - 1] for finding in self.apply_fixes().findings}
        fixed_texts = split_programs(self.read_file("programs.cc"))
        compile_errors = self.compile_fixed_programs(programs)
        outputs_after = self.run_programs()

        for number, program in programs.items():
            fixed_text = fixed_texts[number]
            before = parse_runs(outputs_before[number])
            after = parse_runs(outputs_after[number]) if number in outputs_after else None
            counter = counts[program.family]
            counter.update({"programs": 1, "runs": len(before), "with a finding": int(number in reported)})
            counter.update({"must be fixed": int(program.must_be_fixed), "edited": int(fixed_text != program.text)})
            if number in compile_errors:
                failure = "harmful", f"the program does not compile: {compile_errors[number]}"
            else:
                failure = find_failure(program, fixed_text, before, after)
            if failure:
                counter[failure[0]] += 1
                lines = difflib.ndiff(program.text.splitlines(keepends=True), fixed_text.splitlines(keepends=True))
                yield "// {}: {}\n".format(*failure) + "".join(line for line in lines if not line.startswith("?"))

    def compile_fixed_programs(self, programs):
        """Restores the original text of each program that no longer compiles, and returns an error for each."""
        errors = {}
        while (result := self.compile_programs()).returncode != 0:
            text = self.read_file("programs.cc")
            program_by_line, fixed_texts = get_program_number_by_line(text), split_programs(text)
            messages = COMPILE_ERROR.findall(result.stderr)
            new_errors = {program_by_line[int(line) - 1]: message for line, message in reversed(messages)}
            self.assertTrue(new_errors and new_errors.keys() <= programs.keys() - errors.keys(), result.stderr[:6000])
            for number in new_errors:
                text = text.replace(fixed_texts[number], programs[number].text)
            self.write_files({"programs.cc": text})
            errors |= new_errors
        return errors
