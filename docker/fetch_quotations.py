"""Prepare the texts that evidence quotes. The build succeeds without them."""

import logging

from pan_detector.corpora.quotations import quotations
from pan_detector.corpora.sources import quotable

logging.basicConfig(format="%(message)s", level=logging.INFO)
if missing := set(quotable()) - quotations(quotable()).keys():
    print(f"warning: this image cannot quote {', '.join(sorted(missing))}.")
    print("Its scores are the same. The build argument PAN_DETECTOR_MIRROR can name a copy of the publishers' files.")
