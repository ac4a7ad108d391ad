"""Formats for structure databases. They hold only records that have a structure."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import BinaryIO

from rdkit import Chem

from curation.columns import Cells
from curation.exporting import snapshot
from curation.exporting.snapshot import Part
from curation.filters import Filter
from curation.models import Record, Term
from pipeline import sheets, structures
from pipeline.cells import is_lab_made, values_in
from pipeline.properties import Property
from pipeline.spelling import term_key, without_family

COCONUT_COLUMNS = (
    "canonical_smiles,reference_id,name,synonyms,doi,link,organism,organism_part,COCONUT_id,mol_filename,"
    "structural_comments,geo_location,location"
)


def _drawn(wanted: Filter) -> Iterator[tuple[Part, Cells]]:
    for paper in snapshot.papers(wanted):
        for record in paper.records:
            if record.cells["inchikey"]:
                yield record, paper.cells | (record.sample.cells if record.sample else {}) | record.cells


def write_sdf(file: BinaryIO, wanted: Filter) -> None:
    for record, cells in _drawn(wanted):
        activities = dict.fromkeys(filter(None, (result.cells["bioActivity"] for result in record.results)))
        fields = (
            cells | record.provenance | {"bioActivity": "; ".join(activities), "molType": "; ".join(record.classes)}
        )
        data = "".join(f">  <{name}>\n{_line(text)}\n\n" for name, text in fields.items() if text)
        file.write(f"{_line(cells['name'][:80])}{_mol_block(cells['smile'])}{data}$$$$\n".encode())


def write_coconut(file: BinaryIO, wanted: Filter, everything: bool = False) -> None:
    """COCONUT collects natural products, so derivatives and merely cited compounds stay out unless asked for."""
    synonyms: dict[str, list[str]] = {}
    for key, value in Term.objects.filter(property=Property.NAME).exclude(root=None).values_list("root__key", "value"):
        synonyms.setdefault(key, []).append(value)

    def rows() -> Iterator[list[str]]:
        yield COCONUT_COLUMNS.split(",")
        for _, cells in _drawn(wanted):
            natural = not is_lab_made(cells["collectionType"], cells["parentId"])
            if everything or (natural and cells["presence"] != Record.Presence.CITED):
                yield _coconut_row(cells, synonyms)

    file.writelines(sheets.csv_chunks(rows(), mark=False))


def _coconut_row(cells: Cells, synonyms: dict[str, list[str]]) -> list[str]:
    name, *others = [value for _, value in values_in(Property.NAME, cells["name"])] or [""]
    stated = values_in(Property.SPECIES, cells.get("collectionSpecie", "")) + values_in(
        Property.SITE, cells.get("collectionSite", "")
    )
    town, _, area = next((value for prop, value in stated if prop == Property.SITE), "").rpartition("/")
    brazilian = bool(re.fullmatch("[A-Z]{2}", area))
    return [
        _canonical(cells["smile"]),
        cells["recordId"],
        name,
        "|".join(dict.fromkeys([*others, *synonyms.get(term_key(Property.NAME, name), ())])),
        cells["doi"],
        cells["doi"] and f"https://doi.org/{cells['doi']}",
        "|".join(without_family(value) for prop, value in stated if prop == Property.SPECIES),
        cells.get("part", ""),
        "",
        "",
        cells["comment"],
        "Brazil" if brazilian else area,
        ", ".join(part for part in (town, area if brazilian else "") if part not in ("", "N/A")),
    ]


@lru_cache(maxsize=30_000)
def _canonical(smiles: str) -> str:
    return str(Chem.MolToSmiles(structures.molecule(smiles)))


@lru_cache(maxsize=30_000)
def _mol_block(smiles: str) -> str:
    return str(Chem.MolToMolBlock(structures.molecule(smiles)))


def _line(text: str) -> str:
    """On one line, which must not look like the end of the molecule or the start of a field."""
    return re.sub(r"^(?=\$\$\$\$|>|M  END)", " ", " ".join(text.split()))
