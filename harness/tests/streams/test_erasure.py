"""Erasure: a marker is planted in a key and in values, and must then be found nowhere."""

import json
import re
from datetime import date
from hashlib import md5

import pytest

from support.environments import add_target, keep_state, on_target
from support.operations import write_snapshot
from support.scenarios import Step, attempt, build, prove, run, scenario
from support.sources import CHANGE_SETTINGS, SIGNED, Extracts, Log
from support.subscribers import SECRET, held, running_webhook
from tidemark._errors import TidemarkError

pytestmark = [pytest.mark.trino, pytest.mark.slow]

MARKER = "zq7marker"
KEY, EMAIL = f"o'{MARKER}{{{{1}}}}", f"{MARKER}@example.org"
PEOPLE = {"seq": "bigint", "id": "varchar", "version": "integer", "deleted": "boolean"}
PEOPLE |= {"email": "varchar", "town": "varchar"}
ORDERS = {"seq": "bigint", "id": "integer", "person": "varchar", "amount": "integer"}
STAFF = {"seq": "bigint", "id": "integer", "version": "integer", "deleted": "boolean", "email": "varchar"}
STAFF |= {"born": "date", "region": "varchar", "salary": "integer"}
SIGNATURE = ("--by", SIGNED["by"], "--note", SIGNED["note"])


def stored(project, name, schema="analytics"):
    """The rows of each of the scenario's tables."""
    tables = project.sql(
        f"select table_name from information_schema.tables where table_schema = '{schema}' "
        f"and (table_name like '%{name}%' or table_name = 'tidemark_receipts')"
    )
    return {table: sorted(project.sql(f'select * from {schema}."{table}"'), key=repr) for (table,) in tables}


def marked(project, name, schema="analytics"):
    return sorted(table for table, rows in stored(project, name, schema).items() if MARKER in repr(rows).lower())


def assert_books_balance(project, *streams):
    for stream in streams:
        report = project.call("_reconciliation_report", name=stream)
        assert report["ok"], report


def derive(project, name, key, query, settings=None, **config):
    query = query.replace("<", "{{ tidemark.follow(").replace(">", ") }}")
    project.stream(name, query, {"mode": "derived"} | (settings or {}), key, **config)


def hashed(project, text):
    return f"lower(to_hex(md5(to_utf8({text}))))" if project.engine.name == "trino" else f"md5({text})"


class Staff(Log):
    """Ann is the one to forget. Each of her values is hers alone, in the whole warehouse."""

    def __init__(self, project, name, **settings):
        self.prefix, number = name, int(name[1:])
        super().__init__(project, f"{name}_staff", CHANGE_SETTINGS | settings, STAFF)
        self.follow = f"<ref('{self.name}')> as staff"
        self.id, self.pay, self.email = 7_310_100 + number, 9_140_300 + number, f"ann{number}x@example.org"
        self.born = date(1931, 3, 1 + number)
        self.ann(1, "east")
        self.other(2, 2, 1, "east", 50)
        self.other(3, 3, 1, "west", 60)

    def ann(self, seq, region):
        self.add((seq, self.id, seq, False, self.email, self.born, region, self.pay))

    def other(self, seq, id, version, region, salary):
        self.add((seq, id, version, False, f"{id}@example.org", date(2001, 1, id), region, salary))

    def derive(self, model, key, query, settings=None, **config):
        derive(self.project, f"{self.prefix}_{model}", key, query, settings, **config)

    def build(self, proved=False):
        if proved:
            yield prove(self)
        assert (yield attempt(self, command="build", selector=f"{self.prefix}_*")).failures() == {}

    def journal(self, model, columns):
        return sorted(self.project.sql(f"select {columns} from analytics.{self.prefix}_{model}__journal"))

    def erase(self, **arguments):
        return self.call("erase", keys=[self.id], **arguments)

    def left(self, **arguments):
        """By table, what an erasure says is still to do."""
        asked = {"keys": [self.id], "where": None, "readmit": False, "dry_run": False, "drop_history": False}
        lines = self.call("_erase_or_readmit", **asked | arguments)["left"]
        return dict(line.removeprefix(f"analytics.{self.prefix}_").split(": ") for line in lines)

    def refusal(self):
        before = stored(self.project, self.prefix)
        with pytest.raises(TidemarkError, match="all their history would go") as refused:
            self.erase()
        assert stored(self.project, self.prefix) == before
        return str(refused.value)

    def found_in(self):
        """The tables, of all but the sources, that have a value of hers."""
        values = [self.id, self.pay, self.email, md5(self.email.encode()).hexdigest(), repr(self.born)]
        hers = re.compile(rf"\b({'|'.join(re.escape(str(value)) for value in values)})(?!\w)")
        tables = self.project.sql(
            "select table_schema, table_name from information_schema.tables where table_type = 'BASE TABLE' "
            f"and table_schema not in ('raw', 'information_schema', 'pg_catalog') and table_name like '%{self.prefix}%'"
        )
        return sorted(
            f"{schema}.{table}"
            for schema, table in tables
            if hers.search(repr(self.project.sql(f'select * from {schema}."{table}"')))
        )


