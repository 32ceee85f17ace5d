"""Mail: who wrote to whom and when, the body, and which files were attached."""

import email
import email.policy

import xxhash

from .plain import decode
from .web import visible_text

# One body sent to two people, or with two attachments, is two different mails.
_HEADERS = ("From", "To", "Cc", "Date", "Subject")


def read(data: bytes) -> str:
    message = email.message_from_bytes(data, policy=email.policy.default)
    lines = [f"{name}: {message[name]}" for name in _HEADERS if name in message]
    if (body := message.get_body(("plain", "html"))) is not None:
        payload = body.get_payload(decode=True)
        assert isinstance(payload, bytes)
        text = decode(payload, declared=body.get_content_charset())
        lines += ["", visible_text(text) if body.get_content_subtype() == "html" else text]
    for attachment in message.iter_attachments():
        content = attachment.get_payload(decode=True)
        digest = xxhash.xxh3_64_hexdigest(
            content if isinstance(content, bytes) else bytes(attachment)
        )
        lines.append(f"Attachment: {attachment.get_filename('')} ({digest})")
    return "\n".join(lines)
