"""Tables and JSON arrays that a careless reader gets wrong without a word."""

import bz2
import gzip
import json
import lzma
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from pan_detector.files.source import Source

from .helpers import STAND_IN, answers, stand_in
from .test_reading import read_back, table


@pytest.fixture
def predict(cli, tmp_path):
    def run(name, content, status=0):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        err = cli("predict", tmp_path / name, tmp_path / "out", "--method", STAND_IN, status=status).err
        return (answers(tmp_path / "out") if status != 2 else None), err

    return run


def scored(texts):
    return {name: 0.5 if text is None else stand_in([text])[0] for name, text in texts.items()}


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("cell.csv", 'text\n"Columns:\nid,text\nend"\nbees\n', {1: "Columns:\nid,text\nend", 2: "bees"}),
        ("later.csv", "text\nbees\nid,text\n", {1: "bees", 2: "id,text"}),
        ("empty.csv", 'text\nbees\n""\nwasps\n', {1: "bees", 2: "", 3: "wasps"}),
        ("empty-of-two.csv", "text,year\nbees,1\n,2\nwasps,3\n", {1: "bees", 2: "", 3: "wasps"}),
        ("mac.csv", 'id,text\rx,"one\ntwo"\ry,bees\rz,wasps\r', {"x": "one\ntwo", "y": "bees", "z": "wasps"}),
        ("titles.csv", '"Notes on\ntext",\nid,7\nid,text\nx,bees\n', {"x": "bees"}),
        ("wide-title.csv", "Exported,today\ntext,label\nbees,0\n", {1: "bees"}),
        ("wider-title.csv", "Exported,today,by me\ntext,year\nbees,1\n", {1: "bees"}),
        ("index.tsv", "\ttext\n0\tbees\n", {1: "bees"}),
        ("spare-column.tsv", "text\t\nbees, ants\t\n", {1: "bees, ants"}),
        ("huge-number.json", '[{"id": 1.5, "n": 1e999, "text": "a"}]', {1.5: "a"}),
        ("open.tsv", 'id\ttext\nx\t"No, he said\ny\tbees\n', {"x": '"No, he said', "y": "bees"}),
        ("speech.tsv", 'id\ttext\nx\t"No," he said\ny\tbees\n', {"x": '"No," he said', "y": "bees"}),
        ("indented.tsv", 'id\ttext\nx\t"One.\n\tTwo."\n', {"x": "One.\n\tTwo."}),
        ("quoting.tsv", 'id\ttext\nx\t"a ""b"""\ny\t"Steps\n1.\tStir"\n', {"x": 'a "b"', "y": "Steps\n1.\tStir"}),
        ("joined.csv", "id,text\nx,bees\nid,text\ny,wasps\n", {"x": "bees", "y": "wasps"}),
        ("nan.json", '[{"id": 1, "n": NaN, "text": "\\"n\\": NaN"}]', {1: '"n": NaN'}),
        ("half.json", '[{"id": 123456789012345678901, "text": "a\\ud83d"}]', {123456789012345678901: "a\ud83d"}),
        ("jq.json", '{\n "id": 1,\n "text": "a"\n}\n{\n "id": 2,\n "text": "b"\n}\n', {1: "a", 2: "b"}),
        ("not-packed.jsonl.gz", '{"id": 1, "text": "a"}\n', {1: "a"}),
    ],
)
def test_every_row_is_read(name, content, texts, predict):
    assert predict(name, content)[0] == scored(texts)


def test_a_quote_swallows_no_rows(predict):
    found, err = predict("in.tsv", 'id\ttext\nw\t"Stop, he said\nx\tbees\n\ny\ta nail of 3"\nz\twasps\n', status=3)
    assert found == scored({"w": None, "x": "bees", "y": 'a nail of 3"', "z": "wasps"})
    assert "in.tsv:2: a quote opens a cell" in err


def test_two_quotes_in_a_plain_cell_are_not_quoting(predict):
    found, _ = predict("in.tsv", 'id\ttext\nw\tan empty "" string\nx\t"Stop\ny\t3"\n', status=3)
    assert found == scored({"w": 'an empty "" string', "x": None, "y": '3"'})


@pytest.mark.parametrize("content", ['text\n"Stop\nbees\n3"\n', 'text\tyear\n"Stop\t1\nbees\n3"\t2\n'])
def test_a_quote_that_may_swallow_rows_is_mentioned(content, predict):
    assert "in.tsv:2: a quoted cell runs on to line 4" in predict("in.tsv", content)[1]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_a_bad_unit_of_utf_16_costs_only_itself(encoding, predict):
    content = '{"text": "a\ud83d b"}\n{"text": "é"}\n'.encode(encoding, "surrogatepass") + b"\n"
    assert predict("in.jsonl", content, status=3)[0] == scored({1: "a\ufffd b", 2: "é", 3: None})


@pytest.mark.parametrize(
    "content", ["7,bees, ants\n8,text\n", "x,bees\ny,text\nz,wasps\n", 'a,"bees\ntext\nwasps"\nb,ants\n']
)
def test_data_is_never_the_header(content, predict):
    assert "no header row was found" in predict("in.csv", content, status=2)[1]


def test_skipped_rows_are_mentioned(predict):
    found, err = predict("in.csv", "My bees\ntext\none\n\ntwo\n")
    assert found == scored({1: "one", 2: "two"})
    assert "in.csv:2: this is taken for the header" in err
    assert "empty rows are not counted" in err


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("Total,,2\n", "in.csv:3: the text is empty;"),
        ("Sum, ,2\nMean,,2\n", "in.csv:3: the text is empty, and so it is in 1"),
    ],
)
def test_a_row_without_a_text_is_mentioned(rows, said, predict):
    assert "the text is empty" not in predict("clean.csv", "id,text,words\nx,two bees,2\n")[1]
    found, err = predict("in.csv", f"id,text,words\nx,two bees,2\n{rows}")
    assert len(found) == 1 + rows.count("\n")
    assert said in err


