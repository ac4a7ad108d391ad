"""From the glyphs of a PDF to its paragraphs."""
