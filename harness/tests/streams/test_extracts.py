"""The shapes of full copies, and the gates' finer points."""

from datetime import datetime

import pytest

from support.scenarios import run, scenario
from support.sources import Extracts


@scenario
def test_watermark_of_a_copy(project, name):
    copies = Extracts(project, name, {"published_at": "published_at"}, shape="numbered")
    copies.add({"1-20": "A"}, "2026-08-01")
    copies.add({"1-20": "A"}, "2026-08-01")
    copies.add({"1-19": "A", "20-20": "B"}, "2026-08-03")
    yield run(copies)
    first, second, third = copies.ledger()
    assert [row["outcome"] for row in (first, second, third)] == ["published", "unchanged", "published"]
    assert first["digest"] == second["digest"] != third["digest"]
    assert (third["published_at"], third["copy_rows"], third["cursor_to"]) == (datetime(2026, 8, 3), 20, "3")


@pytest.mark.trino
@scenario
def test_overwritten_table_is_known_by_its_digest(project, name):
    copies = Extracts(project, name, shape="overwritten")
    for ranges, outcomes in [
        ({"1-50": "A"}, ["published"]),
        ({"26-50": "A", "1-25": "A"}, ["published"]),
        ({}, ["published", "held"]),
        ({}, ["published", "held"]),
        ({"1-50": "A"}, ["published", "held", "unchanged"]),
    ]:
        copies.add(ranges)
        yield run(copies)
        assert ([row["outcome"] for row in copies.ledger()], copies.counts()) == (outcomes, {"A": 50})
    assert (copies.newest("cursor_to"), copies.reconcile()["uncovered"]) == (copies.newest("digest"), 0)
    copies.add({"1-50": "B"})
    assert copies.reconcile()["uncovered"] == 50


@scenario
def test_unlisted_copy_waits_and_an_older_one_changes_nothing(project, name):
    copies = Extracts(project, name)
    copies.add({"1-10": "A"})
    copies.add({"1-10": "late"}, listed=False)
    yield run(copies)
    assert copies.newest("cursor_to") == "1"
    copies.add({"1-10": "C"})
    yield run(copies)
    project.insert(f"{copies.source}_manifest", [(2, "2026-08-02", None, None)])
    assert (yield run(copies)).message(name) == "UP TO DATE at 3"
    assert copies.counts() == {"C": 10}


@scenario
def test_result_line_counts_the_holds_that_ended_within_the_run(project, name):
    copies = Extracts(project, name)
    for ranges in [{"1-100": "A"}, {"1-50": "A"}, {"1-100": "A"}, {"1-40": "A"}]:
        copies.add(ranges)
    assert (yield run(copies)).message(name).endswith("in 2 batches; 1 held extract passed over for a later one")


@scenario
def test_half_gone_with_a_few_unreadable_is_held(project, name):
    copies = Extracts(project, name)
    copies.add({"1-100": "A"})
    copies.add({"1-47": "B"}, unreadable=3)
    yield run(copies)
    assert (copies.newest("outcome", "reason"), copies.counts()) == (("held", "truncated"), {"A": 100})


@scenario
def test_unreadable_or_quarantined_rows_are_not_absent(project, name):
    copies = Extracts(project, name, {"checks": {"known": "value <> '?'"}})
    copies.add({"1-100": "A"})
    copies.add({"1-99": "A"}, unreadable=1)
    copies.add({"1-97": "A", "98-98": "?", "99-100": "A", "100-100": "other"})
    yield run(copies)
    assert (copies.counts(), copies.newest("rows_quarantined"), copies.reconcile()["ok"]) == ({"A": 100}, 3, True)
    assert project.call("_batch_report", name=name)["quarantine"]["open"] == 3

    copies.add({"1-97": "A", "98-98": "fixed", "99-100": "A"})
    yield run(copies)
    quarantine = project.call("_batch_report", name=name)["quarantine"]
    assert (copies.counts()["fixed"], quarantine["open"], quarantine["superseded"]) == (1, 0, 3)


@scenario
def test_rows_that_were_bad_before_do_not_hold_each_copy(project, name):
    copies = Extracts(project, name, {"checks": {"known": "value <> '?'"}})
    copies.add({"1-80": "A", "81-100": "?"})
    yield run(copies)
    assert copies.newest("reason") == "bad_rows"
    copies.call("resolve", decision="accept")
    copies.add({"1-1": "B", "2-80": "A", "81-100": "?"})
    yield run(copies)
    assert copies.newest("outcome", "rows_applied") == ("published", 1)


@scenario
def test_copy_short_of_its_manifest_is_judged_afresh_when_whole(project, name):
    copies = Extracts(project, name)
    copies.add({"1-99": "A"}, expected=100)
    yield run(copies)
    assert copies.newest("explanation") == "99 rows, but the manifest lists 100"
    project.insert(copies.source, [(1, 100, "A", None)])
    yield run(copies)
    assert (copies.counts(), copies.status()["state"]) == ({"A": 100}, "ok")


@scenario
def test_purged_held_copy_is_not_an_empty_one(project, name):
    copies = Extracts(project, name)
    copies.add({"1-100": "A"})
    copies.add({"1-50": "A"})
    yield run(copies)
    project.sql(f"delete from {copies.source}")
    yield run(copies)
    copies.call("resolve", decision="accept")
    assert copies.counts() == {"A": 50}


@scenario
def test_reversals_reach_back_only_so_far_and_include_absence(project, name):
    copies = Extracts(project, name, {"gates": {"reversal_days": 30, "min_row_ratio": False}})
    copies.add({"1-100": "A"}, extracted_at="2026-01-01")
    copies.add({"1-20": "B", "21-100": "A"}, extracted_at="2026-01-02")
    copies.add({"1-100": "A"}, extracted_at="2026-02-02")
    copies.add({"1-112": "A"}, extracted_at="2026-02-03")
    copies.add({"1-100": "A"}, extracted_at="2026-02-04")
    yield run(copies)
    assert [(row["outcome"], row["reversals"]) for row in copies.ledger()[2:]] == [
        ("published", 0),
        ("published", 0),
        ("held", 12),
    ]


@scenario
def test_standing_still_is_suspect_after_two_restatements(project, name):
    copies = Extracts(project, name, {"published_at": "published_at"})
    for number, day in enumerate([10, 10, 5, 11, 5, 12, 12]):
        copies.add({"1-1": f"v{number}", "2-20": "A"}, f"2026-08-{day:02}")
    yield run(copies)
    held = [row["batch"] for row in copies.ledger() if row["outcome"] == "held"]
    assert held == [3, 5, 7]


@scenario
def test_value_that_was_not_sent_in_a_copy(project, name):
    copies = Extracts(project, name, {"unavailable": "__not_sent"})
    copies.add({"1-5": "A"})
    copies.add({"1-6": "__not_sent"})
    yield run(copies)
    assert (copies.counts(), copies.newest("rows_duplicate", "rows_quarantined")) == ({"A": 5}, (5, 1))


@scenario
def test_value_that_was_not_sent_after_a_quarantined_one(project, name):
    copies = Extracts(project, name, {"unavailable": "__not_sent", "checks": {"known": "value <> 'bad'"}})
    copies.add({"1-5": "A"})
    copies.add({"1-4": "A", "5-5": "bad"})
    copies.add({"1-5": "__not_sent"})
    yield run(copies)
    assert copies.newest("rows_duplicate", "rows_quarantined") == (4, 1)
