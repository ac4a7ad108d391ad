from argparse import ArgumentParser
from pathlib import Path
from statistics import mean
from typing import Any

from django.core.management import CommandError
from tqdm import tqdm

from curation.management.base import Base
from pipeline.evaluation import METHOD_NAMES


class Command(Base):
    help = "Run the NatUKE benchmark on a folder with papers.csv and flat-data.csv. Run it again to resume."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, metavar="DIR")
        parser.add_argument("--method", action="append", choices=METHOD_NAMES, required=True, help="may be repeated")
        parser.add_argument("--folds", type=int, metavar="N", help="only the first N")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--out", type=Path, required=True, help="the folder for the tables and the report")

    def handle(
        self, *args: Any, folder: Path, method: list[str], folds: int | None, seed: int, out: Path, **options: Any
    ) -> None:
        from pipeline.evaluation import report
        from pipeline.evaluation.folder import load_study
        from pipeline.evaluation.running import chains, run

        if (folds is not None and folds < 1) or seed < 0:
            raise CommandError("--folds must be 1 or more, and --seed 0 or more.")
        study, problems = load_study(folder, seed)
        for file, cause in problems.items():
            self.fail(file, cause)
        methods, cells = list(dict.fromkeys(method)), sum(map(len, chains(study, folds)))
        if not cells:
            raise CommandError("No paper has both text and curated values, so there is nothing to test.")
        out.mkdir(parents=True, exist_ok=True)
        with tqdm(total=len(methods) * cells, desc="Ranking", unit="stage", mininterval=1) as bar:
            outcomes = list(run(study, methods, folds, seed, out / ".finished", bar.update))
        for (name, prop, metric), stages in report.write(out, study, outcomes).items():
            if metric == f"hits@{report.HEADLINE[prop]}":
                self.stdout.write(f"{name:13}{prop:12}{metric:8}{mean(figure.mean for figure in stages.values()):.3f}")
        self.tell(f"The report is {out / 'report.html'}")
