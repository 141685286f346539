"""A JSON Lines file as a subscriber."""

import json
import mmap
import os
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from filelock import lock_descriptor

from tidemark._deliver.destination import Receipt

_EVENT_START = b'{"specversion"'


class EventFile:
    page_size = 20_000

    def __init__(self, path: Path) -> None:
        self._path = path

    def send(self, events: Sequence[str]) -> Receipt:
        """Opens the file anew, so that it can be rotated. Errors leave out its name, which may be a mistyped URL."""
        try:
            with self._path.open("a+b") as file:
                lock_descriptor(file.fileno())
                if not _mend(file):
                    return Receipt(0, error="the file ends in a line that is not an event; give --to a file of its own")
                file.writelines(f"{event}\n".encode() for event in events)
                file.flush()
                os.fsync(file.fileno())
            _sync_folder(self._path.parent)
        except OSError as error:
            return Receipt(0, error=f"the file cannot be written: {error.strerror}")
        return Receipt(len(events))


def _mend(file: BinaryIO) -> bool:
    """Cuts off a torn last line, which was never acknowledged and comes again. False if the line is someone else's."""
    if not file.seek(0, os.SEEK_END):
        return True
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        whole = content.rfind(b"\n") + 1
        rest = content[whole:]
    if not _EVENT_START.startswith(rest[: len(_EVENT_START)].rstrip(b"\0")):  # A power cut can leave zeros.
        return False
    try:
        json.loads(rest)
    except ValueError:
        file.truncate(whole)
    else:
        file.write(b"\n")  # An editor may have taken the newline from an event that will not come again.
    return True


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
