"""What a model is told when its settings are wrong."""

from support.scenarios import attempt, run, scenario
from support.sources import CHANGE_SETTINGS, Extracts, Log


@scenario
def test_every_problem_is_reported_at_once(project, name):
    wrong = {"cursor": "seq", "verison": "version", "deleted": "value", "batch_size": 0, "valid_from": "dey"}
    log = Log(project, name, wrong | {"gates": {"max_bad_ration": 0.1, "max_delete_ratio": 25}}, key="idd")
    message = (yield attempt(log)).message(name)
    for expected in [
        "7 problems",
        "'verison' is not a setting. Did you mean 'version'?",
        "batch_size is 0. Give a whole number of rows above 0.",
        "'max_bad_ration' is not a gate. Did you mean 'max_bad_ratio'?",
        "gates.max_delete_ratio is 25. Give a share from 0 to 1",
        "unique_key is 'idd', which its query does not return. Did you mean 'id'?",
        "valid_from is 'dey', which its query does not return. Columns: seq, id, version, deleted, value.",
        "deleted is 'value', of type",
    ]:
        assert expected in message


@scenario
def test_a_time_cursor_needs_a_lookback_only_without_the_audit(project, name):
    log = Log(project, name, {"cursor": "at"}, {"at": "timestamp", "id": "varchar"})
    project.stream(name, f"select * from {log.source}", log.settings)
    log.add(("2026-03-02", "A"))
    yield run(log)
    log.add(("2026-03-02", "tied"), ("2026-03-01", "late"))
    yield run(log)
    assert log.live("id") == [("A",), ("late",), ("tied",)]
    log.define(settings={"audit": False})
    assert "audit is false and lookback is not set" in (yield attempt(log)).message(name)


@scenario
def test_settings_outside_meta_are_pointed_out(project, name):
    log = Log(project, name)
    project.stream(name, f"select * from {log.source}", {}, cursor="seq")
    message = (yield attempt(log)).message(name)
    assert "cursor is set directly in config()" in message
    assert "cursor is not set" in message


@scenario
def test_extracts_refuse_a_version(project, name):
    copies = Extracts(project, name, {"version": "value"})
    assert "version does not apply to mode 'extracts'" in (yield attempt(copies)).message(name)


@scenario
def test_reserved_column_names_are_refused(project, name):
    log = Log(project, name)
    log.define("*, 1 as _tidemark_batch")
    assert "a name that Tidemark adds itself" in (yield attempt(log)).message(name)


@scenario
def test_name_too_long_for_the_suffixes_is_refused(project, name):
    log = Log(project, name, alias="a" * {"postgres": 52, "duckdb": 244}[project.engine.name])
    assert "leaves no room for the suffix" in (yield attempt(log)).message(name)


@scenario
def test_names_match_in_any_case_and_in_window_is_optional(project, name):
    log = Log(project, name)
    project.stream(
        name, f"select * from {log.source} -- no window", {"cursor": "SEQ", "version": "Version"}, key='"ID"'
    )
    for row in [(1, "A", 1, False, 1), (2, "A", 2, False, 2)]:
        log.add(row)
        yield run(log)
    assert (log.live(), log.newest("rows_read")) == ([("A", 2)], 1)


@scenario
def test_stored_rows_are_never_read_under_another_key(project, name):
    log = Log(project, name)
    log.add((1, "A", 1, False, 1))
    yield run(log)
    project.stream(name, f"select * from {log.source}", CHANGE_SETTINGS, key=["id", "value"])
    message = (yield attempt(log, "--full-refresh")).message(name)
    assert 'unique_key was ["id"] and is now ["id", "value"]' in message
    log.call("reset")
    yield run(log)
    assert (log.live(), log.newest("batch")) == ([("A", 1)], 1)


def test_name_too_long_for_a_landed_table_is_refused(project):
    name = "a" * {"postgres": 55, "duckdb": 247}[project.engine.name]
    assert "is too long a name" in project.call("_land_target", into=f"raw.{name}")["refusal"]
