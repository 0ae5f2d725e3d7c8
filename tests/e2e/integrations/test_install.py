"""The installed programs, the CMake package, the Bazel aspect and the Debian package work outside the build tree."""

import functools
import re
import shutil

from support.bazel import run_bazel, write_offline_modules
from support.environment import BUILD_DIRECTORY, LLVM_BIN, PLUGIN, REPOSITORY_ROOT
from support.files import create_temp_directory, write_compile_commands
from support.lsp import LspClient
from support.process import run_checked
from support.project import LintResult, ProjectTest
from support.repository import GIT_COMMAND
from support.sources import ITERATOR_API, SMALL_PROJECT

BUILD_DOCUMENTATION = REPOSITORY_ROOT / "docs/build.md"


@functools.cache
def get_install_prefix():
    """Installs the build, moves the installation, and returns its new prefix."""
    original_prefix = create_temp_directory("installed-") / "first"
    run_checked("cmake", "--install", BUILD_DIRECTORY, "--prefix", original_prefix)
    return original_prefix.rename(original_prefix.with_name("a prefix"))


class InstallTest(ProjectTest):
    def assert_install_runs(self, prefix):
        """Asserts that each host in `prefix` has the finding that needs two files."""
        for program in ["spanner-tidy", "spanner-clangd", "spanner-clang-tidy"]:
            self.assertNotIn(str(BUILD_DIRECTORY), run_checked("readelf", "--dynamic", prefix / "bin" / program).stdout)
        self.write_files(SMALL_PROJECT)
        self.write_database()
        with LspClient(program=prefix / "bin/spanner-clangd", builds_index=True) as editor:
            editor.sync_document(self.root / "factory.cc")
            editor.wait_for_codes(self.root / "factory.cc", ["spanner-per-request-client"])
        self.assertEqual(
            LintResult(self.run_command(prefix / "bin/spanner-tidy")).locations, ["factory.cc:4", "rows.cc:5"]
        )
        (plugin,) = prefix.rglob(PLUGIN.name)
        for host in [[prefix / "bin/spanner-clang-tidy"], [LLVM_BIN / "clang-tidy", f"-load={plugin}"]]:
            result = self.run_checked(*host, "--checks=-*,spanner-*", "factory.cc")
            self.assertEqual([finding.check for finding in LintResult(result).findings], ["spanner-per-request-client"])

    def test_relocated_installation_runs(self):
        self.assert_install_runs(get_install_prefix())

    def test_debian_package_declares_dependencies_and_runs(self):
        options = ["-B", self.root / "out", "-D", "CPACK_DEBIAN_COMPRESSION_LEVEL=1"]
        run_checked("cpack", "--config", BUILD_DIRECTORY / "CPackConfig.cmake", *options)
        (package,) = (self.root / "out").glob("spanner-tidy_*.deb")
        dependencies = run_checked("dpkg-deb", "--field", package, "Depends").stdout
        self.assertRegex(dependencies, r"libclang-common-\d+-dev.*libclang-cpp\d+")
        unpacked = create_temp_directory("package-", self.addCleanup)
        run_checked("dpkg-deb", "--extract", package, unpacked)
        self.assert_install_runs(unpacked / "usr")
        self.assertTrue((unpacked / "usr/share/spanner-tidy/bazel/spanner-tidy").is_file())

    def test_find_package_adds_lint_targets(self):
        self.write_files(
            {
                ".spanner-tidy.yaml": SMALL_PROJECT[".spanner-tidy.yaml"],
                "db/the factory.cc": SMALL_PROJECT["factory.cc"],
                "db/rows.cc": SMALL_PROJECT["rows.cc"],
                "db/CMakeLists.txt": """
                    add_library(db "the factory.cc")
                    spanner_tidy_lint(db)
                    add_custom_command(OUTPUT generated.cc COMMAND ${CMAKE_COMMAND} -E touch generated.cc)
                    target_sources(db PRIVATE rows.cc generated.cc)
                """,
                "handler.cc": SMALL_PROJECT["handler.cc"],
                "CMakeLists.txt": """
                    cmake_minimum_required(VERSION 4.4)
                    project(consumer CXX)
                    find_package(SpannerTidy 0.1 REQUIRED)
                    add_subdirectory(db)
                    add_library(handlers handler.cc)
                    spanner_tidy_lint(handlers ALL ARGS --fail-on=advice)
                """,
            }
        )
        self.run_checked("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={get_install_prefix()}")
        self.assertIn("0 findings", self.run_checked("sh", "-c", "cmake --build build 2>&1").stdout)
        result = self.run_command("cmake", "--build", "build", "--target", "db-spanner-tidy")
        self.assertEqual(LintResult(result).locations, ["rows.cc:5", "the factory.cc:4"], result.stdout + result.stderr)
        self.assertIn("spanner-per-request-client", result.stdout)
        self.assertNotIn("error:", result.stdout + result.stderr)
        self.assertNotEqual(result.returncode, 0)


