"""A stream checks its source: what it takes in late, what it holds, what it reports, and what it lets be."""

import time

import pytest

from support.scenarios import Step, attempt, run, scenario
from support.sources import CHANGE_SETTINGS, Extracts, Log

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


def logged(project, name, *positions, settings=None):
    """A log that has read these positions, each with a key of its own."""
    log = Log(project, name, settings)
    log.add(*((seq, f"K{seq}", 1, False, seq % 1000) for seq in positions))
    yield run(log)
    return log


def finding(stream):
    status = stream.status()
    return status["explanation"] if status["state"] == "incomplete" else None


def is_ok(stream):
    return stream.status()["state"] == "ok"


def staged(project, name, select, settings=None):
    """A log that reads through a view."""
    project.write(f"models/{name}_staged.sql", f"select seq, id, version, deleted, {select} from raw.{name}")
    query = f"select * from {{{{ ref('{name}_staged') }}}} where {{{{ tidemark.in_window('seq') }}}}"
    project.stream(name, query, settings or CHANGE_SETTINGS)
    return Step(("run",), f"+{name}")


def by_tenant(project, name, shape="numbered"):
    """A row's `value` is its tenant and its amount, such as "a:1"."""
    extracts = Extracts(project, name, {"scope": "tenant"}, shape)
    extracts.define("extract_id, id, substr(value, 1, 1) as tenant, value, published_at")
    return extracts


def load(extracts, position, ranges):
    extracts.copies = position - 1
    extracts.add(ranges)


def unload(extracts, condition):
    extracts.project.sql(f"delete from {extracts.source} where {condition}")


# Late rows.


@scenario
def test_a_slow_commit_and_a_second_row_at_the_checkpoint(project, name):
    log = yield from logged(project, name, 1, 3, settings={"cursor": "seq"})
    log.add((2, "slow", 1, False, 2))
    assert (yield run(log)).message(name) == "PUBLISHED 3..3: 1 applied (1 late)"
    assert log.newest("cursor_to", "rows_read", "rows_late") == ("3", 1, 1)
    log.add((3, "tied", 1, False, 3), (4, "new", 1, False, 4))
    yield run(log)
    assert (log.newest("rows_read", "rows_late"), log.count(), is_ok(log)) == ((2, 1), 5, True)
    assert (yield run(log)).message(name) == "UP TO DATE at 4"


@scenario
def test_rows_under_a_stray_position_or_beyond_the_lookback(project, name):
    log = yield from logged(project, name, 1, 2, 9_000_000_000_000, settings=CHANGE_SETTINGS | {"lookback": 5})
    log.add((3, "K1", 2, False, 30), (4, "K2", 0, False, 40))
    yield run(log)
    assert (log.newest("rows_late", "rows_applied", "rows_stale"), is_ok(log)) == ((2, 1, 1), True)
    assert log.live()[:2] == [("K1", 30), ("K2", 2)]


@scenario
def test_late_rows_are_held_decided_and_retracted_like_any(project, name):
    log = yield from logged(project, name, 1, 90)
    log.add((2, "good", 1, False, 2), *((seq, None, 1, False, seq) for seq in range(3, 15)))
    assert (yield run(log)).message(name).startswith("HELD bad_rows")
    yield run(log)
    log.call("resolve", decision="accept")
    assert (log.newest("rows_late", "cursor_to"), log.count(), len(log.ledger())) == ((13, "90"), 3, 4)
    log.call("retract", batch=log.newest("batch"))
    assert (yield run(log)).message(name).startswith("HELD retracted")
    log.call("resolve", decision="reject")
    assert (yield run(log)).message(name) == "UP TO DATE at 90"
    assert (log.count(), is_ok(log)) == (2, True)


