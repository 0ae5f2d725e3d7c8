"""The driver parses with the defaults of the compiler that each command names."""

import json
import os
import shutil

from support.environment import LLVM_BIN, make_environment_with_path
from support.files import create_temp_directory, write_compile_commands
from support.project import ProjectTest
from support.sources import ITERATOR_API, make_leak

GXX = shutil.which("g++")
LEAKING_SOURCE = ITERATOR_API + make_leak("F")


class ToolchainTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.toolchain_directory = create_temp_directory("tool chain ", self.addCleanup)
        self.query_log = self.toolchain_directory / "log/queries"
        self.query_log.parent.mkdir()
        self.query_log.touch()

    def write_script(self, path, body):
        """Writes a program that appends its arguments to the log, and then runs the shell code `body`."""
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#!/bin/sh\necho "$*" >> "{self.query_log}"\n{body}\n')
        path.chmod(0o755)
        return str(path)

    def write_wrapper(self, path, flags=""):
        return self.write_script(path, f'exec "{GXX}" {flags} "$@"')

    def get_queries(self):
        return self.query_log.read_text().splitlines()

    def write_sources(self, command, **sources):
        """Writes a leak and then its text to each of `sources`. A file has a finding only if the text compiles."""
        self.write_files({f"{name}.cc": LEAKING_SOURCE + text + "\n" for name, text in sources.items()})
        write_compile_commands(self.root, {f"{name}.cc": command for name in sources})

    def assert_parses(self, *arguments, **options):
        result = self.run_tidy(*arguments, **options)
        self.assertEqual((result.locations, result.status), (["a.cc:4"], 1), result.output)

    def assert_fails_with(self, message, *arguments, **options):
        result = self.run_tidy(*arguments, **options)
        self.assertEqual(result.status, 2, result.output)
        self.assertIn(message, result.output)


