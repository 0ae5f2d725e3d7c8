"""The analysis is compared with execution: it must have reached each line that a program really runs."""

import os
import re
import shutil
from pathlib import Path

import yaml
from control_flow import generate_program
from programs import RUN_ENVIRONMENT, get_program_number_by_line, get_program_numbers
from support.environment import LLVM_BIN, REPOSITORY_ROOT, SDK3, SDK_FLAGS
from support.files import write_compile_commands
from support.project import ProjectTest

PROGRAM_COUNT = 80
SCENARIO_STANDARDS = {"scenarios.cc": "c++23", "cxx17_scenarios.cc": "c++17"}
LIBRARIES = "google_cloud_cpp_common grpc++ absl_status absl_statusor absl_strings absl_flags_internal"
LIBRARIES += " absl_flags_marshalling absl_flags_reflection"
SCENARIO_LINK_FLAGS = [f"-L{SDK3}/lib", f"-Wl,-rpath,{SDK3}/lib", *(f"-l{name}" for name in LIBRARIES.split())]
SCENARIO_LINK_FLAGS += ["-lgmock", "-lgtest"]
RULE_FILES = ["standard.yaml", "status.yaml", "ranges.yaml"]


def find_rules(file_name):
    """Returns the location of each function rule in `file_name`, except those for the SDK's row streams."""
    text = (REPOSITORY_ROOT / "rules" / file_name).read_text()
    (nodes,) = (value.value for key, value in yaml.compose(text).value if key.value == "functions")
    return {
        f"{file_name}:{node.start_mark.line + 1}"
        for node, rule in zip(nodes, yaml.safe_load(text)["functions"])
        if not str(rule.get("wrapping")).startswith("google::cloud::spanner")
    }


class ExecutionTest(ProjectTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(Path(__file__).parent / "execution", self.root, dirs_exist_ok=True)

    def find_executed_lines(self, source, standard, *link_flags):
        """Calls each function of `source` whose name starts with Test. Returns the lines that they record."""
        functions = re.findall(r"^void (Test\w+)\((int input)?\)", self.read_file(source), re.MULTILINE)
        statements = [
            f"void {name}({parameter}); " + (f"for (int i = -2; i <= 3; ++i) {name}(i);" if parameter else f"{name}();")
            for name, parameter in functions
        ]
        self.write_files({"main.cc": "\n".join(["int main() {", *statements, "}"])})
        command = [LLVM_BIN / "clang++", f"-std={standard}", "-w", *SDK_FLAGS]
        write_compile_commands(self.root, {source: command})
        self.run_checked(*command, source, "main.cc", "oracle.cc", *link_flags, "-o", "program")
        lines = set(map(int, self.run_checked("./program", env=os.environ | RUN_ENVIRONMENT).stdout.split()))
        self.assertGreater(len(lines), len(functions))
        return lines

    def find_unreached_lines(self, source, lines):
        result = self.run_tidy("--dump-reached-lines")
        self.assertEqual(result.status, 0, result.output)
        return sorted(lines - set(map(int, re.findall(rf"{source}:(\d+)$", result.stdout, re.MULTILINE))))

    def test_scenarios_agree_with_the_rules(self):
        untested_rules = set().union(*map(find_rules, RULE_FILES))
        for source, standard in SCENARIO_STANDARDS.items():
            with self.subTest(source):
                lines = self.find_executed_lines(source, standard, *SCENARIO_LINK_FLAGS)
                module = self.run_tidy("--dump-ir", source).stdout
                untested_rules -= set(re.findall(r"^matched (.+)$", module, re.MULTILINE))
                self.assertEqual(self.find_unreached_lines(source, lines), [], "a POSSIBLE condition is ruled out")
                # A finding shows a PROVED condition that the analysis does not prove.
                self.assert_findings()
        self.assertEqual(sorted(untested_rules), [], "these rules have no scenario")

    def test_generated_programs_run_only_reached_lines(self):
        text = generate_program(get_program_numbers(default_count=PROGRAM_COUNT))
        self.write_files({"programs.cc": text})
        unreached_lines = self.find_unreached_lines("programs.cc", self.find_executed_lines("programs.cc", "c++23"))
        number_by_line = get_program_number_by_line(text)
        self.assertEqual([f"program {number_by_line[line - 1]}, line {line}" for line in unreached_lines], [])