@scenario
def test_cursors_that_do_not_sort_as_rows_arrive(project, name):
    columns = {"id": "varchar", "version": "integer", "value": "integer"}
    days = Log(project, name, {"cursor": "seq", "version": "version"}, {"seq": "varchar"} | columns)
    pairs = Log(project, f"{name}_pairs", {"cursor": ["seq", "value"]}, {"seq": "integer"} | columns)
    days.add(("30/01/2024", "A", 1, 1))
    pairs.add((999, "A", 1, 1))
    both = Step(("run",), f"{days.name} {pairs.name}")
    yield both
    days.add(("31/01/2024", "B", 1, 1), ("01/02/2024", "A", 2, 2))
    pairs.add((10, "B", 1, 1))
    yield both
    assert (days.live(), pairs.live()) == ([("A", 2), ("B", 1)], [("A", 1), ("B", 1)])


@scenario
def test_numbers_in_a_text_cursor_that_orders_rows(project, name):
    log = Log(project, name, {"cursor": "seq"}, {"seq": "varchar", "id": "varchar", "value": "integer"})
    files = Log(project, f"{name}_files", {"cursor": "seq", "mode": "extracts"}, {"seq": "varchar", "id": "varchar"})
    both = attempt(log, selector=f"{log.name} {files.name}")
    log.add(("file_8", "A", 8), ("file_9", "A", 9))
    files.add(("file_9", "A"))
    assert (yield both).failures() == {}
    log.add(("file_10", "A", 10), ("file_95", "B", 95))
    files.add(("file_10", "A"))
    stopped = yield both
    assert all(
        "is text, in which 'file_10' comes before 'file_9'" in stopped.message(each.name) for each in (log, files)
    )


@scenario
def test_a_large_source_is_checked_in_its_latest_positions_and_wholly_once_a_day(project, name):
    log = Log(project, name)
    numbers = f"{project.engine.series(0, 349)} as a (n) cross join {project.engine.series(1, 300)} as b (m)"
    project.sql(
        f"insert into {log.source} select 2 * (n * 300 + m), cast(n * 300 + m as varchar), 1, false, 1 from {numbers}"
    )
    yield run(log)
    project.sql(f"update {log.table}__batches set recorded_at = recorded_at - interval '2' hour")
    log.add((300_000, "A", 1, False, 1), (300_004, "B", 1, False, 1))
    yield run(log)
    log.add((5, "deep", 1, False, 1), (300_002, "recent", 1, False, 1))
    yield run(log)
    assert log.newest("rows_read", "rows_late") == (1, 1)
    project.sql(f"update {log.source} set value = 2 where id = 'A'")
    yield run(log)
    assert (finding(log).startswith("1 row differs"), log.count(where="id = 'deep'")) == (True, 0)
    project.sql(
        f"update analytics._{name}__audit set _baseline = replace(_baseline, 'audited_at\": \"2', 'audited_at\": \"1')"
    )
    yield run(log)
    assert (log.newest("rows_read", "rows_late"), log.count(where="id = 'deep'")) == ((1, 1), 1)


@scenario
def test_the_audit_can_be_turned_off(project, name):
    log = yield from logged(project, name, 1, 3, settings=CHANGE_SETTINGS | {"audit": False})
    log.add((2, "slow", 1, False, 2))
    assert (yield run(log)).message(name) == "UP TO DATE at 3"


# Positions that are used again.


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
def test_a_topic_that_is_made_anew_while_its_sink_keeps_the_old_rows(project, name):
    columns = {"part": "integer", "offs": "bigint", "id": "varchar", "value": "integer"}
    settings = {"partition": "part", "cursor": "offs"}
    rows = {"same": (0, "K0"), "other": (0, "K7"), "far": (1000, "K1007")}
    topics = {case: Log(project, f"{name}_{case}", settings, columns) for case in rows}
    every = Step(("run",), " ".join(topic.name for topic in topics.values()))
    for case, (first, _) in rows.items():
        topics[case].add(*((0, offs, f"K{offs}", 1) for offs in range(first, first + 10)))
    yield every
    for case, (_, key) in rows.items():
        topics[case].add((0, 0, key, 2))
    held = yield every
    for topic in topics.values():
        assert 'new rows at 1 position that it had passed, from {"0": 0} on' in held.message(topic.name)
        assert topic.status()["reason"] == "rewound"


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


# What is reported.


