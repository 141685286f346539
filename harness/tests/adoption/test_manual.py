"""Follows the tutorial, the page on moving over and the recipes for schedulers, as they are written."""

import os
import re
import shlex
import subprocess

import pytest
import yaml
from click.testing import CliRunner
from dbt.cli.main import dbtRunner

from support.project import ROOT
from tidemark._cli import main
from tidemark._terminal import print_table

BLOCK = re.compile(r"(?:`(?P<file>[\w/-]+\.\w+)`:\n\n)?```(?P<language>\w+)\n(?P<text>.*?)```", re.DOTALL)


def section(page, heading):
    """Up to the next heading of any level."""
    return re.search(rf"# {heading}\n(.*?)(?=\n##+ |\Z)", (ROOT / "docs" / page).read_text(), re.DOTALL)[1]


def execute(program, *arguments):
    """In this process, which spares importing dbt each time."""
    if program == "tidemark":
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        return result.exit_code, result.output
    assert program == "dbt"
    events = []
    outcome = dbtRunner(callbacks=[events.append]).invoke([*arguments, "--log-level", "none"])
    return int(not outcome.success), "\n".join(event.info.msg for event in events if event.info.level != "debug")


def follow(text, folder):
    """Saves each block that follows a file's name, and runs each console block. A command exits 0 unless it says."""
    commands = 0
    for block in BLOCK.finditer(text):
        if block["file"]:
            (folder / block["file"]).parent.mkdir(exist_ok=True)
            (folder / block["file"]).write_text(block["text"])
        steps = re.findall(r"\$ (.*)\n((?:(?!\$ ).*\n)*)(?:\$ echo \$\?\n(\d))?", block["text"])
        for command, shown, shown_code in steps if block["language"] == "console" else ():
            code, output = execute(*shlex.split(command))
            assert code == int(shown_code or 0), f"{command}\n{output}"
            lines = (line.rstrip() for line in output.splitlines())
            for expected in filter(None, shown.replace("\n...\n", "\n").removeprefix("...\n").splitlines()):
                pattern = ".*".join(map(re.escape, expected.split("...")))
                assert any(re.fullmatch(pattern, line) for line in lines), f"{command}: no {expected!r} in\n{output}"
            commands += 1
    assert commands


@pytest.mark.slow
def test_tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follow((ROOT / "docs/guide/tutorial.md").read_text(), tmp_path)
    assert "1 stream needs a decision" in (tmp_path / "tidemark-report.html").read_text()


@pytest.fixture(scope="module")
def shop(project):
    tables = [{"name": "order_changes"}, {"name": "customers"}]
    project.write("models/shop.yml", {"sources": [{"name": "shop", "schema": "raw", "tables": tables}]})
    project.sql("create table raw.order_changes (order_id int, status text, updated_at timestamp, loaded_at timestamp)")
    project.sql("create table raw.customers (customer_id int, plan text, updated_at timestamp)")
    return project


@pytest.mark.slow
def test_moving_an_incremental_model(shop, monkeypatch):
    monkeypatch.chdir(shop.folder)
    old_model, copy, new_model = (
        block["text"] for block in BLOCK.finditer(section("guide/migrating.md", "An incremental model"))
    )
    shop.write("models/orders.sql", old_model)
    for rows in (
        [(1, "paid", "2024-03-01", "2024-03-01 09:00"), (2, "shipped", "2024-03-01", "2024-03-01 09:00")],
        [(2, "placed", "2024-02-28", "2024-03-02 09:00")],
    ):
        shop.insert("raw.order_changes", rows)
        shop.dbt("run", "--select", "orders")
    shop.sql(copy)
    shop.write("models/orders.sql", new_model)
    follow(section("guide/migrating.md", "If the source still has every change"), shop.folder)
    assert shop.live("orders", "order_id, status") == [(1, "paid"), (2, "shipped")]

    # Back to a table with no ledger, for the other way.
    shop.call("reset", stream="orders", by="test", note="to move it again")
    shop.sql("create table analytics.orders as select * from analytics.orders_before")
    shop.sql("delete from raw.order_changes")
    shop.insert("raw.order_changes", [(3, "placed", "2024-03-03", "2024-03-03 09:00")])
    follow(section("guide/migrating.md", "If the source has discarded old changes"), shop.folder)
    assert shop.live("orders", "order_id, status") == [(1, "paid"), (2, "placed"), (3, "placed")]


