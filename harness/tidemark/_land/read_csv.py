"""CSV, TSV and their kin."""

import re
from collections import deque

from tidemark._land.csv_blocks import numbered
from tidemark._land.csv_footer import MOST_FOOTER_ROWS, find_footer, is_cut_off, stated_count
from tidemark._land.csv_layout import Layout, find_layout
from tidemark._land.csv_rows import Row, RowReader
from tidemark._land.errors import Ambiguous, Unreadable
from tidemark._land.names import column_names
from tidemark._land.options import DELIMITERS, Progress, ReadOptions
from tidemark._land.spool import PartWriter, Spool
from tidemark._land.text import TextFile
from tidemark._terminal import count

_TOTAL = re.compile(r'"?(grand )?totals?:?"?[,;\t|]', re.IGNORECASE)


class TableWriter:
    """Adds the rows below a header to a spool, or rejects them. The last rows wait, since they may be a footer."""

    def __init__(self, layout: Layout, options: ReadOptions, spool: Spool, delimiter: str = ",") -> None:
        columns = column_names(layout.names, options.renames)
        spool.types, spool.has_fixed_columns = dict.fromkeys(columns, "text"), True
        self._layout, self._spool, self._footer_lines = layout, spool, options.footer_lines
        self._writer = spool.new_part(columns, delimiter=delimiter, has_nulls=False)
        self._blank_rows = 0
        self._first_blank: int | None = None
        self._last: deque[Row] = deque()
        self.rows_kept_back = 1 + (MOST_FOOTER_ROWS if options.footer_lines is None else options.footer_lines)

    def add(self, row: Row) -> None:
        if row.line < self._layout.first_line:
            return
        if row.is_blank:
            self._blank_rows += 1
            self._first_blank = self._first_blank or (row.line if self._last else None)
            return
        self._last.append(row)
        if len(self._last) > self.rows_kept_back:
            self._store(self._last.popleft())

    def add_numbered(self, rows: bytes, lines: int) -> None:
        """The caller goes on to `add` as many rows as are kept back."""
        while self._last:
            self._store(self._last.popleft())
        self._writer.write_encoded(rows, lines, len(rows))

    def finish(self) -> None:
        last, notes = list(self._last), self._spool.notes
        start = self._footer_start(last)
        for row in last[:start]:
            self._store(row)
        rows = self._spool.rows + self._spool.rejects.rows
        footer = last[start:]
        if any(stated.start > rows for stated in map(stated_count, footer) if stated):
            for row in footer:
                self._spool.reject(row.line, row.text, f"this footer counts more rows than the {rows:,} above it")
        elif footer:
            shown = f"from line {footer[0].line:,} ({footer[0].text[:60]!r}) on"
            notes.append(f"passed over the footer, {shown} (--footer-lines says otherwise)")
        if self._blank_rows:
            notes.append(f"passed over {count(self._blank_rows, 'blank row')}")
        if start and self._layout.repeatable_header and _TOTAL.match(last[start - 1].text):
            notes.append(f"line {last[start - 1].line:,} looks like a total (--footer-lines passes over it)")

    def _footer_start(self, last: list[Row]) -> int:
        if self._footer_lines is None:
            rows = self._spool.rows + self._spool.rejects.rows + len(last)
            return find_footer(last, self._layout.width, rows, self._first_blank)
        start = sum(row.next_line <= last[-1].next_line - self._footer_lines for row in last)
        if start < len(last) and is_cut_off(last, start) and not _TOTAL.match(last[-1].text):
            raise Unreadable(
                f"line {last[-1].line:,} ({last[-1].text[:60]!r}) looks like a row that is cut off, not like the "
                "footer that --footer-lines expects. Fetch the file again, or if it is whole, end its last line."
            )
        return start

    def _store(self, row: Row) -> None:
        is_header = _is_header(row, self._layout.repeatable_header)
        if problem := "it repeats the header" if is_header else _write(row, self._layout, self._writer):
            self._spool.reject(row.line, row.text, problem)


