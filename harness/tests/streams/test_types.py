"""Stored values under a change of type, and values that plain equality takes for the same."""

from datetime import date, datetime
from decimal import Decimal

import pytest

from support.operations import write_snapshot
from support.scenarios import attempt, build, run, scenario
from support.sources import CHANGE_COLUMNS, Log
from tidemark._errors import TidemarkError

SYNC = {"on_schema_change": "sync_all_columns"}
OWN = "seq, id, version, deleted"


def amounts(project, name, stored_type, *values, **config):
    """A log with history and totals, and keys A, B and so on. Its source can hold more than its model lets through."""
    log = Log(project, name, columns=CHANGE_COLUMNS | {"value": "decimal(20,4)"}, **config)
    log.add(*((number, key, 1, False, value) for number, key, value in zip((1, 2), "AB", values, strict=False)))
    write_snapshot(project, name)
    project.write(
        f"models/{name}_totals.sql",
        f"""{{{{ config(materialized='incremental') }}}}
        select id, sum(value) as total from {{{{ tidemark.active(ref('{name}')) }}}} as live
        where {{{{ tidemark.in_changed_groups(ref('{name}'), 'id') }}}} group by id""",
    )
    return cast_to(log, stored_type)


def cast_to(log, kind):
    log.define(f"{OWN}, cast(value as {kind}) as value")
    return log


def first_said(log):
    """What the snapshot and at_batch say of the time of the first batch."""
    known_at = f"(select recorded_at from {log.table}__batches where batch = 1)"
    believed = log.project.call("as_of", history=f"{log.table}_history", known_at=known_at)
    stood = log.project.call("at_batch", stream=log.name, batch=1)
    one, other = (log.project.sql(f"select value from {rows} as said order by id") for rows in (believed, stood))
    assert one == other
    return [value for (value,) in one]


def totals(log):
    return [total for (total,) in log.project.sql(f"select total from {log.table}_totals order by id")]


@pytest.mark.slow
@scenario
def test_a_value_that_does_not_fit_stops_the_run_and_the_advice_works(project, name):
    log = amounts(project, name, "decimal(10,2)", "12345678.25", **SYNC)
    yield build(log)
    log.add((2, "B", 1, False, "1.2345"))
    message = (yield attempt(cast_to(log, "decimal(10,4)"))).message(name)
    assert "value was" in message
    assert "1 value (such as '12345678.25') in its journal" in message
    assert "Cast it to decimal(12,4)" in message
    assert log.live() == [("A", Decimal("12345678.25"))]

    stopped = yield attempt(cast_to(log, "decimal(12,4)"), command="build", selector=f"{name}+")
    # A sum has no fixed scale on PostgreSQL, so there the table of totals holds the new values as it is.
    assert list(stopped.failures()) == ([] if project.engine.name == "postgres" else [f"{name}_totals"])
    if stopped.failures():
        assert f"--full-refresh --select {name}_totals" in stopped.message(f"{name}_totals")
        yield attempt(log, "--full-refresh", command="build", selector=f"{name}_totals")
    assert first_said(log) == [Decimal("12345678.25")]
    assert totals(log) == [Decimal("12345678.25"), Decimal("1.2345")]


@scenario
def test_a_narrower_type_changes_the_table_and_not_the_past(project, name):
    log = amounts(project, name, "decimal(10,4)", "1.2345")
    yield build(log)
    log.add((2, "A", 2, False, "2.3456"))
    yield build(log)
    assert "run with --full-refresh" in (yield attempt(cast_to(log, "decimal(10,2)"))).message(name)
    yield build(log, "--full-refresh")
    assert (log.live(), totals(log)) == ([("A", Decimal("2.35"))], [Decimal("2.35")])
    assert first_said(log) == [Decimal("1.2345")]
    log.add((3, "A", 3, False, "3.4567"))
    yield run(log)
    assert log.live() == [("A", Decimal("3.46"))]
    log.call("retract", batch=log.newest("batch"))
    assert (log.live(), log.reconcile()["books"]) == ([("A", Decimal("2.35"))], [])