class CompilerDefaultsTest(ToolchainTest):
    def test_default_standard_is_used_unless_the_command_has_one(self):
        wrapper = self.write_wrapper(self.toolchain_directory / "c++", "-std=c++14")
        self.write_sources([wrapper], a='static_assert(__cplusplus == 201402 && __STRICT_ANSI__, "");')
        self.assert_parses()
        self.write_sources([wrapper, "-std=c++23"], a="static_assert(__cplusplus == 202302);")
        self.assert_parses()

    def test_library_is_found_through_launchers_and_links(self):
        wrapper = self.write_wrapper(self.toolchain_directory / "compile")
        (self.toolchain_directory / "link").symlink_to(wrapper)
        for command in [
            [wrapper],
            [self.toolchain_directory / "link"],
            [os.path.relpath(wrapper, self.root)],
            ["env", "A=/b", "ccache", wrapper],
            ["/usr/bin/env", "-u", "A", "B=1", "g++"],
            ["A=1", "sccache", "distcc", "g++"],
            ["cmake", "-E", "env", "A=1", "g++"],
            ["/opt/unknown-launcher", "g++"],
        ]:
            with self.subTest(command):
                self.write_sources(command, a="#include <version>\nstatic_assert(_GLIBCXX_RELEASE >= 16);")
                self.assert_parses()

    def test_builtin_headers_are_those_of_clang(self):
        text = "#include <stddef.h>\n#include <climits>\n#include <cstdint>\n#ifndef __CLANG_MAX_ALIGN_T_DEFINED\n"
        for compiler in [GXX, LLVM_BIN / "clang++"]:
            self.write_sources([compiler], a=text + "#error\n#endif\nstd::int64_t minimum = LLONG_MIN;")
            self.assert_parses()

    def test_user_directories_keep_their_order(self):
        self.write_files({"before/limits.h": "int before;\n", "after/stdio.h": "#error\n", "after/last.h": ""})
        text = "#include <limits.h>\n#include <stdio.h>\n#include <last.h>\nint copy = before;"
        self.write_sources([GXX, "-isystem", "before", "-idirafter", "after"], a=text)
        self.assert_parses()

    def test_cross_compiler_gives_target_and_sysroot(self):
        (self.toolchain_directory / "include").mkdir()
        (self.toolchain_directory / "include/board.h").write_text("static_assert(__aarch64__);\n")
        output = f"Target: aarch64-linux-gnu\n#include <...> search starts here:\n {self.toolchain_directory}/include\n"
        compiler = self.write_script(self.toolchain_directory / "cross", f"echo '{output}End of search list.' >&2")
        self.write_sources([compiler], a="#include <board.h>\n#include <stddef.h>")
        self.assert_parses()

    def test_missing_cross_compiler_gives_target_by_name(self):
        self.write_sources(["/absent/aarch64-linux-gnu-g++-16"], a="static_assert(__aarch64__);")
        self.assert_parses()

    def test_m32_changes_the_target(self):
        self.write_sources([GXX, "-m32"], a="static_assert(sizeof(void *) == 4);")
        self.assert_parses()

    def test_only_allow_listed_flags_reach_the_compiler(self):
        wrapper = self.write_script(self.toolchain_directory / "c++", f'exec "{LLVM_BIN}/clang++" "$@"')
        allowed_flags = ["-stdlib=libc++", "-m32", "-nostdinc++", "--sysroot", "root", "-target", "arm-linux-gnueabi"]
        other_flags = ["-B.", "-specs=a", "-fplugin=a.so", "-wrapper", "-Xclang", "-fno-rtti", "-DA", "-march=armv7-a"]
        self.write_sources([wrapper, *allowed_flags, *other_flags], a="")
        self.assert_parses()
        flags = f"-stdlib=libc++ -m32 -nostdinc++ --sysroot={self.root}/root"
        expected = [f"{flags}{target} -E -v -dM -x c++ /dev/null" for target in ["", " --target=arm-linux-gnueabi"]]
        self.assertEqual(self.get_queries(), expected)

    def test_native_target_is_not_passed_to_gcc(self):
        target = self.run_command(GXX, "-dumpmachine").stdout.strip()
        self.write_sources([GXX], a="static_assert(__cplusplus >= 202002);")
        self.assert_parses(f"--extra-arg=--target={target}")

    def test_extra_arguments_surround_the_command(self):
        self.write_sources([GXX, "-DA=1", "-DB=1"], a="static_assert(A == 1 && B == 2 && C == 2);")
        self.assert_parses("--extra-arg-before=-DA=2", "--extra-arg-before=-DC=2", "--extra-arg=-DB=2")
        self.assert_fails_with("does not compile")


class QueryCacheTest(ToolchainTest):
    def test_compiler_runs_once_until_it_changes(self):
        wrapper = self.write_wrapper(self.toolchain_directory / "c++", "-std=c++17")
        self.write_sources([wrapper], a="static_assert(__cplusplus == 201703);", b="")
        self.assertEqual([self.run_tidy().get_count("parsed"), self.run_tidy().get_count("cached")], [2, 2])
        self.assertEqual(len(self.get_queries()), 1)
        self.write_wrapper(self.toolchain_directory / "c++", "-std=gnu++20")
        self.assert_fails_with("static assertion failed")
        self.assertEqual(len(self.get_queries()), 2)

    def test_change_of_wrapped_compiler_invalidates_query(self):
        self.write_wrapper(self.toolchain_directory / "bin/real-c++", "-std=c++17")
        wrapper = self.write_script(self.toolchain_directory / "c++", 'exec real-c++ "$@"')
        environment = make_environment_with_path(self.toolchain_directory / "bin")
        self.write_sources([wrapper], a="static_assert(__cplusplus == 201703);")
        self.assert_parses(env=environment)
        (self.toolchain_directory / "bin/real-c++").unlink()
        (self.toolchain_directory / "bin/real-c++").symlink_to(GXX)
        self.assert_fails_with("static assertion failed", env=environment)


