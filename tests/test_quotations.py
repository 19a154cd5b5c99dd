import hashlib
import runpy
import shutil
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from huggingface_hub import constants
from playwright.sync_api import expect

from pan_detector import Detector
from pan_detector.corpora import download, quotations
from pan_detector.corpora.build import build, files
from pan_detector.corpora.download import Pin, pins
from pan_detector.corpora.local import remember
from pan_detector.corpora.sources import Publisher, Row, catalogue, quotable

from .conftest import status_of
from .helpers import CASUAL, ESSAY, FORMAL, ROOT, preset_with, read_lines, synthetic_text, write, write_lines

SOURCES = ["people", "machines"]
PUBLISHED = "manifest", "wider", "everyday", "languages"
WRITTEN = "written-legal"
FILES = {
    f"owner/repo/commit/{source}/{number} of 10.txt": f"So {synthetic_text(label, number, 60)} at last.".encode()
    for label, source in enumerate(SOURCES)
    for number in range(10)
}


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """A mirror of two small sources that the catalogue has while this module's tests need them."""
    return write(tmp_path_factory.mktemp("published"), FILES)


def list_sources(patch):
    hashes = {name.split("/", 3)[3]: hashlib.sha256(content).hexdigest() for name, content in FILES.items()}
    row = partial(Row, genre="essay", reader="text")
    rows = [row(name="people", files="^people"), row(name="machines", files="^machines", model="m", kind="recent")]
    patch.setitem(pins(), "owner/repo", Pin("owner/repo", "commit", hashes))
    patch.setitem(catalogue().repositories, "owner/repo", Publisher(credit="A test", licence="MIT", sources=rows))
    patch.setitem(vars(catalogue()), "quotable", SOURCES)
    patch.setitem(vars(catalogue()), "written", {"legal": "essay"})


@pytest.fixture
def new_process(monkeypatch):
    def forget():
        monkeypatch.setattr(quotations, "_held", {})
        monkeypatch.setattr(quotations, "_tried", set())

    forget()
    return forget


