from argparse import ArgumentParser
from typing import Any

from curation.management.base import Base
from curation.models import Paper
from pipeline.reading.doi import normalise


class Command(Base):
    help = "List the most related papers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dois", nargs="+", metavar="DOI")
        parser.add_argument("--json", action="store_true", help="one JSON object a line")

    def handle(self, *args: Any, dois: list[str], json: bool, **options: Any) -> None:
        from curation import relating

        for doi in dois:
            paper = Paper.objects.with_doi(normalise(doi) or doi).exclude(file=None).first()
            if paper is None:
                self.fail(doi, "No paper with this DOI has been added.")
            elif json:
                found = relating.nearest(paper, 50)
                self.emit(
                    {
                        "doi": doi,
                        "related": [
                            {"doi": r.paper.doi or None, "title": r.paper.title, "score": r.score, "why": r.why}
                            for r in found
                        ],
                    }
                )
            else:
                lines = (
                    f"  {r.score:4.0%}  {r.paper.doi} {r.paper}\n        {'; '.join(r.why)}"
                    for r in relating.nearest(paper, 10)
                )
                self.stdout.write("\n".join([str(paper), *lines]))
