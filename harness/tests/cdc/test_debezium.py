"""Debezium's times, its placeholders and the order of its sources. Two runs serve every test."""

import base64
import json
from datetime import date, datetime, time

import pytest

pytestmark = pytest.mark.trino

UNSENT = "__debezium_unavailable_value"
BYTES = list(UNSENT.encode())
LATEST, EARLIEST, INVALID = "infinity", "-infinity", None
TIME_TYPES = {"day": "date", "iso": "timestamp", "zoned": "timestamptz", "clock": "time"}
TIME_TYPES |= {unit: f"epoch_{unit}" for unit in ("millis", "micros", "nanos")}
TIMES = [
    ("nanos", 1529507596945104300, datetime(2018, 6, 20, 15, 13, 16, 945104)),
    ("nanos", 1529507596945104999, datetime(2018, 6, 20, 15, 13, 16, 945104)),
    ("nanos", 999, datetime(1970, 1, 1)),
    ("nanos", -1, datetime(1969, 12, 31, 23, 59, 59, 999999)),
    ("nanos", -2208988800000000000, datetime(1900, 1, 1)),
    ("nanos", -4852116231933722724, INVALID),  # 9999-12-31, wrapped around.
    ("nanos", 2**63 - 1, LATEST),
    ("nanos", 2**63, INVALID),
    ("micros", 9223372036825200000, LATEST),
    ("micros", -9223372036832400000, EARLIEST),
    ("millis", 9223372036825200, LATEST),
    ("millis", -622191234, datetime(1969, 12, 24, 19, 10, 8, 766000)),
    ("day", "2019-07-09Z", date(2019, 7, 9)),
    ("day", -622191234, LATEST),
    ("day", -2147472691, EARLIEST),
    ("day", "-5877611-06-21Z", LATEST),
    ("iso", "2019-07-09T02:28:57.1234569Z", datetime(2019, 7, 9, 2, 28, 57, 123456)),
    ("iso", "+294247-01-10T04:00:25.2Z", LATEST),
    ("zoned", "2019-07-09T04:00:00+02:00", datetime(2019, 7, 9, 2)),
    ("zoned", "-infinity", EARLIEST),
    ("clock", "10:15:30Z", time(10, 15, 30)),
]


