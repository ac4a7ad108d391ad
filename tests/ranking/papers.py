"""Fictional papers."""

from pipeline.graph.neighbours import Neighbourhood
from pipeline.ranking.ranker import Ranker
from pipeline.ranking.vocabulary import Vocabulary
from pipeline.reading.document import Document, Paragraph, Section


def paper(title, **sections):
    paragraphs = [Paragraph(text, Section(name), page) for page, (name, text) in enumerate(sections.items(), 1)]
    return Document((Paragraph(title, Section.FRONT, 1), *paragraphs), title=title)


def suggest(document, terms=(), near=None, ranker=None):
    return (ranker or Ranker.shipped()).suggest(document, Vocabulary(terms), near or Neighbourhood())


def scores(suggestions, prop):
    return {suggestion.value: suggestion.score for suggestion in suggestions.by_property[prop]}


STUDY = paper(
    "Antifungal amides from Piper aduncum",
    front="Institute of Chemistry, University of Campinas, Campinas, SP, Brazil",
    abstract="Two new amides, velutamides A (1) and B (2), and lupeol (3) were isolated from the leaves of "
    "Piper aduncum (Piperaceae). Their antifungal activity against Cladosporium cladosporioides was tested.",
    introduction="Piper nigrum has been reported to be insecticidal and to contain piperine.",
    methods="Leaves of P. aduncum were collected in Manaus, Amazonas, Brazil. A voucher is deposited in the herbarium "
    "in Belém, PA. The extract was eluted with hexane and methanol. Nystatin was the positive control.",
    results="Compound 1 showed strong antifungal activity, while compound 2 was inactive. "
    "The crude extract showed weak antifungal activity. None of the compounds was cytotoxic.",
)
