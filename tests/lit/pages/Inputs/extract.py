"""usage: extract.py PAGES_DIRECTORY CHECK_LIST OUTPUT

Writes the examples of all pages into one source file, and prints the line and check of each expected finding.
"""

import re
import sys
from pathlib import Path

SECTIONS = ["What it finds", "Why", "Bad", "Good", "When it is quiet", "Options", "Fix"]

pages_directory, check_list_path, output_path = map(Path, sys.argv[1:])
checks = [line.split()[:3] for line in check_list_path.read_text().splitlines()]
assert sorted(page.stem for page in pages_directory.glob("*.md")) == sorted(name for name, _, _ in checks)

lines = ['#include "prelude.h"']
for name, _, level in checks:
    header, *titles_and_bodies = re.split(r"^## (.+)\n", (pages_directory / f"{name}.md").read_text(), flags=re.M)
    assert header.startswith(f"# {name}\n\nLevel: {level}."), f"{name}: unexpected title or level"
    assert titles_and_bodies[::2] == SECTIONS, f"{name}: has the sections {titles_and_bodies[::2]}"
    sections = dict(zip(titles_and_bodies[::2], titles_and_bodies[1::2]))
    for kind in "Bad", "Good":
        (code,) = re.findall(r"^```cpp\n(.*?)^```", sections[kind], flags=re.M | re.S)
        assert code.count("// warning\n") == (kind == "Bad"), (
            f"{name}: the bad example must mark one line, and the good example none"
        )
        lines.append(f"namespace {kind}_{name.replace('-', '_')} {{")
        for line in code.splitlines():
            lines.append(line)
            if line.endswith("// warning"):
                print(len(lines), name)
        lines.append("}")
output_path.write_text("\n".join(lines) + "\n")
