"""Whole scans, beside the peers. Each benchmark yields lines of a table: what, and how it did."""

import json
import os
import shutil
import time

import accuracy
import folders
import measure
from measure import fresh_home, peer, scan, side_by_side, warm

FAST_PEERS = ("rensa", "gaoya_simhash", "gaoya_minhash")
SLOW_PEERS = ("datasketch", "simhash")


def _race(name, runs, peers=FAST_PEERS, judged=True, prepare=warm):
    folder = folders.folder(name)
    commands = {one: peer(one, folder) for one in peers} | {"dupfinder": scan(folder)}
    timings = side_by_side(commands, runs, lambda: (prepare(folder), fresh_home()))
    for one, timing in reversed(timings.items()):
        notes = [timing]
        if one != "dupfinder":
            notes.append(f"{timing.seconds / timings['dupfinder'].seconds:.1f}x as long")
        if judged and one == "dupfinder":
            scores = accuracy.of_groups(folder, groups := measure.reported_groups())
            notes.append(f"precision over all pairs {accuracy.of_all_pairs(groups):.3f}")
        elif judged:
            scores = accuracy.of_pairs(
                folder, json.loads((folders.WORK / f"{one}.json").read_text())
            )
        if judged:
            notes.append("precision {:.3f}, recall {:.3f}".format(*scores))
        yield f"{name}: {one}", "; ".join(map(str, notes))


def docs():
    yield from _race("docs", 15)


def slow_peers():
    yield from _race("docs", 1, SLOW_PEERS)


def source():
    yield from _race("source", 3, FAST_PEERS[:2], judged=False)


def untuned():
    yield from _race("boost", 3)
    for what, how in _race("boost", 3, FAST_PEERS[:2], judged=False, prepare=measure.chill):
        yield f"{what}, cold disk cache", how


def revisions():
    for count in (50, 500, 5000, 50_000):
        fresh_home()
        timing = measure.once(scan(folder := folders.folder("revised", count)))
        group_of = {
            path: at for at, group in enumerate(measure.reported_groups()) for path in group
        }
        planted = [path for path in folders.files_in(folder) if " v2" in path]
        parted = sum(
            group_of.get(path, -1) != group_of.get(path.replace(" v2", "")) for path in planted
        )
        yield f"{count:,} letters", f"{timing}; {parted} of {len(planted):,} revisions parted"


def rescan():
    folder = folders.folder("source")
    fresh_home()
    measure.once(scan(folder))
    timings = side_by_side(
        {"walk": peer("bare_walk", folder), "rescan": scan(folder)}, 7, lambda: None
    )
    yield "source: bare walk", timings["walk"]
    ratio = timings["rescan"].seconds / timings["walk"].seconds
    yield "source: rescan, report written", f"{timings['rescan']}; {ratio:.1f}x as long"


def exact():
    folder = folders.folder("mixed")
    commands = {
        "dupfinder --exact-only": scan(folder, "--exact-only"),
        "jdupes": ["jdupes", "-r", "-q", folder],
        "fclones": ["fclones", "group", "--no-ignore", "--hidden", folder],
    }
    present = {name: command for name, command in commands.items() if shutil.which(command[0])}
    for cache, prepare in (("warm", warm), ("cold", measure.chill)):
        timings = side_by_side(present, 3, lambda prepare=prepare: (prepare(folder), fresh_home()))
        for name in commands:
            yield f"10 GB, {cache}: {name}", timings.get(name, "not installed")


def office():
    folder = folders.folder("office")
    commands = {"loop": peer("extraction", folder), "scan": scan(folder)}
    timings = side_by_side(commands, 5, lambda: (warm(folder), fresh_home()))
    ratio = timings["loop"].seconds / timings["scan"].seconds
    yield "office: first scan", timings["scan"]
    yield "office: plain extraction loop", f"{timings['loop']}; {ratio:.2f}x as long"
    yield "office: rescan", measure.once(scan(folder))


def small():
    yield "20 files", side_by_side({0: scan(folders.folder("documents", 20))}, 9)[0]


def small_files():
    """What sources/small_files.py gains over opening each file from Python."""
    without = (
        "from dupfinder.__main__ import main, prepare_process; prepare_process()\n"
        "from dupfinder.engine.reading import opening\n"
        "opening.read_small = lambda paths, *_: [None] * len(paths); main()"
    )
    for folder in (folders.folder("docs"), folders.folder("documents", 100_000)):
        warm(folder)
        usual = scan(folder)
        timings = side_by_side({0: usual, 1: [usual[0], "-c", without, *usual[3:]]}, 9)
        ratio = timings[1].seconds / timings[0].seconds
        yield f"{folder.name}: without the kernel", f"{timings[1]}; {ratio:.2f}x as long"


