"""Fictional papers, as text or as PDFs."""

from tests.pdfs import make_pdf

COMPOUNDS = ("piperine", "pellitorine", "dillapiole", "sakuranetin", "pinocembrin")


def sections(
    species="Piper aduncum", town="Araraquara, São Paulo State, Brazil", compounds=COMPOUNDS, more=(), part="leaves"
):
    listed = ", ".join(f"{name} ({number})" for number, name in enumerate(compounds, 1))
    return {
        "Abstract": [
            f"Fractionation of the {part} of {species} led to the isolation of {listed}. Compounds 1 and 2 showed "
            "antifungal activity against Cladosporium sphaerospermum, and compound 3 showed cytotoxic activity."
        ],
        "Results and discussion": [
            f"The extract of the {part} of {species} afforded {listed}, which were isolated and identified from their "
            f"NMR spectra. {compounds[0].capitalize()} (1) was isolated as a solid with the molecular formula C17H19NO3.",
            "Compounds 1 and 2 showed strong antifungal activity. Compound 3 showed potent cytotoxic activity against "
            "HeLa cells, with an IC50 of 12.5 µM.",
            *more,
        ],
        "Experimental": [
            f"Plant material. The {part} of {species} were collected in {town}. A voucher specimen was deposited in a "
            "herbarium. The extract was separated by column chromatography and HPLC."
        ],
    }


def title(species="Piper aduncum", **_):
    return f"Antifungal and cytotoxic compounds from {species}"


def text(**details):
    parts = [f"{heading}\n\n" + "\n\n".join(body) for heading, body in sections(**details).items()]
    return "\n\n".join([title(**details), *parts]).encode()


def pdf(doi=None, **details):
    return make_pdf(title(**details), sections(**details), doi)
