"""The trace, computed plainly: transformers in fp32, one text, whole logits."""

import numpy as np
import torch
import transformers

from pan_detector.networks.hub import fetch
from pan_detector.networks.trace import Statistics


@torch.inference_mode()
def plain_traces(family, text):
    """For each LM, its columns by name and its pooled hidden states."""
    kind = transformers.AutoTokenizer if family[0].auto_tokenizer else transformers.PreTrainedTokenizerFast
    tokenizer = kind.from_pretrained(fetch(family[0]))
    ids = tokenizer(text, add_special_tokens=False)["input_ids"][: family[0].max_tokens]
    start = transformers.AutoTokenizer.from_pretrained(fetch(family[0])).bos_token_id
    inputs, targets, found, base = torch.tensor([[start, *ids]]), torch.tensor(ids)[:, None], [], None
    for spec in family:
        model = transformers.AutoModelForCausalLM.from_pretrained(fetch(spec), dtype=torch.float32).eval()
        out = model(inputs, output_hidden_states=True, use_cache=False)
        log_p = out.logits[0, :-1].double().log_softmax(1)
        chosen = log_p.gather(1, targets)
        columns = {"gap": log_p.amax(1) - chosen[:, 0], "log_prob": chosen[:, 0], "rank": (log_p > chosen).sum(1) + 1}
        for prefix, p in {"": log_p.exp(), **({} if base is None else {"cross_": base})}.items():
            mean = (p * log_p).sum(1)
            columns |= {f"{prefix}entropy": -mean, f"{prefix}variance": (p * log_p**2).sum(1) - mean**2}
        base = log_p.exp() if base is None else base
        states = [out.hidden_states[layer][0, 1:] for layer in spec.layers]
        pooled = [(x / x.square().mean(1, keepdim=True).sqrt()).mean(0).numpy() for x in states]
        found.append(({name: column.numpy() for name, column in columns.items()}, np.array(pooled)))
    return found


def assert_close(trace, expected, tolerance=2e-3):
    (columns, pooled), found = expected, Statistics(trace.statistics)
    for name, column in columns.items():
        if name == "rank":  # near-ties may swap
            np.testing.assert_allclose(found[name], column, rtol=0.01, atol=1)
        else:
            np.testing.assert_allclose(found[name], column, rtol=tolerance, atol=tolerance, err_msg=name)
    if pooled.size:
        np.testing.assert_allclose(trace.floats().mean(0), pooled.ravel(), atol=tolerance)
