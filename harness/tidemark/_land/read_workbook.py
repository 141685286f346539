"""One sheet of an Excel workbook, read as the CSV that holds its values."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from decimal import Decimal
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
from tidemark._land.errors import Ambiguous, OverLimit, Unreadable
from tidemark._land.options import MAX_LINE_BYTES, MIB, ReadOptions, too_long
from tidemark._land.read_csv import TableWriter
from tidemark._land.spool import Spool
from tidemark._land.unpacking import ZIP, head, intact

_CELL_BYTES = 32  # calamine takes this for each cell up to the farthest, filled or not.
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')
_ERROR_TYPE = re.compile(rb' t="e"(?=[^<>]*>)')
_BARE_FORMULA = re.compile(rb'(<c r="\w+")(?:(?! t="str")[^>])*><f\b(?:[^>]*/>|[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')
_UNCALCULATED = "#UNCALCULATED!"


def read_workbook(path: Path, packed_size: int, options: ReadOptions, spool: Spool) -> None:
    if head(path).startswith(ZIP):
        path = _repacked(path, packed_size, spool.folder / "workbook", options)
    with _opened(path) as workbook:
        sheet = _sheet(workbook, options.sheet, spool.notes)
        table = TableWriter(sheet_layout(_rows(sheet), options, spool.notes), options, spool)
        for row in _rows(sheet):
            table.add(row)
        table.finish()


@contextmanager
def _opened(path: Path) -> Iterator[CalamineWorkbook]:
    try:
        with path.open("rb") as file:  # By its path, calamine would go by the name's ending.
            yield CalamineWorkbook.from_filelike(file)
    except PasswordError:
        raise Unreadable("it is an Excel workbook with a password. Save it without one.") from None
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


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    for number, cells in enumerate(sheet.iter_rows(), 1):
        fields = [cell if isinstance(cell, str) else _text(cell) for cell in cells]
        problem = "a formula has no saved result: open and save the workbook" if _UNCALCULATED in fields else None
        yield Row(number, [",".join(fields)], fields, problem)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return format(Decimal(repr(value)), "f").removesuffix(".0")
    if isinstance(value, timedelta):
        hours, rest = divmod(abs(value), timedelta(hours=1))
        return f"{'-' if value.days < 0 else ''}{hours:02}{str(rest)[1:]}"
    return str(value)


def _repacked(path: Path, packed_size: int, target: Path, options: ReadOptions) -> Path:
    """Within the limit of size, and with text in the cells that calamine would read as empty though they are not."""
    size = 0
    with intact(), ZipFile(path) as archive, ZipFile(target, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            is_sheet = re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)
            rest, width, height = b"", 0, 0
            with archive.open(name) as source, copy.open(name, "w", force_zip64=True) as part:
                while block := source.read(MIB):
                    options.check_unpacked(packed_size, size := size + len(block))
                    if is_sheet:
                        block, end, rest = (rest + block).rpartition(b"row>")
                        if len(rest) > MAX_LINE_BYTES:
                            raise too_long("a row of a sheet", "Save the sheet as CSV.")
                        cells = _FILLED_CELL.findall(block) or [(b"A", b"1")]
                        width = max(width, *map(_column_number, {column for column, _ in cells}))
                        height = max(height, int(cells[-1][1]))
                        _check_extent(width, height, packed_size, options)
                        block = _ERROR_TYPE.sub(b' t="str"', block + end)
                        if b"<f" in block:
                            block = _BARE_FORMULA.sub(rb'\1 t="str"><v>%b</v></c>' % _UNCALCULATED.encode(), block)
                    part.write(block)
                part.write(rest)
    return target


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _check_extent(width: int, height: int, packed_size: int, options: ReadOptions) -> None:
    try:
        options.check_unpacked(packed_size, width * height * _CELL_BYTES)
    except OverLimit as error:
        raise OverLimit(f"a sheet has values as far as row {height:,} and column {width:,}, so {error}") from None
