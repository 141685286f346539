"""JSON Lines, where a bad line is rejected alone, and JSON documents, which land whole or not at all."""

import codecs
import json
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from tidemark._land.errors import Unreadable
from tidemark._land.options import MAX_LINE_BYTES, Progress, ReadOptions, too_long
from tidemark._land.records import DECODER, RecordWriter, parse_json, too_deep
from tidemark._land.spool import Spool
from tidemark._land.text import TextFile, decoded

_NOT_SPACE = re.compile(r"[^ \t\r\n]")
_LONGEST_TOKEN = 16  # An error this near the end of what has been read may only be a token cut in two.


def read_json_lines(file: TextFile, options: ReadOptions, spool: Spool, progress: Progress) -> None:
    lines = (line for block in file.line_blocks(progress) for line in block.splitlines())
    with RecordWriter(spool, options.renames) as records:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            text = decoded(line)
            try:
                record = parse_json(text.removeprefix("\ufeff"))  # Joined files keep each one's byte-order mark.
            except json.JSONDecodeError as error:
                spool.reject(number, text, f"it is not valid JSON: {_problem(error)} at character {error.pos + 1}")
            else:
                records.add(number, record, text)


def read_json(file: TextFile, options: ReadOptions, spool: Spool, progress: Progress) -> None:
    document = _Document(file.blocks(progress))
    if not document.peek():
        raise Unreadable("it is empty. A JSON extract with no rows is [].")
    number, record = 0, None
    is_object = document.peek() == "{" and not options.records
    with RecordWriter(spool, options.renames) as records:
        for number, record in enumerate(document.records(options.records.split(".") if options.records else []), 1):
            records.add(number, record)
    if is_object and number == 1 and isinstance(record, dict):
        for key, value in record.items():
            if isinstance(value, list) and all(isinstance(item, dict) for item in value):
                flag = f"--records {shlex.quote(key)}"
                spool.notes.append(f"read the one object as one row ({flag} reads the list under {key!r} instead)")


class _Document:
    """Walks the outer structure itself, and holds one record at a time."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._chunks = codecs.iterdecode(blocks, "utf-8", "surrogateescape")
        self._text = ""
        self._position = 0
        self._lines_before = 0

    def records(self, path: Sequence[str]) -> Iterator[Any]:
        """The items of each list at `path`. With no path, an object that stands alone is a record too."""
        while opening := self.peek():
            if path or opening == "[":
                yield from self._items_at(path)
            elif opening == "{":
                yield self._value()
            else:
                raise self._damaged("expecting a list or an object", self._position)

    def peek(self) -> str:
        """The next character that is not white space; empty at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._position)):
            self._position = len(self._text)
            if not self._read_more():
                return ""
        self._position = found.start()
        return found[0]

    def _items_at(self, path: Sequence[str]) -> Iterator[Any]:
        if self.peek() not in ("{" if path else "[", ""):
            wanted = f"an object with the key {path[0]!r}" if path else "a list"
            raise Unreadable(f"--records does not lead to {wanted}. Give the keys down to the list, joined by dots.")
        if not path:
            for _ in self._members("[", "]"):
                yield self._value()
            return
        keys = []
        for _ in self._members("{", "}"):
            keys.append(self._value())
            self._take(":")
            if keys[-1] == path[0]:
                yield from self._items_at(path[1:])
            else:
                self._value()
        if path[0] not in keys:
            raise Unreadable(f"--records names {path[0]!r}, but the keys there are: {', '.join(map(str, keys[:20]))}.")

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        if self.peek() != closing:
            yield
            while self.peek() == ",":
                self._take(",")
                yield
        self._take(closing)

    def _take(self, character: str) -> None:
        if self.peek() != character:
            raise self._damaged(f"expecting {character!r}", self._position)
        self._position += 1

    def _value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._position)
            except RecursionError:
                raise too_deep() from None
            except json.JSONDecodeError as error:
                may_go_on = error.msg.startswith("Unterminated") or error.pos > len(self._text) - _LONGEST_TOKEN
                if not (may_go_on and self._read_more()):
                    raise self._damaged(_problem(error), error.pos) from None
                continue
            self._check_length(end - self._position)
            if end <= len(self._text) - _LONGEST_TOKEN or not self._read_more():
                self._position = end
                return value

    def _read_more(self) -> bool:
        """At least doubles what is unread, so that a long record is not parsed over and over."""
        unread = self._text[self._position :]
        self._check_length(len(unread) - _LONGEST_TOKEN)
        more = ""
        while len(more) <= len(unread) and (chunk := next(self._chunks, "")):
            more += chunk
        if more:
            self._lines_before += self._text.count("\n", 0, self._position)
            self._text, self._position = unread + more, 0
        return bool(more)

    def _check_length(self, length: int) -> None:
        if length > MAX_LINE_BYTES:
            raise too_long("one record", "If the rows are a list inside an object, name its key with --records.")

    def _damaged(self, problem: str, position: int) -> Unreadable:
        line = self._lines_before + self._text.count("\n", 0, position) + 1
        rest = self._text[position : position + 30]
        where = f"at line {line:,}, before {rest!r}" if rest else f"at its end, line {line:,}"
        return Unreadable(
            f"its JSON is cut off or damaged: {problem} {where}. Fetch it again, or if it has a record on each "
            "line, add --format jsonl."
        )


def _problem(error: json.JSONDecodeError) -> str:
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")
