"""Finds a page's tables: what lies between a caption, or a row with wide gaps, and the next running text."""

from collections.abc import Sequence

from pipeline.reading import headings
from pipeline.reading.document import Section
from pipeline.reading.pdf import grid
from pipeline.reading.pdf.shapes import Block, Body, overlap, same_size
from pipeline.reading.wording import pattern

# In multiples of the type size.
ROW_REACH, CAPTION_REACH, NOTE_REACH = 3.2, 5.0, 1.8


def gather_tables(blocks: list[Block], body: Body) -> list[Block]:
    """The same blocks, with those of each table replaced by one."""
    captions = [b for b in blocks if b.section == Section.CAPTION and pattern("layout", "table_caption").match(b.text)]
    rows = sorted((block for block in blocks if block.lines[0].tabular), key=lambda block: block.y0)
    for seed in captions + rows:
        if seed not in blocks:
            continue
        members = _below(seed, blocks, body)
        cells = grid.rows([line for block in members for line in block.lines]) if members else []
        full = [row for row in cells if sum(map(bool, row)) > 1]
        if len(full) >= (2 if seed in captions else 3) and (seed in captions or len(full) > 0.6 * len(cells)):
            table = Block([line for block in members for line in block.lines], Section.TABLE, rows=cells)
            blocks = [block for block in blocks if block not in members] + [table]
            _mark_notes(table, blocks, body)
    return blocks


def _below(seed: Block, blocks: Sequence[Block], body: Body) -> list[Block]:
    start = seed.y1 - 2 if seed.section == Section.CAPTION else seed.y0 - 2
    beside = [
        block
        for block in blocks
        if overlap(block, seed) < 0
        and block.y0 < start + 8 * body.size
        and block.y1 > seed.y0
        and _ends_table(block, body)
    ]
    left = max((block.x1 for block in beside if block.x1 < seed.x0), default=-1e9)
    right = min((block.x0 for block in beside if block.x0 > seed.x1), default=1e9)
    under = sorted((b for b in blocks if b.y0 >= start and left < (b.x0 + b.x1) / 2 < right), key=lambda b: b.y0)
    members: list[Block] = []
    reached = start
    for block in under:
        if block.y0 - reached > (ROW_REACH if members else CAPTION_REACH) * max(block.size, body.leading / 1.2):
            break
        if _is_note(block, members, under):
            break
        if _ends_table(block, body):
            if not members or any(overlap(block, member) > 0 for member in members):
                break
            continue
        members.append(block)
        reached = max(reached, block.y1)
    while members and _trails(members[-1], members, body):
        members.pop()
    return members


def _ends_table(block: Block, body: Body) -> bool:
    if block.section != Section.FRONT or (block.heading and (headings.depth(block.text) or 0) > 1):
        return True
    wide = block.x1 - block.x0 > min(0.8 * body.width, 330) and not block.lines[0].tabular
    return wide and sum(map(str.islower, block.text)) > max(25, 0.45 * len(block.text))


def _is_note(block: Block, above: Sequence[Block], page: Sequence[Block]) -> bool:
    """A line such as "RI: retention index; tr, traces." with a row to itself."""
    if len(above) < 2 or block.lines[0].tabular or not pattern("layout", "table_note").search(block.text):
        return False
    return not any(other is not block and other.y0 < block.y1 - 2 and other.y1 > block.y0 + 2 for other in page)


def _trails(last: Block, members: Sequence[Block], body: Body) -> bool:
    """A heading, a note or a stray line of the body, alone on its row under the table."""
    alone = not last.lines[0].tabular and not any(other.y1 > last.y0 + 2 for other in members[:-1])
    at_margin = last.x0 < min(member.x0 for member in members) + 2 * last.size
    return alone and (at_margin or last.heading or last.size > members[0].size)


def _mark_notes(table: Block, blocks: Sequence[Block], body: Body) -> None:
    reached = table.y1
    for block in sorted((b for b in blocks if b.y0 > table.y1 - 2 and overlap(b, table) > 0), key=lambda b: b.y0):
        is_small = block.size < body.size and not same_size(block.size, body.size)
        if (
            not is_small
            or block.heading
            or block.section != Section.FRONT
            or block.y0 - reached > NOTE_REACH * block.size
        ):
            return
        block.section, reached = Section.CAPTION, block.y1
