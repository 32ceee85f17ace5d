"""Mail: the headers that a person sees, and every part, decoded."""

import re
from collections.abc import Iterator
from email.message import Message

from ..formats.mail import SEEN_HEADERS, content_of, messages_in, seen_headers, text_of
from ..outcomes import Extra
from .inventory import Inventory
from .plain import of_text

# What servers and mail programs add on the way, and how a part is encoded. The headers that a
# person sees count in another form, and any that is on neither list counts as it is.
_UNSEEN = re.compile(
    "(?:x|arc|list|thread|resent|original)-.*|.*-(?:signature|results|spf)|received|return-path"
    "|(?:delivered|envelope)-to|delivery-date|message-id|in-reply-to|references|status|lines"
    "|user-agent|precedence|feedback-id|autocrypt|accept-language|mime-version"
    "|content-(?:type|transfer-encoding|disposition|length|language)",
    re.IGNORECASE,
)
_SIGNATURES = ("pgp-signature", "pkcs7-signature")
# The sentence for programs that cannot read mail in parts.
_USUAL_PREAMBLE = re.compile(r"This is an? [^.]{0,60}(?:MIME|signed message)[^\n]{0,40}", re.I)


def of_mail(data: bytes) -> Inventory:
    inventory = Inventory()
    for message in messages_in(data):
        for part in message.walk():
            _take_stock(part, inventory)
    if Extra.SIGNATURE in inventory.things:
        # It signs the encoded parts, and so may hold in only one of the two.
        inventory.count(data.replace(b"\r\n", b"\n").partition(b"\n\n")[2].rstrip())
    return inventory


def _take_stock(part: Message, inventory: Inventory) -> None:
    kind, name = part.get_content_type(), part.get_filename("")
    inventory.count(seen_headers(part), kind, name)
    inventory.count(*sorted(_other_headers(part)))
    if part.is_multipart():
        before = _USUAL_PREAMBLE.sub("", part.preamble or "")
        inventory.count(len(part.get_payload()), before.strip(), (part.epilogue or "").strip())
        if part.get_content_maintype() == "message":
            # In a report of delivery, or an enclosed mail, every header is content.
            inventory.count(*(str(one.items()) for one in part.walk() if one is not part))
        return
    text, content = text_of(part), content_of(part)
    if text is not None and not name and "\ufffd" not in text:
        inventory.count(of_text(text, may_be_prose=False).whole)
        return
    inventory.count(content)
    if kind.endswith(_SIGNATURES):
        inventory.name(Extra.SIGNATURE, [content])
    else:
        inventory.name(
            Extra.PICTURES if kind.startswith("image/") else Extra.ATTACHMENTS, [content]
        )


def _other_headers(part: Message) -> Iterator[str]:
    for name, value in part.items():
        is_unseen = _UNSEEN.fullmatch(name) and name.lower() != "x-priority"
        if not is_unseen and name.title() not in SEEN_HEADERS:
            yield f"{name.lower()}: {' '.join(str(value).split())}"
