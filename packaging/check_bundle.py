"""Check that the bundle scans and proves documents and opens its window, with nothing on the PATH.

python packaging/check_bundle.py [FOLDER]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROJECT = Path(__file__).parent.parent
sys.path.insert(0, str(PROJECT / "tests"))

import making  # noqa: E402


def main(bundle):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home, text = Path(scratch), making.prose(1)
        files = {
            "a.docx": making.docx(text),
            "b.pdf": making.pdf(text),
            "c.html": making.html(text),
            "d.odt": making.odt(text),
            "e.pdf": making.pdf(text, info=b"/Title (Another)"),
        }
        making.write(home / "Documents", files)
        kept = ("DISPLAY", "XAUTHORITY", "QT_QPA_PLATFORM", "SYSTEMROOT")
        environment = {name: os.environ[name] for name in kept if name in os.environ}
        environment |= {"PATH": "", "HOME": scratch, "TEMP": scratch}
        environment |= {f"WIN_PD_OVERRIDE_{name}": scratch for name in ("APPDATA", "LOCAL_APPDATA")}
        options = {"env": environment, "cwd": scratch}

        scan = [bundle / "dupfinder", "scan", "Documents", "--csv", "-", "--no-cache"]
        report = subprocess.check_output(scan, text=True, **options)
        assert report.count(",same-text,") == 4 and report.count(",yes,") == 1, report

        # The window has opened once its scan has written the cache.
        windowed = "dupfinder" if sys.platform == "linux" else "dupfinder-gui"
        with subprocess.Popen([bundle / windowed, "Documents"], **options) as app:
            try:
                deadline = time.monotonic() + 120
                while not any(home.rglob("fingerprints-*")):
                    assert app.poll() is None and time.monotonic() < deadline, "no window"
                    time.sleep(0.1)
                time.sleep(3)
                assert app.poll() is None and not any(home.rglob("errors.log")), "the window failed"
            finally:
                app.kill()
    size = sum(path.lstat().st_size for path in bundle.rglob("*"))
    print(f"The bundle works, and takes {size / 1e6:.0f} MB.")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else PROJECT / "dist" / "dupfinder").resolve())
