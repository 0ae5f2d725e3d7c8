"""Each directory of the analyzer includes only the directories that its CMake target depends on."""

import re
import unittest

from support.environment import BUILD_DIRECTORY, REPOSITORY_ROOT

PROJECT_INCLUDE = re.compile(r'^#include "((?:checks|driver|integration|tests)/[^"]+)"', re.MULTILINE)
CLANG_INCLUDE = re.compile(r'^#include ["<]clang', re.MULTILINE)
CLANG_DIRECTORIES = {"checks/frontend", "checks/syntactic", "checks/fixits", "checks/tidy"}


def read_layers():
    """Returns the includable directories of each directory, as spanner_tidy_add_library recorded them."""
    rows = [line.split() for line in (BUILD_DIRECTORY / "layers.txt").read_text().splitlines() if line]
    return {row[0]: set(row) for row in rows}


def read_sources(*directories):
    """Returns the text of each C++ file in `directories`, by its path from the repository root."""
    paths = [path for directory in directories for path in (REPOSITORY_ROOT / directory).rglob("*")]
    paths = [path for path in paths if path.suffix in (".h", ".cpp", ".cc")]
    sources = {str(path.relative_to(REPOSITORY_ROOT)): path.read_text() for path in paths}
    assert sources, directories
    return sources


def get_layer(path):
    return "/".join(path.split("/")[:2])


class IncludeTest(unittest.TestCase):
    maxDiff = None

    def test_every_source_belongs_to_a_directory_with_a_target(self):
        self.assertEqual({get_layer(path) for path in read_sources("checks", "driver")}, set(read_layers()))

    def test_includes_follow_target_dependencies(self):
        layers = read_layers()
        violations = [
            f"{path} includes {header}"
            for path, text in read_sources("checks", "driver").items()
            for header in PROJECT_INCLUDE.findall(text)
            if get_layer(header) not in layers[get_layer(path)]
        ]
        self.assertEqual(violations, [])

    def test_engine_does_not_depend_on_models_or_rules(self):
        expected = {"checks/symbolic", "checks/analysis", "checks/ir", "checks/support"}
        self.assertEqual(read_layers()["checks/symbolic"], expected)

    def test_only_ast_directories_of_checks_include_clang(self):
        layers = {get_layer(path) for path, text in read_sources("checks").items() if CLANG_INCLUDE.search(text)}
        self.assertEqual(layers, CLANG_DIRECTORIES)

    def test_runtime_includes_no_analyzer_header(self):
        sources = read_sources("integration/runtime", "integration/verify")
        self.assertEqual([path for path, text in sources.items() if PROJECT_INCLUDE.search(text)], [])

    def test_users_of_std_format_include_the_llvm_string_formatters(self):
        sources = read_sources("checks", "driver", "integration/clangd", "integration/clang-tidy")
        del sources["checks/support/Format.h"]
        violations = [
            path for path, text in sources.items() if "std::format" in text and "checks/support/Format.h" not in text
        ]
        self.assertEqual(violations, [])
