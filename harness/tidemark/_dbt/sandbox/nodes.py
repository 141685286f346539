"""Models that have no files, as nodes of the user's project, so that they run on its profile and with its macros."""

import re
from typing import Any

from tidemark._dbt.sandbox.graph import STREAM, Node


def nodes_of(project: str, sources: dict[str, dict[str, str]], models: dict[str, Any]) -> dict[str, Node]:
    """The models come parents first, and share no name with a table of the source."""
    nodes = {name: _source(project, name, types) for name, types in sources.items()}
    for name, model in models.items():
        parents = re.findall(r"(?:ref\(|source\('cases', )'(\w+)'\)", model["sql"])
        nodes[name] = _model(project, name, model, [nodes[each].unique_id for each in dict.fromkeys(parents)])
    return {node.unique_id: node for node in nodes.values()}


def _source(project: str, name: str, types: dict[str, str]) -> Node:
    from dbt.contracts.graph.nodes import SourceDefinition

    columns = {column: {"name": column, "data_type": kind} for column, kind in types.items()}
    return SourceDefinition.from_dict(
        _identity("source", project, "cases", name)
        | {"source_name": "cases", "source_description": "", "loader": "", "identifier": name, "columns": columns}
    )


def _model(project: str, name: str, model: dict[str, Any], parents: list[str]) -> Node:
    from dbt.contracts.files import FileHash
    from dbt.contracts.graph.nodes import ModelNode, SnapshotNode

    kind, config = model.get("resource_type", "model"), model.get("config", {})
    if "settings" in model:
        config |= {"materialized": STREAM, "unique_key": model["unique_key"], "meta": {"tidemark": model["settings"]}}
    return (SnapshotNode if kind == "snapshot" else ModelNode).from_dict(
        _identity(kind, project, name)
        | {"alias": name, "config": config, "unrendered_config": config, "raw_code": model["sql"]}
        | {"checksum": FileHash.from_contents(model["sql"]).to_dict(), "depends_on": {"nodes": parents}}
    )


def _identity(kind: str, *fqn: str) -> dict[str, Any]:
    """It lies nowhere until a scratch schema takes it in."""
    return {
        "resource_type": kind,
        "unique_id": ".".join((kind, *fqn)),
        "package_name": fqn[0],
        "name": fqn[-1],
        "fqn": fqn,
        "path": f"{fqn[-1]}.sql",
        "original_file_path": f"{fqn[-1]}.sql",
        "database": None,
        "schema": "",
    }