@pytest.fixture
def host(published, new_process, tmp_path, monkeypatch, caplog):
    """Stands in for the publishers', beside an empty cache. `fault` is how it misbehaves."""
    host, is_over = SimpleNamespace(fault=None, asked=[], cache=tmp_path / "cache"), threading.Event()

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            host.asked.append(self.path)
            if host.fault == "silent":
                is_over.wait()
            elif host.fault == "busy" or (host.fault == "gone" and "/people/" in self.path):
                self.send_error(503 if host.fault == "busy" else 404)
            elif host.fault in ("trickle", "endless"):
                self.send_response(200)
                self.end_headers()
                with suppress(OSError):
                    while not is_over.wait(0.01):
                        self.wfile.write(b"x" * (1 if host.fault == "trickle" else 1 << 16))
            else:
                super().do_GET()

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 32

    list_sources(monkeypatch)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(quotations.log, "handlers", [caplog.handler])
    monkeypatch.setenv("PAN_DETECTOR_CACHE", str(host.cache))
    with Server(("127.0.0.1", 0), partial(Handler, directory=published)) as server:
        monkeypatch.setenv("PAN_DETECTOR_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield host
        is_over.set()
        server.shutdown()


@pytest.fixture(scope="module")
def corpus(published, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    with pytest.MonkeyPatch.context() as patch:
        list_sources(patch)
        texts = build([*SOURCES, WRITTEN], folder, str(published))
    return write_lines(folder / "corpus.jsonl", map(asdict, texts[:24]))


@pytest.fixture(scope="module")
def model(corpus, tiny_preset):
    """It holds no words."""
    preset, folder = preset_with(tiny_preset, corpus.parent, signals=["exagpt"], lengths=[30]), corpus.parent / "model"
    assert status_of("train", corpus, "--out", folder, "--preset", preset, "--no-quotes") == 0
    return folder


def fetch():
    return quotations.quotations([*SOURCES, WRITTEN, "novels", "a user's own"])


def test_the_download_stays_within_its_limits(shared):
    tables = [(shared / "corpora" / f"{name}.tsv").read_text("utf-8") for name in PUBLISHED]
    lines = [line.split("\t") for table in tables for line in table.splitlines()[1:]]
    sizes = {"/".join(line[:3]): int(line[3]) for line in lines}
    assert all(files([source]) for source in catalogue().quotable)
    english = [source for source in quotable() if files([source], ["en"])]
    for sources, most_files, most_bytes in (english, 150, 40e6), (set(quotable()) - set(english), 80, 25e6):
        assert len(files(sources)) <= most_files
        assert sum(sizes[name] for name in files(sources)) <= most_bytes
    assert files(english) == files(english, ["en"])


def test_the_shipped_model_finds_every_text_of_the_quotable_sources(mirror, new_process, tmp_path, monkeypatch):
    monkeypatch.setenv("PAN_DETECTOR_CACHE", str(tmp_path))
    monkeypatch.setenv("PAN_DETECTOR_MIRROR", str(mirror))
    stored = [own for own in read_lines(ROOT / "models/default/passages.jsonl") if own["source"] in quotable()]
    found = quotations.quotations({own["source"] for own in stored})
    assert len(stored) > 1000
    assert not Counter(own["source"] for own in stored if own["digest"] not in found[own["source"]])


def test_each_file_is_fetched_once(host, corpus, new_process, monkeypatch):
    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(lambda _: fetch(), range(3))
    assert list(first) == [*SOURCES, WRITTEN]
    assert all(first[line["source"]][line["id"]] == line["text"] for line in read_lines(corpus))
    new_process()
    monkeypatch.delattr(quotations, "source_texts")
    assert [*others, fetch()] == [first] * 3
    assert sorted(host.asked) == sorted(f"/{name}".replace(" ", "%20") for name in FILES)
    assert len([path for path in host.cache.rglob("*") if path.is_file()]) == 3


def test_only_a_model_of_other_languages_prepares_the_written_texts_in_them(host, monkeypatch):
    monkeypatch.setitem(vars(catalogue()), "written", {"news": "news"})
    monkeypatch.setitem(vars(catalogue()), "quotable", [*SOURCES, "french-wikinews"])
    monkeypatch.setattr(quotations, "source_texts", lambda *given: [SimpleNamespace(id=" ".join(given[2]), text="")])
    assert list(quotations.quotations([*SOURCES, "written-news"])["written-news"]) == ["en"]
    english, others = quotations.quotations(["french-wikinews", "written-news"])["written-news"]
    assert english == "en" and {"de", "en", "zh"} & set(others.split()) == {"de", "zh"}


@pytest.mark.parametrize(
    ("fault", "cause", "left"),
    [
        ("busy", "HTTP 503", []),
        ("silent", "(ReadTimeout|too slow)", []),
        ("trickle", "too slow", []),
        ("endless", "does not match", []),
        ("gone", "HTTP 404", ["machines"]),
    ],
)
def test_a_failure_leaves_the_rest_and_is_not_repeated(fault, cause, left, host, new_process, monkeypatch, caplog):
    host.fault = fault
    with monkeypatch.context() as patch:
        patch.setattr(download, "_SECONDS_TO_WAIT", 0.3 if "slow" in cause else 60)
        patch.setattr(download, "_MOST_BYTES", 1000)
        assert list(fetch()) == list(fetch()) == [*left, WRITTEN]
    assert any(word in caplog.text for word in cause.strip("()").split("|"))
    assert set(Counter(host.asked).values()) == {1}
    assert any("/machines/" in path for path in host.asked) == (fault in ("gone", "endless"))
    host.fault = None
    new_process()
    assert list(fetch()) == [*SOURCES, WRITTEN]


@pytest.mark.parametrize("mirror", ["absent", "http://", "http://[", "http://.", "empty"])
def test_a_wrong_mirror_is_named(mirror, host, tmp_path, monkeypatch, caplog):
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PAN_DETECTOR_MIRROR", mirror)
    assert list(fetch()) == [WRITTEN]
    warnings = [record.getMessage() for record in caplog.records if record.levelname == "WARNING"]
    assert mirror.rstrip("/") in warnings[-1]


def test_offline_nothing_is_asked_but_a_folder_is_read(host, published, monkeypatch, caplog):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert (list(fetch()), host.asked) == ([WRITTEN], [])
    assert "HF_HUB_OFFLINE" in caplog.text
    monkeypatch.setenv("PAN_DETECTOR_MIRROR", str(published))
    assert list(fetch()) == [*SOURCES, WRITTEN]


@pytest.mark.parametrize("damage", [lambda _: b"", lambda own: own[:-9], lambda own: own.replace(b" the ", b" thy ")])
def test_a_damaged_file_is_made_again(damage, host, new_process):
    sound, (path,) = fetch(), host.cache.glob("quotations/machines-*")
    path.write_bytes(damage(content := path.read_bytes()))
    new_process()
    assert fetch() == sound
    assert (path.read_bytes(), len(host.asked)) == (content, 30)


def test_a_cache_that_cannot_be_written_serves_one_process(host, caplog):
    host.cache.write_text("a file, which stops root too")
    assert list(fetch()) == list(fetch()) == [*SOURCES, WRITTEN]
    assert len(host.asked) == len(FILES)
    assert "set PAN_DETECTOR_CACHE" in caplog.text


def test_what_another_process_prepares_is_taken_up(host, monkeypatch):
    host.fault = "busy"
    assert list(fetch()) == [WRITTEN]
    host.fault = None
    with monkeypatch.context() as other:
        other.setattr(quotations, "_held", {})
        other.setattr(quotations, "_tried", set())
        prepared = fetch()
    assert fetch() == prepared
    assert set(SOURCES) < prepared.keys()


def test_the_images_step_builds_them_in_or_says_that_it_did_not(host, new_process, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("logging.basicConfig", lambda **_: None)
    for host.fault, is_warned in (("busy", True), (None, False)):
        new_process()
        runpy.run_path(str(ROOT / "docker/fetch_quotations.py"))
        assert ("cannot quote machines, people" in capsys.readouterr().out) == is_warned
    monkeypatch.setattr("pan_detector.files.places._PACKAGE", host.cache / "pan_detector")
    monkeypatch.setenv("PAN_DETECTOR_CACHE", str(tmp_path / "a user's"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert list(fetch()) == [*SOURCES, WRITTEN]


def test_only_evidence_fetches_and_the_text_chooses_no_file(host, model, cli, tmp_path):
    cli("predict", write_lines(tmp_path / "in.jsonl", [{"id": 1, "text": FORMAL}]), tmp_path / "out", "--model", model)
    assert not host.asked
    spans = Detector.load(model).explain("Bees", ranks=False).spans
    assert {bool(n.text) for span in spans for n in span.neighbours} == {True}
    assert len(host.asked) == len(FILES)


def test_scan_fetch_the_quotations_and_scan_again(host, model, browser, new_process, cli, tmp_path):
    inbox, page = write(tmp_path / "in", {"a.txt": ESSAY}), browser.new_page()

    def scan():
        new_process()
        said = cli("scan", inbox, tmp_path / "out", "--model", model).err
        (row,) = read_lines(tmp_path / "out/documents.jsonl")
        page.goto((tmp_path / "out" / row["page"]).as_uri())
        return said, (row["verdict"], row["p_machine"])

    host.fault = "busy"
    said, finding = scan()
    assert "HTTP 503" in said
    expect(page.get_by_text("not quoted")).to_be_visible()
    assert "already scanned" in scan()[0]
    host.fault = None
    said, later = scan()
    assert "Preparing quotations" in said and later == finding
    expect(page.get_by_text("not quoted")).to_have_count(0)
    shown = [words.strip("… ") for words in page.locator(".leads .quoted b").all_inner_texts()]
    texts = [text for own in fetch().values() for text in own.values()]
    assert len(shown) == 3 and all(any(words in text for text in texts) for words in shown)

    host.fault = "busy"
    shutil.rmtree(host.cache)
    assert "already scanned" in scan()[0]
    expect(page.locator(".leads .quoted")).to_have_count(3)


def test_a_corpus_gives_the_other_words_and_renews_a_page(host, model, corpus, cli, tmp_path, monkeypatch):
    monkeypatch.setitem(vars(catalogue()), "quotable", [])
    detector, inbox = Detector.load(model), write(tmp_path / "in", {"a.txt": CASUAL})

    def quoted():
        spans = detector.explain(CASUAL, ranks=False).spans
        return {(n.source, bool(n.text)) for span in spans for n in span.neighbours}

    def is_kept():
        return "already scanned" in cli("scan", inbox, tmp_path / "out", "--model", model).err

    assert quoted() == {("people", False), ("machines", False), (WRITTEN, True)}
    assert [is_kept(), is_kept()] == [False, True]
    remember(corpus)
    assert quoted() == {("people", True), ("machines", True), (WRITTEN, True)}
    assert [is_kept(), is_kept(), host.asked] == [False, True, []]
