"""Disturbs a stream's commit from outside, between its statements, and sees whether the guarantees hold."""

import contextvars
import itertools
import re
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from tidemark._dbt.sandbox.names import Name, Place
from tidemark._dbt.sandbox.scratch import Scratch
from tidemark._dbt.sandbox.session import Send
from tidemark._errors import TidemarkError
from tidemark._scenarios.checking import Observed
from tidemark._scenarios.playing import Player, Prepared
from tidemark._scenarios.scenario import Expectation, Row, Rows, Run
from tidemark._terminal import count

MODEL, _SOURCE = Name("ref", ("log",)), Name("source", ("cases", "changes"))

_BETWEEN = "\n;\n"  # What the macro _together puts between the statements of a script, whatever an engine wraps it in.
_WRITE = re.compile(r"(?im)^\s*commit\b|\b(?:insert into|merge into|delete from|update)\s+\S*\blog(?:__[a-z]+)?\b")


class Broken(Exception):
    """A guarantee does not hold."""


class Log:
    """The cases' plain stream. Each batch has one position, a tombstone, and a row for quarantine."""

    def __init__(self, player: Player, prepared: Prepared, scratch: Scratch) -> None:
        self.scratch, self.strategy = scratch, player.session.call("_engine")["commit"]
        self._player, self._prepared = player, prepared
        self._tables: list[dict[str, str]] = [{}]  # The values by key that each checkpoint must come with.
        self.slowest_call = 0.0
        self.add_batch("A")
        with scratch.session.watching(self._timed):
            self.catch_up("with nothing in its way")

    @property
    def batches(self) -> int:
        return len(self._tables) - 1

    def add_batch(self, *keys: str) -> None:
        number = str(self.batches + 1)
        self._tables.append(self._tables[-1] | dict.fromkeys(keys, number))
        row: Row = {"seq": number, "version": number, "value": number}
        rows = [*(row | {"id": key} for key in (*keys, None)), row | {"id": f"D{number}", "deleted": "true"}]
        self._player.lead_up_to(self._prepared, self.scratch, Run(given={_SOURCE: _rows(rows)}))

    def run(self) -> str | TidemarkError:
        """Its result line or its error. It is a dbt command of its own, since work tables may be named for that."""
        self.scratch.session.start_invocation()
        manifest = self.scratch.layout.manifest(self.scratch.session.graph.manifest)
        try:
            return str(self.scratch.build(manifest.nodes[self._prepared.model.unique_id], manifest))
        except TidemarkError as error:
            return error

    def require_whole(self, when: str, batches: list[int]) -> None:
        """The table, the quarantine and the checkpoint must all be as one of these batches left them."""
        observed = Observed(self.scratch, self._prepared.model)
        checkpoint = int(observed.newest.get("cursor_to") or 0)
        if checkpoint not in batches:
            raise Broken(f"{when}, the checkpoint is {checkpoint}, and not {' or '.join(map(str, batches))}.")
        rows = _rows([{"id": key, "value": value} for key, value in self._tables[checkpoint].items()])
        for field, value in (("rows", rows), ("quarantined", str(checkpoint)), ("books_balance", "true")):
            if lines := observed.differences(Expectation(None, field, value)):
                raise Broken("\n".join([f"{when}, `{field}` does not fit the checkpoint {checkpoint}:", *lines]))

    def catch_up(self, when: str) -> None:
        if isinstance(result := self.run(), TidemarkError):
            raise Broken(f"{when}, the next run fails. {result}")
        self.require_whole(f"{when} and one more run", [self.batches])

    def _timed(self, sql: str, send: Send) -> object:
        started, answer = time.monotonic(), send(sql)
        self.slowest_call = max(self.slowest_call, time.monotonic() - started)
        return answer


def _rows(rows: list[Row]) -> Rows:
    return Rows(rows, {name: Place() for row in rows for name in row})


def fail_each_write(log: Log) -> str:
    """Has a statement fail ahead of a run's first write, then ahead of another run's second, and so on."""
    inside_scripts = 0
    for number in itertools.count(1):
        log.add_batch("A", f"B{number}")
        with log.scratch.session.watching(failure := _Failure(log, number)):
            result = log.run()
        if failure.writes_left:
            break
        inside_scripts += failure.is_inside_script
        when = f"after a statement failed ahead of write {number}"
        if not isinstance(result, TidemarkError):
            raise Broken(f"{when}, the run gave no error, but {result}.")
        log.require_whole(when, [log.batches - 1, log.batches])
        log.catch_up(when)
    if isinstance(result, TidemarkError):
        raise result
    if number == 1 or (log.strategy["sends_scripts"] and not inside_scripts):
        raise TidemarkError("the run's writes were not found among its statements, so none was made to fail.")
    return f"a failure ahead of each of {number - 1} writes, {inside_scripts} of them inside a script"


