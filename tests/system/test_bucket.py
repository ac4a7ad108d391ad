"""Files in S3, against rclone's server of that protocol."""

import socket
import subprocess
import urllib.error

import pytest

from pipeline.downloads import conda_prefix
from tests import writing
from tests.installation import eventually


@pytest.fixture
def bucket(tmp_path):
    """The server, the folder that holds what is in the bucket, and the settings that lead to it."""
    (tmp_path / "s3" / "lab").mkdir(parents=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = probe.getsockname()
    options = ["--addr", "{}:{}".format(*address), "--auth-key", "key,secret", "--config", "", "--quiet"]
    settings = {
        "NATUKE_FILES": "s3://lab/natuke",
        "AWS_ENDPOINT_URL": "http://{}:{}".format(*address),
        "AWS_ACCESS_KEY_ID": "key",
        "AWS_SECRET_ACCESS_KEY": "secret",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_MAX_ATTEMPTS": "1",
        "no_proxy": "127.0.0.1",
    }
    program = conda_prefix("rclone", ["rclone"]) / "bin" / "rclone"
    with subprocess.Popen([program, "serve", "s3", tmp_path / "s3", *options]) as server:
        eventually(lambda: socket.create_connection(address).close() or True)
        yield server, tmp_path / "s3" / "lab" / "natuke", settings
        server.terminate()


def test_papers_and_models_live_in_a_bucket_and_a_backup_of_it_restores_to_a_folder(install, bucket, tmp_path):
    server, stored, settings = bucket
    natuke, paper = install(**settings), writing.pdf()
    natuke.sign_up()
    natuke.up()
    natuke.paper_of(natuke.upload(paper, "paper.pdf"))
    natuke.run("retrain")
    assert [file.read_bytes() for file in (stored / "papers").iterdir()] == [paper]
    assert list((stored / "models").iterdir()) and not list((natuke.home / "files").iterdir())
    natuke.run("backup", tmp_path / "backup.zip")
    restored = install("restored")
    restored.run("restore", tmp_path / "backup.zip")
    restored.run("verify")

    server.terminate()
    server.wait()
    with pytest.raises(urllib.error.HTTPError, match="503") as refusal:
        natuke.upload(writing.text())
    assert b"The file store did not answer" in refusal.value.read()
    assert len(natuke.sql("SELECT id FROM curation_upload")) == 1
    assert "Could not connect" in natuke.run("verify", ok=False).stderr
