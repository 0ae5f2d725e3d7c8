"""Lints one source file under many seeded random configurations, each of which must exit normally."""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import jsonschema

HERE = Path(__file__).resolve().parent
SCHEMA = json.loads((HERE.parents[3] / "rules" / "spanner-tidy.schema.json").read_text())
EFFECT_SCHEMA = SCHEMA["definitions"]["effect"]
EFFECT_VALIDATOR = jsonschema.Draft7Validator(EFFECT_SCHEMA)


def get_alternatives(first_word):
    """Returns the words of the group that starts with `first_word` in the schema of an effect."""
    return re.search(rf"\(({first_word}\|[a-z|-]+)\)", json.dumps(EFFECT_SCHEMA))[1].split("|")


VERBS = get_alternatives("is") + ["acquire"] * 10 + ["release", "emplace"] * 3
KINDS, TRAITS = get_alternatives("connection"), get_alternatives("lazy")
BASES = ["result", "this", "arg0"] * 3 + "_ tmp callables 0 -1 arg1 arg-1 arg-9 arg9 args0 args9 arg<lib::*>".split()
PATH_ELEMENTS = [".*", ".name", ".second", ".$value", ".$code", ".$element", ".$selected"]
NAME_LISTS = SCHEMA["properties"]["names"]["propertyNames"]["enum"]
FUNCTIONS = ["(constructor)", "(conversion)", "operator*", "Open", "Close", "Get", "Run", "Make", "Notify", "kLimit"]
PLACEHOLDERS = "$resource $resource. $this. $arg0. $arg9. $client.Close $(name) $[lib] $[ $".split()


def generate_effect(generator):
    while True:
        verb = generator.choice(VERBS)
        words = [f"{verb}:{generator.choice(KINDS)}" if verb == "acquire" or generator.random() < 0.5 else verb]
        for _ in range(generator.randrange(4)):
            path = generator.choices(PATH_ELEMENTS, k=generator.choice([0, 0, 0, 1, 2]))
            words.append(generator.choice(BASES) + "".join(path))
        words += ["+" + trait for trait in generator.sample(TRAITS, generator.choice([0, 0, 1, 2]))]
        if EFFECT_VALIDATOR.is_valid(effect := " ".join(words)):
            return effect


def generate_configuration(seed):
    generator = random.Random(seed)
    functions = [
        {
            "in": "lib{,::*}",
            "name": name,
            "do": [generate_effect(generator) for _ in range(generator.randint(1, 4))],
            "fix": {"guard": "guard", "code": f"Release({generator.choice(PLACEHOLDERS)});"},
        }
        for name in generator.sample(FUNCTIONS, generator.randint(3, len(FUNCTIONS)))
    ]
    patterns = ["*", "lib::*", "lib::Box", "lib::Handle", "Handle", "Close"]
    resource = {"kind": generator.choice(["iterator", "session", "transaction"]), "release": "lib::*::Close"}
    return {
        "handlers": {"function": "Serve"},
        "functions": functions,
        "resources": [resource | {"acquire": generator.choice(patterns)}] * (generator.random() < 0.2),
        "names": {name: generator.choice(patterns) for name in generator.sample(NAME_LISTS, generator.randrange(4))},
    }


def main():
    tool, project_count = sys.argv[1], int(sys.argv[2])
    Path("main.cc").write_text((HERE / "library_calls.cc").read_text())
    failures, finding_count, edit_count = [], 0, 0
    for seed in range(project_count):
        configuration = json.dumps(generate_configuration(seed))
        Path(".spanner-tidy.yaml").write_text(configuration)
        command = [tool, "--exhaustive", "--checks=*spanner-*", "--diff", "main.cc", "--", "-std=c++20"]
        command += ["-isystem", Path(os.environ["SPANNER_SDK3"]) / "include"]
        result = subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)
        if result.returncode not in (0, 1):
            failures.append(f"seed {seed}, status {result.returncode}: {configuration}\n{result.stderr[-2000:]}")
        finding_count += result.returncode == 1
        # A random guard is built, and then seldom passes verification.
        edit_count += bool(result.stdout) or "is withheld" in result.stderr
    print(f"{project_count} projects, {finding_count} with a finding, {edit_count} with an edit")
    if finding_count < project_count / 10 or not edit_count:
        failures.append("too few configurations reach the checks and the fix builders")
    sys.exit("\n".join(failures) or 0)


if __name__ == "__main__":
    main()
