"""What the command prints."""

import contextlib
import re
import signal
import sys
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

lazy from tqdm import tqdm

from ..engine import (
    FolderState,
    Match,
    Progress,
    Stage,
    Status,
    Step,
    printable,
    size_text,
)
lazy from ..engine import BriefLine, FolderView, Outcome, Snapshot, View, documents_text

# Files with these outcomes are often many, and rarely a surprise.
_ROUTINE = (Status.BINARY, Status.EXCLUDED, Status.LINK, Status.EMPTY)
_LISTED = 10
_ESCAPES = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f]")


def note(line: str) -> None:
    print(printable(line), file=sys.stderr)


def write_text(text: str) -> None:
    """Print as UTF-8 whatever the locale. On a terminal, a document cannot give it commands."""
    if sys.stdout.isatty():
        text = _ESCAPES.sub("\ufffd", text)
    sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
    sys.stdout.buffer.flush()


@contextlib.contextmanager
def working() -> Iterator[tuple[Progress, ProgressBar]]:
    """Progress that shows as a bar, and that Ctrl+C and SIGTERM stop."""
    bar = ProgressBar()
    progress = Progress(bar.show)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: progress.cancel())
    try:
        yield progress, bar
    finally:
        bar.close()


class ProgressBar:
    """Shown on a terminal only. Elsewhere just a wait is told."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._has_waited = False
        self._stage: tuple[Stage, int] | None = None

    def show(self, step: Step) -> None:
        if not sys.stderr.isatty():
            if step.stage == Stage.WAITING and not self._has_waited:
                self._has_waited = True
                note(f"{step.stage}.")
            return
        if self._stage != (step.stage, step.total):
            self.close()
            layout = "{desc}" + (" |{bar}|{postfix}" if step.total else "")
            self._stage = step.stage, step.total
            self._bar = tqdm(total=1, leave=False, bar_format=layout)
        self._bar.n = step.share
        self._bar.desc = f"{step.stage}: {step.done:,}" + f" of {step.total:,}" * bool(step.total)
        self._bar.set_postfix_str(f"{step.seconds_left:.0f} s left" if step.seconds_left else "")

    def close(self) -> None:
        if self._stage:
            self._bar.close()
            self._stage = None


def print_lines(lines: Iterable[str]) -> None:
    write_text("".join(f"{line}\n" for line in lines))


def print_failures(outcome: Outcome, heading: str) -> None:
    for path, reason in outcome.failed:
        note(f"{heading}: {path}: {reason}")
    if outcome.stopped:
        note("Stopped.")


def print_groups(view: View, with_advice: bool) -> None:
    lines, labels = [], [match.label or "reference" for match in Match]
    for group, members in groupby(view.brief_lines(), lambda line: line.group):
        files = list(members)
        size = size_text(sum(file.size for file in files))
        documents = max(file.standing.document for file in files)
        heading = f"\nGroup {group + 1}: {len(files):,} files, {size}"
        lines.append(f"{heading}; {documents_text(documents)}" if documents > 1 else heading)
        for file in files:
            share = f"{file.similarity}%" if file.match else ""
            notes = "".join(f"  ({note})" for note in _notes(file, documents, with_advice))
            lines.append(f"  {labels[file.match]:<14} {share:>4}  {printable(file.path)}{notes}")
    write_text("".join(f"{line}\n" for line in lines).lstrip())


def _notes(file: BriefLine, documents: int, with_advice: bool) -> Iterator[str]:
    standing = file.standing
    if standing.versions > 1:
        of_document = f"document {standing.document}, " * (documents > 1)
        yield f"{of_document}version {standing.version} of {standing.versions}"
    if with_advice and file.is_protected:
        yield "protected"
    elif with_advice:
        yield standing.advice[0].lower() + standing.advice[1:]
    if file.differs:
        yield f"differs: {'; '.join(file.differs)}"


def print_archive_notes(folders: FolderView) -> None:
    for path, why in folders.notes:
        note(f"Archive not compared in full: {path}: {why}")


def print_summary(snapshot: Snapshot, found: str, list_all: bool, with_reasons: bool) -> None:
    for status, count in snapshot.counts.items() if with_reasons else ():
        if status == Status.TEXT or (status == Status.BINARY and snapshot.settings.exact_only):
            continue  # as was asked for
        note(f"{'Skipped' if status.skipped else 'By bytes only'}, {status.reason}: {count:,}")
        is_brief = not list_all and status in _ROUTINE
        listed = [] if is_brief and count > _LISTED else snapshot.with_status(status)
        for file in map(snapshot.file, listed):
            note(f"  {file.path}" + (f" ({file.error})" if file.error else ""))
    text, by_bytes, skipped = snapshot.totals
    note(
        f"{counted(sum(snapshot.totals), 'file')}: {text:,} compared as text, "
        f"{by_bytes:,} by bytes only, {skipped:,} skipped. {found}"
    )


def print_states(states: dict[str, FolderState]) -> None:
    for folder, state in states.items():
        note(f"{state.capitalize()}: {folder}")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
