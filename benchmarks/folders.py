"""The folders that the benchmarks scan. Each is built once, under the work folder.

Real ones come from Debian 12 packages, so building them needs apt-get and dpkg-deb. `office` also
needs pandoc and LibreOffice.
"""

import gzip
import os
import random
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

WORK = Path(os.environ.get("DUPFINDER_BENCHMARKS", Path(__file__).with_name("work"))).resolve()
KERNEL_VERSIONS = ("6.1", "6.12")


def folder(name, *arguments):
    """The path of a folder, built by the function of that name if it is not there yet."""
    path = WORK / "-".join([name, *map(str, arguments)])
    if not path.exists():
        print(f"building {path.name}", file=sys.stderr)
        partial = path.with_name(path.name + ".partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        globals()[name](partial, *arguments)
        partial.rename(path)
    return path


def files_in(path):
    found = (os.path.join(top, name) for top, _, names in os.walk(path) for name in names)
    return sorted(file for file in found if not os.path.islink(file))


def _run(*command, **options):
    subprocess.run(list(map(str, command)), check=True, capture_output=True, **options)


def _unpack(package, inside, target):
    with tempfile.TemporaryDirectory(dir=WORK) as scratch:
        _run("apt-get", "download", package, cwd=scratch)
        _run("dpkg-deb", "-x", *Path(scratch).glob("*.deb"), scratch)
        shutil.move(Path(scratch, inside), target)


def docs(path):
    """The Linux documentation of two releases."""
    for version in KERNEL_VERSIONS:
        package = f"linux-doc-{version}"
        _unpack(package, f"usr/share/doc/{package}/Documentation", path / version)
    for packed in list(path.rglob("*.gz")):
        if not packed.is_symlink():
            packed.with_suffix("").write_bytes(gzip.decompress(packed.read_bytes()))
        packed.unlink()


def source(path):
    """The Linux source of two releases."""
    for version in KERNEL_VERSIONS:
        archive = path / "source.tar.xz"
        _unpack(f"linux-source-{version}", f"usr/src/linux-source-{version}.tar.xz", archive)
        _run("tar", "-C", path, "-xf", archive)
        archive.unlink()


def boost(path):
    """The Boost headers of two releases. Nothing was tuned on these."""
    for version in ("1.74", "1.81"):
        _unpack(f"libboost{version}-dev", "usr/include/boost", path / version)


def office(path):
    """1,100 PDF and Office files, converted from pages of `docs`."""
    pages = [page for page in sorted(folder("docs").rglob("*.rst")) if page.stat().st_size > 6000]
    pages = random.Random(1).sample([p for p in pages if p.stat().st_size < 150_000], 550)
    jobs = [(page, path / f"{at}.{('docx', 'odt')[at % 3 == 0]}") for at, page in enumerate(pages)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        # As Markdown, since some pages include files that are not in the package.
        list(pool.map(lambda job: _run("pandoc", "-f", "gfm", job[0], "-o", job[1]), jobs))
    made = [target for _, target in jobs]
    for kind, chosen in (("pdf", made[:450]), ("doc", made[450:520]), ("rtf", made[520:])):
        for start in range(0, len(chosen), 100):
            some = chosen[start : start + 100]
            _run("soffice", "--headless", "--convert-to", kind, "--outdir", path, *some)


def _vocabulary(size=50_000):
    rng = random.Random(0)
    letters = "eeeettaaooiinnsshrdlcumwfgypbvk"
    return np.array(
        ["".join(rng.choices(letters, k=rng.randint(2, 9))) for _ in range(size)], object
    )


def _write(path, number, data):
    parent = path / str(number // 1000)
    if not number % 1000:
        parent.mkdir()
    (parent / f"{number}.txt").write_bytes(data)


def documents(path, count):
    """Texts of 200 words, of which every tenth is a light edit of the one before."""
    rng, vocabulary, words = np.random.default_rng(count), _vocabulary(), None
    for number in range(count):
        if number % 10 == 9:
            words[rng.integers(200, size=4)] = vocabulary[rng.integers(len(vocabulary), size=4)]
        else:
            words = vocabulary[(len(vocabulary) * rng.random(200) ** 3).astype(int)]
        _write(path, number, " ".join(words).encode())


def letters(path, count):
    """One template of 300 words, with a name, a street, a town and an amount filled in."""
    rng, vocabulary = np.random.default_rng(count), _vocabulary()
    body = [" ".join(part) for part in np.split(rng.choice(vocabulary, 300), 3)]
    for number in range(count):
        first, last, street, town = vocabulary[rng.integers([200, 2000, 500, 50])]
        text = (
            f"{first} {last}\n{rng.integers(200)} {street} Street\n{town}\n\nDear {first},\n"
            f"{body[0]} account {number} {body[1]} ${rng.integers(10**5) / 100} {body[2]}\n"
        )
        _write(path, number, text.encode())


def revised(path, count):
    """Letters that are 56% alike, and of every fifth a revision that is 96% like it."""
    rng, vocabulary = np.random.default_rng(count), _vocabulary()
    template = rng.choice(vocabulary, 215)
    for number in range(count):
        words = np.append(rng.choice(vocabulary, 85), template)
        _write(path, number, " ".join(words).encode())
        if not number % 5:
            words[rng.integers(300, size=2)] = rng.choice(vocabulary, 2)
            (path / f"{number // 1000}/{number} v2.txt").write_text(" ".join(words))


def albums(path, count):
    """So many folders of two small files. Most have a twin, in another of 1,000 larger folders."""
    rng = random.Random(count)
    for number in range(count):
        album = path / str(rng.randrange(1000)) / str(number)
        album.mkdir(parents=True)
        for name in "ab":
            (album / name).write_bytes(
                f"\0{number // 2} {name if number % 20 else number}".encode()
            )


def identical(path, count):
    text = " ".join(_vocabulary(300)).encode()
    for number in range(count):
        _write(path, number, text)


def mixed(path):
    """10 GB of files that are not text: 40 of 200 MB, 600 of 2.5 MB and 20,000 of 25 KB on average.

    A quarter are copies, and a twentieth differ from another only in one byte in the middle.
    """
    rng, number, data = np.random.default_rng(10), 0, bytearray()
    for count, mean in ((40, 200_000_000), (600, 2_500_000), (20_000, 25_000)):
        for at in range(count):
            if at % 20 == 2:
                data[len(data) // 2] ^= 1
            elif at % 4 != 1:
                data = bytearray(rng.bytes(int(mean * rng.uniform(0.5, 1.5))))
            _write(path, number, data)
            number += 1


if __name__ == "__main__":
    print(folder(sys.argv[1], *map(int, sys.argv[2:])))
