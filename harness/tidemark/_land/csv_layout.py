"""Works out a delimited file's separator and header from its first lines."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from tidemark._land.csv_footer import is_worded_as_footer
from tidemark._land.csv_rows import Dialect, Row, RowReader
from tidemark._land.errors import Ambiguous, Unreadable
from tidemark._land.names import check_width
from tidemark._land.options import DELIMITERS, ReadOptions
from tidemark._land.text import TextFile

_SAMPLE_ROWS = 200
_SAMPLE_BLOCKS = 4
_MOST_TITLES = 30
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    header: Row | None
    first_line: int  # Of the data.
    width: int
    names: dict[int, str]  # By position. A column with no name and no values, as spreadsheets leave, is not here.

    @property
    def repeatable_header(self) -> list[str] | None:
        """In a single column, a value may well equal the name."""
        return self.header.fields if self.header and self.width > 1 else None


@dataclass(frozen=True)
class _Reading:
    """The sample under one delimiter."""

    dialect: Dialect
    rows: list[Row]
    start: int  # Of the header, within rows.

    @property
    def header(self) -> Row:
        return self.rows[self.start]

    @property
    def fit(self) -> float:
        return _fit(self.rows[self.start :])

    @property
    def rank(self) -> tuple[bool, bool, bool, int, float]:
        width = len(self.header.fields)
        next_fits = all(_fits(row, width) for row in self.rows[self.start + 1 :][:1])
        return width > 1, self.fit > 0.5, next_fits, -self.header.line, self.fit


def find_layout(file: TextFile, options: ReadOptions, usual_delimiter: str, notes: list[str]) -> Layout:
    blocks = list(islice(file.line_blocks(), _SAMPLE_BLOCKS))
    opening = blocks[0][:100].splitlines()[0].decode(errors="replace") if blocks else ""
    declared = _SEPARATOR_LINE.fullmatch(opening)
    known = options.delimiter or (declared[1] if declared else None)
    first_line = options.header_line or (2 if declared else 1)

    readings = []
    present = [delimiter for delimiter in DELIMITERS if any(delimiter.encode() in block for block in blocks)]
    for delimiter in known or dict.fromkeys([usual_delimiter, *present]):
        may_be_spaced = not known and delimiter != "\t" and any(f"{delimiter} ".encode() in block for block in blocks)
        spaced = _dialect(delimiter, options)._replace(is_spaced=True)
        is_spaced = may_be_spaced and _is_spaced(_sample(blocks, spaced, first_line, options), delimiter)
        dialect = spaced._replace(is_spaced=is_spaced)
        if rows := _sample(blocks, dialect, first_line, options):
            is_placed = options.header_line or options.columns
            readings.append(_Reading(dialect, rows, 0 if is_placed else _find_header(rows, delimiter)))
    if not readings:
        return _empty_layout(_dialect(known or usual_delimiter, options), first_line, options)

    reading = _best(readings)
    if not known and reading.dialect.delimiter != usual_delimiter:
        notes.append(f"fields are separated by {reading.dialect.delimiter!r} (--delimiter says otherwise)")
    if reading.dialect.is_spaced:
        notes.append(f"dropped the space after every {reading.dialect.delimiter!r} (--delimiter keeps it)")
    if not options.quote and all(re.fullmatch("'.*'", field) for field in reading.header.fields or [""]):
        raise Ambiguous("""its values may be in single quotes. Add --quote "'" if so, or --quote '"' to keep them.""")
    return _layout(reading, first_line, options, notes)


def sheet_layout(rows: Iterable[Row], options: ReadOptions, notes: list[str]) -> Layout:
    first_line = options.header_line or 1
    if not (sample := _first_rows(rows, first_line, options)):
        return _empty_layout(Dialect(","), first_line, options)
    start = 0 if options.header_line or options.columns else _find_header(sample, ",")
    return _layout(_Reading(Dialect(","), sample, start), first_line, options, notes)


def _dialect(delimiter: str, options: ReadOptions) -> Dialect:
    quote = None if options.quote == "none" else options.quote or '"'
    if delimiter in (quote, options.escape):
        raise Ambiguous(f"{delimiter!r} cannot both separate fields and be the --quote or --escape.")
    return Dialect(delimiter, quote, None if options.escape == quote else options.escape)


def _empty_layout(dialect: Dialect, first_line: int, options: ReadOptions) -> Layout:
    if not options.columns:
        where = f"from line {first_line} on" if first_line > 1 else "and has no header"
        raise Unreadable(f"it is empty {where}. An extract with no rows still needs its header.")
    return Layout(dialect, None, first_line, len(options.columns), dict(enumerate(options.columns)))


def _layout(reading: _Reading, first_line: int, options: ReadOptions, notes: list[str]) -> Layout:
    if options.columns and not options.header_line:
        return Layout(reading.dialect, None, first_line, len(options.columns), dict(enumerate(options.columns)))
    header, body = reading.header, reading.rows[reading.start + 1 :]
    first_line = header.next_line
    if body and _is_underline(body[0], header):
        notes.append("passed over the dashes below the header")
        first_line, body = body[0].next_line, body[1:]
    if options.columns:
        return Layout(reading.dialect, header, first_line, len(options.columns), dict(enumerate(options.columns)))
    _check_header(reading, options, notes)
    return Layout(reading.dialect, header, first_line, *_columns(header, body))


def _sample(blocks: list[bytes], dialect: Dialect, first_line: int, options: ReadOptions) -> list[Row]:
    return _first_rows((_mended(row, dialect) for row in RowReader(iter(blocks), dialect)), first_line, options)


def _first_rows(rows: Iterable[Row], first_line: int, options: ReadOptions) -> list[Row]:
    """Without what may be a footer, which would outweigh the rows of a short table."""
    sample = list(islice((row for row in rows if row.line >= first_line and not row.is_blank), _SAMPLE_ROWS))
    end = sample[-1].next_line - (options.footer_lines or 0) if 0 < len(sample) < _SAMPLE_ROWS else math.inf
    while len(sample) > 1 and (sample[-1].line >= end or is_worded_as_footer(sample[-1])):
        sample.pop()
    return sample


def _mended(row: Row, dialect: Dialect) -> Row:
    """A header may have stray spaces after its quoted names."""
    if not row.problem:
        return row
    text = re.sub(f'" +(?={re.escape(dialect.delimiter)}|$)', '"', row.text)
    try:
        return Row(row.line, row.lines, next(dialect.parser([text])))
    except csv.Error:
        return row


def _is_spaced(rows: list[Row], delimiter: str) -> bool:
    """Whether a space starts every unquoted field after the first, in the header and the data alike."""
    starts = [row.bare_starts(Dialect(delimiter)) for row in rows if len(row.fields) > 1]
    return len(starts) > 1 and starts[0] == set().union(*starts[1:]) == {" "}


def _best(readings: list[_Reading]) -> _Reading:
    best = max(readings, key=lambda reading: reading.rank)
    tied = [reading for reading in readings if reading.rank == best.rank]
    if len(best.header.fields) == 1 or len(tied) == 1:
        return best
    # Commas turn up in names and numbers; tabs do not.
    for reading in tied:
        if reading.dialect.delimiter == "\t":
            return reading
    choices = " or by ".join(repr(reading.dialect.delimiter) for reading in tied)
    raise Ambiguous(f"its fields could be separated by {choices}. Say which with --delimiter.")


def _find_header(rows: list[Row], delimiter: str) -> int:
    """The first row that fills the table's usual width, if those above it look like a title. Otherwise the first."""
    widths = Counter(len(row.fields) for row in rows if len(row.fields) > 1)
    if not widths:
        return 1 if _may_be_title(rows) and rows[1].line > rows[0].line + 1 else 0
    usual = max(widths, key=lambda width: (widths[width], width == len(rows[0].fields), width))
    fullest = max(row.filled for row in rows if len(row.fields) == usual)
    starts = (
        start
        for start, row in enumerate(rows[:_MOST_TITLES])
        if row.filled > max(1, fullest / 2) and (len(row.fields) == usual or _fit(rows[start:]) == 1)
    )
    start = next(starts, 0)
    if start == 0 or _fit(rows[start:]) <= 0.5:
        return 0
    row = rows[start]
    above, titles = rows[start - 1], rows[:start]
    if any(title.problem and title.text.count(delimiter) >= usual - 1 for title in titles):
        return 0  # A damaged header is no title.
    is_set_apart = above.next_line < row.line
    is_under_titles = all(len(title.fields) < 2 for title in titles)
    is_fuller = all(title.filled < row.filled for title in titles)
    has_data_below = any(_has_data(below) for below in rows[start + 1 :])
    is_named = not _has_data(row) and (has_data_below or all(title.filled < 2 for title in titles))
    return start if is_under_titles or (is_fuller and (is_set_apart or is_named)) else 0


