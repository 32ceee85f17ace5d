"""The kernel that reads small files."""

import os
import random

import numpy as np
import psutil
from looking import linux_only
from making import write

from dupfinder.engine import Progress
from dupfinder.engine.sources.small_files import read_small


@linux_only
def test_it_gives_the_bytes_of_just_the_small_files_that_are_as_listed(root):
    rng = random.Random(1)
    files = {f"é\udcfc {at}": rng.randbytes(rng.randint(1, 200)) for at in range(300)}
    paths = list(map(str, write(root, files)))
    listed = [len(data) + rng.choice([-1, 0, 0, 1]) for data in files.values()]
    expected = [
        data if len(data) == size <= 150 else None
        for data, size in zip(files.values(), listed, strict=True)
    ]
    descriptors = psutil.Process().num_fds()
    assert read_small(paths, np.array(listed), 150, Progress()) == expected
    assert psutil.Process().num_fds() == descriptors


@linux_only
def test_it_neither_follows_a_link_nor_waits_for_a_pipe(root):
    write(root, {"file": "12345"})
    (root / "link").symlink_to("file")
    os.mkfifo(root / "pipe")
    paths = [str(root / name) for name in ("link", "pipe", "gone", ".", "file")]
    assert read_small(paths, np.full(5, 5), 100, Progress()) == [None] * 4 + [b"12345"]
