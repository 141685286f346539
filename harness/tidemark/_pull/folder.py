"""The connector `folder`: the files that match a pattern."""

import os
import re
import time
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Annotated

from pydantic import Field

from tidemark._land.file_changes import file_version
from tidemark._pull.declaration import Settings, spelled
from tidemark.connectors import Context, File, Rejected, Retryable

# What editors, browsers and transfer tools call a file or folder until they have finished it.
_TEMPORARY = re.compile(r"^(\.|~\$|_temporary$|_SUCCESS$)|(~|\.(tmp|temp|part|partial|filepart|crdownload))$", re.I)


class _Options(Settings):
    settle_seconds: Annotated[float, Field(ge=0, le=3600)] = 5
    marker: Annotated[str, spelled(r"[^/\\\x00]+", "give an ending such as .done")] | None = None


class Folder:
    def __init__(self, context: Context) -> None:
        self._options = _Options.checked(context.options, "meta.tidemark.options")
        parts = Path(context.scope).expanduser().parts
        fixed = list(takewhile(lambda part: not re.search(r"[*?[]", part), parts))
        self._root, self._pattern = context.project_dir.joinpath(*fixed), "/".join(parts[len(fixed) :]) or "*"
        if len(fixed) == len(parts) and self._root.is_file():
            self._root, self._pattern = self._root.parent, self._root.name
        if re.search(r"[^/]\*\*|\*\*([^/]|$)", self._pattern):
            raise Rejected("in scope, ** stands for folders, as in inbox/**/*.csv.", error_class="misconfigured")

    def files(self) -> Iterator[File]:
        versions = {path: version for path in self._listed() if (version := file_version(path))}
        self._let_settle([modified for _, _, modified in versions.values()])
        marker = self._options.marker
        for path, version in versions.items():
            is_marked = not marker or path.with_name(path.name + marker).exists()
            name = path.relative_to(self._root).as_posix()
            yield File(name, path, complete=is_marked and file_version(path) == version)

    def _listed(self) -> list[Path]:
        try:
            os.scandir(self._root).close()  # A glob would take a folder that cannot be read for an empty one.
        except OSError as error:
            message = f"the folder {self._root} cannot be read: {error.strerror}. Check scope."
            raise Retryable(message, error_class="unavailable") from error
        inside, marker = self._root.resolve(), self._options.marker
        paths = [
            path
            for path in self._root.glob(self._pattern)
            if path.is_file()
            and path.resolve().is_relative_to(inside)
            and not any(map(_TEMPORARY.search, path.relative_to(self._root).parts))
            and not (marker and path.name.endswith(marker))
        ]
        return sorted(paths, key=_natural_order)

    def _let_settle(self, modified_ns: Sequence[int]) -> None:
        """Waits until the newest file has been left alone for long enough, or has been seen to change."""
        settle = self._options.settle_seconds
        age = time.time() - max(modified_ns, default=0) / 1e9
        time.sleep(max(0, min(settle, settle - age)))


def _natural_order(path: Path) -> tuple[list[int | str], Path]:
    """part-9 comes before part-10."""
    pieces = re.split(r"([0-9]+)", path.as_posix())
    return [int(piece) if number % 2 else piece for number, piece in enumerate(pieces)], path
