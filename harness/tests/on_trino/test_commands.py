"""A day's work with the harness, from a file to a subscriber."""

import json

import pytest

pytestmark = pytest.mark.only_trino

SIGNED = ["--by", "on-call", "--note", "it's fine; really -- checked \\"]
MODEL = """
    select _tidemark_load, _tidemark_line, {{ tidemark.cast_integer('id') }}, zone
    from {{ source('county', 'zoning') }}
    where {{ tidemark.in_window('_tidemark_load', manifest=source('county', 'zoning__loads')) }}
"""


def test_land_run_decide_and_deliver(project, tmp_path):
    tables = [{"name": "zoning"}, {"name": "zoning__loads"}]
    project.write("models/county.yml", {"sources": [{"name": "county", "schema": "raw", "tables": tables}]})
    project.stream("parcels", MODEL, {"mode": "extracts", "cursor": "_tidemark_load"})
    for night, zone in enumerate(["R1", "C2", "R1"], 1):
        file = tmp_path / f"zoning-2026-03-0{night}.csv"
        file.write_text("id,zone\n" + "".join(f"{id},{zone}\n" for id in range(12)))
        project.tidemark("land", file, "--into", "raw.zoning")

    assert "12 of 12 changes are reversals" in project.tidemark("run", exit_code=3).output
    (status,) = project.report("status", exit_code=3)["streams"]
    assert (status["state"], status["cursor"], status["live_rows"], status["pending_rows"]) == ("held", "2", 12, 12)
    assert project.report("show", "parcels")["changes"]["updates"] == 12
    project.tidemark("report", "--output", tmp_path / "report.html")
    assert "12 of 12 changes are reversals" in (tmp_path / "report.html").read_text()

    project.tidemark("resolve", "parcels", "accept", *SIGNED)
    assert project.ledger("parcels")[-1]["note"] == SIGNED[-1]
    assert project.report("reconcile")["streams"][0]["ok"]
    revisions = project.report("trace", "parcels", "3")["revisions"]
    assert [revision["verdict"] for revision in revisions] == ["applied", "applied", "held", "corrected"]
    assert revisions[1]["origin"]["original"] == {"id": "3", "zone": "C2"}

    project.tidemark("deliver", "parcels", "--to", tmp_path / "events.jsonl", "--name", "archive")
    events = [json.loads(line) for line in (tmp_path / "events.jsonl").read_text().splitlines()]
    assert [event["data"]["row"]["zone"] for event in events] == ["R1"] * 12 + ["C2"] * 12 + ["R1"] * 12
    assert project.sql("select kind from analytics.tidemark_receipts order by 1") == [("reconciliation",), ("stream",)]
    assert not [row for row in project.sql("show tables from analytics") if "work" in str(row)]
