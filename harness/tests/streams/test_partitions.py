"""Logs with several partitions, each of which has its own order and its own position."""

import json

import pytest

from support.scenarios import attempt, run, scenario
from support.sources import Log
from tidemark._errors import TidemarkError
from tidemark._terminal import position

COLUMNS = {"part": "integer", "offs": "bigint", "id": "integer", "version": "integer", "value": "integer"}
UNVERSIONED = {"partition": "part", "cursor": "offs"}
VERSIONED = UNVERSIONED | {"version": "version"}


def at(log):
    return json.loads(log.newest("cursor_to"))


def agrees(log, uncovered=0):
    report = log.reconcile()
    return (report["samples"], report["books"], report["uncovered"]) == ([], [], uncovered)


def extract(log, name, columns, *rows):
    values = ", ".join(f"({', '.join(map(str, row))})" for row in rows)
    log.project.sql(f"create table {log.source}_{name} as select * from (values {values}) as given ({columns})")
    return f"{log.source}_{name}"


@pytest.mark.trino
@scenario
def test_each_partition_goes_on_from_its_own_position(project, name):
    log = Log(project, name, VERSIONED, COLUMNS)
    log.add((0, 1, 1, 1, 10), (1, 1, 2, 1, 20), (2, 50, 3, 1, 30))
    yield run(log)
    log.add((0, 2, 1, 2, 11), (2, 51, 2, 2, 21), (7, 0, 4, 1, 40), (7, 1, 3, 1, 30))
    lag = project.call("_lag_report", name=name)
    assert (lag["lag_rows"], json.loads(lag["source_position"])) == (4, {"0": 2, "1": 1, "2": 51, "7": 1})
    assert "3 applied, 1 duplicate" in (yield run(log)).message(name)
    assert (at(log), agrees(log)) == ({"0": 2, "1": 1, "2": 51, "7": 1}, True)
    assert [row["position"] for row in project.call("_trace_report", name=name, key=["2"])["revisions"]] == [
        '{"1": 1}',
        '{"2": 51}',
    ]

    log.call("retract", batch=log.newest("batch"))
    assert (at(log), log.live()) == ({"0": 1, "1": 1, "2": 50}, [(1, 10), (2, 20), (3, 30)])
    log.add((1, 2, 5, 1, 50))
    assert "HELD retracted" in (yield run(log)).message(name)
    log.call("resolve", decision="accept")
    yield run(log)
    assert log.live() == [(1, 11), (2, 21), (3, 30), (4, 40), (5, 50)]

    project.sql(f"update {log.table}__batches set cursor_to = '{{\"0\": 1}}' where batch = {log.newest('batch')}")
    assert [row["problem"] for row in log.reconcile()["books"]] == ["the checkpoint fell without a recorded cause"]


@scenario
def test_without_a_version_a_key_keeps_to_one_partition_until_a_resync(project, name):
    log = Log(project, name, UNVERSIONED | {"ignore_changes": "version"}, COLUMNS)
    log.add((0, 5, 1, 0, 10), (1, 9, 1, 0, 99), (1, 8, 2, 0, 20), (0, 6, 3, 0, 30))
    yield run(log)
    log.add((0, 7, 2, 0, 98), (0, 8, 2, 0, 20), (1, 10, 2, 0, 21))
    yield run(log)
    assert (log.live(), agrees(log)) == ([(1, 10), (2, 21), (3, 30)], True)
    assert log.count("__quarantine", "_tidemark_reason = 'conflict'") == 3
    yield run(log, "--full-refresh")
    assert (log.live(), agrees(log)) == ([(1, 10), (2, 21), (3, 30)], True)

    rows = extract(log, "extract", "part, id, version, value", (1, 1, 0, 99), (0, 2, 0, 98))
    for wrong, words in [(9, "JSON object"), ('{"0": 9}', "lacks partition 1"), ({0: 9, 1: "x"}, "value of offs")]:
        with pytest.raises(TidemarkError, match=words):
            log.call("resync", relation=rows, position=wrong)
    log.call("resync", relation=rows, position='{"0": 8, "01": "10"}')
    log.add((0, 9, 2, 0, 22), (1, 11, 1, 0, 11))
    yield run(log)
    assert (log.live(), at(log), agrees(log)) == ([(1, 11), (2, 22)], {"0": 9, "1": 11}, True)


