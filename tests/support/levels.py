"""The level of each check."""

import functools
import re

from support.environment import SPANNER_TIDY
from support.process import run_checked


@functools.cache
def get_check_levels():
    """Maps the name of each check to "advice", "warning" or "error", as --list-checks prints them."""
    listing = run_checked(SPANNER_TIDY, "--list-checks").stdout
    return dict(re.findall(r"((?:optin-)?spanner-[a-z-]+) .*?\b(advice|warning|error)\b", listing))
