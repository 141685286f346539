"""`plan` and `diff`, held against what a run then does. On PostgreSQL they have a role that can only read."""

import json
from types import SimpleNamespace

import pytest

from support.environments import add_target, ci_role, contents, on_target
from support.marts import Mart
from support.sources import CHANGE_SETTINGS, Extracts, Log
from tidemark._errors import MacroError

pytestmark = pytest.mark.slow

ROWS = [(1, "A", 1, False, 1), (2, "B", 1, False, 2), (3, "C", 1, False, 3)]
WIDER = "*, value * 2 as twice"
# For each stream: its action, whether its run fails, and words of the detail.
EXPECTED = {
    "idle": ("nothing", False, "UP TO DATE at 3"),
    "behind": ("publish", False, "PUBLISHED 3..4: 1 applied"),
    "fresh": ("build", False, "3 applied"),
    "grown": ("change_columns", False, "adds twice"),
    "rigid": ("refresh", True, "twice was added"),
    "edited": ("refresh", False, "PUBLISHED 3..4"),
    "viewed": ("refresh", False, "3 rows differ from what the query now gives, in value"),
    "broken": ("fail", True, "no_such_column"),
    "staged": ("refresh", True, "twice was added"),
    "seeded": ("change_columns", False, "adds note"),
    "halved": ("hold", False, "HELD truncated: 20 keys against 100 live rows"),
    "rekeyed": ("migrate", True, "unique_key was"),
    "switched": ("reset", True, "mode was"),
    "worded": ("fail", True, "Run with --full-refresh"),
    "m_orders": ("change_columns", False, "adds tax"),
    "m_taxes": ("change_columns", False, "adds tax"),
    "m_customers": ("refresh", True, "region was removed"),
    "m_joined": ("skip", True, "it comes after m_customers"),
}


@pytest.fixture(scope="module")
def edited(project):
    """A project that has run, and whose models and sources have changed since."""
    names = ("idle", "behind", "grown", "rigid", "edited", "broken", "staged", "rekeyed", "switched", "worded")
    logs = {name: Log(project, name) for name in names}
    for log in logs.values():
        log.add(*ROWS)
    staging = "select {} from {{{{ source('staged', 'staged') }}}}"
    project.write("models/staging.sql", staging.format("*"))
    scan = "select * from {{ ref('staging') }} where {{ tidemark.in_window('seq') }}"
    project.write("models/scan.sql", "{{ config(materialized='ephemeral') }}" + scan)
    project.stream("staged", "with scanned as (select * from {{ ref('scan') }}) select * from scanned", CHANGE_SETTINGS)
    cents = "select seq, id, value{} as value from {{{{ source('idle', 'idle') }}}}"
    project.write("models/cents.sql", cents.format(""))
    project.stream("viewed", "select * from {{ ref('cents') }}", {"cursor": "seq"})
    project.write("seeds/rates.csv", "id,rate\n1,5\n")
    growing = {"on_schema_change": "append_new_columns"}
    project.stream("seeded", "select * from {{ ref('rates') }}", {"mode": "extracts"}, **growing)
    halved = Extracts(project, "halved")
    halved.add({"1-100": "A"})
    mart = Mart(project, "m", "joined")
    taxes = "select id, amount{} from {{{{ tidemark.follow(ref('m_orders'), on='id') }}}} as o"
    project.stream("m_taxes", taxes.format(""), {"mode": "derived"}, **growing)
    project.dbt("build")

    project.sql("create table raw.audit (note varchar)")
    logs["behind"].add((4, "A", 2, False, 5))
    project.write(
        "dbt_project.yml",
        {
            "name": "user",
            "profile": "user",
            "vars": {"user": {"factor": 10}},
            "models": {"user": {"behind": {"+post-hook": "insert into raw.audit values ('ran')"}}},
        },
    )
    Log(project, "fresh").add(*ROWS)
    logs["grown"].define(WIDER, **growing)
    logs["rigid"].define(WIDER)
    logs["edited"].add((4, "C", 2, False, 4))
    logs["edited"].define("seq, id, version, deleted, value * {{ var('factor', 1) }} as value", where="id <> 'B'")
    logs["broken"].define("no_such_column")
    logs["rekeyed"].key = ["id", "value"]
    logs["rekeyed"].define()
    project.stream("switched", "select * from {{ source('switched', 'switched') }}", {"mode": "extracts"})
    logs["worded"].define("*{{ exceptions.raise_compiler_error('Run with --full-refresh') if execute }}")
    project.write("models/staging.sql", staging.format(WIDER))
    project.write("models/cents.sql", cents.format(" * 100"))
    project.write("seeds/rates.csv", "id,rate,note\n1,5,low\n")
    halved.add({"1-20": "A"})
    mart.orders.define("*, amount * 2 as tax", **growing)
    project.stream("m_taxes", taxes.format(", tax"), {"mode": "derived"}, **growing)
    mart.customers.define("seq, id, deleted")
    add_target(project, "reader", **ci_role(project))
    return SimpleNamespace(reader=on_target(project, "reader"), before=contents(project))


