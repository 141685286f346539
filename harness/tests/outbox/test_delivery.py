"""Subscribers' checkpoints, dead letters and alerts, against a real webhook and real files."""

import json
import subprocess
import sys
from itertools import count

import pytest

from support.sources import Extracts, Log
from support.subscribers import SECRET, events_of, held, running_webhook
from tidemark._deliver.file import EventFile
from tidemark._deliver.subscription import deliver, locked
from tidemark._deliver.webhook import Webhook
from tidemark._errors import TidemarkError

ROWS = [(1, "a", 1, False, 1), (2, "b", 1, False, 1), (3, "c", 1, False, 1)]
NAMES = count()


@pytest.fixture(scope="module")
def logs(project):
    made = {name: Log(project, name) for name in ["steady", "refused", "watched", "restarted", "restored"]}
    for log in made.values():
        log.add(*ROWS)
    made["copies"] = Extracts(project, "copies")
    made["copies"].add({"1-20": "good"})
    tests = [
        {"tidemark.subscribers_keep_up": {"name": name, "arguments": {"max_wait": wait}}}
        for name, wait in {"patient": "1 hour", "impatient": "0 seconds"}.items()
    ]
    project.write("models/tests.yml", {"models": [{"name": "watched", "data_tests": tests}]})
    project.dbt("run")
    return made


@pytest.fixture
def webhook(monkeypatch):
    monkeypatch.setenv("TIDEMARK_WEBHOOK_SECRET", SECRET)
    with running_webhook() as server:
        server.name = f"subscriber-{next(NAMES)}"
        yield server


def send(log, webhook, replay=False):
    with (
        locked(log.project.parsed(), log.name, webhook.name) as call,
        Webhook(webhook.url, [], "application/json", attempts=1, timeout=30) as destination,
    ):
        return deliver(call, destination, replay=replay)


def refusing(*keys, status=422):
    return lambda event: status if event["data"]["key"]["id"] in keys else 204


def state(log, name, *fields):
    [subscriber] = [subscriber for subscriber in log.status()["subscribers"] if subscriber["name"] == name]
    return tuple(subscriber[field] for field in fields)


def test_the_command_goes_on_where_it_failed_and_keeps_the_url_to_itself(project, logs, webhook):
    url = webhook.url.replace("//", "//me:hunter2@") + "?token=hunter2"
    command = ["deliver", "steady", "--to", url, "--name", "billing"]
    webhook.answer = refusing("b", status=403)
    failed = project.tidemark(*command, exit_code=1)
    assert "403 Forbidden" in failed.stderr
    assert state(logs["steady"], "billing", "state", "waiting_events", "dead_letters") == ("failing", 2, 0)
    stored = project.sql("select * from analytics.steady__subscribers")
    assert "hunter2" not in failed.output + str(stored)

    webhook.answer = refusing()
    assert project.report(*command)["delivered"] == 2
    assert webhook.events == events_of(project, "steady")
    assert all("webhook-signature" in request for request in webhook.requests)
    assert state(logs["steady"], "billing", "state", "delivered_events", "error") == ("ok", 3, None)


def test_a_file_gets_each_event_once_across_pages(project, logs, tmp_path):
    file = EventFile(tmp_path / "events.jsonl")
    file.page_size = 2
    with locked(project.parsed(), "steady", "archive") as call:
        assert [deliver(call, file).delivered for _ in range(2)] == [3, 0]
        with pytest.raises(Exception, match="has moved the checkpoint"):
            call("_settle", after=0, delivered=1)
    assert [*map(json.loads, (tmp_path / "events.jsonl").read_text().splitlines())] == events_of(project, "steady")
    assert project.value("select count(*) from analytics._steady__outbox where subscriber = 'archive'") == 0


def test_a_subscriber_that_refuses_everything_is_not_fed_the_whole_stream(project, logs, webhook, monkeypatch):
    monkeypatch.setattr("tidemark._deliver.subscription.MOST_REFUSALS_IN_A_ROW", 2)
    webhook.answer = lambda event: 400
    assert send(logs["steady"], webhook).error == "the webhook answered 400 Bad Request to 2 events in a row"
    assert state(logs["steady"], webhook.name, "waiting_events", "dead_letters") == (1, 2)


