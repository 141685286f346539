"""Takes a file out of its packing, within the limit of size."""

import bz2
import gzip
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile, ZipInfo

from tidemark._land.errors import Ambiguous, Unreadable
from tidemark._land.options import MIB, Progress, ReadOptions

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ZIP = b"PK\x03\x04"
# Each packing's ending, how its content starts, and what opens it.
_PACKINGS: dict[str, tuple[bytes, Callable[[Path], Any]]] = {
    ".gz": (rb"\x1f\x8b", gzip.open),
    ".zst": (rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", zstd.open),
    ".bz2": (rb"BZh\d1AY", bz2.open),
    ".xz": (rb"\xfd7zXZ", lzma.open),
}
_DAMAGE = (EOFError, BadZipFile, zlib.error, lzma.LZMAError, zstd.ZstdError)
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}
_NO_DATA = re.compile(r"(^|/)(\.[^./]|__MACOSX/|Thumbs\.db$|desktop\.ini$)|/$")


def head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(512)


def unpacked(path: Path, target: Path, options: ReadOptions, progress: Progress) -> tuple[Path, str]:
    """The content and its name. A file that is not packed is its own content, and so is a workbook."""
    start = head(path)
    for ending, (signature, opener) in _PACKINGS.items():
        if re.match(signature, start):
            with intact(), opener(path) as source:
                _copy(source, path, target, options, progress)
            return target, path.name.lower().removesuffix(ending)
    if start.startswith((ZIP, b"PK\x05\x06")):
        with intact(), ZipFile(path) as archive:
            if _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
                member = _member(archive, options.member)
                with archive.open(member) as source:
                    _copy(source, path, target, options, progress)
                return target, member.filename
    elif path.suffix.lower() in {*_PACKINGS, ".zip"}:
        if len(start) < 8 and not re.search(b"[]}\n]", start):
            raise Unreadable("its packed data is cut off. Fetch it again.")
        return path, path.stem  # A browser has unpacked it, and kept the name.
    return path, path.name


@contextmanager
def intact() -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, OSError) as error:
        if getattr(error, "errno", None):  # Of the disk, not of the data.
            raise
        raise Unreadable(
            f"it is packed, or an Excel workbook, and is cut off or damaged ({error}). Fetch it again."
        ) from error
    except RuntimeError as error:  # zipfile's word for a password, or a method that it lacks.
        raise Unreadable("its zip archive has a password or an unusual packing. Unpack it first.") from error


def _member(archive: ZipFile, pattern: str | None) -> ZipInfo:
    files = [member for member in archive.infolist() if not _NO_DATA.search(member.filename)]
    wanted = [file for file in files if pattern in (None, file.filename) or fnmatchcase(file.filename, pattern or "")]
    listed = ", ".join(repr(file.filename) for file in (wanted or files)[:20]) or "no file"
    if not wanted:
        raise Unreadable(f"its zip archive holds {listed}{f', and none is {pattern!r}' if files else ''}.")
    if len(wanted) > 1:
        raise Ambiguous(f"its zip archive holds {listed}. Say which one to read with --member.")
    return wanted[0]


def _copy(source: Any, packed: Path, target: Path, options: ReadOptions, progress: Progress) -> None:
    progress("unpacking", None)
    size = packed.stat().st_size
    with target.open("wb") as file:
        while block := source.read(MIB):
            options.check_unpacked(size, file.tell() + len(block))
            file.write(block)
