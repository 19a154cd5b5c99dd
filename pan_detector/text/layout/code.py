"""Source code, data and logs without a fence."""

from ..patterns import lazy
from .lines import Line, Piece, Reason, leave_out, lines_of, runs

_CODE = lazy(
    r"""(?x)
    (?:\w++\ ){0,3}[\w.$\[\]"'*]++(?:,\ ?\w++){0,4}(?::\ [\w\[\]]++)?\ ?(?:[-+*/:|]?=|<-)\ ?[^\s=]  # an assignment
    | (?:\w++\ ){0,4}[\w.:<>!]++\((?!s\)).*[):;{]$                                                  # a call
    | .*(?:[{}]|\);|\];|\+\+;)[,;)]*+$ | [\])]++[,;]?$ | \[[\w.-]*+\]?$
    | (?:import|using|package|use)\ [\w.:*]++(?:\ as\ \w++|(?:,\ \w++)++)?;?$ | from\ [\w.]++\ import\s
    | (?:for\ [\w, ]+\ in|if|elif|while|with|class|except)\ .*[(\[=<>_.].*:$ | (?:else|try|finally):$
    | (?:return|break|continue|echo|fi|done|end)\b[^.]{0,40};$
    | (?:SELECT|FROM|WHERE|(?:GROUP|ORDER)\ BY|(?:LEFT\ |INNER\ )?JOIN|INSERT\ INTO|CREATE\ TABLE|HAVING)\ .*[a-z*]
    | \#(?:include|define|!) | // | /\* | \$\ \w | >>>\s | \\[a-z]{2} | @\w++[({] | </?[\w?][^<>]*+>
    | "[\w -]++":\s | [a-z-]++:\ [^\s;]++(?:\ [^\s;]++){0,3};$
    | [a-z_][\w.-]*+:(?:\ \S++)?$                                                                    # YAML
    | \[?\d{4}-\d\d-\d\d[T\ ]\d\d:\d\d:\d\d
    """
)
_COMMENT = lazy(r"(?:#|//|--|/?\*) ")
_STRING = lazy(r"""("|')[^"']{0,200}\1|(?:#|//) .*""")
_SEVEN_WORDS = lazy(r"(?<!\S)(?:\p{L}++,? ){6}\p{L}")
_LONGEST = 300  # characters


def _is_code(line: Line) -> bool:
    if line.reason or len(line.text) > _LONGEST or line.is_caseless or _SEVEN_WORDS.search(_STRING.sub("", line.text)):
        return False
    return bool(_CODE.match(line.text)) and not (line.text[-1] == "." and line.is_worded)


def is_listing(block: Piece) -> bool:
    """Whether lines between fences are mostly code and its comments, or else have no sign of a sentence."""
    lines = lines_of(block.text)
    code = sum(line.size for line in lines if _is_code(line) or (_COMMENT.match(line.text) and line.text[0] != "*"))
    return 2 * code > block.size or not (block.is_closed or block.has_sentences or _SEVEN_WORDS.search(block.text))


def mark_code(lines: list[Line]) -> None:
    """Two lines of code near each other, with the comments and scraps among them and beside them."""
    sure = {line.start for line in lines if _is_code(line)}
    if len(sure) < 2:
        return

    def could_be(line: Line) -> bool:
        if line.start in sure or _COMMENT.match(line.text) or line.text.startswith('"""'):
            return True
        return not line.has_sentence and not _SEVEN_WORDS.search(line.text) and not line.is_caseless

    for start, end in runs(lines, could_be):
        found = [i for i in range(start, end) if lines[i].start in sure]
        if len(found) >= 2 and 4 * len(found) > found[-1] - found[0]:
            first, last = found[0], found[-1] + 1
            while first > start and not lines[first].is_apart and not lines[first - 1].text.endswith(":"):
                first -= 1
            while last < end and (not lines[last].is_apart or lines[last].indent > lines[first].indent):
                last += 1
            leave_out(lines[first:last], Reason.CODE)
