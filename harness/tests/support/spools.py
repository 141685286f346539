"""Reads a file as `land` would, without dbt, and makes the files that are not text."""

import csv
import io
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zipfile import ZIP_DEFLATED, ZipFile

import xlsxwriter

from tidemark._land.files import read_file
from tidemark._land.options import ReadOptions
from tidemark._land.read_parquet import as_csv
from tidemark._land.spool import Spool


@dataclass
class Reading:
    columns: list
    lines: dict  # Values by line number. NULL reads as "" here; the tests on engines tell them apart.
    rejects: list
    notes: str

    @property
    def rows(self):
        return [dict(zip(self.columns, values, strict=True)) for values in self.lines.values()]


def read(path, **options):
    with Spool() as spool:
        read_file(path, ReadOptions(**options), spool)
        spool.flush()
        lines = {
            line: [dict(zip(part.columns, values, strict=True)).get(column, "") for column in spool.types]
            for part in spool.parts
            for line, values in _rows(part)
        }
        assert len(lines) == spool.rows
        rejects = [(line, *values) for line, values in _rows(spool.rejects)]
        return Reading(list(spool.types), lines, rejects, "\n".join(spool.notes))


def _rows(part):
    part = as_csv(part) if part.format == "parquet" else part
    with part.path.open(encoding="utf-8", newline="") as file:
        return [(int(line), values) for line, *values in csv.reader(file, delimiter=part.delimiter, strict=True)]


def zipped(members):
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def edited(workbook, *replacements):
    """A workbook as another program writes it."""
    with ZipFile(io.BytesIO(workbook)) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    for old, new in replacements:
        assert any(old in content for content in members.values())
        members = {name: content.replace(old, new) for name, content in members.items()}
    return zipped(members)


def workbook(**sheets):
    """Each sheet is a list of rows. A pair is a formula and its saved result."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        shown = {date: "d/m/yy", datetime: "d/m/yy hh:mm", time: "hh:mm", timedelta: "[h]:mm"}
        formats = {kind: book.add_format({"num_format": pattern}) for kind, pattern in shown.items()}
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    if isinstance(cell, tuple):
                        sheet.write_formula(row, column, cell[0], None, cell[1])
                    else:
                        sheet.write(row, column, cell, formats.get(type(cell)))
    return file.getvalue()
