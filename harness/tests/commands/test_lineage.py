"""The walks of dbt's graph, on one with more paths than could ever be tried, and too deep for recursion."""

from dataclasses import replace

import pytest

from tidemark._dbt.warehouse import Warehouse

LAYERS = 200


def ladder(kind, **config):
    """A source, a `top` view, layers of two models that each read both of the layer above, and an `end` table."""
    nodes, above = {}, ["source"]
    for names in (["top"], *([f"a{n:03}", f"b{n:03}"] for n in range(LAYERS)), ["end"]):
        for name in names:
            nodes[name] = {
                "unique_id": name,
                "name": name,
                "resource_type": "model",
                "config": {"materialized": {"top": "view", "end": "table"}.get(name, kind)} | config,
                "depends_on": {"nodes": above},
            }
        above = names
    return {"nodes": nodes, "sources": {"source": {"unique_id": "source", "resource_type": "source", "config": {}}}}


@pytest.fixture(scope="module")
def walk(new_project):
    project = new_project("duckdb").parsed()
    with project.connect() as connected:

        def walked(graph, macro, **arguments):
            manifest = replace(project.manifest, flat_graph=graph)
            found = Warehouse(connected.adapter, manifest).ask(macro, **arguments)
            return [node["unique_id"] for node in found]

        yield walked


def test_views_are_walked_once(walk):
    graph = ladder("view")
    assert walk(graph, "_upstream_sources", node=graph["nodes"]["end"]) == ["source"]
    assert walk(graph, "_upstream_sources", node=graph["nodes"]["end"], skip=["top"]) == []
    assert walk(graph, "_stored_below", parent=graph["nodes"]["top"], reached=[]) == ["end"]


def test_ephemeral_models_are_walked_once_and_in_the_order_of_a_stored_digest(walk):
    graph = ladder("ephemeral")
    down, up = [f"a{n:03}" for n in reversed(range(LAYERS))], [f"b{n:03}" for n in range(LAYERS)]
    assert walk(graph, "_inlined", node=graph["nodes"]["end"]) == ["end", *down, *up]
    assert walk(graph, "_parents", node=graph["nodes"]["end"]) == ["top"]
    assert walk(graph, "_readers", parent=graph["nodes"]["top"]) == ["end"]


def test_derived_streams_come_after_their_inputs(walk):
    settings = {"mode": "derived", "transform_version": "1"}
    graph = ladder("incremental_versioned", unique_key="id", meta={"tidemark": settings})
    below = walk(graph, "_derived_in_order", ids=sorted(graph["nodes"].keys() - {"top", "end"}))
    assert below == [f"{side}{n:03}" for n in range(LAYERS) for side in "ab"]
