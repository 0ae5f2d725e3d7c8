"""The plugin and spanner-clang-tidy work with LLVM's scripts and checks."""

import re
import sys

from support.checks import CHECKS_OPTION, CLANG_TIDY_HOSTS, STOCK_CLANG_TIDY_HOST
from support.environment import (
    BIN_DIRECTORY,
    LLVM_BIN,
    PLUGIN,
    REPOSITORY_ROOT,
    SDK_FLAGS,
    SPANNER_CLANG_TIDY,
    make_environment_with_path,
)
from support.files import write_compile_commands
from support.findings import parse_findings, parse_locations
from support.repository import RepositoryTest
from support.sources import ITERATOR_API, SMALL_PROJECT, make_leak, make_leaking_header


class ClangTidyTest(RepositoryTest):
    def test_run_clang_tidy_reports_findings_of_all_files(self):
        self.commit_project(SMALL_PROJECT)
        for program, load_options in CLANG_TIDY_HOSTS:
            result = self.run_command(
                sys.executable, LLVM_BIN / "run-clang-tidy", "-clang-tidy-binary", program, CHECKS_OPTION, *load_options
            )
            self.assertEqual(
                (sorted(parse_locations(result.stdout)), result.returncode),
                (["factory.cc:4", "rows.cc:5"], 0),
                result.stderr,
            )

    def test_clang_tidy_diff_reports_only_changed_lines(self):
        self.commit_project({"a.cc": ITERATOR_API + make_leak("F")})
        self.write_files({"a.cc": ITERATOR_API + make_leak("F") + make_leak("G")})
        script = [sys.executable, LLVM_BIN.parent / "share/clang/clang-tidy-diff.py", "-p1", CHECKS_OPTION]
        for program, load_options in CLANG_TIDY_HOSTS:
            result = self.run_command(
                *script, "-clang-tidy-binary", program, *load_options, input=self.run_git("diff", "-U0")
            )
            self.assertEqual(parse_locations(result.stdout), ["a.cc:10"], result.stderr)

    def test_spanner_clang_tidy_applies_fixes_together_with_upstream_checks(self):
        self.write_files({"a.cc": ITERATOR_API + make_leak("F") + "int *p = 0;\n"})
        self.write_database(*SDK_FLAGS)
        self.run_checked(SPANNER_CLANG_TIDY, CHECKS_OPTION + ",modernize-use-nullptr", "--fix", "a.cc")
        self.assertIn("nullptr", self.read_file("a.cc"))
        self.assert_findings()


class IndexTest(RepositoryTest):
    def run_plugin(self, *arguments):
        program, load_options = STOCK_CLANG_TIDY_HOST
        return self.run_checked(program, *load_options, CHECKS_OPTION, *arguments).stdout

    def get_check_name(self, *arguments):
        (finding,) = parse_findings(self.run_plugin(*arguments, "factory.cc"))
        return finding.check

    def test_documented_recipe_gives_findings_of_driver(self):
        # Only the defaults of GCC 16 compile this file, and Clang rejects two of its flags.
        modern_source = '#include "leak.h"\n#include <version>\nstatic_assert(__cplusplus >= 202002L);\n'
        self.write_files(
            {**SMALL_PROJECT, "rows.h": ITERATOR_API, "leak.h": make_leaking_header("H"), "modern.cc": modern_source}
        )
        command = ["ccache", "g++", "-fmodules-ts", "-fconcepts-diagnostics-depth=2"]
        write_compile_commands(self.root / "build", {path: command for path in self.root.glob("*.cc")})
        documentation = (REPOSITORY_ROOT / "docs/build.md").read_text()
        recipe = re.search(r"```sh\n(spanner-tidy index.*?)```", documentation, re.S)[1]
        recipe = recipe.replace("/opt/spanner-tidy/lib/libSpannerTidy.so", f"'{PLUGIN}'")
        recipe = recipe.replace("run-clang-tidy-22", f"{sys.executable} {LLVM_BIN}/run-clang-tidy")
        output = self.run_checked("sh", "-ec", recipe, env=make_environment_with_path(BIN_DIRECTORY, LLVM_BIN)).stdout
        expected = self.assert_findings("factory.cc:4", "leak.h:4", "rows.cc:5").findings
        self.assertEqual(sorted(parse_findings(output)), expected)

        overwriting_run = self.run_tidy("index", "--export-database=build")
        self.assertEqual(overwriting_run.status, 2)
        self.assertIn("would overwrite", overwriting_run.stderr)

    def test_index_is_found_beside_the_database(self):
        self.write_files(SMALL_PROJECT)
        write_compile_commands(self.root / "out", {path: ["c++"] for path in self.root.glob("*.cc")})
        self.assertEqual(self.get_check_name("-p", "out"), "spanner-non-singleton-client")
        self.assertEqual(self.run_tidy("index", "-p", "out").status, 0)
        self.assertEqual(self.get_check_name("-p", "out"), "spanner-per-request-client")
        self.assertEqual(
            self.get_check_name("-p", "out", "--config={CheckOptions: {Index: none}}"), "spanner-non-singleton-client"
        )
        (self.root / "compile_commands.json").symlink_to("out/compile_commands.json")
        self.assertEqual(self.get_check_name(), "spanner-per-request-client")

    def test_dumped_configuration_changes_with_all_that_findings_depend_on(self):
        self.write_files({f"src/{name}": text for name, text in SMALL_PROJECT.items()})
        self.write_database()
        configurations = []

        def assert_configuration_is_new():
            configuration = self.run_plugin("--dump-config", "src/factory.cc")
            self.assertNotIn(configuration, configurations)
            configurations.append(configuration)

        assert_configuration_is_new()
        self.run_tidy("index")
        assert_configuration_is_new()
        self.write_files({"src/handler.cc": "void Ping();\nint main() { Ping(); }\n"})
        assert_configuration_is_new()
        self.run_tidy("index")
        assert_configuration_is_new()
        self.run_tidy("index")
        self.assertEqual(self.run_plugin("--dump-config", "src/factory.cc"), configurations[-1])
        self.write_files({"src/.spanner-tidy.yaml": "", ".cache/spanner-tidy/index": None})
        assert_configuration_is_new()


class LevelTest(RepositoryTest):
    SOURCE = ITERATOR_API + make_leak("F") + "void G() { RowIterator rows = Query(); rows.Stop(); rows.Next(); }\n"

    def test_error_is_filtered_by_line_and_does_not_prevent_fixes(self):
        self.write_files({"a.cc": self.SOURCE})
        self.write_database(*SDK_FLAGS)
        expected = self.run_tidy().findings
        self.assertEqual([finding.severity for finding in expected], ["warning", "error"])
        for program, load_options in CLANG_TIDY_HOSTS:
            self.write_files({"a.cc": self.SOURCE})
            command = [program, *load_options, CHECKS_OPTION, "a.cc"]
            filtered = self.run_checked(*command, "--line-filter=[{name: a.cc, lines: [[1, 8]]}]")
            self.assertEqual(parse_findings(filtered.stdout), expected[:1])
            result = self.run_command(*command, "--fix")
            self.assertEqual((parse_findings(result.stdout), result.returncode), (expected, 1))
            self.assertEqual([finding.severity for finding in self.run_tidy().findings], ["error"])
