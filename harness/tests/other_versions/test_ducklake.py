"""What is peculiar to DuckLake: its types, and two writers. .ci/dbt2-and-ducklake plays the cases there too."""

import re
from decimal import Decimal

import pytest

from support.faults import Forked, Pause, is_commit
from support.operations import CHANGES, SIGNATURE, command, dbt, write_snapshot
from support.scripts import commit_by_script, is_script
from support.sources import Log


@pytest.fixture(scope="module")
def lake(new_project):
    return new_project("ducklake")


def test_what_parquet_would_round_is_kept_exactly_or_refused(lake):
    columns = {"seq": "bigint", "id": "bigint", "value": "varchar"}
    exact, refused = (Log(lake, name, {"cursor": "seq"}, columns) for name in ("exact", "refused"))
    exact.define("seq, id, cast(value as hugeint) as value, cast('a' as enum('a', 'b')) as label")
    refused.define("seq, id, [cast(value as hugeint)] as list, to_microseconds(1) as span, null::time_ns as fine")
    large = 10**30 + 1
    exact.add(*[(n, n, str(large)) for n in range(100)])  # Too many to stay in the catalog.
    error = lake.dbt("run", check=False).failures()["refused"]
    assert set(exact.live("value, label")) == {(Decimal(large), "a")}
    assert "list is of type HUGEINT[]" in error
    assert "span is of type INTERVAL" in error
    assert "fine is of type TIME_NS" in error

    exact.define("seq, id, value, 'a' as label", on_schema_change="sync_all_columns")
    (plan,) = lake.report("plan", "--select", "exact", exit_code=1)["streams"]  # Its copy lies in no lake.
    assert "a change that this engine cannot make" in plan["detail"]
    assert "a change that this engine cannot make" in exact.error()


def test_a_lake_beside_the_profiles_own_file_is_known_as_one(new_project):
    project = new_project("ducklake")
    profile = project.engine.profile() | {"path": str(project.folder / "own.duckdb")}
    project.write("profiles.yml", {"user": {"outputs": {"default": profile}}})
    for database in ("own", "lake"):
        query = "select 1 as seq, 1 as id, to_microseconds(1) as span"
        project.stream(f"in_{database}", query, {"cursor": "seq"}, database=database)
    ((name, error),) = project.dbt("run", check=False).failures().items()
    assert (name, "span is of type INTERVAL" in error) == ("in_lake", True)


def test_the_purge_that_erase_names_leaves_no_file_with_the_key(lake):
    log = Log(lake, "people")
    log.feed(*[(n, f"person {n}", 1, False, n) for n in range(100)])
    files = f"read_parquet('{lake.engine.folder}/data/analytics/*people*/*.parquet', union_by_name = true)"
    copies = f"select count(*) from {files} where id = 'person 7'"
    erased = log.call("erase", keys=["person 7"])
    assert lake.value(copies)
    lake.sql("\n".join(erased["purge"]))
    assert (lake.value(copies), log.count()) == (0, 99)
    assert "the catalog of the DuckLake lake, which keeps erased values" in "".join(erased["not_reached"])


def race(project, slow, quick, is_its_commit):
    """`quick` runs from start to end while `slow` stands before its commit. Gives the error of `slow`."""
    assert project.parsed().manifest  # Before the fork.
    pause = Pause(is_its_commit)
    first = Forked(lambda: slow(project), pause)
    try:
        pause.wait()
        assert Forked(lambda: quick(project)).error() is None
    finally:
        pause.resume()
    return first.error()


def after_insert_into(table):
    written = []

    def is_its_commit(sql):
        written.extend(re.findall(rf'insert into \S+"{table}"', sql))
        return written and (is_commit(sql) or is_script(sql))

    return is_its_commit


@pytest.mark.parametrize(
    ("strategy", "message"), [("transaction", "Transaction conflict"), ("script", "tidemark: .*another run has")]
)
def test_the_second_of_two_writers_loses(new_project, strategy, message):
    project = new_project("ducklake_postgres")
    if strategy == "script":
        commit_by_script(project)
    log, run = Log(project, "readings"), dbt("run")
    write_snapshot(project, "readings")
    project.sql("create schema analytics")

    # New keys only, so that each writer only inserts, which the lake by itself would let both commit.
    log.add(*CHANGES[0])
    assert re.search(message, race(project, run, run, after_insert_into("readings__batches")))
    project.dbt("snapshot")
    log.add((4, "d", 1, False, 40))
    assert re.search(message, race(project, run, run, after_insert_into("readings__batches")))
    assert [batch["cursor_to"] for batch in log.ledger()] == ["3", "4"]
    assert log.live() == [("a", 10), ("b", 20), ("c", 30), ("d", 40)]
    assert log.count("__journal") == 4

    snapshot = dbt("snapshot")
    assert re.search(message, race(project, snapshot, snapshot, after_insert_into("readings_history")))
    assert log.count("_history") == 4

    log.add((5, "e", 1, False, 50))
    retract = command("retract", "readings", "--batch", "2", *SIGNATURE)
    assert re.search(message, race(project, run, retract, after_insert_into("readings__batches")))
    assert log.live() == [("a", 10), ("b", 20), ("c", 30)]


def test_two_scripts_that_both_pass_the_check_do_not_both_commit(new_project):
    project = new_project("ducklake_postgres")
    commit_by_script(project)
    log = Log(project, "readings")
    log.feed(*CHANGES[0])
    log.add((4, "d", 1, False, 40))
    pause = Pause(lambda sql: True)

    def stop_before_commit(number, sql, connection):
        if is_script(sql):
            connection.cursor().execute(sql.removesuffix("commit"))
            pause(number, sql, connection)
            return "commit"
        return None

    first = Forked(lambda: dbt("run")(project), stop_before_commit)
    try:
        pause.wait()
        assert Forked(lambda: dbt("run")(project)).error() is None
    finally:
        pause.resume()
    assert "Transaction conflict" in first.error()
    assert (len(log.ledger()), log.count("__journal"), log.count()) == (2, 4, 4)
