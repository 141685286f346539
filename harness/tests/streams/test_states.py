"""When a stream is failing, waiting or incomplete, when it is not, and that its advice works."""

import ast
import re

import pytest

from support.marts import Mart
from support.scenarios import Step, attempt, run, scenario
from support.sources import CHANGE_COLUMNS, CHANGE_SETTINGS, Extracts, Log
from tidemark._errors import MacroError

CHECKED = CHANGE_SETTINGS | {"checks": {"positive": "value > 0"}}
GOOD = {"checks": {"good": "value <> 'bad'"}, "gates": {"min_row_ratio": False}}
POLLED = {"cursor": "seq", "lookback": 2}


def state(stream, *fields):
    status = stream.status()
    return tuple(status[field] for field in ("state", *fields)) if fields else status["state"]


def follow_advice(log, advice, **settings):
    """Sets the version that it gives, if any, and runs its commands."""
    if given := re.search(r"'version': (\[.*?\])", advice):
        settings["version"] = ast.literal_eval(given[1])
    log.settings = log.settings | settings
    log.define()
    commands = re.findall(rf"`tidemark (\w+) {log.name} --by WHO --note WHY`", advice)
    assert commands == ["migrate", "replay"]
    for command in commands:
        log.call(command)


@scenario
def test_an_invalid_change_of_a_live_row_is_incomplete_until_a_newer_one(project, name):
    log = Log(project, name, CHECKED)
    log.add((1, "A", 1, False, 1), (2, "B", 1, False, 1), (3, "A", 2, False, -1))
    assert (yield run(log)).message(name).endswith("; INCOMPLETE: 1 key is out of date, as a newer change is invalid")
    idle = yield run(log)
    assert idle.message(name).startswith("UP TO DATE at 3; INCOMPLETE")
    assert "tidemark replay" in idle.warnings[0]
    assert log.reconcile()["state"] == "incomplete"

    log.call("resolve", decision="wait")
    log.add((4, "C", 1, False, 1))
    assert (yield run(log)).warnings == []
    assert state(log, "acknowledged") == ("incomplete", True)
    log.add((5, "A", 2, False, 2), (6, "B", 2, False, -1))
    yield run(log)
    assert state(log, "acknowledged") == ("incomplete", False)
    log.add((7, "B", 3, True, None))
    yield run(log)
    assert state(log, "explanation") == ("ok", None)
    with pytest.raises(MacroError, match="nothing is held"):
        log.call("resolve", decision="wait")


@scenario
def test_late_repeated_and_harmless_bad_rows_are_ok(project, name):
    log = Log(project, name, CHECKED)
    log.add((1, "A", 1, False, 1), (2, "A", 3, False, 3), (3, "B", 1, False, 1), (4, "B", 3, True, None))
    log.add((5, "C", 2, True, None), (6, "C", 1, False, 1), (7, "D", 1, False, -1), (8, None, 1, False, 1))
    yield run(log)
    assert state(log) == "ok"
    late, repeated = [("A", 2, False, 2), ("B", 2, False, 2)], [("A", 3, False, 3), ("B", 1, False, 1)]
    old_and_bad = [("A", 0, False, -1), ("A", 1, False, 7), ("B", 4, False, -1), ("B", 3, True, 9)]
    log.add(*((seq, *row) for seq, row in enumerate(late + repeated + old_and_bad, 9)))
    yield run(log)
    assert state(log, "quarantined_rows") == ("ok", 6)


@scenario
def test_a_bad_row_counts_once_an_older_one_makes_its_key_live(project, name):
    log = Log(project, name, CHECKED)
    log.add((1, "A", 2, False, -1), (2, "B", 1, False, 1))
    yield run(log)
    log.add((3, "A", 1, False, 1))
    yield run(log)
    assert state(log) == "incomplete"
    log.define(settings={"checks": {}})
    log.call("replay")
    assert (log.live(), state(log)) == ([("A", -1), ("B", 1)], "ok")