@pytest.mark.slow
@scenario
def test_whole_decimals_become_integers_in_history_too(project, name):
    log = amounts(project, name, "decimal(10,2)", "5.00", **SYNC)
    followed = f"select id, value from {{{{ tidemark.follow(ref('{name}'), on='id') }}}} as followed"
    project.stream(f"{name}_derived", followed, {"mode": "derived"}, **SYNC)
    yield build(log)
    yield build(cast_to(log, "integer"))
    assert repr(project.live(f"{name}_derived")[0][1]) == "5"
    assert totals(log) == [5]
    assert [repr(value) for value in [log.live()[0][1], *first_said(log)]] == ["5", "5"]


@pytest.mark.slow
@scenario
def test_quarantined_values_count_and_a_new_name_is_a_way_forward(project, name):
    log = Log(project, name, columns=CHANGE_COLUMNS | {"value": "varchar"}, **SYNC)
    log.add((1, "A", 1, False, "7"), (2, None, 1, False, "007"))
    yield run(log)
    message = (yield attempt(cast_to(log, "integer"), "--full-refresh")).message(name)
    assert "1 value (such as '007') in its quarantine" in message
    assert "a new name and run with --full-refresh" in message
    log.define(f"{OWN}, cast(value as integer) as number")
    yield run(log, "--full-refresh")
    assert (log.live("id, number"), log.count("__quarantine", "value = '007'")) == ([("A", 7)], 1)

    log.define(f"{OWN}, cast(value as integer) as number, cast(value as integer) as value")
    assert "such as '007'" in (yield attempt(log)).message(name)


@scenario
def test_a_resync_is_not_rounded_into_the_stored_type(project, name):
    log = amounts(project, name, "decimal(10,2)", "1.25")
    yield run(log)
    log.add((2, "B", 1, False, "1.2345"))
    with pytest.raises(TidemarkError, match=r"cannot hold 1 value \(such as '1.2345'\)"):
        log.call("resync", relation=log.source, position=2)
    log.drop("id = 'B'")
    log.call("resync", relation=log.source, position=2)
    assert log.live() == [("A", Decimal("1.25"))]


@pytest.mark.slow
@scenario
def test_an_enum_may_gain_and_lose_labels(project, name):
    if project.engine.name != "duckdb":
        pytest.skip("only DuckDB spells the labels in the type")
    log = Log(project, name, columns=CHANGE_COLUMNS | {"value": "varchar"})
    log.add((1, "A", 1, False, "old"))
    yield run(cast_to(log, "enum('old')"))
    log.add((2, "B", 1, False, "it's new"))
    yield run(cast_to(log, "enum('it''s new', 'old')"))
    log.drop("true")
    log.add((1, "A", 1, False, "newer"), (2, "B", 1, False, "it's new"))
    assert "such as 'old'" in (yield attempt(cast_to(log, "enum('newer', 'it''s new')"))).message(name)
    yield run(log, "--full-refresh")
    assert (log.live(), log.count("__journal", "value = 'old'")) == ([("A", "newer"), ("B", "it's new")], 1)


