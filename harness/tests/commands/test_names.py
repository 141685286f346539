"""Streams that share a name, and which of them a command acts on."""

import re
import shlex
from dataclasses import replace

import pytest

from support.operations import SIGNATURE
from tidemark._dbt import Project
from tidemark._errors import TidemarkError

STREAM = """
    {{ config(materialized='incremental_versioned', unique_key='id', meta={'tidemark': {'mode': 'extracts'}}) }}
    select * from raw.%s
"""
TOTALS = """
    {{ config(materialized='incremental') }}
    select id from {{ ref('eu', 'orders') }} where {{ tidemark.in_changed_groups(ref('eu', 'orders'), 'id') }}
"""


@pytest.fixture(scope="module")
def shop(new_project):
    """eu.orders is held. The other streams are us.orders, and two versions of prices."""
    project = new_project("duckdb")
    for package in ("eu", "us"):
        folder = project.package(package)
        project.sql(f"create table raw.{package} as select range as id, '{package}' as value from range(20)")
        project.write(f"{folder}/models/sales/orders.sql", STREAM % package)
        project.write(f"{folder}/models/totals.sql", TOTALS)
    project.write("models/prices.sql", STREAM % "us")
    project.write("models/prices_v1.sql", STREAM % "us")
    project.write("models/prices.yml", {"models": [{"name": "prices", "versions": [{"v": 1}, {"v": 2}]}]})
    project.dbt("run")
    project.sql("delete from raw.eu where id > 3")
    return project, project.report("run", "--reconcile", exit_code=3)


@pytest.fixture
def project(shop):
    return shop[0]


def names(report):
    return [stream["name"] for stream in report["streams"]]


def test_run_tells_namesakes_apart(shop):
    project, report = shop
    assert [(stream["name"], stream["message"].split()[0]) for stream in report["streams"]] == [
        ("eu.orders", "HELD"),
        ("prices.v1", "UP"),
        ("prices.v2", "UP"),
        ("us.orders", "UP"),
    ]
    assert {node["name"] for node in report["nodes"]} == {*names(report), "eu.totals", "us.totals"}
    receipts = "select name, status from analytics.tidemark_receipts where kind = 'stream' and name like '%orders'"
    assert sorted(project.sql(receipts)) == [("eu.orders", "held"), ("us.orders", "ok")]


def test_metrics_and_alerts_tell_namesakes_apart(project):
    metrics = project.tidemark("status", "--prometheus").stdout
    assert re.findall(r'needs_decision{stream="(.*orders)"} (\d)', metrics) == [("eu.orders", "1"), ("us.orders", "0")]
    assert sorted(re.findall(r'follower="(.*?)"', metrics)) == ["eu.totals", "us.totals"]
    (alert,) = project.call("_due_alerts", stream="eu.orders")
    assert (alert["data"]["stream"], alert["source"]) == ("eu.orders", "/tidemark/eu/orders")


def test_an_ambiguous_name_is_refused(project):
    refusal = project.tidemark("reset", "orders", *SIGNATURE, exit_code=1).stderr
    assert "'orders' is the name of several streams. Give one of: eu.orders, us.orders." in refusal
    with pytest.raises(TidemarkError, match="name of several models or seeds"):
        project.call("_reconciliation_report", name="prices", against="orders")


def test_a_name_without_a_version_means_the_latest_as_in_ref(project):
    assert project.call("_checkpoint_report", name="prices")["name"] == "prices.v2"
    assert project.call("_reconciliation_report", name="user.prices.v2", against="prices.v1")["checked"] == 20


def test_suggested_commands_mean_one_stream(project):
    decisions = project.report("show", "--select", "package:eu", "orders")["decisions"]
    assert project.report(*shlex.split(decisions[0]["command"])[1:], "--dry-run")["stream"] == "eu.orders"
    selector = project.call("_start_report", name="us.orders")["selector"]
    assert project.parsed().invoke(["ls", "--select", selector]) == ["us.sales.orders"]


def test_a_selection_is_honoured(project):
    assert names(project.report("reconcile", "--select", "prices.v1", "package:us")) == ["prices.v1", "us.orders"]
    assert project.report("show", "prices", "--exclude=prices.v2", "package:eu")["name"] == "prices.v1"


@pytest.mark.parametrize(
    ("options", "exit_code", "refusal"),
    [
        (["--select", "nosuch"], 1, "nothing matches --select nosuch"),
        (["--select", "package:us"], 1, "not among the selected streams"),
        (["--selector", "daily", "--select", "prices"], 2, "does not go with --select"),
    ],
)
def test_no_decision_is_taken_outside_the_selection(project, options, exit_code, refusal):
    assert (
        refusal in project.tidemark("resolve", "eu.orders", "accept", *SIGNATURE, *options, exit_code=exit_code).stderr
    )
    assert project.call("_checkpoint_report", name="eu.orders")["state"] == "held"


def test_an_option_without_a_meaning_is_refused(project):
    file = project.write("rows.csv", "id\n1\n")
    assert "--select" in project.tidemark("land", file, "--into", "raw.rows", "--select", "x", exit_code=2).stderr
    resync = ("resync", "us.orders", "--from", "raw.us", "--position", "3", *SIGNATURE)
    assert "has no cursor" in project.tidemark(*resync, exit_code=2).stderr


def test_a_deferred_ref_finds_its_own_namesake(project):
    project.write("models/pinned.sql", "select value from {{ tidemark.at_batch(ref('us', 'orders'), 1) }} as pinned")
    project.parsed().manifest.write(str(project.folder / "production/manifest.json"))
    outputs = {schema: project.engine.profile() | {"schema": schema} for schema in ("analytics", "dev")}
    project.write("profiles.yml", {"user": {"target": "analytics", "outputs": outputs}})
    deferring = Project(replace(project.options, target="dev"))
    deferring.invoke(["run", "--select", "pinned", "--defer", "--state", str(project.folder / "production")])
    assert project.sql("select distinct value from dev.pinned") == [("us",)]
