"""Writers that meet each other, and readers that meet a writer. Each test forces its order of events."""

import sys
from contextlib import closing, contextmanager
from subprocess import PIPE, Popen
from unittest import mock

import pytest

from support.faults import (
    FORK,
    PATIENCE_SECONDS,
    Forked,
    Pause,
    error_of,
    intercepted,
    is_write,
    undisturbed,
    wait_until,
)
from support.operations import OPERATIONS, SIGNATURE, command, dbt, sql
from support.states import comparable, read_tables, stored_state

RUN, SNAPSHOT = OPERATIONS["run"].act, OPERATIONS["snapshot"].act


@pytest.fixture
def postgres(scene_on):
    scene = scene_on("postgres")
    scene.reset()
    return scene


def fork(scene, act, before=undisturbed):
    return Forked(lambda: act(scene.project), before)


def pause_before_commit():
    written = []

    def is_wanted(statement):
        written.extend([statement] if is_write(statement) and statement != "COMMIT" else [])
        return written and statement == "COMMIT"

    return Pause(is_wanted)


def overlap(scene, first, *others):
    """Starts the others while `first` has written and not committed. It goes on once they all wait, or are done."""
    pause = pause_before_commit()
    leader = fork(scene, first, pause)
    try:
        pause.wait()
        followers = [fork(scene, act) for act in others]
        blocked = (
            "select count(*) from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'"
        )
        wait_until(
            lambda: scene.project.value(blocked) >= sum(not process.has_finished() for process in followers),
            "each of the others waits for a lock, or is done",
        )
    finally:
        pause.resume()
    return [process.error() for process in (leader, *followers)]


@pytest.mark.parametrize("name", ["run", "first_build", pytest.param("extracts", marks=pytest.mark.slow)])
def test_four_simultaneous_runs_do_the_work_of_one(postgres, name):
    trial = postgres.trial(name)
    assert overlap(postgres, *[trial.operation.act] * 4) == [None] * 4
    assert stored_state(postgres.project) == trial.end


@pytest.mark.slow
def test_four_runs_share_many_batches_while_a_reader_watches(postgres):
    project, together = postgres.project, FORK.Barrier(4)
    project.sql("delete from raw.unbuilt")
    project.sql("insert into raw.unbuilt select n, 'k' || n % 7, n, false, n from generate_series(1, 60) as n")

    def start_together(number, statement, connection):
        if number == 0:
            together.wait(PATIENCE_SECONDS)

    runs = [fork(postgres, OPERATIONS["first_build"].act, start_together) for _ in range(4)]
    view = """
        select
            (select max(cast(cursor_to as bigint)) from analytics.unbuilt__batches),
            (select count(*) from analytics.unbuilt__journal),
            (select max(value) from analytics.unbuilt)
    """
    seen = set()

    def look():
        if project.value("select to_regclass('analytics.unbuilt')"):
            seen.update(project.sql(view))
        return all(run.has_finished() for run in runs)

    wait_until(look, "the runs have finished")
    assert [run.error() for run in runs] == [None] * 4
    assert seen and seen <= {(end, end, end) for end in range(3, 61, 3)}
    assert [batch["cursor_to"] for batch in project.ledger("unbuilt")] == [str(end) for end in range(3, 61, 3)]
    assert project.live("unbuilt") == sorted((f"k{n % 7}", n) for n in range(54, 61))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["snapshot", "derived", "backfill", "land"])
def test_the_same_operation_twice_at_once_is_done_once(postgres, name):
    trial = postgres.trial(name)
    assert overlap(postgres, trial.operation.act, trial.operation.act) == [None, None]
    assert stored_state(postgres.project) == trial.end


@pytest.mark.slow
def test_the_second_of_two_first_snapshots_is_refused(postgres):
    trial = postgres.trial("first_snapshot")
    first, second = overlap(postgres, trial.operation.act, trial.operation.act)
    assert first is None
    assert "another run created it" in second
    assert stored_state(postgres.project) == trial.end


@pytest.mark.slow
def test_the_second_of_two_decisions_is_refused(postgres):
    trial = postgres.trial("resolve")
    accepted, rejected = overlap(postgres, trial.operation.act, command("resolve", "parcels", "reject", *SIGNATURE))
    assert accepted is None
    assert "nothing is held" in rejected
    assert stored_state(postgres.project) == trial.end


