"""`run`, `status` and `reconcile`, as a scheduler sees them."""

import json
import signal
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from itertools import pairwise, takewhile

import pytest

from support.sources import CHANGE_SETTINGS, Extracts, Log
from tidemark._running.resident import rounds


def test_run_stores_a_receipt_and_exits_by_outcome(project):
    git = ["git", "-C", project.folder, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    subprocess.run([*git, "init", "--quiet"], check=True)
    subprocess.run([*git, "commit", "--quiet", "--allow-empty", "--message", "Start"], check=True)
    revision = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    log = Log(project, "orders")
    project.write("tests/orders_are_small.sql", "select * from {{ ref('orders') }} where value > 100")
    log.add((1, "A", 1, False, 1))
    assert project.tidemark("run", "-s", "orders").stdout.endswith("orders: PUBLISHED start..1: 1 applied\n")

    log.add((2, "B", 1, False, 500))
    report = project.report("run", "-s", "orders", "--reconcile", exit_code=1)
    assert log.newest("run_id") == report["run_id"]
    columns = "kind, name, status, cursor_before, cursor_after, failures, git_revision"
    receipt = f"select {columns} from analytics.tidemark_receipts where run_id = '{report['run_id']}' order by kind"
    assert project.sql(receipt) == [
        ("reconciliation", "orders", "pass", None, "2", 0, revision),
        ("stream", "orders", "ok", "1", "2", None, revision),
        ("test", "orders_are_small", "fail", None, None, 1, revision),
    ]


def test_a_model_that_partly_fails_fails_the_run_and_says_why(project):
    today = datetime.now(UTC).date()
    project.sql(f"create table raw.days as select cast('{today}' as timestamp) as day, 1 as id")
    config = f"incremental_strategy='microbatch', event_time='day', batch_size='day', begin='{today - timedelta(1)}'"
    column = f"'no_such_column' if model.batch and model.batch.id == '{today:%Y%m%d}' else 'id'"
    query = f"select day, {{{{ {column} }}}} as id from raw.days where false"
    keyed = ", unique_key='id'" if project.engine.name == "postgres" else ""
    project.write("models/daily.sql", f"{{{{ config(materialized='incremental', {config}{keyed}) }}}}{query}")
    project.stream("below_daily", "select * from {{ ref('daily') }}", {"mode": "extracts"})
    said = project.tidemark("run", "-s", "daily+", exit_code=1).stdout
    assert "FAILED model daily: PARTIAL SUCCESS" in said
    assert "no_such_column" in said
    assert "below_daily: SKIPPED" in said


def test_a_hold_exits_3_until_someone_decides(project):
    copies = Extracts(project, "parcels")
    copies.add({"1-100": "A"})
    copies.add({"1-50": "A"})
    assert (
        "parcels: HELD truncated: 50 keys against 100" in project.tidemark("run", "-s", "parcels", exit_code=3).stdout
    )
    (status,) = project.report("status", "-s", "parcels", exit_code=3)["streams"]
    expected = {"state": "held", "reason": "truncated", "cursor": "1", "batch": 2, "live_rows": 100, "pending_rows": 50}
    assert {name: status[name] for name in expected} == expected

    shown = project.tidemark("show", "parcels").stdout
    for expected in ["FIRED", "0 of 50 changes are reversals", "50 deletes", "id=51", "discards 50 valid changes"]:
        assert expected in shown
    assert "tidemark resolve parcels wait --batch 2" in shown

    note = "It's \x1b[31m{{ fine }}"
    project.tidemark("resolve", "parcels", "wait", "--batch", 2, "--by", "asha", "--note", note)
    assert copies.newest("note") == note
    project.tidemark("run", "-s", "parcels")
    assert "It's \\x1b[31m{{ fine }}" in project.tidemark("show", "parcels").stdout


def test_status_shows_lag_and_outlives_a_broken_source(project):
    log = Log(project, "lagging")
    assert project.report("status", "-s", "lagging")["streams"][0]["state"] == "not_started"
    log.feed((1, "A", 1, False, 1), (2, None, 1, False, 1))
    log.add((3, "B", 1, False, 1), (7, "C", 1, False, 1))
    (status,) = project.report("status", "-s", "lagging")["streams"]
    figures = ("state", "cursor", "source_position", "lag_rows", "pending_rows", "quarantined_rows")
    assert [status[name] for name in figures] == ["ok", "2", "7", 2, 2, 1]
    project.sql(f"drop table {log.source}")
    assert "its lag is unknown" in project.tidemark("status", "-s", "lagging").stderr


def test_reconcile_exits_1_on_a_difference(project):
    log = Log(project, "ledgered")
    log.feed((1, "A", 1, False, 1), (2, "B", 1, False, 2))
    project.sql("create table raw.trusted as select 'A' as id, 5 as value")
    (report,) = project.report("reconcile", "ledgered", "--against", "raw.trusted", exit_code=1)["streams"]
    assert [report[name] for name in ("name", "ok", "missing", "extra", "different")] == ["ledgered", False, 0, 1, 1]
    project.sql(f"update {log.table} set value = 3 where id = 'B'")
    assert "id=B is different in value" in project.tidemark("reconcile", "ledgered", exit_code=1).stdout


def test_trace_goes_back_to_the_file_and_on_to_the_models(project):
    for number, lines in enumerate(["007,first\n", "008,other\n007,bad\n", "007,second\n"]):
        project.write(f"day_{number}.csv", f"id,value\n{lines}")
    project.tidemark("land", *sorted(project.folder.glob("day_*.csv")), "--into", "raw.landed")
    project.write(
        "models/landed.yml", {"sources": [{"name": "files", "schema": "raw", "tables": [{"name": "landed"}]}]}
    )
    project.stream(
        "traced",
        "select _tidemark_load, _tidemark_line, cast(id as integer) as id, value from {{ source('files', 'landed') }}",
        {"cursor": "_tidemark_load", "batch_size": 1, "checks": {"good": "value <> 'bad'"}},
    )
    groups = "tidemark.in_changed_groups(ref('traced'), 'value')"
    values = f"select value from {{{{ ref('traced') }}}} where {{{{ {groups} }}}}"
    project.write("models/traced_values.sql", "{{ config(materialized='incremental') }}" + values)
    project.write("models/traced_view.sql", "select * from {{ ref('traced') }}")
    project.dbt("run", "--select", "traced")

    report = project.report("trace", "traced", "7")
    origins = [
        (revision["verdict"], revision["origin"]["file"], revision["origin"]["line"])
        for revision in report["revisions"]
    ]
    assert origins == [("applied", "day_0.csv", 2), ("invalid", "day_1.csv", 3), ("applied", "day_2.csv", 2)]
    assert report["revisions"][0]["origin"]["original"] == {"id": "007", "value": "first"}
    assert [(model["name"], model["caught_up"]) for model in report["downstream"]] == [
        ("traced_values", False),
        ("traced_view", True),
    ]
    assert (
        "batch 3: applied, position 3, version 3, the current state" in project.tidemark("trace", "traced", "7").stdout
    )
    project.write("day_3.csv", "id,value\n007,bad\n")
    project.tidemark("land", project.folder / "day_3.csv", "--into", "raw.landed")
    project.dbt("run", "--select", "traced")
    limited = project.report("trace", "traced", "7", "--limit", 1)
    assert [(each["batch"], each["is_current"]) for each in limited["revisions"]] == [(3, True), (4, False)]
    assert (report["omitted"], limited["omitted"], limited["downstream"]) == (0, 2, report["downstream"])
    assert '"x" is not a value of id' in project.tidemark("trace", "traced", "x", exit_code=1).stderr


def test_operations_run_without_the_harness(project):
    log = Log(project, "plain")
    log.feed((1, "A", 1, False, 1))
    arguments = json.dumps({"stream": "plain", "batch": 1, "by": "asha", "note": "by dbt alone"})
    assert (
        project.parsed().invoke(["run-operation", "tidemark.retract", "--args", arguments]).results[0].status
        == "success"
    )
    assert (log.live(), log.newest("reason")) == ([], "retracted")


def test_mistakes_get_a_message_and_no_traceback(new_project):
    project = new_project("duckdb")
    Log(project, "readings")
    assert "Did you mean 'readings'?" in project.tidemark("show", "reading", exit_code=1).stderr
    assert "has not been built" in project.tidemark("show", "readings", exit_code=1).stderr
    assert "nothing matches" in project.tidemark("run", "-s", "nothing", exit_code=1).stderr
    project.tidemark("retract", "readings", "--by", "asha", "--note", "neither batch nor run", exit_code=2)
    project.tidemark("reset", "readings", "--by", " ", "--note", "nobody", exit_code=2)
    (project.folder / "dbt_project.yml").unlink()
    assert "dbt_project.yml" in project.tidemark("status", exit_code=1).stderr


def test_select_takes_several_words_as_in_dbt(project):
    for name in ["north", "south", "east", "west"]:
        Log(project, name)
    streams = project.report("status", "--select", "north", "south", "east")["streams"]
    assert [stream["name"] for stream in streams] == ["east", "north", "south"]


def test_commands_leave_no_flags_behind_to_slow_later_ones(new_project):
    from dbt.adapters.base.impl import DEFAULT_BASE_BEHAVIOR_FLAGS

    before = list(DEFAULT_BASE_BEHAVIOR_FLAGS)
    new_project("duckdb").parsed().invoke(["ls"])
    assert before == DEFAULT_BASE_BEHAVIOR_FLAGS


def test_a_resident_run_parses_again_after_an_edit_to_any_file_that_dbt_reads(project):
    coming = rounds(project.parsed(), 0)
    seen = [next(coming), next(coming)]
    for name, content in {"vars.yml": {"vars": {"factor": 2}}, ".dbtignore": "drafts/\n"}.items():
        project.write(name, content)
        seen.append(next(coming))
    coming.close()
    assert [now is before for before, now in pairwise(seen)] == [True, False, False]


def test_help_does_not_import_dbt():
    script = (
        "import sys, tidemark._cli as cli; cli.main(['--help'], standalone_mode=False); assert 'dbt' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


@pytest.mark.slow
def test_resident_run(new_project):
    project = new_project("duckdb")
    copies = Extracts(project, "parcels")
    copies.add({"1-100": "a"})
    copies.add({"1-50": "a"})
    command = project.command_line("run", "--every", "1", "--json")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:

        def next_report():
            return json.loads(process.stdout.readline())["streams"][0]

        try:
            assert next_report()["state"] == "held"
            # Each of these needs the file, so it is free between rounds.
            for _ in range(3):
                project.call("_checkpoint_report", name="parcels")
                time.sleep(1)
            copies.define(settings={"gates": {"min_row_ratio": False, "max_delete_ratio": False}})
            assert next_report()["message"] == "PUBLISHED 1..2: 50 applied, 50 duplicate"
        finally:
            process.send_signal(signal.SIGTERM)
        _, errors = process.communicate(timeout=120)
    assert (process.returncode, errors.count("HELD truncated")) == (0, 1)
    assert project.value("select count(distinct run_id) from analytics.tidemark_receipts") == 2


@pytest.mark.slow
def test_a_resident_run_tells_of_a_failure_once_while_others_have_news(new_project):
    project = new_project("duckdb")
    project.write("models/broken.sql", "select no_such_column")
    log = Log(project, "orders")
    log.add((1, "A", 1, False, 1), (2, "B", 1, False, 1))
    project.stream("orders", f"select * from {log.source} where seq = 1", CHANGE_SETTINGS)
    command, said = project.command_line("run", "--every", "1"), []
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            said += takewhile(lambda line: "PUBLISHED start..1" not in line, process.stdout)
            log.define()
            said += takewhile(lambda line: "PUBLISHED 1..2" not in line, process.stdout)
        finally:
            process.send_signal(signal.SIGTERM)
    assert (process.returncode, "".join(said).count("FAILED model broken")) == (0, 1)