@pytest.mark.slow
@scenario
def test_sources_that_are_joined_by_union_all_keep_their_own_times(project, name):
    settings = {"partition": ["site", "shard"], "cursor": ["at", "id"], "lookback": "1 hour", "version": "version"}
    log = Log(project, name, columns={"site": "varchar", "at": "timestamp", "id": "integer", "version": "integer"})

    def define(second):
        scans = [
            f"select {site} as site, 1 as shard, source.at, id, version from {log.source} as source "
            f"where site = {site} "
            f"""and {{{{ tidemark.in_window(['source.at', 'id'], partition=[{named!r}, '1']) }}}}"""
            for site, named in [("'o''k\"é'", "'o''k\"é'"), ("'us'", second)]
        ]
        project.stream(name, " union all ".join(scans), settings)

    log.add(("o'k\"é", "2026-01-09 12:00", 1, 1), ("us", "2026-01-02 12:00", 2, 1))
    define("'US'")
    assert "in_window hides them" in (yield attempt(log)).message(name)
    define("'us'")
    yield run(log)
    log.add(("us", "2026-01-02 11:30", 3, 1), ("us", "2026-01-03 00:00", 4, 1), ("o'k\"é", "2026-01-09 10:00", 5, 1))
    yield run(log)
    assert (log.live("id"), log.newest("rows_late")) == ([(1,), (2,), (3,), (4,), (5,)], 1)
    assert (at(log)['["us", 1]'], log.reconcile()["missing"]) == (["2026-01-03T00:00:00.000000Z", 4], 0)


@pytest.mark.slow
@scenario
def test_sources_that_share_a_cursor_in_a_union_lose_no_row(project, name):
    log = Log(project, name)
    log.add((9, "eu1", 1, False, 1), (1, "us1", 1, False, 1))
    for site in ("eu", "us"):
        project.write(f"models/{name}_{site}.sql", f"select * from {log.source} where id like '{site}%'")
    scans = (f"select * from {{{{ ref('{name}_{site}') }}}}" for site in ("eu", "us"))
    project.stream(name, " union all ".join(scans), {"cursor": "seq"})
    yield attempt(log, selector=f"+{name}")
    log.add((2, "us2", 1, False, 1))
    yield run(log)
    assert log.live("id") == [("eu1",), ("us1",), ("us2",)]


@scenario
def test_a_hole_stops_its_partition_and_then_holds(project, name):
    log = Log(project, name, VERSIONED | {"contiguous": True, "batch_size": 2}, COLUMNS)
    log.add(*((0, offs, offs, 1, 0) for offs in range(1, 6)), (1, 7, 7, 1, 0), (1, 9, 9, 1, 0))
    assert "HELD gap: position 8 is missing in partition 1" in (yield run(log)).message(name)
    assert [json.loads(row["cursor_to"])["0"] for row in log.ledger()] == [2, 4, 5, 5]
    log.add((1, 8, 8, 1, 0), (2, 1, 20, 1, 0))
    yield run(log)
    assert (at(log), log.count(), agrees(log)) == ({"0": 5, "1": 9, "2": 1}, 9, True)


@pytest.mark.slow
@scenario
def test_a_partition_that_was_purged_or_began_again_is_held(project, name):
    log = Log(project, name, VERSIONED, COLUMNS)
    log.add((0, 1, 1, 1, 0), (0, 2, 2, 1, 0), (1, 8, 3, 1, 0), (1, 9, 4, 1, 0))
    yield run(log)
    log.drop("part = 0")
    log.add((0, 5, 5, 1, 0), (1, 15, 6, 1, 0))
    assert 'gap: the checkpoint is {"0": 2}, but the source starts at {"0": 5}' in (yield run(log)).message(name)
    log.call("resolve", decision="accept")
    assert (log.count(), agrees(log, uncovered=2)) == (6, True)
    log.drop("part = 1")
    assert "would lose data" in (yield attempt(log, "--full-refresh")).message(name)
    log.add((1, 1, 7, 1, 0), (0, 6, 8, 1, 0))
    assert """the source's rows at {"1": 1} were never read""" in (yield run(log)).message(name)
    log.call("resolve", decision="accept")
    yield run(log)
    assert (log.count(), at(log)) == (8, {"0": 6, "1": 1})

    log.call("backfill", relation=extract(log, "old", "id, version, value", (9, 1, 0)), id="old")
    log.call("resync", relation=extract(log, "new", "id, version, value", (9, 1, 0)), position={"0": 6, "1": None})
    yield run(log)
    assert (log.live("id"), at(log), agrees(log, uncovered=1)) == ([(7,), (9,)], {"0": 6, "1": 1}, True)


