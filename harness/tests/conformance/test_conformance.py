"""`tidemark conformance`, and engines that come from outside the package."""

import dataclasses
import re
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from dbt.adapters import duckdb
from dbt.adapters.base import AdapterPlugin

pytestmark = pytest.mark.slow

HERON = (Path(__file__).parent / "heron.sql").read_text()
FAILURE = "an interrupted commit is all or nothing"
RACE = "of two writers that commit together, one wins"
OVERTAKING = "of two writers, none doubles or undoes a batch"


class HeronConnections(duckdb.DuckDBConnectionManager):
    TYPE = "heron"


class EgretConnections(duckdb.DuckDBConnectionManager):
    """Like dbt-bigquery's, it has no transactions and no `add_query`. A `slow` text makes a call take seconds."""

    TYPE = "egret"
    add_query = property()
    sent, slow = [], None

    def raw_execute(self, sql):
        self.sent.append(sql)
        if self.slow and self.slow in sql:
            time.sleep(2.5)
        sql = re.sub(r"(?s)execute immediate \$\$(.*)\$\$", r"\1", sql)
        return duckdb.DuckDBConnectionManager.add_query(self, sql, auto_begin=False)

    def execute(self, sql, auto_begin=False, fetch=False, limit=None):
        _, cursor = self.raw_execute(sql)
        return self.get_response(cursor), self.get_result_from_cursor(cursor, limit)

    def add_select_query(self, sql):
        return self.raw_execute(sql)

    def begin(self):
        pass

    def commit(self):
        pass


@pytest.fixture(scope="module")
def on_adapter(new_project, tmp_path_factory):
    """Makes a project on a dbt adapter of a new type. DuckDB does its work, and Tidemark cannot tell."""

    def make(connections):
        name = connections.TYPE
        if f"dbt.adapters.{name}" not in sys.modules:
            credentials = dataclasses.dataclass(type("Credentials", (duckdb.DuckDBCredentials,), {"type": name}))
            adapter = type(f"{name.title()}Adapter", (duckdb.DuckDBAdapter,), {"ConnectionManager": connections})
            folder = tmp_path_factory.mktemp(name)
            (folder / "dbt_project.yml").write_text(f"name: dbt_{name}")
            plugin = AdapterPlugin(adapter, credentials, str(folder), ["duckdb"], f"dbt_{name}")
            patch.setitem(sys.modules, f"dbt.adapters.{name}", SimpleNamespace(Plugin=plugin))
            patch.setitem(sys.modules, f"dbt.adapters.{name}.__version__", SimpleNamespace(version="1.11.0"))
        project = new_project("duckdb")
        project.write("profiles.yml", {"user": {"outputs": {"default": project.engine.profile() | {"type": name}}}})
        return project

    with pytest.MonkeyPatch.context() as patch:
        yield make
    HeronConnections.close_all_connections()
    EgretConnections.close_all_connections()


@pytest.fixture(scope="module")
def heron(on_adapter):
    project = on_adapter(HeronConnections)
    project.write("macros/heron.sql", HERON.replace("PACKAGE", "user"))
    return project


@pytest.fixture(scope="module")
def egret(on_adapter):
    project = on_adapter(EgretConnections)
    project.write("macros/heron.sql", HERON.replace("PACKAGE", "user"))
    return project


def checked(project, *only, flaws=(), races=3, exit_code=0):
    options = [*(part for words in only for part in ("--only", words)), "--races", races]
    report = project.report("conformance", *options, "--vars", str({"flaws": list(flaws)}), exit_code=exit_code)
    return {check["name"]: check for check in report["checks"]}


def details(check):
    return "\n".join(line for problem in check["problems"] for line in problem["details"])


def test_an_engine_in_the_users_project_conforms(heron):
    checks = checked(heron, "conflict across", "diff finds", FAILURE, RACE, OVERTAKING)
    assert [check["status"] for check in checks.values()] == ["pass"] * 6
    assert checks["the contract is filled"]["note"] == "heron"
    assert checks[RACE]["note"] == "one winner in 3 of 3 races; two commits were in flight in 3"


