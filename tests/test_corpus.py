import tarfile
import threading
from collections import Counter
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pan_detector.corpora import download
from pan_detector.corpora.build import READERS, clean_topic
from pan_detector.corpora.counterpart import Counterpart
from pan_detector.corpora.local import corpus_texts

from .helpers import CASUAL, FORMAL, read_lines

OUTFOX = next(pin for pin in download.pins() if pin.repository == "ryuryukke/OUTFOX")


@pytest.fixture(scope="module")
def mirror(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mirror")
    with tarfile.open(shared / "corpora" / "mirror.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture
def server(mirror):
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=mirror)) as running:
        threading.Thread(target=running.serve_forever).start()
        yield f"http://127.0.0.1:{running.server_port}", asked
        running.shutdown()


def test_the_pins_are_the_publishers_files(shared):
    listed = (shared / "corpora" / "manifest.tsv").read_text().splitlines()[1:]
    pinned = {digest: path for pin in download.pins() for path, digest in pin.sha256.items()}
    assert sum(len(pin.sha256) for pin in download.pins()) == len(listed)
    assert all(set(line.split("\t")) & pinned.keys() for line in listed)


def test_a_download_resumes_and_mends(server, tmp_path):
    url, asked = server
    download.download([OUTFOX], url, tmp_path)
    assert len(asked) == len(OUTFOX.sha256)
    asked.clear()
    name = f"{OUTFOX.root}/{min(OUTFOX.sha256)}"
    (tmp_path / name).write_bytes(b"damaged")
    download.download([OUTFOX], url, tmp_path)
    assert asked == [f"/{name}"]


@pytest.mark.parametrize(("path", "cause"), [(min(OUTFOX.sha256), "does not match its pinned"), ("absent", "HTTP 404")])
def test_a_wrong_file_is_refused(path, cause, server, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(download, "pins", lambda: [replace(OUTFOX, sha256={path: "0" * 64})])
    assert cause in cli("corpus", tmp_path, "--mirror", server[0], status=2).err
    assert not [*tmp_path.glob("corpus.jsonl"), *tmp_path.glob("downloads/**/*.pkl")]


def test_every_publisher_is_read(mirror):
    for pin in download.pins():
        counterparts = list(READERS[pin.repository](mirror / pin.root))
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
    lines = read_lines(tmp_path / "corpus.jsonl")
    assert min(Counter(line["label"] for line in lines).values()) > 900
    assert len({line["text"] for line in lines}) == len(lines)
    assert not [line for line in lines if any(mark in line["text"] for mark in ("\n", "“", "’", "**", "Â£", "  "))]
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
