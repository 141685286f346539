"""Each cast gives the exact value or a problem, and never fails the query."""

import calendar
from datetime import UTC, date, datetime, time
from decimal import Decimal

import pytest

from tidemark._errors import TidemarkError

BAD = object()
DAY = date(2024, 2, 1)
NOON = datetime(2024, 2, 1, 12)


def spellings(value, *texts):
    return dict.fromkeys(texts, value)


CASTS = [
    (
        "cast_date",
        {"nulls": ["NA"]},
        spellings(DAY, "2024-02-01", " 2024/2/1\u00a0", "2024.02.01", "20240201", "1 Feb 2024", "01-FEB-2024")
        | spellings(DAY, "February 1st, 2024", "01Feb2024", "2024-02-01 00:00:00", "2024-02-01T00:00:00.000Z")
        | spellings(None, None, "", " ", "NA")
        | spellings(BAD, "2023-02-31", "01/02/2024", "0000-01-01", "2024-02-01 10:00", "today", "1 Feb 24", "'; --")
        | {"29 Feb 2024": date(2024, 2, 29), "2024-1-31": date(2024, 1, 31)}
        | spellings(BAD, "29 Feb 1900", "2024/4/31", "1 Feb 20241", "1 Febr 2024", "2024-02-jan", "202402011"),
    ),
    ("cast_date", {"order": "dmy"}, spellings(DAY, "01/02/2024", "1.2.2024") | spellings(BAD, "2/13/2024", "1/2/24")),
    (
        "cast_date",
        {"order": "mdy", "first_year": 1955},
        spellings(DAY, "2/1/24", "02-01-2024", "1-Feb-24", "Feb 1, 24", "2024-02-01", "1 Feb 2024")
        | {"2/1/55": date(1955, 2, 1), "2/1/54": date(2054, 2, 1), "2/30/24": BAD},
    ),
    (
        "cast_timestamp",
        {"order": "dmy"},
        spellings(NOON, "2024-02-01T12:00:00Z", "2024-02-01 12:00", "1/2/2024 12:00 PM", "20240201T120000Z")
        | spellings(NOON, "2024-02-01T17:45+05:45", "2024-02-01 07:00:00 -0500", "Feb 1, 2024, 12:00:00 UTC")
        | spellings(datetime(2024, 2, 1), "2024-02-01", "1.2.2024 12:00 am", "1.2.2024 0:00")
        | {"1/2/2024 1:05:09 pm": datetime(2024, 2, 1, 13, 5, 9)}
        | {"2024-02-01 12:00:00,123456000": NOON.replace(microsecond=123456)}
        | spellings(BAD, "2024-02-30 12:00", "2024-02-01 24:00", "2024-02-01 13:00 pm", "2024-02-01 12:00 EST")
        | spellings(BAD, "2024-02-01 12:00:00.1234567", "2024-02-01 12:00:60", "2024-02-01 12:00+99", "now")
        | spellings(NOON, "2024-2-1T12:00:00", "2024-02-01 12:00:00.0000000", "1 Feb 2024 1:00pm GMT+01")
        | spellings(BAD, "0000-01-01 12:00:00", "2024-02-01 24:00:00", "2023-02-29T12:00:00Z", "2024-02-01 0:30 pm")
        | spellings(BAD, "2024-02utc-01", "2024-02-01 09:33am:58", "2024-02-01 1:05:0pm9", "2024 -02-01 12:00"),
    ),
    (
        "cast_decimal",
        {"precision": 6, "scale": 2},
        spellings(Decimal("-1.5"), "-1.5", "(1.50)", "1.5-", "\u22121.5000")
        | {".5": Decimal("0.5"), "009999.99": Decimal("9999.99"), "-9999.99": Decimal("-9999.99"), "-10000": BAD}
        | spellings(Decimal("1.5"), "0" * 20_000 + "1.5", "1.5" + "0" * 20_000)
        | spellings(BAD, "1.005", "10000", "1,5", "1e2", "NaN", "-", ".", "(-1)", "9" * 140_000, "\u0661"),
    ),
    (
        "cast_decimal",
        {"decimal_mark": ",", "thousands": [".", " "]},
        spellings(Decimal("1234.5"), "1.234,5", "1234,50", "1\u202f234,5") | spellings(BAD, "1.5", "0.123", "1,234.5"),
    ),
    (
        "cast_integer",
        {"thousands": ","},
        {"007": 7, "+12.0": 12, "1,234": 1234, "12,34,567": 1234567, str(-(2**63)): -(2**63)}
        | spellings(BAD, str(2**63), "1.5", "1.000", "1,23", "0x10", "1_000")
        | {str(2**63 - 1): 2**63 - 1, str(-(2**63) - 1): BAD, ".0": BAD, "-.0": BAD},
    ),
    ("cast_boolean", {}, spellings(True, "TRUE", " y", "1") | spellings(False, "No", "0") | {"2": BAD, "": None}),
    ("cast_boolean", {"true_values": "ja", "false_values": ["nein"]}, {"JA": True, "nein": False, "yes": BAD}),
]

