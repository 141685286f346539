"""Parquet. Reading it through once proves it whole, and leaves only types that every engine has."""

import glob
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from tidemark._land.errors import Unreadable
from tidemark._land.names import column_names
from tidemark._land.options import MIB, ReadOptions
from tidemark._land.spool import Part, Spool

_PORTABLE_TYPES = {
    **dict.fromkeys(["tinyint", "smallint", "integer", "bigint", "utinyint", "usmallint", "uinteger"], "bigint"),
    **dict.fromkeys(["timestamp", "timestamp_s", "timestamp_ms", "timestamp_ns"], "timestamp"),
    **{name: name for name in ["boolean", "date", "time", "timestamp with time zone", "uuid"]},
    "ubigint": "decimal(38,0)",
    "float": "real",
    "double": "double precision",
    "blob": "bytea",
}
_NESTED_TYPES = ("list", "array", "struct", "map", "union", "variant")


def read_parquet(path: Path, options: ReadOptions, spool: Spool) -> None:
    source = glob.escape(str(path.resolve()))  # DuckDB reads a path as a pattern.
    try:
        with _scratch_database(spool.folder) as database:
            sizes = "select coalesce(sum(total_uncompressed_size), 0) from parquet_metadata(?)"
            options.check_unpacked(path.stat().st_size, database.execute(sizes, [source]).fetchall()[0][0])
            _rewrite(database, database.read_parquet(source, hive_partitioning=False), options, spool)
    except (duckdb.OutOfMemoryException, duckdb.InterruptException):
        raise
    except duckdb.Error as error:
        cause = str(error).splitlines()[0]
        if "No space left" in cause:
            raise OSError(cause) from error
        raise Unreadable(f"it is not a whole Parquet file ({cause}). Fetch it again.") from error


def as_csv(part: Part) -> Part:
    """A Parquet part as CSV, for an engine that cannot read Parquet."""
    path = part.path.with_suffix(".as.csv")
    with _scratch_database(path.parent) as database:
        rows = database.read_parquet(str(part.path), hive_partitioning=False)
        items = [
            f"'\\x' || hex({name})" if kind.id == "blob" else name
            for name, kind in zip(rows.columns, rows.types, strict=True)
        ]
        rows.project(", ".join(items)).write_csv(str(path), header=False)
    return Part(path, part.columns, rows=part.rows)


def part_rows(part: Part) -> Iterator[tuple[str | None, ...]]:
    """The rows of any part as text, for an engine that can read no file."""
    part = as_csv(part) if part.format == "parquet" else part
    query = """
        from read_csv(
            ?, columns = ?, delim = ?, nullstr = ?, max_line_size = ?, quote = '"', escape = '"', new_line = '\\n',
            header = false, allow_quoted_nulls = false, auto_detect = false, hive_partitioning = false
        )
    """
    columns = {f"value_{position}": "text" for position in range(len(part.columns) + 1)}
    null, longest = "" if part.has_nulls else "\n", max(part.longest_row + 1024, 2 * MIB)
    with _scratch_database(part.path.parent) as database:
        yield from iter(
            database.execute(query, [str(part.path), columns, part.delimiter, null, longest]).fetchone, None
        )


def _rewrite(
    database: duckdb.DuckDBPyConnection, rows: duckdb.DuckDBPyRelation, options: ReadOptions, spool: Spool
) -> None:
    names = column_names(dict(enumerate(options.columns or rows.columns)), options.renames)
    if len(names) != len(rows.columns):
        raise Unreadable(f"it has {len(rows.columns)} columns, but --columns names {len(names)}.")
    items = ["row_number() over () as line"]
    for position, (name, kind) in enumerate(zip(names, rows.types, strict=True), 1):
        value = f"#{position}"
        portable = _PORTABLE_TYPES.get(kind.id, "text")
        if kind.id == "decimal":
            portable = re.sub(r"\(\d+", "(38", str(kind).lower())
        elif kind.id in _NESTED_TYPES:
            value = f"to_json({value})"
        elif kind.id == "timestamp_ns" and rows.filter(f"epoch_ns({value}) % 1000 <> 0").limit(1).fetchall():
            portable = "text"
            spool.notes.append(f"{name} is kept as text, since a timestamp would lose its nanoseconds")
        spool.types[name] = portable
        items.append(f"cast({value} as {portable}) as value_{position}")

    part = Part(spool.folder / "0.parquet", names, "parquet")
    clean = rows.project(", ".join(items))
    texts = [f"value_{position}" for position, name in enumerate(names, 1) if spool.types[name] == "text"]
    has_nul = " or ".join(f"coalesce(contains({text}, chr(0)), false)" for text in texts) or "false"
    clean.filter(f"not ({has_nul})").write_parquet(str(part.path), row_group_size=32_768)
    part.rows = len(database.read_parquet(str(part.path)))
    if part.rows < len(rows):
        values = ", ".join(f"value_{position}" for position in range(1, len(names) + 1))
        rejected = clean.filter(has_nul).project(f"line, cast(json_array({values}) as text)")
        database.execute(rejected.sql_query())
        for line, text in iter(database.fetchone, None):
            spool.reject(line, text, "it holds a NUL character")
    spool.parts.append(part)
    spool.has_fixed_columns = True


@contextmanager
def _scratch_database(folder: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    settings = {"memory_limit": "600MB", "threads": "2", "temp_directory": str(folder / "spill")}
    with duckdb.connect(config={**settings, "autoinstall_known_extensions": False}) as database:
        database.execute("set timezone = 'UTC'; set enable_progress_bar = false")
        yield database
