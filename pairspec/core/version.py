"""The package's version. It lives here, not in `pairspec/__init__.py`, so that every layer can import it."""

import time
from functools import cache
from pathlib import Path
from zlib import crc32

__version__ = "0.2.0"
IMPORTED_AT = time.time()


@cache
def code_version(*parts: str) -> int:
    """A checksum of the source in these files and folders of the package, to invalidate results when it changes."""
    paths = [Path(__file__).parents[1] / part for part in parts]
    files = [file for path in paths for file in ([path] if path.is_file() else sorted(path.rglob("*.py")))]
    return crc32(b"".join([__version__.encode(), *(file.read_bytes() for file in files if file.is_file())])) or 1
