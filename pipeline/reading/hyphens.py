"""Whether a hyphen at the end of a line is the typesetter's ("anti-fungal") or the name's ("ent-kaurene")."""

import re

from pipeline.reading.wording import pattern, words

BROKEN = re.compile(r"(?<!\S)(\S*\w)-\s+(?=(\S+))")
LETTERS = re.compile(r"[^\W\d_]+")
SHORTEST_WORD = 4


class Spelling:
    """How one paper spells its words: the best evidence on a word that it breaks elsewhere."""

    def __init__(self, text: str) -> None:
        unbroken = re.sub(r"(?<!\w)\w+-\s+\w+", " ", text.lower())
        self.words = set(LETTERS.findall(unbroken))
        self.pairs = set(re.findall(r"(?<!\w)(?=(\w+-\w+))", unbroken))

    def joint(self, left: str, right: str) -> str:
        """What stands between `left`, which a hyphen followed at the end of a line, and `right`."""
        before, after = LETTERS.match(left[::-1]), LETTERS.match(right)
        if right in words("words", "conjunctions") and (left + right).lower() not in self.words:
            return "- "
        if not before or not after:
            return "-"
        head, tail = before[0][::-1], after[0]
        if len(head) == 1 or head[-1].isupper() != tail[0].isupper():
            return "-"
        whole = (head + tail).lower()
        if whole in self.words:
            return ""
        if f"{head}-{tail}".lower() in self.pairs or (head.isupper() and len(head) <= SHORTEST_WORD):
            return "-"
        head, tail = head.lower(), tail.lower()
        if head in words("words", "stereo_prefixes"):
            return "" if pattern("words", "not_stereo").match(whole) else "-"
        if head in words("words", "prefixes"):
            return "-" if head[-1] == tail[0] == "i" else ""
        return "-" if all(len(part) >= SHORTEST_WORD and part in self.words for part in (head, tail)) else ""

    def mend(self, text: str) -> str:
        return BROKEN.sub(lambda match: match[1] + self.joint(match[1], match[2]), text)