def _check_header(reading: _Reading, options: ReadOptions, notes: list[str]) -> None:
    header = reading.header
    shown = f"line {header.line} ({header.text[:60]!r})"
    if header.problem:
        raise Unreadable(f"the header at {shown} cannot be read: {header.problem}. See --delimiter and --header-line.")
    check_width(len(header.fields))
    if options.header_line:
        return
    if _has_data(header):
        is_all_data = sum(header.shape) == header.filled
        below = reading.rows[reading.start + 1 :]
        is_like_data = bool(below) and all(row.shape == header.shape for row in below[:5])
        if is_all_data or (is_like_data and (reading.start or header.shape[0])):
            raise Ambiguous(
                f"{shown} looks like data, not like a header. Name the columns with --columns if there is no "
                "header, or place it with --header-line. For a single column, give a --delimiter that it lacks."
            )
    if reading.start or _has_data(header) or _may_be_title(reading.rows):
        notes.append(f"took {shown} as the header (--header-line or --columns says otherwise)")


def _columns(header: Row, body: list[Row]) -> tuple[int, dict[int, str]]:
    """The table's width, and its names by position."""
    width = len(header.fields)
    if body and all(len(row.fields) == width + 1 and not row.fields[-1] for row in body):
        width += 1  # Every row ends in a delimiter, and the header does not.
    whole = [row.fields for row in body if len(row.fields) == width]
    names = {
        position: name
        for position, name in enumerate(header.fields)
        if name.strip() or any(fields[position] for fields in whole)
    }
    return width, names


def _is_underline(row: Row, header: Row) -> bool:
    """sqlcmd and SQL*Plus put dashes below each name, at least as long as it is."""
    if len(row.fields) != len(header.fields) or "--" not in row.text:
        return False
    pairs = zip(row.fields, header.fields, strict=True)
    return all(set(dashes.strip()) == {"-"} and len(dashes) >= len(name.strip()) for dashes, name in pairs)


def _may_be_title(rows: list[Row]) -> bool:
    """Whether the second row has only words, as a header does, and all below it have numbers or times."""
    return len(rows) > 2 and not _has_data(rows[1]) and all(map(_has_data, rows[2:]))


def _fit(rows: list[Row]) -> float:
    """The share of the rows that are as wide as the first."""
    return sum(_fits(row, len(rows[0].fields)) for row in rows) / len(rows)


def _fits(row: Row, width: int) -> bool:
    return len(row.fields) >= width and not any(row.fields[width:]) and not row.problem


def _has_data(row: Row) -> bool:
    return any(row.shape)
