"""Sources that break their word. After each run the table is right, or the state says that it is not.

What is right is worked out here from all that the source was ever sent, and not by the rules of a stream.
"""

import os
import random
from contextlib import contextmanager

import pytest

from proofs.bench import shared_bench
from proofs.playing import literals
from proofs.rules import Row
from support.seed import SEED

HISTORIES = int(os.environ.get("TIDEMARK_HISTORIES", 40))
COLUMNS = "seq, id, version, deleted, colour, amount * {} as amount, day, part, wiped"


class Source:
    """`rows` are in it now. `truth` has each key's newest row, with the model's factor then if it has been purged."""

    def __init__(self, dice):
        self.dice, self.rows, self.truth = dice, [], {}
        self.factor, self.comment, self.clock = 1, "", 0

    def tick(self):
        self.clock += 1
        return self.clock

    def expected(self):
        return {
            key: row.amount * (factor or self.factor) for key, (row, factor) in self.truth.items() if not row.deleted
        }

    def purge(self, is_old):
        for key, (row, factor) in self.truth.items():
            self.truth[key] = (row, factor or (self.factor if is_old(row) else None))
        self.rows = [row for row in self.rows if not is_old(row)]

    def edit_a_comment(self):
        self.comment += "."

    def edit_the_logic(self):
        self.factor += 1


class Log(Source):
    """Its positions skip numbers, as those of a sequence and of Kafka do."""

    harmless = ("deliver", "purge_the_oldest", "compact", "edit_a_comment")
    faults = ("commit_late", "commit_late", "reuse_positions", "change_in_place", "delete", "edit_the_logic")

    def __init__(self, dice):
        super().__init__(dice)
        self.model, self.is_polled = dice.choice(["log", "topic"]), dice.random() < 0.4
        self.part, self.top = (0 if self.model == "topic" else None), 0
        chosen = {"version": dice.choice(["version", None]), "lookback": dice.choice([None, 0, 4])}
        chosen |= {"partition": self.part is not None and "part", "batch_size": dice.choice([None, None, 2])}
        self.settings = {"cursor": "seq", "deleted": "deleted", "gates": {"gap": False}}
        self.settings |= {name: value for name, value in chosen.items() if value is not None and value is not False}

    def send(self, seq, key):
        now, is_deleted = self.tick(), not self.is_polled and self.dice.random() < 0.15
        row = Row(seq, key, now, is_deleted, None, now, part=self.part)
        self.rows = [other for other in self.rows if not (self.is_polled and other.id == key)] + [row]
        self.truth[key] = (row, None)

    def deliver(self):
        for _ in range(self.dice.randint(2, 4)):
            self.top += self.dice.randint(2, 4)
            self.send(self.top, self.dice.choice("abcdefgh"))

    def purge_the_oldest(self):
        line = self.dice.choice(self.rows).seq
        self.purge(lambda row: row.seq < line)

    def compact(self):
        self.rows = [row for row in self.rows if self.truth[row.id][0] == row or self.truth[row.id][0].deleted]

    def commit_late(self):
        """A row's lock keeps the changes of one key in order."""
        seq = self.top - self.dice.randint(0, 7)
        keys = [key for key in "abcdefghij" if key not in self.truth or self.truth[key][0].seq < seq]
        if keys and all(row.seq != seq or seq == self.top for row in self.rows):
            self.send(seq, self.dice.choice(keys))

    def reuse_positions(self):
        for seq in sorted({row.seq for row in self.rows})[:-1][:3]:
            self.send(seq, self.dice.choice("abcdefgh"))

    def some_live_row(self):
        """Not the oldest, whose loss nothing can tell from a purge."""
        oldest = min(row.seq for row in self.rows)
        rows = [row for row in self.rows if self.truth[row.id][0] == row and not row.deleted and row.seq > oldest]
        return self.dice.choice(rows) if rows else None

    def change_in_place(self):
        if row := self.some_live_row():
            changed = self.rows[self.rows.index(row)] = row._replace(amount=self.tick())
            self.truth[row.id] = (changed, None)

    def delete(self):
        if self.is_polled and (row := self.some_live_row()):
            self.rows.remove(row)
            self.truth[row.id] = (row._replace(deleted=True), None)


