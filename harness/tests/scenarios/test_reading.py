"""What a scenario file means, and what is refused before dbt starts."""

import pytest

from tidemark._errors import TidemarkError
from tidemark._scenarios.reading import read_scenarios

HEAD = "scenarios:\n  - name: one\n    model: orders\n    runs:\n"


def read(tmp_path, text):
    (tmp_path / "orders.yml").write_text(text)
    return read_scenarios([tmp_path])


def test_values_stay_as_they_were_typed(tmp_path):
    rows = "[{a: 007, b: no, c: 12:30, d: 1.10, e: null, f: 'null', g: {x: [1, '2']}}, {a: 1..2, b: 5..6, c: '1..2'}]"
    (scenario,) = read(tmp_path, f"{HEAD}      - expect: {{rows: {rows}}}")
    assert scenario.runs[0].expect[0].value.rows == [
        {"a": "007", "b": "no", "c": "12:30", "d": "1.10", "e": None, "f": "null", "g": '{"x": [1, "2"]}'},
        {"a": "1", "b": "5", "c": "1..2"},
        {"a": "2", "b": "6", "c": "1..2"},
    ]


@pytest.mark.parametrize(
    ("runs", "line", "message"),
    [
        ("- given: {}", 2, "expects nothing"),
        ("- expect: {}", 5, "expects nothing"),
        ("- expect:", 5, "expects nothing"),
        ("- expect:\n          ref('orders'):", 6, "nothing is expected of ref('orders')"),
        ("- expect: {rows: []}\n        expects: {}", 6, "expects is not a field of a run. Did you mean expect?"),
        ("- expect: {rows: []}\n        expect: {rows: []}", 6, "expect stands here twice"),
        ("- expect: {rows: }", 5, "rows must be a list"),
        ("- expect: {rows: [{}]}", 5, "this row has no column"),
        ("- expect: {row: []}", 5, "Did you mean rows?"),
        ("- expect: {error: ''}", 5, "must be text"),
        ("- expect: {rows: [{a: 1..3, b: 1..2}]}", 5, "of one length"),
        ("- expect: {rows: [{a: 1..999999999999}]}", 5, "may have 100,000 rows"),
        ("- expect: {rows: [{a: &self [*self]}]}", 1, "not valid YAML"),
        ("- decide: acept", 5, "Did you mean accept?"),
        ("- given: {orders: []}", 5, "is not a ref('model') or a source"),
        ("- given: {source('a', 'b'): []}", 5, "double quotes"),
        ("- given: [", 5, "not valid YAML"),
    ],
)
def test_a_fault_is_refused_with_its_file_and_line(tmp_path, runs, line, message):
    with pytest.raises(TidemarkError) as refusal:
        read(tmp_path, f"{HEAD}      {runs}")
    assert str(refusal.value).startswith(f"{tmp_path / 'orders.yml'}:{line}: ")
    assert message in str(refusal.value)
