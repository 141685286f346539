"""Real Debezium on a PostgreSQL source, through `land`, to a stream that must equal the source."""

import importlib.util
import json
import os
import shutil

import pytest

from support import postgres
from support.debezium import Debezium
from support.engines import Postgres
from support.faults import wait_until

pytestmark = pytest.mark.slow

MANY = "(select array_agg({}) from generate_series(1, 3000) as n)"
LARGE = {
    "note": ("text", "repeat('x', 9000)"),
    "document": ("jsonb", f"to_jsonb({MANY.format('n')})"),
    "picture": ("bytea", "cast(repeat('x', 9000) as bytea)"),
    "pages": ("bytea[]", MANY.format("int4send(n)")),
    "counts": ("integer[]", MANY.format("n")),
    "days": ("date[]", MANY.format("date '2026-01-01' + n")),
    "ids": ("uuid[]", MANY.format("cast(md5(cast(n as text)) as uuid)")),
    "words": ("text[]", MANY.format("cast(n as text)")),
    "tags": ("hstore", "hstore('a', repeat('x', 9000))"),
}
COLUMNS = {"id": "integer", "name": "text", "due": "date", "at": "epoch_micros"} | dict.fromkeys(LARGE, "text")
SETTINGS = {
    "cursor": ["_tidemark_load", "_tidemark_line"],
    "version": "_version",
    "deleted": "_deleted",
    "unavailable": "__debezium_unavailable_value",
}


@pytest.fixture(scope="module")
def loads(postgres_binaries, tmp_path_factory):
    """What Debezium sent in each of three lives, each with the source's rows at its end."""
    if not (importlib.util.find_spec("pydbzengine") and shutil.which("java")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Java 17, and pip install '.[debezium]'")
    with postgres.running_server(postgres_binaries, wal_level="logical") as server:
        source = Postgres(server)
        with source.cursor() as cursor:
            return list(play(source, cursor, Debezium(source, tmp_path_factory.mktemp("debezium"))))


def play(source, cursor, debezium):
    def write(*statements):
        for statement in statements:
            cursor.execute(statement)

    def sent_up_to(name):
        write(f"update products set name = '{name}' where id = 9")
        messages = debezium.take(f'"{name}"')
        write("select id, name, cast(due as text), cast(at as text) from products")
        return messages, cursor.fetchall()

    def hold_up_the_slot(writer, id):
        """A new slot waits for open transactions twice. One that begins after that is not in its snapshot."""
        writer.execute(f"begin; update products set name = 'slow' where id = {id}")

    def is_waited_for(writer):
        writer.execute("select cast(pg_current_xact_id() as text)")
        write(f"select 1 from pg_locks where not granted and transactionid = '{writer.fetchone()[0]}'")
        return cursor.fetchall()

    large = ", ".join(f"{name} {type}" for name, (type, _) in LARGE.items())
    write(
        "create extension hstore",
        f"create table products (id integer primary key, name text, due date, at timestamp, {large})",
        *(f"alter table products alter {name} set storage external" for name in LARGE),
        "create publication dbz_publication for table products",
        "insert into products (id, name) select id, 'first' from generate_series(1, 9) as id",
        "update products set due = 'infinity', at = '-infinity' where id = 1",
        f"update products set {', '.join(f'{name} = {value}' for name, (_, value) in LARGE.items())} where id = 4",
    )

    with source.cursor() as first, source.cursor() as second, source.cursor() as third:
        hold_up_the_slot(first, 1)
        with debezium.running():
            for id, (open, following) in enumerate([(first, second), (second, third)], 2):
                wait_until(lambda open=open: is_waited_for(open), "the slot waits for a transaction")
                hold_up_the_slot(following, id)
                open.execute("commit")
            snapshot = debezium.take('"snapshot":"last"')
            third.execute("commit")
            write(
                "update products set name = 'large values left alone' where id = 4",
                "update products set id = 50 where id = 5",
                "update products set due = '-infinity', at = 'infinity' where id = 6",
                "update products set due = '2019-07-09', at = '2018-06-20 15:13:16.945104' where id = 7",
            )
            changes, rows = sent_up_to("first life")
            yield snapshot + changes, rows

    with debezium.running(keeps_its_place=False):
        write("insert into products (id, name) values (10, 'created')")
        write("update products set name = 'updated' where id = 10", "delete from products where id = 10")
        yield sent_up_to("second life")

    with debezium.running():
        write("update products set name = 'left alone again' where id = 4")
        yield sent_up_to("third life")


def test_the_stream_equals_the_source_through_restarts(project, loads):
    arguments = f"source('raw', 'products'), 'id', {COLUMNS}, connector='postgresql'"
    project.stream("products", f"select * from {{{{ tidemark.debezium({arguments}) }}}} as events", SETTINGS)
    project.write("models/sources.yml", {"sources": [{"name": "raw", "tables": [{"name": "products"}]}]})
    (first, first_rows), (second, second_rows), (third, third_rows) = loads
    events = [json.loads(message)["payload"] for message in first if message != "null"]
    snapshot_lsn, early = events[0]["source"]["lsn"], next(event for event in events if event["op"] == "u")
    assert early["source"]["lsn"] < snapshot_lsn

    # The repeat is cut off after the update of a key that has been deleted since.
    cut = next(number for number, message in enumerate(third, 1) if '"updated"' in message)
    steps = [(first, first_rows), (second + third[:cut], second_rows), (third[cut:], third_rows)]
    for number, (messages, rows) in enumerate(steps):
        file = project.folder / f"{number}.jsonl"
        file.write_text("\n".join(messages) + "\n")
        project.tidemark("land", file, "--into", "raw.products")
        project.dbt("run")
        live = project.live("products", 'id, name, cast(due as varchar), cast("at" as varchar)')
        assert live == sorted(rows, key=repr)

    large = ", ".join(LARGE)
    as_read = project.sql(f"select {large} from analytics.products__journal where id = 4 and name = 'first'")
    assert project.sql(f"select {large} from analytics.products where id = 4") == as_read
    assert min(map(len, as_read[0])) >= 9000
    assert project.value("select count(*) from analytics.products__journal where id = 10") == 3
    assert sum(batch["rows_quarantined"] + batch["rows_stale"] for batch in project.ledger("products")) == 0
