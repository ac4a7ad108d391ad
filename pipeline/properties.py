"""The five things that are curated about a paper."""

from enum import StrEnum


class Property(StrEnum):
    NAME = "name"
    BIOACTIVITY = "bioactivity"
    SPECIES = "species"
    SITE = "site"
    TYPE = "type"
