"""`python entrypoint.py INPUT OUTDIR [OPTIONS]` is `pan-detector predict`."""

import os
import sys

from pan_detector.cli import main
from pan_detector.submission.device import warn_without_gpu

# The image's ENTRYPOINT ends with these, for tira-run to fill in. `docker run` leaves them and appends its own.
PLACEHOLDERS = ["$inputDataset/dataset.jsonl", "$outputDir"]

if __name__ == "__main__":
    arguments = sys.argv[1:]
    if arguments[:2] == PLACEHOLDERS:
        arguments = arguments[2:] or [os.path.expandvars(word) for word in PLACEHOLDERS if "outputDir" in os.environ]
    warn_without_gpu()
    sys.argv[1:] = ["predict", *arguments]
    main()