@scenario
def test_it_ends_with_the_batch_or_the_key_that_caused_it(project, name):
    log = Log(project, name, CHECKED)
    for rows in [[(1, "A", 1, False, 1)], [(2, "A", 2, False, -1), (3, "B", 1, False, 1)], [(4, "C", 1, False, 1)]]:
        log.add(*rows)
        yield run(log)
    assert state(log) == "incomplete"
    log.call("retract", batch=log.batch(2))
    assert state(log) == "ok"
    log.add((5, "C", 2, False, -1))
    yield run(log)
    assert state(log) == "incomplete"
    log.call("erase", keys="C")
    assert state(log) == "ok"


@scenario
def test_changes_that_share_a_version_are_mended_by_the_advice(project, name):
    log = Log(project, name)
    log.add((1, "A", 1, False, 1), (2, "B", 1, False, 1), (3, "B", 1, False, 2))
    yield run(log)
    log.add((4, "A", 1, True, 1))
    (warning,) = (yield run(log)).warnings
    assert "2 keys are out of date" in warning
    assert "ignore_changes" not in warning + project.call("_batch_report", name=name)["quarantine"]["advice"]
    follow_advice(log, warning)
    assert (log.live(), state(log)) == ([("B", 2)], "ok")


@scenario
def test_a_key_that_comes_back_lower_is_mended_by_the_advice(project, name):
    log = Log(project, name)
    log.add((1, "A", 5, False, 1), (2, "A", 6, True, None), (3, "A", 1, False, 7))
    log.add((4, "B", 1, False, 1), (5, "B", 2, True, None), (6, "C", 5, False, 1), (7, "C", 6, True, None))
    assert "1 key is out of date, as it came back" in (yield run(log)).message(name)
    log.add((8, "B", 1, False, 8), (9, "C", 1, False, 9))
    assert "3 keys" in (yield run(log)).message(name)
    log.add((10, "C", 2, True, None))
    assert "2 keys" in (yield run(log)).message(name)
    follow_advice(log, log.status()["explanation"])
    assert (log.live(), state(log)) == ([("A", 7), ("B", 8)], "ok")


@scenario
def test_a_lower_version_after_a_delete_is_only_late_in_a_log_that_is_out_of_order(project, name):
    log = Log(project, name)
    log.add((1, "A", 2, False, 2), (2, "A", 3, True, None), (3, "B", 2, False, 2), (4, "C", 2, False, 2))
    log.add((5, "A", 1, False, 1), (6, "B", 1, False, 1), (7, "C", 3, True, None), (8, "D", 2, False, 2))
    yield run(log)
    assert state(log) == "ok"
    for row in [(9, "D", 1, False, 1), (10, "C", 1, False, 1)]:
        log.add(row)
        yield run(log)
    assert (log.live(), state(log)) == ([("B", 2), ("D", 2)], "ok")


@scenario
def test_a_key_in_a_second_partition_is_mended_by_the_advice(project, name):
    settings = {"cursor": "seq", "partition": "part", "deleted": "deleted"}
    log = Log(project, name, settings, {"part": "integer"} | CHANGE_COLUMNS)
    log.add((0, 5, "A", 1, False, 1))
    yield run(log)
    log.add((7, 1, "A", 2, False, 2))
    (warning,) = (yield run(log)).warnings
    assert ("partition 7" in warning, state(log)) == (True, "incomplete")
    follow_advice(log, warning, version="version")
    assert (log.live(), state(log)) == ([("A", 2)], "ok")


@scenario
def test_a_row_that_is_changed_in_place_is_mended_by_the_advice(project, name):
    log = Log(project, name, POLLED)
    log.add((1, "A", 1, False, 1))
    yield run(log)
    project.sql(f"update {log.source} set value = 2")
    assert f"`dbt run --full-refresh --select {name}`" in (yield run(log)).warnings[-1]
    yield run(log, "--full-refresh")
    assert (log.live(), state(log)) == ([("A", 2)], "ok")


