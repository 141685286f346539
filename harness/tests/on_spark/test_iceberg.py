"""What is particular to Iceberg tables under Spark."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from decimal import Decimal

import duckdb
import pytest

from support.sources import Log

pytestmark = pytest.mark.only_spark


def test_of_two_claims_at_once_iceberg_takes_one(project):
    """With nothing but `condition`, as on Trino, both would win."""
    project.sql("create table raw.claims (batch bigint)")
    together, refusals = threading.Barrier(2), []

    def send(claim):
        with project.engine.cursor() as cursor:
            together.wait()
            cursor.execute(claim)

    for batch in (1, 2, 3):
        taken = {"condition": f"not exists (select 1 from raw.claims where batch >= {batch})"}
        taken |= {"rival": f"stored.batch >= {batch}", "rows": f"values ({batch})"}
        claim = project.call("_insert_once", relation="raw.claims", names=["batch"], **taken)
        with ThreadPoolExecutor() as threads:
            refusals += filter(None, [racer.exception() for racer in [threads.submit(send, claim) for _ in range(2)]])
    assert project.sql("select batch from raw.claims order by 1") == [(1,), (2,), (3,)]
    assert refusals and all("Found conflicting files" in str(refusal) for refusal in refusals)


def test_a_stream_takes_sparks_types_and_table_settings(project):
    settings, columns = {"cursor": "at", "lookback": 0}, {"at": "timestamp_ltz", "id": "varchar"}
    log = Log(project, "typed", settings, columns, partition_by="bucket(2, id)", tblproperties={"team": "billing"})
    fields = ", ".join(f"'field {number}', {number}" for number in range(30))
    log.define(f"*, 1s as small, map('k', array(1, null)) as pairs, named_struct({fields}) as wide, x'00ff' as bytes")
    key = "a';--\\"
    log.feed(*[("2026-01-01 00:00:00.000001Z", key)] * 2)

    assert log.newest("cursor_to", "rows_applied", "rows_duplicate") == ("2026-01-01T00:00:00.000001Z", 1, 1)
    assert log.live("id, small, pairs.k[0], wide.`field 29`, hex(bytes)") == [(key, 1, 1, 29, "00FF")]
    for table in (log.table, f"{log.table}__journal"):
        made = project.value(f"show create table {table}")
        assert "CLUSTERED BY (id)\nINTO 2 BUCKETS" in made and "'team' = 'billing'" in made, made
    assert log.run().message(log.name).startswith("UP TO DATE")
    assert not project.sql("show tables in analytics like '_typed__work*'")


def test_a_work_table_leaves_no_files(project):
    """They would keep rows that are erased later."""
    with project.parsed().connect() as warehouse:
        owner = warehouse.call("_land_table", into="raw.owner")
        table = warehouse.call("_work_table", owner=owner, name="rows", sql="select 1 as id")
        file = project.value(f"select file from {table}.metadata_log_entries")
        warehouse.call("_drop_work_tables", owner=owner)
    with pytest.raises(Exception, match="NotFoundException"):
        project.sql(f"call system.register_table('raw.found', '{file}')")


def test_land_keeps_text_and_types(project, tmp_path):
    text = "it's \\ ${env:HOME} ? %s \N{SNOWMAN}\n"
    values = "$1 as note, 0.00000001 as price, timestamptz '2026-01-01 00:00:00+00' as seen, '\\xff'::blob as raw"
    duckdb.sql(f"select {values}", params=[text]).write_parquet(str(tmp_path / "rows.parquet"))
    project.tidemark("land", tmp_path / "rows.parquet", "--into", "landed.rows")
    project.tidemark("land", tmp_path / "rows.parquet", "--into", "landed.rows")
    (row,) = project.sql("select note, price, seen, raw from landed.rows")
    assert row == (text, Decimal("1e-8"), datetime(2026, 1, 1, 5, 45), b"\xff")  # In the connection's zone.
    assert project.sql("select landed_rows from landed.rows__loads") == [(1,)]


@pytest.mark.parametrize(
    ("setting", "value", "refusal"),
    [
        ("spark.sql.defaultCatalog", "spark_catalog", "spark_catalog, is not an org.apache.iceberg.spark.SparkCatalog"),
        ("spark.sql.catalog.lake.cache-enabled", "true", "Set spark.sql.catalog.lake.cache-enabled to false"),
        ("spark.sql.catalog.lake.table-default.write.merge.isolation-level", "snapshot", "level is 'snapshot'"),
    ],
    ids=["no Iceberg", "cache", "isolation"],
)
def test_a_catalog_on_which_a_claim_would_not_hold_is_refused(project, setting, value, refusal):
    with project.parsed().connect() as warehouse:
        warehouse.adapter.execute(f"set `{setting}` = {value}")
        with pytest.raises(Exception, match=refusal):
            warehouse.call("_lock", relation=warehouse.call("_land_table", into="raw.any"))


def test_table_settings_that_a_stream_cannot_have_are_refused(project):
    refused = {
        "location_root is set": {"location_root": "/lake"},
        "file_format is 'delta'": {"file_format": "delta"},
        "isolation-level is 'snapshot'": {"tblproperties": {"write.merge.isolation-level": "snapshot"}},
    }
    logs = {words: Log(project, f"unfit_{number}", **config) for number, (words, config) in enumerate(refused.items())}
    failures = project.dbt("run", "--select", *(log.name for log in logs.values()), check=False).failures()
    assert [words for words, log in logs.items() if words not in failures[log.name]] == []


def test_the_sign_of_a_zero_is_a_change_and_an_interval_is_refused(project):
    project.sql("create table raw.zeros as select 1 as id, cast(0 as double) as amount")
    project.stream("zeros", "select * from raw.zeros", {"mode": "extracts"})
    project.dbt("run", "--select", "zeros")
    project.sql("update raw.zeros set amount = cast('-0.0' as double)")
    project.dbt("run", "--select", "zeros")
    assert project.value("select cast(amount as string) from analytics.zeros") == "-0.0"

    project.stream("spans", "select id, interval '1' day as age from raw.zeros", {"mode": "extracts"})
    assert "Iceberg has no intervals" in project.dbt("run", "--select", "spans", check=False).failures()["spans"]


def test_the_commit_conforms(project):
    checks = project.report("conformance", "commit", "--races", 3)["checks"]
    assert [check["status"] for check in checks] == ["pass"] * 4, checks
