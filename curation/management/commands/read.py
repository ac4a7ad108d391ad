from typing import Any

from curation.management.reading import ReadingCommand


class Command(ReadingCommand):
    help = "Print what is read from each file, as JSON lines. Stores nothing."

    def handle(self, *args: Any, files: list[str], **options: Any) -> None:
        documents = self.documents(files)
        from pipeline.reading.profile import as_json, profile

        for name, document in documents:
            self.emit(as_json(name, document, profile(document)))
