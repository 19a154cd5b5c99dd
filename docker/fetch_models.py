"""Download the models that a manifest names, except those that TIRA mounts: fetch_models.py MANIFEST NAME,NAME"""

import sys
from pathlib import Path

from pan_detector.errors import PanDetectorError
from pan_detector.networks.hub import fetch
from pan_detector.networks.spec import checkpoints

for model in checkpoints(Path(sys.argv[1])):
    if model.name not in sys.argv[2].split(","):
        try:
            fetch(model)
        except PanDetectorError as error:
            sys.exit(f"error: {error}\nIn a build, a gated model needs the secret hf_token: see docs/submitting.md")
