"""The quick way through a delimited file: a whole block of lines is checked and numbered at once."""

import csv
from itertools import repeat

from tidemark._land.csv_layout import Layout
from tidemark._land.text import is_utf8

_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))


def numbered(block: bytes, first_line: int, layout: Layout) -> list[str] | None:
    """The block's lines as rows of a spool. None unless the careful reader would land each line whole, as one row."""
    delimiter, header = layout.dialect.delimiter, layout.repeatable_header or []
    if not is_utf8(block):
        return None
    text = (block.replace(b"\r\n", b"\n") if b"\r" in block else block).decode()  # One byte is found far faster.
    unusual = f"{layout.dialect.quote or ''}{layout.dialect.escape or ''}".replace('"', "")
    if any(mark in text for mark in f"\0\r\ufeff{unusual}"):
        return None
    lines = text.split("\n")[:-1]
    quoted = [position for position, line in enumerate(lines) if '"' in line] if '"' in text else []
    plain = [line for line in lines if '"' not in line] if quoted else lines  # These need no parsing.
    try:
        rows = list(layout.dialect.parser(lines[position] for position in quoted))
    except csv.Error:
        return None
    widths = {count + 1 for count in set(map(str.count, plain, repeat(delimiter)))} | set(map(len, rows))
    if len(rows) < len(quoted) or widths != {layout.width} or header in rows or delimiter.join(header) in plain:
        return None
    for position, row in zip(quoted, rows, strict=True):
        lines[position] = '"' + "\0".join(row).replace('"', '""').replace("\0", f'"{delimiter}"') + '"'
    if not all(map(str.strip, lines, repeat(f'{_SPACES}{delimiter}"'))):
        return None
    return [f"{number}{delimiter}{line}\n" for number, line in enumerate(lines, first_line)]
