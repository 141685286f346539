"""The histories notice a package that has been broken on purpose. Each mutation is made on a copy."""

import shutil

import pytest

from proofs.bench import Bench
from proofs.histories import LOGS, generate
from proofs.playing import DifferenceError, play
from support.project import ROOT

pytestmark = pytest.mark.slow


def mutated(project, path, replacements):
    package = project.folder / "dbt_packages" / "tidemark"
    package.unlink()
    shutil.copytree(ROOT / "macros", package / "macros")
    (package / "dbt_project.yml").write_text("name: tidemark")

    file = package / "macros" / path
    text = file.read_text()
    for old, new in replacements.items():
        assert text.count(old) == 1, f"{path} has changed: make this mutation fit it again"
        text = text.replace(old, new)
    file.write_text(text)
    return project


def first_difference(project, histories):
    with Bench(project).opened() as bench, pytest.raises(DifferenceError) as caught:
        for history in histories:
            play(bench, history)
    return caught.value


def test_broken_version_guard(new_project):
    """Late versions are still counted as stale, so only the table can give this away."""
    unguarded = {"not _tidemark_is_outranked and not _tidemark_is_below": "not _tidemark_is_outranked"}
    project = mutated(new_project("duckdb"), "pipeline/changes/judge.sql", unguarded)
    histories = [history for history in generate(LOGS, 100, seed=0) if history.has_verdict("stale")]
    assert first_difference(project, histories).subject == "table"


def test_dropped_tombstone(new_project):
    only_live = {"' as _tidemark_batch ' ~ winners": "' as _tidemark_batch ' ~ winners ~ ' and not _tidemark_deleted'"}
    project = mutated(new_project("duckdb"), "pipeline/publish.sql", only_live)
    assert first_difference(project, generate(LOGS, 20, seed=0)).subject == "table"


def test_checkpoint_committed_early(new_project):
    """Every write is still made, so only an interrupted run can give this away."""
    early = {
        "{% for write in writes %}": "{% for write in writes[-1:] + writes[:-1] %}",
        "[write.row], write.why) %}": "[write.row], write.why) %}{% do adapter.commit() %}",
    }
    project = mutated(new_project("duckdb"), "sql/engines/commit/transactions.sql", early)
    histories = [history for history in generate(LOGS, 100, seed=0) if ("interrupted_run",) in history.steps]
    difference = first_difference(project, histories)
    assert (difference.subject, difference.history.steps[-1]) == ("checkpoint", ("interrupted_run",))
