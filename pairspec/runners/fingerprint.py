"""A digest of a Python callable that changes when its answers might."""

import functools
import inspect
import pickle
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import sha256
from modulefinder import ModuleFinder
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

_INSTALLED = tuple(Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "purelib", "platlib"))
_PLAIN = (str, bytes, int, float, complex, type(None))
_DEEPEST = 20


def fingerprint_of(function: object) -> str:
    """Covers its code, the project modules that it imports, and the values and objects that it refers to."""
    walk = _Walk()
    walk.add(function, 0)
    for file in sorted(walk.files):
        walk.digest.update(file.read_bytes())
    return walk.digest.hexdigest()[:16]


def _source_file(module: ModuleType | None) -> Path | None:
    file = getattr(module, "__file__", None)
    return Path(file).resolve() if file and Path(file).is_file() else None


def _is_installed(module: ModuleType | None) -> bool:
    file = _source_file(module)
    if file is None:
        return module is not None and module.__name__ != "__main__"
    return is_library(file)


def is_library(file: Path) -> bool:
    return "site-packages" in file.parts or any(file.is_relative_to(folder) for folder in _INSTALLED)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


class _Walk:
    def __init__(self) -> None:
        self.digest = sha256()
        self.files: set[Path] = set()
        self._seen: dict[int, object] = {}

    def add(self, value: Any, depth: int) -> None:
        if isinstance(value, _PLAIN):
            self.digest.update(repr(value).encode(errors="backslashreplace"))
        elif id(value) not in self._seen and depth < _DEEPEST:
            self._seen[id(value)] = value
            self.digest.update(type(value).__qualname__.encode())
            for part in self._parts(value):
                self.add(part, depth + 1)

    def _parts(self, value: Any) -> list[Any]:
        match value:
            case Mapping():
                return [part for entry in value.items() for part in entry]
            case list() | tuple():
                return list(value)
            case set() | frozenset():
                return sorted(value, key=repr)
            case CodeType():
                return [value.co_code, value.co_consts, value.co_names]
            case FunctionType():
                return self._function_parts(value)
            case MethodType():
                return [value.__func__, value.__self__]
            case functools.partial():
                return [value.func, value.args, value.keywords]
            case ModuleType():
                return self._module_parts(value)
            case type():
                module = sys.modules.get(value.__module__)
                members = [] if _is_installed(module) else inspect.getmembers_static(value)
                own = [member for name, member in members if not name.startswith("_") or inspect.isfunction(member)]
                return [value.__qualname__, module, *own]
        if hasattr(value, "__wrapped__"):
            return [value.__wrapped__]
        if not _is_installed(sys.modules.get(type(value).__module__)) and hasattr(value, "__dict__"):
            return [type(value), vars(value)]
        return self._object_parts(value)

    def _function_parts(self, function: FunctionType) -> list[Any]:
        module = sys.modules.get(function.__globals__.get("__name__", ""))
        cells = [cell.cell_contents for cell in function.__closure__ or () if "empty" not in repr(cell)]
        parts = [
            function.__qualname__,
            module,
            function.__code__,
            function.__defaults__,
            function.__kwdefaults__,
            cells,
        ]
        if not _is_installed(module):
            names = list(dict.fromkeys(_names_in(function.__code__)))
            used = [function.__globals__[name] for name in names if name in function.__globals__]
            projects = [each for each in used if isinstance(each, ModuleType) and not _is_installed(each)]
            parts += [used, [vars(each).get(name) for each in projects for name in names]]
        return parts

    def _module_parts(self, module: ModuleType) -> list[Any]:
        file = _source_file(module)
        if _is_installed(module):
            return [module.__name__, str(vars(sys.modules[module.__name__.partition(".")[0]]).get("__version__"))]
        if file and file.suffix == ".py" and file not in self.files:
            # Found from the source, so imports inside functions count too.
            depth = module.__name__.count(".") + (file.name == "__init__.py")
            finder = ModuleFinder([str(file.parents[min(depth, len(file.parents) - 1)])])
            with suppress(ImportError, SyntaxError, AttributeError):
                finder.import_hook(module.__name__) if depth else finder.load_file(str(file))
            found = (vars(each).get("__file__") for each in finder.modules.values())
            self.files |= {file, *(Path(name).resolve() for name in found if name)}
        return []

    def _object_parts(self, value: Any) -> list[Any]:
        """A library's object, such as a fitted model: its pickle, or failing that its attributes."""
        pickled = sha256()
        try:
            pickle.dump(value, SimpleNamespace(write=pickled.update), protocol=4)
        except Exception:  # Pickling runs the object's own code, which may raise anything.
            return [{name: part for name, part in getattr(value, "__dict__", {}).items() if not name.startswith("__")}]
        return [pickled.digest()]
