"""The part of a project that is to be built, and the same nodes moved into a scratch schema."""

import copy
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

from tidemark._dbt.errors import macro_errors
from tidemark._dbt.sandbox.names import Name, choose_from
from tidemark._errors import MacroError, TidemarkError

STREAM = "incremental_versioned"
# Any other may write where it likes, as `external` does, so it is built as a table.
_KEPT_MATERIALIZATIONS = {STREAM, "view", "table", "incremental", "ephemeral", "snapshot", "seed"}
_PLACES = ("location", "external_location", "location_root", "catalog", "catalog_name", "plugin", "unlogged")
_OWN_HOOK = re.compile(r"{{ tidemark\._\w+\(\) }}")
_LOOKUPS = ("_ref_lookup", "_source_lookup", "_disabled_lookup")
_ABOVE_THE_MODELS = ("exposures", "metrics", "semantic_models", "saved_queries", "unit_tests", "disabled")

Node = Any


def is_stream(node: Node) -> bool:
    return bool(node.resource_type == "model" and node.config.materialized == STREAM)


def is_source(node: Node) -> bool:
    return bool(node.resource_type == "source")


def settings_of(node: Node) -> dict[str, Any]:
    settings = (node.config.meta or {}).get("tidemark")
    return settings if isinstance(settings, dict) else {}


@dataclass(frozen=True)
class Cast:
    """The nodes of one play, parents first, and the ids of those among them whose rows are given.

    A rehearsal also reads real data: it has the rest of the project as `stored`, which stays where it is.
    """

    nodes: dict[str, Node]
    inputs: frozenset[str] = frozenset()
    stored: dict[str, Node] | None = None

    def streams(self) -> list[str]:
        return [unique_id for unique_id, node in self.nodes.items() if is_stream(node)]


class Graph:
    def __init__(self, manifest: Any) -> None:
        self.manifest = manifest
        self.nodes: dict[str, Node] = {**manifest.nodes, **manifest.sources}
        self._makers = {_address(node): node for node in manifest.nodes.values() if node.resource_type == "seed"}

    def find(self, name: Name) -> Node:
        root = self.manifest.metadata.project_name
        try:
            with macro_errors():
                if name.kind == "source":
                    found = self.manifest.resolve_source(*name.parts, root, root)
                else:
                    package = name.parts[0] if len(name.parts) > 1 else None
                    found = self.manifest.resolve_ref(None, name.parts[-1], package, name.version, root, root)
        except MacroError as error:
            raise name.place.error(f"several packages have {name}. Name one, as in ref('package', 'model').") from error
        if getattr(found, "unique_id", None) not in self.nodes:
            known = (str(self.name(node)) for node in self.nodes.values() if is_source(node) or node.is_refable)
            same_kind = [each for each in known if each.startswith(name.kind)]
            raise name.place.error(f"the project has no {name}, or it is disabled. {choose_from(str(name), same_kind)}")
        return found

    def name(self, node: Node) -> Name:
        if is_source(node):
            return Name("source", (node.source_name, node.name))
        is_own = node.package_name == self.manifest.metadata.project_name
        version = getattr(node, "version", None)
        parts = (node.name,) if is_own else (node.package_name, node.name)
        return Name("ref", parts, None if version is None else str(version))

    def parents(self, node: Node) -> list[Node]:
        return [self.nodes[each] for each in node.depends_on_nodes if each in self.nodes]

    def seed_behind(self, node: Node) -> Node | None:
        """The seed that the node is, or that fills the source's table."""
        return self._makers.get(_address(node)) if node.resource_type in ("source", "seed") else None

    def above(self, wanted: Iterable[Node], ends: Collection[str]) -> dict[str, Node]:
        """The wanted nodes, and all above them up to the `ends`, parents first."""
        nodes: dict[str, Node] = {}

        def add(node: Node) -> None:
            if node.unique_id not in nodes:
                seed = self.seed_behind(node) if is_source(node) else None
                for parent in [] if node.unique_id in ends else [seed] if seed else self.parents(node):
                    add(parent)
                nodes[node.unique_id] = node

        for node in wanted:
            add(node)
        return nodes

    def cast(self, wanted: Iterable[Node], given: Collection[str] = ()) -> Cast:
        """The wanted nodes, and all above them up to those that are `given`. A source without rows is an input too."""
        nodes = self.above(wanted, given)
        filled = {seed.unique_id for each in given if (seed := self.seed_behind(self.nodes[each]))}
        empty = {unique_id for unique_id, node in nodes.items() if is_source(node) and not self.seed_behind(node)}
        cast = Cast(nodes, frozenset(nodes.keys() & {*given, *filled, *empty}))
        for node in (node for unique_id, node in nodes.items() if unique_id not in cast.inputs):
            if str(getattr(node, "language", "sql")) != "sql" or getattr(node, "is_external_node", False):
                raise TidemarkError(f"{self.name(node)} cannot be built in a scratch schema. Give its rows instead.")
        return cast


