"""Full refresh, lost tables, resync, backfill and reset."""

import pytest

from support.scenarios import attempt, run, scenario
from support.sources import CHANGE_SETTINGS, Extracts, Log
from tidemark._errors import TidemarkError

MESSY = [
    (1, "A", 2, False, 2),
    (2, "A", 1, False, 1),
    (3, "B", 1, False, 5),
    (4, "B", 1, False, 6),
    (5, "C", 1, True, None),
]


def copy_of(log, rows, columns="id varchar, version integer, value integer"):
    log.project.sql(f"drop table if exists {log.source}_copy; create table {log.source}_copy ({columns})")
    log.project.insert(f"{log.source}_copy", rows)
    return f"{log.source}_copy"


def at_batch(log, number):
    with log.project.parsed().connect() as warehouse:
        pinned = warehouse.call("at_batch", stream=log.name, batch=number)
    return sorted(log.project.sql(f"select id, value from {pinned} as pinned where not _tidemark_deleted"))


@scenario
def test_rebuild_of_an_unchanged_model_changes_nothing(project, name):
    log = Log(project, name, CHANGE_SETTINGS | {"batch_size": 1})
    log.add(*MESSY)
    yield run(log)
    before = project.sql(f"select * from {log.states} order by id")
    yield run(log, "--full-refresh")
    assert project.sql(f"select * from {log.states} order by id") == before
    assert log.newest("outcome", "rows_duplicate", "rows_applied", "rows_quarantined") == ("rebuilt", 5, 0, 0)


@pytest.mark.trino
@scenario
def test_rebuild_records_what_differs_or_is_gone(project, name):
    log = Log(project, name)
    log.add((1, "A", 1, False, 1), (2, "B", 1, False, 2), (3, "C", 1, False, 3), (4, "C", 2, False, 4))
    yield run(log)
    log.define("seq, id, version, deleted, case when id = 'A' then 10 else value end as value", where="seq in (1, 3)")
    yield run(log, "--full-refresh")
    assert (log.live(), at_batch(log, log.batch(1))) == ([("A", 10), ("C", 3)], [("A", 1), ("B", 2), ("C", 4)])
    assert log.newest("cursor_to", "rows_corrected", "rows_retracted") == ("4", 2, 1)
    assert log.reconcile()["ok"]

    shown = project.call("_batch_report", name=name, batch=log.batch(2))
    assert (shown["changes"]["updates"], shown["changes"]["deletes"], shown["changes"]["columns"]) == (
        2,
        1,
        {"value": 2},
    )
    assert shown["previous_transform_version"] != shown["batch"]["transform_version"]


@scenario
def test_rebuild_is_refused_when_the_source_has_discarded_history(project, name):
    log = Log(project, name)
    log.add((1, "A", 1, False, 1), (2, "B", 1, False, 2))
    yield run(log)
    log.drop("seq = 1")
    message = (yield attempt(log, "--full-refresh")).message(name)
    assert "tidemark resync" in message
    assert "tidemark reset" in message
    assert (log.live(), len(log.ledger())) == ([("A", 1), ("B", 2)], 1)


@scenario
def test_rebuild_does_not_revive_a_retracted_batch(project, name):
    log = Log(project, name, CHANGE_SETTINGS | {"batch_size": 1})
    log.add((1, "A", 1, False, 1), (2, "A", 2, False, 666), (3, "B", 1, False, 1))
    yield run(log)
    log.call("retract", batch=2)
    log.define("*, 'new' as tag")
    yield run(log, "--full-refresh")
    assert log.live("id, value, tag") == [("A", 1, "new"), ("B", 1, "new")]


@pytest.mark.trino
@scenario
def test_rebuild_of_extracts_reads_the_last_published_copy(project, name):
    copies = Extracts(project, name)
    copies.add({"1-100": "a"})
    copies.add({"1-20": "b"})
    yield run(copies)
    copies.define("extract_id, id, upper(value) as value, published_at")
    yield run(copies, "--full-refresh")
    assert (copies.counts(), copies.status()["reason"], copies.newest("cursor_to")) == ({"A": 100}, "truncated", "1")
    from_then = "_tidemark_valid_from = timestamp '2026-08-01 00:00:00'"
    assert copies.count("__journal", f"_tidemark_verdict = 'corrected' and {from_then}") == 100
    project.sql(f"delete from {copies.source} where extract_id = 1")
    assert "no longer has extract 1" in (yield attempt(copies, "--full-refresh")).message(name)


