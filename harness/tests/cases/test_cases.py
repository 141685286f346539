"""The shared cases, played as `tidemark test` plays a user's scenarios."""

import pytest

from tidemark._conformance import cases
from tidemark._dbt.sandbox.nodes import stream_nodes
from tidemark._dbt.sandbox.session import open_session
from tidemark._scenarios.playing import Player
from tidemark._scenarios.reporting import explanation

pytestmark = pytest.mark.trino

CASES = {scenario.name.replace(" ", "_"): scenario for scenario in cases.scenarios()}


@pytest.fixture(scope="module")
def played(request, project):
    """The outcome of each selected case."""
    items = [item for item in request.session.items if item.module is request.module]
    names = dict.fromkeys(item.callspec.params["name"] for item in items if "name" in item.callspec.params)
    with open_session(project.parsed(), stream_nodes("user", cases.models())) as session:
        return dict(zip(names, Player(session).play_all([CASES[name] for name in names]), strict=True))


@pytest.mark.parametrize("name", CASES)
def test_case(played, name):
    assert played[name].status == "pass", "\n".join(explanation(played[name]))


def test_the_engine_fills_the_contract(project):
    contract, engine = project.call("_contract"), project.call("_engine")
    assert [name for name, entry in engine.items() if entry is None or name not in contract] == []
