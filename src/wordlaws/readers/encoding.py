"""Bytes to characters."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from wordlaws.errors import InputError

LEAST_CONFIDENCE = 0.01
BYTES_PER_STRAY = 1000

_REMEDY = "if it is text, name its encoding with --encoding"
# On short texts these rare encodings win over Windows-1252 by chance.
_RARE = ("mac-latin2", "mac-turkish", "mac-iceland", "hp-roman8", "cp424", "cp775")
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_ISO_2022 = b"\x1b$"


def _is_utf8(data: bytes) -> bool:
    """Whether this is UTF-8 text but for a few NULs or stray bytes, either of which misleads chardet."""
    opening = data[:4096].rstrip(b"\0")
    if opening.count(0) >= len(opening) / 4 or len(_CONTROL.findall(opening)) > 1 + len(opening) / 100:
        return False
    if data.isascii():
        return _ISO_2022 not in data
    with suppress(UnicodeDecodeError):
        return bool(data.decode())
    text = data.decode(errors="ignore")
    strays = len(data) - len(text.encode())
    return len(text) - len(text.encode("ascii", "ignore")) >= 4 * strays


def _detected(data: bytes, name: str) -> str:
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data), prefer_superset=True, exclude_encodings=_RARE, no_match_encoding=None
    )
    if found["encoding"] is None:
        kind = found["mime_type"] or "application/octet-stream"
        raise InputError(f"{name}: is a binary file ({kind}), not text in a known encoding; {_REMEDY}")
    if found["confidence"] < LEAST_CONFIDENCE:
        raise InputError(f"{name}: is binary, or text whose encoding cannot be told; {_REMEDY}")
    return _codec_name(found["encoding"], name)


def _codec_name(encoding: str, name: str) -> str:
    try:
        "".encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(f"{name}: {encoding!r} is not an encoding; try one like utf-8 or cp949") from error
    return codecs.lookup(encoding).name


class Decoder:
    """Decodes a file block by block.

    Attributes:
        encoding: The encoding that was given or found; None while every byte has been ASCII.
        strays: The number of invalid sequences that were read as U+FFFD. Only a few are ever let pass.
    """

    def __init__(self, name: str, encoding: str | None = None, *, allow_strays: bool = False) -> None:
        self.name = name
        self.encoding = encoding and _codec_name(encoding, name)
        self.strays = 0
        self._allow_strays = allow_strays

    def _decoded(self, decoder: codecs.IncrementalDecoder, block: bytes, offset: int) -> str:
        state = decoder.getstate()
        try:
            return decoder.decode(block)
        except UnicodeDecodeError:
            decoder.setstate(state)
            decoder.errors = "replace"
            piece = decoder.decode(block)
            decoder.errors = "strict"
            self.strays += piece.count("\ufffd")
            if not self._allow_strays or self.strays * BYTES_PER_STRAY > offset + len(block):
                raise
            return piece

    def pieces(self, blocks: Iterable[bytes]) -> Iterator[str]:
        """The text of each block. The first block that is more than ASCII decides the encoding."""
        decoder = None
        offset = 0
        try:
            for block in blocks:
                if not self.encoding and block and not _is_utf8(block):
                    self.encoding = _detected(block, self.name)
                if not self.encoding and block.isascii():
                    yield block.decode("ascii")
                else:
                    self.encoding = self.encoding or "utf-8"
                    decoder = decoder or codecs.getincrementaldecoder(self.encoding)()
                    piece = self._decoded(decoder, block, offset)
                    yield piece if offset else piece.removeprefix("\ufeff")
                offset += len(block)
        except UnicodeError as error:
            place = offset + getattr(error, "start", 0)
            raise InputError(
                f"{self.name}: is not valid {self.encoding} near byte {place:,}; "
                "name the right encoding with --encoding, or mend the file"
            ) from error
        try:
            yield decoder.decode(b"", True) if decoder else ""
        except UnicodeError as error:
            cause = f"is truncated inside a {self.encoding} character"
            raise InputError(f"{self.name}: {cause}; get a fresh copy") from error


def decode(data: bytes, *, name: str, encoding: str | None = None) -> str:
    """Bytes as text, without a byte order mark. Line ends are left as they are."""
    return "".join(Decoder(name, encoding).pieces([data]))
