"""What a release says of itself: its number, and the packages that it needs."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
import yaml

from support.project import ROOT
from tidemark import __version__

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def test_the_command_the_package_and_the_changelog_name_one_release():
    stated = {
        "pyproject.toml": PROJECT["version"],
        "dbt_project.yml": yaml.safe_load((ROOT / "dbt_project.yml").read_text())["version"],
        "CHANGELOG.md": re.search(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)[1],
    }
    assert stated == dict.fromkeys(stated, __version__)


@pytest.mark.parametrize(
    ("macro", "named"), [("_release", "9.0.0"), ("_engine", "0.2.0 or earlier")], ids=["later", "earlier"]
)
def test_a_package_of_another_release_is_refused_with_both_releases(new_project, macro, named):
    project = new_project("duckdb")
    (project.folder / "dbt_packages/tidemark").unlink()
    definition = f"{{% macro {macro}() %}}{{{{ return('9.0.0') }}}}{{% endmacro %}}"
    project.write(f"{project.package('tidemark')}/macros/own.sql", definition)
    said = project.tidemark("status", exit_code=1).stderr
    assert f"this command is Tidemark {__version__}, and the project's package is {named}." in said


def name_of(requirement):
    return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", requirement)[0].lower())


def imported_modules():
    for file in (ROOT / "harness/tidemark").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


def test_each_package_that_is_imported_is_declared():
    extras = PROJECT["optional-dependencies"]
    declared = set(map(name_of, [*PROJECT["dependencies"], *extras["postgres"], *extras["trino"]]))
    providers = packages_distributions()
    # `compression` is in the standard library from Python 3.14.
    modules = {module.partition(".")[0] for module in imported_modules()} - {"tidemark", "compression"}
    undeclared = {
        module for module in modules - sys.stdlib_module_names if declared.isdisjoint(map(name_of, providers[module]))
    }
    assert undeclared == set()


def test_each_dependency_has_a_lower_bound_for_ci_to_install():
    assert [requirement for requirement in PROJECT["dependencies"] if ">=" not in requirement] == []


def test_an_adapter_that_is_not_installed_is_named_with_its_extra(new_project, monkeypatch):
    project = new_project("duckdb")
    project.write("profiles.yml", {"user": {"outputs": {"default": {"type": "trino"}}}})
    monkeypatch.setitem(sys.modules, "dbt.adapters.trino", None)
    assert "pipx install --force '.[trino]'" in project.tidemark("status", exit_code=1).stderr
