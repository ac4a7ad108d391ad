"""One invented paper, for every format."""

TITLE = "Antifungal amides from the leaves of Piper aduncum"
ABSTRACT = (
    "Three amides were isolated from the leaves of a pepper tree that is common in the south of Brazil. Their "
    "structures were established by spectroscopy, and two of them were active against the moulds that we tested."
)
INTRODUCTION = (
    "The genus is known for its amides, which have long been used as remedies. Little "
    "is known of the species that grow in the dry forests, although they are sold in the markets of the region."
)
METHODS = (
    "The leaves were collected in Araraquara in May and dried at 40 °C. The powder was extracted with water, "
    "and the extract was analysed by gas chromatography-mass spectrometry and purified by column chromatography."
)
RESULTS = (
    "The first of the amides was obtained as a white solid, and its spectrum showed signals of a trans double bond. "
    "It was the most active of the three, which suggests that the side chain is needed for the antifungal activity."
)
THANKS = "The authors thank FAPESP (grant 2019/01234-5) and CNPq for financial support."
REFERENCES = [
    "1. Placeholder, A. B.; Example, C. D. J. Test Chem. 1999, 12, 34-56. doi:10.9999/cited.1",
    "2. Sample, E. F.; Dummy, G. Amides of Piper nigrum. J. Test Chem. 2004, 17, 78-90.",
]
SECTIONS = {
    "Abstract": [ABSTRACT],
    "1. Introduction": [INTRODUCTION],
    "2. Materials and methods": [METHODS],
    "3. Results and discussion": [RESULTS],
    "Acknowledgements": [THANKS],
    "References": REFERENCES,
}
EXPECTED = {
    ABSTRACT: "abstract",
    INTRODUCTION: "introduction",
    METHODS: "methods",
    RESULTS: "results",
    THANKS: "acknowledgement",
    REFERENCES[1]: "references",
}


def section_of(document, text):
    return next((paragraph.section for paragraph in document.paragraphs if text in paragraph.text), None)


def sections_found(document):
    return {text: section_of(document, text) for text in EXPECTED}
