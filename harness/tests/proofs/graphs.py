"""Generated graphs of derived streams, and the inputs that they share. Every stream has `id`, `grp` and `amount`."""

import json
from dataclasses import dataclass

from support.marts import FOLLOWED
from support.sources import Log

# In each, <a on> and <b on> follow two streams, which may be the same.
SHAPES = {
    "filter": "select id, grp, amount from <a 'id'> as a where amount % 3 <> 0",
    "left join": """select a.id, b.grp, a.amount + coalesce(b.amount, 0) as amount, a.grp as link
        from <a 'id'> as a left join <b {'link': 'id'}> as b on a.grp = b.id""",
    "inner join": """select a.id, b.grp, a.amount + b.amount as amount, b.id as link
        from <a 'id'> as a inner join <b {'link': 'id'}> as b on a.grp = b.id""",
    "full join": """select coalesce(a.id, b.id) as id, coalesce(a.grp, b.grp) as grp,
            coalesce(a.amount, 0) - coalesce(b.amount, 0) as amount
        from <a 'id'> as a full outer join <b 'id'> as b on a.id = b.id""",
    "anti join": """select id, grp, amount from <a 'id'> as a
        where not exists (select 1 from <b {'grp': 'id'}> as b where b.id = a.grp)""",
    "self join": """select a.id, a.grp, a.amount - coalesce(b.amount, 0) as amount, a.id - 1 as previous
        from <a 'id'> as a left join <a {'previous': 'id'}> as b on a.id - 1 = b.id""",
    "sum": """select coalesce(grp, 0) as id, grp, cast(sum(amount) as integer) as amount
        from <a 'grp'> as a group by grp""",
    "sum over a join": """select coalesce(a.grp, 0) as id, a.grp,
            cast(sum(a.amount + coalesce(b.amount, 1)) as integer) as amount
        from <a 'grp'> as a left join <b {'grp': 'id'}> as b on a.grp = b.id group by a.grp""",
    "rank": """select id, grp, cast(rank() over (partition by grp order by amount desc) as integer) as amount
        from <a 'grp'> as a""",
}
KEYS, GROUPS = range(1, 8), (1, 2, 3, None)
ROW = {"seq": "bigint", "id": "integer", "deleted": "boolean", "grp": "integer", "amount": "integer"}
VERSIONED = {"cursor": "seq", "version": "version", "deleted": "deleted"}


@dataclass
class Node:
    name: str
    whole_query: str


def new_graph(project, dice, name, inputs):
    """One to three derived streams. Each after the first follows the one before, and maybe any other."""
    nodes = []
    for number in range(dice.choice([1, 2, 2, 3])):
        other = dice.choice([stream.name for stream in [*inputs, *nodes]])
        followed = [(nodes[-1] if nodes else dice.choice(inputs)).name, other]
        shape = dice.choice(list(SHAPES.values()))
        if "<b" in shape:
            dice.shuffle(followed)
        query = shape.replace("<a ", f"<{followed[0]} ").replace("<b ", f"<{followed[1]} ")
        model = FOLLOWED.sub(r"{{ tidemark.follow(ref('\1'), on=\2) }}", query)
        project.stream(f"{name}_{number}", model, {"mode": "derived"})
        live = r"(select * from analytics.\1)"
        nodes.append(Node(f"{name}_{number}", FOLLOWED.sub(live, query)))
    return nodes


class Inputs:
    """A log, a partitioned log with truncates, and scoped extracts; and what can happen to them."""

    def __init__(self, project, dice):
        self.project, self.dice, self.seq = project, dice, 100
        columns = ROW | {"version": "integer"}
        self.log = Log(project, "log", VERSIONED, columns)
        self.topic = Log(
            project,
            "topic",
            VERSIONED | {"partition": "part", "truncates": "truncated"},
            columns | {"part": "integer", "truncated": "boolean"},
        )
        gates = dict.fromkeys(["min_row_ratio", "max_delete_ratio"], False)
        settings = {"mode": "extracts", "cursor": "seq", "scope": "grp", "deleted": "deleted", "gates": gates}
        self.extracts = Log(project, "extracts", settings, ROW)
        self.streams = [self.log, self.topic, self.extracts]

    def _change(self, id, deleted=None, late=None):
        """A late change is older than the first load."""
        dice = self.dice
        self.seq += 1
        deleted, late = (dice.random() < 0.25 if given is None else given for given in (deleted, late))
        version = -self.seq if late else self.seq
        return (self.seq, id, deleted, dice.choice(GROUPS), dice.randint(1, 9), version)

    def _add_extract(self, keys, groups):
        self.seq += 1
        dice = self.dice
        self.extracts.add(*((self.seq, id, False, dice.choice(groups), dice.randint(1, 9)) for id in keys))

    def load(self):
        self.log.add(*(self._change(id, deleted=False, late=False) for id in KEYS[:5]))
        self.topic.add(*((*self._change(id, deleted=False, late=False), id % 2, False) for id in KEYS[:5]))
        self._add_extract(KEYS[:5], GROUPS)

    def change_log(self):
        self.log.add(*map(self._change, self.dice.choices(KEYS, k=self.dice.randint(1, 4))))

    def change_topic(self):
        keys = self.dice.choices(KEYS, k=self.dice.randint(1, 4))
        self.topic.add(*((*self._change(id), self.dice.randint(0, 2), False) for id in keys))

    def change_extracts(self):
        self._add_extract(self.dice.sample(KEYS, 2), [self.dice.choice(GROUPS)])

    def delete_and_come_late(self):
        stored = [id for (id,) in self.project.sql(f"select id from {self.log.states} order by id")]
        deleted, late = self.dice.sample(stored if len(stored) > 1 else KEYS, 2)
        self.log.add(self._change(deleted, deleted=True, late=False), self._change(late, late=True))

    def truncate(self):
        self.topic.add((*self._change(None, deleted=False, late=False), self.dice.randint(0, 2), True))
        self.change_topic()

    def retract(self):
        standing = []
        for stream in self.streams:
            ledger = stream.ledger()
            retracted = {row["refers_to"] for row in ledger if row["outcome"] == "retracted"}
            published = [row for row in ledger if row["outcome"] == "published" and row["rows_applied"]]
            standing += [(stream, row["batch"]) for row in published if row["batch"] not in retracted]
        stream, batch = self.dice.choice(standing)
        if stream.call("retract", batch=batch)["held"]:
            stream.call("resolve", decision=self.dice.choice(["accept", "reject"]))

    def resync(self):
        stream = self.dice.choice([self.log, self.topic])
        self.seq += 1
        extract = f"{stream.source}_{self.seq}"
        self.project.sql(
            f"create table {extract} as select id, grp, amount + 1 as amount, version from {stream.table} "
            f"where id % 3 <> {self.dice.randint(0, 2)}"
        )
        # A partition that is named before it has a row would seem to have lost those below its first.
        partitions = [part for (part,) in self.project.sql(f"select distinct part from {self.topic.source} order by 1")]
        position = self.seq if stream is self.log else json.dumps(dict.fromkeys(partitions, self.seq))
        stream.call("resync", relation=extract, position=position)

    def backfill(self):
        _, id, _, _, amount, version = self._change(self.dice.randint(5, 9), late=True)
        archive = f"{self.log.source}_{self.seq}"
        self.project.sql(
            f"create table {archive} as select {id} as id, 1 as grp, {amount} as amount, {version} as version"
        )
        self.log.call("backfill", relation=archive, id=self.seq)
