"""The driver, the plugin, spanner-clang-tidy and spanner-clangd agree on which files are user code."""

import json
import shutil

from support.checks import CHECKS_OPTION, CLANG_TIDY_HOSTS
from support.environment import SDK_FLAGS
from support.findings import parse_warnings
from support.lsp import LspClient
from support.repository import TrackedFilesTest
from support.sources import make_leak, make_leaking_header, make_leaking_source


class OwnershipTest(TrackedFilesTest):
    def assert_reported(self, *names):
        """Asserts that every host reports exactly the files whose base names are `names`."""
        outputs = [self.assert_matches_exhaustive().output]
        for program, load_options in CLANG_TIDY_HOSTS:
            outputs.append(self.run_checked(program, *load_options, CHECKS_OPTION, "-p", ".", *self.sources).stdout)
        for output in outputs:
            self.assertNotIn("error:", output)
            self.assertEqual(sorted({warning.file for warning in parse_warnings(output)}), sorted(names), output)


class DependencyTest(OwnershipTest):
    def test_dependency_is_neither_reported_nor_edited(self):
        for directory in [
            "build/_deps/store-src",
            "vcpkg_installed/x64-linux",
            self.external_directory / "_deps/store-src",
        ]:
            with self.subTest(directory):
                files = {
                    f"{directory}/store.h": make_leaking_header("H"),
                    f"{directory}/store.cc": make_leaking_source("S"),
                }
                self.write_files({**files, "a.cc": '#include "store.h"\n' + make_leak("A")})
                self.run_git("init", "--quiet", directory)
                self.run_git("-C", directory, "add", "--all")
                self.write_database_for(["a.cc", f"{directory}/store.cc"], f"-I{directory}", *SDK_FLAGS)
                self.assert_reported("a.cc")
                with LspClient(f"--compile-commands-dir={self.root}") as editor:
                    self.assertEqual(editor.sync_document(self.root / directory / "store.cc"), [])
                self.run_tidy("--fix")
                self.assertEqual({name: self.read_file(name) for name in files}, files)

    def test_configuration_of_a_dependency_is_not_read(self):
        self.write_files({f"build/_deps/x-src/{name}": "]" for name in [".clang-tidy", ".spanner-tidy.yaml", "x.cc"]})
        self.write_files({"a.cc": make_leaking_source("A")})
        self.write_database_for(["a.cc", "build/_deps/x-src/x.cc"])
        self.assert_findings("a.cc:3")

    def test_external_sources_of_hedron_database_are_skipped(self):
        output_base = self.external_directory / "output_base"
        (output_base / "execroot").mkdir(parents=True)
        self.write_files({f"{output_base}/external/store/store.cc": make_leaking_source("S")})
        self.write_files({f"{self.external_directory}/local/local.cc": make_leaking_source("L")})
        self.run_git("init", "--quiet", self.external_directory / "local")
        (output_base / "external/local").symlink_to(self.external_directory / "local")
        (self.root / "external").symlink_to(output_base / "external")
        self.track_files(
            {"a.cc": make_leaking_source("A") + 'int table[] = {\n#include "table.inc"\n};\n', "table.inc": "1, 2\n"}
        )
        self.write_database_for(["a.cc", "external/store/store.cc", "external/local/local.cc"], "-xc++")
        entries = json.loads(self.read_file("compile_commands.json"))
        entries += [{**entries[0], "file": name} for name in ["table.inc", "rows.h"]]
        self.write_files({"compile_commands.json": json.dumps(entries)})
        self.assert_reported("a.cc")
        self.assertEqual(self.assert_findings("a.cc:3").get_count("skipped"), 4)

    def test_tracked_directories_with_dependency_names_are_reported(self):
        self.track_files(
            {"external/a.cc": make_leaking_source("A"), "src/_deps/b.cc": make_leaking_source("B"), "MODULE.bazel": ""}
        )
        self.write_files({"external/new/c.cc": make_leaking_source("C")})
        self.write_database_for(["external/a.cc", "src/_deps/b.cc", "external/new/c.cc"])
        self.assert_reported("a.cc", "b.cc", "c.cc")

    def test_project_below_directory_with_dependency_name_is_reported(self):
        self.write_files({"a.cc": make_leaking_source("A")})
        original_root = self.root
        for name in ["external", "_deps"]:
            self.root = shutil.copytree(original_root, self.external_directory / name / "shop")
            self.write_database_for(["a.cc"])
            self.assert_reported("a.cc")


