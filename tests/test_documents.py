import io
import re
import textwrap
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from html import escape

import docx
import pypdfium2
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from pan_detector import documents
from pan_detector.documents import limits
from pan_detector.errors import PanDetectorError
from pan_detector.text.normalise import normalise
from pan_detector.text.prose import prose

from .dress import QUOTED
from .helpers import CASUAL, ESSAY, FORMAL
from .vocabularies import word_list

PARAGRAPHS = [normalise(text).text for text in (*ESSAY.split("\n\n"), FORMAL, CASUAL) if len(text) > 200]
PARAGRAPHS.append("The café on the quay charged £4 for “tea”, and didn’t say why {or when} it had <last> made any.")
ROWS = [["Site", "Depth", "State"], ["North quay", "3.5", "dry"], ["Mill", "0.8", "partly flooded"]]
CODE = "total = 0\nfor row in rows:\n    total += row[1]"
BLOCKS = [
    ("heading", "What the harbour records tell us"),
    ("p", PARAGRAPHS[0]),
    ("quote", QUOTED),
    ("p", PARAGRAPHS[1]),
    ("table", ROWS),
    ("heading", "A second look"),
    *(("p", text) for text in PARAGRAPHS[2:-1]),
    ("code", CODE),
    ("p", PARAGRAPHS[-1]),
]
HEAD = "Northfield Working Papers"


def as_txt(blocks):
    forms = {"quote": lambda text: textwrap.indent(textwrap.fill(text), "    "), "p": textwrap.fill}
    forms["table"] = lambda rows: "\n".join(map("\t".join, rows))
    return "\n\n".join(forms.get(kind, str)(text) for kind, text in blocks).replace("\n", "\r\n").encode("utf-16")


def as_md(blocks):
    forms = {"heading": "## {}".format, "quote": "> {}".format, "code": "```python\n{}\n```".format, "p": str}
    forms["table"] = lambda rows: "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return "\n\n".join(forms[kind](text) for kind, text in blocks).encode()


def as_html(blocks):
    forms = {"heading": "<h2>{}</h2>", "quote": "<blockquote><p>{}</p></blockquote>", "p": "<p>{}</p>"}
    forms["code"] = "<pre><code>{}</code></pre>"
    table = "<table>" + "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in ROWS) + "</table>"
    body = "\n".join(table if kind == "table" else forms[kind].format(escape(text)) for kind, text in blocks)
    body = body.replace(" the ", " <em>the</em>\n  ", 5).replace(" and ", ' <a href="/and">and</a> ', 5)
    return (
        f"<!doctype html><html><head><title>{HEAD}</title><script>var seen = 1;</script></head><body>"
        f'<nav><a href="/">Home</a> <a href="/news">Read all of the news that we have published this week.</a></nav>'
        f"<article>{body}</article><footer>{HEAD}. We use cookies to count our readers.</footer></body></html>"
    ).encode()


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def as_docx(blocks):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = HEAD
    styles = {"heading": "Heading 1", "quote": "Quote", "code": "macro", "p": None}
    for kind, text in blocks:
        if kind == "table":
            for row, cells in zip(document.add_table(len(text), len(text[0])).rows, text, strict=True):
                for cell, value in zip(row.cells, cells, strict=True):
                    cell.text = value
        else:
            for line in text.splitlines():
                document.add_paragraph(line, styles[kind])
    return saved(document)


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def rewritten(package, *changes):
    with zipfile.ZipFile(io.BytesIO(package)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    for old, new in changes:
        assert any(old in data for data in members.values())
        members = {name: data.replace(old, new) for name, data in members.items()}
    return zipped(members)


def as_dotx(blocks):
    return rewritten(as_docx(blocks), (b"document.main+xml", b"template.main+xml"))


def odt_of(body, styles="", members=()):
    prefixes = "office", "style", "text", "table", "draw", "fo", "xlink", "loext"
    spaces = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in prefixes)
    named = "".join(
        f'<style:style style:family="paragraph" style:name="{name}"/>'
        for name in ("Quotations", "Preformatted_20_Text")
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f"<office:document-content {spaces}><office:automatic-styles>{styles}"
            f"</office:automatic-styles><office:body><office:text>{body}</office:text></office:body>"
            "</office:document-content>",
            "styles.xml": f"<office:document-styles {spaces}><office:styles>{named}"
            '<style:default-style style:family="paragraph">'  # as LibreOffice writes it
            '<style:text-properties style:use-window-font-color="true" loext:opacity="0%"/></style:default-style>'
            f"</office:styles><office:master-styles><style:header><text:p>{HEAD}</text:p></style:header>"
            "</office:master-styles></office:document-styles>",
            **dict(members),
        }
    )


