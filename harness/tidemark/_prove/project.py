"""Proves the models of a project, reviews its logs, and works out what the proof file should then hold."""

import os
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from sqlglot import exp
from sqlglot.optimizer.normalize_identifiers import normalize_identifiers

from tidemark._dbt import Project, Report
from tidemark._dbt.compiling import Compiler
from tidemark._dbt.sandbox.graph import Node, is_stream, settings_of
from tidemark._dbt.sandbox.session import Session, open_session
from tidemark._errors import MacroError, TidemarkError
from tidemark._prove import file
from tidemark._prove.columns import Columns, listed
from tidemark._prove.file import Entry
from tidemark._prove.logs import Review, keeping_windows, review_log
from tidemark._prove.proof import Proof, Query, prove
from tidemark._prove.queries import Call, Input

_CALLS = {"macro.tidemark.follow", "macro.tidemark.in_changed_groups"}


@dataclass
class Outcome:
    path: Path
    is_damaged: bool
    outdated: list[str] = field(default_factory=list)  # The models for which the file was not as it should be.
    models: list[Report] = field(default_factory=list)
    logs: list[Report] = field(default_factory=list)


def prove_project(project: Project, *, writes: bool) -> Outcome:
    _mend_unparsable_file(project, writes)
    project.apply_defaults()
    nodes = [node for node in project.manifest.nodes.values() if node.resource_type == "model"]
    selected = sorted((node for node in nodes if project.is_selected(node.unique_id)), key=lambda node: node.name)
    with open_session(project) as session, session.connected():
        prover = _Prover(session)
        outcome = Outcome(prover.path, prover.is_damaged)
        for node in selected:
            if prover.follows(node):
                outcome.models.append(prover.prove(node))
            elif is_stream(node) and settings_of(node).get("mode", "changes") == "changes":
                outcome.logs.append(prover.review(node))
        prover.forget_others()

    changed = [entry for entry in prover.filed + prover.entries if (entry in prover.filed) != (entry in prover.entries)]
    outcome.outdated = sorted({entry.model.split(".", 2)[-1] for entry in changed})
    if writes and (changed or prover.is_damaged):
        file.write(prover.path, prover.entries)
    return outcome


def _mend_unparsable_file(project: Project, writes: bool) -> None:
    """One that was cut short stops dbt before it can say where the project's macros are."""
    try:
        _ = project.manifest
    except TidemarkError as error:
        root = Path(project.options.project_dir or os.environ.get("DBT_PROJECT_DIR", "."))
        damaged = [path for path in root.glob(f"*/{file.MACRO}.sql") if file.read(path)[1]]
        if not damaged:
            raise
        if not writes:
            raise TidemarkError(f"{damaged[0]} is damaged. Run `tidemark prove`.") from error
        file.write(damaged[0], file.read(damaged[0])[0])


