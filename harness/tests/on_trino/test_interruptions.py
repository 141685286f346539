"""A runner that dies between two statements. With no transaction, what it leaves is all that it had run."""

import itertools
import re
from collections import Counter

import pytest

from support.sources import Log
from support.trino import dying, merges_into
from tidemark._errors import TidemarkError

pytestmark = pytest.mark.only_trino

FIRST = [(1, "A", 1, False, 1), (2, "B", 2, False, 2), (3, "C", 1, False, 3)]
SECOND = [(4, "A", 2, False, 10), (5, "B", 1, False, 0), (6, "C", 2, True, None), (7, None, 1, False, 0)]
BEFORE, AFTER = [("A", 1), ("B", 2), ("C", 3)], [("A", 10), ("B", 2)]
WRITE = re.compile(r"(create|merge|insert|delete|update|alter|drop)\b")


def after_counting(limits, counts=lambda sql: True):
    """For `dying`: each named model gets through so many of the statements that count."""
    seen = Counter()

    def dies(name, sql):
        seen[name] += bool(counts(sql))
        return name in limits and seen[name] > limits[name]

    return dies


def statements_of(action, name):
    statements = []
    with dying(lambda owner, sql: statements.append(sql) if owner == name else None):
        action()
    return statements


def run_all(project, logs, check=True):
    return project.dbt("run", "--select", *(log.name for log in logs), check=check)


def stored(log):
    """The versions in the journal, and the rows in quarantine."""
    journal = log.project.sql(f"select seq, _tidemark_verdict from {log.table}__journal order by 1, 2")
    return journal, log.project.sql(f"select seq from {log.table}__quarantine order by 1")


def announced(log):
    """How many events a subscriber could be sent now."""
    newest = log.project.value(f"select max(batch) from {log.table}__batches")
    events = log.project.call("_events", stream=log.name, after=0, up_to=newest)
    return log.project.value(f"select count(*) from ({events})")


def loaded(project, names):
    logs = [Log(project, name) for name in names]
    for log in logs:
        log.add(*FIRST)
    run_all(project, logs)
    for log in logs:
        log.add(*SECOND)
    return logs


def interrupt_batches(project, prefix, counts):
    (undisturbed,) = loaded(project, [prefix])
    statements = [sql for sql in statements_of(undisturbed.run, prefix) if counts(sql)]
    logs = loaded(project, [f"{prefix}_{number}" for number in range(1, len(statements))])
    with dying(after_counting({log.name: number for number, log in enumerate(logs, 1)}, counts)):
        assert len(run_all(project, logs, check=False).failures()) == len(logs)

    left = set()
    for log in logs:
        is_closed = log.newest("cursor_to") == "7"
        progress = (stored(log) == stored(undisturbed), log.live() == AFTER, is_closed)
        assert log.live() in (BEFORE, AFTER)
        if progress not in left:
            assert announced(log) == (5 if is_closed else 3)
        left.add(progress)
    # The journal, then the table, and the checkpoint last.
    assert left == {(False, False, False), (True, False, False), (True, True, False), (True, True, True)}

    run_all(project, logs)
    for log in logs:
        assert (stored(log), log.live(), len(log.ledger())) == (stored(undisturbed), AFTER, 2)
        assert log.newest("cursor_to", "rows_applied", "rows_stale", "rows_quarantined") == ("7", 2, 1, 1)
        assert log.tombstones() == [("C",)]


def test_a_batch_interrupted_at_each_step_of_its_commit(project):
    interrupt_batches(project, "commit", lambda sql: sql.startswith("merge") or "BASE TABLE" in sql)


def test_a_first_build_interrupted_as_it_makes_its_tables(project):
    logs = [Log(project, f"first_{number}") for number in range(1, 5)]
    for log in logs:
        log.add(*FIRST)
    with dying(after_counting({log.name: number for number, log in enumerate(logs, 1)}, WRITE.match)):
        assert len(run_all(project, logs, check=False).failures()) == len(logs)
    run_all(project, logs)
    assert [(log.live(), log.count("__journal")) for log in logs] == [(BEFORE, 3)] * len(logs)


@pytest.mark.slow
def test_a_batch_interrupted_after_each_statement(project):
    interrupt_batches(project, "each", lambda sql: True)


def test_an_interrupted_upgrade_loses_no_tombstone(project):
    logs = loaded(project, [f"upgraded_{number}" for number in range(4)])
    run_all(project, logs)
    for log in logs:
        log.store_as_format(2)
    # Before the claim, before the tombstones leave the table, before they arrive, and before the claim is closed.
    steps = re.compile(r"merge|delete").match
    with dying(after_counting({log.name: number for number, log in enumerate(logs)}, steps)):
        assert len(run_all(project, logs, check=False).failures()) == len(logs)

    for log in logs:
        log.add((8, "C", 0, False, 0))
    run_all(project, logs)
    for log in logs:
        assert (log.live(), log.tombstones(), log.newest("rows_stale")) == (AFTER, [("C",)], 1)
        assert [row["outcome"] for row in log.ledger()] == ["published", "published", "upgraded", "published"]


