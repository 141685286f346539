"""The connectors that a project declares on its sources."""

import pkgutil
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tidemark._dbt import Project
from tidemark._errors import TidemarkError
from tidemark._pull.declaration import Declaration
from tidemark.connectors import Context, FileConnector, ItemConnector, Rejected

_BUILT_IN = {"folder": "tidemark._pull.folder:Folder", "delta": "tidemark._pull.delta:Delta"}


@dataclass(frozen=True)
class Source:
    name: str  # SOURCE.TABLE, as dbt knows it.
    database: str
    table: str  # SCHEMA.TABLE, in the warehouse.
    columns: Sequence[str]
    declaration: Declaration


def declared_sources(project: Project, wanted: str | None = None) -> list[Source]:
    """The selected sources that have a connector. Those of a package only run if they are asked for."""
    declaring = sorted(filter(_has_connector, project.manifest.sources.values()), key=_name)
    if wanted:
        nodes = [node for node in declaring if wanted in (node.source_name, _name(node))]
        if not nodes:
            known = f"Those that do: {', '.join(map(_name, declaring))}." if declaring else "None does yet."
            raise TidemarkError(f"no source called {wanted!r} declares a connector under meta.tidemark. {known}")
    elif project.options.select or project.options.selector:
        nodes = declaring
    else:
        nodes = [node for node in declaring if node.package_name == project.manifest.metadata.project_name]
    nodes = [node for node in nodes if project.is_selected(node.unique_id)]
    if wanted and not nodes:
        raise TidemarkError(f"{wanted!r} is not among the selected sources. Change the selection, or leave it out.")

    sources, problems = [], []
    for node in nodes:
        try:
            sources.append(_source(node, declaring))
        except Rejected as error:
            problems.append(f"source {_name(node)}: {error}")
    if problems:
        raise TidemarkError("\n".join(problems))
    return sources


def new_connector(kind: str, context: Context) -> FileConnector | ItemConnector:
    if kind not in _BUILT_IN and str(context.project_dir) not in sys.path:
        sys.path.append(str(context.project_dir))
    try:
        factory: Callable[[Context], object] = pkgutil.resolve_name(_BUILT_IN.get(kind, kind))
    except (ImportError, AttributeError, ValueError) as error:
        advice = "Install its module, or put it in the project's folder."
        raise Rejected(f"{kind} cannot be imported: {error}. {advice}", error_class="misconfigured") from error
    connector = factory(context)
    if not isinstance(connector, FileConnector | ItemConnector):
        raise Rejected(f"{kind} has neither a method `pages` nor a method `files`.", error_class="misconfigured")
    return connector


def _name(node: Any) -> str:
    return f"{node.source_name}.{node.name}"


def _settings(node: Any) -> Any:
    """The table's settings over its source's. dbt itself would replace one mapping with the other."""
    shared, own = node.source_meta.get("tidemark"), node.meta.get("tidemark")
    return {**shared, **own} if isinstance(shared, Mapping) and isinstance(own, Mapping) else own


def _has_connector(node: Any) -> bool:
    """A table that only inherits an owner, say, has none. One with settings of its own has forgotten its kind."""
    settings = _settings(node)
    has_kind = isinstance(settings, Mapping) and "kind" in settings
    return bool(settings) and (has_kind or settings != node.source_meta.get("tidemark"))


def _source(node: Any, declaring: Sequence[Any]) -> Source:
    declaration = Declaration.checked(_settings(node))
    table = f"{node.schema}.{node.identifier}"
    if not re.fullmatch(r"\w+\.\w+", table) or table != table.lower():
        raise Rejected(f"its table is {table}. Give a schema and identifier in lower case, digits and underscores.")
    for other in declaring:
        is_rival = other is not node and other.relation_name == node.relation_name
        if (
            is_rival
            and isinstance(theirs := _settings(other), Mapping)
            and str(theirs.get("tenant")) == declaration.tenant
        ):
            raise Rejected(f"{_name(other)} fills {table} for the same tenant. Give each its own table or tenant.")
    return Source(_name(node), node.database, table, list(node.columns), declaration)
