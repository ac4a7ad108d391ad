"""Read-only SPARQL over a Turtle file. pyoxigraph has no time limit, so these run in a process that can be killed."""

import re
import resource
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import pyoxigraph

MAX_ROWS = 200_000
_QUOTED = re.compile(r'''"""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|<[^<>\s]*>|#.*''')
_SERVICE = re.compile(r"(?<![\w?$:])SERVICE\b", re.I)


def build(turtle: Path, store: Path) -> None:
    made = pyoxigraph.Store(store)
    made.bulk_load(path=turtle, format=pyoxigraph.RdfFormat.TURTLE)
    made.flush()


def answer(store: Path, query: str, prefixes: dict[str, str]) -> dict[str, Any] | str:
    """SPARQL's JSON results, or Turtle for CONSTRUCT and DESCRIBE. Raises ValueError with the cause."""
    if _SERVICE.search(_QUOTED.sub(" ", query)):
        raise ValueError("SERVICE is not allowed: queries stay within this collection.")
    opened, limits = _opened(store), resource.getrlimit(resource.RLIMIT_NOFILE)
    # However a SERVICE clause were disguised, a process that can open no descriptor can open no socket.
    resource.setrlimit(resource.RLIMIT_NOFILE, (0, limits[1]))
    try:
        return _results(opened.query(query, prefixes=prefixes))
    except (SyntaxError, OSError, RuntimeError) as error:
        raise ValueError(f"The query can't be run: {error}") from None
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


@lru_cache(maxsize=1)
def _opened(store: Path) -> pyoxigraph.Store:
    return pyoxigraph.Store.read_only(str(store))


def _results(found: Any) -> dict[str, Any] | str:
    if isinstance(found, pyoxigraph.QueryBoolean):
        return {"head": {}, "boolean": bool(found)}
    rows = list(islice(found, MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise ValueError(f"The query has more than {MAX_ROWS:,} results. Add a LIMIT, or use an export.")
    if isinstance(found, pyoxigraph.QueryTriples):
        return (pyoxigraph.serialize(rows, format=pyoxigraph.RdfFormat.TURTLE) or b"").decode()
    names = [variable.value for variable in found.variables]
    bindings = [{name: _term(row[name]) for name in names if row[name] is not None} for row in rows]
    return {"head": {"vars": names}, "results": {"bindings": bindings}}


def _term(term: Any) -> dict[str, str]:
    if not isinstance(term, pyoxigraph.Literal):
        return {
            "type": "uri" if isinstance(term, pyoxigraph.NamedNode) else "bnode",
            "value": getattr(term, "value", str(term)),
        }
    plain = term.datatype.value.endswith("#string")
    detail = {"xml:lang": term.language} if term.language else {} if plain else {"datatype": term.datatype.value}
    return {"type": "literal", "value": term.value} | detail