@pytest.mark.slow
def test_rows_too_long_for_the_memory_limit_are_delivered(project, logs, tmp_path):
    long = "select n as id, repeat(md5(cast(n as varchar)), 1000) as value from generate_series(1, 1500) as keys (n)"
    project.stream("long_rows", long, {"cursor": "id"})
    project.dbt("run", "--select", "long_rows")
    with locked(project.parsed(), "long_rows", "archive") as call:
        assert deliver(call, EventFile(tmp_path / "events.jsonl")).delivered == 1500
    assert (tmp_path / "events.jsonl").stat().st_size > 1500 * 32_000


def test_a_second_sender_is_turned_away(project, logs, webhook):
    """From a thread of its own, while the first waits for its answer."""
    errors = []

    def answer(event):
        with pytest.raises(TidemarkError) as error:
            send(logs["steady"], webhook)
        errors.append(str(error.value))
        return 403

    webhook.answer = answer
    send(logs["steady"], webhook)
    assert len(webhook.requests) == 1
    assert "another `tidemark deliver` is at work" in errors[0]


@pytest.mark.parametrize("engine_name", ["duckdb"], indirect=True)
def test_a_duckdb_file_is_free_while_a_subscriber_thinks(project, logs, webhook):
    opened = [sys.executable, "-c", "import duckdb, sys; duckdb.connect(sys.argv[1])", project.engine.path]
    webhook.answer = lambda event: 403 if subprocess.run(opened, check=False).returncode == 0 else 204
    assert "403" in send(logs["steady"], webhook).error


@pytest.mark.trino
def test_a_dead_letter_is_replayed_unless_a_newer_event_may_have_arrived(project, logs, webhook):
    log = logs["refused"]
    webhook.answer = refusing("a", "b", "c")
    assert send(log, webhook).refused == 3
    letters = project.records("select * from analytics.refused__dead_letters order by ordinal")
    assert [json.loads(letter["event"]) for letter in letters] == events_of(project, "refused")
    assert all("422" in letter["reason"] for letter in letters)

    def take_b_and_fail(event):
        if event["data"]["key"]["id"] != "b":
            return 204
        webhook.events.append(event)
        return 500

    log.feed((4, "a", 2, False, 2), (5, "b", 2, False, 2))
    webhook.answer = take_b_and_fail
    assert send(log, webhook).delivered == 1

    webhook.answer = refusing()
    assert send(log, webhook, replay=True).replayed == 1
    assert webhook.events[-1]["id"] == letters[2]["id"]
    assert held(webhook.events) == log.live() == [("a", 2), ("b", 2), ("c", 1)]
    assert state(log, webhook.name, "state", "dead_letters") == ("ok", 0)
    kept = project.sql("select id, superseded_by from analytics.refused__dead_letters order by ordinal")
    assert kept == [(letters[n]["id"], webhook.events[n]["id"]) for n in range(2)]


@pytest.mark.slow
def test_status_and_the_generic_test_show_what_waits(project, logs, webhook):
    def failing():
        return set(project.dbt("test", "--select", "watched", check=False).failures())

    log = logs["watched"]
    assert failing() == set()
    send(log, webhook)
    log.feed((4, "a", 0, False, 0))
    assert failing() == set()

    log.feed((5, "a", 2, False, 2), (6, "b", 2, True, None))
    assert failing() == {"impatient"}
    assert (
        f"subscriber {webhook.name} of watched: 2 events waiting" in project.tidemark("status", "-s", "watched").stdout
    )

    webhook.answer = refusing("a")
    send(log, webhook)
    assert failing() == {"patient", "impatient"}
    project.call("_unsubscribe", stream="watched", name=webhook.name)
    assert log.status()["subscribers"] == []


