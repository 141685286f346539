"""The careful way through a delimited file: row by row, knowing the line number and the text of each."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from tidemark._land.errors import Unreadable
from tidemark._land.options import MAX_LINE_BYTES, too_long
from tidemark._land.text import decoded

_SPARE_REREADS = 1_000_000
_NO_QUOTES = "If the file does not quote its values, add --quote none."
_NUMBER_OR_TIME = re.compile(r"\s*[-+]?\d[-+\d.,:/ TZ]*")


class Row(NamedTuple):
    line: int
    lines: list[str]
    fields: list[str]
    problem: str | None = None

    @property
    def text(self) -> str:
        return "".join(self.lines).rstrip("\r\n")

    @property
    def is_blank(self) -> bool:
        return not self.problem and not "".join(self.fields).strip()

    @property
    def next_line(self) -> int:
        return self.line + len(self.lines)

    @property
    def filled(self) -> int:
        return sum(1 for field in self.fields if field.strip())

    @property
    def shape(self) -> list[bool]:
        """Which fields are numbers or times."""
        return [bool(_NUMBER_OR_TIME.fullmatch(field)) for field in self.fields]

    def bare_starts(self, dialect: "Dialect") -> set[str]:
        """The characters that follow a delimiter, unless an empty or a quoted field does."""
        text = re.sub(f"{re.escape(dialect.escape)}.", "_", self.text) if dialect.escape else self.text
        quote = re.escape(dialect.quote or '"')
        fields = re.sub(f"{quote}[^{quote}]*{quote}", '"', text).split(dialect.delimiter)
        return {field[:1] for field in fields[1:]} - {'"', ""}


class Dialect(NamedTuple):
    delimiter: str
    quote: str | None = '"'
    escape: str | None = None
    is_spaced: bool = False  # A space follows each delimiter, and is no part of the value.

    def parser(self, lines: Iterable[str]) -> Iterator[list[str]]:
        csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_LINE_BYTES))
        if self.escape:
            # The csv module drops an escape before any character, which would make C:new of C:\new.
            escape, marks = re.escape(self.escape), re.escape(f"{self.escape}{self.delimiter}{self.quote or ''}\r\n")
            idle = re.compile(f"({escape}[{marks}])|({escape})")
            lines = map(partial(idle.sub, r"\1\2\2"), lines)
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            quotechar=self.quote,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            escapechar=self.escape,
            skipinitialspace=self.is_spaced,
            strict=True,
        )


class RowReader:
    """Between rows, when no line is waiting, the caller may take a whole block instead."""

    def __init__(self, blocks: Iterator[bytes], dialect: Dialect) -> None:
        self.next_line = 1
        self.waiting: deque[bytes] = deque()
        self._blocks = blocks
        self._dialect = dialect
        self._taken: list[str] = []
        self._taken_bytes = 0
        self._rereads = 0
        self._parser = self._dialect.parser(self._lines())

    def __iter__(self) -> Iterator[Row]:
        while self.waiting or self.queue(next(self._blocks, b"")):
            yield self.read()

    def queue(self, block: bytes) -> bool:
        self.waiting.extend(block.splitlines(keepends=True))
        return bool(block)

    def read(self) -> Row:
        """The row that starts at the first waiting line."""
        self._taken, self._taken_bytes = [], 0
        try:
            fields = next(self._parser)
            row = Row(self.next_line, self._taken, fields)
        except csv.Error:
            # A stray quote must cost one line, not all those that it swallowed.
            self._give_back(self._taken[1:])
            advice = r"--escape \\ reads \" as a quote" if r"\"" in self._taken[0] else "--quote none keeps quotes"
            problem = f"a quote is not closed, or text follows a closing quote ({advice})"
            row = Row(self.next_line, self._taken[:1], [], problem)
        self.next_line += len(row.lines)
        return row

    def _lines(self) -> Iterator[str]:
        while self.waiting or self.queue(next(self._blocks, b"")):
            line = self.waiting.popleft()
            self._taken_bytes += len(line)
            if self._taken and self._taken_bytes > MAX_LINE_BYTES:
                raise too_long(f"the row at line {self.next_line:,}", f"Look there for an open quote. {_NO_QUOTES}")
            self._taken.append(decoded(line))
            yield self._taken[-1]

    def _give_back(self, lines: list[str]) -> None:
        self._rereads += len(lines)
        if self._rereads > _SPARE_REREADS + 10 * self.next_line:
            raise Unreadable(f"too many quotes are not closed, as at line {self.next_line:,}. {_NO_QUOTES}")
        self.waiting.extendleft(line.encode(errors="surrogateescape") for line in reversed(lines))
        self._parser = self._dialect.parser(self._lines())
