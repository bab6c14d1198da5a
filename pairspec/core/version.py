"""The version, apart from the top of the package so that any layer can import it."""

import time
from functools import cache
from pathlib import Path
from zlib import crc32

__version__ = "0.2.0"
IMPORTED_AT = time.time()


@cache
def code_version(*parts: str) -> int:
    """Changes with the source of these files and folders of the package, for results that must follow it."""
    paths = [Path(__file__).parents[1] / part for part in parts]
    files = [file for path in paths for file in ([path] if path.is_file() else sorted(path.rglob("*.py")))]
    return crc32(b"".join([__version__.encode(), *(file.read_bytes() for file in files if file.is_file())])) or 1