@scenario
def test_a_marker_is_gone_from_everything_and_does_not_come_back(project, name):
    checked = {"checks": {"has_town": "town is not null"}, "gates": {"max_delete_ratio": 0.5}}
    people = Log(project, f"{name}_people", CHANGE_SETTINGS | checked, PEOPLE)
    orders = Log(project, f"{name}_orders", {"cursor": "seq"}, ORDERS)
    joined, towns = f"{name}_joined", f"{name}_towns"
    derive(
        project,
        joined,
        "id",
        f"""select o.id, o.buyer, o.amount, p.email, p.town
        from (select id, cast(length(person) as integer) as buyer, amount
            from <ref('{orders.name}'), on='id'> as o) as o
        left join <ref('{people.name}'), on={{'buyer': 'length(id)'}}> as p on o.buyer = length(p.id)""",
    )
    derive(
        project,
        towns,
        "area",
        f"""select coalesce(town, '') as area, town, max(email) as contact, count(*) as orders
        from <ref('{joined}'), on='town'> as j group by town""",
    )
    for stream in (people.name, joined):
        write_snapshot(project, stream)
    project.write(
        f"models/{name}_plain.sql", f"{{{{ config(materialized='table') }}}} select 1 as n -- {{{{ ref('{towns}') }}}}"
    )

    def build_all(*flags):
        assert (yield attempt(people, *flags, command="build", selector=f"{name}_*")).failures() == {}

    def deliver(answer):
        webhook.answer = answer
        project.tidemark("deliver", people.name, "--name", "crm", "--to", webhook.url, "--attempts", 1, exit_code=None)

    def others():
        return {
            table: sorted((row for row in rows if MARKER not in repr(row)), key=repr)
            for table, rows in stored(project, name).items()
            if not table.endswith("__batches") and table.startswith((people.name, f"{joined}_history"))
        }

    orders.add((1, 1, "x" * len(KEY), 10), (2, 2, "bo", 5), (3, 3, "cyd", 7))
    people.add((1, KEY, 1, False, EMAIL, "Ely"), (2, "bo", 1, False, "bo@example.org", "Ely"))
    people.add((3, "cyd", 1, False, "cyd@example.org", "Rye"))
    yield prove(people)
    yield from build_all()
    people.call("reset")
    yield from build_all()
    people.add((4, KEY, 2, False, f"new-{EMAIL}", "Ely"), (5, KEY, 2, False, f"other-{EMAIL}", "Ely"))
    people.add((6, KEY, 3, False, EMAIL, None), (7, None, 1, False, EMAIL, "Ely"))
    people.add((8, "bo", 2, False, "bo@example.com", "Ely"))
    yield from build_all()
    people.add((9, "bo", 3, True, None, None), (10, "cyd", 2, True, None, None), (11, KEY, 4, False, EMAIL, "Ely"))
    yield run(people)
    assert people.status()["state"] == "held"

    with running_webhook() as webhook, pytest.MonkeyPatch.context() as patch:
        patch.setenv("TIDEMARK_WEBHOOK_SECRET", SECRET)
        deliver(lambda event: 422 if MARKER in event["subject"] else 204)
        assert len(marked(project, name)) >= 12
        before = others()

        where = ("--where", f"email like '%{MARKER}%'")
        dry = project.report("erase", people.name, *where, *SIGNATURE, "--dry-run")
        assert len(marked(project, name)) >= 12
        done = project.report("erase", people.name, *where, *SIGNATURE, exit_code=1)
        assert (done["keys"], done["removed"]) == (1, dry["removed"])
        assert f"the source raw.{people.name}" in done["not_reached"]
        assert done["left"] == dry["left"] == [f"analytics.{name}_plain: run `dbt run --select {name}_plain`"]
        assert MARKER not in json.dumps(done)
        assert marked(project, name) == [f"_{people.name}__erasures"]
        assert people.status()["subscribers"][0]["waiting_events"] == 1
        deliver(lambda event: 204)
        assert (webhook.events[-1]["type"], webhook.events[-1]["data"]["key"]) == ("tidemark.erased", {"id": KEY})
        assert held(webhook.events, ["id"]) == [("bo",), ("cyd",)]

    assert marked(project, name) == []
    after = others()
    assert {table: after[table] for table in before if "subscribers" not in table} == {
        table: rows for table, rows in before.items() if "subscribers" not in table
    }
    assert project.live(joined, "id, email") == [(1, None), (2, "bo@example.com"), (3, "cyd@example.org")]
    assert project.live(towns, "area, orders") == [("", 1), ("Ely", 1), ("Rye", 1)]
    assert people.newest("outcome", "explanation", "decided_by") == ("erased", "1 key", "on-call")

    people.drop("id is null")
    people.call("resolve", decision="accept")
    people.add((12, KEY, 9, False, EMAIL, "Ely"), (13, KEY, 10, False, EMAIL, None))
    yield from build_all()
    assert people.newest("rows_read", "rows_duplicate", "rows_erased") == (2, 2, 2)
    assert people.call("erase", where=where[1])["left"] == []
    yield from build_all("--full-refresh")
    assert_books_balance(project, people.name, joined, towns)
    project.sql(f"create table raw.{name}_copy as select * from {people.source} where seq in (8, 12)")
    people.call("backfill", relation=f"raw.{name}_copy", id="again")
    people.call("resync", relation=f"raw.{name}_copy", position=13)
    yield from build_all()
    assert (marked(project, name), people.live("id")) == ([], [("bo",)])


