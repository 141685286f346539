"""Where Spark's own functions would give another value than the other engines do, and say nothing."""

import pytest

from support import spark

pytestmark = pytest.mark.only_spark

TEXT = "it's \\ ${spark.app.name} ${env:HOME}; -- \\u0041 100%"
EVENT = '{"sum": 12345678901234567890.1234567890, "row": {"list": [1.10, -2e3], "note": "\\"3.50\\""}, "gone": null}'


@pytest.fixture(scope="module", params=["false", "true"], ids=["usual", "ansi"])
def select(request, project):
    """In a zone where 02:30 never came on 8 March 2026, and 01:30 came twice on 1 November."""
    settings = {"spark.sql.ansi.enabled": request.param, "spark.sql.session.timeZone": "America/New_York"}
    with project.engine.server.connect(project.engine.settings | spark.of_session(settings)) as connection:

        def select(*expressions):
            cursor = connection.cursor()
            cursor.execute(f"select {', '.join(expressions)}")
            return list(cursor.fetchone())

        yield select


@pytest.fixture(scope="module")
def macros(project):
    with project.parsed().connect() as warehouse:
        yield warehouse._context["tidemark"]


def text_of(macros, value, kind):
    return macros["_as_text"](macros["_column"]("", kind) | {"sql": value})


def test_times_do_not_pass_through_the_connections_zone(macros, select):
    skipped = "timestamp_ntz '2026-03-08 02:30:00'"
    assert select(
        text_of(macros, skipped, "timestamp_ntz"),
        text_of(macros, macros["_sql"]("with_zone", skipped), "timestamp_ltz"),
        text_of(macros, "timestamp '2026-11-01 05:30:00.25Z'", "timestamp_ltz"),
        text_of(macros, "timestamp '2026-11-01 06:30:00.000001Z'", "timestamp_ltz"),
        text_of(macros, "timestamp '0001-01-01 00:00:00Z'", "timestamp_ltz"),
    ) == [
        "2026-03-08T02:30:00.000000Z",
        "2026-03-08T02:30:00.000000Z",
        "2026-11-01T05:30:00.250000Z",
        "2026-11-01T06:30:00.000001Z",
        "0001-01-01T00:00:00.000000Z",
    ]


def test_text_and_numbers_keep_their_spelling(macros, select):
    least = 1 - 10**38
    assert select(
        macros["_literal"](TEXT),
        text_of(macros, "cast(0.00000001 as decimal(20,10))", "decimal(20,10)"),
        text_of(macros, "-1234567890123456789012345678.0123456789", "decimal(38,10)"),
        text_of(macros, "named_struct('at', timestamp '2026-01-01 00:00:00.000001Z', 'n', int(null))", "struct<>"),
        *(f"string({macros['_sql']('signed_128', repr(f'{n % 2**128:032x}'))})" for n in (least, -1, 2**64, 2**127)),
    ) == [
        TEXT,
        "0.0000000100",
        "-1234567890123456789012345678.0123456789",
        '{"at":"2026-01-01T00:00:00.000001Z","n":null}',
        *(str(least), "-1", str(2**64), None),
    ]


def test_json_keeps_every_digit(macros, select):
    event = macros["_sql"]("as_json", macros["_literal"](EVENT))
    assert select(
        *(macros["_json_field"](event, name) for name in ("sum", "row", "gone")),
        *(macros["_json_has"](event, name) for name in ("gone", "other")),
    ) == ["12345678901234567890.1234567890", '{"list":[1.10,-2e3],"note":"\\"3.50\\""}', None, True, False]


@pytest.mark.parametrize("value", ["'seven'", "5000000000"])
def test_a_value_that_does_not_fit_fails(macros, select, value):
    assert select(*(macros["_sql"]("strict_cast", fitting, "int") for fitting in ("'7'", "string(null)"))) == [7, None]
    with pytest.raises(Exception, match=r"Cannot cast \w+ to int"):
        select(macros["_sql"]("strict_cast", value, "int"))
