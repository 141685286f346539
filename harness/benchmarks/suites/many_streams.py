"""A project of many small streams, where the fixed cost of a run is all that counts."""

from collections.abc import Iterator

from benchmarks import projects
from benchmarks.bench import Bench
from benchmarks.measuring import median
from benchmarks.projects import OWN_BIN, DbtProject
from benchmarks.results import Comparison, Result
from benchmarks.slow_link import slow_link
from benchmarks.workload import Log, check, opened

_STREAMS, _KEYS, _CHANGES, _DELAY = 50, 10_000, 100, 0.1
_TABLES = [f"main.m{number}" for number in range(_STREAMS)]


def many_streams(bench: Bench) -> Iterator[Result]:
    ours, theirs = bench.project("streams", None), bench.project("stock", None, peer=True)
    for project, model in ((ours, projects.STREAM), (theirs, projects.GUARDED_MERGE)):
        with opened(project.database) as connection:
            Log(_KEYS).create(connection)
        _build_many(project, model)

    turns = [
        (ours.dbt("run"), theirs.dbt("run"), ours.tidemark("status"), ours.dbt("parse")) for _ in range(bench.repeats)
    ]
    for project in (ours, theirs):
        with opened(project.database) as connection:
            check(connection, *_TABLES)
    idle, stock, status, start = map(median, zip(*turns, strict=True))
    yield Comparison(f"`dbt run` of {_STREAMS} streams, nothing new", "As many guarded merges", 1.15, idle, stock)
    yield Comparison(f"`tidemark status` of {_STREAMS} streams", "dbt's start-up, as `dbt parse`", 2, status, start)


def distant_postgres(bench: Bench) -> Iterator[Result]:
    from support.engines import Postgres
    from support.postgres import find_binaries, running_server

    both = {
        bench.project("streams", None): projects.STREAM,
        DbtProject(bench.scratch / "stock", None, tools=OWN_BIN): projects.ANTI_JOINED_MERGE,
    }
    with running_server(find_binaries()) as server, slow_link(server.port, _DELAY) as slow_port:
        sources = {project: (Postgres(server), Log(_KEYS)) for project in both}
        for project, (engine, log) in sources.items():
            with engine.cursor() as cursor:
                log.create(cursor)
                cursor.execute("create index on raw.changes (seq); analyze")
            project.connect_to(engine.profile())
            _build_many(project, both[project])
            project.connect_to(engine.profile() | {"port": slow_port})
            project.dbt("parse")

        turns = []
        for _ in range(bench.repeats):
            for engine, log in sources.values():
                with engine.cursor() as cursor:
                    log.add_batch(cursor, _CHANGES)
            turns.append([project.dbt("run") for project in both])
        for engine, _log in sources.values():
            with engine.cursor() as cursor:
                check(cursor, *_TABLES)

    ours, theirs = map(median, zip(*turns, strict=True))
    measure = f"{_STREAMS} streams with {_CHANGES} changes each, on PostgreSQL {_DELAY * 1000:.0f} ms away"
    yield Comparison(measure, "As many guarded merges", 1.5, ours, theirs)


def _build_many(project: DbtProject, model: str) -> None:
    for number in range(_STREAMS):
        project.add_model(f"m{number}", model)
    project.dbt("run")
