"""Plain tables that are followed by a cursor: by a derived model, and by a derived stream."""

import time
from datetime import date

import pytest

from support.scenarios import attempt, prove, scenario
from support.sources import Log

pytestmark = pytest.mark.trino

DAY = "cast(sold_at as date)"
TOTALS = f"select {DAY} as sold_on, count(*) as sales, sum(amount) as total{{}} from {{}} where {{}} group by 1"


def day(number):
    return date(2026, 1, number)


class Sales:
    """Sales on the first three days, each loaded at a position of its own, and their totals as `model` and `stream`."""

    def __init__(self, project, name, **settings):
        self.project, self.name, self.source, self.settings = project, name, f"raw.{name}", settings
        project.sql(f"create table {self.source} (id integer, sold_at timestamp, amount integer, loaded_at bigint)")
        project.write(f"models/{name}.yml", {"sources": [{"name": name, "schema": "raw", "tables": [{"name": name}]}]})
        self.add((1, 1, 10, 1), (2, 1, 20, 2), (3, 2, 30, 3), (4, 2, 40, 4), (5, 3, 50, 5), (6, 3, 60, 6))
        self.define()

    def define(self, also="", **config):
        source = f"source('{self.name}', '{self.name}')"
        changed = f"{{{{ tidemark.in_changed_groups({source}, {{'sold_on': '{DAY}'}}, cursor='loaded_at') }}}}"
        config = {"materialized": "incremental", "meta": {"tidemark": self.settings}} | config
        self.project.write(
            f"models/{self.name}_model.sql",
            f"{{{{ config({config}) }}}}" + TOTALS.format(also, f"{{{{ {source} }}}}", changed),
        )
        followed = f"{{{{ tidemark.follow({source}, cursor='loaded_at') }}}} as sales"
        query = TOTALS.format(also, followed, "sold_at is not null")
        self.project.stream(f"{self.name}_stream", query, {"mode": "derived"} | self.settings, "sold_on")

    def add(self, *rows):
        for key, sold_on, amount, position in rows:
            sold_at = f"timestamp '{day(sold_on)} 12:00:00'" if sold_on else "null"
            self.project.sql(f"insert into {self.source} values ({key}, {sold_at}, {amount}, {position or 'null'})")

    def change(self, statement):
        self.project.sql(statement.replace("sales", self.source))

    def prove(self):
        yield prove(self, selector=f"{self.name}_*")

    def attempt(self, *flags):
        return (yield attempt(self, *flags, selector=f"{self.name}_*"))

    def totals(self):
        """Those of the model, which the stream must have too."""
        columns = f"select sold_on, sales, total from analytics.{self.name}"
        totals = sorted(self.project.sql(f"{columns}_model"), key=repr)
        assert self.project.live(f"{self.name}_stream", "sold_on, sales, total") == [row for row in totals if row[0]]
        return totals

    def whole(self):
        return sorted(self.project.sql(TOTALS.format("", self.source, "true")), key=repr)

    def run(self, *flags, expected=None):
        """Holds both to the whole query, and gives the model's result line."""
        done = yield from self.attempt(*flags)
        assert done.failures() == {}
        assert self.totals() == (expected or self.whole())
        return done.message(f"{self.name}_model")

    def refusal(self, cause="have been purged from"):
        before, failures = self.totals(), (yield from self.attempt()).failures()
        assert self.totals() == before
        assert [cause in failure for failure in failures.values()] == [True, True]
        return failures[f"{self.name}_model"]


def started(project, name, **settings):
    sales = Sales(project, name, **settings)
    yield from sales.prove()
    yield from sales.run()
    return sales


def started_without_a_key(project, name, *statements):
    sales = Sales(project, name)
    for statement in ("update sales set id = 0", *statements):
        sales.change(statement)
    yield from sales.prove()
    yield from sales.run()
    return sales


def narrow(groups):
    return f"RECOMPUTED {groups} group{'s' * (groups > 1)}; narrow, by its proof"


