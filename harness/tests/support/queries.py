"""Generated queries over three tables, with the constructs that make an `on` unsound as well as those that do not.

Every query has one answer: a rank or a limit sorts by all columns. Nothing here knows how the prover reasons.
"""

import itertools
import random
import re
from dataclasses import dataclass

# `id` is the key. The values are few, so that rows meet, and 'a' and 'A', or '1' and '01', tell equalities apart.
COLUMNS = {"id": "integer", "k": "integer", "g": "integer", "s": "text", "d": "date"}
VALUES = {
    "integer": [None, 0, 1, 2, 3],
    "text": [None, "a", "A", "1", "01"],
    "date": [None, "2024-01-01", "2024-01-20", "2024-02-01"],
}
NAMES = [*COLUMNS, "c1", "c2", "c3"]
TABLES = ("ta", "tb", "tc")
CALL = re.compile(r"<(t[abc])>")  # Where a query reads a table.


def some_rows(chance):
    ids = chance.sample(range(7), chance.choice([0, 2, 5, 6, 7, 7, 7, 7, 7, 7]))
    return [(each, *(chance.choice(VALUES[kind]) for kind in list(COLUMNS.values())[1:])) for each in ids]


@dataclass
class Relation:
    sql: str
    columns: dict


def generate(seed, on_duckdb=True):
    return Grammar(random.Random(seed), on_duckdb).whole()


