"""The command in a Python environment that has dbt 2 and no dbt 1, against what it does with dbt 1."""

import json
import os
import re
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

from support.operations import CHANGES, TOTALS
from support.sources import CHANGE_SETTINGS, Extracts, Log
from support.states import stored_state

NOTE = "é😀 {{ 1 + 1 }} {% if %} {# ' \" \\ $HOME"
SIGNED = ["--by", "on-call", "--note", NOTE]
PULLED = {"connector": "files", "path": "inbox/*.csv"}
INCIDENTAL = re.compile(
    r'\d{4}-\d\d-\d\dT[\d:.]+Z|(?<="idle_seconds": )\d+|(?<="run_id": ")[\w-]+|\d+ ?\w+ ago +|__old_\d+'
)


@pytest.fixture(scope="module")
def on_dbt_2(tmp_path_factory):
    """Runs the command there, and gives its exit code, output and errors."""
    home = tmp_path_factory.mktemp("environment")
    venv.create(home, symlinks=True)
    (site,) = home.glob("lib/*/site-packages")
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if not entry.name.startswith(("dbt", "duckdb")):
            (site / entry.name).symlink_to(entry)
    (home / "bin/dbt").symlink_to(os.environ["TIDEMARK_DBT2"])

    def command(project, *arguments):
        words = [home / "bin/python", *project.command_line(*arguments)[1:]]
        done = subprocess.run(words, cwd=project.folder, capture_output=True, text=True, check=False)
        return done.returncode, done.stdout, done.stderr

    return command


@pytest.fixture(scope="module")
def project(new_project):
    project = new_project("dbt2")
    readings, lots = (
        Log(project, "readings", CHANGE_SETTINGS | {"checks": {"small": "value < 40"}}),
        Extracts(project, "lots"),
    )
    moved = Log(project, "moved")
    project.write("models/totals.sql", TOTALS)
    lots.add({"1-4": "a"})
    lots.add({"1-1": "b"})
    moved.add(*CHANGES[0])
    for changes in CHANGES[:2]:
        readings.add(*changes)
        project.dbt_1("run")
    readings.add(*CHANGES[2])
    readings.define(settings={"checks": {"small": "value < 100"}})
    moved.define(settings={"cursor": "version"})
    Log(project, "unbuilt")
    project.sql("create table raw.archive as select 0::bigint seq, 'z' id, 1 as version, false deleted, 9 as value")

    pulled = {"name": "shop", "schema": "raw", "tables": [{"name": "files", "config": {"meta": {"tidemark": PULLED}}}]}
    project.write("models/shop.yml", {"sources": [pulled]})
    failure = {"source": "shop.files", "file_name": "a.csv", "sha256": "0", "state": "failed", "connector": "files"}
    with project.parsed().connect() as warehouse:
        failure |= {"error_class": "unreadable", "error": "It is cut off."}
        warehouse.call("_pull_record_failure", into="raw.files", tenant=None, failure=failure)
        warehouse.commit()
    return project


COMMANDS = {
    "status": (["status"], 1),
    "status_of_a_hold": (["status", "--select", "lots", "readings", "unbuilt", "--json"], 3),
    "status_of_all": (["status", "--json"], 1),
    "show": (["show", "lots", "--json"], 0),
    "resolve": (["resolve", "lots", "accept", *SIGNED, "--json"], 0),
    "retract": (["retract", "readings", "--batch", "2", *SIGNED], 0),
    "resync": (["resync", "unbuilt", "--from", "raw.archive", "--position", "6", *SIGNED, "--json"], 0),
    "backfill": (["backfill", "readings", "--from", "raw.archive", "--id", "2019", *SIGNED, "--json"], 0),
    "replay": (["replay", "readings", *SIGNED, "--json"], 0),
    "migrate": (["migrate", "moved", "--position", "2", *SIGNED, "--json"], 0),
    "erase": (["erase", "readings", "c", *SIGNED, "--json"], 0),
    "prune": (["prune", "readings", "--before", "0 seconds", "--dry-run", *SIGNED, "--json"], 0),
    "reset": (["reset", "readings", *SIGNED], 0),
    "refusal": (["resolve", "readings", "accept", *SIGNED], 1),
    "no_such_stream": (["reset", "redings", *SIGNED], 1),
    "no_such_selection": (["status", "--select", "redings"], 1),
    "bad_predicate": (["erase", "readings", "--where", "colour = 1", *SIGNED], 1),
}


@pytest.mark.parametrize(("arguments", "exit_code"), COMMANDS.values(), ids=COMMANDS)
def test_a_command_says_and_stores_what_it_does_with_dbt_1(project, on_dbt_2, arguments, exit_code):
    def on_dbt_1(project, *arguments):
        done = project.tidemark(*arguments, exit_code=exit_code)
        return done.exit_code, done.stdout, done.stderr

    start, outcomes = project.engine.path.read_bytes(), []
    for command in (on_dbt_1, on_dbt_2):
        try:
            code, output, errors = command(project, *arguments)
            stored = stored_state(project)
        finally:
            project.engine.path.write_bytes(start)
        output = INCIDENTAL.sub("0", output)
        # The saved queries differ in their spaces, and what a reset has kept aside differs in its times.
        tables = {
            INCIDENTAL.sub("", table): len(rows) if re.search("__query|__old_", table) else rows
            for table, rows in stored.items()
        }
        outcomes.append((code, json.loads(output) if "--json" in arguments else output, errors, tables))
    for with_1, with_2 in zip(*outcomes, strict=True):
        assert with_2 == with_1


def test_more_than_an_environment_variable_holds_is_passed_whole(project, on_dbt_2):
    note, start = "é" * 40_000, project.engine.path.read_bytes()
    code, _, errors = on_dbt_2(project, "resolve", "lots", "wait", "--by", "on-call", "--note", note)
    recorded = project.ledger("lots")[-1]["note"]
    project.engine.path.write_bytes(start)
    assert (code, recorded == note) == (0, True), errors


def test_the_other_commands_say_that_they_need_dbt_1(project, on_dbt_2):
    for command in ("run", "reconcile", "plan"):
        code, _, errors = on_dbt_2(project, command)
        assert (code, "this command needs dbt-core 1.11" in errors) == (1, True), errors


def test_a_secret_stays_out_of_an_error(project, on_dbt_2, monkeypatch):
    monkeypatch.setenv("DBT_ENV_SECRET_PASSWORD", "hunter2")
    code, _, errors = on_dbt_2(project, "reset", "hunter2", *SIGNED)
    assert (code, "is not a model" in errors, "hunter2" in errors) == (1, True, False), errors


def test_a_package_of_another_release_is_refused(new_project, on_dbt_2):
    project = new_project("dbt2")
    (project.folder / "dbt_packages/tidemark").unlink()
    project.write("packages.yml", {"packages": [{"local": "old"}]})
    project.write("old/dbt_project.yml", {"name": "tidemark", "version": "0.1.0"})
    project.write("old/macros/engine.sql", "{% macro _engine() %}{% endmacro %}")
    code, _, errors = on_dbt_2(project, "status")
    assert (code, "the project's package is 0.2.0 or earlier" in errors) == (1, True), errors
