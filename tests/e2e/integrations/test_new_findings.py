"""--since and baselines report a new exit of an existing leak, and sources that are added to the build."""

import json

from support.repository import TrackedFilesTest
from support.sources import ITERATOR_API, make_leak, make_leaking_header, make_leaking_source


def make_source_with_exits(*states):
    """Returns a source file with a leaking return for each of `states`, starting on line 5."""
    exits = "".join(f"  if (state == {state}) return 1;\n" for state in states)
    return (
        ITERATOR_API
        + "int F(int state) {\n  RowIterator rows = Query();\n"
        + exits
        + "  rows.Stop();\n  return 0;\n}\n"
    )


class LeakingExitTest(TrackedFilesTest):
    def setUp(self):
        super().setUp()
        self.commit_files({"a.cc": make_source_with_exits(1, 2, 3, 4, 5, 6)})
        self.write_database_for(["a.cc"])

    def test_since_reports_the_new_exit(self):
        for states, line in [([1, 2, 3, 4, 5, 6, 7], 11), ([0, 1, 2, 3, 4, 5, 6], 5), ([2, 3, 4, 5, 6, 7], 10)]:
            self.write_files({"a.cc": make_source_with_exits(*states)})
            self.assert_new_findings(f"a.cc:{line}")

    def test_since_ignores_removed_edited_and_moved_exits(self):
        for states in [[1, 2, 6], [1, 2, 3, 4, 5, 60], [6, 1, 2, 3, 4, 5]]:
            self.write_files({"a.cc": "\n" + make_source_with_exits(*states)})
            self.assert_new_findings()

    def test_baseline_suppresses_only_listed_exits(self):
        self.run_tidy("--write-baseline=known")
        for states, status in [([6, 5, 1], 0), ([1, 2, 3, 4, 5, 7], 1), ([1, 2, 3, 4, 5, 6, 7], 1)]:
            self.write_files({"a.cc": make_source_with_exits(*states)})
            result = self.run_tidy("--baseline=known")
            self.assertEqual(result.status, status, result.output)
        self.assertRegex(result.stdout, r"a\.cc:11:\d+: note: this new exit")

    def test_version_1_baseline_suppresses_every_exit(self):
        entry = "spanner-unstopped-iterator\ta.cc\tF\tRowIteratorrows=Query();\n"
        self.write_files({"known": "spanner-tidy baseline 1\n" + entry})
        result = self.run_tidy("--baseline=known")
        self.assertEqual(result.status, 0, result.output)
        self.assertIn("1 known", result.stderr)

    def test_fingerprint_does_not_depend_on_the_exits(self):
        fingerprints = []
        for states in [[1], [1, 2]]:
            self.write_files({"a.cc": make_source_with_exits(*states)})
            fingerprints += [issue["fingerprint"] for issue in json.loads(self.run_tidy("--format=gitlab").stdout)]
        self.assertEqual(fingerprints, [fingerprints[0]] * 2)


class GeneratedIncludeTest(TrackedFilesTest):
    def write_unity_file(self, path, *sources):
        self.write_files({path: "".join(f'#include "{self.root}/{name}"\n' for name in sources)})
        self.write_database_for([path])

    def test_unity_build_reports_only_new_findings(self):
        self.commit_files(
            {"a.cc": make_leaking_source("A"), "b.cc": '#include "rows.h"\n', "old.cc": make_leaking_source("Old")}
        )
        self.run_git("mv", "old.cc", "renamed.cc")
        self.write_files({"b.cc": make_leaking_source("B"), "c.cc": make_leaking_source("C")})
        for path in ["build/unity_0_cxx.cxx", f"{self.external_directory}/unity_0_cxx.cxx"]:
            self.write_unity_file(path, "a.cc", "b.cc", "c.cc", "renamed.cc")
            self.assert_new_findings("b.cc:3", "c.cc:3")

    def test_precompiled_header_reports_only_new_findings(self):
        self.commit_files({"a.cc": '#include "store.h"\n', "store.h": make_leaking_header("Old")})
        self.write_files({"store.h": make_leaking_header("Old") + "inline " + make_leak("New")})
        self.write_files({"build/cmake_pch.hxx": f'#pragma GCC system_header\n#include "{self.root}/store.h"\n'})
        self.write_database_for(["a.cc"], "-include", f"{self.root}/build/cmake_pch.hxx")
        self.assert_new_findings("store.h:10")


class AddedSourceTest(TrackedFilesTest):
    def assert_findings_after_build_change(self, name, before, after, *locations):
        """Asserts the new findings when the build file `name` changes from the text `before` to `after`."""
        with self.subTest(before=before, after=after):
            self.commit_files({"a.cc": make_leaking_source("A"), "lib/b.cc": make_leaking_source("B"), name: before})
            self.write_files({name: after})
            self.write_database_for(["a.cc", "lib/b.cc"])
            self.assert_new_findings(*locations)
            self.run_git("rm", "--quiet", "--force", name)

    def test_newly_listed_source_is_new(self):
        for name, before, after in [
            ("CMakeLists.txt", "add_library(x a.cc)", "add_library(x a.cc\r\n  ${CMAKE_SOURCE_DIR}/lib/b.cc)"),
            ("CMakeLists.txt", "add_library(x a.cc\n# lib/b.cc\n)", 'add_library(x a.cc\n"lib/b.cc"\n)'),
            ("lib/BUILD", "cc_library(srcs = [])", 'cc_library(srcs = glob(["**/*.cc"]))'),
            ("Makefile", "OBJECTS = a.o", "OBJECTS = a.o lib/b.o"),
        ]:
            self.assert_findings_after_build_change(name, before, after, "b.cc:3")

    def test_source_of_a_new_subdirectory_is_new(self):
        self.track_files({"lib/CMakeLists.txt": "add_library(y b.cc)"})
        self.assert_findings_after_build_change("CMakeLists.txt", "", "add_subdirectory(lib)", "b.cc:3")

    def test_source_that_was_already_built_is_not_new(self):
        for before, after in [
            ("add_library(x a.cc lib/b.cc)", "add_library(x a.cc lib/b.cc)\nadd_executable(y lib/b.cc)"),
            ("file(GLOB_RECURSE all *.cc)", "add_library(x a.cc lib/b.cc)"),
            ("add_library(x ${list})", "add_library(y ${list})"),
        ]:
            self.assert_findings_after_build_change("CMakeLists.txt", before, after)
