"""Reading order: down each column, and from left to right, between the blocks that span them."""

from collections.abc import Callable, Sequence

from pipeline.reading.pdf.shapes import Block


def arrange(blocks: Sequence[Block]) -> list[Block]:
    """Where blocks interlock so that no straight cut parts them, the order in the file stands."""
    if len(blocks) < 2:
        return list(blocks)
    parts = _columns(blocks)
    if len(parts) > 1 and all(block.heading for block in parts[0]):
        # Headings that hang in the margin are no column.
        rest = arrange([block for part in parts[1:] for block in part])
        for heading in sorted(parts[0], key=lambda block: block.y0):
            rest.insert(next((at for at, block in enumerate(rest) if block.y1 > heading.y0), len(rest)), heading)
        return rest
    if len(parts) == 1:
        parts = _storeys(blocks)
    if len(parts) == 1:
        return list(blocks)
    return [block for part in parts for block in arrange(part)]


def _columns(blocks: Sequence[Block]) -> list[list[Block]]:
    return _cut(blocks, lambda block: (block.x0, block.x1))


def _storeys(blocks: Sequence[Block]) -> list[list[Block]]:
    """Horizontal bands, with those that share their columns kept together."""
    bands = _cut(blocks, lambda block: (block.y0 + 1, block.y1 - 1))
    storeys = bands[:1]
    for band in bands[1:]:
        joined = storeys[-1] + band
        if len(_columns(joined)) > 1 or _width(joined) < 0.55 * _width(blocks):
            storeys[-1] = joined
        else:
            storeys.append(band)
    return storeys


def _width(blocks: Sequence[Block]) -> float:
    return max(block.x1 for block in blocks) - min(block.x0 for block in blocks)


def _cut(blocks: Sequence[Block], extent: Callable[[Block], tuple[float, float]]) -> list[list[Block]]:
    part_of, count, reached = {}, 0, -float("inf")
    for block in sorted(blocks, key=extent):
        start, end = extent(block)
        count += start > reached
        part_of[block], reached = count - 1, max(reached, end)
    parts: list[list[Block]] = [[] for _ in range(count)]
    for block in blocks:
        parts[part_of[block]].append(block)
    return parts