@scenario
def test_an_extract_with_a_bad_or_unreadable_row_is_incomplete_until_a_good_one(project, name):
    copies = Extracts(project, name, GOOD)
    copies.add({"1-3": "x", "4-4": "bad"}, unreadable=1)
    yield run(copies)
    assert state(copies) == "ok"
    copies.add({"1-2": "x", "3-3": "bad"})
    yield run(copies)
    copies.call("resolve", decision="wait")
    copies.add({"1-2": "y", "3-3": "bad"})
    yield run(copies)
    assert state(copies, "acknowledged") == ("incomplete", True)
    copies.add({"2-2": "y", "3-3": "x"}, unreadable=1)
    assert "1 key is out of date, as an extract with unreadable rows" in (yield run(copies)).message(name)
    copies.add({"2-2": "y", "3-3": "x"})
    yield run(copies)
    assert (copies.counts(), state(copies)) == ({"x": 1, "y": 1}, "ok")


@scenario
def test_only_an_extract_of_its_own_scope_ends_it(project, name):
    copies = Extracts(project, name, GOOD | {"scope": "part", "checks": {"good": "published_at is null"}})
    copies.define("*, value as part")
    seen = []
    for ranges, flaw in [
        ({"1-3": "a", "4-6": "b"}, {}),
        ({"1-2": "a"}, {"unreadable": 1}),
        ({"4-6": "b"}, {}),
        ({"1-3": "a"}, {}),
        ({"1-1": "a"}, {"published_at": "2026-01-01"}),
        ({"4-6": "b"}, {}),
        ({"1-3": "a"}, {}),
    ]:
        copies.add(ranges, **flaw)
        yield run(copies)
        seen.append(state(copies))
    assert seen == ["ok", "incomplete", "incomplete", "ok", "incomplete", "incomplete", "ok"]


@scenario
def test_a_derived_row_that_fails_its_check_is_incomplete_until_it_passes(project, name):
    mart = Mart(project, name)
    mart.derive("sums", "id", "select id, amount from <orders 'id'> as o", checks={"positive": "amount > 0"})
    seen = []
    for rows in [[], [(5, 1, False, 1, -1)], [(6, 2, False, 2, 6)], [(7, 1, False, 1, 10)]]:
        mart.orders.add(*rows)
        yield from mart.attempt()
        seen.append(project.call("_status_report", name=f"{name}_sums")["state"])
    assert seen == ["ok", "incomplete", "incomplete", "ok"]


@scenario
def test_a_derived_stream_is_incomplete_while_a_stream_above_it_is(project, name):
    log = Log(project, f"{name}_log", CHECKED)
    project.write(f"models/{name}_view.sql", f"select id, value from {{{{ ref('{name}_near') }}}}")
    for below, of in {"near": "log", "far": "view"}.items():
        query = f"select id, value from {{{{ ref('{name}_{of}') }}}}"
        project.stream(f"{name}_{below}", query, {"mode": "derived", "on_hold": "go_on"})

    def states():
        reports = [project.call("_status_report", name=f"{name}_{below}") for below in ("near", "far")]
        return [(report["state"], report["acknowledged"]) for report in reports]

    log.add((1, "A", 1, False, 1), (2, "A", 2, False, -1))
    done = yield Step(("run",), f"{name}_*")
    assert done.message(f"{name}_far").endswith(f"; INCOMPLETE: It is derived from the incomplete {log.name}")
    project.call("resolve", stream=f"{name}_far", decision="wait", by="asha", note="known")
    assert states() == [("incomplete", False), ("incomplete", True)]
    log.call("resolve", decision="wait")
    assert states() == [("incomplete", True)] * 2
    log.add((3, "A", 3, False, 3))
    yield Step(("run",), f"{name}_*")
    assert states() == [("ok", False)] * 2

    log.define("seq, id, version, deleted, value * 2 as value")
    yield Step(("run",), f"{name}_*")
    assert states() == [("incomplete", False)] * 2
    log.settings = log.settings | {"audit": False}
    log.define("seq, id, version, deleted, value * 2 as value")
    assert states() == [("ok", False)] * 2


