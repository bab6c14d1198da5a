"""A record of the drafting requests that are still in progress.

Every request has a random part, so that drafting twice gives new pairs. An interrupted run therefore needs the exact
text of its requests to find their replies in the store instead of paying again.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from pairspec.authoring.drafting.targets import Target
from pairspec.core.errors import PairsError
from pairspec.core.files import read_bytes, write_text


@dataclass
class Request:
    prompt: str
    targets: dict[int, Target]
    """The targets not yet accepted or rejected, by their number in the prompt."""


def read_journal(path: Path) -> list[Request]:
    try:
        return [
            Request(request["prompt"], {int(number): Target(**target) for number, target in request["aims"].items()})
            for request in (json.loads(read_bytes(path)) if path.exists() else ())
        ]
    except (ValueError, TypeError, KeyError):
        raise PairsError(f"{path}, the record of unfinished drafting, is damaged. Delete it.") from None


def write_journal(path: Path, requests: Sequence[Request]) -> None:
    if unsettled := [{"prompt": one.prompt, "aims": asdict(one)["targets"]} for one in requests if one.targets]:
        write_text(path, json.dumps(unsettled))
    else:
        path.unlink(missing_ok=True)
