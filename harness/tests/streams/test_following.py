"""Derived streams, held equal to their whole query after every step."""

import re

import pytest

from support.environments import add_target, keep_state, on_target
from support.marts import MODELS, Mart
from support.scenarios import attempt, build, run, scenario
from support.sources import SIGNED, Log
from tidemark._errors import TidemarkError

pytestmark = pytest.mark.trino
NARROW, UNPROVED = "narrow, by its proof", "whole, since it has no proof. Run `tidemark prove`"
DERIVED = {"mode": "derived"}
# A trial of each `on` would pass on the first rows, and the changes in `traps` then prove it wrong.
TRAPS = {
    "lined": (
        ["id", "line"],
        """select c.id, coalesce(o.id, 0) as line, o.id as raw_line
        from <customers 'id'> as c left join <orders {'raw_line': 'id'}> as o on o.customer = c.id""",
    ),
    "outer": ("id", MODELS["matched"][1].replace("inner", "left")),
    "weekly": (
        "id",
        """select id, cast(sum(amount) over (order by id rows between 6 preceding and current row) as bigint) as total
        from <orders 'id'> as o""",
    ),
    "named": (
        "customer",
        """select coalesce(customer, 0) as customer, cast(sum(amount) as bigint) as total
        from <orders 'customer'> as o group by 1""",
    ),
    "top": ("id", "select id, amount from <orders 'id'> as o order by amount desc, id limit 5"),
    "unlisted": ("id", "select id from <customers 'id'> as c where id + 1 not in (select customer from <orders> as o)"),
    "ranked": ("id", MODELS["ranked"][1].replace("'customer'", "'id'")),
    "spelled": ("id", "select cast(id as varchar) as id, amount from <orders 'id'> as o"),
    "unselected": ("id", "select id from <orders 'customer'> as o"),
    "unknown": ("id", "select id, id as buyer from <orders 'buyer'> as o"),
}


def traps(mart):
    yield from mart.build()
    mart.orders.add((5, 2, True, None, None), (6, 5, False, 3, 20), (7, 6, False, 1, 30), (8, 7, False, 1, 40))
    mart.customers.add((3, 3, False, "east"), (4, 4, False, "west"))
    yield from mart.build()
    mart.orders.add((9, 8, False, None, 2), (10, 9, False, 4, 99), (11, 1, False, 1, 18_001))
    mart.customers.add((5, 1, True, None))
    done = yield from mart.build()
    assert done.warnings == []
    return mart.ways(done)


def with_traps(project, name):
    mart = Mart(project, name)
    for model, shape in TRAPS.items():
        mart.derive(model, *shape)
    return mart


@scenario
def test_a_wrong_on_does_no_harm_without_a_proof(project, name):
    assert set((yield from traps(with_traps(project, name))).values()) == {UNPROVED}


@scenario
def test_a_wrong_on_does_no_harm_with_a_proof(project, name):
    mart = with_traps(project, name)
    yield from mart.prove()
    ways = yield from traps(mart)
    assert {model for model, way in ways.items() if way != NARROW} == {"outer", "weekly", "top", "unlisted"}
    assert ways["top"].startswith(f"whole, since {name}_orders has changed, and ")


@scenario
def test_joins_sums_and_windows_follow_every_kind_of_change(project, name):
    mart = Mart(project, name, *MODELS)
    yield from mart.prove()
    yield from mart.build()
    mart.customers.add((3, 2, False, "north"), (4, 9, False, "west"))
    mart.orders.add((5, 3, False, 2, 70), (6, 5, False, None, 2))
    assert set(mart.ways((yield from mart.build())).values()) == {NARROW}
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
    yield from mart.prove()
    yield from mart.build()
    assert (yield from mart.build()).message(f"{name}_joined").startswith(f'UP TO DATE at {{"{name}_customers": ')
    mart.customers.add((3, 2, False, "east"))
    yield run(mart.customers)
    assert (mart.reconcile("joined")["ok"], project.call("_lag_report", name=f"{name}_joined")["lag_rows"]) == (True, 1)
    assert mart.customers.status()["followers"][0]["batches_behind"] == 1
    yield from mart.build()
    assert [(row["rows_read"], row["rows_applied"]) for row in mart.ledger("joined")] == [(4, 4), (1, 1)]
    assert project.call("_status_report", name=f"{name}_joined")["recomputed"] == NARROW
    with pytest.raises(TidemarkError, match="it is derived"):
        project.call("retract", stream=f"{name}_joined", batch=mart.ledger("joined")[-1]["batch"], **SIGNED)


