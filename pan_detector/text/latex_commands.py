"""What LaTeX's commands and environments print."""

import re
from functools import cache
from typing import Any

# The number of arguments that a command does not print. Any group after them is printed as text.
_SILENT = {
    0: "maketitle|tableofcontents|centering|noindent|hline|toprule|midrule|bottomrule|printbibliography|appendix",
    1: r"\w*cite\w*|\w*ref|label|url|index|bibliography\w*|usepackage|documentclass|[hv]space|title|author|date|thanks"
    r"|\w*pagestyle|pagenumbering|c(?:mid)?(?:line|rule)|graphicspath|\w+setup|lstset|geometry|keywords|linespread"
    r"|affiliation|institute|email|lstinputlisting|bibitem|href|rotatebox|raisebox|parbox|foreignlanguage"
    r"|hypertarget|hyperlink|selectlanguage|input|include|includegraphics|scalebox|(?:text|row|cell|page)?color|colorbox",
    2: r"set(?:length|counter)|addto(?:length|counter)|rule|multi(?:column|row)|resizebox|newtheorem|fontsize"
    r"|PassOptionsTo\w+",
    3: r"addcontentsline|(?:re)?newenvironment|definecolor",
}
HEADING = re.compile(r"part|chapter|(?:sub)*(?:section|paragraph)|caption|frametitle")
HIDDEN = re.compile(r"[hv]?phantom|todo|marginpar|pdfcomment|comment|deleted|DIFdel(?:FL)?")
DEFINITION = re.compile(r"(?:new|renew|provide)command|DeclareRobustCommand|def")
TABLE = re.compile(r"tabular[xy*]?|longtable|tblr")
FORMULA = re.compile(r"(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|math|tikzpicture)\*?")
ENVIRONMENT_ARGUMENTS = {"minipage": 1, "multicols": 1, "wrapfigure": 2, "subfigure": 1, "spacing": 1, "adjustwidth": 2}
ENVIRONMENT_ARGUMENTS |= {"tabularx": 2, "tabulary": 2, "tabular*": 2, "tabular": 1, "longtable": 1, "tblr": 1}
ACCENTS = "`'^\"~=.cuvHkr"
LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”"}
_MORE_SYMBOLS = {"%": "%", "\n": " ", "xspace": " ", "textless": "<", "textgreater": ">", "LaTeX": "LaTeX"}


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()


def silent_arguments(name: str) -> int | None:
    """None for a command that is not known to print nothing."""
    return next((count for count, names in _SILENT.items() if re.fullmatch(names, name)), None)


def symbol(name: str) -> str:
    """What a command prints by itself. Any groups after it are printed as text."""
    known = _converter().latex_context.get_macro_spec(name)
    printed = _MORE_SYMBOLS.get(name, known.simplify_repl if known else "")
    return printed if isinstance(printed, str) and not re.search(r"%[s(]", printed) else ""


def accented(source: str) -> str:
    """A letter with its accent, in Unicode."""
    return str(_converter().latex_to_text(source))
