"""The materialization under dbt's own features."""

import json
import re
import shutil

import pytest

from support.scenarios import Step, attempt, build, run, scenario
from support.sources import CHANGE_COLUMNS, CHANGE_SETTINGS, Log

ROW = (1, "A", 1, False, 1)


def grouped(stream, **config):
    return f"""
        {{{{ config(**{config}) }}}}
        select id from {{{{ ref('{stream}') }}}}
        where {{{{ tidemark.in_changed_groups(ref('{stream}'), 'id') }}}}
    """


@scenario
def test_hooks_share_the_commit(project, name):
    project.sql(f"create table raw.{name}_audit (note varchar)")
    count = f"insert into raw.{name}_audit select 'rows: ' || count(*) from {{{{ this }}}}"
    log = Log(project, name, pre_hook=f"insert into raw.{name}_audit values ('before')", post_hook=count)
    log.add(ROW)
    yield run(log)
    assert project.sql(f"select note from raw.{name}_audit order by 1") == [("before",), ("rows: 1",)]
    log.add((2, "B", 1, False, 1))
    log.define(post_hook="select * from no_such_table")
    assert (yield attempt(log)).failures()
    assert (log.live(), log.newest("cursor_to"), log.count("__journal")) == ([("A", 1)], "1", 1)


@scenario
def test_alias_and_custom_schema(project, name):
    log = Log(project, name, alias="Sales Lines", schema="marts")
    log.add(ROW)
    yield run(log)
    assert project.value('select cursor_to from analytics_marts."Sales Lines__batches"') == "1"
    assert log.status()["live_rows"] == 1


@scenario
def test_docs_indexes_and_grants(project, name):
    is_postgres = project.engine.name == "postgres"
    reader = f"reader_{project.engine.database}" if is_postgres else None
    grants = {"grants": {"select": [reader]}} if is_postgres else {}
    if is_postgres:
        project.sql(f"create role {reader}")
    log = Log(project, name, persist_docs={"relation": True}, indexes=[{"columns": ["value"]}], **grants)
    project.write(f"models/{name}.yml", {"models": [{"name": name, "description": "It's documented"}]})
    log.add(ROW)
    for flags in [(), (), ("--full-refresh",)]:
        yield run(log, *flags)
        if is_postgres:
            comment = project.value(f"select obj_description('{log.table}'::regclass)")
            indexes = f"select count(*) from pg_indexes where tablename = '{name}' and indexdef like '%(value)'"
            for table in (log.table, f"{log.table}__tombstones", f"{log.table}__batches"):
                assert project.value(f"select has_table_privilege('{reader}', '{table}', 'select')")
        else:
            comment = project.value(f"select comment from duckdb_tables() where table_name = '{name}'")
            indexes = f"select count(*) from duckdb_indexes() where table_name = '{name}'"
        assert (comment, project.value(indexes)) == ("It's documented", 1)


@scenario
def test_contract_is_enforced(project, name):
    log = Log(project, name, contract={"enforced": True})
    columns = [{"name": column, "data_type": kind} for column, kind in CHANGE_COLUMNS.items()]
    columns[1]["constraints"] = [{"type": "primary_key"}]
    columns[4]["constraints"] = [{"type": "check", "expression": "value < 100"}]
    project.write(f"models/{name}.yml", {"models": [{"name": name, "columns": columns}]})
    for row, flags in [(ROW, ()), ((2, "A", 2, False, 2), ()), ((3, "A", 3, False, 3), ("--full-refresh",))]:
        log.add(row)
        yield run(log, *flags)
    log.add((4, "A", 4, False, 500))
    assert "constraint" in (yield attempt(log)).message(name).lower()
    assert (log.live(), log.newest("cursor_to")) == ([("A", 3)], "3")
    log.define("seq, id, version, deleted")
    assert "enforced contract" in (yield attempt(log)).message(name)


@scenario
def test_a_constraint_applies_from_the_run_that_adds_it_to_the_run_that_removes_it(project, name):
    def constrain(*constraints):
        columns = [{"name": column, "data_type": kind} for column, kind in CHANGE_COLUMNS.items()]
        project.write(
            f"models/{name}.yml", {"models": [{"name": name, "columns": columns, "constraints": list(constraints)}]}
        )

    log = Log(project, name, contract={"enforced": True})
    constrain()
    log.add(ROW)
    yield run(log)
    constrain({"type": "check", "expression": "value < 100"})
    yield run(log)
    log.add((2, "A", 2, False, 500))
    assert "constraint" in (yield attempt(log)).message(name).lower()
    constrain()
    yield run(log)
    assert log.live() == [("A", 500)]


