"""A first stream over a table or file. The macros in `macros/propose/` make every guess."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tidemark._dbt import Project, Report, Warehouse
from tidemark._errors import TidemarkError
from tidemark._init.folder import Folder
from tidemark._init.model import model_sql, properties, snapshot_sql
from tidemark._land.landing import Landing, Origin
from tidemark._terminal import count

_RAW = "raw"


@dataclass(frozen=True)
class Wanted:
    """What the user has said. The rest is guessed."""

    origin: Path | str  # A file, or a table.
    name: str | None
    key: Sequence[str]
    cursor: str | None
    mode: str | None


def add_stream(folder: Folder, project: Project, wanted: Wanted) -> Report:
    """Writes the model, snapshot and tests, and gives the proposal that they follow."""
    name = wanted.name or stream_name_for(wanted.origin)
    with project.connect() as warehouse:
        config = warehouse.adapter.config
        models, snapshots = config.model_paths[0], config.snapshot_paths[0]
        paths = [f"{models}/{name}.sql", f"{models}/{name}.yml", f"{snapshots}/{name}_history.sql"]
        _require_free(folder, project, warehouse, name, paths)

        table = wanted.origin
        cautions: list[str] = []
        if isinstance(wanted.origin, Path):
            table, cautions = f"{_RAW}.{name}", _land(warehouse, wanted.origin, name)
        proposal: Report = warehouse.call(
            "_propose_stream", table=table, key=list(wanted.key), cursor=wanted.cursor, mode=wanted.mode
        )

    sources = _Sources(project, proposal["relation"], config.credentials.database)
    model = model_sql(proposal, sources.call(), sources.call("__loads") if proposal["has_manifest"] else None)
    for path, text in zip(paths, [model, properties(name, sources.undeclared()), snapshot_sql(name)], strict=True):
        folder.create(path, text)
    return proposal | {"name": name, "table": table, "cautions": cautions + proposal["cautions"]}


def stream_name_for(origin: Path | str) -> str:
    """A table's own name, or a file's without its date."""
    if isinstance(origin, Path):
        written = re.sub(r"\d{4}[-_]?\d\d(?:[-_:t ]?\d+)*(?:z\b)?", " ", origin.name.lower().partition(".")[0])
    else:
        written = origin.lower().rpartition(".")[2]
    name = re.sub("[^a-z0-9]+", "_", written).strip("_")
    if not re.match("[a-z]", name):
        raise TidemarkError(f"no model name can be made from {origin}. Give one with --name.")
    return name


def _require_free(folder: Folder, project: Project, warehouse: Warehouse, name: str, paths: list[str]) -> None:
    schema = warehouse.adapter.config.credentials.schema
    nodes = {node.name for node in project.manifest.nodes.values()}
    taken = [path for path in paths if folder.has(path)]
    for identifier in (name, f"{name}_history"):
        if identifier in nodes:
            taken.append(f"the project's {identifier}")
        elif warehouse.call("_is_name_taken", schema=schema, identifier=identifier):
            taken.append(f"the table {schema}.{identifier}")
    if taken:
        raise TidemarkError(f"{taken[0]} exists, and init overwrites nothing. Give the stream another --name.")


def _land(warehouse: Warehouse, file: Path, name: str) -> list[str]:
    """Never adds a load to a table that was there before, which other models may read."""
    landing = Landing(warehouse, f"{_RAW}.{name}")
    is_taken = warehouse.call("_is_name_taken", schema=_RAW, identifier=name)
    if is_taken and not landing.earlier_load(Origin.of_file(file, file.name)):
        raise TidemarkError(f"{landing.table} exists. Use --from {landing.table}, or give another --name.")
    try:
        load = landing.land_file(file)
    except TidemarkError as error:
        advice = f"If it needs options, run `tidemark land FILE --into {landing.table}`, then init --from that table."
        raise TidemarkError(f"{file.name}: {error}\n{advice}") from error
    rejected = f"{count(load.lines_rejected, 'line')} could not be read. See {landing.table}__rejects."
    return [*load.notes, *([rejected] if load.lines_rejected else [])]


class _Sources:
    """How the model names its table: as the project does already, or else as a new source."""

    def __init__(self, project: Project, relation: Report, default_database: str) -> None:
        if re.search('[{"]', "".join(relation.values())):
            raise TidemarkError(f"dbt cannot name the table {relation['identifier']}. Give a view of it instead.")
        self._manifest, self._relation = project.manifest, relation
        self._source = {"name": relation["schema"]}
        declared = {(source.source_name, source.name) for source in self._manifest.sources.values()}
        if (relation["schema"], relation["identifier"]) in declared:
            self._source = {"name": f"{relation['schema']}_tidemark", "schema": relation["schema"]}
        if relation["database"] != default_database:
            self._source["database"] = relation["database"]
        self._tables: list[Report] = []

    def call(self, suffix: str = "") -> str:
        identifier = self._relation["identifier"] + suffix
        place = (self._relation["database"], self._relation["schema"], identifier)
        for source in self._manifest.sources.values():
            if (source.database, source.schema, source.identifier) == place:
                return f"source({source.source_name!r}, {source.name!r})"
        for node in self._manifest.nodes.values():
            if node.is_refable and (node.database, node.schema, node.alias) == place:
                return f"ref({node.name!r})"
        self._tables.append({"name": identifier})
        return f"source({self._source['name']!r}, {identifier!r})"

    def undeclared(self) -> list[Report]:
        return [{**self._source, "tables": self._tables}] if self._tables else []
