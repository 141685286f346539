"""Bitemporal snapshots."""

import random
from datetime import date, datetime

import pytest

from support.scenarios import attempt, build, run, scenario
from support.sources import CHANGE_COLUMNS, CHANGE_SETTINGS, Extracts, Log

pytestmark = pytest.mark.trino

DATED = CHANGE_COLUMNS | {"day": "date"}


def with_history(stream, *suffixes):
    for name in (f"{stream.name}_{suffix}" for suffix in suffixes or ["history"]):
        body = f"{{{{ tidemark.bitemporal(ref('{stream.name}')) }}}}"
        stream.project.write(f"snapshots/{name}.sql", f"{{% snapshot {name} %}}{body}{{% endsnapshot %}}")
        tested = {"name": name, "data_tests": ["tidemark.beliefs_are_consistent"]}
        stream.project.write(f"snapshots/{name}.yml", {"snapshots": [tested]})
    return stream


def dated_log(project, name, *suffixes, **settings):
    return with_history(Log(project, name, CHANGE_SETTINGS | {"valid_from": "day"} | settings, DATED), *suffixes)


def as_of(stream, valid_at=None, batch=None, columns="id, value"):
    known_at = batch and f"(select recorded_at from {stream.table}__batches where batch = {stream.batch(batch)})"
    valid_at = valid_at and f"cast('{valid_at} 00:00:00+00' as timestamp with time zone)"
    rows = stream.project.call("as_of", history=f"{stream.table}_history", valid_at=valid_at, known_at=known_at)
    return sorted(stream.project.sql(f"select {columns} from {rows} as beliefs"))


def beliefs(stream, suffix="history"):
    times = "_tidemark_valid_from, _tidemark_valid_to, dbt_valid_from, dbt_valid_to"
    return sorted(stream.project.sql(f"select id, value, {times} from {stream.table}_{suffix}"), key=repr)


@scenario
def test_every_version_is_kept_however_seldom_the_snapshot_runs(project, name):
    log = dated_log(project, name, "history", "seldom")
    for rows in [
        [(1, "A", 1, False, 1, "2026-01-01"), (2, "A", 3, False, None, "2026-03-01")],
        [(3, "A", 2, False, 2, "2026-02-01"), (4, "B", 1, False, 1, "2026-01-01")],
        [(5, "A", 4, True, None, "2026-04-01")],
        [(6, "A", 5, False, 5, "2026-05-01")],
    ]:
        log.add(*rows)
        yield build(log, "--exclude", "*_seldom")
    yield build(log)
    assert beliefs(log) == beliefs(log, "seldom")
    assert [as_of(log, f"2026-0{month}-01")[0] for month in range(1, 6)] == [
        ("A", 1),
        ("A", 2),
        ("A", None),
        ("B", 1),
        ("A", 5),
    ]
    assert (as_of(log, "2026-02-15", batch=1), as_of(log, "2025-12-31"), as_of(log)) == ([("A", 1)], [], log.live())
    assert len(beliefs(log)) == 9


