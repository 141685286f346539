"""How large the project may be, and what a usual run may cost. Every figure is a count, the same on any machine."""

import json
import subprocess
import sys

from support.project import ROOT
from support.sources import CHANGE_COLUMNS, Log

BUDGETS = {
    "lines of macros that a DuckDB project parses": 23_400,
    "lines of the harness": 13_200,
    "words of the manual": 32_000,
    "calls to the warehouse in an idle run": 5,
    "calls to the warehouse in a batch": 10,
    "characters of Jinja compiled in an idle run": 101_500,
    "characters of Jinja compiled in a batch": 143_000,
}


def texts(files):
    return [file.read_text(encoding="utf-8") for file in files]


def lines(files):
    return sum(text.count("\n") for text in texts(files))


def cold_run(project):
    """The costs of `dbt run` in a process of its own. Once the project has been parsed, they leave parsing out."""
    command = [sys.executable, "-m", "support.counted_dbt", "run", *project.options.flags()]
    done = subprocess.run(command, cwd=ROOT / "harness/tests", capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def parsed_macro_files(project):
    macros = json.loads((project.folder / "target/manifest.json").read_bytes())["macros"].values()
    return {ROOT / macro["original_file_path"] for macro in macros if macro["package_name"] == "tidemark"}


def manual_pages():
    pages = (ROOT / "docs").rglob("*.md")
    return [ROOT / "README.md", *(page for page in pages if not page.is_relative_to(ROOT / "docs/reference"))]


def test_every_figure_is_within_its_budget(new_project):
    project = new_project("duckdb")
    log = Log(project, "readings", columns=CHANGE_COLUMNS | {"id": "bigint"})
    log.add((1, 1, 1, False, 10), (2, 2, 1, False, 20))
    cold_run(project)
    idle = cold_run(project)
    log.add((3, 1, 2, False, 11), (4, 3, 1, False, 30))
    batch = cold_run(project)
    assert [row["rows_applied"] for row in log.ledger()] == [2, 2]

    figures = {
        "lines of macros that a DuckDB project parses": lines(parsed_macro_files(project)),
        "lines of the harness": lines((ROOT / "harness/tidemark").rglob("*.py")),
        "words of the manual": sum(len(text.split()) for text in texts(manual_pages())),
        "calls to the warehouse in an idle run": idle["calls"],
        "calls to the warehouse in a batch": batch["calls"],
        "characters of Jinja compiled in an idle run": idle["characters"],
        "characters of Jinja compiled in a batch": batch["characters"],
    }
    table = "\n".join(f"{figures[name]:>9,} of {budget:>9,}  {name}" for name, budget in BUDGETS.items())
    print(table)
    # A figure of 0 means that its count has stopped working.
    missed = [name for name, budget in BUDGETS.items() if not 0 < figures[name] <= budget]
    assert not missed, f"not within its budget: {'; '.join(missed)}\n{table}"
