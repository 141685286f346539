"""Loads on real engines."""

import gzip
import hashlib
import itertools
import json
import subprocess
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import duckdb
import pytest

from support.engines import TIME_ZONE
from tidemark._errors import TidemarkError
from tidemark._land.errors import Conflict
from tidemark._land.landing import Landing, Origin
from tidemark._land.options import ReadOptions
from tidemark._land.records import RecordWriter
from tidemark._land.spool import Spool

_numbers = itertools.count()


class Table:
    def __init__(self, project, folder):
        self.project, self.folder = project, folder
        self.name = f"landed.t{next(_numbers)}"

    def file(self, content, name="lots.csv"):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def parquet(self, query):
        path = self.folder / "lots [1].parquet"
        duckdb.sql(query).write_parquet(str(path))
        return path

    def land(self, content, name="lots.csv", allow_missing=(), renames=None, **origin):
        path = self.file(content, name) if isinstance(content, str | bytes) else content
        with self.project.parsed().connect() as warehouse:
            landing = Landing(warehouse, self.name, ReadOptions(renames=renames or {}), allow_missing)
            return landing.land_file(path, **origin)

    def rows(self, columns):
        return self.project.sql(f"select {columns} from {self.name} order by _tidemark_load, _tidemark_line")

    def loads(self, columns="_tidemark_load"):
        return self.project.sql(f"select {columns} from {self.name}__loads order by _tidemark_load")


@pytest.fixture
def table(project, tmp_path):
    return Table(project, tmp_path)


@pytest.mark.trino
def test_the_command_lands_rows_rejects_and_manifest(project, table):
    content = 'ID;Select;Note\n007;NA;""\n123456789012345678901234; x ;"a\r\n""b"""\nshort\n\\.;\\N;\n'
    first = table.file(gzip.compress(content.encode()), "it's {{ lots }}-20240201T060000Z.csv.gz")
    second, broken = table.file("id,select,note\n"), table.file('[{"id": 1},', "broken.json")

    result = project.tidemark("land", first, second, broken, second, "--into", table.name, exit_code=1)

    assert table.rows('id, "select", note, _tidemark_load, _tidemark_line') == [
        ("007", "NA", "", 1, 2),
        ("123456789012345678901234", " x ", 'a\r\n"b"', 1, 3),
        ("\\.", "\\N", "", 1, 6),
    ]
    assert project.sql(f"select * from {table.name}__rejects") == [(1, 5, "short", "it has 1 field, not 3")]
    full, empty = table.loads("file_name, sha256, extracted_at, expected_rows, unreadable_rows, format_version")
    assert full == (first.name, hashlib.sha256(first.read_bytes()).hexdigest(), datetime(2024, 2, 1, 6), 3, 1, 1)
    assert empty[3:5] == (0, 0)
    assert abs(empty[2].replace(tzinfo=UTC) - datetime.now(UTC)) < timedelta(minutes=10)
    assert "4 lines read, 3 rows landed, 1 rejected" in result.stdout
    assert "--delimiter" in result.stdout
    assert "broken.json: its JSON is cut off" in result.stderr


def test_flags_and_the_json_report(project, table):
    table.land("a,b\n1,2\n")
    flags = ["--id", "night-2", "--extracted-at", "2024-02-01T08:00+02:00", "--expected-rows", 5]
    flags += ["--delimiter", "tab", "--rename", "New A=a", "--allow-missing", "B"]

    report = project.report("land", table.file("New A\tc\n3\t4\n", "2020-01-01.txt"), "--into", table.name, *flags)

    [load] = report["loads"]
    assert (load["load"], load["added_columns"], load["missing_columns"]) == (2, ["c"], ["b"])
    assert table.rows("a, b, c") == [("1", "2", None), ("3", None, "4")]
    assert table.loads("load_id, extracted_at, expected_rows")[1] == ("night-2", datetime(2024, 2, 1, 6), 5)


@pytest.mark.parametrize(
    "flags",
    [
        ["--into", "lots"],
        ["--delimiter", "ab"],
        ["--quote", ","],
        ["--encoding", "hex"],
        ["--extracted-at", "soon"],
        ["--rename", "a"],
    ],
)
def test_wrong_usage(project, table, flags):
    assert flags[0] in project.tidemark("land", table.file("a\n"), "--into", table.name, *flags, exit_code=2).stderr


def test_many_blocks_and_long_values_land_exactly(table):
    rows = [(f"{n:06}", "" if n % 3 else f'"{n}", 5%') for n in range(60_000)]
    rows[30_000] = ("long", "é\n" * 1_000_000)
    table.land(
        "id,note\n"
        + "".join(f'{id},"{note.replace(chr(34), chr(34) * 2)}"\n' if note else f"{id},\n" for id, note in rows)
    )

    lines = [n + 2 + (1_000_000 if n > 30_000 else 0) for n in range(60_000)]
    assert table.rows("id, note, _tidemark_line") == [(*row, line) for row, line in zip(rows, lines, strict=True)]


