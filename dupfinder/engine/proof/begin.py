"""Having stock taken of a file: in a worker if it needs a parser, and otherwise here."""

import functools
from collections.abc import Callable

from ..formats import extract
from ..formats.extract import Source, decoded, result_of, with_newlines
from ..formats.table import UNPARSED, is_code
from ..runtime.progress import Progress
from ..runtime.workers import Worker
from .inventory import Inventory
from .plain import of_stream, of_text
from .stock import of_document


def begin_inventory(
    source: Source, worker: Worker | None, progress: Progress, with_pages: bool = True
) -> Callable[[], Inventory]:
    """Returns the call that gives it, or raises NoText or OSError."""
    if source.family in UNPARSED:
        return functools.partial(_of_plain, source, progress)
    job = source.path, source.digest, source.family, with_pages
    if worker is None:
        return functools.partial(of_document, *job)
    ticket = worker.submit(of_document, *job, seconds=extract.PARSE_SECONDS)
    return functools.partial(result_of, ticket, progress)


def _of_plain(source: Source, progress: Progress) -> Inventory:
    text = decoded(source, progress)
    if not isinstance(text, str):
        return of_stream(with_newlines(text))
    inventory = of_text("".join(with_newlines([text])), may_be_prose=not is_code(source.path))
    if "\ufffd" in text:
        inventory.count(source.digest)  # different bytes may have been decoded alike
    return inventory
