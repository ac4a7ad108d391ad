"""Fetch the uv that uv.lock pins, for a Python without pip (Debian's and Ubuntu's). Standard library only."""

import hashlib
import io
import platform
import re
import sys
import urllib.request
import zipfile
from pathlib import Path


def main(target: Path) -> None:
    lock = (Path(__file__).parent.parent / "uv.lock").read_text()
    system = "macosx" if sys.platform == "darwin" else "manylinux"
    pinned = re.search(rf'"(\S+/uv-\S+{system}\S+{platform.machine()}\S*\.whl)", hash = "sha256:(\w+)"', lock)
    if not pinned:
        sys.exit("There is no build of uv for this machine. Install uv, then start again.")
    wheel = urllib.request.urlopen(pinned[1], timeout=300).read()
    if hashlib.sha256(wheel).hexdigest() != pinned[2]:
        sys.exit("The download of uv was damaged. Start again.")
    archive = zipfile.ZipFile(io.BytesIO(wheel))
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(archive.read(next(name for name in archive.namelist() if name.endswith("/scripts/uv"))))
    target.chmod(0o755)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
