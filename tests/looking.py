"""Running dupfinder, and looking at what it found."""

import csv
import io
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import forking
import numpy as np
import pytest

from dupfinder.engine import Progress, Status, Worker, advised, read_text, write_report

COMMAND = [sys.executable, "-m", "dupfinder"]

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")


def run(*arguments, **options):
    if sys.platform != "linux" or set(options) - {"cwd"}:
        command = [*COMMAND, *map(str, arguments)]
        return subprocess.run(
            command, capture_output=True, encoding="utf-8", timeout=120, **options
        )
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("out", "err")]
        status = forking.Fork(arguments, [os.devnull, *files], **options).wait()
        texts = (file.read_text(encoding="utf-8") for file in files)
        return subprocess.CompletedProcess(arguments, status, *texts)


def names(groups):
    return sorted(sorted(member.name for member in group) for group in groups)


def kinds(groups):
    """How each duplicate matches its reference."""
    return sorted(member.match for group in groups for member in group[1:])


def statuses(snapshot):
    paths, codes = snapshot.files.paths, snapshot.classes.status.tolist()
    return {os.path.basename(path): Status(code) for path, code in zip(paths, codes, strict=True)}


def report(groups):
    out = io.BytesIO()
    write_report(out, advised(groups), np.zeros(len(groups.snapshot.files), bool))
    return out.getvalue()


def rows_of(text, separator=","):
    return list(csv.DictReader(io.StringIO(text.lstrip("\ufeff"), newline=""), delimiter=separator))


def text_in(path, worker=None):
    return "".join(read_text(str(path), worker, Progress()))


def isolated_text_in(path):
    worker = Worker()
    try:
        return text_in(path, worker)
    finally:
        worker.close()


def sketched(fingerprinter, texts):
    return fingerprinter.sketch(fingerprinter.shingle_texts(texts))


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