class _Failure:
    """Puts a statement that the engine cannot run ahead of the nth write. The rest of its script is sent too."""

    def __init__(self, log: Log, number: int) -> None:
        self.writes_left, self.is_inside_script = number, False
        self._failing = f"select * from {log.scratch.layout.relation(log.scratch.cast.streams()[0], '__missing')}"

    def __call__(self, sql: str, send: Send) -> object:
        statements = sql.split(_BETWEEN)
        for at, statement in enumerate(statements):
            if self.writes_left and _WRITE.search(statement):
                self.writes_left -= 1
                if not self.writes_left:
                    self.is_inside_script = at > 0
                    statements.insert(at, self._failing)
                    return send(_BETWEEN.join(statements) if at else self._failing)
        return send(sql)


def race(log: Log, rounds: int) -> str:
    """Brings two writers of one batch up to their first write, and releases them together."""
    winners, met = Counter[int](), 0
    with ThreadPoolExecutor(2) as pool:
        for number in range(1, rounds + 1):
            # A new key, since an engine may let two inserts pass where it would fail one of two updates.
            log.add_batch(f"B{number}")
            with _gate() as gate:
                writers = [_Writer(log, pool, gate, stops_at=1), _Writer(log, pool, gate, stops_at=1, is_second=True)]
                met += all(writer.is_stopped for writer in writers)
            results = [writer.result() for writer in writers]
            won = sum(isinstance(result, str) and result.startswith("PUBLISHED") for result in results)
            if won > 1:
                raise Broken(f"in race {number}, both writers published the batch.")
            winners[won] += 1
    # An engine may fail both writers now and then, which loses nothing.
    if not winners[1]:
        raise Broken(f"no race had a winner. The last ended so:\n{results[0]}\n{results[1]}")
    if not (met or log.strategy["holds_locks"]):
        raise TidemarkError("the two writers never reached their commits together.")
    log.catch_up(f"after {count(rounds, 'race')}")
    return f"one winner in {winners[1]} of {count(rounds, 'race')}; two commits were in flight in {met}"


def overtake_at_each_write(log: Log) -> str:
    """Stops one writer ahead of a write, and lets a second go as far as it can, with a newer batch."""
    with ThreadPoolExecutor(2) as pool:
        for number in itertools.count(1):
            log.add_batch(key := f"B{number}")
            with _gate() as gate:
                first = _Writer(log, pool, gate, stops_at=number)
                if not first.is_stopped:
                    break
                log.add_batch(key)
                second = _Writer(log, pool, gate, stops_at=0, is_second=True)
            when, results = f"after a second writer came ahead of write {number}", [first.result(), second.result()]
            if all(isinstance(result, TidemarkError) for result in results):
                raise Broken(f"{when}, both failed:\n{results[0]}\n{results[1]}")
            log.require_whole(when, [log.batches - 1, log.batches])
            log.catch_up(when)
    if isinstance(result := first.result(), TidemarkError):
        raise result
    if number == 1:
        raise TidemarkError("the run's writes were not found among its statements, so none was held up.")
    return f"a second writer ahead of each of {count(number - 1, 'write')}"


@contextmanager
def _gate() -> Iterator[threading.Event]:
    """It opens when the block ends, however that is."""
    gate = threading.Event()
    try:
        yield gate
    finally:
        gate.set()


class _Writer:
    """A run on a connection of its own, which waits for the gate ahead of the nth call that writes.

    Making one returns once it has stopped there or has ended; or, for a second writer, once it has been so long in one
    call that it must be waiting for the first. What is long follows from the engine's own pace. No run is given up.
    """

    def __init__(
        self, log: Log, pool: ThreadPoolExecutor, gate: threading.Event, stops_at: int, is_second: bool = False
    ) -> None:
        self._log, self._gate, self._writes_left = log, gate, stops_at
        self.is_stopped = False
        self._called_at: float | None = None
        running = pool.submit(contextvars.copy_context().run, self._run)
        self.result = running.result
        while not (self.is_stopped or running.done() or (is_second and self._is_blocked())):
            time.sleep(0.01)

    def _is_blocked(self) -> bool:
        return time.monotonic() - (self._called_at or float("inf")) > 1 + 5 * self._log.slowest_call

    def _run(self) -> str | TidemarkError:
        with self._log.scratch.session.watching(self._watch):
            return self._log.run()

    def _watch(self, sql: str, send: Send) -> object:
        if self._writes_left and _WRITE.search(sql):
            self._writes_left -= 1
            if not self._writes_left:
                self.is_stopped = True
                self._gate.wait()
        self._called_at = time.monotonic()
        try:
            return send(sql)
        finally:
            self._called_at = None
