import random
import tarfile
import threading
from collections import Counter
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice

import pytest
import regex

from pan_detector.corpora import download
from pan_detector.corpora.build import READERS, WIDER_READERS, build, clean_topic
from pan_detector.corpora.counterpart import Counterpart
from pan_detector.corpora.local import corpus_texts
from pan_detector.corpora.wider.passages import cut, passages
from pan_detector.corpora.wider.prose import sentences, without_citations
from pan_detector.corpora.wider.work import Work
from pan_detector.text.normalise import normalise
from pan_detector.text.words import digest

from .helpers import CASUAL, FORMAL, read_lines

PINS = {pin.repository: pin for pin in download.pins()}
OUTFOX = PINS["ryuryukke/OUTFOX"]


@pytest.fixture(scope="module")
def mirror(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mirror")
    for name in ("mirror", "wider"):
        with tarfile.open(shared / "corpora" / f"{name}.tar.xz") as archive:
            archive.extractall(folder, filter="data")
    return folder


@pytest.fixture
def server(mirror):
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            if self.path.startswith("/busy/") and asked.count(self.path) == 1:
                return self.send_error(503)
            self.path = self.path.removeprefix("/busy")
            return super().do_GET()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=mirror)) as running:
        threading.Thread(target=running.serve_forever).start()
        yield f"http://127.0.0.1:{running.server_port}", asked
        running.shutdown()


def test_the_pins_are_the_publishers_files(shared):
    tables = [(shared / "corpora" / name).read_text("utf-8").splitlines()[1:] for name in ("manifest.tsv", "wider.tsv")]
    rows = [line.split("\t") for table in tables for line in table]
    pinned = {(pin.repository, pin.commit, *file) for pin in PINS.values() for file in pin.sha256.items()}
    assert pinned == {(repository, commit, path, sha256) for repository, commit, path, _, sha256 in rows}
    assert PINS.keys() == READERS.keys() | WIDER_READERS.keys()


def test_a_download_resumes_and_mends(server, tmp_path):
    url, asked = server
    download.download([OUTFOX], url, tmp_path)
    assert len(asked) == len(OUTFOX.sha256)
    asked.clear()
    name = f"{OUTFOX.root}/{min(OUTFOX.sha256)}"
    (tmp_path / name).write_bytes(b"damaged")
    download.download([OUTFOX], url, tmp_path)
    assert asked == [f"/{name}"]
    assert (tmp_path / f"{name}.previous").read_bytes() == b"damaged"


def test_a_busy_server_is_asked_again_for_a_name_with_a_space(server, mirror, tmp_path):
    pin = PINS["nishkalavallabhi/OneStopEnglishCorpus"]
    path = next(path for path in pin.sha256 if " " in path)
    download.download([replace(pin, sha256={path: pin.sha256[path]})], f"{server[0]}/busy/", tmp_path)
    assert len(server[1]) == 2
    assert (tmp_path / pin.root / path).read_bytes() == (mirror / pin.root / path).read_bytes()


