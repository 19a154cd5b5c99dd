"""The forms that users' files come in, through `predict` with a stand-in detector."""

import csv
import gzip
import io
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from pan_detector.documents import read_any
from pan_detector.errors import PanDetectorError
from pan_detector.files.problems import Problems
from pan_detector.pan.cases import Dataset
from pan_detector.pan.layout import Keys
from pan_detector.pan.training_data import read_labelled

from .helpers import STAND_IN, answers, read_lines, stand_in, write_lines

TEXTS = {"a": 'Café “quotes”, "more"; and\na line break', "b": "A second text", "c": "tab\there, €5"}
CASES = [{"id": name, "text": text} for name, text in TEXTS.items()]
EXPECTED = dict(zip(TEXTS, stand_in(list(TEXTS.values())), strict=True))
LINES = "".join(json.dumps(case, ensure_ascii=False) + "\n" for case in CASES)


def table(rows, separator=",", title=""):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return title + out.getvalue()


ROWS = [("ID", "Text"), *TEXTS.items()]
FORMS = {
    "bom.jsonl": LINES.encode("utf-8-sig"),
    "crlf.jsonl": LINES.replace("\n", "\r\n").encode(),
    "blank-lines.jsonl": ("\n" + LINES.replace("\n", "\n \n")).encode(),
    "no-final-newline.jsonl": LINES.rstrip().encode(),
    "utf-16.jsonl": LINES.encode("utf-16"),
    "utf-16-without-mark.jsonl": LINES.encode("utf-16-be"),
    "windows-1252.jsonl": LINES.encode("cp1252"),
    "packed.jsonl.gz": gzip.compress(LINES.encode()),
    "array.json": json.dumps(CASES).encode(),
    "indented.json": json.dumps(CASES, indent=2).encode(),
    "upper-keys.jsonl": LINES.replace('"id"', '"ID"').replace('"text"', '"Text"').encode(),
    "extra-keys.jsonl": LINES.replace('"id"', '"notes": {"id": [1]}, "id"').encode(),
    "commas.csv": table(ROWS).encode("utf-8-sig"),
    "semicolons.csv": table(ROWS, ";", "My texts;\r\n;\r\n").encode("cp1252"),
    "tabs.tsv": table(ROWS, "\t").encode("utf-16"),
}


@pytest.fixture
def predict(cli, tmp_path):
    return lambda path, *more, status=0: cli(
        "predict", path, tmp_path / "out", "--method", STAND_IN, *more, status=status
    )


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_clean_result(name, predict, tmp_path):
    (tmp_path / name).write_bytes(FORMS[name])
    predict(tmp_path / name)
    assert list(answers(tmp_path / "out").items()) == list(EXPECTED.items())


@pytest.mark.parametrize("name", ["packed.jsonl.gz", "utf-16.jsonl", "semicolons.csv"])
def test_standard_input(name, predict, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(FORMS[name])))
    predict("-")
    assert answers(tmp_path / "out") == EXPECTED


@pytest.mark.parametrize("files", [{"dataset.jsonl": LINES}, {f"{name}.txt": text for name, text in TEXTS.items()}])
def test_folders(files, predict, tmp_path):
    (tmp_path / "in").mkdir()
    for name, content in files.items():
        (tmp_path / "in" / name).write_bytes(content.encode())
    predict(tmp_path / "in")
    assert answers(tmp_path / "out") == EXPECTED


def test_ids_keep_their_type_and_lines_end_at_newline_only(predict, tmp_path):
    text = "one\u2028two\x85three\x0cfour"
    lines = (json.dumps({"id": name, "text": text}, ensure_ascii=False) for name in (7, "7", 2.5))
    (tmp_path / "in.jsonl").write_bytes("\n".join(lines).encode())
    predict(tmp_path / "in.jsonl")
    assert answers(tmp_path / "out") == dict.fromkeys((7, "7", 2.5), stand_in([text])[0])


def test_m4_lines(predict, cli, tmp_path):
    path = write_lines(tmp_path / "m4.jsonl", [{"human_text": "by one", "machine_text": "by other", "model": "x"}])
    predict(path)
    assert answers(tmp_path / "out") == dict(
        zip(("1-human", "1-machine"), stand_in(["by one", "by other"]), strict=True)
    )
    human, machine = read_labelled([path], Problems(), Keys())
    assert (human.label, machine.label, machine.model, human.topic) == (0, 1, "x", machine.topic)
    cli("evaluate", tmp_path / "out", path)


def test_raid_rows(predict, tmp_path):
    rows = [("id", "source_id", "model", "generation"), ("a", "s", "human", TEXTS["a"]), ("b", "s", "gpt2", TEXTS["b"])]
    (tmp_path / "raid.csv").write_bytes(table(rows).encode())
    predict(tmp_path / "raid.csv", "--format", "raid")
    written = json.loads((tmp_path / "out" / "predictions.json").read_text())
    assert written == [{"id": name, "score": EXPECTED[name]} for name in "ab"]
    texts = read_labelled([tmp_path / "raid.csv"], Problems(), Keys())
    assert [(text.label, text.topic) for text in texts] == [(0, "s"), (1, "s")]


