"""Plays a history in the rules and in the warehouse, and compares the two after each step."""

import json
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property

from dbt_common.exceptions import DbtBaseException

from proofs.histories import SOURCE_STEPS
from proofs.rules import NOW, Refused

EPOCH = datetime(2020, 1, 1)
COUNTS = "rows_read, rows_applied, rows_stale, rows_duplicate, rows_quarantined"


class DifferenceError(AssertionError):
    """The warehouse broke the rules. The message ends with the history so far, which `play` takes as it is."""

    def __init__(self, subject, detail, history):
        super().__init__(f"{subject}: {detail}\nplay(bench, {history})")
        self.subject, self.history = subject, history


def play(bench, history, kind=None):
    """The snapshot and the derived model run every `snapshot_every` steps and after the last; they must catch up."""
    game = (kind or Game)(bench, history)
    actions = [step for step in history.steps if step[0] not in SOURCE_STEPS]
    taken = 0
    for step in history.steps:
        game.take(step)
        if step[0] not in SOURCE_STEPS:
            taken += 1
            game.compare_stream()
            if taken % history.snapshot_every == 0 or taken == len(actions):
                game.compare_followers()


def _literal(value):
    return "null" if value is None else f"'{value}'"


def _time(day):
    return None if day is None else EPOCH + timedelta(days=day)


def literals(rows):
    return [[*map(_literal, row._replace(day=_time(row.day)))] for row in rows]


def _manifest_of_parts(rules):
    """A row for each part. The first of an extract has what the others' counts leave of its totals."""
    for seq, (day, expected, unreadable) in rules.manifest.items():
        (first, _), *others = rules.listed_parts[seq].items()
        rest = sum(count for _, count in others)
        yield seq, _time(day), None if expected is None else expected - rest, unreadable, first
        yield from ((seq, _time(day), None if expected is None else count, 0, colour) for colour, count in others)


