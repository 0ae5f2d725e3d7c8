"""--since and --baseline report only new findings. The tests use real Git repositories."""

import json
import re

from support.environment import SDK_FLAGS
from support.findings import parse_warnings
from support.repository import RepositoryTest
from support.sources import ITERATOR_API, SMALL_PROJECT, make_leak

CORRECT_FUNCTION = make_leak("F").replace("  if (rows.Next()) return 1;\n", "  rows.Next();\n")


class SinceTest(RepositoryTest):
    def assert_new_locations(self, *locations, revision="HEAD", flags=()):
        """Updates the compilation database for the files in the work tree, and then asserts the new findings."""
        self.write_database(*flags)
        return self.assert_new_findings(*locations, revision=revision)

    def test_renamed_and_moved_findings_are_not_new(self):
        self.commit_project(SMALL_PROJECT)
        self.assertIn("2 known and not shown", self.assert_new_locations().stderr)
        self.write_files({"rows.cc": "\n\n" + SMALL_PROJECT["rows.cc"].replace("First", "Renamed")})
        self.assert_new_locations()
        self.write_files({"rows.cc": SMALL_PROJECT["rows.cc"].replace("rows", "cursor")})
        self.assert_new_locations()
        self.write_files({"rows.cc": None, "moved/rows.cc": SMALL_PROJECT["rows.cc"]})
        self.assert_new_locations()
        self.run_git("add", "--all")
        self.assert_new_locations()
        self.write_files({"handler.cc": None, "other.cc": "// Rewritten.\n" * 9 + SMALL_PROJECT["handler.cc"]})
        self.assert_new_locations()

    def test_first_run_on_warm_cache_parses_only_what_differs(self):
        files = {f"{name}/{name}.cc": '#include "rows.h"\n' + make_leak(name) for name in "ABCD"}
        files |= {f"{name}/rows.h": f"#pragma once\n{ITERATOR_API}// {name * 80}\n" for name in "ABCD"}
        self.commit_project(files)
        # A file that git no longer tracks has another cache key.
        for warms_base, expected_count in [(False, 3), (True, 2)]:
            with self.subTest(warms_base=warms_base):
                self.run_git("reset", "--hard")
                self.write_database()
                cache_option = f"--cache-dir=.cache/{warms_base}"
                if warms_base:
                    self.run_tidy(cache_option)
                self.run_git("rm", "-r", "A")
                self.run_git("mv", "B", "moved")
                self.write_files({"C/C.cc": files["C/C.cc"] + make_leak("New")})
                self.write_database()
                self.run_tidy(cache_option)
                result = self.run_tidy(cache_option, "--since=HEAD")
                self.assertEqual((result.locations, result.get_count("parsed")), (["C.cc:9"], 0), result.output)
                self.assertNotIn("warning", result.stderr)
                self.assertIn(f"4 files: {expected_count} parsed", re.search(".* base revision", result.stderr)[0])

    def test_new_header_does_not_shadow_in_base_revision(self):
        done = "inline void Done(RowIterator &rows) { rows.Stop(); }\n"
        source = '#include "rows.h"\n' + CORRECT_FUNCTION.replace("rows.Stop()", "Done(rows)")
        self.commit_project({"include/rows.h": ITERATOR_API + done, "a.cc": source})
        self.write_files({"rows.h": ITERATOR_API + done.replace("Stop", "Next")})
        self.assert_new_locations("a.cc:3", flags=["-Iinclude"])

    def test_finding_in_moved_system_header_is_not_new(self):
        header = ITERATOR_API + "inline " + make_leak("F")
        self.commit_project({"include/old/rows.h": header, "a.cc": "#include <old/rows.h>\n"})
        self.run_git("mv", "include/old", "include/new")
        self.write_files({"a.cc": "#include <new/rows.h>\n"})
        self.assertIn("1 known and not shown", self.assert_new_locations(flags=["-isystem", "include"]).stderr)

    def test_base_revision_has_its_own_configuration_and_links(self):
        self.commit_project({**SMALL_PROJECT, ".spanner-tidy.yaml": ""})
        self.write_files(SMALL_PROJECT)
        self.assert_new_locations("factory.cc:4")

        self.write_files({"correct.h": ITERATOR_API + CORRECT_FUNCTION, "leak.h": ITERATOR_API + make_leak("F")})
        (self.root / "link.h").symlink_to("correct.h")
        self.commit_project({"a.cc": '#include "link.h"\n'})
        (self.root / "link.h").unlink()
        (self.root / "link.h").symlink_to("leak.h")
        self.assert_new_locations("leak.h:4")

    def test_first_early_return_is_reported_at_its_line(self):
        self.commit_project({"a.cc": ITERATOR_API + CORRECT_FUNCTION})
        self.write_files(
            {
                "a.cc": ITERATOR_API
                + CORRECT_FUNCTION.replace("  rows.Stop", "  if (rows.Next()) return 1;\n  rows.Stop")
            }
        )
        self.assertIn("a.cc:4:22: note: the finding refers to this line", self.assert_new_locations("a.cc:6").stdout)
        (comment,) = json.loads(self.run_tidy("--since=HEAD", "--format=rdjson").stdout)["diagnostics"]
        self.assertEqual(comment["location"]["range"]["start"]["line"], 6)
        self.assertEqual(comment["suggestions"][0]["range"]["start"]["line"], 6)

    def test_additional_early_return_is_new(self):
        self.commit_project({"a.cc": ITERATOR_API + make_leak("F")})
        self.write_files(
            {"a.cc": ITERATOR_API + make_leak("F").replace("  rows.Stop", "  if (rows.Next()) return 2;\n  rows.Stop")}
        )
        self.assert_new_locations("a.cc:6")

    def test_deleted_release_is_new(self):
        self.commit_project({"a.cc": ITERATOR_API + CORRECT_FUNCTION})
        self.write_files({"a.cc": ITERATOR_API + CORRECT_FUNCTION.replace("  rows.Stop();\n", "")})
        self.assert_new_locations("a.cc:6")

    def test_new_handler_that_calls_existing_factory_is_new(self):
        self.commit_project(
            {**SMALL_PROJECT, "handler.cc": "void Ping();\nnamespace api { void Get() {} }\nint main() { Ping(); }\n"}
        )
        self.write_files({"né w.cc": SMALL_PROJECT["handler.cc"].replace("Get", "Put")})
        self.assert_new_locations("né w.cc:3")

    def test_copy_of_existing_defect_is_new(self):
        self.commit_project({"a.cc": ITERATOR_API + make_leak("F")})
        self.write_files(
            {"a.cc": ITERATOR_API + make_leak("G") + "\n" + make_leak("F"), "b.cc": ITERATOR_API + make_leak("F")}
        )
        self.assert_new_locations("a.cc:4", "b.cc:4")

    def test_base_revision_uses_committed_and_generated_headers(self):
        self.commit_project(
            {
                "include/rows.h": ITERATOR_API + "inline void Done(RowIterator &rows) { rows.Stop(); }\n",
                "generated/a.h": "",
                "a.cc": '#include "generated/a.h"\n#include "rows.h"\n'
                + CORRECT_FUNCTION.replace("rows.Stop()", "Done(rows)"),
            }
        )
        self.write_files({"include/rows.h": self.read_file("include/rows.h").replace("rows.Stop();", "rows.Next();")})
        self.assert_new_locations("a.cc:4", flags=["-Iinclude"])
        self.assertTrue((self.root / "generated/a.h").exists())

    def test_branch_is_compared_with_merge_base(self):
        self.commit_project({"a.cc": ITERATOR_API + make_leak("F")})
        self.run_git("branch", "topic")
        self.commit_project({"a.cc": ITERATOR_API + CORRECT_FUNCTION})
        self.run_git("switch", "--quiet", "topic")
        self.commit_project({"b.cc": ITERATOR_API + make_leak("G")})
        self.assert_new_locations("b.cc:4", revision="main")
        self.assertEqual(self.run_tidy("--since=main", "--exhaustive").locations, ["b.cc:4"])
        self.assertEqual(self.run_git("status", "--short"), "")

    def test_compile_error_in_base_revision_hides_no_finding(self):
        self.commit_project({"a.cc": ITERATOR_API + make_leak("F") + "broken"})
        self.write_files({"a.cc": ITERATOR_API + make_leak("F")})
        result = self.run_tidy("--since=HEAD")
        self.assertEqual(result.status, 1)
        self.assertIn("old findings in them may be shown as new", result.stderr)

    def test_unknown_revision_is_an_error(self):
        self.commit_project(SMALL_PROJECT)
        result = self.run_tidy("--since=--output=x")
        self.assertEqual(result.status, 2)
        self.assertIn("cannot find this revision", result.stderr)

    def test_fix_of_new_finding_adds_its_include(self):
        self.commit_project({"a.cc": ITERATOR_API + make_leak("F")})
        self.write_files({"a.cc": ITERATOR_API + make_leak("F") + make_leak("G")})
        self.write_database(*SDK_FLAGS)
        self.run_tidy("--since=HEAD", "--fix")
        self.assertIn(make_leak("F"), self.read_file("a.cc"))
        self.assert_new_locations(flags=SDK_FLAGS)


