import re
import textwrap
from random import Random

import pytest

from pan_detector.text.normalise import normalise

from .test_prose import BODY, PLAIN, left_out, read

CITATIONS = [
    " (Okafor, 2011)",
    " (Okafor 2011)",
    " (Okafor, 2011a, 2011b)",
    " (Okafor & Tanaka, 2014, pp. 12–15)",
    " (Okafor, Tanaka, and de Souza 2014, 112-13)",
    " (Lindqvist et al., 2019; O’Neill, n.d.; van der Berg, in press)",
    " (see, e.g., Müller-Ruiz, 1998, p.4)",
    " (Tanaka 2014: 45)",
    " (Okafor, 2011, Tanaka, 2014)",
    " (Okafor, 2011; 2013)",
    " (Okafor, 1911/2011, Chapter 3)",
    " (Harbour Board of the North [HBN], 2020)",
    " (Department for Rivers, 2018, para. 7)",
    " (Tanaka, 1950, as cited in Okafor, 2011)",
    " (N. Okafor, personal communication, May 4, 2021)",
    " (Lindqvist *et al.*, 2019)",
    " (“Tides of the North,” 2020)",
    " (Okafor 45)",
    " (Okafor and Tanaka 45–47)",
    " (Lindqvist et al. 9; Tanaka 112)",
    " (qtd. in Okafor 45)",
    " (Okafor, *Ports* 45)",
    " (“Tides” 3)",
    " (Okafor, p. 45)",
    " (pp. 4-5)",
    " (ibid., 12)",
    " [Okafor, 2011]",
    " [3]",
    " [3, 5–7]",
    " [3], [4]",
    " [3]–[6]",
    " [3][12]",
    " [3, p. 12]",
    " [@okafor2011, p. 3]",
    "[^3]",
    "¹²",
    "⁴,⁵",
    "¹⁻³",
    "<sup>14</sup>",
    '<sup class="reference"><a href="#note-4">[4]</a></sup>',
    " [[2]](https://example.org/a)",
    "【4:0†source】",
]
HONEST = [
    "The wall (built in 1850) still stands (see Figure 2), as does the mill (Table 3).",
    "We met twice (May 2020) and again (Spring 2021), but never after that (March 3, 2022).",
    "Nia Okafor (1911–1987) founded the Harbour Board (HB) in Leith (Scotland).",
    "The Treaty of Leith (1560) ended the siege, and her novel Slack Water (1998) tells of it.",
    "Slack Water (1998) is a film about a ferry, and its sequel (2003) was worse.",
    "You need (1) a boat, (2) a map and (3) forty (40) days, as in equation (3).",
    "Per (23), a pilot, left from the far end of the station (Platform 9).",
    "Take x[1] from the interval [1, 5], or from [0, 1], as he [the pilot] said [sic].",
    "It covers 40 km² or 10⁸ m², so that x² + y² = (a + b)² for ¹⁴C and Ca²⁺.",
    "The effect was small (p < .05; n = 2011) and came late (about 2020, I think).",
]


@pytest.mark.parametrize("citation", CITATIONS)
def test_a_citation_leaves_no_trace(citation):
    text = BODY.replace("stopped", "stopped" + citation)
    assert read(text).text == BODY
    assert [(part.strip(), reason) for part, reason in left_out(text)] == [(citation.strip(), "citation")]


@pytest.mark.parametrize(
    ("cited", "clean"),
    [
        ("Okafor (2011) doubts it, unlike Tanaka et al. (2014).", "Okafor doubts it, unlike Tanaka et al."),
        ("In Okafor and Tanaka's (2014, p. 3) view it sank.", "In Okafor and Tanaka's view it sank."),
        ("The Harbour Board (2020) reports a loss.", "The Harbour Board reports a loss."),
        ("According to the Harbour Board (2020), it sank.", "According to the Harbour Board, it sank."),
        ('She calls it "a slow ruin" (45).', 'She calls it "a slow ruin".'),
        ("It sank. (Okafor, 2011) Nobody drowned.[4] We left.", "It sank. Nobody drowned. We left."),
        ("Few came back (about 40%; Okafor, 2011; Tanaka, 2014).", "Few came back (about 40%)."),
        ("It sank (Brown 12). It rose (Green 3). It sank (Brown).", "It sank. It rose. It sank."),
        ("It sank (1). It rose again (2,3).", "It sank. It rose again."),
        ("The port declined.12 The town followed.13,14", "The port declined. The town followed."),
        ("It sank(Okafor, 2011)and rose.² We left.³", "It sank and rose. We left."),
    ],
)
def test_the_sentence_closes_around_it(cited, clean):
    assert read(f"{BODY} {cited}").text == f"{BODY} {clean}"


@pytest.mark.parametrize("text", HONEST)
def test_honest_brackets_and_powers_stay(text):
    assert read(text).text == normalise(text).text


@pytest.mark.parametrize("seed", range(40))
def test_a_cited_text_reads_as_the_clean_one(seed):
    rng, plain = Random(seed), PLAIN[seed % len(PLAIN)]
    text = re.sub(r"(?<=[a-z]{3})(?=[.,] )", lambda _: rng.choice(["", rng.choice(CITATIONS)]), plain)
    if seed % 2 and "<" not in text:
        text = textwrap.fill(text, rng.randint(50, 90), break_long_words=False, break_on_hyphens=False)
    assert read(text).text == plain


def test_the_cited_case(shared):
    cited, clean = ((shared / "cases" / "documents" / name).read_text() for name in ("cited.txt", "uncited.txt"))
    assert read(cited).text == read(clean).text == clean
