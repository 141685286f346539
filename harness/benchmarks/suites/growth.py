"""Each command at one size and at ten times that, with quarantine, history and a hold present."""

import csv
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from benchmarks import projects
from benchmarks.bench import Bench
from benchmarks.measuring import Cost, measure
from benchmarks.projects import DbtProject
from benchmarks.results import Finding, Result
from benchmarks.suites.postgres import SETTINGS
from benchmarks.workload import Log, opened

Cursor = Callable[[], AbstractContextManager[Any]]

_MOST = 12
_HELD = 3
_SIGNED = ("--by", "bench", "--note", "growth")
_CHECKED = projects.STREAM.replace("'deleted'}", "'deleted', 'checks': {'most': 'seq % 50 <> 7'}}")
_TOTALS = """
{{ config(materialized='incremental_versioned', unique_key='lot', meta={'tidemark': {'mode': 'derived'}}) }}
select id % 1000 as lot, sum(amount) as amount
from {{ tidemark.follow(ref('accounts'), on={'lot': 'id % 1000'}) }} as accounts
group by 1
"""
_COPIES = """
{{ config(materialized='incremental_versioned', unique_key='id',
    meta={'tidemark': {'mode': 'extracts', 'checks': {'most': 'id % 50 <> 7'}}}) }}
select * from raw.copy
"""


def growth(bench: Bench) -> Iterator[Result]:
    lives = []
    for keys in (100_000, 1_000_000):
        project = bench.project(str(keys), _CHECKED, projects.BITEMPORAL)
        lives.append(dict(_life(project, partial(opened, project.database), bench.scaled(keys))))
    yield _steepest("DuckDB, 0.1M to 1M keys", *lives)


def growth_on_postgres(bench: Bench) -> Iterator[Result]:
    from support.engines import Postgres
    from support.postgres import find_binaries, running_server

    lives = []
    with running_server(find_binaries(), **SETTINGS | {"autovacuum": "on"}) as server:
        for keys in (20_000, 200_000):
            engine, project = Postgres(server), bench.project(str(keys), _CHECKED, projects.BITEMPORAL)
            project.connect_to(engine.profile())
            lives.append(dict(_life(project, engine.cursor, bench.scaled(keys))))
    yield _steepest("PostgreSQL, 20,000 to 200,000 keys", *lives)


def _steepest(sizes: str, usual: dict[str, Cost], tenfold: dict[str, Cost]) -> Finding:
    times = {name: tenfold[name].wall / usual[name].wall for name in usual}
    memory = {name: tenfold[name].megabytes / usual[name].megabytes for name in usual}
    for name in usual:
        print(f"{name}: {usual[name].wall:.1f} s to {tenfold[name].wall:.1f} s, {memory[name]:.1f}x the memory")
    slowest, largest = (max(ratios, key=ratios.__getitem__) for ratios in (times, memory))
    return Finding(
        f"None of {len(usual)} commands costs over {_MOST}x at ten times the size. {sizes}",
        f"At most {times[slowest]:.1f}x the time (`{slowest}`) and {memory[largest]:.1f}x the memory (`{largest}`)",
        max(times[slowest], memory[largest]) <= _MOST,
    )


def _life(project: DbtProject, cursor: Cursor, keys: int) -> Iterator[tuple[str, Cost]]:
    def command(*arguments: str, name: str | None = None) -> tuple[str, Cost]:
        return name or arguments[0], measure([project.tools / "tidemark", *arguments], project.folder, (0, _HELD))

    log = Log(keys)
    project.add_model("totals", _TOTALS)
    project.add_model("copies", _COPIES)
    with cursor() as connection:
        log.create(connection)
        connection.execute("create table raw.copy as select id, name, amount from raw.changes")
        connection.execute(f"create table raw.archive as select * from raw.changes where id <= {keys // 10}")
        connection.execute("update raw.archive set version = version - 1, seq = 0")
        connection.execute("select * from raw.copy")
        with (project.folder / "copy.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("id", "name", "amount"), *connection.fetchall()])
    yield command("land", "copy.csv", "--into", "raw.landed")
    command("prove")
    yield command("run", name="run, the first")
    with cursor() as connection:
        log.add_batch(connection, keys // 10)
        connection.execute("delete from raw.copy where id % 4 <> 3")
    yield command("run")

    for arguments in ("status", "show copies", "trace accounts 7", "report", "plan", "diff accounts"):
        yield command(*arguments.split())
    yield command("resolve", "copies", "accept", *_SIGNED)
    yield command("deliver", "accounts", "--to", "events.jsonl", "--name", "archive")
    yield command("retract", "accounts", "--batch", "2", *_SIGNED)
    command("resolve", "accounts", "accept", *_SIGNED)
    yield command("backfill", "accounts", "--from", "raw.archive", "--id", "old", *_SIGNED)
    project.add_model("accounts", _CHECKED.replace("% 50", "% 100"))
    yield command("replay", "accounts", *_SIGNED)
    yield command("erase", "accounts", "--where", "id % 100 = 3", *_SIGNED)
    yield command("run", "--full-refresh", name="run --full-refresh")
    yield command("reconcile")  # Fails unless each table agrees with its source.
    command("deliver", "accounts", "--to", "events.jsonl", "--name", "archive")
    yield command("prune", "accounts", "--before", "0 seconds", *_SIGNED)
    with cursor() as connection:
        connection.execute("""
            create table raw.newest as
            select * from raw.changes where (id, version) in (select id, max(version) from raw.changes group by id)
        """)
    yield command("resync", "accounts", "--from", "raw.newest", "--position", str(log.last_seq), *_SIGNED)
    project.add_model("copies", _COPIES.replace("'id'", "['site', 'id']").replace("*", "*, 1 as site"))
    yield command("migrate", "copies", "--fill", "site=1", *_SIGNED)
    yield command("reset", "copies", *_SIGNED)
