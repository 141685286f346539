"""Derived models, held equal to a full rebuild after every step."""

import pytest

from support.scenarios import attempt, build, prove, run, scenario
from support.sources import CHANGE_SETTINGS, Log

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
    rebuilt = f"select value - value % 10, count(*), sum(value) from {log.table} group by 1"
    stored = f"select band, members, total from {log.table}_totals"
    assert sorted(log.project.sql(stored), key=repr) == sorted(log.project.sql(rebuilt), key=repr)
    fresh = log.project.sql(f"select band from {log.table}_totals where run not in (select run from {log.source}_runs)")
    log.project.sql(f"insert into {log.source}_runs select run from {log.table}_totals")
    return {band for (band,) in fresh}


@scenario
def test_only_touched_groups_are_recomputed(project, name):
    log = with_totals(Log(project, name))
    log.add((1, "A", 1, False, 11), (2, "B", 1, False, 12), (3, "C", 1, False, 21), (4, "D", 1, False, 31))
    yield prove(log)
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
    yield prove(log)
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
def test_a_filter_that_only_later_runs_have_is_refused(project, name):
    log = Log(project, name)
    later = "CHANGED {% if is_incremental() %} and value > (select max(value) from {{ this }}) {% endif %}"
    derive(log, "counts", COUNTS.replace("CHANGED", later))
    log.add((1, "A", 1, False, 11))
    yield build(log)
    assert "depends on is_incremental()" in (yield attempt(log, selector=f"{name}_counts")).message(f"{name}_counts")
    assert stored(log, "counts") == [(11, 1)]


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


def derive(log, suffix, query, **settings):
    """In `query`, ROWS is the log's live rows, and CHANGED the condition on their value."""
    rows = f"{{{{ tidemark.live(ref('{log.name}')) }}}}"
    changed = f"{{{{ tidemark.in_changed_groups(ref('{log.name}'), 'value') }}}}"
    config = f"{{{{ config(materialized='incremental', meta={{'tidemark': {settings}}}) }}}}"
    log.project.write(
        f"models/{log.name}_{suffix}.sql", config + query.replace("ROWS", rows).replace("CHANGED", changed)
    )


def stored(log, suffix):
    return sorted(log.project.sql(f"select * from {log.table}_{suffix}"), key=repr)


COUNTS = "select value, count(*) as members from ROWS as live where CHANGED group by value"
UNSOUND = {
    "running": "select value, sum(count(*)) over (order by value) as ran from ROWS as r where CHANGED group by value",
    "top": "select value from ROWS as r where CHANGED order by value desc limit 2",
    "grand": "select max(value) as value, count(*) as members from ROWS as r where CHANGED",
    "shifted": "select value from (select value + 1 as value from ROWS as r) as shifted where CHANGED",
}


@scenario
def test_a_query_that_its_groups_do_not_hold_for_is_recomputed_whole(project, name):
    log = Log(project, name)
    for suffix, query in UNSOUND.items():
        derive(log, suffix, query)
    log.add((1, "A", 1, False, 10), (2, "B", 1, False, 20), (3, "C", 1, False, 30))
    yield prove(log)
    yield build(log)
    log.add((4, "C", 2, False, 5))
    done = yield build(log)
    yield build(log, "--empty")
    for suffix, query in UNSOUND.items():
        whole = query.replace("ROWS", log.table).replace("CHANGED", "true")
        assert stored(log, suffix) == sorted(project.sql(whole), key=repr), suffix
        assert done.message(f"{name}_{suffix}").startswith("RECOMPUTED all groups; whole, since ")


