"""Stages each incident, and runs the commands of its page as written."""

import re
import shlex

import pytest

from support.project import ROOT
from support.sources import CHANGE_SETTINGS, Extracts, Log

pytestmark = pytest.mark.slow


def follow(project, page):
    text = (ROOT / "docs/runbook" / f"{page}.md").read_text()
    commands = [line for block in re.findall(r"```sh\n(.*?)```", text, re.DOTALL) for line in block.splitlines()]
    return "".join(project.tidemark(*shlex.split(command)[1:]).stdout for command in commands)


def test_gap(project):
    log = Log(project, "readings")
    log.feed((1, "A", 1, False, 1), (2, "gone", 1, False, 1))
    log.drop("true")
    log.feed((10, "A", 3, False, 3), (11, "B", 1, False, 1))
    project.sql("create table raw.readings_extract as select 'A' as id, 3 as version, 3 as value")
    project.sql("create table raw.readings_archive as select 5 as seq, 'A' as id, 2 as version, 2 as value")
    assert "the source starts at 10" in follow(project, "gap")
    assert [row["outcome"] for row in log.ledger()[1:]] == ["held", "decided", "resynced", "published", "backfilled"]
    assert (log.live(), log.newest("rows_stale")) == ([("A", 3), ("B", 1)], 1)


def test_rewound(project):
    log = Log(project, "tickets")
    log.feed((1, "A", 1, False, 1), (2, "B", 1, False, 1))
    log.drop("true")
    log.feed((1, "A", 2, False, 2))
    assert "rows at 1 were never read" in follow(project, "rewound")
    assert (log.live(), log.newest("cursor_to")) == ([("A", 2), ("B", 1)], "1")


def test_restatement(project):
    copies = Extracts(project, "parcels")
    copies.add({"1-100": "A"})
    copies.add({"1-40": "B", "41-100": "A"})
    copies.feed({"1-95": "A", "96-100": "C"})
    assert "40 of 45 changes are reversals" in follow(project, "restatement")
    assert (copies.counts(), copies.status()["state"]) == ({"A": 55, "B": 40, "C": 5}, "ok")


def test_bad_batch(project):
    log = Log(project, "payments", CHANGE_SETTINGS | {"batch_size": 1})
    log.feed((1, "P1", 1, False, 7500), (2, "P1", 2, False, 75), (3, "P2", 1, False, 100))
    assert "1 key back to an earlier version" in follow(project, "bad-batch")
    assert log.live() == [("P1", 7500), ("P2", 100)]


def test_changed_model(project):
    log = Log(project, "prices")
    log.feed((1, "A", 1, False, 1))
    log.define("seq, id, version, deleted, value * 100 as value")
    said = follow(project, "changed-model")
    assert ("The model changed" in said, "value=100" in said, log.live()) == (True, True, [("A", 100)])


def test_lost_table(project):
    log = Log(project, "stock")
    log.feed((1, "A", 1, False, 1))
    project.sql(f"drop table {log.table}")
    assert "stock: agrees with its source" in follow(project, "lost-table")
    assert (log.live(), len(log.ledger())) == ([("A", 1)], 1)


def test_erasure(project):
    log = Log(project, "customers")
    log.feed((1, "C7", 1, False, 1), (2, "C8", 1, False, 1))
    said = follow(project, "erasure")
    assert ("ERASED 1 key" in said, "customers: agrees with its source" in said) == (True, True)
    assert (log.live(), log.count("__journal")) == ([("C8", 1)], 1)
