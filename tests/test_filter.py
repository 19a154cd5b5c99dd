"""`filter`, its cascade, and nested keys."""

import gzip
import io
import json
import re
import runpy
import shutil
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from pan_detector import Detector, PanDetectorError, Score
from pan_detector.files import splitting
from pan_detector.model.model import Model
from pan_detector.running import methods

from .helpers import ROOT, STAND_IN, read_lines, stand_in, synthetic_corpus, write, write_lines


@pytest.fixture
def scored(monkeypatch):
    """In place of a model: a text that says "delve" is a machine's. The list has the texts that were scored."""
    seen = []

    def score(texts):
        if "STOP" in texts and "STOP" not in seen:
            seen.append("STOP")
            raise KeyboardInterrupt
        stand_in(texts)
        seen.extend(texts)
        return [
            Score(
                p_machine=0.5,
                verdict="machine" if "delve" in text else "unsure",
                status="ok" if text else "too_short",
                words=1,
                words_read=1,
                warnings=("Not English.",) * (text == "Bienen"),
            )
            for text in texts
        ]

    method = methods.Method("fast", "by one word", {}, score, chunk=2)
    monkeypatch.setattr(methods, "from_model", lambda *_: [method])
    monkeypatch.setattr(methods.Method, "warm_up", lambda self: None)
    return seen


@pytest.fixture(scope="module")
def model(tiny_model, tmp_path_factory):
    """The tiny model saw too few texts to know a language, and so gives no verdicts."""
    folder = shutil.copytree(tiny_model, tmp_path_factory.mktemp("english") / "model")
    manifest = json.loads((folder / "manifest.json").read_text())
    return write(folder, {"manifest.json": json.dumps(manifest | {"languages": ["en"]})})


def sides(folder, name):
    found = []
    for side in "kept", "dropped":
        with xopen(folder / side / name, "rb", threads=0) as file:
            found.append(file.read())
    return found


JSON_ROWS = '{"ID": 1,  "Text": "café", "n": 1.50}\r\n', '{"ID":1, "Text":"we delve", "n":NaN}\r\n', '{"Text": "bees"}'
CSV_ROWS = '1;"two\r\nlines; café"\r\n', '1;"we delve\r\n\r\n""on"""\r\n', "3;bees\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "head", "rows"),
    [(f"a.jsonl{end}", "", JSON_ROWS) for end in ("", ".gz", ".zst")] + [("a.csv", "Crawl\r\nId;Text\r\n", CSV_ROWS)],
)
def test_rows_are_copied_byte_for_byte(name, head, rows, encoding, scored, cli, tmp_path):
    with xopen(tmp_path / name, "wb", threads=0) as file:
        file.write((head + "".join(rows)).encode(encoding))
    cli("filter", tmp_path / name, tmp_path / "out")
    assert sides(tmp_path / "out", name) == [(head + own).encode(encoding) for own in (rows[0] + rows[2], rows[1])]
    assert [path.name for path in (tmp_path / "out/kept").iterdir()] == [name]
    assert (tmp_path / "out/kept" / name).read_bytes()[:2] == (tmp_path / name).read_bytes()[:2]


@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_stays_an_array(indent, scored, cli, tmp_path):
    rows = [{"Text": "we delve"}, {"Text": "}, [", "more": [{"n": 1}]}, 7, {"Text": "delve"}]
    write(tmp_path, {"in/a.json": json.dumps(rows, indent=indent), "in/b.json": json.dumps(rows[:1], indent=indent)})
    cli("filter", tmp_path / "in", tmp_path / "out", status=3)
    assert list(map(json.loads, sides(tmp_path / "out", "a.json"))) == [rows[1:3], rows[::3]]
    assert list(map(json.loads, sides(tmp_path / "out", "b.json"))) == [[], rows[:1]]


