"""The rules that every stream follows, in Python and with no regard for speed."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import NamedTuple

UNSENT = "?"
# Times are days since an epoch. Batch n is recorded at NOW + n, later than any time in the data.
NOW = 10_000
STORED = ("applied", "corrected", "stale")
QUARANTINED = ("invalid", "conflict")


class Refused(Exception):
    """The step must fail. What was committed before it stays."""


class Row(NamedTuple):
    seq: int | None
    id: str | None
    version: int | None = None
    deleted: bool | None = None
    colour: str | None = None
    amount: int | None = None
    day: int | None = None
    part: int | None = None
    wiped: bool | None = None

    @property
    def place(self):
        """Where it stands in the source. Of two partitions, the lower comes first."""
        return (self.part or 0, self.seq)

    @property
    def is_truncate(self):
        return bool(self.wiped) and self.id is None

    @property
    def state(self):
        return "gone" if self.deleted else (self.colour, self.amount)

    @property
    def is_unsent(self):
        return not self.deleted and self.colour == UNSENT

    @property
    def fails_check(self):
        return not self.deleted and self.amount is not None and self.amount < 0


class Entry(NamedTuple):
    """A row with its verdict, and once it is in the journal, its batch."""

    row: Row
    verdict: str
    valid_from: int | None = None
    batch: int | None = None


@dataclass
class Window:
    """Rows read together. Two with the same `identity` are the same batch again."""

    rows: list
    end: object
    identity: object = None
    gap: bool = False
    time: int | None = None
    published: int | None = None
    expected: int | None = None
    unreadable: int = 0
    # Of a partial extract: the colours that it speaks for, and the keys, each with its colour, that it leaves alone.
    scope: frozenset | None = None
    spared: frozenset = frozenset()
    # Of an extract that is judged behind the checkpoint: its own position.
    at: int | None = None

    @property
    def position(self):
        return self.end if self.at is None else self.at


class Hold(NamedTuple):
    reason: str
    window: Window
    incident: int


@dataclass
class Batch:
    """A row of the ledger, and the stream as it stood after it."""

    number: int
    outcome: str
    start: object
    checkpoint: object
    hold: Hold | None
    journal: list
    window: Window | None
    verdicts: Counter = field(default_factory=Counter)
    is_retracted: bool = False

    @property
    def stands(self):
        return self.outcome not in ("held", "decided", "retracted", "erased", "pruned") and not self.is_retracted

    @property
    def summary(self):
        reason = self.hold.reason if self.outcome == "held" else None
        return (self.number, self.outcome, reason, self.hold is not None, *self.counts)

    @property
    def counts(self):
        """Read, applied, stale, duplicate and quarantined."""
        groups = [("applied", "corrected"), ("stale",), ("duplicate",), (*QUARANTINED, "held")]
        return (self.verdicts.total(), *(sum(self.verdicts[verdict] for verdict in group) for group in groups))


def is_many(rows, live):
    return rows >= 10 or rows > live / 2


class Stream:
    """What change logs and extracts share. Each adds `version`, `judge`, `after_retraction` and its own steps."""

    def __init__(self, settings):
        self.settings = settings
        self.source, self.journal, self.ledger, self.quarantine = [], [], [], []
        self.checkpoint = self.hold = None
        self.is_failing = False
        self.given_up_to = None

    # What readers see.

    def versions(self, journal):
        """Each key's entries from the lowest up. A value that was not sent is that of the version below, if live."""
        by_key, colours = {}, {}
        newest = {(entry.row.id, self.version(entry.row)): entry for entry in journal}
        for entry in sorted(journal, key=lambda entry: (self.version(entry.row), entry.batch)):
            row = entry.row
            if row.deleted and newest[row.id, self.version(row)] is entry:
                colours.pop(row.id, None)
            elif not row.deleted:
                if row.colour != UNSENT:
                    colours[row.id] = row.colour
                if row.id not in colours:
                    continue
                row = row._replace(colour=colours[row.id])
            by_key.setdefault(row.id, []).append(entry._replace(row=row))
        return by_key

    def table(self, journal=None):
        return {key: found[-1] for key, found in self.versions(self.journal if journal is None else journal).items()}

    def live(self):
        return {key: entry.row for key, entry in self.table().items() if not entry.row.deleted}

    def covered(self, window):
        """The live rows that a window speaks for."""
        return self.live()

    def as_of(self, valid_at, batch):
        for entries in self.versions(batch.journal).values():
            valid = [entry for entry in self.believed(entries) if entry.valid_from <= valid_at]
            if valid and not valid[-1].row.deleted:
                yield valid[-1].row

    def believed(self, entries):
        """Those of a key's entries that count in its history, each valid from when it began."""
        return entries

    # Gates.

    def changes(self, judged):
        """The rows that would become their key's state, but for tombstones of keys that are not live."""
        winners = sorted((row for row, verdict, *_ in judged if verdict == "applied"), key=self.version)
        live = self.live()
        return [row for row in {row.id: row for row in winners}.values() if row.id in live or not row.deleted]

    def reversals(self, window, judged):
        """The keys that return to a state which they left in the last 90 days, and when that state began."""
        first_load = next((batch.number for batch in self.ledger if batch.stands and batch.counts[1]), 0)
        versions, found = self.versions(self.journal), {}
        for row in self.may_reverse(window, self.changes(judged)):
            entries = versions.get(row.id, [])
            states = [(entry.row.state, entry.valid_from) for entry in entries]
            successors = [*entries[1:], None]
            if entries and entries[0].batch > first_load:
                states, successors = [("gone", entries[0].valid_from), *states], [entries[0], *successors]
            returns = [(began, left) for (state, began), left in zip(states, successors) if state == row.state]  # noqa: B905
            began, left = returns[-1] if returns else (None, None)
            if left and self.time(self.ledger[left.batch - 1].window, left.batch) >= self.time(window) - 90:
                found[row.id] = began
        return found

    def may_reverse(self, window, changes):
        """An extract that is loaded again may undo what its own earlier load did."""
        table = self.table()
        return [row for row in changes if window.at is None or row.id not in table or table[row.id].row.seq < window.at]

    def is_rollback(self, window, changes):
        """Whether so many reversals are a restore. Of a log, no more is asked."""
        return True

    def shared_gates(self, window, judged, bad, on):
        """Reasons to hold, in order. `bad` counts the rows that are newly quarantined or unreadable."""
        changes, live = self.changes(judged), len(self.covered(window))
        reversals, deletes = len(self.reversals(window, judged)), sum(bool(row.deleted) for row in changes)
        gates = {"max_reversal_ratio": on, "max_delete_ratio": on} | self.settings.get("gates", {})
        if gates.get("max_bad_ratio", True) and bad >= 10 and bad > 0.05 * (len(window.rows) + window.unreadable):
            yield "bad_rows"
        if gates["max_reversal_ratio"] and reversals >= 10 and reversals > 0.6 * len(changes):
            yield from ["restated"] * self.is_rollback(window, changes)
        if gates["max_delete_ratio"] and deletes > 0.25 * live and is_many(deletes, live):
            yield "mass_delete"

    # Writing.

    @property
    def next_batch(self):
        return len(self.ledger) + 1

    @property
    def now(self):
        return NOW + self.next_batch

    def time(self, window, batch=None):
        return NOW + (batch or self.next_batch) if window.time is None else window.time

    def record(self, outcome, window=None, verdicts=()):
        start = self.ledger[-1].checkpoint if self.ledger else None
        state = (start, self.checkpoint, self.hold, list(self.journal))
        self.ledger.append(Batch(self.next_batch, outcome, *state, window, Counter(verdicts)))

    def publish(self, window, judged, outcome=None, moves_on=True):
        stored = [entry for entry in judged if entry.verdict in STORED]
        if stored and self.is_failing:
            raise Refused
        for entry in stored:
            valid_from = self.time(window) if entry.valid_from is None else entry.valid_from
            self.journal.append(entry._replace(valid_from=valid_from, batch=self.next_batch))
        self.quarantine += [entry.row for entry in judged if entry.verdict in QUARANTINED]
        if moves_on:
            self.checkpoint, self.hold = window.end, None
        outcome = outcome or ("published" if any(entry.verdict in self.NEWS for entry in judged) else "unchanged")
        self.record(outcome, replace(window, time=self.time(window)), [entry.verdict for entry in judged])

    def hold_back(self, reason, window, incident=None):
        self.hold = Hold(reason, window, incident or (self.hold.incident if self.hold else self.next_batch))
        self.record("held", window, ["held"] * len(window.rows))

    def withdraw(self, is_withdrawn):
        withdrawn = [entry for entry in self.journal if is_withdrawn(entry)]
        self.journal = [entry for entry in self.journal if entry not in withdrawn]
        return [entry.row for entry in withdrawn]

    def consumed(self):
        """The batches that were taken whole from the source and still stand."""
        return [batch for batch in self.ledger if batch.stands and batch.outcome != "backfilled" and not batch.hold]

    # Steps.

    def remove(self, lowest, highest, part=None):
        self.source = [row for row in self.source if not (lowest <= row.seq <= highest and row.part == part)]

    def recolour(self, seq, prefix, colour):
        edited = [row for row in self.source if row.seq == seq and (row.id or "").startswith(prefix)]
        self.source = [row._replace(colour=colour) if row in edited else row for row in self.source]

    def interrupted_run(self):
        """A run whose first write to the journal fails."""
        self.is_failing = True
        try:
            self.run()
        finally:
            self.is_failing = False

    def resolve(self, decision, as_change=False):
        reason, window, _ = self.hold or (None, None, None)
        only_for_restated = decision == "partial" or as_change
        if not reason or (only_for_restated and reason != "restated") or (decision, reason) == ("reject", "gap"):
            raise Refused
        if reason == "rewound":
            self.resolve_rewind(decision)
            return
        judged = self.judge(window)
        reversals = self.reversals(window, judged)
        if decision == "reject":
            self.reject(window)
        self.record("decided")

        if decision == "partial":
            rest = [entry for entry in judged if entry.row.id not in reversals and entry.verdict not in QUARANTINED]
            self.publish(window, rest, moves_on=False)
        elif decision == "accept":
            corrections = self.changes(judged) if reason == "restated" and not as_change else []
            for index, (row, verdict, *_) in enumerate(judged):
                if verdict == "applied" and row in corrections and row.id in reversals:
                    judged[index] = Entry(row, "corrected", reversals[row.id])
            self.publish(window, judged)

    def resolve_rewind(self, decision):
        if decision == "reject":
            self.hold, self.given_up_to = None, self.checkpoint
        self.record("decided")
        if decision == "accept":
            self.checkpoint = self.hold = self.given_up_to = None
            self.record("resynced", Window([], None))

    def is_held_as_rewound(self):
        """A run looks for a rewind before it reads, unless a retraction is held."""
        reason = self.hold.reason if self.hold else None
        if reason not in ("rewound", "retracted") and self.checkpoint is not None and self.is_rewound():
            self.hold_back("rewound", Window([], self.checkpoint))
        return self.hold is not None and self.hold.reason == "rewound"

    def reject(self, window):
        self.checkpoint, self.hold = window.end, None

    def retractable(self):
        published = [batch for batch in self.ledger if batch.stands and batch.outcome in ("published", "backfilled")]
        return [batch.number for batch in published if any(batch.verdicts[verdict] for verdict in STORED)]

    def retract(self, number):
        if number not in self.retractable():
            raise Refused
        batch, live = self.ledger[number - 1], list(self.live().values())
        is_newest = self.consumed()[-1:] == [batch] and self.checkpoint == batch.checkpoint
        batch.is_retracted = True
        rows = self.take_back(number)
        if is_newest:
            self.checkpoint = batch.start
        added = [entry.verdict for entry in self.journal if entry.batch == self.next_batch]
        self.record("retracted", Window([], self.checkpoint), added)
        self.after_retraction(batch, rows, live, is_newest)

    def take_back(self, number):
        return self.withdraw(lambda entry: entry.batch == number)
