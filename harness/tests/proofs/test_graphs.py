"""Generated graphs of derived streams, each equal to its whole query whatever happens to its inputs."""

import os
import random

import pytest

from support import scenarios
from support.marts import MODELS, Mart
from support.sources import SIGNED

pytestmark = pytest.mark.slow

GRAPHS = int(os.environ.get("TIDEMARK_GRAPHS", 3))
SEED = os.environ.get("TIDEMARK_SEED", "0")
TOGETHER, STEPS = 10, 5
REGIONS = ("north", "south", "west", None)


class Story:
    def __init__(self, project, name, seed):
        self.dice = dice = random.Random(seed)
        models = set(dice.sample(list(MODELS), 2))
        self.mart = Mart(project, name, *sorted(models | ({"joined"} if "totals" in models else set())))
        self.seq, self.backfills = 10, 0
        if dice.random() < 0.5:
            self.mart.customers.drop("true")
            self.mart.customers.settings = {
                "mode": "extracts",
                "cursor": "seq",
                "scope": "region",
                "deleted": "deleted",
            }
            off = ["min_row_ratio", "max_delete_ratio"]
            self.mart.customers.settings["gates"] = dict.fromkeys(off, False)
            self.mart.customers.define()

    def position(self):
        self.seq += 1
        return self.seq

    def change_orders(self):
        dice = self.dice
        self.mart.orders.add(
            *(
                (
                    self.position(),
                    dice.randint(1, 6),
                    dice.random() < 0.3,
                    dice.choice([1, 2, 3, None]),
                    dice.randint(1, 9),
                )
                for _ in range(dice.randint(1, 4))
            )
        )

    def change_customers(self):
        dice, seq, region = self.dice, self.position(), self.dice.choice(REGIONS)
        self.mart.customers.add(*((seq, key, dice.random() < 0.2, region) for key in dice.sample([1, 2, 3, 9], 2)))

    def retract(self):
        stream = self.dice.choice([self.mart.orders, self.mart.customers])
        ledger = stream.ledger()
        retracted = {row["refers_to"] for row in ledger if row["outcome"] == "retracted"}
        standing = [row["batch"] for row in ledger if row["outcome"] == "published" and row["batch"] not in retracted]
        if standing and stream.call("retract", batch=self.dice.choice(standing))["held"]:
            stream.call("resolve", decision=self.dice.choice(["accept", "reject"]))

    def resync(self):
        orders, kept = self.mart.orders, self.dice.randint(0, 1)
        orders.project.sql(
            f"drop table if exists {orders.source}_extract; create table {orders.source}_extract as "
            f"select id, customer, amount + 1 as amount from {orders.table} "
            f"where not _tidemark_deleted and id % 2 = {kept}"
        )
        orders.call("resync", relation=f"{orders.source}_extract", position=self.position())

    def backfill(self):
        orders = self.mart.orders
        self.backfills += 1
        orders.project.sql(
            f"drop table if exists {orders.source}_late; create table {orders.source}_late as "
            f"select -{self.backfills} as seq, {self.dice.randint(5, 8)} as id, 1 as customer, 50 as amount"
        )
        orders.project.call(
            "backfill", stream=orders.name, relation=f"{orders.source}_late", id=self.backfills, **SIGNED
        )

    def play(self):
        yield from self.mart.build()
        changes = [self.change_orders, self.change_customers]
        for step in range(STEPS):
            for happen in self.dice.sample([*changes * 3, self.retract, self.retract, self.resync, self.backfill], 2):
                happen()
            if step < STEPS - 1 and self.dice.random() < 0.25:
                inputs = f"{self.mart.orders.name} {self.mart.customers.name}"
                yield scenarios.Step(("build",), inputs)
            else:
                yield from self.mart.build()
        assert [model for model in self.mart.queries if not self.mart.reconcile(model)["ok"]] == []


@pytest.mark.parametrize("first", range(0, GRAPHS, TOGETHER))
def test_each_derived_stream_equals_its_whole_query(new_project, engine_name, first):
    def story(seed):
        def play(project, name):
            yield from Story(project, name, seed).play()

        play.__name__ = seed
        return play

    seeds = [f"{SEED}/{engine_name}/{number}" for number in range(first, min(first + TOGETHER, GRAPHS))]
    outcomes = scenarios.play(new_project(engine_name), list(map(story, seeds)))
    assert {seed: repr(error) for seed, error in outcomes.items() if error} == {}
