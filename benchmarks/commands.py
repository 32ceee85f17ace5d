"""Cleaning up and undoing by command, beside a tool that only moves copies."""

import shutil

import folders
import measure


def clean():
    original = folders.folder("documents", 10_000)
    folder, out = folders.WORK / "copies", folders.WORK / "moved"

    def prepare():
        for path in (folder, out):
            shutil.rmtree(path, ignore_errors=True)
        for name in ("a", "b"):
            shutil.copytree(original, folder / name)
        measure.fresh_home()

    dupfinder = [measure.PYTHON, "-m", "dupfinder"]
    moving = [*dupfinder, "clean", folder, "--exact-only", "--yes"]
    commands = {"to the trash": moving, "to a folder": [*moving, "--to", out]}
    if shutil.which("fclones"):
        piped = 'fclones group "$0" | fclones move "$1"'
        commands = {"fclones group, move": ["sh", "-c", piped, folder, out]} | commands
    for name, timing in measure.side_by_side(commands, 3, prepare).items():
        yield f"10,000 copies: {name}", timing
    yield "10,000 copies: undo", measure.once([*dupfinder, "undo", "--yes"])