def read_csv(file: TextFile, usual_delimiter: str, options: ReadOptions, spool: Spool, progress: Progress) -> None:
    layout = find_layout(file, options, usual_delimiter, spool.notes)
    delimiter = layout.dialect.delimiter
    is_plain = delimiter in DELIMITERS and not layout.dialect.is_spaced and len(layout.names) == layout.width
    table = TableWriter(layout, options, spool, delimiter if is_plain else ",")

    blocks = file.line_blocks(progress)
    reader = RowReader(blocks, layout.dialect)
    # A quoted header, or a value that can only be one of several lines, shows that the writer knows how to quote.
    is_quoting = bool(options.quote or (layout.header and layout.header.text.startswith('"')))
    doubtful = None
    for block in blocks:
        if is_plain and reader.next_line >= layout.first_line and (quick := numbered(block, reader.next_line, layout)):
            rows, lines = quick
            if (early := lines - table.rows_kept_back) > 0:
                table.add_numbered(rows[: _start_of_last(rows, table.rows_kept_back)], early)
                reader.next_line += early
                block = block[_start_of_last(block, table.rows_kept_back) :]
        reader.queue(block)
        while reader.waiting:
            table.add(row := reader.read())
            if layout.dialect.is_spaced:
                _require_spaces(row, layout)
            if len(row.lines) > 1 and not is_quoting:
                if _may_be_several_rows(row, layout):
                    doubtful = doubtful or row
                else:
                    is_quoting = len(row.fields) == layout.width
    if doubtful and not is_quoting:
        raise Ambiguous(
            f"lines {doubtful.line:,} to {doubtful.next_line - 1:,} could be one row with a quoted "
            f"value, or a row each, from {doubtful.lines[0].rstrip()[:60]!r} on. Add --quote none if quotes are "
            """ordinary text in this file, or --quote '"' if they enclose values."""
        )
    table.finish()


def _start_of_last(block: bytes, lines: int) -> int:
    end = len(block) - 1
    for _ in range(lines):
        end = block.rfind(b"\n", 0, end)
    return end + 1


def _require_spaces(row: Row, layout: Layout) -> None:
    """The layout knows only the first rows. A later one can show that their spaces were part of the values."""
    delimiter = layout.dialect.delimiter
    if row.line >= layout.first_line and len(row.fields) == layout.width and row.bare_starts(layout.dialect) - {" "}:
        raise Ambiguous(
            f"a space follows every {delimiter!r} in its first rows, but not in line {row.line:,}. "
            f"Add --delimiter {delimiter!r} to keep the spaces as part of the values, or add the missing one."
        )


def _may_be_several_rows(row: Row, layout: Layout) -> bool:
    """Whether its lines are as wide as the table, bar the odd one between, when the open quote is taken as text."""
    delimiter = layout.dialect.delimiter
    fits = [
        layout.width - 1 in (line.count(delimiter), re.sub('"[^"]*"', "", line).count(delimiter))
        for line in row.lines
        if line.strip()
    ]
    return fits[0] and fits[-1] and 3 * sum(fits) >= 2 * len(fits)


def _is_header(row: Row, header: list[str] | None) -> bool:
    """Files that were joined repeat their header, and its byte-order mark."""
    if header and row.fields and row.fields[0].startswith("\ufeff"):
        return [row.fields[0][1:].strip('"'), *row.fields[1:]] == header
    return row.fields == header


def _write(row: Row, layout: Layout, writer: PartWriter) -> str | None:
    """Writes the row, or says why it cannot be."""
    fields = row.fields
    if row.problem:
        return row.problem
    if len(fields) != layout.width and not max(layout.names) < len(fields) < layout.width:
        return f"it has {count(len(fields), 'field')}, not {layout.width}"
    if len(fields) > len(layout.names):
        if any(field and position not in layout.names for position, field in enumerate(fields)):
            return "it has a value in a column with no name"
        fields = [fields[position] for position in layout.names]
    try:
        writer.write(row.line, fields)
    except ValueError as error:
        return str(error)
    return None
