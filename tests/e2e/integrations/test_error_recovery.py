"""spanner-clangd and the plugin tolerate seeded truncations and token deletions of every C++ input in tests/lit.

SPANNER_VARIANTS is the number of variants of each input for every 100 tokens that it has.
"""

import math
import os
import random
import re
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from support.environment import LLVM_BIN, PLUGIN, REPOSITORY_ROOT, SDK2, SDK3
from support.lsp import LspClient
from support.project import ProjectTest

LIT_DIRECTORY = REPOSITORY_ROOT / "tests/lit"
VARIANTS_PER_100_TOKENS = float(os.environ.get("SPANNER_VARIANTS", 0.4))
INCLUDE = re.compile(r'^#include [<"](.+)[>"]', re.M)
# Comments and directives match without a group, so no variant changes them.
TOKEN = re.compile(r'//.*|^#(?:.*\\\n)*.*|("(?:\\.|[^"\\\n])*"|\w+|::|->|\+\+|&&|\|\||[=!+<>]=|\S)', re.M)
PRELUDE = LIT_DIRECTORY / "checks/Inputs/prelude.h"
PRELUDE_HEADERS = INCLUDE.findall(PRELUDE.read_text())
# One preamble has these headers for all the inputs that need no others.
COMMON_HEADERS = PRELUDE_HEADERS + [
    *("chrono", "coroutine", "cstdlib", "gmock/gmock.h", "optional", "ranges", "shared_mutex", "string", "utility"),
    *("cassert", "cstdio", "queue", "sstream", "stdexcept", "stdlib.h", "unistd.h"),
    *("absl/strings/match.h", "absl/strings/str_cat.h"),
    *("google/cloud/grpc_options.h", "google/cloud/spanner/options.h"),
]
COMPILE_FLAGS = ["-xc++", "-std=c++23", f"-I{PRELUDE.parent}", f"-I{LIT_DIRECTORY}/frameworks/Inputs"]
NOT_ANALYZED = "was not fully analyzed"
# Whether these report a connection depends on its callers, which a truncation may have removed.
CALLER_DEPENDENT_CHECKS = {"spanner-non-singleton-client", "spanner-per-request-client"}


@dataclass
class LitInput:
    name: str
    text: str
    sibling_files: dict

    def get_external_headers(self):
        return [
            header
            for header in INCLUDE.findall(self.text)
            if header != PRELUDE.name and os.path.basename(header) not in self.sibling_files
        ]

    def uses_common_preamble(self):
        return set(self.get_external_headers()) <= set(COMMON_HEADERS)

    def get_preamble(self):
        """The semicolon ends the preamble, so that clangd does not rebuild it for a variant."""
        headers = COMMON_HEADERS if self.uses_common_preamble() else self.get_external_headers()
        if not self.uses_common_preamble() and PRELUDE.name in INCLUDE.findall(self.text):
            headers = PRELUDE_HEADERS + headers
        return "".join(f'#include "{header}"\n' for header in headers) + ";\n"


def find_inputs():
    """Yields each source file of tests/lit, and each C++ section of a file that split-file unpacks."""
    for path in sorted(LIT_DIRECTORY.rglob("*")):
        name = str(path.relative_to(LIT_DIRECTORY))
        if path.suffix in (".cc", ".cpp"):
            yield LitInput(name, path.read_text(), {})
        elif path.suffix == ".test":
            _, *parts = re.split(r"^(?:#|//)--- (.+)\n", path.read_text(), flags=re.M)
            sections = dict(zip(parts[::2], parts[1::2]))
            siblings = {
                os.path.basename(section): text
                for section, text in sections.items()
                if section.endswith((".h", ".inc")) or section == ".spanner-tidy.yaml"
            }
            for section, text in sections.items():
                # A debugging pragma crashes Clang on purpose.
                if section.endswith((".cc", ".cpp", ".h")) and "#pragma clang __debug" not in text:
                    yield LitInput(f"{name}:{section}", text, siblings)


def delete_tokens(text, spans):
    """Replaces each span with spaces, which keeps the positions of the other tokens."""
    for begin, end in spans:
        text = text[:begin] + " " * (end - begin) + text[end:]
    return text


def generate_variants(lit_input):
    """Yields each variant's text, and whether it has just one edit."""
    generator = random.Random(lit_input.name)
    spans = [match.span(1) for match in TOKEN.finditer(lit_input.text) if match[1]]
    # A deleted brace hides the errors in all later functions.
    spans_without_braces = [span for span in spans if lit_input.text[span[0]] not in "{}"]
    for index in range(max(4, math.ceil(len(spans) / 100 * VARIANTS_PER_100_TOKENS)) if spans else 0):
        start = generator.randrange(len(spans))
        if index % 4 == 0:
            yield lit_input.text[: spans[start][0]], True
        elif index % 4 == 1:
            yield delete_tokens(lit_input.text, [spans[start]]), True
        elif index % 4 == 2:
            yield delete_tokens(lit_input.text, spans[start : start + generator.randint(2, 6)]), False
        else:
            deleted = generator.sample(spans_without_braces, math.ceil(len(spans_without_braces) / 60))
            yield delete_tokens(lit_input.text, deleted), False


