"""Which larger organism a microbe was found in."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from pipeline.mentions.finding import Finding, Mention
from pipeline.mentions.text import Text


def with_hosts(text: Text, species: Sequence[Finding]) -> list[Finding]:
    """A microbe's host is the larger organism most often named next to it, beside words such as "endophytic"."""
    together: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for index, finding in enumerate(species):
        for mention in finding.mentions:
            if _is_of_living_together(text, finding, mention):
                together[text.sentence_index(mention.start)].append((mention.start, index))
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for named in together.values():
        larger = sorted(pair for pair in named if "microbe" not in species[pair[1]].traits)
        for start, microbe in set(named) - set(larger) if larger else ():
            # "A, from X, and B, from Y": a host follows its guest, unless the sentence opened with it.
            votes[microbe][next((host for at, host in larger if at > start), larger[-1][1])] += 1
    findings = list(species)
    for index, hosts in sorted(votes.items()):
        host, guest = max(sorted(hosts), key=hosts.__getitem__), findings[index]
        findings[index] = replace(guest, host=findings[host].value, traits={**guest.traits, "has host": 1.0})
        if len(guest.mentions) * 3 >= len(findings[host].mentions):
            findings[host] = replace(findings[host], traits={**findings[host].traits, "host": 1.0})
    return findings


def _is_of_living_together(text: Text, finding: Finding, mention: Mention) -> bool:
    sentence = text.sentence_at(mention.start)
    if text.has_cue("against", max(sentence[0], mention.start - 40), mention.start):
        return False
    if "bare" in mention.marks and finding.traits["genus has species"]:
        return False
    if text.has_cue("host", *sentence):
        return True
    about_guests = text.has_cue("strain", *sentence) or text.has_cue("host", *text.title)
    placed = "microbe" in finding.traits or text.has_cue("from", max(0, mention.start - 30), mention.start)
    return about_guests and placed and text.has_cue("isolated", *sentence)
