"""What `init` guesses from a table, and that the model it writes is right."""

from dataclasses import dataclass, field

import pytest

from tidemark._errors import TidemarkError
from tidemark._init.folder import Folder
from tidemark._init.stream import Wanted, add_stream, stream_name_for

EARLY, LATE = "2024-01-01 10:00:00", "2024-01-02 10:00:00"


@dataclass
class Case:
    source: str  # Column definitions, or the text of a CSV file.
    rows: list | None
    settings: dict
    live: list  # Of the column `value`.
    cautions: list = field(default_factory=list)


CASES = {
    "plain_log": Case(
        "seq bigint, value varchar, id integer, version integer, deleted boolean",
        [(1, "new", 1, 2, False), (2, "old", 1, 1, False), (3, "x", 2, 1, False), (4, None, 2, 2, True)],
        {"mode": "changes", "unique_key": "id", "cursor": "seq", "version": "version", "deleted": "deleted"},
        ["new"],
    ),
    "fivetran": Case(
        "id integer, value varchar, updated_at timestamp, _fivetran_synced timestamptz, _fivetran_deleted boolean",
        [(1, "a", EARLY, EARLY, False), (2, "b", EARLY, EARLY, True)],
        {"mode": "extracts", "unique_key": "id", "deleted": "_fivetran_deleted", "ignore_changes": "_fivetran_synced"},
        ["a"],
    ),
    "singer": Case(
        "id integer, value varchar, updated_at timestamp, _sdc_batched_at timestamptz, _sdc_deleted_at timestamp",
        [(1, "a", EARLY, EARLY, None), (2, "b", EARLY, EARLY, None), (2, "b", EARLY, LATE, LATE)],
        {"mode": "changes", "unique_key": "id", "cursor": "_sdc_batched_at"}
        | {"version": ["updated_at", "_sdc_batched_at"], "deleted": "is_deleted", "ignore_changes": "_sdc_deleted_at"},
        ["a"],
    ),
    "airbyte": Case(
        "_airbyte_raw_id varchar, _airbyte_extracted_at timestamp, _ab_cdc_lsn bigint, _ab_cdc_deleted_at varchar, "
        "customer_id integer, value varchar",
        [("p", EARLY, 5, None, 1, "a"), ("q", LATE, 5, None, 1, "a"), ("r", LATE, 6, LATE, 2, None)],
        {"mode": "changes", "unique_key": "customer_id", "cursor": "_airbyte_extracted_at"}
        | {"version": "_ab_cdc_lsn", "deleted": "is_deleted"}
        | {"ignore_changes": ["_airbyte_raw_id", "_ab_cdc_deleted_at"]},
        ["a"],
    ),
    "delta": Case(
        "id integer, value varchar, _change_type varchar, _commit_version bigint",
        [
            (1, "a", "insert", 1),
            (2, "b", "insert", 1),
            (1, "a", "update_preimage", 2),
            (1, "c", "update_postimage", 2),
            (2, "b", "delete", 3),
            (3, "rekeyed", "insert", 4),
            (3, "rekeyed", "update_preimage", 5),
            (4, "rekeyed", "update_postimage", 5),
            (5, "old", "insert", 6),
            (5, "overwritten", "insert", 7),
            (5, "old", "delete", 7),
        ],
        {"mode": "changes", "unique_key": "id", "cursor": "_commit_version"}
        | {"version": ["_commit_version", "change_step"], "deleted": "is_deleted", "ignore_changes": "_change_type"},
        ["c", "overwritten", "rekeyed"],
    ),
    "kafka": Case(
        '"partition" integer, "offset" bigint, topic varchar, id integer, value varchar, deleted boolean',
        [(0, 7, "sport", 1, "old", False), (0, 8, "news", 1, "new", False), (1, 7, "news", 2, "x", True)],
        {"mode": "changes", "unique_key": "id", "partition": "partition", "cursor": "offset", "deleted": "deleted"},
        ["new"],
        ["No column is a log position"],
    ),
    "topics": Case(
        "kafka_topic varchar, kafka_partition integer, kafka_offset bigint, id integer, value varchar, __lsn bigint",
        [("a", 0, 9, 1, "old", 5), ("b", 0, 1, 1, "new", 6)],
        {"mode": "changes", "unique_key": "id", "partition": ["kafka_topic", "kafka_partition"]}
        | {"cursor": "kafka_offset", "version": "__lsn"},
        ["new"],
        ["No column marks deletes"],
    ),
    "order_lines": Case(
        "value varchar, order_id integer, line_no integer, updated_at timestamp, op varchar",
        [("a", 1, 1, EARLY, "knee"), ("b", 1, 2, EARLY, "hip"), ("c", 2, 1, EARLY, "hip")],
        {"mode": "changes", "unique_key": ["order_id", "line_no"], "cursor": "updated_at"} | {"version": "updated_at"},
        ["a", "b", "c"],
        ["No column marks deletes"],
    ),
    "nightly": Case(
        "snapshot_date date, sku varchar, value varchar",
        [("2024-01-01", "x", "a"), ("2024-01-01", "y", "b"), ("2024-01-02", "x", "c"), ("2024-01-02", "y", "b")],
        {"mode": "extracts", "unique_key": "sku", "cursor": "snapshot_date"},
        ["b", "c"],
    ),
    "odd_names": Case(
        '"Item {{ id" integer, "user" varchar, "order" integer, "a\'b""#}" integer, value varchar, updated_at date',
        [(1, "ada", 1, 1, "a", None), (2, "bob", 1, 1, "b", "2024-01-01")],
        {"mode": "extracts", "unique_key": "Item {{ id"},
        ["a", "b"],
        ["updated_at was not used to order rows: it is empty in 1 row"],
    ),
    "export": Case(
        "Zip,Export ID,value,Price,Rate,Sold,Open,Updated At\n"
        "01234,1,a,1,0.12345678,2024-02-01,true,2024-02-01T10:00:00+02:00\n"
        "01234,2,b,2.50,1,,FALSE,2024-02-01 10:00\n",
        None,
        {"mode": "extracts", "unique_key": "export_id", "cursor": "_tidemark_load"},
        ["a", "b"],
    ),
    "users": Case(
        "value,userId,updatedAt\na,1,2024-01-01\na,2,2024-01-02\n",
        None,
        {"mode": "extracts", "unique_key": "userid", "cursor": "_tidemark_load"},
        ["a", "a"],
    ),
    "no_id": Case(
        "email,value,updated_at\nada@example.com,a,2024-01-01\nbob@example.com,b,2024-01-01\n",
        None,
        {"mode": "extracts", "unique_key": "email", "cursor": "_tidemark_load"},
        ["a", "b"],
    ),
    "debezium": Case(
        "id,value,__op,__lsn\n1,new,u,10\n1,old,c,9\n2,x,c,11\n2,,d,12\n3,y,c,n/a\n",
        None,
        {"mode": "changes", "unique_key": "id", "cursor": ["_tidemark_load", "_tidemark_line"], "version": "__lsn"}
        | {"deleted": "is_deleted", "ignore_changes": "__op"},
        ["new"],
        ["__lsn is not a bigint in 1 row"],
    ),
}


