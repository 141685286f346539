"""A small batch on PostgreSQL, whose cost must follow the batch and not the table."""

import time
from collections.abc import Iterator
from typing import Any

from benchmarks import projects
from benchmarks.bench import Bench
from benchmarks.measuring import Cost, median
from benchmarks.results import Comparison, Finding, Result
from benchmarks.workload import Log, check

_CHANGES = 5000
SETTINGS = {"fsync": "on", "max_wal_size": "8GB", "shared_buffers": "2GB", "autovacuum": "off"}


class _Stream:
    def __init__(self, bench: Bench, engine: Any, keys: int) -> None:
        self.engine, self.log = engine, Log(bench.scaled(keys))
        self.project = bench.project(str(keys), projects.STREAM)
        self.project.connect_to(engine.profile())
        with engine.cursor() as cursor:
            self.log.create(cursor)
            cursor.execute("create index on raw.changes (seq); analyze")
            self.project.dbt("run")
            cursor.execute("vacuum analyze")
            cursor.execute("checkpoint")

    def take(self, rows: int) -> tuple[Cost, int, int]:
        """The model's time, and the rows of the table and journal that it read in sequence and through an index."""
        with self.engine.cursor() as cursor:
            self.log.add_batch(cursor, rows)
            before = _rows_read(cursor)
            cost = self.project.model_time()
            after = _rows_read(cursor)
        return Cost(cost.wall), after[0] - before[0], after[1] - before[1]


def postgres(bench: Bench) -> Iterator[Result]:
    from support.engines import Postgres
    from support.postgres import find_binaries, running_server

    changes = bench.scaled(_CHANGES)
    with running_server(find_binaries(), **SETTINGS) as server:
        streams = [_Stream(bench, Postgres(server), keys) for keys in (5_000_000, 500_000)]
        turns = [[stream.take(changes) for stream in streams] for _ in range(bench.repeats)]
        for stream in streams:
            with stream.engine.cursor() as cursor:
                check(cursor, "main.accounts")

    larger, smaller = (median([cost for cost, _, _ in batches]) for batches in zip(*turns, strict=True))
    yield Comparison("The model's own time on PostgreSQL, 5M keys", "0.5M keys", 1.5, larger, smaller)
    _, in_sequence, by_index = zip(*(batch for turn in turns for batch in turn), strict=True)
    yield Finding(
        "A batch on PostgreSQL scans neither the table nor the journal",
        f"{changes:,} changes read at most {max(in_sequence):,} rows in sequence and {max(by_index):,} by index",
        max(in_sequence) == 0 and max(by_index) < 10 * changes,
    )


def _rows_read(cursor: Any) -> tuple[int, int]:
    # A session reports its counts as it ends, which is a moment after its client has gone.
    sessions = "select 1 from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()"
    while cursor.execute(sessions) or cursor.fetchall():
        time.sleep(0.05)
    ours = "where relname in ('accounts', 'accounts__tombstones', 'accounts__journal')"
    cursor.execute(f"""
        select
            (select sum(seq_tup_read) from pg_stat_user_tables {ours}),
            (select sum(idx_tup_read) from pg_stat_user_indexes {ours})
    """)
    in_sequence, by_index = cursor.fetchone()
    return int(in_sequence), int(by_index)
