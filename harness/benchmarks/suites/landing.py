"""`tidemark land` against the engine's own reader, and on other inputs and engines."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace

from benchmarks.bench import Bench
from benchmarks.measuring import Cost, measure, median
from benchmarks.results import Comparison, Finding, Result
from benchmarks.workload import COLUMNS, Log, opened

_ROWS_IN_A_GIGABYTE = 11_000_000
_SMALL_FILES, _SMALL_ROWS = 120, 150
_READ_CSV = "import duckdb; duckdb.connect('warehouse.duckdb').sql(\"create table landed as from read_csv(%s)\")"


def landing(bench: Bench) -> Iterator[Result]:
    project = bench.project("landing", None)
    with opened(project.folder / "source.duckdb") as connection:
        Log(bench.scaled(_ROWS_IN_A_GIGABYTE)).create(connection)
        connection.execute("copy raw.changes to ?", [str(project.folder / "large.csv")])
        connection.execute("copy (from raw.changes limit 1) to ?", [str(project.folder / "tiny.csv")])
        types = {name: type_ for name, type_, *_ in connection.execute("describe raw.changes").fetchall()}
        typed = ", ".join(f"cast({name} as {types[name]})" for name in COLUMNS)
        checksum = f"select count(*), sum(hash({typed})) from "
        expected = connection.execute(checksum + "raw.changes").fetchall()
    project.dbt("parse")

    def read_csv(arguments: str) -> Cost:
        return measure([sys.executable, "-c", _READ_CSV % arguments], project.folder)

    loaders: dict[str, Callable[[str], Cost]] = {
        "ours": lambda file: project.tidemark("land", file, "--into", "main.landed"),
        "typed": lambda file: read_csv(f"'{file}'"),
        "text": lambda file: read_csv(f"'{file}', all_varchar = true"),
    }
    costs: dict[str, list[Cost]] = {name: [] for name in loaders}
    for _ in range(bench.repeats):
        for name, load in loaders.items():
            project.database.unlink(missing_ok=True)
            start_up = load("tiny.csv")
            project.database.unlink()
            whole = load("large.csv")
            costs[name].append(replace(whole, wall=whole.wall - start_up.wall, cpu=whole.cpu - start_up.cpu))
            with opened(project.database) as connection:
                if (landed := connection.execute(checksum + "landed").fetchall()) != expected:
                    raise AssertionError(f"{name} landed {landed} where the file has {expected}")
    ours, as_typed, as_text = map(median, costs.values())
    label = f"`land` of a {(project.folder / 'large.csv').stat().st_size / 1e9:.2g} GB CSV, less start-up"
    yield Comparison(label, "DuckDB's `read_csv`", 2, ours, as_typed)
    yield Comparison(label, "`read_csv`, also as text", 1.15, ours, as_text)


def other_landings(bench: Bench) -> Iterator[Result]:
    """Each is one whole process, so it includes starting dbt."""
    from support.engines import DuckDB, Postgres
    from support.postgres import find_binaries, running_server

    project, rows = bench.project("landing", None), bench.scaled(_ROWS_IN_A_GIGABYTE)
    small = [f"small_{number:03}.csv" for number in range(_SMALL_FILES)]
    with opened(project.folder / "source.duckdb") as connection:
        Log(rows).create(connection)
        for name in ("large.csv", "large.parquet"):
            connection.execute("copy raw.changes to ?", [str(project.folder / name)])
        for number, name in enumerate(small):
            part = f"(from raw.changes limit {_SMALL_ROWS} offset {number})"
            connection.execute(f"copy {part} to ?", [str(project.folder / name)])

    many = f"{_SMALL_FILES} CSV files of {_SMALL_ROWS} rows", small, _SMALL_FILES * _SMALL_ROWS
    with running_server(find_binaries(), fsync="on") as server:
        for engine, inputs in {
            DuckDB(bench.scratch): [many, (f"{rows:,} rows of Parquet", ["large.parquet"], rows)],
            Postgres(server): [many, (f"{rows:,} rows of CSV", ["large.csv"], rows)],
        }.items():
            project.connect_to(engine.profile())
            project.dbt("parse")
            for number, (label, files, expected) in enumerate(inputs):
                cost = project.tidemark("land", *files, "--into", f"main.landed_{number}")
                with engine.cursor() as cursor:
                    cursor.execute(f"select count(*) from main.landed_{number}")
                    if (landed := cursor.fetchone()[0]) != expected:
                        raise AssertionError(f"{landed} rows landed where the files have {expected}")
                found = f"{cost.wall:.0f} s, {cost.megabytes:,.0f} MB"
                yield Finding(f"`land` of {label} on {engine.name}", found, is_met=True)
