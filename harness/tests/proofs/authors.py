"""Writers of histories with partitions, truncates and scopes."""

from proofs.histories import COLOURS, LOGS, PARTIAL_COPIES, PARTITIONED, CopyAuthor, LogAuthor, generate
from proofs.rules import Row

PARTS = (0, 1, 2)


class TopicAuthor(LogAuthor):
    """Turns to one partition at a time, and treats it as a log."""

    widths = (1, 1, 5)

    def __init__(self, dice, model):
        self.part, self.tops = 0, {}
        super().__init__(dice, model)
        self.tops = {part: self.pick(0, 0, 5) for part in PARTS}

    @property
    def top(self):
        return self.tops[self.part]

    @top.setter
    def top(self, position):
        self.tops[self.part] = position

    @property
    def log(self):
        return self.rules.alone(self.part)

    def turns(self, parts):
        for self.part in parts:
            yield self.part

    def some_turns(self, *counts):
        return self.turns(self.dice.sample(PARTS, self.pick(*counts)))

    def choices(self):
        """Positions of two partitions have no order, so the rule for a value that was not sent says nothing here."""
        return ((name, value) for name, value in super().choices() if name != "unavailable")

    def do(self, name, *arguments):
        super().do(name, *arguments, *[self.part] * (name in ("remove", "declare")))

    def declare_start(self):
        for _ in self.turns(PARTS):
            super().declare_start()

    def change(self, seq, key=None, is_whole=False):
        has_sites = self.history.model == "sites"
        if not (key or has_sites or "version" in self.settings or self.one_in(3)):
            key = "abc"[self.part]  # Or most rows would be strays.
        row = Row(*super().change(seq, key, is_whole))._replace(part=self.part)
        return tuple(row._replace(id=f"{self.part}{(row.id or 'a')[-1]}") if has_sites else row)

    def deliver(self):
        for _ in self.some_turns(1, 2, 2):
            super().deliver()

    def disturb(self):
        for _ in self.some_turns(1):
            super().disturb()

    def resync(self):
        position = {part: self.resync_position() for part in self.turns(PARTS)}
        keys = [key for key in "abc" if not self.one_in(3)]
        counts = (1, 2) if self.history.model == "sites" else (1,)
        rows = [self.change(None, key, is_whole=True) for key in keys for _ in self.some_turns(*counts)]
        self.do("resync", position, rows)

    def backfill(self):
        for _ in self.some_turns(1):
            super().backfill()


class _Truncating:
    widths, part = (1,), None

    def __init__(self, dice, model):
        super().__init__(dice, model)
        self.sent_truncates = {}

    def choices(self):
        """`partial` is left out with the gate of reversals: the manual does not say what it makes of a truncate."""
        chosen = dict(super().choices()) | {"truncates": "wiped", "unavailable": None}
        chosen |= {"gates": self.pick(None, {"max_delete_ratio": True})}
        return (chosen | ({"version": "version"} if self.history.model in PARTITIONED else {})).items()

    def change(self, seq, key=None, is_whole=False):
        """Only a truncate has no key here."""
        row = Row(*super().change(seq, key, is_whole))
        return tuple(row._replace(id=row.id or "a"))

    def deliver(self):
        super().deliver()
        if self.one_in(2):
            self.do("add", [self.truncate()])
            self.some(super().deliver, 0, 1)

    def truncate(self):
        """Its version is near those of the rows. At times it is one that was sent before."""
        newest = 2 + len(self.sent) // 2
        self.top += 1
        version = self.pick(newest + 1, newest, newest, newest - 1, 2) if "version" in self.settings else None
        day = self.sent_truncates.setdefault(version, self.pick(1, 3, None)) if "valid_from" in self.settings else None
        return tuple(Row(self.top, None, version, day=day, part=self.part, wiped=True))


class TruncatingLogAuthor(_Truncating, LogAuthor):
    pass


class TruncatingTopicAuthor(_Truncating, TopicAuthor):
    pass


class ScopeAuthor(CopyAuthor):
    widths = (1, 1, 5, 10)

    def choices(self):
        yield "scope", "colour"
        yield "published_at", self.pick(None, "day")
        yield "gates", self.pick(None, {"min_row_ratio": False}, {"min_row_ratio": False, "max_delete_ratio": False})

    def content(self):
        """Some colours of the publisher's table. A key may have come from another colour, or gone to one."""
        rows = super().content()
        self.parts = tuple(self.dice.sample(COLOURS, self.pick(1, 2, 2, 3)))
        return [row for row in rows if Row(*row).colour in self.parts]

    def listing(self):
        return (*super().listing(), *[self.parts] * (self.history.model == "listed_parts"))


def _truncating(dice, model):
    return (TruncatingTopicAuthor if model in PARTITIONED else TruncatingLogAuthor)(dice, model)


FEATURES = {
    "partitions": (PARTITIONED, TopicAuthor),
    "truncates": (LOGS + PARTITIONED, _truncating),
    "scopes": (PARTIAL_COPIES, ScopeAuthor),
}


def generate_with(feature, count, seed):
    models, author = FEATURES[feature]
    return generate(models, count, f"{seed}/{feature}", (author, author))
