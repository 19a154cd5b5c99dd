"""LaTeX in a plain text, taken out in place. Its blocks become Markdown's or HTML's, which the layout rules know."""

from collections.abc import Iterator

import regex

from . import latex_commands as known
from .layout import Cut, Reason
from .patterns import lazy

# A text that has only a few commands, as an abstract may, is no source: its signs and lines mean what they show.
_SOURCE = r"\\(?:(?:documentclass|chapter|(?:sub)*section)\*?[\[{]|begin\{(?:document|abstract|itemize|enumerate)\})"
_COMMAND = r"\\(?:\w{0,5}cite\w{0,6}|\w{0,4}ref|emph|text(?:bf|it|sc|tt|color)|footnote|label|url|begin)\*?[\[{]"
_FENCED = r"(?<![^\r\n])[ \t]{0,12}+(?P<fence>```|~~~)(?s:.*?)[\r\n][ \t]*+(?P=fence)(*SKIP)(*FAIL)"
_IS_SOURCE, _IS_LATEX = (lazy(rf"{_FENCED}|(?<!`)(?:{own})") for own in (_SOURCE, f"{_SOURCE}|{_COMMAND}"))
_VERBATIM = (
    r"\\begin\{(?P<listing>[vV]erbatim|lstlisting|minted)\}[^\r\n]*+(?P<code>(?s:.*?))\\end\{(?P=listing)\}"
    r"|\\verb\*?(?P<bar>[^a-z\s])(?P<code>.{0,300}?)(?P=bar)"
)
_COMMENT = lazy(
    rf"{_FENCED}|(?:{_VERBATIM}|\\(?:url|href)\{{[^{{}}]*+\}}|\\[\\%])(*SKIP)(*FAIL)"
    r"|(?<![^\r\n])[ \t]*+(?P<line>%)[^\r\n]*+(?:\r\n?|\n)?|(?<!\d)%[^\r\n]*+"
    r"|\\iffalse\b(?s:(?!\\iffalse).)*?\\(?:fi|else)\b|\\begin\{comment\}(?s:.*?)\\end\{comment\}"
    r"|\\end\{document\}(?<=\A\W{0,9}[\\%](?s:.*))(?!(?s:.*)\\end\{document\})\K\s++\S(?s:.*)"
)
_TOKEN = lazy(
    rf"{_FENCED}|{_VERBATIM}|(?P<preamble>\\documentclass(?s:(?!\\documentclass).)*?\\begin\{{document\}})"
    r"|(?P<formula>\\[hv]skip ?-?[\d.]++ ?[a-z]{2}|\$\$[^$]{1,5000}+\$\$|\\\[(?s:.{1,5000}?)\\\])"
    rf"|(?P<accent>\\(?:[{regex.escape(known.ACCENTS)}]\{{\\?[a-zA-Z]\}}|[`'^\"~=.][a-zA-Z]))"
    r"|\\(?:(?P<edge>begin|end) ?\{(?P<name>[\w*]{1,30})\}|(?P<name>[a-zA-Z@]++|(?s:.)))"
    r"|(?P<tie>[ ~](?=\\(?:\w{0,5}cite|(?!href)\w{0,4}ref)))"
    r"|(?P<dollar>\$)|(?P<blank>(?<![ \t])[ \t]*+[\r\n]\s*+)|[{}&]|(?<=\S)~|---?|``|''"
)
_OPTIONS = lazy(r"\*?(?:\[[^\[\]]{0,300}+\])*+")
_BRACE = lazy(r"(?s)\\.(*SKIP)(*FAIL)|[{}]")
_NEXT_GROUP = lazy(rf"{_OPTIONS.pattern}\s?\{{")
_OWN_COMMAND = lazy(rf"\\(?:{known.DEFINITION.pattern})\*?\{{?\\([a-zA-Z@]++)\}}?(\[\d\]|(?:#\d)*+)")
_PRICE = lazy(r"\$\d[\d.,]*+(?![^$]{0,20}[^\s$]\$)")
_MARKUP = lazy(r"\\(?:begin|end)\{[\w*]*+\}|\\[a-zA-Z]++ ?|[{}$]")
_WHITES = "white", "FFFFFF", "ffffff", "1,1,1", "255,255,255"
_OWN_COLOUR = lazy(r"\\definecolor\{(\w++)\}\{\w++\}\{([\w, ]++)\}")
_BACKGROUND = lazy(r"colorbox|\\(?:cell|row)color|fill=")
_TINY = lazy(r"(?:[0-3]|[0-3]?\.\d+)(?:pt)?$")
_SWITCH = lazy(r"\\(?:color|normalcolor|fontsize|normalsize|small|large|end)\b")
_LEFT_OUT = {"titlepage": Reason.TITLE_PAGE, "thebibliography": Reason.REFERENCES}
_LONGEST_NAME = 200  # characters; a command of the author's that stands for more is printed whole only once
_SHORTEST_NOTE = 40  # words; shorter ones mostly cite a source


