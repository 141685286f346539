"""`tidemark land` against the engine's own reader."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace

from benchmarks.bench import Bench
from benchmarks.measuring import Cost, measure, median
from benchmarks.results import Comparison, Result
from benchmarks.workload import COLUMNS, Log, opened

_ROWS_IN_A_GIGABYTE = 11_000_000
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
