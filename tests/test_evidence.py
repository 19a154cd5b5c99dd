import json
import re
from dataclasses import replace
from itertools import pairwise

import pypdfium2
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from pan_detector import Detector
from pan_detector.corpora.local import remember
from pan_detector.pan.combine import logit
from pan_detector.report.evidence_finding import finding
from pan_detector.report.evidence_page import evidence_page
from pan_detector.report.evidence_pieces import in_whole_words
from pan_detector.report.evidence_text import print_explanation
from pan_detector.text import placeholders
from pan_detector.text.marks import Passage, Span
from pan_detector.text.words import letters_and_digits

from .conftest import status_of
from .format1.cases import TEXTS, unpack_tiny
from .helpers import CASUAL, ESSAY, EXAMPLES, FORMAL, synthetic_corpus, write_lines

MARKUP = '<img src=x onerror="window.hacked=1"></script>😀&'
ODD = f"**Urban** b\u0435ekeeping ha\u200bs {MARKUP} \x1b[2J [red]x[/red], and that is how it goes."
TEXT = "\n\n".join(["# A heading", ODD, FORMAL, CASUAL, EXAMPLES["trains-formal"]])


@pytest.fixture(scope="module")
def explanation(tiny_preset, tmp_path_factory):
    """From a datastore whose every passage holds markup."""
    folder = tmp_path_factory.mktemp("markup")
    lines = [
        {**line, "text": f" {MARKUP} ".join(line["text"].split(" ", 40)[::4]), "source": "<b>source</b>"}
        for line in synthetic_corpus(12)
    ]
    data = write_lines(folder / "data.jsonl", lines)
    preset = yaml.safe_load(tiny_preset.read_text())
    preset["spans"]["index"] = "exact"
    (folder / "preset.yml").write_text(yaml.safe_dump(preset))
    assert status_of("train", data, "--out", folder / "model", "--preset", folder / "preset.yml") == 0
    return Detector.load(folder / "model").explain(TEXT)


def with_passages(e, *verdicts, **changes):
    """One passage for each paragraph."""
    starts = [0, *(found.end() for found in re.finditer("\n\n", e.text))]
    ends = [*(start - 2 for start in starts[1:]), len(e.text)]
    found = zip(starts, ends, verdicts, strict=True)
    passages = [Passage(start=start, end=end, p_machine=0.5, verdict=verdict) for start, end, verdict in found]
    return replace(e, passages=passages, **changes)


@pytest.fixture(scope="module")
def mixed(explanation):
    changes = {"verdict": "unsure", "machine_share": 0.26, "passage_fpr": 0.021, "verdict_fpr": 0.004}
    return with_passages(explanation, "human", "human", "machine", "human", "unsure", **changes)


@pytest.fixture(params=[360, 1280], ids=["phone", "desktop"])
def page(request, browser, mixed):
    page = browser.new_page(viewport={"width": request.param, "height": 800}, has_touch=True)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.set_content(evidence_page({"<i>one</i>": mixed}))
    yield page
    assert not errors
    assert page.evaluate("!window.hacked && !document.querySelector('img, .name i, li .quiet b')")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.close()


def spans_of(e, passage):
    own = e.passages[passage]
    return [span for span in in_whole_words(e.text, e.spans) if span.start < own.end and span.end > own.start]


def assert_shows(page, span):
    rows = page.locator("aside li")
    expect(rows).to_have_count(10)
    for row, n in zip(rows.all_text_contents(), span.neighbours, strict=True):
        assert row.startswith("A machine" if n.label == "machine" else "A person")
        assert f"<b>source</b> · similarity\xa0{n.similarity:.2f}…{n.before}{n.text}{n.after}" in row
    machines = sum(n.label == "machine" for n in span.neighbours)
    expect(page.locator(".votes")).to_contain_text(f"machines wrote {machines} and people {10 - machines}")
    expect(page.locator(".phrase")).to_be_in_viewport()
    chosen = page.locator(".chosen").first
    assert chosen.evaluate("""part => {
        const box = part.getClientRects()[0];
        return part.contains(document.elementFromPoint(box.x + 2, box.y + 5));
    }"""), "the panel hides the phrase"


