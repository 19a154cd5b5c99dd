"""Randomly initialised networks of a few hundred thousand weights, with a tokenizer trained on the examples."""

from functools import cache

from .helpers import ESSAY, EXAMPLES

_SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 64}


@cache
def _tokenizer():
    import tokenizers
    import transformers

    pieces = tokenizers.ByteLevelBPETokenizer()
    pieces.train_from_iterator([ESSAY, *EXAMPLES.values()], 1000, 1, False, ["<s>", "</s>", "<pad>", "<mask>"])
    pieces.post_processor = tokenizers.processors.RobertaProcessing(("</s>", 1), ("<s>", 0), add_prefix_space=False)
    names = {"bos_token": "<s>", "cls_token": "<s>", "sep_token": "</s>", "pad_token": "<pad>", "mask_token": "<mask>"}
    whole = tokenizers.Tokenizer.from_str(pieces.to_str())
    return transformers.PreTrainedTokenizerFast(tokenizer_object=whole, **names)


def _save(folder, auto, kind, seed, **options):
    import torch
    import transformers

    torch.manual_seed(seed)
    tokenizer = _tokenizer()
    special = {"bos_token_id": 0, "eos_token_id": 1, "pad_token_id": 2}
    settings = {"vocab_size": len(tokenizer), "initializer_range": 0.2, **special, **_SIZES, **options}
    config = transformers.AutoConfig.for_model(kind, **settings)
    getattr(transformers, auto).from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def causal_lm(folder, kind, seed=0, **options):
    return _save(folder, "AutoModelForCausalLM", kind, seed, **{"num_key_value_heads": 4, "head_dim": 8, **options})


def encoder(folder):
    return _save(folder, "AutoModel", "bert", 0)


def masked_lm(folder):
    return _save(folder, "AutoModel", "xlm-roberta", 0, initializer_range=0.02)
