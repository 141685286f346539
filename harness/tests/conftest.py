import importlib.util
import os
import shutil
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from lint.portability import Lint
from support import engines, postgres, scenarios, spark, trino
from support.haste import hasten_dbt
from support.linting import lint_statements
from support.seed import SEED
from support.stand_ins import require_loopback_only
from support.stand_ins.engines import BigQuery, Snowflake

os.environ["DBT_SEND_ANONYMOUS_USAGE_STATS"] = "false"
hasten_dbt()
ENGINES = engines.ENGINES | {"bigquery": BigQuery, "snowflake": Snowflake}


def pytest_addoption(parser):
    parser.addoption("--trino", action="store_true", help="run the tests marked `trino`, on Trino, and no others")
    parser.addoption("--engine", help="give the tests that need an engine this one alone")


def pytest_report_header():
    return f"seed: {SEED}. To generate the same again, set TIDEMARK_SEED={SEED}, or give make SEED={SEED}"


def pytest_generate_tests(metafunc):
    """A test that needs an engine gets DuckDB and PostgreSQL. On the second it is slow."""
    is_chosen = any("engine_name" in mark.args[0] for mark in metafunc.definition.iter_markers("parametrize"))
    if "engine_name" in metafunc.fixturenames and not is_chosen:
        named = "trino" if metafunc.config.getoption("trino") else metafunc.config.getoption("engine")
        names = [named] if named else ["duckdb", pytest.param("postgres", marks=pytest.mark.slow)]
        metafunc.parametrize("engine_name", names, indirect=True, scope="module")


def pytest_collection_modifyitems(config, items):
    def is_wanted(item):
        marks = {mark.name for mark in item.iter_markers()}
        if config.getoption("trino"):
            return bool(marks & {"trino", "only_trino"}) and "not_trino" not in marks
        if "only_previews" in marks:
            return config.getoption("engine") in ("bigquery", "snowflake")
        # Spark commits as Trino does, so the Makefile lists some of Trino's own tests for it.
        return config.getoption("engine") == "spark" or not marks & {"only_trino", "only_spark"}

    for item in items:
        if any("postgres" in name for name in [item.nodeid, *item.fixturenames]):
            item.add_marker("postgres")
    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)


def unavailable(reason):
    """CI must test every engine; elsewhere a missing one is skipped."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def sql_lint():
    """It sees what dbt sends in this process. For an adapter without `add_query`, call its `see` too."""
    with lint_statements(lint := Lint()):
        yield lint


@pytest.fixture(scope="module", autouse=True)
def portable_sql(sql_lint):
    yield
    if faults := sql_lint.report():
        pytest.fail(f"this module's tests sent SQL that is not portable:\n{faults}", pytrace=False)


@pytest.fixture(scope="session")
def postgres_binaries():
    if not importlib.util.find_spec("psycopg2"):
        unavailable("dbt-postgres is not installed: pip install '.[postgres]'")
    return postgres.find_binaries() or unavailable("PostgreSQL is not installed: apt-get install postgresql")


@pytest.fixture(scope="session")
def postgres_server(postgres_binaries):
    with postgres.running_server(postgres_binaries) as server:
        yield server


@pytest.fixture(scope="session")
def postgres_and_folders(postgres_server, tmp_path_factory):
    return postgres_server, tmp_path_factory


@pytest.fixture(scope="session")
def chromium():
    found = SimpleNamespace(browser=shutil.which("chromium"), driver=shutil.which("chromedriver"))
    if not (found.browser and found.driver):
        unavailable("Chromium is not installed: apt-get install chromium chromium-driver")
    return found


@pytest.fixture(scope="session")
def trino_cluster():
    if port := os.environ.get("TIDEMARK_TRINO_PORT"):  # One that is running already, to save its start.
        with tempfile.TemporaryDirectory() as folder:
            yield trino.Cluster(int(port), Path(folder))
        return
    with trino.running_cluster(
        trino.find_home() or pytest.fail("Trino is not installed: run make test-trino")
    ) as cluster:
        yield cluster


@pytest.fixture(scope="session")
def spark_server():
    if port := os.environ.get("TIDEMARK_SPARK_PORT"):  # One that is running already, to save its start.
        yield spark.Server(int(port))
        return
    if not spark.is_installed():
        pytest.fail("Spark is not installed: run make install-spark")
    with spark.running_server() as server:
        yield server


@pytest.fixture(scope="session")
def bigquery_stand_in(sql_lint):
    from support.stand_ins import bigquery

    require_loopback_only()
    with bigquery.running_server(sql_lint) as server:
        yield server


@pytest.fixture(scope="session")
def snowflake_stand_in(sql_lint, tmp_path_factory):
    from support.stand_ins import snowflake

    require_loopback_only()
    with snowflake.running_server(sql_lint) as server:
        yield server
    snowflake.require_parsed_by_dbt_2(server.statements, tmp_path_factory.mktemp("parsed"))


@pytest.fixture(scope="module")
def engine_name(request):
    return request.param


@pytest.fixture(scope="session")
def new_project(request, tmp_path_factory):
    """Makes a project with an empty database. Its first parse costs seconds, so share one within a module."""

    def make(engine_name, **options):
        folder = tmp_path_factory.mktemp(engine_name)
        if engine_name not in ENGINES:
            pytest.exit(f"there is no engine {engine_name}. Add it to support/engines.py; see docs/engines/adding.md.")
        kind = ENGINES[engine_name]
        engine = kind(request.getfixturevalue(kind.server_fixture) if kind.server_fixture else folder)
        return kind.project_kind(folder, engine, **{"threads": kind.threads} | options)

    return make


@pytest.fixture(scope="module")
def project(new_project, engine_name):
    """One project for the module on each engine. Give each test its own models and tables."""
    return new_project(engine_name)


@pytest.fixture(scope="module")
def outcomes(request, project):
    """Plays the selected scenarios of the module together."""
    tests = [item.function for item in request.session.items if item.module is request.module]
    selected = dict.fromkeys(test.scenario for test in tests if hasattr(test, "scenario"))
    with project.engine.kept_ready():
        return scenarios.play(project, list(selected))
