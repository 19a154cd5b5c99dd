"""Fine-tuning the RoBERTa baseline."""

import random

import numpy as np
import torch
import transformers

from ...errors import PanDetectorError
from ...networks.loading import load
from ...networks.spec import Checkpoint
from ...signals.roberta import MAX_TOKENS, Roberta
from ...system.progress import chunked, progress
from ...text.labelled import HUMAN, MACHINE
from ..rows import Rows
from . import Fitted, Setup

_BATCH, _RATE = 16, 4e-5


def _tuned(base: Checkpoint, rows: Rows, setup: Setup) -> Roberta:
    """One epoch in batches of like length, with the embeddings frozen."""
    hardware, folder = setup.context.reader.hardware, setup.context.folder.path / "roberta"
    torch.manual_seed(setup.seed)
    tokenizer, labels = load("AutoTokenizer", base), {HUMAN: "human", MACHINE: "machine"}
    model = load("AutoModelForSequenceClassification", base, id2label=labels).to(hardware.device).train()
    model.get_input_embeddings().requires_grad_(False)
    batches = list(chunked(np.argsort(rows.words, kind="stable").tolist(), _BATCH))
    random.Random(setup.seed).shuffle(batches)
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
    return Roberta(folder, hardware)


def fit(rows: Rows, setup: Setup) -> Fitted:
    """It is slow, so it is fitted only once, with one fold left out."""
    if setup.pretrained is None:
        raise PanDetectorError("the roberta baseline needs a model to fine-tune: give `train` --roberta MODEL")
    folds = np.unique(rows.fold).tolist()
    left_out = [fold for fold in folds if len(set(rows.y[rows.fold == fold])) == 2][-1:]
    signal = _tuned(setup.pretrained, rows[~np.isin(rows.fold, left_out)], setup)
    return Fitted(signal, dict.fromkeys(left_out or folds, signal))
