"""The stage that looks into archives. It follows a scan, so the files' groups need not wait."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from ..indexes import FileId, FileIds
from ..records import are_skipped
from ..relate.snapshot import Snapshot
from ..runtime.parallel import cores, in_parallel
from ..runtime.progress import Progress, Stage
from ..runtime.workers import WorkerFailed, Workers
from ..sources.archives import Contents, Member, Problem, is_archive, read_archive
from ..sources.digest import digest_of
from ..storage import archive_cache

# The time for one archive: so many seconds, and one more for so many bytes.
_SECONDS, _BYTES_A_SECOND = 120, 1 << 20
_PASSING = Problem.UNREADABLE, Problem.UNFINISHED


@dataclass(frozen=True)
class Archives:
    """Of one snapshot."""

    contents: dict[FileId, Contents] = field(default_factory=dict)
    digests: dict[FileId, int] = field(default_factory=dict)  # that the scan had no need of

    def notes(self) -> Iterator[tuple[FileId, str]]:
        """The archives that were not compared in full, and why."""
        for file, (members, problem) in self.contents.items():
            if problem:
                yield file, problem
            elif any(is_archive(member.name) for member in members):
                yield file, "the archives nested in it are compared only as files"


class ArchiveReader:
    """Remembers what it has read, by each file's path and stat."""

    def __init__(self, use_cache: bool = True) -> None:
        self._use_cache, self._recalled = use_cache, set[tuple[str, ...]]()
        self._contents: dict[int, Contents] = {}
        self._digests: dict[int, int] = {}

    def read(self, snapshot: Snapshot, progress: Progress, only: FileIds | None = None) -> Archives:
        """All its archives, or those among these files."""
        table, is_listed = snapshot.files, ~are_skipped(snapshot.classes.status)
        files = FileIds(np.flatnonzero(is_listed) if only is None else only[is_listed[only]])
        named = map(is_archive, snapshot.places.tree.names_of(files))
        if not (archives := list(compress(files.tolist(), named))):
            return Archives()
        keys = table.items["key"].tolist()
        self._recall(snapshot, keys)
        found = {file: self._contents.get(keys[file]) for file in archives}
        with Workers(cores()) as workers:
            unknown = {file: set[int]() for file, known in found.items() if known is None}
            found |= self._open(snapshot, unknown, workers, progress)
            contents = {file: known for file, known in found.items() if known is not None}

            # Only a member whose size a file or another archive has can have a twin.
            sizes = {
                file: {m.size for m in one.members if m.size > 0} for file, one in contents.items()
            }
            archives_with = Counter(size for own in sizes.values() for size in own)
            may_be_twin = is_listed & np.isin(table.items["size"], list(archives_with))
            shared = {size for size, count in archives_with.items() if count > 1}
            shared.update(table.items["size"][may_be_twin].tolist())
            unread = {
                file: sizes[file] & shared
                for file, one in contents.items()
                if any(not member.digest and member.size in shared for member in one.members)
            }
            contents |= self._open(snapshot, unread, workers, progress)
        twins = FileIds(np.flatnonzero(may_be_twin & (table.short_digests == 0))).tolist()
        self._digest(
            snapshot, [file for file in twins if keys[file] not in self._digests], progress
        )
        digests = {file: self._digests[keys[file]] for file in twins if keys[file] in self._digests}
        if only is None:
            self._contents = {
                keys[f]: one for f, one in contents.items() if one.problem not in _PASSING
            }
            self._digests = {keys[file]: digest for file, digest in digests.items()}
        return Archives(contents, digests)

    def _recall(self, snapshot: Snapshot, keys: list[int]) -> None:
        if self._use_cache and snapshot.roots not in self._recalled:
            self._recalled.add(snapshot.roots)
            online = tuple(root for root in snapshot.roots if root not in snapshot.offline)
            current = dict(zip(snapshot.files.paths, keys, strict=True))
            for key, facts in archive_cache.recall(online, current).items():
                if isinstance(facts, int):
                    self._digests[key] = facts
                else:
                    self._contents[key] = Contents(
                        [Member(*one) for one in facts[0]], Problem(facts[1])
                    )

    def _open(
        self,
        snapshot: Snapshot,
        sizes: dict[FileId, set[int]],
        workers: Workers,
        progress: Progress,
    ) -> dict[FileId, Contents]:
        table, found = snapshot.files, {}

        def read(file: FileId) -> tuple[FileId, Contents]:
            seconds = _SECONDS + int(table.items["size"][file]) / _BYTES_A_SECOND
            with workers.borrowed() as worker:
                ticket = worker.submit(
                    read_archive, table.paths[file], sizes[file], seconds=seconds
                )
                try:
                    return file, ticket.result(progress)
                except WorkerFailed:
                    return file, Contents([], Problem.UNFINISHED)

        if sizes:
            progress.begin(Stage.ARCHIVES, len(sizes))
        lasting = {}
        try:
            for file, contents in in_parallel(read, sizes, workers.count, progress):
                found[file], key = contents, int(table.items["key"][file])
                if contents.problem not in _PASSING:
                    self._contents[key] = lasting[table.paths[file], key] = contents
                progress.advance()
        finally:
            if lasting and self._use_cache:
                archive_cache.remember(lasting)
        return found

    def _digest(self, snapshot: Snapshot, files: list[FileId], progress: Progress) -> None:
        table, found = snapshot.files, {}

        def read(file: FileId) -> None:
            path, key = table.paths[file], int(table.items["key"][file])
            with contextlib.suppress(OSError):
                self._digests[key] = found[path, key] = digest_of(path, progress)

        if files:
            progress.begin(Stage.DIGESTING, len(files))
        for _ in in_parallel(read, files, cores(), progress):
            progress.advance()
        # An archive's own row is for its members.
        found = {place: digest for place, digest in found.items() if not is_archive(place[0])}
        if found and self._use_cache:
            archive_cache.remember(found)
