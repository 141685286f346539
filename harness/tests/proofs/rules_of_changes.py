"""The rules of a stream over a change log."""

from collections import Counter
from dataclasses import replace

from proofs.rules import NOW, QUARANTINED, STORED, Entry, Refused, Stream, Window

START = float("-inf")


class Changes(Stream):
    NEWS = STORED + QUARANTINED

    def __init__(self, settings):
        super().__init__(settings)
        self.retained_from = self.complete_to = None
        self.resynced_at, self.resync_batch = START, 0
        # What a person rejected or retracted, with the incident in which they may still accept it.
        self.turned_down = []
        self.read_in, self.invalid = {}, set()

    def version(self, row):
        return row.version if "version" in self.settings else row.seq

    def identity(self, row):
        return (row.id, self.version(row))

    def change(self, row):
        """What makes two deliveries the same, wherever they are in the log."""
        return (*self.identity(row), bool(row.deleted), row.colour, row.amount, row.day, row.wiped)

    def believed(self, entries):
        corrected = {self.version(entry.row): entry.batch for entry in entries if entry.verdict == "corrected"}
        standing = [entry for entry in entries if entry.batch >= corrected.get(self.version(entry.row), 0)]
        return [entry._replace(valid_from=self.began(entry, entries)) for entry in standing]

    def began(self, entry, entries):
        """A delete that only carries the time of the row that it ends begins when it was recorded."""
        same = [other for other in entries if self.version(other.row) == self.version(entry.row)]
        lives = [other for other in entries[: entries.index(entry)] if not other.row.deleted]
        is_copy = all(other.row.deleted for other in same) and lives and lives[-1].valid_from == entry.valid_from
        return max(entry.valid_from, NOW + same[0].batch) if is_copy else entry.valid_from

    # Positions.

    def at(self, position, part):
        """Where a position stands in a partition. A plain log has only one."""
        return START if position is None else position

    def is_past(self, row, position):
        return row.seq > self.at(position, row.part)

    def is_behind(self, position, other):
        return self.at(position, None) < other

    @property
    def read_to(self):
        return START if self.checkpoint is None else self.checkpoint

    @property
    def seen_to(self):
        return self.hold.window.end if self.hold else self.read_to

    # Verdicts.

    def is_malformed(self, row):
        lacks_time = "valid_from" in self.settings and row.day is None and not row.deleted
        return row.id is None or self.version(row) is None or lacks_time or row.fails_check

    def found_below(self, row, judged, is_rebuild):
        """Where a value that was not sent would come from: a row that was 'sent', one that 'ended' the key, or None.

        `judged` are the batch's lower versions. They count if they stand no later in the log, and in a rebuild so do
        the stored ones that it reads again.
        """

        def position(other, batch):
            return other.seq if is_rebuild and not self.is_from_elsewhere(Entry(other, "", batch=batch)) else START

        accepted = {self.identity(entry.row): (entry.row, position(entry.row, entry.batch)) for entry in self.journal}
        accepted |= {self.identity(other): (other, other.seq) for other, verdict, *_ in judged if verdict in STORED}
        aside = [(other, position(other, batch)) for other, batch in self.set_aside()]
        aside += [(other, other.seq) for other, verdict, *_ in judged if verdict not in STORED]

        def came_first(rows):
            placed = [other for other, seq in rows if seq <= row.seq and other.id == row.id]
            return {self.version(other): other for other in placed if self.version(other) is not None}

        accepted, aside = came_first(accepted.values()), came_first(aside)
        for version in sorted(
            (version for version in {*accepted, *aside} if version < self.version(row)), reverse=True
        ):
            if version not in accepted:
                return None
            if not accepted[version].is_unsent:
                return "ended" if accepted[version].deleted else "sent"
        return None

    def is_valid(self, row, judged, is_rebuild):
        if self.is_malformed(row) or not row.is_unsent:
            return not self.is_malformed(row)
        found = self.found_below(row, judged, is_rebuild)
        is_stored = self.change(row) in {self.change(entry.row) for entry in self.journal}
        return found == "sent" or (is_stored and not (is_rebuild and found == "ended"))

    def standing(self):
        """By key and version, the row that was accepted last."""
        return {self.identity(entry.row): entry.row for entry in self.journal}

    def unaccepted(self, rows):
        """Those that do not stand. One that was found invalid since it was accepted is among them."""
        changes = set(map(self.change, self.standing().values())) - self.invalid
        return [row for row in rows if self.change(row) not in changes]

    def kept_out(self, but_for_incident=0):
        """The rows that were kept out and have not been accepted since."""
        rows = [row for row, incident in self.turned_down if incident != but_for_incident]
        return self.unaccepted(rows + self.quarantine)

    def set_aside(self):
        """The same, each with the batch that read it."""
        return [(row, self.read_in[row]) for row in self.kept_out()]

    def first_claim(self, row, rows):
        """Of the rows with this one's key and version, that at the earliest position at which all agree."""
        rivals = [other for other in rows if self.identity(other) == self.identity(row)]
        for place in sorted({row.place for row in rivals}):
            there = [row for row in rivals if row.place == place]
            if len(set(map(self.change, there))) == 1:
                return there[0]
        return None

    def strays(self, rows, is_settled):
        """Those of `rows` whose key belongs to another partition."""
        return []

    def verdicts(self, rows, kept_out=(), known=(), is_settled=lambda entry: True, is_rebuild=False):
        """Rows `kept_out` take no part. Those `known` to be bad are not quarantined again.

        An entry `is_settled` if it stands whatever `rows` say.
        """
        judged = []
        strays = self.strays([row for row in rows if row not in kept_out and not self.is_malformed(row)], is_settled)
        for version in sorted(set(map(self.version, rows)), key=lambda version: version or 0):
            level = [row for row in rows if self.version(row) == version]
            valid = [row for row in level if row not in kept_out and self.is_valid(row, judged, is_rebuild)]
            judged += self.verdicts_on_one_version(level, valid, strays, kept_out, known, is_settled)
        return sorted(judged, key=lambda entry: entry.row.place)

    def verdicts_on_one_version(self, rows, valid, strays, kept_out, known, is_settled):
        stored, taken = self.table(), set()
        seen = {self.identity(entry.row): entry for entry in self.journal}
        for row in sorted(rows, key=lambda row: row.place):
            change = self.change(row)
            earlier = seen.get(self.identity(row))
            first = None if row in strays else self.first_claim(row, [each for each in valid if each not in strays])
            if row in kept_out:
                verdict = "duplicate"
            elif row not in valid:
                verdict = "invalid"
            elif earlier and self.change(earlier.row) == change:
                verdict = "duplicate"
            elif (earlier and is_settled(earlier)) or not first or self.change(first) != change:
                verdict = "conflict"
            elif row.place != first.place or change in taken:
                verdict = "duplicate"
            else:
                taken.add(change)
                is_stale = row.id in stored and self.version(row) < self.version(stored[row.id].row)
                verdict = "corrected" if earlier else "stale" if is_stale else "applied"
            valid_from = earlier.valid_from if earlier and row.day is None else row.day
            yield Entry(row, "duplicate" if verdict in QUARANTINED and row in known else verdict, valid_from)

    def read_again(self, rows, aside, read_to):
        """Those of `rows` that were read before, and are the same as one set `aside`."""
        changes = set(map(self.change, aside))
        return [row for row in rows if not self.is_past(row, read_to) and self.change(row) in changes]

    def still_turned_down(self):
        """A decision about a row has done its work once the source has mended that row in place."""
        mended = {(row.place, self.identity(row)) for row in self.standing().values()}
        undecided = self.hold.incident if self.hold else 0
        return self.unaccepted(
            row
            for row, incident in self.turned_down
            if incident == undecided or (row.place, self.identity(row)) not in mended
        )

    def judge(self, window):
        aside = self.kept_out(self.hold.incident if self.hold else 0)
        return list(self.verdicts(window.rows, kept_out=self.read_again(window.rows, aside, self.read_to)))

    def publish(self, window, judged, *how, **options):
        super().publish(window, judged, *how, **options)
        self.read_in |= {entry.row: len(self.ledger) for entry in judged if entry.verdict != "duplicate"}
        accepted = {self.change(entry.row) for entry in judged if entry.verdict in STORED}
        self.invalid -= accepted
        self.invalid |= {self.change(row) for row, verdict, *_ in judged if verdict == "invalid"}
        self.turned_down = [(row, incident) for row, incident in self.turned_down if self.change(row) not in accepted]
        self.quarantine = [row for row in self.quarantine if self.change(row) not in accepted]

    # Reading the log.

    def between(self, after, end):
        return [row for row in self.source if self.is_past(row, after) and not self.is_past(row, end)]

    def bound(self):
        highest = max((row.seq for row in self.source), default=START)
        return max(self.read_to, highest if self.complete_to is None else self.complete_to)

    def lowest(self):
        visible = min((row.seq for row in self.source), default=None)
        return visible if self.retained_from is None else self.retained_from

    def before_hole(self, end):
        """How far the positions up to `end` have no hole."""
        positions = {row.seq for row in self.between(self.read_to, end)}
        if not self.settings.get("contiguous") or (self.checkpoint is None and not positions):
            return end
        reached = min(positions) if self.checkpoint is None else self.checkpoint
        while reached + 1 in positions:
            reached += 1
        return reached

    def wanted_end(self, bound):
        """Where the next batch ends if nothing is missing. A held one keeps its end."""
        waiting = sorted(row.seq for row in self.between(self.read_to, bound))
        size = self.settings.get("batch_size", len(waiting) + 1)
        return min(bound, self.hold.window.end) if self.hold else waiting[size - 1] if size <= len(waiting) else bound

    def end_of_loss(self, end):
        """If the source has discarded positions that were not read, where the batch that says so ends."""
        is_seen = "lookback" not in self.settings and end != self.checkpoint
        lowest = self.lowest() if is_seen else self.retained_from
        if self.checkpoint is None or lowest is None or lowest <= self.checkpoint + 1:
            return None
        return lowest - 1 if end == self.checkpoint else end

    def read_from(self, is_first):
        if is_first and "lookback" in self.settings:
            return max(self.read_to - self.settings["lookback"] - 1, self.resynced_at)
        return self.read_to

    def next_window(self, bound, is_first):
        end = self.wanted_end(bound)
        gap = self.end_of_loss(end) is not None
        if gap:
            end = self.end_of_loss(end)
        elif end > self.read_to:
            gap = self.before_hole(end) == self.checkpoint
            end = end if gap else self.before_hole(end)
        return Window(self.between(self.read_from(is_first), end), None if end == START else end, gap=gap)

    def take(self, window):
        judged = self.judge(window)
        late = [row for row, verdict, *_ in judged if verdict != "duplicate" and row in window.rows]
        news = [row for row in window.rows if self.is_past(row, self.checkpoint)]
        news += [row for row in late if not self.is_past(row, self.checkpoint)]
        window.identity = (window.end, window.gap, Counter((row.place, self.change(row)) for row in news))
        if self.hold.window.identity == window.identity if self.hold else window.end == self.checkpoint and not news:
            return
        bad = sum(entry.verdict in QUARANTINED for entry in judged)
        reason = "gap" if window.gap else next(self.shared_gates(window, judged, bad, on=False), None)
        self.hold_back(reason, window) if reason else self.publish(window, judged)

    # The audit.

    def passed(self):
        """The rows behind the checkpoint that the lookback does not reach."""
        lookback = self.settings.get("lookback", -1)
        rows = self.between(self.given_up_to, self.checkpoint)
        return [row for row in rows if row.seq < self.at(self.checkpoint, row.part) - lookback]

    def late(self):
        known = {self.identity(entry.row) for entry in self.journal if not entry.row.wiped}
        aside = self.kept_out(self.hold.incident if self.hold else 0)
        places, changes = {(row.place, self.identity(row)) for row in aside}, set(map(self.change, aside))
        rows = [row for row in self.passed() if self.identity(row) not in known]
        return [
            row for row in rows if (row.place, self.identity(row)) not in places and self.change(row) not in changes
        ]

    def is_gone(self, stored):
        """The source has nothing of the key from this row's position on, nor the row itself."""
        return not any(
            row.part != stored.part
            or row.seq >= stored.seq
            or self.change(row._replace(colour=stored.colour) if row.is_unsent else row) == self.change(stored)
            for row in self.source
            if row.id == stored.id and self.is_past(row, self.given_up_to)
        )

    def ends_anew(self, late):
        """Some partition ends in late rows, and has lost a live row from there on."""
        unread = {(row.place, self.identity(row)) for row in late if None not in self.identity(row)}
        rows = self.between(self.given_up_to, self.checkpoint)
        read = [row for row in rows if (row.place, self.identity(row)) not in unread]
        last = [row for row in late if all(other.seq < row.seq for other in read if other.part == row.part)]
        return any(
            any(row.part == stored.part and row.seq <= stored.seq for row in last) and self.is_gone(stored)
            for stored in (entry.row for entry in self.table().values() if not self.is_from_elsewhere(entry))
            if not stored.deleted and not self.is_past(stored, self.checkpoint)
        )

    def reuses_positions(self, late):
        entries = [entry.row for entry in self.journal if not (entry.row.wiped or self.is_from_elsewhere(entry))]
        known = {(row.place, self.identity(row)) for row in entries}
        known |= {(row.place, self.change(row)) for row in self.kept_out()}
        if len({place for place, _ in known}) < len(known):
            return False
        late, passed = ([row for row in rows if not self.is_malformed(row)] for rows in (late, self.passed()))
        reused = [row for row in late if any(was.place == row.place and was.id != row.id for was in entries)]
        if "version" not in self.settings:
            changes = {(row.place, row.id): self.change(row) for row in passed}
            reused += [row for row in passed if self.change(row) != changes[row.place, row.id]]
        places = {row.place for row in reused if row.seq < self.at(self.checkpoint, row.part)}
        return len(places) >= (2 if "version" in self.settings else 1)

    def is_rewound(self):
        return self.ends_anew(self.late()) or self.reuses_positions(self.late())

    def resolve_rewind(self, decision):
        if decision == "accept" and "version" not in self.settings:
            raise Refused
        super().resolve_rewind(decision)
        if decision == "accept":
            self.resynced_at, self.resync_batch = START, len(self.ledger)

    # Steps.

    def add(self, rows):
        self.source += rows

    def declare(self, retained_from, complete_to):
        self.retained_from, self.complete_to = retained_from, complete_to

    def run(self):
        if self.is_held_as_rewound():
            return
        if self.hold and self.hold.reason == "retracted":
            offered = {(row.place, self.change(row)) for row in self.source}
            if all((row.place, self.change(row)) in offered for row in self.hold.window.rows):
                return
        bound = self.bound()
        first = self.next_window(bound, is_first=True)
        self.take(replace(first, rows=first.rows + self.late()))
        while not self.hold and self.is_behind(self.checkpoint, bound):
            self.take(self.next_window(bound, is_first=False))

    def reject(self, window):
        self.turned_down += [(row, None) for row in window.rows]
        self.read_in |= dict.fromkeys(window.rows, len(self.ledger))
        super().reject(window)

    def after_retraction(self, batch, rows, live, is_newest):
        incident, window = None, Window(rows, batch.checkpoint)
        if is_newest and self.hold and self.hold.reason == "retracted":
            incident, window = self.hold.incident, Window(rows + self.hold.window.rows, self.hold.window.end)
        elif is_newest:
            incident = len(self.ledger)
        self.turned_down += [(row, incident) for row in rows]
        if is_newest:
            self.hold_back("retracted", window, incident)

    def backfill(self, rows):
        self.publish(Window(rows, self.checkpoint), list(self.verdicts(rows)), "backfilled", moves_on=False)

    def resync(self, position, rows):
        rows = [row._replace(seq=self.at(position, row.part)) for row in rows]
        if self.is_behind(position, self.read_to) or "version" not in self.settings:
            self.withdraw(lambda entry: self.is_past(entry.row, position))
        judged = list(self.verdicts(rows, is_settled=lambda entry: False))
        judged = [entry._replace(verdict="applied") if entry.verdict == "stale" else entry for entry in judged]
        live = self.live()
        for key in sorted(live.keys() - {row.id for row in rows}):
            tombstone = live[key]._replace(seq=self.at(position, live[key].part), deleted=True)
            judged.append(Entry(tombstone, "applied", self.now))

        copied = {entry.row.id: self.version(entry.row) for entry in judged if entry.verdict != "invalid"}
        copied = {row.id: copied[row.id] for row in rows if row.id in copied}
        self.withdraw(lambda entry: entry.row.id in copied and self.version(entry.row) > copied[entry.row.id])
        self.resynced_at, self.given_up_to, self.resync_batch = position, position, self.next_batch
        self.publish(Window(rows, position), judged, "resynced")

    def is_from_elsewhere(self, entry):
        return entry.batch <= self.resync_batch or self.ledger[entry.batch - 1].outcome == "backfilled"

    def outlives_rebuild(self, entry):
        return self.is_from_elsewhere(entry) or not self.is_retained(entry.row)

    def is_retained(self, row):
        return START < self.at(self.lowest(), row.part) <= row.seq

    def full_refresh(self):
        if self.hold and self.hold.reason == "rewound":
            raise Refused
        if self.ledger and self.bound() != START:
            self.rebuild(self.before_hole(self.bound()))
        self.run()

    def rebuild(self, end):
        rows = self.between(self.resynced_at, end)
        kept_out = self.read_again(rows, self.still_turned_down(), self.seen_to)
        known = self.read_again(rows, self.kept_out(), self.seen_to)
        judged = list(self.verdicts(rows, kept_out, known, self.is_from_elsewhere, is_rebuild=True))
        for index, entry in enumerate(judged):
            if entry.verdict in STORED and not self.is_past(entry.row, self.checkpoint):
                judged[index] = entry._replace(verdict="corrected")

        newest = set(map(self.change, self.standing().values()))
        standing = [row for row, verdict, *_ in judged if verdict in STORED or self.change(row) in newest]
        highest = {row.id: self.version(row) for row in sorted(standing, key=self.version)}
        remaining = {*highest, *(entry.row.id for entry in self.journal if self.is_from_elsewhere(entry))}

        for key, entry in self.table().items():
            if not entry.row.deleted and not self.is_from_elsewhere(entry):
                if not self.is_retained(entry.row) and highest.get(key, START) <= self.version(entry.row):
                    raise Refused
                if key not in remaining:
                    judged.append(Entry(entry.row._replace(deleted=True), "corrected", entry.valid_from))
        self.withdraw(
            lambda entry: (
                entry.row.id in remaining
                and self.version(entry.row) > highest.get(entry.row.id, START)
                and not self.outlives_rebuild(entry)
            )
        )
        self.publish(Window(rows, end), judged, "rebuilt")
