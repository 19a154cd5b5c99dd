"""Writes one release's golden numbers. README.md says how to run it."""

import json
import os
import sys
import tempfile
from pathlib import Path

from cases import FORMATS, HERE, ONE_WINDOW, TINY, scores, shipped_methods, tiny_cases, unpack_shipped, unpack_tiny

if __name__ == "__main__":
    release = sys.argv[1]
    version = FORMATS[release]
    options = {"thorough": True} if version == 1 else {}  # or it stops after 64 tokens, which today's code does not
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PAN_DETECTOR_CACHE"] = folder
        shipped = unpack_shipped(Path(folder), release)
        found = {"shipped": {own: scores(shipped, own, ONE_WINDOW, **options) for own in shipped_methods(release)}}
        if TINY[version] == release:
            tiny = unpack_tiny(Path(folder), version)
            found |= {title: case(tiny, **options) for title, case in tiny_cases(version).items()}
    rounded = json.loads(json.dumps(found), parse_float=lambda x: round(float(x), 6))
    lines = (f"{json.dumps(title)}: {json.dumps(numbers)}" for title, numbers in rounded.items())
    (HERE / f"golden-{release}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
