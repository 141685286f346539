"""What the stand-ins can show of BigQuery and Snowflake beyond the shared cases. Neither has their locks."""

import itertools
import re
from contextlib import contextmanager
from unittest import mock

import pytest
from dbt.adapters.base import BaseAdapter

from support.sources import Log
from tidemark._errors import TidemarkError

pytestmark = pytest.mark.only_previews

COLUMNS = {"seq": "bigint", "id": "bigint", "version": "bigint", "deleted": "boolean", "value": "bigint"}


@contextmanager
def calls(before=lambda sql: None):
    """Collects the SQL of each call that a macro makes."""
    execute, sent = BaseAdapter.execute, []

    def watched(adapter, sql, *arguments, **options):
        before(sql)
        sent.extend([] if sql.lstrip().startswith("show ") else [sql])  # dbt's own, as it starts.
        return execute(adapter, sql, *arguments, **options)

    watched._is_available_ = True
    with mock.patch.object(BaseAdapter, "execute", watched):
        yield sent


def new_log(project, name, **config):
    log = Log(project, name, columns=COLUMNS, **config)
    log.add((1, 1, 2, False, 10), (2, 2, 2, False, 20))
    return log


def test_a_preview_is_refused_until_the_project_allows_it(project):
    log = new_log(project, "refused")
    project.set_vars(tidemark_preview=False)
    with pytest.raises(TidemarkError, match=r"is a preview.* Run `tidemark conformance` on your account first"):
        log.status()
    project.set_vars()


def test_land_points_to_the_warehouses_own_loader(project, tmp_path):
    (tmp_path / "rows.csv").write_text("id\n1\n")
    with calls() as sent:
        refusal = project.tidemark("land", tmp_path / "rows.csv", "--into", "raw.rows", exit_code=1).output
    assert re.search("Load them with (`bq load`|COPY INTO)", refusal) and not sent


def test_tables_are_clustered_and_a_batch_reads_only_its_keys_in_the_journal(project, engine_name):
    partitioning = {"field": "seq", "data_type": "int64", "range": {"start": 0, "end": 100, "interval": 10}}
    log = new_log(project, "clustered", cluster_by=["value"], partition_by=partitioning)
    with calls() as sent:
        log.run()
    made = {
        name: rest.lower() for name, rest in re.findall(r"(?s)create table \S+clustered(\w*)(.*?)\$", "$".join(sent))
    }
    assert re.search(r"cluster by .?.id.", made["__journal"]) and re.search(r"cluster by .?value", made[""])
    assert ("partition by range_bucket" in made[""]) == (engine_name == "bigquery")

    with calls() as idle:
        log.run()
    with calls() as sent:
        log.feed((3, 1, 2, False, 10), (4, 2, 3, False, 21), (5, 3, 1, False, 30))
    assert log.newest("rows_applied", "rows_duplicate") == (2, 1)
    reads = re.findall(r"(?:from|join) \S+__journal\S*\s+(.*)", "\n".join(sent))
    assert reads and all(re.match(r"where .id. in \(cast\('1' as [^']*$", read, re.IGNORECASE) for read in reads), reads
    # The engine's page gives these figures. BigQuery has one more of each, which dbt sends to describe the query.
    assert (len(idle), len(sent)) == {"bigquery": (4, 13), "snowflake": (5, 15)}[engine_name]


def test_a_table_that_lacks_a_batch_is_never_put_in_place(project):
    log = new_log(project, "overtaken")
    log.run()
    late = "select * replace (2 as batch, 'unchanged' as outcome) from {0}"

    def overtake(sql):
        if re.search(r"drop table if exists \S+overtaken`?$", sql):
            project.sql(f"insert into {{0}} {late}".format(f"{log.table}__batches"))

    with calls(overtake):
        assert "another run has committed while this one made its table anew" in log.error("--full-refresh")
    log.run()
    assert log.live() == [(1, 10), (2, 20)]


