"""Awkward names and values go through every operation, and come out as they went in."""

import json
from dataclasses import dataclass, field

import pytest

from support.operations import write_snapshot
from support.sources import Log
from support.subscribers import events_of, replayed

pytestmark = pytest.mark.slow

TEXTS = [
    *("", " ", "it's", 'a "b"', "back\\slash\\", "\\'; --", "*/ /*", "$$ %s ? :a", "line\nbreak\t", "[1, 2]"),
    *("{{ 1 / 0 }}", "{% endraw %}{#", "null", "007", "1e5", "true", "2026-01-01"),
    *("日本語", "עברית", "🌊", "\u00e9", "e\u0301"),
]


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def text(value):
    return "'" + value.replace("'", "''") + "'"


@dataclass
class Shape:
    """A change log's columns. `payload` gives each its type and three SQL values that differ."""

    payload: dict
    names: tuple = ("seq", "id", "version", "deleted")
    keys: tuple = ("'a'", "'b'", "'c'")
    key_type: str = "varchar"
    on_engine: dict = field(default_factory=dict)


def numbers(*names):
    return dict.fromkeys(names, ("integer", "1", "2", "null"))


RESERVED_WORDS = ("select", "table", "end", "null", "user")
# Words that Tidemark's own queries use as aliases and in the ledger.
OUR_WORDS = ("source", "target", "stored", "staged", "entry", "waiting", "outcome", "recorded_at", "found", "row_count")

SHAPES = {
    "quoted_names": Shape(
        numbers("it's", "{{ x }}", "{# y", "a, b", "100%s", "Mixed Case", "名前", "a.b", "*/ --", 'a "b"', '"'),
        names=("when 'seen' \"x\"", '{{ "key" }}\\', "версия", "gone?"),
        keys=(text("it's \\"), text('{{ "k" }}'), text("")),
    ),
    "words": Shape(numbers(*RESERVED_WORDS, *OUR_WORDS), names=("from", "batch", "position", "not")),
    "types": Shape(
        {
            "float": ("double precision", "'NaN'", "'Infinity'", "'-Infinity'"),
            "exact": ("decimal(38, 10)", "1234567890123456789012345678.0000000001", "0", "-0.0000000001"),
            "document": ("json", """'{"a": [1, "{{"]}'""", "'null'", "null"),
            "list": ("varchar[]", "array['a, b']", "array['a', 'b']", "array[null, 'NULL']"),
            "moment": ("timestamptz", "'2026-03-29 01:30:00.000001+00'", "'infinity'", "'1969-12-31 23:59:59+00'"),
            "span": ("interval", "'1 month'", "'-1 second'", "null"),
        },
        keys=("'NaN'", "0.1", "'Infinity'"),
        key_type="double precision",
        on_engine={
            "duckdb": {
                "bytes": ("blob", r"'\x00\xFF'", r"'\x5C\x27'", "''"),
                "nested": ("struct(a double, b integer[])", "{a: 'NaN', b: [null]}", "{a: null, b: null}", "null"),
                "pairs": ("map(varchar, integer)", "map {'a': 1}", "map {'a': null}", "null"),
            },
            "postgres": {
                "bytes": ("bytea", r"'\x00ff'", r"'\x5c27'", "''"),
                "nested": ("jsonb", """'{"a": null}'""", "'{}'", "null"),
                "documents": ("json[]", "cast(array['1'] as json[])", "'{}'", "null"),
            },
        },
    ),
    "wide": Shape(numbers(*(f"column_{number}" for number in range(296)))),
}


