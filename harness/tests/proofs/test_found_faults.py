"""Where the macros once broke the rules. Each history is compared with them, and ends in the value stated."""

import pytest

from proofs.bench import shared_bench
from proofs.histories import History
from proofs.playing import play
from proofs.rules import UNSENT, Row

VERSIONED = {"version": "version"}
GUARDED = {"gates": {"max_delete_ratio": True}}
SCOPED = {"scope": "colour", "gates": {"min_row_ratio": False, "max_delete_ratio": False}}
RUN, ACCEPT, FULL_REFRESH = ("run",), ("resolve", "accept"), ("full_refresh",)


@pytest.fixture(scope="module")
def bench(new_project, engine_name):
    with shared_bench(new_project, engine_name).opened() as opened:
        yield opened


@pytest.fixture
def after(bench):
    """Plays steps, and gives each live key's colour and the outcomes in the ledger."""

    def played(model, settings, *steps):
        play(bench, History(model, settings, steps, snapshot_every=len(steps)))
        colours = dict(bench.sql(f"select id, colour from analytics.{model} where not _tidemark_deleted"))
        return colours, [
            outcome for (outcome,) in bench.sql(f"select outcome from analytics.{model}__batches order by batch")
        ]

    return played


def change(seq, key, version=None, colour="red", deleted=False, **others):
    return tuple(Row(seq, key, version, deleted, colour, **others))


def add(*changes):
    return ("add", list(changes))


def rows(day=None, **colours):
    return [tuple(Row(None, key, colour=colour, day=day)) for key, colour in colours.items()]


def test_retry_does_not_judge_a_hold_again_for_its_overlap(after):
    settings = {"lookback": 3, "batch_size": 1, "gates": {"max_delete_ratio": True}}
    colours, outcomes = after("log", settings, add(change(1, "a"), change(2, "a", deleted=True)), RUN, RUN)
    assert (colours, outcomes) == ({"a": "red"}, ["published", "held"])


def test_retracted_changes_stay_held_while_the_source_has_them(after):
    first, second = add(change(1, "a", 1)), add(change(2, "a", 1), change(3, "b", 1))
    colours, _ = after("log", VERSIONED, first, RUN, second, RUN, ("retract", 1), ("retract", 2), RUN)
    assert colours == {}


def test_retracted_changes_stay_held_across_an_accepted_gap(after):
    published = add(change(1, "a"), change(3, "b")), RUN, ACCEPT
    colours, _ = after("log", {"contiguous": True}, *published, ("retract", 4), ("retract", 1), RUN)
    assert colours == {}


def test_late_row_can_be_accepted_after_a_second_retraction(after):
    published = add(change(2, "a")), RUN, add(change(1, "b")), RUN
    colours, _ = after("log", {"lookback": 3}, *published, ("retract", 2), ACCEPT, ("retract", 6), ACCEPT)
    assert colours == {"a": "red", "b": "red"}


def test_a_retracted_row_beside_its_correction_is_no_conflict(after):
    corrected = add(change(1, "a")), RUN, ("retract", 1), ("resolve", "reject"), add(change(1, "a", colour="blue")), RUN
    colours, outcomes = after("log", {"lookback": 3}, *corrected, RUN, FULL_REFRESH, RUN)
    assert (colours, outcomes[-3:]) == ({"a": "blue"}, ["decided", "published", "rebuilt"])


def test_a_row_that_a_rebuild_corrected_is_quarantined_once(after):
    rivals = add(change(2, "a", 1)), RUN, add(change(1, "a", 1, "blue")), FULL_REFRESH
    ending = after("log", VERSIONED | {"lookback": 3}, *rivals, RUN, RUN)
    assert ending == ({"a": "blue"}, ["published", "rebuilt", "published"])


def test_rebuild_does_not_revive_a_key_that_a_resync_deleted(after):
    resynced = add(change(1, "a", 1)), RUN, ("resync", 1, [change(None, "b", 1)])
    colours, _ = after("log", VERSIONED, *resynced, add(change(2, "a", 1)), RUN, FULL_REFRESH)
    assert colours == {"b": "red"}


def test_resync_deletes_a_key_backfilled_from_above_its_position(after):
    colours, _ = after("log", {}, add(change(1, "a")), RUN, ("backfill", [change(5, "b")]), ("resync", 2, []))
    assert colours == {}


def test_version_without_its_value_is_not_stored_twice(after):
    stranded = add(change(1, "a", 1)), RUN, add(change(2, "a", 3, UNSENT)), RUN, ("retract", 1)
    resent = add(change(3, "a", 1, "blue"), change(4, "a", 3, UNSENT)), RUN
    colours, _ = after("log", VERSIONED | {"unavailable": UNSENT}, *stranded, *resent)
    assert colours == {"a": "blue"}


def test_row_in_conflict_gives_no_value(after, bench):
    tied = add(change(1, "a", 2), change(1, "a", 2, "blue"), change(2, "a", 3, UNSENT)), RUN
    after("log", VERSIONED | {"unavailable": UNSENT}, *tied, add(change(3, "a", 1, "green")), RUN)
    assert bench.sql("select version, colour from analytics.log") == [(1, "green")]


