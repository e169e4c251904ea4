"""Cuts a compilation database down to one command for each file under src/ and tests/, and lists those files.

usage: own_sources.py COMPILE_COMMANDS_JSON PROJECT_ROOT
"""
import json
import sys
from pathlib import Path

database, root = Path(sys.argv[1]), Path(sys.argv[2]).resolve()
commands = {}
for command in json.loads(database.read_text()):
    path = Path(command["directory"], command["file"]).resolve()
    if root / "src" in path.parents or root / "tests" in path.parents:
        commands.setdefault(path, command)
database.write_text(json.dumps(list(commands.values())))
sys.stdout.write("".join(f"{path}\0" for path in commands))
