"""Writes a seeded C++ project of any size, with its compile_commands.json.

The project consists of modules of eight files. Two are repositories that use the SDK behind interfaces, one serves HTTP
requests by calling those interfaces, one tests them with gMock, and four have nothing to do with Spanner. Every class
implements one lifecycle interface. Each file has its own list of includes, among them some of the project's heavy
platform headers, and each module has one of three sets of flags.
"""

import json
import random
from pathlib import Path
from string import Template

from benchmarks import synthetic_sources as sources

FILES_PER_MODULE = 8
MODULES_PER_DEFECT = 5
METHODS_PER_REPOSITORY = 4
PLATFORM_HEADER_COUNT = 8
PLATFORM_HEADERS_PER_FILE = 3
SECTIONS_PER_PLATFORM_HEADER = 4

FLAG_SETS = [
    ["-std=c++17", "-O2", "-DNDEBUG", "-fPIC"],
    ["-std=c++17", "-g", "-Wall", "-Werror", "-DSHOP_TRACING=1"],
    ["-std=c++20", "-O3", "-DNDEBUG", "-pthread"],
]
STANDARD_HEADERS = [
    f"<{name}>"
    for name in (
        "array atomic chrono deque fstream functional future iostream list memory"
        " mutex numeric optional random regex set sstream thread unordered_map variant"
    ).split()
]
ABSEIL_HEADERS = ['"absl/strings/str_cat.h"', '"absl/time/time.h"']
SDK_HEADERS = [
    f'"google/cloud/{name}.h"'
    for name in (
        "spanner/options spanner/mutations spanner/timestamp spanner/numeric"
        " spanner/json spanner/admin/database_admin_client grpc_options log"
    ).split()
]


class SyntheticProject:
    """The files are written on construction."""

    def __init__(self, root: Path, file_count: int, sdk: Path, seed: int = 1) -> None:
        self.root = root
        self.sdk = sdk
        self.random = random.Random(seed)
        self.commands: list[dict[str, object]] = []
        self.sources: list[Path] = []
        self.sdk_sources: list[Path] = []
        self.defect_count = 0
        (root / ".git").mkdir(parents=True)
        (root / "build").mkdir()
        self._write("common/common.h", sources.COMMON_HEADER)
        for number in range(PLATFORM_HEADER_COUNT):
            sections = (
                sources.PLATFORM_SECTION.substitute(name=f"Platform{number}x{section}")
                for section in range(SECTIONS_PER_PLATFORM_HEADER)
            )
            self._write_header(f"common/platform{number}.h", "".join(sections))
        for module in range(file_count // FILES_PER_MODULE):
            self._add_module(module)
        (root / "build/compile_commands.json").write_text(json.dumps(self.commands))

    def _write(self, name: str, text: str) -> Path:
        path = self.root / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    def _write_header(self, name: str, code: str) -> None:
        self._write(name, '#pragma once\n#include "common/common.h"\n' + code)

    def _add_source(self, module: int, name: str, includes: list[str], code: str) -> Path:
        includes = includes + self.random.sample(STANDARD_HEADERS, 5) + ["<algorithm>"]
        for number in self.random.sample(range(PLATFORM_HEADER_COUNT), PLATFORM_HEADERS_PER_FILE):
            includes.append(f'"common/platform{number}.h"')
        if self.random.random() < 0.3:
            includes.append(self.random.choice(ABSEIL_HEADERS))
        self.random.shuffle(includes)
        for number in range(4):
            helper = f"Sum{name.title()}{module}x{number}"
            code += sources.HELPER.substitute(name=helper, number=number)
        lines = "".join(f"#include {header}\n" for header in includes)
        path = self._write(f"m{module}/{name}.cc", lines + code)
        flags = [
            *FLAG_SETS[module % len(FLAG_SETS)],
            f"-DSHOP_MODULE={module}",
            f"-I{self.root}",
            f"-I../m{module}",
            *["-isystem", str(self.sdk / "include")],
        ]
        self.commands.append(
            {
                "directory": str(self.root / "build"),
                "file": str(path),
                "arguments": ["c++", *flags, "-o", f"{name}.o", "-c", str(path)],
            }
        )
        self.sources.append(path)
        return path

    def _add_repository(self, module: int, name: str, body: Template) -> list[str]:
        """Writes an interface, and a source file that implements it with the SDK. Returns the names of its methods."""
        connection_call = f'spanner::MakeConnection(spanner::Database("shop", "main", "{name}{module}"))'
        class_name = f"{name.title()}{module}"
        # As in real trees, unrelated interfaces have methods of the same name.
        methods = [f"{name.title()}Total{number}" for number in range(METHODS_PER_REPOSITORY)]
        definitions = ""
        for number, method in enumerate(methods):
            has_defect = body is sources.QUERY and not number and not module % MODULES_PER_DEFECT
            self.defect_count += has_defect
            connection = connection_call if has_defect else "Shared()"
            definitions += body.substitute(name=method, number=number, connection=connection)
        declarations = "".join(f"  virtual long {method}(std::string const&) = 0;\n" for method in methods)
        interface = sources.REPOSITORY_INTERFACE.substitute(name=class_name, methods=declarations)
        self._write_header(f"m{module}/{name}.h", interface)
        includes = [f'"{name}.h"', '"google/cloud/spanner/client.h"', *self.random.sample(SDK_HEADERS, 2)]
        code = sources.REPOSITORY.substitute(name=class_name, connection_call=connection_call, methods=definitions)
        self.sdk_sources.append(self._add_source(module, name, includes, code))
        return methods

    def _add_routes(self, module: int, methods_by_repository: dict[str, list[str]]) -> None:
        routes = "".join(
            sources.ROUTE.substitute(name=method, repository=repository)
            for repository, methods in methods_by_repository.items()
            for method in methods
        )
        parameters = f"httplib::Server& server, Reads{module}& reads, Writes{module}& writes"
        code = f"\nvoid AddRoutes{module}({parameters}) {{\n{routes}}}\n"
        self._add_source(module, "routes", ['"reads.h"', '"writes.h"', "<httplib.h>"], code)

    def _add_test(self, module: int, methods: list[str]) -> None:
        name = f"Reads{module}"
        mocked = "".join(f"  MOCK_METHOD(long, {method}, (std::string const&), (override));\n" for method in methods)
        code = sources.MOCK.substitute(name=name, methods=mocked)
        code += "".join(sources.TEST.substitute(name=name, method=method) for method in methods)
        self._add_source(module, "reads_test", ['"reads.h"', "<gmock/gmock.h>", "<gtest/gtest.h>"], code)

    def _add_module(self, module: int) -> None:
        read_methods = self._add_repository(module, "reads", sources.QUERY)
        write_methods = self._add_repository(module, "writes", sources.COMMIT)
        self._add_routes(module, {"reads": read_methods, "writes": write_methods})
        self._add_test(module, read_methods)
        for number in range(FILES_PER_MODULE - 4):
            name = f"Worker{module}x{number}"
            self._write_header(f"m{module}/worker{number}.h", sources.COMPONENT_HEADER.substitute(name=name))
            code = sources.COMPONENT.substitute(name=name)
            self._add_source(module, f"worker{number}", [f'"worker{number}.h"'], code)
