"""Puts right the characters that typesetting and text extraction get wrong."""

import re
import unicodedata
from functools import cache

from pipeline.reading.wording import pattern, table

ACCENTS: dict[str, list[str]] = table("characters")["accents"]
SYMBOL = str.maketrans(table("characters")["symbol"]["codes"], table("characters")["symbol"]["glyphs"])
LOOSE_ACCENT = re.compile(f"([^\\W\\d_{''.join(ACCENTS)}]?)( ?)([{''.join(ACCENTS)}])( ?)(?=(.?))")
MATHEMATICAL = re.compile("[\U0001d400-\U0001d7ff]")
SYMBOL_AREA = 0xF000
SOFT_HYPHEN = "\xad"


@cache
def _plain() -> dict[int, str]:
    controls = {code: "" for code in (*range(32), *range(127, 160)) if not chr(code).isspace()}
    symbols = {SYMBOL_AREA + code: chr(code).translate(SYMBOL) for code in range(32, 256)}
    return controls | symbols | {ord(glyph): text for glyph, text in table("characters")["same"].items()}


@cache
def _repairs() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(wrong), right) for wrong, right in table("characters")["repairs"]]


def plain(text: str) -> str:
    """Ligatures spelt out, control bytes dropped, and one code for each character."""
    if text.isascii() and text.isprintable():
        return text
    text = MATHEMATICAL.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text.translate(_plain()))
    text = re.sub(f"{SOFT_HYPHEN}(?=\\s|$)", "-", text).replace(SOFT_HYPHEN, "")
    return unicodedata.normalize("NFC", re.sub("[\ud800-\udfff]", "\ufffd", text))


def repair(text: str) -> str:
    """For text whose fonts and positions are lost, so that only its neighbours tell what a character was."""
    text = plain(_decipher(text) if is_enciphered(text) else text)
    for wrong, right in _repairs():
        text = wrong.sub(right, text)
    return _attach_accents(text)


def accented(letter: str, accent: str) -> str:
    return unicodedata.normalize("NFC", letter.replace("ı", "i") + ACCENTS[accent][0])


def carries(letter: str, accent: str) -> bool:
    return bool(letter) and letter in ACCENTS[accent][1]


def is_enciphered(text: str) -> bool:
    """Words end in backslashes where commas belong."""
    return len(re.findall(r"[a-z]\\\s", text)) > max(5, text.count(", "))


def _decipher(text: str) -> str:
    cipher = table("characters")["pergamon"]
    return re.sub(r"_(?=[a-z])", "fi", text.translate(str.maketrans(cipher["codes"], cipher["glyphs"])))


def _attach_accents(text: str) -> str:
    """A typesetter puts its accents all before their letters or all after, so the clear cases settle the others."""
    text = re.sub(r"([cC]) ?¸ ?(?=[\w˜])", lambda match: accented(match[1], "¸"), text)
    lean = sum(carries(m[1], m[3]) - carries(m[5], m[3]) for m in LOOSE_ACCENT.finditer(text))

    def attach(match: re.Match[str]) -> str:
        before, gap, accent, space, after = match.groups()
        backward, forward = carries(before, accent) and not gap, carries(after, accent) and not space
        if backward and (not forward or before == "ı" or (lean >= 0 and after != "ı")):
            rest = match.string[match.end() : match.end() + 4]
            inside_word = accent in "˜ˆ" or (accent == "´" and before in "oıu" and re.fullmatch("[a-z]{3}.?", rest))
            return accented(before, accent) + ("" if inside_word and after.islower() else space)
        if forward:
            inside_word = before.isupper() and after.isupper()
            return f"{before}{'' if inside_word else gap}\0{accent}"
        return match[0]

    return re.sub("\0(.)(.)", lambda match: accented(match[2], match[1]), LOOSE_ACCENT.sub(attach, text))


def micro(text: str) -> str:
    """One code for the µ of units. No offset moves."""
    return pattern("characters", "micro").sub("µ", text)
