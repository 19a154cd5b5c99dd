"""What is judged is what a reader sees."""

import re
import textwrap
from itertools import zip_longest
from random import Random

import pytest

from pan_detector.text import placeholders
from pan_detector.text.words import count_words

from .dress import CODE, QUOTED, paragraphs
from .helpers import read_lines
from .test_prose import BODY, PLAIN, left_out, read

ANSWER = " ".join(PLAIN)


def wrap(text, width=70):
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)


def wrapped(text):
    return "\n\n".join("\n".join(wrap(paragraph)) for paragraph in text.split("\n\n"))


SET_APART = {
    "quoted": lambda text: textwrap.indent(text, "> ", lambda line: True),
    "quoted and wrapped": lambda text: textwrap.indent(wrapped(text), ">"),
    "quoted again": lambda text: textwrap.indent(wrapped(text), "> > > > > > > > "),
    "fenced": lambda text: f"```\n{text}\n```",
    "fenced and wrapped": lambda text: f"~~~~ text\r\n{wrapped(text)}\r\n~~~~",
    "indented": lambda text: textwrap.indent(wrapped(text), "    "),
    "after a tab": lambda text: textwrap.indent(wrapped(text), "\t"),
    "in a fence in a quotation": lambda text: textwrap.indent(f"```\n{text}\n```", "> "),
    "blockquote": lambda text: f'<blockquote class="a"><p>{text}</p></blockquote>',
    "pre": lambda text: f"<pre><code>{wrapped(text)}</code></pre>",
    "in marks": lambda text: f"“{' '.join(text.split())}”\n— Nia Okafor",
}


@pytest.mark.parametrize("form", SET_APART)
def test_sentences_set_apart_are_judged_where_they_are_most_of_a_text(form):
    for seed in range(4):
        answer = "\n\n".join(paragraphs(ANSWER, Random(seed)))
        found = read(f"{QUOTED} {QUOTED}\n\n{SET_APART[form](answer)}\n")
        assert found.text == f"{QUOTED} {QUOTED} {ANSWER}"
        assert found.unjudged_share == 0
        assert found.notices == ["Most of this text is quoted, indented or set as code, so that part was judged too."]


@pytest.mark.parametrize("form", SET_APART)
def test_a_short_quotation_is_not_judged_and_a_longer_one_is_told(form):
    short = read(f"{ANSWER}\n\n{SET_APART[form](QUOTED)}")
    assert (short.text, short.notices) == (ANSWER, [])
    assert 0 < short.unjudged_share < 0.25
    own, size = " ".join([BODY] * 4), count_words(QUOTED)
    longer = read(f"{own}\n\n{SET_APART[form](QUOTED)}")
    assert longer.text == own
    assert longer.unjudged_share == pytest.approx(size / (size + count_words(own)), abs=0.02)
    (notice,) = longer.notices
    assert notice.startswith(f"{longer.unjudged_share:.0%} of this text was not judged: about ")
    assert ("set as code" if form in ("fenced", "fenced and wrapped", "pre") else "in quotations") in notice


def test_a_body_that_is_set_apart_has_a_layout_of_its_own():
    found = read(f"{BODY}\n\n````markdown\n# Tides\n\n{ANSWER}\n\n> {QUOTED}\n\n```\n{CODE[0]}\n```\n````")
    assert found.text == f"{BODY} {ANSWER}"


@pytest.mark.parametrize("code", CODE)
def test_code_is_no_body_and_no_unjudged_sentence(code):
    found = read(f"{BODY}\n\n" + f"```\n{code}\n```\n\n" * 5)
    assert (found.text, found.unjudged_share, found.notices) == (BODY, 0, [])


def test_pictures_count_as_unjudged_and_hidden_text_is_only_told():
    found = read("\n\n".join([placeholders.picture(60), BODY, placeholders.picture(6), placeholders.hidden(1200)]))
    assert (found.text, found.unjudged_share) == (BODY, 0.75)
    assert "75% of this text was not judged: about 66 words in pictures" in found.notices[0]
    assert "1,200 words that no reader sees" in found.notices[1]
    assert [reason for *_, reason in found.left_out] == ["picture", "picture", "hidden text"]
    assert read(f"Scanned.\n\n{placeholders.picture(400)}").text == "Scanned."


