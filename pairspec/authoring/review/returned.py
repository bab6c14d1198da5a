"""Reads the files that reviewers send back, which are untrusted, and keeps copies of them in the store."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, Field, StringConstraints, ValidationError, model_validator

from pairspec.authoring.editing.verdicts import Verdict
from pairspec.authoring.review.item import ReviewItem
from pairspec.core.errors import InputError, PairsError, Problem
from pairspec.core.files import read_text, write_text
from pairspec.core.jsonfile import parse_json
from pairspec.core.text import listing, shorten
from pairspec.core.validation import StrictModel, describe
from pairspec.items.checks import IndexedItems, duplicate_id, extra_half
from pairspec.items.formats.read import read_items
from pairspec.items.formats.rows import SUFFIXES
from pairspec.items.item import ticked
from pairspec.validators.sources import read_files
from pairspec.validators.suite import Suite

FORMAT = "pairs-review"
VERSION = 1
MAX_BYTES = 64 * 2**20
MAX_COMMENT = 2000
MAX_NAME = 60

_HexId = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{16}$")]
_NOT_A_REVIEW = "this is not a saved review. Ask for the file that the page's Save button makes."


class Judgement(StrictModel):
    """One reviewer's decision on one pair. Its lists are in the order of `ReviewItem.halves`."""

    id: str
    key: str
    """The pair's key, from `keys_of`."""
    options: str = ""
    """A digest of its options, so that agreement can still be computed after the pair is removed."""
    shown: Annotated[tuple[str, ...], Field(min_length=1, max_length=2)] | None
    """The labels that the reviewer was shown. None for a decision made in a spreadsheet."""
    answers: Annotated[tuple[str | None, ...], Field(max_length=2)] = ()
    """The reviewer's own answers, given before the labels were shown. None means unsure."""
    action: Literal["accept", "relabel", "drop"] | None = None
    labels: Annotated[tuple[str, ...], Field(max_length=2)] = ()
    comment: Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_COMMENT)] = ""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if bool(self.labels) != (self.action == "relabel") or (self.action == "accept" and not self.shown):
            raise ValueError(f"the labels of '{shorten(self.id)}' do not fit its action.")
        return self

    @property
    def verdict(self) -> Verdict | None:
        return "drop" if self.action == "drop" else self.shown if self.action == "accept" else self.labels or None


class ReturnedFile(StrictModel):
    format: Literal["pairs-review"]
    version: Literal[1]
    page: _HexId
    reviewer_id: _HexId
    """A random id from the page, which tells apart two people who type the same name."""
    reviewer: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME)]
    saved: AwareDatetime
    decisions: tuple[Judgement, ...]

    def merged(self, other: "ReturnedFile") -> "ReturnedFile":
        """Combines two files from the same reviewer and page. For each pair, the later decision wins."""
        older, newer = sorted((self, other), key=lambda one: one.saved)
        decisions = {one.key: one for one in (*older.decisions, *newer.decisions)}
        return newer.model_copy(update={"decisions": tuple(decisions.values())})


