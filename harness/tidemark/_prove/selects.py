"""One select: its joins, filters, groups and windows, each of which keeps some links and ends the others."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from sqlglot import exp

from tidemark._prove import language, links
from tidemark._prove.language import PLACEHOLDER, operands, require_only, shown
from tidemark._prove.links import Facts, Known, Link, Read, Rows, Term, Value, merged, trace, types_of, values_in
from tidemark._prove.terms import Scope, is_stamp

if TYPE_CHECKING:
    from tidemark._prove.queries import Cte, Walk

Columns = list[tuple[str, Term]]
Equalities = list[tuple[Term, Term]]
_PARTS = "with_ expressions distinct from_ joins where group having windows qualify order limit offset"


class Select(Scope):
    def __init__(self, walk: "Walk", ctes: Mapping[str, "Cte"], outer: Scope | None) -> None:
        super().__init__(outer)
        self.walk, self.ctes = walk, ctes
        self.known: dict[Read, Known] = {}  # The links that hold for the rows so far.
        self.equalities: Equalities = []  # Those that hold in each of these rows.
        self.starred: dict[str, set[str]] = {}

    def rows(self, node: exp.Select) -> Rows:
        require_only(node, _PARTS)
        self.named_windows = {window.name: window for window in node.args.get("windows") or []}
        self._from(node)
        items, starred = self._items(node)
        where, having, qualify, group, order, distinct = map(
            node.args.get, ("where", "having", "qualify", "group", "order", "distinct")
        )
        self._filter(operands(where and where.this))
        for condition in filter(None, (having, qualify)):
            self._steady(self.either_way(condition.this))
        for key in order.expressions if order else []:
            self._steady(self._key(key.this, items, starred, by_alias=True))
        keys = self._group_keys(group, items, starred) if group else []
        on = distinct and distinct.args.get("on")
        firsts = [self._key(key, items, starred, by_alias=True) for key in on.expressions] if on else []

        self._spread()
        for_outer = {read: {} if read.is_condition else _without(known, self.own) for read, known in self.known.items()}
        if group or having or self.aggregates:
            self._group(keys, group)
        for window, partition in self.windows:
            advice = "Partition it by a column of that input" if partition else "Give it a `partition by`"
            self._keep(partition, f"{shown(window)} reads other rows. {advice}, or move it to a view over this model")
        if distinct and on:
            self._keep(firsts, f"{shown(distinct)} compares it with other rows. Add one of its columns there")
        elif distinct:
            self._keep([term for _, term in items], "")
        return Rows(self._outputs(items), for_outer, starred)

    def subquery(self, node: exp.Expr) -> Rows:
        """In an expression. If it is correlated by an equality, a row needs only the input's rows that match."""
        rows = self.walk.query(node, self.ctes, self)
        for read, known in rows.reads.items():
            self.known[read] = known
            if not known:
                read.why_unlinked = (
                    f"every row depends on {shown(node)}. Use a join, or `exists` or `not exists` with an equality"
                )
        return rows

    def _from(self, node: exp.Select) -> None:
        if first := node.args.get("from_"):
            self.columns, known = self._source(first.this)
            self.known |= known
        follows_comma = False
        for join in node.args.get("joins") or []:
            require_only(join, "this on using side kind")
            # A comma binds less tightly than `join`, which sqlglot's list does not show.
            is_unclear = follows_comma and (join.args.get("using") or (join.args.get("on") and self.outer))
            if is_unclear or join.kind not in ("", "INNER", "OUTER", "CROSS"):
                raise language.unknown(join)
            follows_comma |= not any(map(join.args.get, ("on", "using", "kind")))
            self._join(join)

    def _source(self, node: exp.Expr) -> tuple[Columns, dict[Read, Known]]:
        is_lateral, name = isinstance(node, exp.Lateral), ""
        given = node.this if is_lateral else node
        if is_lateral or isinstance(node, exp.Table):
            require_only(node, "this alias db catalog")
        if isinstance(given, exp.Subquery):
            sees_earlier_tables = is_lateral or self.walk.engine == "duckdb"
            rows = self.walk.query(given, self.ctes, self if sees_earlier_tables else self.outer)
        elif isinstance(given, exp.Table) and isinstance(given.this, exp.Identifier):
            name, rows = self.walk.table(given, self.ctes)
        elif node.alias_column_names and not node.args.get("db"):  # A list of values, or a function that gives rows.
            parts = [given.this] if isinstance(given, exp.Table) else given.expressions
            terms = [self.term(part) for part in ([given] if isinstance(given, exp.Anonymous) else parts)]
            self._steady(*terms)
            ordinal = [number.name] if isinstance(number := given.args.get("offset"), exp.Identifier) else []
            rows = Rows([(column, merged(*terms)) for column in node.alias_column_names + ordinal])
            self.has_unnamed_columns = True
        else:
            raise language.unknown(node)

        rows, alias = self.walk.named(rows, node), node.alias or name
        self.own.update(facts for _, facts in rows.columns)
        self.has_unnamed_columns |= not all(name for name, _ in rows.columns)
        known = {read: dict(for_outer) for read, for_outer in rows.reads.items()}
        for column, facts in rows.columns:
            facts.label = f"{alias}.{column}" if alias else column
            for read, link in facts.links.items():
                known[read][Value(this=facts)] = link
        self.tables[alias] = [(column, Value(this=facts)) for column, facts in rows.columns]
        self.starred[alias] = self.starred.get(alias, set()) | rows.starred
        return list(self.tables[alias]), known

    def _join(self, join: exp.Join) -> None:
        left_values, left_reads, left = set(self.own), list(self.known), self.columns
        right, right_known = self._source(join.this)
        self.columns = left + right
        using = {key.name: (self.only(left, key), self.only(right, key)) for key in join.args.get("using") or []}
        condition = [self.term(part) for part in operands(join.args.get("on"))]
        self._steady(*condition, *(term for pair in using.values() for term in pair))
        self.known = {read: known if read in left_reads else {} for read, known in self.known.items()} | right_known
        matches = [*using.values(), *_equalities(condition)]

        sides = {"RIGHT": (left_values, left_reads), "LEFT": (self.own - left_values, list(right_known))}
        padded = [side for name, side in sides.items() if join.side in (name, "FULL")]
        why = f"its columns may be padding in a {join.side.lower()} join. Join it by an equality, and select "
        why += "the coalesce of the two sides" if join.side == "FULL" else "the other side of that"
        for values, reads in padded:
            for read in reads:
                self._narrow(read, {} if read.is_condition else self._padded(read, values, matches, join), why)
        for values, _ in padded:
            self.equalities = [pair for pair in self.equalities if values.isdisjoint(values_in(*pair))]
            for facts in values:
                facts.is_stamp = False
        self.equalities += [] if padded else matches
        self._spread()
        if using:
            self._merge(using, left, right, join.side)

    def _padded(self, read: Read, values: set[Facts], matches: Equalities, join: exp.Join) -> Known:
        """A row of the other side meets only those of this side that match it. Nothing follows from padding."""
        if join.side != "FULL":
            return _without(links.spread(read, self.known[read], self.equalities + matches), values)
        known: Known = {}
        for one, other in matches + [(other, one) for one, other in matches]:
            are_columns = isinstance(one, Value) and isinstance(other, Value)
            is_across = are_columns and one.this in values and other.this in self.own - values
            if is_across and (link := self.known[read].get(one)) and (types := types_of(other)):
                known[_coalesce(one, other)] = known[_coalesce(other, one)] = read.compared(link, types)
        return known

    def _merge(self, using: dict[str, tuple[Term, Term]], left: Columns, right: Columns, side: str) -> None:
        """`using` makes one column of two, in a type that holds both."""
        shared = {}
        for name, (one, other) in using.items():
            facts, types = merged(one, other, label=name), (types_of(one), types_of(other))
            facts.types = types[0] + types[1] if types[0] and types[1] else None
            same = {"RIGHT": other, "FULL": _coalesce(one, other)}.get(side, one)
            facts.copies = same.facts.copies if isinstance(same, Value) else {}
            facts.holds = merged(same).holds
            shared[name] = Value(this=facts)
            self.own.add(facts)
            self.equalities.append((same, shared[name]))
        self._spread()
        if self.walk.engine == "duckdb":
            left = [(name, shared.get(name, term)) for name, term in left]
        else:
            left = [*shared.items(), *(column for column in left if column[0] not in shared)]
        self.columns = left + [column for column in right if column[0] not in shared]

    def _items(self, node: exp.Select) -> tuple[Columns, set[str]]:
        items: Columns = []
        starred: set[str] = set()
        for item in node.expressions:
            if isinstance(star := item.this if isinstance(item, exp.Column) else item, exp.Star):
                require_only(star, "except_ replace rename")
                table = item.text("table")
                if table and table not in self.tables:
                    raise language.unknown(item)
                starred.update(*([self.starred[table]] if table else self.starred.values()))
                items += self._starred(star, self.tables[table] if table else self.columns)
            else:
                name = item.alias_or_name if isinstance(item, exp.Alias | exp.Column) else ""
                items.append((name, self.term(item.unalias())))
                if isinstance(item, exp.Alias):
                    self.name(name, items[-1][1])
        return items, starred

    def _starred(self, star: exp.Star, columns: Columns) -> Columns:
        left_out, replaced, renamed = (star.args.get(part) or [] for part in ("except_", "replace", "rename"))
        for column in [*left_out, *replaced, *(column.unalias() for column in renamed)]:
            self.only(columns, exp.to_identifier(column.alias_or_name))
        terms = {column.alias: self.term(column.this) for column in replaced}
        names = {column.name for column in left_out}
        aliases = {column.this.name: column.alias for column in renamed} | {name: name for name in terms}
        kept = [(name, terms.get(name, term)) for name, term in columns if name not in names]
        for name, term in kept:
            if name in aliases:
                self.name(aliases[name], term)
        return [(aliases.get(name, name), term) for name, term in kept]

    def _filter(self, conditions: list[exp.Expr]) -> None:
        for condition in conditions:
            calls = operands(condition, exp.Or)
            if all(isinstance(call, exp.Column) and call.name.startswith(f"{PLACEHOLDER}groups") for call in calls):
                self._follow_condition([int(call.name.split()[-1]) for call in calls])
            elif isinstance(condition, exp.In) and set(filter(condition.args.get, condition.args)) == {"this", "query"}:
                self._semi_join(self.term(condition.this), self.subquery(condition.args["query"]))
            else:
                self._steady(term := self.term(condition))
                self.equalities += _equalities([term])

    def _follow_condition(self, numbers: list[int]) -> None:
        self.walk.conditions.append([self.walk.calls[number] for number in numbers])
        for number in numbers:
            call = self.walk.calls[number]
            written = [language.parse(sql, self.walk.engine) for sql in (call.on or {}).values()]
            self.known[Read(call.input, number, is_condition=True)] = {
                self.term(sql): Link(links.over_input(sql)) for sql in written
            }

    def _semi_join(self, term: Term, rows: Rows) -> None:
        """Only in a `where`, and not under `not`, is the NULL that `in` may give as good as false."""
        self._steady(term, *(Value(this=facts) for _, facts in rows.columns))
        if len(rows.columns) == 1 and values_in(term) and (types := types_of(term)):
            for read, link in rows.columns[0][1].links.items():
                if not read.is_condition:
                    self.known[read] = self.known[read] | {term: read.compared(link, types)}

    def _key(self, node: exp.Expr, items: Columns, starred: set[str], by_alias: bool = False) -> Term:
        """What a query groups or sorts by, which may be the number or the name of one of its own columns."""
        node = language.unwrapped(node)
        if node.is_int and 0 < int(node.to_py()) <= len(items):
            self.walk.counted |= starred
            return items[int(node.to_py()) - 1][1]
        if by_alias and isinstance(node, exp.Column) and not node.table and node.name in dict(items):
            return self.only(list(dict.fromkeys(items)), node)
        return self.either_way(node) if by_alias else self.term(node)

    def _group_keys(self, group: exp.Group, items: Columns, starred: set[str]) -> list[Term]:
        require_only(group, "expressions all")
        keys = [self._key(key, items, starred) for key in group.expressions]
        return keys or [term for _, term in items]

    def _group(self, keys: list[Term], group: exp.Expr | None) -> None:
        if group and (sets := group.find(exp.Rollup, exp.Cube, exp.GroupingSets, exp.Tuple)):
            self._steady(*keys)
            for facts in self.own:
                facts.copies, facts.is_stamp = {}, False
            self._keep([], f"{shown(sets)} may total all its rows. Group by plain columns, and total them in a view")
        elif group:
            advice = "Join in one derived stream, and group in another"
            self._keep(keys, f"{shown(group)} has no column that follows from it alone. {advice}")
        else:
            total = shown(self.aggregates[0]) if self.aggregates else "having"
            self._keep([], f"{total} totals all its rows. Group by one of its columns, and total the groups in a view")
        for read in self.known:
            read.is_grouped = True

    def _keep(self, keys: list[Term], why: str) -> None:
        """A row depends on all that have the same `keys`, so only the links of those remain."""
        self.walk.require_steady(*(merged(key) for key in keys if not is_stamp(key)))
        for read, known in self.known.items():
            kept = {key: read.compared(link) for key in keys if (link := trace(key, known))}
            self._narrow(read, kept, why or self._advice(known))
        self._spread()

    def _outputs(self, items: Columns) -> list[tuple[str, Facts]]:
        outputs = []
        for name, term in items:
            facts = merged(term, label=name)
            facts.types, facts.is_stamp = types_of(term), is_stamp(term)
            facts.links = {read: link for read, known in self.known.items() if (link := trace(term, known))}
            if isinstance(term, Value) and term.facts in self.own:
                facts.copies = term.facts.copies
            outputs.append((name, facts))
        for read, known in self.known.items():
            if known and not any(read in facts.links for _, facts in outputs):
                read.why_unlinked = self._advice(known)
        return outputs

    def _advice(self, known: Known) -> str:
        names = [shown(links.filled(term, lambda facts: exp.var(facts.label or "..."))) for term in list(known)[:3]]
        return f"no selected column tells which rows a change reaches. Select {' or '.join(names)} as it is"

    def _narrow(self, read: Read, known: Known, why: str) -> None:
        if self.known[read] and not known:
            read.why_unlinked = why
        self.known[read] = known

    def _spread(self) -> None:
        self.known = {read: links.spread(read, known, self.equalities) for read, known in self.known.items()}

    def _steady(self, *terms: Term) -> None:
        self.walk.require_steady(*values_in(*terms))


def _without(known: Known, values: set[Facts]) -> Known:
    return {term: link for term, link in known.items() if values.isdisjoint(values_in(term))}


def _equalities(conditions: list[Term]) -> Equalities:
    equal = [term for term in conditions if isinstance(term, exp.EQ | exp.NullSafeEQ)]
    return [(term.left, term.right) for term in equal if values_in(term.left) and values_in(term.right)]


def _coalesce(*terms: Term) -> Term:
    return exp.Anonymous(this="coalesce", expressions=list(terms))