def grid(*columns):
    rows = zip_longest(*(wrap(text, 40) for text in columns), fillvalue="")
    rule = "+" + "+".join(["-" * 42] * len(columns)) + "+"
    return "\n".join([rule, *("| " + " | ".join(cell.ljust(40) for cell in row) + " |" for row in rows), rule])


TABLES = {
    "markdown": "| No. | Answer | Mark |\n|--:|---|---|\n| 1 | {} | 7 |\n| Part two | {} | |",
    "one column": "| Answer |\n| --- |\n| {} |\n| {} |",
    "one row": "| Before | After |\n| --- | --- |\n| {} | {} |",
    "line breaks": "| No. | Answer |\n| --- | --- |\n| 1 | {}<br><br>{} |",
    "no outer bars": "No. | Answer\n--- | ---\n1 | {}\n2 | {}",
    "tabs": "Question\tAnswer\nFirst part\t{}\nSecond part\t{}",
    "many tabs": "Nia\t12\t3\t4\t5\t6\t7\t{}\r\nPer\t14\t3\t4\t5\t6\t7\t{}",
    "html": '<table border="1">\n<tr><th>No.</th><th>Answer</th></tr>\n<tr><td>1</td><td><p>{}</p></td></tr>'
    "<tr><td>2</td><td><b>{}</b></td></tr></table>",
}


@pytest.mark.parametrize("form", TABLES)
@pytest.mark.parametrize("cells", [(QUOTED, ANSWER), ("We took the early ferry home.", "It had rained all that week.")])
def test_sentences_in_cells_are_prose(form, cells):
    found = read(f"{BODY}\n\n{TABLES[form].format(*cells)}\n\n{BODY}")
    assert (found.text, found.unjudged_share) == (" ".join([BODY, *cells, BODY]), 0)


def test_a_cell_of_several_lines_is_prose_unless_another_runs_beside_it():
    assert read(f"{BODY}\n\n{grid('Part one', ANSWER)}").text == f"{BODY} {ANSWER}"
    found = read(grid(BODY + " " + BODY, QUOTED))
    assert (found.text, round(found.unjudged_share, 1)) == (QUOTED, 0.4)
    assert "side by side" in found.notices[0]


@pytest.mark.parametrize(
    "form",
    [
        "<!-- {} -->",
        "\n\n<!--\n{}\n-->\n\n",
        "\n\n[//]: # ({})\n\n",
        '\n\n[comment]: <> "{}"\n\n',
        "{{>>{}<<}}",
        "<del>{}</del>",
        "<div hidden><div></div>{}</div>",
        '<p class="a" style="display: none">{}</p>',
        '<span style="color:#FFF">{}</span>',
        "<font color=white>{}</font>",
        '<span style="font-size:1px">{}</span>',
    ],
)
def test_hidden_text_is_told_and_never_judged(form):
    found = read(f"{BODY} {form.format(QUOTED)} {BODY}")
    assert (found.text, found.unjudged_share) == (f"{BODY} {BODY}", 0)
    assert f"holds {count_words(QUOTED)} words that no reader sees" in found.notices[0]
    assert read(form.format(QUOTED)).text == ""


@pytest.mark.parametrize(
    "form",
    [
        "&lt;!-- {} --&gt;",
        "`<!--` {} `-->`",
        "<span hidden>{}",
        '<span class="not hidden at all">{}</span>',
        '<span style="background: navy; color: white">{}</span>',
        '<span style="font-size: 0.9em; background-color: white">{}</span>',
    ],
)
def test_text_that_shows_is_not_hidden(form):
    found = read(f"{BODY} {form.format(QUOTED)}")
    assert (QUOTED in found.text, found.notices) == (True, [])