@given(st.lists(st.dictionaries(st.text(max_size=4), st.text(max_size=9) | st.lists(st.integers(), max_size=2))))
def test_elements_do_not_depend_on_where_a_block_ends(rows):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splitting, "_BLOCK", 3)
        assert list(splitting._elements(io.StringIO(json.dumps(rows)))) == list(map(json.dumps, rows))


def test_parquet_keeps_its_schema_and_nested_keys_are_found(scored, cli, tmp_path):
    pages = [{"Body": "delve" if i % 3 else "bees", "size": i} for i in range(600)]
    kind = pa.struct({"Body": pa.string(), "size": pa.int16()})
    table = pa.table({"Page": pa.array(pages, kind), "seen": pa.array(range(600), pa.timestamp("ns"))})
    pq.write_table(table, tmp_path / "a.parquet")
    keys = "--text-key", "page.body", "--keep", "Page.size"
    cli("filter", tmp_path / "a.parquet", tmp_path / "out", *keys)
    assert pq.read_table(tmp_path / "out/kept/a.parquet") == table.take(list(range(0, 600, 3)))
    assert pq.read_table(tmp_path / "out/dropped/a.parquet") == table.take([i for i in range(600) if i % 3])
    assert [row["Page.size"] for row in read_lines(tmp_path / "out/answers/a.predictions.jsonl")] == list(range(600))
    cli("predict", tmp_path / "a.parquet", tmp_path, *keys, "--method", STAND_IN, "--format", "parquet")
    assert pq.read_table(tmp_path / "predictions.parquet")["Page.size"].type == pa.int16()


def test_a_key_with_dots_comes_before_a_nested_one(cli, tmp_path):
    rows = [{"a": {"b": {"c": "deep"}}}, {"a.b.c": "flat", "a": {"b": {"c": "deep"}}}, {"a": {"b.c": "half"}}, {"a": 1}]
    run = "predict", write_lines(tmp_path / "in.jsonl", rows), tmp_path, "--method", STAND_IN, "--text-key", "a.b.c"
    assert "in.jsonl:4: no 'a.b.c'" in cli(*run, "--keep", "a.b.c", status=3).err
    assert [row["a.b.c"] for row in read_lines(tmp_path / "predictions.jsonl")] == ["deep", "flat", "half", None]
    assert "--keep a.x: no such key" in cli(*run, "--keep", "a.x", status=2).err


def test_what_cannot_be_judged_is_kept_and_counted(scored, cli, tmp_path):
    kept = b'{"text": "delve\n{"text": null}\n{"text": ""}\n{"text": "FAIL"}\n{"text": "Bienen"}\n{"text": "\xff"}\n'
    write(tmp_path, {"a.jsonl": kept + (dropped := b'{"id": "x", "text": "delve"}\n')})
    err = cli("filter", tmp_path / "a.jsonl", tmp_path / "out", status=3).err
    assert sides(tmp_path / "out", "a.jsonl") == [kept, dropped]
    assert re.search(r"Kept 6 .* 5 could not be judged: 1 too short, 1 in a language .*, 2 unusable, 1 failed", err)
    last = read_lines(tmp_path / "out/answers/a.predictions.jsonl")[-1]
    assert (last["id"], last["line"], last["verdict"]) == ("x", 7, "machine")


def test_a_damaged_file_is_copied_as_far_as_it_can_be_read(scored, cli, tmp_path):
    lines = [b'{"text": "%s %s"}\n' % (word, b"on " * 3000) for word in (b"bees", b"delve")]
    cut = gzip.compress(b"".join(lines) * 30)[:-20]
    write(tmp_path, {"in/a.jsonl.gz": cut, "in/b.json": '[{"text": "delve"}, {"te'})
    assert "damaged" in cli("filter", tmp_path / "in", tmp_path / "out", status=3).err
    judged = [row["verdict"] for row in read_lines(tmp_path / "out/answers/a.predictions.jsonl")[:-1]]
    assert sides(tmp_path / "out", "a.jsonl.gz") == [
        lines[0] * judged.count("unsure"),
        lines[1] * judged.count("machine"),
    ]
    assert len(judged) > 20
    assert sides(tmp_path / "out", "b.json") == [b'[\n{"te\n]\n', b'[\n{"text": "delve"}\n]\n']


