"""What is taken from a file is what its reader sees."""

import base64
import io
import random
import textwrap
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from pan_detector import documents
from pan_detector.documents import columns
from pan_detector.documents.gibberish import is_gibberish
from pan_detector.errors import PanDetectorError
from pan_detector.text import placeholders

from .test_documents import (
    BLOCKS,
    PARAGRAPHS,
    as_docx,
    as_rtf,
    drawn,
    odt_of,
    odt_table,
    pdf_of,
    photographed,
    rewritten,
    scanned,
    zipped,
)

OWN = "The ferry left at six."
OTHER = "Nobody on the island had heard of it."
BOTH, ONLY_OWN = f"{OWN}\n\n{OTHER}", f"{OWN}\n\n[Hidden text: 8 words]"
ESSAY = " ".join(PARAGRAPHS[:2])


def run(text, settings=""):
    return f"<w:r><w:rPr>{settings}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(text, settings="", own=""):
    return f"<w:p><w:pPr>{own}</w:pPr>{run(text, settings)}</w:p>"


def word(body, **parts):
    """After a paragraph of OWN. Each part's name is its relationship's id and type too; one of None is missing."""
    spaces = " ".join(f'xmlns:{prefix}="urn:{prefix}"' for prefix in ("w", "r", "v", "mc", "a"))
    links = "".join(f'<Relationship Id="{name}" Type="urn:r/{name}" Target="{name}.bin"/>' for name in parts)
    members = {
        "word/document.xml": f"<w:document {spaces}><w:body>{paragraph(OWN)}{body}</w:body></w:document>",
        "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>",
    }
    for name, data in parts.items():
        if data is not None:
            members[f"word/{name}.bin"] = f"<w:{name} {spaces}>{data}</w:{name}>" if isinstance(data, str) else data
    return "a.docx", zipped(members)


def odt(body, settings="", **members):
    style = f'<style:style style:family="text" style:name="S"><style:text-properties {settings}/></style:style>'
    return "a.odt", odt_of(f"<text:p>{OWN}</text:p>{body}", style, members)


def rtf(body):
    colours = r"{\colortbl;\red255\green255\blue255;\red0\green0\blue90;}"
    return "a.rtf", rf"{{\rtf1\ansi{colours}{{\stylesheet{{\*\cs9\v Ghost;}}}}\pard {OWN}\par {body}}}".encode()


def html(body, sheet=""):
    return "a.html", f"<style>{sheet}</style><p>{OWN}</p>{body}".encode()


def latex(body, preamble=""):
    return (
        "a.tex",
        f"\\documentclass{{article}}{preamble}\\begin{{document}}{OWN}\n\n{body}\n\\end{{document}}".encode(),
    )


def pdf(stream=b"", annotation=""):
    annotations = f"/Annots[<</Type/Annot/Rect[60 100 400 200]{annotation}>>]" if annotation else ""
    return "a.pdf", pdf_of([drawn(OWN, 60, 400) + stream], page=annotations.encode())


def typeset(text, x=60, top=420, width=78):
    return [drawn(line, x, top - 13 * i) for i, line in enumerate(textwrap.wrap(text, width, break_on_hyphens=False))]


WHITE = '<w:color w:val="FFFFFF"/>'
BOX = f"<w:txbxContent>{paragraph(OTHER)}</w:txbxContent>"
SPAN = f'<text:p><text:span text:style-name="S">{OTHER}</text:span></text:p>'
LINE = drawn(OTHER, 60, 300)
CHUNK = '<w:altChunk r:id="chunk"/>'
ARCHIVED = b"MIME-Version: 1.0\nContent-Type: text/html\nContent-Transfer-Encoding: base64\n\n"
GHOST = (
    f'<w:style w:styleId="A"><w:rPr>{WHITE}</w:rPr></w:style><w:style w:styleId="B"><w:basedOn w:val="A"/></w:style>'
)

