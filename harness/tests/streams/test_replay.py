"""Judging quarantined rows again."""

import pytest

from support.scenarios import run, scenario
from support.sources import CHANGE_COLUMNS, CHANGE_SETTINGS, Extracts, Log
from tidemark._errors import TidemarkError

STRICT, LOOSE = ({"checks": {"small": f"value < {limit}"}} for limit in (10, 100))
SIGNATURE = ("--by", "on-call", "--note", "the check's too narrow")
ROWS = [(1, "A", 1, False, 1), (2, "B", 1, False, 50), (3, "C", 1, False, 500), (4, "A", 3, False, 3)]


def strict_log(project, name, *rows, **options):
    log = Log(project, name, CHANGE_SETTINGS | STRICT, **options)
    log.add(*rows)
    return log


def counts(outcome):
    return tuple(outcome[name] for name in ("replayed", "accepted", "still_quarantined", "from_quarantine"))


def refusal(stream, **arguments):
    with pytest.raises(TidemarkError) as raised:
        stream.call("replay", **arguments)
    return str(raised.value)


@pytest.mark.trino
@scenario
def test_rows_come_back_under_the_version_guard(project, name):
    log = strict_log(project, name, *ROWS, (5, "A", 2, False, 20), (6, "D", 1, False, 4))
    yield run(log)
    log.drop("seq = 2")
    log.add((7, "E", 1, False, 5))
    log.define(settings=LOOSE)
    yield run(log, "--empty")

    assert counts(log.call("replay", dry_run=True)) == (3, 2, 1, 1)
    assert (len(log.ledger()), log.status()["quarantined_rows"]) == (1, 3)
    log.call("replay")
    assert log.live() == [("A", 3), ("B", 50), ("D", 4)]
    fields = ("outcome", "cursor_to", "rows_applied", "rows_stale", "decided_by")
    assert log.newest(*fields) == ("replayed", "6", 1, 1, "on-call")
    assert log.status()["quarantined_rows"] == project.call("_batch_report", name=name)["quarantine"]["open"] == 1
    reconciled = log.reconcile()  # B has left the middle of the log, which looks like a hard delete.
    assert ([reconciled[kind] for kind in ("missing", "extra", "different")], reconciled["books"]) == ([0, 1, 0], [])

    assert counts(log.call("replay")) == (1, 0, 1, 0)
    assert len(log.ledger()) == 2
    log.call("retract", batch=log.batch(2))
    assert log.live() == [("A", 3), ("D", 4)]


@pytest.mark.slow
@scenario
def test_the_command_reads_with_the_model_as_it_is_now(project, name):
    log = strict_log(project, name, (1, "X", 1, False, 60), (2, None, 1, False, 7), (2, "A", 1, False, 1))
    log.add((3, "B", 1, False, 50))
    yield run(log)
    log.define("seq, coalesce(id, 'N') as id, version, deleted, -value as value", "value <> 60", LOOSE)
    yield run(log, "--empty")

    assert "its query has changed since it last ran" in refusal(log)
    assert counts(project.report("replay", name, *SIGNATURE)) == (3, 2, 0, 0)
    assert (log.live(), log.status()["quarantined_rows"]) == ([("A", 1), ("B", -50), ("N", -7)], 0)


@pytest.mark.slow
@scenario
def test_a_value_that_could_not_be_read_does_not_come_back_as_null(project, name):
    log = Log(project, name, columns=CHANGE_COLUMNS | {"given": "varchar"})
    log.define("seq, id, version, deleted, {{ tidemark.cast_integer('given', alias='value') }}", settings=STRICT)
    log.add((1, "A", 1, False, None, "lots"), (2, "B", 1, False, None, "50"))
    yield run(log)
    log.drop("true")
    log.define("seq, id, version, deleted, {{ tidemark.cast_integer('given', alias='value') }}", settings=LOOSE)
    yield run(log, "--empty")
    assert (counts(log.call("replay")), log.live()) == ((2, 1, 1, 2), [("B", 50)])