@pytest.fixture(scope="module")
def proposals(project):
    made = {}
    files = {name: project.write(f"{name}-2024-02-01.csv", case.source) for name, case in CASES.items()}
    for name, case in CASES.items():
        if case.rows:
            project.sql(f"create table raw.{name} ({case.source})")
            project.insert(f"raw.{name}", case.rows)
        origin = f"raw.{name}" if case.rows else files[name]
        made[name] = add_stream(Folder(project.folder), project.parsed(), Wanted(origin, None, (), None, None))
    project.write("models/README.md", "Written so that the project is parsed again.")
    project.dbt("run")
    return made


def settings(proposal):
    return {guess["setting"]: guess["value"] for guess in proposal["guesses"]}


@pytest.mark.parametrize("name", CASES)
def test_guesses_give_the_right_table(project, proposals, name):
    case, cautions = CASES[name], proposals[name]["cautions"]
    assert settings(proposals[name]) == case.settings
    assert len(cautions) == len(case.cautions) and all(map(str.startswith, cautions, case.cautions)), cautions
    assert [value for (value,) in project.live(name, "value")] == case.live


def test_a_fivetran_delete_is_seen_though_its_time_stands_still(project, proposals):
    project.insert("raw.fivetran", [(key, "c", EARLY, LATE, False) for key in (3, 4)])
    project.dbt("run", "--select", "fivetran")
    project.sql("update raw.fivetran set _fivetran_deleted = true where id = 1")
    project.dbt("run", "--select", "fivetran")
    assert project.live("fivetran", "id") == [(3,), (4,)]


