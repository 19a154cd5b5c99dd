"""Readers for publishers whose files need more than a format's reader and a row's settings."""

from ast import literal_eval
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import lxml.html
import regex

from .formats import Record, conllu, content, json_records, paragraphs, table

_BLANK_LINE = regex.compile(r"\n[^\S\n]*\n")
_ENCODINGS = {"1954-Eisenhower": "latin-1", "2005-Bush": "cp950"} | {f"{y}-Nixon": "cp950" for y in range(1970, 1975)}
_NOT_MESSAGE = regex.compile(
    r"\w@\w|<<|\d\d:\d\d(?::\d\d)? [AP]M$|^(?:From|To|Cc|Sent(?: by)?|Subject|Re|Date|Groups):|[-=_*~]{5}|wrote:$"
    r"|\b(?:intended recipient|e-?mail (?:is|and any)|privileged)\b|\d{3}[-.]\d{4}|\(applause",
    regex.IGNORECASE,
)
_STORY_PROMPTS = 150
_SENTENCES_IN_TOPIC = 30


def _unwrap(paragraph: str) -> str:
    return " ".join(paragraph.split())


def alpino(path: Path) -> Iterator[Record]:
    """A sentence's id is DOCUMENT.p.PARAGRAPH.s.POSITION, and the file is not in that order."""
    found = regex.findall(r"(?m)^# sent_id = (\S+?)\.p\.(\d+)\.s\.(\d+)\S*\n# text = (.*)$", content(path))
    found.sort(key=lambda sentence: (sentence[0], int(sentence[1]), int(sentence[2])))
    for document, own in groupby(found, lambda sentence: sentence[0]):
        yield {"document": document, "text": "\n".join(sentence[3] for sentence in own)}


def csl(path: Path) -> Iterator[Record]:
    return ({"text": line.split("\t")[1]} for line in content(path).split("\n") if line)


def essay_br(path: Path) -> Iterator[Record]:
    return (essay | {"text": "\n".join(literal_eval(essay["essay"]))} for essay in table(path))


def ewt(path: Path) -> Iterator[Record]:
    def is_prose(sentence: str) -> bool:
        """A short one without an ending is a subject line, a greeting or a signature."""
        is_whole = bool(regex.search(r"[.!?]\W*$", sentence)) or len(sentence.split()) >= 10
        return is_whole and not _NOT_MESSAGE.search(sentence)

    for record in conllu(path):
        yield {"text": "\n".join(" ".join(filter(is_prose, sentences)) for sentences in record["paragraphs"])}


def f1000(path: Path) -> Iterator[Record]:
    for paper in json_records(path):
        yield {"text": "\n".join(_unwrap(node["content"]) for node in paper["nodes"] if node["ntype"] == "p")}


def free_essay(path: Path) -> Iterator[Record]:
    for trace in json_records(path):
        model, text = trace["model_requested"].rpartition("/")[2].lower(), trace["result"]
        if model.startswith("gemma"):  # its result starts with its reasoning
            parts = trace["raw"]["candidates"][0]["content"]["parts"]
            text = "".join(part["text"] for part in parts if not part.get("thought"))
        # Providers spell a version both ways.
        yield {"text": text, "prompt": trace["prompt"], "model": model, "version": model.replace(".", "-")}


def _with_prompts(answers: Path, prompts: Path, key: str) -> Iterator[Record]:
    by_key = {prompt[key]: prompt for prompt in json_records(prompts)}
    return (by_key[answer[key]] | answer for answer in json_records(answers) if answer[key] in by_key)


def m_ifeval(path: Path) -> Iterator[Record]:
    return _with_prompts(path, path.with_name(f"{path.name[:2]}_input_data.jsonl"), "prompt")


def mt_bench(path: Path) -> Iterator[Record]:
    return _with_prompts(path, path.parents[1] / "question.jsonl", "question_id")


def medquad(path: Path) -> Iterator[Record]:
    """Runs of spaces stand for the pages' line breaks."""
    answers = ((answer.text or "").removeprefix("Summary : ") for answer in ElementTree.parse(path).iter("Answer"))
    yield {"text": "\n".join(regex.sub(r"\s{2,}", "\n", answer) for answer in answers)}


