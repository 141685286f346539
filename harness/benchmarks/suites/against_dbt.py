"""The package under plain dbt, against the same job written by hand."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from benchmarks import projects
from benchmarks.bench import BATCH, LARGE, SMALL, Bench, copied
from benchmarks.contenders import Contender, in_turn
from benchmarks.environments import dbt_2_tools
from benchmarks.measuring import Cost, median
from benchmarks.projects import DbtProject
from benchmarks.results import Comparison, Finding, Result
from benchmarks.workload import Log, NarrowLog, check, opened

_OPEN_ROWS = "(from main.history where dbt_valid_to is null)"


def small(bench: Bench) -> Iterator[Result]:
    project = bench.project("tidemark", projects.STREAM, projects.BITEMPORAL)
    stream = bench.contender(project, SMALL, "run")
    stream.load()
    yield from _against_merge(bench, project, stream, "2M keys", stream_target=1.1, history_target=0.9)


def large(bench: Bench) -> Iterator[Result]:
    project = bench.project("tidemark", projects.STREAM, projects.BITEMPORAL)
    project.use_duckdb(memory_limit="2GB")
    stream = bench.contender(project, LARGE, "run")
    load, batch = stream.load(), stream.take(bench.scaled(BATCH))
    yield Finding(
        "First load and a batch at 20M keys complete under a `memory_limit` of 2 GB",
        f"{load.cpu:.0f} s and {batch.cpu:.0f} s of CPU; the process peaks at {load.megabytes:,.0f} MB",
        is_met=True,  # A run that fails raises, and the table is checked below.
    )
    project.use_duckdb()
    yield from _against_merge(bench, project, stream, "20M keys", stream_target=0.5, history_target=0.5)

    smaller = bench.project("smaller", projects.STREAM)
    both = {
        "ours": replace(stream, refresh=project.model_time),
        "theirs": Contender(smaller.database, Log(bench.scaled(SMALL)), smaller.model_time),
    }
    both["theirs"].load()
    costs = in_turn(both, bench.repeats, bench.scaled(BATCH))
    yield Comparison("The model's own time, 20M keys", "2M keys", 2, costs["ours"], costs["theirs"])


def dbt_2(bench: Bench) -> Iterator[Result]:
    """Its merge takes no `merge_update_condition`."""
    both = {}
    for name, model in {"ours": projects.STREAM, "merge": projects.ANTI_JOINED_MERGE}.items():
        project = bench.project(name, model, peer=name == "merge")
        project.tools = dbt_2_tools(bench.work)
        with opened(project.database, is_for_dbt_2=True):
            pass
        both[name] = bench.contender(project, SMALL, "run")
        both[name].load()
    costs = in_turn(both, bench.repeats, bench.scaled(BATCH))
    yield Comparison("`dbt run` of a stream on dbt 2, 2M keys", "dbt's merge", None, costs["ours"], costs["merge"])


def narrow(bench: Bench) -> Iterator[Result]:
    yield _narrow_against_merge(bench, SMALL, "2M keys", target=1.15)


def narrow_large(bench: Bench) -> Iterator[Result]:
    yield _narrow_against_merge(bench, LARGE, "20M keys", target=0.8)


def _narrow_against_merge(bench: Bench, keys: int, size: str, target: float) -> Result:
    both = {}
    for name, model in {"ours": projects.STREAM, "merge": projects.GUARDED_MERGE}.items():
        project = bench.project(name, model, peer=name == "merge")
        both[name] = Contender(project.database, NarrowLog(bench.scaled(keys)), partial(project.dbt, "run"))
        both[name].load()
    costs = in_turn(both, bench.repeats, bench.scaled(BATCH))
    measure = f"`dbt run` of a narrow stream, {size}"
    return Comparison(measure, "dbt's guarded merge", target, costs["ours"], costs["merge"])


def _against_merge(
    bench: Bench, project: DbtProject, stream: Contender, size: str, stream_target: float, history_target: float
) -> Iterator[Result]:
    by_merge = bench.project("merge", projects.GUARDED_MERGE, projects.TIMESTAMP_SNAPSHOT, peer=True)
    merge = Contender(by_merge.database, Log(stream.log.keys), partial(by_merge.dbt, "run"))
    merge.load()
    while merge.log.day < stream.log.day:
        merge.take(bench.scaled(BATCH))
    replacing = copied(merge, bench.project("delete_insert", projects.GUARDED_DELETE_INSERT, peer=True))

    costs = in_turn({"ours": stream, "merge": merge, "replacing": replacing}, bench.repeats, bench.scaled(BATCH))
    label = f"`dbt run` of a stream, {size}"
    yield Comparison(label, "dbt's guarded merge", stream_target, costs["ours"], costs["merge"])
    yield Comparison(label, "dbt's guarded delete+insert", 1.25, costs["ours"], costs["replacing"])

    project.dbt("snapshot")
    by_merge.dbt("snapshot")
    with_history = {
        "ours": replace(
            stream, refresh=partial(project.dbt, "build"), results=("main.accounts", projects.OPEN_BELIEFS)
        ),
        "merge": replace(merge, refresh=partial(by_merge.dbt, "build"), results=("main.accounts", _OPEN_ROWS)),
    }
    costs = in_turn(with_history, bench.repeats, bench.scaled(BATCH))
    label = f"Stream and bitemporal snapshot, {size}"
    yield Comparison(label, "dbt's merge and snapshot", history_target, costs["ours"], costs["merge"], memory_target=1)


def extracts(bench: Bench) -> Iterator[Result]:
    runs = {
        "ours": (bench.project("extracts", projects.EXTRACTS), "run", "main.accounts"),
        "theirs": (bench.project("snapshot", None, projects.CHECK_SNAPSHOT, peer=True), "snapshot", _OPEN_ROWS),
    }
    costs: dict[str, list[Cost]] = {name: [] for name in runs}
    for copy in range(bench.repeats + 1):
        for name, (project, command, result) in runs.items():
            with opened(project.database) as connection:
                if copy == 0:
                    Log(bench.scaled(SMALL)).create(connection)
                connection.execute(f"""
                    update raw.changes set amount = amount + 1, updated_at = updated_at + interval {copy} day
                    where id % 100 = {copy}
                """)
            costs[name].append(project.dbt(command))
            with opened(project.database) as connection:
                check(connection, result)
    ours, theirs = (median(measured[1:]) for measured in costs.values())
    yield Comparison("A 2M-row extract, 1% changed", "`dbt snapshot`, check strategy", 1.0, ours, theirs)