def packed(number):
    return base64.b64encode(number.to_bytes(number.bit_length() // 8 + 1)).decode()


BINARY = base64.b64encode(UNSENT.encode()).decode()
PLACEHOLDERS = [
    UNSENT,
    BINARY,
    [UNSENT],
    [BINARY],
    BYTES,
    [float(byte) for byte in BYTES],
    ["b68a35a7-17ad-35b3-af2a-ae46edb4545a"],
    {UNSENT: UNSENT},
    json.dumps({UNSENT: UNSENT}),
    [packed(byte * 100) for byte in BYTES],
    [{"scale": 0, "value": packed(byte)} for byte in BYTES],
]
LOOKALIKES = [BYTES[:-1], [*BYTES, 1], [UNSENT, "b"], f"{UNSENT}s"]

# For each source: two snapshots, the changes between them in order, and the place of an incremental snapshot.
PLACES = {
    "postgresql": (
        [{"sequence": f'[null,"{lsn}"]', "lsn": lsn} for lsn in (90, 2000)],
        [
            {"sequence": json.dumps([commit and str(commit), str(lsn)]), "lsn": lsn}
            for commit, lsn in [(None, 80), (95, 99), (100, 70), (100, 1000), (1010, 1010)]
        ],
        {"sequence": '["1020","1020"]', "lsn": None},
    ),
    "mysql": (
        [{"file": f"db.1-bin.{file}", "pos": 154, "row": 0} for file in ("999999", "1000001")],
        [
            {"file": f"db.1-bin.{file}", "pos": pos, "row": row}
            for file, pos, row in [
                (999999, 900, 0),
                (999999, 1000, 9),
                (999999, 1000, 10),
                (10**6, 4, 0),
                (10**6, 9, 0),
            ]
        ],
        {"file": "", "pos": 0, "row": 0},
    ),
    "sqlserver": (
        [{"commit_lsn": f"{log}:00000001:0001", "change_lsn": None} for log in ("00000029", "000000b0")],
        [
            {"commit_lsn": f"000000{commit}:00000758:0005", "change_lsn": f"00000028:{change}", "event_serial_no": nth}
            for commit, change, nth in [
                ("29", "00000758:0003", 1),
                ("2a", "0000000f:0001", 1),
                ("2a", "0000000f:0001", 2),
                ("2a", "00000010:0001", 1),
                ("aa", "00000001:0001", 1),
            ]
        ],
        {"commit_lsn": None, "change_lsn": None},
    ),
}


def event(table, op, row, place=None, before=None):
    source = {"table": table, "ts_ms": 1767225600000} | (place or {})
    return {"op": op, "before": row if op == "d" else before, "after": None if op == "d" else row, "source": source}


def log_of(connector):
    """The events of two runs. The second starts with a repeat of the first, cut short."""
    (first, second), places, incremental = PLACES[connector]

    def change(op, id, value, place):
        return event(connector, op, {"id": id, "value": value}, place)

    snapshot = [change("r", id, "read", first) for id in (2, 3, 4, 5, 6)]
    gone = [change(op, 1, op, place) for op, place in zip("cud", places[1:], strict=False)]
    busy = [change("u", id, f"change {nth}", place) for nth, place in enumerate(places) for id in (3, 4, 5)]
    early = change("u", 2, "written before the snapshot", places[0])
    later = [change("r", 4, "incremental", incremental), change("r", 5, "read again", second), change("u", 6, "?", {})]
    return [*snapshot, *gone, *busy], [gone[1], *busy[:6], early, *later]


def values_log():
    sent = [event("unsent", "c", {"id": id, "value": "kept"}) for id in range(len(PLACEHOLDERS + LOOKALIKES))]
    updates = [
        event("unsent", "u", {"id": id, "value": value}, before={"id": id, "value": ""})
        for id, value in enumerate(PLACEHOLDERS + LOOKALIKES)
    ]
    times = [event("times", "c", {"id": id, column: given}) for id, (column, given, _) in enumerate(TIMES)]
    for change in shifted(1, "ab"):
        moved = tied("postgresql", 1, *change)
        sent.append(moved | {"source": moved["source"] | {"table": "unseen"}})
    return sent, [*updates, *times, event("unsent", "c", {"id": 100, "typed": BYTES})]


def partitioned_log(connector):
    """Two runs of (partition, offset, event). An older change follows the truncate, in another partition."""
    (snapshot, _), places, incremental = PLACES[connector]

    def change(op, id, place):
        return event(connector, op, {"id": id, "value": op}, place)

    first = [(0, 50, change("r", 1, snapshot)), (1, 1, change("r", 2, snapshot)), (1, 2, change("u", 2, places[0]))]
    first += [(0, 51, event(connector, "t", None, places[3])), (2, 0, change("c", 1, places[4]))]
    return first, [(1, 3, change("c", 3, places[1])), (0, 52, change("r", 4, incremental)), (1, 4, None)]


def tied(connector, transaction, step, before, after):
    """A change from one (id, value) to another, at a `step` of a transaction that may have it more than once."""
    place = {
        "postgresql": {"sequence": f'["{transaction}000","{transaction}00{step}"]', "lsn": transaction * 1000 + step},
        "mysql": {"file": "bin.000001", "pos": transaction * 1000, "row": step},
        "sqlserver": {
            "commit_lsn": f"00000001:{transaction:08}:0009",
            "change_lsn": f"00000001:{transaction:08}:{step:04}",
            "event_serial_no": 1,
        },
    }[connector]
    old, new = (row and {"id": row[0], "value": row[1]} for row in (before, after))
    return event(f"{connector}_ties", "u" if old and new else "c" if new else "d", new or old, place, old)


def shifted(first, values):
    """`set id = id + 1`, as a delete and a create for each row."""
    rows = enumerate(values, first)
    return [change for id, value in rows for change in [(id % 10, (id, value), None), (id % 10, None, (id + 1, value))]]


# For each source: the rows at first, the transactions that follow as (step, before, after), and the rows in the end.
TIES = {
    "sqlserver": (
        {1: "a", 2: "a", 11: "a", 12: "b"},
        [
            [(1, (1, "a"), None), (1, None, (1, "b"))],
            [(1, (2, "a"), None), (1, None, (2, "a")), (2, None, (3, "a")), (3, (3, "a"), None)],
            [(1, (11, "a"), None), (2, (12, "b"), None), (1, None, (12, "a")), (2, None, (13, "b"))],
            [(1, (1, "b"), (1, "c"))],
        ],
        {1: "c", 2: "a", 12: "a", 13: "b"},
    ),
    "mysql": (
        {1: "a", 2: "a", 3: "a", 4: "a", 5: "a"},
        [
            [(0, (1, "a"), (1, "b")), (0, (1, "b"), (1, "c")), (0, (1, "c"), (1, "d"))],
            [(0, (2, "a"), (2, "b")), (1, (3, "a"), (3, "b")), (0, (3, "b"), (3, "c"))],
            [(0, (4, "a"), (4, "b")), (0, (4, "b"), (4, "a")), (0, (4, "a"), (4, "b"))],
            [(0, (5, "a"), None), (0, None, (5, "b")), (0, None, (6, "a")), (0, (6, "a"), None)],
        ],
        {1: "d", 2: "b", 3: "c", 4: "b", 5: "b"},
    ),
    "postgresql": (
        {1: "a", 2: "b", 3: "c", 11: "a", 12: "b", 21: "x", 22: "x"},
        [
            shifted(1, "abc"),
            [(1, (11, "a"), (12, "a")), (2, (12, "b"), (11, "b"))],
            shifted(21, "xx"),
            # Rows that do come and go in one transaction, and whose old values are whole, missing or defaults.
            [(1, None, (31, "a")), (2, (31, "a"), None), (2, None, (32, "a")), (3, (32, None), None)],
            [(1, None, (33, "a")), (2, (33, "default"), None)],
        ],
        {2: "a", 3: "b", 4: "c", 11: "b", 12: "a", 22: "x", 23: "x"},
    ),
}


def tied_log(connector):
    """The events of two runs, which part in the first transaction. A repeat that is cut short ends the second."""
    first, transactions, _ = TIES[connector]
    created = [tied(connector, 1, 0, None, row) for row in first.items()]
    changes = [tied(connector, nth, *change) for nth, made in enumerate(transactions, 2) for change in made]
    cut = len(transactions[0]) // 3 + 1 if connector == "postgresql" else 1
    return [*created, *changes[:cut]], [*changes[cut:], *changes[:-2]]


@pytest.fixture(scope="module", autouse=True)
def built(project):
    def stream(name, columns, connector=None, **settings):
        arguments = f"'id', {columns | {'id': 'integer'}}, 'seq', 'message', '{name}', connector={connector!r}"
        query = f"select * from {{{{ tidemark.debezium(source('raw', 'topic'), {arguments}) }}}} as events"
        project.stream(name, query, {"cursor": "seq", "deleted": "_deleted"} | settings)

    for connector in PLACES:
        stream(connector, {"value": "text"}, connector, version="_version")
        stream(f"{connector}_ties", {"value": "text"}, connector, version="_version", gates={"max_stale_ratio": 0})
    stream("times", TIME_TYPES)
    typed = "integer" if project.engine.name in ("trino", "spark") else "json"
    stream("unsent", {"value": "text", "typed": typed}, unavailable=UNSENT)
    stream("unseen", {"value": "text"}, "postgresql", version="_version")
    for connector in ("postgresql", "mysql"):
        arguments = f"'id', {{'id': 'integer'}}, 'offs', 'message', '{connector}', '{connector}', partition='part'"
        project.stream(
            f"{connector}_partitions",
            f"select * from {{{{ tidemark.debezium(source('raw', 'partitions'), {arguments}) }}}} as events",
            {"partition": "part", "cursor": "offs", "version": "_version", "truncates": "_truncated"},
        )
    tables = [{"name": "topic"}, {"name": "partitions"}]
    project.write("models/sources.yml", {"sources": [{"name": "raw", "tables": tables}]})
    project.sql("create table raw.partitions (part integer, offs bigint, message varchar)")
    project.sql("create table raw.topic (seq bigint, message varchar)")

    for run, logs in enumerate(zip(*map(log_of, PLACES), *map(tied_log, TIES), values_log(), strict=True)):
        messages = [json.dumps(message) for log in logs for message in log]
        project.insert("raw.topic", enumerate(messages, run * 5000))
        if not run:  # More than a batch looks back on by itself.
            project.insert("raw.topic", [(seq, None) for seq in range(2000, 3100)])
        for connector in ("postgresql", "mysql"):
            rows = [(part, offs, json.dumps(sent)) for part, offs, sent in partitioned_log(connector)[run]]
            project.insert("raw.partitions", rows)
        project.dbt("run")


@pytest.mark.parametrize("connector", ["postgresql", "mysql"])
def test_a_truncate_deletes_the_older_events_of_every_partition(project, connector):
    name = f"{connector}_partitions"
    assert project.live(name, "id") == [(1,), (4,)]
    assert json.loads(project.ledger(name)[-1]["cursor_to"]) == {"0": 52, "1": 3, "2": 0}
    assert project.sql(f"select * from analytics.{name}__quarantine") == []


@pytest.mark.parametrize("connector", PLACES)
def test_events_apply_in_the_order_of_the_source(project, connector):
    assert project.live(connector, "id, value") == [
        (2, "written before the snapshot"),
        (3, "change 4"),
        (4, "incremental"),
        (5, "read again"),
        (6, "read"),
    ]
    newest = project.ledger(connector)[-1]
    assert (newest["rows_duplicate"], newest["rows_stale"], newest["rows_applied"]) == (7, 0, 3)
    history = project.sql(f"select value from analytics.{connector}__journal where id = 3 order by _version")
    assert history == [("read",), *((f"change {nth}",) for nth in range(5))]
    assert project.sql(f"select _tidemark_reason from analytics.{connector}__quarantine") == [
        (f"invalid: its source has no position in a log of {connector}. Check connector",)
    ]


@pytest.mark.parametrize("connector", TIES)
def test_changes_that_a_transaction_does_not_order_apply_as_they_arrived(project, connector):
    name = f"{connector}_ties"
    assert dict(project.live(name, "id, value")) == TIES[connector][2]
    assert project.sql(f"select _tidemark_reason from analytics.{name}__quarantine") == []
    repeats = sum(1 + (connector == "postgresql" and sent["op"] == "u") for sent in repeated(connector))
    assert project.ledger(name)[-1]["rows_duplicate"] == repeats
    assert project.call("_reconciliation_report", name=name)["ok"]


def test_the_delete_of_a_row_that_the_log_never_had_does_not_take_another_along(project):
    assert project.live("unseen", "id, value") == [(2, "a"), (3, "b")]
    assert "deferrable key" in project.value("select _tidemark_reason from analytics.unseen__quarantine")


def repeated(connector):
    return tied_log(connector)[1][2 - sum(map(len, TIES[connector][1])) :]


def test_a_version_that_ties_with_none_is_as_earlier_releases_stored_it(project):
    first = {connector: f"select min(_version) from analytics.{connector}_ties__journal" for connector in TIES}
    assert {connector: project.value(query) for connector, query in first.items()} == {
        "sqlserver": f"{2**48 + 2**16 + 9:025}.{2**48 + 2**16:025}.{1:010}.0",
        "mysql": f"{1:010}.{1000:020}.{0:010}.0",
        "postgresql": f"{1000:020}.1{1000:020}",
    }


@pytest.mark.parametrize("id", range(len(TIMES)), ids=lambda id: f"{TIMES[id][0]} {TIMES[id][1]}")
def test_a_time_is_read(project, id):
    column, _, expected = TIMES[id]
    is_infinite = expected in (LATEST, EARLIEST)
    if expected is INVALID or (is_infinite and project.engine.name in ("trino", "spark")):
        reason = project.value(f"select _tidemark_reason from analytics.times__quarantine where id = {id}")
        assert reason.startswith(f"invalid: {column}: ")
    else:
        in_utc = "cast(zoned at time zone 'UTC' as timestamp)" if column == "zoned" else column
        value = f"cast({column} as varchar)" if is_infinite else in_utc
        assert project.value(f"select {value} from analytics.times where id = {id}") == expected


def test_every_spelling_of_the_placeholder_keeps_the_value_and_nothing_else_does(project):
    kept = [id for id, value in project.live("unsent", "id, value") if value == "kept"]
    assert sorted(kept) == list(range(len(PLACEHOLDERS)))
    assert project.sql("select id, _tidemark_reason from analytics.unsent__quarantine") == [
        (100, "invalid: typed was not sent. Only a text column can keep its earlier value")
    ]
