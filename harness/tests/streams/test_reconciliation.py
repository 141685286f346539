"""Each shipped test passes on sound data and fails on damaged data."""

import pytest

from support.scenarios import attempt, build, run, scenario
from support.sources import CHANGE_SETTINGS, Log

ROWS = [(1, "A", 1, False, 1), (2, "B", 1, False, None), (3, "C", 1, False, 3), (4, "D", 1, True, None)]


def checked(project, name, test, **arguments):
    log = Log(project, name, CHANGE_SETTINGS | {"batch_size": 2})
    definition = {f"tidemark.{test}": {"name": f"{name}_test", "arguments": arguments}}
    project.write(f"models/{name}.yml", {"models": [{"name": name, "data_tests": [definition]}]})
    log.add(*ROWS)
    assert (yield build(log)).status(f"{name}_test") == "pass"
    return log


def failures(log):
    tested = yield attempt(log, command="test")
    assert tested.status(f"{log.name}_test") != "error", tested.failures()
    return tested.results[f"{log.name}_test"].failures


def damage(log):
    log.project.sql(f"""
        delete from {log.table} where id = 'A';
        update {log.table} set value = 0 where id = 'B';
        insert into {log.table} values (0, 'ghost', 1, false, 1, false, 1)
    """)


def books(log):
    return {problem["problem"] for problem in log.reconcile()["books"]}


@scenario
def test_matches_source_names_what_differs(project, name):
    log = yield from checked(project, name, "matches_source")
    log.add((5, "A", 2, False, 9), (6, "E", 1, False, 9))
    assert (yield from failures(log)) == 0
    damage(log)
    assert (yield from failures(log)) == 3
    assert log.reconcile()["samples"] == [
        {"difference": "missing", "key": {"id": "A"}, "columns": []},
        {"difference": "extra", "key": {"id": "ghost"}, "columns": []},
        {"difference": "different", "key": {"id": "B"}, "columns": ["value"]},
    ]


@scenario
def test_discarded_history_is_named_as_not_covered(project, name):
    log = yield from checked(project, name, "matches_source")
    log.drop("seq < 3")
    reconciled = log.reconcile()
    assert (reconciled["ok"], reconciled["uncovered"]) == (True, 2)
    assert "from before 3" in reconciled["not_covered"]
    assert (reconciled["checked"], reconciled["keys"]) == (1, 3)


@scenario
def test_first_words_say_how_much_was_checked(project, name):
    def first_line(*options):
        return project.tidemark("reconcile", name, *options).stdout.splitlines()[0].replace(name, "it")

    log = Log(project, name)
    log.add(*ROWS)
    yield run(log)
    assert first_line() == "Checked 3 of 3 keys in it: agrees with its source as of 4"
    project.sql(f"create table raw.{name}_ids as select id from {log.source} where not deleted")
    assert first_line("--against", f"raw.{name}_ids") == (
        "Checked some columns of 3 of 3 keys in it: those match raw.it_ids, and the rest is NOT CHECKED"
    )
    log.drop("seq < 3")
    assert first_line() == "Checked 1 of 3 keys in it: those match its source as of 4, and the rest is NOT CHECKED"
    receipt = project.call("_activity_report", name=name)["reconciliation"]
    assert receipt["message"].startswith("checked 1 of 3 keys against source")
    log.drop("true")
    assert first_line() == "Checked 0 of 3 keys in it: nothing was compared with its source as of 4"


@pytest.mark.trino
@scenario
def test_polled_table_tells_lag_from_a_hard_delete(project, name):
    log = Log(project, name, {"cursor": "seq", "lookback": 0, "checks": {"positive": "value > 0"}})
    log.add((-1, "B", 1, False, 1), (0, "D", 1, False, 1), (1, "A", 1, False, 1), (3, "C", 1, False, 1))
    yield run(log)
    project.sql(f"update {log.source} set seq = 4, value = -1 where id = 'C'")
    yield run(log)
    project.sql(f"update {log.source} set seq = 5, value = 2 where id = 'B'; delete from {log.source} where id = 'A'")
    reconciled = log.reconcile()
    assert [reconciled[count] for count in ("extra", "lagging", "set_aside", "quarantined_rows")] == [1, 1, 1, 1]
    assert reconciled["samples"][0]["key"] == {"id": "A"}
    assert (reconciled["checked"], reconciled["keys"]) == (2, 4)


@pytest.mark.trino
@scenario
def test_matches_relation(project, name):
    project.sql(f"create table raw.{name}_trusted (id varchar, value decimal(9, 2))")
    project.insert(f"raw.{name}_trusted", [("A", 1), ("B", None), ("C", 3)])
    log = yield from checked(project, name, "matches_relation", to=f"raw.{name}_trusted")
    damage(log)
    project.sql(f"update raw.{name}_trusted set value = 3.25 where id = 'C'")
    project.insert(f"raw.{name}_trusted", [("A", 1), (None, 1)])
    assert (yield from failures(log)) == 7
    reconciled = log.reconcile(against=f"raw.{name}_trusted")
    assert [reconciled[count] for count in ("missing", "extra", "different", "duplicate")] == [3, 1, 2, 1]


@scenario
def test_control_totals(project, name):
    log = yield from checked(project, name, "control_totals", rows=3, distinct={"id": 3}, sums={"value": "select 4"})
    project.sql(f"delete from {log.table} where id = 'A'")
    assert (yield from failures(log)) == 3


@scenario
def test_books_notice_a_table_that_left_its_journal(project, name):
    log = yield from checked(project, name, "books_balance")
    project.sql(f"delete from {log.table}__tombstones where id = 'D'")
    assert (yield from failures(log)) == 1
    if project.engine.name == "postgres":
        project.sql(f"drop index {log.table}_id_idx")
    project.sql(f"insert into {log.table} select * from {log.table} where id = 'A'")
    assert books(log) == {"the table disagrees with the journal", "a key has several rows"}


@scenario
def test_books_notice_counts_that_do_not_add_up(project, name):
    log = yield from checked(project, name, "books_balance")
    project.sql(f"update {log.table}__batches set rows_applied = 5 where batch = 1")
    assert (yield from failures(log)) == 2
    assert books(log) == {"the counts do not add up", "the ledger does not count the rows that are stored"}


@scenario
def test_books_notice_a_checkpoint_that_fell(project, name):
    log = yield from checked(project, name, "books_balance")
    project.sql(f"update {log.table}__batches set cursor_to = '10' where batch = 1")
    assert (yield from failures(log)) == 2
    assert books(log) == {
        "the checkpoint fell without a recorded cause",
        "the batch does not follow on from the one before",
    }


@scenario
def test_keeps_up(project, name):
    log = yield from checked(project, name, "keeps_up", max_lag_rows=1, max_idle="2 hours")
    log.add((5, "E", 1, False, 1))
    assert (yield from failures(log)) == 0
    log.add((6, "F", 1, False, 1))
    assert (yield from failures(log)) == 1
    yield build(log)
    project.sql(f"update {log.table}__batches set recorded_at = recorded_at - interval '3 hours'")
    assert (yield from failures(log)) == 1
    assert 3 * 3600 <= log.status()["idle_seconds"] < 4 * 3600
