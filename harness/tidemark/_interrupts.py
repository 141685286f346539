"""Ctrl-C, and the SIGTERM with which CI ends a job."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def on_interrupt(handler: Any) -> Iterator[None]:
    is_main = threading.current_thread() is threading.main_thread()
    previous = {number: signal.signal(number, handler) for number in (signal.SIGINT, signal.SIGTERM) if is_main}
    try:
        yield
    finally:
        for number, own in previous.items():
            signal.signal(number, own)


@contextmanager
def deferred_interrupts() -> Iterator[list[int]]:
    """Collects them, and raises afterwards. One that is raised inside a thread's lock would break the lock."""
    received: list[int] = []
    with on_interrupt(lambda number, _: received.append(number)):
        yield received
    if received:
        raise KeyboardInterrupt
