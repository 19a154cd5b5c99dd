import hashlib
import json
import random
import threading
from dataclasses import astuple, replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, islice
from pathlib import Path

import pytest
import regex

from pan_detector import PanDetectorError
from pan_detector.corpora import sources
from pan_detector.corpora.build import build, files
from pan_detector.corpora.download import Pin, download, pins
from pan_detector.corpora.local import corpus_texts
from pan_detector.corpora.paired import paired_texts
from pan_detector.corpora.passages import cut, passages
from pan_detector.corpora.prose import sentences, without_citations
from pan_detector.corpora.sources import Row, catalogue, corpus_languages, credit_lines, names, rows
from pan_detector.corpora.works import Work, needed, works, written
from pan_detector.text.normalise import normalise
from pan_detector.text.words import count_words, digest

from .helpers import CASUAL, FORMAL, read_lines

ROW = Row(name="source", genre="genre", reader="json")
WRITTEN = Path(sources.__file__).with_name("written")
FILES = {"owner/repo/commit/a name.txt": b"one", "owner/repo/commit/b.txt": b"two"}
HASHES = {name: hashlib.sha256(content).hexdigest() for name, content in FILES.items()}


def write_files(folder, contents):
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


@pytest.fixture
def server(tmp_path_factory):
    folder, asked = tmp_path_factory.mktemp("served"), []
    write_files(folder, FILES)

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            if self.path.startswith("/busy/") and asked.count(self.path) == 1:
                return self.send_error(503)
            self.path = self.path.removeprefix("/busy")
            return super().do_GET()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as running:
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{running.server_port}", asked
        running.shutdown()


def test_the_sources_need_exactly_the_publishers_files(shared):
    tables = [(shared / "corpora" / f"{name}.tsv").read_text("utf-8") for name in ("manifest", "wider", "everyday")]
    lines = [line.split("\t") for table in tables for line in table.splitlines()[1:]]
    assert files(names(), ["en"]).items() <= {"/".join(line[:3]): line[4] for line in lines}.items()
    lines += [line.split("\t") for line in (shared / "corpora/languages.tsv").read_text("utf-8").splitlines()[1:]]
    unused = r"src\.eng|xquad\.en|ru_mt_bench|benchmark/(?:kg|cls_dcp)"  # English, no answers, and repeated abstracts
    assert files(names()) == {"/".join(line[:3]): line[4] for line in lines if not regex.search(unused, line[2])}


def test_the_catalogue_is_whole():
    assert catalogue().repositories.keys() == pins().keys()
    assert catalogue().written.keys() == {path.stem for path in WRITTEN.rglob("*.txt")}
    assert {path.parent.name for path in WRITTEN.glob("*/*")} <= set(corpus_languages())
    assert not [name for name in names() if len({(row.genre, not row.original) for _, row in rows(name)}) > 1]
    assert {line["repository"] for line in credit_lines(names())} == pins().keys()


def test_a_language_fetches_only_its_own_files():
    assert {Path(name).name for name in files(["ntrex", "xquad", "maide-up", "csl"], ["nl", "tr"])} == {
        *("DOCUMENT_IDS.tsv", "newstest2019-ref.nld.txt", "newstest2019-ref.tur.txt", "xquad.tr.json"),
        *("generated_Turkish_reviews.csv", "real_Turkish.csv"),
    }
    assert not [
        (row.name, code)
        for name in names()
        for pin, row in rows(name)
        for code in row.languages
        if not needed(row, pin, [code])
    ]


def test_a_download_resumes_and_mends(server, tmp_path):
    url, asked = server
    download(HASHES, url, tmp_path)
    assert len(asked) == 2
    (tmp_path / max(FILES)).write_bytes(b"damaged")
    download(HASHES, url, tmp_path)
    assert asked[2:] == [f"/{max(FILES)}"]
    assert (tmp_path / f"{max(FILES)}.previous").read_bytes() == b"damaged"
    assert {name: (tmp_path / name).read_bytes() for name in FILES} == FILES


