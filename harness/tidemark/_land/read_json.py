"""JSON Lines, where a bad line is rejected alone, and JSON documents, which land whole or not at all."""

import json
import re
import shlex
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import ijson

from tidemark._land.errors import Unreadable
from tidemark._land.options import MAX_LINE_BYTES, MAX_NESTING, Progress, ReadOptions, too_long
from tidemark._land.records import RecordWriter, json_object, parse_json, too_deep
from tidemark._land.spool import Spool, storable
from tidemark._land.text import TextFile, decoded
from tidemark._terminal import count

_END_OF_LIST, _END_OF_OBJECT = ("end_array", None), ("end_map", None)
# ijson respells 1E5, makes a question mark of half an emoji, and stops at NaN or a stray byte. So numbers, and
# strings that are more than ASCII, are set aside and read as in JSON Lines. The groups are: what ijson can be left to
# read; a value to set aside; and else the rest, which may go on in the next block.
_STRING = rb'"(?>(?:[^"\\]+|\\.)*)"'
_PLAIN = rb'[^"\dNI-]+ | "(?>(?:[^"\\\x80-\xff]+|\\[^u])*)" | %b(?=\s*:)' % _STRING
_PIECES = re.compile(rb"((?>(?:%b)*)) (?: (%b|[\dNI-][-+.\w]*+)(?=\s*\S) | (.*) )" % (_PLAIN, _STRING), re.S | re.X)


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
    if not any(block.strip() for block in file.blocks()):
        raise Unreadable("it is empty. A JSON extract with no rows is [].")
    document, path = _Document(file.blocks(progress)), options.records.split(".") if options.records else []
    number, record = 0, None
    try:
        with RecordWriter(spool, options.renames) as records:
            for number, record in enumerate(document.records(path), 1):
                records.add(number, record)
    except (ijson.JSONError, ValueError) as error:
        raise Unreadable(
            f"its JSON is cut off or damaged after {count(number, 'record')} ({_fault(error)}). Fetch it again, or "
            "if it has a record on each line, add --format jsonl."
        ) from error
    if number == 1 and not document.has_list and isinstance(record, dict):
        for key, value in record.items():
            if isinstance(value, list) and all(isinstance(item, dict) for item in value):
                flag = f"--records {shlex.quote(key)}"
                spool.notes.append(f"read the one object as one row ({flag} reads the list under {key!r} instead)")


class _Document:
    """Builds one record at a time from ijson's events."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self.has_list = False
        self._set_aside: deque[bytes] = deque()
        self._record_bytes = 0
        self._events = ijson.basic_parse(ijson.from_iter(self._chunks(blocks)), multiple_values=True)

    def records(self, path: Sequence[str]) -> Iterator[Any]:
        """The items of each list at `path`. With no path, an object that stands alone is a record too."""
        for event, value in self._events:
            if path or event == "start_array":
                yield from self._items_at(path, event)
            elif event == "start_map":
                yield self._value((event, value))
            else:
                raise ValueError("expecting a list or an object")

    def _items_at(self, path: Sequence[str], event: str) -> Iterator[Any]:
        if event != ("start_map" if path else "start_array"):
            wanted = f"an object with the key {path[0]!r}" if path else "a list"
            raise Unreadable(f"--records does not lead to {wanted}. Give the keys down to the list, joined by dots.")
        if not path:
            self.has_list = True
            yield from map(self._value, iter(self._events.__next__, _END_OF_LIST))
            return
        keys = []
        for _, key in iter(self._events.__next__, _END_OF_OBJECT):
            keys.append(key)
            if key == path[0]:
                yield from self._items_at(path[1:], next(self._events)[0])
            else:
                self._value(next(self._events))
        if path[0] not in keys:
            raise Unreadable(f"--records names {path[0]!r}, but the keys there are: {', '.join(keys[:20])}.")

    def _value(self, start: tuple[str, Any], depth: int = 0) -> Any:
        if depth > MAX_NESTING:
            raise too_deep()
        (event, value), following = start, self._events.__next__
        if event == "number":
            value = parse_json(decoded(self._set_aside.popleft()))
        elif event == "start_array":
            value = [self._value(item, depth + 1) for item in iter(following, _END_OF_LIST)]
        elif event == "start_map":
            keys = iter(following, _END_OF_OBJECT)
            value = json_object([(key, self._value(following(), depth + 1)) for _, key in keys])
        if not depth:
            self._record_bytes = 0
        return value

    def _chunks(self, blocks: Iterator[bytes]) -> Iterator[bytes]:
        """With a 0 in place of each value that is set aside."""
        text, unfinished = b"", 0
        for block in chain(blocks, [b""]):
            text += block
            if block and len(text) < min(2 * unfinished, MAX_LINE_BYTES):  # Or a long string is scanned over and over.
                continue
            plain, values, rests = zip(*_PIECES.findall(text), strict=True)
            self._set_aside.extend(filter(None, values))
            rest = b"".join(rests)
            self._record_bytes += len(text) - len(rest)
            yield b"".join([run + b" 0 " if value else run for run, value in zip(plain, values, strict=True)]) or b" "
            text, unfinished = rest, len(rest)
            if self._record_bytes + unfinished > MAX_LINE_BYTES:
                raise too_long("one record", "If the rows are a list inside an object, name its key with --records.")
        if text:
            raise ValueError("it ends within a value")


def _fault(error: Exception) -> str:
    """ijson gives the problem, the text around it, and a line with an arrow."""
    message = decoded(error.args[0]) if isinstance(error.args[0], bytes) else str(error)
    return " ".join(" ".join(storable(message).splitlines()[:2]).split())


def _problem(error: json.JSONDecodeError) -> str:
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")
