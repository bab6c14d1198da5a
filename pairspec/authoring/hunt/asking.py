"""Makes a search's calls to the model and counts them against `--calls`."""

from collections.abc import Callable, Sequence

from pairspec.core.text import shorten
from pairspec.items.answers import Answer
from pairspec.items.item import Item

Ask = Callable[[Sequence[Item]], Sequence[Answer | None]]


class Asker:
    """Stored answers count as calls too, so that a repeated search takes the same steps."""

    def __init__(self, ask: Ask, calls: int) -> None:
        self._ask, self.allowed = ask, calls
        self.calls = self.failed = 0
        self._stopped = False
        self.last_failure = ""

    @property
    def left(self) -> int:
        return 0 if self._stopped else self.allowed - self.calls

    def answers(self, items: Sequence[Item]) -> list[Answer | None]:
        """None for an item that was not asked or whose call failed, since that says nothing about the input."""
        asked = items[: self.left]
        given = self._ask(asked) if asked else []
        self.calls += sum(answer is not None for answer in given)
        failed = [answer for answer in given if answer and answer.status == "failed"]
        self.failed += len(failed)
        if failed:
            self.last_failure = shorten(failed[0].detail or "no reason given", 240).rstrip(".")
        # Give up once the client refuses a call, as at the cost cap, or if every call so far has failed.
        if None in given or (failed and self.failed == self.calls):
            self._stopped = True
        usable = [answer if answer and answer.status != "failed" else None for answer in given]
        return usable + [None] * (len(items) - len(usable))


def said(answer: Answer) -> str:
    return answer.key if answer.key is not None else f"({answer.status})"
