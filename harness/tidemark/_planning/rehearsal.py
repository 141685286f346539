"""Tells what a run would do by doing it: to copies, in a scratch schema. It goes on past a failure."""

import copy
from collections.abc import Callable
from dataclasses import replace
from graphlib import TopologicalSorter

from tidemark._dbt import Project, Report
from tidemark._dbt.errors import message_and_need
from tidemark._dbt.sandbox.graph import Cast, Graph, is_stream
from tidemark._dbt.sandbox.guard import Refused
from tidemark._dbt.sandbox.scratch import Scratch
from tidemark._dbt.sandbox.session import open_session
from tidemark._errors import MacroError, TidemarkError
from tidemark._planning.intentions import Intention

_SIGNED = {"by": "tidemark plan", "note": "A rehearsal"}


class Rehearsal:
    def __init__(
        self, scratch: Scratch, steps: dict[str, Report], names: dict[str, str], intentions: dict[str, Intention]
    ) -> None:
        self.scratch, self._steps, self._names, self._intentions = scratch, steps, names, intentions
        self._manifest = scratch.layout.manifest(scratch.session.graph.manifest)
        self.plans: dict[str, Report] = {}  # By the id of each stream.
        self._stopped_by: dict[str, str] = {}  # For each node that was not built, why its readers are not.

    def play(self, full_refresh: bool) -> None:
        # Every stream is copied before any is run, since a run may reach into the streams that follow it.
        for node in self.scratch.cast.streams():
            try:
                self.scratch.call("_copy_for_rehearsal", id=node, stored=self._steps[node]["stored"])
            except (MacroError, Refused) as error:
                self._stop(node, error, f"{self._steps[node]['stored']} was not copied: {error}")
        for node, step in self._steps.items():
            causes = [self._stopped_by[parent] for parent in step["parents"] if parent in self._stopped_by]
            if node in self._stopped_by:
                continue
            if causes:
                self._stopped_by[node] = causes[0]
                self._plan(node, "skip", causes[0], fails=True)
            elif node in self.scratch.cast.nodes:
                self._build(node, full_refresh)
            elif step["is_built_here"]:
                self._plan(node, "unknown", f"it reads {step['lacks']}, which has not been built")

    def _build(self, unique_id: str, full_refresh: bool) -> None:
        node, scratch = self._manifest.nodes[unique_id], self.scratch
        try:
            scratch.guard.require_inside(node.config.get("sql_header") or "")
        except Refused:  # It is skipped, as a hook is.
            node.config.extra["sql_header"] = None
        try:
            if not is_stream(node):
                scratch.build(node, self._manifest)
                return
            intention = self._intentions.get(unique_id, Intention())
            self._carry_out(unique_id, intention)
            is_refreshed = "refresh" in intention.actions and node.config.full_refresh is not False
            node.config.full_refresh = full_refresh or is_refreshed or node.config.full_refresh
            before = scratch.call("_standing_of_copy", id=unique_id)
            with scratch.session.hearing_warnings() as heard:
                message = scratch.build(node, self._manifest)
            warnings = [message_and_need(self._as_stored(text)) for text in heard]
            self.plans[unique_id] = scratch.call(
                "_plan_report", step=self._steps[unique_id], before=before, message=message, warnings=warnings
            )
        except (MacroError, Refused) as error:
            self._stop(unique_id, error, str(error) if isinstance(error, Refused) else None)

    def _carry_out(self, node: str, intention: Intention) -> None:
        if "reset" in intention.actions:
            self.scratch.call("reset", stream=node, **_SIGNED)
        if "migrate" in intention.actions:
            for sql in intention.fill.values():
                self.scratch.guard.require_inside(f"select\n{sql}")
            options = {"position": intention.position, "fill": intention.fill, "compiled_sql": self.scratch.sql(node)}
            self.scratch.call("migrate", stream=node, **options, **_SIGNED)

    def _stop(self, node: str, error: TidemarkError, own_trouble: str | None) -> None:
        """`own_trouble` is given if a real run would not have met the error."""
        detail, name = self._as_stored(str(error)), self._names.get(node)
        if name is None:
            verb = "cannot be built here" if own_trouble else "would fail"
            self._stopped_by[node] = f"{self._manifest.nodes[node].name} {verb}: {detail}"
            return
        self._stopped_by[node] = f"it comes after {name}"
        if own_trouble:
            self._plan(node, "unknown", own_trouble, fails=True)
        else:
            needs = getattr(error, "needs", None)
            action = needs if needs and needs != "engine" else "fail"
            self._plan(node, action, detail.removeprefix(f"model {name}: "), fails=True)

    def _plan(self, node: str, action: str, detail: str, fails: bool = False) -> None:
        if node in self._names:
            self.plans[node] = self.scratch.call("_planned", id=node, action=action, detail=detail) | {"fails": fails}

    def _as_stored(self, text: str) -> str:
        """With the names of the real tables for those of their copies, and of the tables beside them."""
        copies = {str(self.scratch.layout.relation(node)): node for node in self.scratch.cast.nodes}
        for name in sorted(copies, key=len, reverse=True):
            text = text.replace(name.rstrip('"'), str(self._steps[copies[name]]["stored"]).rstrip('"'))
        return text


def rehearse(
    project: Project,
    selected: set[str] | None,
    intentions: dict[str, Intention],
    full_refresh: bool,
    report: Callable[[Rehearsal], list[Report]],
) -> list[Report]:
    """What `report` finds while the copies are still there."""

    def work(cast: Cast) -> list[Report]:
        try:
            with session.temporary_scratch(cast, "_tidemark_plan") as scratch:
                rehearsal = Rehearsal(scratch, steps, names, intentions)
                rehearsal.play(full_refresh)
                return report(rehearsal)
        except TidemarkError as error:
            raise TidemarkError(
                f"cannot work on copies of the streams: {error}\nThis only reads production, but needs the right "
                "to make temporary tables, or on Trino a schema."
            ) from error

    project.apply_deferral()
    names = project.stream_names
    with project.keeping_open():
        if not (steps := _steps(project, selected)):
            return []
        with open_session(project) as session:
            return next(session.each(work, [_cast(session.graph, steps)]))


def _steps(project: Project, selected: set[str] | None) -> dict[str, Report]:
    """By id, parents first: the selected streams, and what they read. The macro _rehearsal_step describes one."""
    steps: dict[str, Report] = {}
    waiting = sorted(node for node in project.stream_names if selected is None or node in selected)
    with project.connect() as warehouse:
        for node in waiting:  # It grows on the way.
            if node not in steps:
                steps[node] = warehouse.call(
                    "_rehearsal_step", id=node, is_selected=selected is None or node in selected
                )
                waiting += steps[node]["parents"]
    order = list(TopologicalSorter({node: step["parents"] for node, step in steps.items()}).static_order())
    for step in map(steps.__getitem__, order):
        step["lacks"] = next(filter(None, (steps[parent]["lacks"] for parent in step["parents"])), step["lacks"])
    return {node: steps[node] for node in order}


def _cast(graph: Graph, steps: dict[str, Report]) -> Cast:
    built, stored = {}, dict(graph.nodes)
    for unique_id, step in steps.items():
        node, there = stored.pop(unique_id), step["stored"]
        if step["is_built_here"] and not step["lacks"]:
            built[unique_id] = copy.deepcopy(node)
            built[unique_id].config.extra["_tidemark_copied_from"] = there.database
        else:
            place = {"database": there.database, "schema": there.schema, "alias": there.identifier}
            stored[unique_id] = replace(node, **place, relation_name=str(there), defer_relation=None)
    return Cast(built, stored=stored)
