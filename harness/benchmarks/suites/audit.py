"""What the audit adds to a batch, and what a whole one costs."""

from collections.abc import Iterator

from benchmarks import projects
from benchmarks.bench import BATCH, LARGE, SMALL, Bench
from benchmarks.measuring import Cost, median
from benchmarks.results import Comparison, Finding, Result
from benchmarks.workload import Log, check, opened

_LATE = 10
_BY_EVERY_RUN = projects.STREAM.replace("'deleted'}", "'deleted', 'audit': '0 seconds'}")
_UNAUDITED = projects.STREAM.replace("'deleted'}", "'deleted', 'audit': false}")


class _Stream:
    def __init__(self, bench: Bench, name: str, model: str, keys: int) -> None:
        self.project, self.log = bench.project(f"{name}_{keys}", model), Log(bench.scaled(keys))
        with opened(self.project.database) as connection:
            self.log.create(connection)
        self.project.dbt("run")

    def sql(self, statement: str) -> list[tuple[int, ...]]:
        with opened(self.project.database) as connection:
            return list(connection.execute(statement).fetchall())

    def take(self, rows: int, is_hourly: bool) -> Cost:
        if is_hourly:
            self.sql("update main.accounts__batches set recorded_at = recorded_at - interval 1 hour")
        with opened(self.project.database) as connection:
            self.log.add_batch(connection, rows)
        return self.project.model_time()


def audit(bench: Bench) -> Iterator[Result]:
    for keys in (SMALL, LARGE):
        size = f"{keys // 1_000_000}M keys"
        audited, unaudited = _Stream(bench, "on", projects.STREAM, keys), _Stream(bench, "off", _UNAUDITED, keys)
        for is_hourly, when in [(False, "in the hour of the first load"), (True, "an hour after the last")]:
            turns = [
                [stream.take(bench.scaled(BATCH), is_hourly) for stream in (audited, unaudited)]
                for _ in range(bench.repeats)
            ]
            with_it, without = (median(list(costs)) for costs in zip(*turns, strict=True))
            yield Comparison(f"The model's own time for a batch {when}, {size}", "no audit", 1.1, with_it, without)

    audited.project.add_model("accounts", _BY_EVERY_RUN)
    audited.project.dbt("run")
    audited.sql(f"insert into raw.changes select * replace (-id as id) from raw.changes where seq <= {_LATE}")
    audited.sql("update raw.changes set seq = -seq where id < 0")
    whole = audited.project.dbt("run")
    yield Comparison(f"A whole audit, {size}", "`reconcile`", 1.0, whole, audited.project.tidemark("reconcile"))

    ((read, late),) = audited.sql("select rows_read, rows_late from main.accounts__batches order by batch desc limit 1")
    yield Finding(f"Only the late rows are judged, {size}", f"{read} rows read, {late} late", read == late == _LATE)
    with opened(audited.project.database) as connection:
        check(connection, "main.accounts")
