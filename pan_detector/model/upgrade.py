"""Model folders of formats 1 and 2, brought to today's format in memory. No other module knows how they differ."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from safetensors import numpy as safetensors
from safetensors import safe_open

from ..errors import PanDetectorError
from ..files.folder import Folder
from ..networks.hub import cached, fetch, pin, weights
from ..networks.spec import Checkpoint, LanguageModel
from ..networks.tokenizer import Tokenizer
from ..networks.trace import Depth
from ..signals import SIGNALS, probe
from ..signals.excerpt import Excerpt
from ..signals.signal import Context, Features, Signal
from .features import signal_of
from .manifest import ANCHORS, FORMAT, WORDS

Content = dict[str, Any]
_ROWS = "rows.safetensors"
_SPAN_LENGTHS = ((1, 2), (3, 5), (6, 10), (11, 255))


@dataclass(frozen=True)
class FusedTrees(Signal):
    """Format 1's XGBoost on other signals' features, among them the mean vote of spans by their length."""

    needs = Depth.STATISTICS
    method: ClassVar[str] = "fused"

    trees: Any
    features: list[str]
    signals: dict[str, Any]

    def _measured(self, name: str, excerpt: Excerpt) -> Features:
        if name != "exagpt":
            return dict(self.signals[name].of(excerpt))
        (found,) = self.signals[name].match(self.signals[name].units.pieces(excerpt.windows))
        votes = {low: found.p[(found.lengths >= low) & (found.lengths <= high)] for low, high in _SPAN_LENGTHS}
        by_length = {f"p_from_{low}": p.mean() if len(p) else 0.5 for low, p in votes.items()}
        return {"p_overall": found.p_overall(self.signals[name].store.alpha), **by_length}

    def of(self, excerpt: Excerpt) -> Features:
        found = {f"{name}/{key}": x for name in self.signals for key, x in self._measured(name, excerpt).items()}
        row = np.array([[found[name] for name in self.features]])
        return {"margin": self.trees.inplace_predict(row, predict_type="margin")[0]}

    @classmethod
    def load(cls, context: Context) -> Self:
        from ..signals.aida import Aida

        features = json.loads(context.folder.read(f"{cls.method}-trees.json"))
        signals = {name: SIGNALS[name].type.load(context) for name in set(map(signal_of, features))}
        return cls(Aida.load(context, f"{cls.method}.ubj").trees, features, signals)


class AidaTrees(FusedTrees):
    method = "aida"


def _sampled_hash(folder: Path) -> str:
    found = hashlib.sha256()
    for path in weights(folder):
        size = path.stat().st_size
        found.update(str(size).encode())
        with path.open("rb") as file:
            for block in range(16):
                file.seek(size * block // 16)
                found.update(file.read(1 << 16))
    return found.hexdigest()[:16]


def _pinned(model: Content) -> None:
    """Format 1 knew weights only by a hash of samples. `main` in the cache will do if it has that hash."""
    own, main = Checkpoint(name=model["name"], revision=model["revision"]), Checkpoint(name=model["name"])
    if not cached(own) and (folder := cached(main)) and _sampled_hash(folder) == model["fingerprint"]:
        own = main
    if _sampled_hash(folder := fetch(own)) != model["fingerprint"]:
        raise PanDetectorError(f"{own.name}: the weights in {folder} differ from those that the model was trained on")
    model["sha256"] = pin(own).sha256


def _from_format_1(content: Content, folder: Folder) -> dict[str, bytes]:
    """It read a text's opening as one window, and its heads were weighted sums."""
    pipeline, files, alpha = content["pipeline"], {}, content.pop("alpha")
    pipeline["window_words"] = pipeline["max_words"]
    for model in filter(None, (*pipeline["lms"], pipeline["encoder"])):
        _pinned(model)
    for method, old in content["heads"].items():
        terms = {name: (weight, old["centres"][name]) for name, weight in old["weights"].items()}
        if old["tree_features"]:
            terms[f"{method}-trees/margin"] = old["tree_weight"], 0
            files[f"{method}-trees.json"] = json.dumps(old["tree_features"]).encode()
        column = [*([weight] for weight, _ in terms.values()), [0]]
        fusion = {"features": list(terms), "bends": [], "centres": [centre for _, centre in terms.values()]}
        fusion |= {"extremes": [1, 2], "kinds": ["machine"], "weights": column, "growth": [[0]] * len(column)}
        content["heads"][method] = {
            "stages": [{"windows": 1, "deep": 1, "settled_at": None}],
            "fusion": fusion,
            "calibration": old["calibration"],
            "thresholds": [threshold for threshold in old["thresholds"] if threshold["thorough"]],
            "human_odds": content["training"]["human_odds"] if method == "fused" else 1,
        }
    if "spans.json" in folder:
        files["spans.json"] = json.dumps(json.loads(folder.read("spans.json")) | {"alpha": alpha}).encode()
    return files


