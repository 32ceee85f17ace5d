"""The steps of reading take values and return values."""

import os

import making
import numpy as np
import pytest
from making import prose, write

import dupfinder
from dupfinder.engine import FingerprintSettings, Progress, Status, Worker
from dupfinder.engine.reading import parsing
from dupfinder.engine.reading.opening import open_batch
from dupfinder.engine.reading.parsing import sketch_batch
from dupfinder.engine.sketch.fingerprints import Fingerprinter


def both_steps(paths):
    opened = open_batch(paths, np.array([*map(os.path.getsize, paths)]), Progress())
    sources = list(opened.sources.values())
    return opened.openings, *sketch_batch(
        Fingerprinter(FingerprintSettings()), sources, None, Progress()
    )


@pytest.mark.fresh_workers
def test_a_batch_gives_the_same_in_another_process(root):
    files = {"a.txt": prose(1), "b.docx": making.docx(prose(2)), "c.png": making.png(1)}
    paths = write(root, files | {"d.pdf": b"%PDF-1", "e.txt": " \n", "f.txt": prose(3) * 400})
    worker = Worker()
    try:
        there = worker.submit(both_steps, paths, seconds=60).result(Progress())
    finally:
        worker.close()
    here = both_steps(paths)
    assert [array.tobytes() for array in there] == [array.tobytes() for array in here]
    statuses = [Status.TEXT, Status.TEXT, Status.DAMAGED, Status.NO_TEXT, Status.TEXT]
    assert here[1]["status"].tolist() == statuses


def test_a_copy_is_read_if_its_original_changes_between_the_steps(root, monkeypatch):
    write(root, dict.fromkeys(["a.docx", "b.docx", "c.docx"], making.docx(prose(1))))
    begin, changed = parsing.begin_reading, []

    def meddle(source, *rest):
        if not changed:
            changed.extend(write(root, {source.path: making.docx(prose(2))}))
        return begin(source, *rest)

    monkeypatch.setattr(parsing, "begin_reading", meddle)
    (group,) = groups = dupfinder.scan(root)
    assert groups.snapshot.totals == (3, 0, 0)
    assert len(group) == 2 and changed[0] not in [file.path for file in group]
