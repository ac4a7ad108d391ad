"""Fits the starting weights on all the labelled sets, and writes them into the package.

python -m benchmarks.suggestions_fit DATA
"""

import argparse
from pathlib import Path

from benchmarks.suggestions_data import LabelledSets
from pipeline.ranking import provenance
from pipeline.ranking.ranker import SHIPPED

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    sets = LabelledSets(parser.parse_args().data)
    SHIPPED.write_bytes(sets.fit().dump() + b"\n")
    provenance.remember(sets.dois())