class Awkward:
    """A stream of one shape over a log, and another over the same rows as full copies."""

    def __init__(self, project, name):
        self.project, self.name, self.shape = project, name, SHAPES[name]
        self.payload = self.shape.payload | self.shape.on_engine.get(project.engine.name, {})
        cursor, self.key, version, deleted = self.shape.names
        types = dict(zip(self.shape.names, ("bigint", self.shape.key_type, "integer", "boolean"), strict=True))
        types |= {column: kind for column, (kind, *_) in self.payload.items()}
        for table in (name, f"{name}_copy"):
            project.sql(f"create table raw.{table} ({', '.join(f'{quoted(c)} {kind}' for c, kind in types.items())})")

        window = f"{{{{ tidemark.in_window({quoted(cursor)!r}) }}}}"
        settings = {"cursor": cursor, "version": version, "deleted": deleted, "lookback": 1}
        project.stream(name, f"select * from raw.{name} where {window}", settings, self.key)
        project.stream(f"{name}_copies", f"select * from raw.{name}_copy", {"mode": "extracts"}, self.key)
        write_snapshot(project, name)

    def add(self, table, position, version, variant):
        """A row for each key. The three have the three values of each column, rotated by `variant`."""
        rows = [
            f"({position}, {key}, {version}, false, "
            + ", ".join(f"cast({values[(number + variant) % 3]} as {kind})" for kind, *values in self.payload.values())
            + ")"
            for number, key in enumerate(self.shape.keys)
        ]
        self.project.sql(f"insert into raw.{table} values {', '.join(rows)}")

    def replace_copy(self, position, version, variant):
        self.project.sql(f"delete from raw.{self.name}_copy")
        self.add(f"{self.name}_copy", position, version, variant)

    def assert_holds(self, table, variant, where="true"):
        columns = ", ".join(f"cast({quoted(column)} as varchar)" for column in [self.key, *self.payload])
        self.project.sql(f"create table raw.expected as select * from raw.{self.name} where false")
        self.add("expected", 0, 0, variant)
        expected = self.project.sql(f"select {columns} from raw.expected")
        self.project.sql("drop table raw.expected")
        assert sorted(self.project.sql(f"select {columns} from analytics.{table} where {where}")) == sorted(expected)

    def run(self, stream, *flags):
        self.project.dbt("run", "--select", stream, *flags)
        newest = self.project.ledger(stream)[-1]
        return newest["rows_applied"], newest["rows_duplicate"], newest["rows_quarantined"]

    def call(self, macro, **arguments):
        return self.project.call(macro, stream=self.name, by="on-call", note="why", **arguments)


@pytest.fixture(scope="module")
def streams(project):
    by_text = {"cursor": "seq", "batch_size": 1}
    columns = {"seq": "varchar", "id": "varchar", "value": "varchar"}
    zone = {"pre_hook": "set timezone = '{{ env_var('ZONE', 'UTC') }}'"}
    times = {"cursor": "seen_at", "valid_from": "seen_at", "lookback": "1 day"}
    project.stream("overwritten", "select * from raw.times", {"mode": "extracts"}, **zone)
    return {name: Awkward(project, name) for name in SHAPES} | {
        "text_cursor": Log(project, "text_cursor", by_text, columns),
        "list_cursor": Log(project, "list_cursor", by_text | {"cursor": ["seq", "id"]}, columns),
        "notes": Log(project, "notes"),
        "times": Log(project, "times", times, {"seen_at": "timestamptz", "id": "varchar", "value": "integer"}, **zone),
    }


