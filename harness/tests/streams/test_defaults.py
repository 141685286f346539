"""The var tidemark_defaults, and what `plan` says of the `+meta` that it replaces."""

import pytest

from support.scenarios import attempt, run, scenario
from support.sources import CHANGE_SETTINGS, Extracts, Log

DEFAULTS = {
    "checks": {"known": "cast(id as varchar) <> 'X'", "not_y": "cast(id as varchar) <> 'Y'"},
    "gates": {"min_row_ratio": False, "max_delete_ratio": False},
    "batch_size": 2,
}


@pytest.fixture(scope="module")
def project(new_project, engine_name):
    project = new_project(engine_name)
    project.set_vars(tidemark_defaults=DEFAULTS | {"lookback": 1})
    return project


@scenario
def test_checks_merge_by_name_and_a_model_has_the_last_word(project, name):
    log = Log(project, name, CHANGE_SETTINGS | {"checks": {"not_y": "true", "small": "value < 9"}})
    log.add((1, "X", 1, False, 1), (2, "Y", 1, False, 2), (3, "Z", 1, False, 9))
    yield run(log)
    assert (log.live(), [row["rows_read"] for row in log.ledger()]) == ([("Y", 2)], [2, 1])


@scenario
def test_gates_merge_by_name_and_a_mode_gets_only_what_it_takes(project, name):
    copies = Extracts(project, name, {"gates": {"max_delete_ratio": 0.6}})
    for keys in ("1-100", "1-50", "1-10"):
        copies.add({keys: "A"})
    yield run(copies)
    assert (copies.counts(), copies.newest("reason")) == ({"A": 50}, "mass_delete")


@scenario
def test_a_default_that_does_not_fit_is_named_and_can_be_left_out(project, name):
    log = Log(project, name, {"cursor": "made_at"}, {"made_at": "timestamp", "id": "varchar"})
    log.add(("2026-03-01", "A"))
    assert "comes from tidemark_defaults. To leave it out here, set lookback to" in (yield attempt(log)).message(name)
    log.define(settings={"lookback": False})
    yield run(log)
    assert log.live("id") == [("A",)]


@pytest.mark.parametrize(
    ("defaults", "words"),
    [
        ("[audit]", ["var tidemark_defaults: it is", "Give a mapping"]),
        (
            "{chekcs: {}, audit: soon, gates: {gap: 3}}",
            ["var tidemark_defaults: 3 problems", "Did you mean 'checks'?", 'audit is "soon"', "gates.gap is 3"],
        ),
    ],
)
@pytest.mark.slow
def test_wrong_defaults_are_named_and_nothing_is_stored(project, defaults, words):
    project.stream("unbuilt", "select 1 as seq, 1 as id", {"cursor": "seq"})
    said = project.tidemark("run", "--select", "unbuilt", "--vars", f"tidemark_defaults: {defaults}", exit_code=1)
    assert [each for each in words if each not in " ".join(said.output.split())] == []
    assert project.sql("select 1 from information_schema.tables where table_name like 'unbuilt%'") == []


@pytest.mark.slow
def test_plan_fails_on_settings_that_are_replaced(project):
    def meta(**settings):
        return {"meta": {"tidemark": settings}}

    query = "select 1 as seq, 1 as id, 1 as value"
    project.stream("folder/loses", query, {"cursor": "seq", "checks": {"own": "true"}})
    project.stream("folder/overrides", query, {"cursor": "seq", "checks": {"positive": "value >= 0"}})
    project.stream("described", query, {"cursor": "seq"})
    project.write("models/described.yml", {"models": [{"name": "described", "config": meta(audit="1 hour")}]})
    folder = {"+meta": meta(checks={"positive": "value > 0"}, batch_size=2)["meta"]}
    project.write(
        "dbt_project.yml",
        {
            "name": "user",
            "profile": "user",
            "vars": {"tidemark_defaults": DEFAULTS},
            "models": {"user": {"folder": folder}},
        },
    )
    plans = project.report("plan", "--select", "folder", "--select", "described", exit_code=1)["streams"]
    assert [(plan["name"], plan["action"]) for plan in plans] == [
        ("described", "replaced"),
        ("loses", "replaced"),
        ("overrides", "build"),
    ]
    assert "that of models/described.yml, and so drops audit." in plans[0]["detail"]
    assert (
        "dbt_project.yml, and so drops checks.positive. Move each into the var tidemark_defaults" in plans[1]["detail"]
    )
