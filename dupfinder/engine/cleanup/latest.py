"""The last thing that the user did, be it marks, a decision or a clean-up."""

from ..storage import history, journal
from ..storage.history import CleanUp
from ..storage.journal import Action, Entry
from .undo import stands


def last_done(author: str, since: int) -> Entry | CleanUp | None:
    """That can still be undone. What others did after the entry `since` is not this author's."""
    cleanups = {cleanup.entry: cleanup for cleanup in history.cleanups()}
    for entry in journal.entries():
        if entry.id > since and entry.author != author:
            continue
        if entry.action != Action.CLEAN_UP:
            if journal.has_effect(entry.id):
                return entry
        elif entry.id in cleanups and stands(cleanups[entry.id]):
            return cleanups[entry.id]
    return None
