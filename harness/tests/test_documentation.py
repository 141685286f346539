"""Whatever is public is described, in YAML and in the manual."""

import pkgutil
import re

import click
import pytest
import yaml
from click.testing import CliRunner

from reference.pages import FOLDER, pages
from support.project import ROOT
from tidemark._cli import main
from tidemark._cli._help import sections
from tidemark._pull.declaration import Declaration
from tidemark._status.prometheus import METRICS
from tidemark.connectors import Limits

PAGES = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
MANUAL = "\n".join(page.read_text() for page in PAGES)
COMMANDS = {name: main.get_command(click.Context(main), name) for name in main.list_commands(click.Context(main))}


def public_macros():
    """Arguments by name. An engine's version of a private macro, such as duckdb___lock, is private."""
    files = (ROOT / "macros").rglob("*.sql")
    found = re.findall(
        r"{%-? (macro|test) ([a-z]\w*)\((.*?)\) -?%}", "".join(file.read_text() for file in files), re.DOTALL
    )
    return {
        ("test_" if kind == "test" else "") + name: re.findall(
            r"(?:^|,)\s*(\w+)", re.sub(r"'[^']*'|\[.*?]", "", arguments)
        )
        for kind, name, arguments in found
        if "___" not in name
    }


@pytest.mark.parametrize(("name", "arguments"), public_macros().items())
def test_public_macro_is_described(name, arguments):
    files = (ROOT / "macros").rglob("*.yml")
    described = {macro["name"]: macro for file in files for macro in yaml.safe_load(file.read_text())["macros"]}
    assert described[name]["description"].strip()
    if name.startswith("test_"):
        assert ["model", *re.findall(r"^- `(\w+)`: ", described[name]["description"], re.MULTILINE)] == arguments
    else:
        assert [argument["name"] for argument in described[name]["arguments"] if argument["description"]] == arguments
    assert re.search(rf"tidemark\.{name.removeprefix('test_')}\b", MANUAL)


def test_the_reference_is_up_to_date():
    stored = {page.name: page.read_text() for page in FOLDER.iterdir()}
    assert stored == pages(), "Run `make reference`."


@pytest.mark.parametrize("name", COMMANDS)
def test_command_is_documented(name):
    assert re.search(rf"Examples?:\n(.*\n)*?.*tidemark {name}", COMMANDS[name].help)
    options = [option for option in COMMANDS[name].params if isinstance(option, click.Option)]
    assert [option.name for option in options if not option.help] == []
    page = (FOLDER / "commands.md").read_text()
    (section,) = re.findall(rf"^## tidemark {name}\n.*?(?=^## |\Z)", page, re.MULTILINE | re.DOTALL)
    assert re.search(rf"^```sh\n[^`]*\btidemark {name}\b", section, re.MULTILINE)
    assert [option.name for option in options if not re.search(rf"{option.opts[0]}(?![\w-])", section)] == []


@pytest.mark.parametrize("name", sections())
def test_help_prints_the_sections_that_the_reference_has(name):
    result = CliRunner().invoke(main, ["--help"] if name == "tidemark" else [name, "--help"])
    assert [title for title in sections()[name] if f"\n{title}:\n" not in result.output] == []


def test_settings_gates_and_ledger_columns_are_documented(new_project):
    project = new_project("duckdb")
    pages = {"_default_settings": "reference/settings", "_gates": "guide/holds", "_ledger_columns": "reference/macros"}
    for macro, page in pages.items():
        text = (ROOT / f"docs/{page}.md").read_text()
        assert [name for name in project.call(macro) if f"`{name}`" not in text and not name.startswith("_")] == []


def test_connector_settings_are_documented():
    text = (FOLDER / "commands.md").read_text()
    assert [name for name in [*Declaration.model_fields, *vars(Limits())] if f"`{name}`" not in text] == []


def test_metrics_and_environment_variables_are_documented():
    source = "".join(file.read_text() for file in (ROOT / "harness/tidemark").rglob("*.py"))
    names = [*re.findall(r"\bTIDEMARK_\w+", source), *(f"tidemark_{metric}" for metric in METRICS)]
    assert [name for name in names if not re.search(rf"\b{name}\b", MANUAL)] == []


def test_one_python_module_is_public():
    modules = pkgutil.iter_modules([str(ROOT / "harness/tidemark")])
    assert [module.name for module in modules if not module.name.startswith("_")] == ["connectors"]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in readme] == []


def test_the_tests_that_the_manual_cites_exist():
    source = "".join(file.read_text() for file in (ROOT / "harness/tests").rglob("*.py"))
    assert [name for name in re.findall(r"`(test_\w+)`", MANUAL) if f"def {name}(" not in source] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"]\((?!https?:)([^)#]*)(?:#([^)]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_each_guarantee_names_a_test_that_exists():
    files = list((ROOT / "harness/tests").rglob("test_*.py"))
    existing = {name for file in files for name in [file.stem, *re.findall(r"^def (\w+)", file.read_text(), re.M)]}
    named = set(re.findall(r"\btest_\w+", (ROOT / "docs/guide/guarantees.md").read_text()))
    assert named
    assert named <= existing
