from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pan_detector.robustness import characters
from pan_detector.text.normalise import normalise
from pan_detector.text.prose import prose

from .dress import CODE, DRESSES, QUOTED
from .helpers import CASUAL, ESSAY, EXAMPLES, FORMAL, read_lines
from .vocabularies import word_list

PLAIN = [normalise(text).text for text in (FORMAL, CASUAL, *ESSAY.split("\n\n")[1:3])]
BODY = "The ferry left at six, and by the time we reached the island the rain had stopped. Nobody was waiting for us."

STILL_PROSE = {
    "list": "Here are a few things to try first:\n\n1. **Restart the router**: unplug it for a minute\n"
    "2. **Check the cables**\n   - Look for loose plugs\n   - Swap in a spare\n3. Move closer\n\n"
    "    Walls weaken the signal more than you would think, so try the same room first.\n\n- Cheap\n- Quick\n- Safe",
    "numbered": "1. Slow replies to letters from tenants, which leaves small repairs undone for months\n"
    "2. Too little money for the Housing Office in 2019\n3. No record of who was promised what\n\n" + BODY,
    "mail": f"Hi Per,\n\nQuick question\nabout Friday. {BODY}\n\nBest regards,\nNia Okafor\nHarbour Office",
    "poem": "The tide goes out without a word\nAnd leaves its letters on the sand\nNo gull has ever read them\n\n"
    "The tide comes in\nAnd takes them back\n\nThe tide comes in\nAnd takes them back\nAs I would, if I could.",
    "rhyme": "In morning light,\nThe roofs are white,\nThe street is still,\nBelow the hill,\nAnd all is well tonight.",
    "dialogue": f'"Ready?"\n\n"No."\n\nShe said:\n\n"Yes, Sam. We met in 2019."\n\n"..."\n\n"Fine"\n\n{BODY}',
    "chat": "Ana: are you coming\nPer: Yes\nAna: when\nPer: In 5\nAna: Good, as the others have left.\nPer: OK",
    "play": "ANA\nWho left the gate open?\n\nPER\nNot I.\n\nANA\nIt was the goat.\n\nPER\nIt was.\n\nANA\nAgain.\n\n"
    "PER\nIt is a clever goat, and it has had a lot of time to think about that gate.",
    "learner": "i think school should start later\n\nbecause student are tired in morning and they cant focus good\n"
    "also my brother he wake up at 5\n\nthats why i agree",
    "indented": f"{BODY}\n\t{QUOTED}\n\t{BODY}",
    "indented apart": f"    {BODY}\n\n    {QUOTED}\n\n    {BODY}",
    "citing": "Okafor, N. argued that the port had declined by 1850, and Tanaka, on p. 12, agreed.\n\n"
    "However, J. Lindqvist has shown in 2019 that the records were incomplete.",
    "chinese": "我们早上六点坐船出发,到岛上的时候雨已经停了。\n\n码头上没有人等我们,只有3只猫和2条狗。\n\n"
    "后来我们走了很远的路。",
    "shouting": f"I told them NO WAY, NOT AGAIN!!!!!!!! and the BBC and NASA agreed.......... {BODY}",
    "dashes": f"Both pre- and post-war maps show it- though one is torn- and a third- the oldest- does not. {BODY}",
}


def read(text):
    return prose(text, word_list())


def left_out(text):
    return [(text[start:end], reason) for start, end, reason in read(text).left_out]


@pytest.mark.parametrize("dress", DRESSES)
def test_a_dressed_text_reads_as_the_plain_one(dress):
    exact = []
    for seed in range(24):
        plain = PLAIN[seed % len(PLAIN)]
        if dress == "quotation":  # which must be the smaller part
            plain = f"{plain} {BODY} {PLAIN[0]}"
        found = read(DRESSES[dress](plain, Random(seed))).text
        exact.append(found.lower() == plain.lower() if "capitals" in dress else found == plain)
    assert np.mean(exact) >= 0.9


def test_the_dressed_cases(shared):
    cases = {case["id"]: case for case in read_lines(shared / "cases" / "dressed.jsonl")}
    for name, case in cases.items():
        plain = read(cases[name.removesuffix(case["source"]) + "plain"]["text"]).text.replace("-", "").split()
        found = read(case["text"]).text.replace("-", "").split()
        same = np.mean([a == b for a, b in zip(plain, found, strict=True)])
        assert same >= (0.95 if case["source"] == "capitals" else 1), name


@pytest.mark.parametrize("name", STILL_PROSE)
def test_unusual_prose_stays(name):
    text = STILL_PROSE[name]
    assert left_out(text) == []
    assert read(text).text == normalise(text).text


@pytest.mark.parametrize("text", [*EXAMPLES.values(), *STILL_PROSE.values()], ids=[*EXAMPLES, *STILL_PROSE])
def test_a_normalised_text_is_unchanged(text):
    line = normalise(text).text
    assert read(line).text == line


