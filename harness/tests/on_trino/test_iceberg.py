"""What is particular to Iceberg tables."""

from datetime import UTC, datetime

import pytest

from support.sources import Log

pytestmark = pytest.mark.only_trino


def test_a_window_prunes_the_source_and_tables_take_properties(project):
    columns = {"file": "bigint", "line": "bigint", "id": "bigint", "value": "bigint"}
    log = Log(project, "pruned", {"cursor": ["file", "line"]}, columns, properties={"partitioning": "ARRAY['file']"})

    def add_file(file, lines):
        project.sql(f"insert into {log.source} select {file}, n, n, n from unnest(sequence(1, {lines})) as t (n)")

    for file, lines in [(1, 5000), (2, 5000), (3, 1)]:
        add_file(file, lines)
    log.run()
    add_file(4, 10)
    log.run()

    staging = f"""
        select query_id from system.runtime.queries
        where regexp_like(query, 'create table "{project.engine.database}[^ ]+_pruned__work[^ ]+_staged" as')
        order by created
    """
    rows_read = [project.engine.cluster.rows_read(query_id) for (query_id,) in project.sql(staging)]
    assert rows_read[0] == 10_001
    assert 10 <= rows_read[1] <= 11
    assert "partitioning = ARRAY['file']" in project.value(f"show create table {log.table}")

    for suffix in ["", "__tombstones", "__journal", "__batches"]:
        project.sql(f"alter table {log.table}{suffix} execute optimize")
    assert project.value('select count(*) from analytics."pruned__batches$files"') == 1
    assert log.run().message(log.name) == "UP TO DATE at [4, 10]"


def test_a_query_may_have_types_that_iceberg_lacks(project):
    log = Log(project, "typed", {"cursor": "at", "lookback": 0}, {"at": "timestamp(6)", "id": "varchar"})
    others = "cast(1 as smallint) as small, 'ab' as short, array[1, null] as list, map(array['k'], array[1]) as pairs"
    query = f"select with_timezone(at, 'Asia/Tokyo') as at, id, {others}, x'00ff' as bytes from {log.source}"
    project.stream(log.name, query, log.settings)
    key = "a';--\\"
    log.feed(("2026-01-01 09:00:00.000001", key), ("2026-01-01 09:00:00.000001", key))

    assert log.newest("cursor_to", "rows_applied", "rows_duplicate") == ("2026-01-01T00:00:00.000001Z", 1, 1)
    at = datetime(2026, 1, 1, 0, 0, 0, 1, UTC)
    assert log.live("at, id, small, short, list, pairs, bytes") == [(at, key, 1, "ab", [1, None], {"k": 1}, b"\0\xff")]
    (revision,) = project.call("_trace_report", name=log.name, key=[key])["revisions"]
    assert (revision["row"]["list"], revision["row"]["bytes"]) == ("[1,null]", "\\x00ff")


def test_a_type_changes_only_as_iceberg_allows(project):
    log = Log(project, "widened")
    log.feed((1, "A", 1, False, 1))
    log.define("seq, id, version, deleted, cast(value as varchar) as value")
    assert "a change that this engine cannot make" in log.error("--full-refresh")
    log.define("seq, id, version, deleted, value * bigint '10000000000' as value")
    log.feed((2, "B", 1, False, 2))
    assert log.live() == [("A", 1), ("B", 20_000_000_000)]