class BaselineTest(RepositoryTest):
    def setUp(self):
        super().setUp()
        self.leaking_line = "  { RowIterator rows = Query(); rows.Next(); }\n"
        self.commit_project({"a\\\t.cc": ITERATOR_API + "void F() {\n" + self.leaking_line + "}\n"})
        self.assertEqual(self.run_tidy("--write-baseline=known").status, 0)

    def get_unlisted_lines(self, text, name="a\\\t.cc"):
        """Replaces the source file with `name`, and returns the lines of the findings that the baseline lacks."""
        self.write_files({"a\\\t.cc": None, name: text})
        self.write_database()
        return [location.split(":")[1] for location in self.run_tidy("--baseline=known").locations]

    def test_entry_matches_after_lines_and_files_move(self):
        moved_source = (
            ITERATOR_API + "\n\nvoid F()\n{\n\t" + self.leaking_line.replace(" = ", "=").rstrip() + " // Old.\n}\n"
        )
        self.assertEqual(self.get_unlisted_lines(moved_source), [])
        self.assertEqual(self.get_unlisted_lines(moved_source, "b.cc"), [])
        self.write_files({"known": "\ufeff" + self.read_file("known").replace("\n", "\r\n")})
        self.assertEqual(self.run_tidy("--baseline=known").status, 0)

    def test_entry_suppresses_only_one_finding(self):
        self.assertEqual(self.get_unlisted_lines(ITERATOR_API + "void F() {\n" + self.leaking_line * 2 + "}\n"), ["5"])
        other_line = self.leaking_line.replace("rows", "more")
        self.assertEqual(
            self.get_unlisted_lines(ITERATOR_API + "void F() {\n" + other_line + self.leaking_line + "}\n"), ["4"]
        )
        self.assertEqual(self.get_unlisted_lines(ITERATOR_API + "void F() {\n" + other_line + "}\n"), ["4"])

    def test_partial_run_does_not_overwrite_baseline(self):
        original_baseline = self.read_file("known")
        self.assertEqual(self.run_tidy("--write-baseline=known", "a\\\t.cc").status, 2)
        self.write_files({"a\\\t.cc": ITERATOR_API + "broken"})
        self.assertEqual(self.run_tidy("--write-baseline=known").status, 2)
        self.assertEqual(self.read_file("known"), original_baseline)

    def test_invalid_baseline_error_names_line_and_cause(self):
        valid_baseline = self.read_file("known")
        for text, message in [
            (None, "known: No such file"),
            (valid_baseline.replace("baseline 2", "baseline 3"), "known:1: expected 'spanner-tidy baseline 2'"),
            (valid_baseline + "<<<<<<< HEAD\n", "known:3: expected a check"),
            (valid_baseline.rstrip() + "\\", "known:2: expected a check"),
        ]:
            self.write_files({"known": text})
            result = self.run_tidy("--baseline=known")
            self.assertEqual(result.status, 2)
            self.assertIn(message, result.stderr)


