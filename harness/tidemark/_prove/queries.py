"""Follows the links of each input up through a query's CTEs, unions and tables. selects.py has the rest."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from sqlglot import exp

from tidemark._prove import language
from tidemark._prove.language import Refusal, require_only, shown
from tidemark._prove.links import Facts, Link, Read, Rows
from tidemark._prove.selects import Select
from tidemark._prove.terms import Scope

_MOST_SELECTS = 2000
_MODIFIERS = "with_ order limit offset"
_BOOKKEEPING = ("_tidemark_deleted", "_tidemark_batch")


@dataclass(frozen=True)
class Input:
    name: str
    identifier: str
    columns: list[str]  # Of a stream, those that `follow` gives.
    key: list[str]
    is_stream: bool = False


@dataclass(frozen=True)
class Call:
    kind: str  # follow, groups, live or table
    input: str
    on: dict[str, str] | None = None


@dataclass(frozen=True)
class Cte:
    node: exp.CTE
    ctes: Mapping[str, "Cte"]
    outer: Scope | None


class Walk:
    """One walk through a query, and what it notes on the way."""

    def __init__(self, engine: str, inputs: Mapping[str, Input], calls: list[Call]) -> None:
        self.engine, self.inputs, self.calls = engine, inputs, calls
        self.clock = ""  # One that decides which rows there are.
        self.counted: set[str] = set()  # The inputs whose columns are taken by their position.
        self.conditions: list[list[Call]] = []  # For each `where` with in_changed_groups, the calls in it.
        self._selects = 0

    def query(self, node: exp.Expr, ctes: Mapping[str, Cte], outer: Scope | None) -> Rows:
        self._selects += 1
        if self._selects > _MOST_SELECTS:
            raise Refusal(f"it has over {_MOST_SELECTS:,} selects once its CTEs are written out. Split it in two")
        if defined := node.args.get("with_"):
            if defined.recursive:
                raise Refusal("a recursive CTE may carry any row to any other. Move it to a model of its own")
            for cte in defined.expressions:
                require_only(cte, "this alias materialized")
                ctes = {**ctes, cte.alias: Cte(cte, ctes, outer)}

        if isinstance(node, exp.Select):
            rows = Select(self, ctes, outer).rows(node)
        elif isinstance(node, exp.SetOperation):
            require_only(node, f"this expression distinct by_name {_MODIFIERS}")
            rows = self._combined(node, self.query(node.left, ctes, outer), self.query(node.right, ctes, outer))
        elif isinstance(node, exp.Subquery):
            require_only(node, f"this alias {_MODIFIERS}")
            rows = self.query(node.this, ctes, outer)
        else:
            raise language.unknown(node)

        order = None if isinstance(node, exp.Select) else node.args.get("order")
        if order and not all(isinstance(key.this, exp.Column | exp.Literal | exp.Var) for key in order.expressions):
            raise language.unknown(order)
        for limit in filter(None, map(node.args.get, ("limit", "offset"))):
            if not all(isinstance(part, exp.Literal | exp.LimitOptions) for part in limit.iter_expressions()):
                raise language.unknown(limit)
            self.require_steady(*(facts for _, facts in rows.columns), but_stamps=True)
            why = f"under {shown(limit)} any row may displace any other. Move that to a view over this model"
            self._unlink(rows, list(rows.reads), why)
        return rows

    def table(self, node: exp.Table, ctes: Mapping[str, Cte]) -> tuple[str, Rows]:
        """Its rows, and the name that it has without an alias."""
        if not node.db and (cte := ctes.get(node.name)):
            return node.name, self.named(self.query(cte.node.this, cte.ctes, cte.outer), cte.node)
        if node.db or not node.name.startswith(language.PLACEHOLDER):
            raise Refusal(f"it reads {shown(node)} by name, where no change is seen. Use ref() or source()")

        call = self.calls[number := int(node.name.split()[-1])]
        given, is_bare = self.inputs[call.input], call.kind == "table"
        read = Read(call.input, number if call.kind == "follow" else None)
        columns = []
        for name in [*given.columns, *(_BOOKKEEPING if is_bare and given.is_stream else ())]:
            link = Link(exp.column(name, quoted=True))
            facts = Facts(name, ((read.input, link.expression),), {read: link}, {read: link}, {(read, "own")})
            columns.append((name, facts))
        return given.identifier if is_bare else "", Rows(columns, {read: {}}, {read.input})

    def named(self, rows: Rows, node: exp.Expr) -> Rows:
        """The rows under an alias. An engine renames the second column of a name, or refuses to read either."""
        given = node.alias_column_names
        self.counted |= rows.starred if given else set()
        names = [*given, *(name for name, _ in rows.columns[len(given) :])]
        columns, seen, repeated = [], set(), set()
        for name, (_, facts) in zip(names, rows.columns, strict=False):
            if name in seen:
                repeated.add(name)
            columns.append(("" if re.sub(r"_\d+$", "", name) in repeated or name in seen else name, facts))
            seen.add(name)
        return replace(rows, columns=columns)

    def require_steady(self, *values: Facts, but_stamps: bool = False) -> None:
        for facts in values:
            self.clock = self.clock or ("" if but_stamps and facts.is_stamp else facts.changing)

    def _combined(self, node: exp.SetOperation, left: Rows, right: Rows) -> Rows:
        """Each of these operators takes rows apart by all their values, so a filter goes down both branches."""
        if node.args.get("by_name"):
            left, right = _aligned(left, right)
        if len(left.columns) != len(right.columns):
            raise Refusal(f"the branches of its {node.key} have different numbers of columns. Name the columns")
        self.counted |= left.starred | right.starred
        rows = Rows([], left.reads | right.reads)
        for (name, one), (_, other) in zip(left.columns, right.columns, strict=True):
            facts = Facts(name, holds=one.holds | other.holds, changing=one.changing or other.changing)
            facts.is_stamp = one.is_stamp and other.is_stamp
            if one.types is not None and other.types is not None:
                facts.types = types = tuple(dict.fromkeys(one.types + other.types))
                facts.links = {read: read.compared(link, types) for read, link in (one.links | other.links).items()}
                facts.copies = {read: read.compared(link, types) for read, link in (one.copies | other.copies).items()}
            if node.args.get("distinct") or not isinstance(node, exp.Union):
                self.require_steady(facts, but_stamps=isinstance(node, exp.Union))
            rows.columns.append((name, facts))
        for read in rows.reads:
            read.why_unlinked = read.why_unlinked or f"the types in its {node.key} are not known. Union plain columns"
        conditions = [[read for read in side.reads if read.is_condition] for side in (left, right)]
        if not all(conditions):
            why = f"a branch of its {node.key} lacks in_changed_groups. Give each branch the same condition"
            self._unlink(rows, conditions[0] + conditions[1], why)
        return rows

    def _unlink(self, rows: Rows, reads: list[Read], why: str) -> None:
        for _, facts in rows.columns:
            for read in reads:
                if facts.links.pop(read, None):
                    read.why_unlinked = why


def _aligned(*branches: Rows) -> list[Rows]:
    """The branches of a `union by name`, each with NULL for the columns that it lacks."""
    named = [dict(rows.columns) for rows in branches]
    if any("" in found or len(found) < len(rows.columns) for rows, found in zip(branches, named, strict=True)):
        raise Refusal("a column of its union has no name of its own. Give it one")
    names = dict.fromkeys(name for found in named for name in found)
    return [
        replace(rows, columns=[(name, found.get(name) or Facts(types=())) for name in names])
        for rows, found in zip(branches, named, strict=True)
    ]
