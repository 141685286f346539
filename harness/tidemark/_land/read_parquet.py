"""Parquet. Reading it through once proves it whole, and leaves only types that every engine has."""

import glob
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import duckdb

from tidemark._land.errors import OverLimit, Unreadable
from tidemark._land.names import check_width, column_names
from tidemark._land.options import MIB, ReadOptions
from tidemark._land.records import PARQUET_DECODER, json_text
from tidemark._land.spool import Part, PartWriter, Spool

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
# A value that repeats is stored once, so the bytes that are stored say little. A NULL counts as a bit.
_SIZES = """
    select
        coalesce(sum(total_uncompressed_size), 0),
        coalesce(sum(
            num_values // 8 + (num_values - coalesce(stats_null_count, 0))
            * case when type in ('INT64', 'INT96', 'DOUBLE') then 8 when type in ('INT32', 'FLOAT') then 4 else 1 end
        ), 0)
    from parquet_metadata(?)
"""


def read_parquet(path: Path, packed_size: int, options: ReadOptions, spool: Spool) -> None:
    source = glob.escape(str(path.resolve()))  # DuckDB reads a path as a pattern.
    try:
        with _scratch_database(spool.folder) as database:
            stored, numbers = database.execute(_SIZES, [source]).fetchall()[0]
            options.check_unpacked(packed_size, max(stored, numbers))
            rows = database.read_parquet(source, hive_partitioning=False)
            texts = _text_size(rows, options.most_unpacked(packed_size) - numbers)
            options.check_unpacked(packed_size, numbers + texts)
            _rewrite(database, rows, options, spool)
    except duckdb.OutOfMemoryException as error:
        raise OverLimit("its rows need more memory than there is for reading them. Land it as JSON Lines.") from error
    except duckdb.InterruptException:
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
    with _scratch_database(part.path.parent) as database:
        yield from iter(database.execute(f"from {_csv_scan(part)}").fetchone, None)


def _csv_scan(part: Part) -> str:
    path, names = str(part.path).replace("'", "''"), [f"text_{n}" for n in range(len(part.columns) + 1)]
    return f"""read_csv(
        '{path}', columns = {dict.fromkeys(names, "text")}, delim = '{part.delimiter}', quote = '"', escape = '"',
        nullstr = {"''" if part.has_nulls else "chr(10)"}, allow_quoted_nulls = false, new_line = '\\n', header = false,
        max_line_size = {max(part.longest_row + 1024, 2 * MIB)}, auto_detect = false, hive_partitioning = false
    )"""


def _text_size(rows: duckdb.DuckDBPyRelation, limit: int) -> int:
    """The bytes of text up to the row that passes the limit, where reading stops. Zero if no row does."""
    check_width(len(rows.columns))
    sizes = [
        f"octet_length(#{position})" if kind.id == "blob" else f"strlen(cast(#{position} as text))"
        for position, kind in enumerate(rows.types, 1)
        if kind.id in ("varchar", "blob", *_NESTED_TYPES)
    ]
    # DuckDB 1.4 cannot pass a column's position to list_sum, which is a macro.
    by_row = rows.project(f"list_aggregate([{', '.join(['0', *sizes])}], 'sum') as size")
    so_far = by_row.project("sum(cast(size as bigint)) over (rows unbounded preceding) as size")
    return sum(size for (size,) in so_far.filter(f"size > {limit}").limit(1).fetchall())


def _rewrite(
    database: duckdb.DuckDBPyConnection, rows: duckdb.DuckDBPyRelation, options: ReadOptions, spool: Spool
) -> None:
    names = column_names(dict(enumerate(options.columns or rows.columns)), options.renames)
    if len(names) != len(rows.columns):
        raise Unreadable(f"it has {len(rows.columns)} columns, but --columns names {len(names)}.")
    filled = rows.aggregate(", ".join(f"count(#{position})" for position in range(1, len(names) + 1))).fetchall()[0]
    part = Part(spool.folder / "0.parquet", [], "parquet")
    items, with_keys = ["row_number() over () as line"], {}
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
        if not filled[position - 1]:
            spool.empty_columns.append(name)
            continue
        part.columns.append(name)
        alias = f"value_{len(part.columns)}"
        items.append(f"cast({value} as {portable}) as {alias}")
        if kind.id in _NESTED_TYPES and re.search("STRUCT|MAP|VARIANT|JSON", str(kind)):
            with_keys[alias] = name

    clean = rows.project(", ".join(items))
    if with_keys:
        clean = _with_keys_in_order(database, clean, with_keys, spool)
    texts = [f"value_{position}" for position, name in enumerate(part.columns, 1) if spool.types[name] == "text"]
    has_nul = " or ".join(f"coalesce(contains({text}, chr(0)), false)" for text in texts) or "false"
    clean.filter(f"not ({has_nul})").write_parquet(str(part.path), row_group_size=32_768)
    part.rows = len(database.read_parquet(str(part.path)))
    if part.rows < len(rows):
        values = ", ".join(
            "null" if name in spool.empty_columns else f"value_{part.columns.index(name) + 1}" for name in names
        )
        rejected = clean.filter(has_nul).project(f"line, cast(json_array({values}) as text)")
        database.execute(rejected.sql_query())
        for line, text in iter(database.fetchone, None):
            spool.reject(line, text, "it holds a NUL character")
    spool.parts.append(part)
    spool.has_fixed_columns = True


def _with_keys_in_order(
    database: duckdb.DuckDBPyConnection, rows: duckdb.DuckDBPyRelation, names: dict[str, str], spool: Spool
) -> duckdb.DuckDBPyRelation:
    """`names` has the table's name for each column of `rows` that holds JSON objects."""
    part = Part(spool.folder / "nested.csv", list(names))
    orders = [partial(spool.key_order.arranged, name) for name in names.values()]
    with ExitStack() as files:
        writer = PartWriter(part, files)
        database.execute(rows.project(", ".join(["line", *names])).sql_query())
        for line, *texts in iter(database.fetchone, None):
            pairs = zip(texts, orders, strict=True)
            writer.write(line, [text and json_text(PARQUET_DECODER.decode(text), order) for text, order in pairs])
    replaced = ", ".join(f"text_{position} as {alias}" for position, alias in enumerate(names, 1))
    return database.sql(
        f"select plain.* replace ({replaced}) from ({rows.sql_query()}) as plain positional join {_csv_scan(part)}"
    )


@contextmanager
def _scratch_database(folder: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    settings = {"memory_limit": "600MB", "threads": "2", "temp_directory": str(folder / "spill")}
    with duckdb.connect(config={**settings, "autoinstall_known_extensions": False}) as database:
        database.execute("set timezone = 'UTC'; set enable_progress_bar = false")
        yield database