def test_a_folder_serves_as_a_mirror_and_a_missing_file_is_named(mirror, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(download, "pins", lambda: [PINS["kobihackenburg/scaling-LLM-persuasion"]])
    error = cli("corpus", tmp_path, "--mirror", tmp_path / "absent", status=2).err
    assert "all_responses_combined.csv: No such file" in error
    assert "persuasion" in cli("corpus", tmp_path, "--mirror", mirror).out
    models = {line["model"] for line in read_lines(tmp_path / "corpus.jsonl")}
    assert {"pythia-6.9b", "gpt-4-0125-preview"} <= models
    assert not {"human", "qwen1.5-4b"} & models


@pytest.mark.parametrize(("path", "cause"), [(min(OUTFOX.sha256), "does not match its pinned"), ("absent", "HTTP 404")])
def test_a_wrong_file_is_refused(path, cause, server, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(download, "pins", lambda: [replace(OUTFOX, sha256={path: "0" * 64})])
    assert cause in cli("corpus", tmp_path, "--mirror", server[0], status=2).err
    assert not [*tmp_path.glob("corpus.jsonl"), *tmp_path.glob("downloads/**/*.pkl")]


def test_every_publisher_is_read(mirror):
    for repository, read in READERS.items():
        counterparts = list(read(mirror / PINS[repository].root))
        assert len(counterparts) > 900
        assert all(isinstance(c.human, str) and isinstance(c.machine, str) and c.model for c in counterparts)


def test_the_corpus_has_no_shortcuts(server, cli, tmp_path, monkeypatch):
    """On the two publishers with the most telling layout; all eight take minutes."""
    wanted = [
        pin for pin in download.pins() if pin.repository in ("lexu27/ghostboost", "baoguangsheng/fast-detect-gpt")
    ]
    monkeypatch.setattr(download, "pins", lambda: wanted)
    monkeypatch.setenv("PAN_DETECTOR_CACHE", str(tmp_path / "cache"))
    cli("corpus", tmp_path, "--mirror", server[0])
    every = read_lines(tmp_path / "corpus.jsonl")
    lines, own = ([x for x in every if x["source"].startswith("written-") == is_own] for is_own in (False, True))
    assert len(own) > 1800
    assert {(line["label"], line["kind"], line["model"]) for line in own} == {(1, "recent", "claude-2026")}
    # Released models find their quotations by these ids.
    assert digest("".join(line["id"] for line in lines)) == "4b3cf155d06b4d4f"
    assert min(Counter(line["label"] for line in lines).values()) > 900
    assert len({line["text"] for line in lines}) == len(lines)
    assert not [line for line in every if any(mark in line["text"] for mark in ("\n", "“", "’", "**", "Â£", "  "))]
    humans = {line["topic"]: line["text"].split() for line in lines if line["label"] == 0}
    pairs = [(humans[m["topic"]], m["text"].split()) for m in lines if m["label"] and m["topic"] in humans]
    assert sum(len(human) == len(machine) for human, machine in pairs) > 0.99 * len(pairs)
    assert sum(human[:8] == machine[:8] for human, machine in pairs) < 0.005 * len(pairs)
    assert corpus_texts({lines[5]["id"]}) == {lines[5]["id"]: lines[5]["text"]}


def test_preambles_refusals_and_copies_go():
    machines = (
        f"Sure! Here is the rewritten text:\n\n{FORMAL}",
        f"I'm sorry, but I cannot do that. {FORMAL}",
        f"And {CASUAL}",
    )
    counterparts = [Counterpart(human=CASUAL, machine=m, source="s", model="m", kind="k", genre="g") for m in machines]
    human, machine = clean_topic("topic", counterparts)
    assert CASUAL.startswith(human.text)
    assert FORMAL.startswith(machine.text)


ONE, TWO = "The bridge was opened in the spring.", "Nobody in the town had expected it so soon."
ITEM = "The council paid for the bridge out of a tax that it had raised for the harbour."


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        (f"Okay, here's a story about it.\n\n# Why Now?\n\n**The Bridge.**\n\n{ONE}\n\nCHAPTER II.\n{TWO}", [ONE, TWO]),
        (f"{ONE}\n{TWO}\n(Word count: 16)\nLet me know if it should be longer.", [ONE, TWO]),
        (f"{ONE} It had these parts:\n- A deck.\n2. Two towers.\n| a | It is b. |\n```\nRun it.\n```", [ONE]),
        (f"1. **Cost:** {ITEM}\nMayor Smith: {ITEM}", [ITEM, ITEM]),
        (f"{ONE}\n{TWO}\n{ITEM}\n## References\nSmith wrote a book.", [ONE, TWO, ITEM]),
        (f"{ONE} See https://example.org for more. {TWO} It was cut sh", [ONE, TWO]),
        (
            "Mr. Smith paid £ 15 ( in cash ) for a cast- iron rail [3].",
            ["Mr. Smith paid £15 (in cash) for a cast-iron rail."],
        ),
        ('"It was _not_ mine--I\'m sure."\n“It was *not* mine—I’m sure.”', ['"It was not mine - I\'m sure."'] * 2),
    ],
)
def test_only_running_prose_is_kept(text, prose):
    assert list(sentences(text)) == prose


def test_citations_go_and_other_brackets_stay():
    assert without_citations("It rose ( Wu et al. , 2020) twice (in 2020).") == "It rose twice (in 2020)."


