"""Derived models, held equal to a full rebuild after every step."""

import pytest

from support.scenarios import attempt, build, run, scenario
from support.sources import Log

pytestmark = pytest.mark.trino


def with_totals(log, where=None):
    groups = where or f"{{{{ tidemark.in_changed_groups(ref('{log.name}'), {{'band': 'value - value % 10'}}) }}}}"
    log.project.write(
        f"models/{log.name}_totals.sql",
        f"""{{{{ config(materialized='incremental') }}}}
        select value - value % 10 as band, count(*) as members, sum(value) as total, '{{{{ invocation_id }}}}' as run
        from {{{{ tidemark.active(ref('{log.name}')) }}}} as live
        where {groups}
        group by 1""",
    )
    return log


def recomputed(log):
    """Builds, checks the totals against a full rebuild, and gives the groups that this run wrote."""
    log.project.sql(
        f"create schema if not exists analytics; create table if not exists {log.source}_runs (run varchar)"
    )
    yield build(log)
    rebuilt = f"select value - value % 10, count(*), sum(value) from {log.table} where not _tidemark_deleted group by 1"
    stored = f"select band, members, total from {log.table}_totals"
    assert sorted(log.project.sql(stored), key=repr) == sorted(log.project.sql(rebuilt), key=repr)
    fresh = log.project.sql(f"select band from {log.table}_totals where run not in (select run from {log.source}_runs)")
    log.project.sql(f"insert into {log.source}_runs select run from {log.table}_totals")
    return {band for (band,) in fresh}


@scenario
def test_only_touched_groups_are_recomputed(project, name):
    log = with_totals(Log(project, name))
    log.add((1, "A", 1, False, 11), (2, "B", 1, False, 12), (3, "C", 1, False, 21), (4, "D", 1, False, 31))
    assert (yield from recomputed(log)) == {10, 20, 30}
    log.add((5, "A", 2, False, 22))
    assert (yield from recomputed(log)) == {10, 20}
    log.add((6, "D", 2, True, None), (7, "E", 1, False, None))
    assert (yield from recomputed(log)) == {None}
    log.add((8, "E", 2, False, 13))
    assert (yield from recomputed(log)) == {10}
    assert (yield from recomputed(log)) == set()


@scenario
def test_groups_follow_retraction_resync_and_reset(project, name):
    log = with_totals(Log(project, name))
    log.add((1, "A", 1, False, 11), (2, "B", 1, False, 31))
    yield from recomputed(log)
    log.add((3, "A", 2, False, 21))
    yield from recomputed(log)
    log.call("retract", batch=log.batch(2))
    assert (yield from recomputed(log)) == {10}
    project.sql(f"create table {log.source}_copy as select 'C' as id, 1 as version, 41 as value")
    log.call("resync", relation=f"{log.source}_copy", position=3)
    assert (yield from recomputed(log)) == {40}
    log.call("reset")
    assert (yield from recomputed(log)) == {20, 30}


@pytest.mark.not_trino
@scenario
def test_progress_commits_with_the_data_and_shows_in_status(project, name):
    log = with_totals(Log(project, name))
    log.add((1, "A", 1, False, 11))
    yield build(log, "--empty")
    yield from recomputed(log)
    for row in [(2, "A", 2, False, 21), (3, "B", 1, False, 31)]:
        log.add(row)
        yield run(log)
    yield build(log, "--empty")
    behind = [{"name": f"{name}_totals", "kind": "incremental", "batch": 1, "batches_behind": 2}]
    assert log.status()["followers"] == behind

    model = project.folder / f"models/{name}_totals.sql"
    working = model.read_text()
    project.write(model, working + "{{ config(post_hook='select * from no_such_table') }}")
    assert (yield attempt(log, selector=f"{name}_totals")).failures()
    assert (log.status()["followers"], project.sql(f"select band from {log.table}_totals")) == (behind, [(10,)])
    project.write(model, working)
    assert (yield from recomputed(log)) == {20, 30}
    assert log.status()["followers"][0]["batches_behind"] == 0


@pytest.mark.not_trino
@scenario
def test_macro_inside_is_incremental_is_refused(project, name):
    macro = f"{{{{ tidemark.in_changed_groups(ref('{name}'), 'value') }}}}"
    log = with_totals(Log(project, name), where=f"true {{% if is_incremental() %}} and {macro} {{% endif %}}")
    yield build(log)
    assert "must not stand inside" in (yield attempt(log, selector=f"{name}_totals")).message(f"{name}_totals")


@scenario
def test_progress_counts_only_for_the_inputs_of_the_last_run(project, name):
    first, second = Log(project, name), Log(project, f"{name}_second")
    first.add((1, "A", 1, False, 11))
    second.add((1, "A", 1, False, 22))
    yield run(second)
    for followed, totals in [(first, [(10, 11)]), (second, [(20, 22)]), (first, [(10, 11)])]:
        text = (project.folder / f"models/{with_totals(first).name}_totals.sql").read_text()
        project.write(f"models/{name}_totals.sql", text.replace(f"'{name}'", f"'{followed.name}'"))
        yield build(followed)
        assert project.sql(f"select band, total from {first.table}_totals") == totals
