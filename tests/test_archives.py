"""A .zip is scanned as if it were the folder."""

import io
import os
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pan_detector import PanDetectorError
from pan_detector.documents.inputs import Inputs

from .helpers import CASUAL, FORMAL, read_lines, write
from .test_documents import PARAGRAPHS, WRITERS

MOODLE = {
    "Zoë Ng_12_assignsubmission_file/essay.docx": WRITERS[".docx"]([("p", PARAGRAPHS[0])]),
    "Al_13_assignsubmission_onlinetext/onlinetext.html": f"<p>{CASUAL}</p>",
    "Al_13_assignsubmission_onlinetext 2/essay.txt": FORMAL.encode("utf-16"),
    "Bo_14_assignsubmission_file/main.tex": r"\documentclass{article}\begin{document}\input{parts/one}\end{document}",
    "Bo_14_assignsubmission_file/parts/one.tex": "The café is open.".encode("cp1252"),
    "Cy_15_assignsubmission_file/main.tex": r"Before \input{../Bo_14_assignsubmission_file/parts/one}.",
    "Cy_15_assignsubmission_file/photo.jpg": b"\xff\xd8\xff",
    "Cy_15_assignsubmission_file/empty.txt": "",
    "__MACOSX/Al/essay.txt": "litter",
    ".DS_Store": "litter",
}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, data in members:
            archive.writestr(name, data)
    return content.getvalue()


def cases(*paths):
    return [(case.id, case.problem or case.texts[0]) for case in Inputs(paths)]


def test_an_export_reads_as_its_folder(tmp_path):
    write(tmp_path, {"export.ZIP": zipped([("Al/", ""), *MOODLE.items()])})
    found = cases(tmp_path / "export.ZIP")
    assert found == cases(write(tmp_path / "export", MOODLE))
    assert len(found) == 8
    assert "The café is open." in dict(found)["Bo_14_assignsubmission_file/main.tex"]
    assert "not in its folder" in dict(found)["Cy_15_assignsubmission_file/main.tex"]


def test_among_other_inputs_its_name_starts_the_ids(tmp_path):
    write(tmp_path, {"a.zip": zipped([("one.txt", "One.")]), "late.txt": "Two."})
    assert cases(tmp_path / "a.zip", tmp_path / "late.txt") == [("a.zip/one.txt", "One."), ("late.txt", "Two.")]
    assert "scan it by itself" in dict(cases(tmp_path))["a.zip"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_a_name_without_the_utf_8_flag(encoding, tmp_path):
    name = "zoë.txt".encode(encoding)
    write(tmp_path, {"a.zip": zipped([("x" * len(name), "One.")]).replace(b"x" * len(name), name)})
    assert cases(tmp_path / "a.zip") == [("zoë.txt", "One.")]


@pytest.mark.filterwarnings("ignore:Duplicate name")
@given(st.lists(st.lists(st.sampled_from(["a", "a (2)", "/", "\\", "../", "C:"]), max_size=4), max_size=6))
def test_every_member_gets_its_own_id_below_the_archive(tmp_path_factory, names):
    members = [("".join(name) + "a.txt", f"Text {i}.") for i, name in enumerate(names)]
    found = dict(cases(write(tmp_path_factory.getbasetemp(), {"any.zip": zipped(members)}) / "any.zip"))
    assert sorted(found.values()) == [text for _, text in members]
    assert not any({"", ".."} & set(name.split("/")) for name in found)


def test_a_bad_member_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr("pan_detector.documents.limits.LARGEST_FILE", 1000)
    link, odd = zipfile.ZipInfo("link.txt"), zipfile.ZipInfo("odd.txt")
    link.external_attr, odd.compress_type = 0o120777 << 16, zipfile.ZIP_BZIP2
    members = {"locked.txt": "a", "cut.txt": "sound", "big.txt": "a" * 1001, link: "a.txt", odd: "a", "in.zip": "a"}
    content = bytearray(zipped([*members.items(), ("ok.txt", "Fine.")], zipfile.ZIP_STORED).replace(b"sound", b"broke"))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    found = dict(cases(write(tmp_path, {"a.zip": bytes(content)}) / "a.zip"))
    causes = {"locked": "password", "cut": "damaged", "big": "limit", "link": "a link", "odd": "unusual", "ok": "Fine."}
    assert all(cause in found[f"{name}.txt"] for name, cause in causes.items())
    assert "unpack it" in found["in.zip"]


@pytest.mark.parametrize(("limit", "cause"), [("MOST_MEMBERS", "limit of 1 files"), ("LARGEST_ARCHIVE", "unpacked")])
def test_limits(limit, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(f"pan_detector.documents.archive.{limit}", 1)
    with pytest.raises(PanDetectorError, match=f"a.zip: .*{cause}"):
        cases(write(tmp_path, {"a.zip": zipped([("a.txt", "a"), ("b.txt", "b")])}) / "a.zip")


def test_a_download_that_was_cut_short_is_refused(tmp_path, cli):
    write(tmp_path, {"a.zip": zipped(MOODLE.items())[:-100]})
    assert "a.zip: the file is damaged" in cli("scan", tmp_path / "a.zip", tmp_path / "out", status=2).err


def test_a_scan_writes_only_its_report(tmp_path, cli, tiny_model, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"a.zip": zipped([("../up.txt", FORMAL), ("index.html", CASUAL)])}))
    cli("scan", "a.zip", "out", "--model", tiny_model)
    assert [row["id"] for row in read_lines("out/documents.jsonl") if row["verdict"]] == ["index.html", "up.txt"]
    assert sorted(os.listdir()) == ["a.zip", "out"]