# The stored type and value, the new type, and what the value becomes. None: it does not fit.
CONVERSIONS = [
    ("decimal(10,2)", "5.50", "integer", None),
    ("bigint", "3000000000", "decimal(12,4)", None),
    ("bigint", "9007199254740993", "double precision", None),
    ("bigint", "9007199254740992", "double precision", 9007199254740992.0),
    ("integer", "2", "boolean", None),
    ("boolean", "true", "decimal(3,1)", Decimal(1)),
    ("double precision", "0.1", "decimal(10,2)", Decimal("0.1")),
    ("double precision", "0.125", "decimal(10,2)", None),
    ("double precision", "1e15", "bigint", 10**15),
    ("double precision", "NaN", "decimal(10,0)", {"duckdb": None}),
    ("decimal(10,2)", "1234567.89", "real", None),
    ("varchar", "1.5", "decimal(10,2)", Decimal("1.5")),
    ("varchar", "oops", "integer", None),
    ("varchar", "oops", "uuid", None),
    ("varchar", "{oops", "json", None),
    ("varchar", "2026-01-01 10:00:00+02:00", "timestamp", datetime(2026, 1, 1, 8)),
    ("varchar", "2026-01-01 10:00:00.1234567", "timestamp", None),
    ("varchar", "2026-01-01", "date", date(2026, 1, 1)),
    ("integer", "1234", "varchar(3)", {"postgres": None, "duckdb": "1234"}),
    ("varchar(3)", "a ", "char(5)", {"postgres": None}),
    ("timestamp", "2026-01-01 00:00:00", "date", date(2026, 1, 1)),
    ("timestamp", "2026-01-01 10:00:00", "date", None),
    ("timestamp", "infinity", "date", date.max),
    ("timestamp", "9999-12-31 00:00:00", "timestamp_ns", {"duckdb": None}),
    ("timestamp_ns", "2026-01-01 00:00:00.000000001", "timestamp", {"duckdb": None}),
    ("timestamptz", "2026-01-01 23:00:00+00", "timestamp", datetime(2026, 1, 1, 23)),
    ("timestamptz", "2026-01-01 00:00:00+00", "date", date(2026, 1, 1)),
    ("timestamptz", "2026-01-01 00:00:00.5+00", "timestamp(0)", None),
    ("date", "2026-01-01", "timestamp", datetime(2026, 1, 1)),
    ("date", "2026-01-01", "integer", None),
    ("struct(a integer)", "{a: 1}", "struct(a integer, b integer)", {"duckdb": {"a": 1, "b": None}}),
    ("struct(a integer, b integer)", "{a: 1, b: 2}", "struct(a integer)", {"duckdb": None}),
]


def converting(project, name, fitting):
    """A stream that has stored a column for each of those conversions, and whose model now has the new types."""
    cases = {}
    for number, (old, value, new, result) in enumerate(CONVERSIONS):
        results = result if isinstance(result, dict) else {project.engine.name: result}
        if project.engine.name in results and (results[project.engine.name] is not None) == fitting:
            cases[f"c{number}"] = (f"cast('{value}' as {old})", f"cast(null as {new})", results[project.engine.name])
    log = Log(project, name, **SYNC)
    log.add((1, "A", 1, False, 1))
    log.define(", ".join([OWN, *(f"{old} as {column}" for column, (old, _, _) in cases.items())]))
    yield run(log)
    log.define(", ".join([OWN, *(f"{new} as {column}" for column, (_, new, _) in cases.items())]))
    return log, {column: result for column, (_, _, result) in cases.items()}


@scenario
def test_what_fits_is_converted(project, name):
    log, expected = yield from converting(project, name, fitting=True)
    assert any("converted in UTC" in warning for warning in (yield run(log)).warnings)
    for table in (log.table, f"{log.table}__journal"):
        assert project.records(f"select {', '.join(expected)} from {table}") == [expected]


@scenario
def test_each_column_that_does_not_fit_is_named(project, name):
    log, expected = yield from converting(project, name, fitting=False)
    stored = f"select cast(journal as varchar) from {log.table}__journal as journal"
    before = project.sql(stored)
    message = (yield attempt(log)).message(name)
    assert [column for column in expected if f"- {column} was" not in message] == []
    assert project.sql(stored) == before


def convert_unchecked(log):
    """Converts all that is stored to decimal(10,4), and empties what does not fit, which the source has purged."""
    log.drop("value >= 1e6")
    log.store_as_format(1)
    for suffix in ("", "__journal", "__quarantine", "_history"):
        alter = f"alter table {log.table}{suffix}"
        if suffix:
            log.project.sql(f"{alter} add column _tidemark_was_11_value decimal(10,2)")
            log.project.sql(f"update {log.table}{suffix} set _tidemark_was_11_value = value")
        log.project.sql(f"{alter} alter column value type decimal(10,4) using case when value < 1e6 then value end")