def with_calendar(project, name):
    mart = Mart(project, name)
    calendar = mart.table("calendar", "select 1 as day_number union all select 2")
    query = "select o.id, o.amount from <orders> as o inner join [[calendar]] as c on o.customer = c.day_number"
    mart.derive("dated", "id", query)
    mart.derive("plain", "day_number", "select day_number from [[calendar]] as c")
    mart.derive("spelled_out", "id", query.replace("[[calendar]]", calendar))
    mart.derive("static", "id", query, static=[f"{name}_calendar.{name}_calendar"])
    return mart, calendar


@scenario
def test_without_a_proof_any_input_is_read_and_no_difference_leaves_no_trace(project, name):
    mart, calendar = with_calendar(project, name)
    yield from mart.build()
    assert set(mart.ways((yield from mart.build())).values()) == {UNPROVED}
    assert {len(mart.ledger(model)) for model in mart.queries} == {1}
    assert project.call("_status_report", name=f"{name}_plain")["recomputed"] == UNPROVED

    project.sql(f"insert into {calendar} values (9)")
    assert [mart.reconcile("dated")[figure] for figure in ("ok", "lagging")] == [True, 1]
    yield from mart.build()
    assert [(row["rows_read"], row["rows_applied"]) for row in mart.ledger("static")] == [(3, 3), (4, 1)]

    # The checkpoint of an input moves all the same, or it would seem to be behind for good.
    mart.orders.add((5, 5, False, 77, 1))
    yield from mart.build()
    assert (mart.ledger("dated")[-1]["outcome"], len(mart.ledger("plain"))) == ("unchanged", 2)
    assert {follower["batches_behind"] for follower in mart.orders.status()["followers"]} == {0}


@scenario
def test_with_a_proof_an_input_that_is_not_followed_is_fingerprinted(project, name):
    mart, calendar = with_calendar(project, name)
    live = f"{{{{ tidemark.live(ref('{name}_customers')) }}}}"
    half = f"select o.id, c.region from {{{{ tidemark.follow(ref('{name}_orders')) }}}} as o inner join {live} as c"
    project.stream(f"{name}_half", f"{half} on o.customer = c.id", DERIVED)
    yield from mart.prove()
    yield from mart.build()
    mart.orders.add((5, 5, False, 1, 1))
    ways = mart.ways((yield from mart.build()))
    assert (ways["dated"], ways["plain"], ways["static"]) == (NARROW, "", NARROW)
    assert ways["spelled_out"].startswith("whole, since ")

    project.sql(f"insert into {calendar} values (9)")
    mart.customers.add((3, 2, False, "east"))
    del mart.queries["static"]
    done = yield from mart.build()
    assert mart.ways(done)["dated"] == f"whole, since {name}_calendar.{name}_calendar has changed, and is not followed"
    assert (2, "east") in mart.rows("half")
    assert (len(mart.ledger("static")), mart.reconcile("static")["missing"]) == (2, 1)


@scenario
def test_a_reset_upstream_and_a_changed_model_work_everything_out_again(project, name):
    mart = Mart(project, name, "ranked")
    yield from mart.prove()
    yield from mart.build()
    mart.orders.call("reset")
    mart.orders.drop("customer = 1")
    assert "has been reset" in mart.ways((yield from mart.build()))["ranked"]
    mart.derive("ranked", "id", MODELS["ranked"][1].replace("rank()", "10 * rank()"))
    done = yield from mart.build()
    assert (done.warnings, "is for other SQL" in mart.ways(done)["ranked"]) == ([], True)
    yield from mart.build("--full-refresh")
    assert mart.rows("ranked") == [(2, 2, 10), (4, 9, 10)]


@pytest.mark.not_trino
@scenario
def test_a_change_of_columns_just_recomputes(project, name):
    mart = Mart(project, name)
    for columns in ["customer, amount * 0.5 as half", "amount * 1.25 as half, amount", "amount * 1.25 as half"]:
        mart.derive("shaped", "id", f"select id, {columns} from <orders> as o")
        assert (yield from mart.build()).warnings == []


