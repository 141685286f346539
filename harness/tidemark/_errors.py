"""What can go wrong in a way that the user can fix, and the exit codes."""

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
