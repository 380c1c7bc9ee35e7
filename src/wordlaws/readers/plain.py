"""Plain text, streamed."""

import io
from collections.abc import Iterator

from wordlaws.readers.document import Findings, ReadOptions
from wordlaws.readers.encoding import Decoder
from wordlaws.readers.source import Content


def pieces(content: Content, options: ReadOptions, findings: Findings) -> Iterator[str]:
    """The text a block at a time, with every kind of line end as a line feed."""
    decoder = Decoder(content.name, options.encoding)
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    for piece in decoder.pieces(content.blocks()):
        findings.encoding = decoder.encoding or "ascii"
        yield line_ends.decode(piece)
    yield line_ends.decode("", final=True)


def whole_text(content: Content, options: ReadOptions, findings: Findings) -> str:
    """The text at once, for markup that cannot be read in pieces."""
    decoder = Decoder(content.name, options.encoding)
    text = "".join(decoder.pieces([content.whole()]))
    findings.encoding = decoder.encoding or "ascii"
    return text
