"""`dbt clone`, `--defer` and `state:modified+` over streams, derived streams, snapshots and their readers."""

from types import SimpleNamespace

import pytest

from support.environments import add_target, contents, keep_state, on_target
from support.marts import Mart
from support.sources import SIGNED
from tidemark._errors import MacroError

pytestmark = pytest.mark.slow

READERS = {
    "sums": """{{ config(materialized='incremental') }}
        select customer, sum(amount) as amount from {{ tidemark.live(ref('m_orders')) }} as live
        where {{ tidemark.in_changed_groups(ref('m_orders'), 'customer') }} group by customer""",
    "flag": "select state, live_rows from {{ tidemark.status(ref('m_customers')) }} as status",
    "regions": "select * from {{ tidemark.live(ref('m_customers')) }} as live",
}


@pytest.fixture(scope="module")
def cloned(project):
    """Production has run and has a subscriber. Then its source has moved on, and all of it is cloned into `ci`."""
    mart = Mart(project, "m", "joined")
    for name, query in READERS.items():
        project.write(f"models/{name}.sql", query)
    project.write(
        "snapshots/past.sql", "{% snapshot past %}{{ tidemark.bitemporal(ref('m_orders')) }}{% endsnapshot %}"
    )
    add_target(project, "ci", schema="ci")
    add_target(project, "dev", schema="dev")
    project.prove("m_joined", "sums")
    project.dbt("build")
    project.call("_subscribe", stream="m_orders", name="billing")
    state, before = keep_state(project), contents(project)
    mart.orders.add((5, 1, False, 2, 11), (6, 2, True, 2, 5))
    mart.orders.drop("seq < 4")

    ci = on_target(project, "ci")
    ci.dbt("clone", "--state", state)
    yield SimpleNamespace(mart=mart, state=state, ci=ci, before=before)
    assert contents(project) == before


def orders(project, schema):
    return project.sql(f"select id, amount from {schema}.m_orders order by id")


@pytest.mark.trino
def test_a_clone_goes_on_from_the_checkpoint_of_production(project, cloned):
    ci = cloned.ci
    assert ci.call("_status_report", name="m_orders")["cursor"] == "4"
    built = ci.dbt("build", "--exclude", "m_customers")

    assert built.message("m_orders") == "PUBLISHED 4..6: 2 applied"
    assert orders(project, "ci") == [(1, 11), (3, 7), (4, 1)]
    assert project.sql("select id, region from ci.m_joined order by id") == [
        (1, "south"),
        (3, "north"),
        (4, None),
    ]
    assert project.value("select rows_read from ci.m_joined__batches order by batch desc limit 1") == 2
    assert project.sql("select customer, amount from ci.sums order by 1") == [(1, 7), (2, 11), (9, 1)]
    assert project.sql("select amount from ci.past where id = 1 and dbt_valid_to is not null") == [(10,)]
    assert project.sql("select * from ci.flag") == [("ok", 2)]
    assert list(project.records("select * from ci.regions")[0]) == ["seq", "id", "deleted", "region"]
    assert contents(project) == cloned.before


def test_a_clone_does_not_deliver_to_the_subscribers_of_production(project, cloned):
    for _ in ["a view or a copy", "a copy"]:
        with pytest.raises(MacroError, match='whose subscriber "billing" must not get its events'):
            cloned.ci.call("_subscribe", stream="m_orders", name="billing")
        cloned.ci.dbt("run", "--select", "m_orders")
    assert cloned.ci.call("_subscribe", stream="m_customers", name="trial")
    assert project.sql("select subscriber from ci.m_customers__subscribers") == [("trial",)]


def test_a_second_clone_starts_over_and_an_operation_changes_only_the_copy(project, cloned):
    cloned.ci.dbt("run", "--select", "m_orders")
    cloned.ci.dbt("clone", "--state", cloned.state, "--full-refresh")
    cloned.ci.call("retract", stream="m_orders", batch=cloned.mart.orders.batch(1), **SIGNED)
    assert (orders(project, "ci"), project.value("select max(cursor_to) from ci.m_orders__batches")) == ([], "4")
    assert contents(project) == cloned.before


def test_run_builds_what_is_modified_on_what_is_deferred(project, cloned):
    flags = ["--select", "state:modified+", "--defer", "--state", cloned.state, "--threads", "2"]
    assert "Nothing is selected" in on_target(project, "dev").tidemark("run", *flags).stdout

    cloned.mart.derive("joined", "id", "select id, amount * 2 as twice from <orders 'id'> as o")
    report = on_target(project, "dev").report("run", *flags)
    assert [(stream["name"], stream["state"]) for stream in report["streams"]] == [("m_joined", "ok")]
    assert project.sql("select id, twice from dev.m_joined order by id") == [(1, 20), (2, 10), (3, 14), (4, 2)]
    assert "m_orders" not in contents(project, "dev")
