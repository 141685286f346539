"""A warehouse stored in format 1 is opened as it was left, and each part of it goes on from there."""

import json

import pytest

from formats.dumps import assert_only_upgraded, load
from support.sources import SIGNED
from support.states import stored_state
from support.subscribers import held

READINGS = [("a", 10), ("c", 31), ("d", 40)]


@pytest.fixture
def project(project):
    project.sql("drop schema if exists analytics cascade; drop schema raw cascade")
    load(project, version=1)
    return project


def known_after(project, batch):
    known_at = f"(select recorded_at from analytics.readings__batches where batch = {batch})"
    answer = project.call("as_of", history="analytics.readings_history", known_at=known_at)
    return project.sql(f"select id, value from {answer} as answer order by id")


def test_streams_stay_held_and_their_followers_catch_up(project):
    before = stored_state(project)
    project.dbt("build")

    after = stored_state(project)
    for stream, reason in {"readings": "gap", "parcels": "truncated", "prices": "retracted"}.items():
        assert_only_upgraded(stream, before, after)
        status = project.call("_status_report", name=stream)
        checkpoint = before[f"analytics.{stream}__batches"][-1]["cursor_to"]
        assert (status["state"], status["reason"], status["cursor"]) == ("held", reason, checkpoint)

    assert project.sql("select parity, total from analytics.totals order by 1") == [(0, 50), (1, 31)]
    assert known_after(project, batch=2) == [("a", 999), ("b", 20), ("c", 31)]
    assert known_after(project, batch=4) == READINGS


@pytest.mark.slow
def test_holds_end_and_retracted_rows_stay_out(project):
    assert project.call("_reconciliation_report", name="readings")["ok"]
    project.insert("raw.readings", [(9, "b", 1, False, 20)])
    project.call("resolve", stream="parcels", decision="accept", **SIGNED)
    project.call("resolve", stream="prices", decision="accept", **SIGNED)

    for flags in ([], ["--full-refresh"]):
        project.tidemark("run", "--select", "readings parcels prices", *flags)
        assert project.live("readings") == [*READINGS, ("e", 51)]
        assert project.live("parcels") == [("3", "R1")]
        assert project.live("prices") == [("tea", 3)]
    receipts = "select cursor_after from analytics.tidemark_receipts where name = 'readings'"
    assert sorted(project.sql(receipts)) == [("10",), ("10",), ("8",)]


@pytest.mark.slow
def test_a_subscriber_gets_what_it_was_owed_and_no_alert_is_repeated(project, tmp_path):
    queued = [json.loads(text) for (text,) in project.sql("select event from analytics._readings__outbox")]
    file = tmp_path / "events.jsonl"
    project.tidemark("deliver", "readings", "--to", file, "--name", "billing")

    events = [json.loads(line) for line in file.read_text().splitlines()]
    assert len(events) == 5
    assert all(event in queued for event in events)
    assert held(events) == READINGS
    deleted = next(event for event in events if event["type"] == "tidemark.delete")
    assert project.sql("select superseded_by from analytics.readings__dead_letters") == [(deleted["id"],)]
    assert project.call("_due_alerts", stream="readings") == []


@pytest.mark.slow
def test_connectors_know_their_files_and_their_token(project):
    for name, text in {
        "parcels-2026-03-04.csv": "id,zone\n3,R1\n",
        "other-columns.csv": "name\nAda\n",
        "parcels-2026-03-05.csv": "id,zone\n3,R2\n",
    }.items():
        project.write(f"inbox/{name}", text)
    project.tidemark("pull")

    loads = "select _tidemark_load, file_name from raw.parcels__loads where _tidemark_load > 4"
    assert project.sql(loads) == [(5, "parcels-2026-03-05.csv")]
    assert project.sql("select state, attempts from raw.parcels__failed") == [("rejected", 1)]
    assert project.sql("select title from raw.tickets where _tidemark_load > 3") == [("ticket 4",)]


@pytest.mark.slow
def test_it_can_be_erased_from_and_pruned(project, tmp_path):
    project.call("erase", stream="readings", keys=["c"], **SIGNED)
    project.dbt("build")
    project.tidemark("deliver", "readings", "--to", tmp_path / "events.jsonl", "--name", "billing")
    project.call("prune", stream="readings", before="0 seconds", **SIGNED)

    assert project.live("readings") == [("a", 10), ("d", 40)]
    assert project.sql("select distinct id from analytics.readings_history order by 1") == [("a",), ("b",), ("d",)]
    # The lookback would read a pruned version again, so the journal keeps those. History need not.
    assert project.sql("select version from analytics.readings__journal where id = 'b' order by 1") == [(1,), (2,)]
    assert project.sql("select count(*) from analytics.readings_history where dbt_valid_to is not null") == [(0,)]
    assert project.sql("select parity, total from analytics.totals") == [(0, 50)]
    assert project.call("_reconciliation_report", name="readings")["ok"]


@pytest.mark.slow
def test_streams_are_replayed_migrated_and_renamed(new_project, engine_name):
    project = new_project(engine_name)
    load(project, version=1)
    model = project.folder / "models/readings.sql"
    project.call("resolve", stream="prices", decision="accept", **SIGNED)
    project.insert("raw.readings", [(9, "b", 1, False, 20)])
    signature = ("--by", "asha", "--note", "a new start")

    project.write("models/readings.sql", model.read_text().replace("seq, id,", "seq, coalesce(id, 'n') as id,"))
    assert project.report("replay", "readings", *signature)["accepted"] == 1
    prices = project.folder / "models/prices.sql"
    project.write(
        "models/prices.sql", prices.read_text().replace("'id'", "['shop', 'id']").replace("id,", "1 as shop, id,")
    )
    project.tidemark("migrate", "prices", "--fill", "shop=1", *signature)
    parcels = project.folder / "models/parcels.sql"
    project.write("models/lots.sql", parcels.read_text().replace("'mode'", "'renamed_from': 'parcels', 'mode'"))
    parcels.unlink()

    project.dbt("build")
    assert project.live("readings") == [*READINGS, ("e", 51), ("n", 0)]
    assert project.live("prices", "shop, id, value") == [(1, "tea", 3)]
    assert project.call("_status_report", name="lots")["reason"] == "truncated"