@pytest.fixture(scope="module")
def planned(edited):
    return {stream["name"]: stream for stream in edited.reader.report("plan", exit_code=1)["streams"]}


@pytest.mark.trino
@pytest.mark.parametrize("name", EXPECTED)
def test_plan(planned, name):
    action, fails, words = EXPECTED[name]
    assert (planned[name]["action"], planned[name]["fails"]) == (action, fails), planned[name]["detail"]
    assert words in planned[name]["detail"]


def test_plan_gives_commands_and_names_no_copy(planned):
    assert planned["rigid"]["command"] == "dbt run --full-refresh --select rigid"
    assert planned["rekeyed"]["command"] == "tidemark migrate rekeyed --by WHO --note WHY"
    assert planned["switched"]["command"] == "tidemark reset switched --by WHO --note WHY"
    assert (planned["halved"]["command"], planned["halved"]["warnings"]) == ("tidemark show halved", [])
    assert "needs_" not in json.dumps(planned)
    assert "_tidemark_plan_" not in json.dumps(planned).replace(json.dumps(planned["broken"]), "")


@pytest.mark.trino
def test_diff_counts_corrections_and_not_what_is_unread(edited):
    reports = edited.reader.report("diff", "--select", "behind", "edited", "rigid")["streams"]
    figures = [[report[field] for field in ("name", "added", "removed", "changed", "unread")] for report in reports]
    assert figures == [["behind", 0, 0, 0, 1], ["edited", 0, 1, 1, 1], ["rigid", 0, 0, 3, 0]]
    assert (reports[1]["columns"], reports[2]["columns"]) == ({"value": 1}, {"twice": 3})
    assert [
        (each["change"], each["key"], each["after"] and each["after"]["value"]) for each in reports[1]["samples"]
    ] == [
        ("changed", {"id": "A"}, "10"),
        ("removed", {"id": "B"}, None),
    ]


@pytest.mark.slow
def test_what_is_intended_is_rehearsed(project, edited):
    def flags(streams):
        return ["--intended", project.write("intended.yml", streams), *(f"--select={name}" for name in streams)]

    intended = {"rigid": "refresh", "rekeyed": "migrate", "switched": "reset", "staged": "migrate"}
    plans = edited.reader.report("plan", *flags(intended), exit_code=1)["streams"]
    assert "there is nothing to migrate" in plans[0]["detail"]
    assert [(plan["name"], plan["fails"], plan["command"]) for plan in plans] == [
        ("staged", True, None),
        ("rekeyed", False, "tidemark migrate rekeyed --by WHO --note WHY"),
        ("rigid", False, "dbt run --full-refresh --select rigid"),
        ("switched", False, "tidemark reset switched --by WHO --note WHY"),
    ]
    refused = edited.reader.tidemark("diff", *flags({"rigid": {"migrate": {"at": 1}}}), exit_code=1)
    assert 'rigid is {"migrate": {"at": "1"}}' in refused.stderr


