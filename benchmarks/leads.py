"""How well NuBBE's later links are foreseen from its earlier ones.

python -m benchmarks.leads DATA [YEAR]
"""

import sys
from pathlib import Path

from benchmarks import nubbe
from pipeline.leads.evaluation import evaluate

if __name__ == "__main__":
    data = Path(sys.argv[1])
    print(evaluate(nubbe.reports(data, nubbe.documents(data)), int(sys.argv[2]) if sys.argv[2:] else 2008).text())
