"""Small papers for tests, typeset as PDFs."""

from collections.abc import Mapping, Sequence
from html import escape

import pymupdf

PAGE = pymupdf.paper_rect("a4")
MARGIN = 56
GUTTER = 20
STYLE = """
* {font-family: serif; font-size: 10px} p {margin: 0 0 7px 0} h1 {font-size: 18px; margin: 0 0 8px 0}
h2 {font-size: 11px; margin: 8px 0 5px 0} td {padding: 1px 14px 1px 0; font-size: 9px}
"""

Table = Sequence[Sequence[str]]


def make_pdf(
    title: str,
    sections: Mapping[str, str | Sequence[str | Table]] | Sequence[str | Table],
    doi: str | None = None,
    *,
    year: int = 2021,
    authors: str = "Ann Placeholder and Bob Example",
    columns: int = 1,
) -> bytes:
    """`sections` is paragraphs, or paragraphs by heading. A list of rows is a table, and <i> sets italics."""
    body = ""
    for heading, parts in sections.items() if isinstance(sections, Mapping) else [("", sections)]:
        body += f"<h2>{_html(heading)}</h2>" if heading else ""
        body += "".join(map(_part, [parts] if isinstance(parts, str) else parts))
    width = (PAGE.width - 2 * MARGIN + GUTTER) / columns

    def place(index, _filled):
        left, top = MARGIN + index % columns * width, 170 if index < columns else 70
        box = pymupdf.Rect(left, top, left + width - GUTTER, PAGE.height - 70)
        return None if index % columns else PAGE, box, None

    pdf = pymupdf.Story(body, user_css=STYLE).write_with_links(place)
    opening = f"<h1>{_html(title)}</h1><p>{_html(authors)}</p>"
    pdf[0].insert_htmlbox((MARGIN, 70, PAGE.width - MARGIN, 165), opening, css=STYLE)
    for page in pdf:
        page.insert_text((MARGIN, 40), f"Journal of Test Papers 12 ({year}) 1-9", fontsize=8)
        page.insert_text((PAGE.width / 2, PAGE.height - 30), str(page.number + 1), fontsize=8)
    if doi:
        pdf[0].insert_text((MARGIN, PAGE.height - 45), f"https://doi.org/{doi}", fontsize=8)
    pdf.subset_fonts()
    return pdf.tobytes(garbage=3, deflate=True, no_new_id=True)


def scanned(data: bytes, dpi: int = 200) -> bytes:
    """The same pages as images, with no text layer."""
    scan = pymupdf.open()
    for page in pymupdf.open(stream=data):
        image = page.get_pixmap(dpi=dpi, colorspace=pymupdf.csGRAY)
        scan.new_page(width=page.rect.width, height=page.rect.height).insert_image(page.rect, pixmap=image)
    return scan.tobytes(deflate=True)


def encrypted(data: bytes) -> bytes:
    return pymupdf.open(stream=data).tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="secret")


def _part(part: str | Table) -> str:
    if isinstance(part, str):
        return f"<p>{_html(part)}</p>"
    rows = ("".join(f"<td>{_html(cell)}</td>" for cell in row) for row in part)
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table><p></p>"


def _html(text: str) -> str:
    return escape(text).replace("&lt;i&gt;", "<i>").replace("&lt;/i&gt;", "</i>")


def endless_pdf() -> bytes:
    """A valid page whose forms call each other ten times at each of twelve levels, so that no reader gets through it."""
    pdf = pymupdf.open()
    page = pdf.new_page()
    page.insert_text((50, 50), "A paper")
    inner, resources = b"0 0 m", ""
    for _ in range(12):
        form = pdf.get_new_xref()
        pdf.update_object(form, f"<< /Type /XObject /Subtype /Form /BBox [0 0 500 500] /Resources << {resources} >> >>")
        pdf.update_stream(form, inner)
        inner, resources = b"/X Do " * 10, f"/XObject << /X {form} 0 R >>"
    pdf.xref_set_key(page.xref, "Resources", f"<< {resources} >>")
    pdf.update_stream(page.get_contents()[0], inner)
    return pdf.tobytes()
