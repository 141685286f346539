"""Erasure: a marker is planted in a key and in values, and must then be found nowhere."""

import json

import pytest

from support.operations import write_snapshot
from support.scenarios import attempt, build, run, scenario
from support.sources import CHANGE_SETTINGS, SIGNED, Extracts, Log
from support.subscribers import SECRET, held, running_webhook
from tidemark._errors import TidemarkError

pytestmark = pytest.mark.trino

MARKER = "zq7marker"
KEY, EMAIL = f"o'{MARKER}{{{{1}}}}", f"{MARKER}@example.org"
PEOPLE = {"seq": "bigint", "id": "varchar", "version": "integer", "deleted": "boolean"}
PEOPLE |= {"email": "varchar", "town": "varchar"}
ORDERS = {"seq": "bigint", "id": "integer", "person": "varchar", "amount": "integer"}
SIGNATURE = ("--by", SIGNED["by"], "--note", SIGNED["note"])


def stored(project, name, schema="analytics"):
    """The rows of each of the scenario's tables."""
    tables = project.sql(
        f"select table_name from information_schema.tables where table_schema = '{schema}' "
        f"and (table_name like '%{name}%' or table_name = 'tidemark_receipts')"
    )
    return {table: project.sql(f'select * from {schema}."{table}"') for (table,) in tables}


def marked(project, name, schema="analytics"):
    return sorted(table for table, rows in stored(project, name, schema).items() if MARKER in repr(rows).lower())


def assert_books_balance(project, *streams):
    for stream in streams:
        report = project.call("_reconciliation_report", name=stream)
        assert report["ok"], report


def derive(project, name, key, query):
    project.stream(name, query.replace("<", "{{ tidemark.follow(").replace(">", ") }}"), {"mode": "derived"}, key)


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
        done = project.report("erase", people.name, *where, *SIGNATURE)
        assert (done["keys"], done["removed"]) == (1, dry["removed"])
        assert {f"the source raw.{people.name}", f"the model {name}_plain"} <= set(done["not_reached"])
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


@pytest.mark.slow
@scenario
def test_derived_history_is_searched_in_dropped_columns_and_named_if_its_input_is_pruned(project, name):
    people = Log(project, f"{name}_people", columns=PEOPLE, on_schema_change="sync_all_columns")
    towns = f"{name}_towns"

    def list_towns(columns):
        query = f"select town, {columns} from {{{{ tidemark.follow(ref('{people.name}'), 'town') }}}} as p group by 1"
        project.stream(towns, query, {"mode": "derived"}, "town", on_schema_change="sync_all_columns")

    list_towns("max(email) as contact, count(*) as people")
    people.add((1, "al", 1, False, EMAIL, "Ely"), (2, "bo", 1, False, "bo@example.org", "Ely"))
    people.add((3, "cyd", 1, False, None, "Ely"), (4, "cyd", 2, False, None, "Rye"))
    yield build(people)
    people.define("seq, id, version, deleted, town")
    list_towns("count(*) as people")
    yield run(people)
    with pytest.raises(TidemarkError, match=f"the derived stream {towns} has not run since"):
        people.call("erase", keys=["al"])
    yield build(people)
    assert "pruned" not in people.call("erase", where=f"email = '{EMAIL}'")["summary"]
    assert (marked(project, name), project.live(towns, "town, people")) == ([], [("Ely", 1), ("Rye", 1)])
    people.call("prune", before="0 seconds")
    assert f"tombstones of {towns}, where" in people.call("erase", keys=["cyd"], dry_run=True)["summary"]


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
