"""The PyInstaller recipe: pyinstaller packaging/dupfinder.spec"""

import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

PROJECT = Path(SPECPATH).parent
sys.path.insert(0, str(PROJECT))

UNUSED_MODULES = [
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtOpenGL"),
    # Optional for the libraries, and there only if tests or benchmarks were installed too.
    *("scipy", "matplotlib", "PIL", "pandas", "lxml", "pytest", "setuptools", "mypy", "yaml"),
    "tkinter",
]
# Qt's plugins bring in whole modules that the app never loads.
UNUSED_FILES = re.compile(
    r"Qt6?(Quick|Qml|Pdf|VirtualKeyboard|Network|EglFS|EglFs)|opengl32sw|PySide6/(Qt/)?translations/"
    r"|plugins/(egldeviceintegrations|generic|networkinformation|tls)/"
    r"|plugins/imageformats/(lib)?qpdf|virtualkeyboard"
    r"|plugins/platforms/libq(eglfs|linuxfb|minimal|vkkhrdisplay|vnc)"
    r"|plugins/platformthemes/libqgtk3|^lib(atk|cairo|gdk|pango|pixman|gssapi|krb5|k5crypto)"
)

analysis = Analysis(
    [str(PROJECT / "dupfinder" / "__main__.py")],
    pathex=[str(PROJECT)],
    datas=[
        (str(PROJECT / "resources"), "dupfinder/resources"),
        *collect_data_files("chardet"),
        # The libraries' versions key the cache and the compiled kernels.
        *copy_metadata("dupfinder", recursive=True),
    ],
    # Readers are found by name.
    hiddenimports=[*collect_submodules("dupfinder"), *collect_submodules("chardet")],
    excludes=UNUSED_MODULES,
)


def used(entries):
    return [entry for entry in entries if not UNUSED_FILES.search(Path(entry[0]).as_posix())]


def own_first(binaries):
    """Where Python brings a library that Qt takes from the system, such as expat, Python's goes in."""
    for name, source, kind in binaries:
        own = Path(sys.base_prefix, "lib", name)
        yield name, str(own) if kind == "BINARY" and own.is_file() else source, kind


def program(name, console):
    return EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console)


modules = PYZ(analysis.pure)
programs = [program("dupfinder", console=True)]
if sys.platform != "linux":
    programs.append(program("dupfinder-gui", console=False))
binaries = used(own_first(analysis.binaries))
folder = COLLECT(*programs, binaries, used(analysis.datas), name="dupfinder")