@pytest.mark.parametrize("piece", ["bees, ", 'a "b",\n' + "c" * 999])
def test_a_huge_cell_costs_only_its_row(piece, predict):
    rows = [("id", "text"), ("x", piece * (12_000_000 // len(piece))), ("y", "bees")]
    found, err = predict("in.csv", table(rows), status=3)
    assert found == scored({"x": None, "y": "bees"})
    assert "in.csv:2: longer than the limit" in err


@pytest.mark.parametrize("end", ["", ",", ",\n", ',{"id": 3, "text": "cu', ',{"id": 3'])
def test_a_cut_array_is_reported(end, predict):
    found, err = predict("in.json", '[{"id": 1, "text": "a"},\n{"id": 2, "text": "b"}' + end, status=3)
    assert found == scored({1: "a", 2: "b"})
    assert "cut short" in err


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_an_array_ends_at_its_first_error(newline, predict):
    lines = ['[{"id": 1, "text": "é"},', '{"id": 2, "text": "b",', '  {"id": 3, "text": "c"}]']
    found, err = predict("in.json", newline.join(lines), status=3)
    assert found == scored({1: "é"})
    assert "in.json:3: not valid JSON" in err
    assert "column 3" in err


def test_a_bad_element_costs_only_itself(predict):
    deep = '{"id": 2, "text": "b", "more": ' + "[" * 50_000 + "]" * 50_000 + "}"
    found, err = predict("in.json", f'[{{"id": 1, "text": "a"}},\n7,\n{deep},\n{{"id": 3, "text": "c"}}]', status=3)
    assert found == scored({1: "a", 2: None, 3: "c"})
    assert "in.json:2: not a JSON object" in err
    assert "in.json:3: nested deeper" in err


def test_a_long_array_on_one_line():
    rng = random.Random(0)
    texts = ["".join(rng.choices('ab }"\\é😀', k=rng.randrange(40))) for _ in range(6000)]
    content = json.dumps([{"text": text, "n": float("nan")} for text in texts], ensure_ascii=False)
    assert read_back("in.json", content.encode()) == texts


@given(st.integers(0, 120))
def test_no_cut_array_passes_for_whole(tmp_path_factory, length):
    whole = json.dumps([{"id": i, "text": "a ] b } c"} for i in range(4)], indent=1)
    path = tmp_path_factory.getbasetemp() / "cut.json"
    path.write_text(whole[: length + 4])
    assert list(Source.at(path).records({"text"}))[-1].problem


@pytest.mark.parametrize("suffix", [".gz", ".xz", ".zst", ".bz2"])
def test_compressed_files(suffix, predict, tmp_path):
    rng = random.Random(0)
    texts = {i: rng.randbytes(200).hex() for i in range(3000)}
    with xopen(tmp_path / f"whole{suffix}", "w", threads=0, compresslevel=1) as file:
        file.writelines(json.dumps({"id": i, "text": text}) + "\n" for i, text in texts.items())
    packed = (tmp_path / f"whole{suffix}").read_bytes()
    assert predict(f"in.jsonl{suffix}", packed)[0] == scored(texts)
    found, err = predict(f"cut.jsonl{suffix}", packed[: len(packed) // 2], status=3)
    assert 1000 < len(found) < 1600
    assert found.items() <= scored(texts).items()
    assert "damaged from here on" in err


@pytest.mark.parametrize("module", [gzip, lzma, bz2])
def test_a_compressed_table_is_known_by_its_content(module, predict):
    assert predict("download", module.compress(b"id;text\nx;bees\n"))[0] == scored({"x": "bees"})


def test_a_stray_byte_costs_only_itself(predict):
    found, err = predict("in.jsonl", '{"text": "“Café”"}\n'.encode() + b'{"text": "na\xefve \x81 \xc3\xa9"}\n')
    assert found == scored({1: "“Café”", 2: "na\ufffdve \ufffd é"})
    assert "not UTF-8" in err


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("plain " * 20_000 + "café", "cp1252"),
        ("„Größe“, weiß“ und café", "cp1252"),
        ("a\u200b" * 200, "utf-8"),
        ("x" + "é" * 100_000, "utf-8"),
        ("scraped \ufffd text", "utf-8"),
        ("x" + "😀 " * 30_000, "utf-16"),
        ("xx" + "😀 " * 30_000, "utf-16"),
        ("xxx" + "😀 " * 30_000, "utf-16"),
        ("Тhе\u200b b\u200bееs \x1b[1m" * 5000, "utf-8"),
        ("蜜蜂在花丛中飞舞", "utf-16"),
        ("Bees, Пчёлы", "utf-16-le"),
        ("Bees\r\nand wasps", "utf-32"),
    ],
    ids=lambda value: value[:6].encode("ascii", "replace").decode(),
)
def test_a_document_in_any_encoding(text, encoding, tmp_path):
    (tmp_path / "in.txt").write_bytes(text.encode(encoding))
    assert Source.at(tmp_path / "in.txt").text() == text


def test_an_essay_without_a_folder_is_sent_there_too(cli):
    assert "`explain` or `scan`" in cli("predict", "essay.txt", status=2).err


@pytest.mark.parametrize(
    "content", ["An essay on bees.\nIt ends.\n", "word " * 20_000, "On code:\n{\n  run();\n}\n", "%PDF-1.7"], ids=len
)
def test_an_essay_is_sent_to_the_right_commands(content, predict):
    assert "`explain` or `scan`" in predict("essay.txt", content, status=2)[1]
