"""Versions that are text: they stop the run unless they sort as they read."""

import pytest

from support.scenarios import attempt, run, scenario
from support.sources import CHANGE_COLUMNS, Log

# Each pair is an older version, and then a newer one.
SORTED = [
    ("009", "010"),
    ("v1", "v2"),
    ("1", "10"),
    ("first", "second"),
    ("0/00DEC0F0", "0/0100000A"),
    ("00000029:00000758:000f", "0000002a:00000001:0001"),
    ("2026-01-31", "2026-02-01"),
    ("2026-01-31 10:00:00", "2026-01-31 10:00:00.5"),
    ("2026-01-31T10:00:00.25Z", "2026-01-31T10:00:00.5Z"),
    ("2026-03-29T01:59:00+01:00", "2026-03-29T03:00:00+02:00"),
    ("1767225600.25", "1767225600.5"),
    ("01890a5d-ac96-774b-bcce-b302099a8057", "01890a5d-ac97-7000-8cce-b302099a8057"),
]
UNSORTED = [
    ("9", "10"),
    ("rev9", "rev10"),
    ("1.2.9", "1.2.10"),
    ("0/FFF0", "0/10000"),
    ("-2", "-1"),
    ("31/01/2026", "01/02/2026"),
    ("31 Jan 2026", "01 Feb 2026"),
    ("2026-01-31 11:00 AM", "2026-01-31 01:00 PM"),
    ("2026-01-31T10:00:00Z", "2026-01-31T10:00:00.5Z"),
    ("2026-01-31T10:00:00", "2026-01-31 11:00:00"),
    ("2026-10-25T02:59:00+02:00", "2026-10-25T02:00:00+01:00"),
    ("f47ac10b-58cc-4372-a567-0e02b2c3d479", "16fd2706-8baf-433b-82eb-8c7fada847da"),
]


def texts(project, name):
    return Log(project, name, columns=CHANGE_COLUMNS | {"version": "varchar"})


@pytest.mark.trino
@scenario
def test_text_that_sorts_as_it_reads_gives_the_newer_row_in_any_order(project, name):
    log = texts(project, name)
    for turn in (0, 1):
        for nth, pair in enumerate(SORTED):
            seq = 100 * turn + 2 * nth
            log.add((seq, f"{nth}", pair[turn], False, turn), (seq + 1, f"{nth} late", pair[1 - turn], False, 1 - turn))
        yield run(log)
    assert [value for _, value in log.live()] == [1] * 2 * len(SORTED)


@scenario
def test_a_longer_number_stops_the_run_and_migrating_mends_it(project, name):
    log = texts(project, name)
    log.add((1, "a", "9", False, 9))
    yield run(log)
    log.add((2, "a", "10", False, 10))
    assert "its version version is text, in which '10' comes before '9'" in (yield attempt(log)).message(name)
    assert (log.live(), log.newest("cursor_to")) == ([("a", 9)], "1")
    log.define(select="*, cast(version as integer) as number", settings={"version": "number"})
    project.tidemark("migrate", name, "--fill", "number=cast(version as integer)", "--by", "me", "--note", "text")
    yield run(log)
    assert log.live() == [("a", 10)]


@scenario
def test_each_kind_of_text_that_sorts_wrongly_stops_the_run(project, name):
    logs = [texts(project, f"{name}_{nth}") for nth in range(len(UNSORTED))]
    for log, (older, newer) in zip(logs, UNSORTED, strict=True):
        log.add((1, "a", older, False, 1), (2, "a", newer, False, 2))
    outcome = yield attempt(logs[0], selector=" ".join(log.name for log in logs))
    for log, (older, newer) in zip(logs, UNSORTED, strict=True):
        assert f"'{newer}' comes before '{older}'" in outcome.message(log.name)
