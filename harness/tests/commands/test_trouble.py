"""A broken stream, a user with few rights, and an engine that is not supported."""

import dataclasses
import sys
from types import SimpleNamespace

import pytest

from support.operations import write_snapshot
from support.sources import Extracts, Log


def test_a_broken_stream_hides_no_other(project):
    fine, newer, rekeyed = (Log(project, name) for name in ("fine", "newer", "rekeyed"))
    waiting = Extracts(project, "waiting")
    for log in (fine, newer, rekeyed):
        log.add((1, "A", 1, False, 1))
    waiting.add({"1-20": "A"})
    waiting.add({"1-2": "A"})
    project.dbt("run")
    project.sql(f"update {newer.table}__batches set format_version = 99")
    rekeyed.key = ["id", "value"]
    rekeyed.define()

    streams = project.report("status", exit_code=1)["streams"]
    assert [(stream["name"], stream["state"], stream["cursor"]) for stream in streams] == [
        ("waiting", "held", "1"),
        ("newer", "error", None),
        ("rekeyed", "error", "1"),
        ("fine", "ok", "1"),
    ]
    assert streams[1].keys() == streams[3].keys()
    assert "unique_key was" in streams[2]["error"]
    assert "rekeyed is in error: unique_key was" in project.tidemark("status", exit_code=1).stdout
    metrics = project.tidemark("status", "--prometheus").stdout
    assert 'stream_state{state="error",stream="rekeyed"} 1' in metrics
    assert 'stream_needs_decision{stream="waiting"} 1' in metrics

    lines = project.tidemark("reconcile", exit_code=1).stdout.splitlines()
    assert [line.split(":")[0] for line in lines] == [
        "Checked nothing in newer",
        "Checked nothing in rekeyed",
        "Checked 1 of 1 key in fine",
        "Checked 20 of 20 keys in waiting, which is HELD",
    ]
    assert project.value("select count(*) from analytics.tidemark_receipts where status = 'error'") == 2

    fine.add((2, "B", 1, False, 1))
    streams = project.report("run", exit_code=1)["streams"]
    assert [(stream["name"], bool(stream["error"]), stream["cursor"]) for stream in streams] == [
        ("waiting", False, "1"),
        ("newer", True, None),
        ("rekeyed", True, "1"),
        ("fine", False, "2"),
    ]


@pytest.mark.slow
def test_a_streams_grants_are_enough_to_inspect_it(new_project):
    project = new_project("postgres")
    reader = f"reader_{project.engine.database}"
    project.sql(f"create role {reader} login")
    log = Log(project, "orders", grants={"select": [reader]})
    write_snapshot(project, "orders")
    tests = ["matches_source", "books_balance", {"tidemark.keeps_up": {"arguments": {"max_lag_rows": 0}}}]
    tests = [f"tidemark.{test}" if isinstance(test, str) else test for test in tests]
    tests.append({"tidemark.subscribers_keep_up": {"arguments": {"max_wait": "1 hour"}}})
    project.write("models/orders.yml", {"models": [{"name": "orders", "data_tests": tests}]})
    log.add((1, "A", 1, False, 1), (2, None, 1, False, 1))
    project.tidemark("run")
    project.tidemark("deliver", "orders", "--name", "archive", "--to", project.folder / "events.jsonl")
    project.sql(f"grant usage on schema analytics, raw to {reader}; grant select on {log.source} to {reader}")
    output = project.engine.profile() | {"schema": "analytics", "user": reader}
    project.write("profiles.yml", {"user": {"target": "test", "outputs": {"test": output}}})

    reconciled = project.tidemark("reconcile")
    assert "orders: agrees" in reconciled.stdout
    assert "no receipt was stored" in reconciled.stderr
    (status,) = project.report("status")["streams"]
    assert (status["lag_rows"], len(status["followers"]), len(status["subscribers"])) == (0, 1, 1)
    assert project.report("show", "orders")["quarantine"]["open"] == 1
    assert len(project.report("trace", "orders", "A")["revisions"]) == 1
    assert len(project.dbt("test").results) == 4
    assert list(project.dbt("run", "--select", "orders", check=False).results) == ["orders"]  # And no failed hook.

    project.sql(f"revoke select on analytics.orders__subscribers from {reader}")
    (status,) = project.report("status")["streams"]
    assert (status["state"], "permission denied" in status["downstream_error"]) == ("ok", True)


@pytest.fixture(scope="module")
def elsewhere(new_project):
    project = new_project("duckdb")
    Log(project, "orders")
    return project


def refusal(project, monkeypatch, **output):
    """What `status` says on this profile. Nothing can connect meanwhile."""
    from dbt.adapters.duckdb import DuckDBConnectionManager

    monkeypatch.setattr(DuckDBConnectionManager, "open", lambda *_: pytest.fail("it tried to connect"))
    project.write("profiles.yml", {"user": {"target": "test", "outputs": {"test": output}}})
    return project.tidemark("status", exit_code=1).stderr


@pytest.mark.slow
@pytest.mark.parametrize("place", [{"path": "md:shop"}, {"database": "shop", "attach": [{"path": "md:shop"}]}])
def test_motherduck_is_refused(elsewhere, monkeypatch, place):
    assert "MotherDuck is not supported" in refusal(elsewhere, monkeypatch, **elsewhere.engine.profile() | place)


@pytest.mark.slow
def test_an_adapter_that_only_inherits_an_engine_is_refused(elsewhere, monkeypatch, tmp_path):
    """Redshift's plugin depends on PostgreSQL's, and so finds its macros. This one does the same with DuckDB's."""
    from dbt.adapters import duckdb
    from dbt.adapters.base import AdapterPlugin

    @dataclasses.dataclass
    class Credentials(duckdb.DuckDBCredentials):
        type = "heir"

    class Connections(duckdb.DuckDBConnectionManager):
        TYPE = "heir"

    class Adapter(duckdb.DuckDBAdapter):
        ConnectionManager = Connections

    (tmp_path / "dbt_project.yml").write_text("name: dbt_heir")
    plugin = AdapterPlugin(Adapter, Credentials, str(tmp_path), dependencies=["duckdb"], project_name="dbt_heir")
    monkeypatch.setitem(sys.modules, "dbt.adapters.heir", SimpleNamespace(Plugin=plugin))
    monkeypatch.setitem(sys.modules, "dbt.adapters.heir.__version__", SimpleNamespace(version="1.11.0"))
    output = elsewhere.engine.profile() | {"type": "heir"}
    assert "the adapter 'heir' is not supported" in refusal(elsewhere, monkeypatch, **output)


def test_what_one_call_of_a_macro_remembers_is_gone_by_the_next(project):
    parsed = project.parsed()
    parsed.call("_keep_statements")
    assert "_tidemark_statements" not in parsed.call("_memory")
