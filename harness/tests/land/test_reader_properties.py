"""Properties of the readers. Small blocks put a block boundary at every awkward place."""

import csv
import io
import json
from contextlib import suppress
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import spools
from tidemark._land import read_csv, text
from tidemark._land.csv_blocks import numbered
from tidemark._land.csv_layout import Layout
from tidemark._land.csv_rows import Dialect
from tidemark._land.errors import Refusal, Unreadable

quick = settings(derandomize=True, database=None, deadline=None, max_examples=120)
block_sizes = st.integers(4, 60)
values = st.text('a0 ,;\t"\r\n%\\é€\u2028😀', max_size=5)
documents = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | values,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(values, inner, max_size=3),
    max_leaves=5,
)
odd_fields = ["", "a", "x", " ", '""', '"x,y"', '"x""y"', '"x\ny"', '"', 'x"y', '"x"y', "%d", "\xa0", "\0", "\r", "é"]
odd_lines = st.lists(st.sampled_from(odd_fields), min_size=2, max_size=2) | st.lists(st.sampled_from(odd_fields))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("properties")

    def read(name, content, block_size, **options):
        (folder / name).write_bytes(content)
        with patch.object(text, "BLOCK_BYTES", block_size):
            return spools.read(folder / name, **options)

    return read


@quick
@given(
    st.lists(st.lists(values, min_size=2, max_size=2), max_size=8),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8-sig", "utf-16"]),
    block_sizes,
)
def test_written_rows_read_back_on_their_lines(read, rows, delimiter, quoting, encoding, block_size):
    file, expected = io.StringIO(), {}
    writer = csv.writer(file, delimiter=delimiter, quoting=quoting)
    writer.writerow(["left", "right"])
    for row in rows:
        if "".join(row).strip():
            expected[len(file.getvalue().encode().splitlines()) + 1] = row
        writer.writerow(row)

    options = {"delimiter": delimiter, "quote": '"', "header_line": 1, "footer_lines": 0}
    reading = read("a.csv", file.getvalue().encode(encoding), block_size, **options)

    assert (reading.lines, reading.rejects) == (expected, [])


@settings(quick, max_examples=300)
@given(
    st.lists(odd_lines, max_size=8), st.sampled_from(["\n", "\r\n"]), st.integers(4, 32), st.sampled_from(['"', "none"])
)
def test_quick_and_careful_agree_and_account_for_every_line(read, lines, ending, block_size, quote):
    content = ending.join(["a,x", *map(",".join, lines)]).encode()
    options = {"delimiter": ",", "header_line": 1, "columns": ["a", "x"], "encoding": "utf-8", "format": "csv"}
    options |= {"quote": quote, "footer_lines": 0}  # A footer's lines would be kept from the quick way.

    reading = read("a.csv", content, block_size, **options)

    with patch.object(read_csv, "DELIMITERS", ""):  # No delimiter qualifies for the quick way.
        assert reading == read("a.csv", content, 4096, **options)
    spans = {line: ",".join(row) for line, row in reading.lines.items()} | {r[0]: r[1] for r in reading.rejects}
    covered = [n for line, span in spans.items() for n in range(line, line + len(f"{span}.".encode().splitlines()))]
    filled = {n for n, line in enumerate(content.splitlines(), 1) if n > 1 and line.decode().strip(' ,"\xa0')}
    assert len(covered) == len(set(covered))
    assert filled <= set(covered)


def test_ordinary_lines_take_the_quick_way():
    block = '1,"x, ""y"""\r\n,5% é\r\n'.encode()
    layout = Layout(Dialect(","), None, 1, 2, {0: "id", 1: "note"})

    assert numbered(block, 9, layout) == ('9,"1","x, ""y"""\n10,,5% é\n'.encode(), 2)


@quick
@given(st.lists(documents, max_size=4), st.sampled_from([None, 2]), block_sizes, st.data())
def test_a_json_document_reads_back_whole_or_not_at_all(read, items, indent, block_size, data):
    content = json.dumps([{"v": [item]} for item in items], indent=indent, ensure_ascii=False).encode()
    options = {"format": "json", "encoding": "utf-8"}

    assert [json.loads(row["v"])[0] for row in read("a.json", content, block_size, **options).rows] == items
    with pytest.raises(Unreadable):
        read("a.json", content[: data.draw(st.integers(0, len(content) - 1))], block_size, **options)


@settings(quick, max_examples=300)
@given(
    st.sampled_from(["a.csv", "a.json", "a.jsonl", "a.gz"]),
    st.lists(st.sampled_from([*(bytes([b]) for b in b'a1,;"\n\r {}[]:\0\xff\xfe\x1a'), b"sep=", b'{"a":1}'])),
)
def test_any_bytes_are_read_or_refused(read, name, pieces):
    with suppress(Refusal):
        reading = read(name, b"".join(pieces), 4096)
        assert not reading.lines.keys() & {line for line, _, _ in reading.rejects}