@scenario
def test_a_log_that_passed_the_checkpoint_between_runs_with_the_same_keys(project, name):
    log = yield from emptied(project, name, {"cursor": "seq"})
    log.add(*changes(*"ABCD", offset=10))
    yield run(log)
    assert finding(log) == (
        f"3 rows differ from what the query now gives, in value. Run `dbt run --full-refresh --select {name}`."
    )
    yield run(log, "--full-refresh")
    assert (log.live(), is_ok(log)) == ([("A", 11), ("B", 12), ("C", 13), ("D", 14)], True)


@scenario
def test_a_polled_row_that_is_deleted_or_changed_in_place_stays_reported(project, name):
    log = yield from logged(project, name, 1, 2, 3, 4, settings={"cursor": "seq", "lookback": 0})
    log.drop("seq = 2")
    yield run(log)
    assert finding(log).startswith(f"1 stored row is gone from the source. Run `tidemark resync {name} --delete-gone")
    project.sql(f"update {log.source} set seq = 5 where seq = 1; update {log.source} set value = 0 where seq = 3")
    yield run(log)
    assert finding(log).startswith("1 row differs from what the query now gives, in value, and 1 stored row is gone")
    log.drop("seq = 3")
    yield run(log)
    assert "--from EXTRACT" in finding(log)
    assert [row["outcome"] for row in log.ledger()] == ["published", "published"]


@scenario
def test_rows_that_are_deleted_from_the_streams_own_tables_are_reported_until_a_refresh(project, name):
    log = Log(project, name, CHANGE_SETTINGS | {"audit": "1 second"})
    log.add(*changes(*"ABC"), (4, "C", 2, True, 3))
    yield run(log)
    project.sql(f"delete from {log.table} where id = 'A'")
    project.sql(f"delete from {log.table}__tombstones where id = 'C'")
    time.sleep(1)
    yield run(log)
    assert finding(log).startswith("2 stored rows are in the journal, but no longer in the table or its tombstones")
    yield run(log, "--full-refresh")
    assert is_ok(log)
    assert (log.live(), log.tombstones()) == ([("A", 1), ("B", 2)], [("C",)])


@scenario
def test_the_command_in_a_finding_ends_it_at_once(project, name):
    log = yield from logged(project, name, 1, 2, 3, settings={"cursor": "seq"})
    log.drop("seq = 2")
    assert "INCOMPLETE: 1 stored row is gone" in (yield run(log)).message(name)
    log.call("resync", delete_gone=True)
    assert (is_ok(log), (yield run(log)).message(name)) == (True, "UP TO DATE at 3")


@scenario
def test_a_delete_is_no_purge_when_the_older_rows_have_moved_up(project, name):
    log = yield from logged(project, name, 1, 2, 3, 4, settings={"cursor": "seq", "lookback": 0})
    log.drop("seq = 1")
    project.sql(f"update {log.source} set seq = seq + 10")
    for _ in range(2):
        yield run(log)
        assert finding(log).startswith(
            f"1 stored row is gone from the source. Run `tidemark resync {name} --delete-gone --including-oldest "
        )
    log.call("resync", delete_gone=True, including_oldest=True)
    assert (is_ok(log), log.live()) == (True, [("K2", 2), ("K3", 3), ("K4", 4)])

    log.drop("seq in (12, 13)")
    project.sql(f"update {log.source} set seq = seq + 10")
    yield run(log)
    assert is_ok(log)


@scenario
def test_a_purge_by_another_time_is_told_from_a_delete(project, name):
    log = Log(project, name, {"cursor": "seq"}, {"seq": "integer", "id": "varchar", "created": "date"})
    log.define("*, current_timestamp as loaded_at")
    log.add(*((seq, f"K{seq}", f"2026-01-0{day}") for seq, day in enumerate([5, 2, 6, 1, 7, 3, 8, 9], 1)))
    yield run(log)
    log.drop("seq = 4")
    yield run(log)
    assert finding(log).startswith("1 stored row is gone")
    log.call("resync", delete_gone=True)

    log.drop("created < date '2026-01-04'")
    yield run(log)
    assert (is_ok(log), log.reconcile()["ok"]) == (True, True)
    log.drop("seq = 5")
    yield run(log)
    assert finding(log).startswith("1 stored row is gone")
    swept = log.call("resync", delete_gone=True)
    assert (swept["deletes"], swept["kept"], is_ok(log)) == (1, 2, True)


