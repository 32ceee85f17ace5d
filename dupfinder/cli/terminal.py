"""What the command prints."""

import contextlib
import os
import re
import signal
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ..engine import (
    FolderState,
    Match,
    Outcome,
    Progress,
    Stage,
    Status,
    Step,
    View,
    printable,
    size_text,
)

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
def working() -> Iterator[tuple[Progress, "ProgressBar"]]:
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
            from tqdm import tqdm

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
    groups = view.groups
    table, lines = groups.snapshot.files, []
    advice: dict[int, str] = {}
    if with_advice:
        kept = groups.files[[view.suggestion(group)[0] for group in range(len(groups))]]
        advice |= dict.fromkeys(kept.tolist(), "  (keep)")
        advice |= dict.fromkeys(np.flatnonzero(view.keeper.protected).tolist(), "  (protected)")
    totals = groups.each(np.add, table.stats["size"][groups.files]).tolist()
    columns = groups.group_of_row, groups.files, groups.match, groups.similarity
    labels = [match.label or "reference" for match in Match]
    for group, file, match, similarity in zip(*(c.tolist() for c in columns), strict=True):
        if match == Match.REFERENCE:
            lines.append(
                f"\nGroup {group + 1}: {groups.sizes[group]:,} files, {size_text(totals[group])}"
            )
        share = f"{similarity}%" if match else ""
        path = printable(table.paths[file])
        lines.append(f"  {labels[match]:<14} {share:>4}  {path}{advice.get(file, '')}")
    write_text("".join(f"{line}\n" for line in lines).lstrip())


def print_summary(view: View, list_all: bool, with_reasons: bool) -> None:
    snapshot, groups = view.groups.snapshot, view.groups
    for status, count in snapshot.counts.items() if with_reasons else ():
        if status == Status.TEXT:
            continue
        note(f"{'Skipped' if status.skipped else 'By bytes only'}, {status.reason}: {count:,}")
        is_brief = not list_all and status in _ROUTINE
        for file in [] if is_brief and count > _LISTED else snapshot.with_status(status).tolist():
            error = int(snapshot.files.contents["error"][file])
            note(f"  {snapshot.files.paths[file]}" + (f" ({os.strerror(error)})" if error else ""))
    text, by_bytes, skipped = snapshot.totals
    dismissed = f" {view.dismissed:,} more set apart as not duplicates." if view.dismissed else ""
    note(
        f"{counted(len(snapshot.files), 'file')}: {text:,} compared as text, "
        f"{by_bytes:,} by bytes only, {skipped:,} skipped. "
        f"{counted(len(groups), 'group')} with {counted(len(groups.files), 'file')}.{dismissed}"
    )


def print_states(states: dict[str, FolderState]) -> None:
    for folder, state in states.items():
        note(f"{state.capitalize()}: {folder}")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
