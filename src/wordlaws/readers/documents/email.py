"""Mail: one message, or an mbox of many."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from wordlaws.core.errors import InputError
from wordlaws.core.notes import Note
from wordlaws.readers.account import Account
from wordlaws.readers.extraction import Findings, ReadOptions, join_paragraphs
from wordlaws.readers.files.encoding import decode
from wordlaws.readers.files.source import Content
from wordlaws.readers.registry import reads
from wordlaws.readers.sample import Sample
from wordlaws.text.outline.marks import unmarked
from wordlaws.text.rule.hyphens import with_final_hyphen_kept

if TYPE_CHECKING:
    from email.message import MIMEPart

_NEXT_MESSAGE = re.compile(rb"\n(?=From \S+ [^\n]*\d\d:\d\d[^\n]*\n(?:[\w-]+:|>From ))")
# In flowed text (RFC 3676) a line that ends in a space goes on, after the next one's quote marks.
_SOFT_BREAK = r"(?<=[^>\n])(?<!\n--) \n>*+ ?+(?=.)"


def _characters(part: "MIMEPart", encoding: str | None, notes: list[str]) -> str:
    """Mailers misname their encodings and damage them, and one such message must not spoil a mailbox."""
    data, declared = part.get_payload(decode=True), "utf-8"
    assert isinstance(data, bytes)
    with suppress(LookupError, ValueError):
        declared = codecs.lookup(encoding or part.get_content_charset() or declared).name
        return data.decode("cp1252" if declared == "iso8859-1" else declared)
    if b"\0" not in data:  # or else it would pass for UTF-16
        with suppress(InputError):
            return decode(data, name="")
    if (
        note := Note(f"Some mail is not valid {declared}; its bad bytes were read as \ufffd.", "stray bytes")
    ) not in notes:
        notes.append(note)
    try:
        return data.decode(declared, "replace")
    except (LookupError, ValueError):  # the name is that of no encoding of text
        return data.decode(errors="replace")


def _decoded(part: "MIMEPart", encoding: str | None, findings: Findings) -> str:
    text = _characters(part, encoding, findings.notes)
    if part.get_content_subtype() == "html":
        from wordlaws.readers.layout.web_page import visible_text

        return unmarked(visible_text(text, findings.account))[0]  # the headings in mail open no chapters
    text = text.replace("\r\n", "\n")
    if str(part.get_param("format")).lower() == "flowed":
        text = re.sub(_SOFT_BREAK, "" if str(part.get_param("delsp")).lower() == "yes" else " ", text)
    return text


def _shown(part: Any, account: Account) -> Iterator["MIMEPart"]:
    """The parts that a mail program shows as text. Of alternatives, that in plain text is taken unless it is blank."""
    is_text = part.get_content_type() in ("text/plain", "text/html") or part.get_param("format") == "text"
    if part.is_attachment() or not (is_text or part.get_content_maintype() == "multipart"):
        account.leave_out("attachments")
    elif not part.is_multipart():
        yield part
    else:
        if outside := f"{part.preamble or ''} {part.epilogue or ''}".strip():
            account.leave_out("text outside the parts", outside)
        children = list(part.iter_parts())
        if part.get_content_subtype() == "alternative":
            bodies = (part.get_body([kind]) for kind in ("plain", "html"))
            body = next((body for body in bodies if body is not None and body.get_payload(decode=True).strip()), None)
            children = [child for child in children if body in child.walk()] or children
        for child in children:
            yield from _shown(child, account)


def _is_mail(sample: Sample) -> bool:
    """Whether it opens with headers that a mail program wrote. A person may type "From:" and "Subject:" too."""
    headers = re.match(
        r"(From \S+ [^\n]*\d\d:\d\d[^\n]*\n)?(?:[A-Za-z][\w-]*+:[^\n]*+\n(?:[ \t][^\n]*+\n)*+)++", sample.opening
    )
    return bool(
        headers and (headers[1] or re.search(r"(?im)^(?:Content-Type|Message-ID|Received|MIME-Version):", headers[0]))
    )


@reads("email", suffixes=".eml .mbox", fits=_is_mail)
def pieces(content: Content, options: ReadOptions, findings: Findings) -> list[str]:
    """The body of each message, which starts a page."""
    from email import message_from_bytes
    from email.message import MIMEPart

    class Part(MIMEPart):
        """Its headers stay strings. Parsing them is slow, and fails on some real mail."""

        def is_attachment(self) -> bool:
            return self.get_content_disposition() == "attachment"

    messages = [b"\n".join(content.whole().removeprefix(codecs.BOM_UTF8).splitlines())]
    if messages[0].startswith(b"From "):
        messages = [re.sub(rb"\n>(>*From )", rb"\n\1", each) for each in _NEXT_MESSAGE.split(messages[0])]
    findings.account.leave_out("headers")
    shown = (_shown(message_from_bytes(each, Part), findings.account) for each in messages)
    bodies = (join_paragraphs(_decoded(part, options.encoding, findings) for part in parts) for parts in shown)
    return ["\n\n\f".join(map(with_final_hyphen_kept, bodies))]