@scenario
def test_a_log_that_ends_in_an_erased_row_has_not_started_over(project, name):
    log = Log(project, name)
    log.add((1, "a", 1, False, 1), (2, "b", 1, False, 2))
    yield run(log)
    for keys, complaint in [(["b", "c"], 'never read the key "c"'), ([["b", "c"]], "one value for each column")]:
        with pytest.raises(TidemarkError, match=complaint):
            log.call("erase", keys=keys)
    with pytest.raises(TidemarkError, match="no stored row meets"):
        log.call("erase", where="value = 3")
    with pytest.raises(TidemarkError, match="not true or false"):
        log.call("erase", where="1042")
    output = project.tidemark("erase", name, "--where", "id = 'a') or (id = 'b'", *SIGNATURE, exit_code=1).output
    assert "--where cannot be evaluated" in output
    assert "on these columns: seq, id, version, deleted, value." in output
    with pytest.raises(TidemarkError, match='has not erased the key "b"'):
        log.call("erase", keys=["b"], readmit=True)
    assert len(log.ledger()) == 1
    log.call("erase", keys="b")
    assert log.call("erase", keys="b")["summary"].startswith("UNCHANGED")
    assert (yield run(log)).message(name).startswith("UP TO DATE")
    log.call("erase", keys=["b"], readmit=True)
    assert (yield run(log)).message(name).startswith("UP TO DATE")
    log.add((3, "b", 2, False, 3))
    yield run(log)
    assert log.live() == [("a", 1), ("b", 3)]
    assert_books_balance(project, name)


