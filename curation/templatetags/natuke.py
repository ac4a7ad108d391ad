"""Filters and tags that every template has."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from django import template
from django.conf import settings
from django.urls import reverse
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import mark_safe

from curation import search, sheet
from curation.models import Record, Result
from pipeline import quantities
from pipeline.ranking.suggestions import Evidence

register = template.Library()
register.filter("number", quantities.written)


@register.filter
def get(mapping: Mapping[Any, Any] | None, key: object) -> Any:
    return mapping.get(key) if mapping else None


@register.filter
def percent(share: float) -> str:
    return f"{share:.0%}"


@register.filter
def places(evidence: Iterable[Evidence]) -> str:
    return json.dumps([[found.paragraph, found.start, found.end] for found in evidence])


@register.filter
def marked(sentence: str, value: str) -> str:
    """The sentence, with the value marked if it is written there as it stands."""
    words = value.split(" (")[0].split("/")[0]
    start = sentence.lower().find(words.lower()) if len(sentence.lower()) == len(sentence) else -1
    if start < 0:
        return sentence
    end, near = start + len(words), sentence.rfind(" ", 0, max(0, start - 30)) + 1
    # A row with room for one line hides the far part.
    far = format_html('<span class="far">{}</span>', sentence[:near][-300:]) if near else ""
    return format_html("{}{}<mark>{}</mark>{}", far, sentence[near:start], sentence[start:end], sentence[end:])


@register.simple_tag
def csrf_cookie_name() -> str:
    return settings.CSRF_COOKIE_NAME


@register.filter
def worth_a_crop(entry: Record | Result) -> bool:
    return entry.value is not None if isinstance(entry, Result) else sheet.is_systematic(str(entry.name or ""))


@register.simple_tag
def options(choices: Iterable[str | tuple[object, str]], chosen: object = None) -> str:
    pairs = ((choice, choice) if isinstance(choice, str) else choice for choice in choices)
    rows = ((value, " selected" if value == chosen else "", label) for value, label in pairs)
    return format_html_join("", '<option value="{}"{}>{}</option>', rows)


@register.simple_tag
def fill(column: object) -> str:
    return format_html(
        '<button type="button" class="quiet" data-fill="{}" title="Fill down (Ctrl D)">↓</button>', column
    )


@register.simple_tag(takes_context=True)
def nav(context: template.Context, name: str, label: str, also: str = "") -> str:
    """A link of the main navigation, marked on its own page and on the pages named in `also`."""
    here = context["request"].resolver_match.url_name in (name, *also.split())
    return format_html('<a href="{}" aria-current="{}">{}</a>', reverse(name), "page" if here else "false", label)


@register.filter
def matched(passage: str) -> str:
    """A search result, with the marks around its matched words as HTML."""
    return mark_safe(escape(passage).replace(search.START, "<mark>").replace(search.STOP, "</mark>"))
