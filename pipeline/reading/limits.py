"""What reading refuses, set well above real use: a 500-page thesis of 200 MB is real use."""

from pipeline.reading.document import UnreadableError

MB = 1_000_000
MAX_BYTES = 500 * MB
MAX_TEXT_BYTES = 50 * MB
MAX_PAGES = 3_000
MAX_PIXELS = 16_000_000
MAX_OCR_SECONDS = 120
MAX_ZIP_MEMBERS = 20_000
MAX_ZIP_BYTES = 50_000 * MB
MAX_ZIP_RATIO = 200
MAX_TABLE_SPAN = 100


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise UnreadableError(f"The file has {size / MB:,.0f} MB, and the limit is {limit / MB:,.0f} MB.")
