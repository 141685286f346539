"""What can go wrong in a way that the user can fix, the words for it, and the exit codes."""

import re
from enum import IntEnum


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    USAGE = 2
    HELD = 3


class TidemarkError(Exception):
    """Names the cause and the fix. The CLI prints it without a traceback and exits 1."""


class MacroError(TidemarkError):
    """A macro failed, though the warehouse answers. So it may concern only the stream that was asked about."""

    def __init__(self, message: str, needs: str | None = None) -> None:
        super().__init__(message)
        # What would let the run pass, if the package has said: refresh, migrate, reset, or another engine.
        self.needs = needs


def engine_words(error: MacroError) -> str | None:
    """What the engine said, without its excerpt of our statement. None if it was the package that refused."""
    if "tidemark: " in str(error.__cause__):
        return None
    return re.sub(r"^\w+ Error\n|\s*\nLINE \d+:.*", "", str(error), flags=re.DOTALL)
