"""Streams that have no files, as nodes of the user's project, so that they run on its profile and with its macros."""

from typing import Any

from tidemark._dbt.sandbox.graph import STREAM, Node


def stream_nodes(project: str, models: dict[str, Any]) -> dict[str, Node]:
    nodes = []
    for name, model in models.items():
        sources = [_source(project, table, types) for table, types in model["sources"].items()]
        nodes += [*sources, _stream(project, name, model, sources)]
    return {node.unique_id: node for node in nodes}


def _source(project: str, name: str, types: dict[str, str]) -> Node:
    from dbt.contracts.graph.nodes import SourceDefinition

    columns = {column: {"name": column, "data_type": kind} for column, kind in types.items()}
    return SourceDefinition.from_dict(
        _identity("source", project, "cases", name)
        | {"source_name": "cases", "source_description": "", "loader": "", "identifier": name, "columns": columns}
    )


def _stream(project: str, name: str, model: dict[str, Any], sources: list[Node]) -> Node:
    from dbt.contracts.files import FileHash
    from dbt.contracts.graph.nodes import ModelNode

    config = {"materialized": STREAM, "unique_key": model["unique_key"], "meta": {"tidemark": model["settings"]}}
    return ModelNode.from_dict(
        _identity("model", project, name)
        | {"alias": name, "config": config, "raw_code": model["sql"]}
        | {"checksum": FileHash.from_contents(model["sql"]).to_dict()}
        | {"depends_on": {"nodes": [source.unique_id for source in sources]}}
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
