"""Carrying a stream over to another cursor, version or key, and to other names."""

import json

import pytest

from support.operations import write_snapshot
from support.scenarios import attempt, build, run, scenario
from support.sources import CHANGE_COLUMNS, CHANGE_SETTINGS, SIGNED, Extracts, Log
from support.subscribers import held
from tidemark._errors import TidemarkError

SIGNATURE = ("--by", "on-call", "--note", "the source's changed")
COLUMNS = CHANGE_COLUMNS | {"part": "integer", "offs": "bigint", "code": "varchar"}
NARROW = "seq, id, version, deleted, value"
ROWS = [
    (1, "A", 1, False, 1, 0, 10, "a"),
    (2, "B", 2, False, 2, 1, 11, "b"),
    (3, "B", 1, False, 0, 1, 12, "b"),
    (4, "C", 1, False, 3, 0, 13, "c"),
    (5, "C", 2, True, None, 0, 14, None),
]
LIVE = [("A", 1), ("B", 2)]


def started(project, name, settings=None, select="*", **config):
    log = Log(project, name, settings, COLUMNS, **config)
    log.define(select)
    log.add(*ROWS)
    return log


def rewrite(log, select="*", key="id", window=None, name=None, **settings):
    """Writes the model with another cursor or key, or under another name."""
    settings = log.settings | settings
    window = window or repr(settings["cursor"])
    query = f"select {select} from {{{{ {log._source()} }}}} where {{{{ tidemark.in_window({window}) }}}}"
    if name:
        (log.project.folder / f"models/{log.name}.sql").unlink()
        log.project.stream(name, query, settings, key, **log.config)
        source = log._source()
        log.name, log.table, log._source = name, f"analytics.{name}", lambda: source
    else:
        log.project.stream(log.name, query, settings, key, **log.config)


def refusal(stream, **arguments):
    before = stream.ledger()
    with pytest.raises(TidemarkError) as raised:
        stream.call("migrate", **arguments)
    assert stream.ledger() == before
    return str(raised.value)


def delivered(log, file):
    log.project.tidemark("deliver", log.name, "--to", log.project.folder / file, "--name", "copy")
    return [json.loads(line) for line in (log.project.folder / file).read_text().splitlines()]


def believed(log, snapshot, columns="id, value"):
    current = "dbt_valid_to is null and _tidemark_valid_to is null and not _tidemark_deleted"
    return sorted(log.project.sql(f"select {columns} from analytics.{snapshot}_history where {current}"))


@pytest.mark.trino
@scenario
def test_a_cursor_that_is_stored(project, name):
    log = started(project, name)
    yield run(log)
    log.add((6, "D", 1, False, 4, 0, 15, "d"))
    rewrite(log, cursor="offs")
    message = (yield attempt(log)).message(name)
    assert message.index("renamed_columns") < message.index("tidemark migrate") < message.index("tidemark reset")

    assert "The highest that is stored is 14" in refusal(log)
    assert "would skip rows that have not been read: offs=15, id=D" in refusal(log, position=15)
    assert log.call("migrate", position=14, dry_run=True)["cursor"] == "14"
    log.call("migrate", position=14)
    assert (len(log.ledger()), log.newest("outcome", "cursor_to", "decided_by")) == (2, ("migrated", "14", "on-call"))
    assert "nothing to migrate" in refusal(log, position=14)
    yield run(log)
    assert (log.live(), log.newest("rows_read")) == ([*LIVE, ("D", 4)], 1)
    report = log.reconcile()
    assert (report["ok"], report["uncovered"]) == (True, 0)


@pytest.mark.slow
@scenario
def test_a_cursor_that_is_new_and_of_another_type(project, name):
    log = started(project, name, select=NARROW)
    yield run(log)
    log.drop("true")
    log.add((0, "D", 1, False, 4, 0, 0, "x"), (0, "E", 1, False, 5, 0, 0, "y"))
    rewrite(log, f"{NARROW}, code", cursor="code")
    yield attempt(log)
    assert "compiles the model" in refusal(log, position="x")
    project.tidemark("migrate", name, "--position", "x", *SIGNATURE)
    yield run(log, "--full-refresh")
    assert (log.live(), log.reconcile()["ok"]) == ([*LIVE, ("E", 5)], True)
    log.call("retract", batch=log.batch(1))
    assert (log.live(), log.newest("cursor_to")) == ([("E", 5)], "y")


