"""Copies a zipped workbook, with text in the cells of an .xlsx sheet that calamine would misread."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from tidemark._land.errors import OverLimit, Unreadable
from tidemark._land.options import MAX_LINE_BYTES, MIB, ReadOptions, too_long
from tidemark._land.unpacking import intact

# What is put in a cell whose value cannot be known.
UNCALCULATED, UNCALCULATED_RANGE, UNKNOWN_DATE = "#UNCALCULATED!", "#UNCALCULATED RANGE!", "#DATE BEFORE 1900!"

_CELL_BYTES = 32  # calamine takes this for each cell up to the farthest, filled or not.
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')
_ERROR_TYPE = re.compile(rb' t="e"(?=[^<>]*>)')
_DOUBTFUL_CELL = re.compile(
    rb"""
    <(?:\w+:)?c (?![^>]*\st="[^n]) (?P<attributes>\s[^>]*+|) (?<!/)> \s*
    (?P<formula> <(?:\w+:)?f\b [^>]*+ (?: (?<=/)> | >[^<]*+<[^>]+> ) )? \s*
    (?: <(?:\w+:)?v\s?/> | <(?:\w+:)?v> (?P<number> 0? | (?:-\d|\d{10}|[\d.]++[eE]\+?\d) [-+.\deE]* ) <[^>]+> )? \s*
    </(?:\w+:)?c>
    """,
    re.VERBOSE,
)
_LITERALS = re.compile(r'"[^"]*"|\[[^]]*]|[\\_*].')
_BUILT_IN_FORMATS = {
    **dict.fromkeys([14, 15, 16, 17, 22, *range(27, 32), 36, *range(50, 59)], "d"),
    **dict.fromkeys([*range(18, 22), *range(32, 36), 45, 47], "h"),
}


def cell_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        # Excel shows 15 digits. Those after them are the noise of binary arithmetic, unless the number is whole.
        return str(int(value)) if value.is_integer() and abs(value) < 2**53 else format(Decimal(f"{value:.15g}"), "f")
    if isinstance(value, timedelta):
        hours, rest = divmod(abs(value), timedelta(hours=1))
        return f"{'-' if value.days < 0 else ''}{hours:02}{str(rest)[1:]}"
    return str(value)


def repacked(path: Path, packed_size: int, target: Path, options: ReadOptions) -> Path:
    with intact(), ZipFile(path) as archive, ZipFile(target, "w") as copy:
        options.check_unpacked(packed_size, sum(member.file_size for member in archive.infolist()))
        book = _Book.of(archive)
        for name in dict.fromkeys(archive.namelist()):
            is_sheet = re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)
            rest, width, height = b"", 0, 0
            with archive.open(name) as source, copy.open(name, "w", force_zip64=True) as part:
                while block := source.read(MIB):
                    if is_sheet:
                        block, end, rest = (rest + block).rpartition(b"row>")
                        if len(rest) > MAX_LINE_BYTES:
                            raise too_long("a row of a sheet", "Save the sheet as CSV.")
                        cells = _FILLED_CELL.findall(block) or [(b"A", b"1")]
                        width = max(width, *map(_column_number, {column for column, _ in cells}))
                        height = max(height, int(cells[-1][1]))
                        _check_extent(width, height, packed_size, options)
                        block = _DOUBTFUL_CELL.sub(book.mended, _ERROR_TYPE.sub(b' t="str"', block + end))
                    part.write(block)
                part.write(rest)
    return target


@dataclass(frozen=True)
class _Book:
    """What a workbook says about the numbers in all of its sheets."""

    formats: dict[int, str]  # By style, without their literal text.
    day_zero: datetime | None  # From which a negative date counts. Excel has no such dates, and other writers differ.
    is_uncalculated: bool

    @classmethod
    def of(cls, archive: ZipFile) -> "_Book":
        styles = _parsed(archive, "xl/styles.xml")
        codes = {str(number): code for number, code in _BUILT_IN_FORMATS.items()}
        for custom in styles.iterfind("{*}numFmts/*"):
            codes[custom.get("numFmtId", "")] = _LITERALS.sub("", custom.get("formatCode", "")).lower()
        formats = [codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/*")]

        said = {name: value for element in _parsed(archive, "xl/workbook.xml") for name, value in element.items()}
        day_zero: datetime | None
        if said.get("date1904") in ("1", "true"):
            day_zero = datetime(1904, 1, 1)
        elif said.get("appName") != "xl":
            day_zero = datetime(1899, 12, 30)
        else:
            is_xlsxwriter = (said.get("rupBuild"), said.get("fullCalcOnLoad")) == ("4505", "1")
            day_zero = datetime(1899, 12, 31) if is_xlsxwriter else None
        return cls(dict(enumerate(formats)), day_zero, said.get("fullCalcOnLoad") in ("1", "true"))

    def mended(self, cell: re.Match[bytes]) -> bytes:
        if (text := self._text(cell)) is None:
            return cell[0]
        place = b"".join(re.findall(rb'\sr="\w+"', cell["attributes"]))
        return b'<c%b t="str"><v>%b</v></c>' % (place, text.encode())

    def _text(self, cell: re.Match[bytes]) -> str | None:
        written = (cell["number"] or b"").decode()
        if cell["formula"] and (not written or (written == "0" and self.is_uncalculated)):
            is_range = b't="array"' in cell["formula"] and re.search(rb'ref="\w+:', cell["formula"])
            return UNCALCULATED_RANGE if is_range else UNCALCULATED
        if written in ("", "0"):
            return None
        try:
            number = float(written)
        except ValueError:
            return None
        if abs(number) >= timedelta.max.days:  # No date or duration, however it is shown.
            return written if written.lstrip("-").isdigit() else cell_text(number)
        style = re.search(rb'\ss="(\d+)"', cell["attributes"])
        shown = set(self.formats.get(int(style[1]) if style else 0, ""))
        if number >= 0 or shown.isdisjoint("dyhs"):
            return None
        before = timedelta(milliseconds=round(number * 86_400_000))
        if shown.isdisjoint("dy"):
            return cell_text(before)
        if not self.day_zero or before < datetime.min - self.day_zero:
            return UNKNOWN_DATE
        return str(self.day_zero + before).removesuffix(" 00:00:00")


def _parsed(archive: ZipFile, name: str) -> ElementTree.Element:
    if name not in archive.namelist():
        return ElementTree.Element("absent")
    if archive.getinfo(name).file_size > 2 * MAX_LINE_BYTES:
        raise OverLimit(f"its {name} is larger than {2 * MAX_LINE_BYTES // MIB} MiB. Save the sheet as CSV.")
    try:
        return ElementTree.fromstring(archive.read(name))
    except ElementTree.ParseError as error:
        raise Unreadable(f"it is no whole Excel workbook ({name}: {error}). Fetch it again.") from error


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _check_extent(width: int, height: int, packed_size: int, options: ReadOptions) -> None:
    try:
        options.check_unpacked(packed_size, width * height * _CELL_BYTES)
    except OverLimit as error:
        raise OverLimit(f"a sheet has values as far as row {height:,} and column {width:,}, so {error}") from None