@scenario
def test_an_extract_keeps_the_key_out_across_a_hold_and_a_reset(project, name):
    copies = Extracts(project, name, shape="overwritten")
    copies.add({"1-40": "a"})
    yield run(copies)
    assert copies.call("erase", keys=list(range(1, 31)))["keys"] == 30
    assert (yield run(copies)).message(name).startswith("UP TO DATE")
    assert_books_balance(project, name)
    copies.add({"1-32": "b"})
    assert (yield run(copies)).message(name).startswith("HELD truncated: 2 keys against 10")
    assert copies.count("__quarantine") == 2
    copies.call("resolve", decision="accept")
    assert_books_balance(project, name)
    copies.call("reset")
    yield run(copies)
    assert copies.counts() == {"b": 2}
    copies.call("erase", keys=[1], readmit=True)
    yield run(copies)
    assert copies.live("id") == [(1,), (31,), (32,)]


@scenario
def test_events_in_a_queue_and_totals_by_group_lose_the_key(project, name):
    log = Log(project, name, key=["id", "version"], settings={"cursor": "seq"})
    project.write(
        f"models/{name}_totals.sql",
        f"""{{{{ config(materialized='incremental') }}}}
        select id, sum(value) as total from {{{{ tidemark.live(ref('{name}')) }}}} as live
        where {{{{ tidemark.in_changed_groups(ref('{name}'), 'id') }}}} group by id""",
    )
    log.add((1, "a", 1, False, 1), (2, "b", 1, False, 2), (3, MARKER, 1, False, 3), (4, "zz", 1, False, 4))
    log.add((5, "zzz", 1, False, 5))
    yield build(log)
    with running_webhook() as webhook, pytest.MonkeyPatch.context() as patch:
        patch.setenv("TIDEMARK_WEBHOOK_SECRET", SECRET)
        deliver = ("deliver", name, "--name", "crm", "--to", webhook.url, "--attempts", 1)
        webhook.answer = lambda event: 401 if webhook.events else 204
        project.tidemark(*deliver, exit_code=1)
        keys = project.folder / "keys.txt"
        keys.write_text("\n")
        assert "has no keys" in project.tidemark("erase", name, "--keys-from", keys, *SIGNATURE, exit_code=1).output
        keys.write_text('["zzz", 1]\r\n', encoding="utf-16")
        output = project.tidemark("erase", name, json.dumps([MARKER, 1]), "--keys-from", keys, *SIGNATURE).output
        assert output.startswith(f"{name}: ERASED 2 keys.\n")
        webhook.answer = lambda event: 204
        project.tidemark(*deliver)
    assert [(event["type"][9:], event["data"]["key"]["id"]) for event in webhook.events] == [
        *[("upsert", key) for key in ("a", "b", "zz")],
        *[("erased", key) for key in (MARKER, "zzz")],
    ]
    assert marked(project, name) == []


@scenario
def test_a_proof_takes_only_her_rows_from_a_rank_and_a_top_ten_though_an_input_is_held(project, name):
    staff = Staff(project, name, gates={"max_delete_ratio": 0.4})
    rank = "rank() over (partition by region order by salary desc) as place"
    stamp, secret = "'{{ run_started_at }}' as ran", hashed(project, "email")
    staff.derive("ranked", "id", f"select id, born, salary, {rank}, {stamp} from {staff.follow}")
    staff.derive("top", "id", f"select id, {secret} as secret from {staff.follow} order by salary desc limit 10")
    yield from staff.build(proved=True)
    staff.other(4, 3, 2, "west", 61)
    yield from staff.build()
    staff.add((5, 2, 2, True, None, None, None, None), (6, 3, 3, True, None, None, None, None))
    yield from staff.build()
    assert (staff.status()["state"], len(staff.found_in())) == ("held", 6)

    assert staff.erase()["left"] == []
    assert staff.found_in() == []
    assert staff.journal("ranked", "id, salary, place") == [(2, 50, 1), (2, 50, 2), (3, 60, 1), (3, 61, 1)]
    assert project.live(f"{name}_top", "id") == [(2,), (3,)]
    assert staff.erase()["summary"].startswith("UNCHANGED")


