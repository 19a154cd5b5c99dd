"""Adding texts to a model's datastore. Nothing is fitted again."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..errors import PanDetectorError
from ..exagpt.build import extended
from ..exagpt.datastore import StoredText
from ..model import folder as model_folder
from ..networks.hardware import Hardware
from ..signals.exagpt import ExaGpt
from ..signals.excerpt import FEWEST_WORDS
from ..system.progress import chunked, progress
from ..text.labelled import LabelledText
from ..text.overlap import fingerprints


def extend(source: Path, texts: Sequence[LabelledText], hardware: Hardware, seed: int, folder: Path) -> None:
    """Write the larger model to the empty `folder`."""
    model = model_folder.load(source, [], hardware)
    if "exagpt" not in model.manifest.pipeline.signals or not isinstance(signal := model.signals["exagpt"], ExaGpt):
        raise PanDetectorError("this model was trained without the exagpt signal, so it has no datastore")
    held, last = {own.text for own in signal.store.texts}, model.manifest.pipeline.last_stage
    stored, vectors = [], []
    with progress("Embedding spans", len(texts)) as advance:
        for chunk in chunked(texts, hardware.chunk):
            wholes = ((text, whole) for text in chunk if (whole := model.excerpt(text.text)).words >= FEWEST_WORDS)
            pieces = ((text, signal.units.pieces(last.excerpt(whole).windows)) for text, whole in wholes)
            new = [(text, piece) for text, own in pieces for piece in own if piece.text not in held]
            model.reader.read([piece for _, piece in new], signal.needs)
            stored += [StoredText(t.id, t.label, t.source, t.model, piece.text) for t, piece in new]
            vectors += [signal.embed(piece) for _, piece in new]
            advance(len(chunk))
    if not stored:
        raise PanDetectorError("nothing to add: each text is in the datastore already, or too short")
    model.folder.copy_to(folder)
    extended(signal.store, stored, vectors, seed).save(folder)
    known = np.union1d(model.fingerprints, fingerprints(own.text or "" for own in stored))
    model_folder.seal(folder, model.manifest.model_copy(update={"stale_thresholds": True}), known)
