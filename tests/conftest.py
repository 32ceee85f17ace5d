"""Every test runs in a scratch home, with its own cache, settings and trash."""

import ctypes
import os
import sys
import tempfile
from pathlib import Path

import forking
import pytest
from hypothesis import HealthCheck, settings
from mounting import Drives

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# Or each process that a test starts would compile the whole package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """More than there are cores, since many tests wait for a watcher, a timer or the disk."""
    return os.process_cpu_count() + 2


def pytest_sessionstart(session):
    """Compile the kernels once, before the test processes would each begin to."""
    if not hasattr(session.config, "workerinput"):
        from dupfinder.engine import Library, Progress, make_groups  # noqa: F401
        from dupfinder.engine.folders import partners  # noqa: F401
        from dupfinder.engine.runtime import kernels

        kernels.load(Progress())


@pytest.fixture(autouse=True)
def forked_workers(request, monkeypatch):
    if sys.platform == "linux" and not request.node.get_closest_marker("fresh_workers"):
        monkeypatch.setattr("dupfinder.engine.runtime.workers._start", forking.ForkedWorker)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    from dupfinder.engine import locations

    home = tmp_path_factory.mktemp("home").resolve()
    monkeypatch.setenv("HOME", str(home))
    for name in ("CACHE", "CONFIG", "DATA", "STATE"):
        monkeypatch.delenv(f"XDG_{name}_HOME", raising=False)
    for name in ("APPDATA", "LOCAL_APPDATA"):
        monkeypatch.setenv(f"WIN_PD_OVERRIDE_{name}", str(home / name))
    assert all(Path(folder).is_relative_to(home) for folder in locations.own_folders())
    return home


@pytest.fixture
def root(tmp_path):
    """An empty folder to scan."""
    folder = tmp_path.resolve() / "root"
    folder.mkdir()
    return folder


@pytest.fixture
def other_drive(root):
    if not os.path.isdir("/dev/shm") or os.stat("/dev/shm").st_dev == root.stat().st_dev:
        pytest.skip("needs a second file system")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        yield Path(folder)


@pytest.fixture
def permissions():
    """Makes file permissions bind even root, in this thread and those that it starts."""
    if sys.platform == "win32":
        pytest.skip("needs POSIX permissions")
    if os.geteuid():
        yield
        return
    libc, header = ctypes.CDLL(None), (ctypes.c_uint32 * 2)(0x20080522, 0)
    capabilities = (ctypes.c_uint32 * 6)()
    assert libc.capget(header, capabilities) == 0
    effective = capabilities[0]
    capabilities[0] &= ~0b110  # CAP_DAC_OVERRIDE and CAP_DAC_READ_SEARCH
    assert libc.capset(header, capabilities) == 0
    yield
    capabilities[0] = effective
    libc.capset(header, capabilities)


@pytest.fixture
def drives(tmp_path):
    """Mounts real file systems, or skips the test where that is not allowed."""
    made = Drives(tmp_path.resolve())
    yield made
    made.close()
