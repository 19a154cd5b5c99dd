from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pan_detector.robustness import characters
from pan_detector.text.normalise import normalise

from .helpers import CASUAL, ESSAY, FORMAL

odd_texts = st.text() | st.text("ab mrn1l\n*#_`&;-—…ﬁé\u0301\u200b\u0430\u043e\u03bfÂ£\x00\ud800😀“")


@pytest.fixture(scope="module")
def vocabulary(detector):
    return detector._scorer.reader.encoder.vocabulary


@pytest.mark.parametrize(
    ("given_text", "expected"),
    [
        ("## A **bold** start\r\n\r\n- one\n- two", "A bold start one two"),
        ("“Quoted”, it’s   said", '"Quoted", it\'s said'),
        ("It costs Â£5 &amp; more", "It costs £5 & more"),
        ("hid\u200bden and s\u043eme tw\u0456ns in plain words", "hidden and some twins in plain words"),
        ("The rnodel is 1ike a hurnan in rnany ways", "The model is like a human in many ways"),
        ("nul\x00 and \ud800 lone", "nul and lone"),
    ],
)
def test_layout_and_disguise_go(given_text, expected, vocabulary):
    assert normalise(given_text, vocabulary).text == expected


@pytest.mark.parametrize(
    "text",
    [
        "Сегодня хорошая погода, и мы пойдём в парк с собакой.",
        "Σήμερα ο καιρός είναι καλός και θα πάμε στο πάρκο.",
        "Déjà vu: el niño comió açúcar in der Straße.",
        "A modern corner barn burns in 1901, at 10 km from the A1.",
    ],
)
def test_honest_text_stays(text, vocabulary):
    found = normalise(text, vocabulary)
    assert (found.text, found.disguises) == (text, [])


@pytest.mark.parametrize("attack", ["homoglyphs", "zero_width", "spaces", "paragraphs"])
@pytest.mark.parametrize("text", [FORMAL, CASUAL], ids=["formal", "casual"])
def test_these_attacks_are_undone_completely(attack, text, vocabulary):
    disguised = getattr(characters, attack)(text, Random(0))
    assert disguised != text
    assert normalise(disguised, vocabulary).text == normalise(text, vocabulary).text


def test_pans_disguise_is_undone_in_nearly_every_word(vocabulary):
    clean = set(normalise(ESSAY, vocabulary).text.split())
    for seed in range(5):
        words = normalise(characters.unicode_disguise(ESSAY, Random(seed)), vocabulary).text.split()
        assert np.mean([word in clean for word in words]) > 0.97


def test_disguises_point_into_the_original(vocabulary):
    text = "**Some** pl\u0430in wo\u200brds are here"
    assert [text[start:end] for start, end in normalise(text, vocabulary).disguises] == ["\u0430", "\u200b"]


@given(odd_texts)
def test_the_offset_map_is_ordered_and_in_range(vocabulary, text):
    found = normalise(text, vocabulary)
    starts, ends = found.mapped.starts, found.mapped.ends
    assert len(starts) == len(ends) == len(found.text)
    assert ((starts >= 0) & (starts < ends) & (ends <= len(text))).all()
    assert (np.diff(starts) >= 0).all()
    assert (np.diff(ends) >= 0).all()
    assert all(0 <= start < end <= len(text) for start, end in found.disguises)
    assert found.text.encode().decode() == " ".join(found.text.split())


@given(st.text("abc \n\t\u200b*#…"))
def test_each_letter_maps_to_itself(text):
    found = normalise(text)
    letters = [
        (char, text[slice(*found.mapped.origin(i, i + 1))]) for i, char in enumerate(found.text) if char in "abc"
    ]
    assert letters == [(char, char) for char in text if char in "abc"]
