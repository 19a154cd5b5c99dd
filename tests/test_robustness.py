import json
import re

import numpy as np
import pytest

from pan_detector.robustness.output import output_files
from pan_detector.robustness.variants import VARIANTS

from . import tiny
from .helpers import CASUAL, ESSAY, EXAMPLES, STAND_IN, read_csv, read_lines, write_lines

GOOD = "tests.helpers:by_word_length"
PLAIN = [name for name, variant in VARIANTS.items() if not variant.needs_generator]
HUMANS = [text for name, text in EXAMPLES.items() if name.endswith("casual")]
MACHINES = [f"{text} The color of 1234567890. {ESSAY}" for name, text in EXAMPLES.items() if name.endswith("formal")]


def pair_set(folder, pairs):
    write_lines(folder / "dataset.jsonl", [{"id": i, "text1": a, "text2": b} for i, (a, b, _) in enumerate(pairs)])
    write_lines(
        folder / "truth.jsonl", [{"id": i, "is_human": [first, not first]} for i, (*_, first) in enumerate(pairs)]
    )
    return folder / "dataset.jsonl", folder / "truth.jsonl"


@pytest.fixture
def clean(tmp_path):
    pairs = [(HUMANS[0], MACHINES[0], True), (MACHINES[1], HUMANS[1], False), (HUMANS[2], MACHINES[2], True)]
    return pair_set(tmp_path / "clean", pairs)


def sides(folder):
    """The human texts and the machine texts."""
    lines = zip(read_lines(folder / "dataset.jsonl"), read_lines(folder / "truth.jsonl"), strict=True)
    ordered = [(case["text1"], case["text2"])[:: 1 if truth["is_human"][0] else -1] for case, truth in lines]
    return map(list, zip(*ordered, strict=True))


def test_variants_are_seeded_and_change_their_target_only(clean, cli, tmp_path):
    for name, seed in (("a", 0), ("b", 0), ("c", 1)):
        cli("variants", *clean, tmp_path / name, "--seed", seed)
    assert sorted(path.name for path in (tmp_path / "a").iterdir()) == sorted(PLAIN)
    for name in PLAIN:
        humans, machines = sides(tmp_path / "a" / name)
        assert [humans, machines] == list(sides(tmp_path / "b" / name))
        assert (machines == MACHINES) == (name == "unicode-human"), name
        assert (humans == HUMANS) == (name not in ("short", "unicode-both", "unicode-human")), name
    assert list(sides(tmp_path / "a/case")) != list(sides(tmp_path / "c/case"))

    def changed(name):
        return " ".join(list(sides(tmp_path / "a" / name))[1])

    before = " ".join(MACHINES)
    assert len(changed("short").split()) == 3 * 35
    assert changed("zero-width").replace("\u200b", "") == before
    assert (changed("case").lower(), changed("spaces").split()) == (before.lower(), before.split())
    assert changed("spelling").count("colour") == 3
    assert re.sub(r"\d", "0", changed("digits")) == re.sub(r"\d", "0", before)
    assert 0.3 < changed("articles").count(" the ") / before.count(" the ") < 0.7
    assert 0.08 < np.mean([not char.isascii() for char in changed("unicode-machine")]) < 0.2
    assert all(
        new[:20] != old[:20] for new, old in zip(list(sides(tmp_path / "a/cross-topic"))[1], MACHINES, strict=True)
    )


def test_a_real_lm_writes_the_generated_variants(cli, tmp_path):
    human, machine = " ".join(CASUAL.split()[:14]), "One two three four five six."
    clean = pair_set(tmp_path / "clean", [(human, machine, True)])
    names = [name for name in VARIANTS if name not in PLAIN]
    assert "needs --generator" in cli("variants", *clean, tmp_path, "--variant", names[0], status=2).err
    chosen = [word for name in names for word in ("--variant", name)]
    cli("variants", *clean, tmp_path, "--generator", "HuggingFaceTB/SmolLM2-135M-Instruct", *chosen)
    for name in names:
        (new_human,), (new_machine,) = sides(tmp_path / name)
        assert len(new_machine.split()) >= 2
        assert new_machine != machine
        assert len(new_human.split()) >= 2
        assert human.startswith(new_human) == (name != "translation")


def test_contrastive_search_without_a_penalty_is_greedy(tmp_path):
    from pan_detector.networks.hardware import Hardware
    from pan_detector.robustness.generate import Writer

    writer, text = Writer(tiny.causal_lm(tmp_path, "llama"), Hardware.choose("cpu", "fp32"), 0), CASUAL[:100]
    prompt, length = writer._ids(" ".join(text.split()[:12])), writer._ids(text, False).shape[1]
    special = writer.tokenizer.all_special_ids
    greedy = writer.model.generate(prompt, do_sample=False, max_new_tokens=length, suppress_tokens=special)
    assert writer.contrast(text, 0) == writer.tokenizer.decode(greedy[0, prompt.shape[1] :]).strip()
    assert writer.contrast(text, 0) != writer.contrast(text, 0.9)


