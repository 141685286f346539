"""`tidemark conformance`, and an engine that comes from outside the package."""

import dataclasses
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

pytestmark = pytest.mark.slow

HERON = (Path(__file__).parent / "heron.sql").read_text()
INTERRUPTION, RACE = "an interrupted commit is all or nothing", "of two writers, none doubles or undoes a batch"


@pytest.fixture(scope="module")
def heron_adapter(tmp_path_factory):
    """A dbt adapter of a new type. DuckDB does its work, and Tidemark cannot tell."""
    from dbt.adapters import duckdb
    from dbt.adapters.base import AdapterPlugin

    @dataclasses.dataclass
    class Credentials(duckdb.DuckDBCredentials):
        type = "heron"

    class Connections(duckdb.DuckDBConnectionManager):
        TYPE = "heron"

    class HeronAdapter(duckdb.DuckDBAdapter):
        ConnectionManager = Connections

    folder = tmp_path_factory.mktemp("heron")
    (folder / "dbt_project.yml").write_text("name: dbt_heron")
    plugin = AdapterPlugin(HeronAdapter, Credentials, str(folder), dependencies=["duckdb"], project_name="dbt_heron")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "dbt.adapters.heron", SimpleNamespace(Plugin=plugin))
        patch.setitem(sys.modules, "dbt.adapters.heron.__version__", SimpleNamespace(version="1.11.0"))
        yield
    Connections.close_all_connections()


def on_heron(new_project):
    project = new_project("duckdb")
    project.write("profiles.yml", {"user": {"outputs": {"default": project.engine.profile() | {"type": "heron"}}}})
    return project


@pytest.fixture(scope="module")
def own(new_project, heron_adapter):
    project = on_heron(new_project)
    project.write("macros/heron.sql", HERON.replace("PACKAGE", "user"))
    return project


def checked(project, *only, flaws=(), exit_code=0):
    wanted = [part for words in only for part in ("--only", words)]
    report = project.report("conformance", *wanted, "--vars", str({"flaws": list(flaws)}), exit_code=exit_code)
    return {check["name"]: check for check in report["checks"]}


def details(check):
    return "\n".join(line for problem in check["problems"] for line in problem["details"])


def test_an_engine_in_the_users_project_conforms(own):
    checks = checked(own, "conflict across", "diff finds", INTERRUPTION, RACE)
    assert [check["status"] for check in checks.values()] == ["pass"] * 5
    assert checks["the contract is filled"]["note"] == "heron"


def test_an_engine_in_another_package_builds_a_stream_with_plain_dbt(new_project, heron_adapter):
    project = on_heron(new_project)
    project.write(f"{project.package('tidemark_heron')}/macros/heron.sql", HERON.replace("PACKAGE", "tidemark_heron"))
    dispatch = [{"macro_namespace": "tidemark", "search_order": ["tidemark_heron", "tidemark"]}]
    project.write("dbt_project.yml", {"name": "user", "profile": "user", "dispatch": dispatch})
    project.stream(
        "newest", "select * from (values (1, 7, 'a'), (2, 7, 'b')) as log (seq, id, value)", {"cursor": "seq"}
    )
    assert project.dbt("run").message("newest").startswith("PUBLISHED")
    assert checked(project, "redelivery")["redelivery changes nothing"]["status"] == "pass"


def test_a_commit_that_is_not_atomic_is_found(own):
    check = checked(own, INTERRUPTION, flaws=["commits each write"], exit_code=1)[INTERRUPTION]
    assert (check["status"], "after a run was cut off" in details(check)) == ("fail", True)


def test_an_engine_that_lets_two_writers_in_is_found(own):
    check = checked(own, RACE, flaws=["no key"], exit_code=1)[RACE]
    assert (check["status"], "after a second writer came" in details(check)) == ("fail", True)


def test_a_contract_that_is_not_filled_ends_the_checks(own):
    (check,) = checked(own, flaws=["misspelled"], exit_code=1).values()
    assert details(check) == "clock is required.\nclok is no entry. Did you mean clock?"


@pytest.mark.parametrize(
    ("engine_name", "only"),
    [("postgres", [RACE]), pytest.param("trino", [INTERRUPTION, RACE], marks=pytest.mark.only_trino)],
)
def test_the_faults_hold_on_a_server(new_project, engine_name, only):
    assert [check["status"] for check in checked(new_project(engine_name), *only).values()][1:] == ["pass"] * len(only)