def test_only_the_latest_load_of_a_name_is_skipped(table):
    loads = [table.land(f"a\n{value}\n", name) for value, name in zip("xxyxx", "ffffg", strict=True)]

    assert [(load.load, load.skipped) for load in loads] == [(1, False), (1, True), (2, False), (3, False), (4, False)]
    assert table.rows("a") == [("x",), ("y",), ("x",), ("x",)]


def test_an_id_lands_once(table):
    table.land("a\nx\n", load_id="001")
    assert table.land("a\nx\n", load_id="002").load == 2
    assert table.land("a\nx\n", "other.csv", load_id="001").skipped
    with pytest.raises(Conflict, match="'001' belongs to load 1"):
        table.land("a\ny\n", load_id="001")
    assert table.loads() == [(1,), (2,)]


def test_a_lost_column_is_refused_by_name_each_time(table):
    table.land("id,Security\n1,x\n")
    with pytest.raises(Conflict, match=r"lacks the column security.*--rename company=security"):
        table.land("id,Company\n1,y\n")
    table.land("id,Company\n1,y\n", allow_missing=["security"])
    with pytest.raises(Conflict, match="lacks the column company, which load 2"):
        table.land("id,Security\n1,z\n")
    table.land("id,Security\n1,z\n", renames={"security": "company"})

    assert table.rows("security, company") == [("x", None), (None, "y"), (None, "z")]


def test_json_keys_may_come_and_go(table):
    table.land("[]", "a.json")
    table.land('{"a": "", "b": null}\n{"c": {"k": [1.0]}}\n', "a.jsonl")
    table.land('[{"a": 1}]', "a.json")

    assert table.rows("a, b, c, _tidemark_load") == [
        ("", None, None, 2),
        (None, None, '{"k":[1.0]}', 2),
        ("1", None, None, 3),
    ]


@pytest.mark.trino
def test_parquet_keeps_its_types(table):
    query = """
        select 7 as "Lot ID", 1.50 as area, cast(0.1 as double) as share, date '2024-02-01' as zoned, true as built,
            timestamptz '2024-02-01 08:00:00+02' as seen, cast('2024-02-01 06:00:00' as timestamp_ns) as fine,
            {'k': [1]} as nested, '' as blank, cast(null as text) as absent, cast('\\x00a' as blob) as data
    """
    assert table.land(table.parquet(query)).rows_landed == 1

    [(*row, data)] = table.rows("lot_id, area, share, zoned, built, seen, fine, nested, blank, absent, data")
    morning = datetime(2024, 2, 1, 6)
    row[5] = row[5] if row[5].tzinfo else row[5].replace(tzinfo=ZoneInfo(TIME_ZONE))  # Spark's driver gives no zone.
    assert row == [
        7,
        Decimal("1.5"),
        0.1,
        date(2024, 2, 1),
        True,
        morning.replace(tzinfo=UTC),
        morning,
        '{"k":[1]}',
        "",
        None,
    ]
    assert bytes(data) == b"\0a"
    assert table.land(table.file(gzip.compress(table.parquet(query).read_bytes()), "again.gz")).load == 2


@pytest.mark.trino
def test_a_parquet_column_of_nulls_fits_any_type(table):
    table.land(table.parquet("select date '2024-02-01' as zoned, null as note, cast(null as double) as owner"))
    table.land(table.parquet("select null as zoned, 'x' as note, 'Ann' as owner"))
    table.land(table.parquet("select cast(null as text) as zoned, null as note, null as owner"))

    assert table.rows("zoned, note, owner") == [(date(2024, 2, 1), None, None), (None, "x", "Ann"), (None, None, None)]


@pytest.mark.trino
def test_keys_that_a_table_has_unsorted_stay_so(project, table):
    table.land('{"old": {}, "text": "{\\"no"}', "a.json")
    project.sql(f"""update {table.name} set "old" = '[{{"b":1,"a":{{"y":2,"x":3}}}}]'""")
    project.sql(f"alter table {table.name}__loads drop column reading")

    table.land('{"old": [{"a": {"x": 3, "y": 2}, "b": 1}], "new": {"b": 1, "a": 2}}', "a.json")
    project.sql(f"delete from {table.name} where _tidemark_load = 1")
    table.land('{"old": [{"b": 1, "a": {"x": 3, "y": 2}}], "new": {"a": 2, "b": 1}}', "a.json")

    assert table.rows('"old", "new"') == [('[{"b":1,"a":{"y":2,"x":3}}]', '{"a":2,"b":1}')] * 2