class _Prover:
    def __init__(self, session: Session) -> None:
        self._graph, self._compiler, config = session.graph, Compiler(session), session.adapter.config
        self._engine, self._target = str(session.adapter.type()), config.target_name
        self._columns = Columns(self._graph, self._compiler, self._engine)

        macro = self._graph.manifest.macros.get(f"macro.{config.project_name}.{file.MACRO}")
        place = macro.original_file_path if macro else f"{(config.macro_paths or ['macros'])[0]}/{file.MACRO}.sql"
        self.path = Path(config.project_root, place)
        self.filed, self.is_damaged = file.read(self.path)
        self.entries = list(self.filed)

    def follows(self, node: Node) -> bool:
        if is_stream(node):
            return settings_of(node).get("mode") == "derived"
        # Through the ephemeral models and the user's macros that are compiled into it.
        parts, seen = [node], set[str]()
        for part in parts:
            for each in {*part.depends_on.macros, *getattr(part.depends_on, "nodes", [])} - seen:
                seen.add(each)
                found = self._graph.manifest.macros.get(each) or self._graph.nodes.get(each)
                is_users_macro = each.startswith("macro.") and not each.startswith("macro.tidemark.")
                if found and (is_users_macro or getattr(found, "is_ephemeral_model", False)):
                    parts.append(found)
        return not node.is_ephemeral_model and not _CALLS.isdisjoint(seen)

    def prove(self, node: Node) -> Report:
        try:
            plain = self._compiler.call("_query_to_prove", id=node.unique_id, sql=self._compiler.sql(node.unique_id))
        except MacroError as error:
            return {"name": node.name, "inputs": [], "reason": "it does not compile", "error": str(error)}
        own = [entry for entry in self.entries if entry.model == node.unique_id]
        earlier = next((entry for entry in own if entry.digest == plain["digest"]), None)
        entry = Entry(node.unique_id, plain["digest"], self._proof(node, plain, earlier), self._target)
        # Another target's SQL may differ, and keeps its proof.
        others = [each for each in own if each.digest != entry.digest and each.target != self._target]
        self.entries = [each for each in self.entries if each not in own]
        self.entries += [*others, Entry(entry.model, entry.digest, entry.proof, (earlier or entry).target)]
        return self._report(node, plain, entry.proof)

    def review(self, node: Node) -> Report:
        settings = settings_of(node)
        names = map(listed, (node.config.unique_key, settings.get("cursor"), settings.get("partition")))
        try:
            sql = keeping_windows(self._compiler.sql(node.unique_id))
        except MacroError as error:
            return {"name": node.name} | asdict(Review(notes=[f"not reviewed, since it does not compile: {error}"]))
        plain = self._compiler.call("_query_to_prove", id=node.unique_id, sql=sql)
        return {"name": plain["names"][node.unique_id]} | asdict(review_log(plain["sql"], self._engine, *names))

    def forget_others(self) -> None:
        """A model that is disabled here may run on another target."""
        nodes, disabled = self._graph.nodes, self._graph.manifest.disabled
        self.entries = [
            entry
            for entry in self.entries
            if (self.follows(nodes[entry.model]) if entry.model in nodes else entry.model in disabled)
        ]

    def _proof(self, node: Node, plain: Report, earlier: Entry | None) -> Proof:
        if not is_stream(node) and "macro.dbt.is_incremental" in node.depends_on.macros:
            return {"whole": "is_incremental() changes its SQL after the first build. Remove that part"}
        inputs = {each: self._input(each, plain["names"][each]) for each in sorted(plain["relations"])}
        if unknown := [each.name for each in inputs.values() if not each.columns]:
            advice = "Build it and its sources, and run `tidemark prove` again"
            return earlier.proof if earlier else {"whole": f"the columns of {unknown[0]} are not known. {advice}"}
        key, ignored = listed(node.config.unique_key), listed(settings_of(node).get("ignore_changes"))
        return prove(Query(plain["sql"], self._engine, [Call(**call) for call in plain["calls"]], inputs, key, ignored))

    def _input(self, unique_id: str, name: str) -> Input:
        def folded(name: str) -> str:
            return normalize_identifiers(exp.to_identifier(name, quoted=True), self._engine).name

        node, columns = self._graph.nodes[unique_id], list(map(folded, self._columns.of(unique_id)))
        by_name = {column.lower(): column for column in columns}
        key = [by_name.get(each.lower(), each) for each in listed(node.config.unique_key if is_stream(node) else None)]
        return Input(name, folded(node.identifier), columns, key, is_stream(node))

    def _report(self, node: Node, plain: Report, proof: Proof) -> Report:
        calls = [call for call in plain["calls"] if call["kind"] in ("follow", "groups")]
        found = [{"scopes": [], "reason": proof["whole"]}] * len(calls)
        if not proof["whole"]:
            found = [
                call | {"scopes": [{name: link["sql"] for name, link in on.items()} for on in call["scopes"]]}
                for call in proof["calls"]
            ]
            # Where the inputs are built as their code says, a run's check of their types is made here too.
            with suppress(MacroError):
                tried = self._compiler.call("_try_proof", id=node.unique_id, query=plain, proof=proof)
                found = found if tried["whole"] else tried["calls"]
        inputs = [
            {
                "name": plain["names"].get(call["input"], "an ephemeral model"),
                "on": _plainly(on),
                "reason": each["reason"],
            }
            for call, each in zip(calls, found, strict=True)
            for on in each["scopes"] or [{}]
        ]
        for each in [] if proof["whole"] else proof["unfollowed"]:
            inputs.append({"name": plain["names"][each], "on": None, "reason": "it is not followed"})
        return {"name": plain["names"][node.unique_id], "inputs": inputs, "reason": proof["whole"], "error": None}


def _plainly(on: dict[str, str]) -> dict[str, str] | None:
    """As a person would write it."""
    return {name: re.sub(r'''('[^']*')|"([a-z_][a-z\d_]*)"''', r"\1\2", sql) for name, sql in on.items()} or None
