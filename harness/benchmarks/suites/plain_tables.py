"""A sum by day over a plain table that gets late rows. Each figure is the model's own time."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from benchmarks.bench import Bench
from benchmarks.measuring import median
from benchmarks.projects import DbtProject
from benchmarks.results import Comparison, Finding, Result
from benchmarks.workload import opened

_ROWS, _DAYS, _LATE_ROWS_A_DAY = 50_000_000, 365, 1000
_DAYS_LATE = (1, 9, 40, 150, 300)
_SOURCES = "sources: [{name: raw, tables: [{name: sales, config: {event_time: sold_at}}]}]"
_TOTALS = """
select cast(sold_at as date) as sold_on, count(*) as sales, sum(amount) as total
from {sales} where {condition} group by 1
"""
_SALES = "{{ source('raw', 'sales') }}"
_CHANGED = """{{ tidemark.in_changed_groups(
    source('raw', 'sales'), {'sold_on': 'cast(sold_at as date)'}, cursor='loaded_at'
) }}"""
_MICROBATCH = """{{{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='sold_on',
    batch_size='day', begin='{begin}') }}}}"""


class _Sales:
    """A year of sales up to today, since microbatch goes by the clock."""

    def __init__(self, project: DbtProject, rows: int) -> None:
        self.project, self.rows = project, rows
        self.today = datetime.now(UTC).date()
        first = self.today - timedelta(days=_DAYS)
        every_row = _TOTALS.format(sales=_SALES, condition="true")
        (project.folder / "models" / "sources.yml").write_text(_SOURCES)
        project.add_model("rebuilt", "{{ config(materialized='table') }}" + every_row)
        project.add_model("microbatch", _MICROBATCH.format(begin=first) + every_row)
        project.add_model(
            "followed", "{{ config(materialized='incremental') }}" + _TOTALS.format(sales=_SALES, condition=_CHANGED)
        )
        with opened(project.database) as connection:
            connection.execute(f"""
                create schema raw;
                create table raw.sales as
                select
                    id, timestamp '{first}' + to_seconds(id * {_DAYS * 86400} // {rows}) as sold_at,
                    cast(id * 31 % 100000 / 100 as decimal(12, 2)) as amount, sold_at as loaded_at
                from range({rows}) as ids (id);
                -- What a first build of 365 batches would leave.
                create table main.microbatch as {_TOTALS.format(sales="raw.sales", condition="true")}
            """)
        project.tidemark("prove")
        project.dbt("run", "--select", "followed")

    def add_late_rows(self, turn: int) -> None:
        with opened(self.project.database) as connection:
            for days in _DAYS_LATE:
                connection.execute(f"""
                    insert into raw.sales
                    select id, date '{self.today}' - {days}, 1, timestamp '{self.today}' + to_minutes({turn})
                    from range({self.rows}, {self.rows + _LATE_ROWS_A_DAY}) as ids (id)
                """)
                self.rows += _LATE_ROWS_A_DAY

    def missed_by(self, model: str) -> int:
        with opened(self.project.database) as connection:
            return self.rows - int(connection.execute(f"select sum(sales) from main.{model}").fetchall()[0][0])

    def check(self) -> None:
        with opened(self.project.database) as connection:
            ours, theirs = (
                connection.execute(f"select * from main.{model} order by 1").fetchall()
                for model in ("followed", "rebuilt")
            )
        if ours != theirs:
            raise AssertionError("the sums by day differ from those of the table")


def plain_tables(bench: Bench) -> Iterator[Result]:
    project = bench.project("sales", None)
    sales, turns = _Sales(project, bench.scaled(_ROWS)), []
    for turn in range(bench.repeats):
        sales.add_late_rows(turn)
        turns.append([project.model_time(model) for model in ("followed", "rebuilt", "microbatch")])
    sales.check()
    ours, table, microbatch = map(median, zip(*turns, strict=True))
    measure = "A sum by day over 50M plain rows, late rows in 5 of 365 days, own time"
    yield Comparison(measure, "Rebuilding it as a table", 0.15, ours, table)
    yield Comparison(measure, "dbt's microbatch", None, ours, microbatch)
    late, missed = bench.repeats * len(_DAYS_LATE) * _LATE_ROWS_A_DAY, sales.missed_by("followed")
    found = f"{missed:,} of {late:,}. Microbatch misses {sales.missed_by('microbatch'):,}: all before its lookback"
    yield Finding("Late rows that the sum by day misses", found, missed == 0)
