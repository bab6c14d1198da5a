"""An option drawn evenly, and the same one whenever the request is the same. `random:SEED` draws anew."""

from hashlib import sha256

import orjson

from pairspec.runners.adapter import Json
from pairspec.runners.baselines import Baseline


class Random(Baseline):
    def choose(self, request: Json) -> str:
        keys: list[str] = list(request["options"])
        return keys[int.from_bytes(sha256(orjson.dumps([self.model.id, request])).digest()) % len(keys)]


ADAPTER = Random