def test_a_subscriber_whose_batch_has_left_the_ledger_is_not_guessed_at(project, logs, webhook):
    log = logs["restored"]
    send(log, webhook)
    project.sql("update analytics.restored__batches set recorded_at = recorded_at + interval '1' second")
    assert state(log, webhook.name, "state") == ("lost",)
    with pytest.raises(TidemarkError, match="--remove"):
        send(log, webhook)
    remove = ("deliver", log.name, "--name", webhook.name, "--remove")
    assert "does not go with --to" in project.tidemark(*remove, "--to", webhook.url, exit_code=2).output


@pytest.mark.slow
def test_run_alerts_once_for_each_incident(project, logs, webhook, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["tidemark", "run", "--alert-to", webhook.url])

    def run():
        return project.tidemark("run", "--select", "copies", "--alert-to", webhook.url, exit_code=3)

    copies = logs["copies"]
    copies.add({"1-2": "good"})
    webhook.answer = lambda event: 404
    assert "the alert for copies was not sent" in run().stderr
    webhook.answer = lambda event: 200
    run()
    copies.add({"1-3": "good"})
    run()
    copies.add({"1-20": "good"})
    copies.add({"1-4": "good"})
    run()
    assert [(event["data"]["reason"], event["data"]["held_rows"]) for event in webhook.events] == [
        ("truncated", 2),
        ("truncated", 4),
    ]
    assert webhook.events[0]["text"].startswith("copies is held as truncated")
    assert webhook.url not in (project.folder / "target/run_results.json").read_text()

    # As Google Chat does.
    webhook.answer = lambda event: 200 if list(event) == ["text"] else 400
    copies.add({"1-20": "good"})
    copies.add({"1-5": "good"})
    run()
    assert webhook.events[2:] == [{"text": webhook.events[2]["text"]}]
    assert project.call("_due_alerts", stream="copies") == []


def test_an_incomplete_or_failing_stream_alerts_once_for_each_finding(project, webhook):
    log = Log(project, "doubted", {"cursor": "seq", "checks": {"positive": "value > 0"}})

    def run(exit_code, *rows):
        log.add(*rows)
        return project.tidemark("run", "--select", log.name, "--alert-to", webhook.url, exit_code=exit_code).stdout

    said = run(3, (1, "a", 1, False, 1), (2, "b", 1, False, 1), (3, "a", 1, False, -1))
    assert "doubted is incomplete. 1 key is out of date" in said
    run(3, (4, "c", 1, False, 1))
    assert "in doubted, which is INCOMPLETE: " in project.tidemark("reconcile", log.name).stdout.splitlines()[0]
    metrics = project.tidemark("status", "--select", log.name, "--prometheus").stdout
    assert 'stream_state{state="incomplete",stream="doubted"} 1' in metrics
    project.tidemark("report", "--select", log.name, "--output", project.folder / "page.html")
    assert "It is incomplete." in (project.folder / "page.html").read_text()
    project.tidemark("resolve", log.name, "wait", "--by", "asha", "--note", "known")
    assert "Acknowledged." in project.tidemark("status", "--select", log.name).stdout
    run(3, (5, "b", 1, False, -1))

    project.sql(f"drop table {log.source}")
    run(1), run(1)
    assert "doubted is failing" in project.tidemark("status", "--select", log.name, exit_code=1).stdout
    assert [event["data"]["state"] for event in webhook.events] == ["incomplete", "incomplete", "failing"]


@pytest.mark.slow
def test_a_subscriber_follows_a_reset_to_another_key(project, logs, webhook):
    log = logs["restarted"]
    send(log, webhook)
    log.feed((4, "a", 2, False, 2), (5, "b", 2, True, None))
    log.key = ["id", "version"]
    log.define(where="id <> 'c'")
    log.call("reset")
    assert state(log, webhook.name, "waiting_events") == (4,)
    assert send(log, webhook).delivered == 4
    assert held(webhook.events) == []

    log.run()
    send(log, webhook)
    assert held(webhook.events) == log.live() == [("a", 1), ("a", 2), ("b", 1)]

    log.call("reset")
    log.run()
    send(log, webhook)
    assert held(webhook.events) == log.live()
    assert len({event["id"] for event in webhook.events}) == len(webhook.events)