@pytest.mark.not_trino
@scenario
def test_values_that_are_converted_upstream_reach_it(project, name):
    mart = Mart(project, name)
    mart.derive("spelled", "id", "select id, cast(amount as varchar) as amount from <orders 'id'> as o")
    yield from mart.prove()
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
    yield from mart.prove()
    yield from mart.build()
    mart.orders.add((5, 1, True, None, None), (6, 3, True, None, None))
    assert (yield from mart.attempt()).message(f"{name}_ranked").startswith("HELD mass_delete: 2 of 2")
    project.call("resolve", stream=f"{name}_ranked", decision="accept", **SIGNED)
    yield from mart.build()
    assert (len(mart.rows("ranked")), mart.reconcile("ranked")["ok"]) == (2, True)


@scenario
def test_its_own_hold_ends_when_the_rows_come_back(project, name):
    mart = Mart(project, name)
    listed = mart.table("listed", "select 1 as id union all select 2 union all select 3")
    mart.derive("copied", "id", "select id from [[listed]] as listed", gates={"max_delete_ratio": True})
    yield from mart.build()
    project.sql(f"delete from {listed} where id > 1")
    for _ in range(2):
        assert (yield from mart.attempt()).message(f"{name}_copied").startswith("HELD mass_delete: 2 of 3")
    project.sql(f"insert into {listed} values (2), (3)")
    yield from mart.build()
    assert [row["outcome"] for row in mart.ledger("copied")] == ["published", "held", "unchanged"]


@scenario
def test_it_waits_while_a_stream_above_it_is_held(project, name):
    mart = Mart(project, name, "joined", "totals")
    mart.derive("eager", *MODELS["joined"], on_hold="go_on")
    project.write(f"models/{name}_viewed.sql", f"select * from {{{{ tidemark.live(ref('{name}_joined')) }}}} as j")
    project.stream(f"{name}_below", f"select id, amount from {{{{ ref('{name}_viewed') }}}}", DERIVED)
    yield from mart.build()
    mart.customers.call("retract", batch=mart.customers.batch(1))
    mart.orders.add((5, 5, False, 1, 1))
    done = yield from mart.attempt()
    for model in ("joined", "totals", "below"):
        assert done.message(f"{name}_{model}").startswith(f"WAITING for the hold on {name}_customers")
    assert [len(mart.rows(model)) for model in ("joined", "below", "eager")] == [4, 4, 5]
    yield attempt(mart, "--full-refresh", selector=f"{name}_totals")
    assert len(mart.rows("totals")) == 3
    mart.customers.call("resolve", decision="accept")
    yield from mart.build()
    assert len(mart.rows("below")) == 5


@pytest.mark.not_trino
@scenario
def test_status_and_the_report_say_what_is_behind_a_hold(project, name):
    mart = Mart(project, name, "joined", "totals")
    yield from mart.build()
    mart.customers.call("retract", batch=1)
    said = project.tidemark("status", "--select", f"{name}_*", exit_code=3).stdout
    assert f"{name}_totals is waiting. It waits for the hold on {name}_customers" in said
    project.tidemark("report", "--select", f"{name}_*", "--output", project.folder / "mart.html")
    assert sorted(re.findall(rf"<title>{name}_(\w+): ([\w ]+)<", (project.folder / "mart.html").read_text())) == [
        ("customers", "held"),
        ("joined", "waiting"),
        ("orders", "ok"),
        ("totals", "waiting"),
    ]


@scenario
def test_an_on_that_is_trusted_is_used_and_reconciliation_finds_it_if_wrong(project, name):
    mart = Mart(project, name)
    for model, shape in [("spelled", TRAPS["spelled"]), ("ranked", TRAPS["ranked"]), ("paired", MODELS["paired"])]:
        mart.derive(model, *shape, trust_on=True)
    yield from mart.build()
    mart.orders.add((5, 3, False, 1, 99))
    del mart.queries["ranked"]
    assert set(mart.ways((yield from mart.build())).values()) == {"narrow, by trust_on"}
    assert (mart.ledger("spelled")[-1]["rows_read"], mart.reconcile("ranked")["different"]) == (1, 1)
    mart.derive("ranked", *TRAPS["ranked"])
    yield from mart.build()