@scenario
def test_a_view_that_changes_some_rows_or_all(project, name):
    log = Log(project, name)
    log.add(*changes(*"ABC"))
    yield staged(project, name, "value")
    yield staged(project, name, "value -- In cents.\n")
    assert is_ok(log)
    yield staged(project, name, "least(value, 2) as value")
    assert finding(log).startswith("1 row differs")
    yield staged(project, name, "value * 100 as value")
    assert (finding(log).startswith("3 rows differ"), len(log.ledger())) == (True, 1)
    yield run(log, "--full-refresh")
    assert (log.live(), is_ok(log)) == ([("A", 100), ("B", 200), ("C", 300)], True)


@scenario
def test_a_variable_in_a_view_that_changes_every_key_is_no_rewind(project, name):
    log = Log(project, name, {"cursor": "seq"})
    log.add(*changes(*"ABC"))
    step = staged(project, name, "value", {"cursor": "seq"})
    project.write(
        f"models/{name}_staged.sql", f"select seq, {{{{ var('{name}', '') }}}}(id) as id, value from raw.{name}"
    )
    yield step
    yield Step(("run", "--vars", f"{{{name}: lower}}"), step.selector)
    assert finding(log) == f"3 stored rows are gone from the source. Run `dbt run --full-refresh --select {name}`."


@scenario
def test_a_query_that_groups_or_sums_over_its_window(project, name):
    totals, running = Log(project, name, {"cursor": "seq"}), Log(project, f"{name}_running", {"cursor": "seq"})
    totals.define("id, max(seq) as seq, sum(value) as value", where="true group by id")
    running.define("id, seq, sum(value) over (partition by id order by seq) as value")
    for first, expected in [(1, None), (3, "1 row differs from what the query now gives, in value")]:
        for log in (totals, running):
            log.add(*changes("A", f"K{first}", first=first))
        yield Step(("run",), f"{totals.name} {running.name}")
        assert [finding(log) and finding(log).partition(".")[0] for log in (totals, running)] == [expected] * 2


@scenario
def test_a_query_that_joins_a_row_that_comes_later(project, name):
    log = Log(project, name)
    project.sql(f"create table raw.{name}_names (id varchar, label varchar)")
    log.define(f"*, (select max(label) from raw.{name}_names as names where names.id = {name}.id) as label")
    log.add(*changes("A"))
    yield run(log)
    project.insert(f"raw.{name}_names", [("A", "Ada")])
    yield run(log)
    assert finding(log).startswith("1 row differs from what the query now gives, in label.")


# What is no fault.


@scenario
def test_a_log_that_is_compacted_and_purged(project, name):
    log = Log(project, name, CHANGE_SETTINGS | {"lookback": 1})
    log.add(*changes("A", "B"), (3, None, 1, False, 1), (7, "B", 2, False, 1), (8, "C", 2, False, 1))
    log.add((9, "C", 1, False, 9), (20, "D", 1, False, 1))
    yield run(log)
    for gone in ["seq in (2, 3, 8)", "seq = 1", "true"]:
        log.drop(gone)
        assert (yield run(log)).message(name) == "UP TO DATE at 20"
        assert is_ok(log)
    assert log.reconcile()["ok"]


@scenario
def test_a_polled_table_with_stamps_whose_rows_move_up(project, name):
    log = Log(project, name, {"cursor": "seq", "lookback": 2})
    log.define(
        "*, current_timestamp as loaded_at, cast('{{ invocation_id }}' as varchar) as loaded_by, "
        "cast('{{ run_started_at }}' as varchar) as started_at"
    )
    log.add(*changes(*"ABCDE"))
    yield run(log)
    for seq in (1, 3):
        project.sql(f"update {log.source} set seq = seq + 10, value = 0 where seq = {seq}")
        assert (yield run(log)).warnings == []
    assert (yield run(log)).message(name) == "UP TO DATE at 13"
    assert (is_ok(log), log.count("__journal"), log.reconcile()["ok"]) == (True, 7, True)


