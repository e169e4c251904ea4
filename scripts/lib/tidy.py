"""Runs clang-tidy on each of the given files that has a compile command, unless the same input has passed before.

usage: tidy.py BUILD_FOLDER CACHE_FOLDER JOBS STATES FILE...
STATES is how many states the static analyser may explore from each function.
Run it from the top of the project.
"""
import functools
import hashlib
import json
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

build, cache, jobs = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
wanted = {Path(name).resolve() for name in sys.argv[5:]}
root, database = Path.cwd(), build / "own"
depth = ["-Xclang", "-analyzer-config", "-Xclang", f"max-nodes={int(sys.argv[4])}"]
TIDY = ["clang-tidy", "--quiet", "-p", str(database), *(f"--extra-arg={word}" for word in depth)]


@functools.cache
def digest(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def key_of(path, command):
    """Hashes whole files, since the preprocessor drops the comments and macros that some checks read."""
    words = shlex.split(command["command"])
    words = words[: words.index("-MD")]  # the rest names the source and the outputs
    listing = subprocess.run([*words, "-M", command["file"]], cwd=build, capture_output=True, text=True)
    if listing.returncode:
        return None
    inputs = [build / name for name in shlex.split(listing.stdout.replace("\\\n", " "))[1:]]
    inputs += [folder / ".clang-tidy" for folder in path.parents if (folder / ".clang-tidy").exists()]
    parts = [version, digest(Path(__file__)), *depth, *words]
    parts += [f"{name.resolve()} {digest(name)}" for name in inputs]
    # Without the checkout's own path, so that every checkout shares the results.
    return hashlib.sha256("\n".join(parts).replace(str(root), "").encode()).hexdigest()


def check(path):
    key = key_of(path, commands[path])
    if key and (cache / key).exists():
        return True
    result = subprocess.run([*TIDY, path], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    findings = re.sub(r"(?m)^\d+ warnings? generated.*\n", "", result.stdout)
    print(findings, end="", flush=True)
    if key and result.returncode == 0 and not findings:
        (cache / key).touch()
    return result.returncode == 0


# A file that is compiled more than once is checked as it is compiled first.
commands = {}
for entry in json.loads((build / "compile_commands.json").read_text()):
    source = Path(entry["directory"], entry["file"]).resolve()
    if source in wanted:
        commands.setdefault(source, entry)
database.mkdir(exist_ok=True)
(database / "compile_commands.json").write_text(json.dumps(list(commands.values())))
cache.mkdir(parents=True, exist_ok=True)
version = re.sub(r".*Host CPU.*", "", subprocess.check_output(["clang-tidy", "--version"], text=True))
with ThreadPoolExecutor(jobs) as pool:
    sys.exit(not all(list(pool.map(check, commands))))
