"""Disturbs a stream's commit from outside, between its statements, and sees whether the guarantees hold."""

import contextvars
import itertools
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from tidemark._dbt.sandbox import guard
from tidemark._dbt.sandbox.names import Name
from tidemark._dbt.sandbox.scratch import Scratch
from tidemark._errors import TidemarkError
from tidemark._scenarios.checking import Observed
from tidemark._scenarios.inputs import as_rows, fill_input
from tidemark._scenarios.playing import Player
from tidemark._scenarios.scenario import Expectation

_BLOCKED_AFTER_SECONDS = 2  # A second writer that is this long in one statement is taken to wait for the first.


class Broken(Exception):
    """A guarantee does not hold."""


class Log:
    """The cases' plain stream. Each batch has one position, and a row for quarantine."""

    def __init__(self, player: Player, scratch: Scratch) -> None:
        self.scratch = scratch
        self._node = player.graph.find(Name("ref", ("log",)))
        (self._source,) = scratch.cast.inputs
        self._columns = player.inputs.real_columns(scratch.cast.nodes[self._source])
        self._tables: list[dict[str, str]] = [{}]  # The values by key that each checkpoint must come with.
        self.add_batch("A")
        self.catch_up("with nothing in its way")

    @property
    def batches(self) -> int:
        return len(self._tables) - 1

    def add_batch(self, *keys: str) -> None:
        number = str(self.batches + 1)
        self._tables.append(self._tables[-1] | dict.fromkeys(keys, number))
        rows = [{"seq": number, "id": key, "version": number, "value": number} for key in (*keys, None)]
        fill_input(self.scratch, self._source, self._columns, rows)

    def run(self) -> str | None:
        """As a dbt command of its own, since an engine may name its work tables for that."""
        self.scratch.session.start_invocation()
        return self.scratch.run()

    def require_whole(self, when: str, batches: list[int]) -> None:
        """The table, the quarantine and the checkpoint must all be as one of these batches left them."""
        observed = Observed(self.scratch, self._node)
        checkpoint = int(observed.newest.get("cursor_to") or 0)
        if checkpoint not in batches:
            raise Broken(f"{when}, the checkpoint is {checkpoint}, and not {' or '.join(map(str, batches))}.")
        rows = sorted((str(row["id"]), str(row["value"])) for row in as_rows(observed.table("rows")))
        if rows != sorted(self._tables[checkpoint].items()):
            raise Broken(f"{when}, the checkpoint is {checkpoint}, but the table has {rows}.")
        if (quarantined := len(observed.table("quarantined")["rows"])) != checkpoint:
            raise Broken(f"{when}, the checkpoint is {checkpoint}, but the quarantine has {quarantined} rows.")
        if lines := observed.differences(Expectation(None, "books_balance", "true")):
            raise Broken(f"{when}, the books do not balance. {'; '.join(lines[1:])}")

    def catch_up(self, when: str) -> None:
        if error := self.run():
            raise Broken(f"{when}, the next run fails. {error}")
        self.require_whole(f"{when} and one more run", [self.batches])

    def statements(self, sql: str) -> list[tuple[str, bool]]:
        """Each with whether it commits, or changes one of the stream's own tables."""
        own = {(self._node.name + suffix,) for suffix in ("", "__tombstones", "__journal", "__quarantine", "__batches")}
        return [
            (statement, words[0] == "commit" or any(path[-1:] in own for path in guard.written(words)))
            for statement, words in self.scratch.guard.statements(sql)
        ]


def interrupt_each_write(log: Log) -> str:
    """Cuts a run off ahead of its first write, then another ahead of its second, and so on."""
    for number in itertools.count(1):
        log.add_batch("A", f"B{number}")
        cut = _Cut(log, number)
        with log.scratch.session.watching(cut):
            error = log.run()
        if not cut.has_happened:
            break
        when = f"after a run was cut off ahead of write {number}"
        log.require_whole(when, [log.batches - 1, log.batches])
        log.catch_up(when)
    if error or number == 1:
        raise TidemarkError(error or "none of the run's writes passed where they can be interrupted.")
    return f"cut off ahead of each of {number - 1} writes"


class _Cut:
    """From the nth write on, nothing reaches the engine, as if the process had died. A script is cut in its middle."""

    def __init__(self, log: Log, number: int) -> None:
        self._log, self._writes_left = log, number

    @property
    def has_happened(self) -> bool:
        return self._writes_left == 0

    def __call__(self, sql: str, send: Callable[[str], object]) -> None:
        statements = self._log.statements(sql)
        for sent, (_, is_write) in enumerate(statements):
            if not self.has_happened and is_write:
                self._writes_left -= 1
            if self.has_happened:
                if sent:
                    send(";\n".join(statement for statement, _ in statements[:sent]))
                raise TidemarkError("cut off")


def race_at_each_write(log: Log) -> str:
    """Stops one writer ahead of a write, and lets a second go as far as it can, with a newer batch."""
    for number in itertools.count(1):
        # A new key, since an engine may let two inserts pass where it would fail one of two updates.
        log.add_batch(key := f"B{number}")
        rival = _Rival(log, number, key)
        with rival, log.scratch.session.watching(rival):
            error = log.run()
        if not rival.has_started:
            break
        when = f"after a second writer came ahead of write {number}"
        if error and (other := rival.error()):
            raise Broken(f"{when}, both failed. The first: {error} The second: {other}")
        log.require_whole(when, [log.batches - 1, log.batches])
        log.catch_up(when)
    if error or number == 1:
        raise TidemarkError(error or "none of the run's writes passed where they can be held up.")
    return f"a second writer ahead of each of {number - 1} writes"


class _Rival(ThreadPoolExecutor):
    """Watches the first writer, and runs the second, on a connection of its own, ahead of the first's nth write."""

    def __init__(self, log: Log, number: int, key: str) -> None:
        super().__init__(1)
        self._log, self._writes_left, self._key = log, number, key
        self._second: Future[str | None] = Future()
        self._last_heard = 0.0

    @property
    def has_started(self) -> bool:
        return self._writes_left == 0

    def error(self) -> str | None:
        return self._second.result()

    def __call__(self, sql: str, send: Callable[[str], object]) -> None:
        if self.has_started or not any(is_write for _, is_write in self._log.statements(sql)):
            return
        self._writes_left -= 1
        if self.has_started:
            self._last_heard = time.monotonic()
            self._second = self.submit(contextvars.copy_context().run, self._write)
            while wait([self._second], 0.05).not_done and time.monotonic() < self._last_heard + _BLOCKED_AFTER_SECONDS:
                pass

    def _write(self) -> str | None:
        def hear(*_: object) -> None:
            self._last_heard = time.monotonic()

        with self._log.scratch.session.watching(hear):
            self._log.add_batch(self._key)
            return self._log.run()