# Extracts.


@scenario
def test_the_newest_extract_is_judged_afresh_when_it_is_completed_or_loaded_again(project, name):
    extracts = Extracts(project, name, shape="numbered")
    load(extracts, 1, {"1-1000": "a"})
    load(extracts, 2, {"1-985": "a"})
    yield run(extracts)
    load(extracts, 2, {"986-1000": "a"})
    yield run(extracts)
    assert (extracts.counts(), extracts.newest("cursor_to", "rows_late")) == ({"a": 1000}, ("2", 1000))
    project.sql(f"update {extracts.source} set value = 'b' where id <= 2")
    yield run(extracts)
    assert (extracts.counts(), is_ok(extracts)) == ({"a": 998, "b": 2}, True)
    project.sql(f"delete from {extracts.source} where extract_id = 1")
    assert (yield run(extracts)).message(name) == "UP TO DATE at 2"


@scenario
def test_a_reload_that_is_held_ends_by_a_decision_or_another_load(project, name):
    extracts = Extracts(project, name)
    extracts.add({"1-100": "a"})
    yield run(extracts)
    project.sql(f"delete from {extracts.source} where id > 50")
    assert (yield run(extracts)).message(name).startswith("HELD truncated")
    extracts.call("resolve", decision="reject")
    assert (yield run(extracts)).message(name) == "UP TO DATE at 1"
    extracts.copies = 0
    extracts.add({"51-100": "b"}, listed=False)
    yield run(extracts)
    assert (extracts.counts(), is_ok(extracts)) == ({"a": 50, "b": 50}, True)


@scenario
def test_a_reload_that_is_held_halfway_ends_as_what_was_published(project, name):
    extracts = Extracts(project, name, shape="numbered")
    load(extracts, 1, {"1-100": "a"})
    yield run(extracts)
    unload(extracts, "id > 50")
    assert (yield run(extracts)).message(name).startswith("HELD truncated")
    load(extracts, 1, {"51-100": "a"})
    yield run(extracts)
    assert (extracts.counts(), is_ok(extracts)) == ({"a": 100}, True)


@scenario
def test_a_newest_extract_that_is_lost_is_reported_until_it_is_back_or_retracted(project, name):
    extracts = Extracts(project, name)
    extracts.add({"1-5": "a"})
    extracts.add({"1-2": "bad", "3-4": "a"})
    yield run(extracts)
    unload(extracts, "extract_id = 2")
    yield run(extracts)
    assert finding(extracts).startswith(
        f"3 stored rows are gone from the source. Run `tidemark retract {name} --batch {extracts.batch(2)} "
    )
    extracts.copies = 1
    extracts.add({"1-2": "bad", "3-4": "a", "6-6": "b"}, listed=False)
    yield run(extracts)
    assert (extracts.counts(), is_ok(extracts)) == ({"bad": 2, "a": 2, "b": 1}, True)
    unload(extracts, "extract_id = 2")
    for batch in (extracts.batch(3), extracts.batch(2)):
        yield run(extracts)
        assert f"retract {name} --batch {batch} " in finding(extracts)
        extracts.call("retract", batch=batch)
        if extracts.status()["state"] == "held":
            extracts.call("resolve", decision="reject")
    yield run(extracts)
    assert (extracts.counts(), is_ok(extracts)) == ({"a": 5}, True)


@scenario
def test_a_scope_that_loses_its_newest_extract_and_not_its_oldest(project, name):
    extracts = by_tenant(project, name)
    for position, ranges in enumerate([{"21-24": "c:1"}, {"1-4": "a:2"}, {"1-4": "a:3"}, {"11-14": "b:4"}], 1):
        load(extracts, position, ranges)
    yield run(extracts)
    unload(extracts, "extract_id in (1, 3)")
    yield run(extracts)
    assert finding(extracts).startswith(
        f"4 stored rows are gone from the source. Run `tidemark retract {name} --batch {extracts.batch(3)} "
    )
    extracts.call("retract", batch=extracts.batch(3))
    yield run(extracts)
    assert (extracts.counts(), is_ok(extracts)) == ({"c:1": 4, "a:2": 4, "b:4": 4}, True)


