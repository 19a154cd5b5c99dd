import csv
import hashlib
import json
import os
import shutil
from dataclasses import asdict
from pathlib import PureWindowsPath

import pytest

from pan_detector import Detector, PanDetectorError
from pan_detector.files.names import common_folder, name_below
from pan_detector.report.scan_index import tally
from pan_detector.text import placeholders

from .helpers import CASUAL, ESSAY, FORMAL, read_csv, read_lines, synthetic_text, write, write_lines
from .test_documents import LOCK, PARAGRAPHS, WRITERS, drawn, pdf_of, zipped

PLAIN = [("p", text) for text in PARAGRAPHS[:2]]
KEYS = "id", "verdict", "p_machine", "machine_share", "mixed", "words", "passages", "notices", "problem"


@pytest.fixture(scope="module")
def tiny(tiny_model):
    return Detector.load(tiny_model)


@pytest.fixture
def inbox(tmp_path):
    return write(tmp_path / "in", {"a.txt": FORMAL, "b.txt": CASUAL, "c.txt": ESSAY})


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def scan(cli, tiny_model, out):
    def run(path, *flags, status=0, out=out):
        run.err = cli("scan", path, out, "--model", tiny_model, *flags, status=status).err
        return None if status == 2 else {row["id"]: row for row in read_lines(out / "documents.jsonl")}

    return run


@pytest.fixture
def judged(monkeypatch):
    """The texts that are explained. One that holds FAIL cannot be, and one that holds STOP ends the run."""
    texts, explain = [], Detector.explain

    def noting(self, text, **options):
        if "FAIL" in text or "STOP" in text:
            raise RuntimeError("no memory") if "FAIL" in text else KeyboardInterrupt
        texts.append(text)
        return explain(self, text, **options)

    monkeypatch.setattr(Detector, "explain", noting)
    return texts


