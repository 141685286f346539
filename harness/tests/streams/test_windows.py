"""Bounds, lookback, batches and gaps."""

import json

import pytest

from support.scenarios import attempt, run, scenario
from support.sources import CHANGE_SETTINGS, Log


@scenario
def test_result_line_gives_window_and_counts(project, name):
    log = Log(project, name)
    log.add((10, "A", 2, False, 1))
    yield run(log)
    log.add((11, "B", 1, False, 1), (12, "C", 1, False, 1), (13, "A", 1, False, 9))
    assert (yield run(log)).message(name) == "PUBLISHED 10..13: 2 applied, 1 stale"
    assert (yield run(log)).message(name) == "UP TO DATE at 13"
    assert len(log.ledger()) == 2


@scenario
def test_each_batch_of_a_run_has_its_own_row(project, name):
    log = Log(project, name, CHANGE_SETTINGS | {"batch_size": 2})
    log.add(*((seq, f"K{number}", 1, False, 1) for number, seq in enumerate([1, 2, 2, 2, 5, 7, 9])))
    yield run(log)
    ledger = log.ledger()
    assert [(row["cursor_to"], row["rows_read"]) for row in ledger] == [("2", 4), ("7", 2), ("9", 1)]
    assert ledger[0]["recorded_at"] < ledger[1]["recorded_at"] < ledger[2]["recorded_at"]


@scenario
def test_null_cursor_fails_the_run(project, name):
    log = Log(project, name)
    log.add((1, "A", 1, False, 1))
    yield run(log)
    log.add((None, "B", 1, False, 1), (None, "C", 1, False, 1), (2, "D", 1, False, 1))
    assert "the cursor seq is NULL in 2 rows" in (yield attempt(log)).message(name)
    assert (log.live(), log.newest("cursor_to")) == ([("A", 1)], "1")


@scenario
def test_checkpoint_counts_declared_positions_without_rows(project, name):
    log = Log(project, name, bounded=True)
    log.bound(None, 50)
    yield run(log)
    assert log.newest("outcome", "cursor_to", "rows_read") == ("unchanged", "50", 0)
    project.sql(f"insert into {log.source}_bounds values (1, 60)")
    assert "more than one row" in (yield attempt(log)).message(name)


@scenario
def test_zoned_cursor_is_stored_in_utc_and_the_future_waits(project, name):
    columns = {"seen_at": "timestamp with time zone", "part": "varchar", "id": "varchar", "value": "integer"}
    log = Log(project, name, {"cursor": ["seen_at", "part"], "lookback": "1 hour"}, columns)
    log.add(("2026-03-04 09:00:00.000001+02", 'a"b', "A", 1), ("2199-01-01 00:00:00+00", "z", "Z", 1))
    assert "later than the clock in 1 row" in (yield run(log)).warnings[0]
    assert json.loads(log.newest("cursor_to")) == ["2026-03-04T07:00:00.000001Z", 'a"b']
    log.add(("2026-03-04 06:00:00.000001+00", "a", "B", 2), ("2026-03-04 06:00:00+00", "a", "C", 3))
    yield run(log)
    assert (log.live(), log.newest("rows_late")) == ([("A", 1), ("B", 2), ("C", 3)], 1)
    reconciled = log.reconcile()
    assert (reconciled["samples"], reconciled["books"]) == ([], [])


@pytest.mark.trino
@scenario
def test_overlap_stores_nothing_twice(project, name):
    log = Log(project, name, CHANGE_SETTINGS | {"lookback": 10})
    log.add((1, "A", 1, False, 1), (2, "A", 1, False, 2), (3, None, 1, False, 3), (5, "B", 1, False, 1))
    assert "2 rows went to quarantine" in (yield run(log)).warnings[0]
    (warning,) = (yield run(log)).warnings
    assert (": 1 key is out of date" in warning, "went to quarantine" in warning) == (True, False)
    assert len(log.ledger()) == 1
    log.add((4, "C", 1, False, 1))
    yield run(log)
    assert log.newest("cursor_to", "rows_applied", "rows_duplicate", "rows_quarantined") == ("5", 1, 4, 0)
    assert (log.count("__journal"), log.count("__quarantine")) == (3, 2)


@scenario
def test_row_read_again_under_a_new_model_is_a_correction(project, name):
    log = Log(project, name, CHANGE_SETTINGS | {"lookback": 0})
    log.add((1, "A", 1, False, 1), (2, "B", 1, False, 2))
    yield run(log)
    log.define("seq, id, version, deleted, value * 10 as value")
    yield run(log)
    assert (log.live(), log.count("__journal", "_tidemark_verdict = 'corrected'")) == ([("A", 1), ("B", 20)], 1)
    assert (yield run(log)).message(name).count("PUBLISHED") == 0


