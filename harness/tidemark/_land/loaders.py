"""Each engine's bulk path. A loader makes one part of a spool readable in SQL, within the open transaction."""

import base64
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from tidemark._dbt import Warehouse
from tidemark._errors import TidemarkError
from tidemark._land.errors import OverLimit
from tidemark._land.options import MIB
from tidemark._land.read_parquet import as_csv, part_rows
from tidemark._land.spool import Part

# Takes the table to land in, a part and its columns' types. Gives what the macro `_spooled_rows` needs to read it.
Loader = Callable[[Warehouse, str, Part, Sequence[str]], dict[str, Any]]
# Takes dbt's handle of a connection, an insert, and the JSON array of rows for which the ? in that stands.
Send = Callable[[Any, str, str], None]

# Trino takes a million characters in a statement, in which a quote counts twice.
_LONGEST_ON_TRINO = 450_000
# Spark sets no limit, but its driver holds each statement several times over.
_LONGEST_ON_SPARK = 2_000_000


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


def _insert_as_json(
    send: Send, longest: int, warehouse: Warehouse, into: str, part: Part, types: Sequence[str]
) -> dict[str, Any]:
    """For an engine that takes rows only within statements. They go past dbt, which would parse and log each."""
    staged = warehouse.call("_insert_target", into=into, part=_facts(part), types=list(types))
    connections = warehouse.adapter.connections
    for array in _json_arrays(part, longest):
        with connections.exception_handler(staged["insert"]):
            send(connections.get_thread_connection().handle, staged["insert"], array)
    return _facts(part) | {"table": staged["table"]}


def _send_as_parameter(handle: Any, insert: str, array: str) -> None:
    handle.handle.cursor().execute(insert, [array]).fetchall()


def _send_in_base64(handle: Any, insert: str, array: str) -> None:
    """Spark's drivers bind no parameters, and Spark would expand a ${name} in a literal."""
    before, _, after = insert.rpartition("?")
    handle.cursor().execute(f"{before}'{base64.b64encode(array.encode()).decode()}'{after}")


def _json_arrays(part: Part, longest: int) -> Iterator[str]:
    rows: list[str] = []
    length = 0
    for values in part_rows(part):
        row = json.dumps(values, ensure_ascii=False, separators=(",", ":"))
        if len(row) > longest:
            raise OverLimit(
                f"line {values[0]} has over {longest:,} characters, more than a statement can carry to this engine. "
                "Write this file to Iceberg directly."
            )
        if length + len(row) > longest:
            yield f"[{','.join(rows)}]"
            rows, length = [], 0
        rows.append(row)
        length += len(row) + 1
    yield f"[{','.join(rows)}]"


_LOADERS: dict[str, Loader] = {
    "duckdb": _in_place,
    "postgres": _copy_from_stdin,
    "spark": partial(_insert_as_json, _send_in_base64, _LONGEST_ON_SPARK),
    "trino": partial(_insert_as_json, _send_as_parameter, _LONGEST_ON_TRINO),
}
_OWN_LOADERS = {"bigquery": "`bq load` or LOAD DATA", "snowflake": "COPY INTO or Snowpipe"}


def loader_of(warehouse: Warehouse) -> Loader:
    engine = warehouse.adapter.type()
    if engine not in _LOADERS:
        raise TidemarkError(
            f"rows cannot be landed on {engine}. Load them with {_OWN_LOADERS.get(engine, 'its own loader')}, "
            "and give each row the number or time of its load, as the stream's cursor."
        )
    return _LOADERS[engine]
