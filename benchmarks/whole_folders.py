"""Comparing and merging whole folders, beside rmlint."""

import json
import os
import shutil
import subprocess

import folders
import measure
from measure import fresh_home, scan, side_by_side, warm

import dupfinder

_RMLINT_REPORT = folders.WORK / "rmlint.json"


def _rmlint(folder):
    return ["rmlint", "-T", "dd", "-o", f"json:{_RMLINT_REPORT}", folder]


def folder_report():
    folder = folders.folder("source")
    commands = {
        "rmlint": _rmlint(folder),
        "dupfinder": scan(folder, "--report", "folders", "--exact-only"),
    }
    timings = side_by_side(commands, 3, lambda: (warm(folder), fresh_home()))
    ratio = timings["rmlint"].seconds / timings["dupfinder"].seconds
    yield "source: folder report", timings["dupfinder"]
    yield "source: rmlint -T dd", f"{timings['rmlint']}; {ratio:.1f}x as long"
    after_a_scan = (
        "import sys, time; from dupfinder.engine import *; began = time.perf_counter()\n"
        "view = Review().view(Library(sys.argv[1:]).refresh(), Viewpoint()); view.prepare()\n"
        "scanned = time.perf_counter(); FolderFinder().view(view, Progress()).prepare()\n"
        "print((time.perf_counter() - scanned) / (scanned - began))"
    )
    fresh_home()
    share = float(subprocess.check_output([measure.PYTHON, "-c", after_a_scan, folder]))
    yield "source: folders after a full scan", f"{share:.1%} more"


def agreement():
    """Which equal folders only one of the two tools finds, by the reason."""
    folder = folders.folder("docs")
    subprocess.run(list(map(str, _rmlint(folder))), check=True, capture_output=True)
    sets = {}
    for found in json.loads(_RMLINT_REPORT.read_text()):
        if found.get("type") == "duplicate_dir":
            sets.setdefault(found["checksum"], set()).add(found["path"])
    theirs = set(map(frozenset, sets.values()))
    rows = dupfinder.scan(folder, report="folders", cache=False)
    ours = {frozenset([row.folder, row.other]) for row in rows if row.relation == "same"}
    yield "docs: equal folders that both find", len(ours & theirs)
    covered = [row.folder + os.sep for row in rows if row.relation != "overlaps"]
    reasons = {}
    for pair in theirs - ours:
        is_covered = any((one + os.sep).startswith(top) for one in pair for top in covered)
        reason = "below a folder that is inside another" if is_covered else _oddity(pair)
        reasons.setdefault(f"only rmlint, {reason}", []).append(pair)
    for pair in ours - theirs:
        reasons.setdefault(f"only dupfinder, {_oddity(pair)}", []).append(pair)
    for reason, pairs in reasons.items():
        yield f"docs: {reason}", f"{len(pairs)}, such as {os.path.relpath(min(pairs[0]), folder)}"


def _oddity(pair):
    paths = [
        os.path.join(top, name)
        for one in pair
        for top, inner, files in os.walk(one)
        for name in inner + files
    ]
    if any(map(os.path.islink, paths)):
        return "with a link"
    if any(os.path.basename(path).startswith(".") for path in paths):
        return "with a hidden file"
    return "unexplained"


def merge():
    original, top = folders.folder("docs"), folders.WORK / "merging"

    def prepare():
        shutil.rmtree(top, ignore_errors=True)
        for name, version in (("target", "6.12"), ("a", "6.1"), ("b", "6.1")):
            shutil.copytree(original / version, top / name, symlinks=True)
        fresh_home()

    dupfinder = [measure.PYTHON, "-m", "dupfinder"]
    planning = [*dupfinder, "merge", top / "a", top / "b", "--into", top / "target"]
    commands = {"plan": planning, "plan and merge": [*planning, "--yes"]}
    for name, timing in side_by_side(commands, 3, prepare).items():
        yield f"two copies of docs 6.1 into 6.12: {name}", timing
    yield "undo that", measure.once([*dupfinder, "undo", "--yes"])
