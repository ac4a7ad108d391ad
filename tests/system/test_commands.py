import json
import subprocess
import sys
import zipfile
from pathlib import Path

from tests import lab, writing

RELEASED_BACKUPS = sorted(Path(__file__).with_name("backups").glob("*.zip"))


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_read_and_suggest_do_the_rest_name_the_bad_file_and_store_nothing(install, tmp_path):
    natuke, good, bad = install(), tmp_path / "good.pdf", tmp_path / "bad.pdf"
    good.write_bytes(writing.pdf("10.5555/good1"))
    bad.write_bytes(b"<html><body>Access denied</body></html>")
    read, suggested = natuke.run("read", bad, good, ok=False), natuke.run("suggest", "--json", bad, good, ok=False)
    assert all(f"{bad}: " in done.stderr and "HTML" in done.stderr for done in (read, suggested))
    assert [(paper["file"], paper["doi"], paper["year"]) for paper in lines(read) + lines(suggested)] == [
        (str(good), "10.5555/good1", 2021)
    ] * 2
    best = lines(suggested)[0]["suggestions"]["species"][0]
    assert (best["value"], best["evidence"][0]["page"]) == ("Piper aduncum (Piperaceae)", 1)
    assert (best["taxon_id"], round(lines(suggested)[0]["suggestions"]["site"][0]["latitude"])) == (130377, -22)
    assert not natuke.home.exists()


def test_the_whole_loop_works_from_the_command_line_with_no_server(install, tmp_path):
    natuke = install()
    for name, species in (("one", "Piper aduncum"), ("two", "Senna spectabilis"), ("new", "Piper nigrum")):
        (tmp_path / f"{name}.txt").write_bytes(writing.text(species=species))
    (tmp_path / "papers.csv").write_text("file,doi\none.txt,10.5555/one\ntwo.txt,10.5555/two\nmissing.txt,\n")
    (tmp_path / "records.csv").write_text(lab.RECORDS)
    added = natuke.run("add", tmp_path / "papers.csv", ok=False)
    assert added.stdout.count("ready") == 2 and "missing.txt" in added.stderr
    natuke.run("load", tmp_path / "records.csv")
    assert "Stage 1 is live" in natuke.run("retrain").stdout
    [paper] = lines(natuke.run("suggest", "--json", tmp_path / "new.txt"))
    assert any(
        found["similar_papers"] for found in paper["suggestions"]["bioactivity"] if found["value"] == "Antioxidant"
    )
    assert (
        lines(natuke.run("related", "--json", "https://doi.org/10.5555/ONE"))[0]["related"][0]["doi"] == "10.5555/two"
    )
    assert lines(natuke.run("leads", "--json", lab.KAEMPFEROL))[0]["leads"][0]["value"] == "Antioxidant"
    assert (
        lines(natuke.run("define", "--json", "inhibition of cathepsin K"))[0]["attributes"][0]["label"] == "cathepsin K"
    )
    assert not (natuke.home / "postgres" / "postmaster.pid").exists()


def test_every_released_backup_opens_whole_and_none_overwrites_data_unasked(install, tmp_path):
    natuke = install()
    assert RELEASED_BACKUPS
    for backup in RELEASED_BACKUPS:
        natuke.run("restore", backup, "--overwrite")
        natuke.run("verify")
        natuke.run("export", "--out", tmp_path / "records.csv")
        now = (tmp_path / "records.csv").read_text(encoding="utf-8").splitlines()
        then = backup.with_suffix(".csv").read_text(encoding="utf-8").splitlines()
        assert all(line.startswith(old) for line, old in zip(now, then, strict=True))
        (tmp_path / "new.txt").write_bytes(writing.text(species="Piper nigrum"))
        assert any(
            s["similar_papers"]
            for s in lines(natuke.run("suggest", "--json", tmp_path / "new.txt"))[0]["suggestions"]["species"]
        )
    assert "has data" in natuke.run("restore", backup, ok=False).stderr

    with zipfile.ZipFile(backup) as good, zipfile.ZipFile(tmp_path / "damaged.zip", "w") as damaged:
        for name in good.namelist():
            damaged.writestr(name, good.read(name) + b"!" * name.startswith("files/"))
    assert "is damaged" in natuke.run("restore", tmp_path / "damaged.zip", "--overwrite", ok=False).stderr
    natuke.run("verify")


def test_a_start_with_migrations_to_apply_backs_up_first(install):
    natuke = install()
    natuke.run("verify")
    assert not (natuke.home / "backups").exists()
    natuke.run("migrate", "sessions", "zero")
    natuke.run("verify")
    assert len(list((natuke.home / "backups").glob("before-upgrade-*.zip"))) == 1


def test_the_documented_https_set_up_passes_djangos_deployment_check(install):
    install(NATUKE_URL="https://natuke.example").run("check", "--deploy", "--fail-level", "WARNING")


def test_the_web_process_loads_no_training_library():
    code = "import natuke_web.wsgi, sys; print({'bertopic', 'umap', 'gensim', 'sklearn', 'pymupdf'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_results_are_utf_8_in_any_locale(install, tmp_path):
    (tmp_path / "paper.txt").write_bytes(writing.text(more=["It also gave β-pinene."]))
    assert "β-pinene" in install(PYTHONIOENCODING="ascii").run("read", tmp_path / "paper.txt").stdout


def test_a_file_that_was_damaged_before_a_backup_spoils_nothing_else_and_adding_it_again_mends_it(install, tmp_path):
    natuke, restored, paper = install(), install("restored"), tmp_path / "paper.txt"
    paper.write_bytes(writing.text())
    natuke.run("add", paper)
    [stored] = (natuke.home / "files" / "papers").iterdir()
    stored.write_bytes(b"rot")
    assert "damaged before this backup" in natuke.run("backup", tmp_path / "backup.zip", ok=False).stderr
    restored.run("restore", tmp_path / "backup.zip")
    assert "paper.txt) does not match" in restored.run("verify", ok=False).stderr
    assert "already here" in restored.run("add", paper).stdout
    restored.run("verify")
