"""A source that moves behind the checkpoint."""

import pytest

from support.scenarios import attempt, run, scenario
from support.sources import CHANGE_SETTINGS, Extracts, Log
from tidemark._errors import TidemarkError

pytestmark = pytest.mark.trino

BEFORE = [("A", 1), ("B", 2), ("C", 3)]


def changes(*keys, first=1, offset=0):
    return [(seq, key, 1, False, seq + offset) for seq, key in enumerate(keys, first)]


def emptied(project, name, settings=None):
    log = Log(project, name, settings)
    log.add(*changes(*"ABC"))
    yield run(log)
    log.drop("true")
    return log


@scenario
def test_a_restarted_log_is_held_until_a_person_has_it_read_again(project, name):
    log = yield from emptied(project, name)
    log.add(*changes("D", "E"))
    assert "HELD rewound: the checkpoint is 3, but the source's rows at 2" in (yield run(log)).message(name)
    log.add(*changes("F", "G", first=3))
    yield run(log)
    assert (log.live(), log.status()["reason"], len(log.ledger())) == (BEFORE, "rewound", 2)
    assert "held as rewound" in (yield attempt(log, "--full-refresh")).message(name)
    log.call("resolve", decision="accept")
    yield run(log)
    assert log.live() == [*BEFORE, ("D", 1), ("E", 2), ("F", 3), ("G", 4)]
    assert (log.status()["state"], log.reconcile()["samples"], log.reconcile()["books"]) == ("ok", [], [])


@scenario
def test_a_log_that_passed_the_checkpoint_between_runs_with_the_same_keys(project, name):
    log = yield from emptied(project, name, {"cursor": "seq"})
    log.add(*changes(*"ABCD", offset=10))
    assert "rows at 1 and 3 are not the ones that were read" in (yield run(log)).message(name)
    with pytest.raises(TidemarkError, match="resync from an extract, or start over"):
        log.call("resolve", decision="accept")
    log.call("resync", relation=log.source, position=4)
    log.add(*changes("A", first=5))
    yield run(log)
    assert (log.live(), log.status()["state"]) == ([("A", 5), ("B", 12), ("C", 13), ("D", 14)], "ok")


@scenario
def test_rejecting_gives_the_rows_up(project, name):
    log = yield from emptied(project, name, CHANGE_SETTINGS | {"lookback": 1})
    log.add(*changes("D"))
    yield run(log)
    assert [choice["decision"] for choice in project.call("_batch_report", name=name)["decisions"]][-1] == "reject"
    log.call("resolve", decision="reject")
    log.add(*changes("G", first=4))
    yield run(log)
    assert (log.live(), log.status()["state"]) == ([*BEFORE, ("G", 4)], "ok")


@scenario
def test_a_source_that_only_lacks_rows_is_not_held(project, name):
    log = Log(project, name)
    log.add(*changes("A", "B"), (3, None, 1, False, 1), (4, "A", 1, False, 1), *changes("C", first=5))
    yield run(log)
    for gone in ["seq = 5", "seq = 4", "seq = 1 or seq = 3", "true"]:
        log.drop(gone)
        assert (yield run(log)).message(name) == "UP TO DATE at 5"


@scenario
def test_a_stray_position_warns_with_a_way_out_that_works(project, name):
    log = Log(project, name)
    log.add(*changes("A", "B"))
    yield run(log)
    log.add((9_000_000_000_000, "X", 1, False, 0))
    assert (yield run(log)).warnings == []
    log.add(*changes("C", "D", first=3))
    (warning,) = (yield run(log)).warnings
    assert "checkpoint to 9000000000000, and 2 rows that came later" in warning
    assert f"`tidemark retract {name} --batch {log.batch(2)}`" in warning
    log.drop("id = 'X'")
    log.call("retract", batch=log.batch(2))
    yield run(log)
    assert (log.live(), log.newest("cursor_to"), log.status()["state"]) == ([*BEFORE, ("D", 4)], "4", "ok")


@scenario
def test_numbers_in_a_text_cursor(project, name):
    log = Log(project, name, {"cursor": "seq"}, {"seq": "varchar", "id": "varchar", "value": "integer"})
    log.add(("file_8", "A", 8), ("file_9", "A", 9))
    assert (yield run(log)).message(name).startswith("PUBLISHED")
    log.add(("file_10", "A", 10), ("file_95", "B", 95))
    assert "is text, in which 'file_10' comes before 'file_9'" in (yield run(log)).message(name)


@scenario
def test_rows_under_a_cursor_of_unsorted_text_or_a_smaller_leap(project, name):
    columns = {"id": "varchar", "value": "integer"}
    days = Log(project, name, {"cursor": "seq"}, {"seq": "varchar"} | columns)
    pairs = Log(project, f"{name}_pairs", {"cursor": ["seq", "value"]}, {"seq": "integer"} | columns)
    days.add(("31/01/2024", "A", 1))
    pairs.add((999, "A", 1))
    both = f"{days.name} {pairs.name}"
    yield attempt(days, selector=both)
    days.add(("01/02/2024", "B", 1))
    pairs.add((10, "B", 1))
    warnings = "\n".join((yield attempt(days, selector=both)).warnings)
    assert "at least 1 row below the checkpoint 31/01/2024" in warnings
    assert days.status()["reason"] == "rewound"
    assert "checkpoint to [999, 1], and 1 row that came later" in warnings


@scenario
def test_a_row_under_a_text_cursor_is_found_while_others_come_above_it(project, name):
    log = Log(project, name, {"cursor": "seq"}, {"seq": "varchar", "id": "varchar", "value": "integer"})
    log.add(("30/01/2024", "A", 1))
    yield run(log)
    log.add(("31/01/2024", "B", 1), ("01/02/2024", "C", 1))
    assert "HELD rewound: the source has at least 1 row below" in (yield run(log)).message(name)


@scenario
def test_extracts_that_are_numbered_from_one_again(project, name):
    extracts = Extracts(project, name)
    extracts.add({"1-5": "old"})
    yield run(extracts)
    project.sql(f"delete from {extracts.source}; delete from {extracts.source}_manifest")
    extracts.copies = 0
    extracts.add({"1-5": "new"}, extracted_at="2026-09-01")
    assert "extract 1 is not the one that was read" in (yield run(extracts)).message(name)
    extracts.call("resolve", decision="accept")
    yield run(extracts)
    assert (extracts.counts(), extracts.status()["state"]) == ({"new": 5}, "ok")


@scenario
def test_an_extract_that_was_taken_before_the_last_is_held(project, name):
    extracts = Extracts(project, name)
    extracts.add({"1-5": "newer"}, extracted_at="2025-03-09")
    extracts.add({"1-5": "older"}, extracted_at="2025-03-06")
    assert "HELD restated: extracted_at went back from 2025-03-09" in (yield run(extracts)).message(name)
    assert extracts.counts() == {"newer": 5}