@scenario
def test_a_derived_stream_waits_until_its_input_goes_on(project, name):
    copies = Extracts(project, f"{name}_copies")
    for below, settings in {"waits": {}, "goes": {"on_hold": "go_on"}}.items():
        query = f"select id, value from {{{{ tidemark.follow(ref('{copies.name}')) }}}} as copies"
        project.stream(f"{name}_{below}", query, {"mode": "derived"} | settings)
    project.write(f"models/{name}_flag.sql", f"select * from {{{{ tidemark.status(ref('{name}_waits')) }}}} as status")

    def flag():
        return project.sql(f"select state, acknowledged from analytics.{name}_flag")[0]

    copies.add({"1-20": "x"})
    yield Step(("run",), f"{name}_*")
    for _ in range(2):
        copies.add({"1-2": "x"})
        yield run(copies)
        assert (flag(), project.call("_status_report", name=f"{name}_goes")["state"]) == (("waiting", False), "ok")
        project.call("resolve", stream=f"{name}_waits", decision="wait", by="asha", note="known")
        assert flag() == ("waiting", True)
        copies.add({"1-20": "x"})
        yield run(copies)
        assert flag() == ("ok", False)
    copies.add({"1-2": "x"})
    yield run(copies)
    copies.call("resolve", decision="wait")
    assert flag() == ("waiting", True)


@scenario
def test_a_failed_or_skipped_run_is_known_until_a_good_one(project, name):
    log = Log(project, name)
    below = f"select id from {{{{ tidemark.follow(ref('{name}')) }}}} as log"
    project.stream(f"{name}_below", below, {"mode": "derived"})
    project.write(f"models/{name}_flag.sql", f"select state from {{{{ tidemark.status(ref('{name}')) }}}} as status")
    log.add((1, "A", 1, False, 1))
    yield Step(("run",), f"{name} {name}_flag")
    project.sql(f"alter table {log.source} rename to {name}_away")
    yield attempt(log, selector=f"{name}+")
    assert state(log) == project.call("_status_report", name=f"{name}_below")["state"] == "failing"
    assert project.value(f"select state from analytics.{name}_flag") == "failing"

    project.sql(f"alter table {log.source}_away rename to {name}")
    yield run(log, "--empty")
    assert state(log) == "failing"
    assert (yield run(log)).message(name) == "UP TO DATE at 1"
    assert project.value(f"select state from analytics.{name}_flag") == "ok"


@scenario
def test_keys_that_are_gone_from_a_polled_source_are_deleted_under_the_gate(project, name):
    log = Log(project, name, POLLED)
    log.add(*((seq, f"K{seq:02}", 1, False, seq) for seq in range(1, 21)))
    yield run(log)
    log.drop("seq in (1, 5)")
    swept = log.call("resync", delete_gone=True)
    assert (swept["deletes"], swept["kept"], log.count("__tombstones", "id = 'K05'")) == (1, 1, 1)
    assert log.call("resync", delete_gone=True, including_oldest=True)["deletes"] == 1
    assert log.call("resync", delete_gone=True)["batch"] is None

    log.drop("seq between 6 and 17")
    with pytest.raises(MacroError, match="12 of 18 live rows are deleted at the source"):
        log.call("resync", delete_gone=True)
    log.call("retract", batch=log.call("resync", delete_gone=True, force=True)["batch"])
    assert len(log.live()) == 18
    log.call("resync", delete_gone=True, force=True)
    log.add((21, "K05", 1, False, 5))
    yield run(log)
    assert [value for _, value in log.live()] == [2, 3, 4, 5, 18, 19, 20]
    assert (state(log), log.reconcile()["ok"]) == ("ok", True)