@pytest.mark.slow
@scenario
def test_a_cursor_that_is_the_version_needs_old_values(project, name):
    log = started(project, name, {"cursor": "seq", "deleted": "deleted"}, NARROW)
    yield run(log)
    log.add((6, "A", 1, False, 9, 0, 15, "a"))
    rewrite(log, f"{NARROW}, offs", cursor="offs")
    yield attempt(log)
    command = ("migrate", name, "--position", 14, *SIGNATURE)
    assert "offs is NULL in stored versions of id=A; id=B; id=C" in project.tidemark(*command, exit_code=1).output
    assert "new changes would lose" in project.tidemark(*command, "--fill", "offs=seq + 99", exit_code=1).output
    project.tidemark(*command, "--fill", "offs=seq")
    yield run(log)
    assert (log.live(), log.reconcile()["books"]) == ([("A", 9), ("B", 0)], [])


@pytest.mark.slow
@scenario
def test_a_cursor_with_partitions(project, name):
    log = started(project, name)
    yield run(log)
    rewrite(log, window="'offs', partition='part'", cursor="offs", partition="part")
    log.add((6, "B", 3, False, 7, 1, 13, "b"))
    yield attempt(log)
    assert "would skip" in refusal(log, position='{"0": 14, "1": 14}')
    log.call("migrate", position='{"0": 14, "1": 12}')
    yield run(log)
    assert (log.live(), log.newest("rows_read"), log.reconcile()["ok"]) == ([("A", 1), ("B", 7)], 1, True)


@pytest.mark.slow
@scenario
def test_rejected_rows_stay_behind_the_new_position(project, name):
    log = started(project, name)
    yield run(log)
    log.call("retract", batch=log.batch(1))
    rewrite(log, cursor="offs")
    yield attempt(log)
    assert "is held" in refusal(log, position=12)
    rewrite(log)
    yield run(log)
    log.call("resolve", decision="reject")
    rewrite(log, cursor="offs")
    yield attempt(log)
    assert "rejected or retracted: offs=13, id=C; offs=14, id=C" in refusal(log, position=12)


@pytest.mark.slow
@scenario
def test_extracts_take_another_cursor(project, name):
    copies = Extracts(project, name, shape="numbered")
    copies.add({"1-3": "a"}, published_at="2026-01-01")
    yield run(copies)
    copies.add({"1-2": "a", "3-3": "b"}, published_at="2026-01-02")
    rewrite(copies, "id, value, extract_id, published_at", cursor="published_at", ignore_changes="extract_id")
    yield attempt(copies)
    assert "would skip" in refusal(copies, position="2026-01-02")
    copies.call("migrate", position="2026-01-01")
    assert copies.reconcile()["ok"]
    yield run(copies)
    assert (copies.counts(), copies.newest("rows_applied"), copies.reconcile()["ok"]) == ({"a": 2, "b": 1}, 1, True)


@pytest.mark.trino
@pytest.mark.slow
@scenario
def test_a_version_corrects_the_table_and_leaves_the_past(project, name):
    log = started(project, name, {"cursor": "seq", "deleted": "deleted"})
    write_snapshot(project, name)
    yield build(log)
    assert log.live() == held(delivered(log, name)) == [("A", 1), ("B", 0)]
    rewrite(log, version="part")
    yield attempt(log)
    assert "the same for different changes, as in id=B, part=1" in refusal(log)
    rewrite(log, version="version")
    yield attempt(log)
    assert log.call("migrate")["keys_corrected"] == 1
    yield build(log)
    assert log.live() == held(delivered(log, name)) == believed(log, name) == LIVE
    pinned = project.call("at_batch", stream=name, batch=log.batch(1))
    assert project.sql(f"select value from {pinned} as pinned where id = 'B'") == [(0,)]
    assert log.reconcile()["ok"]


@pytest.mark.trino
@pytest.mark.slow
@scenario
def test_a_key_that_tells_the_same_rows_apart(project, name):
    log = started(project, name)
    write_snapshot(project, name)
    yield build(log)
    delivered(log, name)
    rewrite(log, key="part")
    yield attempt(log)
    assert "would merge stored rows, as in part=0, id=A; part=0, id=C" in refusal(log)
    rewrite(log, key="offs")
    yield attempt(log)
    assert "would split stored rows, as in id=B, offs=11; id=B, offs=12" in refusal(log)

    rewrite(log, "seq, id, version, deleted, value, part, offs, coalesce(code, 'c') as code", key="code")
    yield attempt(log)
    assert log.call("migrate")["rows_filled"] == 1
    log.add((6, "A", 2, False, 8, 0, 15, "z"), (7, "C", 1, False, 3, 0, 13, "c"))
    yield build(log)
    expected = [("A", 1), ("A", 8), ("B", 2)]
    assert log.live() == held(delivered(log, name)) == believed(log, name) == expected
    assert log.reconcile()["ok"]


