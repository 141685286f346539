"""The generated queries of test_soundness.py, each proved and played as a derived stream against its whole query."""

import itertools
import os
import random
from collections import Counter

import pytest

from proofs.test_soundness import claims
from support.queries import CALL, COLUMNS, TABLES, generate, some_rows
from support.seed import SEED
from support.sources import Log

pytestmark = pytest.mark.slow

STREAMS, TOGETHER = int(os.environ.get("TIDEMARK_STREAMS", "24")), 50


def keyed(query):
    """Its rows may repeat, so they are counted, under a key of all their values."""
    names = ", ".join(query.columns)
    key = " || '/' || ".join(f"coalesce(cast({name} as text), '-')" for name in query.columns)
    return f"select {key} as row_key, {names}, count(*) as copies from ({query.sql}) as generated group by {names}"


def whole_rows(project, sql):
    live = f"(select {', '.join(COLUMNS)} from analytics.\\1)"
    return Counter(project.sql(CALL.sub(live, sql)))


def proved_queries(project, engine_name, first):
    for number in itertools.count():
        query = generate(f"{SEED}/{first}/{number}", on_duckdb=engine_name == "duckdb")
        # A run is narrow only for a table whose every call is proved.
        tables, proved = CALL.findall(query.sql), {call for call, _, _ in claims(query.sql)}
        if set(tables) - {table for call, table in enumerate(tables) if call not in proved}:
            try:
                whole_rows(project, keyed(query))
            except Exception as error:  # Each driver raises its own kinds.
                assert "FULL JOIN is only supported" in str(error)
            else:
                yield keyed(query)


@pytest.mark.parametrize("first", range(0, STREAMS, TOGETHER))
def test_each_proved_stream_equals_its_whole_query(new_project, engine_name, first):
    project, chance, positions = new_project(engine_name), random.Random(f"{SEED}/{first}"), itertools.count(1)
    columns = COLUMNS | {"seq": "integer", "deleted": "boolean"}
    logs = [Log(project, table, {"cursor": "seq", "deleted": "deleted"}, columns) for table in TABLES]

    def change(log, most):
        rows = []
        while not rows:
            rows = some_rows(chance)[:most]
        log.add(*((*row, next(positions), chance.random() < 0.25) for row in rows))

    # The last input starts empty.
    for log in logs[:-1]:
        change(log, 7)
    project.dbt("run")
    names = [f"stream_{number}" for number in range(first, min(first + TOGETHER, STREAMS))]
    queries = dict(zip(names, proved_queries(project, engine_name, first), strict=False))
    for name, sql in queries.items():
        project.stream(name, CALL.sub(r"{{ tidemark.follow(ref('\1')) }}", sql), {"mode": "derived"}, key="row_key")
    project.prove()

    narrow = 0
    for step, changed in enumerate([[], logs[2:], logs[:1], logs[1:2], logs[2:], logs]):
        for log in changed:
            change(log, 7 if step == 1 else 3)
        run = project.dbt("run")
        narrow += sum("narrow" in run.message(name) for name in names)
        for name, sql in queries.items():
            stored = project.sql(f"select * from analytics.{name}")
            assert Counter(row[:-2] for row in stored) == whole_rows(project, sql), f"after step {step}: {sql}"
    print(f"\n{len(names)} streams, {narrow} narrow batches")
    assert narrow >= len(names) / 2
