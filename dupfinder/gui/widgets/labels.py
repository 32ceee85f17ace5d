"""The window's words for the engine's values."""

import html
import os

from PySide6.QtCore import QCoreApplication

from ...engine import UNCHECKED, Match, Relation, Status, is_within, printable

translate = QCoreApplication.translate


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def counted(count: int, one: str, many: str) -> str:
    return (one if count == 1 else many).format(f"{count:,}")


def files_text(count: int) -> str:
    return counted(count, translate("Labels", "{} file"), translate("Labels", "{} files"))


def folders_text(count: int) -> str:
    return counted(count, translate("Labels", "{} folder"), translate("Labels", "{} folders"))


def words_text(count: int) -> str:
    return counted(count, translate("Labels", "{} word"), translate("Labels", "{} words"))


def status_text(status: Status) -> str:
    return sentence(status.reason)


def match_name(match: Match) -> str:
    return {
        Match.IDENTICAL: translate("Labels", "Identical"),
        Match.SAME_TEXT: translate("Labels", "Same text"),
        Match.NUMBERS_DIFFER: translate("Labels", "Numbers differ"),
        Match.SIMILAR: translate("Labels", "Similar"),
    }[match]


def match_meaning(match: Match) -> str:
    return {
        Match.IDENTICAL: translate("Labels", "Every byte is the same."),
        Match.SAME_TEXT: translate(
            "Labels", "Only the encoding, the wrapping or the file's properties differ."
        ),
        Match.NUMBERS_DIFFER: translate(
            "Labels", "The same words around other numbers, as in two invoices."
        ),
        Match.SIMILAR: translate("Labels", "Much of the text is shared, but not all."),
    }[match]


def differences_text(differs: tuple[str, ...], has_same_words: bool) -> str:
    """As in "Same words; pictures differ"."""
    if len(differs) == 1 and differs[0].startswith(UNCHECKED):
        text = differs[0]
    elif len(differs) > 1 or differs[0].endswith("s") or differs[0].startswith("pages"):
        text = translate("Labels", "{} differ").format(", ".join(differs))
    else:
        text = translate("Labels", "{} differs").format(differs[0])
    return translate("Labels", "Same words; {}").format(text) if has_same_words else sentence(text)


def relation_text(relation: Relation) -> str:
    """What a pair's match means for the choice between them."""
    if relation.match == Match.SAME_TEXT and not relation.are_the_same:
        return translate("Labels", "The same words in two formats. Neither makes the other spare.")
    if not relation.differs:
        return match_meaning(relation.match)
    found = differences_text(relation.differs, relation.has_same_words) + "."
    return found if relation.has_same_words else f"{match_meaning(relation.match)} {found}"


def name_of(path: str) -> str:
    return printable(os.path.basename(path) or path)


def short_path(path: str, roots: tuple[str, ...]) -> str:
    """From the name of its scanned folder on, or from higher up if two of those have one name."""
    root = min((root for root in roots if is_within(path, root)), key=len, default=None)
    names = [os.path.basename(other) for other in roots]
    if root is None or names.count(os.path.basename(root)) > 1:
        return printable(path)
    return printable(path[len(os.path.dirname(root)) :].lstrip(os.sep) or path)


def tooltip(text: str) -> str:
    """Qt takes a tooltip that looks like HTML for HTML, so users' text must be escaped."""
    return f'<p style="white-space:pre-wrap">{html.escape(text)}</p>'


def literal(text: str) -> str:
    """For a menu or button, where & would mark a shortcut."""
    return text.replace("&", "&&")
