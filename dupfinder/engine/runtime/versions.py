"""What stored results depend on: the installed libraries, and the code that made them."""

import contextlib
import functools
import os
import re
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType

import numpy as np
import xxhash

_RECORD = re.compile(r"(?P<name>\w+)-(?P<version>[^-]+).*\.(?:dist|egg)-info$")


def installed(*distributions: str) -> tuple[str, ...]:
    """Their versions, found without importing them. One that is missing has none."""
    return tuple(_versions().get(name.lower().replace("-", "_"), "") for name in distributions)


@functools.cache
def _versions() -> dict[str, str]:
    # From the standard names of installers' records. importlib.metadata would parse each one,
    # and add a twentieth to a small scan.
    versions: dict[str, str] = {}
    for folder in sys.path:
        with contextlib.suppress(OSError):
            for found in filter(None, map(_RECORD.match, os.listdir(folder or "."))):
                versions.setdefault(found["name"].lower(), found["version"])
    return versions


def code_digest(*values: object) -> str:
    """A function counts with all the functions and constants that it names, wherever they are."""
    return xxhash.xxh3_64_hexdigest("\n".join(_described(values, set())).encode())


def _described(value: object, seen: set[object]) -> Iterator[str]:
    if isinstance(value, FunctionType):
        yield value.__qualname__
        if value not in seen and not _is_library(value.__module__):
            seen.add(value)
            parts = value.__code__, value.__defaults__, _named_by(value)
            yield from _described((*parts, *value.__annotations__.values()), seen)
    elif isinstance(value, CodeType):
        yield from _described((value.co_code, value.co_names, value.co_consts), seen)
    elif isinstance(value, tuple | list):
        yield f"{len(value)} values"
        for part in value:
            yield from _described(part, seen)
    elif isinstance(value, frozenset):
        yield ascii(sorted(map(ascii, value)))
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape} {xxhash.xxh3_64_hexdigest(value.tobytes())}"
    else:
        yield value.__name__ if isinstance(value, ModuleType) else ascii(value)


def _named_by(function: FunctionType) -> list[object]:
    """The values that the function takes from outside, by themselves or as `module.name`."""
    names, scope = _names_in(function.__code__), function.__globals__
    values = [cell.cell_contents for cell in function.__closure__ or ()]
    values += [scope[name] for name in names if name in scope]
    modules = [vars(v) for v in values if isinstance(v, ModuleType) and not _is_library(v.__name__)]
    return values + [module[name] for module in modules for name in names if name in module]


def _is_library(module: str) -> bool:
    """Numba has its own version of what these offer."""
    package = module.partition(".")[0]
    return package == "numpy" or package in sys.stdlib_module_names


def _names_in(code: CodeType) -> list[str]:
    inner = [value for value in code.co_consts if isinstance(value, CodeType)]
    return [*code.co_names, *(name for one in inner for name in _names_in(one))]
