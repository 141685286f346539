"""The rules of extracts that speak for a part of the table. A row's part is its colour, so a key can move."""

from collections import Counter
from dataclasses import replace

from proofs.rules_of_extracts import Extracts


class Scopes(Extracts):
    def __init__(self, settings, is_listed):
        super().__init__(settings, is_listed)
        self.listed_parts = {}  # By position, the manifest's count of rows for each colour that it lists.

    def window(self, position, rows, *listing):
        window = super().window(position, rows, *listing)
        return replace(window, scope=frozenset(row.colour for row in rows if self.is_valid(row)))

    def read(self, position):
        window = super().read(position)
        return replace(window, scope=window.scope.union(self.listed_parts.get(position, ())))

    def covered(self, window):
        return {
            key: row
            for key, row in self.live().items()
            if row.colour in window.scope and (key, row.colour) not in window.spared
        }

    def earlier_copies(self, window):
        """Those that the live rows in its scope came from."""
        table = self.table()
        return [
            batch for batch in self.consumed() if batch.number in {table[key].batch for key in self.covered(window)}
        ]

    def last_changes(self, window):
        return [self.table()[key].batch for key in self.covered(window)]

    # Holds.

    def hold_back(self, reason, window, incident=None):
        """It is held with the tombstones that it implies now, and a decision implies no others."""
        tombstones = [entry.row for entry in self.judge(window) if entry.row not in window.rows]
        super().hold_back(reason, replace(window, rows=window.rows + tombstones, scope=frozenset()), incident)

    def gates(self, window, judged):
        """An extract that was retracted does not come back without a decision."""
        retracted = [batch.window.identity for batch in self.ledger if batch.is_retracted]
        if window.identity in retracted and not self.is_overwritten:
            yield "retracted"
        yield from super().gates(window, judged)

    def take(self, window):
        """Another extract takes the place of a held one only if it speaks for all of its rows."""
        held = self.hold.window if self.hold and self.hold.window.end != window.end else None
        if not held or all(row.colour in window.scope for row in held.rows if self.is_valid(row)):
            super().take(window)

    def take_each(self, windows):
        """A held extract blocks the later ones, since they may speak for other rows."""
        for window in windows:
            self.take(window)
            if self.hold:
                return

    # The audit.

    def is_comparable(self, batch):
        return batch.outcome not in ("resynced", "rebuilt") and batch.window.at is None

    def differs(self, row):
        is_seen_later = any(other.id == row.id and other.seq > row.seq for other in self.listed())
        return not is_seen_later and super().differs(row)

    def listed(self):
        return [row for row in self.source if row.seq in self.positions()]

    def unlike_parts(self, position):
        """The colours of which this is the newest copy, and in which it differs from the table."""
        copy, later = self.read(position), [self.read(each).scope for each in self.positions() if each > position]
        return {
            colour
            for colour in copy.scope.difference(*later)
            if self.is_unlike(
                copy,
                [row for row in copy.rows if row.colour == colour],
                [key for key, row in self.live().items() if row.colour == colour],
            )
        }

    def late(self):
        if self.hold and (not self.is_held_behind() or self.hold.reason == "retracted"):
            return []
        held = [self.hold.window.position] if self.hold else []
        suspects = [each for each in self.positions() if each <= self.checkpoint and each not in held]
        readings = {position: self.last_reading(position) for position in suspects if self.unlike_parts(position)}
        return held + [position for position, read in readings.items() if not read or self.has_other_rows(read)]

    def read_late(self, position):
        """It speaks for the colours that differ or are held, and leaves alone a key that a later copy has elsewhere."""
        copy, live = self.read(position), self.live()
        held = {row.colour for row in self.hold.window.rows if self.is_valid(row)} if self.hold else set()
        scope = frozenset(held | (self.unlike_parts(position) if position in self.positions() else set()))
        claimed = {row.id for row in self.listed() if row.seq > position and row.id}
        claimed |= {key for key in self.table() if self.is_newer(key, position)}
        claimed -= {key for key, row in live.items() if row.colour in scope}
        rows = [row for row in copy.rows if (row.colour in scope or not self.is_valid(row)) and row.id not in claimed]
        expected = None if copy.expected is None else copy.expected - len(copy.rows) + len(rows)
        taken_at = self.manifest.get(position, [None])[0]
        late = self.window(position, rows, taken_at, expected, copy.unreadable)
        return replace(late, end=self.checkpoint, at=position, scope=scope)

    # Steps.

    def copy(self, position, rows, extracted=None, expected=None, unreadable=0, parts=()):
        super().copy(position, rows, extracted, expected, unreadable)
        counts = Counter(row.colour for row in rows)
        self.listed_parts[position] = {colour: counts[colour] for colour in parts}

    def after_retraction(self, batch, rows, live, is_newest):
        if is_newest:
            incident = self.hold.incident if self.hold and self.hold.reason == "retracted" else len(self.ledger)
            self.hold_back("retracted", replace(batch.window, rows=rows, scope=frozenset()), incident)

    def read_for_rebuild(self, last):
        """Each part from the newest published extract that spoke for it. A key counts where it was seen last."""
        if self.is_overwritten:
            return super().read_for_rebuild(last)
        taken = [batch for batch in self.consumed() if batch.number > self.resync_batch and batch.outcome != "rebuilt"]
        copies = {
            batch.window.position: replace(self.read(batch.window.position), unreadable=batch.window.unreadable)
            for batch in sorted(taken, key=lambda batch: batch.window.position)
        }
        newest = {colour: copy for copy in copies.values() for colour in copy.scope}
        seen_last = {row.id: copy.end for copy in copies.values() for row in copy.rows}
        rows = [
            row
            for copy in copies.values()
            for row in copy.rows
            if seen_last[row.id] == copy.end
            and (newest[row.colour] is copy if self.is_valid(row) else copy in newest.values())
        ]
        whole = {colour: copy for colour, copy in newest.items() if not copy.unreadable}
        # These were to move, but went to quarantine. They are not absent from the part that they are still in.
        spared = {
            (row.id, colour) for colour, copy in whole.items() for row in copy.rows if seen_last[row.id] > copy.end
        }
        return replace(self.window(last.window.position, rows), scope=frozenset(whole), spared=frozenset(spared))
