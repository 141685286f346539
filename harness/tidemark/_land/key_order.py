"""One order for the keys of nested JSON, so that equal values are equal text."""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

# By column, the keys of each kind of object that has an order of its own.
Orders = dict[str, list[list[str]]]

_MOST_ORDERS = 1_000


class KeyOrder:
    """Sorted, unless the table had those keys in another order before: sorting them would look like a change."""

    def __init__(self, fetch_orders: Callable[[], Orders] = dict) -> None:
        self._fetch_orders = fetch_orders

    def arranged(self, column: str, keys: Iterable[str]) -> list[str]:
        return self._kept.get((column, frozenset(keys))) or sorted(keys)

    @cached_property
    def _kept(self) -> dict[tuple[str, frozenset[str]], list[str]]:
        return {(column, frozenset(keys)): keys for column, orders in self._fetch_orders().items() for keys in orders}


def orders_in(rows: Iterable[Mapping[str, str | None]]) -> Orders:
    """The first order in which the rows have each set of keys, where that is not the sorted one."""
    first: dict[tuple[str, frozenset[str]], list[str]] = {}

    def note(column: str, found: dict[str, Any]) -> None:
        first.setdefault((column, frozenset(found)), list(found))

    for row in rows:
        for column, text in row.items():
            with suppress(ValueError, RecursionError):  # A text that only starts like JSON.
                json.loads(text or "null", object_hook=partial(note, column))
    orders: Orders = {}
    unsorted = [(column, keys) for (column, _), keys in first.items() if keys != sorted(keys)]
    for column, keys in unsorted[:_MOST_ORDERS]:
        orders.setdefault(column, []).append(keys)
    return orders
