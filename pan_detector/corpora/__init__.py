"""The open training corpus: pinned downloads and a reader for each publisher."""