@scenario
def test_a_key_gains_a_column(project, name):
    log = started(project, name, select=NARROW)
    yield run(log)
    log.add((6, "A", 1, False, 9, 7, 0, None), (7, "B", 3, False, 5, 0, 0, None))
    rewrite(log, f"{NARROW}, case when part = 7 then 'south' else 'north' end as site", key=["site", "id"])
    yield attempt(log)
    project.tidemark("migrate", name, "--fill", "site='north'", *SIGNATURE)
    yield run(log)
    assert log.live("site, id, value") == [("north", "A", 1), ("north", "B", 5), ("south", "A", 9)]
    assert log.reconcile()["ok"]


@pytest.mark.slow
@scenario
def test_erased_keys_stay_out(project, name):
    log = started(project, name)
    yield run(log)
    log.call("reset")
    yield run(log)
    log.call("erase", keys=["A"])
    select = "seq, id as item, version, deleted, value, code"
    rewrite(log, select, "item", name=f"{name}_new", renamed_from=name, renamed_columns={"id": "item"})
    yield run(log, "--full-refresh")
    removed = log.call("erase", keys=["B"])["removed"]
    assert [table for table in removed if table.startswith(f"{log.table}__journal__old_")]

    rewrite(log, "seq, version, deleted, value, code", "code")
    yield attempt(log)
    assert "keys were erased by item" in project.tidemark("migrate", log.name, *SIGNATURE, exit_code=1).output
    rewrite(log, select, "code")
    log.add((6, "A", 2, False, 8, 0, 15, "a"), (7, "D", 1, False, 4, 0, 16, "d"))
    yield attempt(log)
    log.call("migrate")
    yield run(log, "--full-refresh")
    assert log.live("item, value") == [("D", 4)], "the delete of C has no code in the source"
    project.sql(f"create table raw.{name}_trusted as select id as item, code, value from {log.source} where seq > 5")
    assert (log.reconcile()["ok"], log.reconcile(against=f"raw.{name}_trusted")["ok"]) == (True, True)


@pytest.mark.slow
@scenario
def test_a_rename_just_after_a_reset_keeps_erased_keys_out(project, name):
    log = started(project, name)
    yield run(log)
    log.call("erase", keys=["A"])
    log.call("reset")
    select = "seq, id as item, version, deleted, value"
    rewrite(log, select, "item", name=f"{name}_new", renamed_from=name, renamed_columns={"id": "item"})
    yield run(log)
    assert log.live("item, value") == [("B", 2)]
    removed = log.call("erase", keys=["B"])["removed"]
    assert [table for table in removed if table.startswith(f"{log.table}__journal__old_")]


@pytest.mark.slow
@scenario
def test_an_erasure_finds_the_events_that_wait_under_earlier_keys(project, name):
    log = started(project, name)
    yield run(log)
    delivered(log, f"{name}.jsonl")
    log.add((6, "A", 2, False, 77, 0, 15, "a"))
    yield run(log)
    select = "seq, id as item, version, deleted, value, part, offs, code"
    rewrite(log, select, "item", renamed_columns={"id": "item"})
    yield run(log)
    rewrite(log, select, "code", renamed_columns={"id": "item"})
    yield attempt(log)
    log.call("migrate")
    log.call("erase", keys=["a"])
    events = delivered(log, f"{name}.jsonl")
    assert 77 not in [event["data"]["row"]["value"] for event in events if event["data"]["row"]]
    erased = [event["data"]["key"] for event in events if event["type"] == "tidemark.erased"]
    assert erased == [{"code": "a"}, {"id": "A"}, {"item": "A"}]
    assert held(events, ["code", "value"]) == [("b", 2)]


@pytest.mark.slow
@scenario
def test_a_truncate_outlasts_a_rename(project, name):
    log = started(project, name, CHANGE_SETTINGS | {"truncates": "is_cut"}, "*, code = 'cut' as is_cut")
    log.add((6, None, 5, False, None, 0, 15, "cut"))
    yield run(log)
    select = "seq, id, version as revision, deleted, value, part, offs, code, code = 'cut' as is_cut"
    rewrite(log, select, version="revision", renamed_columns={"version": "revision"})
    log.add((7, "D", 4, False, 4, 0, 16, "d"), (8, "E", 6, False, 5, 0, 17, "e"))
    yield run(log)
    assert log.live() == [("E", 5)]


def follow(project, prefix, stream, column="value"):
    body = f"{{{{ tidemark.bitemporal(ref('{stream}')) }}}}"
    project.write(f"snapshots/{prefix}_history.sql", f"{{% snapshot {prefix}_history %}}{body}{{% endsnapshot %}}")
    query = f"select part, sum({column}) as total from {{{{ tidemark.follow(ref('{stream}'), 'part') }}}} as followed"
    project.stream(f"{prefix}_totals", f"{query} group by part", {"mode": "derived"}, "part")