@pytest.mark.parametrize("seed", range(20))
def test_passages_are_consecutive_whole_sentences(seed):
    draw = random.Random(seed)
    given = [f"S{i}{' word' * draw.choice([1, 5, 20, 40, 99])}." for i in range(draw.randint(30, 200))]
    found = list(cut(given))
    assert " ".join(found) == " ".join(given)
    assert all(passage.startswith("S") and passage.endswith(".") for passage in found)
    assert all(300 <= len(passage.split()) <= 400 for passage in found[:-1])
    assert 25 <= len(found[-1].split()) <= 400


def test_a_work_gives_a_bounded_number_of_english_passages():
    book = Work(" ".join(f"{ITEM[:-1]} in week {i}." for i in range(600)), "novels", "fiction", "book")
    assert [text.label for text in passages(book)] == [0] * 30
    assert [text.label for text in passages(replace(book, model="m", kind="recent"))] == [1] * 3
    assert not list(passages(replace(book, text=ITEM)))
    assert not list(passages(replace(book, text=" ".join(f"Мост открыли весной {i} года." for i in range(20)))))


@pytest.fixture(scope="module")
def works(mirror):
    return {repository: list(read(mirror / PINS[repository].root)) for repository, read in WIDER_READERS.items()}


@pytest.mark.parametrize("repository", WIDER_READERS)
def test_a_wider_source_gives_plain_prose_of_one_class(repository, works):
    sample = random.Random(0).sample(works[repository], 30)
    texts = [text for work in sample for text in islice(passages(work), 2)]
    assert len(texts) >= 15
    assert len({text.label for text in texts}) == 1
    for text in texts:
        assert (text.id, text.text) == (digest(text.text), normalise(text.text).text)
        assert 25 <= len(text.text.split()) <= 400
        prose = text.text.replace("syntax ( rather", "")  # PEP 642 speaks of "_", which normalising takes for italics
        assert not regex.search(r"\(Applause|think>|Word count|Keywords|\{:|\\|\w@\w| n't|\( |\[\d", prose)


@pytest.mark.parametrize(
    ("repository", "trap"),
    [
        ("swombat/model-personality-corpus-v2", r"\* +(?:Task|Constraint): "),
        ("xlr8harder/llm-compliance", r"</think>|^Okay, I need to"),
        ("ngocminhta/FAID", r"\bcủa\b|Keywords:"),
        ("nltk/nltk_data", r"¡|\ufffd|\(Applause"),
        ("philschatz/sociology-book", r"\{: |# Section Quiz"),
        ("python/peps", r"(?m)^>>> |^Author:|``"),
    ],
)
def test_a_publishers_trap_is_avoided(repository, trap, works):
    assert not [work.subject for work in works[repository] if regex.search(trap, work.text)]


def test_sources_genres_kinds_and_topics(works):
    every = [work for own in works.values() for work in own]
    assert max(Counter(source for source, _ in {(w.source, w.genre) for w in every}).values()) == 1
    assert {w.genre for w in every if w.kind != "human"} <= {w.genre for w in every if w.kind == "human"}
    kinds = {(w.model, w.kind) for w in every}
    assert {("gpt-5.5", "recent"), ("o3", "recent"), ("gpt-4o", "generated"), ("mistral-nemo", "generated")} <= kinds
    topics = Counter(source for source, _ in {(w.source, w.subject) for w in every})
    assert [topics[name] for name in ("slop-stories", "speechmap", "persuasion", "onestop-news")] == [150, 150, 10, 189]
    assert (len(works["amir-zeldes/gum"]), len(works["python/peps"])) == (101, 140)  # of 108 and 147


def test_an_abstract_that_a_paired_source_has_comes_once(mirror, works, monkeypatch):
    name = "allenai/scitldr"
    shared, other = works[name][:2]
    counterpart = Counterpart(shared.text, FORMAL, "arxiv", "abstract", "m", "generated")
    monkeypatch.setitem(READERS, OUTFOX.repository, lambda _: [counterpart])
    monkeypatch.setitem(WIDER_READERS, name, lambda _: [shared, other])
    texts = build([OUTFOX, PINS[name]], mirror)
    assert [text.topic for text in texts if text.source == "scitldr"] == [digest(other.subject)]
