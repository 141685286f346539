"""The rules of a log in which a row may say that its table was emptied."""

from proofs.rules import STORED, Entry, Refused
from proofs.rules_of_changes import Changes
from proofs.rules_of_partitions import Partitions

BEGINS = "begins"  # In place of a verdict, for a truncate that does not stand yet.


class _Truncates:
    """A row that is `wiped` is a truncate if it has no key, and otherwise the tombstone that one gave its key."""

    def __init__(self, settings, ends_at_partition=False):
        super().__init__(settings)
        self.ends_at_partition = ends_at_partition
        # By name: the entry of each that stands, and the incident in which a retracted one may still be accepted.
        self.truncates, self.retracted = {}, {}
        self.rejected = set()

    def name(self, row):
        return (row.part if self.ends_at_partition else None, self.version(row))

    def deletes(self, truncate, row):
        is_reached = not self.ends_at_partition or truncate.part == row.part
        return is_reached and not row.deleted and self.version(row) < self.version(truncate)

    def truncates_in(self, rows, read_to, but_for_incident=0):
        """By name. One that a person turned down stays out when it is read again."""

        def is_turned_down(row):
            is_retracted = self.retracted.get(self.name(row), but_for_incident) != but_for_incident
            return not self.is_past(row, read_to) and (is_retracted or (row.place, self.name(row)) in self.rejected)

        found = sorted((row for row in rows if row.is_truncate), key=lambda row: row.place)
        return {self.name(row): row for row in found if not is_turned_down(row)}

    def late(self):
        incident = self.hold.incident if self.hold else 0
        known = {*self.truncates, *(name for name, retracted in self.retracted.items() if retracted != incident)}
        return [row for row in super().late() if not (row.is_truncate and self.name(row) in known)]

    def tombstones(self, judged):
        """Those that are lacking, if each live version below a truncate is to have one at the next truncate up."""
        truncates = [entry.row for entry in [*self.truncates.values(), *judged] if entry.row.is_truncate]
        rows = [entry.row for entry in [*self.journal, *judged] if entry.verdict in STORED and entry.row.id]
        found = {}
        for row in rows:
            if above := [truncate for truncate in truncates if self.deletes(truncate, row)]:
                tombstone = min(above, key=self.version)._replace(id=row.id, deleted=True)
                found[self.identity(tombstone)] = tombstone
        return [row for identity, row in sorted(found.items()) if identity not in set(map(self.identity, rows))]

    def verdicts(self, rows, kept_out=(), known=(), is_settled=lambda entry: True, is_rebuild=False):
        """A row of a truncate's own version takes the place of its tombstone."""
        keyed = [row for row in rows if not row.is_truncate]
        judged = super().verdicts(
            keyed, kept_out, known, lambda entry: is_settled(entry) and not entry.row.wiped, is_rebuild
        )
        earlier = [entry.row for entry in self.truncates.values() if entry.batch < self.next_batch]
        for index, entry in enumerate(judged):
            if entry.verdict == "applied" and any(self.deletes(truncate, entry.row) for truncate in earlier):
                judged[index] = entry._replace(verdict="stale")

        read = {} if is_rebuild else self.truncates_in(rows, self.checkpoint, self.hold.incident if self.hold else 0)
        begun = [Entry(row, BEGINS) for name, row in read.items() if name not in self.truncates]
        table = self.table()
        for row in self.tombstones(judged + begun):
            is_stale = row.id in table and self.version(row) < self.version(table[row.id].row)
            judged.append(Entry(row, "stale" if is_stale else "applied", row.day))
        return judged + begun

    def publish(self, window, judged, outcome=None, **options):
        """The ledger counts the tombstones as rows read, in place of the truncate."""
        begun = {self.name(entry.row): entry.row for entry in judged if entry.verdict == BEGINS}
        judged = [entry for entry in judged if entry.verdict != BEGINS]
        if outcome == "rebuilt":  # What it has withdrawn may have been all that hid a version below a truncate.
            judged += [Entry(row, "corrected", row.day) for row in self.tombstones(judged)]
        super().publish(window, judged, outcome or ("published" if begun else None), **options)
        self.begin(begun, len(self.ledger))

    def begin(self, truncates, batch):
        for name, row in truncates.items():
            self.truncates.setdefault(name, Entry(row, "applied", batch=batch))
            self.retracted.pop(name, None)

    def end(self, ends):
        self.truncates = {name: entry for name, entry in self.truncates.items() if not ends(name, entry)}

    # Steps.

    def reject(self, window):
        self.rejected |= {(row.place, self.name(row)) for row in window.rows if row.is_truncate}
        super().reject(window)

    def retractable(self):
        begun = {entry.batch for entry in self.truncates.values()}
        published = {batch.number for batch in self.ledger if batch.outcome == "published"}
        return sorted({*super().retractable(), *(begun & published)})

    def take_back(self, number):
        """Its truncates end, and their keys come back, late ones included. Other truncates may then reach those."""
        own = {name: entry.row for name, entry in self.truncates.items() if entry.batch == number}
        self.end(lambda name, _: name in own)
        rows = [row for row in super().take_back(number) if not row.wiped]
        self.withdraw(lambda entry: entry.row.wiped and self.name(entry.row) in own)
        for row in self.tombstones([]):
            valid_from = self.now if row.day is None else row.day
            self.journal.append(Entry(row, "applied", valid_from, self.next_batch))
        return rows + list(own.values())

    def after_retraction(self, batch, rows, live, is_newest):
        super().after_retraction(batch, rows, live, is_newest)
        incident = self.hold.incident if is_newest else None
        self.retracted |= {self.name(row): incident for row in rows if row.is_truncate}

    def resync(self, position, rows):
        """A position below a truncate ends it, and so does a row with a lower version."""
        placed = [row._replace(seq=self.at(position, row.part)) for row in rows]
        valid = [row for row in placed if not self.is_malformed(row)]
        self.end(
            lambda _, entry: self.is_past(entry.row, position) or any(self.deletes(entry.row, row) for row in valid)
        )
        super().resync(position, rows)

    def rebuild(self, end):
        """A truncate ends if it is not found, though the source reaches back that far."""
        before = (dict(self.truncates), dict(self.retracted))
        found = self.truncates_in(self.between(self.resynced_at, end), self.seen_to)
        self.end(
            lambda name, entry: name not in found and self.is_retained(entry.row) and not self.is_from_elsewhere(entry)
        )
        self.begin(found, self.next_batch)
        try:
            super().rebuild(end)
        except Refused:
            self.truncates, self.retracted = before
            raise

    def outlives_rebuild(self, entry):
        return super().outlives_rebuild(entry) or (entry.row.wiped and self.name(entry.row) in self.truncates)


class TruncatedChanges(_Truncates, Changes):
    pass


class TruncatedPartitions(_Truncates, Partitions):
    pass