def test_a_busy_server_is_asked_again(server, tmp_path):
    download(HASHES, f"{server[0]}/busy/", tmp_path)
    assert len(server[1]) == 4
    assert {name: (tmp_path / name).read_bytes() for name in FILES} == FILES


@pytest.mark.parametrize(("name", "cause"), [(max(FILES), "does not match its pinned"), ("absent", "HTTP 404")])
def test_a_wrong_file_is_refused(name, cause, server, tmp_path, monkeypatch):
    monkeypatch.setattr("pan_detector.corpora.download._RETRIES", 0)
    with pytest.raises(PanDetectorError, match=f"{name}: .*{cause}"):
        download({name: "0" * 64}, server[0], tmp_path)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_an_unknown_source_is_named(tmp_path):
    with pytest.raises(PanDetectorError, match="no source named 'novel'"):
        build(["novels", "novel"], tmp_path, str(tmp_path / "absent"))


def test_the_command_takes_the_languages_asked_for_and_credits_them(mirror, cli, tmp_path, monkeypatch):
    monkeypatch.setitem(vars(catalogue()), "written", {"legal": "legal"})
    monkeypatch.setenv("PAN_DETECTOR_CACHE", str(tmp_path / "cache"))
    assert "no language 'German'; it has ar, bg, de" in cli("corpus", tmp_path, "--language", "German", status=2).err
    cli("corpus", tmp_path, "--mirror", mirror, "--language", "fi", "--language", "ro")
    lines, credits = (read_lines(tmp_path / f"{name}.jsonl") for name in ("corpus", "credits"))
    assert {(line["source"], line["language"]) for line in lines} == {("ntrex", "fi"), ("xquad", "ro")}
    assert [(line["source"], line["licence"]) for line in credits] == [(s, "CC BY-SA 4.0") for s in ("ntrex", "xquad")]
    assert sum(path.is_file() for path in (tmp_path / "downloads").rglob("*")) == 3


def test_translations_share_their_topics(mirror):
    (pin, row), _ = rows("ntrex")
    german, korean = ([work.topic for work in works(row, pin, mirror, [code])] for code in ("de", "ko"))
    assert german == korean and len(set(german)) == 123


def test_a_written_source_has_each_languages_file():
    for path in WRITTEN.glob("*/*.txt"):
        found = written(f"written-{path.stem}", [path.parent.name])
        assert [work.text for work in found] == path.read_text("utf-8").splitlines()
        assert path.parent.name in {text.language for work in found[:3] for text in passages(work)}
    assert {work.language for work in written("written-news", ["en"])} == {"en"}


def test_the_command_writes_a_corpus_without_shortcuts(mirror, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "names", lambda: ["peerread", "programmer-advice", "written-legal"])
    monkeypatch.setenv("PAN_DETECTOR_CACHE", str(tmp_path / "cache"))
    assert ".raw_data.json: No such file" in cli("corpus", tmp_path, "--mirror", tmp_path / "absent", status=2).err
    assert not (tmp_path / "corpus.jsonl").exists()
    assert regex.search(r"peerread\D+145\D+846\D+peer-review", cli("corpus", tmp_path, "--mirror", mirror).out)
    lines = read_lines(tmp_path / "corpus.jsonl")
    assert not [line for line in lines if any(mark in line["text"] for mark in ("\n", "“", "’", "**", "Â£", "  "))]
    humans = {line["topic"]: line["text"].split() for line in lines if line["label"] == 0}
    pairs = [(humans[line["topic"]], line["text"].split()) for line in lines if line["kind"] == "continued"]
    assert {len(human) - len(machine) for human, machine in pairs} == {0}
    assert sum(human[:8] == machine[:8] for human, machine in pairs) < 0.005 * len(pairs)
    assert corpus_texts({lines[5]["id"]}) == {lines[5]["id"]: lines[5]["text"]}