def scale():
    for name, counts in (
        ("documents", (100_000, 1_000_000)),
        ("letters", (2500, 25_000)),
        ("identical", (30_000,)),
    ):
        for count in counts:
            folder = folders.folder(name, count)
            timing = side_by_side({0: scan(folder)}, 3, lambda f=folder: (warm(f), fresh_home()))[0]
            yield f"{count:,} {name}", f"{timing}; groups: {len(measure.reported_groups()):,}"


def settings():
    folder = folders.folder("docs")
    (weights := folders.WORK / "weights.txt").write_text("the 0\nkernel 2\n")
    choices = [
        *("", "--shingle-unit char", "--bits 64", "--bits 512", f"--word-weights {weights.name}"),
        *(f"--weights {name}" for name in ("count", "log", "tfidf")),
    ]
    commands = {choice: scan(folder, *choice.split()) for choice in choices}
    timings = side_by_side(commands, 3, lambda: (warm(folder), fresh_home()))
    timings |= side_by_side(
        {f"--hash {h}": scan(folder, "--hash", h) for h in ("xxh3", "md5", "sha1")}, 1
    )
    for choice, timing in timings.items():
        yield (
            f"docs: {choice or 'default'}",
            f"{timing}; {timing.seconds / timings[''].seconds:.1f}x",
        )


def avx2():
    folder = folders.folder("docs")
    features = "NUMBA_CPU_FEATURES=+avx2,+bmi,+bmi2,+fma,+popcnt,+lzcnt"
    held = ["env", "NUMBA_CPU_NAME=haswell", features, *scan(folder)]
    measure.once(held)
    timings = side_by_side({"this processor": scan(folder), "Haswell (AVX2)": held}, 5)
    for name, timing in timings.items():
        yield f"docs: compiled for {name}", timing


def api():
    code = "import sys, dupfinder; dupfinder.scan(sys.argv[1])"
    warm(folder := folders.folder("docs"))
    yield "docs: dupfinder.scan()", side_by_side({0: [measure.PYTHON, "-c", code, folder]}, 5)[0]


def kernel():
    """Text to a 64-bit SimHash of word 3-shingles on one core. Chinese goes by characters."""
    from gaoya.simhash import SimHashStringIndex

    from dupfinder.engine import FingerprintSettings
    from dupfinder.engine.sketch import shingles, simhash, tokens, weights, words

    def ours(texts):
        for start in range(0, len(texts), 100):
            split = words.split_words(texts[start : start + 100])
            found = shingles.shingles_of(tokens.tokens_of(split, chosen, False), chosen)
            simhash.simhash(found, weights.weigh(found, "uniform", None), chosen)

    chosen, paths = FingerprintSettings(bits=64), folders.files_in(folders.folder("docs") / "6.12")
    texts = {path: open(path, encoding="utf-8", errors="replace").read() for path in paths}  # noqa: SIM115
    english = [text for path, text in texts.items() if "translations" not in path][::3]
    # The English with its letters exchanged: real word lengths, in two bytes a letter.
    latin, cyrillic = "abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопярстувшжыз"
    table = str.maketrans(latin + latin.upper(), cyrillic + cyrillic.upper())
    for language, some, unit in (
        ("English", english, "word"),
        ("Cyrillic", [text.translate(table) for text in english], "word"),
        ("Chinese", [text for path, text in texts.items() if f"{os.sep}zh_" in path] * 4, "char"),
    ):
        index = SimHashStringIndex(64, 6, 5, unit, lowercase=True, ngram_range=(3, 3)).index
        jobs = ours, lambda texts, index=index: list(map(index.doc2signature, texts))
        best = [float("inf")] * 2
        for at in [0, 1] * 5:
            began = time.perf_counter()
            jobs[at](some)
            best[at] = min(best[at], time.perf_counter() - began)
        our, their = (sum(len(text.encode()) for text in some) / 1e6 / seconds for seconds in best)
        yield (
            f"SimHash of {language}",
            f"{our:.0f} MB/s; gaoya {their:.0f} MB/s; {our / their:.1f}x",
        )
