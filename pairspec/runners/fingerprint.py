"""A digest of a Python callable that changes when its answers might, and otherwise stays the same."""

import inspect
import os
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from hashlib import sha256
from modulefinder import ModuleFinder
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from pairspec.runners.credentials import SECRET_SUFFIXES

_INSTALLED = tuple(Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "purelib", "platlib"))
_PLAIN = (str, int, float, complex, type(None))
# Their objects hold connections and keys, which change with use and decide no answer.
_PLUMBING = frozenset(
    [
        *("aiohttp", "anthropic", "httpx", "httpx2", "openai", "requests", "together", "typesafe_sdk", "urllib3"),
        *("_io", "_thread", "asyncio", "concurrent", "logging", "os", "socket", "sqlite3", "ssl", "threading"),
    ]
)
# A memory address that scikit-learn's vectorisers keep.
_ADDRESS = "_stop_words_id"

# What calling a function did to its own counters and caches is no change to it.
_before_use: dict[str, str] = {}


def fingerprint_of(function: object) -> str:
    """Covers its code, the project modules that it imports, and the values, objects and variables that it uses."""
    digest = _Walk().digest(function)
    return _before_use.get(digest, digest)


def note_use(function: object, fingerprint: str) -> None:
    _before_use[_Walk().digest(function)] = fingerprint


def is_library(file: Path) -> bool:
    return "site-packages" in file.parts or any(file.is_relative_to(folder) for folder in _INSTALLED)


@cache
def _source_file(module: ModuleType | None) -> Path | None:
    file = getattr(module, "__file__", None)
    return Path(file).resolve() if file and Path(file).is_file() else None


def _is_installed(module: ModuleType | None) -> bool:
    file = _source_file(module)
    return is_library(file) if file else module is not None and module.__name__ != "__main__"


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


class _Walk:
    def __init__(self) -> None:
        self._scanned: set[Path] = set()

    def digest(self, root: object) -> str:
        digest, waiting = sha256(), [root]
        # Holding each object keeps its id from being reused.
        seen: dict[int, tuple[int, object]] = {}
        while waiting:
            value = waiting.pop()
            if isinstance(value, bytes | bytearray):
                data = b"b" + sha256(value).digest()
            elif isinstance(value, _PLAIN):
                data = ascii(value).encode()
            elif id(value) in seen:
                data = b"again %d" % seen[id(value)][0]
            else:
                if not isinstance(value, tuple | frozenset):  # The compiler may or may not share these.
                    seen[id(value)] = len(seen), value
                parts = self._parts(value)
                waiting += parts
                data = f"{type(value).__qualname__} of {len(parts)}".encode()
            digest.update(b"%d:%b" % (len(data), data))
        return digest.hexdigest()[:16]

    def _parts(self, value: Any) -> list[Any]:
        if type(value).__module__.partition(".")[0] in _PLUMBING:
            return [str(getattr(value, "base_url", ""))]
        match value:
            case Mapping():
                return [part for entry in value.items() if entry[0] != _ADDRESS for part in entry]
            case list() | tuple():
                return list(value)
            case set() | frozenset():
                return sorted(value, key=repr)
            case CodeType():
                return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
            case FunctionType():
                return self._function_parts(value)
            case MethodType():
                return [value.__func__, value.__self__]
            case property():
                return [value.fget]
            case cached_property():
                return [value.func]
            case ModuleType():
                return self._module_parts(value)
            case type():
                return self._class_parts(value)
        return self._object_parts(value)

    def _function_parts(self, function: FunctionType) -> list[Any]:
        module = sys.modules.get(function.__globals__.get("__name__", ""))
        cells = [cell.cell_contents for cell in function.__closure__ or () if "empty" not in repr(cell)]
        parts = [function.__qualname__, module, cells, vars(function)]
        if _is_installed(module):
            return parts
        codes = list(_nested(function.__code__))
        names = list(dict.fromkeys(name for code in codes for name in code.co_names))
        used = [function.__globals__[name] for name in names if name in function.__globals__]
        projects = [each for each in used if isinstance(each, ModuleType) and not _is_installed(each)]
        texts = [text for code in codes for text in code.co_consts if isinstance(text, str) and text.isidentifier()]
        variables = texts if {"environ", "getenv"} & set(names) else []
        return [
            *parts,
            *(function.__code__, function.__defaults__, function.__kwdefaults__, used),
            [vars(each).get(name) for each in projects for name in names],
            [os.environ.get(name) for name in variables if not name.endswith(SECRET_SUFFIXES)],
        ]

    def _class_parts(self, kind: type) -> list[Any]:
        module = sys.modules.get(kind.__module__)
        if _is_installed(module):
            return [kind.__qualname__, module]
        members = {
            name: member
            for name, member in vars(kind).items()
            if inspect.isfunction(member) or not name.startswith(("__", "_abc_"))
        }
        return [kind.__qualname__, module, kind.__bases__, members]

    def _module_parts(self, module: ModuleType) -> list[Any]:
        name, file = module.__name__, _source_file(module)
        if _is_installed(module):
            package = sys.modules.get(name.partition(".")[0], module)
            return [name, str(vars(package).get("__version__"))]
        if file is None or file.suffix != ".py" or file in self._scanned:
            return []
        # Found from the source, so imports inside functions count too.
        depth = name.count(".") + (file.name == "__init__.py")
        finder = ModuleFinder([str(file.parents[min(depth, len(file.parents) - 1)])])
        with suppress(ImportError, SyntaxError, AttributeError):
            finder.import_hook(name) if depth else finder.load_file(str(file))
        files = {each: vars(found).get("__file__") for each, found in finder.modules.items()} | {name: file}
        parts: list[Any] = []
        for each, found in sorted(files.items()):
            if found and (path := Path(found).resolve()) not in self._scanned:
                self._scanned.add(path)
                # A script also holds what is done with the answers, which may change freely.
                if not (name == "__main__" and path == file):
                    parts += [path.read_bytes(), _loaded_code(sys.modules.get(each))]
        return parts

    def _object_parts(self, value: Any) -> list[Any]:
        """What pickle would save, but with functions and classes walked instead of named."""
        wrapped = inspect.getattr_static(value, "__wrapped__", None) and value.__wrapped__
        try:
            reduced = value.__reduce_ex__(4)
            if isinstance(reduced, tuple):
                return [wrapped, *reduced[:3], *(list(entries or ()) for entries in reduced[3:5])]
        except Exception:  # Reducing runs the object's own code, which may raise anything.
            reduced = None
        return [wrapped, reduced, type(value), getattr(value, "pattern", None), getattr(value, "__dict__", None)]


def _loaded_code(module: ModuleType | None) -> list[CodeType]:
    """The code that will run, which is not the file's if that was edited after it was imported."""
    functions = (each for each in vars(module).values() if inspect.isfunction(each)) if module else ()
    return [function.__code__ for function in functions if module and function.__module__ == module.__name__]
