"""One sheet of an Excel workbook, read as the CSV that holds its values."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time
from pathlib import Path
from zipfile import ZipFile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from tidemark._land.csv_layout import sheet_layout
from tidemark._land.csv_rows import Row
from tidemark._land.errors import Ambiguous, Unreadable
from tidemark._land.options import MIB, ReadOptions
from tidemark._land.read_csv import TableWriter
from tidemark._land.spool import Spool
from tidemark._land.unpacking import ZIP, head
from tidemark._land.workbook_cells import UNCALCULATED, UNCALCULATED_RANGE, UNKNOWN_DATE, cell_text, repacked

_TRIAL_BYTES = 64 * MIB  # For the interpreter, and for what calamine needs beside the values.
_RECALCULATE = "recalculate the workbook in a spreadsheet program, and save it"


def read_workbook(path: Path, packed_size: int, options: ReadOptions, spool: Spool) -> None:
    is_mended = False
    if head(path).startswith(ZIP):
        path = repacked(path, packed_size, spool.folder / "workbook", options)
        with ZipFile(path) as archive:
            is_mended = "xl/workbook.xml" in archive.namelist()
    _check_memory(path, packed_size, options)
    with _opened(path) as workbook:
        sheet = _sheet(workbook, options.sheet, spool.notes)
        table = TableWriter(sheet_layout(_rows(sheet, is_mended), options, spool.notes), options, spool)
        size = 0
        for row in _rows(sheet, is_mended):
            options.check_unpacked(packed_size, size := size + len(row.lines[0]))
            table.add(row)
        table.finish()


@contextmanager
def _opened(path: Path) -> Iterator[CalamineWorkbook]:
    try:
        with path.open("rb") as file:  # By its path, calamine would go by the name's ending.
            yield CalamineWorkbook.from_filelike(file)
    except PasswordError:
        raise Unreadable("it is an Excel workbook with a password. Save it without one.") from None
    except OverflowError:
        raise Unreadable("a cell is shown as a duration, but is too large for one. Format it as a number.") from None
    except CalamineError as error:
        raise Unreadable(
            f"it is no whole Excel workbook, or has a password ({error}). Fetch it again, or save it as CSV."
        ) from error


def _sheet(workbook: CalamineWorkbook, wanted: str | None, notes: list[str]) -> CalamineSheet:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted is None:
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        if len(names) > 1:
            names = [name for name in names if workbook.get_sheet_by_name(name).start] or names[:1]
    else:
        names = [sheet.name for sheet in sheets if sheet.name.strip().casefold() == wanted.strip().casefold()]
        names = [wanted] if wanted in names else names
    if len(names) != 1:
        listed = ", ".join(map(repr, names or [sheet.name for sheet in sheets]))
        raise (Ambiguous if names else Unreadable)(f"it has the sheets {listed}. Name one of them with --sheet.")
    if wanted is None and len(sheets) > 1:
        notes.append(f"read the sheet {names[0]!r}, since the others are empty or hidden (--sheet says otherwise)")
    return workbook.get_sheet_by_name(names[0])


def _check_memory(path: Path, packed_size: int, options: ReadOptions) -> None:
    """Only running out of memory ends the trial by a signal. Any other trouble is met again, and named, here."""
    limit = options.most_unpacked(packed_size)
    trial = [sys.executable, "-P", str(Path(__file__).with_name("workbook_trial.py"))]
    memory = limit + path.stat().st_size + _TRIAL_BYTES
    with path.open("rb") as file:
        if subprocess.run([*trial, str(memory)], stdin=file, capture_output=True).returncode < 0:
            options.check_unpacked(packed_size, memory)


def _rows(sheet: CalamineSheet, is_mended: bool) -> Iterator[Row]:
    # Where cells cannot be mended, a date before 1900 reads as a time of day.
    rows = () if is_mended else sheet.iter_rows()
    dated = {position for cells in rows for position, cell in enumerate(cells) if isinstance(cell, date)}
    for number, cells in enumerate(sheet.iter_rows(), 1):
        fields = [cell if isinstance(cell, str) else cell_text(cell) for cell in cells]
        problem = None
        if UNCALCULATED_RANGE in fields:
            raise Unreadable(f"the array formula in row {number:,} has no saved results. {_RECALCULATE.capitalize()}.")
        if UNCALCULATED in fields:
            problem = f"a formula has no saved result: {_RECALCULATE}"
        elif UNKNOWN_DATE in fields or any(isinstance(cells[position], time) for position in dated):
            problem = "a date lies before 1900, where programs count days differently: save it as text"
        yield Row(number, [",".join(fields) + "\n"], fields, problem)