def token(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


def keys_of(entries: Sequence[ReviewItem]) -> list[str]:
    """The key that identifies each pair in a returned file: a digest of its content, plus its id if it has a copy."""
    contents = [entry.content for entry in entries]
    copies = Counter(contents)
    return [one if copies[one] == 1 else f"{one}:{entry.id}" for one, entry in zip(contents, entries, strict=True)]


def read_returned(
    path: Path, notes: list[str], now: Mapping[str, ReviewItem], encoding: str | None = None
) -> ReturnedFile:
    """Reads a file saved by the review page, or exported items with yes under `signed_off`.

    `now` holds the current pairs by key.
    """
    suffix = path.suffix.lower()
    if suffix in (".html", ".htm"):
        raise InputError(Problem("this is the page itself. Ask for the file that its Save button makes.", str(path)))
    if suffix in SUFFIXES and suffix != ".json":
        return _from_sheet(path, notes, now, encoding)
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise InputError(Problem(f"it is over the limit of 64 MiB, so {_NOT_A_REVIEW}", str(path)))
    try:
        document = parse_json(read_text(path).encode(errors="replace"))
    except ValueError as error:
        raise InputError(Problem(f"it is cut short or not JSON ({error}), so {_NOT_A_REVIEW}", str(path))) from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        if suffix == ".json" and any("signed_off" in item.extra for item in read_items(path, [])):
            return _from_sheet(path, notes, now, encoding)
        raise InputError(Problem(_NOT_A_REVIEW, str(path)))
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise InputError(Problem("this review was saved by a newer version of pairs. Upgrade pairs.", str(path)))
    try:
        returned = ReturnedFile.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"in decision {step + 1}, " for step in first["loc"][1:2] if isinstance(step, int))
        fault = shorten(describe(first), 200).rpartition(". ")[0] or shorten(describe(first), 200).rstrip(".")
        raise InputError(Problem(f"the review is damaged: {where}{fault}. Have it saved again.", str(path))) from None
    if len({one.key for one in returned.decisions}) < len(returned.decisions):
        raise InputError(Problem("the review is damaged: it has a pair twice. Have it saved again.", str(path)))
    return returned


def _from_sheet(path: Path, notes: list[str], now: Mapping[str, ReviewItem], encoding: str | None) -> ReturnedFile:
    [source] = read_files([path], encoding)
    items, problems = [*source.items, *source.unlabelled], source.problems
    indexed = IndexedItems(items)
    problems += [Problem(why, item.file, item.line) for item, why in (*duplicate_id(indexed), *extra_half(indexed))]
    if problems:
        raise InputError(problems)
    entries = [ReviewItem(halves=list(case)) for case in Suite(items=items).cases]
    keys, decisions = keys_of(entries), []
    unticked: list[str] = []
    for key, entry in zip(keys, entries, strict=True):
        if not (agreed := [half for half in entry.halves if ticked(half.extra.get("signed_off"))]):
            unticked += [entry.id] if key in now and now[key].golds != entry.golds else []
            continue
        fault = "Only one half says yes." if len(agreed) < len(entry.halves) else None
        if fault or entry.unlabelled:
            notes.append(f"{path}:{agreed[0].line}: {entry.id} was not signed off. {fault or 'It has no label.'}")
        else:
            decisions.append(Judgement(id=entry.id, key=key, shown=None, action="relabel", labels=entry.golds))
    if not any("signed_off" in item.extra for item in items):
        raise PairsError(f"{path}: no row has yes under `signed_off`. Add that column, and fill it in for both halves.")
    if unticked:
        notes.append(f"{path}: {listing(unticked)}: the labels differ, but need yes under `signed_off` to be applied.")
    return ReturnedFile(
        format="pairs-review",
        version=1,
        page=token(" ".join(sorted(keys))),
        reviewer_id=token(str(path.resolve())),
        reviewer=shorten(path.name, MAX_NAME),
        saved=datetime.fromtimestamp(path.stat().st_mtime, UTC),
        decisions=tuple(decisions),
    )


def latest(files: Iterable[ReturnedFile]) -> list[ReturnedFile]:
    """One merged file for each reviewer of each page, oldest first."""
    found: dict[tuple[str, str], ReturnedFile] = {}
    for file in files:
        name = file.page, file.reviewer_id
        found[name] = found[name].merged(file) if name in found else file
    return sorted(found.values(), key=lambda file: (file.saved, file.reviewer_id))


def read_applied(store: Path) -> list[ReturnedFile]:
    """The reviews that were applied before."""
    return latest(read_returned(path, [], {}) for path in sorted((store / "reviews").glob("[!.]*.json")))


def save_applied(store: Path, files: Iterable[ReturnedFile]) -> None:
    for file in files:
        write_text(store / "reviews" / f"{file.page}-{file.reviewer_id}.json", file.model_dump_json())
