"""Each report format is parsed and applied in the way that its consumer does."""

import json
import re
import unittest
from urllib.parse import unquote

from support.checks import FIXABLE_CHECKS, STOCK_CLANG_TIDY_HOST
from support.environment import CHECK_JSONSCHEMA, DEV_HOME, LLVM_BIN, REPOSITORY_ROOT, SDK_FLAGS, SPANNER_TIDY
from support.findings import parse_findings
from support.levels import get_check_levels
from support.lsp import get_offset
from support.process import run_checked, run_command
from support.project import ProjectTest
from support.samples import get_every_check_project, remove_fork
from support.sources import ITERATOR_API, make_leak

FORMATS = ["sarif", "rdjson", "gitlab", "github"]
FORMAT_OPTIONS = [f"--format={name}:out.{name}" for name in FORMATS]
SARIF_SCHEMA = DEV_HOME / "sarif/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"


class Reports:
    """The entries of the reports that `FORMAT_OPTIONS` writes in `root`."""

    def __init__(self, root):
        self.root = root
        self.sarif_run = json.loads((root / "out.sarif").read_text())["runs"][0]
        self.sarif = self.sarif_run["results"]
        self.rdjson = json.loads((root / "out.rdjson").read_text())["diagnostics"]
        self.gitlab = json.loads((root / "out.gitlab").read_text())
        self.github = []
        for line in (root / "out.github").read_text().splitlines():
            level, properties, message = re.fullmatch(r"::(\w+) ([^:]*)::(.*)", line).groups()
            pairs = (entry.split("=", 1) for entry in properties.split(","))
            self.github.append(
                {"level": level, "message": unquote(message), **{key: unquote(value) for key, value in pairs}}
            )

    def validate_sarif(self):
        run_checked(CHECK_JSONSCHEMA, "--regex-variant=python", "--schemafile", SARIF_SCHEMA, self.root / "out.sarif")


def apply_sarif_fix(text, result):
    (edit,) = result["fixes"][0]["artifactChanges"][0]["replacements"]
    region = edit["deletedRegion"]
    begin, end = (get_offset(text, region[f"{side}Line"] - 1, region[f"{side}Column"] - 1) for side in ["start", "end"])
    return text[:begin] + edit["insertedContent"]["text"] + text[end:]


def apply_rdjson_suggestion(text, diagnostic, line_ending="\n"):
    (suggestion,) = diagnostic["suggestions"]
    lines = text.split(line_ending)
    lines[suggestion["range"]["start"]["line"] - 1 : suggestion["range"]["end"]["line"]] = [suggestion["text"]]
    return line_ending.join(lines)


class EveryCheckTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.root = get_every_check_project()
        cls.text_report = run_checked(
            SPANNER_TIDY, "--fail-on=never", "--export-fixes=out.yaml", *FORMAT_OPTIONS, cwd=cls.root
        ).stdout
        cls.reports = Reports(cls.root)

    def test_each_format_reports_every_check_at_its_level(self):
        levels = get_check_levels()
        self.assertEqual(set(levels), {page.stem for page in (REPOSITORY_ROOT / "docs/checks").glob("*.md")})
        exported = re.findall(r"DiagnosticName: +(\S+).*?Level: +(\w+)", (self.root / "out.yaml").read_text(), re.S)
        reports = self.reports
        for level_names, entries in [
            ("remark warning error", [(entry.check, entry.severity) for entry in parse_findings(self.text_report)]),
            ("Remark Warning Error", exported),
            ("note warning error", [(entry["ruleId"], entry["level"]) for entry in reports.sarif]),
            ("INFO WARNING ERROR", [(entry["code"]["value"], entry["severity"]) for entry in reports.rdjson]),
            ("info major critical", [(entry["check_name"], entry["severity"]) for entry in reports.gitlab]),
            ("notice warning error", [(entry["title"], entry["level"]) for entry in reports.github]),
        ]:
            names = dict(zip(["advice", "warning", "error"], level_names.split()))
            self.assertEqual(set(entries), {(check, names[level]) for check, level in levels.items()})

    def test_plugin_prints_findings_and_levels_of_driver(self):
        program, load_options = STOCK_CLANG_TIDY_HOST
        result = run_command(program, *load_options, "-checks=-*,*spanner-*", "every_check.cc", cwd=self.root)
        self.assertEqual(sorted(parse_findings(result.stdout)), sorted(parse_findings(self.text_report)))

    def test_sarif_report_is_valid_and_describes_each_rule(self):
        self.reports.validate_sarif()
        rules = self.reports.sarif_run["tool"]["driver"]["rules"]
        for result in self.reports.sarif:
            rule = rules[result["ruleIndex"]]
            self.assertEqual(rule["id"], result["ruleId"])
            self.assertTrue(all(rule[part]["text"] for part in ["shortDescription", "fullDescription", "help"]))
            self.assertRegex(rule["fullDescription"]["text"], r"(?s)^(?!Level:).{20,1000}$")
            self.assertTrue(result["codeFlows"][0]["threadFlows"][0]["locations"])

    def test_each_suggestion_compiles_alone(self):
        path = self.root / "every_check.cc"
        self.addCleanup(path.write_text, path.read_text())
        source = remove_fork(path.read_text())
        path.write_text(source)
        run_checked(SPANNER_TIDY, "--fail-on=never", *FORMAT_OPTIONS, cwd=self.root)
        includes = source[: source.index("namespace spanner")]
        (self.root / "includes.h").write_text(includes)
        compiler = [LLVM_BIN / "clang++", "-std=c++17", "-w", *SDK_FLAGS]
        run_checked(*compiler, "-Xclang", "-skip-function-bodies", "includes.h", "-o", "includes.pch", cwd=self.root)
        checks_with_fix = set()
        reports = Reports(self.root)
        for sarif, rdjson, gitlab, github in zip(reports.sarif, reports.rdjson, reports.gitlab, reports.github):
            if "fixes" not in sarif:
                continue
            checks_with_fix.add(sarif["ruleId"])
            fixed = apply_sarif_fix(source, sarif)
            self.assertEqual(apply_rdjson_suggestion(source, rdjson), fixed)
            self.assertIn(rdjson["suggestions"][0]["text"], gitlab["content"]["body"])
            self.assertIn(rdjson["suggestions"][0]["text"], github["message"])
            self.assertTrue(fixed != source and fixed.startswith(includes))
            run_checked(
                *compiler, "-include-pch", "includes.pch", "-fsyntax-only", "-xc++", "-", input=fixed, cwd=self.root
            )
        self.assertGreaterEqual(checks_with_fix, FIXABLE_CHECKS)


