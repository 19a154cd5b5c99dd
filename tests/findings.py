"""Made-up findings, and checks of a page, so that tests of the pages need no model."""

import re
from dataclasses import replace

import pypdfium2

from pan_detector.results import Explanation, Provenance
from pan_detector.text.marks import Neighbour, Passage, Span, Token

MARKUP = '<img src=x onerror="window.hacked=1"></script>😀&'
PHONE, DESKTOP = {"width": 320, "height": 568}, {"width": 1280, "height": 800}
PROVENANCE = Provenance(
    date="2031-05-06",
    release="9.9.9",
    model="0123456789abcdef",
    settings={"method": "fused", "thorough": True},
    text_sha256="a" * 64,
    file_sha256="f" * 64,
)
_VERDICTS = {"h": "human", "m": "machine", "u": "unsure"}


def span(start, end, machines, source="<b>source</b>"):
    neighbours = [
        Neighbour(
            label="machine" if i < machines else "human",
            similarity=0.9 - i / 100,
            source=source,
            model="<b>model</b>" if i < machines else "human",
            text=f"match {start} {i}",
            before=f"{MARKUP} ",
            after=" and on",
        )
        for i in range(10)
    ]
    return Span(start=start, end=end, p=machines / 10, r=0.8, neighbours=neighbours)


def explanation(text, verdicts=None, **changes):
    """`verdicts` has a letter for each paragraph, or - for none. Spans have three words and one word in turn."""
    paragraphs = [found.span() for found in re.finditer(r"(?s)\S.*?(?=\s*\n\n|\s*\Z)", text)]
    letters = zip(paragraphs, verdicts or "h" * len(paragraphs), strict=True)
    passages = [Passage(start=a, end=b, p_machine=0.5, verdict=_VERDICTS[v]) for (a, b), v in letters if v != "-"]
    places = [
        found.span(group)
        for own in passages
        for found in re.compile(r"(\S+(?:\s+\S+){0,2})\s*(\S+)?").finditer(text, own.start, own.end)
        for group in (1, 2)
        if found[group]
    ]
    made = Explanation(
        text=text,
        method="fused",
        p_machine=0.731,
        p_overall=1.0,
        verdict="unsure",
        status="ok",
        language="en",
        threshold=0.98,
        contributions={"probe": 1.5, "style": -0.25},
        baseline=-0.25,
        spans=[span(start, end, i % 11) for i, (start, end) in enumerate(places)],
        tokens=[Token(start=start, end=end, rank=7) for start, end in places],
        highlights=[],
        disguises=[],
        notices=[],
        technical_notes=["For the few."],
        words=len(text.split()),
        passages=passages,
        machine_share=0.26 * ("m" in (verdicts or "")),
        mixed=False,
        left_out=[],
        unjudged_share=0.0,
        verdict_fpr=0.004,
        passage_fpr=0.021,
        worst_genre="abstract",
        worst_fpr=0.05,
        provenance=PROVENANCE,
    )
    return replace(made, **changes)


def sheets(page):
    """The text of each printed sheet."""
    return [" ".join(sheet.get_textpage().get_text_range().split()) for sheet in pypdfium2.PdfDocument(page.pdf())]


def assert_suits_thumbs_and_both_themes(page):
    controls = page.locator(":is(button, a, summary, label:has(input), input[type=password]):visible")
    sizes = controls.evaluate_all("all => all.map(own => [own.offsetWidth, own.offsetHeight])")
    assert min(map(min, sizes)) >= 44
    for scheme in "dark", "light":
        page.emulate_media(color_scheme=scheme)
        paper, contrast = page.evaluate(_CONTRAST)
        assert (paper < 0.1) == (scheme == "dark")
        assert contrast >= 4.5


# The page's luminance, and the lowest contrast of any visible text, as WCAG defines them.
_CONTRAST = r"""() => {
    const parts = colour => colour.match(/[\d.]+/g).map(Number);
    const linear = c => c <= 10 ? c / 3295 : ((c / 255 + 0.055) / 1.055) ** 2.4;
    const luminance = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);
    const behind = own => {
        const colour = parts(getComputedStyle(own).backgroundColor);
        return colour.length === 3 ? luminance(colour) : behind(own.parentElement);
    };
    const hasText = own => [...own.childNodes].some(node => node.nodeType === 3 && node.data.trim());
    const all = [...document.body.querySelectorAll("*")];
    const ratios = all.filter(own => own.checkVisibility() && hasText(own)).map(own => {
        const ratio = (luminance(parts(getComputedStyle(own).color)) + 0.05) / (behind(own) + 0.05);
        return Math.max(ratio, 1 / ratio);
    });
    return [behind(document.body), Math.min(...ratios)];
}"""
