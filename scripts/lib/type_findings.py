"""Prints what lua-language-server found in the given files, and fails if it found anything there.

usage: type_findings.py FINDINGS_JSON FILE...
"""
import json
import sys
from pathlib import Path
from urllib.parse import unquote, urlparse

names = {Path(name).resolve(): name for name in sys.argv[2:]}
found = False
for uri, findings in sorted(dict(json.loads(Path(sys.argv[1]).read_text())).items()):
    name = names.get(Path(unquote(urlparse(uri).path)).resolve())
    for finding in findings if name else []:
        start = finding["range"]["start"]
        print(f"{name}:{start['line'] + 1}:{start['character'] + 1}: {finding['message']} [{finding.get('code')}]")
        found = True
sys.exit(found)