def test_comments_saved_from_google_docs_are_hidden():
    found = read(f"{BODY.replace('six', 'six[a][b]')}\r\n{BODY}[c]\r\n[a]Why six?\r\n[b]{QUOTED}\r\n[c]Good.")
    assert found.text == f"{BODY} {BODY}"
    assert "no reader sees" in found.notices[0]


PREAMBLE = (
    "% A template. You may copy it and change it as you see fit.\n\\documentclass[a4paper]{article}\n"
    "\\newcommand{\\boat}{\\textit{ferry}}\n\\newcommand{\\aside}[1]{}\n\\title{Tides}\n\\begin{document}\n\\maketitle\n"
)
COMMANDS = [
    r"\emph{WORD}",
    r"{\bf WORD}",
    r"\textbf{\textit{WORD}}",
    r"\textcolor{red}{WORD}",
    r"\href{https://example.org/a%20b}{WORD}",
    r"WORD~\cite{okafor}",
    r"WORD \citep[see][p.~3]{okafor, tanaka}",
    r"WORD\footnote{See \emph{Ports}, p. 3.}",
    r"WORD\label{here}\index{tides}",
    r"WORD \todo[inline]{Is {this} so?}",
    r"WORD\aside{Ask Per.}",
    "WORD % a stray {\n",
    "WORD\n    % one\n% two\n",
    r"WORD \iffalse old words \fi",
    r"WORD \textcolor{white}{unseen words} {\color{white} and more}",
    r"WORD \color[HTML]{FFFFFF} unseen \color{black}",
    r"WORD {\bf\fontsize{1}{1}\selectfont {tiny} words}",
    r"WORD \[ x^2 \]",
]
BLOCKS = [
    "\\section*{What we found}\\label{found}",
    "\\begin{equation*}\n  e = mc^2\n\\end{equation*}",
    "\\begin{figure}[ht]\n\\centering\\includegraphics[width=3cm]{map}\n\\caption{The port.}\n\\end{figure}",
    "\\begin{table}\\begin{tabular}{|l|r|}\\hline\nPort & Ships \\\\\nLeith & 12\n\\end{tabular}\\end{table}",
    f"\\begin{{verbatim}}\n{CODE[2]}\n\\end{{verbatim}}",
    f"\\begin{{quote}}\n{BODY}\n\\end{{quote}}",
    f"\\begin{{comment}}\n{QUOTED}\n\\end{{comment}}",
    "\\begin{thebibliography}{9}\\bibitem{a} The ports of the north and their ships.\\end{thebibliography}",
]


@pytest.mark.parametrize("seed", range(16))
def test_latex_reads_as_the_plain_text(seed):
    rng = Random(seed)
    parts = [wrapped(part.replace("%", r"\%")) for part in paragraphs(ANSWER, rng)]
    parts = [re.sub(r"\b[a-z]{9}(?= )", lambda word: rng.choice(COMMANDS).replace("WORD", word[0]), p) for p in parts]
    parts.insert(rng.randrange(len(parts)), BLOCKS[seed % len(BLOCKS)])
    text = PREAMBLE + "\n\n".join(parts) + "\n\\end{document}\nAn older draft stood here.\n"
    assert read(text.replace("\n", rng.choice(["\n", "\r\n", "\n      "]))).text == ANSWER


@pytest.mark.parametrize(
    ("source", "printed"),
    [
        (
            r"The \boat{} of Andr\'e and M\"{u}ller was ``late''---again.",
            'The ferry of André and Müller was "late" - again.',
        ),
        (r"R\&D took 5\% of \$9, so $\alpha$ fell\ldots", "R&D took 5% of $9, so α fell..."),
        ("\\begin{itemize}\n  \\item We left.\n  \\item[b)] We came back.\n\\end{itemize}", "We left. We came back."),
        (f"\\begin{{tabular}}{{lp{{9cm}}}} 1 & {QUOTED} \\\\ 2 & none \\end{{tabular}}", QUOTED),
        (
            r"It read \colorbox{black}{\textcolor{white}{no entry}} in large letters.",
            "It read no entry in large letters.",
        ),
        (f"\\begin{{quotation}}\n{QUOTED}\n\\end{{quotation}}", QUOTED),
    ],
)
def test_what_latex_prints(source, printed):
    assert read(f"{PREAMBLE}{BODY}\n\n{source}").text == f"{BODY} {printed}"


