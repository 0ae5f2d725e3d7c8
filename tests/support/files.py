"""Creates temporary directories, and writes the files of a test project."""

import atexit
import json
import tempfile
from pathlib import Path


def create_temp_directory(prefix, add_cleanup=atexit.register):
    """Returns a new directory, and passes the function that removes it to `add_cleanup`."""
    directory = tempfile.TemporaryDirectory(prefix=prefix)
    add_cleanup(directory.cleanup)
    return Path(directory.name).resolve()


def write_files(root, files):
    """Writes `files`, which maps paths below `root` to text or bytes. A content of None removes the file."""
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            path.unlink(missing_ok=True)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())


def write_compile_commands(root, commands):
    """Writes compile_commands.json in `root`. `commands` maps each source file to its compiler and flags."""
    entries = [
        {"directory": str(root), "file": str(source), "arguments": list(map(str, [*command, "-c", source]))}
        for source, command in commands.items()
    ]
    write_files(root, {"compile_commands.json": json.dumps(entries)})
