"""Follows a page of the manual as it is written."""

import re
import shlex

from click.testing import CliRunner
from dbt.cli.main import dbtRunner

from support.project import ROOT
from tidemark._cli import main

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
