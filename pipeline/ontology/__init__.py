"""Ontologies in one form, and definitions proposed for terms that they lack."""
