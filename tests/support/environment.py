"""The locations of the build and the tools under test.

tests/CMakeLists.txt sets the environment variables. Their defaults are the locations that ./dev uses.
"""

import os
from pathlib import Path


def get_path_variable(name, default):
    """Returns the environment variable `name` as an absolute path, or `default` if it is unset or empty."""
    return Path(os.environ.get(name) or default).absolute()


def make_environment_with_path(*directories):
    """Returns a copy of the environment in which PATH starts with `directories`."""
    return {**os.environ, "PATH": os.pathsep.join([*map(str, directories), os.environ["PATH"]])}


REPOSITORY_ROOT = Path(__file__).resolve().parents[2]
EXAMPLE_DIRECTORY = REPOSITORY_ROOT / "docs/example"

BUILD_DIRECTORY = get_path_variable("SPANNER_TIDY_BUILD", REPOSITORY_ROOT / "build")
BIN_DIRECTORY = BUILD_DIRECTORY / "bin"
SPANNER_TIDY = BIN_DIRECTORY / "spanner-tidy"
SPANNER_CLANG_TIDY = BIN_DIRECTORY / "spanner-clang-tidy"
SPANNER_CLANGD = BIN_DIRECTORY / "spanner-clangd"
SPANNER_VERIFY = BIN_DIRECTORY / "spanner-verify"
PLUGIN = BUILD_DIRECTORY / "lib/libSpannerTidy.so"

LLVM_BIN = get_path_variable("SPANNER_LLVM_BIN", "/usr/lib/llvm-22/bin")

# ./dev installs the SDKs and the third-party programs, such as Bazel and Neovim, in subdirectories of DEV_HOME.
CACHE_HOME = get_path_variable("XDG_CACHE_HOME", Path.home() / ".cache")
DEV_HOME = get_path_variable("SPANNER_DEV_HOME", CACHE_HOME / "spanner-tidy-dev")
CHECK_JSONSCHEMA = DEV_HOME / "jsonschema/bin/check-jsonschema"
SDK2 = get_path_variable("SPANNER_SDK2", DEV_HOME / "sdk2")
SDK3 = get_path_variable("SPANNER_SDK3", DEV_HOME / "sdk3")
SDK_FLAGS = ["-isystem", str(SDK3 / "include")]
