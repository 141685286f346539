"""Files as people save them, read without dbt."""

import bz2
import gzip
import lzma
from datetime import date, datetime, time, timedelta

import duckdb
import pytest

from support import spools
from support.spools import workbook, zipped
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


SAVED_AS = {
    "byte-order mark": (CLEAN.encode("utf-8-sig"), ""),
    "UTF-16": (CLEAN.encode("utf-16"), ""),
    "UTF-16 without a mark": (CLEAN.encode("utf-16-be"), "--encoding"),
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
    "bzip2": (bz2.compress(CLEAN.encode()), ""),
    "xz": (lzma.compress(CLEAN.encode()), ""),
    "zip": (zipped({"out/": "", "out/a.csv": CLEAN, "__MACOSX/out/._a.csv": "x", ".DS_Store": "x"}), ""),
    "Excel": (workbook(Parcels=CELLS), ""),
    "Excel with a title": (workbook(Parcels=[["", "Parcels"], [], *(["", *row] for row in CELLS)]), "line 3"),
    "Excel with empty sheets": (workbook(Sheet1=[], Parcels=CELLS, Sheet3=[]), "--sheet"),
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
        "TRUE": True,
        "2024-02-01": date(2024, 2, 1),
        "2024-02-01 06:30:00": datetime(2024, 2, 1, 6, 30),
        "06:30:00": time(6, 30),
        "36:00:00": timedelta(hours=36),
        "2": ("=1+1", 2),
        "#N/A": ("=NA()", "#N/A"),
    }
    rows = [["id", "value"], *(["a", cell] for cell in cells.values()), ["b", ("=1+1", "")]]

    reading = read(workbook(Lots=rows), header_line=1)

    assert reading.lines == {line: ["a", text] for line, text in enumerate(cells, 2)}
    assert [(line, reason[:29]) for line, _, reason in reading.rejects] == [(13, "a formula has no saved result")]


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
