"""models/default with its real networks."""

import json
import os
import subprocess
import sys
import zipfile
from dataclasses import replace
from random import Random

import pytest

from pan_detector import Detector
from pan_detector.corpora.works import written
from pan_detector.robustness import characters
from pan_detector.running.methods import METHODS, Options, load_all
from pan_detector.system.threads import threads
from pan_detector.text.words import count_words

from .helpers import CASUAL, ESSAY, EXAMPLES, FORMAL, LONG, ROOT, answers, offline, read_lines, write_lines

MODEL = ROOT / "models" / "default"
ODD_TEXTS = {
    "one word 300 times": "again " * 300,
    "emoji": "😀 🎉 👩‍👩‍👧 " * 5,
    "unspaced Chinese": "今天天气很好我们一起去公园散步然后回家吃饭" * 3,
    "NUL": "a\0b " * 12,
    "lone surrogates": "a\ud800 b\udfff " * 8,
    "special tokens": "<|endoftext|> <|im_start|> [CLS] [SEP] " * 4,
    "a 50,000-character word": "some words come first, ten of them in all, then " + "x" * 50_000,
    "punctuation": "? ! . , ; " * 5 + "( ) " * 10,
    "a token for each character": "a.b " * 170,
    "far over every context": LONG * 20,
}


def test_it_is_small_and_quotes_nobody():
    assert sum(path.stat().st_size for path in MODEL.rglob("*")) < 50e6
    assert sum(path.stat().st_size for path in MODEL.glob("student*")) < 8e6
    for part in MODEL, MODEL / "languages":
        assert {line["text"] for line in read_lines(part / "passages.jsonl")} == {None}


def test_swapped_identical_and_regrouped_texts(detector, cli, tmp_path):
    others = [{"id": name, "text1": text, "text2": ESSAY} for name, text in EXAMPLES.items()]
    pairs = [{"id": "forth", "text1": FORMAL, "text2": CASUAL}, {"id": "back", "text1": CASUAL, "text2": FORMAL}]
    dataset = write_lines(tmp_path / "in.jsonl", [*others, *pairs, {"id": "same", "text1": ESSAY, "text2": ESSAY}])
    first_line = cli("predict", dataset, tmp_path).err.splitlines()[0]
    assert all(word in first_line for word in ("models/default", "device", "precision"))
    found, (formal,), (casual,) = answers(tmp_path), detector.score([FORMAL]), detector.score([CASUAL])
    assert found["forth"] == pytest.approx(1 - found["back"])
    assert found["forth"] == pytest.approx((casual.p_human - formal.p_human + 1) / 2, abs=0.01)
    assert found["forth"] > 0.52  # a model wrote both, so the casual one is only somewhat more like a person's
    assert found["same"] == 0.5
    assert detector.compare(FORMAL, CASUAL, combine="odds").p_text2_human > found["forth"]


def test_real_short_pairs(shared, cli, tmp_path):
    cli("predict", shared / "eval" / "short", tmp_path, "--sample", 30)
    cli("evaluate", tmp_path, shared / "eval" / "short", tmp_path, "--sample", 30)
    assert json.loads((tmp_path / "evaluation.json").read_text())["mean"] > 0.85


@pytest.mark.parametrize("text", ["", " \n", "\u200b\u2060" * 50, "word", "nine words are too few to get a score"])
def test_too_little_text_is_a_non_answer(detector, text):
    assert detector.score([text])[0].p_machine == 0.5


@pytest.mark.parametrize("name", ODD_TEXTS)
def test_an_odd_text_gets_an_answer(detector, name):
    (score,) = detector.score([ODD_TEXTS[name]])
    assert 0 < score.p_machine < 1
    assert score.words_read > 0


def test_every_method_answers_odd_texts_raw():
    texts = [text[:60] if len(text[:60].split()) > 10 else text[:170] for text in list(ODD_TEXTS.values())[1:8]]
    for name, method in load_all(METHODS[:-1], [], Options(raw=True)).items():
        assert all(0 < score.p_machine < 1 for score in method.score(texts)), name


def test_the_methods_point_the_right_way():
    names = "fused", "instant", "aida", "exagpt", "binoculars", "fast-detectgpt", "gltr", "tfidf"
    for name, method in load_all(names, [], Options()).items():
        p = [score.p_machine for score in method.score(list(EXAMPLES.values()))]  # formal and casual in turn
        assert sum(p[::2]) > sum(p[1::2]), name


@pytest.mark.parametrize("attack", [characters.unicode_disguise, characters.homoglyphs, characters.zero_width])
def test_a_disguise_is_reported_and_changes_little(detector, attack):
    for text in (FORMAL, CASUAL):
        clean, disguised = detector.score([text, attack(text, Random(0))])
        assert (clean.disguised, disguised.disguised) == (False, True)
        assert disguised.p_machine == pytest.approx(clean.p_machine, abs=0.02)


def test_an_unknown_language_gets_an_answer_and_a_warning(detector):
    swedish = "I helgen åkte vi till sjön med barnen, trots att det redan hade blivit ganska kallt ute på landet."
    foreign, english = detector.score([swedish, FORMAL])
    assert "in Swedish," in foreign.warnings[0]
    assert foreign.p_machine != 0.5
    assert foreign.verdict == "unsure"
    assert not english.warnings


