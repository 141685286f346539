"""Histories: a stream's settings, and what then happens to it. Each step names a method of the rules."""

import random
from contextlib import suppress
from dataclasses import dataclass

from proofs.rules import UNSENT, Refused, Row
from proofs.rules_of_changes import Changes
from proofs.rules_of_extracts import Extracts
from proofs.rules_of_partitions import Partitions
from proofs.rules_of_scopes import Scopes
from proofs.rules_of_truncates import TruncatedChanges, TruncatedPartitions

LOGS = ("log", "bounded_log")
COPIES = ("listed_copies", "numbered_copies", "overwritten_copy")
# In the last, the partition is part of the key. The rules spell such a key with its partition in front.
PARTITIONED = ("topic", "bounded_topic", "sites")
PARTIAL_COPIES = (*COPIES, "listed_parts")
SOURCE_STEPS = ("add", "copy", "remove", "recolour", "declare")
COLOURS = ("red", "blue", None)


@dataclass
class History:
    """Each row in `steps` stands for `width` keys, so that a few rows can trip the gates that need ten."""

    model: str
    settings: dict
    steps: list
    width: int = 1
    snapshot_every: int = 1

    @property
    def is_log(self):
        return self.model in LOGS + PARTITIONED

    @property
    def is_bounded(self):
        return self.model.startswith("bounded")

    @property
    def is_listed(self):
        return self.model.startswith("listed")

    def all_settings(self):
        fixed = {"deleted": "deleted"} if self.is_log else {"mode": "extracts"}
        fixed |= {"partition": "part"} if self.model in PARTITIONED else {}
        cursor = {} if self.model == "overwritten_copy" else {"cursor": "seq"}
        return fixed | cursor | {"checks": {"not_negative": "amount >= 0"}} | self.settings

    def rules(self):
        settings = self.all_settings()
        if not self.is_log:
            return (Scopes if "scope" in settings else Extracts)(settings, self.is_listed)
        if "truncates" in settings:
            kind = TruncatedPartitions if "partition" in settings else TruncatedChanges
            return kind(settings, ends_at_partition=self.model == "sites")
        return (Partitions if "partition" in settings else Changes)(settings)

    def arguments(self, step):
        return [self._widened(argument) if isinstance(argument, list) else argument for argument in step[1:]]

    def follow(self, rules, step):
        getattr(rules, step[0])(*self.arguments(step))

    def has_verdict(self, verdict):
        rules = self.rules()
        for step in self.steps:
            with suppress(Refused):
                self.follow(rules, step)
        return any(batch.verdicts[verdict] for batch in rules.ledger)

    def _widened(self, rows):
        suffixes = range(self.width) if self.width > 1 else [""]
        return [Row(seq, key and f"{key}{suffix}", *rest) for seq, key, *rest in rows for suffix in suffixes]

    def __str__(self):
        steps = "".join(f"    {step!r},\n" for step in self.steps)
        kind = type(self).__name__
        return f"{kind}({self.model!r}, {self.settings!r}, [\n{steps}], {self.width}, {self.snapshot_every})"


class _Author:
    """Writes a history while following it in the rules, so that most steps make sense where they stand."""

    kind, widths = History, (1, 5, 10)

    def __init__(self, dice, model):
        self.dice = dice
        width, snapshot_every = self.pick(*self.widths), self.pick(1, 2, 3)
        self.history = self.kind(model, {}, [], width, snapshot_every)
        self.history.settings = self.settings = {name: value for name, value in self.choices() if value is not None}
        self.rules = self.history.rules()

    def pick(self, *choices):
        return self.dice.choice(choices)

    def one_in(self, times):
        return self.pick(*range(times)) == times - 1

    def some(self, make, *counts):
        return [make() for _ in range(self.pick(*counts))]

    def do(self, *step):
        self.history.steps.append(step)
        with suppress(Refused):
            self.history.follow(self.rules, step)

    def write(self):
        self.deliver()
        self.do("run")
        for _ in range(self.pick(4, 5, 6)):
            if self.rules.hold and not self.one_in(3):
                self.pick(self.decide, self.decide, self.decide, self.run_again)()
            else:
                self.pick(*[self.consume] * 5, self.retract, self.retract, self.refresh, self.refresh, *self.repairs)()
        return self.history

    def consume(self):
        self.deliver()
        if self.one_in(6):
            self.disturb()
        self.do("interrupted_run" if self.one_in(8) else "run")

    def run_again(self):
        if self.one_in(2):
            self.disturb()
        self.do("run")

    def refresh(self):
        self.some(lambda: self.pick(self.disturb, self.disturb, self.deliver)(), 0, 1, 1, 2)
        self.do("full_refresh")

    def decide(self):
        restated = [("partial",), ("partial",), ("accept", True)] if self.rules.hold.reason == "restated" else []
        self.do("resolve", *self.pick(("accept",), ("accept",), ("accept",), ("reject",), ("wait",), *restated))

    def retract(self):
        batches = self.rules.retractable() or [1]
        self.do("retract", self.pick(batches[-1], *batches))

    def recolour(self):
        if rows := [row for row in self.rules.source if row.id]:
            row = self.pick(*rows[::-1])
            self.do("recolour", row.seq, row.id[0], self.pick("green", *COLOURS))

    def amount(self):
        return self.pick(*[1] * 8, 2, None, None, -1)