@scenario
def test_dropped_table_is_restored_from_the_journal(project, name):
    log = Log(project, name)
    log.add(*MESSY)
    yield run(log)
    before = project.sql(f"select * from {log.states} order by id")
    project.sql(f"drop table {log.table}")
    log.drop("true")
    yield run(log)
    assert project.sql(f"select * from {log.states} order by id") == before


@pytest.mark.trino
@scenario
def test_table_without_a_ledger_is_kept_aside(project, name):
    log = Log(project, name)
    log.add((1, "A", 1, False, 1))
    project.sql(f"create schema if not exists analytics; create table {log.table} as select 'precious' as old")
    assert "Run once with --full-refresh" in (yield attempt(log)).message(name)
    yield run(log, "--full-refresh")
    kept = project.value(f"select table_name from information_schema.tables where table_name like '{name}__old%'")
    assert (log.live(), project.sql(f"select * from analytics.{kept}")) == ([("A", 1)], [("precious",)])


@scenario
def test_handover_from_a_copy(project, name):
    log = Log(project, name, {"cursor": "seq", "deleted": "deleted"})
    log.add((99, "X", 0, False, 7), (100, "X", 0, False, 5), (101, "X", 0, False, 3))
    yield run(log, "--empty")
    log.call("resync", relation=copy_of(log, [("X", 0, 5)]), position=100)
    assert (log.live(), log.newest("outcome", "cursor_to")) == ([("X", 5)], ("resynced", "100"))
    yield run(log)
    assert (log.live(), log.newest("rows_read")) == ([("X", 3)], 1)
    log.add((102, "X", 0, True, None))
    yield run(log)
    log.add((101, "X", 0, False, 3))
    log.define(settings={"lookback": 50})
    yield run(log)
    assert (log.live(), log.count("__journal"), log.reconcile()["ok"]) == ([], 3, True)


@scenario
def test_log_that_starts_after_the_copy_is_a_gap_and_resync_ends_it(project, name):
    log = Log(project, name)
    log.add((103, "Y", 1, False, 1), (104, "Y", 2, False, 2))
    yield run(log, "--empty")
    log.call("resync", relation=copy_of(log, [("X", 1, 5)]), position="100")
    yield run(log)
    assert (log.newest("reason"), log.live()) == ("gap", [("X", 5)])

    log.call("resync", relation=copy_of(log, [("Y", 1, 1)]), position="103")
    assert (log.live(), at_batch(log, 1)) == ([("Y", 1)], [("X", 5)])
    assert log.tombstones("id, version") == [("X", 1)]
    yield run(log)
    assert (log.live(), log.status()["state"]) == ([("Y", 2)], "ok")


@pytest.mark.trino
@scenario
def test_resync_to_a_restored_source(project, name):
    log = Log(project, name)
    log.add((1, "A", 1, False, 1), (2, "A", 2, False, 2), (3, "B", 1, False, 3))
    yield run(log)
    log.drop("seq > 1")
    log.call("resync", relation=copy_of(log, [("A", 1, 1)]), position=1)
    assert (log.live(), log.newest("cursor_to", "rows_retracted")) == ([("A", 1)], ("1", 2))
    log.add((2, "B", 1, False, 30), (3, "A", 2, False, 20))
    yield run(log)
    assert (log.live(), log.reconcile()["ok"]) == ([("A", 20), ("B", 30)], True)


@scenario
def test_resync_refuses_what_is_no_copy(project, name):
    log = Log(project, name)
    log.add((1, "A", 1, False, 1))
    yield run(log)
    for relation, position, complaint in [
        (lambda: copy_of(log, [("A", 1, 1), ("A", 2, 2)]), 5, "1 key more than once"),
        (lambda: copy_of(log, [("A",)], "id varchar"), 5, "has no column version, value"),
        (lambda: log.source, 0, "1 row from above position 0"),
        (lambda: log.source, "soon", '"soon" is not a value of seq'),
        (lambda: f"{log.source}; drop table x", 5, "there is no table or view"),
    ]:
        with pytest.raises(TidemarkError, match=complaint):
            log.call("resync", relation=relation(), position=position)
    assert len(log.ledger()) == 1


@scenario
def test_resync_of_extracts(project, name):
    copies = Extracts(project, name)
    copies.add({"1-100": "A"})
    yield run(copies)
    columns = "id integer, value varchar, published_at timestamp"
    copies.call("resync", relation=copy_of(copies, [(1, "B", None)], columns), position=1)
    assert (copies.counts(), copies.reconcile()["books"]) == ({"B": 1}, [])