NEXT_COPY = sql("""
    insert into raw.parcels select 3, n, 'c', null from generate_series(1, 1) as n;
    insert into raw.parcels_manifest values (3, '2026-08-03', null, null)
""")
ONE_BATCH = sql("delete from raw.readings where seq > 9")
RUN_PARCELS = dbt("run", "--select", "parcels")


@pytest.mark.slow
@pytest.mark.parametrize("order", [1, -1], ids=["run_first", "run_second"])
@pytest.mark.parametrize("name", ["resolve", "retract", "resync"])
def test_a_run_and_a_decision_take_turns(postgres, name, order):
    prepare, run = (NEXT_COPY, RUN_PARCELS) if name == "resolve" else (ONE_BATCH, RUN)
    first, second = [run, OPERATIONS[name].act][::order]
    in_turn = postgres.state_after(prepare, first, second)
    prepare(postgres.project)
    assert overlap(postgres, first, second) == [None, None]
    assert stored_state(postgres.project) == in_turn


@pytest.mark.slow
@pytest.mark.parametrize("order", [1, -1], ids=["run_first", "run_second"])
@pytest.mark.parametrize("name", ["snapshot", "derived"])
def test_a_run_against_a_snapshot_or_a_derived_model(postgres, name, order):
    follow = OPERATIONS[name].act
    in_turn = postgres.state_after(RUN, follow)
    assert overlap(postgres, *[RUN, follow][::order]) == [None, None]
    follow(postgres.project)
    assert stored_state(postgres.project) == in_turn


@pytest.mark.slow
def test_a_snapshot_leaves_out_batches_that_commit_while_it_reads(postgres):
    alone, in_turn = postgres.state_after(SNAPSHOT, RUN), postgres.state_after(RUN, SNAPSHOT)
    pause = Pause(lambda statement: "_tidemark_open_beliefs" in statement)
    snapshot = fork(postgres, SNAPSHOT, pause)
    try:
        pause.wait()
        RUN(postgres.project)
    finally:
        pause.resume()
    assert snapshot.error() is None
    assert stored_state(postgres.project) == alone
    SNAPSHOT(postgres.project)
    assert stored_state(postgres.project) == in_turn


def reader_beside(project, connection):
    """A DuckDB file admits one process, so its reader is another connection of the writer's."""
    return closing(connection.cursor().cursor()) if project.engine.name == "duckdb" else project.engine.cursor()


# A full refresh, and a load that adds a column, make PostgreSQL's readers wait, so those cannot look from in between.
READABLE = ["first_build", "resolve", "retract", "resync", "snapshot", "derived"]


@pytest.mark.parametrize("name", ["run", *(pytest.param(name, marks=pytest.mark.slow) for name in READABLE)])
def test_readers_see_each_commit_whole_or_not_at_all(scene, name):
    trial, seen = scene.trial(name), {}

    def look(number, statement, connection):
        if number - 1 in trial.writes:
            with reader_beside(scene.project, connection) as reader:
                seen[number - 1] = comparable(read_tables(reader))

    with intercepted(look):
        trial.act()
    for number, state in seen.items():
        trial.assert_whole(state, f"after {trial.moment(number)}")
    assert all(state in seen.values() for state in trial.whole_states[:-1])


@contextmanager
def held_by_another_process(path):
    """Gives a function that lets go of the DuckDB file."""
    script = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"
    with Popen([sys.executable, "-c", script, path], stdin=PIPE, stdout=PIPE) as holder:
        assert holder.stdout.readline()
        yield lambda *_: holder.returncode is None and holder.communicate()


TIDEMARK_RUN = command("run", "--select", "readings")


def test_a_locked_duckdb_file_gives_a_clear_message(scene_on):
    scene = scene_on("duckdb")
    scene.reset()
    with held_by_another_process(scene.project.engine.path), mock.patch("tidemark._dbt.project.LOCK_WAIT_SECONDS", 0.1):
        error = error_of(lambda: TIDEMARK_RUN(scene.project))
    assert "warehouse.duckdb is still open in another process" in " ".join(error.split())
    assert stored_state(scene.project) == scene.start


def test_a_locked_duckdb_file_is_waited_for(scene_on):
    trial = scene_on("duckdb").trial("run")
    project = trial.scene.project
    with held_by_another_process(project.engine.path) as let_go, mock.patch("tidemark._dbt.project.time") as clock:
        clock.monotonic.return_value, clock.sleep.side_effect = 0, let_go
        TIDEMARK_RUN(project)
    assert clock.sleep.call_count == 1
    assert stored_state(project) == trial.end
