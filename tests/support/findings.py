"""Parses the text output of spanner-tidy and clang-tidy."""

import re
from typing import NamedTuple

DIAGNOSTIC = re.compile(r"([^/\n]+):(\d+):\d+: (remark|warning|error): (?:.*\[((?:optin-)?spanner-[a-z-]+))?")


class Diagnostic(NamedTuple):
    """`file` is a base name, and `check` is empty unless it is one of this project's checks."""

    file: str
    line: int
    severity: str
    check: str


def parse_diagnostics(output: str) -> list[Diagnostic]:
    return [Diagnostic(file, int(line), severity, check) for file, line, severity, check in DIAGNOSTIC.findall(output)]


def parse_findings(output: str) -> list[Diagnostic]:
    """Returns the diagnostics of this project's checks."""
    return [diagnostic for diagnostic in parse_diagnostics(output) if diagnostic.check]


def parse_warnings(output: str) -> list[Diagnostic]:
    """Returns the warnings of all checks and of the compiler."""
    return [diagnostic for diagnostic in parse_diagnostics(output) if diagnostic.severity == "warning"]


def parse_locations(output: str) -> list[str]:
    """Returns "file:line" for each finding."""
    return [f"{finding.file}:{finding.line}" for finding in parse_findings(output)]
