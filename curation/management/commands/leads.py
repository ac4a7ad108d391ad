from argparse import ArgumentParser
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from curation import papers
from curation.management.base import Base
from curation.refusals import RefusedError
from pipeline import quantities, sheets
from pipeline.reading.doi import normalise

if TYPE_CHECKING:
    from pipeline.leads.proposing import Lead


class Command(Base):
    help = "Likely links that no paper states: for these structures or species, or the best of the whole collection."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "queries", nargs="*", metavar="QUERY", help="a SMILES, an InChI, a species or a compound's name"
        )
        parser.add_argument("--json", action="store_true", help="one JSON object a line")
        parser.add_argument(
            "--evaluate", type=int, metavar="YEAR", help="instead, test them on the papers after this year"
        )
        parser.add_argument(
            "--importance", type=Path, metavar="CSV", help="for --evaluate: doi, and columns such as citations"
        )
        parser.add_argument(
            "--out", type=Path, metavar="CSV", help="for --evaluate: the later links, in Dyport's columns"
        )

    def handle(self, *args: Any, queries: list[str], json: bool, evaluate: int | None, **options: Any) -> None:
        from curation import leads
        from pipeline.leads.proposing import for_collection

        if evaluate:
            result = leads.evaluate(evaluate, _components(options["importance"]) if options["importance"] else None)
            if options["out"]:
                options["out"].write_bytes(b"".join(sheets.csv_chunks(result.table)))
            self.stdout.write(result.text())
            return
        known = leads.predictor()
        if not queries:
            for source, found in groupby(
                sorted(for_collection(known), key=lambda lead: lead.source), lambda lead: lead.source
            ):
                self.show(source, list(found), json)
        for query in queries:
            try:
                self.show(query, leads.ask(known, query), json)
            except RefusedError as error:
                self.fail(query, error)

    def show(self, query: str, found: "list[Lead]", json: bool) -> None:
        cited = papers.by_key({key for lead in found for path in lead.why for key in path.papers})
        listed: list[dict[str, Any]] = [
            {
                "property": lead.link.target.kind,
                "value": lead.value,
                "score": lead.likelihood,
                "importance": lead.importance,
                "why": [
                    " ".join([path.text, *(f"({cited[key].doi or cited[key]})" for key in path.papers[:3])])
                    for path in lead.why
                ],
            }
            for lead in found
        ]
        if json:
            self.emit({"query": query, "leads": listed})
            return
        lines = ("  {score:4.0%}  {property}: {value}\n        {why[0]}".format(**lead) for lead in listed[:10])
        self.stdout.write("\n".join([f"{query} (hypotheses)", *lines]))


def _components(file: Path) -> dict[str, dict[str, float]]:
    rows = sheets.read_table(file, ["doi"])
    try:
        return {
            name: {str(normalise(row["doi"])).lower(): quantities.number(row[name]) for row in rows if row[name]}
            for name in (rows[0] if rows else ())
            if name != "doi"
        }
    except ValueError as error:
        raise RefusedError(f"{file}: {error}") from error
