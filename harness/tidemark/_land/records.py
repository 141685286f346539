"""JSON values as rows: an object's keys are columns, and its values are text, exactly as written."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from json.encoder import encode_basestring
from typing import Any, Self

from tidemark._land.errors import OverLimit
from tidemark._land.names import check_width, column_name, same_name
from tidemark._land.options import MAX_NESTING, MIB
from tidemark._land.spool import PartWriter, Spool, encode_storable


class Number(str):
    """A number as it was written: 1.10 and 24-digit integers survive."""

    __slots__ = ()


class _RepeatedKeys(dict[str, Any]):
    """An object that names a key twice, with all that it said."""

    pairs: list[tuple[str, Any]]


def json_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(made := dict(pairs)) == len(pairs):
        return made
    repeated = _RepeatedKeys(made)
    repeated.pairs = pairs
    return repeated


# NaN and Infinity are not JSON, so they become strings.
_DECODER = json.JSONDecoder(parse_int=Number, parse_float=Number, parse_constant=str, object_pairs_hook=json_object)
# Reads what DuckDB writes, in which they stay bare.
PARQUET_DECODER = json.JSONDecoder(parse_int=Number, parse_float=Number, parse_constant=Number)


def too_deep() -> OverLimit:
    return OverLimit(f"its JSON is nested deeper than the limit of {MAX_NESTING} levels. Flatten it at the source.")


def parse_json(text: str) -> Any:
    """Like `json.loads`, but numbers stay text."""
    try:
        return _DECODER.decode(text)
    except RecursionError:
        raise too_deep() from None


def json_text(value: Any, order: Callable[[Iterable[str]], Iterable[str]] = list, depth: int = 1) -> str:
    """Compact JSON, so that a value is the same text however its file was indented. `order` arranges keys."""
    if isinstance(value, str):
        return value if isinstance(value, Number) else encode_basestring(value)
    if not isinstance(value, dict | list):
        return json.dumps(value)
    if depth > MAX_NESTING:
        raise too_deep()
    if isinstance(value, list):
        return "[" + ",".join([json_text(item, order, depth + 1) for item in value]) + "]"
    pairs = value.pairs if isinstance(value, _RepeatedKeys) else [(key, value[key]) for key in order(value)]
    members = [f"{encode_basestring(key)}:{json_text(item, order, depth + 1)}" for key, item in pairs]
    return "{" + ",".join(members) + "}"


class RecordWriter:
    """Adds records to a spool. Its columns grow as new keys turn up."""

    def __init__(self, spool: Spool, renames: Mapping[str, str] | None = None) -> None:
        self._spool = spool
        self._renames = renames or {}
        self._names: dict[str, str] = {}
        self._writer: PartWriter | None = None
        # Rows wait here, so that a run of new keys starts one new part and not many.
        self._waiting: list[tuple[int, dict[str, str | None]]] = []
        self._waiting_size = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._flush()

    def add(self, line: int, record: Any, text: str | None = None) -> None:
        """`text` is what to keep if the record is rejected. A `null`, such as a Kafka tombstone, is a row of NULLs."""
        try:
            row, size = self._row({} if record is None else record)
        except ValueError as error:
            self._spool.reject(line, text or json_text(record), str(error))
        else:
            self._add_row(line, row, size)

    def _add_row(self, line: int, row: dict[str, str | None], size: int) -> None:
        if not row.keys() <= self._spool.types.keys():
            self._spool.types |= {name: "text" for name in row if name not in self._spool.types}
            check_width(len(self._spool.types))
        self._waiting.append((line, row))
        self._waiting_size += size + 64 * (len(row) + 1)
        if self._waiting_size > 4 * MIB:
            self._flush()

    def _row(self, record: Any) -> tuple[dict[str, str | None], int]:
        if not isinstance(record, dict):
            raise ValueError("it is not a JSON object")
        if isinstance(record, _RepeatedKeys):
            raise ValueError("it has the same key twice")
        row = self._columns_of(record)
        text = "".join(filter(None, row.values()))
        encode_storable(text)
        return row, len(text)

    def _columns_of(self, record: Mapping[str, Any]) -> dict[str, str | None]:
        row = {
            self._name(key): value if value is None or isinstance(value, str) else self._nested(key, value)
            for key, value in record.items()
        }
        if len(row) < len(record):
            spellings: dict[str, str] = {}
            for key in record:
                if (first := spellings.setdefault(self._name(key), key)) != key:
                    raise same_name(first, key, self._name(key))
        return row

    def _nested(self, key: str, value: Any) -> str:
        return json_text(value, partial(self._spool.key_order.arranged, self._name(key)), 2)

    def _name(self, key: str) -> str:
        if key not in self._names:
            self._names[key] = column_name(key, self._renames, "unnamed")
        return self._names[key]

    def _flush(self) -> None:
        columns = list(self._spool.types)
        for line, row in self._waiting:
            if not self._writer or len(self._writer.part.columns) < len(columns):
                self._writer = self._spool.new_part(columns)
            self._writer.write(line, map(row.get, columns))
        self._waiting, self._waiting_size = [], 0