SEEN = {
    "Word cell": word(f"<w:tbl><w:tr><w:tc><w:p/></w:tc><w:tc>{paragraph(OTHER)}</w:tc></w:tr></w:tbl>"),
    "Word text box, stored twice": word(
        f"<w:p><w:r><mc:AlternateContent><mc:Choice><v:shape><v:textbox>{BOX}</v:textbox></v:shape></mc:Choice>"
        f"<mc:Fallback><v:shape><v:textbox>{BOX}</v:textbox></v:shape></mc:Fallback></mc:AlternateContent></w:r></w:p>"
    ),
    "Word form field": word(
        '<w:p><w:r><w:fldChar w:fldCharType="begin"/><w:instrText>FORMTEXT</w:instrText>'
        f'<w:fldChar w:fldCharType="separate"/></w:r>{run(OTHER)}<w:r><w:fldChar w:fldCharType="end"/></w:r></w:p>'
    ),
    "Word embedded page": word(CHUNK, chunk=f"<html><p>{OTHER}</p></html>".encode()),
    "Word embedded web archive": word(CHUNK, chunk=ARCHIVED + base64.b64encode(f"<p>{OTHER}</p>".encode())),
    "Word embedded RTF": word(CHUNK, chunk=as_rtf([("p", OTHER)])),
    "Word embedded text": word(CHUNK, chunk=OTHER.encode("utf-16")),
    "Word white on navy": word(paragraph(OTHER, WHITE, '<w:shd w:val="clear" w:fill="000080"/>')),
    "Word deleted paragraph mark": word(paragraph(OTHER[:12], own="<w:rPr><w:del/></w:rPr>") + paragraph(OTHER[12:])),
    "Word dangling relationships": word(
        f'<w:p><w:r><a:blip r:embed="image"/></w:r></w:p>{paragraph(OTHER)}', image=None, styles=None, footnotes=None
    ),
    "OpenDocument cell": odt(odt_table([["", OTHER]])),
    "OpenDocument frame": odt(f"<text:p><draw:frame><draw:text-box>{SPAN}</draw:text-box></draw:frame></text:p>"),
    "OpenDocument white on navy": odt(SPAN, 'fo:color="#ffffff" fo:background-color="#000080"'),
    "RTF cell": rtf(rf"\trowd\cellx1\cellx2\pard\intbl\cell {OTHER}\cell\row"),
    "RTF text box": rtf(rf"{{\shp{{\*\shpinst{{\shptxt {OTHER}\par}}}}{{\shprslt {OTHER}}}}}"),
    "RTF white on navy": rtf(rf"\cf1\highlight2 {OTHER}"),
    "RTF shown again": rtf(rf"\v\v0 {OTHER}"),
    "RTF deleted paragraph mark": rtf(rf"{OTHER[:12]}{{\deleted\par}}{OTHER[12:]}"),
    "HTML cell": html(f"<table><tr><td><td>{OTHER}</table>"),
    "HTML outside paragraphs": html(OTHER),
    "HTML time and label": html(f"<form><time>{OTHER[:13]}</time><label>{OTHER[13:]}</label></form>"),
    "HTML form field": html(f'<textarea id="comments">{OTHER}</textarea>'),
    "HTML white on navy": html(f'<div class="a"><p style="color: white">{OTHER}</p></div>', ".a {background: navy}"),
    "HTML hidden in print": html(f"<div>{OTHER}</div>", "@media print {div {display: none}}"),
    "HTML shown again": html(f"<div><b>{OTHER}</b></div>", "div {visibility: hidden} b {visibility: visible}"),
    "PDF form field": pdf(annotation=f"/Subtype/Widget/FT/Tx/T(a)/V({OTHER})"),
    "PDF typewriter": pdf(annotation=f"/Subtype/FreeText/IT/FreeTextTypeWriter/Contents({OTHER})"),
    "PDF white on black": pdf(b"50 290 400 30 re f 1 g " + LINE),
}
UNSEEN = {
    "Word white": word(paragraph(OTHER, WHITE)),
    "Word nearly white": word(paragraph(OTHER, '<w:color w:val="FAFAF5"/>')),
    "Word tiny": word(paragraph(OTHER, '<w:sz w:val="2"/>')),
    "Word inherited style": word(paragraph(OTHER, own='<w:pStyle w:val="B"/>'), styles=GHOST),
    "Word character style": word(paragraph(OTHER, '<w:rStyle w:val="A"/>'), styles=GHOST),
    "Word comment": word("", comments=f"<w:comment>{paragraph(OTHER)}</w:comment>"),
    "OpenDocument white": odt(SPAN, 'fo:color="#ffffff"'),
    "OpenDocument tiny": odt(SPAN, 'fo:font-size="2pt"'),
    "OpenDocument hidden": odt(SPAN, 'text:display="none"'),
    "OpenDocument comment": odt(f"<text:p><office:annotation>{SPAN}</office:annotation></text:p>"),
    "OpenDocument deleted": odt(f"<text:tracked-changes><text:deletion>{SPAN}</text:deletion></text:tracked-changes>"),
    "RTF hidden": rtf(rf"{{\v {OTHER}}}"),
    "RTF deleted": rtf(rf"\deleted {OTHER}\plain"),
    "RTF white": rtf(rf"\cf1 {OTHER}"),
    "RTF tiny": rtf(rf"\fs2 {OTHER}"),
    "RTF style": rtf(rf"\cs9 {OTHER}"),
    "RTF comment": rtf(rf"{{\*\atnauthor Tutor}}\chatn{{\*\annotation\pard {OTHER}}}"),
    "HTML attribute": html(f"<div hidden><p>{OTHER}</p></div>"),
    "HTML del": html(f"<del>{OTHER}</del>"),
    "HTML inherited": html(f"<div><b>{OTHER}</b></div>", "div {visibility: hidden} b {color: red}"),
    **{
        f"HTML {style}": html(f'<p class="a">{OTHER}</p>', f"p.a {{{style}}}")
        for style in ("display: none", "color: #fff", "font-size: 1px", "opacity: 0", "left: -9999px")
    },
    "HTML comment from Google Docs": html(
        f'<sup><a href="#cmnt1">[a]</a></sup><div><p><a href="#cmnt_ref1">[a]</a><span>{OTHER}</span></p></div>'
    ),
    "PDF white": pdf(b"1 g " + LINE),
    "PDF invisible": pdf(b"3 Tr " + LINE),
    "PDF tiny": pdf(drawn(OTHER, 60, 300, size=1)),
    "PDF covered": pdf(LINE + b"1 g 50 290 400 30 re f"),
    "PDF off the page": pdf(drawn(OTHER, 60, 900)),
    "PDF comment": pdf(annotation=f"/Subtype/Text/Contents({OTHER})"),
    "PDF hidden field": pdf(annotation=f"/Subtype/Widget/F 2/FT/Tx/T(a)/V({OTHER})"),
}