@scenario
def test_a_scope_that_is_left_with_an_extract_that_was_never_read(project, name):
    extracts = by_tenant(project, name)
    load(extracts, 2, {"1-4": "a:2"})
    load(extracts, 3, {"11-14": "b:3"})
    yield run(extracts)
    load(extracts, 1, {"1-4": "a:1"})
    unload(extracts, "extract_id = 2")
    yield run(extracts)
    assert f"retract {name} --batch {extracts.batch(1)} " in finding(extracts)
    extracts.call("retract", batch=extracts.batch(1))
    yield run(extracts)
    assert (extracts.counts(), is_ok(extracts)) == ({"a:1": 4, "b:3": 4}, True)


@scenario
def test_an_empty_extract_is_not_a_lost_one(project, name):
    extracts = Extracts(project, name, {"gates": {"min_row_ratio": False, "max_delete_ratio": False}})
    for ranges in [{"1-5": "a"}, {"1-5": "b"}, {}]:
        extracts.add(ranges)
    yield run(extracts)
    unload(extracts, "extract_id = 1")
    yield run(extracts)
    assert (extracts.counts(), is_ok(extracts)) == ({}, True)


@scenario
def test_each_scope_has_its_newest_extract_read_whenever_that_comes(project, name):
    extracts = by_tenant(project, name)
    load(extracts, 2, {"1-4": "a:2"})
    yield run(extracts)
    load(extracts, 1, {"1-9": "a:1", "11-14": "b:1", "4-4": "b:1"})
    load(extracts, 2, {"21-24": "c:2"})
    yield run(extracts)
    assert extracts.counts() == {"a:2": 4, "b:1": 4, "c:2": 4}
    assert [(row["copy_position"], row["cursor_to"], row["rows_late"]) for row in extracts.ledger()[1:]] == [
        ("1", "2", 4),
        ("2", "2", 4),
    ]
    project.sql(
        f"update {extracts.source} set value = 'b:9' where id = 11; delete from {extracts.source} where id = 12"
    )
    yield run(extracts)
    assert (extracts.counts(), extracts.reconcile()["ok"]) == ({"a:2": 4, "b:1": 2, "b:9": 1, "c:2": 4}, True)
    assert (yield run(extracts)).message(name) == "UP TO DATE at 2"


@scenario
def test_a_late_scope_that_is_held_keeps_the_checkpoint(project, name):
    extracts = by_tenant(project, name, "listed")
    load(extracts, 1, {"101-120": "b:1"})
    load(extracts, 3, {"1-4": "a:3"})
    yield run(extracts)
    load(extracts, 2, {"101-105": "b:2"})
    assert (yield run(extracts)).message(name).startswith("HELD truncated: 5 keys against 20")
    yield run(extracts)
    extracts.call("resolve", decision="accept")
    assert (yield run(extracts)).message(name) == "UP TO DATE at 3"
    assert (extracts.counts(), len(extracts.ledger()), extracts.reconcile()["ok"]) == ({"a:3": 4, "b:2": 5}, 5, True)


@scenario
def test_extracts_under_a_new_logic_wait_for_a_refresh_or_the_next_one(project, name):
    extracts = Extracts(project, name)
    extracts.add({"1-5": "a"})
    yield run(extracts)
    extracts.define("extract_id, id, upper(value) as value, published_at")
    for _ in range(2):
        yield run(extracts)
        assert (finding(extracts).startswith("5 rows differ"), extracts.counts()) == (True, {"a": 5})
    extracts.add({"1-5": "a"})
    yield run(extracts)
    assert (extracts.counts(), is_ok(extracts)) == ({"A": 5}, True)


@scenario
def test_extracts_that_are_numbered_from_one_again(project, name):
    extracts = Extracts(project, name)
    extracts.add({"1-5": "old"})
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
