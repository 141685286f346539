"""A run checks and fits nothing while nothing has changed, and notices each thing that has."""

import shutil

import pytest

from support.environments import add_target, contents, keep_state, on_target
from support.faults import Forked, Pause
from support.planting import plant
from support.project import ROOT
from support.scenarios import attempt, run, scenario
from support.sources import CHANGE_COLUMNS, CHANGE_SETTINGS, Extracts, Log

FIRST, SECOND = (1, "A", 1, False, 1), (2, "B", 1, False, -2)


def statements(stream):
    return (stream.project.folder / f"target/run/user/models/{stream.name}.sql").read_text()


def was_settled(stream):
    return "Read the query that ran last" not in statements(stream)


def settled_log(project, name, **options):
    log = Log(project, name, **options)
    log.add(FIRST)
    yield run(log)
    assert not was_settled(log)
    yield run(log)
    assert was_settled(log)
    return log


@pytest.mark.trino
@scenario
def test_a_settled_stream_takes_a_batch_and_finds_a_late_row(project, name):
    log = yield from settled_log(project, name, settings=CHANGE_SETTINGS | {"checks": {"positive": "value > 0"}})
    log.add(SECOND, (4, "A", 2, False, 4))
    yield run(log)
    assert (was_settled(log), log.live(), log.count("__quarantine")) == (True, [("A", 4)], 1)
    log.add((3, "C", 1, False, 3), (5, "D", 1, False, 5))
    yield run(log)
    assert (was_settled(log), log.newest("rows_late", "rows_applied")) == (True, (1, 2))
    assert "value > 0" not in project.value(f"select query from analytics._{name}__query")


@scenario
def test_a_setting_is_noticed(project, name):
    log = yield from settled_log(project, name)
    log.add(SECOND, (3, "C", 1, False, 3))
    log.define(settings={"batch_size": 0})
    assert "batch_size is 0" in (yield attempt(log)).message(name)
    log.define(settings={"version": "seq"})
    assert "would be misread" in (yield attempt(log)).message(name)
    log.define(settings={"batch_size": 1})
    yield run(log)
    assert [row["rows_read"] for row in log.ledger()] == [1, 1, 1]


@scenario
def test_a_column_or_type_of_the_source_is_noticed(project, name):
    log = yield from settled_log(project, name, on_schema_change="append_new_columns")
    project.sql(f"alter table {log.source} alter column value set data type bigint")
    log.add((2, "B", 1, False, 2**40))
    yield run(log)
    project.sql(f"alter table {log.source} add column note varchar")
    log.add((3, "C", 1, False, 3, "new"))
    yield run(log)
    assert log.live("value, note") == [(1, None), (2**40, None), (3, "new")]
    yield run(log)
    assert was_settled(log)
    project.sql(f"alter table {log.source} rename column deleted to gone")
    assert "deleted is 'deleted', which its query does not return" in (yield attempt(log)).message(name)


@scenario
def test_a_dropped_table_is_noticed(project, name):
    log = yield from settled_log(project, name)
    for table in (name, f"{name}__quarantine", f"_{name}__audit", f"_{name}__query"):
        project.sql(f"drop table analytics.{table}")
        yield run(log)
        project.sql(f"select * from analytics.{table}")
    assert log.live() == [("A", 1)]
    project.sql(f"drop table {log.table}__journal")
    assert "__journal" in (message := (yield attempt(log)).message(name))
    assert "is missing" in message


@scenario
def test_an_altered_table_is_noticed(project, name):
    log = yield from settled_log(project, name)
    project.sql(f"alter table {log.table} drop column _tidemark_batch")
    assert "is not the stream's own table" in (yield attempt(log)).message(name)


@scenario
def test_what_was_kept_counts_only_under_its_seal(project, name):
    log = yield from settled_log(project, name)
    saved = f"analytics._{name}__query"
    assert project.value(f"""select count(*) from {saved} where query like '%"lookback": null%'""") == 1
    project.sql(f"""update {saved} set query = replace(query, '"lookback": null', '"batch_size": 1')""")
    log.add(SECOND, (3, "C", 1, False, 3))
    yield run(log)
    project.sql(f"update {saved} set transform_version = 'planted'")
    log.add((4, "D", 1, False, 4))
    yield run(log)
    assert not was_settled(log)
    assert [row["rows_read"] for row in log.ledger()] == [1, 2, 1]
    assert len({row["transform_version"] for row in log.ledger()}) == 1


@scenario
def test_the_audit_adds_no_call_to_an_idle_run(project, name):
    parted = Log(project, f"{name}_parted", CHANGE_SETTINGS | {"partition": "part"}, CHANGE_COLUMNS | {"part": "int"})
    parted.add((*FIRST, 0))
    listed = Extracts(project, f"{name}_listed")
    listed.add({"1-3": "a"})
    for _ in range(2):
        yield attempt(parted, selector=f"{name}_*")
    for stream in (parted, listed):
        assert "row_hash" in statements(stream)
        assert "See that the source still has what was read" not in statements(stream)


@pytest.mark.slow
def test_a_project_default_and_an_upgrade_are_noticed(new_project, engine_name):
    project = new_project(engine_name)
    package = project.folder / "dbt_packages/tidemark"
    package.unlink()
    shutil.copytree(ROOT / "macros", package / "macros")
    shutil.copy(ROOT / "dbt_project.yml", package)
    log = Log(project, "readings")
    log.feed(FIRST)

    defaults = {"tidemark_defaults": {"ignore_changes": "absent"}}
    project.write("dbt_project.yml", {"name": "user", "profile": "user", "vars": defaults})
    assert "The value comes from tidemark_defaults" in log.error()
    project.write("dbt_project.yml", {"name": "user", "profile": "user"})
    log.run()
    assert was_settled(log)

    plant(package / "macros", "'default': 0, 'modes': []", "'default': 0, 'modes': ['changes']")
    log.define()
    assert "HELD stale" in log.feed((2, "A", 0, False, 0)).message("readings")


@pytest.mark.slow
def test_a_second_clone_is_noticed(new_project, engine_name):
    project = new_project(engine_name)
    log = Log(project, "readings")
    add_target(project, "ci", schema="ci")
    log.feed(FIRST)
    state, ci = keep_state(project), on_target(project, "ci")
    for row in (SECOND, (3, "C", 1, False, 3)):
        ci.dbt("clone", "--state", state, "--full-refresh")
        before = contents(project)
        log.add(row)
        ci.dbt("run")
        ci.dbt("run")
        assert was_settled(log)
        assert contents(project) == before
    assert project.sql("select rows_read from ci.readings__batches order by batch") == [(1,), (2,)]


@pytest.mark.slow
def test_an_erasure_between_two_batches_is_noticed(new_project, postgres_server):
    project = new_project("postgres")
    log = Log(project, "readings", CHANGE_SETTINGS | {"batch_size": 1})
    log.feed(FIRST)
    log.add(SECOND, (3, "A", 2, False, 3))
    locks = []

    def is_second_lock(sql):
        locks.extend([sql] if "pg_advisory_xact_lock" in sql else [])
        return len(locks) == 2

    pause = Pause(is_second_lock)
    running = Forked(log.run, pause)
    try:
        pause.wait()
        log.call("erase", keys=["A"])
    finally:
        pause.resume()
    assert running.error() is None
    assert (log.live(), log.newest("rows_erased")) == ([("B", -2)], 1)
