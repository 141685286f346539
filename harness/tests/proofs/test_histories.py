"""Generated histories, played in the rules and in the warehouse. `make prove-histories` plays many more."""

import os

import pytest

from proofs.authors import FEATURES, generate_with
from proofs.bench import shared_bench
from proofs.forgetting import AUTHORS, ForgettingGame
from proofs.histories import COPIES, LOGS, generate
from proofs.playing import DifferenceError, play
from support.seed import SEED

ENGINES = ("duckdb", "postgres")
ROUND = 20
HISTORIES = int(os.environ.get("TIDEMARK_HISTORIES", 2 * ROUND))
ROUNDS = [(number, ENGINES[number % 2]) for number in range(-(-HISTORIES // ROUND))]


def assert_follow_the_rules(bench, histories, kind=None):
    differences = []
    with bench.opened():
        for history in histories:
            try:
                play(bench, history, kind)
            except DifferenceError as difference:
                differences.append(str(difference))
    if differences:
        pytest.fail("\n\n".join(differences), pytrace=False)


@pytest.mark.parametrize("models", [LOGS, COPIES], ids=["changes", "extracts"])
def test_a_few_histories(new_project, engine_name, models):
    assert_follow_the_rules(shared_bench(new_project, engine_name), generate(models, 2, f"{SEED}/{engine_name}"))


@pytest.mark.slow
@pytest.mark.parametrize("feature", FEATURES)
def test_a_few_histories_with(new_project, engine_name, feature):
    assert_follow_the_rules(shared_bench(new_project, engine_name), generate_with(feature, 2, f"{SEED}/{engine_name}"))


@pytest.mark.slow
@pytest.mark.parametrize(("number", "engine"), ROUNDS)
def test_a_round_of_histories(new_project, number, engine):
    """The engines take turns, so that a run that is cut short has tried both."""
    histories = generate(LOGS, 12, f"{SEED}/{number}/changes") + generate(COPIES, ROUND - 12, f"{SEED}/{number}/copies")
    assert_follow_the_rules(shared_bench(new_project, engine), histories)


@pytest.mark.slow
@pytest.mark.parametrize("feature", FEATURES)
@pytest.mark.parametrize(("number", "engine"), ROUNDS)
def test_a_round_with(new_project, number, engine, feature):
    assert_follow_the_rules(shared_bench(new_project, engine), generate_with(feature, ROUND // 4, f"{SEED}/{number}"))


@pytest.mark.slow
@pytest.mark.parametrize(("number", "engine"), ROUNDS)
def test_a_round_with_erasures_and_pruning(new_project, number, engine):
    histories = generate(LOGS * 3 + COPIES, ROUND // 4, f"{SEED}/{number}/forgetting", AUTHORS)
    assert_follow_the_rules(shared_bench(new_project, engine), histories, ForgettingGame)
