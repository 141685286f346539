"""Derived streams over orders and customers, each compared with its whole query."""

import re

from support.scenarios import attempt, prove
from support.sources import Log

ORDERS = {"seq": "bigint", "id": "integer", "deleted": "boolean", "customer": "integer", "amount": "integer"}
CUSTOMERS = {"seq": "bigint", "id": "integer", "deleted": "boolean", "region": "varchar"}
# Each is a key and a query, in which <stream on> or <stream> is a followed stream.
MODELS = {
    "joined": (
        "id",
        """select o.id, o.customer, o.amount, c.region
        from <orders 'id'> as o left join <customers {'customer': 'id'}> as c on o.customer = c.id""",
    ),
    "matched": (
        "id",
        """select o.id, c.id as buyer, c.region
        from <orders 'id'> as o inner join <customers {'buyer': 'id'}> as c on o.customer = c.id""",
    ),
    "totals": (
        "area",
        """select coalesce(region, '') as area, region, cast(sum(amount) as bigint) as revenue
        from <joined 'region'> as j group by region""",
    ),
    "ranked": (
        "id",
        """select id, customer, rank() over (partition by customer order by amount desc) as place
        from <orders 'customer'> as o""",
    ),
    "paired": (
        "id",
        """select o.id, o.id - 1 as previous, o.amount - p.amount as rise
        from <orders 'id'> as o left join <orders {'previous': 'id'}> as p on o.id - 1 = p.id""",
    ),
}
FOLLOWED = re.compile(r"<(\w+)(?: ([^>]+))?>")
PLAIN = re.compile(r"\[\[(\w+)]]")  # A source that `Mart.table` has made.


class Mart:
    def __init__(self, project, name, *models):
        self.project, self.name, self.queries = project, name, {}
        settings = {"cursor": "seq", "deleted": "deleted"}
        self.orders = Log(project, f"{name}_orders", settings, ORDERS)
        self.customers = Log(project, f"{name}_customers", settings, CUSTOMERS)
        self.orders.add((1, 1, False, 1, 10), (2, 2, False, 2, 5), (3, 3, False, 1, 7), (4, 4, False, 9, 1))
        self.customers.add((1, 1, False, "north"), (2, 2, False, "south"))
        for model in models:
            self.derive(model, *MODELS[model])

    def derive(self, model, key, query, **settings):
        self.queries[model] = query
        followed = FOLLOWED.sub(
            lambda call: f"{{{{ tidemark.follow(ref('{self.name}_{call[1]}'), on={call[2] or 'none'}) }}}}",
            PLAIN.sub(rf"{{{{ source('{self.name}_\1', '{self.name}_\1') }}}}", query),
        )
        self.project.stream(f"{self.name}_{model}", followed, {"mode": "derived"} | settings, key)

    def table(self, name, rows):
        name = f"{self.name}_{name}"
        self.project.sql(f"create table raw.{name} as {rows}")
        self.project.write(
            f"models/{name}.yml", {"sources": [{"name": name, "schema": "raw", "tables": [{"name": name}]}]}
        )
        return f"raw.{name}"

    def prove(self):
        return (yield prove(self, selector=f"{self.name}_*"))

    def rows(self, model):
        rows = self.project.records(f"select * from analytics.{self.name}_{model}")
        return sorted((tuple(row[name] for name in row if not name.startswith("_tidemark_")) for row in rows), key=repr)

    def ledger(self, model):
        return self.project.ledger(f"{self.name}_{model}")

    def attempt(self, *flags):
        return (yield attempt(self, *flags, command="build", selector=f"{self.name}_*"))

    def build(self, *flags):
        done = yield from self.attempt(*flags)
        assert not done.failures(), done.failures()
        for model, query in self.queries.items():
            live = rf"(select * from analytics.{self.name}_\1)"
            whole = FOLLOWED.sub(live, PLAIN.sub(rf"raw.{self.name}_\1", query))
            assert self.rows(model) == sorted(self.project.sql(whole), key=repr), model
        return done

    def ways(self, done):
        """By model, the end of its result line, which says which way the run went."""
        return {model: done.message(f"{self.name}_{model}").partition("; ")[2] for model in self.queries}

    def reconcile(self, model):
        return self.project.call("_reconciliation_report", name=f"{self.name}_{model}")