def test_rebuild_takes_no_value_from_later_in_the_log(after, bench):
    log = add(change(1, "a", 2, UNSENT), change(2, "a", 1)), RUN
    after("log", VERSIONED | {"unavailable": UNSENT}, *log, FULL_REFRESH)
    assert bench.sql("select version from analytics.log") == [(1,)]


def test_late_tombstone_takes_back_the_value_of_the_row_above(after):
    log = add(change(1, "a", 1), change(2, "a", 4, UNSENT)), RUN, add(Row(3, "a", 2, True)), RUN
    colours, _ = after("log", VERSIONED | {"unavailable": UNSENT}, *log)
    assert colours == {}


def test_rebuild_keeps_a_resynced_copy(after):
    resynced = ("copy", 1, rows(a="red")), RUN, ("resync", 1, rows(a="blue"))
    colours, _ = after("numbered_copies", {}, *resynced, FULL_REFRESH)
    assert colours == {"a": "blue"}


def test_rebuild_does_not_revive_a_retracted_copy(after):
    rebuilt = ("copy", 1, rows(a="red")), ("copy", 2, rows(a="blue")), RUN, FULL_REFRESH
    colours, _ = after("numbered_copies", {}, *rebuilt, ("retract", 2), FULL_REFRESH)
    assert colours == {"a": "red"}


def test_rebuild_keeps_what_a_partial_decision_published(after):
    held = ("copy", 1, rows(day=2, a="red")), ("copy", 2, rows(day=1, a="red", b="blue")), RUN
    colours, _ = after("numbered_copies", {"published_at": "day"}, *held, ("resolve", "partial"), FULL_REFRESH)
    assert colours == {"a": "red", "b": "blue"}


def test_copy_that_is_retracted_and_accepted_keeps_its_time_and_digest(after):
    published = ("copy", 1, rows(day=1, a="red", b="red", c="red", d="red")), RUN
    published += ("copy", 2, rows(day=2, a="red", b="red", c="red")), RUN
    colours, _ = after(
        "numbered_copies", {"published_at": "day"}, *published, ("retract", 2), ACCEPT, ("retract", 6), RUN
    )
    assert "d" in colours


def test_a_partition_that_loses_its_held_batch_has_a_gap(after, bench):
    held = add(change(1, "a", part=0)), RUN, add(change(2, "a", deleted=True, part=0)), RUN
    after("topic", GUARDED, *held, ("remove", 1, 2, 0), add(change(3, "b", part=0)), RUN)
    assert bench.sql("select reason, cursor_to from analytics.topic__batches where batch = 3") == [("gap", '{"0": 1}')]


def test_a_held_first_batch_of_which_nothing_is_left_bounds_no_other(after):
    held = add(*(change(1, None, part=0) for _ in range(10))), RUN
    ending = after("topic", {}, *held, ("remove", 1, 1, 0), add(change(1, "b", part=1)), RUN)
    assert ending == ({"b": "red"}, ["held", "published"])


def test_retry_does_not_record_a_held_truncate_twice(after):
    settings = GUARDED | {"truncates": "wiped", "lookback": 0, "batch_size": 1}
    ending = after("log", settings, add(change(1, "a"), change(2, None, colour=None, wiped=True)), RUN, RUN)
    assert ending == ({"a": "red"}, ["published", "held"])


def test_rebuild_keeps_a_key_whose_move_went_to_quarantine(after):
    moved = ("copy", 1, rows(a="red")), ("copy", 2, [change(None, "a", colour="blue", amount=-1), *rows(b="blue")])
    colours, _ = after("numbered_copies", SCOPED, *moved, ("copy", 3, rows(b="blue")), RUN, FULL_REFRESH)
    assert colours == {"a": "red", "b": "blue"}


def test_second_rebuild_deletes_nothing_by_a_part_with_unreadable_rows(after):
    published = ("copy", 1, rows(a="red", b="red"), 1, None, 0), ("copy", 2, rows(b="red"), 2, None, 1), RUN
    colours, _ = after("listed_copies", SCOPED, *published, FULL_REFRESH, FULL_REFRESH)
    assert colours == {"a": "red", "b": "red"}


def test_rebuild_does_not_revive_a_retracted_part(after):
    rebuilt = ("copy", 1, rows(a="red")), ("copy", 2, rows(b="blue")), RUN, FULL_REFRESH
    colours, _ = after("numbered_copies", SCOPED, *rebuilt, ("retract", 2), FULL_REFRESH)
    assert colours == {"a": "red"}


def test_each_of_two_retracted_parts_waits_for_a_decision(after):
    retracted = ("copy", 1, rows(a="red")), ("copy", 2, rows(b="blue")), RUN, ("retract", 2), ("retract", 1)
    colours, outcomes = after("numbered_copies", SCOPED, *retracted, ACCEPT, RUN, RUN)
    assert (colours, outcomes[-2:]) == ({"a": "red"}, ["published", "held"])


def test_a_like_row_at_the_same_position_of_another_partition_is_no_repeat(after, bench):
    home, stray = ((1, "a", None, False, "red", 1, None, part, None) for part in (1, 0))
    assert after("topic", {}, ("add", [home]), RUN, ("add", [stray]), RUN)[0] == {"a": "red"}
    assert bench.sql("select part, _tidemark_reason from analytics.topic__quarantine") == [(0, "conflict")]