@pytest.mark.slow
@scenario
def test_bounds_have_a_row_for_each_partition(project, name):
    log = Log(project, name, VERSIONED, COLUMNS, bounded=True)
    log.add((0, 1, 1, 1, 0), (0, 4, 2, 1, 0), (1, 8, 3, 1, 0))
    log.bound_partitions((0, None, 3))
    assert "no row for partition 1" in (yield attempt(log)).message(name)
    log.bound_partitions((0, None, 3), (1, 2, None), (2, None, 6))
    yield run(log)
    assert (at(log), log.count()) == ({"0": 3, "1": 8, "2": 6}, 2)
    log.bound_partitions((0, None, 2), (1, 20, None), (2, 7, 6))
    assert 'the source starts at {"1": 20}' in (yield run(log)).message(name)
    log.call("resolve", decision="accept")
    assert (at(log), log.count()) == ({"0": 3, "1": 19, "2": 6}, 2)


@pytest.mark.slow
@scenario
def test_a_thousand_partitions_and_no_more(project, name):
    log = Log(project, name, VERSIONED, COLUMNS)
    numbers = f"{project.engine.series(1, 1000)} as numbers (n)"
    for version in (1, 2):
        project.sql(f"insert into {log.source} select n, n * 3 + {version}, n, {version}, {version} from {numbers}")
        message = (yield run(log)).message(name)
    assert message.endswith('"1000": 3002 and 996 more}: 1,000 applied')
    assert position(log.newest("cursor_to")) == '{"1": 5, "10": 32, "100": 302, "1000": 3002 and 996 more}'
    assert (log.count(where="value = 2"), agrees(log)) == (1000, True)
    log.add((0, 0, 0, 1, 1))
    assert "part has more than 1,000 values" in (yield attempt(log)).message(name)
    log.add((None, 1, 0, 1, 1))
    assert "the partition part is NULL in 1 row" in (yield attempt(log)).message(name)
    assert len(log.ledger()) == 2


@scenario
def test_a_partition_in_the_cursor_loses_no_row_and_cannot_just_be_moved(project, name):
    log = Log(project, name, {"cursor": ["part", "offs"]}, COLUMNS)
    log.add((0, 1, 1, 1, 0), (1, 1, 2, 1, 0))
    yield run(log)
    log.add((0, 2, 1, 1, 5))
    yield run(log)
    assert log.live() == [(1, 5), (2, 0)]
    window = "{{ tidemark.in_window('offs', partition='part') }}"
    project.stream(name, f"select * from {log.source} where {window}", UNVERSIONED)
    assert 'partition was [] and is now ["part"]' in (yield attempt(log)).message(name)
    project.stream(name, f"select * from {log.source}", {"mode": "extracts", "partition": "prat"})
    message = (yield attempt(log)).message(name)
    assert "partition does not apply to mode 'extracts'" in message
    assert "partition is 'prat', which its query does not return" in message


@pytest.mark.slow
@scenario
def test_offsets_in_text_lose_no_row(project, name):
    log = Log(project, name, VERSIONED, COLUMNS | {"part": "varchar", "offs": "varchar"})
    log.add(("a", "10", 1, 1, 0), ("b", "9", 2, 1, 0))
    yield run(log)
    log.add(("b", "10", 3, 1, 0))
    yield run(log)
    assert (log.count(), log.newest("rows_late")) == (3, 1)