@pytest.mark.parametrize("kind", SEEN)
def test_sentences_are_read_wherever_they_stand(kind, read):
    assert read(*SEEN[kind]) == BOTH


@pytest.mark.parametrize("kind", UNSEEN)
def test_what_no_reader_sees_is_only_counted(kind, read):
    assert read(*UNSEEN[kind]) == ONLY_OWN


def test_strict_ooxml(read):
    old, new = b"http://schemas.openxmlformats.org/", b"http://purl.oclc.org/ooxml/"
    names = b"wordprocessingml/2006/main", b"officeDocument/2006/relationships"
    strict = rewritten(as_docx(BLOCKS), *((old + name, new + name.replace(b"2006/", b"")) for name in names))
    assert read("a.docx", strict) == read("b.docx", as_docx(BLOCKS))


@pytest.mark.parametrize(("page", "encoding"), [(65001, "utf-8"), (1251, "cp1251"), (932, "cp932")])
def test_rtf_code_pages(page, encoding, read):
    escaped = "".join(f"\\'{byte:02x}" for byte in "Паром".encode(encoding))
    assert read("a.rtf", rf"{{\rtf1\ansi\ansicpg{page} {escaped} left.}}".encode()) == "Паром left."


@pytest.mark.parametrize(
    ("degrees", "matrix"), [(90, b"1 0 0 1 0 0"), (90, b"0 .8 -.8 0 500 0"), (270, b"0 -.8 .8 0 0 500")]
)
def test_a_rotated_page(degrees, matrix, read):
    assert read("a.pdf", pdf_of([matrix + b" cm " + b"".join(typeset(ESSAY))], page=b"/Rotate %d" % degrees)) == ESSAY


