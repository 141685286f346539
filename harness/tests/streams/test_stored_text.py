"""Whoever can write rows to a stream's tables still cannot have SQL run by the next user."""

import json

import pytest

from support.marts import Mart
from support.scenarios import run, scenario
from support.sources import Log
from tidemark._errors import TidemarkError

ROW = (1, "A", 1, False, 1)
# Either engine would name this function in its error.
PLANTED = "planted_function()"


def change_newest(project, table, column, value):
    text = json.dumps(value).replace("'", "''")
    ledger = f"analytics.{table}__batches"
    project.sql(f"update {ledger} set {column} = '{text}' where batch = (select max(batch) from {ledger})")


@scenario
def test_only_the_query_that_a_run_saved_is_run(project, name):
    log, saved = Log(project, name), f"analytics._{name}__query"
    log.add(ROW)
    yield run(log)
    project.sql(f"insert into {saved} (query) values ('select {PLANTED}')")
    assert log.reconcile()["ok"]

    project.sql(f"update {saved} set query = 'select {PLANTED}'")
    for macro in ("_reconciliation_report", "_lag_report"):
        with pytest.raises(TidemarkError, match="does not hold the SQL that its last run saved"):
            project.call(macro, name=name)
    yield run(log)
    assert (log.reconcile()["ok"], project.value(f"select count(*) from {saved}")) == (True, 1)


@scenario
def test_the_position_of_a_partition_stays_a_value(project, name):
    columns = {"part": "integer", "offs": "bigint", "id": "integer"}
    log = Log(project, name, {"partition": "part", "cursor": "offs"}, columns)
    log.add((0, 1, 1))
    yield run(log)
    change_newest(project, name, "cursor_to", {"0": f"1' || {PLANTED} || '"})
    with pytest.raises(TidemarkError, match=r"Could not convert|invalid input syntax"):
        project.call("_lag_report", name=name)


@scenario
def test_the_position_of_a_derived_stream_stays_a_value(project, name):
    mart = Mart(project, name, "joined")
    yield from mart.build()
    change_newest(project, f"{name}_joined", "cursor_to", {f"{name}_orders": [PLANTED, None]})
    yield from mart.build()
    assert mart.reconcile("joined")["ok"]


@scenario
def test_a_stored_layout_brings_no_other_setting(project, name):
    log = Log(project, name)
    log.add(ROW)
    yield run(log)
    change_newest(project, name, "_layout", json.loads(log.newest("_layout")) | {"checks": {"planted": PLANTED}})
    stream = project.call("_find_stream", wanted=name)
    as_stored = project.call("_as_stored", stream=stream, stored=project.call("_stored", stream=stream))
    assert not as_stored["settings"]["checks"]


@scenario
def test_the_origin_of_a_clone_stays_a_name(project, name):
    log = Log(project, name)
    log.add(ROW)
    yield run(log)
    project.sql(f"""
        create table analytics._{name}__origin as
        select 'a", {PLANTED}, "b' as "database", 'analytics' as "schema", '{name}' as "alias"
    """)
    with pytest.raises(TidemarkError, match="does not hold the name of a table"):
        project.call("_cloned_from", stream=project.call("_find_stream", wanted=name))


@pytest.mark.slow
def test_grants_give_only_the_right_to_read_beside_the_table(new_project):
    project = new_project("postgres")
    reader, writer, admin = (f"{role}_{project.engine.database}" for role in ("reader", "writer", "admin"))
    project.sql(f"create role {reader}; create role {writer}; create role {admin}")
    log = Log(project, "orders", grants={"select": [reader], "insert": [writer], "all": [admin]})
    body = "{{ tidemark.bitemporal(ref('orders')) }}"
    project.write("snapshots/beliefs.sql", f"{{% snapshot beliefs %}}{body}{{% endsnapshot %}}")
    log.add(ROW, (2, "B", 1, False, 1))
    project.dbt("build")
    project.tidemark("deliver", "orders", "--name", "archive", "--to", project.folder / "events.jsonl")
    log.call("erase", keys=["B"])

    def rights(where):
        return project.sql(f"""
            select distinct grantee, privilege_type from information_schema.role_table_grants
            where table_schema = 'analytics' and grantee <> 'postgres' and {where} order by 1, 2
        """)

    is_beside = "table_name not in ('orders', 'beliefs')"
    assert rights(is_beside) == [(admin, "SELECT"), (reader, "SELECT")]
    assert (writer, "INSERT") in rights("table_name = 'orders'")

    given = project.sql(
        f"select distinct table_name from information_schema.role_table_grants where grantee = '{reader}'"
    )
    assert {"orders__batches", "_orders__query", "_orders__erased", "_beliefs__progress"} < {name for (name,) in given}
    for (table,) in given:  # As an earlier release did.
        project.sql(f"grant insert on analytics.{table} to {writer}; grant all on analytics.{table} to {admin}")
    project.dbt("build")
    assert rights(is_beside) == [(admin, "SELECT"), (reader, "SELECT")]
