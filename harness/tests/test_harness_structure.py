"""The structure of the Python harness that docs/contributing.md describes, read from its imports."""

import ast

import pytest

from support.project import ROOT

HARNESS = ROOT / "harness" / "tidemark"


def imported(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def importers(*packages):
    """The folders and loose files that import any of these."""
    prefixes = tuple(f"{package}." for package in packages)
    return {
        file.relative_to(HARNESS).parts[0]
        for file in HARNESS.rglob("*.py")
        if any(f"{name}.".startswith(prefixes) for name in imported(file.read_text()))
    }


@pytest.mark.parametrize(
    ("packages", "allowed"),
    [(["dbt", "dbt_common", "agate"], {"_dbt"}), (["tidemark._cli"], {"_cli", "__main__.py"})],
    ids=["dbt", "the commands"],
)
def test_only_one_folder_imports(packages, allowed):
    assert importers(*packages) == allowed


def test_the_folder_of_dbt_knows_no_job():
    jobs = [f"tidemark.{file.parent.name}" for file in HARNESS.glob("*/__init__.py") if file.parent.name != "_dbt"]
    assert {"_cli", "_dbt"} & importers(*jobs) == {"_cli"}


def test_only_what_every_job_shares_lies_outside_a_folder():
    loose = {file.stem for file in HARNESS.glob("*.py")} - {"__init__", "__main__", "connectors"}
    assert loose == {"_errors", "_http", "_interrupts", "_terminal"}
