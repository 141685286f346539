"""A stream's table has its live rows, and its deleted keys lie beside it."""

import pytest

from support.faults import intercepted, is_write, undisturbed
from support.scenarios import attempt, build, run, scenario
from support.sources import CHANGE_COLUMNS, Log
from tidemark._errors import TidemarkError

OLDER_THAN_THE_DELETE = (4, "B", 2, False, 2)
READERS = {"live": ["A"], "active": ["A"], "tombstones": ["B"]}


def with_a_delete(project, name, **config):
    log = Log(project, name, **config)
    log.add((1, "A", 1, False, 1), (2, "B", 1, False, 1), (3, "B", 3, True, None))
    return log


def assert_still_deleted(log, columns="id, value"):
    log.add(OLDER_THAN_THE_DELETE)
    yield run(log)
    assert (log.live(columns), log.tombstones("id, version"), log.newest("rows_stale")) == ([("A", 1)], [("B", 3)], 1)
    (live,), (deleted,) = (log.project.records(f"select * from {log.table}{suffix}") for suffix in ("", "__tombstones"))
    assert list(live) == list(deleted)


def write_readers(log):
    stream = f"ref('{log.name}')"
    for reader, rows in {"ref": stream, **{macro: f"tidemark.{macro}({stream})" for macro in READERS}}.items():
        log.project.write(f"models/{log.name}_{reader}.sql", f"select id from {{{{ {rows} }}}} as given")


def read(log, reader):
    return [id for (id,) in log.project.live(f"{log.name}_{reader}", "id")]


@scenario
def test_a_key_moves_between_the_two_tables(project, name):
    log = with_a_delete(project, name)
    write_readers(log)
    yield build(log)
    assert {reader: read(log, reader) for reader in ["ref", *READERS]} == {"ref": ["A"], **READERS}
    yield from assert_still_deleted(log)
    log.add((5, "B", 4, False, 4))
    yield run(log)
    assert (log.live(), log.tombstones()) == ([("A", 1), ("B", 4)], [])
    log.call("retract", batch=log.batch(3))
    assert (log.live(), log.tombstones(), log.reconcile()["books"]) == ([("A", 1)], [("B",)], [])


@scenario
def test_a_contract_binds_only_live_rows(project, name):
    log = with_a_delete(project, name, contract={"enforced": True})
    columns = [{"name": column, "data_type": kind} for column, kind in reversed(CHANGE_COLUMNS.items())]
    columns[0]["constraints"] = [{"type": "not_null"}]
    project.write(f"models/{name}.yml", {"models": [{"name": name, "columns": columns}]})
    yield run(log)
    yield run(log, "--full-refresh")
    yield from assert_still_deleted(log)


@scenario
def test_both_tables_follow_a_change_of_columns(project, name):
    log = with_a_delete(project, name, on_schema_change="sync_all_columns")
    yield run(log)
    log.define(
        "seq, id, version, deleted, value as amount, 1 as site", settings={"renamed_columns": {"value": "amount"}}
    )
    yield from assert_still_deleted(log, "id, amount")


@scenario
def test_lost_tombstones_are_restored_before_anything_is_judged(project, name):
    log = with_a_delete(project, name)
    yield run(log)
    project.sql(f"drop table {log.table}__tombstones")
    with pytest.raises(TidemarkError, match=r"__tombstones\S* is missing"):
        log.call("retract", batch=log.batch(1))
    yield from assert_still_deleted(log)


@scenario
def test_tombstones_that_missed_a_change_of_columns_are_made_anew(project, name):
    log = with_a_delete(project, name)
    yield run(log)
    project.sql(f"alter table {log.table}__tombstones drop column value")
    yield from assert_still_deleted(log)


@scenario
def test_the_books_notice_a_tombstone_in_the_table(project, name):
    log = with_a_delete(project, name)
    yield run(log)
    project.sql(f"insert into {log.table} select * from {log.table}__tombstones; delete from {log.table}__tombstones")
    assert [fault["problem"] for fault in log.reconcile()["books"]] == ["a row is in the wrong table"]


@scenario
def test_an_earlier_format_is_read_rightly_until_its_stream_runs(project, name):
    log = with_a_delete(project, name)
    write_readers(log)
    project.write(
        f"models/{name}_grouped.sql",
        f"""{{{{ config(materialized='incremental', meta={{'tidemark': {{'trust_on': true}}}}) }}}}
        select id from {{{{ ref('{name}') }}}} where {{{{ tidemark.in_changed_groups(ref('{name}'), 'id') }}}}""",
    )
    yield run(log)
    log.store_as_format(2)
    assert not (yield attempt(log, selector=f"{name}_*")).failures()
    assert {reader: read(log, reader) for reader in READERS} == READERS
    assert (log.status()["live_rows"], log.reconcile()["ok"], log.newest("format_version")) == (1, True, 2)

    yield build(log)
    assert (read(log, "grouped"), log.newest("outcome", "cursor_to")) == (["A"], ("upgraded", "3"))
    yield from assert_still_deleted(log)


@scenario
def test_an_upgrade_leaves_a_namesake_of_the_tombstones_alone(project, name):
    log = with_a_delete(project, name)
    yield run(log)
    log.store_as_format(2)
    project.sql(f"create table {log.table}__tombstones as select * from {log.table} where id = 'A'")
    assert "exists already" in (yield attempt(log)).message(name)
    assert (log.count(), log.tombstones(), log.newest("format_version")) == (2, [("A",)], 2)


def test_a_batch_that_deletes_and_revives_nothing_leaves_the_tombstones_alone(project):
    log = with_a_delete(project, "untouched")
    log.run()
    with intercepted(undisturbed) as statements:
        log.feed((4, "A", 2, False, 2), (5, "C", 1, False, 3))
    written = [sql.split("\n")[0] for sql in statements if is_write(sql)]
    assert [any(table in line for line in written) for table in ("__journal", "__tombstones")] == [True, False]
    assert log.live() == [("A", 2), ("C", 3)]
