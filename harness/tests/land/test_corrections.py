"""A file that was read wrongly is landed again with the right options."""

import itertools
from datetime import datetime

import pytest

from support.scenarios import attempt, run, scenario
from support.spools import workbook
from tidemark._land.landing import Landing
from tidemark._land.options import ReadOptions

LOG = {"cursor": "_tidemark_load", "version": ["_tidemark_load", "_tidemark_line"]}
EXTRACTS = {"mode": "extracts", "cursor": "_tidemark_load"}
_numbers = itertools.count()


class Files:
    def __init__(self, project, name=None):
        self.project, self.name = project, name or f"t{next(_numbers)}"
        self.table = f"raw.{self.name}"

    def write(self, name, content):
        path = self.project.folder / f"{self.name}-{name}"
        path.write_bytes(content.encode("cp1251") if isinstance(content, str) else content)
        return path

    def land(self, name, content=None, origin=(), **options):
        path = self.write(name, content) if content else self.project.folder / f"{self.name}-{name}"
        with self.project.parsed().connect() as warehouse:
            return Landing(warehouse, self.table, ReadOptions(**options)).land_file(path, **dict(origin))

    def rows(self, columns="*"):
        return self.project.sql(f"select {columns} from {self.table} order by _tidemark_load, _tidemark_line")


def streamed(project, name, settings, columns="id, value"):
    """Files, and a stream that reads them through a staging model."""
    tables = [{"name": name}, {"name": f"{name}__loads"}]
    project.write(f"models/{name}.yml", {"sources": [{"name": name, "schema": "raw", "tables": tables}]})
    staging = f"{{{{ config(materialized='ephemeral') }}}} select * from {{{{ source('{name}', '{name}') }}}}"
    project.write(f"models/{name}_staged.sql", staging)
    manifest = f", manifest=source('{name}', '{name}__loads')" if settings.get("mode") else ""
    query = f"""
        select _tidemark_load, _tidemark_line, {columns} from {{{{ ref('{name}_staged') }}}}
        where {{{{ tidemark.in_window('_tidemark_load'{manifest}) }}}}
    """
    project.stream(name, query, settings)
    return Files(project, name)


def outcomes_of(files):
    return [batch["outcome"] for batch in files.project.ledger(files.name)]


@pytest.mark.trino
def test_a_correction_takes_the_place_of_the_load(project):
    files, when = Files(project), datetime(2024, 2, 1)
    files.land("a.csv", 'id,имя\n1,Ян\n2,"Я" да\n', origin={"extracted_at": when, "expected_rows": 9})

    assert files.land("a.csv", encoding="cp1251").corrected
    load = files.land("a.csv", quote="none")

    assert (load.load, load.corrected, load.reading) == (1, True, {"encoding": "cp1251", "quote": "none"})
    assert files.rows() == [("1", 1, 2, "Ян"), ("2", 1, 3, '"Я" да')]
    assert project.sql(f"select * from {files.table}__rejects") == []
    manifest = "_tidemark_load, extracted_at, expected_rows, landed_rows, unreadable_rows"
    assert project.sql(f"select {manifest} from {files.table}__loads") == [(1, when, 9, 2, 0)]
    assert files.land("a.csv").skipped
    assert files.land("a.csv", encoding="cp1251").skipped
    assert files.land("b.csv", "id,имя\n3,Ия\n", encoding="cp1251").load == 2


def test_no_footer_lines_is_a_correction_too(project):
    files = Files(project)
    path = files.write("a.csv", "id,value\n1,x\nNote: none,\n")
    assert "passed over the footer" in project.tidemark("land", path, "--into", files.table).stdout

    project.tidemark("land", path, "--into", files.table, "--footer-lines", "0")

    assert files.rows("id") == [("1",), ("Note: none",)]


def test_options_that_change_nothing_correct_nothing(project):
    files = Files(project)
    files.land("a.csv", "id,value\n1,\n2,x\n")
    project.sql(f"alter table {files.table}__loads drop column reading")

    load = files.land("a.csv", delimiter=",", renames={"other": "value"})

    assert (load.skipped, load.notes) == (True, ["it reads the same with these options"])
    assert not files.land("a.csv", delimiter=",").notes


def test_a_correction_does_not_bring_deleted_rows_back(project):
    files = Files(project)
    files.land("a.csv", "id,value\n1,Ян\n2,x\n")
    project.sql(f"delete from {files.table} where id = '1'")

    assert files.land("a.csv", encoding="cp1251").skipped
    assert files.rows("id") == [("2",)]


def test_another_sheet_is_a_correction_unless_it_has_its_own_id(project):
    files = Files(project)
    files.land("a.xlsx", workbook(Jan=[["id"], ["a"]], Feb=[["id"], ["b"]]), sheet="Jan")
    files.land("a.xlsx", sheet="Feb")
    files.land("a.xlsx", origin={"load_id": "January"}, sheet="Jan")

    assert files.rows("id, _tidemark_load") == [("b", 1), ("a", 2)]