@pytest.mark.slow
@pytest.mark.parametrize("engine_name", ["postgres"], indirect=True)
def test_what_people_read(edited):
    said = edited.reader.tidemark("plan", "--select", "idle", "halved").stdout
    assert "idle has nothing to do: UP TO DATE at 3\nThe next run would succeed for 2 of 2 streams." in said
    assert "1 removed, 1 changed\nBy column: value (1)" in edited.reader.tidemark("diff", "edited").stdout
    refused = edited.reader.tidemark("diff", "broken", "--markdown", exit_code=1).stdout
    assert "`broken`: cannot be refreshed" in refused
    assert "Streams: " in edited.reader.tidemark("diff", "zzz", exit_code=1).stderr
    edited.reader.tidemark("plan", "--json", "--markdown", exit_code=2)
    assert "--defer needs --state" in edited.reader.tidemark("plan", "--defer", exit_code=1).stderr


def test_the_macro_compares_with_what_is_stored_and_fails_as_the_run_would(edited, planned):
    compared = {
        each["name"]: each for each in edited.reader.call("plan", select=["behind", "fresh", "grown", "m_orders"])
    }
    assert (compared.pop("behind")["action"], compared.pop("fresh")["action"]) == ("fits", "build")
    for name, report in compared.items():
        fields = ("action", "columns", "batch", "command")
        assert [report[field] for field in fields] == [planned[name][field] for field in fields]
    for name in ("rigid", "rekeyed", "switched"):
        with pytest.raises(MacroError) as raised:
            edited.reader.call("plan", select=name)
        assert str(raised.value) == f"model {name}: {planned[name]['detail']}"
        assert raised.value.needs == planned[name]["action"]

    said = []
    arguments = ["run-operation", "tidemark.plan", "--args", "{select: [idle, grown]}", "--no-write-json"]
    edited.reader.parsed().invoke(arguments, lambda event: said.append(event.info.msg))
    for words in ("idle fits what is stored", "grown would change its columns: adds twice", "also foresees holds"):
        assert words in "\n".join(said)


@pytest.mark.trino
def test_nothing_was_written_and_the_run_does_as_planned(project, edited, planned):
    assert (contents(project), project.sql("select * from raw.audit")) == (edited.before, [])
    assert project.sql("select schema_name from information_schema.schemata where schema_name like '%plan%'") == []
    project.dbt("seed", "--full-refresh")
    ran = project.dbt("run", check=False)
    assert {name: ran.status(name) != "success" for name in planned} == {name: EXPECTED[name][1] for name in planned}
    for name, stream in planned.items():
        assert stream["fails"] or name.startswith(("m_", "seeded")) or stream["detail"].endswith(ran.message(name))


def test_a_plan_lets_no_model_write_to_production_whatever_its_role_may_do(project, edited):
    wipe = "delete from raw.audit"
    project.sql("insert into raw.audit values ('kept')")
    Log(project, "in_jinja").define(f"*{{% do run_query('{wipe}; commit') %}}")
    Log(project, "in_header").define(sql_header=f"{wipe};")
    Log(project, "in_query").define(
        where=f"true) as query) as described; {wipe}; select * from (select * from (select 1"
    )
    project.write("dbt_project.yml", {"name": "user", "profile": "user", "flags": {"warn_error": True}})
    plans = project.report("plan", "--select", "in_jinja", "in_header", "in_query", exit_code=1)["streams"]
    assert [(each["name"], each["action"], wipe in each["detail"]) for each in plans] == [
        ("in_jinja", "unknown", True),
        ("in_query", "unknown", True),
        ("in_header", "build", False),
    ]
    assert project.value("select count(*) from raw.audit where note = 'kept'") == 1
