"""The histories notice a package that has been broken on purpose. Each mutation is made on a copy."""

import shutil

import pytest

from proofs.authors import generate_with
from proofs.bench import Bench
from proofs.histories import LOGS, generate
from proofs.playing import DifferenceError, play
from support.planting import plant
from support.project import ROOT

pytestmark = pytest.mark.slow


def mutated(project, replacements):
    package = project.folder / "dbt_packages" / "tidemark"
    package.unlink()
    shutil.copytree(ROOT / "macros", package / "macros")
    shutil.copy(ROOT / "dbt_project.yml", package)
    for old, new in replacements.items():
        plant(package / "macros", old, new)
    return project


def first_difference(project, histories):
    with Bench(project).opened() as bench, pytest.raises(DifferenceError) as caught:
        for history in histories:
            play(bench, history)
    return caught.value


def test_broken_version_guard(new_project):
    """Late versions are still counted as stale, so only the table can give this away."""
    unguarded = {"not _tidemark_is_outranked and not _tidemark_is_below": "not _tidemark_is_outranked"}
    project = mutated(new_project("duckdb"), unguarded)
    histories = [history for history in generate(LOGS, 100, seed=0) if "gates" not in history.settings]
    histories = [history for history in histories if history.has_verdict("stale")]
    assert first_difference(project, histories).subject == "table"


def test_dropped_tombstone(new_project):
    project = mutated(new_project("duckdb"), {"rows=states ~ '_tidemark_deleted'": "rows=states ~ 'false'"})
    assert first_difference(project, generate(LOGS, 20, seed=0)).subject == "tombstones"


def test_checkpoint_committed_early(new_project):
    """Every write is still made, so only an interrupted run can give this away."""
    early = {
        "in_transaction(ledger, writes) %}\n    {% for write in writes": (
            "in_transaction(ledger, writes) %}{% for write in writes[-1:] + writes[:-1]"
        ),
        "[write.row], write.why) %}": "[write.row], write.why) %}{% do adapter.commit() %}",
    }
    project = mutated(new_project("duckdb"), early)
    histories = [history for history in generate(LOGS, 100, seed=0) if ("interrupted_run",) in history.steps]
    difference = first_difference(project, histories)
    assert (difference.subject, difference.history.steps[-1]) == ("checkpoint", ("interrupted_run",))


def test_key_taken_over_by_another_partition(new_project):
    homeless = {"where _tidemark_is_taken or _tidemark_nth > 1": "where _tidemark_nth > 1"}
    difference = first_difference(mutated(new_project("duckdb"), homeless), generate_with("partitions", 20, seed=0))
    assert (difference.subject, "version" in difference.history.settings) == ("ledger", False)


def test_truncate_that_forgets_late_rows(new_project):
    """Each truncate still deletes what is stored when it comes."""
    forgetful = {"batch.truncates.is_whole, batch.judged,": "true, batch.judged if batch.truncates.is_whole else none,"}
    histories = [history for history in generate_with("truncates", 100, seed=0) if history.has_verdict("stale")]
    assert first_difference(mutated(new_project("duckdb"), forgetful), histories).subject == "ledger"


def test_scope_that_leaves_out_null(new_project):
    never_null = {"'has_nulls': found.known < found.total": "'has_nulls': false"}
    difference = first_difference(mutated(new_project("duckdb"), never_null), generate_with("scopes", 20, seed=0))
    assert difference.subject in ("checkpoint", "ledger")
