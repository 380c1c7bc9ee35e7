"""Mail: one message, or an mbox of many."""

import re
from email import message_from_bytes
from email.message import Message

from wordlaws.core.notes import left_out
from wordlaws.readers.extraction import Findings, ReadOptions
from wordlaws.readers.files.encoding import decode
from wordlaws.readers.files.source import Content

_NEXT_MESSAGE = re.compile(rb"\n(?=From \S+ [^\n]*\d\d:\d\d[^\n]*\n[\w-]+:)")


def _body(message: Message, name: str, options: ReadOptions) -> str:
    """The first part in plain text, or else in HTML."""
    parts = [part for part in message.walk() if part.get_content_disposition() != "attachment"]
    for kind in ("text/plain", "text/html"):
        for part in (part for part in parts if part.get_content_type() == kind):
            data, declared = part.get_payload(decode=True), options.encoding or part.get_content_charset()
            assert isinstance(data, bytes)
            try:
                text = data.decode(declared or "utf-8")
            except (LookupError, ValueError):  # mailers misname their encodings
                text = decode(data, name=name)
            if kind == "text/html":
                from wordlaws.readers.documents.html import visible_text

                return visible_text(text)
            return text.replace("\r\n", "\n").strip()
    return ""


def pieces(content: Content, options: ReadOptions, findings: Findings) -> list[str]:
    """The body of each message, which starts a page."""
    data = b"\n".join(map(bytes.rstrip, content.whole().removeprefix(b"\xef\xbb\xbf").splitlines()))
    messages = _NEXT_MESSAGE.split(data) if data.startswith(b"From ") else [data]
    findings.notes.append(left_out("The mail's headers and any attachments were left out."))
    return ["\n\n\f".join(_body(message_from_bytes(each), content.name, options) for each in messages)]
