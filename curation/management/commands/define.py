from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from curation.management.base import Base


class Command(Base):
    help = "Propose a parent and attributes for new terms."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("terms", nargs="+", metavar="TERM")
        parser.add_argument("--json", action="store_true", help="one JSON object a line")
        parser.add_argument("--grammar", action="store_true", help="in SNOMED CT's compositional grammar")
        parser.add_argument(
            "--analogy", action="store_true", help="by the published method: walks, FastText and analogy"
        )

    def handle(self, *args: Any, terms: list[str], json: bool, grammar: bool, analogy: bool, **options: Any) -> None:
        from curation import concepts
        from pipeline.ontology.analogy import AnalogyDefiner
        from pipeline.ontology.defining import Definer

        tree = concepts.ontology()
        definer = AnalogyDefiner(tree) if analogy else Definer(tree)
        for found in map(definer.define, terms):
            if json:
                self.emit(asdict(found))
            elif grammar:
                self.stdout.write(found.grammar(tree))
            else:
                lines = [f"  {parent.score:4.0%}  a kind of {parent.label}" for parent in found.parents[:5]]
                lines += [f"  {a.score:4.0%}  {tree.label(a.relation)}: {a.label}" for a in found.attributes]
                self.stdout.write("\n".join([found.term, *(lines or ["  Nothing like it is known."])]))
