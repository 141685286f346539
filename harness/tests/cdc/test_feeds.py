"""The models of docs/features/cdc.md as they are printed there, and Debezium's encodings. Two runs serve every test."""

import base64
import json
import re
from datetime import date, datetime
from decimal import Decimal

import pytest

from support.project import ROOT

RECIPES = dict(re.findall(r'```sql title="(.+?)"\n(.*?)```', (ROOT / "docs/features/cdc.md").read_text(), re.S))
UNSENT = "__debezium_unavailable_value"
SEQUENCE = "2026010203040506" + "0" * 18
WIDE = -(10**38) + 1
TABLES = {
    "fivetran": "id integer, name varchar, _fivetran_synced timestamp, _fivetran_deleted boolean",
    "airbyte": "_airbyte_extracted_at timestamp, _ab_cdc_cursor bigint, id integer, name varchar, "
    "_ab_cdc_deleted_at varchar",
    "delta": "_commit_version bigint, _change_type varchar, id integer, name varchar",
    "topic": "kafka_offset bigint, message varchar",
}
TYPES = {
    "id": "integer",
    "Day": "date",
    "millis": "epoch_millis",
    "micros": "epoch_micros",
    "nanos": "epoch_nanos",
    "zoned": "timestamp",
    "price": "base64_decimal(38, 4)",
    "ratio": "double precision",
    "note": "text",
}


def event(op, before=None, after=None, lsn=1, table="products"):
    source = {"lsn": lsn, "table": table, "ts_ms": 1767225600123}
    return {"before": before, "after": after, "source": source, "op": op}


def wrapped(payload):
    return {"schema": {"type": "struct"} if payload else None, "payload": payload}


def product(id, name, description="long"):
    return {"id": id, "name": name, "description": description, "weight": 1.5}


def packed(number, length):
    return base64.b64encode(number.to_bytes(length, signed=True)).decode()


def land(project, table, name, lines):
    file = project.folder / name
    file.write_text("".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines))
    project.tidemark("land", file, "--into", f"raw.{table}")


def quarantined(project, stream):
    query = f"select _tidemark_reason from analytics.{stream}__quarantine order by 1"
    return [reason.removeprefix("invalid: ") for (reason,) in project.sql(query)]


def first_rows(project):
    snapshot = [event("r", after=product(id, "first"), lsn=500) for id in range(1, 8)]
    land(project, "debezium", "1.jsonl", snapshot)
    land(project, "dms", "1.csv", ["Op,change_seq,id,name", f"U,{SEQUENCE}2,1,newest", f"D,{SEQUENCE}3,2,"])
    project.insert("raw.fivetran", [(id, "first", "2026-01-01", False) for id in (1, 2, 3)])
    project.insert("raw.airbyte", [("2026-01-01 10:00:00", id, id, "first", None) for id in (1, 2)])
    project.insert("raw.delta", [(0, "insert", id, "first") for id in (1, 2, 3, 4)])
    project.insert("raw.topic", [(1, json.dumps(event("c", after={"id": 1}))), (2, None)])


def later_rows(project):
    changes = [
        event("u", after=product(1, "committed late", UNSENT), lsn=100),
        wrapped(event("d", before={"id": 2, "name": "", "weight": "?"})),
        None,
        wrapped(None),
        event("d", before={"id": 3}),
        event("c", after=product(30, "moved")),
        wrapped(event("u", before=product(4, "first", "kept"), after=product(40, "moved", UNSENT))),
        event("m"),
        event("d"),
        event("x", after=product(5, "unknown")),
        event("u", after=product(5, "heavy") | {"weight": "a lot"}),
        wrapped(event("u", after=product(6, "nul \0"))),
        event("u", after=product(7, "no nul \\u0000")),
        {"heartbeat": 1},
    ]
    land(project, "debezium", "2.jsonl", changes)
    full_load = [f"I,,{id},loaded" for id in (1, 2, 3)]
    land(project, "dms", "2.csv", ["Op,change_seq,id,name", *full_load, f"U,{SEQUENCE}1,1,older"])
    project.sql("update raw.fivetran set _fivetran_deleted = true where id = 2")
    project.sql("update raw.fivetran set _fivetran_synced = timestamp '2026-01-02' where id = 3")
    tied = [(5, 1, "newest", None), (4, 1, "older", None), (6, 2, None, "2026-01-01")]
    project.insert("raw.airbyte", [("2026-01-01 10:00:00", *row) for row in tied])
    update = [(1, "update_preimage", 1, "first"), (1, "update_postimage", 1, "updated"), (1, "delete", 2, "first")]
    update += [(1, "update_preimage", 4, "first"), (1, "update_postimage", 5, "rekeyed")]
    project.insert("raw.delta", [*update, (2, "insert", 3, "overwritten"), (2, "delete", 3, "first")])

    times = {"Day": -1, "millis": 253402300799999, "micros": -1, "nanos": 1767225600000001000}
    messages = [
        event("c", after={"id": 2}),
        wrapped(event("t")),
        wrapped(None),
        event("c", after={"id": 2, "price": packed(WIDE, 16), "ratio": "-Infinity", "Day": "2026-01-01"}),
        wrapped(event("c", after={"id": 3, "price": packed(128, 2), "zoned": "2026-01-01T02:00:00+02:00"} | times)),
        event("c", after={"id": 4, "price": "12.5"}),
        event("u", after={"id": 3, "note": UNSENT}),
        event("t", table="orders"),
    ]
    project.insert("raw.topic", [(offset, json.dumps(message)) for offset, message in enumerate(messages, 3)])


