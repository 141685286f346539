"""The lint of the statements that ran sees into the macros."""

import pytest

from lint.statements import lint, statements_run
from support.planting import plant
from support.project import ROOT
from tidemark._dbt import DbtOptions, Project
from tidemark._init.demo import Stage

CLOCK = "make_timestamp(epoch_us(now()))"
FAULTY_CLOCK = f"(with spare as (select 1 as one) SELECT {CLOCK} from range(1) one_row)"


@pytest.mark.slow
def test_a_fault_planted_in_a_macro_fails_the_lint(tmp_path, capsys):
    stage = Stage(tmp_path)
    plant(tmp_path / "macros", CLOCK, FAULTY_CLOCK)
    stage.project = Project(DbtOptions(project_dir=str(tmp_path), profiles_dir=str(tmp_path)))
    stage.dbt("seed", "--select", "order_line_changes")
    statements = statements_run(stage, "order_lines")

    assert lint(statements) == 1
    printed = capsys.readouterr().out
    assert [rule for rule in ("ST03", "CP01", "AL01") if rule not in printed] == []
    assert lint([statement.replace(FAULTY_CLOCK, CLOCK) for statement in statements]) == 0


def test_sql_that_does_not_parse_fails_the_lint():
    assert lint(["-- Read the ledger.\nselect batch,, outcome from ledger;"]) == 1


def test_macros_keep_to_the_line_length():
    files = [*ROOT.glob("macros/**/*.sql"), *ROOT.glob("harness/tidemark/_macros/**/*.sql")]
    assert [(file.name, line) for file in files for line in file.read_text().splitlines() if len(line) > 120] == []
