import os
import subprocess
import urllib.error
from contextlib import suppress

import pytest

from tests import writing
from tests.installation import Installation, eventually


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=300m", "tmpfs", tmp_path]
    if os.geteuid() or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("Only root on Linux can mount a small disk.")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_a_full_disk_loses_nothing_that_was_acknowledged(small_disk):
    natuke = Installation(small_disk / "home")
    natuke.sign_up()
    try:
        natuke.up()
        paper = natuke.paper_of(natuke.upload(writing.text()))
        with suppress(OSError), (small_disk / "filler").open("wb", buffering=0) as filler:
            while True:
                filler.write(bytes(2**20))
        with pytest.raises(urllib.error.HTTPError, match="507"):
            natuke.upload(writing.text(species="Senna alata"))
        acknowledged = set()
        for number in range(150):
            with suppress(OSError):
                natuke.api(
                    f"papers/{paper}/decisions", {"property": "name", "value": f"name {number}", "verdict": "accept"}
                )
                acknowledged.add(f"name {number}")
        assert len(acknowledged) < 150

        (small_disk / "filler").unlink()
        assert natuke.paper_of(eventually(lambda: natuke.upload(writing.text(species="Senna alata"))))
        assert {decision["value"] for decision in natuke.api(f"papers/{paper}/decisions")} >= acknowledged
        natuke.run("verify")
    finally:
        natuke.stop()