def test_the_report(clean, cli, tmp_path):
    wrong = "<img src=x> remarkably lengthy wording", "a b c", True
    pair_set(tmp_path / "mine", [wrong, ("d e f", "lengthy", False)])
    methods = "--method", GOOD, "--method", STAND_IN
    printed = cli("robustness", *clean, tmp_path / "out", *methods, "--set", tmp_path / "mine", "--bootstrap", 50).out
    summary = json.loads((tmp_path / "out" / "robustness.json").read_text())
    good, other = summary["methods"][GOOD], summary["methods"][STAND_IN]
    means = [figures["mean"] for figures in good["sets"].values()]
    assert list(good["sets"]) == ["clean", *PLAIN, "mine"]
    assert (good["min"], good["median"], good["max"]) == pytest.approx((min(means), np.median(means), max(means)))
    assert good["ranking"] == pytest.approx(np.mean(means) - np.std(means, ddof=1) / 2)
    assert summary["differences"][0]["difference"] == pytest.approx(good["ranking"] - other["ranking"])
    assert f"{good['ranking']:.3f} [{good['interval'][0]:.3f}, " in printed

    cli("evaluate", tmp_path / "out/answers" / GOOD.replace(":", "_") / "clean", clean[1], tmp_path)
    assert json.loads((tmp_path / "evaluation.json").read_text())["mean"] == round(good["sets"]["clean"]["mean"], 3)
    page = (tmp_path / "out" / "report.html").read_text()
    assert "&lt;img src=x&gt;" in page
    assert [source[:10] for source in re.findall(r'(?:src|href)="([^"]*)"', page)] == ["data:image"] * 3
    assert summary["signature"].split("|")[1] == f"method:{GOOD},{STAND_IN}"
    assert summary["signature"] in page

    row = read_csv(tmp_path / "out/tables/robustness-ranking.csv")[0]
    assert [float(row[f"ranking score{end}"]) for end in ("", " low", " high")] == [good["ranking"], *good["interval"]]
    assert [float(row[GOOD]) for row in read_csv(tmp_path / "out/tables/robustness-sets.csv")] == means
    assert sorted((tmp_path / "out").glob("[tp]*/[!.]*")) == sorted(output_files(tmp_path / "out")[2:])


def text_set(folder, texts, labels):
    lines = [{"id": i, "text": text, "label": label} for i, (text, label) in enumerate(zip(texts, labels, strict=True))]
    return write_lines(folder / "dataset.jsonl", lines), write_lines(folder / "truth.jsonl", lines)


def test_one_class_sets_and_worst_cases(cli, tmp_path):
    """GOOD scores a word of n letters as n / 10."""
    both = text_set(tmp_path / "both", ["a", "abcde", "abcdefg", "abcdefghi", "abcd"], [0, 0, 0, 1, 1])
    human = text_set(tmp_path / "human", ["ab", "abc", "abcdefgh", "abcde"], [0] * 4)
    options = "--method", GOOD, "--variant", "none", "--bootstrap", 30

    def figures(*arguments):
        cli("robustness", *arguments[:2], tmp_path / "out", *options, *arguments[2:])
        return json.loads((tmp_path / "out/robustness.json").read_text())["methods"][GOOD]

    found = figures(*both, "--set", tmp_path / "human")
    assert (found["sets"]["human"]["flagged"], found["sets"]["human"]["mean"]) == (0.25, None)
    assert (found["ranking"], found["interval"]) == (found["sets"]["clean"]["mean"], found["sets"]["clean"]["interval"])
    assert [(case["set"], case["id"]) for case in found["worst"]] == [("human", 2), ("clean", 2), ("clean", 4)]
    assert figures(*human, "--method", STAND_IN)["ranking"] is None
    (row,) = read_csv(tmp_path / "out/tables/robustness-one-class.csv")
    assert (row["share of"], row[GOOD]) == ("human texts flagged", "0.25")


def test_overlap_with_training_texts_is_warned_of(tiny_model, corpus_file, cli, tmp_path):
    options = "--model", tiny_model, "--variant", "none", "--bootstrap", 0, "--sample", 6
    assert "overlap the training texts" in cli("robustness", corpus_file, corpus_file, tmp_path, *options).err
    holdout = tiny_model / "holdout"
    assert "overlap the" not in cli("robustness", holdout, holdout, tmp_path, *options).err
