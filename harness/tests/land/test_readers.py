"""Files as people save them, read without dbt."""

import bz2
import gzip
import lzma
import os
import subprocess
import sys
from datetime import date, datetime, time, timedelta

import duckdb
import pytest

from support import spools
from support.spools import edited, workbook, zipped
from tidemark._land.errors import Ambiguous, OverLimit, Unreadable
from tidemark._land.file_time import time_in_name
from tidemark._land.options import MAX_LINE_BYTES
from tidemark._land.read_parquet import part_rows
from tidemark._land.spool import Spool
from tidemark._land.unpacking import zstd

CLEAN = "parcel_id,owner,area\n007,Zoë,1.50\n008,NA,\n"
ROWS = [{"parcel_id": "007", "owner": "Zoë", "area": "1.50"}, {"parcel_id": "008", "owner": "NA", "area": ""}]
CELLS = [line.split(",") for line in CLEAN.splitlines()]
UNQUOTED = 'id\tname\n1\t"Open\n2\tplain\n3\tpipe 3"\n'
FIRST, SECOND = '{"Parcel ID": "007", "owner": "Zoë", "area": 1.50}', '{"parcel_id": "008", "owner": "NA"}'


@pytest.fixture
def read(tmp_path):
    def read(content, name="parcels.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return spools.read(tmp_path / name, **options)

    return read


def long_zstd(text):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 30})
    packed = packer.compress(text.encode()) + packer.flush()
    assert packed[5] >> 3 == 30 - 10
    return packed


