"""Each case of changes.yml and extracts.yml is one stream. All advance together, a step per dbt run."""

from pathlib import Path

import pytest
import yaml

from support.sources import Extracts, Log

pytestmark = pytest.mark.trino

CHANGES = yaml.safe_load((Path(__file__).parent / "changes.yml").read_text())
EXTRACTS = yaml.safe_load((Path(__file__).parent / "extracts.yml").read_text())
CHECKED = ("live", "tombstones", "counts", "cursor", "batch", "quarantined")


def make_log(project, name, case):
    bounded = any("bounds" in step for step in case["steps"])
    return Log(project, name, case.get("settings"), case.get("columns"), case.get("key", ["id"]), bounded)


def make_extracts(project, name, case):
    dated = any("published_at" in step for step in case["steps"])
    return Extracts(project, name, {"published_at": "published_at"} if dated else None)


def apply(stream, step):
    if "drop" in step:
        stream.drop(step["drop"])
    if "add" in step:
        stream.add(*step["add"])
    if "bounds" in step:
        stream.bound(*step["bounds"])
    if "copy" in step:
        stream.add(step["copy"], step.get("published_at"))
    if "decide" in step:
        stream.project.tidemark("resolve", stream.name, step["decide"], "--by", "on-call", "--note", "a case")


def observe(stream, step):
    newest = (stream.ledger() or [{}])[-1]
    tombstones = f"select id from {stream.table} where _tidemark_deleted order by id"
    observers = {
        "live": lambda: [list(row) for row in stream.live(", ".join([*stream.key, "value"]))],
        "tombstones": lambda: [key for (key,) in stream.project.sql(tombstones)],
        "counts": lambda: stream.counts(),
        "cursor": lambda: newest.get("cursor_to"),
        "batch": lambda: {field: newest.get(field) for field in step["batch"]},
        "quarantined": lambda: stream.count("__quarantine", "_tidemark_reason <> 'held'"),
    }
    return {name: observers[name]() for name in CHECKED if name in step}


def play(project, cases, make):
    """Gives what each case saw after each step, and its reconciliation at the end."""
    streams = {name: make(project, name, case) for name, case in cases.items()}
    seen = {name: [] for name in cases}
    for number in range(max(len(case["steps"]) for case in cases.values())):
        steps = {name: case["steps"][number] for name, case in cases.items() if number < len(case["steps"])}
        for name, step in steps.items():
            apply(streams[name], step)
        failures = project.dbt("run", "--select", *steps, check=False).failures()
        for name, step in steps.items():
            seen[name].append({"error": failures[name]} if name in failures else observe(streams[name], step))
    return {name: (stream, seen[name]) for name, stream in streams.items()}


def assert_played(played, case):
    stream, seen = played
    assert not (errors := [step["error"] for step in seen if "error" in step]), errors[0]
    assert seen == [{name: step[name] for name in CHECKED if name in step} for step in case["steps"]]
    reconciled = stream.reconcile()
    assert reconciled["books"] == []
    assert reconciled["samples"] == [] or any(step.get("drop") == "true" for step in case["steps"])


@pytest.fixture(scope="module")
def logs(project):
    return play(project, CHANGES, make_log)


@pytest.fixture(scope="module")
def extracts(project):
    return play(project, EXTRACTS, make_extracts)


@pytest.mark.parametrize("name", CHANGES)
def test_change_log(logs, name):
    assert_played(logs[name], CHANGES[name])


@pytest.mark.parametrize("name", EXTRACTS)
def test_extracts(extracts, name):
    assert_played(extracts[name], EXTRACTS[name])


def test_the_engine_fills_the_contract(project):
    contract, engine = project.call("_contract"), project.call("_engine")
    assert [name for name, entry in engine.items() if entry is None or name not in contract] == []
