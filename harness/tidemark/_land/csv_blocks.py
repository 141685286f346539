"""The quick way through a delimited file: a whole block of lines is checked and numbered at once."""

import csv
import re
from functools import cache

from tidemark._land.csv_layout import Layout
from tidemark._land.text import is_utf8

_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001)))).replace("\n", "")


def numbered(block: bytes, first_line: int, layout: Layout) -> tuple[bytes, int] | None:
    """The block as rows of a spool, and how many. None unless the careful reader would land each line as one row."""
    delimiter, header = layout.dialect.delimiter, layout.repeatable_header or []
    if not (block.endswith(b"\n") and is_utf8(block)):
        return None
    block = block.replace(b"\r\n", b"\n") if b"\r" in block else block  # One byte is found far faster.
    unusual = f"{layout.dialect.quote or ''}{layout.dialect.escape or ''}".replace('"', "")
    if any(mark.encode() in block for mark in "\0\r" + unusual + "\ufeff" * (not block.isascii())):
        return None
    if not (parts := _requoted(block, layout) if b'"' in block else (block, block, 0)):
        return None
    block, plain, quoted = parts

    outline = plain.translate(None, _all_bytes_but(delimiter + "\n"))
    line = (delimiter * (layout.width - 1) + "\n").encode()
    lines = len(outline) // len(line)
    if outline != line * lines or _blank_or_header(delimiter, delimiter.join(header)).search(b"\n" + block):
        return None
    pattern = b"%d" + delimiter.encode()
    numbers = tuple(range(first_line, first_line + lines + quoted))
    rows = (pattern + block.replace(b"%", b"%%").replace(b"\n", b"\n" + pattern, len(numbers) - 1)) % numbers
    return rows, len(numbers)


def _requoted(block: bytes, layout: Layout) -> tuple[bytes, bytes, int] | None:
    """The block with its quoted lines as a spool has them; its other lines; and how many were quoted."""
    lines = block.decode().split("\n")[:-1]
    quoted = [position for position, line in enumerate(lines) if '"' in line]
    plain = "".join([f"{line}\n" for line in lines if '"' not in line])
    try:
        rows = list(layout.dialect.parser(lines[position] for position in quoted))
    except csv.Error:
        return None
    if len(rows) < len(quoted) or set(map(len, rows)) != {layout.width} or layout.repeatable_header in rows:
        return None
    between = f'"{layout.dialect.delimiter}"'
    for position, row in zip(quoted, rows, strict=True):
        lines[position] = '"' + "\0".join(row).replace('"', '""').replace("\0", between) + '"'
    return "\n".join([*lines, ""]).encode(), plain.encode(), len(quoted)


@cache
def _all_bytes_but(kept: str) -> bytes:
    return bytes(set(range(256)) - set(kept.encode()))


@cache
def _blank_or_header(delimiter: str, header: str) -> re.Pattern[bytes]:
    """Any byte of a space counts as one, so a rare line is taken for blank. The careful reader then lands it."""
    blank = re.escape(bytes(set(f'{_SPACES}{delimiter}"'.encode())))
    return re.compile(b"\n(?:[%s]*|%s)\n" % (blank, re.escape(header.encode(errors="surrogateescape"))))
