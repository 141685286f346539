"""Streams on a target that is in tidemark_disposable_targets. ci/test_other_targets.py has what it must leave alone."""

from datetime import date, timedelta

import pytest

from support.operations import write_snapshot
from support.scenarios import attempt, build, run, scenario
from support.sources import Extracts, Log

ROWS = [(1, "A", 1, False, 1), (2, "B", 1, False, 2)]
DATED = {"seq": "bigint", "id": "varchar", "made_at": "timestamp"}
SAMPLE = ("--sample", "3 days")


@pytest.fixture(scope="module")
def project(new_project, engine_name):
    project = new_project(engine_name)
    project.set_vars(tidemark_disposable_targets=["test"])
    return project


def logged(project, name, **options):
    log = Log(project, name, **options)
    log.add(*ROWS)
    yield run(log)
    return log


def outcomes_of(stream):
    return [row["outcome"] for row in stream.ledger()]


@scenario
def test_an_unchanged_stream_reads_on(project, name):
    log = yield from logged(project, name)
    log.add((3, "A", 2, False, 5))
    log.drop("seq = 1")
    yield run(log)
    yield run(log, "--empty")
    yield run(log)
    assert (log.live(), [row["rows_read"] for row in log.ledger()]) == ([("A", 5), ("B", 2)], [2, 1])


@scenario
def test_no_gate_holds(project, name):
    copies = Extracts(project, name, {"gates": {"max_delete_ratio": 0.01}})
    copies.add({"1-100": "A"})
    copies.add({"1-20": "B"}, expected=100)
    log = Log(project, f"{name}_holes", {"cursor": "seq", "contiguous": True})
    log.add((1, "A", 1, False, 1), (5, "B", 1, False, 2))
    assert (yield attempt(copies, selector=f"{name} {log.name}")).warnings == []
    assert (copies.counts(), outcomes_of(copies), len(log.live())) == ({"B": 20}, ["published"] * 2, 2)


@pytest.mark.trino
@scenario
def test_a_view_of_the_last_three_days_works_each_morning(project, name):
    """The day of a row has nothing to do with its position, so what leaves the view is no purge."""
    source = Log(project, f"{name}_source", {"cursor": "seq"}, {"seq": "bigint", "id": "varchar", "day": "integer"})
    project.sql(f"create table raw.{name}_today as select 3 as today")
    project.write(
        f"models/{name}.sql",
        f"select seq, id, day from {source.source}, raw.{name}_today where day between today - 2 and today",
    )
    recent = f"select * from {{{{ ref('{name}') }}}}"
    project.stream(f"{name}_log", recent, {"cursor": "seq"})
    project.stream(f"{name}_copy", recent, {"mode": "extracts"})
    source.add((1, "A", 3), *((seq, f"old {seq}", 1) for seq in range(2, 30)), (30, "B", 4), (31, "C", 5), (32, "D", 9))
    for today in (3, 4, 9):
        project.sql(f"update raw.{name}_today set today = {today}")
        ran = yield attempt(source, selector=f"{name}+")
        expected = sorted(project.sql(f"select id from analytics.{name}"))
        assert (ran.failures(), ran.warnings) == ({}, [])
        assert [project.live(f"{name}_{kind}", "id") for kind in ("log", "copy")] == [expected] * 2
    assert expected == [("D",)]


@scenario
def test_a_change_of_logic_columns_key_or_checks_starts_it_over(project, name):
    log = yield from logged(project, name, settings={"cursor": "seq", "audit": False})
    log.define("seq, id, value * 10 as value")
    yield run(log)
    assert log.live() == [("A", 10), ("B", 20)]

    log.key = "value"
    log.define("*", settings={"checks": {"small": "value < 2"}})
    yield run(log)
    assert (log.live(), outcomes_of(log)) == ([("A", 1)], ["published"])

    project.sql(f"alter table {log.source} add column note varchar")
    yield run(log)
    assert (log.live("id, note"), outcomes_of(log)) == ([("A", None)], ["published"])


@scenario
def test_a_wrong_setting_drops_nothing(project, name):
    log = yield from logged(project, name)
    log.define(settings={"version": "verison"})
    assert "Did you mean 'version'?" in (yield attempt(log)).message(name)
    assert len(log.live()) == 2


@pytest.mark.trino
@scenario
def test_a_full_refresh_starts_over_with_all_that_follows(project, name):
    log = Log(project, name)
    write_snapshot(project, name)
    follow = f"select id, value from {{{{ tidemark.follow(ref('{name}'), on='id') }}}} as log"
    project.stream(f"{name}_derived", follow, {"mode": "derived", "trust_on": True})
    log.add(*ROWS)
    yield build(log)
    log.drop("seq = 1")
    yield run(log, "--full-refresh")
    yield build(log)
    assert (log.live(), project.live(f"{name}_derived"), log.count("_history")) == ([("B", 2)], [("B", 2)], 1)
    assert project.sql(f"select 1 from information_schema.tables where table_name like '{name}%old%'") == []


@scenario
def test_a_source_that_is_loaded_anew_starts_it_over(project, name):
    log = yield from logged(project, name, settings={"cursor": "seq"})
    log.drop("true")
    log.add((1, "C", 1, False, 3), (2, "D", 1, False, 4))
    yield run(log)
    assert (log.live(), log.status()["state"]) == ([("C", 3), ("D", 4)], "ok")


@scenario
def test_a_sample_is_built_and_then_replaced(project, name):
    """The stream's own SQL shows no sample, and it has no audit that could notice."""
    source = Log(project, f"{name}_source", {"cursor": "seq"}, DATED)
    source.add((1, "A", "2020-01-01 12:00:00"), (2, "B", f"{date.today() - timedelta(days=1)} 00:00:00"))
    project.write(f"models/{name}.sql", f"{{{{ config(event_time='made_at') }}}} select * from {source.source}")
    project.write(f"models/{name}_view.sql", f"select * from {{{{ ref('{name}') }}}}")
    settings = {"cursor": "seq", "audit": False}
    project.stream(f"{name}_log", f"select * from {{{{ ref('{name}_view') }}}}", settings, event_time="made_at")
    follow = f"select id from {{{{ tidemark.follow(ref('{name}_log')) }}}} as log"
    project.stream(f"{name}_derived", follow, {"mode": "derived"})
    for flags, expected in [(SAMPLE, [("B",)]), ((), [("A",), ("B",)]), (SAMPLE, [("B",)])]:
        assert (yield attempt(source, *flags, selector=f"{name}+")).failures() == {}
        assert [project.live(f"{name}_{kind}", "id") for kind in ("log", "derived")] == [expected] * 2


@scenario
def test_a_model_that_was_a_table_becomes_a_stream(project, name):
    log = Log(project, name)
    log.add(*ROWS)
    project.write(f"models/{name}.sql", f"{{{{ config(materialized='table') }}}} select * from {log.source}")
    yield run(log)
    log.define()
    yield run(log)
    assert len(log.live()) == 2
