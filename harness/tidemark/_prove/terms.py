"""Turns the expressions of one select into terms: finds what each name means, and refuses what it does not know."""

from abc import ABC, abstractmethod

from sqlglot import exp

from tidemark._prove import language
from tidemark._prove.language import Refusal, kind_of, shown
from tidemark._prove.links import Facts, Holding, Rows, Term, Value, is_small, merged, rebuilt, values_in

_AROUND_A_FUNCTION = (exp.Filter, exp.WithinGroup, exp.IgnoreNulls, exp.RespectNulls)


class Scope(ABC):
    def __init__(self, outer: "Scope | None") -> None:
        self.outer = outer
        self.tables: dict[str, list[tuple[str, Term]]] = {}
        self.columns: list[tuple[str, Term]] = []
        self.own: set[Facts] = set()  # The columns of its own tables, and not of an enclosing query's.
        self.has_unnamed_columns = False
        self.aliases: dict[str, Term] = {}
        self._prefers_aliases = False
        self.named_windows: dict[str, exp.Window] = {}
        self.aggregates: list[exp.Expr] = []
        self.windows: list[tuple[exp.Expr, list[Term]]] = []  # Each with its partition.

    @abstractmethod
    def subquery(self, node: exp.Expr) -> Rows: ...

    def term(self, node: exp.Expr) -> Term:
        kind = kind_of(node)
        if isinstance(node, exp.Paren):
            return self.term(node.this)
        if isinstance(node, exp.Column):
            return self._column(node)
        if language.is_changing(node):
            self._merged(node)
            clock = "the run's time or id" if language.STAMP in node.name else shown(node)
            return Value(
                this=Facts(changing=clock, is_stamp=kind in language.THIS_MOMENT or node.name == language.STAMP)
            )
        if kind in language.CONSTANTS:
            return Value(this=Facts()) if language.PLACEHOLDER in node.name else node
        if isinstance(node, exp.Query):
            facts = merged(*(Value(this=facts) for _, facts in self.subquery(node).columns))
            facts.holds = {(read, "sum" if how == "sum" else "mixed") for read, how in facts.holds}
            return Value(this=facts)
        if isinstance(node, exp.Exists):
            self.subquery(node.this)
            return Value(this=Facts())
        if isinstance(node, exp.Window):
            return self._window(node)
        if kind_of(_function_in(node)) in language.AGGREGATES:
            return self._aggregate(node)
        if language.is_traceable(node):
            return rebuilt(node, self.term)
        is_in_a_schema = isinstance(node, exp.Dot) and not isinstance(node.expression, exp.Identifier)
        if is_in_a_schema or kind not in language.ROW_WISE | language.TRACEABLE:
            raise language.unknown(node)
        return Value(this=self._merged(node))

    def either_way(self, node: exp.Expr) -> Term:
        """After the select list, engines and their versions differ on whether a name is the column or the alias."""
        term = self.term(node)
        if not any(name.name in self.aliases and not name.table for name in node.find_all(exp.Column)):
            return term
        self._prefers_aliases = True
        other = self.term(node)
        self._prefers_aliases = False
        return term if other == term else Value(this=merged(term, other))

    def name(self, alias: str, term: Term) -> None:
        if alias in self.aliases:
            raise Refusal(f"it selects two columns as {alias}. Rename one")
        self.aliases[alias] = term if is_small(term) else Value(this=merged(term))

    def only(self, columns: list[tuple[str, Term]], name: exp.Expr) -> Term:
        found = [term for each, term in columns if each == name.name]
        if len(found) != 1:
            raise Refusal(f"{shown(name)} is {'several' if found else 'none'} of its columns. Write it as table.column")
        return found[0]

    def _column(self, node: exp.Column) -> Term:
        if node.name.startswith(language.PLACEHOLDER):
            raise Refusal("in_changed_groups is inside an expression. Put it in a `where`, joined to the rest by `and`")
        if node.is_star or node.db or (found := self._find(node)) is None:
            raise Refusal(f"{shown(node)} is no column that the prover knows of. Write it as table.column")
        return found

    def _find(self, node: exp.Column) -> Term | None:
        if node.table:
            if node.table in self.tables:
                return self.only(self.tables[node.table], node)
            return self.outer._find(node) if self.outer else None
        if self._prefers_aliases and node.name in self.aliases:
            return self.aliases[node.name]
        if any(name == node.name for name, _ in self.columns):
            return self.only(self.columns, node)
        outer = self.outer._find(node) if self.outer else None
        if outer and (self.has_unnamed_columns or node.name in self.aliases):
            raise Refusal(f"{node.name} may mean several things. Write it as table.column, or write the alias out")
        return outer or self.aliases.get(node.name)

    def _merged(self, node: exp.Expr) -> Facts:
        return merged(*map(self.term, node.iter_expressions()))

    def _aggregate(self, node: exp.Expr) -> Term:
        self.aggregates.append(node)
        arguments = self._arguments(node)
        columns = [found for column in node.find_all(exp.Column) if (found := self._find(column))]
        if self.outer and columns and self.own.isdisjoint(values_in(*columns)):
            raise language.unknown(node)  # It would make the enclosing query a total.
        return _combining(kind_of(_function_in(node)), arguments)

    def _window(self, node: exp.Window) -> Term:
        function = kind_of(_function_in(node.this))
        if function not in language.AGGREGATES | language.RANKS | language.NEIGHBOURS:
            raise language.unknown(node.this)
        partition: list[Term] = []
        rest: list[Term] = []
        window, unused = node, dict(self.named_windows)
        while True:
            language.require_only(window, "this partition_by order spec alias over")
            partition += map(self.term, window.args.get("partition_by") or [])
            rest += map(self.term, filter(None, map(window.args.get, ("order", "spec"))))
            if not window.alias:
                break
            if window.alias not in unused:
                raise language.unknown(node)
            window = unused.pop(window.alias)
        self.windows.append((node, partition))
        value = _combining(function, self._arguments(node.this))
        value.facts.changing = value.facts.changing or merged(*rest).changing
        return value

    def _arguments(self, node: exp.Expr) -> list[Term]:
        if isinstance(node, _AROUND_A_FUNCTION):
            return self._arguments(node.this) + ([self.term(node.expression)] if node.expression else [])
        counts_rows = kind_of(node) == "count" and node.expressions == [exp.Star()]
        return [] if counts_rows else list(map(self.term, node.iter_expressions()))


