"""A pull request against streams that are renamed, rekeyed, retyped or have had a key erased."""

from types import SimpleNamespace

import pytest

from support.environments import add_target, contents, keep_state, on_target
from support.marts import Mart
from support.sources import CHANGE_COLUMNS, CHANGE_SETTINGS, SIGNED, Log

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("engine_name", ["postgres"], indirect=True)]

ROWS = [(1, "A", 1, False, 1), (2, "B", 1, False, 2)]
LATER = ("viewed", "aliased", "moved", "lossy")
HISTORY = "{{% snapshot {0} %}}{{{{ tidemark.bitemporal(ref('{1}')) }}}}{{% endsnapshot %}}"


@pytest.fixture(scope="module")
def changed(project):
    logs = {name: Log(project, name) for name in ("old_name", "spelled", "rekeyed", "people", "bound", *LATER)}
    for log in logs.values():
        log.add(*ROWS)
    logs["bound"].define(contract={"enforced": True})
    columns = [{"name": name, "data_type": kind} for name, kind in CHANGE_COLUMNS.items()]
    columns[-1]["constraints"] = [{"type": "check", "expression": "value < 100"}]
    project.write("models/bound.yml", {"models": [{"name": "bound", "columns": columns}]})
    project.write("snapshots/past.sql", HISTORY.format("past", "old_name"))
    project.write("models/reader.sql", "select * from {{ tidemark.live(ref('viewed')) }} as live")
    fixed = HISTORY.format("fixed", "spelled").replace("%}", "%}{{ config(target_schema='analytics') }}", 1)
    project.write("snapshots/fixed.sql", fixed)
    mart = Mart(project, "m", "joined")
    add_target(project, "ci", schema="ci")
    project.prove("m_joined")
    project.dbt("build")
    logs["people"].call("erase", keys=["A"])
    state = keep_state(project)

    old = project.folder / "models/old_name.sql"
    query = old.read_text().partition("\n")[2]
    old.unlink()
    project.stream("new_name", query, CHANGE_SETTINGS | {"renamed_from": "old_name"})
    project.write("snapshots/past.sql", HISTORY.format("past", "new_name"))
    logs["old_name"].add((3, "C", 1, False, 3))
    logs["spelled"].define(
        "seq, id, version, deleted, value as worth", settings={"renamed_columns": {"value": "worth"}}
    )
    logs["rekeyed"].key = ["id", "value"]
    logs["rekeyed"].define()
    logs["people"].define("seq, id, version, deleted, value + 1 as value")
    logs["people"].add((3, "A", 2, False, 9))
    logs["bound"].add((3, "A", 2, False, 500))
    logs["viewed"].define("seq, id, version, deleted", on_schema_change="sync_all_columns")
    logs["aliased"].define(alias="other_name")
    logs["moved"].define(schema="elsewhere")
    logs["lossy"].define("seq, id, version, deleted, current_date as value", on_schema_change="sync_all_columns")
    project.sql("create schema other_ci; create view other_ci.m_orders as select * from analytics.m_orders")
    mart.orders.define(
        "seq, id, deleted, customer, cast(amount as bigint) as amount", on_schema_change="sync_all_columns"
    )
    project.write("snapshots/unbuilt.sql", HISTORY.format("unbuilt", "people"))
    project.stream("late", "select _tidemark_belief as id from {{ ref('unbuilt') }}", {"mode": "extracts"})

    before = contents(project)
    yield SimpleNamespace(ci=on_target(project, "ci"), deferred=["--defer", "--state", state], state=state)
    assert contents(project) == before


def test_plan_from_an_empty_schema_tells_of_production(project, changed):
    planned = {each["name"]: each for each in changed.ci.report("plan", *changed.deferred, exit_code=1)["streams"]}
    assert {name: (each["verdict"], each["fails"]) for name, each in planned.items() if name != "m_joined"} == {
        "new_name": ("would be renamed", False),
        "spelled": ("would be renamed", False),
        "rekeyed": ("needs migrate", True),
        "people": ("needs a refresh", False),
        "bound": ("would fail", True),
        "m_orders": ("would change its columns", False),
        "m_customers": ("has nothing to do", False),
        "late": ("cannot be planned", False),
        "viewed": ("would fail", True),
        "aliased": ("would be built", False),
        "moved": ("needs a refresh", False),
        "lossy": ("would fail", True),
    }, planned
    assert planned["new_name"]["detail"].startswith("renames old_name to new_name; PUBLISHED 2..3")
    assert planned["spelled"]["columns"] == {"added": [], "removed": [], "retyped": []}
    assert planned["rekeyed"]["command"] == "tidemark migrate rekeyed --by WHO --note WHY"
    assert "constraint" in planned["bound"]["detail"].lower()
    assert "analytics.reader" in planned["viewed"]["detail"]
    assert all("a new stream with no history" in planned[name]["warnings"][-1] for name in ("aliased", "moved"))
    assert contents(project, "ci") == {}


def test_diff_leaves_an_erased_key_out(changed):
    (report,) = changed.ci.report("diff", "people", *changed.deferred)["streams"]
    assert ([sample["key"] for sample in report["samples"]], report["added"], report["unread"]) == ([{"id": "B"}], 0, 0)


def test_a_clone_keeps_an_erased_key_out_and_is_renamed_with_its_history(project, changed):
    changed.ci.dbt("clone", "--state", changed.state, "--exclude", "config.contract.enforced:true+")
    changed.ci.dbt("run", "--select", "people", "--full-refresh")
    assert project.sql("select id, value from ci.people") == [("B", 3)]

    built = changed.ci.dbt("build", "--select", "new_name+", *changed.deferred)
    assert built.message("new_name") == "PUBLISHED 2..3: 1 applied"
    assert project.sql("select id from ci.past order by id") == [("A",), ("B",), ("C",)]


def test_an_erasure_in_a_clone_derives_again_from_the_clone(project, changed):
    changed.ci.dbt("clone", "--state", changed.state, "--exclude", "config.contract.enforced:true+")
    changed.ci.call("erase", stream="m_customers", keys=[2], **SIGNED)
    assert project.value("select count(*) from ci.m_joined__journal where region = 'south'") == 0
    assert project.value("select count(*) from ci.m_joined where region = 'north'") == 2


def test_a_snapshot_with_a_fixed_schema_is_not_written_to(project, changed):
    before = contents(project)
    again = changed.ci.dbt("clone", "--state", changed.state, "--select", "+fixed", "--full-refresh", check=False)
    assert "production's table" in again.failures()["fixed"]
    for flags in ([], changed.deferred):
        built = changed.ci.dbt("build", "--select", "+fixed", *flags, check=False)
        assert "production's table" in built.failures()["fixed"]
    changed.ci.call("erase", stream="spelled", keys=["A"], **SIGNED)
    assert contents(project) == before
