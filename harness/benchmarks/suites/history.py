"""A first snapshot of a stream that has had many batches."""

from collections.abc import Iterator

from benchmarks import projects
from benchmarks.bench import Bench
from benchmarks.measuring import Cost, median
from benchmarks.results import Comparison, Result
from benchmarks.workload import Log, check, opened

_KEYS, _BATCHES = 2000, 60


def first_snapshot(bench: Bench) -> Iterator[Result]:
    """Each batch has a new version of every key."""
    keys = bench.scaled(_KEYS)
    model = projects.STREAM.replace("'deleted'}", f"'deleted', 'batch_size': {keys}}}")
    project, log = bench.project("history", model, projects.BITEMPORAL), Log(keys)
    with opened(project.database) as connection:
        log.create(connection)

    def snapshot() -> Cost:
        with opened(project.database) as connection:
            connection.execute("drop table if exists main.history")
        return project.model_time("history", command="snapshot")

    costs = []
    for batches in (_BATCHES, 2 * _BATCHES):
        with opened(project.database) as connection:
            while log.day < batches - 1:
                log.renew_all(connection)
        project.dbt("run")
        costs.append(median([snapshot() for _ in range(bench.repeats)]))
        with opened(project.database) as connection:
            check(connection, projects.OPEN_BELIEFS)
    yield Comparison(f"A first snapshot after {2 * _BATCHES} batches", f"After {_BATCHES}", 2.2, costs[1], costs[0])
