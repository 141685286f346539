"""Follows the workflow of docs/features/ci.md, for a pull request that would fail in production and then its fix."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from support.environments import add_target, ci_role, contents
from support.operations import write_snapshot
from support.project import ROOT
from support.sources import Log

PAGE = (ROOT / "docs/features/ci.md").read_text()
JOB = yaml.safe_load(re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1].replace("${{ github.event.number }}", "7"))[
    "jobs"
]["check"]
SCENARIO = {
    "name": "a row is stored",
    "model": "prices",
    "runs": [
        {
            "given": {"source('prices', 'prices')": [{"seq": 1, "id": "A", "version": 1, "value": 2}]},
            "expect": {"rows": [{"id": "A", "twice": 4}]},
        }
    ],
}


def play(project, tools, after_step=lambda name: None):
    """Runs the named steps as a runner would, and gives each one's exit code. The others check out and install."""
    settings = {name: value for name, value in JOB["env"].items() if "${{" not in value}
    settings["DBT_ENV_SECRET_PGPASSWORD"] = "not checked"
    path = os.pathsep.join([str(tools), str(Path(sys.executable).parent), os.environ["PATH"]])
    codes, exported = {}, tools / "exported"
    exported.write_text("")
    for step in JOB["steps"]:
        if "name" in step and ("if" in step or not any(codes.values())):
            settings |= dict(line.split("=", 1) for line in exported.read_text().splitlines())
            done = subprocess.run(
                ["bash", "-eo", "pipefail", "-c", step["run"]],
                cwd=project.folder,
                env=os.environ | settings | {"PATH": path, "GITHUB_ENV": str(exported)},
                check=False,
            )
            codes[step["name"]] = done.returncode
            after_step(step["name"])
    return codes


@pytest.mark.slow
@pytest.mark.parametrize("engine_name", ["postgres"], indirect=True)
def test_the_workflow_stops_what_production_would_refuse_and_builds_the_rest(project, tmp_path):
    log = Log(project, "prices")
    project.write("models/total.sql", "select sum(value) as total from {{ tidemark.live(ref('prices')) }} as live")
    project.write("macros/drop_ci_schemas.sql", re.search(r"```sql\n(.*?)```", PAGE, re.DOTALL)[1])
    write_snapshot(project, "prices")
    for name, place in {"checked": {}, "fixed": {"target_schema": "analytics"}}.items():
        config = {"strategy": "check", "unique_key": "id", "check_cols": ["value"]} | place
        project.write(
            f"snapshots/{name}.yml", {"snapshots": [{"name": name, "relation": "ref('prices')", "config": config}]}
        )
        project.write(f"models/{name}_rows.sql", f"select count(*) as n from {{{{ ref('{name}') }}}}")
    refreshed, rekeyed, untouched = (Log(project, name) for name in ("refreshed", "rekeyed", "untouched"))
    for each in (log, refreshed, rekeyed, untouched):
        each.add((1, "A", 1, False, 1))
    project.dbt("build")
    role = ci_role(project)
    project.sql(f"grant create on database {project.engine.database} to {role['user']}")
    add_target(project, "prod")
    add_target(project, "ci", schema="{{ env_var('CI_SCHEMA') }}", **role)
    shutil.copytree(project.folder, tmp_path / "base", symlinks=True)
    shutil.move(tmp_path / "base", project.folder / "base")
    before = contents(project)

    (tmp_path / "gh").write_text(f'#!/bin/sh\n[ "$1 $2 $3 $4" = "pr comment 7 --body-file" ] && cp "$5" {tmp_path}\n')
    (tmp_path / "gh").chmod(0o755)
    project.write("tests/scenarios/prices.yml", {"scenarios": [SCENARIO]})
    project.write(".dbtignore", "tests/scenarios/\n")
    log.add((2, "B", 1, False, 2))

    log.define("*, value * 2 as twice")
    codes = play(project, tmp_path)
    assert ({name for name, code in codes.items() if code}, "Build" in codes) == ({"Plan"}, False)
    comment = (tmp_path / "comment.md").read_text()
    assert "| `prices` | **needs a refresh** |" in comment
    assert "`prices`: 0 keys added, 0 removed, 1 changed" in comment

    def after_step(name):
        if name == "Build":
            assert project.sql("select id, twice from pr_7.prices order by id") == [("A", None), ("B", 4)]
            assert project.value("select total from pr_7.total") == 3
            counted = ["pr_7.prices_history", "pr_7.checked", "analytics.fixed"]
            assert [project.value(f"select count(*) from {table}") for table in counted] == [2, 2, 1]
            assert project.sql("select twice, site from pr_7.refreshed, pr_7.rekeyed") == [(2, "north")]

    log.define("*, value * 2 as twice", on_schema_change="append_new_columns")
    refreshed.define("*, value * 2 as twice")
    rekeyed.key = ["id", "site"]
    rekeyed.define("*, cast('north' as varchar) as site")
    project.write(
        ".github/intended/7.yml", {"refreshed": "refresh", "rekeyed": {"migrate": {"fill": {"site": "'north'"}}}}
    )
    project.set_vars(tidemark_defaults={"audit": "1 hour"})
    codes = play(project, tmp_path, after_step)
    assert (set(codes.values()), "Test" in codes) == ({0}, True)
    comment = (tmp_path / "comment.md").read_text()
    assert "| `prices` | would change its columns |" in comment
    assert "dbt run --full-refresh --select refreshed" in comment
    assert "tidemark migrate rekeyed --by WHO --note WHY --fill" in comment
    assert "| `untouched` | has nothing to do |" in comment
    assert (contents(project), contents(project, "pr_7")) == (before, {})


def test_the_workflow_tells_a_fork_that_it_cannot_be_checked():
    script = ["bash", "-eo", "pipefail", "-c", JOB["steps"][0]["run"]]
    as_a_fork = os.environ | {"DBT_ENV_SECRET_PGPASSWORD": ""}
    done = subprocess.run(script, env=as_a_fork, capture_output=True, text=True, check=False)
    assert (done.returncode, "from a fork" in done.stdout) == (1, True)
