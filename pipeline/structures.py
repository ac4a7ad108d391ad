"""Chemical structures: checked, described and drawn by RDKit."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from rdkit import Chem, RDLogger
from rdkit.Chem import Crippen, Lipinski, rdFingerprintGenerator, rdMolDescriptors

from pipeline import nubbe
from pipeline.vectors import FINGERPRINT_BITS

RDLogger.DisableLog("rdApp.*")  # type: ignore[attr-defined]

_MORGAN = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=FINGERPRINT_BITS)
MAX_ATOMS = 1000
# Bondi's van der Waals radii, in ångström.
RADII = {"H": 1.2, "C": 1.7, "N": 1.55, "O": 1.52, "F": 1.47, "P": 1.8, "S": 1.8, "Cl": 1.75, "Br": 1.85, "I": 1.98}
FORMULA = re.compile(r"\bC ?\d{1,3} ?H ?\d{1,3}(?: ?(?:Cl|Br|Na|[NOSPFIK])(?![a-z]) ?\d{0,2})*")


@dataclass(frozen=True)
class Structure:
    """`Structure()` is none yet. The fingerprints are strings of 0 and 1."""

    smiles: str = ""
    inchikey: str = ""
    formula: str = ""
    pattern: str | None = None
    morgan: str | None = None


def molecule(text: str) -> Chem.Mol:
    """From SMILES, InChI or a molfile."""
    if len(text) > 200 * MAX_ATOMS or (len(text) > 10 * MAX_ATOMS and "M  END" not in text):
        raise ValueError(f"That structure is too large: the limit is {MAX_ATOMS} atoms.")
    if "M  END" in text:
        # Pasting often loses a molfile's blank header lines, so only the table from its counts line on is kept.
        table = re.search(r"^.*V[23]000\s*$[\s\S]*", text, re.M)
        found = Chem.MolFromMolBlock("\n\n\n" + table[0] if table else text)
    elif text.strip().startswith("InChI="):
        found = Chem.MolFromInchi(text.strip())
    else:
        # RDKit would read what follows a space as a name, and silently drop half of a wrapped SMILES.
        found = Chem.MolFromSmiles("".join(text.split()))
    if found is None or not found.GetNumAtoms():
        raise ValueError("That is not a valid SMILES, InChI or molfile. Check its brackets, rings and valences.")
    if found.GetNumAtoms() > MAX_ATOMS:
        raise ValueError(f"That structure is too large: the limit is {MAX_ATOMS} atoms.")
    return found


def fragment(text: str) -> Chem.Mol:
    """A substructure to look for: any form that `molecule` takes, or SMARTS."""
    try:
        return molecule(text)
    except ValueError:
        if len(text) < MAX_ATOMS and (query := Chem.MolFromSmarts(text.strip())) and query.GetNumAtoms():
            return query
        raise


def holding(substructure: str, smiles: Iterable[str]) -> dict[str, bool]:
    wanted = fragment(substructure)
    return {text: Chem.Mol(_packed(text)).HasSubstructMatch(wanted) for text in smiles}  # type: ignore[call-overload]


@lru_cache(maxsize=200_000)
def _packed(smiles: str) -> bytes:
    """Quicker to read again than SMILES, and far smaller to keep than a molecule."""
    return bytes(molecule(smiles).ToBinary())


def identify(text: str) -> Structure:
    mol = molecule(text)
    return Structure(
        Chem.MolToSmiles(mol),
        Chem.MolToInchiKey(mol),
        rdMolDescriptors.CalcMolFormula(mol),
        pattern(mol),
        morgan(mol),
    )


def morgan(mol: Chem.Mol) -> str:
    return str(_MORGAN.GetFingerprint(mol).ToBitString())


def pattern(mol: Chem.Mol) -> str:
    """A molecule has every bit that any of its substructures has."""
    return str(Chem.PatternFingerprint(mol, FINGERPRINT_BITS).ToBitString())


def descriptors(text: str) -> dict[str, str]:
    mol = molecule(text)
    mass, logp = rdMolDescriptors._CalcMolWt(mol), Crippen.MolLogP(mol)  # type: ignore[attr-defined]
    acceptors, donors = Lipinski.NOCount(mol), Lipinski.NHOHCount(mol)  # type: ignore[attr-defined]
    values = (
        mass,
        rdMolDescriptors.CalcExactMolWt(mol),
        logp,
        rdMolDescriptors.CalcTPSA(mol),
        sum((mass > 500, logp > 5, acceptors > 10, donors > 5)),
        acceptors,
        donors,
        rdMolDescriptors.CalcNumRotatableBonds(mol),
        _volume(mol),
    )
    return {name: str(round(value, 4)) for name, value in zip(nubbe.DESCRIPTORS, values, strict=True)}


def draw(smiles: str, width: int = 300, height: int = 200) -> bytes:
    from rdkit.Chem.Draw import rdMolDraw2D

    canvas = rdMolDraw2D.MolDraw2DSVG(width, height)
    rdMolDraw2D.PrepareAndDrawMolecule(canvas, molecule(smiles))
    canvas.FinishDrawing()
    return str(canvas.GetDrawingText()).encode("latin-1", "xmlcharrefreplace")


def formulas(text: str) -> list[str]:
    return [
        found.replace(" ", "") for found in FORMULA.findall(text.translate(str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")))
    ]


def same_formula(computed: str, stated: str) -> bool:
    """Papers often give the ion that they measured: M + H, M - H, M + Na or M + K."""
    difference = _atoms(stated)
    difference.subtract(_atoms(computed))
    return {atom: count for atom, count in difference.items() if count} in (
        {},
        {"H": 1},
        {"H": -1},
        {"Na": 1},
        {"K": 1},
    )


def _atoms(formula: str) -> Counter[str]:
    return Counter({atom: int(count or 1) for atom, count in re.findall(r"([A-Z][a-z]?)(\d*)", formula)})


def _volume(mol: Chem.Mol) -> float:
    """Van der Waals volume from atoms, bonds and rings (the VABC estimate), which needs no 3D model."""
    whole = Chem.AddHs(mol)
    atoms = sum(4 / 3 * math.pi * RADII.get(atom.GetSymbol(), 2.0) ** 3 for atom in whole.GetAtoms())
    aromatic, other = rdMolDescriptors.CalcNumAromaticRings(mol), rdMolDescriptors.CalcNumAliphaticRings(mol)
    return float(atoms - 5.92 * whole.GetNumBonds() - 14.7 * aromatic - 3.8 * other)
