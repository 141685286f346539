"""Clean rows in temporary files, ready for an engine's bulk path. Nothing in a spool can fail to parse."""

import re
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Self

from tidemark._land.key_order import KeyOrder

# NUL, which PostgreSQL cannot store, and the surrogates that stand for undecodable bytes.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


@dataclass
class Part:
    """One file of a spool. Each row is its line number, and then the values of `columns`.

    A CSV part is UTF-8 with LF line ends and no header. An unquoted empty field is NULL only if `has_nulls`.
    """

    path: Path
    columns: list[str]
    format: Literal["csv", "parquet"] = "csv"
    delimiter: str = ","
    has_nulls: bool = True
    rows: int = 0
    longest_row: int = 0


class PartWriter:
    def __init__(self, part: Part, files: ExitStack) -> None:
        self.part = part
        self._file = files.enter_context(part.path.open("wb"))

    def write(self, line: int, values: Iterable[str | None]) -> None:
        """Raises ValueError, and writes nothing, if a value cannot be stored."""
        fields = ["" if value is None else '"' + value.replace('"', '""') + '"' for value in values]
        encoded = encode_storable(self.part.delimiter.join([str(line), *fields]) + "\n")
        self.write_encoded(encoded, 1, len(encoded))

    def write_encoded(self, rows: bytes, count: int, longest: int) -> None:
        self._file.write(rows)
        self.part.rows += count
        self.part.longest_row = max(self.part.longest_row, longest)

    def flush(self) -> None:
        self._file.flush()


@dataclass
class Spool:
    """The rows and rejected lines of one load. Its files last until the `with` block ends."""

    key_order: KeyOrder = field(default_factory=KeyOrder)
    types: dict[str, str] = field(default_factory=dict)  # By column; "text", or a type in standard SQL.
    has_fixed_columns: bool = False  # A JSON key may simply be absent; a column of a header may not.
    empty_columns: list[str] = field(default_factory=list)  # All NULL, so any type will do. No part has them.
    parts: list[Part] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # What was guessed, and how to say otherwise.
    first_reject: str | None = None

    def __enter__(self) -> Self:
        self._files = ExitStack()
        self.folder = Path(self._files.enter_context(tempfile.TemporaryDirectory(prefix="tidemark-")))
        self._rejects = PartWriter(Part(self.folder / "rejects.csv", ["line_text", "reason"]), self._files)
        self._writers = [self._rejects]
        return self

    def __exit__(self, *_error: object) -> None:
        self._files.close()

    @property
    def rows(self) -> int:
        return sum(part.rows for part in self.parts)

    @property
    def rejects(self) -> Part:
        return self._rejects.part

    def new_part(self, columns: Sequence[str], *, delimiter: str = ",", has_nulls: bool = True) -> PartWriter:
        part = Part(self.folder / f"{len(self.parts)}.csv", list(columns), "csv", delimiter, has_nulls)
        self.parts.append(part)
        self._writers.append(PartWriter(part, self._files))
        return self._writers[-1]

    def reject(self, line: int, text: str, reason: str) -> None:
        self._rejects.write(line, [storable(text), storable(reason)])
        self.first_reject = self.first_reject or f"line {line:,}: {storable(reason)}"

    def flush(self) -> None:
        for writer in self._writers:
            writer.flush()


def encode_storable(text: str) -> bytes:
    """Raises ValueError, with the reason for a rejection, if not every engine could store the text."""
    if "\0" in text:
        raise ValueError("it holds a NUL character")
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise ValueError("it is not valid Unicode text") from None


def storable(text: str) -> str:
    """The text with what no table can hold spelled as escapes."""
    return _UNSTORABLE.sub(lambda found: _escape(ord(found[0])), text)


def _escape(code: int) -> str:
    return f"\\x{code & 0xFF:02x}" if code == 0 or 0xDC80 <= code <= 0xDCFF else f"\\u{code:04x}"
