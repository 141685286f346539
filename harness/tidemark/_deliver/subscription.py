"""One subscriber of one stream, held against every other sender."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from filelock import lock_descriptor

from tidemark._dbt import Project
from tidemark._deliver.destination import Destination
from tidemark._errors import TidemarkError

# Calls a macro on the stream and subscriber.
Subscription = Callable[..., Any]

# More than this says that the subscriber is broken, not the events.
MOST_REFUSALS_IN_A_ROW = 100


@dataclass
class Delivery:
    delivered: int = 0
    refused: int = 0
    replayed: int = 0
    error: str | None = None


@contextmanager
def locked(project: Project, stream: str, name: str) -> Iterator[Subscription]:
    """The lock ends with the process, however that ends. A DuckDB file is open only during each call."""
    busy = TidemarkError(f"another `tidemark deliver` is at work on {name}. Run again when it has finished.")
    with project.connect() as warehouse:
        lock = warehouse.call("_lock_subscriber", stream=stream, name=name)
        if not lock["is_free"]:
            raise busy
        if not lock["file"]:
            yield partial(warehouse.call, stream=stream, name=name)
            return

    path = project.root / lock["file"]
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        if not lock_descriptor(file.fileno(), blocking=False):
            raise busy
        yield partial(project.call, stream=stream, name=name)


def deliver(call: Subscription, destination: Destination, *, replay: bool = False) -> Delivery:
    """Sends the events of every batch that the stream has now."""
    newest_batch = call("_subscribe")
    done = Delivery(replayed=call("_replay_dead_letters") if replay else 0)
    refusals_in_a_row = 0
    while not done.error:
        page = call("_next_page", size=destination.page_size)
        if not page["lines"]:
            if _fill_queue(call, newest_batch):
                continue
            break

        # A refusal is stored before anything more is sent. Else a crash could send that event again after a newer one.
        receipt = destination.send(page["lines"].split("\n"))
        refusals_in_a_row = (0 if receipt.delivered else refusals_in_a_row) + bool(receipt.refusal)
        done.error = receipt.error
        if refusals_in_a_row == MOST_REFUSALS_IN_A_ROW:
            done.error = f"{receipt.refusal} to {refusals_in_a_row} events in a row"
        call("_settle", after=page["after"], **asdict(receipt) | {"error": done.error})
        done.delivered += receipt.delivered
        done.refused += bool(receipt.refusal)
    return done


def _fill_queue(call: Subscription, up_to: int) -> bool:
    """In little memory, unless the rows are too long for that."""
    try:
        return bool(call("_fill_queue", up_to=up_to, spare_memory=True))
    except TidemarkError as error:
        if not re.search("out of memory|failed to (pin|allocate)|could not allocate", str(error), re.IGNORECASE):
            raise
    return bool(call("_fill_queue", up_to=up_to, spare_memory=False))
