"""Drafting in rounds: a model writes pairs, lint and a second model check them, and those that pass are saved."""

import json
import math
import secrets
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any

from pairspec.authoring.drafting.journal import Request, read_journal, write_journal
from pairspec.authoring.drafting.misses import TestedModel, is_missed
from pairspec.authoring.drafting.prompt import request_for, system_for
from pairspec.authoring.drafting.replies import draft_in, entry_from
from pairspec.authoring.drafting.seeds import asks
from pairspec.authoring.drafting.targets import Coverage, Target
from pairspec.authoring.editing.files import editing
from pairspec.authoring.editing.specfile import SpecFile, written_items
from pairspec.core.errors import InputError, PairsError, Problem
from pairspec.core.text import count, dollars, listing, shorten
from pairspec.core.yamlwrite import to_yaml
from pairspec.items.answers import Answer, Spend
from pairspec.items.item import Expect, Item, State, state_text
from pairspec.runners.client import Client
from pairspec.runners.plan import RunPlan
from pairspec.spec.question import SpecQuestion

PER_REQUEST = 5
# Each round is checked and saved before the next is written, so the cost cap is never used up on unchecked drafts.
PER_ROUND = 20


@dataclass(slots=True, kw_only=True)
class DraftResult:
    spec: str
    wanted: int
    added: list[str] = field(default_factory=list)
    """The ids of the new pairs."""
    rejected: dict[str, int] = field(default_factory=dict)
    """How many drafts were rejected, by lint rule or by another reason, such as `checker-disagrees`."""
    rounds: int = 0
    spend: Spend = field(default_factory=Spend)
    notes: list[str] = field(default_factory=list)
    complete: bool = False


@dataclass(slots=True)
class _Draft:
    request: Request
    number: int
    written: Mapping[str, Any] | None = None
    entry: dict[str, Any] = field(default_factory=dict)
    halves: Sequence[Item] = ()


