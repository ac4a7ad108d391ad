"""Fills a home with generated papers and records.

Forty papers are really read and encoded. The others are copies of those with each vector blended with two more, as
encoding 5,000 papers takes an hour that says nothing new.
"""

import random
from pathlib import Path

import numpy as np
from django.db import connection, transaction

from curation import corpus, intake, jobs
from curation.models import Job, Offer, Paper, Passage, Reading, Upload
from pipeline.mentions.facts import starter_values
from pipeline.mentions.taxonomy import epithets
from pipeline.properties import Property
from pipeline.vectors import unit

ORIGINALS = 40
GENERA = "Piper Senna Croton Salvia Ocotea Penicillium Aspergillus Euphorbia Ficus Solanum Citrus Artemisia".split()  # noqa: SIM905
TOWNS = ["Araraquara/SP", "Manaus/AM", "Recife/PE", "Kunming/China", "Nairobi/Kenya", "Hanoi/Vietnam", "Merida/Mexico"]
CORES = ["c1ccc2OCOc2c1", "N1CCCCC1", "C1=CC(=O)OC1", "c1cc(=O)c2ccccc2o1", "C1CCC2CCCCC2C1", "c1ccc2[nH]ccc2c1"]
CHAINS = ["C", "CC", "C(C)", "C(O)", "C=C", "C(=O)", "OC", "C(N)"]
SENTENCES = [
    "The {part} of {species} were extracted with {solvent}, and the extract was separated on silica gel.",
    "{name} was isolated as a {colour} solid, and its structure was established from its NMR spectra.",
    "The {solvent} fraction showed {activity} activity, with an IC50 of {number} µg/mL.",
    "The signal at δ {number} correlated in the HMBC spectrum with the carbonyl carbon of {name}.",
    "Species of this genus are used in folk medicine, and their {part} are known to be {activity}.",
    "Fractions were pooled by thin-layer chromatography and purified by HPLC with {number}% {solvent}.",
]


def species(rng: random.Random) -> str:
    genus = rng.choice(GENERA)
    return f"{genus} {rng.choice(epithets(genus))}"


def compound(rng: random.Random) -> str:
    return "".join(rng.choices(["pi", "se", "cro", "ta", "lu", "mo", "fe", "ra"], k=5)) + rng.choice(
        ["lide", "none", "ridine"]
    )


def paper(seed: int) -> bytes:
    """About 25,000 characters, like a NuBBE paper."""
    rng = random.Random(seed)
    source, names, town = species(rng), [compound(rng) for _ in range(5)], rng.choice(TOWNS).replace("/", ", ")
    choices = {
        "species": [source],
        "name": [f"{name} ({number})" for number, name in enumerate(names, 1)],
        "activity": [value.lower() for value in rng.sample(starter_values(Property.BIOACTIVITY)[:20], 2)],
        "part": ["leaves", "roots", "stems", "seeds"],
        "solvent": ["methanol", "hexane", "ethyl acetate"],
        "colour": ["white", "yellow"],
        "number": [str(number) for number in range(2, 99)],
    }

    def prose(paragraphs: int) -> str:
        sentences = (
            rng.choice(SENTENCES).format(**{k: rng.choice(v) for k, v in choices.items()})
            for _ in range(8 * paragraphs)
        )
        return "".join(s[0].upper() + s[1:] + (" " if n % 8 else "\n\n") for n, s in enumerate(sentences, 1))

    collected = f"The plant was collected in {town}.\n\n"
    body = f"Abstract\n\n{prose(1)}Results\n\n{prose(22)}Experimental\n\n{collected}{prose(8)}"
    return f"Constituents of {source}\n\n{body}".encode()


def write_records(file: Path, papers: int, each: int) -> None:
    """For four papers in five; the others stay to be curated."""
    rng = random.Random(0)
    pool = [
        (compound(rng), "C" + "".join(rng.choices(CHAINS, k=5)) + rng.choice(CORES)) for _ in range(papers * each // 5)
    ]
    lines = ["doi,year,species,site,type,class,activity,name,smile"]
    for number in (number for number in range(papers) if number % 5):
        shared = f"10.5555/g{number},{1990 + number % 30},{species(rng)},{rng.choice(TOWNS)},Plant Isolated"
        shared += rng.choice([",Flavone", ",Alkaloid"])
        activity = rng.choice(starter_values(Property.BIOACTIVITY))
        lines += [f"{shared},{activity},{name},{smiles}" for name, smiles in rng.sample(pool, each)]
    file.write_text("\n".join(lines))


def fill(count: int) -> None:
    for number in range(ORIGINALS):
        intake.receive(f"{number}.txt", paper(number), f"10.5555/g{number}")
    jobs.work_off(Job.objects.all())
    originals, rng = list(Paper.objects.select_related("file", "reading").order_by("pk")), np.random.default_rng(0)
    texts = {p.pk: list(p.passages.order_by("pk").values_list("text", flat=True)) for p in originals}
    vectors, packed = (
        {p.pk: corpus.vectors_of(p.pk) for p in originals},
        dict(Offer.objects.values_list("paper", "packed")),
    )
    everything = np.concatenate(list(vectors.values()))
    [index] = [index for index in Passage._meta.indexes if index.name == "passage_vectors"]
    with connection.schema_editor() as schema:
        schema.remove_index(Passage, index)
    with transaction.atomic():
        for number in range(ORIGINALS, count):
            model = originals[number % ORIGINALS]
            stored = {"stored": model.file and model.file.stored, "size": 1, "state": Upload.State.READY}
            upload = Upload.objects.create(name=f"{number}.txt", sha256=str(number), **stored)
            copy = Paper.objects.create(
                doi=f"10.5555/g{number}", title=model.title, file=upload, techniques=model.techniques
            )
            Upload.objects.filter(pk=upload.pk).update(paper=copy)
            Reading.objects.create(
                paper=copy,
                **{f: getattr(model.reading, f) for f in ("gzipped", "profile", "concepts", "concept_vector")},
            )
            Offer.objects.create(paper=copy, stage=0, packed=packed[model.pk])
            ours = vectors[model.pk]
            shifted = unit(ours + 0.6 * rng.choice(everything, len(ours)) + 0.3 * rng.choice(everything, len(ours)))
            Passage.objects.bulk_create(
                Passage(paper=copy, text=t, vector=v) for t, v in zip(texts[model.pk], shifted, strict=True)
            )
    with connection.schema_editor() as schema:
        schema.execute("SET maintenance_work_mem = '2GB'")
        schema.add_index(Passage, index)