@scenario
def test_totals_lose_their_history_only_where_she_was_ever_alone(project, name):
    staff = Staff(project, name)
    totals = f"select region, count(*) as people, sum(salary) as paid from {staff.follow}"
    staff.derive("totals", "region", f"{totals} group by region")
    staff.derive("filtered", "region", f"{totals} where salary != 50 group by region")
    staff.derive("most", "region", f"select region, max(salary) as paid from {staff.follow} group by region")
    yield from staff.build(proved=True)
    staff.other(4, 2, 2, "east", 51)
    staff.other(5, 3, 2, "west", 61)
    yield from staff.build()
    staff.ann(6, "north")
    yield from staff.build()
    staff.other(7, 4, 1, "north", 70)
    yield from staff.build()

    assert f"the earlier totals of {name}_totals" in staff.erase()["summary"]
    assert staff.found_in() == []
    present, west = [("east", 51), ("north", 70)], [("west", 60), ("west", 61)]
    assert staff.journal("filtered", "region, paid") == staff.journal("most", "region, paid") == present + west
    shared = [("east", staff.pay + 50), ("east", staff.pay + 51)]
    assert staff.journal("totals", "region, paid") == sorted(present + west + shared)


@scenario
def test_where_nothing_narrows_it_history_goes_only_when_asked(project, name):
    staff = Staff(project, name)
    secret = hashed(project, "email")
    staff.derive("top", "secret", f"select {secret} as secret from {staff.follow} order by salary desc limit 10")
    staff.derive("below", "secret", f"select secret from <ref('{name}_top')> as top")
    project.write(f"models/{name}_view.sql", f"select id, born from {{{{ tidemark.live(ref('{staff.name}')) }}}} as s")
    staff.derive("viewed", "id", f"select id, born from {{{{ ref('{name}_view') }}}}")
    staff.derive("plain", "id", f"select id, born from {{{{ ref('{staff.name}') }}}}")
    yield prove(staff)
    staff.derive("unproved", "id", f"select id, born from {staff.follow}")
    write_snapshot(project, f"{name}_viewed")
    yield from staff.build()

    said = staff.refusal()
    for model, cause in {
        "top": "its columns do not tell",
        "below": f"it reads {name}_top",
        "viewed": f"it reads {staff.name} by way of another model",
        "plain": f"it reads {staff.name} by a plain ref()",
        "unproved": "it has no proof. Run `tidemark prove`",
    }.items():
        assert f"- {name}_{model}, since {cause}" in said
        assert f"3 rows from analytics.{name}_{model}__journal" in said
    project.tidemark("erase", staff.name, staff.id, "--drop-history", *SIGNATURE)
    assert staff.found_in() == []
    assert [len(project.live(f"{name}_{model}", "1")) for model in ("top", "below", "viewed", "plain")] == [2] * 4
    assert_books_balance(project, f"{name}_top", f"{name}_below", f"{name}_unproved")
    assert staff.erase()["summary"].startswith("UNCHANGED")


@scenario
def test_a_mart_whose_join_was_removed_loses_what_it_had(project, name):
    staff, sales = Staff(project, name), Log(project, f"{name}_sales")
    sold = f"<ref('{sales.name}')> as sales"
    staff.derive("born", "id", f"select id, born, region from {staff.follow}")
    joined = f"select sales.id, born from {sold} join <ref('{name}_born')> as b on b.region = sales.id and b.id != 2"
    staff.derive("mart", "id", joined)
    staff.derive("edited", "id", f"select id, region, email from {staff.follow}")
    sales.add((1, "east", 1, False, 1))
    yield from staff.build()
    staff.derive("mart", "id", f"select id, value from {sold}")
    staff.derive("edited", "id", f"select id, region from {staff.follow}")
    (project.folder / f"models/{name}_born.sql").unlink()
    for table in stored(project, f"{name}_born").keys() - {"tidemark_receipts"}:
        project.sql(f'drop table analytics."{table}"')
    with pytest.raises(TidemarkError, match=f"the derived stream {name}_(mart|edited) has not run since"):
        staff.erase()
    yield from staff.build(proved=True)

    said = staff.refusal()
    assert all(f"{name}_{model}, since it has versions from an earlier query" in said for model in ("mart", "edited"))
    staff.erase(drop_history=True)
    assert (staff.found_in(), project.live(f"{name}_mart", "id, value")) == ([], [("east", 1)])
    removed = staff.call("erase", keys=[2])["removed"]
    assert (f"analytics.{name}_mart" in removed, removed[f"analytics.{name}_edited__journal"]) == (False, 1)


