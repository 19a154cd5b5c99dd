"""Download the networks of a model's parts, except those that TIRA mounts: fetch_models.py MODEL NAME,NAME"""

import sys
from itertools import chain
from pathlib import Path

from pan_detector.errors import PanDetectorError
from pan_detector.networks.hub import fetch
from pan_detector.networks.spec import checkpoints

for model in chain.from_iterable(map(checkpoints, Path(sys.argv[1]).rglob("manifest.json"))):
    if model.name not in sys.argv[2].split(","):
        try:
            fetch(model)
        except PanDetectorError as error:
            sys.exit(f"error: {error}\nIn a build, a gated model needs the secret hf_token: see docs/submitting.md")
