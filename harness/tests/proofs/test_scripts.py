"""The commit by guarded script, on dbt 1 without its transactions, where each statement can be disturbed.

other_versions has the same strategy on dbt 2 itself, and between processes.
"""

import random

import pytest

from support.faults import FORK, Forked, at_statement, error_of, intercepted
from support.operations import Scene, dbt
from support.scripts import commit_by_script, scripts_of
from support.states import stored_state

FAILING_COMMIT = "select cast('planned failure' as integer); commit"


@pytest.fixture(scope="module")
def scene(new_project):
    scene = Scene(new_project("duckdb"))
    scene.by_transactions = scene.trial("run").end
    scene._trials.clear()
    commit_by_script(scene.project)
    return scene


def failing_at_commit(trial, number):
    """Has a script fail once it has made all its writes."""
    return at_statement(number, lambda connection: trial.statements[number].removesuffix("commit") + FAILING_COMMIT)


@pytest.mark.slow
def test_it_stores_what_a_transaction_does(scene):
    assert scene.trial("run").end == scene.by_transactions


@pytest.mark.slow
@pytest.mark.parametrize("name", ["run", "resolve", "retract", "resync", "backfill", "full_refresh"])
def test_a_script_that_fails_leaves_nothing(scene, name):
    trial = scene.trial(name)
    number = scripts_of(trial.statements)[-1]
    with intercepted(failing_at_commit(trial, number)):
        assert "planned failure" in error_of(trial.act)
    assert trial.assert_recovers(trial.moment(number)) == trial.whole_states[-2]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "message"), [("run", "another run has committed batch"), ("snapshot", "another run has added to it")]
)
def test_the_second_of_two_writers_loses(scene, name, message):
    """The rival has prepared the same batch, and commits it a moment sooner."""
    trial = scene.trial(name)
    number = next(number for number in scripts_of(trial.statements) if "another run" in trial.statements[number])

    def rival(at, sql, connection):
        if at == number:
            connection.cursor().cursor().execute(sql)

    with intercepted(rival):
        assert message in error_of(trial.act)
    trial.act()
    left, end = stored_state(scene.project), dict(trial.end)
    for state in (left, end):
        del state["analytics._readings_history__progress"]
    assert left == end


@pytest.mark.slow
def test_kill_9_at_random_moments(scene):
    chance = random.Random(0)
    for name in ["run", "run", "resolve", "retract"]:
        trial = scene.trial(name)
        number = chance.choice(scripts_of(trial.statements))
        reached, signal = FORK.Pipe(duplex=False)
        process = Forked(trial.act, at_statement(number, lambda connection, signal=signal: signal.send(True)))
        signal.close()
        reached.recv()
        process.process.join(chance.uniform(0, 0.02))
        process.kill()
        trial.assert_recovers(f"{name}, killed in {trial.moment(number)}")


@pytest.mark.slow
def test_a_change_of_type_reaches_all_of_a_streams_tables_or_none(scene):
    project, run = scene.project, dbt("run", "--select", "readings")
    scene.reset()
    model = (project.folder / "models/readings.sql").read_text()
    retyped = model.replace("select *", "select * replace (cast(value as varchar) as value)")
    project.write("models/readings.sql", retyped.replace("config(", "config(on_schema_change='sync_all_columns', "))
    types = (
        "select distinct data_type from duckdb_columns() where table_name like 'readings%' and column_name = 'value'"
    )

    def fail(number, sql, connection):
        return sql.removesuffix("commit") + FAILING_COMMIT if "set data type" in sql else None

    try:
        with intercepted(fail):
            assert "planned failure" in error_of(lambda: run(project))
        assert stored_state(project) == scene.start
        run(project)
        assert project.sql(f"{types} and schema_name = 'analytics' and table_name <> 'readings_history'") == [
            ("VARCHAR",)
        ]
        assert project.sql("select * from analytics._totals__progress") == []
    finally:
        project.write("models/readings.sql", model)
