"""Truncates, which name no key and delete all that have a lower version."""

import random

import pytest

from support.scenarios import attempt, run, scenario
from support.sources import Log

COLUMNS = {"seq": "bigint", "id": "integer", "version": "integer", "wiped": "boolean", "value": "integer"}
SETTINGS = {"cursor": "seq", "version": "version", "truncates": "wiped"}


def row(seq, id, version):
    return (seq, id, version, False, version)


def truncate(seq, version):
    return (seq, None, version, True, None)


def agrees(log):
    report = log.reconcile()
    return (report["samples"], report["books"]) == ([], [])


def relation(log, name, *rows):
    log.project.sql(f"create table {log.source}_{name} (id integer, version integer, value integer)")
    log.project.insert(f"{log.source}_{name}", rows)
    return f"{log.source}_{name}"


@pytest.mark.trino
@scenario
def test_a_truncate_deletes_lower_versions_whenever_they_come_until_it_is_retracted(project, name):
    log = Log(project, name, SETTINGS | {"partition": "part"}, {"part": "integer"} | COLUMNS)
    log.add((0, *row(1, 1, 1)), (0, *row(2, 2, 2)), (1, *row(1, 3, 9)))
    yield run(log)
    log.add((0, *row(3, 4, 3)), (0, *truncate(4, 5)))
    yield run(log)
    assert (log.live(), log.newest("deletes", "inserts")) == ([(3, 9)], (2, 0))
    log.add((1, *row(2, 5, 4)), (1, *row(3, 1, 5)), (1, *row(4, 2, 6)))
    assert "3 applied, 1 stale" in (yield run(log)).message(name)
    assert (log.live(), agrees(log)) == ([(1, 5), (2, 6), (3, 9)], True)

    log.call("retract", batch=log.batch(2))
    assert (log.live(), agrees(log)) == ([(1, 5), (2, 6), (3, 9), (5, 4)], True)


@pytest.mark.slow
@scenario
def test_a_truncate_outlives_its_row_in_the_source_but_not_a_model_without_it(project, name):
    log = Log(project, name, SETTINGS, COLUMNS)
    log.add(truncate(1, 5), row(2, 1, 6))
    yield run(log)
    log.drop("seq = 1")
    log.add(row(3, 2, 4), row(4, 3, 7), truncate(5, 7))
    yield run(log)
    log.call("backfill", relation=relation(log, "old", (4, 1, 1)), id="old")
    yield run(log, "--full-refresh")
    assert (log.live(), log.newest("rows_applied", "rows_retracted"), agrees(log)) == ([(3, 7)], (0, 0), True)
    log.define(where="seq <> 5")
    yield run(log, "--full-refresh")
    assert (log.live(), agrees(log)) == ([(1, 6), (3, 7)], True)


@scenario
def test_a_late_row_stays_deleted_after_pruning_and_erasure(project, name):
    log = Log(project, name, SETTINGS, COLUMNS)
    log.add(row(1, 1, 1), row(2, 2, 2), truncate(3, 5), row(4, 3, 6))
    yield run(log)
    log.call("prune", before="2999-01-01")
    yield run(log, "--full-refresh")
    assert (log.count("__journal"), log.newest("rows_applied")) == (3, 0)
    log.call("erase", where="id < 3")
    log.add(row(5, 4, 4))
    yield run(log)
    assert (log.live(), log.count("__journal", "id < 3"), agrees(log)) == ([(3, 6)], 0, True)


@pytest.mark.slow
@scenario
def test_the_gate_holds_a_truncate_and_a_rejected_one_stays_out(project, name):
    log = Log(project, name, SETTINGS | {"lookback": 10, "gates": {"max_delete_ratio": 0.5}}, COLUMNS)
    log.add(row(1, 1, 1), row(2, 2, 2))
    yield run(log)
    log.add(truncate(3, 3))
    assert "HELD mass_delete: 2 of 2 live rows" in (yield run(log)).message(name)
    log.call("resolve", decision="reject")
    assert "UP TO DATE" in (yield run(log)).message(name)
    yield run(log, "--full-refresh")
    assert (log.live(), agrees(log)) == ([(1, 1), (2, 2)], True)
    log.add(truncate(4, 4))
    yield run(log)
    log.call("resolve", decision="accept")
    assert (log.live(), agrees(log)) == ([], True)


@pytest.mark.slow
@scenario
def test_a_retracted_truncate_is_held_and_a_resync_ends_one_above_its_rows(project, name):
    log = Log(project, name, SETTINGS, COLUMNS)
    log.add(truncate(1, 5))
    yield run(log)
    log.call("retract", batch=log.newest("batch"))
    log.add(row(2, 1, 1))
    assert "HELD retracted" in (yield run(log)).message(name)
    log.call("resolve", decision="accept")
    yield run(log)
    assert (log.live(), agrees(log)) == ([], True)
    log.call("resync", relation=relation(log, "extract", (1, 2, 2)), position=2)
    log.add(row(3, 2, 3))
    yield run(log)
    assert (log.live(), agrees(log)) == ([(1, 2), (2, 3)], True)


def sites(project, name, settings):
    return Log(project, name, settings | {"partition": "site"}, {"site": "varchar"} | COLUMNS, key=["site", "id"])


@pytest.mark.trino
@scenario
def test_a_truncate_ends_at_its_partition_if_that_is_in_the_key(project, name):
    log = sites(project, name, SETTINGS)
    log.add(("a", *row(1, 1, 1)), ("b", *row(1, 1, 2)), ("c", *row(1, 1, 3)), ("a", *truncate(2, 5)))
    yield run(log)
    assert (log.live("site, id"), agrees(log)) == ([("b", 1), ("c", 1)], True)
    log.add(("a", *row(3, 2, 4)), ("b", *row(2, 2, 4)), ("c", *truncate(2, 5)))
    yield run(log)
    assert (log.live("site, id"), log.newest("rows_stale"), agrees(log)) == ([("b", 1), ("b", 2)], 1, True)
    log.call("retract", batch=log.batch(1))
    assert (log.live("site, id"), agrees(log)) == ([("a", 2), ("b", 2)], True)


