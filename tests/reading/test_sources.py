import subprocess
import sys
import zipfile

import pytest

from pipeline.reading import limits
from pipeline.reading.document import UnreadableError
from pipeline.reading.sources import expand


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def outcome(source):
    try:
        return source.read()
    except UnreadableError as error:
        return str(error)


def test_a_folder_gives_its_papers_and_those_in_its_zips(tmp_path):
    for name in ("a.txt", ".hidden.txt", "list.csv"):
        (tmp_path / name).write_bytes(b"a")
    zipped(tmp_path / "b.zip", {"in/c.pdf": b"c", "__MACOSX/in/._c.pdf": b"x", "in/.DS_Store": b"x"})
    found = {source.name: source.read() for source in expand(tmp_path)}
    assert found == {f"{tmp_path}/a.txt": b"a", f"{tmp_path}/b.zip/in/c.pdf": b"c"}


def test_a_damaged_member_stops_no_other(tmp_path):
    path = zipped(tmp_path / "a.zip", {"bad.txt": b"abc" * 99, "good.txt": b"good"})
    data = bytearray(path.read_bytes())
    data[40] ^= 0xFF
    path.write_bytes(data)
    bad, good = map(outcome, expand(path))
    assert ("damaged" in bad, good) == (True, b"good")


def test_a_zip_that_unpacks_to_far_more_than_its_size_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    (source,) = expand(zipped(tmp_path / "a.zip", {"a.txt": bytes(1_000_000)}))
    assert "far more" in outcome(source)


def test_a_truncated_zip_is_named(tmp_path):
    (tmp_path / "a.zip").write_bytes(b"PK\x03\x04")
    assert "truncated" in outcome(*expand(tmp_path / "a.zip"))


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_a_manifest_gives_files_with_their_dois_and_names_its_bad_rows(tmp_path, delimiter):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_bytes(b"a")
    rows = ["DOI,File", "https://doi.org/10.1000/A,in\\a.txt", ",in/a.txt", "10.1000/b,gone.txt", "soon,in/a.txt"]
    (tmp_path / "list.csv").write_text("\n".join(rows).replace(",", delimiter))
    first, second, gone, wrong = expand(tmp_path / "list.csv")
    assert [(one.doi, one.read()) for one in (first, second)] == [("10.1000/A", b"a"), (None, b"a")]
    assert "can't be opened" in outcome(gone)
    assert "not a DOI" in outcome(wrong)


def test_what_the_web_process_imports_brings_no_heavy_library():
    light = ", ".join(f"pipeline.reading.{name}" for name in ("sources", "doi", "profile", "tables", "dictionaries"))
    check = f"import sys, {light}; assert not {{'pymupdf', 'sklearn'}} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
