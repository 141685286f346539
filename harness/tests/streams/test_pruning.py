"""Pruning: the table and all answers from the horizon on stay as they were."""

import pytest

from support.operations import write_snapshot
from support.scenarios import attempt, build, run, scenario
from support.sources import CHANGE_COLUMNS, CHANGE_SETTINGS, SIGNED, Extracts, Log
from tidemark._errors import TidemarkError

pytestmark = pytest.mark.trino

NOW = "0 seconds"


def versions(log, suffix="__journal"):
    return sorted(log.project.sql(f"select id, version from {log.table}{suffix}"))


@scenario
def test_each_key_keeps_its_floor_and_what_lies_below_does_not_come_back(project, name):
    log = Log(project, name, CHANGE_SETTINGS | {"checks": {"positive": "value > 0"}})
    write_snapshot(project, name)
    log.add((1, "a", 2, False, 1), (2, "b", 1, False, 1), (3, "c", 1, False, -1), (4, "d", 1, False, -1))
    yield build(log)
    log.add((5, "a", 3, False, 2), (6, "b", 2, True, None), (7, "c", 2, False, 2))
    yield run(log)
    with pytest.raises(TidemarkError, match=f"{name}_history has not reached batch {log.batch(2)}. Run it first"):
        log.call("prune", before=NOW)
    log.add((8, "a", 4, False, 3))
    yield build(log)

    table, horizon = project.sql(f"select * from {log.states} order by id"), log.newest("recorded_at")
    dry = log.call("prune", before=str(horizon), dry_run=True)
    assert log.call("prune", before=str(horizon))["removed"] == dry["removed"]
    assert project.sql(f"select * from {log.states} order by id") == table
    assert versions(log) == [("a", 3), ("a", 4), ("b", 2), ("c", 2)]
    assert versions(log, "__quarantine") == [("d", 1)]
    assert set(versions(log, "_history")) == set(versions(log))
    with pytest.raises(TidemarkError, match=f"pruned up to batch {log.batch(2)}.* cannot be retracted"):
        log.call("retract", batch=log.batch(2))
    for past in (f"at_batch(ref('{name}'), {log.batch(1)})", f"""as_of(ref('{name}_history'), "date '2020-01-01'")"""):
        project.write(f"models/then_{name}.sql", f"select * from {{{{ tidemark.{past} }}}} as past")
        assert "no longer known" in (yield attempt(log, selector=f"then_{name}")).message(f"then_{name}")
    project.write(f"models/then_{name}.sql", "select 1 as n")

    log.add((9, "a", 1, False, 9), (10, "e", 1, False, 5), (11, "b", 1, False, 1))
    yield build(log)
    assert log.newest("rows_applied", "rows_stale", "rows_duplicate") == (1, 0, 2)
    assert (yield run(log)).message(name).startswith("UP TO DATE")
    log.call("retract", batch=log.batch(3))
    yield build(log, "--full-refresh")
    assert (log.live(), log.newest("rows_applied")) == ([("a", 2), ("c", 2), ("e", 5)], 0)
    assert log.reconcile()["ok"]

    log.drop("seq in (5, 8)")
    yield build(log, "--full-refresh")
    assert log.live()[0] == ("a", 1)


@scenario
def test_a_value_that_was_sent_long_ago_is_kept(project, name):
    columns = CHANGE_COLUMNS | {"body": "varchar", "tags": "varchar"}
    log = Log(project, name, CHANGE_SETTINGS | {"unavailable": "?"}, columns)
    sent = [("old", "old"), ("body", "x"), ("?", "?"), ("?", "y"), ("?", "tags"), ("?", "?"), ("?", "?")]
    log.add(*[(n, "a", n, False, n, *values) for n, values in enumerate(sent, 1)])
    yield run(log)
    log.call("prune", before=NOW)
    assert versions(log) == [("a", 2), ("a", 5), ("a", 7)]
    log.add((8, "a", 8, False, 8, "?", "?"))
    yield run(log)
    assert (log.live("value, body, tags"), log.reconcile()["ok"]) == ([(8, "body", "tags")], True)


@scenario
def test_keep_history_prunes_as_far_as_its_followers_have_got(project, name):
    log = Log(project, name, CHANGE_SETTINGS | {"keep_history": NOW})
    query = f"select id, value from {{{{ tidemark.follow(ref('{name}'), on='id') }}}} as followed"
    project.stream(f"{name}_copy", query, {"mode": "derived", "keep_history": NOW, "trust_on": True})
    log.add((1, "a", 1, False, 1), (2, "b", 1, False, 1))
    yield build(log)
    log.add((3, "a", 2, False, 2))
    yield run(log)
    assert versions(log) == [("a", 1), ("a", 2), ("b", 1)]
    yield build(log)
    yield build(log)
    assert (versions(log), log.count("_copy__journal")) == ([("a", 2), ("b", 1)], 2)
    assert [row["rows_read"] for row in project.ledger(f"{name}_copy") if row["rows_read"]] == [2, 1]
    rows = len(log.ledger())
    yield build(log)
    assert len(log.ledger()) == rows