class UnusableCompilerTest(ToolchainTest):
    NEEDS_CXX20 = "template <class T> concept Any = true;"

    def test_error_names_the_cause(self):
        for compiler, message in [
            ("absent-c++", "'absent-c++', because it was not found"),
            (self.write_script(self.toolchain_directory / "fails", "exit 3"), "it exited with status 3"),
            (self.write_script(self.toolchain_directory / "silent", ""), "is not that of GCC or Clang"),
            (self.write_script(self.toolchain_directory / "hangs", "sleep 600"), "it timed out"),
        ]:
            self.write_sources([compiler], a=self.NEEDS_CXX20)
            self.assert_fails_with(message)

    def test_file_that_needs_no_default_is_analyzed(self):
        self.write_sources([self.write_script(self.toolchain_directory / "fails", "exit 3")], a="")
        self.assert_parses()

    def test_program_in_the_repository_does_not_run(self):
        wrapper = self.write_wrapper(self.root / "tools/wrapped-c++")
        (self.toolchain_directory / "c++").symlink_to(wrapper)
        (self.toolchain_directory / "directory").symlink_to(self.root / "tools")
        environment = make_environment_with_path(self.root / "tools")
        for name in [wrapper, "tools/wrapped-c++", "wrapped-c++", "@/c++", "@/directory/wrapped-c++"]:
            self.write_sources([name.replace("@", str(self.toolchain_directory))], a=self.NEEDS_CXX20)
            self.assert_fails_with(f"--query-driver={wrapper}", env=environment)
        self.assert_fails_with("--query-driver", f"--query-driver={self.root}/*")
        (self.root / ".git").rmdir()
        self.assert_fails_with("--query-driver")
        self.assertEqual(self.get_queries(), [])

    def test_query_driver_option_allows_program_for_one_run(self):
        self.write_sources([self.write_wrapper(self.root / "tools/c++")], a=self.NEEDS_CXX20)
        self.assert_parses(f"--query-driver=/other,{self.root}/**/c++")
        self.assert_fails_with("--query-driver")

    def test_link_from_the_repository_to_a_system_compiler_is_followed(self):
        (self.root / "c++").symlink_to(GXX)
        self.write_sources(["./c++"], a=self.NEEDS_CXX20)
        self.assert_parses()

    def test_repository_directories_are_removed_from_wrapper_path(self):
        self.write_wrapper(self.root / "g++")
        wrapper = self.write_script(self.toolchain_directory / "c++", 'exec g++ "$@" ${MARK:+--invalid}')
        self.write_sources(["env", f"PATH={self.root}", "MARK=1", wrapper], a=self.NEEDS_CXX20)
        self.assert_parses(env=make_environment_with_path(".", self.root))
        self.assertEqual(len(self.get_queries()), 1)


class UnsupportedLanguageTest(ToolchainTest):
    def write_commands(self, commands):
        entries = [
            {"directory": str(self.root), "file": name, "command": f"{command} -c {name}"}
            for name, command in {"a.cc": "g++", **commands}.items()
        ]
        self.write_files({"compile_commands.json": json.dumps(entries), "a.cc": "int main() {}\n"})

    def test_source_that_uses_spanner_is_an_error(self):
        self.write_files({"store.h": '#include "google/cloud/spanner/client.h"\n'})
        for name, command in [
            ("k.cu", "nvcc -forward-unknown-to-host-compiler --options-file k.rsp -x cu"),
            ("k.cpp", "clang++ -x cuda --cuda-gpu-arch=sm_80"),
            ("k.mm", "clang++ -fobjc-arc"),
            ("k.hip", "hipcc"),
        ]:
            with self.subTest(name):
                self.write_files({name: '#include <absent.h>\n#include "store.h"\n', ".spanner-tidy.yaml": None})
                self.write_commands({name: command})
                for _ in ["cold", "warm"]:
                    self.assert_fails_with(f"{name}: not analyzed, although it uses Spanner")
                self.write_files({".spanner-tidy.yaml": f"exclude: [{name}]"})
                self.assert_findings()

    def test_other_sources_are_skipped(self):
        self.write_files({"k.cu": "#include <cuda_runtime.h>\n__global__ void K() {}\n", "k.c": "int RowIterator;\n"})
        self.write_commands({"k.cu": "nvcc", "k.c": "gcc"})
        self.assertEqual(self.assert_findings().get_count("failed"), 0)