def test_options_for_one_of_several_files_leave_the_others_alone(project):
    files = Files(project)
    good = files.write("a.csv", "id,value\n1,Ян\n".encode())
    garbled = [files.write("b.csv", "id,value\n2,Ия\n"), files.write("c.csv", "id,value\n3,Юл\n")]
    new = files.write("d.csv", "id,value\n4,Эд\n")
    project.tidemark("land", good, *garbled, "--into", files.table)
    flags = ["--into", files.table, "--encoding", "cp1251"]

    for _ in range(2):
        assert "land it alone" in project.tidemark("land", good, new, *flags).stdout
    assert "corrected load 3" in project.tidemark("land", *garbled, *flags).stdout

    assert files.rows("value") == [("Ян",), ("Ия",), ("Юл",), ("Эд",)]


@pytest.mark.trino
@scenario
def test_a_log_loses_the_garbled_keys_and_keeps_later_changes(project, name):
    files = streamed(project, name, LOG)
    files.land("a.csv", "id,value\nЯн,1\nb,Ия\nc,Юл\n")
    files.land("b.csv", "id,value\nc,later\n")
    yield run(files)

    files.land("a.csv", encoding="cp1251")
    files.land("c.csv", "id,value\nd,new\n")
    yield run(files)
    assert project.live(name) == [("b", "Ия"), ("c", "later"), ("d", "new"), ("Ян", "1")]

    yield run(files)
    assert outcomes_of(files) == ["published", "rebuilt", "published"]


@scenario
def test_a_correction_under_the_same_version_is_no_conflict(project, name):
    files = streamed(project, name, {"cursor": "_tidemark_load", "version": "version"}, "id, version, value")
    files.land("a.csv", "id,version,value\na,1,Ян\n")
    yield run(files)

    for encoding in ["koi8-r", "cp1251"]:
        files.land("a.csv", encoding=encoding)
        yield run(files)

    assert project.live(name) == [("a", "Ян")]
    assert project.value(f"select count(*) from analytics.{name}__quarantine") == 0


@scenario
def test_a_correction_takes_no_held_batch_past_its_gate(project, name):
    settings = LOG | {"deleted": "gone", "gates": {"max_delete_ratio": 0.25}}
    files = streamed(project, name, settings, "id, value, value = 'gone' as gone")
    files.land("a.csv", "id,value\na,Ян\n")
    yield run(files)
    files.land("b.csv", "id,value\na,gone\n")
    yield run(files)

    files.land("a.csv", encoding="cp1251")
    yield run(files)

    assert project.live(name) == [("a", "Ян")]
    assert project.call("_status_report", name=name)["state"] == "held"


@scenario
def test_a_log_that_was_purged_stops_and_says_why(project, name):
    files = streamed(project, name, LOG)
    files.land("a.csv", "id,value\na,1\n")
    files.land("b.csv", "id,value\nb,Ян\n")
    yield run(files)
    project.sql(f"delete from {files.table} where _tidemark_load = 1")

    files.land("b.csv", encoding="cp1251")
    result = yield attempt(files)

    assert "a corrected load needs a full refresh, which would lose data" in result.failures()[name]
    assert len(project.live(name)) == 2


@pytest.mark.trino
@scenario
def test_the_newest_extract_is_corrected_with_what_it_deletes(project, name):
    files = streamed(project, name, EXTRACTS | {"gates": {"min_row_ratio": False, "max_delete_ratio": False}})
    files.land("a.csv", "id,value\na,1\nb,2\n")
    files.land("b.csv", 'id,value\nЯн,1\na,"Big" one\n')
    yield run(files)

    files.land("b.csv", encoding="cp1251", quote="none")
    yield run(files)

    assert project.live(name) == [("a", '"Big" one'), ("Ян", "1")]


@scenario
def test_an_older_extract_does_not_replace_a_newer_one(project, name):
    files = streamed(project, name, EXTRACTS)
    files.land("a.csv", "id,value\na,Ян\n")
    files.land("b.csv", "id,value\na,newer\n")
    yield run(files)

    files.land("a.csv", encoding="cp1251")
    yield run(files)

    assert project.live(name) == [("a", "newer")]
    assert project.call("_status_report", name=name)["state"] == "ok"


@scenario
def test_a_load_that_was_not_read_yet_needs_no_rebuild(project, name):
    files = streamed(project, name, EXTRACTS)
    files.land("a.csv", "id,value\na,1\n")
    yield run(files)

    files.land("b.csv", "id,value\na,Ян\n")
    files.land("b.csv", encoding="cp1251")
    yield run(files)
    yield run(files)

    assert (project.live(name), outcomes_of(files)) == ([("a", "Ян")], ["published", "published"])