def is_stamp(term: Term) -> bool:
    """Whether it is this run's time or id, in some type or zone. The run's day is no stamp: tomorrow it is wrong."""
    if isinstance(term, exp.Cast):
        is_whole_text = term.to.is_type("text", "varchar", "uuid") and not term.to.expressions
        return (is_whole_text or term.to.this.name.startswith(("TIMESTAMP", "DATETIME"))) and is_stamp(term.this)
    if isinstance(term, exp.AtTimeZone) or kind_of(term) in ("timezone", "at_timezone", "with_timezone"):
        parts = [part for part in term.iter_expressions() if values_in(part)]
        return len(parts) == 1 and is_stamp(parts[0])
    return isinstance(term, Value) and term.facts.is_stamp


def _function_in(node: exp.Expr) -> exp.Expr:
    return _function_in(node.this) if isinstance(node, _AROUND_A_FUNCTION) else node


def _combining(function: str, arguments: list[Term]) -> Value:
    """The value of a function of several rows."""
    facts = merged(*arguments)
    how: Holding = "sum" if function in language.SUMS else "mixed"
    is_count = function in language.COUNTS | language.RANKS
    facts.holds = set() if is_count else {(read, was if was == "mixed" else how) for read, was in facts.holds}
    return Value(this=facts)