@pytest.mark.parametrize("method", ["fused", "fast"])
def test_the_big_languages_are_known(detector, method):
    """The texts were trained on, so this shows that serving reads them as training did, and no more."""
    codes = ["de", "es", "fr", "pt", "ru", "zh", "ja", "ko"]
    scores = replace(detector, _method=method).score([written("written-essays", [code])[0].text for code in codes])
    assert [(score.language, score.warnings) for score in scores] == [(code, ()) for code in codes]
    assert min(score.p_machine for score in scores) > 0.5


def test_an_easy_text_is_settled_early(detector, tmp_path):
    (early,), (thorough,) = detector.score([LONG]), Detector.load(thorough=True).score([LONG])
    assert early.words_read < 170 < thorough.words_read == thorough.words
    assert min(early.p_machine, thorough.p_machine) > 0.9
    for _ in range(2):
        assert load_all(["fused"], [], Options(cache=tmp_path))["fused"].score([LONG]) == [early]


def test_aida_and_p_overall_both_move_the_result(detector):
    model = detector._model
    (judged,), head = model.judge([model.excerpt(CASUAL)], "fused"), model.manifest.heads["fused"]
    for feature, step in (("aida/margin", 2), ("exagpt/p_overall", 0.3)):
        moved = head.log_odds({**judged.features, feature: judged.features[feature] + step}, judged.words_read)
        assert moved > head.log_odds(judged.features, judged.words_read) + 0.1


def test_fast_starts_without_the_heavy_libraries_or_the_instruct_lm(tmp_path):
    script = (
        "import sys; from pan_detector.cli import main; from pan_detector.networks import hub\n"
        "asked, cached = set(), hub.cached\n"
        "hub.cached = lambda model: asked.add(model.name) or cached(model)\n"
        "try: main(sys.argv[1:])\n"
        "finally: print(*asked, *sorted({'transformers', 'faiss', 'xgboost', 'nltk', 'numba'} & set(sys.modules)))"
    )
    command = sys.executable, "-c", script, "predict", ROOT / "tests/data/texts.jsonl", tmp_path, "--method", "fast"
    assert subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout == "HuggingFaceTB/SmolLM2-135M\n"
    assert answers(tmp_path)["bees-formal"] > max(answers(tmp_path)["bees-casual"], 0.95)


def test_the_answers_do_not_depend_on_the_number_of_threads(cli, tmp_path):
    command, other = ("predict", ROOT / "tests/data/pairs.jsonl"), {"OMP_NUM_THREADS": "3" if threads() == 1 else "1"}
    cli(*command, tmp_path / "here")
    there = sys.executable, "-m", "pan_detector", *command, tmp_path / "there"
    subprocess.run(there, cwd=ROOT, env=os.environ | other, check=True)
    assert answers(tmp_path / "here") == pytest.approx(answers(tmp_path / "there"), abs=1e-6)


def test_dress_changes_no_answer(detector, shared):
    cases = [case for case in read_lines(shared / "cases" / "dressed.jsonl") if "-0-" in case["id"]]
    for case, score in zip(cases, detector.score([case["text"] for case in cases]), strict=True):
        assert (score.p_machine > 0.5) == case["id"].startswith("machine"), case["id"]


def test_human_chinese_is_judged_and_not_accused(detector, shared):
    chinese = [case["text"][:150] for case in read_lines(shared / "cases" / "notices.jsonl") if "chinese" in case["id"]]
    for found in (detector.explain(text, ranks=False) for text in chinese[:3]):
        assert (found.language, found.machine_share, found.disguises) == ("zh", 0, [])
        assert found.verdict != "machine" and found.verdict_fpr is not None
        around = [own.before + own.after for span in found.spans for own in span.neighbours if own.text]
        assert all(count_words(own) <= 24 for own in around)


def test_a_machine_passage_is_found_inside_human_text(detector, shared):
    """The host is a test set's human text, and the passage is model-written."""
    host = next(
        case["text"] for case in read_lines(shared / "cases" / "dressed.jsonl") if case["id"] == "human-0-plain"
    )
    place = host.index(". ", len(host) // 2) + 2
    found = detector.explain(host[:place] + ESSAY + " " + host[place:], ranks=False)
    (passage,) = (passage for passage in found.passages if passage.verdict == "machine")
    assert (passage.start, passage.end) == pytest.approx((place, place + len(ESSAY)), abs=200)
    assert found.mixed and found.verdict != "human"
    assert found.machine_share == pytest.approx(
        len(found.text[passage.start : passage.end].split()) / found.words, 0.02
    )
    assert detector.explain(host, ranks=False).machine_share == 0


def test_the_wheel_runs_the_demo_away_from_the_checkout_and_the_network(detector, tmp_path):
    """`detector` has put the LMs into the cache."""
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT], check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    command = [*offline(), sys.executable, "-m", "pan_detector", "demo"]
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    where = sys.executable, "-c", "from pan_detector.files.places import default_model; print(default_model())"
    found = subprocess.run(where, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout
    assert found == f"{tmp_path}/site/pan_detector/models/default\n"
    rows = read_lines(tmp_path / "demo-output/report/documents.jsonl")
    assert [row["verdict"] for row in rows] == ["machine"] * 3
    assert "A language model wrote every example." in done.stdout
    assert (tmp_path / "demo-output/report/index.html").exists()


def test_a_long_text_is_not_cleared_by_its_human_middle(detector, shared):
    (case,) = read_lines(shared / "cases" / "two-thirds-machine.jsonl")
    for method in "fused", "fast":
        assert replace(detector, _method=method).score([case["text"]])[0].p_machine > 0.5
