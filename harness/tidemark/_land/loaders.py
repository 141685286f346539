"""Each engine's bulk path. A loader makes one part of a spool readable in SQL, within the open transaction."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from tidemark._dbt import Warehouse
from tidemark._land.errors import OverLimit
from tidemark._land.options import MIB
from tidemark._land.read_parquet import as_csv, part_rows
from tidemark._land.spool import Part

# Takes the table to land in, a part and its columns' types. Gives what the macro `_spooled_rows` needs to read it.
Loader = Callable[[Warehouse, str, Part, Sequence[str]], dict[str, Any]]

# Trino takes a million characters in a statement, in which a quote counts twice.
_LONGEST_ARRAY = 450_000


def _facts(part: Part) -> dict[str, Any]:
    return asdict(part) | {"path": str(part.path)}


def _in_place(_warehouse: Warehouse, _into: str, part: Part, _types: Sequence[str]) -> dict[str, Any]:
    """The engine runs in this process, and reads the file itself."""
    return _facts(part)


def _copy_from_stdin(warehouse: Warehouse, _into: str, part: Part, types: Sequence[str]) -> dict[str, Any]:
    part = as_csv(part) if part.format == "parquet" else part
    staged = warehouse.call("_copy_target", part=_facts(part), types=list(types))
    connections = warehouse.adapter.connections
    with (
        connections.exception_handler(staged["copy"]),
        connections.get_thread_connection().handle.cursor() as cursor,
        part.path.open("rb") as file,
    ):
        cursor.copy_expert(staged["copy"], file, size=MIB)
    return _facts(part) | {"table": staged["table"]}


def _insert_as_json(warehouse: Warehouse, into: str, part: Part, types: Sequence[str]) -> dict[str, Any]:
    """For an engine that takes rows only within statements."""
    staged = warehouse.call("_insert_target", into=into, part=_facts(part), types=list(types))
    connections = warehouse.adapter.connections
    for array in _json_arrays(part):
        with connections.exception_handler(staged["insert"]):
            # The driver's own connection, since dbt's would parse each statement for semicolons, slowly.
            connections.get_thread_connection().handle.handle.cursor().execute(staged["insert"], [array]).fetchall()
    return _facts(part) | {"table": staged["table"]}


def _json_arrays(part: Part) -> Iterator[str]:
    rows: list[str] = []
    length = 0
    for values in part_rows(part):
        row = json.dumps(values, ensure_ascii=False, separators=(",", ":"))
        if len(row) > _LONGEST_ARRAY:
            raise OverLimit(
                f"line {values[0]} has over {_LONGEST_ARRAY:,} characters, more than a statement can carry to Trino. "
                "Write this file to Iceberg directly."
            )
        if length + len(row) > _LONGEST_ARRAY:
            yield f"[{','.join(rows)}]"
            rows, length = [], 0
        rows.append(row)
        length += len(row) + 1
    yield f"[{','.join(rows)}]"


LOADERS: dict[str, Loader] = {"duckdb": _in_place, "postgres": _copy_from_stdin, "trino": _insert_as_json}