def test_keywords_are_read_as_columns(project, proposals):
    assert project.live("odd_names", '"user", "order"') == [("ada", 1), ("bob", 1)]


def test_landed_text_is_cast_where_nothing_is_lost(project, proposals):
    (row,) = project.sql("select zip, price, rate, sold, open, updated_at from analytics.export where export_id = 1")
    assert (
        " | ".join(map(str, row)) == "01234 | 1.000000 | 0.123456780000000000 | 2024-02-01 | True | 2024-02-01 08:00:00"
    )


@pytest.mark.slow
def test_the_snapshots_and_tests_that_it_writes_pass(project, proposals):
    run = project.dbt("build", "--select", "export+", "delta+")
    assert sorted(map(run.status, run.results)) == ["pass"] * 6 + ["success"] * 4


def test_what_is_given_is_not_guessed(project, proposals):
    given = {"key": ["ORDER_ID"], "cursor": "line_no", "mode": "extracts"}
    proposal = project.call("_propose_stream", table="raw.order_lines", **given)
    assert settings(proposal) == {"mode": "extracts", "unique_key": "order_id", "cursor": "line_no"}


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        (("raw.absent", None, (), None, None), "there is no table or view"),
        (("raw.nightly", None, (), None, None), "models/nightly.sql exists, and init overwrites nothing"),
        (("raw.nightly", "other", ["skus"], None, None), "Did you mean 'sku'"),
        (("raw.nightly", "other", (), None, "changes"), "Give it with --cursor"),
        (("raw.export", "other", (), "sold", None), "Leave out --cursor"),
        (("raw.keyless", None, (), None, None), "Give it with --key"),
        (("analytics.own_source", None, (), None, None), "the table analytics.own_source exists"),
    ],
)
def test_a_refusal_names_the_fix_and_writes_nothing(project, proposals, wanted, message):
    project.sql("create table if not exists raw.keyless as select 1.5 as weight union all select 2.5")
    project.sql("create table if not exists analytics.own_source (id integer)")
    folder = Folder(project.folder)
    with pytest.raises(TidemarkError, match=message):
        add_stream(folder, project.parsed(), Wanted(*wanted))
    assert folder.done == {}


def test_a_file_can_be_tried_again_but_is_not_added_to_a_table_that_was_there(project, proposals, tmp_path):
    file = tmp_path / "stock.csv"
    for content, message in [("id\n1\n", "--key has 'typo'")] * 2 + [("id\n2\n", r"raw\.stock exists")]:
        file.write_text(content)
        with pytest.raises(TidemarkError, match=message):
            add_stream(Folder(project.folder), project.parsed(), Wanted(file, None, ["typo"], None, None))
    assert project.sql("select id from raw.stock") == [("1",)]


@pytest.mark.parametrize("file", ["Order Lines.csv", "order-lines-2024-02-01T06.csv.gz", "20240201_order_lines.json"])
def test_a_file_gives_its_name_without_its_date(tmp_path, file):
    assert stream_name_for(tmp_path / file) == "order_lines"


def test_a_name_that_starts_like_a_time_is_whole(tmp_path):
    assert stream_name_for(tmp_path / "2024-02-01_tzones.csv") == "tzones"