@scenario
def test_late_rows_are_found_past_the_cursor_at_it_behind_it_and_without_one(project, name):
    sales = yield from started(project, name)
    sales.add((7, 1, 1, 7), (8, 4, 2, 8))
    assert (yield from sales.run()) == narrow(2)
    sales.add((9, 2, 4, 8), (10, 3, 8, 2))
    assert (yield from sales.run()) == narrow(2)
    sales.add((11, 1, 16, None), (12, None, 32, 9))
    assert (yield from sales.run()) == narrow(2)
    batches = len(project.ledger(f"{name}_stream"))
    assert (yield from sales.run()) == "UP TO DATE"
    assert len(project.ledger(f"{name}_stream")) == batches
    assert project.call("_reconciliation_report", name=f"{name}_stream")["ok"]


@scenario
def test_rows_that_change_move_or_vanish_are_found(project, name):
    sales = yield from started(project, name)
    sales.change("update sales set amount = 31 where id = 3")
    assert (yield from sales.run()) == narrow(1)
    sales.change("update sales set sold_at = timestamp '2026-01-03 00:00:00', loaded_at = 7 where id = 1")
    assert (yield from sales.run()) == narrow(2)  # It was the oldest row, but this is no purge.
    sales.change("delete from sales where id in (3, 4)")
    assert (yield from sales.run()) == narrow(1)
    sales.change("alter table sales add column note varchar")
    yield from sales.run()


@scenario
def test_a_purge_changes_nothing_and_what_is_gone_is_never_recomputed(project, name):
    sales = yield from started(project, name)
    kept = sales.whole()[:2]
    sales.change("delete from sales where loaded_at < 4")
    sales.add((7, 3, 1, 7))
    assert (yield from sales.run(expected=[*kept, (day(3), 3, 111)])) == narrow(1) + "; kept 2 purged groups"
    sales.add((8, 2, 1, 8))
    assert 'reaches the group ["2026-01-02"]' in (yield from sales.refusal())
    sales.change("delete from sales where id = 8")
    sales.change("alter table sales add column note varchar")
    yield from sales.run(expected=[*kept, (day(3), 3, 111)])
    sales.define(", 1 as one")
    assert "must recompute everything" in (yield from sales.refusal())
    yield from sales.run("--full-refresh")


@scenario
def test_a_late_row_that_comes_with_the_purge_stops_the_run_until_its_group_is_restored(project, name):
    sales = yield from started(project, name)
    kept = sales.whole()
    sales.change("delete from sales where loaded_at < 3")
    sales.add((7, 1, 1, 7))
    assert 'reaches the group ["2026-01-01"]' in (yield from sales.refusal())
    sales.change("delete from sales where id = 7")
    assert (yield from sales.run(expected=kept)) == "UP TO DATE; kept 1 purged group"
    sales.add((1, 1, 10, 1), (2, 1, 20, 2), (7, 1, 1, 7))
    assert (yield from sales.run()) == narrow(1)


@scenario
def test_the_oldest_row_of_a_table_without_a_key_is_not_counted_twice_when_it_moves(project, name):
    sales = yield from started_without_a_key(project, name)
    sales.change("update sales set sold_at = timestamp '2026-01-03 00:00:00', loaded_at = 7 where amount = 10")
    sales.add((0, 3, 70, 8))
    assert f'--vars \'{{"tidemark_purged": {{"{name}": true}}}}\'' in (yield from sales.refusal("may have moved"))
    sales.change("update sales set loaded_at = 3 where amount = 10")
    yield from sales.refusal("may have moved")
    sales.change("update sales set sold_at = timestamp '2026-01-01 12:00:00', loaded_at = 1 where amount = 10")
    assert (yield from sales.run()) == narrow(1)


@scenario
def test_a_row_that_moves_out_of_a_purged_group_is_not_counted_twice(project, name):
    sales = yield from started(project, name)
    kept = sales.whole()
    sales.change("delete from sales where id = 1")
    yield from sales.run(expected=kept)
    sales.change("update sales set sold_at = timestamp '2026-01-03 00:00:00', loaded_at = 7 where id = 2")
    assert 'reaches the group ["2026-01-01"]' in (yield from sales.refusal())