@pytest.mark.parametrize("labels", [(0, 1), (False, True), ("Human", "machine"), ("0", "1")])
def test_labels_under_other_keys(labels, tmp_path):
    path = write_lines(tmp_path / "in.jsonl", [{"body": f"text {i}", "who": label} for i, label in enumerate(labels)])
    assert [text.label for text in read_labelled([path], Problems(), Keys("body", "who"))] == [0, 1]


def test_a_sample_is_seeded_and_in_order(tmp_path):
    path = write_lines(tmp_path / "in.jsonl", [{"id": i, "text": "x"} for i in range(50)])
    first, again, other = (Dataset(path, Problems(), sample=5, seed=seed).ids() for seed in (0, 0, 1))
    assert first == again == sorted(first) != other
    assert len(first) == 5


BAD_LINES = {
    "not valid JSON": '{"id": "bad", "text": "cut sho',
    "no 'text'": '{"id": "bad"}',
    "'text' is null": '{"id": "bad", "text": null}',
    "longer than the limit of 10 MB": json.dumps({"id": "bad", "text": "x" * 10_000_001}),
    "nested deeper": '{"id": "bad", "text": "x", "more": ' + "[" * 5000 + "]" * 5000 + "}",
    "scoring failed": '{"id": "bad", "text": "FAIL"}',
}


@pytest.mark.parametrize("cause", BAD_LINES)
def test_a_bad_line_costs_only_itself(cause, predict, tmp_path):
    path = tmp_path / "in.jsonl"
    path.write_bytes(LINES.replace("\n", f"\n{BAD_LINES[cause]}\n", 1).encode())
    assert f"{path}:2: {cause}" in predict(path, "--strict", status=2).err
    for _ in range(2):  # a finished run reports it again
        assert f"{path}:2: {cause}" in predict(path, status=3).err
        assert answers(tmp_path / "out") == {**EXPECTED, "bad": 0.5}


def test_each_id_appears_once(predict, tmp_path):
    path = write_lines(tmp_path / "in.jsonl", [*CASES, {"id": "a", "text": "again"}, {"text": "no id"}, [1]])
    err = predict(path, status=3).err
    assert all(part in err for part in (":4: the id 'a' is repeated", ":5: no id", ":6: not a JSON object"))
    assert [(line["id"], line["label"]) for line in read_lines(tmp_path / "out/predictions.jsonl")] == [
        *EXPECTED.items()
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("absent.jsonl", None, "no such file"),
        ("empty.jsonl", b"", "holds no cases"),
        ("other.jsonl", b'{"id": 1, "body": "x"}\n', "--text-key"),
        ("truth.jsonl", b'{"id": 1, "label": 0}\n', "looks like truth"),
        ("book.xlsx", b"PK\x03\x04....", "Excel"),
        ("twice.csv", b"id,text,text\n1,a,b\n", "two columns are named 'text'"),
    ],
)
def test_an_unusable_file_is_one_line_and_status_2(name, content, cause, cli, tmp_path):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    (line,) = cli("predict", tmp_path / name, tmp_path / "out", status=2).err.splitlines()
    assert name in line
    assert cause in line
    assert not (tmp_path / "out").exists()


def read_back(name, content):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / name).write_bytes(content)
        return [case.texts[0] for case in Dataset(Path(folder) / name, Problems()) if case.texts]


@given(st.lists(st.text(), min_size=1, max_size=5), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.booleans())
def test_any_text_survives_json(texts, encoding, as_array):
    cases = [json.dumps({"id": i, "text": text}, ensure_ascii=False) for i, text in enumerate(texts)]
    content = f"[{','.join(cases)}]" if as_array else "\r\n".join(cases)
    assert read_back("in.jsonl", content.encode(encoding)) == texts


@given(st.lists(st.text('ab ,;"\n\té'), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_text_survives_a_table(texts, separator):
    texts = [f"x{text}" for text in texts]
    # In TSV, a cell whose lines all look like rows is reported as ambiguous; test_tables.py has that case.
    assume(separator != "\t" or not any("\n" in text and "\t" in text.rpartition("\n")[2] for text in texts))
    assert read_back("in.csv", table([("id", "text"), *enumerate(texts)], separator).encode()) == texts


@given(st.binary(max_size=60))
def test_no_junk_line_harms_its_neighbours(junk):
    first, second = (json.dumps(case).encode() for case in CASES[:2])
    assert read_back("in.jsonl", b"\n".join([first, junk, second])) == [TEXTS["a"], TEXTS["b"]]


@given(st.binary(max_size=60) | st.text('{}[]",:\n idtex1').map(str.encode), st.sampled_from(["in.jsonl", "in.csv"]))
def test_no_file_crashes_the_reader(content, name):
    try:
        assert all(isinstance(text, str) for text in read_back(name, content))
    except PanDetectorError as error:
        assert name in str(error)


def test_a_document_in_a_pipe(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(rb"{\rtf1\ansi Caf\'e9 \'81}")))
    assert read_any(Path("-")).strip() == "Café \ufffd"