def test_a_stopped_run_resumes_and_never_reads_its_own_output(scored, cli, tmp_path):
    texts = {"a": ["delve a", "a"], "sub/b": ["delve b", "b", "STOP", "delve c"]}
    for name, own in texts.items():
        write_lines(tmp_path / f"{name}.jsonl", [{"text": text} for text in own])
    cli("filter", tmp_path, out := tmp_path / "out", status=130)
    assert not (out / "kept/sub/b.jsonl").exists()
    assert "Dropped 3 rows" in cli("filter", tmp_path, out).err
    assert scored == ["delve a", "a", "delve b", "b", "STOP", "STOP", "delve c"]
    assert read_lines(out / "kept/sub/b.jsonl") == [{"text": "b"}, {"text": "STOP"}]
    (out / "kept/a.jsonl").write_text("edited")
    assert "Kept 3 rows" in cli("filter", tmp_path, out).err
    assert (out / "kept/a.jsonl.previous").read_text() == "edited"
    assert "would overwrite the input" in cli("filter", out / "kept", out, status=2).err


def test_mistakes_are_named(tiny_model, cli, tmp_path):
    def error(name, *more):
        return cli("filter", name, tmp_path / "out", "--model", tiny_model, *more, status=2).err

    assert "choose one with --text-key" in error(ROOT / "tests/data/pairs.jsonl")
    assert "use `scan`" in error(write(tmp_path / "in", {"a.txt": "bees"}))
    assert "no measured error rates" in error(ROOT / "tests/data/texts.jsonl", "--method", STAND_IN)
    assert "rates 0.01 and 0.05, and not for 0.1" in error(ROOT / "tests/data/texts.jsonl", "--fpr", 0.1)


def test_fast_reads_only_what_instant_leaves_open(model, monkeypatch):
    detector, judge, read = Detector.load(model, method="cascade"), Model.judge, []
    heads = detector._model.manifest.heads
    heads["instant"] = heads["fast"]
    texts = {row["text"]: p for row, p in zip(synthetic_corpus(2), (0.01, 0.4, 0.7, 0.99), strict=True)}

    def set_scores(self, wholes, method, thorough, fpr):
        read.append((method, len(wholes)))
        level = {"p_machine": 0.9 if fpr == 0.01 else 0.6}
        return [
            replace(found, p_machine=texts[found.whole.original], threshold=found.threshold.model_copy(update=level))
            for found in judge(self, wholes, method, thorough, fpr)
        ]

    monkeypatch.setattr(Model, "judge", set_scores)
    assert [score.verdict for score in detector.score(list(texts), fpr=0.05)] == [
        "human",
        "unsure",
        "machine",
        "machine",
    ]
    assert read == [("instant", 4), ("fast", 2)]
    with pytest.raises(PanDetectorError, match=r"not for 0\.5"):
        detector.score([], fpr=0.5)


def test_the_manuals_datatrove_pipeline_drops_the_same_rows(model, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PAN_DETECTOR_MODEL", str(model))
    write_lines(tmp_path / "crawl/a.jsonl", synthetic_corpus(10))
    program = re.search(r"```python\n(.*?)```", (ROOT / "docs/filtering.md").read_text(), re.DOTALL)[1]
    runpy.run_path(str(write(tmp_path, {"clean.py": program}) / "clean.py"), run_name="__main__")
    cli("filter", "crawl", "out")
    theirs, ours = sides(tmp_path / "clean", "00000.jsonl.gz"), sides(tmp_path / "out", "a.jsonl")
    theirs, ours = ([[json.loads(line)["id"] for line in own.splitlines()] for own in run] for run in (theirs, ours))
    assert theirs == ours
    assert all(ours)
