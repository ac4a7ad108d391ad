"""Fits the starting weights on all the labelled sets, and writes them into the package.

python -m benchmarks.suggestions_fit DATA
"""

import argparse
from pathlib import Path

from benchmarks.suggestions_data import LabelledSets
from pipeline.ranking.ranker import SHIPPED

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    SHIPPED.write_bytes(LabelledSets(parser.parse_args().data).fit().dump() + b"\n")
