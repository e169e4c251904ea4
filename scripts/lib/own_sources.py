"""Writes a compilation database with one command for each of the given files that has any, and lists those files.

usage: own_sources.py COMPILE_COMMANDS_JSON OUTPUT_FOLDER FILE...
"""
import json
import sys
from pathlib import Path

database, output = Path(sys.argv[1]), Path(sys.argv[2])
wanted = {Path(name).resolve() for name in sys.argv[3:]}
commands = {}
for command in json.loads(database.read_text()):
    path = Path(command["directory"], command["file"]).resolve()
    if path in wanted:
        commands.setdefault(path, command)
output.mkdir(exist_ok=True)
(output / "compile_commands.json").write_text(json.dumps(list(commands.values())))
sys.stdout.write("".join(f"{path}\0" for path in commands))
