"""Streams with as many columns as PostgreSQL allows, through every operation."""

import pytest

from support.operations import write_snapshot
from support.scenarios import attempt, build, prove, run, scenario
from support.sources import CHANGE_SETTINGS, Extracts, Log
from support.subscribers import events_of, held

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("engine_name", ["postgres"], indirect=True, scope="module")]

LIMIT = 1000
NOW = "0 seconds"


def copies(sql, count, prefix="c"):
    return ", ".join(f"{sql} as {prefix}{number}" for number in range(count))


def wide_log(project, name, sql="value", settings=None, **config):
    """Each column but the log's own five is `sql`."""
    log = Log(project, name, CHANGE_SETTINGS | (settings or {}), **config)
    log.columns = f"*, {copies(sql, LIMIT - 5)}"
    log.define(log.columns)
    return log


@scenario
def test_a_wider_stream_is_refused_before_anything_is_stored(project, name):
    log = Log(project, name)
    log.define(f"*, {copies('value', LIMIT - 4)}")
    message = (yield attempt(log)).message(name)
    assert f"returns {LIMIT + 1:,} columns, and the limit on this engine is {LIMIT:,}" in message
    assert project.sql(f"select 1 from information_schema.tables where table_name like '{name}__journal'") == []


@scenario
def test_a_log_with_its_history_and_a_derived_stream(project, name):
    """A float is compared in two ways, so it doubles each list once more."""
    log = wide_log(project, name, "cast(value as real)", {"lookback": 10})
    write_snapshot(project, name)
    query = f"select * from {{{{ tidemark.follow(ref('{name}'), on='id') }}}} as followed"
    project.stream(f"{name}_copy", query, {"mode": "derived"})
    log.add((1, "a", 1, False, 1), (2, "b", 1, False, 2), (3, "c", 1, False, 3))
    yield prove(log)
    yield build(log)
    log.add((4, "a", 2, False, 4), (5, "a", 2, False, 4), (6, "b", 1, False, 9), (7, "c", 2, True, 3))
    yield build(log)
    assert log.live("id, c900") == project.live(f"{name}_copy", "id, c900") == [("a", 4), ("b", 2)]
    assert log.newest("rows_applied", "rows_quarantined") == (2, 1)
    assert log.count("_history", "dbt_valid_to is null and _tidemark_valid_to is null and c900 = 4") == 1

    shown = project.call("_batch_report", name=name)
    assert (shown["changes"]["updates"], shown["changes"]["deletes"], shown["changes"]["columns"]["c900"]) == (1, 1, 1)
    (update, delete) = shown["changes"]["samples"]
    assert (float(update["before"]["c900"]), float(update["after"]["c900"]), delete["after"]) == (1, 4, None)
    assert "c900" in shown["quarantine"]["conflicting_columns"]
    assert len(project.call("_trace_report", name=name, key=["a"])["revisions"]) == 2
    assert held(events_of(project, name), ("id", "c900")) == [("a", 4), ("b", 2)]
    assert log.reconcile()["ok"]
    assert project.call("_reconciliation_report", name=f"{name}_copy")["ok"]

    log.call("replay")
    log.call("retract", batch=log.batch(2))
    log.call("resolve", decision="accept")
    log.call("erase", keys=["b"])
    assert log.live("id, c900") == project.live(f"{name}_copy", "id, c900") == [("a", 4)]
    log.define(log.columns.replace("cast(value as real) as c900", "cast(-value as real) as c900"))
    yield run(log, "--full-refresh")
    assert log.live("id, c900") == [("a", -4)]


@scenario
def test_a_log_whose_every_column_may_be_unsent(project, name):
    log = wide_log(
        project, name, "cast(case value when 0 then '?' when 1 then 'x' end as varchar)", {"unavailable": "?"}
    )
    write_snapshot(project, name)
    log.add((1, "a", 1, False, 1), (2, "b", 1, False, 2))
    yield build(log)
    log.add((3, "a", 2, False, 0), (4, "b", 2, False, 0), (5, "c", 1, False, 0), (6, "a", 3, False, 0))
    yield build(log)
    live = [("a", 3, "x"), ("b", 2, None)]
    assert (log.live("id, version, c900"), log.newest("rows_quarantined")) == (live, 1)
    assert held(events_of(project, name), ("id", "version", "c900")) == live
    assert log.reconcile()["ok"]

    log.call("prune", before=NOW)
    assert log.count("__journal", "id = 'a'") == 2
    log.call("erase", keys=["b"])
    log.define(log.columns, settings={"version": "seq"})
    log.call("migrate")
    assert log.live("id, version, c900") == live[:1]


@scenario
def test_extracts_that_are_held_and_decided(project, name):
    extracts = Extracts(project, name, {"unavailable": "?"})
    columns = f"*, {copies('value', LIMIT - 4)}"
    extracts.define(columns)
    for ranges in ({"1-12": "a"}, {"1-11": "b", "12-12": "?"}, {"1-12": "a"}):
        extracts.add(ranges)
    yield build(extracts)
    assert extracts.newest("outcome", "reason") == ("held", "restated")
    assert project.call("_batch_report", name=name)["changes"]["columns"]["c900"] == 11
    extracts.call("resolve", decision="accept")
    assert (extracts.count(where="c900 = 'a'"), extracts.reconcile()["ok"]) == (12, True)

    extracts.define(columns.replace("value as c900", "upper(value) as c900"))
    (report,) = project.report("diff", name)["streams"]
    assert (report["changed"], report["columns"]) == (12, {"c900": 12})


@scenario
def test_columns_that_come_and_go(project, name):
    """PostgreSQL counts a dropped column towards a table's 1,600, and the journal keeps every column."""
    log = Log(project, name, on_schema_change="sync_all_columns")
    wide = f"*, {copies('value', 900)}"
    for turn, columns in enumerate([wide, "*", wide], 1):
        log.define(columns)
        log.add((turn, str(turn), 1, False, turn))
        yield build(log)
    assert log.live("id, c899") == [("1", 1), ("2", None), ("3", 3)]
    log.define(f"*, {copies('value', 900, 'd')}")
    assert "With 900 more it would pass the limit of 1,580" in (yield attempt(log)).message(name)
    assert log.live("id, c899") == [("1", 1), ("2", None), ("3", 3)]