@scenario
def test_a_delete_that_takes_newer_rows_with_the_oldest_is_no_purge(project, name):
    sales = Sales(project, name)
    sales.add((7, 1, 70, 7))
    yield from sales.prove()
    yield from sales.run()
    sales.change("delete from sales where id in (1, 7)")
    yield from sales.refusal("newer rows have gone with its oldest")
    yield from sales.run("--vars", f"{{tidemark_purged: {{{name}: false}}}}")


@pytest.mark.slow
@scenario
def test_a_column_that_was_ignored_is_filled_once_it_is_allowed(project, name):
    if project.engine.name == "spark":
        pytest.skip("over Thrift, dbt-spark's own on_schema_change fails")
    sales = yield from started(project, name)
    sales.define(", max(id) as last_id")
    yield from sales.prove()
    yield from sales.run()
    sales.define(", max(id) as last_id", on_schema_change="append_new_columns")
    assert "on_schema_change" in (yield from sales.run())
    assert project.live(f"{name}_model", "last_id") == [(2,), (4,), (6,)]


@scenario
def test_the_first_day_of_one_load_is_not_counted_twice_when_it_moves(project, name):
    sales = yield from started_without_a_key(project, name, "update sales set loaded_at = 1")
    sales.change("update sales set sold_at = timestamp '2026-01-05 00:00:00' where amount < 30")
    yield from sales.refusal("may have moved")


@scenario
def test_a_purge_of_a_table_without_a_key_is_no_alarm_though_new_rows_are_like_the_old(project, name):
    sales = yield from started_without_a_key(project, name)
    kept = sales.whole()
    sales.change("delete from sales where loaded_at < 3")
    sales.add((0, 4, 10, 7), *[(0, 5, 1, 8)] * 25, *[(0, 6, 1, 9)] * 25)
    kept += [(day(4), 1, 10), (day(5), 25, 25), (day(6), 25, 25)]
    yield from sales.run(expected=kept)
    sales.change("delete from sales where loaded_at < 8")
    yield from sales.run(expected=kept)
    sales.change("delete from sales where loaded_at < 9")
    sales.add(*[(0, 7, 1, 10)] * 25)
    yield from sales.run(expected=[*kept, (day(7), 25, 25)])


@scenario
def test_a_key_in_any_column_tells_an_update_from_a_purge(project, name):
    sales = yield from started_without_a_key(
        project, name, "alter table sales add column sale_id bigint", "update sales set sale_id = loaded_at"
    )
    moved = "update sales set sold_at = timestamp '2026-01-03 00:00:00', amount = 1, loaded_at = 7 where sale_id = {}"
    sales.change(moved.format(1))
    assert (yield from sales.run()) == narrow(2)
    sales.change("delete from sales where sale_id = 2")
    sales.change(moved.format(3))
    yield from sales.refusal("some of its oldest rows are gone, and others were updated")


@scenario
def test_a_table_that_is_emptied_or_loaded_anew_is_not_taken_for_purged(project, name):
    sales = yield from started(project, name)
    sales.change("delete from sales")
    yield from sales.refusal("emptied or loaded anew")
    sales.add((11, 5, 1, 7), (12, 6, 2, 8))
    yield from sales.refusal("emptied or loaded anew")
    sales.add(*((key, 7, key, 9) for key in range(1, 7)))
    yield from sales.run()


@pytest.mark.slow
@scenario
def test_a_person_can_say_whether_it_was_purged(project, name):
    sales = yield from started_without_a_key(project, name)

    def said(answer):
        return "--vars", f"{{tidemark_purged: {{{name}: {answer}}}}}"

    sales.change("update sales set sold_at = timestamp '2026-01-03 00:00:00', loaded_at = 7 where amount = 10")
    assert "Give true or false" in (yield from sales.attempt(*said("maybe"))).failures()[f"{name}_model"]
    yield from sales.run(*said("false"))
    kept = sales.whole()
    sales.change("delete from sales")
    yield from sales.run(*said("true"), expected=kept)
    sales.add((0, 4, 1, 8))
    yield from sales.run(expected=[*kept, (day(4), 1, 1)])