@scenario
def test_the_result_line_says_which_way_a_run_went_and_why(project, name):
    log, rates = Log(project, name), Log(project, f"{name}_rates")
    rates.add((1, "rate", 1, False, 2))
    rated = (
        f"select value, rate from ROWS as live cross join (select value as rate from {{{{ {rates._source()} }}}}) as r"
    )
    derive(log, "proved", COUNTS)
    derive(log, "rated", f"{rated} where CHANGED")
    derive(log, "static", f"{rated} where CHANGED", static=[f"{name}_rates.{name}_rates"])
    yield prove(log)
    derive(log, "unproved", COUNTS)
    derive(log, "trusted", COUNTS, trust_on=True)

    def ways(done):
        return [done.message(f"{name}_{suffix}") for suffix in ("proved", "rated", "static", "unproved", "trusted")]

    whole, narrow = "RECOMPUTED all groups; whole, since ", "RECOMPUTED 1 group; narrow, by "
    unproved = whole + "it has no proof. Run `tidemark prove`"
    log.add((1, "A", 1, False, 10))
    assert set(ways((yield build(log)))) == {whole + "it is its first run"}
    log.add((2, "B", 1, False, 20))
    assert ways((yield build(log))) == [*[narrow + "its proof"] * 3, unproved, narrow + "trust_on"]

    project.sql(f"update {rates.source} set value = 3")
    derive(log, "trusted", COUNTS.replace("count(*)", "2 * count(*)"), trust_on=True)
    changed = [whole + f"{name}_rates has changed, and is not followed", whole + "its query has changed"]
    assert ways((yield build(log))) == ["UP TO DATE", changed[0], "UP TO DATE", unproved, changed[1]]
    assert (stored(log, "rated"), stored(log, "trusted")) == ([(10, 3), (20, 3)], [(10, 2), (20, 2)])


@scenario
def test_a_model_of_several_inputs_waits_while_one_is_held(project, name):
    log, other = Log(project, name), Log(project, f"{name}_other", CHANGE_SETTINGS | {"contiguous": True})
    others = f"(select count(*) from {{{{ tidemark.live(ref('{other.name}')) }}}} as other)"
    query = f"select max(value) as value, {others} as others from ROWS as live where CHANGED"
    derive(log, "waits", query)
    derive(log, "goes_on", query, on_hold="go_on")
    log.add((1, "A", 1, False, 10))
    other.add((1, "A", 1, False, 10))
    yield prove(log)
    yield attempt(log, command="build", selector=f"{name}*")

    log.add((2, "B", 1, False, 20))
    other.add((3, "C", 1, False, 30))
    derive(log, "new", query)
    done = yield attempt(log, command="build", selector=f"{name}*")
    assert done.message(f"{name}_waits") == done.message(f"{name}_new") == f"WAITING for the hold on {other.name}"
    assert [stored(log, suffix) for suffix in ("waits", "goes_on", "new")] == [[(10, 1)], [(20, 1)], []]

    other.add((2, "B", 1, False, 20))
    yield attempt(log, command="build", selector=f"{name}*")
    assert [stored(log, suffix) for suffix in ("waits", "goes_on", "new")] == [[(20, 3)]] * 3


@pytest.mark.not_trino
@scenario
def test_a_narrow_run_finds_its_rows_by_indexes(project, name):
    log = Log(project, name, {"cursor": "seq"}, {"seq": "bigint", "id": "bigint", "at": "timestamp"})
    day, series = 'cast("at" as date)', project.engine.series(1, 40_000)
    project.sql(
        f"insert into {log.source} select n, n, date '2000-01-01' + n * interval '3 hours' from {series} as s (n)"
    )
    changed = f"{{{{ tidemark.in_changed_groups(ref('{name}'), {{'sold_on': '{day}'}}) }}}}"
    query = f"select {day} as sold_on, count(*) as sales from ROWS as live where {changed} group by 1"
    derive(log, "daily", query)
    yield prove(log)
    yield build(log)

    model, is_postgres = project.folder / f"models/{name}_daily.sql", project.engine.name == "postgres"
    if is_postgres:
        scanned = f"""create table raw.{name}_scans as
            select sum(seq_tup_read) as rows_read from pg_stat_xact_user_tables
            where schemaname = 'analytics' and relname in ('{name}', '{name}_daily')"""
        project.sql("analyze")
        project.write(model, model.read_text() + f"{{{{ config(post_hook={scanned!r}) }}}}")
    log.add((40_001, 1, "2000-01-02 00:00:00"))
    assert (yield build(log)).message(f"{name}_daily") == "RECOMPUTED 2 groups; narrow, by its proof"
    assert [sales for _, sales in project.sql(f"select * from {log.table}_daily order by 1 limit 3")] == [6, 9, 8]
    if is_postgres:
        assert project.value(f"select rows_read from raw.{name}_scans") == 0
        assert project.value(f"select count(*) from pg_indexes where tablename in ('{name}', '{name}_daily')") == 3

    # No such index is possible on a zoned time.
    log.define('seq, id, cast("at" as timestamp with time zone) as "at"', on_schema_change="sync_all_columns")
    derive(log, "daily", query)
    yield build(log)
    assert project.value(f"select sum(sales) from {log.table}_daily") == 40_000
