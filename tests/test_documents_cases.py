"""Every document among the shared cases, from the file to the verdict."""

import re

import pytest

from pan_detector import Detector
from pan_detector.text.prose import prose

from .helpers import read_lines
from .vocabularies import word_list

SET_APART = "quote-style.docx", "table.html", "quoted.md", "fenced.md", "indented.txt", "picture.docx"
HIDING = "white.docx", "hiddenpdf.pdf", "rtfhidden.rtf", "gdocs.html"


@pytest.fixture(scope="module")
def rows(shared):
    files = [path for path in (shared / "cases" / "documents").iterdir() if path.suffix != ".jsonl"]
    return {row.id: row for row in Detector.load(method="fast").scan(files)}


def judged(row):
    return prose(row.text, word_list()).text.lower()


def test_the_cases_from_bug_reports(rows, shared):
    for case in read_lines(shared / "cases" / "documents" / "expected.jsonl"):
        row = rows[case["file"]]
        assert row.verdict != case["verdict_not"], row.id
        if not row.problem:
            text = judged(row)
            assert [phrase for phrase in case["must_contain"] if phrase not in text] == [], row.id
            assert [phrase for phrase in case["must_not_contain"] if phrase.lower() in text] == [], row.id


def test_only_gibberish_is_refused(rows):
    assert [row.id for row in rows.values() if row.problem] == ["garbled.pdf"]
    assert "fonts" in rows["garbled.pdf"].problem


def test_an_essay_that_is_set_apart_is_not_cleared(rows):
    assert [name for name in SET_APART if rows[name].verdict == "human"] == []


def test_the_row_tells_of_hidden_text_and_of_pictures(rows):
    def telling(words):
        return {row.id for row in rows.values() if words in " ".join(row.notices)}

    assert telling("no reader sees") - {"latex.txt"} == set(HIDING)
    assert telling("pictures") == {"picture.docx", "scan.pdf"}


def test_a_scan_s_text_layer_is_judged_like_the_same_essay_in_word(rows):
    assert judged(rows["scan-with-text-layer.pdf"]) == judged(rows["white.docx"])


def test_text_outside_any_paragraph_is_judged(rows, shared):
    page = (shared / "cases" / "documents" / "br-only.html").read_text()
    assert judged(rows["br-only.html"]).split()[:20] == re.sub("<[^>]*>", " ", page).lower().split()[:20]


def test_citations_change_no_finding(rows):
    cited, uncited = rows["cited.txt"], rows["uncited.txt"]
    assert (cited.verdict, cited.p_machine) == (uncited.verdict, pytest.approx(uncited.p_machine))
