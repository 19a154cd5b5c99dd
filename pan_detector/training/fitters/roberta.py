"""Fine-tuning the RoBERTa baseline."""

import random
from pathlib import Path

import numpy as np
import torch
import transformers

from ...errors import PanDetectorError
from ...networks.hardware import Hardware
from ...networks.loading import load
from ...networks.spec import Checkpoint
from ...signals.roberta import MAX_TOKENS, Roberta
from ...system.progress import chunked, progress
from ...text.labelled import HUMAN, MACHINE
from ..rows import Rows
from . import Fitted, Setup

_BATCH, _RATE = 16, 4e-5


def _tune(base: Checkpoint, rows: Rows, hardware: Hardware, seed: int, folder: Path) -> None:
    """One epoch in batches of like length, with the embeddings frozen."""
    torch.manual_seed(seed)
    tokenizer, labels = load("AutoTokenizer", base), {HUMAN: "human", MACHINE: "machine"}
    model = load("AutoModelForSequenceClassification", base, id2label=labels).to(hardware.device).train()
    model.get_input_embeddings().requires_grad_(False)
    batches = list(chunked(np.argsort(rows.words, kind="stable").tolist(), _BATCH))
    random.Random(seed).shuffle(batches)
    optimiser = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], _RATE, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(optimiser, len(batches) // 10, len(batches))
    options = {"truncation": True, "max_length": MAX_TOKENS, "split_special_tokens": True, "padding": True}
    with progress("Fine-tuning RoBERTa", len(rows)) as advance:
        for batch in batches:
            inputs = tokenizer([r.text for r in rows.excerpts[batch]], return_tensors="pt", **options)
            with torch.autocast(hardware.device.type, torch.bfloat16, enabled=hardware.precision == "bf16"):
                loss = model(**inputs.to(hardware.device), labels=torch.tensor(rows.y[batch]).to(hardware.device)).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            advance(len(batch))
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def fit(rows: Rows, setup: Setup) -> Fitted:
    """It is slow, so it is fitted only once, with one fold left out."""
    if setup.pretrained is None:
        raise PanDetectorError("the roberta baseline needs a model to fine-tune: give `train` --roberta MODEL")
    folds, hardware = np.unique(rows.fold).tolist(), setup.context.reader.hardware
    left_out = [fold for fold in folds if len(set(rows.y[rows.fold == fold])) == 2][-1:]
    _tune(setup.pretrained, rows[~np.isin(rows.fold, left_out)], hardware, setup.seed, setup.scratch / "roberta")
    signal = Roberta(setup.scratch / "roberta", hardware)
    return Fitted(signal, dict.fromkeys(left_out or folds, signal))
