"""Outlook's .msg, turned into the mail that it stands for."""

import email.utils
import mimetypes
from email.headerregistry import HeaderRegistry
from email.message import Message
from typing import Any

import oxmsg

from .document import Document
from .mail import document_of

_RECIPIENT_KIND = 0x0C15
_HEADER = HeaderRegistry(use_default_map=False)
_KINDS = {1: "To", 2: "Cc", 3: "Bcc"}


def read(data: bytes) -> Document:
    stored, mail = oxmsg.Message.load(data), Message()
    headers = {name.title(): value for name, value in stored.message_headers.items()}
    recipients: dict[str, list[str]] = {}
    for one in stored.recipients:
        kind = _KINDS.get(one.properties.int_prop_value(_RECIPIENT_KIND) or 0, "To")
        name, address = (text.rstrip("\0") for text in (one.name, one.email_address))
        recipients.setdefault(kind, []).append(f"{name} <{address}>" if name != address else name)
    own = {kind: ", ".join(names) for kind, names in recipients.items()}
    own["From"] = stored.sender or ""
    own["Date"] = email.utils.format_datetime(stored.sent_date) if stored.sent_date else ""
    # The headers as they were received, where it has them, are those of its .eml.
    for name, value in (own | headers | {"Subject": stored.subject}).items():
        if value and not name.startswith("Content-"):
            mail[name] = str(_HEADER(name, " ".join(value.replace("\0", "").split())))
    mail.set_type("multipart/mixed")
    for kind, body in (("plain", stored.body), ("html", _html_of(stored))):
        mail.attach(_part(f"text/{kind}; charset=utf-8", (body or "").rstrip("\0").encode()))
    for attachment in stored.attachments:
        name = (attachment.file_name or "").rstrip("\0")
        kind = attachment.mime_type or mimetypes.guess_file_type(name)[0] or "application/unknown"
        part = _part(kind, (attachment.attached_by_value and attachment.file_bytes) or b"")
        part.add_header("Content-Disposition", "attachment", filename=name or "unnamed")
        mail.attach(part)
    return document_of(mail)


def _html_of(stored: Any) -> str | None:
    try:
        return str(stored.html_body or "")
    except UnicodeError, LookupError:
        return None


def _part(kind: str, content: bytes) -> Message:
    part = Message()
    part["Content-Type"] = kind
    part.set_payload(content)
    return part