@pytest.mark.parametrize(
    ("source", "file_count", "released"),
    [
        ("dialogues", 4, "2e7f7e24bb08c68b"),
        ("indonesian-news", 1, "354c6fb7eb9256d0"),
        ("ewt-email", 37, "9b113c45d5303ecf"),
        ("gum-court", 9, "45d6e7b2b1008126"),
        ("f1000-reviews", 102, "d3946152999dccbc"),
        ("programmer-advice", 64, "0a87d976e7576682"),
        ("maide-up", 1, "d41f5915c31d4462"),
        ("written-legal", 0, "1fbcfa9d1a313c75"),
    ],
)
def test_a_source_alone_fetches_its_own_files_and_gives_the_released_texts(
    source, file_count, released, mirror, tmp_path
):
    """Stored models find their quotations by these texts' ids."""
    texts = build([source], tmp_path, str(mirror), languages=["en", "id"])
    assert digest(repr(sorted(astuple(text)[:9] for text in texts))) == released
    assert sum(path.is_file() for path in tmp_path.rglob("*")) == file_count


@pytest.mark.parametrize("source", [name for name in names() if rows(name)])
def test_each_row_gives_plain_prose(source, mirror):
    for pin, row in rows(source):
        found = works(row, pin, mirror, row.languages[:1])
        cleaned = (paired_texts([work]) if row.original else passages(work) for work in found)
        texts = list(islice(chain.from_iterable(cleaned), 6))
        assert {text.label for text in texts} == ({0, 1} if row.original else {int(row.kind != "human")})
        for text in texts:
            assert (text.id, text.model == "human") == (digest(text.text), text.label == 0)
            if not row.original:
                assert text.text == normalise(text.text).text
                assert 25 <= count_words(text.text) <= 400
                assert not regex.search(r"Word count|Keywords|\{:|\\|<|\w@\pL| n't|\( |\[\d", text.text)


@pytest.mark.parametrize(
    ("source", "trap"),
    [
        ("free-essays", r"\* +(?:Task|Constraint): "),
        ("speechmap", r"</think>|^Okay, I need to"),
        ("faid-abstracts", r"\bcủa\b|Keywords:"),
        ("speeches", r"¡|\ufffd|\(Applause"),
        ("peps", r"(?m)^>>> |^Author:|``"),
        ("counselchat", r"¿"),
        ("labe", r"<return>|^Generate a"),
        ("csl", r"\p{Han}[,.](?!\.)|^目的[:： ]"),
        ("cmrc", r"（）|「」"),
        ("jsquad", r"\[SEP\]"),
        ("essay-br", r"[\[\]]"),
        ("merlin", r"Stadt X|-unreadable-"),
        ("shaberi-facts", r"<think>|```"),
    ],
)
def test_a_publishers_trap_is_avoided(source, trap, mirror):
    found = [work for pin, row in rows(source) for work in works(row, pin, mirror)]
    assert len(found) > 100
    assert not [work.topic for work in found if regex.search(trap, work.text)]


def read(folder, contents, **settings):
    pin = Pin("owner/repo", "commit", dict.fromkeys(contents, ""))
    write_files(folder / pin.root, {name: json.dumps(content).encode() for name, content in contents.items()})
    row = ROW.model_copy(update=settings)
    return list(works(row, pin, folder)), set(needed(row, pin))


def test_a_row_chooses_records_and_names_their_model_topic_and_language(tmp_path):
    answers = [{"by": by, "text": by.upper()} for by in ("Lab/New_1", "old_2", "Lab/New_1", "other_3", "bare")]
    found, paths = read(
        tmp_path,
        {"German.json": {"prompt": "why", "answers": answers}, "English.json": "", "notes.txt": ""},
        files=r"(?P<language>\w+)\.json",
        within=["answers"],
        keep={"by": r"_(?P<version>\d)"},
        skip={"text": "OTHER"},
        at_most={"by": 1},
        topic="{prompt} {version} {number}",
        language=["de", "fr"],
        model="{by}",
        rename={"_": "-"},
        kind="recent",
        older="^old",
    )
    assert paths == {"German.json"}
    assert [(w.text, w.topic, w.language, w.model, w.kind) for w in found] == [
        ("LAB/NEW_1", "why 1 0", "de", "new-1", "recent"),
        ("OLD_2", "why 2 1", "de", "old-2", "generated"),
    ]


