"""Derived streams, held equal to their whole query after every step."""

import re

import pytest

from support.marts import MODELS, Mart
from support.scenarios import build, run, scenario
from support.sources import SIGNED, Log
from tidemark._errors import TidemarkError

pytestmark = pytest.mark.trino
NAMED = """select coalesce(customer, 0) as customer, cast(sum(amount) as bigint) as total
    from <orders 'customer'> as o group by 1"""


@scenario
def test_joins_sums_and_windows_follow_every_kind_of_change(project, name):
    mart = Mart(project, name, *MODELS)
    yield from mart.build()
    mart.customers.add((3, 2, False, "north"), (4, 9, False, "west"))
    mart.orders.add((5, 3, False, 2, 70), (6, 5, False, None, 2))
    yield from mart.build()
    assert mart.rows("totals") == [("", None, 2), ("north", "north", 85), ("west", "west", 1)]
    mart.customers.add((5, 1, True, None))
    mart.orders.add((7, 4, True, None, None))
    yield from mart.build()
    mart.orders.call("retract", batch=mart.orders.batch(2))
    yield from mart.build()
    assert mart.rows("totals") == [("", None, 17), ("north", "north", 5)]
    assert [mart.reconcile(model)["ok"] for model in ("joined", "totals")] == [True, True]


@scenario
def test_only_what_differs_is_read_and_journalled(project, name):
    mart = Mart(project, name, "joined")
    yield from mart.build()
    assert (yield from mart.build()).message(f"{name}_joined").startswith(f'UP TO DATE at {{"{name}_customers": ')
    mart.customers.add((3, 2, False, "east"))
    yield run(mart.customers)
    assert (mart.reconcile("joined")["ok"], project.call("_lag_report", name=f"{name}_joined")["lag_rows"]) == (True, 1)
    assert mart.customers.status()["followers"][0]["batches_behind"] == 1
    yield from mart.build()
    assert [(row["rows_read"], row["rows_applied"]) for row in mart.ledger("joined")] == [(4, 4), (1, 1)]
    with pytest.raises(TidemarkError, match="it is derived"):
        project.call("retract", stream=f"{name}_joined", batch=mart.ledger("joined")[-1]["batch"], **SIGNED)


@scenario
def test_a_row_that_an_outer_join_no_longer_matches_stays(project, name):
    mart = Mart(project, name)
    mart.derive("outer", "id", MODELS["matched"][1].replace("inner", "left"))
    yield from mart.build()
    mart.customers.add((3, 2, True, None))
    yield from mart.build()
    assert (2, None, None) in mart.rows("outer")


@scenario
def test_a_reset_upstream_and_a_changed_model_work_everything_out_again(project, name):
    mart = Mart(project, name, "ranked")
    yield from mart.build()
    mart.orders.call("reset")
    mart.orders.drop("customer = 1")
    yield from mart.build()
    mart.derive("ranked", "id", MODELS["ranked"][1].replace("rank()", "10 * rank()"))
    assert (yield from mart.build()).warnings == []
    yield from mart.build("--full-refresh")
    assert mart.rows("ranked") == [(2, 2, 10), (4, 9, 10)]


@pytest.mark.not_trino
@scenario
def test_values_that_are_converted_upstream_reach_it(project, name):
    mart = Mart(project, name)
    mart.derive("spelled", "id", "select id, cast(amount as varchar) as amount from <orders 'id'> as o")
    yield from mart.build()
    mart.orders.define(
        "seq, id, deleted, customer, cast(amount as decimal(9, 2)) as amount", on_schema_change="sync_all_columns"
    )
    yield from mart.build()
    assert mart.rows("spelled")[0] == (1, "10.00")


@scenario
def test_a_gate_holds_it_and_accepting_publishes_the_deletes(project, name):
    mart = Mart(project, name)
    mart.derive("ranked", *MODELS["ranked"], gates={"max_delete_ratio": True})
    yield from mart.build()
    mart.orders.add((5, 1, True, None, None), (6, 3, True, None, None))
    assert (yield from mart.attempt()).message(f"{name}_ranked").startswith("HELD mass_delete: 2 of 2")
    project.call("resolve", stream=f"{name}_ranked", decision="accept", **SIGNED)
    yield from mart.build()
    assert (len(mart.rows("ranked")), mart.reconcile("ranked")["ok"]) == (2, True)


@pytest.mark.not_trino
@scenario
def test_status_and_the_report_say_what_is_behind_a_hold_and_who_reads_tombstones(project, name):
    mart = Mart(project, name, "joined", "totals")
    project.write(f"models/{name}_careless.sql", f"select count(*) as orders from {{{{ ref('{name}_orders') }}}}")
    live = f"{{{{ tidemark.live(ref('{name}_customers')) }}}}"
    project.write(f"models/{name}_half.sql", f"select o.id from {{{{ ref('{name}_orders') }}}} as o, {live} as c")
    mart.orders.add((5, 4, True, None, None))
    yield from mart.build()
    mart.customers.call("retract", batch=1)
    said = project.tidemark("status", "--select", f"{name}_*", exit_code=3).stdout
    assert f"{name}_totals is behind the hold on {name}_customers" in said
    careless = [line.split()[0] for line in said.splitlines() if "reads the tombstones" in line]
    assert sorted(careless) == [f"{name}_careless", f"{name}_half"]
    project.tidemark("report", "--select", f"{name}_*", "--output", project.folder / "mart.html")
    assert sorted(re.findall(rf"<title>{name}_(\w+): ([\w ]+)<", (project.folder / "mart.html").read_text())) == [
        ("customers", "held"),
        ("joined", "behind a hold"),
        ("orders", "ok"),
        ("totals", "behind a hold"),
    ]


