"""Which records and papers someone is asking for. The browser, the API and the exports share this."""

import time
from collections.abc import Iterator
from itertools import islice
from typing import Annotated

from django.conf import settings
from django.db.models import BooleanField, Q, QuerySet
from django.db.models.expressions import RawSQL
from pgvector.django import JaccardDistance
from pydantic import BaseModel, BeforeValidator, Field

from curation import concepts, terms
from curation.models import Annotation, Paper, Record, Result, Sample, Term
from curation.refusals import RefusedError
from pipeline import structures
from pipeline.isolation import Isolated, StoppedError
from pipeline.properties import Property
from pipeline.vectors import FINGERPRINT_BITS

LEAST_SIMILARITY = 0.3
# A pattern of wildcards can keep RDKit busy for hours on one molecule.
_matcher = Isolated()


Text = Annotated[str, Field(max_length=10_000, pattern=r"^[^\x00]*$")]
Year = Annotated[Annotated[int, Field(ge=0, le=9999)] | None, BeforeValidator(lambda typed: typed or None)]


class Filter(BaseModel, frozen=True, str_strip_whitespace=True):
    name: Text = ""
    bioactivity: Text = ""
    species: Text = ""
    site: Text = ""
    type: Text = ""
    family: Text = ""
    compound_class: Text = ""
    year_from: Year = None
    year_to: Year = None
    curator: Text = ""
    substructure: Text = ""
    similar: Text = ""

    def __bool__(self) -> bool:
        return any(self.model_dump().values())

    def papers(self) -> QuerySet[Paper]:
        papers = self._dated()
        for meant in self._terms():
            papers = papers.filter(pk__in=Annotation.objects.filter(accepted=True, term__in=meant[1]).values("paper"))
        if self.compound_class or self.substructure or self.similar:
            narrow = Filter(compound_class=self.compound_class, substructure=self.substructure, similar=self.similar)
            papers = papers.filter(pk__in=set(narrow.records().values_list("paper", flat=True)))
        if self.curator:
            theirs = Annotation.objects.filter(decision__by__username__iexact=self.curator)
            papers = papers.filter(pk__in=theirs.values("paper"))
        return papers

    def records(self) -> QuerySet[Record]:
        """All of them, in no order. For a substructure, `page` is much quicker."""
        records = self.screened()
        return records.filter(pk__in=list(self._holding(records))) if self.substructure else records

    def page(self, start: int, count: int) -> list[int]:
        """The ids of some of them: the most similar first, or else the newest."""
        records = self.screened().order_by(*(["distance"] if self.similar else []), "-pk")
        if self.substructure:
            return list(islice(self._holding(records), start, start + count))
        return list(records.values_list("pk", flat=True)[start : start + count])

    def screened(self) -> QuerySet[Record]:
        """The records that match; for a substructure, those whose fingerprint allows it."""
        records = Record.objects.filter(paper__in=self._dated())
        for prop, meant in self._terms():
            spelt = list(terms.spellings(meant).values_list("pk", flat=True))
            if prop == Property.BIOACTIVITY:
                active = Result.objects.filter(activity__in=spelt).exclude(outcome=Result.Outcome.INACTIVE)
                records = records.filter(pk__in=active.values("record"))
            elif prop in (Property.SPECIES, Property.SITE):
                records = records.filter(sample__in=Sample.objects.filter(**{f"{prop}__in": spelt}))
            else:
                records = records.filter(**{f"{prop}__in": spelt})
        if self.compound_class:
            records = records.filter(classes__overlap=concepts.classes_under(self.compound_class))
        if self.curator:
            records = records.filter(
                Q(by__username__iexact=self.curator) | Q(by=None, evidence__curator__iexact=self.curator)
            )
        try:
            if self.substructure:
                bits = structures.pattern(structures.fragment(self.substructure))
                cast = f"%s::bit({FINGERPRINT_BITS})"
                records = records.filter(RawSQL(f"pattern & {cast} = {cast}", [bits, bits], BooleanField()))
            if self.similar:
                apart = JaccardDistance("morgan", structures.identify(self.similar).morgan)
                records = records.alias(distance=apart).filter(distance__lte=1 - LEAST_SIMILARITY)
        except ValueError as error:
            raise RefusedError(str(error)) from error
        return records

    def _holding(self, records: QuerySet[Record]) -> Iterator[int]:
        rows = (records if records.ordered else records.order_by("pk")).values_list("pk", "smiles")
        deadline, holds = time.monotonic() + settings.QUERY_SECONDS, dict[str, bool]()
        # A common substructure fills its page from the first few records.
        for some in (rows[:300], rows[300:5000], rows[5000:]):
            untried = list({smiles for _, smiles in some} - holds.keys())
            try:
                holds |= _matcher.call(deadline - time.monotonic(), structures.holding, self.substructure, untried)
            except StoppedError as error:
                raise RefusedError("That substructure takes too long to look for. Make it more specific.") from error
            yield from (pk for pk, smiles in some if holds[smiles])

    def _dated(self) -> QuerySet[Paper]:
        years = {"year__gte": self.year_from, "year__lte": self.year_to}
        return Paper.objects.exported().filter(**{lookup: year for lookup, year in years.items() if year})

    def _terms(self) -> Iterator[tuple[Property, QuerySet[Term]]]:
        for prop in Property:
            if text := getattr(self, prop):
                yield prop, terms.under(prop, text)
        if self.family:
            yield Property.SPECIES, terms.under(Property.SPECIES, self.family)
