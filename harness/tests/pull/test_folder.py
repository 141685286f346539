"""The folder connector, alone and on real engines."""

import gzip
import os
import shutil
import time

import pytest

from support.faults import intercepted
from support.pulling import Feed
from support.spools import zipped
from tidemark._pull.folder import Folder
from tidemark._status.prometheus import exposition
from tidemark._status.streams import failure_line
from tidemark.connectors import Context, Retryable

ZONES = "parcel_id,zone\n1,R1\n2,C1\n"


def listed(folder, scope=".", **options):
    context = Context(scope=scope, tenant="t", options={"settle_seconds": 0} | options, project_dir=folder)
    return [(file.name, file.complete) for file in Folder(context).files()]


def states(outcomes):
    return [(outcome.file_name, outcome.state) for outcome in outcomes]


@pytest.fixture
def inbox(project):
    shutil.rmtree(project.folder / "inbox", ignore_errors=True)
    (project.folder / "inbox").mkdir()
    return project.folder / "inbox"


@pytest.fixture
def parcels(project):
    return Feed(project, "county.parcels")


def test_only_finished_files_within_the_scope_are_listed(tmp_path):
    for name in ["in/a10", "in/a9", "in/b/c", "in/.a", "in/a.part", "in/~$a", "in/.git/a", "outside"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "in/link").symlink_to(tmp_path / "outside")

    assert listed(tmp_path, "in") == [("a9", True), ("a10", True)]
    assert listed(tmp_path, "in/**/*") == [("a9", True), ("a10", True), ("b/c", True)]
    assert listed(tmp_path, "in/a9") == [("a9", True)]
    with pytest.raises(Retryable, match="cannot be read: No such file"):
        listed(tmp_path, "missing/*.csv")


def test_a_file_that_grows_or_lacks_its_marker_is_not_complete(tmp_path, monkeypatch):
    for name in ["growing", "still"]:
        (tmp_path / name).write_text("a")
    with monkeypatch.context() as patch:
        patch.setattr(time, "sleep", lambda seconds: seconds > 30 and (tmp_path / "growing").write_text("ab"))
        assert listed(tmp_path, settle_seconds=600) == [("growing", False), ("still", True)]

    (tmp_path / "still.done").touch()
    assert listed(tmp_path, marker=".done") == [("growing", False), ("still", True)]


def test_files_are_known_by_name_and_digest(parcels, inbox):
    file = inbox / "parcels-1.csv"
    file.write_text(ZONES)
    assert states(parcels.pull()) == [("parcels-1.csv", "landed")]

    os.utime(file, (1, 1))
    assert parcels.pull() == []

    file.write_text(ZONES.replace("R1", "R2"))
    os.utime(file, (1, 1))
    shutil.copy(file, inbox / "parcels-2.csv")
    assert states(parcels.pull()) == [("parcels-1.csv", "landed"), ("parcels-2.csv", "landed")]

    parcels.build()
    assert parcels.project.live("parcels", "tenant, parcel_id, zone") == [("county", "1", "R2"), ("county", "2", "C1")]


def test_equal_files_of_two_tenants_both_land(parcels, inbox):
    (inbox / "parcels-1.csv").write_text(ZONES)
    for tenant in ["county", "city", "county", "city"]:
        parcels.pull(tenant=tenant)

    assert parcels.rows("_tidemark_tenant, _tidemark_load", "parcel_id = '1'") == [("county", 1), ("city", 2)]


@pytest.mark.trino
def test_a_corrupt_file_is_rejected_once_and_blocks_nothing(parcels, inbox):
    project = parcels.project
    (inbox / "parcels-1.csv").write_bytes(gzip.compress(ZONES.encode())[:-9])
    (inbox / "parcels-2.csv").write_text(ZONES)

    (report,) = project.report("pull", "county.parcels", exit_code=1)["sources"]
    assert [(load["state"], load["error_class"]) for load in report["loads"]] == [
        ("rejected", "unreadable"),
        ("landed", None),
    ]
    assert parcels.pull() == []
    (shown,) = project.report("status")["failed_loads"]
    assert (shown["file_name"], shown["attempts"], "cut off" in shown["error"]) == ("parcels-1.csv", 1, True)
    assert 'failed_loads{source="county.parcels",state="rejected"} 1' in exposition([], [shown])
    assert failure_line(shown).endswith("run `tidemark pull county.parcels --replay`.")
    assert [len(project.call("_failed_loads", streams=[name])) for name in ("parcels", "users")] == [1, 0]

    (inbox / "parcels-1.csv").write_text(ZONES)
    assert states(parcels.pull()) == [("parcels-1.csv", "landed")]
    assert parcels.failures() == [("superseded", "unreadable")]


def test_a_rejected_file_is_replayed_or_taken_away(parcels, inbox):
    (inbox / "parcels-1.csv").write_text(ZONES)
    (inbox / "parcels-2.csv").write_text(ZONES.replace("zone", "zoning"))
    (inbox / "parcels-3.csv").write_text(ZONES * 100)
    parcels.pull(limits={"max_file_mib": 0.001})
    (inbox / "parcels-3.csv").unlink()

    assert states(parcels.pull(replay=True, reading={"rename": {"zoning": "zone"}})) == [("parcels-2.csv", "landed")]
    assert parcels.failures("state, error_class, _tidemark_load") == [
        ("landed", "conflict", 2),
        ("superseded", "over_limit", None),
    ]


def test_other_reading_options_correct_old_files_when_asked(parcels, inbox, capsys):
    (inbox / "parcels-1.csv").write_bytes(zipped({"README": "x", "a.csv": "parcel_id,zone\n1,Ж1\n".encode("cp1251")}))
    parcels.pull(reading={"member": "*.csv"})
    parcels.build()
    reading = {"member": "*.csv", "encoding": "cp1251", "quote": "none"}

    assert parcels.pull(reading=reading) == []
    assert "--full" in capsys.readouterr().err
    assert states(parcels.pull(full=True, reading=reading)) == [("parcels-1.csv", "landed")]
    assert parcels.pull(full=True, reading=reading) == []

    parcels.build()
    assert parcels.project.live("parcels", "parcel_id, zone") == [("1", "Ж1")]


def test_a_file_that_changes_before_the_commit_waits(parcels, inbox):
    file = inbox / "parcels-1.csv"
    file.write_text(ZONES)

    def finish_writing(number, sql, connection):
        if sql.startswith("insert"):
            file.write_text(ZONES + "3,R3\n")

    with intercepted(finish_writing):
        assert states(parcels.pull()) == [("parcels-1.csv", "waiting")]
    parcels.pull()
    assert parcels.loads("landed_rows") == [(3,)]