@pytest.mark.slow
@scenario
def test_pruned_versions_matter_unless_a_stream_is_reached_by_key(project, name):
    staff = Staff(project, name)
    staff.derive("copy", "id", f"select id, born from {staff.follow}")
    staff.derive("eldest", "region", f"select region, min(born) as born from {staff.follow} group by region")
    yield from staff.build(proved=True)
    staff.ann(4, "west")
    yield from staff.build()
    staff.call("prune", before="0 seconds")
    said = staff.refusal()
    assert (f"{name}_eldest, since versions of {staff.name}" in said, f"{name}_copy" in said) == (True, False)
    staff.erase(drop_history=True)
    assert staff.found_in() == []


@scenario
def test_what_cannot_be_cleared_is_named_until_it_is(project, name):
    staff = Staff(project, name)
    query = f"select id, born from {staff.follow}"
    staff.derive("off", "id", query)
    write_snapshot(project, f"{name}_off")
    yield from staff.build(proved=True)
    staff.derive("off", "id", query, enabled=False)
    project.write(f"snapshots/{name}_off_history.sql", "")

    done = project.report("erase", staff.name, staff.id, *SIGNATURE, exit_code=1)
    named = [f"analytics.{name}_off__journal", f"analytics.{name}_off_history"]
    assert [line.partition(":")[0] for line in done["left"]] == named
    assert staff.found_in() == sorted([*named, f"analytics.{name}_off"])
    with pytest.raises(TidemarkError, match=f"may still have them:\\s+{named[0]}: no model builds it"):
        staff.erase()

    staff.derive("off", "id", query)
    assert f"{name}_off, since it missed the erasure of" in staff.refusal()
    with pytest.raises(TidemarkError, match=f"may still have them:\\s+{named[1]}"):
        staff.erase(drop_history=True)
    project.sql(f"drop table {named[1]}")
    assert (staff.erase()["left"], staff.found_in()) == ([], [])


@scenario
def test_plain_tables_and_snapshots_are_named_until_they_are_rebuilt_or_cleared(project, name):
    staff = Staff(project, name)
    settings = "unique_key='id', strategy='check', check_cols='all', target_schema='analytics', file_format='iceberg'"
    snapshot = f"{{{{ config({settings}) }}}}"

    def copy(model, kind, of):
        rows = f"select id, born from {{{{ ref('{name}_{of}') }}}}"
        project.write(f"models/{name}_{model}.sql", f"{{{{ config(materialized='{kind}') }}}} {rows}")
        return rows

    rows = copy("table", "table", "staff")
    copy("added", "incremental", "staff")
    copy("below", "table", "added")
    project.write(f"snapshots/{name}_past.sql", f"{{% snapshot {name}_past %}}{snapshot}{rows}{{% endsnapshot %}}")
    yield from staff.build()
    assert staff.left() == {
        "added": f"run `dbt run --full-refresh --select {name}_added`",
        "below": f"after {name}_added, run `dbt run --select {name}_below`",
        "past": f"drop it, or delete the rows and repeat this with --cleared analytics.{name}_past",
        "table": f"run `dbt run --select {name}_table`",
    }

    copy("new", "table", "added")
    yield from staff.build()
    named = ["added", "below", "new", "past"]
    assert (list(staff.left()), staff.found_in()) == (named, [f"analytics.{name}_{model}" for model in named])
    yield Step(("build", "--full-refresh"), f"{name}_added {name}_below")
    assert list(staff.left()) == ["new", "past"]

    project.sql(f"drop table analytics.{name}_new")
    project.sql(f"delete from analytics.{name}_past where id = {staff.id}")
    with pytest.raises(TidemarkError, match=f"no erasure has named. Did you mean 'analytics.{name}_past'"):
        staff.erase(cleared=f"{name}_past")
    project.tidemark("erase", staff.name, staff.id, "--cleared", f"analytics.{name}_past", *SIGNATURE)
    assert (staff.left(), staff.found_in()) == ({}, [])
    assert list(staff.left(keys=[2])) == ["added", "below", "past", "table"]


