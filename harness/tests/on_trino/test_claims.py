"""Claims that cannot or must not be finished, and tables that Trino cannot read."""

import json

import pytest

from support.sources import SIGNED, Log
from support.trino import dying, merges_into
from tidemark._errors import TidemarkError

pytestmark = pytest.mark.only_trino

FIRST = [(1, "A", 1, False, 1), (2, "B", 1, False, 2)]
SECOND = [(3, "A", 2, False, 10), (4, "C", 1, False, 3)]
AFTER = [("A", 10), ("B", 2), ("C", 3)]
# The limit of 100 partitions is for each writer, and a worker has up to 32 of those.
MANY = "select n, 'K' || cast(n as varchar), 1, false, 1 from unnest(sequence(3, 5000)) as numbers (n)"


def outcomes(log):
    return [row["outcome"] for row in log.ledger()]


def newest_claim(project, ledger):
    return project.sql(f"select batch, _redo from {ledger} where outcome = 'claimed' order by batch desc")[0]


def rewrite_claim(project, ledger, text):
    batch, _ = newest_claim(project, ledger)
    with project.engine.cursor() as cursor:
        cursor.execute(f"update {ledger} set _redo = ? where batch = {batch}", [text])


def is_closing(sql):
    return sql.startswith("merge") and "'published'" in sql and "'claimed'" not in sql


def test_a_forged_claim_runs_nothing_and_reaches_no_other_table(project):
    log = Log(project, "forged")
    log.feed(*FIRST)
    log.add(*SECOND)
    with dying(lambda _, sql: merges_into("forged__journal")(sql)):
        log.error()
    ledger = f"{log.table}__batches"
    real = json.loads(newest_claim(project, ledger)[1])
    source = f"{project.engine.database}.{log.source}"

    def with_step(**changes):
        return json.dumps(real | {"steps": [real["steps"][0] | changes]})

    for text, cause in [
        (json.dumps([["journal", f"delete from {log.source}"]]), "it holds SQL"),
        (with_step(kind="remove", table=source), "which is no table of this stream"),
        (with_step(by=['seq" = 1 or true --']), "it names the column"),
        (json.dumps(real | {"run": f'x" union all select * from {log.source} --'}), "no run of Tidemark wrote it"),
        (json.dumps(real | {"run": "20200101_0123abcd"}), "its work table .* is missing"),
        (json.dumps(real | {"steps": [7]}), "no run of Tidemark wrote it"),
    ]:
        rewrite_claim(project, ledger, text)
        with pytest.raises(TidemarkError, match=f"{cause}.*tidemark reset forged"):
            project.call("show", stream=log.name)
    assert (project.value(f"select count(*) from {log.source}"), log.count("__journal")) == (4, 2)

    note = f"'); delete from {log.source}; --"
    rewrite_claim(project, ledger, json.dumps(real | {"rows": [real["rows"][0] | {"note": note, "batch": 99}]}))
    project.call("show", stream=log.name)
    assert (log.live(), log.newest("batch", "note")) == (AFTER, (4, note))


def test_a_claim_of_an_earlier_release_is_undone_by_a_full_refresh(project):
    log = Log(project, "earlier")
    log.feed(*FIRST)
    log.add(*SECOND)
    with dying(lambda _, sql: is_closing(sql)):
        log.error()
    rewrite_claim(project, f"{log.table}__batches", json.dumps([["ledger", f"drop table {log.source}"]]))
    assert "a run of that release finishes it" in log.error()
    assert log.live() == AFTER

    log.run("--full-refresh")
    assert (log.live(), log.count("__journal"), log.reconcile()["books"]) == (AFTER, 4, [])
    assert outcomes(log) == ["published", "undone", "rebuilt"]
    ((kept,),) = project.sql("show tables from analytics like 'earlier__journal__old%'")
    assert project.sql(f"select seq from analytics.{kept} order by 1") == [(3,), (4,)]


