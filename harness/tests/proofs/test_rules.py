"""The rules keep the promises made for them. With no warehouse to wait for, most of these try many more histories."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import pytest

from proofs.authors import FEATURES, generate_with
from proofs.bench import shared_bench
from proofs.histories import COPIES, LOGS, History, generate
from proofs.playing import literals
from proofs.rules import UNSENT, Refused
from support.seed import SEED
from support.sources import states_of

BATCHINGS = [({}, "run"), ({"batch_size": 1}, "run"), ({"batch_size": 3}, "full_refresh")]
POSITIONS = 6


@pytest.fixture(scope="module")
def histories():
    return generate(LOGS + COPIES, 300, seed=0)


def after_each(history, *names):
    """The rules as they stand after each step of these names that was not refused."""
    rules = history.rules()
    for step in history.steps:
        with suppress(Refused):
            history.follow(rules, step)
            if step[0] in names:
                yield rules, step


def states(rules):
    return {key: (rules.version(entry.row), entry.row.state) for key, entry in rules.table().items()}


def test_running_again_records_nothing(histories):
    for history in [*histories, *generate_with("partitions", 100, seed=0)]:
        for rules, _ in after_each(history, "run", "full_refresh"):
            before = len(rules.ledger), states(rules)
            rules.run()
            assert (len(rules.ledger), states(rules)) == before, str(history)


def ungated_logs(histories):
    """Each log's rows, with the settings that decide what the table holds."""
    for history in (history for history in histories if history.model in LOGS):
        kept = {name: history.settings[name] for name in history.settings.keys() & {"version", "unavailable"}}
        rows = [row for step in history.steps if step[0] == "add" for row in step[1]]
        yield replace(history, settings=kept, steps=[("add", rows)], width=1)


def consumed(log, batching, step):
    batched = replace(log, settings=log.settings | batching, steps=[*log.steps, ("run",), (step,)])
    *_, (rules, _) = after_each(batched, step)
    return rules


def tangled_logs(count):
    """One key's versions in any order, most with a value that was not sent, and some deleted or invalid."""
    dice = random.Random(0)
    for _ in range(count):
        rows = []
        for seq in sorted(dice.choices(range(1, 9), k=9)):
            colour, amount = dice.choice(["red", "blue", *[UNSENT] * 3]), dice.choice([*[1] * 8, 2, -1])
            rows.append((seq, "a", dice.randint(1, 6), dice.random() < 0.12, colour, amount, None))
        yield History("log", {"version": "version", "unavailable": UNSENT}, [("add", rows)])


def test_the_rules_do_not_depend_on_batching(histories):
    for log in [*ungated_logs(histories), *tangled_logs(300)]:
        endings = [consumed(log, *batching) for batching in BATCHINGS]
        results = [states(rules) for rules in endings if not rules.hold]
        assert all(result == results[0] for result in results), str(log)


def side_by_side(histories, settings):
    """The starts of many logs as one, each with its own keys, so that a batch serves them all."""
    logs = [log for log in ungated_logs(histories) if log.settings == settings][:20]
    rows = [
        (seq, key and f"{key}{number}", *rest)
        for number, log in enumerate(logs)
        for seq, key, *rest in log.steps[0][1]
        if seq <= POSITIONS
    ]
    return History("log", settings | {"gates": {"max_bad_ratio": False}}, [("add", rows)])


@pytest.mark.parametrize(
    "settings",
    [
        {"version": "version"},
        pytest.param({}, marks=pytest.mark.slow),
        pytest.param({"unavailable": UNSENT}, marks=pytest.mark.slow),
        pytest.param({"version": "version", "unavailable": UNSENT}, marks=pytest.mark.slow),
    ],
    ids=lambda settings: "+".join(settings) or "cursor",
)
def test_result_does_not_depend_on_batching(new_project, engine_name, histories, settings):
    log = side_by_side(histories, settings)
    whole = consumed(log, {}, "run")
    expected = {(row.id, row.version, bool(row.deleted), row.colour, row.amount) for row, *_ in whole.table().values()}
    assert len(expected) >= 20

    batches = []
    with shared_bench(new_project, engine_name).opened() as bench:
        bench.fill("source", literals(whole.source))
        for batching, step in [*BATCHINGS[:2], ({"batch_size": len(whole.source) // 2}, "full_refresh")]:
            bench.start("log", log.all_settings() | batching)
            for full_refresh in (False, step == "full_refresh"):
                bench.run(full_refresh)
                found = bench.sql(
                    f"select id, version, _tidemark_deleted, colour, amount from {states_of('analytics.log')}"
                )
                assert Counter(found) == Counter(expected), (batching, full_refresh)
            batches += bench.sql("select count(*) from analytics.log__batches")[0]
    assert batches[:2] == [1, POSITIONS]
    assert batches[2] > 2


def test_resync_makes_the_copy_the_state(histories):
    for history in histories:
        for rules, step in after_each(history, "resync"):
            _, copy = history.arguments(step)
            quarantined = {row.id for row in rules.quarantine}
            expected = {row.id: row.state for row in copy if row.id not in quarantined}
            assert {key: row.state for key, row in rules.live().items() if key not in quarantined} == expected, str(
                history
            )


def test_second_full_refresh_changes_nothing(histories):
    for history in histories:
        for rules, _ in after_each(history, "full_refresh"):
            before = states(rules)
            with suppress(Refused):
                rules.full_refresh()
            assert states(rules) == before, str(history)


def test_no_row_is_live_below_a_truncate():
    for history in generate_with("truncates", 200, SEED):
        for rules, _ in after_each(history, "run", "full_refresh", "resolve", "retract", "resync", "backfill"):
            truncates = [entry.row for entry in rules.truncates.values()]
            assert not any(rules.deletes(each, row) for each in truncates for row in rules.live().values()), str(
                history
            )


def test_an_extract_changes_no_key_outside_its_scope():
    for history in generate_with("scopes", 200, SEED):
        *_, (rules, _) = after_each(history, "run")
        for before, batch in pairwise(rules.ledger):
            if batch.outcome == "published" and before.outcome != "decided":
                was, sent = rules.table(before.journal), {row.id for row in batch.window.rows}
                changed = {entry.row.id for entry in batch.journal if entry.batch == batch.number}
                assert {was[key].row.colour for key in changed - sent} <= batch.window.scope, str(history)


@pytest.mark.parametrize("feature", FEATURES)
def test_histories_reach_every_outcome(feature):
    endings = [list(after_each(history, "run"))[-1][0] for history in generate_with(feature, 100, seed=0)]
    outcomes = {batch.outcome for rules in endings for batch in rules.ledger}
    assert outcomes >= {"published", "unchanged", "held", "decided", "retracted", "resynced", "rebuilt"}