class UnusedSuppressionTest(RepositoryTest):
    OPTION = "--report-unused-suppressions"

    def assert_unused(self, *locations, arguments=()):
        result = self.run_tidy(self.OPTION, *arguments)
        warnings = [f"{warning.file}:{warning.line}" for warning in parse_warnings(result.stderr)]
        self.assertEqual((warnings, result.status), (list(locations), int(bool(locations))), result.output)
        return result

    def test_nolint_without_finding_is_reported(self):
        leak = "{ RowIterator rows = Query(); rows.Next(); }"
        lines = [
            f"void A() {leak} // NOLINT(spanner-unstopped-iterator)",
            f"void B() {leak} // NOLINT(spanner-*, spanner-missing-defer)",
            "// NOLINTNEXTLINE(spanner-unstopped-iterator)",
            f"void C() {leak}",
            "// NOLINTBEGIN(spanner-unstopped-iterator)",
            "// NOLINTBEGIN(spanner-pool-config)",
            f"void D() {leak}",
            "// NOLINTEND(spanner-pool-config)",
            "// NOLINTEND(spanner-unstopped-iterator)",
            "// NOLINTNEXTLINE(spanner-unstopped-iterator)",
            "int a; // NOLINT",
            "int b; // NOLINT(bugprone-*)",
            "int c; // NOLINT(spanner-typo)",
        ]
        self.commit_project(
            {
                ".spanner-tidy.yaml": SMALL_PROJECT[".spanner-tidy.yaml"],
                "rows.cc": ITERATOR_API + "\n".join(lines) + "\n",
                "handler.cc": SMALL_PROJECT["handler.cc"],
                # The counterpart of this check reports the line.
                "factory.cc": SMALL_PROJECT["factory.cc"].replace(
                    ").Ping();", ").Ping(); // NOLINT(spanner-non-singleton-client)"
                ),
                "skipped.cc": '#include "skipped.h"\n',
                "skipped.h": "int d; // NOLINT(spanner-missing-defer)\n",
            }
        )
        self.assert_findings()
        expected = ["rows.cc:4", "rows.cc:8", "rows.cc:12", "rows.cc:15", "skipped.h:1"]
        self.assertIn("there is no such check", self.assert_unused(*expected).stderr)
        self.assert_unused(*expected, arguments=["--checks=-spanner-unstopped-iterator"])
        self.assert_unused(arguments=["factory.cc"])
        self.assertEqual(self.run_tidy(self.OPTION, "--fail-on=never").status, 0)

        self.write_files({"handler.cc": SMALL_PROJECT["handler.cc"] + "broken"})
        result = self.run_tidy(self.OPTION)
        self.assertEqual(result.status, 2)
        self.assertNotIn("suppresses nothing", result.stderr)

    def test_baseline_entry_without_finding_is_reported(self):
        self.commit_project(SMALL_PROJECT)
        self.run_tidy("--write-baseline=known")
        self.assert_unused(arguments=["--baseline=known"])
        self.write_files({"rows.cc": ""})
        self.assert_findings(arguments=["--baseline=known"])
        self.assert_unused("known:3", arguments=["--baseline=known"])
        self.assert_unused(arguments=["--baseline=known", "factory.cc"])
        self.assert_unused(arguments=["--baseline=known", "--checks=-spanner-unstopped-iterator"])
