"""Histories in which keys are erased and the journal is pruned.

The rules here never prune. So a pruned stream must have the table, the holds and the events of one that kept all.
"""

from dataclasses import replace

from proofs.histories import LOGS, CopyAuthor, History, LogAuthor
from proofs.playing import Game
from proofs.rules import NOW, STORED, Refused
from proofs.rules_of_changes import Changes
from proofs.rules_of_extracts import Extracts


class _Forgets:
    erased, horizon, pruned_in = frozenset(), 0, 0

    def admitted(self, rows):
        return [row for row in rows if row.id not in self.erased]

    def journalled(self):
        return {entry.row.id for entry in self.journal}

    def erase(self, key):
        if key not in self.journalled():
            raise Refused
        self.erased |= {key}
        for holder in (self, *self.ledger):
            holder.journal = [entry for entry in holder.journal if entry.row.id != key]
        self.quarantine = self.admitted(self.quarantine)
        self.record("erased")

    def prune(self):
        wrote = [batch for batch in self.ledger if any(batch.verdicts[verdict] for verdict in STORED)]
        self.horizon = max((batch.number for batch in wrote), default=0)
        self.record("pruned")
        self.pruned_in = len(self.ledger)

    def retractable(self):
        return [number for number in super().retractable() if number > self.horizon]


class _Changes(_Forgets, Changes):
    def erase(self, key):
        super().erase(key)
        for batch in self.ledger:
            if batch.outcome == "held":
                batch.window.rows = self.admitted(batch.window.rows)

    def verdicts(self, rows, *others, **options):
        return super().verdicts(self.admitted(rows), *others, **options)

    def take(self, window):
        super().take(replace(window, rows=self.admitted(window.rows)))

    def passed(self):
        """Below a floor, nothing tells whether a row was read."""
        floors = [entry.row for entry in self.journal if entry.batch <= self.horizon]
        return [
            row
            for row in self.admitted(super().passed())
            if not any(floor.id == row.id and self.version(floor) > (self.version(row) or 0) for floor in floors)
        ]


class _Extracts(_Forgets, Extracts):
    def differs(self, row):
        return row.id not in self.erased and super().differs(row)

    def judge(self, window, **options):
        return super().judge(replace(window, rows=self.admitted(window.rows)), **options)

    def gates(self, window, judged):
        rows = self.admitted(window.rows)
        expected = None if window.expected is None else window.expected - len(window.rows) + len(rows)
        return super().gates(replace(window, rows=rows, expected=expected), judged)


class ForgettingHistory(History):
    """The gate of reversals is off, since it would refuse to have so young a journal pruned."""

    def all_settings(self):
        settings = super().all_settings()
        return settings | {"gates": settings.get("gates", {}) | {"max_reversal_ratio": False}}

    def rules(self):
        settings = self.all_settings()
        return _Changes(settings) if self.model in LOGS else _Extracts(settings, self.model == "listed_copies")


class _Forgetful:
    kind, widths = ForgettingHistory, (1,)

    def do(self, *step):
        super().do(*step)
        if step[0] in ("run", "resolve", "backfill") and self.rules.journal:
            forgetting = self.pick(None, ("prune",), ("prune",), ("erase", self.pick(*sorted(self.rules.journalled()))))
            if forgetting:
                super().do(*forgetting)


class _LogAuthor(_Forgetful, LogAuthor):
    def do(self, *step):
        """A resync that goes back behind the floors finds no older version to give a tombstone, unlike the rules."""
        pruned = self.rules.ledger[self.rules.pruned_in - 1].journal if self.rules.pruned_in else []
        if step[0] != "resync" or all((entry.row.seq or 0) <= step[1] for entry in pruned):
            super().do(*step)


class _CopyAuthor(_Forgetful, CopyAuthor):
    pass


AUTHORS = (_LogAuthor, _CopyAuthor)


class ForgettingGame(Game):
    def perform(self, name, *arguments):
        if name == "erase":
            self.bench.operate(name, keys=list(arguments))
            self.replica.pop(*arguments, None)  # Only a stored subscriber is told.
        elif name == "prune":
            self.bench.run_followers()
            self.bench.operate(name, before="0 seconds")
        else:
            super().perform(name, *arguments)

    def comparable(self, summary):
        """A late row is stale if it is stored, and a duplicate below a floor. So counts differ, and may an outcome."""
        number, outcome, reason, is_held, *_ = summary
        return number, "published" if outcome == "unchanged" else outcome, reason, is_held

    def origin(self, batch):
        """A rebuild that needs a pruned version reads it anew, where the rules still have it from its first batch."""
        is_rebuild = 0 < batch <= len(self.rules.ledger) and self.rules.ledger[batch - 1].outcome == "rebuilt"
        return "early" if batch <= self.rules.horizon or (is_rebuild and self.rules.horizon) else batch

    def is_remembered(self, day, batch):
        return not self.rules.pruned_in or min(day - NOW, batch.number) >= self.rules.pruned_in
