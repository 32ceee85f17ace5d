"""Mail: who wrote to whom and when, the body, and which files were attached."""

import email
import email.policy

import xxhash

from .document import Document, Member
from .plain import decode
from .web import read_html

# One body sent to two people, or with two attachments, is two different mails.
_HEADERS = ("From", "To", "Cc", "Date", "Subject")


def read(data: bytes) -> Document:
    message = email.message_from_bytes(data, policy=email.policy.default)
    lines = [f"{name}: {message[name]}" for name in _HEADERS if name in message]
    body, members = Document(), []
    if (part := message.get_body(("plain", "html"))) is not None:
        payload = part.get_payload(decode=True)
        assert isinstance(payload, bytes)
        text = decode(payload, declared=part.get_content_charset())
        body = read_html(text) if part.get_content_subtype() == "html" else Document(text)
        lines += ["", "".join(body.parts)]
    for attachment in message.iter_attachments():
        decoded, name = attachment.get_payload(decode=True), attachment.get_filename("")
        content = decoded if isinstance(decoded, bytes) else bytes(attachment)
        members.append(Member.of(name, [content]))
        lines.append(f"Attachment: {name} ({xxhash.xxh3_64_hexdigest(content)})")
    sent = getattr(message["Date"], "datetime", None)
    return Document("\n".join(lines), sent, extras=body.extras, members=tuple(members))
