"""A sender killed at each of its steps, with a real webhook and a real file."""

import json
import multiprocessing
import os
import signal

import pytest
from dbt.adapters.base import BaseAdapter

from support.sources import Log
from support.subscribers import events_of, held, running_webhook
from tidemark._dbt import Warehouse
from tidemark._deliver.file import EventFile
from tidemark._deliver.subscription import deliver, locked
from tidemark._deliver.webhook import Webhook

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def log(project):
    log = Log(project, "log")
    log.feed((1, "a", 1, False, 1), (2, "b", 1, False, 1), (3, "c", 1, False, 1))
    log.feed((4, "c", 2, False, 2), (5, "d", 1, False, 1))
    log.feed((6, "a", 2, False, 2), (7, "d", 2, True, None))
    log.call("retract", batch=2)
    return log


def die(*_arguments):
    os.kill(os.getpid(), signal.SIGKILL)


def die_in(macro, *, committed):
    call = Warehouse.call

    def doomed_call(warehouse, name, /, **arguments):
        if name == macro and not committed:
            BaseAdapter.commit = die
        result = call(warehouse, name, **arguments)
        return die() if name == macro else result

    Warehouse.call = doomed_call


def send(log, name, destination):
    with locked(log.project.parsed(), log.name, name) as call:
        return deliver(call, destination, replay=True)


def post(log, name, server):
    with Webhook(server.url, [], "application/json", attempts=1, timeout=30) as webhook:
        return send(log, name, webhook)


def in_a_process(action):
    """Forked, so that the project need not be parsed again."""
    return multiprocessing.get_context("fork").Process(target=action)


def run_until_killed(process):
    process.start()
    process.join()
    assert process.exitcode == -signal.SIGKILL


def refusing_once(log):
    """Refuses the first events of a and b. That of a has a newer one; that of b must be replayed."""
    refusals = {event["id"]: 422 for event in events_of(log.project, log.name)[:2]}
    return lambda event: refusals.pop(event["id"], 204)


@pytest.mark.parametrize(
    ("macro", "committed"),
    [
        ("_subscribe", False),
        ("_fill_queue", False),
        ("_fill_queue", True),
        ("_settle", False),
        ("_settle", True),
        ("_replay_dead_letters", False),
        ("_replay_dead_letters", True),
    ],
)
def test_killed_in_the_warehouse(log, macro, committed):
    name = f"{macro}-{committed}"
    with running_webhook() as server:
        if macro == "_replay_dead_letters":
            server.answer = refusing_once(log)
            assert post(log, name, server).refused == 2
        run_until_killed(in_a_process(lambda: (die_in(macro, committed=committed), post(log, name, server))))
        assert not post(log, name, server).error
    assert held(server.events) == log.live() == [("a", 2), ("b", 1), ("c", 1)]


@pytest.mark.parametrize("status", [204, 422, 500])
def test_killed_while_the_webhook_answers(log, status):
    """It has refused a's first event, and is answering a's second."""
    name, refuse = f"answer-{status}", refusing_once(log)
    with running_webhook() as server:
        process = in_a_process(lambda: post(log, name, server))

        def answer(event):
            if (event["data"]["batch"], event["data"]["key"]["id"]) != (3, "a"):
                return refuse(event)
            server.answer = refuse
            process.kill()
            return status

        server.answer = answer
        run_until_killed(process)
        assert not post(log, name, server).error
    assert held(server.events) == log.live()


def test_killed_while_writing_a_file(log, tmp_path):
    path = tmp_path / "events.jsonl"

    def write_half():
        os.fsync = lambda file: (os.ftruncate(file, path.stat().st_size // 2), die())
        send(log, "file", EventFile(path))

    run_until_killed(in_a_process(write_half))
    assert not path.read_text().endswith("\n")
    send(log, "file", EventFile(path))
    assert held(map(json.loads, path.read_text().splitlines())) == log.live()
