"""The wording of made-up findings, on the terminal and in a real browser."""

import json
import re
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from pan_detector.corpora.sources import credited, names
from pan_detector.report.evidence_blocks import blocks
from pan_detector.report.evidence_finding import percent, probability
from pan_detector.report.evidence_page import evidence_page
from pan_detector.report.evidence_phrases import phrases
from pan_detector.report.evidence_pieces import in_whole_words
from pan_detector.report.evidence_text import print_explanation
from pan_detector.text.marks import LeftOut, Span

from .findings import DESKTOP, MARKUP, PHONE, assert_suits_thumbs_and_both_themes, explanation, sheets, span
from .helpers import CASUAL, EXAMPLES, FORMAL
from .test_documents import as_docx

ODD = f"**Urban** b\u0435ekeeping ha\u200bs {MARKUP} \x1b[2J [red]x[/red], and that is how it goes."
TEXT = "\n\n".join(["# A heading", ODD, FORMAL, CASUAL, EXAMPLES["trains-formal"]])


def found(verdicts="-hmhu", **changes):
    disguises = [(TEXT.index(char), TEXT.index(char) + 1) for char in "\u0435\u200b"]
    left_out = [LeftOut(start=0, end=11, reason="heading")]
    return explanation(TEXT, verdicts, **{"disguises": disguises, "left_out": left_out} | changes)


MIXED = found()


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page(has_touch=True)


@pytest.fixture
def show(tab):
    errors = []
    tab.once("pageerror", lambda error: errors.append(error))

    def shown(html, size=DESKTOP):
        tab.goto("about:blank")
        tab.set_viewport_size(size)
        tab.emulate_media(media="null")
        tab.set_content(html)
        return tab

    yield shown
    assert not errors
    assert tab.evaluate("!window.hacked && !document.querySelector('img, .name i, .source b, .by-machine b')")
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.fixture(params=[PHONE, DESKTOP], ids=["phone", "desktop"])
def page(request, show):
    return show(evidence_page({"<i>one</i>": MIXED}), request.param)


def phrases_of(passage):
    own = MIXED.passages[passage]
    return [span for span in phrases(MIXED).spans if own.start <= span.start < own.end]


def assert_shows(page, span):
    rows = page.locator("aside li")
    expect(rows).to_have_count(10)
    for row, n in zip(rows.all_text_contents(), span.neighbours, strict=True):
        author = "A machine (<b>model</b>)" if n.label == "machine" else "A person"
        assert row == f"…{n.before}{n.text}{n.after}…{author} <b>source</b>"
    machines = sum(n.label == "machine" for n in span.neighbours)
    expect(page.locator(".votes")).to_contain_text(f"machines wrote {machines} and people {10 - machines}")
    expect(page.locator(".phrase")).to_be_in_viewport()
    assert page.locator(".chosen").first.evaluate("""part => {
        const box = part.getClientRects()[0];
        return part.contains(document.elementFromPoint(box.x + 2, box.y + 5));
    }"""), "the panel hides the phrase"


def test_the_page_opens_with_the_finding_and_shows_the_users_own_paragraphs(page):
    expect(page.locator("h1")).to_have_text("26% of this text reads as machine-written: one passage.")
    assert page.locator(".text p").all_text_contents() == TEXT.replace("\x1b", "\ufffd").split("\n\n")[1:]
    assert page.locator(".text mark").all_text_contents() == ["\u0435", "\u200b"]
    assert page.locator(".text .machine").all_text_contents() == [FORMAL]
    expect(page.locator(".text h2 .left-out")).to_have_attribute("data-reason", "heading")
    expect(page.locator(".text .human").last).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    assert not re.search(r"(?i)log-odds|P_overall|token|\bspan|threshold|signal|the few", page.inner_text("body"))


def test_the_folded_part_adds_up_and_everything_suits_thumbs_and_both_themes(page):
    page.get_by_text("For specialists").click()
    assert page.locator(".signals :is(td, tfoot th):last-child").all_inner_texts() == [
        "-0.25",
        "+1.50",
        "-0.25",
        "+1.00",
    ]
    assert page.text_content(".ranks") == TEXT.replace("\x1b", "\ufffd")
    expect(page.locator("details")).to_contain_text("For the few.")
    page.locator(".leads button").first.click()
    assert_suits_thumbs_and_both_themes(page)


def test_by_mouse_and_touch(page):
    page.locator(".machine [data-s]").nth(3).tap(position={"x": 2, "y": 5})
    assert_shows(page, phrases_of(1)[3])
    page.get_by_label("Close").tap()
    expect(page.locator("aside")).to_be_hidden()
    for passage in 3, 1:
        page.get_by_text("Next marked passage").dispatch_event("click")
        assert_shows(page, phrases_of(passage)[0])
    page.get_by_label("Next phrase").click()
    assert_shows(page, phrases_of(1)[1])