class Grammar:
    def __init__(self, chance, on_duckdb):
        self.chance, self.on_duckdb, self.ctes = chance, on_duckdb, {}
        self.numbers, self.compared = itertools.count(), []

    def one(self, *choices):
        return self.chance.choice(choices)

    def maybe(self, probability):
        return self.chance.random() < probability

    def whole(self):
        body = self.query(self.one(0, 0, 1, 1, 2))
        ctes = ", ".join(f"{name} as ({cte.sql})" for name, cte in self.ctes.items())
        return Relation(f"with {ctes} {body.sql}" if ctes else body.sql, body.columns)

    def query(self, depth):
        if not self.maybe(0.15):
            return self.select(depth)
        left = self.select(depth)
        right = self.select(0, kinds=list(left.columns.values()))
        operator = self.one("union all", "union all", "union", "except", "except all", "intersect")
        return Relation(f"({left.sql}) {operator} ({right.sql})", left.columns)

    def source(self, depth):
        if self.ctes and self.maybe(0.3):
            name = self.one(*self.ctes)
            return Relation(name, self.ctes[name].columns)
        if depth and self.maybe(0.6):
            inner = self.query(depth - 1)
        elif self.maybe(0.15):
            inner = Relation(f"select * from <{self.one(*TABLES)}> as t", COLUMNS)
        else:
            return Relation(f"<{self.one(*TABLES)}>", COLUMNS)
        if self.maybe(0.4):
            return Relation(f"({inner.sql})", inner.columns)
        self.ctes[name := f"cte{next(self.numbers)}"] = inner
        return Relation(name, inner.columns)

    def aliased(self, depth):
        source, alias = self.source(depth), f"r{next(self.numbers)}"
        return f"{source.sql} as {alias}", {f"{alias}.{name}": kind for name, kind in source.columns.items()}

    def tables(self, depth):
        sql, columns = self.aliased(depth)
        for step in range(self.one(0, 0, 1, 1, 1, 2, 2)):
            join = self.one("join", "join", "left join", "left join", "left join", "right join", "full join")
            if join in ("join", "left join") and self.maybe(0.1):
                inner, own = self.correlated(columns)
                alias, value = f"r{next(self.numbers)}", self.value(own, "integer")
                selected = self.one(f"{value} as v", f"max({value}) as v")
                sql += f" {join} lateral (select {selected} from {inner}) as {alias} on true"
                columns = columns | {f"{alias}.v": "integer"}
                continue
            other, own = self.aliased(depth)
            names = [{name.split(".")[1]: kind for name, kind in each.items()} for each in (columns, own)]
            shared = [name for name in names[0] if names[0][name] == names[1].get(name)]
            if step == 0 and shared and self.maybe(0.2):
                # Only this join may follow, or the bare name could mean another table's column too.
                name = self.one(*shared)
                return f"{sql} {join} {other} using ({name})", columns | own | {name: names[0][name]}
            condition = self.match(columns, own) + (f" and {self.test(columns | own)}" if self.maybe(0.3) else "")
            sql, columns = f"{sql} {join} {other} on {condition}", columns | own
            if join == "full join" and (pair := re.fullmatch(r"(\w+\.\w+) = (\w+\.\w+)", condition)):
                columns[f"coalesce({pair[1]}, {pair[2]})"] = columns[pair[1]]
        return sql, columns

    def column(self, columns, kind):
        fitting = [name for name in [*columns, *self.compared * 4] if columns.get(name) == kind]
        return self.one(*fitting) if fitting else f"cast(null as {kind})"

    def value(self, columns, kind):
        own, other = self.column(columns, kind), self.column(columns, kind)
        if self.maybe(0.7):
            return own
        number, text, day = (self.column(columns, each) for each in VALUES)
        return {
            "integer": lambda: self.one(
                f"{own} % 2", f"({own} + {other}) * 2", f"coalesce({own}, 0)", f"coalesce({own}, {other})",
                f"case when {own} is null then 1 else {other} end", f"nullif({own}, 1)", f"length({text})",
                f"cast(extract(month from {day}) as integer)", f"{own} - ({other} - 1)", "1",
            ),
            "text": lambda: self.one(
                f"lower({own})", f"coalesce({own}, 'a')", f"cast({number} as text)", f"{own} || 'x'"
            ),
            "date": lambda: self.one(f"date_trunc('month', {own})::date", f"coalesce({own}, date '2024-01-01')"),
        }[kind]()  # fmt: skip

    def kind(self, columns):
        return self.one(*columns.values(), "integer")

    def match(self, left, right):
        kind = self.kind(right)
        one, other = self.value(left, kind), self.value(right, kind)
        number, text = self.column(left, "integer"), self.column(right, "text")
        # What is compared is selected more often than the rest, as in real queries.
        self.compared += [one, other]
        if self.maybe(0.6):
            return self.one(f"{one} = {other}", f"{other} = {one}")
        return self.one(
            f"{one} is not distinct from {other}",
            f"{one} <= {other}",
            f"{one} <> {other}",
            f"({one} = {other} or {self.test(right)})",
            f"not {one} = {other}",
            f"{one} = {other} is not true",
            f"{number} = cast(nullif(nullif({text}, 'a'), 'A') = '1' as integer)",
            f"cast({number} as text) = {text}",
            f"{self.column(left, 'text')} = {text}{' collate nocase' * self.on_duckdb}",
        )

    def test(self, columns):
        number = self.value(columns, "integer")
        return self.one(
            f"{number} > 0", f"({number}) is null", f"({number}) is not null", f"{number} = 1", f"{number} < 3"
        )

    def correlated(self, outer):
        sql, own = self.aliased(0)
        if self.maybe(0.2):
            other, more = self.aliased(0)
            join = self.one("join", "left join")
            sql, own = f"{sql} {join} {other} on {self.match(own, more)}", own | more
        qualified = {name: kind for name, kind in outer.items() if "." in name}
        return f"{sql} where {self.match(qualified, own) if self.maybe(0.8) else self.test(own)}", own

    def condition(self, columns):
        if self.maybe(0.45):
            return self.one(self.test(columns), self.match(columns, columns))
        inner, own = self.correlated(columns)
        number, value = self.value(columns, "integer"), self.value(own, "integer")
        return self.one(
            f"exists (select 1 from {inner})",
            f"not exists (select 1 from {inner})",
            f"({self.test(columns)} or exists (select 1 from {inner}))",
            f"{number} in (select {value} from {inner})",
            f"{number} not in (select {value} from {inner})",
            f"({number} in (select {value} from {inner})) is null",
            f"{number} >= (select max({value}) from {inner})",
        )

    def window(self, columns):
        keys = ", ".join(self.value(columns, self.kind(columns)) for _ in range(self.one(0, 1, 1, 1, 2)))
        partition, number = f"partition by {keys}" if keys else "", self.column(columns, "integer")
        return self.one(
            f"count(*) over ({partition})",
            f"max({number}) over ({partition})",
            f"rank() over ({partition} order by {number})",
            f"count({number}) over ({partition} order by {number} range between 1 preceding and current row)",
        )

    def select(self, depth, kinds=None):
        tables, columns = self.tables(depth)
        if " join " not in tables and self.maybe(0.5):
            columns = columns | {name.split(".")[1]: kind for name, kind in columns.items()}
        where = " and ".join(self.condition(columns) for _ in range(self.one(0, 0, 0, 1, 1, 2)))
        is_free, kinds = not kinds, kinds or [self.kind(columns) for _ in range(self.one(2, 3, 4, 5))]
        items, rest = [self.value(columns, kind) for kind in kinds], ""
        # Some take the name of a column below, as `sum(amount) as amount` does.
        names = self.chance.sample(NAMES, len(NAMES))
        shape = self.one("plain", "plain", "plain", "group", "group", "window", "scalar") if is_free else "plain"
        if shape == "group":
            number = self.column(columns, "integer")
            keys = [item for item in items[: self.one(0, 1, 2, 2, 3)] if item != "1"]
            kinds = [kinds[items.index(key)] for key in keys] + ["integer"]
            items = [*keys, self.one("count(*)", f"cast(sum({number}) as integer)", f"min({number})")]
            listed, numbered = ", ".join(keys), ", ".join(str(place + 1) for place in range(len(keys)))
            forms = [listed, listed, numbered, numbered, f"rollup ({listed})", f"grouping sets (({listed}), ())"]
            rest = (f" group by {self.one(*forms)}" if keys else "") + " having count(*) < 3" * self.maybe(0.2)
            if keys and self.maybe(0.2):
                items, kinds = [*items, f"max(count(*)) over (partition by {self.one(*keys)})"], [*kinds, "integer"]
        elif shape == "window" and self.on_duckdb and self.maybe(0.4):
            rest = f" qualify {self.window(columns)} = 1"
        elif shape == "window":
            for _ in range(self.one(1, 1, 2)):
                items, kinds = [*items, self.window(columns)], [*kinds, "integer"]
        elif shape == "scalar":
            inner, own = self.correlated(columns)
            value = self.one("count(*)", f"max({self.column(own, 'integer')})")
            items, kinds = [*items, f"(select {value} from {inner})"], [*kinds, "integer"]
        if self.maybe(0.06):
            rest += f" order by {', '.join(str(place + 1) for place in range(len(items)))} limit 2"
        selected = ", ".join(f"{item} as {name}" for item, name in zip(items, names, strict=False))
        sql = f"select {'distinct ' * self.maybe(0.1)}{selected} from {tables}{where and f' where {where}'}{rest}"
        return Relation(sql, dict(zip(names, kinds, strict=False)))
