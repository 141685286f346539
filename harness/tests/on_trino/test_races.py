"""Two runners of one stream, each in a process of its own."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from support.faults import Forked, Pause
from support.sources import Log
from support.trino import merges_into
from tidemark._errors import TidemarkError

pytestmark = pytest.mark.only_trino


def runner(log, *command):
    log.project.parsed().streams()  # Parses now, for `Forked`.

    def run():
        for message in log.project.dbt(*command or ("run", "--select", log.name), check=False).failures().values():
            raise TidemarkError(message)

    return run


def paused(action, is_wanted):
    pause = Pause(is_wanted)
    process = Forked(action, pause)
    pause.wait()
    return process, pause


def test_of_two_claims_at_once_iceberg_takes_one(project, engine_name):
    if engine_name == "spark":
        pytest.skip("on_spark has this test with Spark's errors")
    project.sql("create table raw.claims (batch bigint)")
    is_free = "not exists (select 1 from raw.claims)"
    claim = project.call(
        "_insert_once", relation="raw.claims", names=["batch"], rows="values 1", condition=is_free, rival="true"
    )
    with ThreadPoolExecutor() as threads:
        errors = [racer.exception() for racer in [threads.submit(project.sql, claim) for _ in range(4)]]
    assert {error.error_name for error in errors if error} <= {"ICEBERG_COMMIT_ERROR"}
    assert project.sql("select batch from raw.claims") == [(1,)]


def test_of_two_runners_with_one_batch_the_later_is_refused(project):
    log = Log(project, "claimed_twice")
    log.add((1, "A", 1, False, 1))
    slow, pause = paused(runner(log), merges_into(f"{log.name}__batches"))
    log.run()
    pause.resume()
    assert "another run has claimed batch 2 first" in slow.error()
    assert (log.count("__journal"), log.count("__batches")) == (1, 2)
    assert not project.sql("show tables from analytics like '_claimed_twice__work%'")


def test_a_runner_that_wakes_late_undoes_nothing(project):
    """No version guard could stop it from bringing back a key that a retraction has removed."""
    log = Log(project, "woken")
    log.add((1, "A", 1, False, 1))
    slow, pause = paused(runner(log), merges_into(log.name))
    log.feed((2, "B", 1, False, 2))
    log.call("retract", batch=log.batch(1))
    pause.resume()
    assert slow.error() is None
    assert (log.live(), log.count("__journal"), len(log.ledger())) == ([("B", 2)], 3, 3)


def test_two_runners_left_to_race(project):
    log = Log(project, "raced", {"cursor": "seq", "version": "version", "batch_size": 2})
    log.run()
    log.add(*((seq, "AB"[seq % 2], seq, False, seq) for seq in range(1, 7)))
    for racer in [Forked(runner(log)) for _ in range(2)]:
        racer.error()
    log.run()
    assert project.sql(f"select seq from {log.table}__journal order by 1") == [(seq,) for seq in range(1, 7)]
    assert (log.live(), log.reconcile()["books"]) == ([("A", 6), ("B", 5)], [])


@pytest.mark.slow
def test_of_two_snapshots_the_later_writes_nothing(project):
    log = Log(project, "snapped")
    body = "{{ tidemark.bitemporal(ref('snapped')) }}"
    project.write("snapshots/beliefs.sql", f"{{% snapshot beliefs %}}{body}{{% endsnapshot %}}")
    log.feed((1, "A", 1, False, 1))
    project.dbt("snapshot")
    log.feed((2, "B", 1, False, 2))
    slow, pause = paused(runner(log, "snapshot"), lambda sql: sql.startswith("merge") and "as news" in sql)
    project.dbt("snapshot")
    pause.resume()
    error = slow.error()
    # dbt-spark counts no rows, so there a snapshot that has come as far as the run would take it is a success.
    assert error is None if project.engine.name == "spark" else "another run has added to it" in error
    assert project.sql("select id from analytics.beliefs order by 1") == [("A",), ("B",)]