def novel(path: Path) -> Iterator[Record]:
    """The outer tenths of a book hold its prefaces, contents and notes."""
    blocks = _BLANK_LINE.split(content(path))
    tenth = len(blocks) // 10
    yield {"text": "\n".join(map(_unwrap, blocks[tenth:-tenth]))}


def ntrex(path: Path) -> Iterator[Record]:
    """A sentence a line, and another file names each line's story. A story's first line is its headline."""
    stories = content(path.parents[1] / "DOCUMENT_IDS.tsv").split()
    lines = zip(stories, content(path).rstrip("\n").split("\n"), strict=True)
    for story, own in groupby(lines, lambda line: line[0]):
        yield {"story": story, "text": "\n".join([sentence for _, sentence in own][1:])}


def nuspec(path: Path) -> Iterator[Record]:
    yield {"text": paragraphs(ElementTree.parse(path).findtext(".//{*}description", "").strip())}


def onestop(path: Path) -> Iterator[Record]:
    """An article's reading levels spell its name differently."""
    yield {"text": content(path), "article": path.stem.rpartition("-")[0].strip().lower()}


def pep(path: Path) -> Iterator[Record]:
    """Code and quotations are indented."""
    whole = content(path)
    body = regex.split(r"(?m)^(?:References|Copyright)\n[=-]", whole)[0]
    blocks = (block.strip("\n") for block in _BLANK_LINE.split(body)[1:])
    flush = (block for block in blocks if not regex.search(r"(?m)^(?:\s|\.\. |>>>|[-=~^'+]{3})", block))
    yield {"text": "\n".join(map(_unwrap, flush)), "whole": whole}


def reddit(path: Path) -> Iterator[Record]:
    """The rows are shuffled sentences, with ids of the form POST-REPLY-POSITION."""
    replies: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for row in table(path):
        post, reply, position = row["ID"].split("-")
        replies[post, reply][int(position)] = row["Sentence"]
    for (post, _), sentences in replies.items():
        yield {"post": post, "text": " ".join(sentences[position] for position in sorted(sentences))}


def scitldr(path: Path) -> Iterator[Record]:
    return (paper | {"text": _unwrap(" ".join(paper["source"]))} for paper in json_records(path))


def treebank_runs(path: Path) -> Iterator[Record]:
    """Nothing marks where a document ends, so a run of sentences stands for one."""
    found = regex.findall(r"(?m)^# text = (.*)$", content(path))
    for start in range(0, len(found), _SENTENCES_IN_TOPIC):
        yield {"text": "\n".join(found[start : start + _SENTENCES_IN_TOPIC])}


def slop_score(path: Path) -> Iterator[Record]:
    """A story often opens with its prompt, which a person wrote."""
    for model, run in next(json_records(path)).items():
        for sample in run["samples"]:
            text = sample["output"].replace(sample["prompt"].strip(), "")
            yield sample | {"text": text, "model": model, "is_story": sample["prompt_index"] < _STORY_PROMPTS}


def speeches(path: Path) -> Iterator[Record]:
    with ZipFile(path) as archive:
        for name in sorted(name for name in archive.namelist() if name.endswith(".txt")):
            yield {"name": name, "text": archive.read(name).decode(_ENCODINGS.get(Path(name).stem, "utf-8"))}


def stack_exchange(path: Path) -> Iterator[Record]:
    """A dump of posts in HTML. Quotations go, since they are other people's and often the site's own notices."""
    for post in ElementTree.parse(path).iter("row"):
        body = lxml.html.fragment_fromstring(post.attrib["Body"], create_parent=True)
        blocks = body.xpath("p | ul/li | ol/li")
        yield {
            "text": "\n".join("- " * (block.tag == "li") + _unwrap(block.text_content()) for block in blocks),
            "thread": post.get("ParentId", post.get("Id")),
            "date": post.get("LastEditDate", post.get("CreationDate")),
        }


def wikinews(path: Path) -> Iterator[Record]:
    with ZipFile(path) as archive:
        for name in sorted(name for name in archive.namelist() if name.endswith(".html")):
            page = lxml.html.fromstring(archive.read(name).decode())
            yield {"name": name, "text": "\n".join(_unwrap(block.text_content()) for block in page.iter("p"))}