@scenario
def test_such_a_partition_needs_no_version(project, name):
    log = sites(project, name, {"cursor": "seq", "truncates": "wiped"})
    log.add(("a", *row(1, 1, 1)), ("b", *row(1, 1, 1)), ("a", *truncate(2, 1)), ("a", *row(3, 2, 1)))
    yield run(log)
    yield run(log, "--full-refresh")
    assert (log.live("site, id"), log.newest("rows_applied"), agrees(log)) == ([("a", 2), ("b", 1)], 0, True)


def dated(project, name, kind="timestamp"):
    return Log(project, name, SETTINGS, COLUMNS | {"version": kind})


def on(day, seq, id=None, value=None):
    return (seq, id, f"2026-01-{day:02} 00:00:00", id is None, value)


@pytest.mark.trino
@scenario
def test_a_reload_with_old_times_is_held_and_accepting_it_brings_the_rows_back(project, name):
    log = dated(project, name)
    log.add(on(1, 1, 1, 10), on(2, 2, 2, 20), on(3, 3, 3, 30), on(4, 4, 4, 40))
    yield run(log)
    log.add(on(9, 5), on(1, 6, 1, 10), on(1, 7, 2, 19), on(2, 8, 5, 50), on(10, 9, 6, 60))
    assert "HELD reloaded: 3 rows came after a truncate with an earlier version" in (yield run(log)).message(name)
    assert "without --full-refresh" in (yield attempt(log, "--full-refresh")).message(name)
    assert log.live() == [(1, 10), (2, 20), (3, 30), (4, 40)]
    log.call("resolve", decision="accept")
    assert (log.live(), agrees(log)) == ([(1, 10), (2, 19), (5, 50), (6, 60)], True)

    log.add(on(3, 10, 3, 31))
    assert "HELD reloaded: 1 row" in (yield run(log)).message(name)
    log.call("resolve", decision="accept")
    yield run(log, "--full-refresh")
    assert (log.live(), agrees(log)) == ([(1, 10), (2, 19), (3, 31), (5, 50), (6, 60)], True)


@scenario
def test_a_reload_in_the_first_batch_or_after_pruning(project, name):
    log = dated(project, name, "varchar")
    log.add(on(1, 1, 1, 10), on(1, 2, 2, 20), on(5, 3), on(1, 4, 1, 11))
    yield run(log)
    log.call("resolve", decision="accept")
    assert log.live() == [(1, 11)]
    log.add(on(6, 5))
    yield run(log)
    log.call("prune", before="2999-01-01")
    log.add(on(1, 6, 1, 12))
    yield run(log)
    log.call("resolve", decision="accept")
    log.add(on(2, 7, 7, 70))
    yield run(log)
    assert (log.live(), log.status()["state"], agrees(log)) == ([(1, 12), (7, 70)], "ok", True)


@scenario
def test_late_rows_can_be_left_deleted_and_a_log_that_repeats_is_no_reload(project, name):
    log = dated(project, name)
    log.add(on(1, 1, 1, 10), on(5, 2), on(1, 3, 1, 10), on(5, 4))
    assert (yield run(log)).message(name).startswith("PUBLISHED")
    log.add(on(2, 5, 2, 20), on(6, 6, 3, 30))
    yield run(log)
    log.call("resolve", decision="partial")
    assert (log.live(), log.status()["state"], agrees(log)) == ([(3, 30)], "ok", True)


@scenario
def test_a_truncate_whose_version_is_a_number_in_text_stops_the_run(project, name):
    log = dated(project, name, "varchar")
    log.add((1, 1, "9", False, 1), (2, None, "10", True, None))
    assert "'10' comes before '9'" in (yield attempt(log)).message(name)


def at_random(seed):
    def test(project, name):
        dice, log, batches, seq = random.Random(seed), Log(project, name, SETTINGS, COLUMNS), {}, 0
        unused = dice.sample([(id, version) for id in (None, 1, 2, 3) for version in range(1, 9)], 20)
        for _ in range(5):
            added = [unused.pop() for _ in range(4)]
            for seq, (id, version) in enumerate(added, seq + 1):  # noqa: B020
                log.add(row(seq, id, version) if id else truncate(seq, version))
            yield run(log)
            batches[log.newest("batch")] = added
            if len(batches) > 1 and dice.random() < 0.7:
                log.call("retract", batch=(older := dice.choice(list(batches)[:-1])))
                del batches[older]
            standing = [change for changes in batches.values() for change in changes]
            floor = max((version for id, version in standing if not id), default=0)
            live = dict(sorted((id, version) for id, version in standing if id and version >= floor))
            assert log.live() == sorted(live.items())
        assert agrees(log)

    test.__name__ = f"at_random_{seed}"
    return pytest.mark.slow(scenario(test))


test_any_order_of_truncates_rows_and_retractions = at_random(1)
test_another_order = at_random(2)


@scenario
def test_settings_that_do_not_fit_are_refused(project, name):
    log = Log(project, name, {"cursor": ["seq", "id"], "partition": "version", "truncates": "value"}, COLUMNS)
    message = (yield attempt(log)).message(name)
    for words in ["truncates is 'value', of type", "but version is not", "the key's column 'id'"]:
        assert words in message
    project.stream(name, f"select * from {log.source}", {"mode": "extracts", "truncates": "wiped"})
    assert "truncates does not apply to mode 'extracts'" in (yield attempt(log)).message(name)