class Game:
    def __init__(self, bench, history):
        self.bench, self.history, self.rules = bench, history, history.rules()
        self.table = f"analytics.{history.model}"
        self.has_sites = history.model == "sites"
        self.played, self.filled, self.digests = [], {}, {}
        self.replica, self.delivered, self.followed = {}, 0, None
        bench.start(history.model, history.all_settings())

    def key(self, alias):
        """SQL for a row's key, as the rules spell it."""
        return f"cast({alias}.part as varchar) || {alias}.id" if self.has_sites else f"{alias}.id"

    def literals(self, rows):
        return literals(row._replace(id=row.id and row.id[1:]) if self.has_sites else row for row in rows)

    def fail(self, subject, detail):
        raise DifferenceError(subject, detail, replace(self.history, steps=self.played))

    def compare(self, subject, expected, found):
        expected, found = Counter(map(tuple, expected)), Counter(map(tuple, found))
        if expected != found:
            missing, extra = (sorted(rows.elements(), key=repr)[:6] for rows in (expected - found, found - expected))
            self.fail(subject, f"the warehouse lacks {missing} and has {extra}")

    def take(self, step):
        self.played.append(step)
        name, arguments = step[0], self.history.arguments(step)
        is_refused, error = False, None
        try:
            self.history.follow(self.rules, step)
        except Refused:
            is_refused = True
        try:
            if name not in SOURCE_STEPS:
                self.perform(name, *arguments)
        except DbtBaseException as raised:
            error = str(raised)
        if not (error and "tidemark: " in error if is_refused else error is None):
            self.fail("refusal", error or "the step should have been refused")

    def perform(self, name, *arguments):
        bench = self.bench
        match name, *arguments:
            case "resolve", decision, *as_change:
                bench.operate(name, decision=decision, as_change=any(as_change))
            case "retract", batch:
                bench.operate(name, batch=batch)
            case "resync", position, rows:
                seq = 0 if self.history.model == "overwritten_copy" else None
                bench.fill("given", self.literals(row._replace(seq=seq) for row in rows))
                given = json.dumps(position) if isinstance(position, dict) else position
                bench.operate(name, relation="raw.given", position=given)
            case "backfill", rows:
                bench.fill("given", self.literals(rows))
                bench.operate(name, relation="raw.given", id=f"step {len(self.played)}")
            case ("interrupted_run",):
                self.fill_source()
                bench.interrupted_run()
            case _:
                self.fill_source()
                bench.run(full_refresh=name == "full_refresh")

    def fill_source(self):
        rules, tables = self.rules, {"source": self.literals(self.rules.source)}
        if self.history.model == "bounded_log":
            tables["bounds"] = [[_literal(rules.retained_from), _literal(rules.complete_to)]]
        elif self.history.model == "bounded_topic":
            tables["topic_bounds"] = [[*map(_literal, (part, *bounds))] for part, bounds in rules.bounds.items()]
        elif self.history.model == "listed_parts":
            tables["parts_manifest"] = [[*map(_literal, row)] for row in _manifest_of_parts(rules)]
        elif self.history.model == "listed_copies":
            listed = [(seq, _time(day), *counts) for seq, (day, *counts) in rules.manifest.items()]
            tables["manifest"] = [[*map(_literal, row)] for row in listed]
        for table, rows in tables.items():
            if self.filled.get(table) != rows:
                self.bench.fill(table, rows)
        self.filled = tables

    def compare_stream(self):
        self.compare_ledger()
        self.compare_table()
        self.compare_outbox()

    def compare_table(self):
        """Which values the tombstone of a truncate has is not promised."""
        values = ", ".join(f"case when wiped is null then {column} end" for column in ("colour", "amount"))
        columns = f"part, seq, {self.key('stored')}, version, _tidemark_deleted, wiped, {values}, _tidemark_batch"
        for subject, suffix, deleted in [("table", "", False), ("tombstones", "__tombstones", True)]:
            found = self.bench.sql(f"select {columns} from {self.table}{suffix} as stored")
            self.compare(
                subject,
                [
                    (row.part, *row[:3], deleted, row.wiped, row.colour, row.amount, self.origin(batch))
                    for row, _, _, batch in self.rules.table().values()
                    if bool(row.deleted) == deleted
                ],
                [(*row, self.origin(batch)) for *row, batch in found],
            )

    def origin(self, batch):
        return batch

    def compare_ledger(self):
        ledger = self.bench.sql(
            f"select batch, outcome, case when outcome = 'held' then reason end, held_batch is not null, {COUNTS}, "
            f"cursor_to, recorded_at from {self.table}__batches order by batch"
        )
        self.recorded = {row[0]: row[-1] for row in ledger}
        found = {row[0]: row[-2] for row in ledger}
        expected = {
            batch.number: self.position(batch.checkpoint, found.get(batch.number)) for batch in self.rules.ledger
        }
        self.compare("checkpoint", expected.items(), found.items())
        self.compare(
            "ledger",
            [self.comparable(batch.summary) for batch in self.rules.ledger],
            [self.comparable(row[:-2]) for row in ledger],
        )

    def comparable(self, summary):
        return summary

    def position(self, checkpoint, found):
        """The text of a position. Any digest will do for a copy's content, if it is always the same and no other's."""
        if isinstance(checkpoint, dict):
            return json.dumps(checkpoint, sort_keys=True)
        if not isinstance(checkpoint, frozenset):
            return None if checkpoint is None else str(checkpoint)
        return self.digests.setdefault(checkpoint, "another digest" if found in self.digests.values() else found)

    @cached_property
    def events(self):
        return self.bench.macro("_events", stream=self.history.model, after="$after", up_to="$up_to")

    @cached_property
    def as_of(self):
        return self.bench.macro("as_of", history=f"{self.table}_history", valid_at="moment", known_at="recorded_at")

    def compare_outbox(self):
        newest = len(self.rules.ledger)
        if newest > self.delivered:
            events = self.events.replace("$after", str(self.delivered)).replace("$up_to", str(newest))
            for (event,) in self.bench.sql(f"select event from ({events}) as events order by ordinal"):
                data = json.loads(event)["data"]
                self.replica[f"{data['key'].get('part', '')}{data['key']['id']}"] = data["row"]
            self.delivered = newest
        self.compare(
            "outbox",
            [(row.id, row.version, row.colour, row.amount) for row in self.rules.live().values()],
            [(key, row["version"], row["colour"], row["amount"]) for key, row in self.replica.items() if row],
        )

    def compare_followers(self):
        if self.followed == len(self.rules.ledger):
            return
        self.followed = len(self.rules.ledger)
        self.bench.run_followers()

        amounts = {}
        for row in self.rules.live().values():
            amounts.setdefault(row.colour, []).append(row.amount)
        totals = [
            (colour, len(group), sum(filter(None, group)) if set(group) != {None} else None)
            for colour, group in amounts.items()
        ]
        self.compare("totals", totals, self.bench.sql(f"select colour, items, amount from {self.table}_totals"))
        if self.rules.ledger:
            self.compare_history()

    def compare_history(self):
        """Asks at every time at which anything became valid, as known after every batch."""
        ledger = self.rules.ledger
        days = {-1, NOW + len(ledger), *(entry.valid_from for batch in ledger for entry in batch.journal)}
        valid = ", ".join(
            f"({day}, timestamp '{self.recorded[day - NOW] if day > NOW else _time(day)}')" for day in days
        )
        answers = self.bench.sql(
            f"select valid.day, known.batch, {self.key('answer')}, answer.colour, answer.amount "
            f"from (values {valid}) as valid (day, moment) cross join {self.table}__batches as known "
            f"cross join lateral {self.as_of} as answer"
        )
        asked = [(day, batch) for day in days for batch in ledger if self.is_remembered(day, batch)]
        self.compare(
            "history",
            [
                (day, batch.number, row.id, row.colour, row.amount)
                for day, batch in asked
                for row in self.rules.as_of(day, batch)
            ],
            [row for row in answers if self.is_remembered(row[0], ledger[row[1] - 1])],
        )

    def is_remembered(self, day, batch):
        return True
