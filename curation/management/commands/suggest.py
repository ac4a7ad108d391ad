from argparse import ArgumentParser
from typing import Any

from curation.management.reading import ReadingCommand
from natuke_web import services
from pipeline.properties import Property
from pipeline.ranking.suggestions import Suggestions

LISTED = 5


class Command(ReadingCommand):
    help = "Print the live model's suggestions for each file. Stores nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--json", action="store_true", help="one JSON object a line, with every suggestion")

    def handle(self, *args: Any, files: list[str], json: bool, **options: Any) -> None:
        documents = self.documents(files)
        from curation import live, stages
        from pipeline.suggesting import Model, as_json

        model = live.model(stages.live()) if services.has_database() else Model()
        for name, document in documents:
            suggestions = model.suggest(document)
            if json:
                self.emit(as_json(name, document, suggestions))
            else:
                self.stdout.write(f"{name}\n{document.title or ''}")
                self.show(suggestions)

    def show(self, suggestions: Suggestions) -> None:
        for prop in Property:
            self.stdout.write(f"\n{prop}")
            for rank, suggestion in enumerate(suggestions.by_property.get(prop, ())):
                if rank < LISTED or suggestion.score >= 0.5:
                    self.stdout.write(f"  {suggestion.score:4.0%}  {suggestion.value}")
                    for found in suggestion.evidence[:1]:
                        self.stdout.write(f"        {f'p. {found.page}: ' if found.page else ''}{found.text[:300]}")
        self.stdout.write("")
