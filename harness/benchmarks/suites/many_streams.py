"""A project of many streams in which nothing is new."""

from collections.abc import Iterator

from benchmarks import projects
from benchmarks.bench import Bench
from benchmarks.measuring import median
from benchmarks.results import Comparison, Result
from benchmarks.workload import Log, check, opened

_STREAMS, _KEYS = 50, 10_000


def many_streams(bench: Bench) -> Iterator[Result]:
    ours, theirs = bench.project("streams", None), bench.project("stock", None, peer=True)
    for project, model in ((ours, projects.STREAM), (theirs, projects.GUARDED_MERGE)):
        for number in range(_STREAMS):
            project.add_model(f"m{number}", model)
        with opened(project.database) as connection:
            Log(_KEYS).create(connection)
        project.dbt("run")

    turns = [
        (ours.dbt("run"), theirs.dbt("run"), ours.tidemark("status"), ours.dbt("parse")) for _ in range(bench.repeats)
    ]
    for project in (ours, theirs):
        with opened(project.database) as connection:
            check(connection, *(f"main.m{number}" for number in range(_STREAMS)))
    idle, stock, status, start = map(median, zip(*turns, strict=True))
    yield Comparison(f"`dbt run` of {_STREAMS} streams, nothing new", "As many guarded merges", 1.1, idle, stock)
    yield Comparison(f"`tidemark status` of {_STREAMS} streams", "dbt's start-up, as `dbt parse`", 2, status, start)