@scenario
def test_a_variable_or_the_clock_changes_rows_that_no_input_touches(project, name):
    mart = Mart(project, name)
    orders = f"from {{{{ tidemark.follow(ref('{name}_orders'), 'id') }}}} as o"
    clocks = {
        "duckdb": ["current_localtimestamp()", "age(timestamp '2000-01-01')"],
        "spark": ["localtimestamp()", "current_date"],
        "postgres": ["cast('now' as timestamp)", "age(timestamp '2000-01-01')"],
    }.get(project.engine.profile()["type"], ["localtimestamp", "current_date"])
    for model, value in {
        "rated": "amount * {{ run_query('select max(id) from ' ~ RAW).rows[0][0] if execute }} as rated",
        "ended": f"amount {orders} where cast({clocks[0]} as varchar) > '2000' union all select 0, 0 as amount",
        "aged": f"length(cast({clocks[1]} as varchar)) > 0 as is_old",
        "ticking": "case when id = 1 then cast(current_timestamp as timestamp) end as seen_at",
    }.items():
        query = f"select id, {value}".replace("RAW", repr(mart.customers.source))
        project.stream(f"{name}_{model}", query if orders in query else f"{query} {orders}", DERIVED)
    nested = "cast(coalesce(date_trunc('day', cast(now() as timestamp)), null) as date) as loaded_on"
    project.stream(f"{name}_ignored", f"select id, {nested} {orders}", DERIVED | {"ignore_changes": ["loaded_on"]})
    yield from mart.prove()
    yield from mart.build()
    mart.customers.add((3, 3, False, "east"))
    done = yield from mart.build()
    assert mart.rows("rated") == [(1, 30), (2, 15), (3, 21), (4, 3)]
    assert ["; whole, since" in done.message(f"{name}_{model}") for model in ("ended", "aged")] == [True, True]
    assert [len(mart.ledger(model)) for model in ("aged", "ignored", "ticking")] == [1, 1, 2]


def stamped(project, name, is_proved):
    mart = Mart(project, name)
    stamps = """cast(current_timestamp as timestamp) as loaded_at, now() as zoned_at, '{{ invocation_id }}' as run,
        '{{ run_started_at }}' as started_at, '{{ run_started_at.strftime("%Y-%m-%d %H:%M:%S") }}' as to_the_second"""
    orders = f"{{{{ tidemark.follow(ref('{name}_orders')) }}}} as o"
    project.stream(f"{name}_stamped", f"select id, customer, {stamps} from {orders}", DERIVED)
    seen = mart.table(
        "seen", "select 1 as id, cast(current_timestamp as timestamp(6)) as seen_at union all select 2, null"
    )
    mart.derive("latest", "id", "select id, max(seen_at) over () as seen_at from [[seen]] as seen")
    if is_proved:
        yield from mart.prove()
    for change in [(5, 1, False, 1, 11), (6, 1, False, 1, 12), (7, 2, False, 3, 5)]:
        mart.orders.add(change)
        project.sql(f"update {seen} set seen_at = cast(current_timestamp as timestamp(6))")
        yield from mart.build()
    assert [row["rows_applied"] for row in mart.ledger("stamped")] == [4, 0, 1]
    assert mart.reconcile("stamped")["ok"]


@scenario
def test_a_stamp_is_no_change_but_a_recent_time_is(project, name):
    yield from stamped(project, name, is_proved=False)


@scenario
def test_a_stamp_is_no_change_under_a_proof(project, name):
    yield from stamped(project, name, is_proved=True)


@pytest.mark.not_trino
@scenario
def test_another_time_zone_recomputes_everything(project, name):
    mart = Mart(project, name)
    sales = Log(project, f"{name}_sales", {"cursor": "seq"}, {"seq": "bigint", "id": "integer", "sold": "timestamptz"})
    sales.add((1, 1, "2026-01-01 23:00:00+00"), (2, 2, "2026-01-05 23:00:00+00"))
    zone = mart.table("zone", "select 'UTC' as name")
    # A hook, so that the model stays the same. The last puts the session back for the other models.
    config = {
        "pre_hook": f"{{% if execute %}}set timezone = '{{{{ run_query('table {zone}')[0][0] }}}}'{{% endif %}}",
        "post_hook": "reset timezone",
    }
    followed = f"{{{{ tidemark.follow(ref('{name}_sales')) }}}} as s"
    query = f"select cast(sold as date) as sold_on, count(*) as sales from {followed} group by 1"
    project.stream(f"{name}_daily", query, DERIVED, "sold_on", **config)
    yield from mart.prove()
    yield from mart.build()
    project.sql(f"update {zone} set name = 'Asia/Tokyo'")
    sales.add((3, 3, "2026-01-01 22:00:00+00"))
    assert "time zone" in (yield from mart.build()).message(f"{name}_daily")
    assert [(day.day, count) for day, count in mart.rows("daily")] == [(2, 2), (6, 1)]


