"""Makes the backup, and its export, that a release leaves for later ones to open.

python -m tests.system.make_backup VERSION
"""

import sys
import tempfile
from pathlib import Path

from tests.installation import Installation

WORK = """
from curation import dictionaries, history, intake, offers, proposals, review, turns, vocabularies
from pipeline.reading.sources import Source
from tests import lab, writing

curator = User.objects.create(username="curator", role=2)
lab.load()
paper = lab.add_paper(name="paper.pdf", data=writing.pdf("10.5555/paper1"))
review.accept_above(paper, offers.newest(paper), 0.5, curator)
proposals.confirm(paper, proposals.propose(paper, offers.newest(paper)), curator)
lab.reject(paper, "species", "Cladosporium sphaerospermum", curator, reason="assay")
history.leave_note(paper, curator, "A note")
intake.attach(paper, "spectra.txt", b"peaks", curator)
turns.finish(paper, curator)
lab.add_paper(species="Senna alata")
dictionaries.add_phrases("ours", ["voucher specimen"])
list(vocabularies.load([Source("mtrees.bin", lambda: b"Plants;B01\\nPiper aduncum;B01.1")]))
lab.retrain()
"""

if __name__ == "__main__":
    target = Path(__file__).with_name("backups") / sys.argv[1]
    with tempfile.TemporaryDirectory() as folder:
        natuke = Installation(Path(folder) / "home")
        natuke.python(WORK)
        natuke.run("export", "--out", f"{target}.csv")
        natuke.run("backup", f"{target}.zip", "--overwrite")
