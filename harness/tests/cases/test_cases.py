"""The shared cases, played as `tidemark conformance` plays them."""

import pytest

from tidemark._conformance import cases, suite
from tidemark._dbt.sandbox.nodes import nodes_of
from tidemark._dbt.sandbox.session import open_session
from tidemark._scenarios.playing import Player
from tidemark._scenarios.reporting import explanation

pytestmark = pytest.mark.trino

PARTS = [{case.name.replace(" ", "_"): case for case in cases.scenarios(part)} for part in cases.PARTS]
# DuckLake and Iceberg cannot change a stored type at will, and the previews change none.
REFUSED = {name: ["a_column_is_given_another_type"] for name in ("bigquery", "ducklake", "snowflake", "spark", "trino")}
# ZetaSQL's evaluator joins thousands of rows by nested loops, and fakesnow's integers have only 64 bits.
TOO_LARGE = {
    "bigquery": {"silent_restatement_is_held", "short_and_empty_copies_are_held", "volume_far_above_the_median"},
    "snowflake": {"wide_positions_stay_exact"},
}


@pytest.fixture(scope="module")
def played(request, project, engine_name):
    """The outcome of each selected case."""
    items = [item for item in request.session.items if item.module is request.module]
    selected, outcomes = {item.callspec.params.get("name") for item in items}, {}
    selected -= TOO_LARGE.get(engine_name, set())
    with open_session(project.parsed(), nodes_of("user", **cases.project())) as session:
        player = Player(session)
        for part in PARTS:
            names = [name for name in part if name in selected]
            outcomes |= zip(names, suite.play(player, [part[name] for name in names]), strict=True)
    return outcomes


@pytest.mark.parametrize("name", [name for part in PARTS for name in part])
def test_case(played, engine_name, name):
    if name in TOO_LARGE.get(engine_name, ()):
        pytest.skip("too large for the stand-in")
    expected = "refused" if name in REFUSED.get(engine_name, []) else "pass"
    assert played[name].status == expected, played[name].note or "\n".join(explanation(played[name]))


def test_the_engine_fills_the_contract(project):
    contract, engine = project.call("_contract"), project.call("_engine")
    assert [name for name, entry in engine.items() if entry is None or name not in contract] == []