def test_by_keyboard(page):
    page.get_by_text("Next marked passage").focus()
    for key in "Tab", "Tab", "Enter":  # past the human passage
        page.keyboard.press(key)
    for own in phrases_of(1)[:3]:
        assert_shows(page, own)
        page.keyboard.press("ArrowRight")
    page.keyboard.press("Escape")
    expect(page.locator("aside")).to_be_hidden()
    expect(page.locator(".text .machine")).to_be_focused()


def test_a_single_word_is_no_phrase_and_a_click_on_it_opens_the_one_beside_it(show):
    page = show(evidence_page({"one": MIXED}))
    assert min(len(words.split()) for words in page.locator("[data-s]").all_text_contents()) > 1
    (phrase := page.locator(".machine [data-s]").nth(4)).scroll_into_view_if_needed()
    page.mouse.click(*phrase.evaluate("own => [...own.getClientRects()].map(box => [box.right + 7, box.y + 5]).pop()"))
    assert_shows(page, phrases_of(1)[4])


def test_the_page_leads_with_the_marked_phrases_that_weigh_most(show):
    votes = {"Urban beekeeping": 10, "has emerged as a popular": 9, "way for city residents to reconnect": 1}
    votes |= {"with nature": 6, "supporting": 10, "local ecosystems.": 8, "so we lost the second hive in feb,": 10}
    spans = [span(start := TEXT.index(words), start + len(words), count) for words, count in votes.items()]
    page = show(evidence_page({"one": found(spans=spans)}))
    leads = page.locator(".leads li")
    expect(leads.get_by_role("button")).to_have_text(
        ["“has emerged as a popular”", "“Urban beekeeping”", "“local ecosystems.”"]
    )
    expect(leads.first).to_contain_text(f"Machines wrote 9 of the 10 most similar phrases. …{MARKUP} match")
    expect(page.get_by_text("Of the 5 phrases in the marked passages, 4 are most like machines'")).to_be_visible()
    leads.get_by_role("button").first.click()
    assert_shows(page, spans[1])
    cleared = phrases(found("-hhhh", verdict="human", spans=spans))
    assert [(lead.text, lead.quoted.label) for lead in cleared.leads] == [
        ("way for city residents to reconnect", "human")
    ]


@pytest.mark.parametrize("quoted", [0, 2, 10])
def test_a_neighbour_without_words_is_only_counted_and_one_line_says_why(show, quoted):
    def bare(own):
        rest = [replace(n, text=None, before=None, after=None) for n in own.neighbours[quoted:]]
        return replace(own, neighbours=own.neighbours[:quoted] + rest)

    page = show(evidence_page({"one": found(spans=list(map(bare, MIXED.spans)))}))
    page.locator(".leads button").first.click()
    expect(page.locator(".votes")).to_contain_text("Of the 10 most similar")
    expect(page.locator("aside li")).to_have_count(quoted)
    expect(page.locator(".leads .source")).to_have_count(3 * bool(quoted))
    expect(page.get_by_text("counted but not quoted")).to_have_count(int(quoted < 10))


def test_each_source_is_named_in_plain_words_with_its_credit(show):
    start = TEXT.index(FORMAL)
    page = show(evidence_page({"one": found(spans=[span(start, start + 16, 9, "school-essays")])}))
    expect(page.locator(".leads .source")).to_have_text("School essays (Koike et al. 2024)")
    assert [name for name in names() if credited(name) == name] == []


def test_words_headings_and_tables_appear_as_such(show, read):
    parts = [("heading", "Hives"), ("p", FORMAL), ("table", [["Roof", "Hives"], ["<b>", "2"]]), ("quote", CASUAL)]
    page = show(evidence_page({"a.docx": explanation(read("a.docx", as_docx([*parts, ("code", "x = 1")])))}), PHONE)
    expect(page.locator(".text").get_by_role("heading")).to_have_text("Hives")
    expect(page.locator(".text th")).to_have_text(["Roof", "Hives"])
    expect(page.locator(".text td")).to_have_text(["<b>", "2"])
    expect(page.locator(".text blockquote")).to_have_text(CASUAL)
    expect(page.locator(".text pre")).to_have_text("x = 1")
    assert not re.search(r"[#|`]|---", page.inner_text(".text"))


@given(st.lists(st.sampled_from(["a", "b c", " ", "\n", "\n\n", "\r\n", "# ", "> ", "- ", "|", "\n|-|\n", "```\n"])))
def test_blocks_keep_every_word(parts):
    text = "".join(parts)
    cells = [cell for block in blocks(text) for row in block.rows for cell in row]
    assert all(one.end <= other.start for one, other in pairwise(cells))
    assert re.findall("[abc]", "".join(text[cell.start : cell.end] for cell in cells)) == re.findall("[abc]", text)