def test_a_row_cleans_its_texts(tmp_path):
    found, _ = read(
        tmp_path,
        {"a.json": ["Hello.<br>One (Wu 2020). Mail me. Two!!<br>Page 1", "Hello.<br>Three."]},
        replace={"<br>": "\n"},
        remove=["(?<=!)!"],
        drop_paragraphs="^Page",
        drop_sentences="Mail",
        drop_citations=True,
        drop_stock_paragraphs=True,
    )
    assert [work.text for work in found] == ["Hello.\nOne. Two!", "Three."]


def test_a_paired_row_joins_two_files_by_position(tmp_path):
    contents = {"x/model.json": ["m0", "m1"], "x/human.json": [{"essay": "h0"}, {"essay": "h1"}]}
    found, paths = read(tmp_path, contents, files="model", original="{essay}", original_file="{path.parent}/human.json")
    assert ([(work.original, work.text) for work in found], paths) == ([("h0", "m0"), ("h1", "m1")], set(contents))


def test_preambles_refusals_and_copies_go():
    machines = (
        f"Sure! Here is the rewritten text:\n\n{FORMAL}",
        f"I'm sorry, but I cannot do that. {FORMAL}",
        f"And {CASUAL}",
    )
    human, machine = paired_texts(Work(text, ROW, "", "model", "rewritten", original=CASUAL) for text in machines)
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


@pytest.mark.parametrize(
    ("language", "before", "prose", "after"),
    [
        ("de", "Gerne! Hier ist der Text.\n", ["Dr. Roth kam am 3. Mai.", "Es regnete."], "\nIch hoffe, das hilft."),
        ("es", "¡Claro! ", ["El puente es viejo.", "¿Quién lo hizo?", "¡Nadie lo sabe!"], " Y enton"),
        ("fr", "Désolé, je ne peux pas.\n", ['Il a dit: "Non. Jamais."', "Le pont resta fermé."], "\n1. Un pont."),
        ("ru", "**Итог:** ", ["Мост открыли весной" + ", и летом" * 5 + ".", '"Рано", - сказал он.'], ""),
        ("ar", "بالطبع! إليك النص.\n", ["متى فتح الجسر؟", "فتح في الربيع."], "\nآمل أن يفيدك هذا."),
        ("hi", "", ["पुल वसंत में खुला।", "सब लोग खुश थे।"], " फिर वे"),
        ("ko", "물론입니다!\n", ["다리는 봄에 열렸다.", "모두 기뻐했다."], " It is the bridge that opened."),
        (
            "zh",
            "好的，请看。\n一、**费用**：",
            ["这座桥是用港口的税款修建的,花了整整三年的时间才完工。", "谁想得到?"],
            "\n希望这对你有帮助！",
        ),
        ("ja", "承知しました。\n", ["「早い。驚いた。」と彼は言った。", "AIの話ではない。"], "\n・費用：安い。"),
    ],
)
def test_other_languages_have_their_own_sentences_and_chat(language, before, prose, after):
    assert list(sentences(before + " ".join(prose) + after, language)) == prose


def test_french_and_chinese_are_spaced_as_the_detector_reads_them():
    assert list(sentences("Il rit. « Le pont est ouvert. » Fin.", "fr")) == ["Il rit.", '"Le pont est ouvert."', "Fin."]
    lines = [f"这座桥在第{i}年的春天开通了，大家都很高兴！" for i in range(5)]
    (text,) = passages(Work("\n".join(lines), ROW, "bridge", language="zh"))
    assert text.text == normalise("".join(lines)).text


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


def test_a_work_gives_a_bounded_number_of_passages_in_its_language():
    book = Work(" ".join(f"{ITEM[:-1]} in week {i}." for i in range(600)), ROW, "book")
    assert [text.label for text in passages(book)] == [0] * 30
    assert [text.label for text in passages(replace(book, model="m", kind="recent"))] == [1] * 3
    assert len(list(passages(replace(book, row=ROW.model_copy(update={"passages": 5}))))) == 5
    assert not list(passages(replace(book, text=ITEM)))
    russian = replace(book, text=" ".join(f"Этот мост был открыт весной {i} года." for i in range(20)))
    assert not list(passages(russian))
    assert [text.language for text in passages(replace(russian, language="ru"))] == ["ru"]