@pytest.mark.parametrize("step", ["first build", "other columns", "rename"])
def test_a_step_with_ddl_can_stop_at_any_statement_and_be_repeated(project, step):
    for nth in itertools.count():
        log, changes = new_log(project, f"{step.split()[0]}_{nth}"), itertools.count()
        if step != "first build":
            log.run()
            log.add((3, 1, 3, True, 11), (4, 3, 1, False, 30))
        if step == "other columns":
            log.define("seq, id, version, deleted, value + 1 as next", on_schema_change="sync_all_columns")
        elif step == "rename":
            (project.folder / f"models/{log.name}.sql").unlink()
            log.settings, old = log.settings | {"renamed_from": log.name}, log._source()
            log.name, log._source = f"{log.name}_new", lambda old=old: old
            log.define()

        def stop(sql, nth=nth, changes=changes):
            is_stored = not re.search(r"__work_\d+_\w{8}_(?!renewed)", sql.partition(" as")[0])
            if re.search(r"(?m)^(create|alter|drop) (?!schema)", sql) and is_stored and next(changes) == nth:
                raise RuntimeError("stopped")

        with calls(stop):
            has_stopped = log.run(check=False).failures()
        log.run()
        live = ([(1,), (2,)], []) if step == "first build" else ([(2,), (3,)], [(1,)])
        assert (log.live("id"), log.tombstones()) == live, nth
        if not has_stopped:
            break
    assert nth > 3


def test_columns_with_everyday_names_are_kept_or_refused_by_name(project, engine_name):
    log, names = new_log(project, "named"), ["state", "source", "status", "target", "origin", "change", "audit"]
    log.define("seq, id, version, deleted, " + ", ".join(f"value as {name}" for name in names))
    log.run()
    log.feed((3, 1, 3, False, 11), (4, 2, 3, True, 20), (5, 1, 1, False, 9))
    log.run("--full-refresh")
    assert log.live(", ".join(names)) == [(11,) * len(names)]
    assert log.reconcile()["ok"]
    assert project.value(f"select _outdated_at from {log.table}__batches order by batch desc limit 1") is None

    if engine_name == "bigquery":
        refused = new_log(project, "misnamed")
        refused.define("seq, id, version, deleted, value as entry")
        assert "returns entry, which BigQuery would mix up with an alias" in refused.error()
        refused.define("seq, cast(id as float64) as id, version, deleted, value")
        assert "id is a FLOAT64" in refused.error()


def test_what_a_reset_sets_aside_can_be_found_by_its_name(project):
    log = new_log(project, "aside")
    log.run()
    log.call("reset")
    names = project.call("_table_names", relation=project.call("_find_stream", wanted=log.name)["table"])
    (kept,) = (name for name in names if name.startswith("aside__old_"))
    assert project.value(f"select count(*) from analytics.{kept}") == 2


def test_a_script_is_all_or_nothing_and_its_guard_stops_a_late_writer(project):
    wanted = ["--only", "an interrupted commit", "--only", "none doubles or undoes"]
    assert [check["status"] for check in project.report("conformance", "commit", *wanted)["checks"]] == ["pass"] * 3


def test_a_clone_goes_on_from_its_origin_and_so_does_one_that_replaces_it(project, engine_name):
    if engine_name != "bigquery":
        pytest.skip("fakesnow does not know when a table was made")
    log = new_log(project, "cloned")
    log.run()
    log.define(schema="dev")
    project.sql("create schema if not exists local.analytics_dev")
    for number in (3, 4):
        project.sql("create or replace table analytics_dev.cloned clone analytics.cloned")
        assert log.feed((number, number, 1, False, 0)).message(log.name).startswith("PUBLISHED 2..")
        assert project.value("select count(*) from analytics_dev.cloned") == number
    assert log.live() == [(1, 10), (2, 20)]


def test_json_and_long_numbers_keep_their_values(project, engine_name):
    with project.parsed().connect() as warehouse:
        macros = warehouse._context["tidemark"]
        event = macros["_sql"]("as_json", macros["_literal"]('{"a.b": "it\'s $$", "sum": 12.5, "gone": null}'))
        selected = [macros["_json_field"](event, name) for name in ("sum", "gone")]
        selected += [macros["_json_has"](event, name) for name in ("gone", "other")]
        members = macros["_json_members"](
            '{"a \\"}": "x,\\\\", "b": [1, "]"], "c": {"d": [2]}, "e": 9223372036854775807}'
        )
        numbers = [macros["_sql"]("signed_128", repr(f"{n % 2**128:032x}")) for n in (1 - 10**38, -1, 2**64)]
    assert project.sql(f"select {', '.join(selected)}") == [("12.5", None, True, False)]
    assert dict(project.sql(members)) == {'a "}': "x,\\", "b": '[1,"]"]', "c": '{"d":[2]}', "e": str(2**63 - 1)}
    if engine_name == "bigquery":  # fakesnow reads no hexadecimal numbers.
        assert project.sql(f"select {', '.join(numbers)}") == [(1 - 10**38, -1, 2**64)]