SAVED_AS = {
    "byte-order mark": (CLEAN.encode("utf-8-sig"), ""),
    "UTF-16": (CLEAN.encode("utf-16"), ""),
    "UTF-16 without a mark": (CLEAN.encode("utf-16-be"), "--encoding"),
    "UTF-32 without a mark": (CLEAN.encode("utf-32-le"), "--encoding"),
    "UTF-16 with an early emoji": (f"to😀\n{CLEAN}".encode("utf-16"), "--header-line"),
    "UTF-16 with many emoji": (f"{'😀' * 3000}\n{CLEAN}".encode("utf-16"), "--header-line"),
    "dashes below the header": (CLEAN.replace("\n", "\n---------,-----,----\n", 1), "dashes"),
    "Windows-1252": (CLEAN.encode("cp1252"), "--encoding"),
    "semicolons": (CLEAN.replace(",", ";"), "--delimiter"),
    "tabs": (CLEAN.replace(",", "\t"), "--delimiter"),
    "a space after each comma": ('parcel_id, owner, area\n007, "Zoë", 1.50\n008,"NA",\n', "--delimiter keeps"),
    "sep line": ("sep=¦\n" + CLEAN.replace(",", "¦"), ""),
    "CRLF": (CLEAN.replace("\n", "\r\n"), ""),
    "CR": (CLEAN.replace("\n", "\r"), ""),
    "Ctrl-Z": (CLEAN + "\x1a", ""),
    "blank rows": ("\n" + CLEAN.replace("\n", "\n,,\n \n"), "6 blank rows"),
    "title": ("Parcels\n" + CLEAN, "--header-line"),
    "padded title": ("Parcels,,\n,,\n" + CLEAN, "--header-line"),
    "title with a comma": ("Parcels, March 2024\n\n" + CLEAN.replace(",", ";"), "--header-line"),
    "header case and spaces": (CLEAN.replace("parcel_id,owner", " Parcel ID ,OWNER"), ""),
    "spaces after quoted names": (CLEAN.replace("parcel_id,owner", '"parcel_id" ,"owner"  '), ""),
    "reordered": ("area,parcel_id,owner\n1.50,007,Zoë\n,008,NA", ""),
    "empty edge columns": ("".join(f",{line},\n" for line in CLEAN.splitlines()), ""),
    "delimiter after each row": ("parcel_id,owner,area\n007,Zoë,1.50,\n008,NA,,\n", ""),
    "zstd": (zstd.compress(CLEAN[:9].encode()) + zstd.compress(CLEAN[9:].encode()), ""),
    "zstd with a long window": (long_zstd(CLEAN), ""),
    "bzip2": (bz2.compress(CLEAN.encode()), ""),
    "xz": (lzma.compress(CLEAN.encode()), ""),
    "zip": (zipped({"out/": "", "out/a.csv": CLEAN, "__MACOSX/out/._a.csv": "x", ".DS_Store": "x"}), ""),
    "Excel": (workbook(Parcels=CELLS), ""),
    "Excel with a title": (workbook(Parcels=[["", "Parcels"], [], *(["", *row] for row in CELLS)]), "line 3"),
    "Excel with empty sheets": (workbook(Sheet1=[], Parcels=CELLS, Sheet3=[]), "--sheet"),
    "Excel with a footer": (workbook(Parcels=[*CELLS, [], ["Figures are as of the first of March"]]), "footer"),
    "zipped Excel": (zipped({"a.xlsx": workbook(Parcels=CELLS)}), ""),
    "gzip": (gzip.compress(CLEAN.encode("utf-16")), ""),
    "JSON": (f"[\n{FIRST},\n{SECOND}\n]".encode("utf-16"), "--format"),
    "JSON Lines": (f"{FIRST}\r\n\r\n{SECOND}", "--format"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_reads_like_the_clean_one_and_guesses_are_reported(read, form):
    content, note = SAVED_AS[form]
    reading = read(content)

    assert (reading.rows, reading.rejects) == (ROWS, [])
    assert note in reading.notes if note else not reading.notes


@pytest.mark.parametrize(
    ("content", "options", "rows"),
    [
        ("a;b,c\n1;2,3\n", {"delimiter": ";"}, [{"a": "1", "b_c": "2,3"}]),
        ("name\nЯ\n".encode("cp1251"), {"encoding": "cp1251"}, [{"name": "Я"}]),
        ("x,y\n2023,2024\n1,2\n", {"header_line": 2}, [{"2023": "1", "2024": "2"}]),
        ("1,2\n", {"columns": ["a", "b"]}, [{"a": "1", "b": "2"}]),
        ("a,a\n1,2\n", {"columns": ["a", "b"], "header_line": 1}, [{"a": "1", "b": "2"}]),
        ("e,E\n1,2\n", {"renames": {"E": "Event Time"}}, [{"e": "1", "event_time": "2"}]),
        ('{"n": [1], "data": {"items": [{"a": 1}]}, "z": 0}', {"records": "data.items"}, [{"a": "1"}]),
        ("Lot ID\n1\n", {"renames": {"lot id": "id"}}, [{"id": "1"}]),
        (",a\n0,x\n", {}, [{"column_1": "0", "a": "x"}]),
        ("name\nname\nx;y\nz\n", {}, [{"name": "name"}, {"name": "x;y"}, {"name": "z"}]),
        ("country,2023\nIT,5\n", {}, [{"country": "IT", "2023": "5"}]),
        ("a, b\n1, x\n", {"delimiter": ","}, [{"a": "1", "b": " x"}]),
        ("a,b\n1, x\n", {}, [{"a": "1", "b": " x"}]),
        ("Lots\n\nid\n1\n", {}, [{"id": "1"}]),
        (UNQUOTED, {"quote": '"'}, [{"id": "1", "name": "Open\n2\tplain\n3\tpipe 3"}]),
        ('a,b\n"x","\n', {"quote": "none"}, [{"a": '"x"', "b": '"'}]),
        ("'a','b'\n'x, ''y',\"\n", {"quote": "'"}, [{"a": "x, 'y", "b": '"'}]),
        ('a,b\n1,"the \\"big\\" one"\n', {"escape": "\\"}, [{"a": "1", "b": 'the "big" one'}]),
        ('a,b\nC:\\new,"x\\\\"\n', {"escape": "\\"}, [{"a": "C:\\new", "b": "x\\"}]),
        ("a\tb\nx\\\ty\\\nz\t\\N\n", {"quote": "none", "escape": "\\"}, [{"a": "x\ty\nz", "b": "\\N"}]),
        ('a,b\n1,"x""y"\n', {"escape": '"'}, [{"a": "1", "b": 'x"y'}]),
        ('"a","b"\n1,"x\ny, z"\n', {}, [{"a": "1", "b": "x\ny, z"}]),
        ('a,b\n1,"x\ny, z"\n2,"x\ny"\n', {}, [{"a": "1", "b": "x\ny, z"}, {"a": "2", "b": "x\ny"}]),
        (workbook(Notes=[["a"], ["x"]], Lots=[["a"], ["y"]]), {"sheet": "lots"}, [{"a": "y"}]),
        (zipped({"README": "x", "2024.jsonl": '{"a": 1}'}), {"member": "*.jsonl"}, [{"a": "1"}]),
        ("a,b\n", {}, []),
        ("[]", {}, []),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else None,  # A zip holds the time, and ids must not vary.
)
def test_options_and_odd_shapes(read, content, options, rows):
    reading = read(content, **options)

    assert (reading.rows, reading.rejects) == (rows, [])


def test_bad_lines_are_kept_and_cost_only_themselves(read):
    reading = read(b'a,b\n1,"\xc3\xa9\ny"\n2\n3,"open\n4,ok\n5,6,7\n6,\xff\n7,\0\na,b\n8,5" nail\n9,"cut')

    assert reading.lines == {2: ["1", "é\ny"], 6: ["4", "ok"], 11: ["8", '5" nail']}
    assert [(line, text, reason[:16]) for line, text, reason in reading.rejects] == [
        (4, "2", "it has 1 field, "),
        (5, '3,"open', "a quote is not c"),
        (7, "5,6,7", "it has 3 fields,"),
        (8, "6,\\xff", "it is not valid "),
        (9, "7,\\x00", "it holds a NUL c"),
        (10, "a,b", "it repeats the h"),
        (12, '9,"cut', "a quote is not c"),
    ]


def test_a_title_as_wide_as_the_table_is_pointed_out(read):
    assert "--header-line" in read("Report, March\nid,name\n1,a\n").notes


def test_joined_files_do_not_land_their_second_header(read):
    reading = read(CLEAN.encode("utf-8-sig") * 2)

    assert (reading.rows, [reason for _, _, reason in reading.rejects]) == (ROWS * 2, ["it repeats the header"])


def test_a_total_is_pointed_out(read):
    assert "looks like a total" in read(CLEAN + "Total,,1.50\n").notes


FOOTERS = [
    "(2 rows)\n",
    "(2 rows)",
    "(2 Zeilen)\n\nTime: 0.412 ms\n",
    "\n(2 rows affected)\n\nCompletion time: 2024-02-01T06:00:00.1+01:00\n",
    "(2 row(s) affected)\n",
    "2 rows in set (0.00 sec)\n",
    "\n2 rows selected.\n\nElapsed: 00:00:00.01\nSQL> spool off\n",
    "\n  2 record(s) selected.\n",
    "2 Row(s) produced. Time Elapsed: 0.120s\n",
    "(2 rows),,\n,,\n",
    "Total rows: 2\n",
    "Record count,2,\n",
    "TRAILER,000004\n",
    "*** End of report ***\n",
    "Generated on 2024-02-01, by the county\n",
    '\n\n"All parcels"\n"Confidential, do not pass on"\n"County"\n',
]


@pytest.mark.parametrize("footer", FOOTERS)
def test_a_footer_is_passed_over(read, footer):
    reading = read(CLEAN + footer)

    assert (reading.rows, reading.rejects) == (ROWS, [])
    assert "--footer-lines" in reading.notes


@pytest.mark.parametrize(
    ("content", "options", "rows", "rejects"),
    [
        ("id,name\n(0 rows)\n", {}, 0, 0),
        ("id;name\n\nno rows selected\n", {}, 0, 0),
        ("Lots\nid,name\n1,x\n(1 row)\nTime: 0.4 ms\n", {}, 1, 0),
        ("id\n1\n2\n(2 rows)\n", {}, 2, 0),
        ("id,name\n" + "1,x\n" * 70_000 + "(70000 rows),\n", {}, 70_000, 0),
        ("id|name\n1|x\nTRL|1\n", {}, 1, 0),
        (CLEAN + "Summe,,1.50\n\nx\n\n", {"footer_lines": 3}, 2, 0),
        ("id,name\n" + "1,x\n" * 50, {"footer_lines": 20}, 30, 0),
        # These are no footers.
        (CLEAN + "(2 rows)\n", {"footer_lines": 0}, 2, 1),
        (CLEAN + "(3 rows)\n", {}, 2, 1),
        (CLEAN + "(3 rows),,\n", {}, 2, 1),
        ("id\n1\n(2 rows)\n", {}, 1, 1),
        (CLEAN + "009", {}, 2, 1),
        (CLEAN + "009,Zo", {}, 2, 1),
        (CLEAN + "\n009,Zoë and", {}, 2, 1),
        (CLEAN + "009\n(3 rows)\n", {}, 2, 1),
        ("name,id\nAcme,1\nAcme and Sons", {}, 1, 1),
        ("name,id\n\nAcme,1\n\nBolt,2\n\nAcme and Sons", {}, 2, 1),
        ("name,id\nAcme,1\n\nAcme and Sons,\n", {}, 2, 0),
        ("measure,value\nfiles,3\nrows,70\n", {}, 2, 0),
        ("grade,value\nS,3\nT,1\n", {}, 2, 0),
        ("title\nSummer\nEnd of the Road\n", {}, 2, 0),
    ],
    ids=lambda value: value[-25:] if isinstance(value, str) else None,
)
def test_a_footer_is_told_from_the_last_rows(read, content, options, rows, rejects):
    reading = read(content, **options)

    assert (len(reading.rows), len(reading.rejects)) == (rows, rejects)


@pytest.mark.parametrize("last", ["009", "009,Zo", '009,"Zo', "009,Zoë,1."])
def test_a_cut_off_row_does_not_stand_in_for_a_declared_footer(read, last):
    with pytest.raises(Unreadable, match=r"line 3 .* cut off"):
        read(f"parcel_id,owner,area\n007,Zoë,1.50\n{last}", footer_lines=1)


def test_western_names_are_not_taken_for_another_code_page(read):
    assert read("name\nMuñoz\nForlì\n5 €\n".encode("cp1252")).lines == {2: ["Muñoz"], 3: ["Forlì"], 4: ["5 €"]}


def test_a_json_document_reads_as_its_lines_would(read):
    lines = [b'{"a": NaN, "\\u00e9": -0}', b'{"a": 1e-07}', b'{"a": "\\ud83d"}', b'{"a": "\xff"}', b'{"a":1,"a":2}']
    reading = read(b"[%b]" % b",".join(lines), "a.json", encoding="utf-8")

    assert reading.rows == [{"a": "NaN", "é": "-0"}, {"a": "1e-07", "é": ""}]
    assert [line for line, _, _ in reading.rejects] == [3, 4, 5]


def test_json_values_stay_as_written(read):
    reading = read('{"n": 123456789012345678901234, "x": 1.10, "e": 1E5, "t": true, "o": {"k": [1.0, "é", null]}}')

    assert reading.lines == {1: ["123456789012345678901234", "1.10", "1E5", "true", '{"k":[1.0,"é",null]}']}


def test_the_order_of_nested_keys_makes_no_difference(read):
    reading = read('[{"o": {"b": [{"y": 2, "x": 1}, 0], "a": 1}, "text": "{\\"b\\":1,\\"a\\":2}"}]')

    assert reading.lines == {1: ['{"a":1,"b":[{"x":1,"y":2},0]}', '{"b":1,"a":2}']}


def test_nested_parquet_has_its_keys_in_order_too(tmp_path):
    duckdb.sql("""
        select n, null as absent, if(n > 0, {'b': map {'y': 'nan'::double, 'x': n}, 'a': 'é"'}, null) as nested
        from range(5000) as numbers (n)
    """).write_parquet(str(tmp_path / "a.parquet"), row_group_size=2048)

    reading = spools.read(tmp_path / "a.parquet")

    nested = ["", *(f'{{"a":"é\\"","b":{{"x":{n}.0,"y":NaN}}}}' for n in range(1, 5000))]
    assert reading.rows == [{"n": str(n), "absent": "", "nested": text} for n, text in enumerate(nested)]


def test_bad_json_lines_are_rejected_alone(read):
    lines = ['{"a": 1', '{"a": 2}', "[3]", '{"a": 1, "a": 2}', '{"a": "\\u0000"}', '{"a": "\\ud800"}', "null"]
    reading = read("\n".join(lines), "events.jsonl")

    assert reading.lines == {2: ["2"], 7: [""]}
    assert [(line, text) for line, text, _ in reading.rejects] == [(n, lines[n - 1]) for n in (1, 3, 4, 5, 6)]


def test_an_encoding_is_noticed_far_into_a_file(read):
    assert read(("a,b\n" + "1,x\n" * 150_000 + "2,é\n").encode("cp1252")).lines[150_002] == ["2", "é"]


REFUSED = {
    "no bytes": ("a.csv", "", Unreadable, "needs its header"),
    "two delimiters": ("a.csv", "a;b,c\n1;2,3\n", Ambiguous, "--delimiter"),
    "quotes that may be text": ("a.tsv", UNQUOTED, Ambiguous, "lines 2 to 4 .*--quote none"),
    "such quotes in two columns": ("a.csv", 'a,b\n"x,1\n\ny,2"\n', Ambiguous, "--quote none"),
    "such quotes beside real ones": ("a.csv", 'a,b\n"x,y","z\n1,2"\n', Ambiguous, "--quote none"),
    "spaces that stop far down": ("a.csv", "a, b\n" + "1, x\n" * 300 + "2,y\n", Ambiguous, "line 302.*--delimiter ','"),
    "single quotes": ("a.csv", "'a','b'\n'x','y'\n", Ambiguous, "single quotes"),
    "two sheets": ("a.xlsx", workbook(Jan=CELLS, Feb=CELLS), Ambiguous, "'Jan', 'Feb'.*--sheet"),
    "an empty workbook": ("a.xlsx", workbook(Jan=[]), Unreadable, "needs its header"),
    "a far cell": ("a.xlsx", workbook(Jan=[["a"], *[[]] * 99_998, [None] * 999 + ["x"]]), OverLimit, "row 100,000"),
    "cut-off workbook": ("a.xlsx", workbook(Jan=CELLS)[:-30], Unreadable, "cut off"),
    "damaged old workbook": ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(600), Unreadable, "no whole Excel workbook"),
    "two files in a zip": ("a.zip", zipped({"a.csv": CLEAN, "b.csv": CLEAN}), Ambiguous, "'b.csv'.*--member"),
    "an empty zip": ("a.zip", zipped({}), Unreadable, "no file"),
    "cut-off zip": ("a.zip", zipped({"a.csv": CLEAN})[:-4], Unreadable, "cut off"),
    "cut-off zstd": ("a.csv.zst", zstd.compress(CLEAN.encode())[:-4], Unreadable, "cut off"),
    "zstd of no bytes": ("a.jsonl.zst", b"", Unreadable, "cut off"),
    "no header": ("a.csv", "1,x\n2,y\n", Ambiguous, "--columns"),
    "decimal commas in one column": ("a.csv", "area\n1,5\n2,5\n", Ambiguous, "single column"),
    "a damaged header": ("a.csv", '"id,name\nx,y\nz,w\n', Unreadable, "the header at line 1"),
    "a name twice": ("a.csv", "a,a\n1,2\n", Ambiguous, "two columns are called 'a'"),
    "names alike": ("a.json", '{"e": 1, "E": 2}', Ambiguous, "--rename E=NEW_NAME"),
    "our own name": ("a.csv", "_tidemark_load\n1\n", Ambiguous, "keeps for itself"),
    "mixed encodings": ("a.csv", b"a\n\xe9\n\xe8\n\xc3\xa9\n", Ambiguous, "--encoding"),
    "cut-off UTF-16": ("a.csv", CLEAN.encode("utf-16")[:-1], Unreadable, "cut off"),
    "cut-off gzip": ("a.csv.gz", gzip.compress(CLEAN.encode())[:-4], Unreadable, "cut off"),
    "cut-off JSON": ("a.json", f"[{FIRST},\n{SECOND}", Unreadable, "cut off"),
    "JSON that goes on": ("a.json", '[{"a": 1}] "b', Unreadable, "cut off"),
    "a damaged number": ("a.json", '[{"a": 1}, {"a": 01}]', Unreadable, "after 1 record"),
    "cut-off Parquet": ("a.parquet", b"PAR1\x15\x04" + bytes(40), Unreadable, "not a whole Parquet"),
    "workbook": ("a.csv", b"PK\x03\x04", Unreadable, "Excel"),
    "error page": ("a.csv", "<!DOCTYPE html>\n<p>", Unreadable, "error page"),
    "binary": ("a.csv", bytes(300), Unreadable, "not text"),
    "many columns": ("a.csv", ",".join(f"c{n}" for n in range(1501)), OverLimit, "1,500 columns"),
    "many keys": ("a.jsonl", "\n".join(f'{{"k{n}": 1}}' for n in range(1501)), OverLimit, "1,500 columns"),
    "deep": ("a.json", '{"a":' * 101 + "1" + "}" * 101, OverLimit, "100 levels"),
    "very deep": ("a.jsonl", "[" * 100_000, OverLimit, "100 levels"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_a_refusal_names_its_cause(read, fault):
    name, content, error, message = REFUSED[fault]

    with pytest.raises(error, match=message):
        read(content, name)


@pytest.mark.parametrize(("name", "start"), [("a.csv", "a\n"), ("a.json", '[{"a": "')])
def test_an_endless_line_is_refused(read, name, start):
    with pytest.raises(OverLimit, match="16 MiB"):
        read(start + "x" * (MAX_LINE_BYTES + 100), name)


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        zstd.compress,
        lambda content: zipped({"a.csv": content}),
        lambda content: zipped({"xl/workbook.xml": content}),
    ],
)
def test_unpacking_stops_at_the_limit(read, pack):
    with pytest.raises(OverLimit, match="--max-unpacked-mib"):
        read(pack(b"a\n" * 2**20), "a.csv.gz", max_unpacked_bytes=2**20)


def test_without_quoting_each_line_is_a_row(read):
    assert read(UNQUOTED, quote="none").lines == {2: ["1", '"Open'], 3: ["2", "plain"], 4: ["3", 'pipe 3"']}


def test_a_rejected_line_names_the_option_that_reads_it(read):
    escaped, unquoted = read('a,b\n1,"the \\"big\\" one"\n2,"Big" one\n').rejects

    assert "--escape" in escaped[2]
    assert "--quote none" in unquoted[2]


def test_cells_land_as_text_on_their_rows(read):
    cells = {
        "x\ny": "x\ny",
        "7": 7,
        "0.0000001": 1e-7,
        "100000000000000000000": 1e20,
        "435": 4.35 * 100,
        "0.3": 0.1 + 0.7 - 0.5,
        "-5": -5,
        "1234567890123456": 1234567890123456,
        "1234567890123460000": 1234567890123456789,
        "1895-03-04": date(1895, 3, 4),
        "1895-03-04 06:30:00": datetime(1895, 3, 4, 6, 30),
        "TRUE": True,
        "2024-02-01": date(2024, 2, 1),
        "2024-02-01 06:30:00": datetime(2024, 2, 1, 6, 30),
        "06:30:00": time(6, 30),
        "36:00:00": timedelta(hours=36),
        "2": ("=1+1", 2),
        "#N/A": ("=NA()", "#N/A"),
    }
    rows = [["id", "value"], *(["a", cell] for cell in cells.values()), ["b", ("=1+1", "")], ["c", ("=1+1", 0)]]

    reading = read(workbook(Lots=rows), header_line=1)

    assert reading.lines == {line: ["a", text] for line, text in enumerate(cells, 2)}
    assert [(line, reason[:29]) for line, _, reason in reading.rejects] == [
        (line, "a formula has no saved result") for line in (20, 21)
    ]


SAVED_BY_EXCEL = (' fullCalcOnLoad="1"', "")


@pytest.mark.parametrize(
    ("cell", "edits", "text"),
    [
        (("=1-1", 0), [SAVED_BY_EXCEL], "0"),
        (7, [("<v>7<", "<v>1234567890123456789<")], "1234567890123456789"),
        (timedelta(7), [("<v>7<", "<v>1E+15<")], "1000000000000000"),
        (timedelta(7), [("<v>7<", "<v>-10000000000<")], "-10000000000"),
        (time(6), [("<v>0.25<", "<v>-0.25<")], "-06:00:00"),
        (date(2023, 3, 15), [('xf numFmtId="164"', 'xf numFmtId="31"')], "2023-03-15"),
        (date(1895, 3, 4), [('appName="xl"', 'appName="Calc"'), ("-1763", "-1762")], "1895-03-04"),
        (date(1895, 3, 4), [("<workbookPr", '<workbookPr date1904="1"'), ("-1763", "-3224")], "1895-03-04"),
        (date(1895, 3, 4), [SAVED_BY_EXCEL], None),
    ],
)
def test_a_cell_is_read_as_its_writer_meant_it_or_rejected(read, cell, edits, text):
    reading = read(edited(workbook(Lots=[["id", "value"], ["a", cell]]), *edits))

    assert (reading.lines, len(reading.rejects)) == (({2: ["a", text]}, 0) if text else ({}, 1))


def test_an_uncalculated_array_formula_does_not_leave_zeros_below_it(read):
    book = workbook(Lots=[["id", "value"], ["a", ("=1+1", 0)], ["b", 0]])

    with pytest.raises(Unreadable, match="array formula in row 2"):
        read(edited(book, ("<f>", '<f t="array" ref="B2:B3">')))


READ_ALONE = """
import sys
from pathlib import Path
from support import spools
from tidemark._land.errors import OverLimit
for name in sys.argv[1:]:
    try:
        spools.read(Path(name))
    except OverLimit as error:
        print(error)
"""


def test_a_value_that_many_rows_share_is_refused_in_little_memory(tmp_path):
    rows = "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(2, 150_000))
    book = edited(workbook(Lots=[["x" * 30_000]]), ("</sheetData>", f"{rows}</sheetData>"))
    (tmp_path / "a.xlsx").write_bytes(book)
    for name, value in [("text", "repeat('x', 30000)"), ("list", "[repeat('x', 30000)]")]:
        duckdb.sql(f"select {value} as a from range(15000)").write_parquet(str(tmp_path / f"{name}.parquet"))

    limited = ["sh", "-c", 'ulimit -v 2000000 && exec "$@"', "sh", sys.executable, "-c", READ_ALONE]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    result = subprocess.run([*limited, *tmp_path.iterdir()], env=environment, capture_output=True, text=True)

    assert (result.stdout.count("--max-unpacked-mib"), result.stderr) == (3, "")


@pytest.mark.parametrize(
    ("name", "time"),
    [
        ("20240201T140544Z.csv", datetime(2024, 2, 1, 14, 5, 44)),
        ("lots_2024-02-01_14-05-44.csv.gz", datetime(2024, 2, 1, 14, 5, 44)),
        ("lots-2024-02-01T14:05:44+02:00.csv", datetime(2024, 2, 1, 12, 5, 44)),
        ("lots-2024-02-01T140544-0500.csv", datetime(2024, 2, 1, 19, 5, 44)),
        ("lots-202402011405.json", datetime(2024, 2, 1, 14, 5)),
        ("lots-2024.02.01-v2.csv", datetime(2024, 2, 1)),
        ("lots-20240231.csv", None),
        ("lots-01-02-2024.csv", None),
        ("order-120240201.csv", None),
    ],
)
def test_a_time_in_the_name(name, time):
    assert time_in_name(name) == time


def test_a_part_is_read_back_with_its_nulls_and_empty_texts():
    with Spool() as spool:
        spool.new_part(["a", "b", "c"]).write(1, [None, "", 'x,"\r\n'])
        spool.new_part(["a", "b"], delimiter="\t", has_nulls=False).write_encoded(b'2\t\t"y\tz"\n', 1, 10)
        spool.flush()

        assert [list(part_rows(part)) for part in spool.parts] == [[("1", None, "", 'x,"\r\n')], [("2", "", "y\tz")]]


@pytest.mark.parametrize("pack", [bz2.compress, lzma.compress])
def test_every_part_of_a_packed_file_must_be_whole(read, pack):
    first, second = pack(b"id\n1" + b" " * 3_000_000 + b"\n"), pack(b"2\n")
    assert [row["id"].strip() for row in read(first + bytes(4) + second).rows] == ["1", "2"]
    for damaged in (b"XX" + second[2:], second[:-1]):
        with pytest.raises(Unreadable, match="cut off or damaged"):
            read(first + damaged)


@pytest.mark.parametrize(("value", "options"), [('"y,z"', {}), ("'y,z'", {"quote": "'"}), ("y\\,z", {"escape": "\\"})])
def test_a_comma_within_a_value_far_down_needs_no_space(read, value, options):
    assert read("a, b\n" + "1, x\n" * 300 + f"2, {value}\n", **options).lines[302] == ["2", "y,z"]