class SystemIncludeTest(OwnershipTest):
    def setUp(self):
        super().setUp()
        self.track_files({"a.cc": '#include "store.h"\n'})

    def test_tracked_header_is_reported_and_fixed(self):
        self.track_files({"include/store.h": make_leaking_header("H")})
        self.write_database_for(["a.cc"], "-isystem", "include", *SDK_FLAGS)
        self.assert_reported("store.h")
        self.run_tidy("--fix")
        self.assert_findings()

    def test_tracked_header_with_a_system_header_pragma_is_reported(self):
        self.track_files({"store.h": "#pragma GCC system_header\n" + make_leaking_header("H")})
        self.write_database_for(["a.cc"], "-isystem", ".")
        self.assert_reported("store.h")

    def test_header_becomes_user_code_when_it_is_added(self):
        self.write_files({"sdk/include/store.h": make_leaking_header("H")})
        self.write_database_for(["a.cc"], "-isystem", "sdk/include")
        self.assert_reported()
        self.run_git("add", "sdk")
        self.assert_findings("store.h:4")

    def test_new_header_beside_tracked_ones_is_reported(self):
        self.track_files({"include/old.h": ""})
        self.write_files({"include/store.h": make_leaking_header("H")})
        self.write_database_for(["a.cc"], "-isystem", "include")
        self.assert_reported("store.h")

    def test_committed_sdk_is_third_party(self):
        self.track_files({"sdk/include/store.h": make_leaking_header("H"), "sdk/include/google/cloud/version.h": ""})
        self.write_database_for(["a.cc"], "-isystem", "sdk/include")
        self.assert_reported()

    def test_every_git_index_format_is_read(self):
        self.write_files({"include/store.h": make_leaking_header("H"), "include/" + "long" * 40: "", "later": ""})
        self.write_database_for(["a.cc"], "-isystem", "include")
        for hash_name in ["sha1", "sha256"]:
            shutil.rmtree(self.root / ".git")
            self.run_git("init", "--quiet", f"--object-format={hash_name}")
            self.run_git("add", "a.cc", "include")
            self.run_git("add", "--intent-to-add", "later")
            for option in ["--index-version=3", "--index-version=4", "--split-index"]:
                self.run_git("update-index", option)
                self.assertEqual(self.run_tidy("--exhaustive").locations, ["store.h:4"], (hash_name, option))

    def test_corrupt_git_index_does_not_stop_analysis(self):
        self.track_files({"a.cc": make_leaking_source("A")})
        self.write_database_for(["a.cc"])
        self.run_git("update-index", "--index-version=4")
        index = self.root / ".git/index"
        content = index.read_bytes()
        for size in range(0, len(content), 17):
            for padding in [b"", b"\xff" * 200]:
                index.write_bytes(content[:size] + padding)
                self.assert_findings("a.cc:3")

    def test_tracked_header_of_linked_worktree_is_reported(self):
        self.track_files({"include/store.h": make_leaking_header("H")})
        self.run_git("commit", "--quiet", "--message=base")
        self.run_git("worktree", "add", "--quiet", self.external_directory / "worktree")
        self.root = self.external_directory / "worktree"
        self.write_database_for(["a.cc"], "-isystem", "include")
        self.assert_findings("store.h:4")

    def test_header_of_the_superproject_is_reported(self):
        self.track_files({"include/store.h": make_leaking_header("H")})
        self.write_files({"service/main.cc": '#include "store.h"\n'})
        self.run_git("init", "--quiet", "service")
        self.run_git("-C", "service", "add", "--all")
        self.run_git("-C", "service", "commit", "--quiet", "--message=base")
        self.run_git("add", "service")
        for flag in ["-I", "-isystem"]:
            self.write_database_for(["service/main.cc"], flag, "include")
            self.assert_reported("store.h")


class UnityBuildTest(OwnershipTest):
    def write_unity_file(self, path, *sources):
        lines = "".join(f'\r\n/* NOLINTNEXTLINE(misc-*) */\r\n#include "{self.root}/{name}"\r\n' for name in sources)
        self.write_files({path: "/* generated by CMake */\r\n" + lines})
        self.write_database_for([path])

    def test_sources_are_reported_when_unity_file_is_excluded_or_external(self):
        self.track_files(
            {"a.cc": '#include "vendor/v.h"\n#include "h.h"\n' + make_leak("A"), "b.cc": make_leaking_source("B")}
        )
        self.track_files(
            {
                "vendor/v.h": make_leaking_header("V"),
                "vendor/v.cc": make_leaking_source("W"),
                "h.h": make_leaking_header("H"),
            }
        )
        self.track_files({".spanner-tidy.yaml": "exclude: [build, vendor]"})
        for path in ["build/unity_0_cxx.cxx", f"{self.external_directory}/unity_0_cxx.cxx"]:
            self.write_unity_file(path, "vendor/v.cc", "a.cc", "b.cc")
            self.assert_reported("a.cc", "b.cc", "h.h")
        self.track_files({".clang-tidy": "HeaderFilterRegex: 'include/.*'"})
        self.write_unity_file("build/unity_0_cxx.cxx", "a.cc", "b.cc")
        self.assert_reported("a.cc", "b.cc")

    def test_source_in_external_build_directory_uses_project_configuration(self):
        self.track_files(
            {
                "vendor/v.h": make_leaking_header("V"),
                "h.h": make_leaking_header("H"),
                ".spanner-tidy.yaml": "exclude: vendor",
            }
        )
        self.write_files(
            {f"{self.external_directory}/CMakeCache.txt": f"# Cache\nCMAKE_HOME_DIRECTORY:INTERNAL={self.root}\n"}
        )
        self.write_files(
            {f"{self.external_directory}/generated.cc": '#include "vendor/v.h"\n#include "h.h"\n' + make_leak("G")}
        )
        self.write_database_for([self.external_directory / "generated.cc"])
        self.assert_reported("generated.cc", "h.h")

    def test_exclude_of_each_source_applies(self):
        self.track_files({"x/a.cc": make_leaking_source("A"), "y/b.cc": '#include "vendor/v.h"\n' + make_leak("B")})
        self.track_files({"y/vendor/v.h": make_leaking_header("V"), "y/.spanner-tidy.yaml": "exclude: [vendor]"})
        self.write_unity_file("build/unity_0_cxx.cxx", "x/a.cc", "y/b.cc")
        self.assertIn("different .spanner-tidy.yaml", self.assert_findings("a.cc:3", "b.cc:3").stderr)

    def test_error_fails_a_run_that_names_the_sources(self):
        self.track_files({"src/a.cc": make_leaking_source("A") + "broken"})
        self.write_unity_file("build/unity_0_cxx.cxx", "src/a.cc")
        self.assertEqual(self.run_tidy("src").status, 2)
