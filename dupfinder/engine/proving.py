"""The stage that takes stock of the files whose words and format another file has."""

from collections.abc import Iterator
from contextlib import closing

import numpy as np

from .arrays import Array, classify, lookup, repeated
from .files import Files
from .formats.extract import Source
from .formats.table import UNPARSED, Family, is_code
from .indexes import FileId, FileIds
from .outcomes import Extra, Interrupted, NoText, Status
from .paths import Region
from .proof.inventory import Inventory, digest
from .records import NAMED_PAGES, PROOF, content_keys
from .relate.classes import Classes
from .relate.proofs import Proofs
from .runtime.bits import mix
from .runtime.parallel import batches, in_parallel
from .runtime.progress import Progress, Stage
from .runtime.workers import Worker, Workers
from .storage.cache import Cache
lazy from .proof.begin import begin_inventory

# Costs are in bytes of plain text. A document that needs a parser is a batch of its own.
_BATCH_COST, _FILE_COST = 1 << 20, 4000


def prove(
    files: Files,
    classes: Classes,
    earlier: Proofs | None,
    relisted: Region,
    cache: Cache,
    workers: Workers,
    progress: Progress,
) -> Proofs:
    """A proof that failed for a passing reason is tried again if its file was `relisted`."""
    read = classes.read
    formats = files.contents["format"][read]
    kin = mix(classes.of_file[read].astype(np.uint64)) + formats
    wanted = np.flatnonzero(repeated(kin) & (files.status[read] == Status.TEXT))
    keys, records = content_keys(files.openings)[read[wanted]], np.zeros(len(wanted), PROOF)
    as_code = np.array(list(map(is_code, files.paths_of(read[wanted]))), bool)

    def recall(rows: Array, found: Array) -> None:
        # The same bytes have another proof under a name that says that they are code.
        fits = found["as_code"] == as_code[rows]
        records.put(rows[fits], found.compress(fits))

    if earlier:
        at = lookup(earlier.keys, keys)
        recall(np.flatnonzero(at >= 0), earlier.records.take(at[at >= 0]))
        for row in np.flatnonzero(records["is_passing"]).tolist():
            if files.paths[read[int(wanted[row])]] in relisted:
                records[row] = np.zeros((), PROOF)
    unknown = np.flatnonzero(records["status"] == Status.UNREAD)
    for places, found in cache.proofs(keys[unknown]):
        recall(unknown[places], found)
    unknown = np.flatnonzero(records["status"] == Status.UNREAD)
    for places, made in _make(files, read[wanted[unknown]], workers, progress):
        records.put(unknown[places], made)
        cache.save_proofs(keys[unknown[places]], made)

    # Each set of equal bytes is the same as itself, and as the first set with its proof.
    rows, same = np.full(len(read), -1, np.int32), np.arange(len(read))
    rows[wanted] = np.arange(len(wanted))
    proved = wanted[records["status"] == Status.TEXT]
    alike, first, _ = classify(mix(kin[proved]) + records["whole"][rows[proved]])
    same[proved] = proved[first[alike]]
    of_file, own_formats, own_same = (_by_file(classes, one) for one in (rows, formats, same))
    return Proofs(keys, records, of_file, own_formats, own_same)


def _by_file(classes: Classes, by_bytes: Array) -> Array:
    values = np.full(len(classes.same_bytes), -1, np.int32)
    values[classes.comparable] = by_bytes[classes.same_bytes[classes.comparable]]
    return values


def _make(
    files: Files, which: FileIds, workers: Workers, progress: Progress
) -> Iterator[tuple[Array, Array]]:
    """Places in `which`, and their proofs."""

    def work(places: Array) -> tuple[Array, Array]:
        sources = [_source(files, file) for file in which[places].tolist()]
        with workers.borrowed() as worker:
            return places, prove_batch(sources, worker, progress)

    if len(which):
        is_plain = np.isin(files.openings["family"][which], list(UNPARSED))
        costs = files.items["size"][which] + np.where(is_plain, _FILE_COST, _BATCH_COST)
        progress.begin(Stage.PROVING, len(which), costs.sum())
        jobs = batches(np.arange(len(which)), costs, _BATCH_COST)
        with closing(in_parallel(work, jobs, workers.count, progress)) as finished:
            for places, made in finished:
                yield places, made
                progress.advance(len(places), costs[places].sum())


def prove_batch(sources: list[Source], worker: Worker | None, progress: Progress) -> Array:
    records = np.zeros(len(sources), PROOF)
    begun = [begin_inventory(source, worker, progress) for source in sources]
    for record, source, inventory in zip(records, sources, begun, strict=True):
        record["as_code"] = is_code(source.path)
        try:
            _summarise(inventory(), record)
        except NoText as reason:
            record["status"], record["is_passing"] = reason.status, isinstance(reason, Interrupted)
        except OSError:
            record["status"], record["is_passing"] = Status.UNREADABLE, True
    return records


def _summarise(inventory: Inventory, record: np.void) -> None:
    def short(digests: list[int]) -> int:
        return digest(str(digests)) % (2**32 - 1) + 1 if digests else 0

    last = NAMED_PAGES - 1
    record["whole"], record["status"] = inventory.whole, Status.TEXT
    record["things"] = [short(sorted(inventory.things.get(extra, ()))) for extra in Extra]
    pages = [*([page] for page in inventory.pages[:last]), inventory.pages[last:]]
    record["pages"][: len(pages)] = list(map(short, pages))


def _source(files: Files, file: FileId) -> Source:
    size, family = int(files.items["size"][file]), Family(files.openings["family"][file])
    return Source(files.paths[file], size, family, int(files.digest(file), 16), None)