def stray_keys(project, name, is_proved):
    mart = Mart(project, name)
    mart.derive("checked", *MODELS["ranked"], checks={"known": "customer < 50"})
    mart.derive("repeated", "customer", "select customer, id from <orders 'id'> as o where amount < 6")
    if is_proved:
        yield from mart.prove()
    yield from mart.build()
    mart.orders.add((5, 3, False, 77, 7), (6, 5, False, 2, 1))
    yield from mart.attempt()
    assert (mart.ledger("repeated")[-1]["rows_quarantined"], mart.rows("repeated")) == (2, [(2, 2), (9, 4)])
    yield from mart.attempt()
    assert [len(mart.ledger(model)) for model in mart.queries] == [2, 2]
    mart.orders.add((7, 3, True, None, None), (8, 2, True, None, None))
    yield from mart.build()


@scenario
def test_a_key_is_not_lost_sight_of_in_another_scope(project, name):
    yield from stray_keys(project, name, is_proved=True)


@scenario
def test_bad_rows_go_to_quarantine_once(project, name):
    yield from stray_keys(project, name, is_proved=False)


@pytest.mark.slow
@pytest.mark.not_trino
@pytest.mark.parametrize("engine_name", ["postgres"], indirect=True, scope="module")
def test_a_run_makes_the_indexes_that_its_proof_needs_but_none_in_production(new_project, engine_name):
    def indexes(schema):
        found = project.sql(f"select tablename, indexdef from pg_indexes where schemaname = '{schema}'")
        return sorted(f"{table} {text[text.index('(') :]}" for table, text in found if "__" not in table)

    project = new_project(engine_name)
    mart = Mart(project, "m", "joined")
    add_target(project, "dev", schema="dev")
    project.prove("m_joined")
    for seq in (5, 6):
        mart.orders.add((seq, 1, False, 2, seq))
        project.dbt("run")
    needed = ["m_customers (id)", "m_joined (customer)", "m_joined (id)", "m_orders (customer)", "m_orders (id)"]
    assert indexes("analytics") == needed

    state = keep_state(project)
    customers = "{{ ref('m_customers') }}"
    query = f"select amount, count(*) as orders from <orders> as o, {customers} as c group by 1"
    mart.derive("joined", "amount", query)
    project.prove("m_joined")
    deferred = ("run", "--select", "m_joined", "--defer", "--state", state)
    on_target(project, "dev").dbt(*deferred)
    assert (indexes("analytics"), indexes("dev")) == (needed, ["m_joined (amount)"])

    mart.customers.feed((3, 3, False, "east"))
    assert "m_customers has changed" in on_target(project, "dev").dbt(*deferred).message("m_joined")


@scenario
def test_what_could_not_be_kept_right_is_refused_on_the_first_build(project, name):
    mart = Mart(project, name)
    for model in ("unselected", "unknown"):
        mart.derive(model, *TRAPS[model], trust_on=True)
    mart.derive("unsure", *MODELS["ranked"], on_hold="stop")
    groups = f"{{{{ tidemark.in_changed_groups(ref('{name}_orders'), 'customer') }}}}"
    grouped = f"select customer as buyer from {{{{ ref('{name}_orders') }}}} where {groups}"
    project.write(f"models/{name}_grouped.sql", "{{ config(materialized='incremental') }}" + grouped)
    failures = (yield from mart.attempt()).failures()
    assert set(failures) == {f"{name}_{model}" for model in ("unselected", "unknown", "unsure", "grouped")}
    assert "has 'customer', which its query does not return" in failures[f"{name}_unselected"]
    assert "by 'buyer', which is no column of that stream" in failures[f"{name}_unknown"]
    assert "Give 'wait' or 'go_on'" in failures[f"{name}_unsure"]
    assert "in_changed_groups has 'customer'" in failures[f"{name}_grouped"]


@scenario
def test_a_log_that_reads_a_stream_finds_its_retractions(project, name):
    log = Log(project, name)
    log.add((1, "A", 1, False, 1), (2, "B", 1, True, None))
    project.stream(f"{name}_copy", f"select * from {{{{ tidemark.live(ref('{name}')) }}}} as live", {"cursor": "seq"})
    assert not (yield build(log)).warnings
    assert project.live(f"{name}_copy") == [("A", 1)]
    log.add((3, "C", 1, False, 3))
    assert not (yield build(log)).warnings
    log.call("retract", batch=log.batch(1))
    assert "1 stored row is gone from the source" in (yield build(log)).message(f"{name}_copy")