def test_parquet_is_never_rounded_or_thinned(project, table):
    load = table.land(table.parquet("from (values (1, 'a' || chr(0)), (2, 'b')) as lots (id, name)"))
    assert (load.lines_rejected, table.rows("id, name, _tidemark_line")) == (1, [(2, "b", 2)])

    with pytest.raises(Conflict, match=r"column id is decimal.* that is bigint"):
        table.land(table.parquet("select 1.5 as id, 'c' as name"))
    with pytest.raises(Conflict, match="lacks the column name"):
        table.land(table.parquet("select 3 as id"))
    table.land(table.parquet("select 3 as id, date '2024-02-01' as name"))
    assert table.rows("name") == [("b",), ("2024-02-01",)]


def test_a_failure_in_the_manifest_takes_back_rows_rejects_and_columns(project, table):
    table.land("a,b\n1,2\n")
    project.sql(f"alter table {table.name}__loads drop column details")

    with pytest.raises(TidemarkError, match="details"):
        table.land("a,b,c\n3,4,5\n6,7,8\nbad\n")

    assert table.rows("*") == [("1", "2", 1, 2)]
    assert project.sql(f"select * from {table.name}__rejects") == []


def test_pages_and_their_token_commit_together(project, table):
    def store_pages(last):
        with project.parsed().connect() as warehouse:
            landing = Landing(warehouse, table.name)
            with landing.transaction():  # Drivers differ in what they do after a connection's first commit.
                landing.earlier_load(Origin("api", "0"))
            with landing.transaction():
                for page in ("1", "2"):
                    with Spool() as spool:
                        with RecordWriter(spool) as records:
                            records.add(1, {"id": page})
                        landing.store(Origin("api", page, details={"token": page}), spool)
                last()

    with pytest.raises(ZeroDivisionError):
        store_pages(lambda: 1 / 0)
    store_pages(lambda: None)

    assert table.rows("id, _tidemark_load") == [("1", 1), ("2", 2)]
    assert [json.loads(details) for (details,) in table.loads("details")] == [{"token": "1"}, {"token": "2"}]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("update {}__loads set format_version = 2", "is stored in format 2, .* reads up to format 1"),
        ("drop table {}__loads", "not made by landing"),
        ("drop table {}", "is gone"),
    ],
)
def test_a_table_that_is_not_ours_to_write_is_refused(project, table, change, message):
    table.land("a\nx\n")
    project.sql(change.format(table.name))

    with pytest.raises(Conflict, match=message):
        table.land("a\nx\n")


def test_the_widest_file_lands(table):
    names = [f"c{n}" for n in range(1500)]

    table.land(",".join(names) + "\n" + "x," * 1499 + "z\n")

    assert table.rows("c0, c1499") == [("x", "z")]


@pytest.mark.slow
def test_two_processes_land_one_file_once(project, table):
    project.parsed().streams()  # Leaves dbt's parse cache, so that both start at the same pace.
    command = project.command_line("land", table.file("a\n" + "x\n" * 200_000), "--into", table.name)

    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    outputs = [process.communicate(timeout=120)[0] for process in processes]

    assert [process.returncode for process in processes] == [0, 0]
    assert sorted("skipped" in output for output in outputs) == [False, True]
    assert project.value(f"select count(*) from {table.name}") == 200_000


QUERY = """
select _tidemark_load, id, {{ tidemark.cast_date('zoned_on', order='dmy') }}
from {{ source('county', 'parcels') }}
where {{ tidemark.in_window('_tidemark_load', manifest=source('county', 'parcels__loads')) }}
"""


def test_each_load_is_a_copy_and_a_bad_value_is_quarantined(project, tmp_path):
    tables = [{"name": "parcels"}, {"name": "parcels__loads"}]
    project.write("models/sources.yml", {"sources": [{"name": "county", "schema": "raw", "tables": tables}]})
    project.stream("parcels", QUERY, {"mode": "extracts", "cursor": "_tidemark_load"})
    nights = {
        "2024-03-01.csv": "id,zoned_on\n01,1.2.2024\n02,2.2.2024\n",
        "2024-03-02.csv": "ID;Zoned On\n01;31.2.2024\n02;3.2.2024\n",
        "2024-03-03.csv": "id,zoned_on\n",
    }
    for name, content in nights.items():
        (tmp_path / name).write_text(content)

    project.tidemark("land", *(tmp_path / name for name in nights), "--into", "raw.parcels")
    project.dbt("run")

    assert [batch["outcome"] for batch in project.ledger("parcels")] == ["published", "published", "held"]
    assert project.live("parcels", "id, zoned_on") == [("01", date(2024, 2, 1)), ("02", date(2024, 2, 3))]
    [(key, reason)] = project.sql("select id, _tidemark_reason from analytics.parcels__quarantine")
    assert key == "01"
    assert "zoned_on: '31.2.2024' is not a date" in reason