@pytest.mark.parametrize("name", SHAPES)
def test_a_log_goes_through_every_operation(project, streams, name):
    log = streams[name]
    log.add(name, position=1, version=1, variant=0)
    assert log.run(name) == (3, 0, 0)
    project.dbt("snapshot", "--select", f"{name}_history")

    log.add(name, position=2, version=2, variant=1)
    log.add(name, position=3, version=2, variant=2)
    assert log.run(name) == (3, 3, 3)
    log.assert_holds(name, variant=1)

    log.call("retract", batch=2)
    log.assert_holds(name, variant=0)
    assert project.call("_batch_report", name=name)["changes"]["updates"] == 3
    key = project.value(f"select cast(cast({log.shape.keys[1]} as {log.shape.key_type}) as varchar)")
    revisions = project.call("_trace_report", name=name, key=[key])["revisions"]
    assert {revision["verdict"] for revision in revisions} == {"applied", "conflict", "retracted", "held"}
    log.call("resolve", decision="accept")
    assert log.run(name, "--full-refresh")[0] == 0
    log.assert_holds(name, variant=1)
    assert project.call("_reconciliation_report", name=name)["ok"]

    log.replace_copy(position=4, version=3, variant=2)
    report = project.call("_reconciliation_report", name=name, against=f"raw.{name}_copy")
    assert report["different"] == 3
    assert set(report["samples"][0]["columns"]) == {*log.payload, log.shape.names[2]}
    log.call("resync", relation=f"raw.{name}_copy", position=4)
    assert log.call("backfill", relation=f"raw.{name}", id="again")["rows_applied"] == 0
    project.dbt("snapshot", "--select", f"{name}_history")
    log.assert_holds(name, variant=2)
    log.assert_holds(f"{name}_history", variant=2, where="dbt_valid_to is null and _tidemark_valid_to is null")
    rows = replayed(events_of(project, name)).values()
    assert [set(row) for row in rows] == [{*log.shape.names, *log.payload}] * 3


@pytest.mark.parametrize("name", SHAPES)
def test_full_copies_differ_only_when_their_values_do(project, streams, name):
    log, copies = streams[name], f"{name}_copies"
    for variant in (0, 0, 1):
        log.replace_copy(position=1, version=1, variant=variant)
        assert log.run(copies) == (3, 0, 0)
    assert len(project.ledger(copies)) == 2
    log.assert_holds(copies, variant=1)


@pytest.mark.parametrize("name", ["text_cursor", "list_cursor"])
def test_any_text_can_be_a_key_and_a_checkpoint(streams, name):
    log, ordered = streams[name], sorted(TEXTS)
    log.feed((ordered[0],) * 3)
    log.feed(*((value,) * 3 for value in ordered[1:]))
    checkpoints = [batch["cursor_to"] for batch in log.ledger()]
    assert [json.loads(text)[1] if name == "list_cursor" else text for text in checkpoints] == ordered
    assert sorted(log.live()) == [(value, value) for value in ordered]
    assert log.reconcile()["ok"]


def test_a_note_stays_text(project, streams):
    log, note = streams["notes"], " ".join(TEXTS)
    log.feed((1, "a", 1, False, 10))
    project.tidemark("retract", "notes", "--batch", 1, "--by", note, "--note", note)
    log.call("backfill", relation="raw.notes", id=note, by=note, note=note)
    signed = [(batch["decided_by"], batch["note"]) for batch in log.ledger() if batch["decided_by"]]
    assert signed == [(note, note)] * 2
    assert log.call("backfill", relation="raw.notes", id=note)["repeated"]


def test_the_time_zone_may_change_between_runs(project, streams, monkeypatch):
    def run_in(zone):
        monkeypatch.setenv("ZONE", zone)
        project.dbt("run", "--select", "times", "overwritten")

    # New York's clocks went forward in the day before the checkpoint, so there that day had 23 hours.
    log = streams["times"]
    log.add(("2025-03-09 12:00:00.000001+00", "a", 1))
    run_in("Pacific/Kiritimati")
    run_in("America/St_Johns")
    assert (len(log.ledger()), len(project.ledger("overwritten"))) == (1, 1)

    log.add(("2025-03-08 12:00:00.000001+00", "just_within", 2), ("2025-03-08 12:00:00+00", "just_beyond", 3))
    run_in("America/New_York")
    assert log.newest("cursor_to") == "2025-03-09T12:00:00.000001Z"
    assert project.sql(f"select id, cast(_tidemark_valid_from as varchar) from {log.table}__journal order by id") == [
        ("a", "2025-03-09 12:00:00.000001"),
        ("just_within", "2025-03-08 12:00:00.000001"),
    ]
