"""The rules of a log with partitions: each is read from its own position, and all of them commit together."""

from proofs.rules import Window
from proofs.rules_of_changes import START, Changes


class Partitions(Changes):
    """A position is a dict by partition. It lacks those that have not begun."""

    def __init__(self, settings):
        super().__init__(settings)
        self.bounds = {}

    def at(self, position, part):
        return position.get(part, START) if isinstance(position, dict) else START

    def is_behind(self, position, other):
        return other != START and any(self.at(position, part) < other[part] for part in other)

    def alone(self, part):
        """One partition as a log of its own, which shares the stream's journal and quarantine."""

        def within(position):
            return None if self.at(position, part) == START else position[part]

        log = Changes(self.settings)
        log.journal, log.ledger, log.quarantine = self.journal, self.ledger, self.quarantine
        log.source = [row for row in self.source if row.part == part]
        log.retained_from, log.complete_to = self.bounds.get(part, (None, None))
        log.checkpoint = within(self.checkpoint)
        log.resynced_at = self.at(self.resynced_at, part)
        if self.hold and any(self.is_offered(each) for each in self.hold.window.end or ()):
            log.hold = self.hold._replace(window=Window([], self.at(self.hold.window.end, part)))
        return log

    def is_offered(self, part):
        """Whether anything is left of a partition. A held batch of which nothing is has no end to keep."""
        _, complete_to = self.bounds.get(part, (None, None))
        is_begun = part in (self.checkpoint or ()) or complete_to is not None
        return is_begun or any(row.part == part for row in self.source)

    def logs(self):
        parts = {*self.bounds, *(self.checkpoint or ()), *(row.part for row in self.source)}
        return {part: self.alone(part) for part in sorted(parts)}

    def in_each(self, find):
        found = {part: find(log, part) for part, log in self.logs().items()}
        return {part: position for part, position in found.items() if position not in (None, START)} or START

    # Reading the log.

    def bound(self):
        return self.in_each(lambda log, _: log.bound())

    def lowest(self):
        return self.in_each(lambda log, _: log.lowest())

    def before_hole(self, end):
        return self.in_each(lambda log, part: log.before_hole(self.at(end, part)))

    def next_window(self, bound, is_first):
        """A loss in any partition holds them all. A hole stops its own, and holds once none can go on."""
        end = self.in_each(lambda log, part: log.wanted_end(self.at(bound, part)))
        lost = self.in_each(lambda log, part: log.end_of_loss(self.at(end, part)))
        gap = lost != START
        if gap:
            end |= lost
        elif self.is_behind(self.checkpoint, end):
            gap = self.before_hole(end) == self.checkpoint
            end = end if gap else self.before_hole(end)
        after = self.in_each(lambda log, _: log.read_from(is_first))
        return Window(self.between(after, end), None if end == START else end, gap=gap)

    # Verdicts.

    def change(self, row):
        """Without a version, one position in two partitions is two changes, however alike they are."""
        return (*super().change(row), None if "version" in self.settings else row.part)

    def strays(self, rows, is_settled):
        """Without a version, a key belongs to the partition that it is stored from, or else to the lowest."""
        if "version" in self.settings:
            return []
        table, homes = self.table(), {}
        for key in {row.id for row in rows}:
            parts, stored = {row.part for row in rows if row.id == key}, table.get(key)
            homes[key] = stored.row.part if stored and (is_settled(stored) or stored.row.part in parts) else min(parts)
        return [row for row in rows if row.part != homes[row.id]]

    # Steps.

    def declare(self, retained_from, complete_to, part):
        self.bounds[part] = (retained_from, complete_to)
