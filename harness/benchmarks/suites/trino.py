"""A large batch on Trino with Iceberg, and where its time goes."""

import re
import time
from collections.abc import Iterator
from typing import Any

from benchmarks import projects
from benchmarks.bench import Bench
from benchmarks.measuring import Cost, median
from benchmarks.results import Comparison, Finding, Result
from benchmarks.workload import Log, check

_KEYS, _CHANGES = 10_000_000, 1_000_000
_NOTABLE_SECONDS = 0.5


class _Contender:
    def __init__(self, bench: Bench, engine: Any, name: str, model: str) -> None:
        self.engine, self.log = engine, Log(bench.scaled(_KEYS), series=_series)
        self.project = bench.project(name, model)
        self.project.connect_to(engine.profile())
        with engine.cursor() as cursor:
            self.log.create(cursor)
        self.project.dbt("run")
        self.last_run_at = 0.0

    def take(self, rows: int) -> Cost:
        with self.engine.cursor() as cursor:
            self.log.add_batch(cursor, rows)
        self.last_run_at = time.time()
        return Cost(self.project.dbt("run").wall)


def trino(bench: Bench) -> Iterator[Result]:
    from support.engines import Trino
    from support.trino import find_home, running_cluster

    if not (home := find_home()):
        yield Finding("Trino", "not installed: run `make install-trino`", is_met=False)
        return
    with running_cluster(home, java_options=["-Xmx8G"]) as cluster:
        models = {"ours": projects.STREAM, "theirs": projects.GUARDED_TRINO_MERGE}
        ours, theirs = (_Contender(bench, Trino(cluster), name, model) for name, model in models.items())
        turns = [[contender.take(bench.scaled(_CHANGES)) for contender in (theirs, ours)] for _ in range(bench.repeats)]
        profile = _profile(cluster, since=ours.last_run_at)
        for contender in (ours, theirs):
            with contender.engine.cursor() as cursor:
                check(cursor, "main.accounts")

    their_cost, our_cost = map(median, zip(*turns, strict=True))
    yield Comparison("`dbt run` on Trino, 1M changes into 10M keys", "dbt's guarded merge", 1.7, our_cost, their_cost)
    yield Finding("Seconds per statement of that batch on Trino", profile, is_met=True)


def _series(first: int, last: int) -> str:
    """Trino's own sequence() stops at 10,000 values."""
    thousands = f"unnest(sequence(0, {(last - first) // 10_000})) as high (n)"
    return f"""(
        select seq from (
            select {first} + high.n * 10000 + low.n as seq from {thousands}, unnest(sequence(0, 9999)) as low (n)
        )
        where seq <= {last}
    )"""


def _profile(cluster: Any, since: float) -> str:
    statements = cluster.sql(f"""
        select query, date_diff('millisecond', created, "end") / 1e3 from system.runtime.queries
        where source like 'dbt%' and created >= from_unixtime({since}) order by created
    """)
    notable = [(_named(sql), seconds) for sql, seconds in statements if seconds >= _NOTABLE_SECONDS]
    rest = [seconds for _, seconds in statements if seconds < _NOTABLE_SECONDS]
    return "; ".join(f"{name} {seconds:.1f}" for name, seconds in [*notable, (f"{len(rest)} others", sum(rest))])


def _named(sql: str) -> str:
    written = re.search(r'(create table|merge into) \S*"_?accounts(?:__work_\w{17}_|__)?(\w*)"', sql)
    return f"{written[1].split()[0]} {written[2] or 'table'}" if written else "query"
