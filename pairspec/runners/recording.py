"""Tracks a run while it is being asked: which answers the store has, which are missing, and saving new ones."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from pairspec.core.secrets import REDACTED
from pairspec.core.text import shorten
from pairspec.items.answer_table import AnswerTable
from pairspec.items.answers import DETAIL_WIDTH, Answer, Run
from pairspec.items.item import Item
from pairspec.items.item_list import ItemList
from pairspec.runners.plan import RunPlan
from pairspec.runners.providers.base import WRONG_SHAPE, parse_reply
from pairspec.runners.run_cache import RunCache
from pairspec.runners.store.runs import StoredRun
from pairspec.runners.store.store import Store

# For this many seconds after an interrupted --refresh began, another one resumes it instead of starting over.
REFRESH_RESUMES = 24 * 3600


def cut_short(store: Store, plans: Sequence[RunPlan]) -> set[str]:
    """The names of the plans whose interrupted refresh should be resumed.

    That includes runs that finished as part of the same command, so that they are not paid for again.
    """
    latest = {
        plan.name: run for plan in plans for run in store.runs.history(plan.name, 1) if run.asks_alike(plan.settings)
    }
    begun = {
        run.not_before
        for run in latest.values()
        if run.refreshing and not run.for_gate and time.time() - run.started < REFRESH_RESUMES
    }
    return {name for name, run in latest.items() if run.not_before in begun}


def without_examples(items: Sequence[Item], left_out: frozenset[str]) -> ItemList:
    return ItemList.of([item for item in items if item.id not in left_out] if left_out else items)


class Recording:
    """One plan's answers to some items. With `run` None, calls are stored but belong to no run, as in drafting."""

    def __init__(
        self,
        store: Store,
        plan: RunPlan,
        items: Sequence[Item],
        repeats: int,
        run: StoredRun | None,
        *,
        fresh_only: bool = False,
        use_cache: bool = True,
    ) -> None:
        """With `fresh_only`, answers from before the run's refresh began count as missing."""
        self.left_out = plan.left_out(items) if run else frozenset()
        self.store, self.plan, self.items, self.run = store, plan, without_examples(items, self.left_out), run
        self._cache = RunCache(store, plan, run, self.items, repeats) if run else None
        self._complete = self._cache.read_if_complete() if self._cache and use_cache and not fresh_only else None
        # If the cache holds every answer, nothing is looked up or asked.
        self._open: Sequence[Item] = () if self._complete else self.items
        self.cache_keys = plan.cache_keys(self._open, repeats)
        self.inputs = {key: item for keys in self.cache_keys for key, item in zip(keys, self._open, strict=True)}
        self.answers: dict[bytes, Answer] = {}
        self._has_reparsed = False
        if run and run.id:
            self.answers = store.calls.of_run(run.id, list(self.inputs), plan.own_rates, self._reread, plan.reading)
            # The run's history counts the answers as last parsed. If the user goes back to the earlier `labels`, the
            # replies must be parsed again, which an old cache entry would prevent.
            if self._has_reparsed and self._cache:
                self._cache.clear()
        if run and fresh_only:
            self.answers = {key: answer for key, answer in self.answers.items() if (answer.at or 0) >= run.not_before}
        self.replaces: StoredRun | None = None
        """The previous run, if this one refreshes it."""
        self.supersedes = False
        """Whether that run was interrupted. It is then deleted, so that `RUN~1` is still the last complete run."""
        self._unrecorded: dict[bytes, Answer] = {}

    @classmethod
    def start(
        cls,
        store: Store,
        plan: RunPlan,
        items: Sequence[Item],
        repeats: int,
        *,
        refresh: bool = False,
        not_before: float | None = None,
        is_gated: bool = False,
    ) -> "Recording":
        """Continue the latest run of this name, or start a new one if the settings differ or `not_before` is given.

        Stored answers that are older than `not_before` are not reused.
        """
        now, replaces = time.time(), None
        latest = next(iter(store.runs.history(plan.name, 1)), None)
        same = latest if latest and latest.asks_alike(plan.settings) else None
        if same and not_before is None:
            run = replace(same, settings=plan.settings, repeats=max(same.repeats, repeats))
        else:
            # It must sort after the previous run, even if that came from a merged store whose clock was ahead.
            started = max(now, latest.started + 1e-3) if latest else now
            run = StoredRun(None, plan.name, plan.settings, started, not_before or 0, repeats, not_before is not None)
            if latest and not_before is None:
                run.not_before = latest.not_before
            run.for_gate = bool(is_gated and same and not refresh)
            replaces = latest if not_before is not None else None
        # A resumed refresh may cover more items than before, and its inherited answers to those must be asked again.
        recording = cls(store, plan, items, repeats, run, fresh_only=refresh)
        recording.replaces, recording.supersedes = replaces, bool(is_gated and same and same.refreshing)
        if recording.supersedes and same:
            run.for_gate &= same.for_gate
        return recording

    def take_cached(self) -> None:
        """Reuse stored answers to the same requests, whichever run or command paid for them."""
        missing = [key for key in self.inputs if self._lacks(key)]
        if missing:
            self._unrecorded = self.cached(missing)
            self.answers |= self._unrecorded

    def cached(self, keys: Sequence[bytes]) -> dict[bytes, Answer]:
        not_before = self.run.not_before if self.run else 0
        return self.store.calls.cached(keys, not_before, self.plan.own_rates, self._reread, self.plan.reading)

    def _reread(self, cache_key: bytes, reply: str, position: int) -> Answer | None:
        self._has_reparsed = True
        if REDACTED in reply and not self.plan.reading:  # Redaction changed the reply, so keep the original parse.
            return None
        try:
            answer = self.plan.provider.read(
                parse_reply(reply), self.plan.variant.prompt(self.inputs[cache_key]), position
            )
        except WRONG_SHAPE:
            return None
        answer.detail = answer.detail and shorten(str(answer.detail), DETAIL_WIDTH).encode(errors="replace").decode()
        return answer

    def _lacks(self, cache_key: bytes) -> bool:
        answer = self.answers.get(cache_key)
        return answer is None or answer.status == "failed"

    def unanswered(self) -> Iterator[tuple[bytes, Item, int]]:
        """The missing and failed answers, as (cache key, item, repeat)."""
        for repeat, keys in enumerate(self.cache_keys):
            yield from ((key, item, repeat) for key, item in zip(keys, self._open, strict=True) if self._lacks(key))

    @property
    def size(self) -> int:
        return len(self.items) * len(self.cache_keys)

    @property
    def is_saved(self) -> bool:
        return bool(self.run and self.run.id)

    def finish(self) -> None:
        """Mark a refresh as finished, so that the next one starts over even if some calls failed."""
        if self.run and self.run.id and self.run.refreshing:
            self.run.refreshing = False
            self.store.runs.save(self.run)

    def wants(self, cache_key: bytes) -> bool:
        return cache_key in self.inputs and self._lacks(cache_key)

    def save(self, *, has_answer: bool = False) -> None:
        """Store the run. A refresh is stored only once it has an answer, so one that fails at once replaces nothing."""
        run, earlier = self.run, self.replaces
        if run is None or (earlier and not has_answer and not self._unrecorded):
            return
        inherits = earlier if earlier and earlier.asks_alike(run.settings) else None
        with self.store.transaction():
            run.repeats = max(run.repeats, inherits.repeats if inherits else 1)
            self.store.runs.save(run)
            if inherits:
                # A refresh of only some items inherits the previous run's answers to the others.
                more = run.repeats > len(self.cache_keys)
                refreshed = self.plan.cache_keys(self.items, run.repeats) if more else self.cache_keys
                self.store.runs.inherit(run, inherits, (key for keys in refreshed for key in keys))
            if earlier and self.supersedes:
                self.store.runs.forget(earlier)
            self._record(self.answers if earlier else self._unrecorded)
        self.replaces, self._unrecorded = None, {}

    def add(self, answers: Mapping[bytes, Answer]) -> None:
        """Record those of these newly stored answers that the run is missing."""
        own = {key: answer for key, answer in answers.items() if self.wants(key)}
        self.answers |= own
        self._record(own)

    def _record(self, answers: Mapping[bytes, Answer]) -> None:
        if answers and self.run and self.run.id:
            run, repeats = self.run.id, self._repeated
            self.store.runs.record(
                (run, key, None if key in repeats else self.inputs[key].digest, answer.call)
                for key, answer in answers.items()
            )

    @cached_property
    def _repeated(self) -> set[bytes]:
        return {key for keys in self.cache_keys[1:] for key in keys}

    def tables(self) -> list[AnswerTable]:
        """The answers of each repeat."""
        return self._complete or [
            AnswerTable.from_rows(self.items.ids, list(map(self.answers.get, keys))) for keys in self.cache_keys
        ]

    def as_run(self, *, is_recorded: bool = False) -> Run:
        """The run to report. Pass `is_recorded` if the stored run has all these answers, which lets them be cached."""
        tables = self.tables()
        if is_recorded and self._cache and not self._complete:
            self._cache.write_if_complete(tables)
        return self.plan.as_run(tables, self.items, self.left_out)
