"""Checks that the rule parser, the JSON Schema and docs/rules.md agree on the same configurations."""

import json
import re
import subprocess
import sys
import unittest
from pathlib import Path

import jsonschema
import yaml

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[3]
TIDY = sys.argv.pop(1)
SCHEMA = json.loads((ROOT / "rules" / "spanner-tidy.schema.json").read_text())
MANUAL = (ROOT / "docs" / "rules.md").read_text()


def load_configuration(text):
    Path(".spanner-tidy.yaml").write_text(text)
    return subprocess.run([TIDY, "--dump-config"], capture_output=True, text=True, check=False)


def get_schema_errors(text):
    return [error.message for error in jsonschema.Draft7Validator(SCHEMA).iter_errors(yaml.safe_load(text))]


def read_documents(name):
    return re.sub(r"(?m)^#.*\n", "", (HERE / name).read_text()).split("---\n")


class SchemaTest(unittest.TestCase):
    def test_schema_is_valid(self):
        jsonschema.Draft7Validator.check_schema(SCHEMA)

    def test_valid_configurations_are_accepted(self):
        built_in = [path.read_text() for path in sorted(ROOT.glob("rules/*.yaml"))]
        examples = re.findall(r"(?ms)^```yaml\n(.*?)^```", MANUAL)
        self.assertTrue(built_in and examples)
        for text in built_in + examples + read_documents("accepted.yaml"):
            with self.subTest(text[:200]):
                result = load_configuration(text)
                self.assertEqual((result.returncode, result.stderr), (0, ""))
                self.assertEqual(get_schema_errors(text), [])

    def test_invalid_configurations_are_rejected_with_line_and_cause(self):
        for text in read_documents("rejected.yaml"):
            with self.subTest(text):
                prefix, message = text.split(" # ")
                line, message = prefix.count("\n") + 1, message.splitlines()[0]
                result = load_configuration(text)
                self.assertEqual(result.returncode, 2)
                self.assertRegex(result.stderr, rf"\.spanner-tidy\.yaml:{line}:\d+: (error: )?{re.escape(message)}")
                self.assertNotEqual(get_schema_errors(text), [])

    def test_every_keyword_is_in_the_schema_and_the_manual(self):
        """The parser lists all valid keywords when it sees a word that is close to none of them."""
        effect = "functions: {name: f, do: '%s'}"
        for form in [
            "@:",
            "names: {@: a}",
            "handlers: {function: a, @: null}",
            "functions: {name: f, do: wait, @: null}",
            "functions: {name: f, do: wait, fix: {guard: g, code: c, @: null}}",
            "resources: {kind: @, acquire: a, release: b}",
            effect % "@ this this",
            effect % "use:@ this",
            effect % "use @",
            effect % "use this.@",
            effect % "use this @",
        ]:
            unknown_word = {effect % "use this.@": "$", effect % "use this @": "+"}.get(form, "") + "z" * 20
            error = load_configuration(form.replace("@", unknown_word)).stderr
            words = error.split("expected one of: ")[1].splitlines()[0].split(", ")
            for word in words:
                text = form.replace("@", word)
                with self.subTest(text):
                    result = load_configuration(text)
                    self.assertEqual(result.returncode == 0, not get_schema_errors(text), result.stderr)
                    if result.returncode == 0:
                        self.assertTrue(re.search(rf"(`\.?|## ){re.escape(word)}[`\n]", MANUAL), "not in the manual")

    def test_required_operands_match_the_manual(self):
        table = MANUAL.split("| Required operands | Verbs |")[1].split("\n\n")[0]
        required = {
            verb: set(re.findall(r"\b[AB]\b", positions))
            for positions, verbs in re.findall(r"(?m)^\| (None|A and B|B) \| (.+) \|$", table)
            for verb in re.findall("`(.+?)`", verbs)
        }
        effect = "functions: {name: f, do: '%s'}"
        verbs = re.search(r"\((is\|.+?)\)", SCHEMA["definitions"]["effect"]["allOf"][0]["pattern"])[1].split("|")
        self.assertLess(set(required), set(verbs))
        present = {"": "", "+peek this": "A", "_ +peek this": "B", "this _": "A", "this arg0": "AB", "args0": "AB"}
        for verb in ["acquire:lock", *verbs]:
            for operands, positions in present.items():
                text = effect % f"{verb} {operands}"
                with self.subTest(text):
                    is_valid = required.get(verb, {"A"}) <= set(positions)
                    result = load_configuration(text)
                    self.assertEqual(result.returncode, 0 if is_valid else 2, result.stderr)
                    self.assertEqual(not get_schema_errors(text), is_valid)


unittest.main()
