"""Things that happen in the middle of a move: a save by another process, or a kill."""

import contextlib
import itertools
import os
import subprocess
import sys

_SYSTEM = ("posix", "nt", "fcntl", "io", "_io")
_SAVER = """
import os, sys
for line in sys.stdin:
    how, path, text = line.rstrip("\\n").split("|")
    try:
        before = os.stat(path) if how == "unseen" else None
        with open(path + ".tmp" * (how == "by rename"), "r+" if before else "w") as file:
            file.write(text)
        if how == "by rename":
            os.replace(path + ".tmp", path)
        if before:
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    except OSError:
        with open(path + ".tmp", "w"): pass
        os.unlink(path + ".tmp")
        print("refused", flush=True)
    else:
        print("saved", flush=True)
"""


@contextlib.contextmanager
def at_step(step, action):
    """Run `action` before the so-manieth call to the system by the code that moves files.

    Gives a list, which then holds what the action returned.
    """
    steps, results = itertools.count(), []

    def watch(frame, event, function):
        module = frame.f_globals["__name__"]
        if event == "c_call":
            is_step = function.__module__ in _SYSTEM and function.__name__ != "fspath"
        else:
            is_step = event == "call" and frame.f_code.co_name in ("rename_new", "digest_of_open")
        is_ours = module.startswith("dupfinder.engine.cleanup") or module.endswith(".digest")
        if is_step and is_ours and next(steps) == step:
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
            with at_step(step, lambda: os._exit(9)):
                job()
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 9)
    return status == 9
