"""CSV, TSV and their kin."""

import re

from tidemark._land.csv_blocks import numbered
from tidemark._land.csv_layout import DELIMITERS, Layout, find_layout
from tidemark._land.csv_rows import Row, RowReader
from tidemark._land.names import column_names
from tidemark._land.options import Progress, ReadOptions
from tidemark._land.spool import PartWriter, Spool
from tidemark._land.text import TextFile
from tidemark._terminal import count

_TOTAL = re.compile(rb'"?(grand )?totals?:?"?[,;\t|]', re.IGNORECASE)


def read_csv(file: TextFile, usual_delimiter: str, options: ReadOptions, spool: Spool, progress: Progress) -> None:
    layout = find_layout(file, options, usual_delimiter, spool.notes)
    columns = column_names(layout.names, options.renames)
    spool.types, spool.has_fixed_columns = dict.fromkeys(columns, "text"), True

    delimiter, header = layout.dialect.delimiter, layout.repeatable_header
    is_plain = delimiter in DELIMITERS and not layout.dialect.is_spaced and len(columns) == layout.width
    writer = spool.new_part(columns, delimiter=delimiter if is_plain else ",", has_nulls=False)

    blocks = file.line_blocks(progress)
    reader = RowReader(blocks, layout.dialect)
    blank_rows, ending = 0, b""
    for block in blocks:
        ending = block if block.strip() else ending
        if is_plain and reader.next_line >= layout.first_line and (rows := numbered(block, reader.next_line, layout)):
            encoded = "".join(rows).encode()
            writer.write_encoded(encoded, len(rows), len(encoded))
            reader.next_line += len(rows)
            continue
        reader.queue(block)
        while reader.waiting:
            row = reader.read()
            if row.line < layout.first_line:
                continue
            if row.is_blank:
                blank_rows += 1
            elif problem := "it repeats the header" if _is_header(row, header) else _write(row, layout, writer):
                spool.reject(row.line, row.text, problem)
    if blank_rows:
        spool.notes.append(f"passed over {count(blank_rows, 'blank row')}")
    if header and _TOTAL.match(ending.rstrip(b"\r\n\t ,;|").rpartition(b"\n")[2]):
        spool.notes.append("the last line looks like a total; if it is one, leave it out in the model")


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
