"""Lints the SQL that the example streams really ran. sqlfluff cannot see into a macro, so this is what checks them."""

import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import sqlparse
from sqlfluff.core import FluffConfig, Linter

from tidemark._init.demo import Stage

RULES = Path(__file__).with_name("statements.cfg")

# SQL that is right though sqlfluff objects, and what it reads instead.
STAND_INS = {
    r"\(describe select": "(select",  # DuckDB can select from a description.
    r' collate "binary"': "",  # It takes the collation for a column.
    r'(_tidemark_group_\d+ = )\("?\w+"?\)': r"\1(0)",  # A user's `on` names no table.
}


def statements_run(stage: Stage, stream: str, outcome: str = "PUBLISHED") -> list[str]:
    """Runs a stream, and gives what it left in target/run."""
    result = stage.dbt("run", "--select", f"+{stream}")[-1]
    (file,) = (stage.folder / "target/run").rglob(f"{stream}.sql")
    written = file.read_text()
    if outcome not in result or not re.search(rf"insert into \S*{stream}__batches", written):
        raise SystemExit(f"Expected the statements of a batch that is {outcome} in {file}. The run gave: {result}")
    statements: list[str] = sqlparse.split(written)
    return statements


def example_statements(stage: Stage) -> Iterator[str]:
    """A first build and a later batch, of a log, of a derived stream and of extracts, and then a hold."""
    stage.dbt("seed")
    for position in (10, 16):
        stage.complete_sensor_log(position)
        yield from statements_run(stage, "readings")
    yield from statements_run(stage, "order_lines")
    for changes in (2, 3):
        stage.reveal("customer_changes", changes)
        yield from statements_run(stage, "regional_payments")
    for nights, outcome in {1: "PUBLISHED", 3: "PUBLISHED", 4: "HELD"}.items():
        stage.reveal("county_nights", nights)
        yield from statements_run(stage, "parcels", outcome)


def faults(statements: Iterable[str]) -> Iterator[str]:
    """Each fault, with its statement's comment and its line. Statements that differ only in numbers are read once."""
    sys.setrecursionlimit(20_000)  # For the nested calls of a cast.
    linter = Linter(config=FluffConfig.from_root(extra_config_path=str(RULES), ignore_local_config=True))
    for statement in {re.sub(r"\d+", "0", statement): statement for statement in statements}.values():
        lines = statement.splitlines()
        for pattern, stand_in in STAND_INS.items():
            statement = re.sub(pattern, stand_in, statement)
        for fault in linter.lint_string(statement).get_violations():
            yield f"{fault.rule_code()} {fault.desc()}\n    {lines[0]}\n    {lines[fault.line_no - 1].strip()}"


def lint(statements: list[str]) -> int:
    """Prints the faults, and gives the exit code."""
    found = list(dict.fromkeys(faults(statements)))
    print(*found, f"{len(found)} faults in the {len(statements)} statements that the examples ran.", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(lint(list(example_statements(Stage(Path(folder))))))