def test_a_claim_whose_step_always_fails_has_two_ways_out(project):
    partitioned = {"properties": {"partitioning": "ARRAY['id']"}}
    rebuilt, reset = (Log(project, name, **partitioned) for name in ("stuck_rebuilt", "stuck_reset"))
    for log in (rebuilt, reset):
        log.feed(*FIRST)
        project.sql(f"insert into {log.source} {MANY}")
        assert "Exceeded limit of 100 open writers" in log.error()
    assert "--full-refresh, or start over with `tidemark reset stuck_rebuilt`" in rebuilt.error()

    rebuilt.define(properties={"partitioning": "ARRAY['bucket(id, 2)']"})
    rebuilt.run("--full-refresh")
    assert (len(rebuilt.live()), rebuilt.count("__journal")) == (5000, 5000)
    assert outcomes(rebuilt) == ["published", "published", "rebuilt"]

    reset.call("reset")
    reset.define(properties={})
    reset.run()
    assert len(reset.live()) == 5000


def test_a_full_refresh_leaves_out_a_step_that_the_old_table_refuses(project):
    log = Log(project, "refused")
    log.feed(*FIRST)
    log.add(*SECOND)
    with dying(lambda _, sql: merges_into(log.name)(sql)):
        log.error()
        log.run("--full-refresh")
    assert (log.live(), outcomes(log)) == (AFTER, ["published", "published", "rebuilt"])


def test_a_reset_finishes_an_erasure_also_in_a_snapshot(project):
    log = Log(project, "half_erased")
    body = "{{ tidemark.bitemporal(ref('half_erased')) }}"
    project.write("snapshots/beliefs.sql", f"{{% snapshot beliefs %}}{body}{{% endsnapshot %}}")
    log.feed(*FIRST)
    project.dbt("snapshot")
    with dying(lambda _, sql: sql.startswith("delete")), pytest.raises(TidemarkError):
        log.call("erase", keys=["B"])
    kept = log.call("reset")["kept"]
    for table in ("half_erased", "half_erased__journal", "beliefs"):
        assert project.sql(f"select id from analytics.{kept[table]}") == [("A",)]
    log.run()
    assert log.live() == [("A", 1)]


def test_a_load_is_finished_from_its_work_tables_and_never_from_stored_sql(project, tmp_path):
    file, ledger = tmp_path / "rows.csv", "raw._files__claims"
    file.write_text("id,value\n1,a\n2,b\n")
    with dying(lambda _, sql: merges_into("files__loads")(sql)):
        project.tidemark("land", file, "--into", "raw.files", exit_code=1)
    claim = json.loads(newest_claim(project, ledger)[1])

    rewrite_claim(project, ledger, json.dumps([["table", "drop table raw.files"]]))
    assert "work tables are missing" in project.tidemark("land", file, "--into", "raw.files", exit_code=1).output
    as_it_was_stored = [[role, f'drop table raw."_files__work_{claim["run"]}_{role}"'] for role in claim["roles"]]
    rewrite_claim(project, ledger, json.dumps(as_it_was_stored))
    project.tidemark("land", file, "--into", "raw.files")
    assert [project.value(f"select count(*) from raw.files{suffix}") for suffix in ("", "__loads")] == [2, 1]


def test_a_table_that_is_listed_and_cannot_be_read_stops_the_run(project):
    log = Log(project, "damaged")
    log.feed(*FIRST)
    project.call("erase", stream=log.name, keys=["B"], **SIGNED)
    log.add((3, "B", 2, False, 20))
    schema = project.engine.cluster.folder / project.engine.database / "analytics"
    for table in ("_damaged__erased", "damaged", "damaged__batches"):
        (metadata,) = schema.glob(f"{table}-*/metadata")
        hidden = metadata.rename(metadata.with_name("hidden"))
        assert f'"{table}" is listed, but its columns cannot be read' in log.error()
        hidden.rename(metadata)
    log.run()
    assert (log.live(), log.newest("rows_erased")) == ([("A", 1)], 1)