def get_warning_lines(text):
    """Returns each warning in `text` as a whole line, with its path, column and message."""
    return re.findall(r"^\S+:\d+:\d+: warning: .*", text, re.M)


# The toolchain's compiler is a script in the repository, which leads to GCC 16 and its standard library.
TOOLCHAIN_FILES = {
    "toolchain/c++": f'#!/bin/sh\nexec {shutil.which("g++")} "$@"\n',
    "toolchain/config.bzl": """
load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "tool_path")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")

def _create_config(ctx):
    names = ["abi_libc_version", "abi_version", "compiler", "host_system_name", "target_cpu", "target_libc",
             "target_system_name", "toolchain_identifier"]
    tools = [tool_path(name = name, path = "c++") for name in ["ar", "cpp", "gcc", "ld", "nm", "objdump", "strip"]]
    return cc_common.create_cc_toolchain_config_info(ctx = ctx, tool_paths = tools, **{name: "x" for name in names})

config = rule(implementation = _create_config)
""",
    "toolchain/BUILD": """
load("@rules_cc//cc:defs.bzl", "cc_toolchain")
load(":config.bzl", "config")

config(name = "config")
filegroup(name = "files", srcs = ["c++"])
cc_toolchain(name = "gcc", toolchain_config = ":config", all_files = ":files", compiler_files = ":files",
             dwp_files = ":files", linker_files = ":files", objcopy_files = ":files", strip_files = ":files")
toolchain(name = "toolchain", toolchain = ":gcc", toolchain_type = "@bazel_tools//tools/cpp:toolchain_type")
""",
}
BAZEL_PROJECT = {
    ".git/HEAD": "",
    ".spanner-tidy.yaml": SMALL_PROJECT[".spanner-tidy.yaml"],
    "db/factory.cc": SMALL_PROJECT["factory.cc"],
    "db/forced.h": "#define C 4\n",
    "db/include/rows.h": ITERATOR_API,
    "db/rows.cc": SMALL_PROJECT["rows.cc"].replace(
        ITERATOR_API,
        '#include "rows.h"\n#include <version>\n'
        "static_assert(A + B + C == 7 && __cplusplus >= 202002L && _GLIBCXX_RELEASE >= 16);\n",
    ),
    "db/BUILD": """
load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(name = "db", srcs = ["factory.cc", "rows.cc"], hdrs = ["include/rows.h"], includes = ["include"],
           local_defines = ["A=1"], copts = ["-DB=2 -include $(location forced.h)"],
           additional_compiler_inputs = ["forced.h"], visibility = ["//visibility:public"])
""",
    "handler.cc": SMALL_PROJECT["handler.cc"],
    "BUILD": """
load("@rules_cc//cc:defs.bzl", "cc_binary")

cc_binary(name = "server", srcs = ["handler.cc"], deps = ["//db"])
filegroup(name = "spanner_config", srcs = [".spanner-tidy.yaml"], visibility = ["//visibility:public"])
""",
    **TOOLCHAIN_FILES,
}


def read_documented_file(name):
    """Returns the code block of docs/build.md whose first line is a comment that starts with `name`."""
    return re.search(rf"# {name}.*?\n(.*?)```", BUILD_DOCUMENTATION.read_text(), re.S)[1]