@dataclass(kw_only=True)
class Drafting:
    client: Client
    writer: str
    check: RunPlan
    vet: Callable[[Sequence[Item], Sequence[Item]], Sequence[Problem]]
    """Takes the new items and the spec's existing ones, and returns what is wrong with the new ones."""
    spec: SpecFile
    question: SpecQuestion
    own: dict[str, Any]
    """Fields added to every draft, such as a question that the spec's heading does not have."""
    inputs: Callable[[Sequence[Item]], Iterator[State]] | None
    """Yields the user's inputs that are still unused, skipping any among the given items."""
    result: DraftResult
    expect: Expect = "flip"
    against: TestedModel | None = None
    retries: list[Target] = field(default_factory=list)
    given_up: list[Target] = field(default_factory=list)
    last_fault: str = ""
    stopped: str | None = None

    def run(self, rounds: int, name: str) -> None:
        result, store = self.result, self.client.store.file
        digest = sha256(name.encode()).hexdigest()[:16]
        journal = store.with_name(f"{store.name}-drafts") / f"{digest}.json"
        waiting = f"Waiting for another draft of {self.spec.path} to end."
        with self.client.store.lock(digest, lambda: self.client.watcher.note(waiting)):
            pending, empty_rounds = read_journal(journal), 0
            while (missing := result.wanted - len(result.added)) and not self.stopped:
                if empty_rounds == rounds or result.rounds == rounds * math.ceil(result.wanted / PER_ROUND):
                    tried = count(result.rounds, "round")
                    self.stopped = f"too few drafts passed in {tried}. The last rejection: {self.last_fault}"
                elif pending := [request for request in pending if request.targets] or self._new_requests(missing):
                    write_journal(journal, pending)
                    self._round(pending, missing)
                    write_journal(journal, pending)
                    empty_rounds = empty_rounds + 1 if missing == result.wanted - len(result.added) else 0
                else:
                    self.stopped = "the inputs ran out. Add more."
        if missing:
            result.notes.append(f"Drafting stopped: {self.stopped}")

    def _new_requests(self, missing: int) -> list[Request]:
        targets, self.retries = self.retries, []
        pairs = [pair for pair in self.spec.pairs.values() if asks(pair.a, self.question, self.expect)]
        if self.against:  # Drafts aimed at a model's failures must not be based on the test split.
            dev = {item.pair_id for item in self.spec.split_items() if item.extra["split"] == "dev"}
            pairs = [pair for pair in pairs if pair.id in dev]
        coverage = Coverage(self.question, pairs, targets, self.given_up, self.expect)
        states = self.inputs(self.spec.items) if self.inputs else None
        while len(targets) < min(missing, PER_ROUND):
            state = next(states, None) if states else None
            if states and state is None:
                break
            target = coverage.next_target(state)
            targets.append(self.against.aimed(target) if self.against else target)
        entries = [entry for pair in pairs if "edit" in (entry := self.spec.entry(pair.id))]
        examples = [entry for entry in entries if not entry.get("draft")] or entries
        batches = [dict(enumerate(targets[at : at + PER_REQUEST], 1)) for at in range(0, len(targets), PER_REQUEST)]
        misses = self.against.misses if self.against else ()
        return [
            Request(request_for(self.question, one, examples, pairs, secrets.token_hex(4), misses), one)
            for one in batches
        ]

    def _round(self, pending: Sequence[Request], missing: int) -> None:
        """Accepted and rejected targets are removed from their requests.

        A draft that was paid for but could not be checked stays in its request, so that the next run picks it up.
        """
        drafts = self._written(pending, missing)
        if self.spec.path.exists():
            self.spec = SpecFile(self.spec.path)  # The file may have been edited while the model was writing.
        if accepted := self._missed(self._checked(self._linted(drafts))):
            with editing(self.spec.path):
                before = SpecFile(self.spec.path) if self.spec.path.exists() else self.spec
                self.spec = before.appended([one.entry for one in accepted])
                self.spec.save()
            self.result.added += list(self.spec.pairs)[-len(accepted) :]
            for one in accepted:
                del one.request.targets[one.number]
        self.stopped = self.stopped or next(iter(self.client.stops.values()), None)
        result = self.result
        result.rounds += 1
        self.client.watcher.note(
            f"Round {result.rounds}: {len(result.added)} of {result.wanted} kept, "
            f"{sum(result.rejected.values())} rejected, {spent(result.spend)}."
        )

    def _written(self, pending: Sequence[Request], missing: int) -> list[_Draft]:
        wanted = [_Draft(request, number) for request in pending for number in request.targets][:missing]
        prompts = list(dict.fromkeys(one.request.prompt for one in wanted))
        system = system_for(self.expect, bool(self.against and self.against.misses))
        replies = dict(zip(prompts, self.client.write(self.writer, system, prompts), strict=True))
        drafts = []
        for one in wanted:
            reply = replies[one.request.prompt]
            if reply is None or reply.status == "failed":
                self.retries.append(one.request.targets.pop(one.number))
            elif written := draft_in(reply.key or "", one.number):
                drafts.append(replace(one, written=written))
            else:
                self._reject(one, "no-draft", _without_a_draft(reply))
        self._stop_if_all_failed(self.writer, list(replies.values()))
        return drafts

    def _stop_if_all_failed(self, model: str, answers: Sequence[Answer | None]) -> None:
        if answers and not self.client.stops and all(answer and answer.status == "failed" for answer in answers):
            detail = shorten(next(filter(None, answers)).detail or "", 240).rstrip(".")
            self.stopped = f"every call to {model} failed ({detail}). Run again to retry."

    def _linted(self, drafts: Sequence[_Draft]) -> list[_Draft]:
        parsed = []
        for at, one in enumerate(drafts):
            try:
                one.entry = entry_from(one.written or {}, one.request.targets[one.number], self.question, self.own)
                to_yaml(one.entry)
                # The family name seeds the option order. Taking it from the draft's content varies the order between
                # drafts, and keeps it the same when a run is resumed.
                family = "draft" + sha256(state_text(one.entry).encode()).hexdigest()[:8]
                alone = self.spec.document | {"family": family, "pairs": [one.entry | {"id": at}]}
                one.halves = written_items(alone, "this round")
                parsed.append(one)
            except InputError as error:
                self._reject(one, error.problems[0].rule, " ".join(problem.message for problem in error.problems))
            except (ValueError, PairsError) as error:
                self._reject(one, "schema", str(error))
        # Dropped pairs are included so that the model cannot bring one back.
        findings = self.vet([half for one in parsed for half in one.halves], self.spec.items_with_dropped())
        sound = []
        for one in parsed:
            if found := [finding for finding in findings if finding.pair_id == one.halves[0].pair_id]:
                copied = found[0].rule == "near-copy"
                reason = "it repeats another pair. Write a new scenario." if copied else found[0].message
                self._reject(one, found[0].rule, reason)
            else:
                sound.append(one)
        return sound

    def _checked(self, drafts: Sequence[_Draft]) -> list[_Draft]:
        halves = [half for one in drafts for half in one.halves]
        answers = self.client.answers(self.check, halves) if halves else []
        self._stop_if_all_failed(self.check.name, answers)
        cut_short = self.stopped or self.client.stops
        accepted = []
        for one, *given in zip(drafts, answers[::2], answers[1::2], strict=True):
            heard = [(half, answer) for half, answer in zip(one.halves, given, strict=True) if answer]
            if wrong := [(half, answer.key) for half, answer in heard if answer.key not in (None, half.gold)]:
                reasons = (
                    f"shown only the state {'before' if half.state == one.entry['state'] else 'after'} the edit, "
                    f"a checker answered '{key}', not '{half.gold}'."
                    for half, key in wrong
                )
                self._reject(one, "checker-disagrees", f"{' And '.join(reasons)} Leave one defensible answer.")
            elif cut_short and any(answer is None or answer.status == "failed" for answer in given):
                continue
            elif unusable := [answer.status for _, answer in heard if answer.key is None]:
                self._reject(one, "checker-unusable", f"the checker's answer was {listing(dict.fromkeys(unusable))}.")
            else:
                accepted.append(one)
        return accepted

    def _missed(self, drafts: list[_Draft]) -> list[_Draft]:
        """The drafts that the model under test gets wrong, or all of them if there is no such model."""
        if not (self.against and drafts):
            return drafts
        kept: list[_Draft] = []
        for one in drafts:
            # Ask with the option order that the saved pair will have, since the answer may depend on it. That order
            # depends on the pairs before it.
            halves = self.spec.items_if_appended([draft.entry for draft in (*kept, one)])[-2:]
            answers = self.client.answers(self.against.plan, halves)
            self._stop_if_all_failed(self.against.name, answers)
            heard = [answer for answer in answers if answer and answer.status != "failed"]
            if len(heard) == 2 and is_missed(heard, [half.gold for half in halves]):
                kept.append(one)
            elif len(heard) == 2:
                self._reject(one, "model-right", "the classifier under test got both halves right. Make it harder.")
            elif self.stopped or self.client.stops:
                break
            else:
                self._reject(one, "model-failed", "a call to the classifier under test failed.")
        return kept

    def _reject(self, one: _Draft, rule: str, reason: str) -> None:
        """A rejected target is retried once, with the reason in the prompt. After that it is given up."""
        target = one.request.targets.pop(one.number)
        self.result.rejected = dict(Counter(self.result.rejected) + Counter([rule]))
        # The reason may quote a lone surrogate from the reply, which cannot be sent in a request.
        self.last_fault = reason.encode(errors="replace").decode()
        if target.rejected:
            self.given_up.append(target)
        else:
            attempt = json.dumps(one.written, ensure_ascii=False).encode(errors="replace").decode()
            said = f"{attempt} was rejected: {self.last_fault}" if one.written else self.last_fault
            self.retries.append(replace(target, rejected=said))


def _without_a_draft(reply: Answer) -> str:
    if reply.status == "truncated":
        return f"the reply {reply.detail}. Give the model a larger `max_tokens` in pairs.yaml."
    if reply.status == "refused":
        return "the model refused to write it."
    return "the reply held no valid JSON object for this pair."


def spent(spend: Spend) -> str:
    unknown = f" and {count(spend.unpriced_calls, 'call')} of unknown cost" if spend.unpriced_calls else ""
    return f"{dollars(spend.usd)} spent{unknown}"