@scenario
def test_extracts_keep_what_the_gate_and_the_hold_need(project, name):
    copies = Extracts(project, name)
    for day, ranges in [("01-01", {"1-4": "a"}), ("01-02", {"1-1": "a"}), ("01-03", {"1-4": "b"})]:
        copies.add(ranges, extracted_at=f"2025-{day}")
    copies.add({"1-4": "c"}, extracted_at="2026-06-01")
    copies.add({"1-1": "c"}, extracted_at="2026-06-02")
    yield run(copies)
    with pytest.raises(TidemarkError, match=f"max_reversal_ratio looks back .* to batch {copies.batch(4)}"):
        copies.call("prune", before=NOW)
    with pytest.raises(TidemarkError, match='"soon" is not a value of before'):
        copies.call("prune", before="soon")
    copies.call("prune", before=str(copies.ledger()[3]["recorded_at"]))
    assert (copies.count("__journal"), copies.count("__quarantine"), copies.counts()) == (8, 1, {"c": 4})
    assert (copies.status()["state"], copies.reconcile()["ok"]) == ("held", True)


def land_days(project, name, *days):
    files = [project.write(f"{name}-2026-08-0{day}.csv", f"id,value\n1,{day}\n2,{day}\n") for day in days]
    project.write(f"models/{name}.yml", {"sources": [{"name": name, "schema": "landed", "tables": [{"name": name}]}]})
    return project.tidemark("land", "--into", f"landed.{name}", *files)


def loads(project, name):
    return [load for (load,) in project.sql(f"select distinct _tidemark_load from landed.{name} order by 1")]


@scenario
def test_landed_loads_go_only_when_their_table_is_pruned(project, name):
    land_days(project, name, 1, 2, 3)
    settings = {"mode": "extracts", "cursor": "_tidemark_load", "gates": {"max_reversal_ratio": False}}
    query = f"select * from {{{{ source('{name}', '{name}') }}}}"
    project.stream(f"{name}_a", query, settings | {"keep_history": NOW})
    for _ in range(2):
        assert (yield attempt(None, selector=f"{name}_a")).failures() == {}
    project.call("prune", stream=f"{name}_a", before=NOW, **SIGNED)
    assert loads(project, name) == [1, 2, 3]

    land_days(project, name, 4, 5)
    with pytest.raises(TidemarkError, match=f"{name}_a has not read load 4. Run it first"):
        project.call("prune", stream=f"landed.{name}", before=NOW, **SIGNED)
    yield attempt(None, selector=f"{name}_a")
    assert project.call("prune", stream=f"landed.{name}", before=NOW, dry_run=True, **SIGNED)["floor"] == 5
    assert loads(project, name) == [1, 2, 3, 4, 5]
    pruned = project.call("prune", stream=f"landed.{name}", before=NOW, **SIGNED)
    assert (pruned["removed"], loads(project, name)) == ({f"landed.{name}": 8}, [5])

    assert land_days(project, name, 1, 2, 3, 6).output.count("skipped") == 3
    assert (yield attempt(None, "--full-refresh", selector=f"{name}_a")).failures() == {}
    assert project.live(f"{name}_a") == [("1", "6"), ("2", "6")]


@scenario
def test_a_stream_that_never_read_a_pruned_load_is_held(project, name):
    def define(reader):
        manifest = f", manifest=source('{name}_listed', '{name}__loads')" if reader == "listed" else ""
        window = f"tidemark.in_window({readers[reader]['cursor']!r}{manifest})"
        query = f"select * from {{{{ source('{name}', '{name}') }}}} where {{{{ {window} }}}}"
        project.stream(f"{name}_{reader}", query, readers[reader])

    def states():
        reports = {reader: project.call("_status_report", name=f"{name}_{reader}") for reader in readers}
        return {reader: (report["state"], report["reason"]) for reader, report in reports.items()}

    readers = {
        "behind": {"cursor": ["_tidemark_load", "_tidemark_line"]},
        "valued": {"cursor": "value"},
        "new": {"cursor": "_tidemark_load"},
        "listed": {"cursor": "_tidemark_load", "mode": "extracts"},
    }
    everyone = f"{name}_behind {name}_valued {name}_new {name}_listed"
    land_days(project, name, 1)
    listed = {"name": f"{name}_listed", "schema": "landed", "tables": [{"name": f"{name}__loads"}]}
    project.write(f"models/{name}_listed.yml", {"sources": [listed]})
    for reader in ("behind", "valued"):
        define(reader)
    yield attempt(None, selector=f"{name}_behind {name}_valued")

    # Pruned from a project that does not know these streams, as another target does not.
    for reader in ("behind", "valued"):
        project.write(f"models/{name}_{reader}.sql", "{{ config(enabled=false) }} select 1")
    land_days(project, name, 2, 3)
    project.call("prune", stream=f"landed.{name}", before=NOW, **SIGNED)
    for reader in readers:
        define(reader)
    held = yield attempt(None, selector=everyone)
    assert states() == dict.fromkeys(readers, ("held", "gap"))
    refused = (yield attempt(None, "--full-refresh", selector=everyone)).failures()
    assert sorted(refused) == [f"{name}_behind", f"{name}_valued"]
    assert [reason for _, reason in states().values()] == ["gap"] * 4
    assert f"load 2 of landed.{name} was pruned and never read" in held.message(f"{name}_behind")
    assert f"loads 1 to 2 of landed.{name} were pruned" in held.message(f"{name}_new")

    for reader in readers:
        project.call("resolve", stream=f"{name}_{reader}", decision="accept", **SIGNED)
    land_days(project, name, 4)
    yield attempt(None, selector=everyone)
    project.call("prune", stream=f"landed.{name}", before=NOW, **SIGNED)
    yield attempt(None, selector=everyone)
    assert states() == dict.fromkeys(readers, ("ok", None))
    assert [project.live(f"{name}_{reader}") for reader in readers] == [[("1", "4"), ("2", "4")]] * 4