def test_a_folder_gives_rows_texts_and_pages(tmp_path, scan, out, tiny):
    mixed = "\n\n".join(synthetic_text(i // 3 % 2, i, 60) for i in range(9))
    files = {f"term 1/essay{suffix}": writer(PLAIN) for suffix, writer in WRITERS.items()}
    rows = scan(write(tmp_path / "in", files | {"mixed.txt": mixed.replace("\n", "\r\n")}))
    assert list(rows) == ["mixed.txt", *sorted(files)]
    assert (out / rows["mixed.txt"]["text_file"]).read_bytes().decode() == mixed
    assert rows["mixed.txt"]["passages"]
    for row, document in zip(rows.values(), tiny.scan(tmp_path / "in"), strict=True):
        assert document.text == (out / row["text_file"]).read_bytes().decode()
        expected = asdict(tiny.explain(document.text, ranks=False)) | {"id": document.id, "problem": None}
        assert [row[key] for key in KEYS] == [expected[key] for key in KEYS] == [asdict(document)[key] for key in KEYS]
        assert row["id"] in (out / row["page"]).read_text()


def test_the_same_text_scores_alike_in_every_format(tmp_path, detector):
    blocks = [("p", " ".join(FORMAL.split()[:20]) + "."), ("p", " ".join(CASUAL.split()[:20]) + ".")]
    rows = detector.scan(write(tmp_path, {f"a{suffix}": writer(blocks) for suffix, writer in WRITERS.items()}))
    scores = [row.p_machine for row in rows]
    assert len(scores) == len(WRITERS)
    assert max(scores) - min(scores) < 0.1


def test_every_file_gets_a_row_and_costs_only_itself(inbox, scan, out, judged):
    bad = {
        "cut.docx": (WRITERS[".docx"](PLAIN)[:5000], "damaged"),
        "data.jsonl": ('{"text": "a"}', "by itself"),
        "empty.txt": ("", "empty"),
        "locked.pdf": (pdf_of([drawn("secret", 60, 400)], LOCK), "encrypted"),
        "photo.jpg": (b"\xff\xd8\xff", "type of file"),
        "unlucky.md": ("FAIL " + FORMAL, "scoring failed: no memory"),
    }
    write(inbox, {name: content for name, (content, _) in bad.items()})
    (inbox / "loop").symlink_to(inbox)
    (inbox / "gone.pdf").symlink_to("nowhere")
    os.mkfifo(inbox / "pipe.txt")
    causes = {name: cause for name, (_, cause) in bad.items()}
    causes |= {"loop": "link to a folder", "gone.pdf": "no such file", "pipe.txt": "not a file"}
    rows = scan(inbox, status=3)
    assert {name for name, row in rows.items() if row["verdict"]} == {"a.txt", "b.txt", "c.txt"}
    for name, cause in causes.items():
        assert cause in rows[name]["problem"]
        assert f"{inbox / name}: {rows[name]['problem']}" in scan.err
        assert rows[name]["p_machine"] is rows[name]["page"] is rows[name]["text_file"] is None
    assert "9 of the input's files" in scan.err
    assert scan(inbox, status=3) == rows


def test_a_model_that_cannot_run_is_not_blamed_on_the_files(inbox, scan, monkeypatch):
    def explain(*_, **__):
        raise PanDetectorError("the LM is missing")

    monkeypatch.setattr(Detector, "explain", explain)
    scan(inbox, status=2)
    assert scan.err == "error: the LM is missing\n"


def test_system_files_are_passed_over_with_a_word(inbox, scan):
    litter = ".DS_Store", "._a.txt", "~$a.docx", "Thumbs.db", "__MACOSX/a.txt", ".git/notes.txt"
    write(inbox, dict.fromkeys([*litter, ".draft.txt"], FORMAL))
    assert list(scan(inbox)) == [".draft.txt", "a.txt", "b.txt", "c.txt"]
    assert "Passed over 6 " in scan.err


def test_odd_names_keep_their_own_files_and_stay_text(tmp_path, scan, out):
    names = ["a.txt", "A.txt", "a.md", "a/txt.md", "a-txt.md", "=1+1.txt", "论文 #1?.txt", "x\n\x1b[2J.txt", "con.txt"]
    names += ["é" * 125 + ".txt", os.fsdecode(b"caf\xe9.txt")]
    rows = scan(write(tmp_path / "in", {name: f"This is text number {i}." for i, name in enumerate(names)}))
    names[-1] = "caf\\xe9.txt"
    assert [(out / rows[name]["text_file"]).read_text()[20:-1] for name in names] == list(map(str, range(len(names))))
    assert len({row["page"].lower() for row in rows.values()}) == len(names)
    with (out / "documents.csv").open(encoding="utf-8-sig", newline="") as file:
        table = list(csv.DictReader(file))
    assert [line["page"] for line in table] == [row["page"] for row in rows.values()]
    assert {"'=1+1.txt", "论文 #1?.txt"} <= {line["id"] for line in table}


def test_a_dataset(tmp_path, scan, out, tiny):
    text = "\r\n  " + ESSAY.replace("\n", "\r\n")
    cases = [{"id": 1, "text": text}, {"id": "1", "text": ""}, {"id": "../../up", "text": CASUAL}, {"id": "bad"}]
    write_lines(tmp_path / "set" / "dataset.jsonl", cases)
    write_lines(tmp_path / "set" / "truth.jsonl", [{"id": 1, "label": 1}])
    rows = scan(tmp_path / "set", status=3)
    assert list(rows) == [case["id"] for case in cases] == [row.id for row in tiny.scan(tmp_path / "set")]
    assert rows[1]["passages"] == list(map(asdict, tiny.explain(text, ranks=False).passages)) != []
    assert (rows["1"]["verdict"], rows["bad"]["verdict"]) == ("unsure", None)
    assert sorted((out / "pages").iterdir()) == sorted(out / row["page"] for row in rows.values() if row["page"])
    assert scan(tmp_path / "set" / "dataset.jsonl", status=3) == rows
    assert "essay.txt" in scan(write(tmp_path / "set", {"essay.txt": FORMAL}), status=3)


def test_it_resumes_and_judges_only_what_changed(inbox, scan, out, judged, cli, tiny_model):
    write(inbox, {"b.txt": "STOP"})
    cli("scan", inbox, out, "--model", tiny_model, status=130)
    assert [row["id"] for row in read_lines(out / "documents.jsonl")] == ["a.txt"]
    rows = scan(write(inbox, {"b.txt": CASUAL}))
    assert judged == [FORMAL, CASUAL, ESSAY]
    assert rows == scan(inbox, out=out.with_name("fresh"))
    judged.clear()
    (out / rows["b.txt"]["page"]).unlink()
    scan(write(inbox, {"0.txt": "A new one.", "c.txt": b""}), status=3)
    assert judged == ["A new one.", CASUAL]
    assert not (out / rows["c.txt"]["page"]).exists()


def test_other_settings_judge_again(inbox, scan, tiny_model):
    even = scan(inbox / "a.txt")["a.txt"]
    rare = scan(inbox / "a.txt", "--machine-prior", 0.01)["a.txt"]
    assert rare["p_machine"] < even["p_machine"]
    assert rare["verdict"] == even["verdict"]
    (fast,) = Detector.load(tiny_model, method="fast").score([FORMAL])
    assert scan(inbox / "a.txt", "--method", "fast")["a.txt"]["p_machine"] == pytest.approx(fast.p_machine, abs=1e-4)


@pytest.mark.parametrize("place", ["report", "."])
def test_its_own_output_is_not_scanned(place, inbox, scan):
    assert scan(inbox, out=inbox / place) == scan(inbox, out=inbox / place)


def test_what_cannot_be_scanned_is_refused_before_anything_is_written(inbox, tmp_path, scan, out):
    (tmp_path / "empty").mkdir()
    pairs = write_lines(tmp_path / "pairs.jsonl", [{"id": 1, "text1": FORMAL, "text2": CASUAL}])
    for path, cause in (tmp_path / "empty", "no files"), (tmp_path / "none", "no such file"), (pairs, "are pairs"):
        scan(path, status=2)
        assert cause in scan.err
    assert not out.exists()
    scan(inbox, status=2, out=write(out, {"index.html": "mine"}))
    assert [path.read_text() for path in out.iterdir()] == ["mine"]


def everything(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def holding(folder, *words):
    """The files whose name or content has one of the words."""
    return sorted(name for name, data in everything(folder).items() if any(w in f"{name} {data}" for w in words))


def test_a_forgotten_outdir_is_refused(tmp_path, cli, tiny_model):
    room = write(tmp_path / "class", {"al/a.txt": FORMAL, "bo/b.txt": ESSAY, "cy/draft/c.txt": CASUAL, "di/d.jpg": "?"})
    before = everything(room)
    for names in ["al", "cy"], ["al", "bo", "di"], [".", "cy"], ["al/a.txt", "."]:
        assert "no earlier report" in cli("scan", *(room / name for name in names), status=2).err
    assert everything(room) == before
    cli("scan", room / "al", room / "bo", tmp_path / "class" / "al", "--model", tiny_model)


def test_a_rescan_keeps_a_users_notes(inbox, scan, out):
    page = scan(inbox)["a.txt"]["page"]
    scan(inbox, out=(inside := inbox / "report"))
    edited = {name: (out / name).read_bytes() + b"spoke to her" for name in ("documents.csv", "index.html", page)}
    for folder in inside, out:
        write(folder, edited)
        assert list(scan(write(inbox, {"a.txt": ESSAY}), out=folder)) == ["a.txt", "b.txt", "c.txt"]
        assert "documents.csv was changed" in scan.err and "moved to documents.csv.previous" in scan.err
        scan(inbox, out=folder)
        assert holding(folder, "spoke to her") == sorted(f"{name}.previous" for name in edited)


def test_a_submission_called_index_html_is_neither_skipped_nor_replaced(inbox, scan, tiny):
    scan(inbox, out=inbox)
    write(inbox, {"index.html": (essay := WRITERS[".html"](PLAIN)), "texts/late.txt": FORMAL})
    scan(inbox, out=inbox, status=2)
    assert (inbox / "index.html").read_bytes() == essay
    assert [row.id for row in tiny.scan(inbox)] == ["a.txt", "b.txt", "c.txt", "index.html", "texts/late.txt"]


def test_nothing_stays_of_a_document_that_has_left(inbox, scan, out):
    page = scan(write(inbox, {"zelda.txt": f"Xylophones. {FORMAL}"}))["zelda.txt"]["page"]
    write(out, {page.replace("/", "/.") + ".0123abcd.partial": "Xylophones", "pages/mine.txt": "mine"})
    (inbox / "zelda.txt").unlink()
    scan(inbox, "--method", "fast")
    assert holding(out, "zelda", "Xylophones", ".previous") == []
    assert (out / "pages/mine.txt").exists()


def test_an_interrupted_rescan_leaves_the_old_report_standing(inbox, scan, out, judged, cli, tiny_model):
    scan(inbox)
    before = {name: data for name, data in everything(out).items() if name[0] != "."}
    (inbox / "a.txt").unlink()
    cli("scan", write(inbox, {"c.txt": "STOP"}), out, "--model", tiny_model, status=130)
    assert before.items() <= everything(out).items()


def test_ids_of_several_paths_lie_below_their_common_folder(inbox, tiny):
    shutil.copytree(inbox, inbox.with_name("late"))
    assert [row.id for row in tiny.scan([inbox / "b.txt", str(inbox / "a.txt")])] == ["b.txt", "a.txt"]
    assert [row.id for row in tiny.scan([inbox / "a.txt", inbox.with_name("late") / "a.txt"])] == [
        "in/a.txt",
        "late/a.txt",
    ]
    assert tiny.scan([]) == []


@pytest.mark.parametrize(
    ("other", "names"),
    [
        ("c:/IN/late/a.txt", ["a.txt", "late/a.txt"]),
        ("D:/in/a.txt", ["C/in/a.txt", "D/in/a.txt"]),
        ("//school/share/a.txt", ["C/in/a.txt", "school/share/a.txt"]),
    ],
)
def test_inputs_on_two_drives_are_named_after_them(other, names):
    files = [PureWindowsPath("C:/in/a.txt"), PureWindowsPath(other)]
    root = common_folder([file.parent for file in files])
    assert [name_below(root, file).as_posix() for file in files] == names


@pytest.mark.parametrize("name", ["a.html", "a.docx", "a.pdf", "a.rtf", "rtf.txt"])
def test_explain_reads_the_same_formats(name, tmp_path, cli, tiny_model):
    write(tmp_path, {name: WRITERS[".rtf" if "rtf" in name else name[1:]](PLAIN)})
    found = json.loads(cli("explain", tmp_path / name, "--json", "--model", tiny_model).out)
    assert found["text"].split() == " ".join(PARAGRAPHS[:2]).split()


@pytest.mark.parametrize("suffix", WRITERS)
def test_predict_points_to_explain_and_scan(suffix, tmp_path, cli, out):
    write(tmp_path, {f"a{suffix}": WRITERS[suffix](PLAIN)})
    assert "`explain` or `scan`" in cli("predict", tmp_path / f"a{suffix}", out, status=2).err


def test_a_row_names_the_file_as_it_is_now(inbox, scan):
    for content in FORMAL.encode(), FORMAL.encode("utf-16"):
        row = scan(write(inbox, {"a.txt": content}) / "a.txt")["a.txt"]
        assert row["provenance"]["file_sha256"] == hashlib.sha256(content).hexdigest()
    assert scan(write(inbox, {"all.zip": zipped({"a.txt": content})}) / "all.zip")["a.txt"] == row


def test_the_report_says_how_much_went_unjudged_and_why(tmp_path, scan, out):
    text = f"{CASUAL}\n\n{placeholders.picture(3 * len(CASUAL.split()))}"
    row = scan(write(tmp_path / "in", {"a.txt": text, "b.txt": CASUAL}))["a.txt"]
    partial, whole = read_csv(out / "documents.csv")
    assert [float(line["unjudged_share"]) for line in (partial, whole)] == pytest.approx([0.75, 0], abs=0.01)
    assert "was not judged: about" in partial["notices"] and "in pictures" in partial["notices"]
    index = (out / "index.html").read_text()
    assert ">75%<" in index and "in pictures" in index
    assert tally([row | {"verdict": "unsure", "machine_share": 0}]) == {"Judged only in part": 1}


def test_the_index_and_each_page_link_to_each_other(tmp_path, scan, out, browser):
    scan(write(tmp_path / "in", {"论文 #1?%20.txt": CASUAL}))
    page = browser.new_page()
    page.goto((out / "index.html").as_uri())
    page.get_by_role("link").click()
    page.wait_for_url("**/pages/*")
    assert "论文 #1?%20.txt" in page.locator("body").inner_text()
    page.get_by_role("link", name="All documents").click()
    page.wait_for_url("**/index.html")
    assert str(tmp_path / "in") in page.inner_text("body")
    page.close()
