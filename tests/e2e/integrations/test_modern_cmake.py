"""Every host reports the findings of a project that CMake, Ninja and g++ build, without configuration."""

import shutil

from support.checks import CHECKS_OPTION, STOCK_CLANG_TIDY_HOST
from support.environment import SDK3, SPANNER_CLANG_TIDY, SPANNER_TIDY
from support.findings import parse_warnings
from support.lsp import LspClient
from support.repository import RepositoryTest
from support.sources import ITERATOR_API, make_leak

CMAKE_LISTS = """cmake_minimum_required(VERSION 4.4)
project(shop LANGUAGES CXX)
add_library(shop orders.cc)
target_compile_features(shop PRIVATE cxx_std_{standard})
target_include_directories(shop SYSTEM PRIVATE "{sdk}/include")
"""
CXX23_SOURCE = """#include "google/cloud/spanner/client.h"
#include <expected>
#include <print>
namespace spanner = google::cloud::spanner;
std::expected<void, int> Update(spanner::Client client, spanner::SqlStatement const& update) {
  auto txn = spanner::MakeReadWriteTransaction();
  if (!client.ExecuteDml(txn, update)) return std::unexpected(1);
  std::println("{}", client.Commit(txn, {}).ok());
  return {};
}
"""
# This source requires the default standard and the standard library of GCC 16.
CXX20_SOURCE = (
    ITERATOR_API
    + make_leak("F")
    + "#include <concepts>\nstatic_assert(std::integral<int> && _GLIBCXX_RELEASE >= 16);\n"
)


class ModernCMakeTest(RepositoryTest):
    def configure_cmake(self, standard, source, compiler="g++"):
        self.write_files({"CMakeLists.txt": CMAKE_LISTS.format(standard=standard, sdk=SDK3), "orders.cc": source})
        options = [f"-DCMAKE_CXX_COMPILER={compiler}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
        options.append("-DCMAKE_CXX_COMPILER_WORKS=ON")
        self.run_checked("cmake", "-S", ".", "-B", "build", "-G", "Ninja", *options)
        self.assertIn("-fmodule-mapper=", self.read_file("build/compile_commands.json"))

    def run_clang_tidy(self, program, *arguments):
        """Returns the lines of the findings. The file must compile."""
        output = self.run_checked(program, *arguments, CHECKS_OPTION, "-p", "build", "orders.cc").stdout
        return [warning.line for warning in parse_warnings(output) if warning.file == "orders.cc"]

    def get_clangd_diagnostics(self, *flags):
        with LspClient(*flags) as editor:
            diagnostics = editor.sync_document(self.root / "orders.cc")
        return [(diagnostic["range"]["start"]["line"] + 1, diagnostic["code"]) for diagnostic in diagnostics]

    def test_cxx23_source_with_sdk_is_reported_by_every_host(self):
        self.configure_cmake(23, CXX23_SOURCE)
        self.assert_findings("orders.cc:6")
        self.assertEqual(self.get_clangd_diagnostics(), [(6, "spanner-missing-defer")])
        self.assertEqual(self.run_clang_tidy(SPANNER_CLANG_TIDY), [6])

    def test_stock_clang_tidy_needs_library_and_removed_arguments(self):
        self.configure_cmake(23, CXX20_SOURCE)
        program, load_options = STOCK_CLANG_TIDY_HOST
        self.assertIn(
            "unknown argument",
            self.run_command(program, *load_options, CHECKS_OPTION, "-p", "build", "orders.cc").stdout,
        )
        self.write_files({"build/removed-args.yaml": self.run_checked(SPANNER_TIDY, "--dump-removed-args").stdout})
        libgcc = self.run_checked("g++", "-print-libgcc-file-name").stdout.strip()
        library_option = f"--extra-arg=--gcc-install-dir={libgcc.rpartition('/')[0]}"
        self.assertEqual(
            self.run_clang_tidy(program, *load_options, library_option, "--config-file=build/removed-args.yaml"), [4]
        )

    def test_wrapper_in_repository_requires_query_driver(self):
        self.write_files({"tools/c++": '#!/bin/sh\nexec g++ "$@"\n'})
        wrapper = self.root / "tools/c++"
        wrapper.chmod(0o755)
        self.configure_cmake(20, CXX20_SOURCE, wrapper)
        self.assertNotIn("-std=", self.read_file("build/compile_commands.json"))
        rejected = self.run_command(SPANNER_CLANG_TIDY, CHECKS_OPTION, "-p", "build", "orders.cc")
        self.assertEqual(rejected.returncode, 1)
        self.assertIn("--query-driver", rejected.stderr)
        self.assertNotEqual(self.get_clangd_diagnostics(), [(4, "spanner-unstopped-iterator")])

        query_driver_option = f"--query-driver={self.root}/tools/*"
        self.assertEqual(self.run_tidy(query_driver_option).locations, ["orders.cc:4"])
        self.assertEqual(self.run_clang_tidy(SPANNER_CLANG_TIDY, query_driver_option), [4])
        self.assertEqual(self.get_clangd_diagnostics(query_driver_option), [(4, "spanner-unstopped-iterator")])

    def test_launchers_and_links_are_followed(self):
        (self.root / "tools").mkdir()
        (self.root / "tools/linked-c++").symlink_to(shutil.which("g++"))
        self.configure_cmake(20, CXX20_SOURCE, self.root / "tools/linked-c++")
        database = self.read_file("build/compile_commands.json")
        self.write_files(
            {"build/compile_commands.json": database.replace('"command": "', '"command": "env A=b ccache ')}
        )
        self.assertEqual(self.run_clang_tidy(SPANNER_CLANG_TIDY), [4])
        self.assertEqual(self.get_clangd_diagnostics(), [(4, "spanner-unstopped-iterator")])