@scenario
def test_reconciliation_finds_an_on_that_is_too_narrow(project, name):
    mart = Mart(project, name)
    mart.orders.drop("id = 3")  # No customer has two orders yet, so the first build cannot tell.
    mart.derive("ranked", "id", MODELS["ranked"][1].replace("'customer'", "'id'"))
    yield from mart.build()
    mart.orders.add((5, 3, False, 1, 99))
    yield from mart.attempt()
    assert mart.reconcile("ranked")["different"] == 1


@pytest.mark.slow
@scenario
def test_an_on_that_the_first_build_shows_to_be_too_narrow_is_not_trusted(project, name):
    mart = Mart(project, name)
    mart.orders.add((5, 5, False, None, 2))
    mart.derive("ranked", "id", MODELS["ranked"][1].replace("'customer'", "'id'"))
    mart.derive("named", "customer", NAMED)
    mart.derive("spelled", "id", "select cast(id as varchar) as id, amount from <orders 'id'> as o")
    for change in [(6, 6, False, None, 3), (7, 3, False, 1, 99)]:
        mart.orders.add(change)
        warnings = (yield from mart.build()).warnings
        assert sorted(re.findall(rf"{name}_(\w+): `on` for {name}_orders", " ".join(warnings))) == ["named", "ranked"]
    assert mart.ledger("spelled")[-1]["rows_read"] == 1


@pytest.mark.slow
@scenario
def test_a_variable_or_the_clock_changes_rows_that_no_input_touches(project, name):
    mart = Mart(project, name)
    orders = f"from {{{{ tidemark.follow(ref('{name}_orders'), 'id') }}}} as o"
    for model, value in {
        "rated": "amount * {{ run_query('select max(id) from ' ~ RAW).rows[0][0] if execute }} as rated",
        "aged": "current_date > date '2000-01-01' as is_old",
        "stamped": "cast(current_timestamp as timestamp) as loaded_at, '{{ invocation_id }}' as run",
    }.items():
        value = value.replace("RAW", repr(mart.customers.source))
        project.stream(f"{name}_{model}", f"select id, {value} {orders}", {"mode": "derived"})
    nested = "cast(coalesce(date_trunc('day', cast(now() as timestamp)), null) as date) as loaded_on"
    project.stream(
        f"{name}_ignored", f"select id, {nested} {orders}", {"mode": "derived", "ignore_changes": ["loaded_on"]}
    )
    (warning,) = (yield from mart.build()).warnings
    assert f"{name}_aged: its query has `current_date`" in warning
    mart.customers.add((3, 3, False, "east"))
    assert (yield from mart.build()).warnings == []
    assert mart.rows("rated") == [(1, 30), (2, 15), (3, 21), (4, 3)]
    assert [len(mart.ledger(model)) for model in ("aged", "stamped", "ignored")] == [2, 1, 1]


@pytest.mark.slow
@scenario
def test_a_key_is_not_lost_sight_of_in_another_scope(project, name):
    mart = Mart(project, name)
    mart.derive("checked", *MODELS["ranked"], checks={"known": "customer < 50"})
    mart.derive("repeated", "customer", "select customer, id from <orders 'id'> as o where amount < 6")
    yield from mart.build()
    mart.orders.add((5, 3, False, 77, 7), (6, 5, False, 2, 1))
    yield from mart.attempt()
    assert mart.ledger("repeated")[-1]["rows_quarantined"] == 2
    mart.orders.add((7, 3, True, None, None), (8, 2, True, None, None))
    yield from mart.build()


@scenario
def test_what_could_not_be_kept_right_is_refused_on_the_first_build(project, name):
    mart = Mart(project, name)
    customers = f"{{{{ ref('{name}_customers') }}}}"
    mart.derive("unselected", "id", "select id from <orders 'customer'> as o")
    mart.derive("unknown", "id", "select id, id as buyer from <orders 'buyer'> as o")
    mart.derive("unfollowed", "id", f"select o.id from <orders 'id'> as o join {customers} as c on o.customer = c.id")
    mart.derive("half", "id", f"select o.id from <customers 'id'> as o join {customers} as c on o.id = c.id")
    mart.derive("fixed", "id", mart.queries["unfollowed"], static=[f"{name}_customers"])
    groups = f"{{{{ tidemark.in_changed_groups(ref('{name}_orders'), 'customer') }}}}"
    grouped = f"select customer as buyer from {{{{ ref('{name}_orders') }}}} where {groups}"
    project.write(f"models/{name}_grouped.sql", "{{ config(materialized='incremental') }}" + grouped)
    failures = (yield from mart.attempt()).failures()
    assert set(failures) == {f"{name}_{model}" for model in ("unselected", "unknown", "unfollowed", "half", "grouped")}
    assert "has 'customer', which its query does not return" in failures[f"{name}_unselected"]
    assert "by 'buyer', which is no column of that stream" in failures[f"{name}_unknown"]
    assert f"it reads {name}_customers without following it" in failures[f"{name}_half"]
    assert "in_changed_groups has 'customer'" in failures[f"{name}_grouped"]


@scenario
def test_a_log_that_reads_a_stream_is_warned_and_live_hides_the_bookkeeping(project, name):
    log = Log(project, name)
    log.add((1, "A", 1, False, 1), (2, "B", 1, True, None))
    project.stream(f"{name}_copy", f"select * from {{{{ tidemark.live(ref('{name}')) }}}} as live", {"cursor": "seq"})
    assert "will miss its retractions" in (yield build(log)).warnings[0]
    assert project.live(f"{name}_copy") == [("A", 1)]