def latex_comments(text: str) -> Iterator[Cut]:
    """With what follows the end of a file's document. A percent sign after a digit starts no comment."""
    if "\\" in text and _IS_LATEX.search(text):
        is_source = "\n" in text.strip() and _IS_SOURCE.search(text)
        for found in _COMMENT.finditer(text):
            if is_source or found[0][0] == "\\" or (found["line"] and found[0][-1] in "\r\n"):
                yield Cut(*found.span(), Reason.HIDDEN)


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.is_source = text, bool(_IS_SOURCE.search(text))
        self.group_ends: dict[int, int] = {}  # by where they start
        self.closings: dict[int, str] = {}  # what takes a closing brace's place, by where it ends
        self.groups: list[int] = []  # the ends of those that are open
        self.tables = 0  # that are open
        opened = []
        for brace in _BRACE.finditer(text):
            if brace[0] == "{":
                opened.append(brace.start())
            elif opened:
                self.group_ends[opened.pop()] = brace.end()
        self.own = {found[1]: (bool(found[2]), self.argument(found.end())) for found in _OWN_COMMAND.finditer(text)}
        self.whites = {*_WHITES, *(name for name, own in _OWN_COLOUR.findall(text) if own.replace(" ", "") in _WHITES)}
        self.has_page_colour = "\\pagecolor" in text

    def after(self, place: int, arguments: int) -> int:
        """Where a command's options and this many of its arguments end."""
        for _ in range(arguments):
            if found := _NEXT_GROUP.match(self.text, place):
                place = self.group_ends.get(found.end() - 1, place)
        options = None if arguments else _OPTIONS.match(self.text, place)
        return options.end() if options else place

    def argument(self, place: int) -> str:
        return self.text[place : self.after(place, 1)].partition("{")[2][:-1]

    def environment(self, name: str, start: int, end: int) -> Cut:
        if (last := self.text.find(closing := f"\\end{{{name}}}", end)) < 0:
            return Cut(start, end, Reason.MARKUP, "\n\n")
        if known.FORMULA.fullmatch(name) or name in _LEFT_OUT:
            return Cut(start, last + len(closing), _LEFT_OUT.get(name, Reason.MARKUP), " ")
        self.tables += bool(is_table := known.TABLE.fullmatch(name))
        tag = "<table><td>" if is_table else "<blockquote>" * ("quot" in name)
        end = self.after(end, known.ENVIRONMENT_ARGUMENTS.get(name, 0))
        return Cut(start, end, None if tag else Reason.MARKUP, f"\n\n{tag}")

    def environment_end(self, name: str, start: int, end: int) -> Cut:
        self.tables -= bool(is_table := self.tables and known.TABLE.fullmatch(name))
        tag = "</table>" if is_table else "</blockquote>" * ("quot" in name)
        return Cut(start, end, None if tag else Reason.MARKUP, f"{tag}\n\n")

    def unseen(self, name: str, start: int, end: int) -> int | None:
        """Where the text ends that a command makes white or tiny, if it does."""
        if name in ("textcolor", "color") and self.argument(end) in self.whites:
            if self.has_page_colour or _BACKGROUND.search(self.text, max(start - 300, 0), start):
                return None
        elif name != "fontsize" or not _TINY.match(self.argument(end)):
            return None
        if name == "textcolor":
            return self.after(end, 2)
        group = next((last - 1 for last in reversed(self.groups) if last > end), len(self.text))
        return found.start() if (found := _SWITCH.search(self.text, end, group)) else group

    def command(self, name: str, start: int, end: int) -> Cut:
        takes_arguments, body = self.own.get(name, (False, None))
        first = self.after(end, 1)
        if body is not None and not takes_arguments and "@" not in body:
            self.own[name] = False, body[:_LONGEST_NAME]
            return Cut(start, end, None, _MARKUP.sub("", body))
        if known.HIDDEN.fullmatch(name) or (takes_arguments and "#" not in (body or "")):
            return Cut(start, first, Reason.HIDDEN)
        if last := self.unseen(name, start, end):
            return Cut(start, last, Reason.HIDDEN)
        if definition := _OWN_COMMAND.match(self.text, end - len(name) - 1):
            return Cut(start, self.after(definition.end(), 1), Reason.MARKUP)
        if name == "footnote" and len(self.argument(end).split()) < _SHORTEST_NOTE:
            return Cut(start, first, Reason.CITATION)
        if known.HEADING.fullmatch(name) or name == "footnote":
            self.closings[first] = "\n\n"
            return Cut(start, self.after(end, 0), None, "\n\n" if name == "footnote" else "\n\n# ")
        if (count := known.silent_arguments(name)) is not None:
            return Cut(start, self.after(end, count), Reason.CITATION if "cite" in name else Reason.MARKUP)
        breaks = {"item": "\n- ", "par": "\n\n", "newline": "\n", "\\": "</tr><td>" if self.tables else "\n"}
        end = self.after(end, 0) if name.isalpha() or name in breaks else end
        new = breaks.get(name) or known.symbol(name)
        return Cut(start, end, None if new.strip() else Reason.MARKUP, new)

    def cut(self, token: regex.Match[str]) -> Cut | None:
        start, end = token.span()
        if name := token["name"]:
            if edge := token["edge"]:
                return (self.environment if edge == "begin" else self.environment_end)(name, start, end)
            return self.command(name, start, end)
        if token["listing"]:  # at the same length, each character keeps its place
            first, last = (
                "\n~~~~".ljust(size, "\n") for size in (token.start("code") - start, end - token.end("code"))
            )
            return Cut(start, end, None, first + token["code"] + last)
        if token["bar"]:
            return Cut(start, end, None, token["code"])
        if token["preamble"] or token["formula"]:
            return Cut(start, end, Reason.FRONT_MATTER if token["preamble"] else Reason.MARKUP, " ")
        if token["accent"]:
            return Cut(start, end, None, known.accented(token[0]))
        if token["blank"]:
            is_break = len(token[0].splitlines()) > 1 + (token[0][-1] not in "\r\n")
            return Cut(start, end, None, "\n\n" if is_break else " ") if self.is_source else None
        if token["dollar"] or token["tie"]:
            return None if _PRICE.match(self.text, start) else Cut(start, end, None)
        if token[0] == "&":
            return Cut(start, end, None, "<td>") if self.tables else None
        if token[0] in "{}":
            self.groups = [last for last in (*self.groups, self.group_ends.get(start, 0)) if last > end]
            return Cut(start, end, Reason.MARKUP, self.closings.get(end, ""))
        return Cut(start, end, None, known.LIGATURES.get(token[0], " ")) if self.is_source or token[0] == "~" else None


def latex(text: str) -> Iterator[Cut]:
    """The commands of a text whose comments are gone."""
    if "\\" in text and _IS_LATEX.search(text):
        scanner, done = _Scanner(text), 0
        while token := _TOKEN.search(text, done):
            cut = scanner.cut(token)
            done = cut.end if cut else token.end()
            if cut:
                yield cut