@scenario
def test_a_new_filter_in_a_view_is_not_taken_for_a_purge(project, name):
    sales, view = Sales(project, name), f"ref('{name}_view')"
    rows = f"select * from {{{{ source('{name}', '{name}') }}}}"
    changed = f"{{{{ tidemark.in_changed_groups({view}, {{'sold_on': '{DAY}'}}, cursor='loaded_at') }}}}"
    project.write(f"models/{name}_view.sql", rows)
    project.write(
        f"models/{name}_viewed.sql",
        "{{ config(materialized='incremental') }}" + TOTALS.format("", f"{{{{ {view} }}}}", changed),
    )
    yield from sales.prove()
    yield from sales.run()
    project.write(f"models/{name}_view.sql", f"{rows} where id > 1")
    assert "--full-refresh" in (yield from sales.attempt()).failures()[f"{name}_viewed"]


@scenario
def test_the_first_days_of_one_load_are_its_oldest_rows(project, name):
    sales = Sales(project, name)
    sales.change("update sales set loaded_at = 1")
    yield from sales.prove()
    yield from sales.run()
    first = sales.whole()[0]
    sales.change("delete from sales where id in (1, 2, 5, 6)")
    yield from sales.run(expected=[first, (day(2), 2, 70)])


@scenario
def test_a_row_that_comes_during_a_run_and_goes_before_the_next_does_not_stay(project, name):
    sales = yield from started(project, name)
    sales.add((7, 2, 1, 7))
    model = project.folder / f"models/{name}_model.sql"
    text = model.read_text()
    arrival = f"insert into {sales.source} values (8, timestamp '2026-01-02 00:00:00', 1000, 8)"
    project.write(model, text + f'{{{{ config(pre_hook="{arrival}") }}}}')
    yield attempt(sales, selector=f"{name}_model")
    assert project.value(f"select max(total) from analytics.{name}_model") == 1071
    project.write(model, text)
    sales.change("delete from sales where id = 8")
    assert (yield from sales.run()) == narrow(1)


@scenario
def test_without_a_proof_every_run_is_whole_and_a_sample_changes_nothing(project, name):
    sales = Sales(project, name)
    yield prove(sales, selector=f"{name}_model")
    sales.define(", 1 as one")
    yield from sales.run()
    sales.add((7, 1, 1, 7))
    assert "whole, since its proof is damaged, or is for other SQL" in (yield from sales.run())
    kept = sales.whole()
    sales.change("delete from sales where loaded_at < 3")
    assert "Run `tidemark prove`" in (yield from sales.refusal())
    yield from sales.run("--empty", expected=kept)


@scenario
def test_a_change_in_another_input_does_not_recompute_purged_rows(project, name):
    sales, labels = Sales(project, name), Log(project, f"{name}_labels")
    labels.add((1, "old", 1, False, 10), (2, "new", 1, False, 60))
    rows = f"""select sales.id, amount, labels.id as label
        from {{{{ tidemark.follow(source('{name}', '{name}'), cursor='loaded_at') }}}} as sales
        left join {{{{ tidemark.follow(ref('{labels.name}')) }}}} as labels on sales.amount = labels.value"""
    project.stream(f"{name}_joined", rows, {"mode": "derived"})
    yield from sales.prove()
    yield from sales.run()

    sales.change("delete from sales where id = 1")
    sales.change("update sales set amount = 51, loaded_at = 7 where id = 5")
    labels.add((3, "new", 2, False, 51))
    assert (yield from sales.attempt()).failures() == {}
    joined = [(1, "old"), (2, None), (3, None), (4, None), (5, "new"), (6, None)]
    assert project.live(f"{name}_joined", "id, label") == joined
    labels.add((4, "old", 2, True, None))
    assert 'reaches the group ["1"]' in (yield from sales.attempt()).failures()[f"{name}_joined"]
    assert project.live(f"{name}_joined", "id, label") == joined


