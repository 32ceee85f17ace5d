"""Starting the command or a worker as a fork of a process that has done their imports.

Importing is most of their time. It is still the real `main`, in a process of its own, with the
caller's environment. Linux only.
"""

import atexit
import functools
import json
import os
import signal
import subprocess
import sys
import threading
import time
import traceback
from pathlib import Path

_IMPORTED = """
    bs4 llvmlite.binding rapidfuzz.distance olefile .cli.clean .cli.undo .engine.review.review
    .engine.cleanup.run .engine.compare.loss .engine.compare.explain .engine.formats.office
    .engine.formats.pdf .engine.formats.mail .engine.proof.pdf .engine.proof.zips
"""
_lock = threading.RLock()


class Fork:
    """As much of Popen as is needed. `streams` are the paths of its input, output and errors."""

    def __init__(self, arguments, streams, cwd=None):
        place = str(cwd or Path.cwd()), dict(os.environ)
        self.pid = _ask("start", [*map(str, arguments)], [*map(str, streams)], *place)
        self.returncode = None

    def kill(self):
        with _lock:
            # Until it is reaped, its number cannot pass to another process.
            if self.returncode is None:
                os.kill(self.pid, signal.SIGKILL)

    def poll(self):
        with _lock:
            if self.returncode is None:
                self.returncode = _ask("reap", self.pid)
        return self.returncode

    def wait(self):
        while self.poll() is None:
            time.sleep(0.003)
        return self.returncode


class ForkedWorker(Fork):
    def __init__(self):
        (its_input, ours_to_write), (ours_to_read, its_output) = os.pipe(), os.pipe()
        ends = [f"/proc/{os.getpid()}/fd/{end}" for end in (its_input, its_output)]
        super().__init__(["--worker"], [*ends, os.devnull])
        os.close(its_input)
        os.close(its_output)
        self.stdin, self.stdout = os.fdopen(ours_to_write, "wb"), os.fdopen(ours_to_read, "rb")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stdout.close()
        self.stdin.close()


def _ask(*request):
    with _lock:
        print(json.dumps(request), file=_server().stdin, flush=True)
        return json.loads(_server().stdout.readline())


@functools.cache
def _server():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    server = subprocess.Popen([sys.executable, __file__], **pipes)
    atexit.register(server.communicate)
    return server


def _serve():
    from dupfinder.__main__ import main, prepare_process

    prepare_process()
    for name in _IMPORTED.split():
        __import__(f"dupfinder{name}" if name.startswith(".") else name)
    for line in sys.stdin:
        job, *request = json.loads(line)
        if job == "reap":
            ended, status = os.waitpid(*request, os.WNOHANG)
            print(json.dumps(os.waitstatus_to_exitcode(status) if ended else None), flush=True)
            continue
        arguments, (source, *sinks), cwd, environment = request
        streams = [os.open(source, os.O_RDONLY)]
        streams += [os.open(sink, os.O_WRONLY | os.O_CREAT | os.O_TRUNC) for sink in sinks]
        if not (child := os.fork()):
            _become(main, arguments, streams, cwd, environment)
        for stream in streams:
            os.close(stream)
        print(child, flush=True)


def _become(main, arguments, streams, cwd, environment):
    status = 1
    try:
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        os.chdir(cwd)
        os.environ.clear()
        os.environ.update(environment)
        sys.argv[1:] = arguments
        status = main()
    except SystemExit as stop:
        status = stop.code
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        os._exit(status)


if __name__ == "__main__":
    _serve()