def get_findings(diagnostics):
    return {
        (diagnostic["range"]["start"]["line"], diagnostic["code"])
        for diagnostic in diagnostics
        if "spanner-" in diagnostic.get("code", "") and NOT_ANALYZED not in diagnostic["message"]
    }


def has_compile_error(diagnostics):
    return any(diagnostic["source"] == "clang" and diagnostic["severity"] == 1 for diagnostic in diagnostics)


class ErrorRecoveryTest(ProjectTest):
    def test_clangd_neither_crashes_nor_adds_false_findings(self):
        self.write_files({".clang-tidy": "Checks: '-*,*spanner-*'", ".clangd": "Diagnostics: {UnusedIncludes: None}"})
        inputs = list(find_inputs())
        common = [lit_input for lit_input in inputs if lit_input.uses_common_preamble()]
        # Only version 2 of the SDK comes with Pub/Sub, which one input includes.
        batches = {
            "common": (SDK3, common),
            "other": (SDK2, [lit_input for lit_input in inputs if lit_input not in common]),
        }
        with ThreadPoolExecutor(int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", 1))) as pool:
            results = list(pool.map(lambda name: self.check_inputs(name, *batches[name]), batches))
        counts = sum((counts for counts, _ in results), Counter())
        print("\n" + ", ".join(f"{count} {label}" for label, count in counts.items()), file=sys.stderr)
        failures = [failure for _, failures in results for failure in failures]
        self.assertFalse(len(failures), "\n".join(failures))
        self.assertGreater(counts["variants with errors"], counts["variants"] * 3 / 4)
        self.assertGreater(counts["findings beside errors"], counts["variants"])

    def check_inputs(self, directory, sdk, inputs):
        """Sends the variants of `inputs` as versions of one document. Returns counters and failure messages."""
        self.write_files({f"{directory}/compile_flags.txt": "\n".join([*COMPILE_FLAGS, f"-isystem{sdk}/include"])})
        path, counts, failures = self.root / directory / "input.cc", Counter(), []
        with LspClient() as editor:
            for lit_input in inputs:
                siblings = {f"{directory}/{name}": text for name, text in lit_input.sibling_files.items()}
                self.write_files(siblings)
                failures += self.check_input(editor, path, lit_input, counts)
                self.write_files(dict.fromkeys(siblings))
        return counts, failures

    def check_input(self, editor, path, lit_input, counts):
        preamble = lit_input.get_preamble()

        def get_diagnostics(text):
            try:
                return editor.sync_document(path, preamble + text)
            except AssertionError as error:
                self.fail(f"{error}\non this variant of {lit_input.name}:\n{text}")

        def describe_edit(text):
            original_lines, lines = lit_input.text.splitlines(), text.splitlines()
            changed = [new for old, new in zip(original_lines, lines) if old != new]
            return f"{lit_input.name} with {changed or lines[-1:]}"

        original = get_diagnostics(lit_input.text)
        expected = get_findings(original)
        counts["inputs"] += 1
        if not has_compile_error(original):
            diagnostics = get_diagnostics(lit_input.text + "\nundeclared_type variable;\n")
            skipped = [diagnostic["message"] for diagnostic in diagnostics if NOT_ANALYZED in diagnostic["message"]]
            if skipped or get_findings(diagnostics) != expected:
                yield f"{lit_input.name}: an unrelated error changes {get_findings(diagnostics) ^ expected} {skipped}"
        for text, has_one_edit in generate_variants(lit_input):
            diagnostics = get_diagnostics(text)
            counts["variants"] += 1
            if not has_compile_error(diagnostics):
                continue
            counts["variants with errors"] += 1
            counts["findings beside errors"] += len(get_findings(diagnostics))
            # Of several deletions, one may change the meaning of a function and leave it valid.
            for line, check in get_findings(diagnostics) - expected if has_one_edit else ():
                if len(text) == len(lit_input.text) or check not in CALLER_DEPENDENT_CHECKS:
                    yield f"{describe_edit(text)}: new finding of {check} on {(preamble + text).splitlines()[line]!r}"

    def test_plugin_does_not_crash(self):
        """Stock clang-tidy has no preamble, so it gets the inputs that include nothing."""
        file_count = 0
        for index, lit_input in enumerate(find_inputs()):
            if INCLUDE.search(lit_input.text):
                continue
            files = {f"{index}/{number}.cc": text for number, (text, _) in enumerate(generate_variants(lit_input))}
            self.write_files(files | {f"{index}/{name}": text for name, text in lit_input.sibling_files.items()})
            file_count += len(files)
        command = [LLVM_BIN / "clang-tidy", f"--load={PLUGIN}", "--checks=-*,*spanner-*"]
        result = self.run_command(*command, *sorted(self.root.glob("*/*.cc")), "--", "-std=c++23")
        self.assertEqual(result.returncode, 1, result.stderr[-6000:])
        self.assertIn(f"[{file_count}/{file_count}]", result.stderr)
        self.assertIn(NOT_ANALYZED, result.stdout)
