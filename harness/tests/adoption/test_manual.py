"""Follows the tutorial and the recipes for schedulers, as they are written."""

import os
import subprocess

import pytest
import yaml
from click.testing import CliRunner

from support.manual import BLOCK, execute, follow, section
from support.project import ROOT
from tidemark._cli import main
from tidemark._terminal import print_table


@pytest.mark.slow
def test_tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follow((ROOT / "docs/guide/tutorial.md").read_text(), tmp_path)
    assert "1 stream needs a decision" in (tmp_path / "tidemark-report.html").read_text()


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
