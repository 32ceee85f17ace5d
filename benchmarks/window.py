"""The window: how soon it shows, and how long it keeps the user waiting.

Run under a real or virtual display. Each figure comes from a window in a process of its own.
"""

import contextlib
import os
import random
import shutil
import statistics
import subprocess
import time
from pathlib import Path

import folders
import measure


def _in_window(script, *arguments, **environment):
    measure.fresh_home()
    command = [measure.PYTHON, measure.HERE / "window_probe.py", script, time.time(), *arguments]
    printed = subprocess.check_output(
        list(map(str, command)), text=True, env=os.environ | environment
    )
    return [tuple(line.split("\t")) for line in printed.splitlines()]


def launch():
    shown = [float(_in_window("launch")[0][1]) for _ in range(7)]
    yield "window shown after launch", f"{statistics.median(shown):.2f} s"
    # No code is stored for a processor with one more feature named, so it must be compiled.
    features = f"+avx2,+bmi,+bmi2,+popcnt{',+sse2' * random.randrange(1, 9999)}"
    yield from _in_window(
        "first_launch", folders.folder("documents", 20), NUMBA_CPU_FEATURES=features
    )


def responsiveness():
    for name in ("docs", "source"):
        measure.warm(folders.folder(name))
        for what, how in _in_window("review", folders.folder(name)):
            yield f"{name}: {what}", how


def diffs():
    texts = [
        Path(path).read_text()
        for path in folders.files_in(folders.folder("docs"))
        if path.endswith(".rst")
    ]
    shutil.rmtree(folder := folders.WORK / "pairs", ignore_errors=True)
    folder.mkdir()
    for name, size, every in (
        ("20 KB", 20_000, 50),
        ("1 MB", 10**6, 500),
        ("1 MB, 5% edited", 10**6, 20),
        ("20 MB", 2 * 10**7, 500),
    ):
        random.Random(name).shuffle(texts)
        words = "".join(texts)[:size].split(" ")
        (folder / f"{name} a").write_text(" ".join(words))
        words[::every] = ["changed"] * len(words[::every])
        (folder / f"{name} b").write_text(" ".join(words))
    yield from _in_window("diffs", folder)


def many_folders():
    yield from _in_window("folders", folders.folder("albums", 100_000))


def cleaning():
    for count, script in ((100_001, "mark"), (5001, "trash")):
        try:
            yield from _in_window(script, folder := folders.folder("identical", count))
        finally:
            if script == "trash":
                with contextlib.suppress(OSError):
                    shutil.rmtree(folder)