def test_the_page_opens_with_the_finding_and_shows_the_users_own_paragraphs(page):
    expect(page.locator("h1")).to_have_text("About a quarter of this text reads as machine-written: one passage.")
    expect(page.locator("header")).to_contain_text("about 2 in 100 human-written documents")
    assert page.locator(".text p").all_text_contents() == TEXT.replace("\x1b", "\ufffd").split("\n\n")
    assert page.locator(".text mark").all_text_contents() == ["\u0435", "\u200b"]
    assert page.locator(".text .machine").all_text_contents() == [FORMAL]
    expect(page.locator(".text .left-out").first).to_have_attribute("data-reason", "heading")
    expect(page.locator(".text .human").last).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    assert not re.search(r"(?i)log-odds|P_overall|P\(|token|\bspan|threshold|signal", page.inner_text("body"))


def test_the_folded_part_adds_up(page, mixed):
    page.get_by_text("For specialists").click()
    pushes = list(map(float, page.locator(".signals td:last-child").all_inner_texts()))
    total = float(page.inner_text(".signals tfoot th:last-child"))
    assert total == pytest.approx(logit(mixed.p_machine), abs=0.006)
    assert sum(pushes) == pytest.approx(total, abs=0.005 * (len(pushes) + 1))
    assert page.text_content(".ranks") == TEXT.replace("\x1b", "\ufffd")
    expect(page.locator("[title^=Rank]").first).to_be_visible()


def test_by_mouse_and_touch(page, mixed):
    page.locator(".machine [data-s]").nth(3).tap(position={"x": 2, "y": 5})
    number = int(page.locator(".chosen").first.get_attribute("data-s"))
    span = in_whole_words(TEXT, mixed.spans)[number]
    assert span in spans_of(mixed, 2)
    assert_shows(page, span)
    page.get_by_label("Close").tap()
    expect(page.locator("aside")).to_be_hidden()
    for passage in 4, 2:
        page.get_by_text("Next marked passage").dispatch_event("click")
        assert_shows(page, spans_of(mixed, passage)[0])
    page.get_by_label("Next phrase").click()
    assert_shows(page, spans_of(mixed, 2)[1])


def test_by_keyboard(page, mixed):
    for key in "Tab", "Tab", "Tab", "Enter":  # past the button and the human passage
        page.keyboard.press(key)
    for span in spans_of(mixed, 2)[:3]:
        assert_shows(page, span)
        page.keyboard.press("ArrowRight")
    page.keyboard.press("Escape")
    expect(page.locator("aside")).to_be_hidden()
    expect(page.locator(".text .machine")).to_be_focused()


def test_a_pair_stands_side_by_side_and_prints_one_after_the_other(page, mixed):
    page.goto("about:blank")
    page.set_content(evidence_page({"one": mixed, "two": replace(mixed, passages=[])}, 0.9))
    expect(page.locator("h1")).to_contain_text("more likely the second")
    left, right = (article.bounding_box() for article in page.locator("article").all())
    assert (left["y"] == right["y"]) == (page.viewport_size["width"] > 1000)
    page.locator(".machine[data-p]").press("Enter")
    page.locator(".whole").first.press("Enter")
    expect(page.locator("aside:visible")).to_have_count(1)
    controls = page.locator("aside:visible, button:visible, summary:visible")
    page.emulate_media(media="print")
    expect(controls).to_have_count(0)
    expect(page.locator(".text .machine")).to_have_css("text-decoration-line", "underline")
    assert len(pypdfium2.PdfDocument(page.pdf())) >= 2


