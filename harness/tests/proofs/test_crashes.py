"""However an operation is cut short, it leaves only whole commits, and a retry ends where an undisturbed run does."""

import os
import random
import re
import resource
import time
from pathlib import Path

import pytest

from support import postgres
from support.changes import CHANGING, ChangingScene
from support.engines import Postgres
from support.faults import FORK, Forked, at_statement, error_of, intercepted, is_commit, wait_until
from support.operations import OPERATIONS, Scene
from support.project import UserProject
from support.seed import SEED

KILLS = int(os.environ.get("TIDEMARK_KILLS", "12"))
MAIN_OPERATIONS = ["run", "land", "resolve", "retract", "resync", "snapshot"]
FAILING_SQL = "select cast('planned failure' as integer)"
CONNECTION_ENDED = "terminating connection|closed the connection"


def fail_in_turn(trial, numbers, disturb, message):
    """Disturbs the operation at each of these statements, and gives the states that were left."""
    left = []
    for number in numbers:
        with intercepted(at_statement(number, disturb)):
            error = error_of(trial.act)
        assert error and re.search(message, error), f"{trial.moment(number)}: {error}"
        left.append(trial.assert_recovers(trial.moment(number), retried=left))
    return left


def fail_statements(trial, numbers):
    return fail_in_turn(trial, numbers, lambda connection: FAILING_SQL, "planned failure")


def test_the_second_batch_of_a_run_is_atomic(scene):
    trial = scene.trial("run")
    last_write = max(
        number for number in trial.writes if re.match(r"insert into \S+__batches", trial.statements[number])
    )
    (state,) = fail_statements(trial, [last_write])
    assert state["analytics.readings__batches"][-1]["cursor_to"] == "9"


def test_a_run_after_a_hook_outside_the_transaction_is_atomic(scene):
    trial = scene.trial("run_after_hook")
    assert "select 1" in trial.statements
    assert fail_statements(trial, trial.writes[-2:]) == [scene.start, scene.start]


@pytest.mark.slow
@pytest.mark.parametrize("name", MAIN_OPERATIONS)
def test_each_statement_of_a_commit_fails_in_turn(scene, name):
    trial = scene.trial(name)
    left = fail_statements(trial, trial.commits)
    assert all(state in left for state in trial.whole_states[:-1])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["first_build", "full_refresh"])
def test_a_failed_commit_takes_back_new_tables_too(scene, name):
    trial = scene.trial(name)
    commits = [number for number in trial.writes if is_commit(trial.statements[number])]
    left = fail_statements(trial, commits)
    assert all(state in left for state in trial.whole_states[:-1])


def kill_after(trial, number, seconds):
    """Kills the operation this long after it began a statement, and says whether it was still under way."""
    reached, signal = FORK.Pipe(duplex=False)
    process = Forked(trial.act, at_statement(number, lambda connection: signal.send(True)))
    signal.close()
    reached.recv()
    time.sleep(seconds)  # Not a wait: any moment will do.
    return process.kill()


def kill_at_random(scene, names, count, seed):
    """Kills each of these operations in turn. A kill that comes too late does not count."""
    chance = random.Random(f"{SEED} {seed}")
    left = {"nothing": 0, "a part of its commits": 0, "all": 0}
    while (kills := sum(left.values())) < count:
        name = names[kills % len(names)]
        trial = scene.trial(name)
        # Most statements only read, so half of the kills aim at the others.
        number = chance.choice(chance.choice([trial.writes, range(len(trial.statements))]))
        seconds = chance.expovariate(1 / 0.004)
        if kill_after(trial, number, seconds):
            moment = f"{name}, killed {seconds:.4f} s after {trial.moment(number)}"
            state = trial.assert_recovers(moment)
            left["nothing" if state == scene.start else "all" if state == trial.end else "a part of its commits"] += 1
    print(f"\n{seed}: {kills} kills, after which the operation had stored: {left}")


