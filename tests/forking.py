"""Running the command as a fork of a process that has imported it, which saves most of its time.

It is the real `main`, in a process of its own, with the caller's environment.
"""

import atexit
import functools
import json
import os
import subprocess
import sys
import traceback
from pathlib import Path


class Command:
    """Its output goes to the files `out` and `err` in `folder`."""

    def __init__(self, arguments, folder, cwd=None):
        self._server = _server()
        request = [[*map(str, arguments)], str(folder), str(cwd or Path.cwd()), dict(os.environ)]
        print(json.dumps(request), file=self._server.stdin, flush=True)
        self.pid = int(self._server.stdout.readline())

    def wait(self):
        """Until this is called, `pid` cannot pass to another process."""
        print(file=self._server.stdin, flush=True)
        return int(self._server.stdout.readline())


@functools.cache
def _server():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    server = subprocess.Popen([sys.executable, __file__], **pipes)
    atexit.register(server.communicate)
    return server


def _serve():
    from dupfinder.__main__ import main, prepare_process

    prepare_process()
    for name in ("cli.clean", "cli.undo", "engine.review.review", "engine.cleanup.run"):
        __import__(f"dupfinder.{name}")
    for name in ("bs4", "llvmlite.binding"):
        __import__(name)
    for line in sys.stdin:
        if not (child := os.fork()):
            _become(main, *json.loads(line))
        print(child, flush=True)
        sys.stdin.readline()
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


def _become(main, arguments, folder, cwd, environment):
    status = 1
    try:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        for stream, name in enumerate(("out", "err"), 1):
            os.dup2(os.open(Path(folder, name), os.O_WRONLY | os.O_CREAT | os.O_TRUNC), stream)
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
