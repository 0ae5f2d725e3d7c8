"""Projects on the real SDK. Each is created once, and shared by all tests of the process."""

import functools
import shutil

from support.environment import EXAMPLE_DIRECTORY, REPOSITORY_ROOT, SDK3, SDK_FLAGS, SPANNER_TIDY
from support.files import create_temp_directory, write_compile_commands, write_files
from support.process import run_checked
from support.sources import HANDLER_RULES


@functools.cache
def get_example_project():
    """Returns the root of a configured copy of docs/example, for which spanner-tidy has written the index."""
    root = create_temp_directory("example-")
    (root / ".git").mkdir()
    shutil.copytree(EXAMPLE_DIRECTORY, root, dirs_exist_ok=True)
    run_checked("cmake", "-S", root, "-B", root / "build", f"-DCMAKE_PREFIX_PATH={SDK3}")
    run_checked("cmake", "--build", root / "build", "--target", "orders_codegen")
    run_checked(SPANNER_TIDY, "--fail-on=never", cwd=root)
    return root


@functools.cache
def get_every_check_project():
    """Returns the root of a project whose file every_check.cc has a finding of each check."""
    root = create_temp_directory("every-check-")
    (root / ".git").mkdir()
    shutil.copy(REPOSITORY_ROOT / "tests/lit/review/Inputs/every_check.cc", root)
    write_files(root, {".spanner-tidy.yaml": HANDLER_RULES, ".clang-tidy": "Checks: optin-spanner-shared-client\n"})
    write_compile_commands(root, {"every_check.cc": ["c++", "-std=c++17", *SDK_FLAGS]})
    return root


def remove_fork(source):
    """Returns `source` without its call of fork, because a program that forks gets no fix that shares a connection."""
    return source.replace("fork()", "getpid()")
