"""A PostgreSQL that is set up otherwise than by default gives the same results."""

import pytest

from proofs.test_races import overlap
from support.operations import OPERATIONS, SIGNATURE, command
from support.states import stored_state

pytestmark = pytest.mark.slow

SNAPSHOT = OPERATIONS["snapshot"].act
ERASE = command("erase", "readings", "a", *SIGNATURE)
PRUNE = command("prune", "readings", "--before", "0 seconds", *SIGNATURE)
DELIVER = command("deliver", "readings", "--to", "{}/events.jsonl", "--name", "file")


@pytest.fixture
def postgres(scene_on):
    scene = scene_on("postgres")
    scene.reset()
    return scene


def isolate(project, level):
    project.sql(f"alter database {project.engine.database} set default_transaction_isolation = '{level}'")


@pytest.mark.parametrize("level", ["repeatable read", "serializable"])
@pytest.mark.parametrize(
    "acts",
    [(SNAPSHOT, ERASE), (ERASE, SNAPSHOT), *[(OPERATIONS[name].act,) * 2 for name in ("run", "derived", "land")]],
    ids=["snapshot_and_erase", "erase_and_snapshot", "runs", "derived_models", "loads"],
)
def test_whoever_waits_for_a_lock_sees_what_its_holder_wrote(postgres, level, acts):
    in_turn = postgres.state_after(*acts)
    isolate(postgres.project, level)
    assert overlap(postgres, *acts) == [None, None]
    assert stored_state(postgres.project) == in_turn


@pytest.mark.parametrize("name", OPERATIONS)
def test_tables_that_were_stored_before_a_publication_can_be_changed(postgres, name):
    trial = postgres.trial(name)
    postgres.project.sql("create publication everything for all tables")
    trial.act()
    assert stored_state(postgres.project) == trial.end


def test_published_tables_are_delivered_erased_and_pruned_with_no_warning_in_the_log(postgres):
    project = postgres.project
    project.sql("create publication everything for all tables")
    log = project.engine.server.folder / "log"
    before = log.stat().st_size
    for act in (
        OPERATIONS["tidemark_run"].act,
        OPERATIONS["derived"].act,
        OPERATIONS["land"].act,
        DELIVER,
        PRUNE,
        ERASE,
    ):
        act(project)
    assert project.sql("select * from analytics.readings_history where id = 'a'") == []
    assert [line for line in log.read_bytes()[before:].decode().splitlines() if "WARNING" in line] == []