@pytest.mark.parametrize("count", [2, 3])
def test_columns_that_are_stored_row_by_row(count, read):
    lines = textwrap.wrap(ESSAY, 78 // count - 2, break_on_hyphens=False)
    rows = -(-len(lines) // count)
    order = sorted(range(len(lines)), key=lambda i: i % rows)
    page = b"".join(drawn(lines[i], 60 + 480 // count * (i // rows), 420 - 13 * (i % rows)) for i in order)
    assert read("a.pdf", pdf_of([page])).split() == ESSAY.split()


@settings(max_examples=20)
@given(count=st.integers(1, 3), width=st.integers(28, 50), gutter=st.integers(5, 40))
def test_justified_columns_keep_their_order(count, width, gutter):
    lines = textwrap.wrap(ESSAY, width, break_on_hyphens=False)
    rows = -(-len(lines) // count)
    words = []
    for i, line in enumerate(lines):
        left = (5 * width + gutter) * (i // rows)
        space = 5 + 5 * (width - len(line)) / line.count(" ") if i + 1 < len(lines) else 5
        for text in line.split():
            words.append(columns.Word(text, left, left + 5 * len(text), 13 * (i % rows), 11))
            left += 5 * len(text) + space
    assert " ".join(line.text for line in columns.lines(words)).split() == ESSAY.split()


@cache
def essay_page():
    return pdf_of([b"".join(typeset(ESSAY))])


def png(image):
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


PICTURED = {
    "Word": lambda data: word('<w:p><w:r><a:blip r:embed="image"/></w:r></w:p>', image=data),
    "OpenDocument": lambda data: odt('<text:p><draw:image xlink:href="image"/></text:p>', image=data),
    "RTF": lambda data: rtf(rf"{{\*\shppict{{\pict\pngblip {data.hex()}}}}}"),
    "HTML": lambda data: html(f'<img src="data:image/png;base64,{base64.b64encode(data).decode()}">'),
    "PDF": lambda _: ("a.pdf", pdf_of([drawn(OWN, 60, 400), scanned(essay_page())])),
}


@pytest.mark.parametrize("kind", PICTURED)
def test_a_picture_of_text_is_told_with_its_size(kind, read):
    own, told = read(*PICTURED[kind](png(photographed(essay_page())))).split("\n\n")
    assert own == OWN
    assert 0.5 < int(placeholders.PATTERN.fullmatch(told)["picture"]) / len(ESSAY.split()) < 2


def test_other_pictures_are_not_told(read):
    noise = Image.frombytes("L", (300, 200), random.Random(0).randbytes(60_000))
    for image in noise, Image.effect_mandelbrot((400, 300), (-2, -1, 1, 1), 50):
        assert read(*PICTURED["Word"](png(image))) == OWN


def test_the_text_layer_of_a_scan_is_read(read):
    assert read("a.pdf", pdf_of([scanned(essay_page()) + b"3 Tr " + b"".join(typeset(ESSAY))])) == ESSAY


def test_a_font_that_gives_gibberish_is_refused(read):
    names = " ".join(f"/{'abcdefghijklmnopqrstuvwxyz'[(7 * i + 3) % 26]}" for i in range(26))
    with pytest.raises(PanDetectorError, match="fonts do not give readable text"):
        read("a.pdf", pdf_of([b"".join(typeset(ESSAY))], font=f"/Encoding<</Differences[97 {names}]>>".encode()))


@pytest.mark.parametrize("offset", [-29, 3, 128, 0xF000])
def test_shifted_codes_are_gibberish(offset):
    assert is_gibberish("".join(chr(ord(letter) + offset) for letter in ESSAY), is_guessed=False)


@pytest.mark.parametrize(
    "text",
    [
        "Prom odpłynął o szóstej, a kiedy dotarliśmy na wyspę, deszcz przestał już padać. ",
        "Das Frachtschiff legte um sechs ab, und als wir die Insel erreichten, regnete es nicht mehr. ",
        "Паром ушёл в шесть, и когда мы добрались до острова, дождь уже кончился. ",
        "渡轮六点出发，我们到岛上时雨已经停了。",
        ". . . . . . . . . . . . . . . . ",
    ],
)
def test_other_languages_and_rows_of_dots_are_no_gibberish(text):
    assert not is_gibberish(text * 10, is_guessed=False)


def test_linked_files_come_only_from_the_document_s_folder(read, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "look.css").write_text("div {display: none}")
    for folder in tmp_path, tmp_path / "own":
        (folder / "two.tex").write_text(OTHER)
    assert read("own/a.html", html(f'<link rel="stylesheet" href="look.css"><div>{OTHER}</div>')[1]) == ONLY_OWN
    assert read("own/a.tex", latex(r"\input{two}")[1]) == latex(OTHER + "\n")[1].decode()
    with pytest.raises(PanDetectorError, match=r"includes \.\./two\.tex"):
        read("own/a.tex", latex(r"\input{../two}")[1])


def test_a_latex_file_that_includes_itself(read):
    with pytest.raises(PanDetectorError, match=r"a\.tex includes itself"):
        read("a.tex", rb"Again: \input{a}")


def test_latex_includes_nothing_from_a_comment_or_the_preamble(read):
    name, data = latex(r"% \input{gone}", r"\input{settings}")
    assert read(name, data) == data.decode()


def test_a_picture_of_text_in_latex(read, tmp_path):
    (tmp_path / "page.png").write_bytes(png(photographed(essay_page())))
    assert "[Picture: room for" in read(*latex(r"\includegraphics[width=9cm]{page}"))


MAIL = b"From: a@example.org\nContent-Transfer-Encoding: base64\n\n" + base64.encodebytes(ESSAY.encode())


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.eml", b"Subject: Hello\n\nSee you."), ("mail", MAIL), ("a.bin", bytes(range(128))), ("a.xlsx", b"PK\x03\x04")],
    ids=["mail", "unnamed mail", "binary", "archive"],
)
def test_explain_refuses_what_scan_refuses(name, data, cli, tmp_path):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(PanDetectorError) as refusal:
        documents.read(tmp_path / name)
    assert "".join(str(refusal.value).split()) in "".join(cli("explain", tmp_path / name, status=2).err.split())


def test_explain_takes_text_under_any_other_suffix(tmp_path):
    (tmp_path / "notes.rst").write_text(BOTH)
    assert documents.read_any(tmp_path / "notes.rst") == BOTH
