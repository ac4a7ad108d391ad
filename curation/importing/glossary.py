"""The terms that a file needs: the stored ones, and unsaved drafts of the rest."""

from collections.abc import Iterable

from curation import terms
from curation.models import Term
from pipeline.cells import values_in
from pipeline.mentions.facts import facts
from pipeline.properties import Property
from pipeline.spelling import near, without_family


class Glossary:
    def __init__(self) -> None:
        self.known: dict[tuple[str, str], Term] = {
            (term.property, term.key): term.canonical() for term in Term.objects.select_related("root").iterator()
        }
        self.new: list[Term] = []
        self.synonyms: list[Term] = []
        self._cells: dict[tuple[Property, str, bool], list[Term]] = {}

    def terms_in(self, prop: Property, cell: str, whole: bool = False) -> list[Term]:
        """A cell's terms, the main one first. A compound's further names become its synonyms, if they are unused."""
        if (prop, cell, whole) not in self._cells:
            values = values_in(prop, cell)
            drafts = [terms.draft(*value) for value in ([(prop, cell)] if whole and values else values)]
            found = [self._standing(draft) for draft in (drafts[:1] if prop == Property.NAME else drafts)]
            for synonym in drafts[len(found) :]:
                if (prop, synonym.key) not in self.known:
                    synonym.root = synonym.merged_into = self.known[prop, synonym.key] = found[0]
                    self.synonyms.append(synonym)
            self._cells[prop, cell, whole] = found
        return self._cells[prop, cell, whole]

    def _standing(self, draft: Term) -> Term:
        term = self.known.setdefault((draft.property, draft.key), draft)
        if term is draft:
            self.new.append(draft)
        return term


def family_doubts(cell: str) -> Iterable[str]:
    for _, species in values_in(Property.SPECIES, cell):
        bare = without_family(species)
        written, known = species.removeprefix(bare).strip(" ()"), facts(Property.SPECIES, bare).family
        if species.startswith(bare) and written and known and not near(Property.SPECIES, written, known):
            yield f"NCBI places {bare.split()[0]} in {known}, not in {written}."