@pytest.mark.trino
@pytest.mark.slow
@scenario
def test_a_renamed_model_takes_everything_along(project, name):
    log = started(project, name, indexes=[{"columns": ["value"]}])
    follow(project, name, name)
    yield build(log)
    (first, *_) = before = delivered(log, name)
    log.drop("true")
    log.add((6, "D", 1, False, 4, 0, 15, "d"))
    rewrite(log, name=f"{name}_new", renamed_from=name)
    follow(project, name, log.name)
    yield run(log, "--empty")
    assert [follower["batches_behind"] for follower in log.status()["followers"]] == [0, 0]
    yield build(log)

    assert [row["outcome"] for row in log.ledger()] == ["published", "renamed", "published"]
    events = delivered(log, name)
    assert log.live() == held(events) == believed(log, name) == [*LIVE, ("D", 4)]
    assert (len(events), project.live(f"{name}_totals", "part, total")) == (len(before) + 1, [(0, 5), (1, 2)])
    log.call("retract", batch=log.batch(1))
    assert first["id"] in [id for event in delivered(log, name) for id in event["data"].get("withdrawn_events", [])]
    left = f"table_schema = 'analytics' and (table_name = '{name}' or table_name like '%{name}!_!_%' escape '!')"
    assert project.sql(f"select table_name from information_schema.tables where {left}") == []


@pytest.mark.slow
@scenario
def test_an_undeclared_rename_warns_and_can_be_made_good(project, name):
    select = "seq, id, version, deleted, value as a, value as b, value as c, value as d, value"
    log = started(project, name, select=select)
    yield run(log)
    log.drop("seq < 5")
    rewrite(log, select, name=f"{name}_new")
    (warning,) = (yield run(log)).warnings
    assert f"beside the ledger of {name}, which" in warning
    rewrite(log, select, renamed_from=name)
    assert "built under both names" in (yield attempt(log)).message(log.name)
    log.call("reset")
    with pytest.raises(TidemarkError, match="has yet to be renamed"):
        log.status()
    yield run(log)
    assert log.live() == LIVE


@pytest.mark.trino
@scenario
def test_renamed_columns_keep_their_values(project, name):
    log = started(project, name, indexes=[{"columns": ["version"]}])
    follow(project, name, name)
    yield build(log)
    delivered(log, name)
    log.drop("true")
    log.add((6, "B", 3, False, 4, 1, 15, "b"))
    select = "seq as lsn, id as item, version, deleted, value as amount, part, offs, code"
    renames = {"seq": "lsn", "id": "item", "value": "amount"}
    rewrite(log, select, "item", "'seq'", cursor="lsn", renamed_columns=renames)
    follow(project, name, name, "amount")
    yield build(log)
    yield build(log)

    assert [row["outcome"] for row in log.ledger()] == ["published", "renamed", "published"]
    columns = "item, amount"
    assert log.live(columns) == believed(log, name, columns) == [("A", 1), ("B", 4)]
    assert held(delivered(log, name), ("item", "amount")) == log.live(columns)
    assert (log.count("__journal", "amount is not null"), log.reconcile()["ok"]) == (5, True)


@pytest.mark.slow
@scenario
def test_a_rename_that_cannot_be_meant_changes_nothing(project, name):
    log = started(project, name, select=f"{NARROW}, code", on_schema_change="append_new_columns")
    yield run(log)
    for select, renames, problem in [
        ("value as amount, code", {"valeu": "amount"}, "'valeu', which is not stored"),
        ("value as amount, code", {"value": "amuont"}, "Did you mean 'amount'?"),
        ("code", {"value": "code"}, "'code' is stored beside it already"),
        ("value as code, code as value", {"value": "code", "code": "value"}, "none of them both"),
    ]:
        rewrite(log, f"seq, id, version, deleted, {select}", renamed_columns=renames)
        assert problem in (yield attempt(log)).message(name)
    assert (log.live(), len(log.ledger())) == (LIVE, 1)


@pytest.mark.slow
@scenario
def test_a_rename_does_not_release_a_retracted_extract(project, name):
    copies = Extracts(project, name, shape="overwritten")
    copies.add({"1-3": "a"})
    yield run(copies)
    copies.add({"1-3": "b"})
    yield run(copies)
    project.call("retract", stream=name, batch=copies.batch(2), **SIGNED)
    copies.define("extract_id, id, value as colour, published_at", settings={"renamed_columns": {"value": "colour"}})
    assert (yield run(copies)).message(name).startswith("HELD retracted")
    assert copies.live("colour") == [("a",)] * 3