@pytest.mark.slow
@scenario
def test_values_that_an_unchecked_conversion_emptied_come_back(project, name):
    log = amounts(project, name, "decimal(10,2)", "12345678.25", "2.50", **SYNC)
    log.add((3, None, 1, False, "22222222.75"))
    yield build(log)
    convert_unchecked(log)
    project.sql(f"drop table {log.table}_totals")
    log.add((4, "A", 2, False, "3.25"))
    built = yield build(cast_to(log, "decimal(10,4)"))
    assert any("1 value of value in its journal" in warning for warning in built.warnings)
    log.call("retract", batch=2)
    yield build(log)
    assert (log.live(), totals(log)) == ([("A", None), ("B", Decimal("2.5"))], [None, Decimal("2.5")])

    with pytest.raises(TidemarkError, match=r"such as '12345678.25'.* cast it to decimal\(12,4\)"):
        project.call("restore_values", stream=name)
    yield build(cast_to(log, "decimal(12,4)"))
    assert project.call("restore_values", stream=name, dry_run=True)["restored"] == 2
    assert log.live()[0] == ("A", None)
    assert project.call("restore_values", stream=name)["restored"] == 2

    right = [Decimal("12345678.25"), Decimal("2.5")]
    assert ([value for _, value in log.live()], first_said(log)) == (right, right)
    assert (log.count("_history", "value is null"), log.count("__quarantine", "value = 22222222.75")) == (0, 1)
    assert not any("earlier release" in warning for warning in (yield build(log)).warnings)
    assert (totals(log), log.reconcile()["books"]) == (right, [])


@pytest.mark.slow
@scenario
def test_values_that_do_not_fit_can_be_left(project, name):
    log = amounts(project, name, "decimal(10,2)", "12345678.25")
    yield build(log)
    convert_unchecked(log)
    assert project.call("restore_values", stream=name, skip_unfit=True)["restored"] == 0
    assert not any("earlier release" in warning for warning in (yield run(cast_to(log, "decimal(10,4)"))).warnings)
    assert log.count("__journal", "_tidemark_was_checked_11_value = 12345678.25") == 1


# A type, and two values of it that a reader can tell apart.
LOOKALIKES = {
    "duckdb": [
        ("varchar collate nocase", "'Other'", "'OTHER'"),
        ("struct(a double)", "{a: '0.0'}", "{a: '-0.0'}"),
        ("interval[]", "['1 month']", "['30 days']"),
    ],
    "postgres": [
        ("citext", "'Other'", "'OTHER'"),
        ("citext[]", "'{Other}'", "'{OTHER}'"),
        ("text collate any_case", "'Other'", "'OTHER'"),
        ("text[] collate any_case", "'{Other}'", "'{OTHER}'"),
        ("bpchar", "'a'", "'a '"),
        ("numeric", "1.0", "1.00"),
        ("jsonb", "'1.0'", "'1.00'"),
        ("date", "'0044-03-15'", "'0044-03-15 BC'"),
        ("timestamptz", "'0044-03-15 12:00+00'", "'0044-03-15 12:00+00 BC'"),
    ],
    "both": [
        ("timestamp", "null", "'infinity'"),
        ("date", "'-infinity'", "'infinity'"),
        ("interval", "'1 day'", "'24 hours'"),
        ("double precision", "'0.0'", "'-0.0'"),
        ("real", "'0.0'", "'-0.0'"),
    ],
}


def allow_any_case(project):
    if project.engine.name == "postgres":
        project.sql("""create extension if not exists citext; create collation if not exists any_case
            (provider = icu, locale = 'und-u-ks-level2', deterministic = false)""")


class Copies:
    """A cursorless extract of the table that a test makes."""

    def __init__(self, project, name, columns):
        self.name, self.source = name, f"raw.{name}"
        allow_any_case(project)
        project.sql(f"create table {self.source} ({columns})")
        project.stream(name, f"select * from {self.source}", {"mode": "extracts"})


