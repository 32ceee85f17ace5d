"""The options of the commands that scan."""

import argparse
import os
import re
from typing import NoReturn

from .. import engine
from ..api import REPORTS

SEPARATORS = dict(zip(("comma", "semicolon", "tab"), engine.SEPARATORS, strict=True))

_SIZE_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "t": 10**12}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"dupfinder: {engine.printable(message)} (see '{self.prog} --help')\n")


def viewpoint(options: argparse.Namespace, threshold: int) -> engine.Viewpoint:
    preferring = engine.KeepRule.PREFERRED_FOLDER
    rule = engine.KeepRule(options.keep or (preferring if options.prefer else engine.KeepRule.BEST))
    if (rule == preferring) != (options.prefer is not None):
        raise engine.SettingsError(f"--keep {preferring} and --prefer FOLDER go together")
    return engine.Viewpoint(
        threshold,
        protected=tuple(existing_folder(path, "protect") for path in options.protect or ()),
        keep_rule=rule,
        preferred_folder=existing_folder(options.prefer, "prefer") if rule == preferring else "",
    )


def existing_folder(path: str, verb: str) -> str:
    """A slip of the pen must not leave the real folder unprotected."""
    if not os.path.isdir(path):
        raise engine.DupfinderError(f"cannot {verb} '{path}': there is no such folder")
    return os.path.realpath(path)


def _size(text: str) -> int:
    found = re.fullmatch(r"(\d+(?:\.\d+)?) ?([kmgt]?)b?", text.lower())
    if not found:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size, such as 500, 20k or 1.5M")
    return round(float(found[1]) * _SIZE_UNITS[found[2]])


def scan_parser(command: str, description: str) -> Parser:
    parser = Parser(prog=f"dupfinder {command}", description=description)
    parser.add_argument("folders", nargs="+", metavar="FOLDER")

    add = parser.add_argument_group("output").add_argument
    reports = REPORTS if command == "scan" else REPORTS[:2]
    add("--report", choices=reports, default="files", help="what to report on (default: files)")
    add("--csv", metavar="FILE|-", help="write the report; without it, print readable groups")
    add("--separator", choices=SEPARATORS, default="comma", help="of the report's columns")
    add("--list-skipped", action="store_true", help="name every file not compared as text")

    add = parser.add_argument_group("what stays").add_argument
    add("--protect", action="append", metavar="FOLDER", help="all in there; may be repeated")
    rules = [rule.value for rule in engine.KeepRule]
    add("--keep", choices=rules, metavar="RULE", help=f"which copy: {', '.join(rules)}")
    add("--prefer", metavar="FOLDER", help="the folder for --keep preferred-folder")

    add = parser.add_argument_group("matching").add_argument
    add("--threshold", type=int, metavar="BITS", help="largest Hamming distance that is a match")
    add("--bits", type=int, choices=engine.BIT_WIDTHS, help="of a fingerprint (default: 256)")
    add("--shingle-size", type=int, metavar="N", help="default: 3 words or 9 characters")
    add("--shingle-unit", choices=engine.SHINGLE_UNITS, help="default: word")
    add("--weights", choices=engine.WEIGHTINGS, help="default: uniform")
    add("--word-weights", metavar="FILE", help="a word and its weight on each line; 0 ignores it")
    add("--hash", choices=engine.HASHES, help="of shingles (default: fast)")
    add("--exact-only", action="store_true", help="find identical files only")

    add = parser.add_argument_group("files").add_argument
    add("--exclude", action="append", metavar="GLOB", help="leave out; may be repeated")
    add(
        "--no-default-excludes",
        action="store_false",
        dest="default_excludes",
        help="also scan .git, node_modules, trash folders and the like",
    )
    add("--type", action="append", dest="types", metavar="EXT", help="only these; may be repeated")
    add("--min-size", type=_size, metavar="SIZE", help="leave out smaller files, as in 20k")
    add("--max-size", type=_size, metavar="SIZE", help="leave out larger files, as in 1.5G")
    add("--no-cache", action="store_false", dest="cache", help="neither read nor write the cache")
    return parser