class Nights(Source):
    """Extracts of one tenant or of two. The gates are off, since so few rows would often trip them."""

    model = "numbered_copies"
    harmless = ("deliver", "purge_the_oldest", "edit_a_comment")
    faults = ("load_again", "load_again", "complete", "load_late", "edit_the_logic")

    def __init__(self, dice):
        super().__init__(dice)
        self.tenants, self.night = dice.choice([["red"], ["red", "blue"]]), 0
        gates = dict.fromkeys(["min_row_ratio", "max_delete_ratio"], False)
        self.settings = {"mode": "extracts", "cursor": "seq", "gates": gates}
        self.settings |= {"scope": "colour"} if self.tenants[1:] else {}

    def newest(self, tenant):
        return max((row.seq for row, _ in self.truth.values() if row.colour == tenant), default=0)

    def load(self, night, tenant, keys, replaces=True):
        rows = [Row(night, tenant + key, colour=tenant, amount=self.dice.choice([1, self.tick()])) for key in keys]
        if replaces:
            self.rows = [row for row in self.rows if (row.seq, row.colour) != (night, tenant)]
            self.truth = {key: known for key, known in self.truth.items() if known[0].colour != tenant}
        self.rows += rows
        self.truth |= {row.id: (row, None) for row in rows}

    def some_keys(self):
        return self.dice.sample("abcde", self.dice.randint(2, 5))

    def deliver(self):
        self.night += 2
        for tenant in self.dice.sample(self.tenants, self.dice.randint(1, len(self.tenants))):
            self.load(self.night, tenant, self.some_keys())

    def purge_the_oldest(self):
        line = min(filter(None, map(self.newest, self.tenants)))
        self.purge(lambda row: row.seq < line)

    def load_again(self):
        tenant = self.dice.choice(self.tenants)
        self.load(self.newest(tenant) or self.night, tenant, self.some_keys())

    def complete(self):
        tenant = self.dice.choice(self.tenants)
        self.load(self.newest(tenant) or self.night, tenant, [f"new{self.tick()}"], replaces=False)

    def load_late(self):
        tenant = min(self.tenants, key=self.newest)
        self.load(max(self.newest(tenant), self.night - self.dice.randint(0, 1)), tenant, self.some_keys())


@contextmanager
def editing(node):
    """Gives a function that writes a source's logic into the model."""
    code = node.raw_code

    def edit(source):
        node.raw_code = code.replace("select *", f"-- {source.comment}\nselect {COLUMNS.format(source.factor)}")

    try:
        yield edit
    finally:
        node.raw_code = code


def play(bench, kind, seed, is_faulty):
    dice = random.Random(seed)
    source, events = kind(dice), ["deliver", "deliver"]
    events += [dice.choice(source.faults if is_faulty and dice.random() < 0.6 else source.harmless) for _ in range(5)]
    bench.start(source.model, source.settings)
    with editing(bench.node) as edit:
        for played, event in enumerate(events, 1):
            getattr(source, event)()
            edit(source)
            bench.fill("source", literals(source.rows))
            bench.run()
            state = bench.macro("_status_report", name=source.model, downstream=False)["state"]
            table = dict(bench.sql(f"select id, amount from analytics.{source.model}"))
            story = f"{kind.__name__} {seed!r} {source.settings} after {events[:played]}"
            assert table == source.expected() or state != "ok", story
            assert state == "ok" or set(events[:played]) & set(source.faults), story


@pytest.mark.parametrize("histories", [2, pytest.param(HISTORIES // 2, marks=pytest.mark.slow)], ids=["few", "many"])
@pytest.mark.parametrize("kind", [Log, Nights])
def test_the_table_is_right_or_the_state_says_so(new_project, engine_name, kind, histories):
    with shared_bench(new_project, engine_name).opened() as bench:
        for number in range(histories):
            play(bench, kind, f"{SEED}/{engine_name}/{histories}/{number}", is_faulty=number % 4 != 1)