@scenario
def test_history_over_many_batches_is_that_of_one_batch_at_a_time(project, name):
    """Most changes come in order. Among them are late ones, deletes, times that go back and values not sent."""
    columns = DATED | {"value": "varchar"}
    log = with_history(
        Log(project, name, CHANGE_SETTINGS | {"valid_from": "day", "unavailable": "?"}, columns), "history", "seldom"
    )
    chance, seq = random.Random(0), 0
    for batch in range(1, 8):
        rows = []
        for key in chance.choices(range(60), k=70):
            seq += 1
            version = seq * 2 - chance.choice([0] * 9 + [301])
            day = date.fromordinal(739_000 + max(version, 0) // 50 - chance.choice([0] * 9 + [5]))
            rows.append((seq, f"k{key}", version, chance.random() < 0.1, chance.choice("abcdefgh?"), day))
        log.add(*rows)
        yield build(log) if batch in (4, 7) else build(log, "--exclude", "*_seldom")
    assert len(beliefs(log)) > 500
    assert beliefs(log) == beliefs(log, "seldom")


@scenario
def test_late_correction_slots_between_its_neighbours(project, name):
    log = dated_log(project, name, version=["day", "seq"])
    log.add((1, "A", 0, False, 1, "2026-01-01"), (2, "A", 0, False, 3, "2026-03-01"))
    yield build(log)
    log.add((3, "A", 0, False, 2, "2026-02-01"), (4, "A", 0, False, 10, "2026-01-01"))
    yield build(log)
    assert [as_of(log, f"2026-0{month}-15") for month in (1, 2, 3)] == [[("A", 10)], [("A", 2)], [("A", 3)]]
    assert as_of(log, "2026-02-15", batch=1) == [("A", 1)]


@scenario
def test_retraction_and_rebuild_end_beliefs_and_leave_the_past(project, name):
    log = dated_log(project, name, batch_size=1)
    log.add(
        (1, "A", 1, False, 1, "2026-01-01"), (2, "B", 1, False, 6, "2026-01-01"), (3, "C", 1, False, 3, "2026-01-01")
    )
    yield build(log)
    log.call("retract", batch=log.batch(2))
    later = "cast(day + interval '31' day as date)"
    log.define(f"seq, id, version, deleted, value * 10 as value, {later} as day, 'x' as tag")
    yield build(log, "--full-refresh")
    assert as_of(log, batch=3) == [("A", 1), ("B", 6), ("C", 3)]
    assert as_of(log, batch=4) == [("A", 1), ("C", 3)]
    assert (as_of(log, columns="id, value, tag"), as_of(log, "2026-01-15")) == ([("A", 10, "x"), ("C", 30, "x")], [])


@scenario
def test_accepted_restatement_says_the_change_never_happened(project, name):
    copies = with_history(Extracts(project, name))
    for value in "ABA":
        copies.add({"1-20": value})
    yield build(copies)
    copies.call("resolve", decision="accept")
    yield build(copies)
    assert (as_of(copies, "2026-08-02", batch=2)[0], as_of(copies, "2026-08-02")[0]) == ((1, "B"), (1, "A"))


@scenario
def test_default_valid_time_and_values_not_sent(project, name):
    columns = {"seq": "bigint", "id": "varchar", "at": "timestamp", "value": "varchar"}
    log = with_history(Log(project, name, {"cursor": "seq", "version": "at", "unavailable": "?"}, columns))
    log.add((1, "A", "2026-01-01", "first"), (2, "A", "2026-03-01", "?"))
    yield build(log)
    log.add((3, "A", "2026-02-01", "second"))
    yield build(log)
    assert (as_of(log, batch=1), as_of(log)) == ([("A", "first")], [("A", "second")])
    assert as_of(log, columns="_tidemark_valid_from") == [(datetime(2026, 3, 1),)]


@scenario
def test_point_in_time_join_does_not_leak_the_future(project, name):
    log = dated_log(project, name, batch_size=1)
    log.add((1, "A", 1, False, 1, "2026-01-01"), (2, "A", 2, False, 2, "2026-02-01"))
    known_at = f"(select min(recorded_at) from {log.table}__batches where rows_applied > 0)"
    join = f"tidemark.join_as_of(ref('{name}_history'), '%s', '%s.id = events.id', 'events.day', known_at=%r)"
    project.write(
        f"models/{name}_features.sql",
        f"""select events.day, latest.value as latest, earlier.value as earlier
        from (values ('A', date '2025-06-01'), ('A', date '2026-01-31'), ('A', date '2026-02-01')) as events (id, day)
        {{{{ {join % ("latest", "latest", None)} }}}} {{{{ {join % ("earlier", "earlier", known_at)} }}}}""",
    )
    project.write(f"models/{name}_now.sql", f"select * from {{{{ tidemark.as_of(ref('{name}_history')) }}}} as beliefs")
    yield build(log, "--empty")
    yield build(log)
    features = project.sql(f"select * from {log.table}_features order by 1")
    assert features == [(date(2025, 6, 1), None, None), (date(2026, 1, 31), 1, 1), (date(2026, 2, 1), 2, 1)]


@scenario
def test_snapshot_without_its_progress_goes_on_and_empty_covers_nothing(project, name):
    log = dated_log(project, name)
    log.add((1, "A", 1, False, 1, "2026-01-01"))
    yield run(log)
    yield build(log, "--empty")
    assert beliefs(log) == []
    yield build(log)
    project.sql(f"drop table analytics._{name}_history__progress")
    log.add((2, "A", 2, False, 2, "2026-01-01"))
    yield build(log)
    assert (len(beliefs(log)), as_of(log)) == (2, [("A", 2)])


@scenario
def test_reset_sets_the_snapshot_aside(project, name):
    log = dated_log(project, name)
    log.add((1, "A", 1, False, 1, "2026-01-01"))
    yield build(log)
    kept = log.call("reset")["kept"]
    assert project.value(f"select count(*) from analytics.{kept[f'{name}_history']}") == 1
    assert project.sql(f"select decided_by from analytics.{kept[f'{name}__batches']} where decision = 'reset'") == [
        ("on-call",)
    ]
    project.sql(f"update {log.source} set value = 2")
    yield build(log)
    assert (len(beliefs(log)), as_of(log)) == (1, [("A", 2)])


@scenario
def test_the_generic_test_fails_on_damaged_history(project, name):
    log = dated_log(project, name, batch_size=1)
    log.add(
        (1, "A", 1, False, 1, "2026-01-01"), (2, "A", 2, False, 2, "2026-01-01"), (3, "B", 1, False, 1, "2026-01-01")
    )
    yield build(log)
    for damage, failures in [
        ("set _tidemark_valid_to = timestamp '2025-01-01' where id = 'B'", 1),
        ("set dbt_valid_to = null where id = 'A'", 3),
    ]:
        project.sql(f"update {log.table}_history {damage}")
        tested = yield attempt(log, command="test", selector=f"{name}_history")
        assert [result.failures for result in tested.results.values()] == [failures]


@scenario
def test_scd2_starts_a_row_only_where_a_tracked_column_changes(project, name):
    log = dated_log(project, name)
    values = [(False, 1), (False, 1), (False, None), (False, None), (True, None), (False, None)]
    log.add(*((n, "A", n, *state, f"2026-0{n}-01") for n, state in enumerate(values, 1)))
    dimension = f"select * from {{{{ tidemark.scd2(ref('{name}_history'), 'value') }}}} as dimension"
    project.write(f"models/{name}_dimension.sql", "{{ config(materialized='table') }}" + dimension)
    yield build(log)
    assert project.sql(f"select * from {log.table}_dimension order by valid_from") == [
        ("A", 1, datetime(2026, 1, 1), datetime(2026, 3, 1), False),
        ("A", None, datetime(2026, 3, 1), datetime(2026, 5, 1), False),
        ("A", None, datetime(2026, 6, 1), None, True),
    ]


def with_dimension(log, columns):
    query = f"select * from {{{{ tidemark.scd2(ref('{log.name}_history'), {columns!r}) }}}} as dimension"
    log.project.write(f"models/{log.name}_dimension.sql", "{{ config(materialized='table') }}" + query)
    return lambda: log.project.sql(f"select id, valid_from, valid_to from {log.table}_dimension order by 1, 2")


@scenario
def test_a_delete_that_carries_the_time_of_its_row_ends_that_when_it_was_recorded(project, name):
    log = dated_log(project, name)
    stretches, began = with_dimension(log, "value"), datetime(2021, 1, 1)
    log.add(
        (1, "A", 1, False, 1, "2021-01-01"), (2, "B", 2, True, 1, "2021-01-01"), (3, "C", 1, False, 1, "2021-01-01")
    )
    yield build(log)
    log.add((4, "A", 2, True, 1, "2021-01-01"), (5, "B", 1, False, 1, "2021-01-01"), (6, "C", 2, True, 1, "2020-01-01"))
    yield build(log)
    first, second = (row["recorded_at"] for row in log.ledger())
    assert (stretches(), as_of(log)) == ([("A", began, second), ("B", began, first)], [])


@scenario
def test_pruning_cuts_no_stretch(project, name):
    log = dated_log(project, name)
    stretches = with_dimension(log, "value")
    log.add(*((n, "A", n, False, value, f"202{n}-01-01") for n, value in enumerate([0, 1, 1, 1])))
    yield build(log)
    log.call("prune", before="0 seconds")
    yield build(log)
    assert (stretches(), log.count("__journal")) == ([("A", datetime(2021, 1, 1), None)], 3)
    log.add((4, "A", 4, False, 2, "2024-01-01"))
    yield build(log)
    assert stretches() == [("A", datetime(2021, 1, 1), datetime(2024, 1, 1)), ("A", datetime(2024, 1, 1), None)]


@pytest.mark.slow
@scenario
def test_scd2_refuses_a_column_that_is_named_like_its_own(project, name):
    log = dated_log(project, name)
    log.define("*, true as is_current")
    dimension = f"select * from {{{{ tidemark.scd2(ref('{name}_history'), 'is_current') }}}} as dimension"
    project.write(f"models/{name}_dimension.sql", dimension)
    failures = (yield attempt(log, command="build", selector=f"{name}+")).failures()
    assert "scd2 gives a column is_current of its own" in failures[f"{name}_dimension"]
