"""API keys: reading `.env`, and redacting a key wherever a reply or an exception repeats it."""

import os
import re
from io import StringIO
from pathlib import Path
from urllib.parse import quote

from pairspec.core.files import read_text

DOTENV = Path(".env")
REDACTED = "[key]"
# Shorter values are placeholders for servers that check no key. Redacting them would garble replies.
_SHORTEST_KEY = 6
# A variable with a short value, such as SORT_KEY=answer, is not a secret whatever its name.
_SHORTEST_VARIABLE = 12
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASS(?:W|$)|_PWD$|CREDENTIAL|AUTH(?:$|ORIZATION)|_PAT$", re.IGNORECASE)
KEY_SHAPES = (
    r"(?:AKIA|ASIA)[0-9A-Z]{16}\b",
    r"sk-[\w-]{20,}",
    r"[sr]k_live_\w{16,}",
    r"gh[pousr]_\w{30,}",
    r"github_pat_\w{30,}",
    r"glpat-[\w-]{20,}",
    r"xox[abprs]-[\w-]{10,}",
    r"AIza[\w-]{35}",
    r"hf_[A-Za-z0-9]{30,}",
    r"eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}",
)
# The text that typically comes just before a key in a URL, a header or a message.
_KEY_CUE = r"""(?i:(?:key|token|secret|password|authorization)["']? ?[=:] ?b?["']?|bearer |basic |://[^\s:/@]{0,64}:)"""


def dotenv() -> dict[str, str]:
    if not DOTENV.is_file():
        return {}
    from dotenv import dotenv_values

    values = dotenv_values(stream=StringIO(read_text(DOTENV)), interpolate=False)
    return {name: value for name, value in values.items() if value}


def names_a_secret(name: str) -> bool:
    """Whether a variable, header or parameter of this name is likely to hold a secret."""
    return _SECRET_NAME.search(name) is not None


class Redactor:
    """Redacts `keys`, and every key that is in the environment or in `.env` when the redactor is created."""

    def __init__(self, *keys: str | None) -> None:
        variables = [*dotenv().items(), *os.environ.items()]
        values = [value.strip() for name, value in variables if names_a_secret(name)]
        found = [value for value in values if len(value) >= _SHORTEST_VARIABLE]
        found += [key for key in keys if key and len(key) >= _SHORTEST_KEY]
        spellings = {each for secret in found for each in (secret, secret.replace("/", "\\/"), _in_url(secret))}
        self._secrets = sorted(spellings, key=len, reverse=True)

    def __call__(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, REDACTED)
        # A lone surrogate can be neither stored nor printed.
        return text if text.isascii() else text.encode(errors="replace").decode()

    def exception(self, error: BaseException) -> str:
        """The error's message. The user's code may get keys from anywhere, so anything key-like is redacted too."""
        text = re.sub(rf"(?<![\w-])(?:{'|'.join(KEY_SHAPES)})", REDACTED, self(str(error)))
        return re.sub(rf"({_KEY_CUE})(?=[\w.~+/%-]*\d)[\w.~+/%=-]{{8,}}", rf"\1{REDACTED}", text)


def _in_url(secret: str) -> str:
    return quote(secret, safe="", errors="replace")
