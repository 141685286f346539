"""What is known of the values in a query, and how one piece of knowledge gives another.

A term is an expression in which each column, and each part that cannot be traced, is a Value. A term is *linked* to
an expression over an input if, for every set S, the rows in which the term is in S come out the same when that input
is cut down to the rows in which the expression is in S.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal, NamedTuple

from sqlglot import exp

from tidemark._prove.language import keeps_equal, unwrapped

Term = exp.Expr
Typed = tuple[str, exp.Expr]  # An input's id, and an expression over it, whose type a run can look up.
Holding = Literal["own", "sum", "mixed"]  # Values of one row of an input, a sum or average of several, or any of them.
# A cast to one of these tells all of the result's type. One to text would keep its operand's collation.
_PLAIN_TYPES = ("date", "timestamp", "timestampntz", "timestamptz", "int", "bigint")


class Link(NamedTuple):
    expression: exp.Expr
    # It holds only if, in each of these, all have one kind of type and a plain equality. A run checks that.
    alike: tuple[tuple[Typed, ...], ...] = ()


@dataclass(eq=False)
class Read:
    """One place where a query reads an input. A CTE that is used twice has its reads twice."""

    input: str
    call: int | None = None
    # The condition of in_changed_groups is followed like a read, but only as far as its cut gives no other rows.
    is_condition: bool = False
    is_grouped: bool = False
    why_unlinked: str = ""

    def compared(self, link: Link, others: Iterable[Typed] = ()) -> Link:
        return Link(link.expression, (*link.alike, tuple(dict.fromkeys([(self.input, link.expression), *others]))))


@dataclass(eq=False)
class Facts:
    label: str = ""
    types: tuple[Typed, ...] | None = None  # A union has one for each branch, and a bare NULL has none.
    links: dict[Read, Link] = field(default_factory=dict)
    copies: dict[Read, Link] = field(default_factory=dict)  # It is that column of the read's row, or else padding.
    holds: set[tuple[Read, Holding]] = field(default_factory=set)
    changing: str = ""  # The clock, or the like, that it depends on.
    is_stamp: bool = False


class Value(exp.Expression):
    arg_types = {"this": True}  # noqa: RUF012

    @property
    def facts(self) -> Facts:
        facts: Facts = self.this
        return facts


Known = dict[Term, Link]


@dataclass
class Rows:
    """What a query gives."""

    columns: list[tuple[str, Facts]]  # The name is empty where the engine chooses it.
    # For each read in it, the links of terms that belong to an enclosing query.
    reads: dict[Read, Known] = field(default_factory=dict)
    starred: set[str] = field(default_factory=set)  # The inputs whose new columns would appear here.


def values_in(*terms: Term) -> list[Facts]:
    return [value.facts for term in terms for value in term.find_all(Value)]


def rebuilt(node: exp.Expr, change: Callable[[exp.Expr], exp.Expr]) -> exp.Expr:
    """The node with each of its children changed."""

    def part(given: Any) -> Any:
        if isinstance(given, list):
            return [part(each) for each in given]
        return change(given) if isinstance(given, exp.Expr) else given

    return type(node)(**{name: part(given) for name, given in node.args.items()})


def filled(term: Term, fill: Callable[[Facts], exp.Expr]) -> exp.Expr:
    return fill(term.facts) if isinstance(term, Value) else rebuilt(term, lambda part: filled(part, fill))


def over_input(node: exp.Expr) -> exp.Expr:
    """A written `on`, spelled as the expression of a link."""
    node = unwrapped(node)
    is_column = isinstance(node, exp.Column) and not node.table
    return exp.column(node.name, quoted=True) if is_column else rebuilt(node, over_input)


def is_small(term: Term) -> bool:
    """Each step of a query may double an expression."""
    return next(islice(term.walk(), 200, None), None) is None


def trace(term: Term, known: Known) -> Link | None:
    """A function of linked terms is linked to the same function of their expressions."""
    if term in known:
        return known[term]
    parts = {}
    for part in filter(values_in, term.iter_expressions()):
        if not (link := trace(part, known)):
            return None
        parts[part] = link
    alike = tuple(dict.fromkeys(each for link in parts.values() for each in link.alike))
    if not parts or (alike and not keeps_equal(term)):
        return None
    expression = rebuilt(term, lambda part: parts[part].expression if part in parts else part)
    return Link(expression, alike) if is_small(expression) else None


def types_of(term: Term) -> tuple[Typed, ...] | None:
    if isinstance(term, Value | exp.Null):
        return term.facts.types if isinstance(term, Value) else ()
    if isinstance(term, exp.Cast) and term.to.is_type(*_PLAIN_TYPES) and not types_of(term.this):
        return (("", exp.Cast(this=exp.Null(), to=term.to.copy())),)
    typed = {facts: facts.types[0] for facts in values_in(term) if facts.types and len(facts.types) == 1}
    inputs = {name for name, _ in typed.values()}
    if len(inputs) > 1 or typed.keys() != set(values_in(term)):
        return None
    expression = filled(term, lambda facts: typed[facts][1])
    return ((inputs.pop() if inputs else "", expression),) if is_small(expression) else None


def spread(read: Read, known: Known, equalities: list[tuple[Term, Term]]) -> Known:
    """Where two terms are equal in every row, a link of one is a link of the other."""
    known, pairs = dict(known), [*equalities, *((other, one) for one, other in equalities)]
    while True:
        size = len(known)
        for one, other in pairs:
            if (link := trace(one, known)) and not trace(other, known) and (types := types_of(other)):
                known[other] = read.compared(link, types)
        if len(known) == size:
            return known


def merged(*terms: Term, label: str = "") -> Facts:
    """The facts of any function of these terms."""
    parts = values_in(*terms)
    changing = next((facts.changing for facts in parts if facts.changing), "")
    return Facts(label, holds={held for facts in parts for held in facts.holds}, changing=changing)


def sql_of(expression: exp.Expr, engine: str) -> str:
    """Terms have no parentheses, so each operator under another gets a pair."""
    operators = (exp.Binary, exp.Unary, exp.Predicate, exp.AtTimeZone)

    def bracketed(node: exp.Expr, is_operand: bool = False) -> exp.Expr:
        is_operator = isinstance(node, operators)
        node = rebuilt(node, lambda part: bracketed(part, is_operator or isinstance(node, exp.Interval)))
        return exp.Paren(this=node) if is_operator and is_operand else node

    return bracketed(expression).sql(engine, normalize_functions=False)
