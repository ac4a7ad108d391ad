"""A table as cells. Every reader writes a line for each row and a tab between cells."""

from pipeline.reading.document import Paragraph


def cells(table: Paragraph) -> list[list[str]]:
    """Rows of equal length, the header among them. A cell that spans columns stands in the first."""
    rows = [line.split("\t") for line in table.text.split("\n")]
    width = max(map(len, rows))
    return [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in rows]