def test_an_engine_that_commits_by_script_conforms(egret):
    checks = checked(egret, "recomputed narrowly", FAILURE, RACE, OVERTAKING)
    assert [check["status"] for check in checks.values()] == ["pass"] * 5
    assert re.fullmatch(r"a failure ahead of each of (\d) writes, \1 of them inside a script", checks[FAILURE]["note"])


def test_an_engine_in_another_package_builds_a_stream_with_plain_dbt(on_adapter):
    project = on_adapter(HeronConnections)
    project.write(f"{project.package('tidemark_heron')}/macros/heron.sql", HERON.replace("PACKAGE", "tidemark_heron"))
    dispatch = [{"macro_namespace": "tidemark", "search_order": ["tidemark_heron", "tidemark"]}]
    project.write("dbt_project.yml", {"name": "user", "profile": "user", "dispatch": dispatch})
    project.stream(
        "newest", "select * from (values (1, 7, 'a'), (2, 7, 'b')) as log (seq, id, value)", {"cursor": "seq"}
    )
    assert project.dbt("run").message("newest").startswith("PUBLISHED")
    assert checked(project, "redelivery")["redelivery changes nothing"]["status"] == "pass"


def test_a_commit_that_is_not_atomic_is_found(heron):
    check = checked(heron, FAILURE, flaws=["commits each write"], exit_code=1)[FAILURE]
    assert (check["status"], "after a statement failed" in details(check)) == ("fail", True)


def test_a_script_that_commits_halfway_is_found(egret):
    check = checked(egret, FAILURE, flaws=["commits halfway"], exit_code=1)[FAILURE]
    assert (check["status"], "does not fit the checkpoint" in details(check)) == ("fail", True)


def test_transactions_without_a_lock_are_found(heron):
    checks = checked(heron, RACE, OVERTAKING, flaws=["no key"], exit_code=1)
    assert details(checks[RACE]) == "in race 1, both writers published the batch."
    assert (checks[OVERTAKING]["status"], "after a second writer came" in details(checks[OVERTAKING])) == ("fail", True)


def test_scripts_without_a_lock_are_found_though_their_guard_stops_a_writer_that_comes_late(egret):
    checks = checked(egret, RACE, OVERTAKING, flaws=["no key"], races=20, exit_code=1)
    assert (checks[RACE]["status"], checks[OVERTAKING]["status"]) == ("fail", "pass")
    assert "both writers published the batch" in details(checks[RACE])


def test_a_slow_writer_is_waited_for(egret, monkeypatch):
    monkeypatch.setattr(EgretConnections, "slow", "_tidemark_judged as")
    check = checked(egret, RACE, races=1)[RACE]
    assert any(EgretConnections.slow in sql for sql in EgretConnections.sent)
    assert check["note"] == "one winner in 1 of 1 race; two commits were in flight in 1"


def test_a_part_reports_what_is_refused_and_how_many_calls_it_made(egret, tmp_path):
    EgretConnections.sent.clear()
    junit = tmp_path / "checks.xml"
    lines = egret.tidemark("conformance", "columns", "--junit", junit).stdout.splitlines()
    assert [line.split()[0] for line in lines[:-1]] == ["PASS", "PASS", "PASS", "REFUSED", "REFUSED"]
    assert "a change that this engine cannot make" in lines[-2]
    assert lines[-1] == f"5 checks: 3 passed, 0 failed, 0 errors, 2 refused, {len(EgretConnections.sent):,} calls"
    assert len(ElementTree.parse(junit).findall(".//skipped")) == 2
    assert "egret is a preview" in egret.tidemark("status", exit_code=1).output


def test_a_contract_that_is_not_filled_ends_the_checks(heron):
    (check,) = checked(heron, flaws=["misspelled"], exit_code=1).values()
    assert details(check) == "clock is required.\nclok is no entry. Did you mean clock?"


@pytest.mark.parametrize(
    ("engine_name", "only"),
    [
        ("postgres", [RACE, OVERTAKING]),
        pytest.param("trino", [FAILURE, RACE, OVERTAKING], marks=pytest.mark.only_trino),
    ],
)
def test_the_faults_hold_on_a_server(new_project, engine_name, only):
    assert [check["status"] for check in checked(new_project(engine_name), *only).values()][1:] == ["pass"] * len(only)
