"""The names of the checks, and the clang-tidy programs that run them."""

import functools
import re

from support.environment import LLVM_BIN, PLUGIN, SPANNER_CLANG_TIDY, SPANNER_TIDY
from support.process import run_checked

CHECKS_OPTION = "-checks=-*,spanner-*"
# Each host is a program and the options that load the checks into it.
STOCK_CLANG_TIDY_HOST = (LLVM_BIN / "clang-tidy", [f"-load={PLUGIN}"])
CLANG_TIDY_HOSTS = [STOCK_CLANG_TIDY_HOST, (SPANNER_CLANG_TIDY, [])]

FIXABLE_CHECKS = {
    "optin-spanner-shared-client",
    "spanner-client-context",
    "spanner-lost-abort",
    "spanner-missing-defer",
    "spanner-nested-transaction",
    "spanner-non-singleton-client",
    "spanner-per-request-client",
    "spanner-pool-config",
    "spanner-retry-unsafe",
    "spanner-unchecked-status",
    "spanner-unretried-transaction",
    "spanner-unstopped-iterator",
}


@functools.cache
def get_check_names():
    """Returns the set of names that --list-checks prints."""
    return set(re.findall(r"(?:optin-)?spanner-[a-z-]+", run_checked(SPANNER_TIDY, "--list-checks").stdout))