TRIES = {
    "integer": {"-2147483648": -(2**31), "2147483648": None, "1.5": None, "": None},
    "numeric(4, 2)": {"1.5e1": Decimal(15), "99.999": None, "1e999": None, "x": None},
    "double precision": {"3.14": 3.14, "0": 0, "-1E-5": -1e-5, "1e": None},
    "boolean": {"true": True, "f": False, "maybe": None},
    "varchar(2)": {"ab": "ab", "abc": None},
    "time": {"12:30:00": time(12, 30), "25:00:00": None},
    "timestamp": spellings(NOON, "2024-02-01T14:00:00+02:00", "2024-02-01 12:00:00") | {"2024-02-30 00:00:00": None},
    "timestamp with time zone": spellings(NOON.replace(tzinfo=UTC), "2024-02-01T12:00:00Z", "2024-02-01 12:00:00"),
    "date": {
        f"{year:04}-{month:02}-{day:02}": date(year, month, day) if day <= calendar.monthrange(year, month)[1] else None
        for year in (4, 1900, 2000, 2023, 2024)
        for month in range(1, 13)
        for day in (1, 28, 29, 30, 31, 32)
    },
}


def select(project, items, texts):
    project.sql("drop table if exists raw.texts; create table raw.texts (written varchar)")
    project.insert("raw.texts", [(text,) for text in texts])
    return project.sql(f"select written, {items} from raw.texts")


@pytest.mark.trino
@pytest.mark.parametrize(("macro", "arguments", "expected"), CASTS, ids=[f"{cast[0]}{cast[1]}" for cast in CASTS])
def test_a_cast_gives_the_value_or_a_problem(project, macro, arguments, expected):
    rows = select(project, project.call(macro, column="written", alias="parsed", **arguments), expected)

    assert {text: BAD if problem else value for text, value, problem in rows} == expected
    assert all(value is None and why.startswith(f"parsed: '{text}' is not ") for text, value, why in rows if why)


@pytest.mark.parametrize("type_name", TRIES)
def test_try_cast_gives_null_for_what_will_not_cast(project, type_name):
    expected = TRIES[type_name]

    assert dict(select(project, project.call("_try_cast", text="written", type=type_name), expected)) == expected


def test_try_cast_leaves_other_types_to_the_engine(project):
    project.sql("create type mood as enum ('calm', 'tense')")
    array = {"duckdb": "[1.50]", "postgres": "{1.50}"}[project.engine.name]

    for type_name, text in {"json": '{"a": 1}', "mood": "calm", "numeric(4, 2)[]": array}.items():
        cast = project.call("_try_cast", text="written", type=type_name)
        assert dict(select(project, f"cast({cast} as varchar)", [text, None])) == {text: text, None: None}


def test_a_cast_marks_its_problem_column(project):
    items = project.call("cast_integer", column="lots.area")

    assert [marker["column"] for marker in project.call("_markers", kind="invalid", sql=items)] == [
        "_tidemark_invalid_area"
    ]


@pytest.mark.parametrize(
    ("macro", "longest"),
    {"cast_timestamp": 5600, "cast_date": 3600, "cast_decimal": 1500, "cast_integer": 1500}.items(),
)
def test_a_cast_stays_short(project, macro, longest):
    assert len(project.call(macro, column="written")) < longest


def test_a_cast_takes_a_window_function(project):
    items = project.call("cast_date", column="max(written) over ()", alias="latest")

    assert [row[1:] for row in select(project, items, ["2024/1/1", "2024/2/1"])] == [(DAY, None)] * 2


def test_a_bad_constant_does_not_fail_the_query(project):
    items = project.call("cast_integer", column="'x'", alias='"Lot Area"')

    assert project.sql(f"select {items}") == [(None, "Lot Area: 'x' is not a 64-bit integer")]


@pytest.mark.parametrize(
    ("macro", "arguments", "message"),
    [
        ("cast_date", {"column": "a || b"}, "Add alias="),
        ("cast_date", {"column": "a", "order": "ydm"}, "Use 'dmy' or 'mdy'"),
        ("cast_decimal", {"column": "a", "thousands": "."}, "other than the decimal mark"),
        ("cast_decimal", {"column": "a", "precision": 39}, "from 1 to 38"),
    ],
)
def test_wrong_arguments_are_named(project, macro, arguments, message):
    with pytest.raises(TidemarkError, match=message):
        project.call(macro, **arguments)
