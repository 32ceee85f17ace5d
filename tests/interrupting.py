"""Things that happen in the middle of a move: a save by another process, or a kill."""

import contextlib
import itertools
import os
import re
import subprocess
import sys

_SYSTEM = ("posix", "nt", "fcntl", "io", "_io")
_OURS = re.compile(r"dupfinder\.engine\.(cleanup|sources\.digest)").match
_ONLY_SPELL = re.compile("fspath|_path_").match
# A kill before one of these leaves the disk as a kill before the next step does.
_ONLY_LOOK = re.compile(r"fspath|_path_|\w?stat|read|lseek|close|get|list|urandom|fcntl").match
_SAVER = """
import os, sys
def at_once(path, flags):
    # A lease is held for one step, which cannot end while this waits. The next step stands for it.
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0), 0o666)
for line in sys.stdin:
    how, path, text = line.rstrip("\\n").split("|")
    try:
        before = os.stat(path) if how == "unseen" else None
        name = path + ".tmp" * (how == "by rename")
        with open(name, "r+" if before else "w", opener=at_once) as file:
            file.write(text)
        if how == "by rename":
            os.replace(path + ".tmp", path)
        if before:
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    except OSError:
        if os.path.exists(path + ".tmp"):
            os.unlink(path + ".tmp")
        print("refused", flush=True)
    else:
        print("saved", flush=True)
"""


@contextlib.contextmanager
def at_step(step, action, passed=_ONLY_SPELL):
    """Run `action` before the so-manieth call to the system by the code that moves files.

    Gives a list, which then holds what the action returned.
    """
    steps, results = itertools.count(), []

    def watch(frame, event, function):
        if event == "c_call":
            is_step = function.__module__ in _SYSTEM and not passed(function.__name__)
        else:
            is_step = event == "call" and frame.f_code.co_name in ("rename_new", "digest_of_open")
        if is_step and _OURS(frame.f_globals["__name__"]) and next(steps) == step:
            sys.setprofile(None)
            results.append(action())

    sys.setprofile(watch)
    try:
        yield results
    finally:
        sys.setprofile(None)


@contextlib.contextmanager
def saver():
    """Gives a function that has another process save a file, and says whether it could."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", _SAVER], **pipes) as process:

        def save(how, path, text):
            print(how, path, text, sep="|", file=process.stdin, flush=True)
            return process.stdout.readline().strip() == "saved"

        yield save


def is_killed_at(step, job):
    """Run a job in a child process that dies at that step. False if the job ended sooner."""
    if not (child := os.fork()):
        try:
            with at_step(step, lambda: os._exit(9), _ONLY_LOOK):
                job()
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 9)
    return status == 9
