"""The proof of one query: an `on` for each call, how far an erasure reaches, and what a run must check first."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlglot import exp

from tidemark._prove.language import Refusal, converted, parse
from tidemark._prove.links import Link, Read, Rows, over_input, sql_of
from tidemark._prove.queries import Call, Input, Walk

On = dict[str, Link]  # By the model's column.
Proof = dict[str, Any]  # The macro _proof says what each field means.


@dataclass(frozen=True)
class Query:
    """A model's SQL as the macro _plain_query gives it, with what the project says of its inputs."""

    sql: str
    engine: str
    calls: list[Call]
    inputs: Mapping[str, Input]
    key: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)


def prove(query: Query) -> Proof:
    try:
        return _Prover(query).proof()
    except Refusal as refusal:
        return {"whole": str(refusal)}
    except RecursionError:
        return {"whole": "it is nested too deeply for the prover. Split it in two"}


class _Prover:
    def __init__(self, query: Query) -> None:
        self.query, self.tree = query, parse(query.sql, query.engine)
        self.walk = Walk(query.engine, query.inputs, query.calls)
        self.rows: Rows = self.walk.named(self.walk.query(self.tree, {}, None), exp.Table())
        self.key = {name.lower() for name in query.key}
        self.ignored = {name.lower() for name in query.ignored}
        self.stored = {name: facts for name, facts in self.rows.columns if name and name.lower() not in self.ignored}
        self.used: set[str] = set()  # The model's columns that the proof names.

    def proof(self) -> Proof:
        calls = {number: call for number, call in enumerate(self.query.calls) if call.kind in ("follow", "groups")}
        followed = {number: self._follow(number, call) for number, call in calls.items() if call.kind == "follow"}
        grouped = self._in_changed_groups({number: call for number, call in calls.items() if call.kind == "groups"})
        reads = [read for read in self.rows.reads if not read.is_condition]
        covered = {calls[number].input for number in grouped}
        stamps = [name for name, facts in self.rows.columns if name and facts.is_stamp and name.lower() not in self.key]
        changing = {name: facts.changing for name, facts in self.rows.columns if facts.changing and name not in stamps}
        proof = {
            "whole": self._clock(changing),
            "stamps": stamps,
            "changing": list(changing),
            "calls": [(followed | grouped)[number] for number in calls],
            "unfollowed": sorted({read.input for read in reads if read.call is None} - covered),
            "reaches": {
                name: [self._reach(read) for read in reads if read.input == name] for name in self.query.inputs
            },
        }
        return proof | {"columns": self._columns()}

    def _clock(self, changing: dict[str, str]) -> str | None:
        if self.walk.clock:
            return f"{self.walk.clock} changes from run to run. Move what depends on it to a view over this model"
        for name, clock in changing.items():
            if name.lower() not in self.ignored:
                advice = f"Move {name or 'it'} to a view over this model, or list it under ignore_changes"
                return f"{clock} changes from run to run. {advice}"
        return None

    def _follow(self, number: int, call: Call) -> Proof:
        reads = [read for read in self.rows.reads if read.call == number]
        ons = [self._links(read) for read in reads]
        if not reads or not all(ons):
            reasons = (self._why(read) for read in reads if not self._links(read))
            return _without_scope(next(reasons, "the query does not use that call"))
        shared = _common(ons)
        scopes = [self._written(call, on) or self._narrowest(on, call.input) for on in ([shared] if shared else ons)]
        return {"scopes": [self._chosen(on, call.input) for on in scopes], "cuts": bool(shared), "reason": None}

    def _in_changed_groups(self, calls: dict[int, Call]) -> dict[int, Proof]:
        """The groups are deleted, and what the query then gives is inserted. So all calls hold, or none does."""
        try:
            ons = {number: self._groups(call) for number, call in calls.items()}
        except Refusal as refusal:
            return dict.fromkeys(calls, _without_scope(str(refusal)))
        return {number: {"scopes": [self._stored(on)], "cuts": True, "reason": None} for number, on in ons.items()}

    def _groups(self, call: Call) -> On:
        reads = [read for read in self.rows.reads if read.input == call.input and not read.is_condition]
        conditions = [
            read for read in self.rows.reads if read.is_condition and self.query.calls[read.call or 0] == call
        ]
        if not (reads and conditions):
            raise Refusal(f"it does not read {self.query.inputs[call.input].name} under that condition")
        if any(call not in together for together in self.walk.conditions):
            raise Refusal("its calls of in_changed_groups stand apart. Join them by `or`, wherever one of them stands")
        for read in reads + conditions:
            if not (links := self._links(read)):
                raise Refusal(self._why(read))
            if not self._written(call, links):
                sound = self._narrowest(links, call.input)
                advice = {name: sql_of(link.expression, self.query.engine) for name, link in sound.items()}
                raise Refusal(f"a change may reach rows outside its groups. Give groups such as {advice}")
        return self._written(call, _common([self._links(read) for read in reads + conditions]))

    def _links(self, read: Read) -> On:
        return {name: read.compared(facts.links[read]) for name, facts in self.stored.items() if read in facts.links}

    def _why(self, read: Read) -> str:
        if names := [name for name, facts in self.rows.columns if read in facts.links]:
            advice = "Select it under a name of its own, which is not in ignore_changes"
            return f"only {names[0] or 'a column with no name'} tells which rows a change reaches. {advice}"
        return read.why_unlinked or "it is not joined by an equality. Join it by one, and select that column"

    def _written(self, call: Call, sound: On) -> On:
        """The user's `on`, if all of it is sound."""
        names, written = {name.lower(): name for name in sound}, {}
        for given, sql in (call.on or {}).items():
            name = names.get(given.strip('"').lower())
            try:
                if name is None or sound[name].expression != over_input(parse(sql, self.query.engine)):
                    return {}
            except Refusal:
                return {}
            written[name] = sound[name]
        return written

    def _narrowest(self, sound: On, input_id: str) -> On:
        """All of them together are narrowest. A key among them is as narrow, and other expressions add little."""
        by_expression: dict[exp.Expr, str] = {}
        for name in sorted(sound, key=lambda name: (name.lower() not in self.key, len(sound[name].alike))):
            by_expression.setdefault(sound[name].expression, name)
        on = {name: link for name, link in sound.items() if name in by_expression.values()}
        in_key = {name: link for name, link in sound.items() if name.lower() in self.key}
        plain = {name: link for name, link in on.items() if isinstance(link.expression, exp.Column) or name in in_key}
        return self._by_key(on, input_id) or (in_key if len(in_key) == len(self.key) else {}) or plain or on

    def _by_key(self, on: On, input_id: str) -> On:
        key = self.query.inputs[input_id].key
        names = {link.expression: name for name, link in reversed(on.items())}
        found = [names.get(exp.column(column, quoted=True)) for column in key]
        return {} if None in found else {name: on[name] for name in found if name}

    def _reach(self, read: Read) -> Proof:
        links = self._links(read)
        copies = {name: read.compared(each.copies[read]) for name, each in self.stored.items() if read in each.copies}
        held = [(name, how) for name, facts in self.rows.columns for each, how in facts.holds if each is read]
        is_unmixed = all(how == "own" for _, how in held)
        if own := self._by_key(links, read.input) or self._by_key(copies if is_unmixed else {}, read.input):
            return {"level": "rows", "by": self._stored(own)}
        only_sums = all(how == "sum" or (how == "own" and name in links) for name, how in held)
        is_summed = only_sums and read.is_grouped and read.input not in self.rows.starred
        by = self._narrowest(links, read.input)
        return {"level": "all" if not by else "sums" if is_summed else "groups", "by": self._chosen(by, read.input)}

    def _chosen(self, on: On, input_id: str) -> dict[str, Any]:
        """A run works these out for all changed rows, even those that the query leaves out. So they must not fail."""
        stored = self._stored(on)
        for name, link in on.items():
            parts = converted(link.expression)
            stored[name]["converts"] = [[input_id, sql_of(part, self.query.engine)] for part in parts]
        return stored

    def _stored(self, on: On) -> dict[str, Any]:
        """Each column's SQL, and the lists of [input, SQL] that must be alike. Parts come before what they are in."""
        self.used.update(on)
        engine, stored = self.query.engine, {}
        for name, link in on.items():
            alike = [[[each, sql_of(sql, engine)] for each, sql in group] for group in dict.fromkeys(link.alike)]
            stored[name] = {"sql": sql_of(link.expression, engine), "alike": alike}
        return stored

    def _columns(self) -> Proof:
        """What each name was taken to mean. An input may gain or lose any other column, unless they are counted."""
        has_star = any(select.is_star for select in self.tree.find_all(exp.Select))
        names = {name.name.lower() for name in self.tree.find_all(exp.Identifier)} | {
            name.lower() for name in self.used
        }
        bare = {column.name.lower() for column in self.tree.find_all(exp.Column) if not column.table}
        bare = {name for name in (names if has_star else bare) if not name.startswith("_tidemark")}
        columns = {}
        for input_id in sorted({read.input for read in self.rows.reads}):
            has = [name.lower() for name in self.query.inputs[input_id].columns]
            if input_id in self.walk.counted:
                columns[input_id] = {"has": has, "is_all": True}
            else:
                columns[input_id] = {"has": sorted(names.intersection(has)), "lacks": sorted(bare.difference(has))}
        return columns


def _common(ons: list[On]) -> On:
    """What holds for every read of an input."""
    return {
        name: Link(link.expression, tuple(each for on in ons for each in on[name].alike))
        for name, link in ons[0].items()
        if all(name in on and on[name].expression == link.expression for on in ons)
    }


def _without_scope(reason: str) -> Proof:
    return {"scopes": [], "cuts": False, "reason": reason}