def test_an_interrupted_retraction_is_finished_with_its_hold(project):
    (log,) = loaded(project, ["retracted"])
    log.run()
    with dying(lambda _, sql: merges_into(log.name)(sql)), pytest.raises(TidemarkError):
        log.call("retract", batch=log.batch(2))
    assert log.live() == AFTER

    assert log.run().message(log.name).startswith("HELD retracted")
    assert (log.live(), log.newest("cursor_to"), log.reconcile()["books"]) == (BEFORE, "3", [])


def test_a_claim_is_finished_even_if_the_table_has_gone(project):
    (log,) = loaded(project, ["dropped"])
    with dying(lambda _, sql: merges_into(log.name)(sql)):
        log.error()
    project.sql(f"drop table {log.table}")
    project.sql("create table analytics._dropped__work_20200101_0123abcd_staged as select 1 as leftover")
    log.feed((8, "D", 1, False, 4))
    assert log.live() == [*AFTER, ("D", 4)]
    assert not project.sql("show tables from analytics like '_dropped__work_2020%'")


def test_an_interrupted_snapshot_neither_blocks_nor_doubles(project):
    (log,) = loaded(project, ["believed"])
    body = "{{ tidemark.bitemporal(ref('believed')) }}"
    project.write("snapshots/beliefs.sql", f"{{% snapshot beliefs %}}{body}{{% endsnapshot %}}")
    project.dbt("snapshot")
    log.run()
    for marker in ['merge into "', "__progress"]:  # With dbt's staging table in place; and after the rows are in.
        with dying(lambda _, sql, marker=marker: WRITE.match(sql) and marker in sql):
            assert project.dbt("snapshot", check=False).failures()
    project.dbt("snapshot")
    believed = "select id, version, dbt_valid_to is null from analytics.beliefs where _tidemark_valid_to is null"
    assert sorted(project.sql(believed)) == [
        ("A", 1, False),
        ("A", 2, True),
        ("B", 2, True),
        ("C", 1, False),
        ("C", 2, True),
    ]


@pytest.mark.slow
def test_an_interrupted_load_is_finished_and_not_landed_twice(project, tmp_path):
    for merges in itertools.count(1):
        file = tmp_path / f"{merges}.csv"
        file.write_text("id,value\n1,a\n2,b\nshort\n")
        with dying(after_counting({"tidemark": merges}, lambda sql: sql.startswith("merge"))):
            exit_code = project.tidemark("land", file, "--into", "raw.files", exit_code=None).exit_code
        if exit_code == 0:
            break
        assert project.value("select count(*) from raw.files__loads") <= project.value(
            "select count(*) / 2 from raw.files"
        )
        project.tidemark("land", file, "--into", "raw.files")
    counts = [project.value(f"select count(*) from raw.files{suffix}") for suffix in ("", "__rejects", "__loads")]
    assert (merges, counts) == (5, [10, 5, 5])


def test_an_interrupted_rename_is_finished(project):
    logs = [Log(project, f"old_{number}") for number in (2, 4, 9, 11)]
    for log in logs:
        log.add(*FIRST)
    run_all(project, logs)
    for log in logs:
        log.add(*SECOND)
        renames = {"renamed_from": log.name, "renamed_columns": {"value": "amount"}}
        log.define("seq, id, version, deleted, value as amount", settings=renames)
        old, log.name = log.name, log.name.replace("old", "new")
        (project.folder / f"models/{old}.sql").rename(project.folder / f"models/{log.name}.sql")

    # Before any table has moved, halfway, before any column is renamed, and halfway.
    limits = {log.name: int(log.name.rpartition("_")[2]) for log in logs}
    with dying(after_counting(limits, WRITE.match)):
        assert len(run_all(project, logs, check=False).failures()) == len(logs)
    run_all(project, logs)
    for log in logs:
        assert log.live("id, amount") == AFTER
        assert [row["outcome"] for row in log.ledger()] == ["published", "renamed", "renamed", "published"]


def test_an_interrupted_migration_is_repeated_or_finished(project):
    (log,) = loaded(project, ["rekeyed"])
    log.key = ["site", "id"]
    log.define("*, 1 as site")
    migrate = ("migrate", log.name, "--fill", "site=1", "--by", "asha", "--note", "a second site")
    for is_next in (
        merges_into(log.name),
        lambda sql: sql.startswith("merge") and "'migrated'" in sql and "'claimed'" not in sql,
    ):
        with dying(lambda _, sql, is_next=is_next: is_next(sql)):
            assert "the runner has died" in project.tidemark(*migrate, exit_code=1).output
    log.run()
    assert (log.live(), log.reconcile()["books"]) == (AFTER, [])
    assert [row["outcome"] for row in log.ledger()] == ["published", "migrated", "published"]


def test_an_interrupted_erasure_and_prune_are_finished(project):
    (log,) = loaded(project, ["forgotten"])
    log.run()
    for macro, arguments in {"erase": {"keys": ["B"]}, "prune": {"before": "0 seconds"}}.items():
        journal = f'"{log.name}__journal"'
        with (
            dying(lambda _, sql, journal=journal: WRITE.match(sql) and journal in sql.split("\n")[0]),
            pytest.raises(TidemarkError, match="the runner has died"),
        ):
            log.call(macro, **arguments)
        log.run()
    assert [row["outcome"] for row in log.ledger()] == ["published", "published", "erased", "pruned"]
    assert (stored(log)[0], log.live()) == ([(4, "applied"), (6, "applied")], [("A", 10)])
    assert log.reconcile()["books"] == []
