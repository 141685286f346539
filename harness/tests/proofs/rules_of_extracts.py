"""The rules of a stream over full copies. A row's `seq` says which copy it is in, and its `day` is the publisher's."""

from collections import Counter
from dataclasses import replace

from proofs.rules import QUARANTINED, STORED, Entry, Refused, Stream, Window, is_many


class Extracts(Stream):
    NEWS = STORED
    UNCOMPARED = ("resynced",)  # What a batch with such an outcome read is not one extract of the source.

    def __init__(self, settings, is_listed):
        super().__init__(settings)
        self.is_listed, self.is_overwritten = is_listed, "cursor" not in settings
        self.manifest = {}

    def version(self, row):
        return 0  # So that the batch decides.

    def window(self, position, rows, time=None, expected=None, unreadable=0):
        """Without a cursor, a copy's content is its position."""
        content = frozenset(Counter(row._replace(seq=None) for row in rows).items())
        published = max((row.day for row in rows if row.day is not None), default=None)
        end, time = content if self.is_overwritten else position, time if published is None else published
        return Window(rows, end, (end, content), False, time, published, expected, unreadable)

    def read(self, position):
        rows = [row for row in self.source if self.is_overwritten or row.seq == position]
        return self.window(position, rows, *self.manifest.get(position, ()))

    def is_valid(self, row):
        return row.id is not None and not row.fails_check

    def judge(self, window, accepted="applied"):
        states, judged = {key: entry.row.state for key, entry in self.table().items()}, []
        valid = list(filter(self.is_valid, window.rows))
        for index, row in enumerate(window.rows):
            if row not in valid:
                verdict = "invalid"
            elif any(other.id == row.id and other.state != row.state for other in valid):
                verdict = "conflict"
            elif row in window.rows[:index] or states.get(row.id) == row.state:
                verdict = "duplicate"
            else:
                verdict = accepted
            judged.append(Entry(row, verdict))
        live = self.covered(window)
        for key in () if window.unreadable else sorted(live.keys() - {row.id for row in window.rows}):
            judged.append(
                Entry(live[key]._replace(deleted=True, seq=0 if self.is_overwritten else window.end), accepted)
            )
        return judged

    def earlier_copies(self, window):
        return self.consumed()

    def last_changes(self, window):
        """For each key that the window speaks for, the batch that changed it last."""
        return [entry.batch for entry in self.table().values()]

    def goes_backwards(self, window):
        times = []
        for batch in self.earlier_copies(window):
            times = [*(times if batch.outcome == "unchanged" else []), batch.window.published]
        watermark = max((time for time in times if time is not None), default=None)
        restated = {batch.hold.incident for batch in self.ledger if batch.hold and batch.hold.reason == "restated"}
        restated -= {self.hold.incident} if self.hold else set()
        if watermark is None or window.published is None:
            return False
        return window.published < watermark or (window.published == watermark and len(restated) >= 2)

    def is_rollback(self, window, changes):
        versions, last_changes = self.versions(self.journal), self.last_changes(window)

        def had_lately(row, batch):
            entries = versions.get(row.id, [])
            until = [entry.row.state for entry in entries if entry.batch <= batch]
            left = next((entry.batch for entry in entries if entry.batch > batch), None)
            is_recent = left and self.time(self.ledger[left - 1].window, left) >= self.time(window) - 90
            return bool(is_recent) and ["gone", *until][-1] == row.state

        for batch in range(min(entry.batch for entry in self.journal), self.next_batch):
            explained = sum(had_lately(row, batch) for row in changes)
            changed_since = sum(changed > batch for changed in last_changes)
            if explained > 0.6 * len(changes) and explained > 0.75 * min(len(changes), changed_since):
                return True
        return False

    def gates(self, window, judged):
        keys, live = len({row.id for row in window.rows} - {None}), len(self.covered(window))
        if self.changes(judged) and self.goes_backwards(window):
            yield "restated"
        is_short = keys < 0.98 * live and is_many(live - keys, live)
        if self.settings.get("gates", {}).get("min_row_ratio", True) and (
            is_short or window.expected not in (None, len(window.rows))
        ):
            yield "truncated"
        known = {(row.id, row.state) for row in self.quarantine}
        bad = sum(verdict in QUARANTINED and (row.id, row.state) not in known for row, verdict, *_ in judged)
        yield from self.shared_gates(window, judged, bad + window.unreadable, on=True)

    def take(self, window):
        if self.hold:
            held = self.hold.window
            is_purged = window.end == held.end and held.rows and not window.rows
            if window.identity == held.identity or is_purged:
                return
        elif window.end == self.checkpoint:
            return
        judged = self.judge(window)
        reason = next(self.gates(window, judged), None)
        self.hold_back(reason, replace(window, time=self.time(window))) if reason else self.publish(window, judged)

    def is_rewound(self):
        positions = set(self.manifest) if self.is_listed else {row.seq for row in self.source}
        at = self.hold.window.end if self.hold else self.checkpoint
        passed = [position for position in positions if self.should_be_read(position, at)]
        if at in positions or max(positions, default=0) > self.checkpoint or not passed:
            return False
        read = [batch for batch in self.ledger if batch.window and batch.window.identity]
        read = [batch for batch in read if batch.window.end == max(passed)]
        return not read or (
            read[-1].outcome not in self.UNCOMPARED and read[-1].window.identity != self.read(max(passed)).identity
        )

    # Steps.

    def copy(self, position, rows, extracted=None, expected=None, unreadable=0):
        rows = [row._replace(seq=0 if self.is_overwritten else position) for row in rows]
        self.source = rows if self.is_overwritten else self.source + rows
        if self.is_listed:
            self.manifest[position] = (extracted, None if expected is None else len(rows) + expected, unreadable)

    def run(self):
        if self.is_overwritten:
            self.take(self.read(0))
            return
        if self.is_held_as_rewound():
            return
        first = self.hold.window.end if self.hold else (self.checkpoint or 0) + 1
        positions = self.manifest if self.is_listed else {row.seq for row in self.source}
        self.take_each(sorted(position for position in positions if position >= first))

    def take_each(self, positions):
        for position in positions:
            self.take(self.read(position))

    def after_retraction(self, batch, rows, live, is_newest):
        # A later copy that is held already replaces this one.
        if is_newest and not self.hold:
            self.hold_back("retracted", replace(batch.window, rows=live), len(self.ledger))

    def resync(self, position, rows):
        window = self.window(position, [row._replace(seq=0 if self.is_overwritten else position) for row in rows])
        self.publish(window, self.judge(window), "resynced")
        self.given_up_to = position

    def full_refresh(self):
        if self.hold and self.hold.reason == "rewound":
            raise Refused
        copies = [batch for batch in self.consumed() if batch.outcome != "rebuilt"]
        if copies and copies[-1].outcome != "resynced":
            self.rebuild(copies[-1])
        self.run()

    def read_for_rebuild(self, last):
        return self.read(last.window.end)

    def rebuild(self, last):
        """Reads the last published copy again. What a person has published of later copies stays."""
        window, later = self.read_for_rebuild(last), self.ledger[last.number :]
        is_lost = self.hold or self.checkpoint != self.consumed()[-1].checkpoint or any(b.is_retracted for b in later)
        if (self.is_overwritten and is_lost) or (last.window.rows and not window.rows):
            raise Refused
        if window.published is None and not self.is_overwritten:
            window.time = last.window.time

        table = self.table()
        partial = {batch.number for batch in later if batch.outcome == "published"}
        judged = [
            entry._replace(valid_from=table[entry.row.id].valid_from) if entry.row.id in table else entry
            for entry in self.judge(window, accepted="corrected")
            if entry.row.id not in table or table[entry.row.id].batch not in partial
        ]
        self.publish(window, judged, "rebuilt", moves_on=self.is_overwritten)