class Layout:
    """Where the tables of a cast lie in one scratch schema."""

    def __init__(self, cast: Cast, adapter: Any, schema: Any) -> None:
        self._cast, self._adapter, self._schema = cast, adapter, schema
        self._aliases: dict[str, str] = {}
        by_address: dict[object, str] = {}
        for number, (unique_id, node) in enumerate(cast.nodes.items()):
            own = node.name if is_source(node) else node.alias
            # A rehearsal must meet the run's own trouble with a name, and find a former name by it.
            is_fit = cast.stored is not None or re.fullmatch("[a-z][a-z0-9_]{0,49}", own)
            is_free = is_fit and own.lower() not in map(str.lower, self._aliases.values())
            # A seed and the source over it are one table.
            address = _address(node) if node.resource_type in ("source", "seed") else unique_id
            alias = f"_source_{number}" if is_source(node) else own if is_free else f"_node_{number}"
            self._aliases[unique_id] = by_address.setdefault(address, alias)

    def relation(self, unique_id: str, suffix: str = "") -> Any:
        return self._schema.incorporate(path={"identifier": self._aliases[unique_id] + suffix}, type="table")

    def input_table(self, unique_id: str) -> Any:
        """Rows that are given to a stream stand in for its query."""
        return self.relation(unique_id, "__given" * is_stream(self._cast.nodes[unique_id]))

    def manifest(self, base: Any) -> Any:
        """With the macros of `base`. Its nodes are fresh, since dbt compiles a node in place."""
        moved = {unique_id: self._moved(copy.deepcopy(node)) for unique_id, node in self._cast.nodes.items()}
        stored = self._cast.stored or {}
        manifest = with_only(base, stored | moved)
        graph = manifest.flat_graph["nodes"] = dict(manifest.flat_graph["nodes"])  # In dbt 1.12 it is a view.
        # As under --defer, only ref() leads to a stored stream. A run then reads it, and never reaches into it.
        for unique_id, node in stored.items():
            if is_stream(node) or _own_hooks(getattr(node.config, "post_hook", [])):
                graph[unique_id] |= {"database": self._schema.database, "schema": f"{self._schema.schema}_none"}
        return manifest

    def _moved(self, node: Node) -> Node:
        relation, config = self.relation(node.unique_id), node.config
        node.database, node.schema, node.relation_name = relation.database, relation.schema, str(relation)
        for name in _PLACES:
            config.extra.pop(name, None)
        if is_source(node):
            node.identifier, node.meta, node.source_meta = relation.identifier, {}, {}
            node.quoting = type(node.quoting)(**self._adapter.config.quoting)
            return node

        node.alias, node.defer_relation = relation.identifier, None
        config.database, config.schema, config.alias = relation.database, relation.schema, relation.identifier
        if node.resource_type == "snapshot":
            config.target_database, config.target_schema = relation.database, relation.schema
        config.pre_hook, config.post_hook = _own_hooks(config.pre_hook), _own_hooks(config.post_hook)
        config.grants, config.persist_docs = {}, {}
        if isinstance(properties := config.extra.get("properties"), dict):
            properties.pop("location", None)
        for owner in (node, *node.columns.values()):
            if hasattr(owner, "constraints"):
                owner.constraints = [each for each in owner.constraints if each.type.value != "foreign_key"]
        if config.materialized not in _KEPT_MATERIALIZATIONS or config.incremental_strategy == "microbatch":
            config.materialized = "table"

        if node.resource_type != "seed":
            node.compiled, node.compiled_code, node.extra_ctes, node.extra_ctes_injected = False, None, [], False
            if node.unique_id in self._cast.inputs:
                node.depends_on.nodes, node.raw_code = [], f"select * from {self.input_table(node.unique_id)}"
                config.materialized = STREAM if is_stream(node) else "table"
        return node


def with_only(manifest: Any, nodes: dict[str, Node]) -> Any:
    """The same macros with other nodes, so that no ref() can lead to any but those."""
    manifest.get_macros_by_name(), manifest.get_macros_by_package()  # Indexed once, for all that are made from it.
    narrowed = replace(
        manifest,
        nodes={unique_id: node for unique_id, node in nodes.items() if not is_source(node)},
        sources={unique_id: node for unique_id, node in nodes.items() if is_source(node)},
        **{name: {} for name in _ABOVE_THE_MODELS},
        **dict.fromkeys(_LOOKUPS),
    )
    narrowed.build_flat_graph()
    return narrowed


def _own_hooks(hooks: list[Any]) -> list[Any]:
    return [hook for hook in hooks if _OWN_HOOK.fullmatch(hook.sql)]


def _address(node: Node) -> tuple[str, ...]:
    return tuple(str(part).lower() for part in (node.database, node.schema, node.identifier))