def test_text_after_a_document_that_is_only_shown_or_included_is_prose():
    document = f"\\documentclass{{article}}\n\\begin{{document}}\n{BODY}\n\\end{{document}}\n"
    assert read(f"{BODY}\n\n{document}\n{QUOTED}").text == f"{BODY} {BODY} {QUOTED}"
    assert read(f"{PREAMBLE}{document}{QUOTED}\n\\end{{document}}").text == f"{BODY} {QUOTED}"


def test_a_few_commands_make_no_source_of_a_text():
    rest = "costs $5 or 20 % more, and ~3 of them sank."
    assert read(rf"{BODY} A \emph{{new}} one \cite{{a}} {rest}").text == f"{BODY} A new one {rest}"
    found = read(f"{BODY} It {rest}\n\n```\n\\section{{A}} % note\n```")
    assert (found.text, found.notices) == (f"{BODY} It {rest}", [])


def clock(i, comma="."):
    return f"00:{i // 30:02}:{2 * i % 60:02}{comma}000"


def times(i, comma="."):
    return f"{clock(i, comma)} --> {clock(i + 1, comma)}"


# From a cue's number, the line before it and its own line.
SUBTITLES = {
    "srt": ("", lambda i, last, line: f"{i + 1}\n{times(i, ',')}\n{line}\n\n"),
    "srt, styled": ("\ufeff", lambda i, last, line: f"{i + 1}\r\n{times(i, ',')}\r\n{{\\an8}}<i>{line}</i>\r\n\r\n"),
    "srt in one line": ("", lambda i, last, line: f"{i + 1} {times(i, ',')} {line} "),
    "vtt": (
        "WEBVTT - A talk\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nNOTE Checked by Per, who was there.\n\n",
        lambda i, last, line: f"cue-{i}\n{times(i)} line:0 align:start\n<v Nia>{line}\n\nNOTE too\nfast\n\n",
    ),
    "rolling": (
        "WEBVTT\n\n",
        lambda i, last, line: (
            f"{times(i)}\n{last or ' '}\n{line.replace(' ', f'<{clock(i)}><c> ', 1)}</c>\n\n{times(i)}\n{line}\n \n\n"
        ),
    ),
    "sounds": ("", lambda i, last, line: f"{i + 1}\n{times(i, ',')}\n>> [Applause]\n- {line} ♪\n\n"),
    "sbv": ("", lambda i, last, line: f"{clock(i)[1:]},{clock(i + 1)[1:]}\n{line}\n\n"),
    "whisper": ("", lambda i, last, line: f"[{times(i)}]  {line}\n"),
    "transcript": ("", lambda i, last, line: f"{clock(i)[4:8]}\n{line}\n"),
}


@pytest.mark.parametrize("form", SUBTITLES)
def test_subtitles_read_as_the_spoken_text(form):
    header, cue = SUBTITLES[form]
    spoken = ANSWER.replace(" - ", ", ")
    for width in 17, 42:
        lines = wrap(spoken, width)
        text = header + "".join(map(cue, range(len(lines)), ["", *lines], lines))
        assert (read(text).text, read(text).notices) == (spoken, [])
        assert {reason for _, reason in left_out(text)} == {"subtitle cue"}


@pytest.mark.parametrize("name", ["quoted.md", "fenced.md", "indented.txt"])
def test_the_cases_of_a_body_set_apart(shared, name):
    text = (shared / "cases" / "documents" / name).read_text()
    assert read(text).text.split() == [word for word in text.split() if word not in (">", "```")]


def test_the_cases_of_plain_text(shared):
    folder = shared / "cases" / "documents"
    for case in read_lines(folder / "expected.jsonl"):
        if case["file"].endswith(".txt"):
            found = read((folder / case["file"]).read_text()).text
            assert [phrase for phrase in case["must_contain"] if phrase not in found] == []
            assert [phrase for phrase in case["must_not_contain"] if phrase in found] == []
