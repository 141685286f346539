"""The rules of a stream over full copies. A row's `seq` says which copy it is in, and its `day` is the publisher's."""

from collections import Counter
from dataclasses import replace
from itertools import chain

from proofs.rules import QUARANTINED, STORED, Entry, Refused, Stream, Window, is_many


class Extracts(Stream):
    NEWS = STORED

    def __init__(self, settings, is_listed):
        super().__init__(settings)
        self.is_listed, self.is_overwritten = is_listed, "cursor" not in settings
        self.manifest = {}
        self.kept_out = []  # Each row with the batch that did so, and whether it was withdrawn.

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
                Entry(live[key]._replace(deleted=True, seq=0 if self.is_overwritten else window.position), accepted)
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
            explained = sum(had_lately(row, batch) for row in self.may_reverse(window, changes))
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
        elif window.end == self.checkpoint and window.at is None:
            return
        judged = self.judge(window)
        reason = next(self.gates(window, judged), None)
        self.hold_back(reason, replace(window, time=self.time(window))) if reason else self.publish(window, judged)

    def publish(self, window, judged, *how, **options):
        super().publish(window, judged, *how, **options)
        self.kept_out += [(row, len(self.ledger), False) for row, verdict, *_ in judged if verdict in QUARANTINED]

    def reject(self, window):
        held = max(batch.number for batch in self.ledger if batch.outcome == "held")
        self.kept_out += [(row, held, False) for row in window.rows]
        super().reject(window)

    def take_back(self, number):
        rows = super().take_back(number)
        self.kept_out += [(row, self.next_batch, True) for row in rows]
        return rows

    # The audit.

    def positions(self):
        """Of the copies that should have been read, or wait."""
        positions = self.manifest if self.is_listed else {row.seq for row in self.source}
        return sorted(position for position in positions if position > (self.given_up_to or 0))

    @property
    def resync_batch(self):
        return max((batch.number for batch in self.ledger if batch.outcome == "resynced"), default=0)

    def last_reading(self, position):
        read = [batch for batch in self.ledger if batch.number >= self.resync_batch and batch.window]
        return next((b for b in reversed(read) if b.window.identity and b.window.position == position), None)

    def has_other_rows(self, batch):
        now = self.read(batch.window.position)
        return bool(now.rows) and now.identity != batch.window.identity

    def is_comparable(self, batch):
        return batch.outcome != "resynced"

    def is_rewound(self):
        newest = max(self.positions(), default=self.checkpoint)
        if newest >= self.checkpoint:
            return False
        read = self.last_reading(newest)
        return not read or (self.is_comparable(read) and self.has_other_rows(read))

    def is_newer(self, key, position):
        stored = self.table().get(key)
        return stored is not None and stored.batch > self.resync_batch and stored.row.seq > position

    def kept_out_since(self, key):
        """The key's rows that were kept out since it was stored, each with whether it was withdrawn."""
        since = self.table()[key].batch if key in self.table() else 0
        return [(row, withdrawn) for row, batch, withdrawn in self.kept_out if row.id == key and batch >= since]

    def differs(self, row):
        stored = self.table().get(row.id)
        if not self.is_valid(row) or (stored and stored.row.state == row.state) or self.is_newer(row.id, row.seq):
            return False
        aside = self.kept_out_since(row.id)
        return not any(other.state == row.state and (withdrawn or other.seq == row.seq) for other, withdrawn in aside)

    def is_unlike(self, copy, rows, live):
        """Whether `rows` of a copy would change the `live` keys that they speak for."""
        if any(self.is_newer(key, copy.end) for key in live):
            return False
        is_read = any(batch.window and batch.window.position == copy.end for batch in self.ledger)
        lacked = () if copy.unreadable or (is_read and not rows) else set(live) - {row.id for row in copy.rows}
        return any(map(self.differs, rows)) or any(
            not any(withdrawn or (row.deleted and row.seq == copy.end) for row, withdrawn in self.kept_out_since(key))
            for key in lacked
        )

    def is_held_behind(self):
        return self.hold is not None and self.hold.window.end == self.checkpoint

    def late(self):
        """The positions of the copies that are judged afresh. Only the newest counts."""
        at, read = self.checkpoint, self.last_reading(self.checkpoint)
        if max(self.positions(), default=at) > at or self.hold or not read:
            return [at] * (self.is_held_behind() and max(self.positions(), default=at) <= at)
        copy = self.read(at)
        is_suspect = read.outcome == "held" or (at in self.positions() and self.is_unlike(copy, copy.rows, self.live()))
        return [at] * (is_suspect and self.has_other_rows(read))

    def read_late(self, position):
        return replace(self.read(position), at=position)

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
        first = max(self.hold.window.end if self.hold else 0, (self.checkpoint or 0) + 1)
        late = self.late() if self.checkpoint is not None else []
        waiting = [position for position in self.positions() if position >= first]
        self.take_each(chain(map(self.read_late, late), map(self.read, waiting)))

    def take_each(self, windows):
        for window in windows:
            self.take(window)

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
