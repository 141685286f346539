"""A text file in any encoding, as blocks of UTF-8."""

import codecs
import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import charset_normalizer

from tidemark._land.errors import Ambiguous, Unreadable
from tidemark._land.options import MAX_LINE_BYTES, Progress, no_progress, too_long

BLOCK_BYTES = 256 * 1024  # Small enough to stay in the processor's cache over several passes.


class TextFile:
    def __init__(self, path: Path, encoding: str | None, notes: list[str]) -> None:
        self._path = path
        self._is_guessed = encoding is None
        self._encoding = codecs.lookup(encoding or self._guess_encoding(notes)).name.removesuffix("-sig")

    def blocks(self, progress: Progress = no_progress) -> Iterator[bytes]:
        """Without a byte-order mark. Bytes that are invalid in a UTF-8 file stay, so that only their line is lost."""
        blocks = self._raw_blocks(progress)
        if self._encoding != "utf-8":
            blocks = self._transcoded(blocks)
        yield next(blocks, b"").removeprefix(codecs.BOM_UTF8)
        yield from blocks

    def line_blocks(self, progress: Progress = no_progress) -> Iterator[bytes]:
        """Blocks of whole lines. Only the last line may lack an end."""
        rest = b""
        for block in self.blocks(progress):
            # A CR at the very end may be half of a CRLF.
            end = block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1
            if len(rest) + len(block) > MAX_LINE_BYTES < len(rest) + len(block.splitlines()[0]):
                raise too_long("a line", "Check the file's format, or name it with --format.")
            if end:
                yield rest + block[:end]
                rest = b""
            rest += block[end:]
        if rest := rest.removesuffix(b"\x1a"):  # DOS ends a file with Ctrl-Z.
            yield rest

    def _raw_blocks(self, progress: Progress = no_progress) -> Iterator[bytes]:
        size = self._path.stat().st_size
        with self._path.open("rb") as file:
            while block := file.read(BLOCK_BYTES):
                progress("reading", file.tell() / max(size, 1))
                yield block

    def _guess_encoding(self, notes: list[str]) -> str:
        with self._path.open("rb") as file:
            head = file.read(4096)
        is_wide = head.startswith((codecs.BOM_LE, codecs.BOM_BE)) or head.count(0) > max(len(head) / 10, 1)
        # Tables are full of what would be noise in prose, so no amount of that rules an encoding out.
        if is_wide and (match := charset_normalizer.from_bytes(_whole_characters(head), threshold=math.inf).best()):
            encoding = match.encoding.replace("_", "-")
            if match.bom:
                return encoding
        elif self._starts_as_utf8():
            return "utf-8"
        else:
            # A detector cannot tell code pages apart by the few names in a table, and would make Muńoz of Muñoz.
            encoding = "windows-1252"
        notes.append(f"read as {encoding}, since it is not UTF-8 (--encoding says otherwise)")
        return encoding

    def _starts_as_utf8(self) -> bool:
        """Goes by the first characters that are not ASCII, wherever they are."""
        blocks = self._raw_blocks()
        block = next((block for block in blocks if not block.isascii()), b"") + next(blocks, b"")
        return not (found := re.search(rb"[\x80-\xff]+", block)) or is_utf8(found[0])

    def _transcoded(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        decoder = codecs.getincrementaldecoder(self._encoding)()
        try:
            for block in blocks:
                if self._is_guessed and self._encoding == "cp1252":
                    _refuse_utf8_lines(block)
                yield decoder.decode(block).encode()
            yield decoder.decode(b"", final=True).encode()
        except UnicodeError as error:
            raise Unreadable(
                f"it is not valid {self._encoding} text ({getattr(error, 'reason', error)}). "
                "Fetch it again if it is cut off, or name its encoding with --encoding."
            ) from error


def is_utf8(data: bytes) -> bool:
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False


def decoded(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def _whole_characters(head: bytes) -> bytes:
    """The detector rules out UTF-16 for a sample that ends within a character, such as an emoji."""
    end = len(head) // 4 * 4
    while re.search(rb"[\xd8-\xdb]", head[end - 2 : end]):
        end -= 4
    return head[: end or len(codecs.BOM_LE)]


def _refuse_utf8_lines(block: bytes) -> None:
    if not block.decode(errors="ignore").isascii():
        for line in block.splitlines():
            if not line.isascii() and is_utf8(line):
                raise Ambiguous(
                    f"some lines are UTF-8 ({line.decode()[:60]!r}) and most are not. Name the encoding with "
                    "--encoding; under utf-8, the other lines are rejected."
                )