def odt_table(rows):
    cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>".format
    rows = (f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return f"<table:table>{''.join(rows)}</table:table>"


def as_odt(blocks):
    forms = {"heading": "<text:h>{}</text:h>", "p": "<text:p>{}</text:p>"}
    forms["quote"] = '<text:p text:style-name="Quotations">{}</text:p>'
    forms["code"] = '<text:p text:style-name="Preformatted_20_Text">{}</text:p>'
    lines = ((kind, line) for kind, text in blocks for line in ([text] if kind == "table" else text.splitlines()))
    return odt_of("".join(odt_table(x) if kind == "table" else forms[kind].format(escape(x)) for kind, x in lines))


def as_tex(blocks):
    def escaped(text):
        return textwrap.fill(re.sub("[{}%$&]", r"\\\g<0>", text).replace("é", r"\'e"), break_on_hyphens=False)

    table = r" \\ \hline ".join(map(" & ".join, ROWS))
    forms = {"heading": r"\section{{{}}}\label{{s}}".format, "p": escaped}
    forms["quote"] = r"\begin{{quote}}{}\end{{quote}}".format
    forms["code"] = "\\begin{{verbatim}}\n{}\n\\end{{verbatim}}".format
    forms["table"] = lambda _: rf"\begin{{tabular}}{{lrl}}{table}\end{{tabular}}"
    body = "\n\n".join(forms[kind](text) for kind, text in blocks).replace(" the ", r" \emph{the} ", 3)
    return rf"\documentclass{{article}}\lhead{{{HEAD}}}\begin{{document}}{body}\end{{document}}".encode()


def as_rtf(blocks):
    def escaped(text):
        text = text.replace("{", "\\{").replace("}", "\\}").replace("\n", "\\line ").replace("é", "\\'e9")
        return "".join(char if char.isascii() else f"\\u{ord(char)}?" for char in text)

    formats = {"heading": r"\outlinelevel0\b", "quote": r"\li720\ri720", "code": r"\f1", "p": r"\sa200"}
    table = "".join(
        r"\trowd\cellx1\cellx2\cellx3" + "".join(rf"\pard\intbl {cell}\cell" for cell in row) + r"\row" for row in ROWS
    )
    body = "".join(table if kind == "table" else rf"\pard{formats[kind]} {escaped(text)}\par" for kind, text in blocks)
    link = r' {\field{\*\fldinst{HYPERLINK "https://example.org"}}{\fldrslt{\ul and}}} '
    fonts = r"{\fonttbl{\f0\fcharset0 Georgia;}{\f1\fcharset0 Courier;}}"
    return rf"{{\rtf1\ansi\deff0{fonts}{{\header\pard {HEAD}\par}}{body.replace(' and ', link, 3)}}}".encode()


def pdf_of(streams, trailer=b"", page=b"", font=b"/Encoding/WinAnsiEncoding"):
    """A page for each content stream. The other arguments are entries for those dictionaries."""
    kids = b" ".join(b"%d 0 R" % (4 + 2 * i) for i in range(len(streams)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d/MediaBox[0 0 595 500]>>" % (kids, len(streams)),
        b"<</Type/Font/Subtype/Type1/BaseFont/Courier%s>>" % font,
    ]
    for packed in map(zlib.compress, streams):
        objects.append(
            b"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R%s>>" % (len(objects) + 2, page)
        )
        objects.append(b"<</Length %d/Filter/FlateDecode>>\nstream\n%s\nendstream" % (len(packed), packed))
    data, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    return data + table + b"trailer<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF" % (number + 1, trailer, len(data))


def drawn(text, x, y, size=10):
    return b"BT/F %d Tf %d %d Td<%s>Tj ET\n" % (size, x, y, text.encode("cp1252").hex().encode())


def as_pdf(blocks):
    lines = []
    for kind, text in blocks:
        if kind == "table":
            lines += [[(cell, 60 + 150 * i, 10) for i, cell in enumerate(row)] for row in text]
        else:
            x, width = (96, 66) if kind == "quote" else (60, 78)
            wrapped = [line for part in text.splitlines() for line in textwrap.wrap(part, width)]
            lines += [[(line, x, 14 if kind == "heading" else 10)] for line in wrapped]
        lines.append([])
    pages = []
    for number, start in enumerate(range(0, len(lines), 17), 1):
        cells = [
            (text, x, 420 - 13 * i, size) for i, line in enumerate(lines[start : start + 17]) for text, x, size in line
        ]
        pages.append(b"".join(drawn(*cell) for cell in [(f"{HEAD} {number}", 60, 470), *cells, (str(number), 290, 30)]))
    return pdf_of(pages)


WRITERS = {
    ".txt": as_txt,
    ".md": as_md,
    ".html": as_html,
    ".HTM": as_html,
    ".docx": as_docx,
    ".dotx": as_dotx,
    ".odt": as_odt,
    ".tex": as_tex,
    ".pdf": as_pdf,
    ".rtf": as_rtf,
}


def test_every_suffix_is_tested():
    assert {suffix.lower() for suffix in WRITERS} == set(documents.SUFFIXES)


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_gives_the_same_prose(suffix, read):
    text = read("essay" + suffix, WRITERS[suffix](BLOCKS))
    found = prose(text, word_list())
    assert found.text == normalise(" ".join(PARAGRAPHS)).text
    source = {"front matter", "markup"} if suffix == ".tex" else set()
    assert {reason for *_, reason in found.left_out} == {"heading", "block quotation", "table", "code"} | source
    assert HEAD not in text or source


@pytest.mark.parametrize("suffix", [suffix for suffix in WRITERS if suffix != ".tex"])
def test_paragraphs_are_kept_apart(suffix, read):
    text = read("essay" + suffix, WRITERS[suffix]([("p", paragraph) for paragraph in PARAGRAPHS]))
    assert [part.split()[:3] for part in text.split("\n\n")] == [paragraph.split()[:3] for paragraph in PARAGRAPHS]


@pytest.mark.parametrize(("suffix", "name"), [(".rtf", "a.txt"), (".pdf", "a.docx"), (".docx", "a.rtf")])
def test_the_content_counts_for_more_than_the_suffix(suffix, name, read):
    assert read(name, WRITERS[suffix](BLOCKS)) == read("a" + suffix, WRITERS[suffix](BLOCKS))


def test_word_reads_as_with_its_changes_accepted(read):
    document = docx.Document()
    paragraph = (
        "<w:p><w:r><w:t>We </w:t></w:r><w:del><w:r><w:delText>ran</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>walked</w:t></w:r></w:ins><w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>"
        "<w:hyperlink><w:r><w:t> home.</w:t></w:r></w:hyperlink></w:p>"
    )
    document.element.body.insert(
        0, parse_xml(f"<w:sdt {nsdecls('w')}><w:sdtContent>{paragraph}</w:sdtContent></w:sdt>")
    )
    document.add_table(1, 1).cell(0, 0).text = "A framed paragraph."
    assert read("a.docx", saved(document)) == "We walked home.\n\nA framed paragraph.\n\n[Hidden text: 2 words]"


def test_a_word_broken_over_two_pages_is_mended(read):
    first = drawn("The council met on a Monday and decided that the old har-", 60, 113)
    first += drawn("bour wall would be repaired, although nobody in the gov-", 60, 100) + drawn("7", 290, 30)
    text = read("a.pdf", pdf_of([first, drawn("ernment had offered to pay.", 60, 420) + drawn("8", 290, 30)]))
    assert prose(text, word_list()).text == (
        "The council met on a Monday and decided that the old harbour wall would be repaired, although nobody in the "
        "government had offered to pay."
    )


@pytest.mark.parametrize("pages", [1, 2])
def test_a_running_head_goes_even_from_a_single_page(pages, read):
    lines = "The ferry left at six, and by the time that", "we reached the island it had stopped raining"
    body = drawn(lines[0], 60, 435) + drawn(lines[1], 60, 422)
    first = drawn(HEAD, 60, 475) + drawn("1", 500, 475) + body + drawn("Autumn issue", 60, 30)
    second = drawn(HEAD, 60, 475) + drawn("on us all.", 60, 435) + drawn("Autumn issue", 60, 30)
    assert (
        read("a.pdf", pdf_of([first, second][:pages])).split() == " ".join([*lines, "on us all."][: pages + 1]).split()
    )


def test_a_stray_control_character_is_no_binary_file(read):
    assert read("a.txt", f"{FORMAL}\0{FORMAL}\x1a".encode()).count(FORMAL) == 2


def photographed(pdf):
    return pypdfium2.PdfDocument(pdf)[0].render(1.5).to_pil().convert("L")


def scanned(pdf):
    """What draws its first page as a picture."""
    image = photographed(pdf)
    header = b"q 595 0 0 500 0 0 cm BI/W %d/H %d/BPC 8/CS/G/F/AHx ID " % image.size
    return header + image.tobytes().hex().encode() + b"> EI Q\n"


LOCK = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>/ID[<01><01>]" % (b"ab" * 32, b"cd" * 32)


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.pages", lambda: b"text", "this type of file cannot be read"),
        ("a.odt", lambda: b"text", "not OpenDocument"),
        ("a.odt", lambda: odt_of("", members={"META-INF/manifest.xml": "<a><encryption-data/></a>"}), "password"),
        ("a.odt", lambda: zipped({"content.xml": "<a><body><spreadsheet/></body></a>"}), "not a text document"),
        ("a.tex", lambda: rb"Before \input{two} after.", "includes two.tex, which is empty or not in its folder"),
        ("a.html", lambda: b"<p hidden>Nothing to see.</p>", "no text that a reader can see"),
        ("a.rtf", lambda: rb"{\rtf1 %s}" % (b"word " * (limits.LONGEST_TEXT // 5 + 1)), "10,000,000 characters"),
        ("a.rtf", lambda: rb"{\rtf1 %s}" % (rb"a\par " * limits.MOST_RTF_CODES), "2,000,000 RTF codes"),
        ("a.docx", lambda: b"", "empty"),
        ("a.txt", lambda: b" \r\n", "no text"),
        ("a.docx", lambda: as_docx([]), "no text"),
        ("a.html", lambda: b"<html><body><script>draw()</script></body></html>", "no text"),
        ("a.txt", lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        ("a.docx", lambda: as_docx(BLOCKS)[:9000], "damaged"),
        ("a.docx", lambda: zipped({"word/document.xml": "<"}), "damaged"),
        ("a.docx", lambda: zipped({"xl/workbook.xml": "<a/>"}), "not a Word document"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504), "password"),
        ("a.pdf", lambda: as_pdf(BLOCKS)[:200], "damaged"),
        ("a.pdf", lambda: b"Not found", "not a PDF"),
        ("a.pdf", lambda: pdf_of([drawn("secret", 60, 400)], LOCK), "encrypted"),
        ("a.pdf", lambda: pdf_of([scanned(as_pdf(BLOCKS))]), "scan"),
        ("a.rtf", lambda: as_rtf(BLOCKS)[:900], "cut short"),
        ("a.rtf", lambda: b"plain words", "not RTF"),
        ("a.rtf", lambda: bytes(limits.LARGEST_FILE + 1), "limit of 50 MB"),
        ("a.docx", lambda: zipped({"word/document.xml": bytes(limits.LARGEST_UNPACKED + 1)}), "unpacked.*100 MB"),
        ("a.pdf", lambda: pdf_of([bytes(limits.LARGEST_UNPACKED + 1)]), "unpacked.*100 MB"),
        ("a.pdf", lambda: pdf_of([b""] * (limits.MOST_PAGES + 1)), "2,000 pages"),
    ],
)
def test_a_file_that_cannot_be_read_gets_its_cause(name, make, cause, read, tmp_path):
    with pytest.raises(PanDetectorError) as raised:
        read(name, make())
    assert raised.match(rf"\A{tmp_path / name}: [^\n]*{cause}[^\n]*\Z")


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(PanDetectorError, match="no such file"):
        documents.read(tmp_path / "a.pdf")
    with pytest.raises(PanDetectorError, match="not a file"):
        documents.read(tmp_path)


def test_threads_get_the_same_text(tmp_path):
    paths = [tmp_path / f"essay{suffix}" for suffix in WRITERS]
    for path in paths:
        path.write_bytes(WRITERS[path.suffix](BLOCKS[:3]))
    paths += [tmp_path / "essay.pdf"] * 4
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(documents.read, paths)) == list(map(documents.read, paths))