@pytest.mark.slow
def test_kill_9_at_random_moments(scene, engine_name):
    names = MAIN_OPERATIONS * 2 + [name for name in OPERATIONS if name not in MAIN_OPERATIONS]
    kill_at_random(scene, names, KILLS // 2, engine_name)


@pytest.fixture(scope="module")
def changing_scene(new_project, engine_name):
    return ChangingScene(new_project(engine_name))


@pytest.mark.slow
@pytest.mark.parametrize("name", CHANGING)
def test_a_change_of_a_stream_is_whole(changing_scene, name):
    """It fails as it commits, and is repeated once it has committed."""
    trial = changing_scene.trial(name)
    commit = next(number for number in trial.writes if is_commit(trial.statements[number]))
    assert fail_statements(trial, [commit]) == [changing_scene.start]
    trial.act()
    assert trial.assert_recovers("it had committed") == trial.end


@pytest.mark.slow
@pytest.mark.parametrize("last", ["doubled", "aged"])
def test_an_erasure_that_has_committed_only_some_streams_is_finished_by_a_repeat(changing_scene, last):
    """As on Trino and under dbt 2, where each stream commits alone."""
    trial, project = changing_scene.trial("erase"), changing_scene.project
    recorded = next(
        number for number in trial.writes if re.match(rf"insert into \S+{last}__batches", trial.statements[number])
    )
    with intercepted(at_statement(recorded + 1, lambda connection: f"commit; {FAILING_SQL}")):
        assert error_of(trial.act)
    assert project.ledger(last)[-1]["outcome"] == "erased"

    trial.act()
    for table in ("aged", "aged__journal", "aged_history", "doubled", "doubled__journal"):
        assert project.sql(f"select * from analytics.{table} where id = 'a'") == []
    assert project.live("doubled") == project.live("aged", "id, value * 2") != []


@pytest.mark.slow
@pytest.mark.parametrize("name", CHANGING)
def test_kill_9_during_a_change_of_a_stream(changing_scene, engine_name, name):
    kill_at_random(changing_scene, [name], max(1, KILLS // 12), f"{name} on {engine_name}")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["run", "land", "resolve"])
def test_the_postgres_connection_ends(scene_on, name):
    scene = scene_on("postgres")
    trial = scene.trial(name)

    def end(connection):
        assert scene.project.value(f"select pg_terminate_backend({connection.get_backend_pid()}, 120000)")

    fail_in_turn(trial, [trial.writes[0], *trial.writes[-2:]], end, CONNECTION_ENDED)


@pytest.mark.slow
@pytest.mark.postgres
@pytest.mark.parametrize("name", ["run", "land", "resolve"])
def test_a_commit_goes_through_and_its_answer_is_lost(scene_on, name):
    trial = scene_on("postgres").trial(name)
    commit_and_hang_up = "commit; select pg_terminate_backend(pg_backend_pid())"
    message = "commit was not confirmed" if name == "land" else CONNECTION_ENDED
    assert fail_in_turn(trial, trial.writes[-1:], lambda connection: commit_and_hang_up, message) == [trial.end]


def forbid_writes_beyond(size, pid=0):
    """From now on the process fails to write past this offset of any file, as on a full disk."""
    resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, size))


needs_prlimit = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")


@pytest.mark.slow
@needs_prlimit
@pytest.mark.parametrize("name", ["run", "land"])
def test_duckdb_runs_out_of_space(scene_on, name):
    """With the log full in mid-commit, and then with room for the log but not for folding it into the file."""
    scene = scene_on("duckdb")
    trial = scene.trial(name)
    log = scene.project.engine.path.with_suffix(".duckdb.wal")

    def leave_room(size):
        def fill_disk(connection):
            forbid_writes_beyond(size + (log.stat().st_size if log.exists() else 0))

        return Forked(trial.act, at_statement(trial.writes[-1], fill_disk)).error()

    assert "File too large" in leave_room(100)
    assert trial.assert_recovers("the log was full") != trial.end

    leave_room(100_000)
    assert log.exists()
    assert trial.assert_recovers("the file was full") == trial.end


@pytest.fixture(scope="module")
def crashing_scene(postgres_binaries, tmp_path_factory):
    """On a server of its own, which restarts when it cannot write its log."""
    with postgres.running_server(postgres_binaries, wal_writer_delay="10s") as server:
        yield Scene(UserProject(tmp_path_factory.mktemp("crashing"), Postgres(server)))


@pytest.mark.slow
@needs_prlimit
@pytest.mark.parametrize("name", ["run", "land"])
def test_postgres_runs_out_of_space(crashing_scene, name):
    """With no room for a table, which fails a statement, and none for the log, which takes the server down."""
    import psycopg2

    project, trial = crashing_scene.project, crashing_scene.trial(name)
    log, limited = project.engine.server.folder / "log", []
    owner = log.stat()

    def limit_as_owner(pid):
        if os.geteuid() == 0:
            os.setgid(owner.st_gid)
            os.setuid(owner.st_uid)
        forbid_writes_beyond(0, pid)

    def fill_disk(connection):
        limited.append(connection.get_backend_pid())
        process = FORK.Process(target=limit_as_owner, args=limited[-1:])
        process.start()
        process.join()
        assert process.exitcode == 0

    def is_back():
        try:
            return not Path(f"/proc/{limited[-1]}").exists() and project.value("select true")
        except psycopg2.OperationalError:
            return False

    first_table = next(number for number, sql in enumerate(trial.statements) if re.search(r"create\s+temp", sql))

    def with_full_disk_at(number):
        with intercepted(at_statement(number, fill_disk)):
            error = error_of(trial.act)
        wait_until(is_back, "the server takes connections again")
        return error, trial.assert_recovers(trial.moment(number))

    error, state = with_full_disk_at(first_table)
    assert "File too large" in error
    assert state == crashing_scene.start

    # Another server process may write the log for this one, and then the commit is good.
    error, state = with_full_disk_at(trial.writes[-1])
    assert f"(PID {limited[-1]}) was terminated" in log.read_text() if error else state == trial.end, error
