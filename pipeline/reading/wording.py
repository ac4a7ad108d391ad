"""The patterns and word lists under data/, loaded on first use."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

DATA = Path(__file__).with_name("data")


@cache
def table(file: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{file}.toml").read_text(encoding="utf-8"))


@cache
def pattern(file: str, key: str) -> re.Pattern[str]:
    """Patterns are in verbose form: a space in the text is written \\s."""
    return re.compile(table(file)[key], re.VERBOSE)


@cache
def words(file: str, key: str) -> frozenset[str]:
    return frozenset(table(file)[key].split())