@pytest.mark.trino
@scenario
def test_backfill_is_guarded_and_known_by_its_id(project, name):
    log = Log(project, name)
    log.add((10, "A", 5, False, 5))
    yield run(log)
    archive = copy_of(log, [("A", 1, 1), ("Z", 1, 9)])
    log.call("backfill", relation=archive, id="2024")
    assert log.live() == [("A", 5), ("Z", 9)]
    assert log.newest("outcome", "cursor_to", "backfill_id", "rows_stale") == ("backfilled", "10", "2024", 1)
    assert log.call("backfill", relation=archive, id="2024")["repeated"]
    with pytest.raises(TidemarkError, match="with other content"):
        log.call("backfill", relation=copy_of(log, [("Z", 1, 8)]), id="2024")
    assert len(log.ledger()) == 2
    yield run(log, "--full-refresh")
    reconciled = log.reconcile()
    assert (log.live(), reconciled["ok"], reconciled["uncovered"]) == ([("A", 5), ("Z", 9)], True, 1)


@scenario
def test_at_batch_refuses_a_batch_yet_to_come(project, name):
    log = Log(project, name)
    log.add((1, "A", 1, False, 1))
    yield run(log)
    assert at_batch(log, 0) == []
    with pytest.raises(TidemarkError, match="no batch 2"):
        at_batch(log, 2)


@pytest.mark.trino
@scenario
def test_backfill_names_the_keys_that_it_makes_live(project, name):
    log = Log(project, name)
    log.add((10, "kept", 5, False, 1), (11, "back", 2, True, None), (12, "gone", 5, True, None))
    yield run(log)
    project.sql(f"create table {log.source}_old as select * from {log.source} where false")
    known = [(1, "kept", 1, False, 0), (1, "back", 3, False, 0), (1, "gone", 1, False, 0), (1, "dead", 1, True, None)]
    project.insert(f"{log.source}_old", known + [(1, f"old{number}", 1, False, 0) for number in range(7)])

    tried = log.call("backfill", relation=f"{log.source}_old", id="old", dry_run=True)
    assert (log.live(), len(log.ledger())) == ([("kept", 1)], 1)
    done = log.call("backfill", relation=f"{log.source}_old", id="old")
    for outcome in (tried, done):
        assert outcome["revived"] == {"keys": 1, "samples": [{"id": "back"}]}
        assert outcome["added"] == {"keys": 7, "samples": [{"id": f"old{number}"} for number in range(5)]}
        assert "1 key back to life: id=back. It adds 7 keys that" in outcome["summary"]
        assert "id=old4 and 2 more" in outcome["summary"]
    assert f"`tidemark retract {name} --batch {log.batch(2)}`" in done["summary"]
    log.call("retract", batch=log.batch(2))
    assert log.live() == [("kept", 1)]


def switched_and_back(project, name, materialized):
    log = Log(project, name)
    log.add((1, "A", 1, False, 1), (2, "A", 2, False, 2))
    yield run(log)
    log.define(materialized=materialized)
    yield run(log)
    log.define()
    log.add((3, "B", 1, False, 3))
    assert "as when the model has run as a table or view" in (yield attempt(log)).message(name)
    with pytest.raises(TidemarkError, match="Drop it and run the model"):
        log.status()
    return log


@scenario
def test_back_from_a_table_by_dropping_it(project, name):
    log = yield from switched_and_back(project, name, "table")
    project.sql(f"drop table {log.table}")
    with pytest.raises(TidemarkError, match=r"its table .* is missing"):
        log.status()
    yield run(log)
    assert (log.live(), log.count("__journal"), log.reconcile()["ok"]) == ([("A", 2), ("B", 3)], 3, True)


@pytest.mark.trino
@scenario
def test_back_from_a_view_by_a_full_refresh(project, name):
    log = yield from switched_and_back(project, name, "view")
    yield run(log, "--full-refresh")
    assert (log.live(), log.count("__journal"), log.reconcile()["ok"]) == ([("A", 2), ("B", 3)], 3, True)


@scenario
def test_back_from_a_view_by_a_reset(project, name):
    log = yield from switched_and_back(project, name, "view")
    project.tidemark("reset", name, "--by", "asha", "--note", "start over")
    yield run(log)
    assert log.live() == [("A", 2), ("B", 3)]
