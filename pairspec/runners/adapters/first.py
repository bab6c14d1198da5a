"""The option shown first."""

from pairspec.runners.adapter import Json
from pairspec.runners.baselines import Baseline


class First(Baseline):
    def choose(self, request: Json) -> str:
        return str(next(iter(request["options"])))


ADAPTER = First
