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
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile, ZipInfo

from tidemark._land.errors import Ambiguous, OverLimit, Unreadable
from tidemark._land.options import MIB, Progress, ReadOptions

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ZIP = b"PK\x03\x04"
# Without this, a file written with --long above 27 is refused. Only as much of a window is touched as is unpacked.
_open_zstd = partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31})
# Each packing's ending, how its content starts, and what gives that in blocks.
_PACKINGS: dict[str, tuple[bytes, Callable[[Path], Iterator[bytes]]]] = {
    ".gz": (rb"\x1f\x8b", lambda path: _blocks(gzip.open, path)),
    ".zst": (rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", lambda path: _blocks(_open_zstd, path)),
    ".bz2": (rb"BZh\d1AY", lambda path: _blocks_of_parts(path, bz2.BZ2Decompressor)),
    ".xz": (rb"\xfd7zXZ", lambda path: _blocks_of_parts(path, lzma.LZMADecompressor)),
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
    for ending, (signature, blocks) in _PACKINGS.items():
        if re.match(signature, start):
            with intact():
                _copy(blocks(path), path, target, options, progress)
            return target, path.name.lower().removesuffix(ending)
    if start.startswith((ZIP, b"PK\x05\x06")):
        with intact(), ZipFile(path) as archive:
            if _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
                member = _member(archive, options.member)
                _copy(_blocks(archive.open, member), path, target, options, progress)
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
        if "not enough memory" in str(error):
            raise OverLimit("its packing needs more memory than there is. Unpack it first.") from error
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


def _blocks(opener: Callable[..., Any], *arguments: object) -> Iterator[bytes]:
    with opener(*arguments) as source:
        while block := source.read(MIB):
            yield block


def _blocks_of_parts(path: Path, new_decompressor: Callable[[], Any]) -> Iterator[bytes]:
    """bz2.open and lzma.open take a damaged part after the first for the end of the file, and say nothing."""
    decompressor = None
    for data in _blocks(open, path, "rb"):
        while data := data if decompressor else data.lstrip(b"\0"):  # Parts may be padded.
            decompressor = decompressor or new_decompressor()
            yield decompressor.decompress(data, MIB)
            while not (decompressor.eof or decompressor.needs_input):
                yield decompressor.decompress(b"", MIB)
            data, decompressor = (decompressor.unused_data, None) if decompressor.eof else (b"", decompressor)
    if decompressor:
        raise EOFError("it ends within a packed part")


def _copy(blocks: Iterator[bytes], packed: Path, target: Path, options: ReadOptions, progress: Progress) -> None:
    progress("unpacking", None)
    size = packed.stat().st_size
    with target.open("wb") as file:
        for block in blocks:
            options.check_unpacked(size, file.tell() + len(block))
            file.write(block)