@pytest.fixture(scope="module", autouse=True)
def built(project):
    for path, model in RECIPES.items():
        project.write(path, model)
    arguments = f"source('raw', 'topic'), 'id', {TYPES}, position='kafka_offset', value='message', table='products'"
    query = f"select * from {{{{ tidemark.debezium({arguments}) }}}} as events"
    project.stream("topic", query, {"cursor": "kafka_offset", "deleted": "_deleted"})
    tables = [{"name": name} for name in [*TABLES, "debezium", "dms"]]
    project.write("models/sources.yml", {"sources": [{"name": "raw", "tables": tables}]})
    for name, columns in TABLES.items():
        project.sql(f"create table raw.{name} ({columns})")

    first_rows(project)
    project.dbt("run")
    later_rows(project)
    return project.dbt("run")


@pytest.mark.trino
def test_debezium_events_become_rows(project):
    assert set(project.live("debezium", "id, name, description")) == {
        (1, "committed late", "long"),
        (30, "moved", "long"),
        (40, "moved", "kept"),
        (5, "first", "long"),
        (6, "first", "long"),
        (7, "no nul \\u0000", "long"),
    }
    assert project.sql("select distinct _changed_at from analytics.debezium") == [
        (datetime(2026, 1, 1, 0, 0, 0, 123000),)
    ]


def test_a_debezium_event_that_cannot_be_applied_is_quarantined(project):
    assert quarantined(project, "debezium") == [
        "it has no op, so it is not a Debezium change event",
        "its op is x, which is not one of c, r, u, d, t and m",
        "the delete names no key. Give the source table a replica identity",
        "the event holds the character NUL, which text cannot store",
        "weight: 'a lot' is not of type double precision",
    ]


def test_without_a_connector_no_column_is_added(project):
    names = [name for name in project.records("select * from analytics.topic")[0] if not name.startswith("_tidemark")]
    assert names == ["kafka_offset", *TYPES, "_deleted", "_changed_at"]


def test_a_truncate_deletes_what_came_before_it_and_warns(project, built):
    assert project.live("topic", "id") == [(2,), (3,)]
    assert project.sql("select id from analytics.topic__journal where _tidemark_deleted order by id") == [(1,), (2,)]
    assert quarantined(project, "topic")[-1].startswith("the source table was truncated")
    assert any("topic" in warning and "quarantine" in warning for warning in built.warnings)


@pytest.mark.trino
def test_debezium_encodings_are_read_exactly(project):
    assert project.sql('select price, ratio, "Day" from analytics.topic where id = 2') == [
        (Decimal(f"{WIDE}e-4"), float("-inf"), date(2026, 1, 1))
    ]
    assert project.sql('select price, "Day", millis, micros, nanos, zoned from analytics.topic where id = 3') == [
        (
            Decimal("0.0128"),
            date(1969, 12, 31),
            datetime(9999, 12, 31, 23, 59, 59, 999000),
            datetime(1969, 12, 31, 23, 59, 59, 999999),
            datetime(2026, 1, 1, 0, 0, 0, 1),
            datetime(2026, 1, 1),
        )
    ]
    assert quarantined(project, "topic")[:-1] == [
        f"note was not sent. Set unavailable to '{UNSENT}'",
        "price: '12.5' is not of type base64_decimal(38, 4)",
    ]


@pytest.mark.parametrize(
    ("stream", "rows"),
    [
        ("fivetran", [(1, "first"), (3, "first")]),
        ("airbyte", [(1, "newest")]),
        ("dms", [(1, "newest"), (3, "loaded")]),
        ("delta", [(1, "updated"), (3, "overwritten"), (5, "rekeyed")]),
    ],
)
def test_a_recipe_gives_the_rows_of_its_source(project, stream, rows):
    assert project.live(stream, "id, name") == rows
    assert quarantined(project, stream) == []