@pytest.mark.slow
@scenario
def test_one_batch_and_what_was_turned_down(project, name):
    log = Log(project, name, CHANGE_SETTINGS | STRICT | {"batch_size": 2})
    log.add(*((seq, key, 1, False, 50 if seq % 2 else 1) for seq, key in enumerate("ABCDEF", 1)))
    yield run(log)
    log.call("retract", batch=log.batch(2))
    log.define(settings=LOOSE)
    yield run(log, "--empty")

    assert "it quarantined no row" in refusal(log, batch=log.batch(4))
    log.call("replay", batch=log.batch(3))
    assert ([key for key, _ in log.live()], log.status()["quarantined_rows"]) == (["B", "E", "F"], 2)
    log.call("replay")
    assert ([key for key, _ in log.live()], log.status()["quarantined_rows"]) == (["A", "B", "E", "F"], 0)


@pytest.mark.slow
@scenario
def test_a_resync_overtakes_earlier_rows_and_keeps_its_own(project, name):
    log = strict_log(project, name, *ROWS)
    yield run(log)
    project.sql(f"create table {log.source}_copy as select * from {log.source} where seq = 4")
    project.insert(f"{log.source}_copy", [(4, "D", 1, False, 40)])
    log.call("resync", relation=f"{log.source}_copy", position=4)
    log.define(settings=LOOSE)
    yield run(log, "--empty")
    log.call("replay")
    yield run(log, "--full-refresh")
    assert (log.live(), log.status()["quarantined_rows"]) == ([("A", 3), ("D", 40)], 0)


@pytest.mark.slow
@scenario
def test_a_source_that_has_started_over_is_not_read(project, name):
    log = strict_log(project, name, *ROWS)
    yield run(log)
    log.drop("true")
    log.add((1, "X", 1, False, 1), (2, "Y", 1, False, 2))
    assert "its source has started over" in refusal(log)


def replayed_extracts(project, name, is_purged, shape="listed", settings=None):
    copies = Extracts(project, name, {"checks": {"known": "value = 'a'"}} | (settings or {}), shape)
    copies.add({"1-20": "a", "21-22": "b"})
    yield run(copies)
    copies.add({"1-19": "a", "20-21": "c"})
    yield run(copies)
    if is_purged:
        project.sql(f"delete from {copies.source}")
    copies.define(settings={"checks": {}})
    yield run(copies, "--empty")
    checkpoint = copies.newest("cursor_to")
    assert counts(copies.call("replay")) == (4, 2, 0, 2 if is_purged else 0)
    assert (copies.counts(), copies.status()["quarantined_rows"]) == ({"a": 19, "c": 2}, 0)
    assert copies.newest("cursor_to") == checkpoint
    assert copies.reconcile()["ok"]


@pytest.mark.trino
@scenario
def test_only_the_last_extract_counts(project, name):
    yield from replayed_extracts(project, name, is_purged=False)


@pytest.mark.slow
@scenario
def test_an_extract_that_is_gone(project, name):
    yield from replayed_extracts(project, name, is_purged=True)


@pytest.mark.slow
@scenario
def test_an_overwritten_extract(project, name):
    yield from replayed_extracts(project, name, is_purged=True, shape="overwritten")


@pytest.mark.slow
@scenario
def test_each_scope_has_its_own_last_extract(project, name):
    copies = Extracts(project, name, {"scope": "value", "checks": {"odd": "id % 2 = 1"}}, "numbered")
    for ranges in [{"1-2": "gone"}, {"3-4": "a"}, {"5-6": "b"}, {"5-5": "b"}, {"7-8": "c"}]:
        copies.add(ranges)
    yield run(copies)
    project.sql(f"delete from {copies.source} where extract_id = 1")
    copies.define(settings={"checks": {}})
    yield run(copies, "--empty")
    assert counts(copies.call("replay")) == (4, 2, 1, 0)
    assert [key for key, _ in copies.live()] == [1, 3, 4, 5, 7, 8]