def _probe(folder: Folder, lms: Sequence[LanguageModel]) -> bytes:
    """A linear map on each LM's mean states, and perhaps one more in which content words count negatively."""
    with safe_open(folder.checked(probe.FILE), "np") as file:
        kinds = json.loads((file.metadata() or {}).get("names", '["score"]'))
        matrix, bias = file.get_tensor("weights").reshape(-1, len(kinds)), file.get_tensor("bias")
    sizes = {}
    for lm in sorted((lm for lm in lms if lm.layers), key=lambda lm: lm.label):
        config = json.loads((fetch(lm) / "config.json").read_bytes())
        config = config.get("text_config", config)
        sizes[lm.label] = len(lm.layers) * (config.get("hidden_size") or config.get("n_embd") or config["d_model"])
    total, networks = sum(sizes.values()), {}
    halves = matrix[:total], matrix[total:] if len(matrix) > total else np.zeros_like(matrix)
    means, contrasts = (np.split(half, np.cumsum([*sizes.values()])[:-1]) for half in halves)
    for label, mean, contrast in zip(sizes, means, contrasts, strict=True):
        networks[label] = {"input": mean[:, :0], "output": mean[:0], "bias": bias / len(sizes)}
        networks[label] |= dict.fromkeys(("shift", "convolutions", "biases"), np.zeros(0))
        networks[label]["linear"] = np.stack([mean - contrast, mean + contrast])
    return probe.Probe(kinds, networks).to_bytes()


def _from_format_2(content: Content, folder: Folder) -> dict[str, bytes]:
    """It had a linear probe, other names, and no word list of its own."""
    pipeline, files = content["pipeline"], {}
    first = pipeline["encoder"] or pipeline["lms"][0]
    words = Tokenizer(Checkpoint(**{key: first[key] for key in ("name", "revision", "sha256")})).vocabulary()
    files[WORDS] = json.dumps(words).encode()
    for model in filter(None, (*pipeline["lms"], pipeline["encoder"])):
        del model["fingerprint"]
        model["auto_tokenizer"] = True
    for head in content["heads"].values():
        fusion = head["fusion"]
        fusion["hinges"], fusion["length_weights"] = fusion.pop("bends"), fusion.pop("growth")
        head["calibration"]["prior"] = 1 / (1 + head.pop("human_odds"))
        head["stages"] = [
            {"windows": old["windows"], "full_windows": old["deep"], "exit_bounds": level and (-level, level)}
            for old in head["stages"]
            for level in [old["settled_at"] or None]
        ]
        for threshold in head["thresholds"]:
            del threshold["tpr_reached"]
            threshold["p_machine"] = max(threshold["p_machine"], 0.5)
    if probe.FILE in folder:
        files[probe.FILE] = _probe(folder, [LanguageModel(**lm) for lm in pipeline["lms"]])
    if _ROWS in folder:
        names = {"anchors/probe": "probe/0", "fused/x": "fused/0", "fast/x": "fast/0"}
        files[ANCHORS] = safetensors.save({names[key]: x for key, x in folder.arrays(_ROWS).items() if key in names})
    return files


def upgraded(content: Content, folder: Folder) -> tuple[Content, Folder]:
    files = _from_format_1(content, folder) if content["format"] == 1 else {}
    files |= _from_format_2(content, folder)
    kept = {name: checksum for name, checksum in folder.checksums.items() if name != _ROWS}
    return content | {"format": FORMAT}, Folder(folder.path, kept, files)
