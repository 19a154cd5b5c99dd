"""A scan's index of made-up rows, in a real browser."""

import re
from dataclasses import asdict
from datetime import date

import pytest
from playwright.sync_api import expect

from pan_detector import Document
from pan_detector.report.evidence_page import evidence_page
from pan_detector.report.scan_index import index_page, tally, write_table

from .findings import DESKTOP, PHONE, PROVENANCE, assert_suits_thumbs_and_both_themes, explanation, sheets
from .helpers import FORMAL, read_csv, write


def row_of(name, verdict, share=0.0, **more):
    own = {"status": "ok", "p_machine": 0.5, "words": 100, "notices": ["On all."], "unjudged_share": 0.0} | more
    document = Document(id=name, verdict=verdict, machine_share=share, provenance=PROVENANCE, **own)
    return asdict(document) | {"page": "pages/a.html"}


ROWS = [
    row_of("essay 10", "human", words=1200),
    asdict(Document(id="<img src=x onerror='hacked=1'>", problem="<b>damaged</b>")) | {"page": None},
    row_of("essay 9", "machine", 0.6, words=90),
    row_of("w" * 200, "unsure", 0.001, notices=["On all.", "On one."]),
    row_of("note", "unsure", status="too_short", words=3),
    row_of("essay 11", "machine", 1.0, words=95, p_machine=0.999999),
]


@pytest.fixture
def show(browser, tmp_path):
    page = browser.new_page()

    def shown(rows, size=DESKTOP):
        evidence = evidence_page({"a": explanation(FORMAL)}, index="../index.html")
        write(tmp_path, {"index.html": index_page(rows, "/school/<b>term 1"), "pages/a.html": evidence})
        page.set_viewport_size(size)
        page.goto((tmp_path / "index.html").as_uri())
        return page

    yield shown
    assert page.evaluate("!window.hacked && document.documentElement.scrollWidth <= innerWidth")
    page.close()


def order(page):
    return [[row["id"] for row in ROWS].index(name) for name in page.locator("tbody bdi").all_text_contents()]


def test_the_tally_and_the_table(tmp_path):
    assert list(tally(ROWS).items()) == [
        ("Reads as machine-written", 2),
        ("Has machine passages", 1),
        ("Too short to judge", 1),
        ("Reads as human-written", 1),
        ("Not read", 1),
    ]
    write_table(tmp_path / "a.csv", ROWS)
    last = read_csv(tmp_path / "a.csv")[-1]
    assert (last["p_machine"], last["settings"], last["file_sha256"]) == (
        "0.9999",
        "method fused, thorough yes",
        "f" * 64,
    )


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_it_opens_with_the_strongest_and_sorts_by_keyboard(size, show):
    page = show(ROWS, size)

    def sorted_by(column):
        page.get_by_role("button", name=column).press("Enter")
        return order(page)

    assert order(page) == [5, 2, 3, 4, 0, 1]
    assert sorted_by("Words") == [0, 3, 5, 2, 4, 1]
    assert sorted_by("Words") == [4, 2, 5, 3, 0, 1]
    assert sorted_by("Document") == [1, 2, 0, 5, 4, 3]
    assert sorted_by("Finding") == [5, 2, 3, 4, 0, 1]
    assert [page.get_by_text(words).count() for words in ("On all.", "On one.", "0.999", "<b>damaged")] == [1] * 4
    expect(page.locator("tr", has_text="Too short")).not_to_contain_text("0.500")
    page.get_by_label("SHA-256").check()
    expect(page.get_by_text("f" * 64).first).to_be_visible()
    assert_suits_thumbs_and_both_themes(page)


def test_it_keeps_its_order_on_the_way_back(show):
    page = show(ROWS)
    page.get_by_role("button", name="Words").click()
    chosen = order(page)
    for back in page.go_back, page.get_by_role("link", name="All documents").click:
        page.get_by_role("link", name="essay 9").click()
        page.wait_for_url("**/a.html")
        back()
        page.wait_for_url("**/index.html")
        assert order(page) == chosen != [5, 2, 3, 4, 0, 1]


def test_printed_it_has_whole_names_headings_on_every_sheet_and_the_record(show):
    names = [f"year_9/coursework_final_draft_{i}.docx" for i in range(40)]
    printed = sheets(show([row_of(name, "machine", 1.0) for name in names]))
    with_rows = [sheet for sheet in printed if "coursework" in sheet]
    assert len(with_rows) > 1
    assert all("Document Finding Marked Probability" in sheet for sheet in with_rows)
    assert f"/school/<b>term 1 · {date.today()}" in printed[0]
    assert re.findall(r"year\S+", whole := " ".join(printed)) == names
    assert whole.count("2031-05-06") == whole.count("f" * 64) == 40
    assert all(words in whole for words in ("pan-detector 9.9.9", "0123456789abcdef", "thorough yes"))
