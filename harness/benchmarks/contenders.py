"""Each way of doing the job, over its own copy of the same log."""

import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path

from benchmarks.environments import tools_of
from benchmarks.measuring import Command, Cost, measure, median, resident
from benchmarks.workload import Log, check, opened

_FILES = Path(__file__).parent
PACED_RUN: Command = [sys.executable, "-P", _FILES / "paced_run.py"]


@dataclass(frozen=True)
class Contender:
    """`refresh` brings the `results`, tables or queries in the `database`, up to date with the `log` there."""

    database: Path
    log: Log
    refresh: Callable[[], Cost]
    results: tuple[str, ...] = ("main.accounts",)

    def load(self) -> Cost:
        with opened(self.database) as connection:
            self.log.create(connection)
        return self.refresh()

    def take(self, rows: int) -> Cost:
        with opened(self.database) as connection:
            self.log.add_batch(connection, rows)
        return self.refresh()

    def verify(self) -> None:
        with opened(self.database) as connection:
            check(connection, *self.results, checksum=self.log.checksum)

    @contextmanager
    def staying(self, command: Command) -> Iterator["Contender"]:
        """The same contender, refreshed by a resident process that has already played one round."""
        with resident(command, self.database.parent) as one_round:
            one_round()
            yield replace(self, refresh=one_round)


def in_turn(contenders: Mapping[str, Contender], repeats: int, rows: int) -> dict[str, Cost]:
    """Medians over batches that every contender takes in turn, so that drift in the machine falls on all alike."""
    costs: dict[str, list[Cost]] = {name: [] for name in contenders}
    for _ in range(repeats):
        for name, contender in contenders.items():
            costs[name].append(contender.take(rows))
    for contender in contenders.values():
        contender.verify()
    return {name: median(measured) for name, measured in costs.items()}


def dlt_command(work: Path) -> Command:
    return [tools_of("dlt", work) / "python", _FILES / "peers" / "dlt_pipeline.py"]


def dlt(work: Path, folder: Path, keys: int) -> Contender:
    folder.mkdir()
    command = dlt_command(work)
    return Contender(folder / "warehouse.duckdb", Log(keys), lambda: measure(command, folder), ("loaded.accounts",))


def sqlmesh(work: Path, folder: Path, keys: int) -> Contender:
    shutil.copytree(_FILES / "peers" / "sqlmesh", folder)
    program, log = tools_of("sqlmesh", work) / "sqlmesh", Log(keys)

    def refresh() -> Cost:
        day = date(2026, 1, 1) + timedelta(days=log.day)
        if log.day == 0:
            return measure([program, "plan", "--auto-apply", "--execution-time", str(day + timedelta(days=1))], folder)
        return measure([program, "run", "--skip-janitor", "--end", str(day)], folder)

    return Contender(folder / "warehouse.duckdb", log, refresh, ("loaded.accounts",))