@scenario
def test_quarantine_names_the_cause(project, name):
    settings = CHANGE_SETTINGS | {"checks": {"small": "value < 10 -- by contract"}, "valid_from": "day"}
    columns = {"seq": "bigint", "id": "varchar", "version": "integer", "deleted": "boolean", "value": "integer"}
    log = Log(project, name, settings, columns | {"day": "date"})
    day = "2026-03-04"
    log.add((1, None, 1, False, 1, day), (2, "A", None, False, 1, day), (3, "A", 1, False, 99, day))
    log.add((4, "B", 1, False, 1, None), (5, "C", 1, True, 99, None))
    yield run(log)
    assert project.sql(f"select _tidemark_reason from {log.table}__quarantine order by seq") == [
        ("invalid: id is NULL",),
        ("invalid: version is NULL",),
        ("invalid: check small failed",),
        ("invalid: day is NULL",),
    ]
    assert log.tombstones() == [("C",)]


@scenario
def test_ignored_columns_are_no_difference(project, name):
    log = Log(project, name, CHANGE_SETTINGS | {"ignore_changes": "value"})
    log.add((1, "A", 1, False, 1), (2, "A", 1, None, 2))
    yield run(log)
    assert (log.live(), log.newest("rows_duplicate", "rows_quarantined")) == ([("A", 1)], (1, 0))


@pytest.mark.trino
@scenario
def test_value_that_was_not_sent_passes_checks(project, name):
    settings = {"cursor": "seq", "unavailable": "__not_sent", "checks": {"short": "length(value) < 5 and seq > 0"}}
    log = Log(project, name, settings, {"seq": "bigint", "id": "varchar", "value": "varchar"})
    log.add((1, "A", "abc"), (2, "A", "__not_sent"), (3, "B", "too long"))
    yield run(log)
    assert (log.live("id, seq, value"), log.count("__quarantine")) == ([("A", 2, "abc")], 1)


@scenario
def test_gap_is_held_once_and_ends_when_the_positions_appear(project, name):
    log = Log(project, name)
    log.add((100, "A", 1, False, 1))
    yield run(log)
    log.drop("true")
    log.add((103, "B", 1, False, 1))
    held = yield run(log)
    assert held.message(name) == "HELD gap: the checkpoint is 100, but the source starts at 103"
    assert "HELD gap" in held.warnings[0]
    log.add((104, "C", 1, False, 1))
    yield run(log)
    assert (len(log.ledger()), log.count("__quarantine", "_tidemark_reason = 'held'"), log.live()) == (2, 1, [("A", 1)])
    log.add((101, "A", 2, False, 2))
    yield run(log)
    assert (log.live(), log.status()["state"], log.newest("cursor_to")) == ([("A", 2), ("B", 1), ("C", 1)], "ok", "104")


@scenario
def test_declared_gap_is_held_even_with_no_row_waiting(project, name):
    log = Log(project, name, bounded=True)
    log.add((5, "A", 1, False, 1))
    yield run(log)
    log.bound(20, None)
    yield run(log)
    assert log.newest("outcome", "reason", "cursor_to") == ("held", "gap", "5")
    log.call("resolve", decision="accept")
    yield run(log)
    assert (log.status()["state"], log.newest("cursor_to")) == ("ok", "19")
    assert "records the loss" in log.ledger()[-2]["explanation"]


@scenario
def test_bad_rows_block_those_behind_until_the_cause_is_fixed(project, name):
    log = Log(project, name, CHANGE_SETTINGS | {"checks": {"small": "value < 10"}})
    log.add(*((seq, f"K{seq}", 1, False, seq) for seq in range(1, 20)))
    yield run(log)
    log.add((20, "Z", 1, False, 1))
    yield run(log)
    assert [(row["outcome"], row["reason"], row["held_to"]) for row in log.ledger()] == [("held", "bad_rows", "19")]
    assert log.live() == []
    log.define(settings={"checks": {"small": "value < 19"}})
    yield run(log)
    assert (len(log.live()), log.count("__quarantine", "_tidemark_reason <> 'held'"), log.newest("cursor_to")) == (
        19,
        1,
        "20",
    )


@scenario
def test_gates_work_on_a_log_when_switched_on(project, name):
    log = Log(project, name, CHANGE_SETTINGS | {"gates": {"max_delete_ratio": True, "max_reversal_ratio": 0.5}})
    for version, value in [(1, 1), (2, 2), (3, 2), (4, 1)]:
        log.add(*((version, f"K{key}", version, False, value) for key in range(20)))
        yield run(log)
    assert [row["reason"] for row in log.ledger()] == [None, None, None, "restated"]
    log.call("resolve", decision="reject")
    log.add(*((5, f"K{key}", 5, True, None) for key in range(10)))
    yield run(log)
    assert (log.newest("reason", "deletes"), {value for _, value in log.live()}) == (("mass_delete", 10), {2})
