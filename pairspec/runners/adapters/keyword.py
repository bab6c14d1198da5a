"""The option that shares most words with the input."""

from pairspec.items.item import Option, state_text
from pairspec.runners.adapter import Json
from pairspec.runners.baselines import Baseline, keyword_choice


class Keyword(Baseline):
    def choose(self, request: Json) -> str:
        return keyword_choice(state_text(request["state"]), [Option(*entry) for entry in request["options"].items()])


ADAPTER = Keyword
