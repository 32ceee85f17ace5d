"""The window's words for the engine's values."""

import html
import os

from PySide6.QtCore import QCoreApplication

from ...engine import Extra, Match, Status, is_within, printable

translate = QCoreApplication.translate


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def counted(count: int, one: str, many: str) -> str:
    return (one if count == 1 else many).format(f"{count:,}")


def files_text(count: int) -> str:
    return counted(count, translate("Labels", "{} file"), translate("Labels", "{} files"))


def words_text(count: int) -> str:
    return counted(count, translate("Labels", "{} word"), translate("Labels", "{} words"))


def status_text(status: Status) -> str:
    return sentence(status.reason)


def match_name(match: Match) -> str:
    return {
        Match.REFERENCE: translate("Labels", "Reference"),
        Match.IDENTICAL: translate("Labels", "Identical"),
        Match.SAME_TEXT: translate("Labels", "Same text"),
        Match.NUMBERS_DIFFER: translate("Labels", "Numbers differ"),
        Match.SIMILAR: translate("Labels", "Similar"),
    }[match]


def match_meaning(match: Match) -> str:
    return {
        Match.REFERENCE: translate(
            "Labels", "The other files of the group are measured against it."
        ),
        Match.IDENTICAL: translate("Labels", "Every byte is the same."),
        Match.SAME_TEXT: translate("Labels", "Only spacing, encoding or the file format differ."),
        Match.NUMBERS_DIFFER: translate(
            "Labels", "The same words around other numbers: these are different documents."
        ),
        Match.SIMILAR: translate("Labels", "Much of the text is shared, but not all."),
    }[match]


def extras_text(extras: Extra) -> list[str]:
    names = {
        Extra.PICTURES: translate("Labels", "pictures"),
        Extra.CHARTS: translate("Labels", "charts"),
        Extra.FORMULAS: translate("Labels", "formulas"),
        Extra.COMMENTS: translate("Labels", "comments"),
        Extra.FORM: translate("Labels", "a form"),
        Extra.MACROS: translate("Labels", "macros"),
        Extra.SIGNATURE: translate("Labels", "a signature"),
    }
    return [names[extra] for extra in extras]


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