@scenario
def test_whatever_a_reader_can_tell_apart_is_a_change(project, name):
    cases = {f"c{number}": case for number, case in enumerate(LOOKALIKES[project.engine.name] + LOOKALIKES["both"])}
    copies = Copies(project, name, ", ".join(["id varchar", *(f"{c} {kind}" for c, (kind, _, _) in cases.items())]))

    def fill(*changed):
        """A row for each column, in which that may be changed. DuckDB's own update would skip a lookalike."""
        rows = [
            ", ".join(other if key == column and key in changed else one for column, (_, one, other) in cases.items())
            + f", '{key}'"
            for key in [*cases, "same"]
        ]
        project.sql(f"delete from {copies.source}")
        project.sql(f"insert into {copies.source} ({', '.join(cases)}, id) values ({'), ('.join(rows)})")

    fill()
    yield run(copies)
    agreeing = project.call("_reconciliation_report", name=name)
    for column in cases:
        fill(column)
        assert project.call("_reconciliation_report", name=name) != agreeing, column
    fill()
    assert project.call("_reconciliation_report", name=name) == agreeing

    fill(*cases)
    assert project.call("_reconciliation_report", name=name, against=copies.source)["different"] == len(cases)
    yield run(copies)
    assert project.sql(f"select id from analytics.{name} where _tidemark_batch = 1") == [("same",)]


@pytest.mark.slow
@scenario
def test_a_key_in_another_case_is_a_change(project, name):
    kinds = {"duckdb": ["varchar collate nocase"], "postgres": ["text collate any_case", "citext"]}[project.engine.name]
    streams = [Copies(project, f"{name}_{number}", f"id {kind}, value integer") for number, kind in enumerate(kinds)]
    names = " ".join(copies.name for copies in streams)
    for change in ["insert into {} values ('a', 1), ('b', 1), ('c', 1)", "update {} set id = 'A' where id = 'a'"]:
        for copies in streams:
            project.sql(change.format(copies.source))
        assert not (yield attempt(streams[0], selector=names)).failures()
    for copies in streams:
        assert project.live(copies.name) == [("A", 1), ("b", 1), ("c", 1)]
        assert project.call("_reconciliation_report", name=copies.name)["books"] == []


@pytest.mark.slow
@scenario
def test_a_second_spelling_of_a_collated_key_stops_a_log_and_the_advice_works(project, name):
    allow_any_case(project)
    kind = {"duckdb": "varchar collate nocase", "postgres": "text collate any_case"}[project.engine.name]
    log = Log(project, name, columns=CHANGE_COLUMNS | {"id": kind})
    log.add((1, "A", 1, False, 1), (2, "b", 1, False, 1), (3, "b", 2, False, 2))
    yield run(log)
    log.add((4, "a", 2, False, 2))
    assert "its key id has 'a' and 'A', which its collation takes for one key" in (yield attempt(log)).message(name)
    assert "has 'A' and 'a'" in (yield attempt(log, "--full-refresh")).message(name)
    log.define("seq, lower(id) as id, version, deleted, value")
    yield run(log, "--full-refresh")
    log.add((5, "A", 3, False, 3))
    yield run(log)
    assert log.live() == [("a", 3), ("b", 2)]
    assert (log.reconcile()["samples"], log.reconcile()["books"]) == ([], [])


@pytest.mark.slow
@scenario
def test_a_contract_never_rounds_a_value(project, name):
    log = Log(project, name, columns=CHANGE_COLUMNS | {"value": "decimal(10,4)"}, contract={"enforced": True})

    def contract(kind, query_kind=None):
        columns = [{"name": column, "data_type": own} for column, own in (CHANGE_COLUMNS | {"value": kind}).items()]
        project.write(f"models/{name}.yml", {"models": [{"name": name, "columns": columns}]})
        return cast_to(log, query_kind or kind)

    refusal = "which cannot hold 1 value (such as '1.2345')"
    log.add((1, "A", 1, False, "1.25"))
    if project.engine.name == "postgres":  # Elsewhere dbt itself compares the digits.
        yield run(contract("decimal(10,2)", "decimal(10,4)"))
    log.add((2, "A", 2, False, "1.2345"))
    if project.engine.name == "postgres":
        assert refusal in (yield attempt(log)).message(name)
    yield run(contract("decimal(10,4)"))
    assert refusal in (yield attempt(contract("decimal(8,2)"), "--full-refresh")).message(name)
    assert log.live() == [("A", Decimal("1.2345"))]
    log.add((3, "A", 3, False, "2.5"))
    yield run(log)
    with pytest.raises(TidemarkError, match=r"such as '1\.2345'"):
        log.call("retract", batch=log.newest("batch"))