@pytest.mark.slow
@scenario
def test_streams_below_a_plain_table_are_named_until_they_are_cleared(project, name):
    staff = Staff(project, name)
    rows = f"select id, born from {{{{ tidemark.live(ref('{staff.name}')) }}}} as s"
    project.write(f"models/{name}_table.sql", f"{{{{ config(materialized='table') }}}} {rows}")
    staff.derive("derived", "id", f"select * from {{{{ ref('{name}_table') }}}}")
    project.stream(f"{name}_own", rows, {"mode": "extracts"})
    yield from staff.build()
    assert f"{name}_derived, since it reads {name}_table" in staff.refusal()
    left = staff.left(drop_history=True)
    assert (left["own"], left["derived"]) == ("erase there too", f"after {name}_table, repeat this with --drop-history")
    project.call("erase", stream=f"{name}_own", keys=[staff.id], **SIGNED)
    assert list(staff.left(drop_history=True)) == ["derived", "table"]
    yield from staff.build()
    assert staff.left() == {"derived": "repeat this with --drop-history"}
    assert (staff.left(drop_history=True), staff.found_in()) == ({}, [])


@pytest.mark.slow
@scenario
def test_a_join_with_a_table_that_is_followed_by_a_cursor_is_recomputed_unless_that_was_purged(project, name):
    staff, visits = Staff(project, name), Log(project, f"{name}_visits", columns={"seq": "bigint", "id": "integer"})
    (project.folder / f"models/{visits.name}.sql").unlink()
    visited = f"<source('{visits.name}', '{visits.name}'), cursor='seq'> as visits"
    staff.derive("seen", "seq", f"select visits.seq, staff.id, born from {visited} join {staff.follow} using (id)")
    visits.add((1, 2), (2, staff.id), (3, 3), (4, 3))
    yield from staff.build(proved=True)
    staff.erase()
    assert (staff.found_in(), project.live(f"{name}_seen", "seq")) == ([], [(1,), (3,), (4,)])

    visits.drop("seq = 1")
    yield from staff.build()
    with pytest.raises(TidemarkError, match=f"must recompute everything, since {staff.name} is erased from"):
        staff.call("erase", keys=[3])


@pytest.mark.slow
def test_clones_are_named_and_other_targets_are_not(new_project, engine_name):
    project = new_project(engine_name)
    staff = Staff(project, "s00")
    staff.derive("copy", "id", f"select id, born from {staff.follow}")
    for target in ("ci", "dev"):
        add_target(project, target, schema=target)
    project.prove()
    project.dbt("run")
    ci, state = on_target(project, "ci"), keep_state(project)
    ci.dbt("clone", "--state", state)
    ci.dbt("run")
    on_target(project, "dev").dbt("run", "--select", staff.name)

    left = project.report("erase", staff.name, staff.id, *SIGNATURE, exit_code=1)["left"]
    assert [line.partition(":")[0] for line in left] == ["ci.s00_copy__journal", "ci.s00_staff__journal"]
    ci.call("erase", stream=staff.name, keys=[staff.id], **SIGNED)
    assert (staff.erase()["left"], staff.found_in()) == ([], ["dev.s00_staff", "dev.s00_staff__journal"])


def test_a_landed_table_loses_its_rows_and_rejected_lines(project):
    file = project.write("people.csv", f"id,email\n1,{EMAIL}\n2,bo@example.org\n3,{EMAIL},x\n4,cyd@example.org,x\n")
    project.tidemark("land", "--into", "landed.people", file)
    with pytest.raises(TidemarkError, match="Say which rows to erase with --where"):
        project.call("erase", stream="landed.people", keys=["1"], **SIGNED)
    done = project.call("erase", stream="landed.people", where="id = '1'", **SIGNED)
    assert done["removed"] == {"landed.people": 1, "landed.people__rejects": 1}
    assert marked(project, "people", "landed") == []
    assert project.sql("select expected_rows, landed_rows from landed.people__loads") == [(1, 2)]
    assert project.call("erase", stream="landed.people", where="email = 'cyd@example.org'", **SIGNED)["removed"] == {
        "landed.people__rejects": 1
    }

    project.write("models/landed.yml", {"sources": [{"name": "landed", "tables": [{"name": "people"}]}]})
    derive(project, "addresses", "id", "select id, email from {{ source('landed', 'people') }}")
    with pytest.raises(TidemarkError, match="addresses: reset it"):
        project.call("erase", stream="landed.people", where="id = '2'", **SIGNED)
