"""Binomials, written out or abbreviated."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from math import log1p
from typing import NamedTuple

from rapidfuzz import fuzz, process

from pipeline.mentions import taxonomy
from pipeline.mentions.finding import Finding, Mention
from pipeline.mentions.hosts import with_hosts
from pipeline.mentions.text import Text
from pipeline.mentions.wordlists import is_english, is_ordinary, word_set, wordlist

UNNAMED = "sp."
SAME_NAME = 84
_WORDS = wordlist("species")
_EPITHET = r"(?:(?:[x×]|aff\.|cf\.) )?(?P<epithet>[A-Za-z]{2,30}(?:(?:- ?|(?<=[a-z]f[il]) )[a-z]{2,30})?)(?![^\W\d_])"
_GENUS = re.compile(
    rf"(?<![A-Za-z])(?P<genus>[A-Z][A-Za-z]{{2,30}})(?![^\W\d_])(?=(?:[ _]{{1,2}}(?:\([A-Z][a-z]+\) )?{_EPITHET})?)"
)
_ABBREVIATED = re.compile(rf"(?<![A-Za-z])(?P<genus>[A-Z][a-z]?)\. ?{_EPITHET}")
_FAMILY = re.compile(rf"[^\n]{{0,40}}?[(,;] ?(?:[Ff]amily:? )?({_WORDS['family']})")
_NEXT_FAMILY = re.compile(rf" \({_WORDS['family']}\)")
_AUTHORITY = re.compile(r" \(?(?:L\.|[A-Z][a-z]{1,8}\.|[A-Z]\. ?[A-Z])")


class Binomial(NamedTuple):
    genus: str
    epithet: str

    def __str__(self) -> str:
        return f"{self.genus} {self.epithet}"


Found = dict[Binomial, list[Mention]]


def find_species(text: Text) -> list[Finding]:
    abbreviated = [match for match in _ABBREVIATED.finditer(text.raw) if match["epithet"].islower()]
    found, bare = _written_out(text, {(match["genus"][0], match["epithet"]) for match in abbreviated})
    for name, mention in list(_resolved(abbreviated, found, bare)):
        found[name].append(mention)
    found = _as_listed(_merge_misreadings(found))
    genera = Counter({genus: len(mentions) for genus, mentions in bare.items()})
    for name, mentions in found.items():
        genera[name.genus] += len(mentions)
    named = {name.genus for name in found}
    for genus, mentions in bare.items():
        introduced = any(text.has_cue("organism", max(0, start - 16), start) for start, _, _ in mentions)
        if Binomial(genus, UNNAMED) in found or introduced or (len(mentions) > 1 and not is_ordinary(genus.lower())):
            found[Binomial(genus, UNNAMED)] += mentions
    most = max(genera.values(), default=1)
    findings = [
        _finding(text, name, sorted(mentions), genera[name.genus] / most, name.genus in named)
        for name, mentions in found.items()
    ]
    return with_hosts(text, findings)


@lru_cache(maxsize=50_000)
def _looks_latin(epithet: str) -> bool:
    if len(epithet) < 4 or epithet in word_set("species", "stop"):
        return False
    if is_english(epithet.partition("-")[0]):
        return bool(re.search(_WORDS["english_epithet"], epithet))
    return bool(re.search(_WORDS["epithet"], epithet)) and not re.search(_WORDS["not_epithet"], epithet)


def _readings(epithet: str) -> list[str]:
    """A hyphen may be the name's own (crista-galli), a line break's, or join another word (annua-derived)."""
    first, hyphen, second = epithet.lower().replace(" ", "").partition("-")
    if not hyphen:
        return [first]
    if is_english(second) and len(second) > 4:
        return [first + second, first] if " " in epithet else [first]
    return [first + second, f"{first}-{second}"][:: 1 if " " in epithet else -1]


def _written_out(text: Text, abbreviated: set[tuple[str, str]]) -> tuple[Found, dict[str, list[Mention]]]:
    """The binomials, and the genera that stand alone."""
    found: Found = defaultdict(list)
    bare = defaultdict(list)
    matches = list(_GENUS.finditer(text.raw))
    repeats = Counter([*abbreviated, *((m["genus"].capitalize(), (m["epithet"] or "").lower()) for m in matches)])
    for match in matches:
        genus = match["genus"].capitalize()
        if match["epithet"] and (epithet := _epithet(text, match, genus, repeats)):
            found[Binomial(genus, epithet)].append(Mention(match.start(), match.end("epithet"), ("full",)))
        elif taxonomy.is_genus(genus) and not is_english(genus.lower()):
            bare[genus].append(Mention(*match.span(), ("bare",)))
    return found, bare


def _epithet(text: Text, match: re.Match[str], genus: str, repeats: Counter[tuple[str, str]]) -> str | None:
    """A name that the taxonomy lacks needs a sign of being one for each reason to doubt it."""
    readings, listed = _readings(match["epithet"]), taxonomy.is_genus(genus)
    if readings[0] in word_set("species", "unnamed"):
        return UNNAMED if listed or not is_ordinary(genus.lower()) else None
    if listed and (known := [epithet for epithet in readings if taxonomy.is_listed(f"{genus} {epithet}")]):
        return known[0]
    epithet = readings[0]
    if (not listed and is_english(genus.lower())) or not _looks_latin(epithet):
        return None
    abbreviated = repeats[genus[0], epithet] > 0
    if not match["epithet"].islower() and not abbreviated:
        plausible = listed and match["genus"].isupper() and not is_ordinary(epithet) and not is_ordinary(genus.lower())
        return epithet if plausible else None
    start, end = match.start(), match.end("epithet")
    signs = [
        2 * abbreviated,
        repeats[genus, epithet] > 1,
        text.is_italic(start) and text.is_italic(match.start("epithet")),
        2 * bool(_NEXT_FAMILY.match(text.raw, end))
        or bool(_FAMILY.match(text.raw, end) or _AUTHORITY.match(text.raw, end)),
        text.folded.endswith("from ", 0, start) or text.has_cue("organism", max(0, start - 12), start),
    ]
    foreign = not listed and is_ordinary(genus.lower())
    doubts = [not listed, 2 * foreign, is_ordinary(genus.lower()), is_ordinary(epithet), is_english(epithet)]
    return epithet if sum(signs) >= sum(doubts) + (len(epithet) < 5) else None


def _resolved(
    abbreviated: Sequence[re.Match[str]], found: Found, bare: Mapping[str, list[Mention]]
) -> Iterator[tuple[Binomial, Mention]]:
    genera = Counter({genus: len(mentions) for genus, mentions in bare.items()})
    by_epithet = defaultdict(list)
    for name, mentions in sorted(found.items(), key=lambda item: -len(item[1])):
        genera[name.genus] += len(mentions)
        by_epithet[name.epithet].append(name)
    commonest = [genus for genus, _ in genera.most_common()]
    counts = Counter(match["epithet"] for match in abbreviated)

    @cache
    def resolve(initial: str, written: str) -> Binomial | None:
        readings = _readings(written)
        options = [genus for genus in commonest if genus.startswith(initial)]
        exact = [name for epithet in readings for name in by_epithet.get(epithet, ())]
        names = [name for name in exact if name.genus in options]
        names = names or [Binomial(g, e) for g in options for e in readings if taxonomy.is_listed(f"{g} {e}")]
        usual = (Binomial(*name.split()) for name in word_set("species", "test_organisms"))
        names = names or sorted(name for name in usual if name.genus.startswith(initial) and name.epithet in readings)
        if names or is_english(readings[0]) or len(readings[0]) < 4:
            return next(iter(names), None)
        close = process.extractOne(readings[0], list(by_epithet), scorer=fuzz.ratio, score_cutoff=78)
        if close and (names := [name for name in by_epithet[close[0]] if name.genus in options]):
            return names[0]
        if options and _looks_latin(readings[0]) and (counts[written] > 1 or not is_ordinary(readings[0])):
            return Binomial(options[0], readings[0])
        return next(iter(exact), None)

    for match in abbreviated:
        if resolved := resolve(match["genus"], match["epithet"]):
            yield resolved, Mention(*match.span(), ("abbreviated",))


def _merge_misreadings(found: Found) -> Found:
    """A rare spelling joins a close one that is listed or commoner. Two listed names are never one."""

    def trust(name: Binomial) -> tuple[bool, bool, int]:
        return taxonomy.is_listed(str(name)), taxonomy.is_genus(name.genus), len(found[name])

    merged: Found = defaultdict(list)
    kept: dict[Binomial, str] = {}
    for name in sorted(found, key=trust, reverse=True):
        target = name
        if name.epithet != UNNAMED and not taxonomy.is_listed(str(name)):
            for _, _, other in process.extract(str(name), kept, scorer=fuzz.ratio, score_cutoff=SAME_NAME):
                same_genus = other.genus == name.genus or not taxonomy.is_genus(name.genus)
                if same_genus and fuzz.ratio(name.epithet, other.epithet) >= 75:
                    target = other
                    break
        kept[target] = str(target)
        merged[target] += found[name]
    return merged


def _as_listed(found: Found) -> Found:
    """A misspelt name takes NCBI's spelling, and with it the taxon's id."""
    mended: Found = defaultdict(list)
    for name, mentions in found.items():
        if name.epithet != UNNAMED and not taxonomy.is_listed(str(name)) and (listed := taxonomy.misread(str(name))):
            mended[Binomial(*listed.split())] += [m._replace(marks=(*m.marks, "misread")) for m in mentions]
        else:
            mended[name] += mentions
    return mended


def _finding(text: Text, name: Binomial, mentions: Sequence[Mention], genus_share: float, named: bool) -> Finding:
    listed = taxonomy.taxon(str(name)) if name.epithet != UNNAMED else None
    taxon = listed or taxonomy.taxon(name.genus)
    marked, stated = [], None
    for mention in mentions:
        family = _FAMILY.match(text.raw, mention.end)
        stated = stated or (family and family[1])
        marks = {"family": family, "authority": _AUTHORITY.match(text.raw, mention.end)}
        marked.append(mention._replace(marks=(*mention.marks, *(mark for mark, seen in marks.items() if seen))))
    family_name = (taxon and taxon.family) or stated
    traits = {
        "listed": float(bool(listed)),
        "unlisted genus": float(not taxon),
        "test organism": float(str(name) in word_set("species", "test_organisms")),
        "unnamed": float(name.epithet == UNNAMED),
        "genus only": float(all("bare" in mention.marks for mention in mentions)),
        "genus has species": float(name.epithet == UNNAMED and named),
        "genus share": log1p(9 * genus_share) / log1p(9),
        (taxon and taxon.group) or ("plant" if stated and stated.endswith("ceae") else "ungrouped"): 1.0,
    }
    doubtful = not taxon or all("misread" in mention.marks for mention in mentions)
    return Finding(f"{name} ({family_name})" if family_name else str(name), tuple(marked), traits, doubtful=doubtful)