class LogAuthor(_Author):
    def __init__(self, dice, model):
        super().__init__(dice, model)
        self.repairs = (self.resync, self.backfill)
        self.sent, self.top = [], 0

    @property
    def log(self):
        """The rules of the log that is being written to."""
        return self.rules

    def write(self):
        if self.history.is_bounded:
            self.declare_start()
        return super().write()

    def declare_start(self):
        self.do("declare", 1, None)

    def choices(self):
        unavailable = self.pick(None, None, UNSENT)
        gates = {"max_delete_ratio": True} | ({} if unavailable else {"max_reversal_ratio": True})
        yield "version", self.pick("version", "version", None)
        yield "valid_from", self.pick(None, "day")
        yield "lookback", self.pick(None, None, 0, 3)
        yield "batch_size", self.pick(None, None, 2 * self.history.width)
        yield "contiguous", self.pick(None, None, None, True)
        yield "unavailable", unavailable
        yield "gates", self.pick(None, gates)

    def change(self, seq, key=None, is_whole=False):
        if self.sent and not key and self.one_in(5):
            return (seq, *self.pick(*self.sent)[1:])
        newest = 2 + len(self.sent) // 2
        version = self.pick(*[newest, newest + 1] * 4, *range(1, newest), None) if "version" in self.settings else None
        deleted = not is_whole and self.pick(False, False, None, True)
        unsent = [UNSENT] * 2 if "unavailable" in self.settings and not is_whole else []
        day = self.pick(*[1, 2, 3, 4] * 3, None) if "valid_from" in self.settings else None
        key = key or self.pick(*"abc" * 6, None)
        return (seq, key, version, deleted, self.pick(*COLOURS, *unsent), self.amount(), day)

    def position(self):
        if self.top and self.one_in(6):
            return max(1, self.top - self.pick(1, 2, 3, 4))
        self.top = max(1, self.top + self.pick(1, 1, 1, 1, 1, 0, 0, 2))
        return self.top

    def deliver(self):
        rows = self.some(lambda: self.change(self.position()), 3, 2, 4, 5, 1)
        self.sent += rows
        self.do("add", rows)
        if self.history.is_bounded and self.one_in(2):
            self.do("declare", self.log.retained_from, self.pick(None, self.top, self.top - 1, self.top + 1))

    def disturb(self):
        position = self.pick(*range(1, self.top + 2))
        kind = self.pick("recolour", "remove", "purge")
        if kind == "recolour":
            self.recolour()
            return
        self.do("remove", 0 if kind == "purge" else position, position)
        if kind == "purge" and self.history.is_bounded:
            self.do("declare", position + 1, self.log.complete_to)

    def resync_position(self):
        position = max(1, self.top + self.pick(0, 1, -1, -3))
        if self.one_in(2):  # The source was restored, and will use its positions again.
            self.do("remove", position + 1, self.top)
            self.top = position
        self.top = max(self.top, position)
        return position

    def resync(self):
        position = self.resync_position()
        rows = [self.change(None, key, is_whole=True) for key in "abc" if not self.one_in(3)]
        self.do("resync", position, rows)

    def backfill(self):
        rows = self.some(lambda: self.change(self.pick(*range(self.top + 1))), 2, 1, 3)
        self.sent += rows
        self.do("backfill", rows)


class CopyAuthor(_Author):
    def __init__(self, dice, model):
        super().__init__(dice, model)
        self.repairs = (self.resync,)
        self.copies, self.day = [], 0

    def choices(self):
        yield "published_at", self.pick(None, "day")
        yield "gates", self.pick(None, None, {"min_row_ratio": False})

    def content(self):
        """Mostly the last copy with a few changes; at times an earlier one, as from a restored backup."""
        states = dict(self.pick(*self.copies[-1:] * 2, *self.copies)) if self.copies else {}
        for key in self.some(lambda: self.pick(*"abcd"), 1, 2, 0, 3) if states else "abc":
            states[key] = (self.pick(*COLOURS), self.amount())
        for key in self.some(lambda: self.pick(*"abcd"), 0, 0, 0, 1, 1, 3, 6):
            states.pop(key, None)
        self.copies.append(states)
        self.day += self.pick(1, 1, 1, 1, 0, 100)
        day = self.day - self.pick(0, 0, 0, 0, 2) if "published_at" in self.settings else None
        return [(None, key, None, None, *state, day) for key, state in states.items()]

    def deliver(self):
        for _ in range(self.pick(1, 1, 1, 2)):
            rows = self.content()
            if rows and self.one_in(4):
                _, key, _, _, colour, amount, day = self.pick(*rows)
                rows.append((None, self.pick(key, key, None), None, None, self.pick(colour, "green"), amount, day))
            self.do("copy", len(self.copies), rows, *self.listing() if self.history.is_listed else ())

    def listing(self):
        """The manifest's time, by how much its count of rows is off, and the number of unreadable rows."""
        return (self.day, self.pick(None, None, 0, 0, 0, 0, 1), self.pick(*[0] * 6, 1, 10))

    def disturb(self):
        if self.one_in(4):
            position = self.pick(*range(len(self.copies), -1, -1))
            self.do("remove", position, position)
        else:
            self.recolour()

    def resync(self):
        rows = self.content()
        self.do("resync", max(1, len(self.copies) - self.pick(0, 1, 1, 2)), rows)


def generate(models, count, seed, authors=(LogAuthor, CopyAuthor)):
    """`count` histories, the same for the same seed. `authors` are those of a log and of extracts."""
    dice = random.Random(seed)
    return [authors[model in PARTIAL_COPIES](dice, model).write() for model in dice.choices(models, k=count)]
