"""The evidence that real models give."""

import hashlib
import json
import re
from datetime import date
from itertools import pairwise

import pytest

from pan_detector import Detector, __version__
from pan_detector.report.evidence_finding import wording
from pan_detector.report.evidence_page import evidence_page
from pan_detector.system.progress import checking
from pan_detector.text import language, placeholders
from pan_detector.text.language_names import language_name
from pan_detector.text.words import letters_and_digits

from .helpers import CASUAL, ESSAY, FORMAL, write_lines
from .releases.cases import TEXTS, unpack_tiny
from .test_evidence_page import TEXT


def test_a_format_1_model_says_what_it_cannot_do(tmp_path):
    e = Detector.load(unpack_tiny(tmp_path)).explain(ESSAY * 9, ranks=False)
    assert "cannot point to machine-written passages" in e.notices[0]
    assert re.fullmatch(r"The score rests on \d+ of the text's \d+ words.", e.notices[1])
    assert "Marked as machine-written" not in wording(e).figures
    assert 'data-s="0"' in evidence_page({"old": e})


def test_cautions_are_in_plain_words(tiny_model):
    german = "Die Bienen fliegen im Sommer jeden Morgen über die Dächer der Stadt und kommen erst am Abend zurück."
    found = Detector.load(tiny_model).explain(german, ranks=False)
    assert found.notices[0] == "With only 18 words, this text is too short to judge well."
    assert found.notices[1].startswith("The text seems to be in German, a language that")
    assert found.verdict_fpr is None
    codes = set(language._identifier().nb_classes) - set(language._NEVER)
    assert all(language_name(code).istitle() for code in codes)


def test_a_long_explanation_can_be_stopped_part_way(tiny_model):
    detector, allowed = Detector.load(tiny_model), [None]
    with checking(allowed.pop), pytest.raises(IndexError, match="pop from empty list"):
        detector.explain(ESSAY * 40, ranks=False)


def test_spans_cover_a_long_text_that_reads_as_machine_written(detector):
    text = ESSAY * 5
    found = detector.explain(text, ranks=False)
    assert not found.notices  # so the score rests on every word
    assert wording(found).kind == "machine"
    assert sum(found.contributions.values()) > 0
    assert all(one.end <= other.start for one, other in pairwise(found.spans))
    assert letters_and_digits("".join(text[s.start : s.end] for s in found.spans)) == letters_and_digits(text)


@pytest.mark.parametrize("text", ["", "\u200b", "\ud800 \0 😀", "x" * 5000])
def test_an_odd_text_is_explained(tiny_model, text):
    found = Detector.load(tiny_model).explain(text)
    assert (found.verdict, found.p_machine) == ("unsure", 0.5)
    assert "fewer than 10 words" in evidence_page({"odd": found}).encode().decode()


def test_a_text_of_which_much_was_not_judged_is_not_cleared(tiny_model):
    found = Detector.load(tiny_model).explain(f"{CASUAL} [3]\n\n{placeholders.picture(900)}\n\n<!-- {FORMAL} -->")
    assert (found.verdict != "human", found.unjudged_share > 0.9) == (True, True)
    header, _, rest = evidence_page({"scan": found}).partition("</header>")
    assert [part.reason for part in found.left_out] == ["citation", "picture", "hidden text"]
    assert re.findall('data-reason="(.*?)"', rest) == ["picture", "hidden text"]
    assert "about 900 words in pictures" in header
    assert "that no reader sees" in header
    assert "Nothing here calls for action" not in header


def test_the_command(tiny_model, cli, tmp_path):
    dataset = write_lines(tmp_path / "in.jsonl", [{"id": i, "text1": TEXT, "text2": CASUAL} for i in (1, 2)])
    assert "choose one, as in --id 1" in cli("explain", dataset, status=2).err
    printed = cli("explain", dataset, "--id", 2, "--model", tiny_model).out
    assert "\x1b[2J" not in printed
    assert "[red]x[/red]" in printed
    (tmp_path / "in.txt").write_bytes(TEXT.encode("utf-16"))
    found = json.loads(cli("explain", tmp_path / "in.txt", "--json", "--model", tiny_model).out)
    assert found["p_overall"] == pytest.approx(sum(span["p"] for span in found["spans"]) / len(found["spans"]))
    assert {"label", "similarity", "source", "text"} <= set(found["spans"][0]["neighbours"][0])
    assert found["spans"][0]["start"] >= found["left_out"][0]["end"] >= len("# A heading")
    assert found["spans"][-1]["end"] == len(TEXT)
    record = found["provenance"]
    assert record["file_sha256"] == hashlib.sha256(TEXT.encode("utf-16")).hexdigest()
    assert record["text_sha256"] == hashlib.sha256(TEXT.encode()).hexdigest()
    assert (record["date"], record["release"]) == (str(date.today()), __version__)
    assert record["model"] == Detector.load(tiny_model)._model.checksum
    assert record["settings"]["method"] == "fused"


def test_the_terminal_shows_the_figures_of_the_json(cli, tmp_path):
    (tmp_path / "in.txt").write_text(TEXTS["markdown"])
    command = "explain", tmp_path / "in.txt", "--model", unpack_tiny(tmp_path), "--precision", "fp32"
    found, printed = json.loads(cli(*command, "--json").out), cli(*command).out
    assert 0.1 < found["p_machine"] < 0.4  # so that neither the limits nor P(human) would pass for it
    assert f"Probability of a machine: {found['p_machine']:.3f}" in printed
    assert f"machine needs {found['threshold']:.3f}" in printed


def test_the_rivals_evidence():
    ranked = Detector.load(method="gltr").explain(FORMAL, ranks=False)
    assert "".join(FORMAL[token.start : token.end] for token in ranked.tokens) == FORMAL
    assert re.search('(?s)<details open>.*title="Rank 1"', evidence_page({"text": ranked}))
    text = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
    continued = Detector.load(method="dna-gpt").explain(text)
    longest = max(continued.highlights, key=lambda run: run.value)
    assert f'">{text[longest.start : longest.end]}</span>' in evidence_page({"text": continued}).split("<details")[1]
    assert longest.start >= text.index("nine")
    assert text[longest.start : longest.end] in longest.note