@scenario
def test_a_ledger_that_was_emptied_is_not_started_again_over_the_journal(project, name):
    log = Log(project, name)
    log.add(ROW)
    yield run(log)
    project.sql(f"delete from {log.table}__batches")
    assert "is empty, but its journal is not" in (yield attempt(log)).message(name)


@scenario
def test_unit_tests_of_a_stream_and_of_its_readers(project, name):
    log = Log(project, name)
    log.define("seq, id, version, deleted, value * 2 as value")
    project.write(f"models/{name}_reader.sql", f"select id from {{{{ tidemark.active(ref('{name}')) }}}} as live")
    doubles = {
        "name": f"{name}_doubles",
        "model": name,
        "given": [{"input": f"source('{name}', '{name}')", "rows": [{"id": "A", "value": 2}]}],
        "expect": {"rows": [{"id": "A", "value": 4}]},
    }
    reads = {
        "name": f"{name}_reads_given_rows",
        "model": f"{name}_reader",
        "given": [{"input": f"ref('{name}')", "rows": [{"id": "A"}]}],
        "expect": {"rows": [{"id": "A"}]},
    }
    project.write(f"models/{name}_grouped.sql", grouped(name, materialized="incremental"))
    groups = reads | {
        "name": f"{name}_groups_live_rows",
        "model": f"{name}_grouped",
        "overrides": {"macros": {"is_incremental": False}},
    }
    project.write(f"models/{name}.yml", {"unit_tests": [doubles, reads, groups]})
    built = yield build(log)
    assert [built.status(test["name"]) for test in (doubles, reads, groups)] == ["pass"] * 3


@scenario
def test_empty_creates_what_is_missing_and_writes_no_rows(project, name):
    log = Log(project, name, bounded=True)
    log.add(ROW)
    yield run(log, "--empty")
    assert (log.count(), log.ledger()) == (0, [])
    yield run(log)
    log.add((2, "B", 1, False, 1))
    for flags in [("--empty",), ("--empty", "--full-refresh"), ("--sample", "3 days")]:
        assert (yield run(log, *flags)).message(name) == "NOTHING READ"
        assert (log.live(), len(log.ledger())) == ([("A", 1)], 1)
    assert log.reconcile()["ok"]


@scenario
def test_readers_keep_the_filters_that_dbt_puts_on_a_ref(project, name):
    columns = {"seq": "bigint", "id": "varchar", "made_at": "timestamp"}
    log = Log(project, name, {"cursor": "seq"}, columns, event_time="made_at")
    history = f"{{{{ config(event_time='made_at') }}}} {{{{ tidemark.bitemporal(ref('{name}')) }}}}"
    project.write(f"snapshots/{name}_past.sql", f"{{% snapshot {name}_past %}}{history}{{% endsnapshot %}}")
    days = ["2026-03-01 12:00:00", "2026-03-02 12:00:00"]
    log.add((1, "A", days[0]), (2, "B", days[1]))
    yield build(log)
    log.add((3, "A", days[1]))  # Batch 1 had it on the first day.
    yield build(log)

    readers = {
        "at_batch": f"at_batch(ref('{name}'), {log.batch(1)})",
        "live": f"live(ref('{name}'))",
        "active": f"active(ref('{name}'))",
        "as_of": f"as_of(ref('{name}_past'))",
        "scd2": f"scd2(ref('{name}_past'), 'made_at')",
        "status": f"status(ref('{name}'))",
    }
    queries = {reader: f"select * from {{{{ tidemark.{call} }}}} as given" for reader, call in readers.items()}
    queries["batches"] = f"select * from {{{{ tidemark.batches(ref('{name}')) }}}}"
    for reader, query in queries.items():
        project.write(f"models/{name}_{reader}.sql", f"{{{{ config(materialized='table', tags='{name}') }}}} {query}")

    def ids(reader):
        return "".join(key for (key,) in project.sql(f"select id from analytics.{name}_{reader} order by id"))

    yield Step(("run", "--empty"), f"tag:{name}")
    assert [reader for reader in queries if project.sql(f"select 1 from analytics.{name}_{reader}")] == []
    yield Step(("run", "--sample", "{start: '2026-03-02', end: '2026-03-03'}"), f"tag:{name}")
    assert [ids(reader) for reader in ("at_batch", "live", "active", "as_of", "scd2")] == ["B", "AB", "AB", "AB", "AB"]
    yield Step(("run", "--sample", "{start: '2026-03-01', end: '2026-03-02'}"), f"tag:{name}")
    assert [ids(reader) for reader in ("at_batch", "live", "active", "as_of")] == ["A", "", "", ""]

    by_day = {"materialized": "incremental", "incremental_strategy": "microbatch", "batch_size": "day"}
    by_day |= {"event_time": "made_at", "begin": "2026-03-01"}
    by_day |= {"unique_key": "id"} if project.engine.name == "postgres" else {}
    period = "'{{ model.batch.id if model.batch }}' as period"
    query = f"select id, made_at, {period} from ({queries['at_batch']}) as pinned"
    project.write(f"models/{name}_daily.sql", f"{{{{ config(**{by_day}) }}}} {query}")
    two_days = ("run", "--event-time-start", "2026-03-01", "--event-time-end", "2026-03-03")
    yield Step(two_days, f"{name}_daily")
    assert project.sql(f"select id, period from analytics.{name}_daily order by id") == [
        ("A", "20260301"),
        ("B", "20260302"),
    ]

    project.write(f"models/{name}_daily.sql", grouped(name, **by_day))
    refused = yield Step(two_days, f"{name}_daily", may_fail=True)
    assert (list(refused.failures()), ids("daily")) == ([f"{name}_daily"], "AB")
    assert "Remove one of the two" in "".join(refused.warnings)