@pytest.mark.parametrize(
    ("verdicts", "changes", "sentences"),
    [
        ("hmhmh", {"machine_share": 0.48}, ["About half of this text reads as machine-written: two passages."]),
        ("hhmhh", {"machine_share": 0.01}, ["A small part of", "about 2 in 100 human-written documents"]),
        ("hhmhh", {"passage_fpr": None}, ["not been measured for this model how many human-written documents"]),
        ("hhmhh", {"passage_fpr": 0.0}, ["none of the human-written documents", "but it can happen"]),
        ("hhmhh", {"verdict": "machine"}, ["about 2 in 100", "about 4 in 1,000"]),
        ("hhuhh", {"verdict": "machine"}, ["though no one passage does", "about 4 in 1,000 human-written texts"]),
        ("hhuhh", {"verdict": "human"}, ["reads as human-written, with one passage in doubt.", "not proof"]),
        ("hhhhh", {}, ["It is unclear"]),
        ("hhhhh", {"unjudged_share": 0.35}, ["About a third of this text was not judged", "neither clears the author"]),
        ("hhmhh", {"unjudged_share": 0.35}, ["About a quarter of the judged text reads as machine-written"]),
        ("hhhhh", {"notices": ["It seems to be Welsh."]}, ["It seems to be Welsh."]),
    ],
)
def test_the_finding_on_the_page_and_the_terminal(mixed, verdicts, changes, sentences, capsys):
    e = with_passages(mixed, *({"h": "human", "m": "machine", "u": "unsure"}[letter] for letter in verdicts), **changes)
    print_explanation(e, "title")
    printed, header = capsys.readouterr().out, evidence_page({"title": e}).partition("</header>")[0]
    for sentence in sentences:
        assert sentence in header
        assert sentence in printed.partition("A heading")[0]
    assert (f"[[machine-written: {FORMAL}]]" in printed) == (verdicts[2] == "m")
    assert "[[not judged, heading: " in printed


def test_a_format_1_model_says_what_it_cannot_do(tmp_path):
    e = Detector.load(unpack_tiny(tmp_path)).explain(ESSAY * 3, ranks=False)
    found = finding(e)
    assert "cannot point to machine-written passages" in found.cautions[-2]
    assert re.fullmatch(r"The score rests on \d+ of the text's \d+ words.", found.cautions[-1])
    assert "had a passage" not in found.reliability
    assert 'data-s="0"' in evidence_page({"old": e})


@given(st.text("ab \n", max_size=30), st.sets(st.integers(1, 29)))
def test_spans_never_break_inside_a_word(text, cuts):
    bounds = [0, *sorted(cut for cut in cuts if cut < len(text)), len(text)]
    spans = [Span(start=start, end=end, p=0, r=0, neighbours=[]) for start, end in pairwise(bounds)]
    assert [word for s in in_whole_words(text, spans) for word in text[s.start : s.end].split()] == text.split()


def test_a_long_documents_page_stays_small_and_every_marked_span_keeps_a_neighbour(mixed):
    text = "Five words in a row. " * 20_000
    spans = [replace(mixed.spans[0], start=start, end=start + 20) for start in range(0, len(text), 21)]
    half = len(text) // 2
    passages = [replace(mixed.passages[2], start=0, end=half), replace(mixed.passages[0], start=half, end=len(text))]
    e = replace(mixed, text=text, spans=spans, passages=passages, tokens=[], disguises=[], left_out=[])
    html = evidence_page({"thesis": e})
    assert len(html) < 5_000_000
    rows = json.loads(re.search('application/json">(.*?)</script>', html)[1])["spans"]
    assert [len(row) for row in rows] == [3] * 10_000 + [2] * 10_000


def test_spans_cover_a_long_text_and_the_probability_is_predicts(detector):
    text = ESSAY * 5
    found = detector.explain(text, ranks=False)
    assert found.p_machine == detector.score([text])[0].p_machine
    assert finding(found).kind == "machine"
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


def test_quotes_appear_once_the_corpus_is_there(detector, tmp_path, monkeypatch):
    monkeypatch.setenv("PAN_DETECTOR_CACHE", str(tmp_path))
    without = detector.explain(FORMAL, ranks=False)
    assert {neighbour.text for span in without.spans for neighbour in span.neighbours} == {None}
    ids = {passage.digest for passage in detector._model.signals["exagpt"].store.texts}
    remember(write_lines(tmp_path / "corpus.jsonl", [{"id": name, "text": "quoted " * 900} for name in ids]))
    with_quotes = detector.explain(FORMAL[:40], ranks=False)
    assert any("quoted" in (n.text or "") for span in with_quotes.spans for n in span.neighbours)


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


def test_the_terminal_shows_the_figures_of_the_json(cli, tmp_path):
    (tmp_path / "in.txt").write_text(TEXTS["markdown"])
    command = "explain", tmp_path / "in.txt", "--model", unpack_tiny(tmp_path), "--precision", "fp32"
    found, printed = json.loads(cli(*command, "--json").out), cli(*command).out
    assert 0.1 < found["p_machine"] < 0.4  # so that neither the limits nor P(human) would pass for it
    assert f"P(machine) = {found['p_machine']:.3f}" in printed
    assert f"false positives: {found['threshold']:.3f}" in printed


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
