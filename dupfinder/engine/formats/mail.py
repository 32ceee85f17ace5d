"""Mail, alone or in an mbox: who wrote to whom and when, and every part."""

import datetime
import email
import email.policy
import email.utils
import re
from collections.abc import Iterator
from email.headerregistry import HeaderRegistry
from email.message import Message

from ..outcomes import Extra, NoText, Status
from .document import Document, Member
from .labels import joined, labelled
from .plain import decode
from .web import read_html

MAX_MBOX_BYTES = 256 << 20

# One body sent to two people, or with two attachments, is two different mails.
SEEN_HEADERS = ("From", "Sender", "Reply-To", "To", "Cc", "Bcc", "Date", "Subject", "Keywords")

# Every header is taken as mere text, since the parser of addresses raises on odd ones.
_POLICY = email.policy.default.clone(header_factory=HeaderRegistry(use_default_map=False))
_LENGTH = re.compile(rb"(\d{1,12}) *\r?\n")
# With a time or with nothing after it, unlike a line of a mail that was left unquoted.
_SEPARATOR = re.compile(rb"^From (?:[^\n]{0,200}\d:\d\d.{0,40})?\r?\n(?=[!-9;-~]+:)", re.MULTILINE)
_QUOTED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_WORD = re.compile(r"\w+")


def detect(data: bytes) -> str:
    return "mbox" if _SEPARATOR.match(data) else "emlx" if _LENGTH.match(data) else "eml"


def read(data: bytes) -> Document:
    mails = list(map(document_of, messages_in(data)))
    if len(mails) == 1:
        return mails[0]
    texts = (labelled(f"Mail {at}", "".join(one.parts)) for at, one in enumerate(mails, 1))
    return Document(joined(texts), members=tuple(one for mail in mails for one in mail.members))


def messages_in(data: bytes) -> Iterator[Message]:
    sources = [data.removeprefix(b"\xef\xbb\xbf")]
    if _SEPARATOR.match(data):
        if len(data) > MAX_MBOX_BYTES:
            raise NoText(Status.TOO_LARGE)
        sources = [_QUOTED_FROM.sub(rb"\1", one) for one in _SEPARATOR.split(data)[1:]]
    elif length := _LENGTH.match(data):
        # Apple Mail's own flags follow. A stated length is wrong once line ends are converted.
        flags = data.rfind(b"<?xml")
        is_flags = flags > 0 and data[flags:].rstrip().endswith(b"</plist>")
        sources = [data[length.end() : flags if is_flags else None]]
    return (email.message_from_bytes(source, policy=_POLICY) for source in sources)


def document_of(message: Message) -> Document:
    passages, members, extras = [seen_headers(message)], [], Extra.NONE
    words: set[str] = set()
    for part in message.walk():
        if part is not message and (headers := seen_headers(part)):
            passages.append(labelled("Enclosed mail", headers))
        if part.is_multipart():
            continue
        text = text_of(part)
        if part.get_content_type() == "text/html":
            page = read_html(text or "")
            text, extras = "".join(page.parts), extras | page.extras
        if text is None or part.get_filename():
            members.append(member := Member.of(part.get_filename(""), [content_of(part)]))
            passages.append(labelled("Attachment", f"{member.name}\n{text or ''}"))
        elif not words.issuperset(own := _WORD.findall(text)):
            # Most mail has its words twice, as plain text and as HTML.
            passages.append(labelled(f"Part: {part.get_content_type()}", text) if words else text)
            words.update(own)
    sent, sender = sent_at(message), str(message.get("From", ""))
    return Document(joined(passages), sent, extras=extras, members=tuple(members), author=sender)


def seen_headers(message: Message) -> str:
    """The date is in UTC, since one instant is written in many zones."""
    values = {name: list(map(str, message.get_all(name, []))) for name in SEEN_HEADERS}
    if sent := sent_at(message):
        values["Date"] = [email.utils.format_datetime(sent)]
    return "\n".join(f"{name}: {' '.join(one.split())}" for name in values for one in values[name])


def sent_at(message: Message) -> datetime.datetime | None:
    try:
        sent = email.utils.parsedate_to_datetime(str(message.get("Date", "")))
        return sent.replace(tzinfo=sent.tzinfo or datetime.UTC).astimezone(datetime.UTC)
    except ValueError, OverflowError:
        return None


def text_of(part: Message) -> str | None:
    if part.get_content_maintype() not in ("text", "multipart"):
        return None
    return decode(content_of(part), declared=part.get_content_charset()).replace("\r\n", "\n")


def content_of(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""