@scenario
def test_window_reaches_into_an_ephemeral_model(project, name):
    log = Log(project, name)
    scan = f"select * from {log.source} where {{{{ tidemark.in_window('seq') }}}}"
    project.write(f"models/{name}_scan.sql", f"{{{{ config(materialized='ephemeral') }}}} {scan}")
    project.stream(name, f"select * from {{{{ ref('{name}_scan') }}}}", CHANGE_SETTINGS)
    for row in [ROW, (2, "B", 1, False, 1)]:
        log.add(row)
        yield run(log)
    assert (log.live(), log.reconcile()["ok"]) == ([("A", 1), ("B", 1)], True)


def test_threads_docs_show_and_defer(new_project, engine_name):
    project = new_project(engine_name, threads=4)
    logs = [Log(project, f"part_{number}", CHANGE_SETTINGS | {"batch_size": 1}) for number in range(4)]
    for number, log in enumerate(logs):
        log.add((1, "A", 1, False, number), (2, "B", 1, False, number))
    project.write("models/pinned.sql", "select id from {{ tidemark.at_batch(ref('part_0'), 1) }} as pinned")
    project.write("models/flag.sql", "select state from {{ tidemark.status(ref('part_0')) }} as status")
    project.parsed().invoke(["run"])
    assert [log.live() for log in logs] == [[("A", number), ("B", number)] for number in range(4)]

    project.parsed().invoke(["docs", "generate"])
    catalog = json.loads((project.folder / "target/catalog.json").read_text())
    assert "_tidemark_batch" in catalog["nodes"]["model.user.part_0"]["columns"]
    assert len(project.dbt("show", "--select", "part_0").results["part_0"].agate_table) == 2

    shutil.copytree(project.folder / "target", project.folder / "production")
    output = project.engine.profile() | {"schema": "dev"}
    project.write("profiles.yml", {"user": {"target": "dev", "outputs": {"dev": output}}})
    project.dbt("run", "--select", "pinned", "flag", "part_1", "--defer", "--state", str(project.folder / "production"))
    assert (project.sql("select * from dev.pinned"), project.sql("select * from dev.flag")) == ([("A",)], [("ok",)])
    assert project.value("select count(*) from dev.part_1") == 2


@pytest.mark.slow
def test_profile_without_transactions_is_refused(new_project, engine_name):
    project = new_project(engine_name)
    setting = {"duckdb": "disable_transactions", "postgres": "autocommit"}[engine_name]
    output = project.engine.profile() | {"schema": "analytics", setting: True}
    project.write("profiles.yml", {"user": {"target": "test", "outputs": {"test": output}}})
    assert f"the profile sets {setting}" in Log(project, "unsafe").error()


@scenario
def test_target_run_has_each_statement_under_its_reason(project, name):
    log = Log(project, name, CHANGE_SETTINGS | {"lookback": 1, "gates": {"max_volume_ratio": 20}})
    for row, flags in [(ROW, []), ((2, None, 1, False, 1), []), ((3, "A", 2, False, 2), ["--full-refresh"])]:
        log.add(row)
        yield run(log, *flags)
        ran = (project.folder / f"target/run/user/models/{name}.sql").read_text()
        reasons = [statement.partition("\n")[0] for statement in ran.split(";\n\n")]
        assert [reason for reason in reasons if not re.fullmatch(r"-- [A-Z].*\.", reason)] == []
        assert {"-- Give each row a verdict.", "-- Record the batch, and with it the checkpoint."} <= set(reasons)