class BazelTest(ProjectTest):
    def setUp(self):
        super().setUp()
        # Bazel does not accept spaces in these paths.
        self.work_directory = create_temp_directory("bazel-", self.addCleanup)
        self.root = self.work_directory / "project"
        self.program_directories = []
        self.addCleanup(self.run_bazel, "shutdown")

    def run_bazel(self, *arguments):
        return run_bazel(self.work_directory, *arguments, cwd=self.root, program_directories=self.program_directories)

    def write_module_file(self, spanner_tidy_lines):
        other_lines = write_offline_modules(self.work_directory) + 'register_toolchains("//toolchain")\n'
        self.write_files({"MODULE.bazel": spanner_tidy_lines + other_lines})

    def run_aspect(self, *arguments):
        """Returns the result of the build, and the mnemonic of each spanner-tidy action that was not a cache hit."""
        log = self.work_directory / "log.json"
        result = self.run_bazel("build", "--config=spanner", f"--execution_log_json_file={log}", *arguments)
        actions = log.read_text().split('"commandArgs"') if log.exists() else []
        executed_actions = (action for action in actions if '"cacheHit": true' not in action)
        return result, sorted(re.findall(r'"mnemonic": "SpannerTidy(Extract|Link|Check)"', "".join(executed_actions)))

    def test_aspect_matches_driver_and_reuses_cached_actions(self):
        options = f"common --registry=file://{self.work_directory} --lockfile_mode=off --noenable_workspace\n"
        options += f"build --disk_cache={self.work_directory}/shared --curses=no --color=no\n"
        # The sandbox of conda-forge's Bazel needs its libraries.
        options += "build --action_env=LD_LIBRARY_PATH\n"
        self.write_files({**BAZEL_PROJECT, ".bazelrc": options + read_documented_file(".bazelrc")})
        (self.root / "toolchain/c++").chmod(0o755)
        self.write_module_file(
            read_documented_file("MODULE.bazel").replace("/opt/spanner-tidy", str(get_install_prefix()))
        )
        sources = ["db/factory.cc", "db/rows.cc", "handler.cc"]
        flags = ["-Idb/include", "-DA=1", "-DB=2", "-DC=4"]
        write_compile_commands(self.root, dict.fromkeys(sources, ["g++", *flags]))
        expected = get_warning_lines(self.run_tidy().stdout.replace(f"{self.root}/", ""))
        self.assertIn("spanner-per-request-client", expected[0])

        result, mnemonics = self.run_aspect("--keep_going", "//:server")
        self.assertEqual(mnemonics, ["Check"] * 3 + ["Extract"] * 3 + ["Link"], result.stderr)
        self.assertEqual(get_warning_lines(result.stderr), expected)
        self.assertEqual(result.returncode, 1)
        result, mnemonics = self.run_aspect("--output_groups=-spanner_tidy,+spanner_tidy_report", "//:server")
        self.assertEqual((mnemonics, result.returncode), ([], 0), result.stderr)
        self.assertEqual(get_warning_lines(self.read_file("bazel-bin/server.spanner-tidy/report.txt")), expected)

        # Another checkout takes every result from the shared cache.
        self.run_bazel("shutdown")
        self.root = self.root.rename(self.work_directory / "second-checkout")
        result, mnemonics = self.run_aspect("//:server")
        self.assertEqual(mnemonics, [])
        self.assertEqual(get_warning_lines(result.stderr), expected)

        self.write_files({"db/rows.cc": ""})
        self.assertEqual(self.run_aspect("//:server")[1].count("Extract"), 1)

        # A module from git has no link to the program, and takes it from the PATH.
        repository = self.work_directory / "spanner-tidy"
        shutil.copytree(REPOSITORY_ROOT / "integration/bazel", repository / "integration/bazel")
        for command in [["init"], ["add", "--all"], ["commit", "--message=module"]]:
            run_checked(*GIT_COMMAND, *command, cwd=repository)
        commit = run_checked("git", "rev-parse", "HEAD", cwd=repository).stdout.strip()
        git_override = re.search(r"`(git_override\(.*?\))`", BUILD_DOCUMENTATION.read_text(), re.S)[1]
        git_override = git_override.replace("URL", repository.as_uri()).replace("COMMIT", commit)
        self.write_module_file(f'bazel_dep(name = "spanner_tidy")\n{git_override}\n')
        self.program_directories = [get_install_prefix() / "bin"]
        result, _ = self.run_aspect("//:server")
        self.assertEqual(get_warning_lines(result.stderr), expected[:1], result.stderr)

        self.write_files({".spanner-tidy.yaml": ""})
        self.assertEqual(self.run_aspect("//:server")[0].returncode, 0)
        self.write_files({"db/rows.cc": '#include "absent.h"'})
        self.assertIn("absent.h", self.run_aspect("//:server")[0].stderr)
