"""When two spellings are one value."""

import re
import unicodedata
from functools import cache, lru_cache

from rapidfuzz.distance import OSA

from pipeline.properties import Property

GREEK = {"alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "omega": "ω"}
_FORMS = {
    **dict.fromkeys("‐‑‒–—―−", "-"),
    **dict.fromkeys("′’‘´`ʹʼ", "'"),
    **dict.fromkeys("″“”ʺ", '"'),
    **{"ß": "β", "∆": "δ", "ı": "i", "ø": "o", "ł": "l", "đ": "d", "\n": " ", "\t": " "},
}
_SPELLED_GREEK = re.compile(rf"(?<![a-z])({'|'.join(GREEK)})(?![a-z])")
_TOKEN = re.compile(r"\(-\)|(?<=\d)\(\d+\)|[+±*→]|[α-ω]|\d+|'+|[^\W\d_α-ω]+")
_FAMILY = re.compile(r"\s*\(\s*[^\W\d_]+(?:ae|cee)\s*\)", re.IGNORECASE)
_HYBRID = re.compile(r"\s[x×]\s|×")
_MARKER_WORD = re.compile(r"[ivxl]+|cis|trans|ent|epi|rel|rac|iso|neo|nor|allo|endo|exo|syn|threo|erythro|meso|seco")
# One edit often makes another compound (methyl, ethyl; -ane, -ene), so names may differ only in how a sound is written.
_SOUNDS = [
    (re.compile(written), sound)
    for written, sound in [("ph", "f"), ("th", "t"), ("k", "c"), ("y(?!n)", "i"), ("e$", ""), ("e(?!n)", "i")]
]
_DOUBLED = re.compile(r"(.)\1+")


@cache
def _folded(character: str) -> str:
    plain = _FORMS.get(character) or unicodedata.normalize("NFKD", character)[0].lower()[0]
    return _FORMS.get(plain, plain)


def fold(text: str) -> str:
    """Lower case, with no accents and one form of dash and prime. Every character keeps its offset."""
    return text.translate({ord(character): _folded(character) for character in set(text)})


def without_family(species: str) -> str:
    return _FAMILY.sub("", species).strip()


def tokens(prop: Property, text: str) -> list[str]:
    """The words and marks that tell one value from another."""
    if prop == Property.SPECIES:
        text = _HYBRID.sub(" ", without_family(text))
    text = "".join(c for c in unicodedata.normalize("NFKD", text.replace("´", "'")) if not unicodedata.combining(c))
    text = fold(text).replace('"', "''").replace("+/-", "±").replace("-->", "→").replace("->", "→")
    if prop in (Property.NAME, Property.BIOACTIVITY):
        text = _SPELLED_GREEK.sub(lambda match: GREEK[match[0]], text)
    found = _TOKEN.findall(re.sub(r"\(\s*-\s*\)", "(-)", text))
    if prop == Property.SITE:
        return [token for token in found if token[0] != "'"]
    return ["sp" if token == "spp" else token for token in found]


def _is_marker(token: str) -> bool:
    """A locant, Greek letter, stereo prefix or series letter."""
    return len(token) < 3 or not token.isalpha() or bool(_MARKER_WORD.fullmatch(token))


@lru_cache(maxsize=100_000)
def _parts(prop: Property, text: str) -> tuple[str, ...]:
    """Tokens, with neighbouring words of a name joined: "methyl gallate" is also written "methylgallate"."""
    parts: list[str] = []
    joins = False
    for token in tokens(prop, text):
        word = prop in (Property.NAME, Property.BIOACTIVITY) and not _is_marker(token)
        if word and joins:
            parts[-1] += token
        else:
            parts.append(token)
        joins = word
    return tuple(parts)


def term_key(prop: Property, text: str) -> str:
    """Equal for spellings that surely are one value. It is stored, so a change here needs a migration."""
    return " ".join(_parts(prop, text)) or " ".join(text.casefold().split())


@lru_cache(maxsize=100_000)
def name_key(text: str) -> str:
    """Equal for compound names that are near spellings of each other."""
    return " ".join(part if _is_marker(part) else _sound(part) for part in _parts(Property.NAME, text)) or text


@lru_cache(maxsize=100_000)
def _sound(word: str) -> str:
    for written, sound in _SOUNDS:
        word = written.sub(sound, word)
    return _DOUBLED.sub(r"\1", word)


def near(prop: Property, a: str, b: str) -> bool:
    """Equal but for a slip, and never different in a locant, Greek letter, stereo prefix or series letter."""
    if term_key(prop, a) == term_key(prop, b):
        return True
    if prop == Property.NAME:
        return name_key(a) == name_key(b)
    if prop == Property.SITE and fold(a.rpartition("/")[2]).strip() != fold(b.rpartition("/")[2]).strip():
        return False
    ours, theirs = tokens(prop, a), tokens(prop, b)
    if len(ours) != len(theirs):
        ours, theirs = list(_parts(prop, a)), list(_parts(prop, b))
    differing = [(x, y) for x, y in zip(ours, theirs, strict=False) if x != y]
    return len(ours) == len(theirs) and len(differing) == 1 and _is_slip(prop, *differing[0], len("".join(ours)))


def _is_slip(prop: Property, a: str, b: str, letters: int) -> bool:
    # Words that begin differently are other words: microphylla and macrophylla, lipase and kinase.
    if _is_marker(a) or _is_marker(b) or a[:2] != b[:2]:
        return False
    shortest = min(len(a), len(b))
    if prop == Property.SPECIES:
        return shortest >= 5 and OSA.distance(a, b) <= (2 if shortest >= 9 else 1)
    return (letters if prop == Property.SITE else shortest) >= 9 and OSA.distance(a, b) <= 1