class FormatTest(ProjectTest):
    def write_reports(self, expected_status=1):
        self.write_database()
        result = self.run_tidy(*FORMAT_OPTIONS)
        self.assertEqual(result.status, expected_status, result.stderr)
        return Reports(self.root)

    def test_each_format_uses_its_column_unit_and_preserves_line_endings(self):
        function_prefix = "/* é𐐀 */ int F() { RowIterator rows = "
        source = f"{ITERATOR_API}{function_prefix}Query();\n"
        source += "  /* ü𐐀 */ if (rows.Next()) return 1;\n  rows.Stop();\n  return 0;\n}\n"
        on_first_line = source.replace("\n", " ", 2)
        for text, bom, line_ending in [(source, "", "\n"), (on_first_line, "\ufeff", "\r\n")]:
            text = text.replace("\n", line_ending)
            self.write_files({"a.cc": bom + text})
            reports = self.write_reports()
            line_prefix = text[: text.rindex("Query()")].split("\n")[-1]
            region = reports.sarif[0]["locations"][0]["physicalLocation"]["region"]
            self.assertEqual(region["startColumn"], len(line_prefix.encode("utf-16-le")) // 2 + 1)
            self.assertEqual(reports.rdjson[0]["location"]["range"]["start"]["column"], len(line_prefix.encode()) + 1)
            self.assertEqual(int(reports.github[0]["col"]), len(line_prefix) + 1)
            fixed = apply_sarif_fix(text, reports.sarif[0])
            self.assertEqual(apply_rdjson_suggestion(text, reports.rdjson[0], line_ending), fixed)
            self.assertEqual(fixed.count("\n"), fixed.count(line_ending))
            self.write_files({"a.cc": bom + fixed})
            self.assert_findings()

    def test_special_characters_in_file_name_are_escaped(self):
        name = 'a "b", c: 50%0A\n::error::é.cc'
        self.write_files({name: ITERATOR_API + make_leak("F")})
        reports = self.write_reports()
        reports.validate_sarif()
        uri = reports.sarif[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        paths = [unquote(uri), *(entry["location"]["path"] for entry in reports.rdjson + reports.gitlab)]
        self.assertEqual(paths + [entry["file"] for entry in reports.github], [name] * 4)

    def test_non_utf8_line_gets_no_suggestion(self):
        text = ITERATOR_API + make_leak("F").replace("return 1;", "return 1; // café")
        self.write_files({"a.cc": text.encode("latin-1")})
        self.write_database()
        self.assertEqual(self.run_tidy("--format=rdjson", "--quiet").stdout.count("suggestions"), 0)

    def test_fingerprints_are_distinct_and_survive_moved_lines(self):
        two_leaks = "void F() {\n" + "  { RowIterator rows = Query(); rows.Next(); }\n" * 2 + "}\n"
        fingerprints = []
        for padding in ["", "\n// More.\n"]:
            self.write_files({"a.cc": ITERATOR_API + padding + two_leaks})
            reports = self.write_reports()
            fingerprints.append([entry["fingerprint"] for entry in reports.gitlab])
            self.assertEqual(
                [result["partialFingerprints"]["spannerTidyFingerprint/v1"] for result in reports.sarif],
                fingerprints[-1],
            )
        self.assertEqual((fingerprints[0], len(set(fingerprints[0]))), (fingerprints[1], 2))

    def test_sarif_has_line_hashes_of_github(self):
        line = "\t{ RowIterator rows = Query(); rows.Next(); } // é𐐀\r\n"
        text = ITERATOR_API + "void F() {\n" + line * 5 + "}\n"
        self.write_files({"a.cc": text})
        hashes = [result["partialFingerprints"]["primaryLocationLineHash"] for result in self.write_reports().sarif]
        expected = "f69061d0e311a81:1 f69061d0e311a81:2 f69061d0e311a81:3 85890b21af2df97a:1 ab71f6ea6ecb378c:1"
        self.assertEqual(hashes, expected.split())

    def test_failed_run_is_recorded_in_every_report(self):
        self.write_files({"a.cc": '#include "absent.h"\n'})
        reports = self.write_reports(expected_status=2)
        reports.validate_sarif()
        self.assertFalse(reports.sarif_run["invocations"][0]["executionSuccessful"])
        for entries in [reports.rdjson, reports.gitlab, reports.github]:
            self.assertIn("absent.h", json.dumps(entries))

    def test_run_without_findings_writes_empty_reports(self):
        self.write_files({"a.cc": ITERATOR_API})
        reports = self.write_reports(expected_status=0)
        self.assertEqual(reports.sarif + reports.rdjson + reports.gitlab + reports.github, [])

    def test_exported_fixes_equal_edits_of_fix(self):
        files = {
            ".clang-tidy": "FormatStyle: google\n",
            "rows.h": ITERATOR_API + "inline " + make_leak("Shared"),
            "a.cc": '#include "rows.h"\n// é\n' + make_leak("A") + make_leak("B"),
            "b.cc": ('#include "rows.h"\n' + make_leak("C")).replace("\n", "\r\n"),
        }
        self.write_files({**files, "fixes/.keep": ""})
        self.write_database(*SDK_FLAGS)
        self.assertEqual(self.run_tidy("--export-fixes=fixes/all.yaml").status, 1)
        self.run_checked(LLVM_BIN / "clang-apply-replacements", "fixes")
        applied = {name: self.read_file(name) for name in files}
        self.assert_findings()
        self.write_files(files)
        self.run_tidy("--fix")
        self.assertEqual({name: self.read_file(name) for name in files}, applied)

    def test_invalid_option_error_names_cause(self):
        self.write_files({"a.cc": ITERATOR_API + make_leak("F")})
        self.write_database()
        for arguments, message in [
            (["--format=xml"], "unknown format 'xml'"),
            (["--format=sarif", "--format=github"], "only one report"),
            (["--format=sarif", "--diff"], "only one report"),
            (["--format=sarif:absent/out"], "absent/out: No such file"),
            (["--format=sarif:/dev/full"], "/dev/full: No space"),
            (["--since="], "--since needs a value"),
        ]:
            result = self.run_tidy(*arguments)
            self.assertEqual(result.status, 2, arguments)
            self.assertIn(message, result.stderr)
