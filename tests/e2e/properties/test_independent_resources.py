"""The verdict on a resource must not depend on the others that are open at the same time.

Each function interleaves the statements of many resources, so that their combinations of states exceed what the
engine keeps apart. The statements of each resource come from a scenario whose verdict is known.
"""

import random

from support.project import ProjectTest

FUNCTION_COUNT = 12
RESOURCES_PER_FUNCTION = 14
LEAK = "spanner-unstopped-iterator"
USE_AFTER_RELEASE = "spanner-use-after-finish"

PRELUDE = """#include <memory>
#include <optional>
struct RowIterator { bool Next(); void Stop(); };
RowIterator Query();
bool UnknownBool();
int UnknownInt();
struct Holder { RowIterator rows; bool is_stopped; };
static void StopIf(RowIterator& rows, bool condition) { if (condition) rows.Stop(); }
static void StopOnce(Holder& holder) { if (!holder.is_stopped) holder.rows.Stop(); holder.is_stopped = true; }
static bool MaybeStop(RowIterator& rows) { if (rows.Next()) return false; rows.Stop(); return true; }
"""

# `#` stands for the number of the resource. A statement that ends in a check's name has a finding of that check.
ACQUIRE = "auto rows# = Query();"
FLAG = "const bool flag# = UnknownBool();"
NUMBER = "const int mode# = UnknownInt();"
SCENARIOS = [
    [ACQUIRE, FLAG, "if (flag#) rows#.Stop();", "if (!flag#) rows#.Stop();"],
    [ACQUIRE, FLAG, "if (flag#) rows#.Stop();", "if (!flag#) { rows#.Next(); rows#.Stop(); }"],
    [ACQUIRE, FLAG, "StopIf(rows#, flag#);", "StopIf(rows#, !flag#);"],
    [ACQUIRE, NUMBER, "if (mode# == 3) rows#.Stop();", "if (mode# != 3) rows#.Stop();"],
    [ACQUIRE, NUMBER, "if (mode# > 7) rows#.Stop();", "if (mode# <= 7) rows#.Stop();"],
    [ACQUIRE, "bool done# = false;", "if (UnknownBool()) { rows#.Stop(); done# = true; }", "if (!done#) rows#.Stop();"],
    [ACQUIRE, "const bool done# = MaybeStop(rows#);", "if (!done#) rows#.Stop();"],
    [ACQUIRE, "while (rows#.Next()) if (UnknownBool()) break;", "rows#.Stop();"],
    ["Holder holder#{Query(), false};", "if (UnknownBool()) StopOnce(holder#);", "StopOnce(holder#);"],
    ["std::optional<RowIterator> rows#;", "if (UnknownBool()) rows# = Query();", "if (rows#) rows#->Stop();"],
    [ACQUIRE + LEAK, "if (UnknownBool()) rows#.Stop();"],
    [ACQUIRE + LEAK, FLAG, "if (flag#) rows#.Stop();", "if (!flag# && UnknownBool()) rows#.Stop();"],
    [ACQUIRE + LEAK, FLAG, "StopIf(rows#, flag#);", "if (!flag#) rows#.Next();"],
    [ACQUIRE + LEAK, NUMBER, "if (mode# > 7) rows#.Stop();", "if (mode# < 7) rows#.Stop();"],
    ["std::optional<RowIterator> rows#;", "if (UnknownBool()) rows# = Query();" + LEAK, "if (rows#) rows#->Next();"],
    [ACQUIRE, FLAG, "if (flag#) rows#.Stop();", "rows#.Next();" + USE_AFTER_RELEASE, "if (!flag#) rows#.Stop();"],
]


def generate_function(seed):
    """Yields the lines of a function. With an odd `seed`, its body is a loop."""
    generator = random.Random(seed)
    scenarios = [
        [statement.replace("#", str(number)) for statement in generator.choice(SCENARIOS)]
        for number in range(RESOURCES_PER_FUNCTION)
    ]
    yield f"void Function{seed}() {{ {'while (UnknownBool())' * (seed % 2)} {{"
    while scenarios:
        # Preferring the longest scenarios keeps most resources open at once.
        [scenario] = generator.choices(scenarios, [len(candidate) ** 3 for candidate in scenarios])
        yield scenario.pop(0).replace("spanner-", " // spanner-")
        scenarios = [candidate for candidate in scenarios if candidate]
    yield "} }"


class IndependentResourcesTest(ProjectTest):
    def test_each_resource_has_the_verdict_of_its_scenario(self):
        lines = PRELUDE.splitlines() + [line for seed in range(FUNCTION_COUNT) for line in generate_function(seed)]
        self.write_files({"compile_flags.txt": "-std=c++17\n", "program.cc": "\n".join(lines) + "\n"})
        result = self.run_tidy("program.cc")
        self.assertEqual(result.status, 1, result.stderr)
        self.assertEqual(
            [f"{finding.line} {finding.check}: {lines[finding.line - 1]}" for finding in result.findings],
            [f"{number} {line.split()[-1]}: {line}" for number, line in enumerate(lines, 1) if "// spanner-" in line],
        )
