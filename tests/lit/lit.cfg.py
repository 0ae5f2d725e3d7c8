"""Configures lit for the tests in this directory, which use the real headers of both SDK versions."""

import os
import runpy
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import lit.formats

config = globals()["config"]
lit_directory = Path(__file__).resolve().parent
tests_directory = lit_directory.parent
# The module is loaded by its path, so that lit runs without PYTHONPATH.
environment = SimpleNamespace(**runpy.run_path(str(tests_directory / "support/environment.py")))
build_directory = environment.BUILD_DIRECTORY.resolve()

config.name = "spanner-tidy"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".test", ".cpp"]
config.excludes = ["Inputs"]
config.test_source_root = str(lit_directory)
config.test_exec_root = str(build_directory / "lit")
# Fixes are formatted in the nearest style, which must not depend on where the build directory is.
(build_directory / "lit").mkdir(exist_ok=True)
(build_directory / "lit/.clang-format").write_text("BasedOnStyle: LLVM\n")
# Older versions of Clang cannot parse all of GCC 16's standard library.
clang_version = subprocess.check_output([environment.LLVM_BIN / "clang", "-dumpversion"], text=True)
if int(clang_version.partition(".")[0]) >= 22:
    config.available_features.add("cxx23-library")
config.environment.update(
    PATH=os.pathsep.join([str(environment.LLVM_BIN), os.environ["PATH"]]),
    HOME=str(Path.home()),
    XDG_CACHE_HOME=str(build_directory / "lit/cache"),
    PYTHONPATH=str(tests_directory),
    PYTHONDONTWRITEBYTECODE="1",
    SPANNER_TIDY_BUILD=str(build_directory),
    SPANNER_SDK2=str(environment.SDK2),
    SPANNER_SDK3=str(environment.SDK3),
)

for name, arguments in {
    "%spanner-tidy": [environment.SPANNER_TIDY],
    "%clang-tidy": [environment.LLVM_BIN / "clang-tidy", f"--load={environment.PLUGIN}"],
    "%sdk3": [environment.SDK3],
    "%sdk2": [environment.SDK2],
    "%verify": [sys.executable, lit_directory / "checks/verify.py"],
}.items():
    config.substitutions.append((name, shlex.join(map(str, arguments))))
