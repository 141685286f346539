"""The generated change log, and the check that a result is right. The same SQL runs on every engine."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import duckdb

COLUMNS = ("seq", "id", "version", "deleted", "name", "status", "amount", "updated_at")
# Leaves room for stale versions among the stored ones. Below them all, an engine could skip looking for them.
_VERSION_STEP = 100_000_000
_PAYLOAD = """
    'customer ' || cast(seq * 7919 % 1000003 as varchar),
    case seq % 3 when 0 then 'open' when 1 then 'paid' else 'shipped' end,
    cast(seq * 31 % 100000 / 100.0 as decimal(12, 2)),
    timestamp '2026-01-01' + interval '{day}' day + seq % 86400 * interval '1' second
"""
_CHECKSUM = """
    count(*), sum(seq), sum(id * (version % 997)), sum(amount * (id % 97)), sum(length(name || status) * (id % 89)),
    sum(cast(extract(minute from updated_at) as bigint) * (id % 83))
"""


def _series(first: int, last: int) -> str:
    return f"generate_series(cast({first} as bigint), {last}) as positions (seq)"


@dataclass
class Log:
    """A log of `keys` first versions, and then of batches. Batch n is dated n days after the first load."""

    keys: int
    last_seq: int = 0
    day: int = 0
    series: Callable[[int, int], str] = _series
    checksum: ClassVar[str] = _CHECKSUM

    def create(self, cursor: Any) -> None:
        cursor.execute("create schema raw")
        cursor.execute("""
            create table raw.changes (
                seq bigint, id bigint, version bigint, deleted boolean,
                name varchar, status varchar, amount decimal(12, 2), updated_at timestamp
            )
        """)
        self._append(cursor, self.keys, f"seq, seq * {_VERSION_STEP}, false")

    def add_batch(self, cursor: Any, rows: int) -> None:
        """70% updates, 20% inserts, 5% deletes and 5% stale versions, scattered over all keys. Some keys come twice."""
        self.day += 1
        scattered = f"(seq * 48271 % 2147483647) * (seq * 69621 % 2147483647) % 2147483647 % {self.keys} + 1"
        key = f"case when seq % 20 < 4 then seq else {scattered} end"
        version = f"case when seq % 20 = 4 then ({scattered}) * {_VERSION_STEP} - seq else seq * {_VERSION_STEP} end"
        self._append(cursor, rows, f"{key}, {version}, seq % 20 = 5")

    def renew_all(self, cursor: Any) -> None:
        self.day += 1
        self._append(cursor, self.keys, f"seq - {self.last_seq}, seq * {_VERSION_STEP}, false")

    def _append(self, cursor: Any, rows: int, id_version_deleted: str) -> None:
        positions = self.series(self.last_seq + 1, self.last_seq + rows)
        cursor.execute(f"insert into raw.changes select seq, {id_version_deleted}, {self._payload()} from {positions}")
        self.last_seq += rows

    def _payload(self) -> str:
        return _PAYLOAD.format(day=self.day)


class NarrowLog(Log):
    """A key, a version, a flag, 12 characters and the position. A batch updates keys that are evenly spread."""

    checksum = "count(*), sum(seq), sum(id * version), sum(ascii(name) * (id % 89))"

    def create(self, cursor: Any) -> None:
        cursor.execute("create schema raw")
        cursor.execute("create table raw.changes (seq bigint, id bigint, version bigint, deleted boolean, name text)")
        self._append(cursor, self.keys, "seq, 0, false")

    def add_batch(self, cursor: Any, rows: int) -> None:
        self.day += 1
        self._append(cursor, rows, f"(seq - {self.last_seq + 1}) * {self.keys // rows} + 1, {self.day}, false")

    def _payload(self) -> str:
        return "substr(md5(cast(seq as varchar)), 1, 12)"


def check(cursor: Any, *results: str, checksum: str = _CHECKSUM) -> None:
    """Raises unless each result, a query or table with a `deleted` column, has the highest version of each live key."""
    cursor.execute(f"""
        select {checksum} from raw.changes
        where not deleted and (id, version) in (select id, max(version) from raw.changes group by id)
    """)
    expected = cursor.fetchall()
    for result in results:
        cursor.execute(f"select {checksum} from {result} as result where not deleted")
        if (actual := cursor.fetchall()) != expected:
            raise AssertionError(f"{result} is wrong: {actual} where the log gives {expected}")


@contextmanager
def opened(path: Path, is_for_dbt_2: bool = False) -> Iterator[Any]:
    # dbt 2 has an older DuckDB, which must be able to open the file.
    with duckdb.connect(path, config={"storage_compatibility_version": "v1.5.0"} if is_for_dbt_2 else {}) as connection:
        yield connection
