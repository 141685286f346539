"""Rows that are read again, by a model or under settings that may have changed."""

from support.scenarios import Step, attempt, run, scenario
from support.sources import CHANGE_SETTINGS, Extracts, Log

LOOKS_BACK = CHANGE_SETTINGS | {"lookback": 100}
CAST = "id, {{ tidemark.cast_integer('value') }}"


def rows(count):
    return [(seq, f"K{seq}", 1, False, seq) for seq in range(1, count + 1)]


def mend(extracts):
    extracts.project.sql(f"update {extracts.source} set value = '' where value = 'oops'")


@scenario
def test_an_invalid_value_that_is_emptied(project, name):
    extracts = Extracts(project, name, shape="overwritten")
    extracts.define(CAST)
    extracts.add({"1-1": "1", "2-2": "oops"})
    yield run(extracts)
    assert (yield run(extracts)).message(name).startswith("UP TO DATE")
    mend(extracts)
    assert (extracts.reconcile()["missing"], project.call("_lag_report", name=name)["lag_rows"]) == (1, 2)
    yield run(extracts)
    assert extracts.live() == [(1, 1), (2, None)]


@scenario
def test_a_hold_for_such_values_ends(project, name):
    extracts = Extracts(project, name, shape="overwritten")
    extracts.define(CAST)
    extracts.add({"1-28": "1", "29-40": "oops"})
    assert (yield run(extracts)).message(name).startswith("HELD bad_rows")
    mend(extracts)
    yield run(extracts)
    assert (extracts.counts(), extracts.status()["state"]) == ({1: 28, None: 12}, "ok")


@scenario
def test_a_relaxed_check_lets_rows_in(project, name):
    strict, relaxed = ({"checks": {"small": f"id < {limit}"}} for limit in (2, 9))
    extracts = Extracts(project, name, strict, shape="overwritten")
    extracts.add({"1-3": "x"})
    yield run(extracts)
    extracts.define(settings=relaxed)
    yield run(extracts)
    assert extracts.counts() == {"x": 3}


@scenario
def test_a_relaxed_check_lets_rows_in_within_the_lookback(project, name):
    log = Log(project, name, LOOKS_BACK | {"checks": {"small": "value < 2"}})
    log.add(*rows(2))
    yield run(log)
    log.define(settings={"checks": {}})
    yield run(log)
    assert log.live() == [("K1", 1), ("K2", 2)]


@scenario
def test_a_stored_row_that_fails_a_new_check_is_quarantined_once(project, name):
    log = Log(project, name, LOOKS_BACK)
    log.add(*rows(2))
    yield run(log)
    log.define(settings={"checks": {"small": "value < 2"}})
    yield run(log)
    yield run(log)
    assert (log.count("__quarantine"), len(log.ledger())) == (1, 2)


@scenario
def test_rejected_changes_in_place_are_not_held_again_and_stay_reported(project, name):
    log = Log(project, name, LOOKS_BACK)
    log.add(*rows(12))
    yield run(log)
    project.sql(f"update {log.source} set value = 0")
    assert (yield run(log)).message(name).startswith("HELD bad_rows")
    log.call("resolve", decision="reject")
    assert (yield run(log)).message(name).startswith("UP TO DATE at 12; INCOMPLETE: 12 rows differ")
    yield run(log, "--full-refresh")
    assert (log.count(where="value = 0"), log.status()["state"]) == (12, "ok")


@scenario
def test_a_column_that_the_source_gains_is_no_conflict(project, name):
    log = Log(project, name, LOOKS_BACK, on_schema_change="append_new_columns")
    log.add(*rows(12))
    yield run(log)
    project.sql(f"alter table {log.source} add column tier varchar default 'basic'")
    project.sql(f"update {log.source} set value = 0 where seq = 1")
    yield run(log)
    assert (log.count(where="tier = 'basic'"), log.count("__quarantine")) == (11, 1)
    assert log.status()["explanation"].startswith("1 key is out of date, as its row was read again")


def stamped(project, name, count):
    """Only the audit tells a stamp from a change."""
    log = Log(project, name, LOOKS_BACK | {"audit": False})
    log.define("*, current_timestamp as built_at, cast('{{ invocation_id }}' as varchar) as built_by")
    log.add(*rows(count))
    yield run(log)
    advice = "changes by itself, list it under ignore_changes"
    assert advice in (yield run(log)).warnings[-1]
    yield run(log)
    assert (log.count("__quarantine"), len(log.ledger())) == (count, 2)
    return log


@scenario
def test_a_column_that_tells_the_run_is_named_and_quarantined_once(project, name):
    yield from stamped(project, name, 3)
    assert project.call("_batch_report", name=name)["quarantine"]["conflicting_columns"] == ["built_at", "built_by"]


@scenario
def test_such_a_column_is_held_once_until_it_is_ignored(project, name):
    log = yield from stamped(project, name, 12)
    log.define(
        "*, current_timestamp as built_at, cast('{{ invocation_id }}' as varchar) as built_by",
        settings={"ignore_changes": ["built_at", "built_by"]},
    )
    yield run(log)
    assert log.status()["state"] == "ok"


@scenario
def test_a_change_in_a_macro_is_a_change_of_the_model(project, name):
    def scale_by(factor):
        inner = f"{{% macro {name}_factor() %}}{factor}{{% endmacro %}}"
        outer = f"{{% macro {name}_scaled() %}}value * {{{{ {name}_factor() }}}}{{% endmacro %}}"
        project.write(f"macros/{name}.sql", inner + outer)

    scale_by(1)
    log = Log(project, name, LOOKS_BACK)
    log.define(f"seq, id, version, deleted, {{{{ {name}_scaled() }}}} as value")
    log.add(*rows(1))
    yield run(log)
    scale_by(100)
    assert ((yield run(log)).warnings, log.live()) == ([], [("K1", 100)])


@scenario
def test_a_cast_in_a_staging_view_whose_problems_are_dropped_is_warned_of(project, name):
    project.write(f"models/{name}_staged.sql", """select 1 as id, {{ tidemark.cast_integer("'x'", alias='n') }}""")
    project.stream(name, f"select id, n from {{{{ ref('{name}_staged') }}}}", {"mode": "extracts"})
    (warning,) = (yield Step(("run",), f"+{name}")).warnings
    assert "_tidemark_invalid_n, which this query leaves out" in warning


@scenario
def test_under_warn_error_a_batch_is_committed_first(project, name):
    log = Log(project, name)
    log.add((1, "A", 1, False, 1), (2, None, 1, False, 1))
    assert "1 row went to quarantine" in (yield attempt(log, "--warn-error")).failures()[name]
    log.add(*((seq, None, 1, False, seq) for seq in range(3, 15)))
    assert "HELD bad_rows" in (yield attempt(log, "--warn-error")).failures()[name]
    assert (log.live(), log.status()["state"], log.newest("outcome")) == ([("A", 1)], "failing", "held")