@scenario
def test_two_tables_with_many_groups_of_several_columns(project, name):
    first, second = Sales(project, name), Sales(project, f"{name}_second")
    sources = [f"source('{each.name}', '{each.name}')" for each in (first, second)]
    changed = [
        f"{{{{ tidemark.in_changed_groups({each}, ['sold_at', 'amount'], cursor='loaded_at') }}}}" for each in sources
    ]
    query = """select sold_at, amount, count(*) as sales
        from (select sold_at, amount from {} union all select sold_at, amount from {}) as both_tables
        where {} or {} group by 1, 2"""
    model = query.format(*(f"{{{{ {each} }}}}" for each in sources), *changed)
    project.write(f"models/{name}_both.sql", "{{ config(materialized='incremental') }}" + model)
    yield from first.prove()
    yield from first.run()
    for sold_on in (2, None):
        second.add(*((amount, sold_on, amount, 7) for amount in range(21, 61)))
        first.add((7, 1, 10, 7))
        assert (yield from first.attempt()).message(f"{name}_both") == narrow(41)
        whole = project.sql(query.format(first.source, second.source, "true", "true"))
        assert sorted(project.sql(f"select * from analytics.{name}_both"), key=repr) == sorted(whole, key=repr)


@pytest.mark.not_trino
@scenario
def test_a_large_table_is_read_whole_only_once_in_its_audit(project, name):
    sales = Sales(project, name)
    sales.change(f"""insert into sales
        select n, timestamp '2026-01-04 00:00:00' + n * interval '10 seconds', 1, n
        from {project.engine.series(7, 120_000)} as numbers (n)""")
    yield from sales.prove()
    yield from sales.run()
    sales.add((-1, 2, 1, 120_001), (-2, 3, 1, 119_000))
    assert (yield from sales.run()) == narrow(2)

    # An hour on, the first build's rows are no longer recent.
    for model in ("model", "stream"):
        earlier = """replace(facts, 'next_at": "2', 'next_at": "1')"""
        project.sql(f"update analytics._{name}_{model}__tally set facts = {earlier}")
    sales.change(f"""insert into sales
        select -n, timestamp '2026-02-01 00:00:00' + n * interval '1 day', 1, 120002
        from {project.engine.series(3, 42)} as numbers (n)""")
    assert (yield from sales.run()) == narrow(40)

    unseen = sales.whole()
    sales.change("update sales set amount = 2 where id = 10")
    assert (yield from sales.run(expected=unseen)) == "UP TO DATE"
    sales.settings = {"audit": "1 second"}
    sales.define()
    time.sleep(1)
    yield from sales.run()


@scenario
def test_a_wrong_cursor_is_refused_with_its_cause(project, name):
    Sales(project, name)
    source, stream = f"source('{name}', '{name}')", f"ref('{name}_stream')"
    causes = {
        f"{source}, 'id'": "give in_changed_groups the column that rises",
        f"{source}, 'id', cursor='loded_at'": "no column of that table. Did you mean 'loaded_at'?",
        f"{source}, 'id', cursor=['id', 'loaded_at']": "takes one column as its cursor",
        f"{source}, 'key', cursor='loaded_at'": "by 'key', which is no column",
        f"{stream}, 'sales', cursor='sold_on'": "Remove the cursor",
    }
    for number, arguments in enumerate(causes):
        query = f"select id from {{{{ {source} }}}} where {{{{ tidemark.in_changed_groups({arguments}) }}}}"
        project.write(f"models/{name}_{number}.sql", "{{ config(materialized='incremental') }}" + query)
    failures = (yield attempt(None, selector=f"{name}_*")).failures()
    for number, cause in enumerate(causes.values()):
        assert cause in failures[f"{name}_{number}"]
