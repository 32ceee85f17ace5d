"""A second launch hands its folders to the first window."""

import contextlib
import subprocess
import threading

import pytest
from looking import COMMAND, run, until
from making import write

from dupfinder.engine import DupfinderError, Instance, load_preferences


@contextlib.contextmanager
def window(*folders):
    with subprocess.Popen([*COMMAND, *folders]) as app:
        try:
            yield app
        finally:
            app.kill()


def test_the_first_window_takes_the_folders_and_a_killed_one_blocks_nothing(root):
    write(root, {"a/1": "", "b é/1": "", "c/1": ""})
    a, b, c = (str(root / name) for name in ("a", "b é", "c"))
    with window(a) as first:
        until(lambda: load_preferences().folders == (a,))
        assert run(b).returncode == run().returncode == 0
        until(lambda: load_preferences().folders == (a, b))
        assert first.poll() is None
    with window(c):
        until(lambda: load_preferences().folders == (c,))


def test_a_launch_takes_over_from_a_window_that_is_closing():
    first, claims = Instance(), []
    assert first.claim(())
    second = threading.Thread(target=lambda: claims.append(Instance().claim(("folder",))))
    second.start()
    until(lambda: any(first.mailbox.glob("*.json")))
    first.release()
    second.join()
    assert (claims, first.collect()) == ([True], [])


def test_a_window_that_does_not_answer_is_named_as_the_cause(monkeypatch):
    monkeypatch.setattr("dupfinder.engine.storage.instance.ANSWER_SECONDS", 0)
    first = Instance()
    first.claim(())
    with pytest.raises(DupfinderError, match="open already, and does not answer"):
        Instance().claim(())
    first.release()
