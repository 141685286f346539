"""Extracts that speak for a part of the table."""

import pytest

from support.scenarios import attempt, run, scenario
from support.sources import Extracts

pytestmark = pytest.mark.trino


def by_tenant(project, name, shape="numbered", **settings):
    """A row's `value` is its tenant and its amount, such as "a:1"."""
    extracts = Extracts(project, name, {"scope": "tenant"} | settings, shape)
    extracts.columns = "extract_id, id, nullif(substr(value, 1, 1), '-') as tenant, value, published_at"
    extracts.define(extracts.columns)
    return extracts


def agrees(extracts, uncovered=0):
    report = extracts.reconcile()
    return (report["samples"], report["books"], report["uncovered"]) == ([], [], uncovered)


@scenario
def test_an_extract_deletes_only_within_its_scope(project, name):
    extracts = by_tenant(project, name, published_at="published_at")
    extracts.add({"1-4": "a:1", "21-24": "-:1"}, "2026-08-05")
    extracts.add({"11-14": "b:1"}, "2026-08-01")
    extracts.add({"1-3": "a:2"}, "2026-08-06")
    extracts.add({"21-23": "-:1"}, "2026-08-06")
    yield run(extracts)
    assert (extracts.counts(), agrees(extracts)) == ({"a:2": 3, "b:1": 4, "-:1": 3}, True)
    project.sql(f"update {extracts.table} set value = 'b:9' where id = 11")
    assert extracts.reconcile()["different"] == 1


@scenario
def test_a_key_moves_in_one_update_and_a_rebuild_covers_every_scope(project, name):
    extracts = by_tenant(project, name)
    extracts.add({"1-4": "a:1"})
    extracts.add({"4-8": "b:1"})
    yield run(extracts)
    assert (extracts.newest("inserts", "updates", "deletes"), agrees(extracts)) == ((4, 1, 0), True)
    extracts.add({"5-8": "b:1"})
    yield run(extracts)
    assert (extracts.counts(), agrees(extracts)) == ({"a:1": 3, "b:1": 4}, True)
    extracts.define(extracts.columns.replace(", value,", ", upper(value) as value,"))
    yield run(extracts, "--full-refresh")
    assert (extracts.counts(), agrees(extracts)) == ({"A:1": 3, "B:1": 4}, True)


@scenario
def test_a_manifest_shows_an_emptied_scope(project, name):
    extracts = by_tenant(project, name, "listed", gates={"min_row_ratio": False, "max_delete_ratio": False})
    project.sql(f"alter table {extracts.source}_manifest add column tenant varchar")
    for ranges, listed in [({"1-2": "a:1", "3-5": "b:1"}, {"a": 2, "b": 3}), ({}, {"a": 0})]:
        extracts.add(ranges, listed=False)
        rows = [(extracts.copies, "2026-08-01", count, None, tenant) for tenant, count in listed.items()]
        project.insert(f"{extracts.source}_manifest", rows)
    yield run(extracts)
    assert (extracts.counts(), agrees(extracts)) == ({"b:1": 3}, True)


@scenario
def test_a_hold_waits_for_a_person_and_keeps_its_scope(project, name):
    extracts = by_tenant(project, name)
    extracts.add({"1-20": "a:1", "101-900": "b:1"})
    extracts.add({"1-5": "a:1"})
    extracts.add({"101-900": "b:2"})
    assert "HELD truncated: 5 keys against 20 live rows" in (yield run(extracts)).message(name)
    project.sql(f"delete from {extracts.source} where extract_id = 2")
    yield run(extracts)
    assert (extracts.counts(), len(extracts.ledger())) == ({"a:1": 20, "b:1": 800}, 2)
    extracts.call("resolve", decision="accept")
    yield run(extracts)
    assert (extracts.counts(), extracts.reconcile()["books"]) == ({"a:1": 5, "b:2": 800}, [])
    extracts.call("retract", batch=extracts.newest("batch"))
    assert extracts.counts() == {"a:1": 5, "b:1": 800}
    extracts.call("resolve", decision="accept")
    assert extracts.counts() == {"a:1": 5, "b:2": 800}


@scenario
def test_an_overwritten_window_keeps_what_rolls_off(project, name):
    extracts = by_tenant(project, name, "overwritten")
    extracts.define(extracts.columns.removeprefix("extract_id, "))
    for ranges in [{"1-4": "a:1", "5-8": "b:1"}, {"5-7": "b:1", "9-9": "c:1"}]:
        extracts.add(ranges)
        yield run(extracts)
    assert (extracts.counts(), agrees(extracts, uncovered=4)) == ({"a:1": 4, "b:1": 3, "c:1": 1}, True)
    assert "4 rows in scopes that the source no longer has" in (yield run(extracts, "--full-refresh")).warnings[0]


@scenario
def test_a_scope_that_cannot_work_is_refused(project, name):
    extracts = by_tenant(project, name, scope=["tennant", "extract_id"])
    message = (yield attempt(extracts)).message(name)
    assert "Did you mean 'tenant'?" in message
    assert "scope has 'extract_id', whose changes are not stored" in message