@pytest.mark.slow
def test_moving_a_snapshot(shop, monkeypatch):
    monkeypatch.chdir(shop.folder)
    config = {"strategy": "timestamp", "unique_key": "customer_id", "updated_at": "updated_at"}
    snapshot = {"name": "customers_snapshot", "relation": "source('shop', 'customers')", "config": config}
    shop.write("snapshots/old.yml", {"snapshots": [snapshot]})
    for plan, day in {"free": "2024-01-01", "pro": "2024-02-01"}.items():
        shop.sql("delete from raw.customers")
        shop.insert("raw.customers", [(1, plan, day)])
        shop.dbt("snapshot")
    old = shop.sql("select plan, dbt_valid_from, dbt_valid_to from analytics.customers_snapshot order by 2")
    assert len(old) == 2

    follow(section("guide/migrating.md", "With the timestamp strategy"), shop.folder)
    believed = "analytics.customers_history where dbt_valid_to is null"
    assert shop.sql(f"select plan, _tidemark_valid_from, _tidemark_valid_to from {believed} order by 2") == old

    follow(section("guide/migrating.md", "With the check strategy, or hard deletes"), shop.folder)
    moved_at = shop.value("select copy_at from analytics.accounts__batches")
    timeline = shop.sql("select plan, valid_from, valid_to from analytics.accounts_timeline order by 2")
    assert timeline == [old[0], ("pro", old[1][1], moved_at), ("pro", moved_at, None)]


def play(script, exit_codes, folder):
    """Runs a recipe with a `tidemark` that gives these exit codes in turn. Gives the result, and how often it ran."""
    programs = {
        "tidemark": f'echo >> calls; set -- {exit_codes}; shift $(($(wc -l < calls) - 1)); echo "said $1"; exit $1',
        "sleep": "",
        "recipe": script,
    }
    for name, text in programs.items():
        (folder / name).write_text(f"#!/bin/sh\n{text}")
        (folder / name).chmod(0o755)
    environment = {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(folder / "recipe", cwd=folder, env=environment, capture_output=True, text=True, check=False)
    return done, len((folder / "calls").read_text())


@pytest.mark.parametrize(
    ("code", "mail"), [(0, ""), (1, "FAILED with exit 1."), (3, "HELD: a stream needs a decision.")]
)
def test_cron_mails_only_trouble(tmp_path, code, mail):
    done, calls = play(BLOCK.search(section("features/schedulers.md", "cron"))["text"], code, tmp_path)
    assert (done.returncode, calls, done.stdout) == (code, 1, mail and f"{mail}\nsaid {code}\n")


@pytest.mark.parametrize(("codes", "result", "runs"), [("0", 0, 1), ("1 0", 0, 2), ("1 1 1 0", 1, 3), ("3 0", 3, 1)])
def test_github_actions_retries_a_failure_and_not_a_hold(tmp_path, codes, result, runs):
    workflow = yaml.safe_load(BLOCK.search(section("features/schedulers.md", "GitHub Actions"))["text"])
    (script,) = (step["run"] for step in workflow["jobs"]["run"]["steps"] if "name" in step)
    done, calls = play(f"set -e\n{script}", codes, tmp_path)
    assert (done.returncode, calls, "::error title=HELD" in done.stdout) == (result, runs, result == 3)


def test_a_command_in_the_wrong_folder_says_so(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("DBT_PROFILES_DIR", raising=False)
    code, output = execute("tidemark", "status")
    assert (code, "Run this in a dbt project's folder" in output) == (1, True), output


def test_tables_are_plain_off_a_terminal(capsys):
    print_table(["name", "rows"], [["a" * 200, 1], ["[red]b", 1000]])
    assert capsys.readouterr().out == f"{'name':200}  rows\n{'a' * 200}  1\n{'[red]b':200}  1,000\n"


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_no_color_is_honoured_on_a_terminal(tmp_path, no_color, is_coloured):
    (tmp_path / "packages.yml").write_text("[")
    terminal = {"TTY_COMPATIBLE": "1", "TERM": "xterm", "NO_COLOR": no_color or None}
    assert ("\x1b[31m" in CliRunner(env=terminal).invoke(main, ["init", str(tmp_path)]).stderr) == is_coloured
    assert "\x1b" not in CliRunner().invoke(main, ["init", str(tmp_path)]).stderr
