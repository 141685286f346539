"""A disposable target beside production, `analytics`, which must come out of each test as it went in."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from support.environments import add_target, contents, keep_state, on_target
from support.sources import SIGNED, Extracts, Log
from tidemark._dbt import Project
from tidemark._errors import MacroError

pytestmark = pytest.mark.slow

NAMING = """{% macro generate_schema_name(custom, node) -%}
    {{ 'analytics' if node.name == 'strayed' else default__generate_schema_name(custom, node) }}
{%- endmacro %}"""
PAST = """{% snapshot past %}
    {{ config(target_schema='analytics') }} {{ tidemark.bitemporal(ref('followed')) }}
{% endsnapshot %}"""


@pytest.fixture(scope="module")
def beside(project):
    project.set_vars(tidemark_disposable_targets=["dev", "mistaken"])
    add_target(project, "dev", schema="dev")
    add_target(project, "mistaken")
    project.write("macros/naming.sql", NAMING)
    project.write("snapshots/past.sql", PAST)
    logs = {name: Log(project, name) for name in ("cloned", "strayed", "followed")}
    logs["custom"] = Log(project, "custom", schema="marts")
    for log in logs.values():
        log.add((1, "A", 1, False, 1), (2, "B", 1, False, 2))
    halved = Extracts(project, "halved")
    halved.add({"1-100": "A"})
    project.dbt("build")
    project.tidemark("land", project.write("day.csv", "id\n1\n"), "--into", "raw.landed")
    halved.add({"1-20": "A"})
    return SimpleNamespace(logs=logs, state=keep_state(project), dev=on_target(project, "dev"))


@pytest.fixture(autouse=True)
def production_stays(project, beside):
    before = contents(project)
    yield
    assert contents(project) == before


@pytest.mark.trino
def test_a_clone_goes_on_from_production_until_it_is_edited(project, beside):
    log = beside.logs["cloned"]
    log.add((3, "C", 1, False, 3))
    log.drop("seq = 1")
    beside.dev.dbt("clone", "--state", beside.state, "--select", "cloned")
    for line in ("PUBLISHED 2..3: 1 applied", "UP TO DATE at 3"):
        assert beside.dev.dbt("run", "--select", "cloned").message("cloned") == line
    assert project.value("select count(*) from dev.cloned") == 3

    log.define("*, 1 as added")
    dev = on_target(project, "dev")
    dev.dbt("clone", "--state", beside.state, "--select", "cloned", "--full-refresh")
    ran = dev.dbt("run", "--select", "cloned", "--defer", "--state", beside.state)
    assert ran.message("cloned") == "PUBLISHED start..3: 2 applied; started over, since its columns have changed"
    log.define()


def test_only_its_own_schemas_are_written(project, beside):
    ran = beside.dev.dbt("build", "--full-refresh", "--select", "strayed", "custom", "followed+", check=False)
    assert sorted(ran.failures()) == ["past", "strayed"]
    assert all("so it writes only to" in message for message in ran.failures().values())
    again = beside.dev.dbt("run", "--full-refresh", "--select", "custom", "followed")
    assert again.message("followed").endswith("started over, since it is a full refresh")
    assert project.value("select count(*) from dev_marts.custom") == 2


@pytest.mark.parametrize(
    ("macro", "arguments"),
    [
        ("reset", {"stream": "strayed"}),
        ("erase", {"stream": "strayed", "keys": ["A"]}),
        ("erase", {"stream": "raw.landed", "where": "id = '1'"}),
        ("prune", {"stream": "raw.landed", "before": "2026-01-01"}),
    ],
)
def test_no_operation_reaches_outside(project, beside, macro, arguments):
    with pytest.raises(MacroError, match="so it writes only to"):
        beside.dev.call(macro, **arguments, **SIGNED)
    assert project.value("select count(*) from raw.landed") == 1


def test_a_profile_that_names_the_schema_of_production_starts_nothing_over(project):
    project.stream("renamed", "select 1 as seq, 1 as id", {"cursor": "seq", "renamed_from": "custom"}, schema="marts")
    model = (project.folder / "models/custom.sql").rename(project.folder / "custom.sql")
    mistaken = on_target(project, "mistaken")
    failures = mistaken.dbt("run", "--full-refresh", "--select", "followed", "renamed", check=False).failures()
    assert ["the target 'test' has written this stream" in message for message in failures.values()] == [True] * 2
    with pytest.raises(MacroError, match="it may be production's"):
        mistaken.call("reset", stream="followed", **SIGNED)
    assert project.value("select count(*) from analytics_marts.custom") == 2
    (project.folder / "models/renamed.sql").unlink()
    model.rename(project.folder / "models/custom.sql")


def test_a_plan_judges_as_production_would(beside):
    (plan,) = beside.dev.report("plan", "--select", "halved", "--defer", "--state", beside.state)["streams"]
    assert plan["action"] == "hold"


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ("{tidemark_disposable_targets: development}", "Give a list of the targets' plain names"),
        ("{tidemark: {tidemark_disposable_targets: [dev]}}", "it stands under 'tidemark'"),
        ("{user: {tidemark_defaults: {audit: false}}}", "it stands under 'user'"),
    ],
)
def test_a_var_that_could_be_misread_stops_every_write(beside, variables, words):
    with pytest.raises(MacroError, match=words):
        Project(replace(beside.dev.options, variables=variables)).call("reset", stream="strayed", **SIGNED)
