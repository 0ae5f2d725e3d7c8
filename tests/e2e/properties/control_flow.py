"""Generates functions whose branches depend on integers, containers, wrappers and calls, for test_execution.py.

Each arm of a branch calls RecordLine on a line of its own. The programs have no undefined behavior: products are
reduced, loops are short, and every access to a container or a wrapper is guarded.
"""

import random

PRELUDE = """\
#include "oracle.h"
#include <algorithm>
#include <expected>
#include <optional>
#include <string>
#include <vector>

int global = 0;
std::vector<int> global_numbers;
void Increment(int& value) { ++value; }
void Negate(int* value) { *value = -*value; }
void SetGlobal(int value) { global = value; }
void Fill(std::vector<int>& numbers, int count) { for (int i = 0; i < count % 4; ++i) numbers.push_back(i); }
int CountDown(int count) { return count <= 0 || count > 4 ? count : (++global, CountDown(count - 1)); }
std::optional<int> Find(int key) { if (key > 0) return key; return {}; }
std::expected<void, int> Check(int value) { if (value < 0) return std::unexpected(value); return {}; }
void Require(int value) { if (value == 1) throw value; }
struct Step { virtual int Apply(int& value) { return value; } };
struct Reset : Step { int Apply(int& value) override { return value = 0; } };
struct Flip : Step { int Apply(int& value) override { return value = -value; } };
Step& GetStep(int key) {
  static Step step; static Reset reset; static Flip flip;
  return key > 0 ? reset : key < 0 ? flip : step;
}
"""
DECLARATIONS = """\
  RowIterator rows = Query();
  global = Hide(input % 2);
  int a = {small}, b = input, c = {small};
  unsigned count = {natural};
  unsigned char byte = 254;
  bool flag = false;
  std::vector<int> numbers;
  std::string text;
  std::optional<int> optional;
  std::expected<void, int> result;
  int* pointer = &a;"""

# Each placeholder is a key of this table, and is replaced by a random entry of that key.
GRAMMAR = {
    "variable": ["a", "b", "c", "global", "(*pointer)"],
    "small": ["-2", "-1", "0", "0", "1", "1", "2", "3"],
    "natural": ["0", "1", "2"],
    "relation": ["==", "==", "!=", "<", "<=", ">", ">="],
    "vector": ["numbers", "numbers", "global_numbers"],
    "value": [
        *["{variable}", "{small}"] * 3,
        "({variable} + {small})",
        "({variable} - {variable}) % 4",
        "{variable} * {small} % 4",
        "({variable} / 2)",
        "({variable} & 1)",
        "Hide({small})",
        "int(count % 4)",
        "int(byte)",
        "int({vector}.size())",
        "optional.value_or({small})",
        "({condition} ? {small} : {variable})",
    ],
    "condition": [
        *["{variable} {relation} {small}"] * 4,
        "{variable} {relation} {value}",
        "{variable} {relation} {variable}",
        "count {relation} {natural}u",
        "unsigned({variable}) {relation} {natural}u",
        "byte {relation} {natural}",
        "flag",
        "{vector}.empty()",
        "{vector}.size() {relation} {natural}u",
        "text.empty()",
        'text == "a"',
        "optional",
        "optional && *optional {relation} {small}",
        "result",
        "!result && result.error() {relation} {small}",
        "pointer == &a",
        "!({condition})",
        "({condition} && {condition})",
        "({condition} || {condition})",
    ],
    "statement": [
        *["{variable} = {value};"] * 3,
        "++{variable};",
        "--{variable};",
        "{variable} += {small};",
        "count = {value};",
        "--count;",
        "++byte;",
        "byte = {value};",
        "flag = bool({condition});",
        "pointer = &{variable};",
        "std::swap({variable}, {variable});",
        "Increment({variable});",
        "Negate(&{variable});",
        "SetGlobal({value});",
        "c = CountDown({value});",
        "GetStep({value}).Apply({variable});",
        "Fill({vector}, {value});",
        "{vector}.push_back({value});",
        "{vector}.clear();",
        "{vector}.resize({natural});",
        "if (!numbers.empty()) numbers.pop_back();",
        "std::erase({vector}, {small});",
        "std::for_each(numbers.begin(), numbers.end(), [&](int) {{ ++{variable}; }});",
        "[&] {{ {variable} = {value}; }}();",
        'text += "a";',
        "text.clear();",
        "optional = Find({value});",
        "optional = {value};",
        "optional.reset();",
        "optional = optional.transform([&](int value) {{ return {variable} = value; }});",
        "result = Check({value});",
        "result = result.and_then([&] {{ return Check(--{variable}); }});",
    ],
    "loop": [
        "for (int i = 0; i < {natural}; ++i)",
        "for (int i = 0, n = {value} % 4; i < n; ++i)",
        "for (int n = {value} % 4; n > 0; --n)",
        "for (int n = 0; n < 3 && {variable} < 3; ++n, {variable} += 2)",
        "for (int number : std::vector<int>(numbers.size() % 3))",
        "for (int number : {{{small}, {small}}})",
    ],
}
KIND_WEIGHTS = {"simple": 8, "if": 5, "loop": 2, "try": 1}
MAX_DEPTH = 2


class Generator:
    """Generates one function. As a mapping, it expands a placeholder of GRAMMAR."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def __getitem__(self, key):
        return self.random.choice(GRAMMAR[key]).format_map(self)

    def generate_block(self, header, depth):
        statement_count = self.random.randint(1, 2)
        lines = [header.format_map(self) + " {", "RecordLine();"]
        return [*lines, *self.generate_statements(statement_count, depth + 1), "}"]

    def generate_statements(self, count, depth):
        lines = []
        for _ in range(count):
            kind = self.random.choices(*zip(*KIND_WEIGHTS.items()))[0] if depth < MAX_DEPTH else "simple"
            if kind == "if":
                lines += self.generate_block("if ({condition})", depth) + self.generate_block("else", depth)
            elif kind == "loop":
                lines += self.generate_block("{loop}", depth)
            elif kind == "try":
                lines += [*self.generate_block("try", depth)[:-1], "Require({value});".format_map(self), "}"]
                lines += self.generate_block("catch (int)", depth)
            else:
                lines.append(self["statement"])
        return lines

    def generate_function(self, name):
        body = self.generate_statements(8, depth=0)
        return [f"void {name}(int input) {{", DECLARATIONS.format_map(self), *body, "rows.Stop();", "}"]


def generate_program(numbers):
    """Returns source text with the function `Test<number>` for each seed in `numbers`."""
    lines = [PRELUDE]
    for number in numbers:
        lines += [f"// Program {number}", *Generator(number).generate_function(f"Test{number}")]
    return "\n".join(lines) + "\n"
