"""Tells the lines that a program prints below a table from the table's last rows."""

import re
from collections.abc import Sequence

from tidemark._land.csv_rows import Row

MOST_FOOTER_ROWS = 10

_NUMBER = r"(?P<count>\d{1,3}(?:[,.]\d{3}){1,5}|\d{1,18})"
_ROWS = r"(?:row|record|line)(?:s|\(s\))?"
_COUNTS = [
    re.compile(wording, re.IGNORECASE)
    for wording in (
        rf"\({_NUMBER} [^\W\d]\D*\)",  # psql and sqlcmd, in any language.
        rf"(?:total:? )?{_NUMBER} {_ROWS}(?:\.| (?:in set|selected|affected|produced|returned|exported)\b.*)?",
        rf"(?:total:? )?(?:(?:number|no\.?) of )?{_ROWS}(?:[ _]?count| exported)?[:= ]+{_NUMBER}",
        rf"(?P<trailer>trailer|trl|footer|eof)[: ]+{_NUMBER}(?: .*)?",
    )
]
_END = re.compile(r"no rows selected|end of (?:file|report)|(?:completion time|elapsed|time): \d\S*(?: ms)?", re.I)
_REMARK = re.compile(
    r"""
    (?: empty\ set | end\ of\ (?:the\ )?(?:file|report|data|export|list) | copyright | sql>
    | (?:report\ )? (?:generated|exported|printed|extracted|downloaded) (?:\ (?:on|at|by|from)\b|:|\ \d)
    | (?:time|time\ taken|sources?|notes?): | © ) .* | eof
    """,
    re.IGNORECASE | re.VERBOSE,
)


def stated_count(row: Row) -> range | None:
    """How many rows there can be, if this one counts them. A trailer may count itself and the header too."""
    for wording in _COUNTS:
        if found := wording.fullmatch(_words(row)):
            count = int(re.sub(r"\D", "", found["count"]))
            return range(count - 2 * ("trailer" in found.groupdict()), count + 1)
    return None


def is_worded_as_footer(row: Row) -> bool:
    return bool(stated_count(row) or _END.fullmatch(_words(row)) or _REMARK.fullmatch(_words(row)))


def find_footer(last: Sequence[Row], width: int, rows: int, first_blank: int | None) -> int:
    """Where the footer starts in `last`, the last of a table's `rows` rows. `first_blank` is a line below a row."""
    start = len(last)
    for position, row in reversed(list(enumerate(last))):
        if width == 1:
            is_footer = bool(_END.fullmatch(_words(row)) or (stated_count(row) and " row" in _words(row)))
        elif len(row.fields) == width and row.filled > 1:
            is_footer = rows - len(last) + position in (stated_count(row) or ())
        else:
            if is_worded_as_footer(row) or _is_set_apart(last, position, width, first_blank):
                start = position
            continue
        if not is_footer:  # It fits the table, so the table goes on at least to here.
            break
        start = position
    return len(last) if start < len(last) and is_cut_off(last, start) else start


def is_cut_off(last: Sequence[Row], start: int) -> bool:
    """Whether what would be the footer has no line end, and begins like the row above it."""
    row = last[-1]
    if not start or row.lines[-1].endswith(("\n", "\r")) or is_worded_as_footer(row):
        return False
    if row.problem:
        return True
    shape, above = row.shape, last[start - 1].shape
    if len(shape) == 1:
        return shape == above[:1] == [True]
    return shape == above or (len(shape) < len(above) and shape[:-1] == above[: len(shape) - 1])


def _is_set_apart(last: Sequence[Row], position: int, width: int, first_blank: int | None) -> bool:
    """Whether prose starts here, below the table's only blank lines."""
    if not position or last[position - 1].next_line != first_blank:
        return False
    below = last[position:]
    if any(row.problem or row.filled > 1 for row in below):
        return False
    return any(len(_words(row).split()) > (3 if len(row.fields) == width else 1) for row in below)


def _words(row: Row) -> str:
    return " ".join(" ".join(row.fields).split()).strip("-=*#/ ") if len(row.lines[0]) < 1000 else ""
