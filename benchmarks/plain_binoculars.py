"""The yardstick: Binoculars through transformers, in fp32, a text at a time, on 512 tokens."""

import json
import sys
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer


@torch.inference_mode()
def main(dataset: str, out: str, base_folder: str, instruct_folder: str) -> None:
    tokenizer = AutoTokenizer.from_pretrained(base_folder)
    base, instruct = (
        AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32) for folder in (base_folder, instruct_folder)
    )
    scores = []
    for case in map(json.loads, Path(dataset).read_bytes().splitlines()):
        for text in (value for key, value in case.items() if key.startswith("text")):
            ids = tokenizer(text, truncation=True, max_length=512, return_tensors="pt")["input_ids"]
            p, log_q = base(ids).logits[0, :-1].softmax(1), instruct(ids).logits[0, :-1].log_softmax(1)
            scores.append(float(log_q.gather(1, ids[0, 1:, None]).mean() / (p * log_q).sum(1).mean()))
    Path(out).write_text(json.dumps(scores))


if __name__ == "__main__":
    main(*sys.argv[1:])