@pytest.mark.parametrize("attack", ["unicode_disguise", "homoglyphs", "zero_width", "spaces", "paragraphs", "case"])
def test_a_disguised_text_is_prose(attack):
    for seed, plain in enumerate(PLAIN * 3):
        text = getattr(characters, attack)(plain, Random(seed))
        found, whole = read(text), normalise(text, word_list())
        assert (found.text, found.disguises, found.left_out) == (whole.text, whole.disguises, [])


def test_each_part_has_its_reason():
    parts = [
        ("---\ntitle: Tides\n---", "front matter"),
        ("The Tides of the North\nNia Okafor\nMay 2021", "title page"),
        ("Ports ........ 2\nShips ........ 7", "table of contents"),
        ("## Ports", "heading"),
        (BODY, None),
        (f"> {QUOTED}", "block quotation"),
        (CODE[1], "code"),
        (BODY, None),
        ("port\tships\tyear\nLeith\t12\t1850", "table"),
        ("* * * * *", "symbols"),
        ("Page 2 of 3", "page number"),
        (BODY, None),
        (
            "Okafor, N. (2011). Ports. Coastal Studies, 4(1), 1-9.\nTanaka, R. (2014). Ships. Leeds: Quay.",
            "reference list",
        ),
    ]
    text = "\n\n".join(part for part, _ in parts)
    assert left_out(text) == [part for part in parts if part[1]]
    assert read(text).text == " ".join([BODY] * 3)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"# Maps\n\n> {QUOTED}\n\nI agree.", f"{QUOTED} I agree."),
        (f"{'=' * 99}\n```\n{BODY}\n```", BODY),
        (f"```\n{BODY}\n\n{BODY}", f"{BODY} {BODY}"),
        (f"<!-- {BODY}", f"<! - {BODY}"),
    ],
)
def test_what_would_be_left_out_is_read_if_nothing_else_is_there(text, expected):
    assert read(text).text == expected


@pytest.mark.parametrize(
    ("broken", "mended"),
    [
        ("an unprec-\nedented ﬂood", "an unprecedented flood"),
        ("a well-\nknown, long-\r\nterm plan", "a well-known, long-term plan"),
        ("a soft hy\xad\nphen", "a soft hyphen"),
        ("the anti-\nAmerican 10-\nyear plan", "the anti-American 10-year plan"),
        ("both pre-\nand post-war", "both pre- and post-war"),
        ("an e-mail, and one more e-\nmail", "an e-mail, and one more e-mail"),
        ("the gov- ernment made a diffi- cult deci- sion", "the government made a difficult decision"),
        ("我们早上坐船\n出发", "我们早上坐船出发"),
    ],
)
def test_broken_words_are_joined(broken, mended):
    assert read(broken).text == mended


def test_capitals_keep_names_and_acronyms():
    text = "On Friday I met Mr. Smith of NASA in New Zealand. However, he didn't stay, as the U.S. team was a day late."
    assert read(text.upper()).text == text
    assert read(f"{BODY}\n\n{text.upper()}\n\n{BODY}").text == f"{BODY} {text} {BODY}"


scraps = [
    *(line + "\n" for line in "\n".join(CODE).splitlines()[::3]),
    BODY,
    BODY.upper(),
    "\n",
    "\n\n",
    " ",
    "\t",
    "\r",
]
scraps += [
    "> ",
    "# ",
    "```",
    "<!--",
    "-->",
    "<pre>",
    "</pre>",
    "*" * 20,
    "| a | b |\n",
    "12\n",
    "Title Page\n",
    "ex-\n",
]
scraps += [
    "Okafor, N. (2011). Ports.\n",
    "ﬁ",
    "ß",
    "İ",
    "\u200b",
    "\xad\n",
    "\u0430",
    "中",
    "\ud800",
    "- ",
    "---\n",
    "a: b\n",
    "|",
    "<table><td>",
    "</table>",
    "<del>",
    "\\section{",
    "}",
    "%",
    "\\",
    "\\begin{tabular}",
    "{\\color{white}",
    "</del>",
    "00:00:01,000 --> 00:00:02,000\n",
    "0:01\n",
    "\n[a]",
    "[Picture: room for about 9 words]",
]


@given(st.lists(st.sampled_from(scraps) | st.text(max_size=3), max_size=30).map("".join))
def test_ranges_are_ordered_and_nothing_left_out_is_read(text):
    found = read(text)
    starts, ends = found.mapped.starts, found.mapped.ends
    assert len(starts) == len(ends) == len(found.text)
    assert ((starts >= 0) & (starts < ends) & (ends <= len(text))).all()
    assert (np.diff(starts) >= 0).all()
    edges = [edge for start, end, _ in found.left_out for edge in (start, end)]
    assert edges == sorted(edges)
    letters = starts[[char.isalnum() for char in found.text]] if found.text else starts
    assert not any(((start <= letters) & (letters < end)).any() for start, end, _ in found.left_out)
    assert 0 <= found.unjudged_share <= 1
