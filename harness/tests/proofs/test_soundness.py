"""Each `on` that the prover gives for a generated query is held against the definition of soundness, on DuckDB."""

import itertools
import os
import random
from collections import Counter

import duckdb
import pytest

from support.queries import CALL, COLUMNS, NAMES, TABLES, generate, some_rows
from support.seed import SEED
from tidemark._prove import links, queries, selects
from tidemark._prove.proof import Query, prove
from tidemark._prove.queries import Call, Input

QUERIES = int(os.environ.get("TIDEMARK_QUERIES", "60"))
# The prover picks few of its links. With no key in any input, and every column in the model's, it shows them all.
INPUTS = {name: Input(name, name, list(COLUMNS), []) for name in TABLES}


def with_calls(sql, spell):
    numbers = itertools.count()
    return CALL.sub(lambda call: spell(next(numbers), call[1]), sql)


def claims(sql):
    """The number of each call, with scopes that are proved for it and whether it can be cut down to them."""
    calls = [Call("follow", table) for table in CALL.findall(sql)]
    plain = with_calls(sql, lambda number, _: f'"_tidemark follow {number}"')
    whole = prove(Query(plain, "duckdb", calls, INPUTS, key=NAMES))
    assert whole["whole"] is None, f"{whole['whole']}: {sql}"
    for number, call in enumerate(whole["calls"]):
        assert call["scopes"] or call["reason"]
        if call["scopes"]:
            yield number, [{name: on["sql"] for name, on in scope.items()} for scope in call["scopes"]], call["cuts"]


class Trial:
    """One query on one set of rows."""

    def __init__(self, database, query, chance):
        self.database, self.query, self.chance = database, query, chance
        for table in TABLES:
            rows = [", ".join("null" if value is None else repr(value) for value in row) for row in some_rows(chance)]
            database.execute(f"create or replace table {table} ({', '.join(map(' '.join, COLUMNS.items()))})")
            if rows:
                database.execute(f"insert into {table} values ({'), ('.join(rows)})")
        self.whole = self.rows()

    def rows(self, call=None, ids=()):
        """The query's rows, with one call cut down to these keys."""
        cut = f"where id in ({', '.join(map(str, [*ids, -1]))})"
        sql = with_calls(self.query.sql, lambda number, table: f"(select * from {table} {cut * (number == call)})")
        return self.database.execute(sql).fetchall()

    def in_input(self, call, scope):
        table = CALL.findall(self.query.sql)[call]
        found = self.database.execute(f"select id, {', '.join(scope.values())} from {table}").fetchall()
        return {row[0]: row[1:] for row in found}

    def of_row(self, row, scope):
        return tuple(row[list(self.query.columns).index(name)] for name in scope)

    def is_sound(self, call, scope):
        given = self.in_input(call, scope)
        values = sorted({*given.values(), *(self.of_row(row, scope) for row in self.whole)}, key=repr)
        chosen = {value for value in values if self.chance.random() < 0.5}
        cut = self.rows(call, [key for key, value in given.items() if value in chosen])
        return self._same(cut, lambda row: self.of_row(row, scope) in chosen)

    def stays_outside(self, call, scopes):
        """Rows outside the scopes of the input's rows that go are as they were."""
        given = [self.in_input(call, scope) for scope in scopes]
        gone = {key for key in given[0] if self.chance.random() < 0.3}
        reached = [(scope, {values[key] for key in gone}) for scope, values in zip(scopes, given, strict=True)]
        cut = self.rows(call, given[0].keys() - gone)
        return self._same(cut, lambda row: all(self.of_row(row, scope) not in values for scope, values in reached))

    def _same(self, rows, is_compared):
        return Counter(filter(is_compared, rows)) == Counter(filter(is_compared, self.whole))


def false_proofs(seeds, tally=None):
    tally = Counter() if tally is None else tally
    # Unoptimised, since DuckDB's own pushing down of filters is what is in question.
    with duckdb.connect(config={"threads": 1}) as database:
        database.execute("pragma disable_optimizer")
        for seed in seeds:
            query, chance = generate(seed), random.Random(seed)
            proved = list(claims(query.sql))
            tally.update(queries=1, calls=len(CALL.findall(query.sql)), proved=len(proved))
            try:
                for _ in range(3 if proved else 0):
                    trial = Trial(database, query, chance)
                    tally.update(trials=1, with_rows=bool(trial.whole))
                    for call, scopes, cuts in proved:
                        # All the links at once, and one alone, which reaches more rows.
                        some = [dict([chance.choice(list(scope.items()))]) for scope in scopes]
                        is_sound = not cuts or (trial.is_sound(call, scopes[0]) and trial.is_sound(call, some[0]))
                        if not (is_sound and trial.stays_outside(call, scopes)):
                            yield f"seed {seed}: call {call} by {scopes} in {query.sql}"
            except (duckdb.BinderException, duckdb.NotImplementedException):
                tally.update(refused_by_duckdb=1)


def test_every_proved_on_is_sound():
    tally = Counter()
    assert list(false_proofs((f"{SEED}/{number}" for number in range(QUERIES)), tally)) == []
    print(dict(tally))
    assert tally["calls"] / 20 < tally["proved"] < tally["calls"] * 3 / 4
    assert tally["with_rows"] > tally["trials"] / 4
    assert tally["refused_by_duckdb"] < QUERIES / 10


def unchanged_by_padding(self, read, values, matches, join):
    return links.spread(read, self.known[read], matches)


FAULTS = {
    "padding keeps links": (selects.Select, "_padded", unchanged_by_padding),
    "groups and windows keep links": (selects.Select, "_keep", lambda *_: None),
    "a limit keeps links": (queries.Walk, "_unlink", lambda *_: None),
    "any comparison is an equality": (
        selects,
        "_equalities",
        lambda terms: [(term.this, term.expression) for term in terms if term.key in ("eq", "lte", "neq")],
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_noticed(fault, monkeypatch):
    def misleads(seed):
        with monkeypatch.context() as patch:
            sound = list(claims(generate(seed).sql))
            patch.setattr(*FAULTS[fault])
            return list(claims(generate(seed).sql)) != sound and any(false_proofs([seed]))

    assert any(map(misleads, range(300)))