def test_the_printed_page_has_the_record_and_no_controls(show):
    page = show(evidence_page({"one": MIXED}, index="../index.html"))
    printed = " ".join(sheets(page))
    for words in "2031-05-06", "pan-detector 9.9.9", "0123456789abcdef", "method fused, thorough yes", "f" * 64:
        assert words in printed
    assert not re.search("All documents|Next marked", printed)


def test_a_pair_stands_side_by_side_and_prints_one_after_the_other(show):
    page = show(evidence_page({"one": MIXED, "two": replace(MIXED, passages=[], machine_share=0)}, 0.9))
    expect(page.locator("h1")).to_contain_text("more likely the second")
    left, right = (text.bounding_box() for text in page.locator(".reading").all())
    assert left["y"] == right["y"]
    page.locator(".machine[data-p]").press("Enter")
    page.locator(".whole").first.press("Enter")
    expect(page.locator("aside:visible")).to_have_count(1)
    assert [("one ·" in sheet) + ("two ·" in sheet) for sheet in sheets(page)].count(1) == 2


OF_VERDICTS = "about 4 in 1,000 human-written texts were wrongly called machine-written. In the genre that fared worst"


@pytest.mark.parametrize(
    ("verdicts", "changes", "sentences"),
    [
        ("-mhmh", {"machine_share": 0.48}, ["48% of this text reads as machine-written: two passages.", "0.731"]),
        ("-hmhh", {"machine_share": 0.001}, ["1% of", "about 2 in 100 human-written documents"]),
        ("-hmhh", {"passage_fpr": None}, ["not been measured how many human-written documents"]),
        ("-hmhh", {"passage_fpr": 0.0}, ["none of the human-written documents", "but it can happen"]),
        (
            "-mmhm",
            {"verdict": "machine", "machine_share": 0.7},
            ["machine-written, with 70% of it marked.", OF_VERDICTS],
        ),
        ("-mmmm", {"verdict": "machine", "machine_share": 1, "p_machine": 1}, ["throughout.", "100%", "0.999"]),
        (
            "-huhh",
            {"verdict": "human"},
            ["human-written, with one passage in doubt.", "(abstract), it was about 5 in 100"],
        ),
        ("-hhhh", {"unjudged_share": 0.35}, ["35% of this text was not judged", "neither clears the author"]),
        ("-hmhh", {"unjudged_share": 0.35}, ["26% of the judged text reads as machine-written"]),
        ("-hhhh", {"notices": ["A signal of Welsh."]}, ["It is unclear", "A signal of Welsh."]),
    ],
)
def test_one_finding_with_one_error_rate_on_the_page_and_the_terminal(verdicts, changes, sentences, show, capsys):
    e = found(verdicts, **changes)
    print_explanation(e, "title")
    printed, page = capsys.readouterr().out, show(evidence_page({"title": e}))
    header, whole = page.inner_text("header"), page.text_content("article")
    for sentence in sentences:
        assert sentence in header
        assert sentence in printed.partition("A heading")[0]
    for shown in printed, whole:
        assert len(re.findall("human-written (?:texts|documents)|[Ff]alse positives", shown)) == 1
        assert not re.search(r"(?<![-+])\b1\.00", shown)
    assert (f"[[machine-written: {FORMAL}]]" in printed) == (verdicts[2] == "m")
    assert "[[not judged, heading: " in printed
    assert "\x1b" not in printed
    assert "f" * 64 in printed


@given(st.floats(0, 1))
def test_no_figure_is_rounded_to_certainty(value):
    assert 0 < float(probability(value)) < 1
    assert (percent(value) == "0%", percent(value) == "100%") == (value == 0, value == 1)


@given(st.text("ab \n", max_size=30), st.sets(st.integers(1, 29)))
def test_spans_never_break_inside_a_word(text, cuts):
    bounds = [0, *sorted(cut for cut in cuts if cut < len(text)), len(text)]
    spans = [Span(start=start, end=end, p=0, r=0, neighbours=[]) for start, end in pairwise(bounds)]
    assert [word for s in in_whole_words(text, spans) for word in text[s.start : s.end].split()] == text.split()


def test_a_long_documents_page_stays_small_and_every_marked_span_keeps_a_neighbour():
    text = "\n\n".join(["Five words in a row. " * 6000] * 2)
    spans = [replace(MIXED.spans[0], start=own.start(), end=own.end()) for own in re.finditer("Five.*?row.", text)]
    half = len(text) // 2
    passages = [replace(MIXED.passages[1], start=0, end=half), replace(MIXED.passages[0], start=half, end=len(text))]
    e = replace(MIXED, text=text, spans=spans, passages=passages, tokens=[], disguises=[], left_out=[])
    html = evidence_page({"thesis": e})
    assert len(html) < 3_000_000
    rows = json.loads(re.search('application/json">(.*?)</script>', html)[1])["spans"]
    assert [len(row) for row in rows] == [3] * 6000 + [2] * 6000
