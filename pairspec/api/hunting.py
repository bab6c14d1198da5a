"""`hunt`: a search for where a model fails, in a spec's templates and among harmless edits of its inputs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pairspec.analysis.weak_spots import SearchedTemplate
from pairspec.api.inputs import DEFAULT_STORE, ItemSource, item_sources, listed
from pairspec.api.originals import read_originals, with_generated_splits
from pairspec.api.project import Project
from pairspec.authoring.editing.specfile import SpecFile
from pairspec.authoring.hunt.asking import Asker
from pairspec.authoring.hunt.conditions import in_words
from pairspec.authoring.hunt.edits import search_edits
from pairspec.authoring.hunt.findings import regression_pairs, weak_spots
from pairspec.authoring.hunt.space import Space
from pairspec.authoring.hunt.templates import Confirmed, TemplateSearch
from pairspec.authoring.perturb.kinds import choose_kinds
from pairspec.authoring.perturb.original import protection
from pairspec.authoring.perturb.pairing import halves
from pairspec.core.errors import InputError, PairsError, Problem
from pairspec.core.files import PathName
from pairspec.core.text import count
from pairspec.core.validation import as_typed
from pairspec.items.answers import Answer
from pairspec.items.formats.read import read_items
from pairspec.items.formats.write import check_format, write_items
from pairspec.items.item import Item, Pair, QuestionType, pair_up
from pairspec.items.splits import Split, marked_split
from pairspec.report.hunt import Hunt
from pairspec.runners.client import ModelName
from pairspec.runners.watcher import Quiet, Watcher
from pairspec.spec.model import SpecError
from pairspec.spec.reader import read_templates
from pairspec.spec.templates.budget import WorkBudget

DEFAULT_CALLS = 1000
MAX_CALLS = 100_000
# With fewer calls than this, a template's search can seldom confirm a weak spot.
_FEW_CALLS = 300


class _SearchableTemplate(NamedTuple):
    space: Space
    file: str
    marks: dict[str, Any]
    """The fields that its pairs get from the spec."""

    @property
    def sample(self) -> Item:
        """One of its inputs, which stands for the template when splits are given and recorded."""
        return replace(self.space.sample, group=self.space.group, extra={"split": self.marks["split"]})


def hunt(
    inputs: ItemSource,
    model: ModelName,
    *,
    calls: int = DEFAULT_CALLS,
    out: PathName | None = None,
    only: Literal["templates", "edits"] | None = None,
    kinds: str | Iterable[str] = (),
    protect: str | Iterable[str] = (),
    seed: int = 0,
    question: str | None = None,
    options: Mapping[str, str] | None = None,
    type: QuestionType | None = None,
    column: str | None = None,
    id: str | None = None,
    split: Split | None = None,
    store: PathName = DEFAULT_STORE,
    config: PathName | None = None,
    encoding: str | None = None,
    watcher: Watcher | None = None,
    **limits: Any,
) -> Hunt:
    """Search for where `model` fails, using at most `calls` answers. Repeating the call reuses the stored answers.

    `inputs` are specs or items. If you give `question` and `options`, they are files of unlabelled inputs instead; in a
    table, `column` holds the inputs and `id` their ids. Templates are searched for weak spots, and other inputs for
    harmless edits that change the answer. The failures are added to `out` as pairs, at most 20 for each weak spot.
    `limits` are `max_cost`, `concurrency` and `rpm`.
    """
    if not 2 <= calls <= MAX_CALLS:
        raise PairsError(f"A hunt makes from 2 to {MAX_CALLS:,} calls, not {calls:,}. Correct the number.")
    if only not in (None, "templates", "edits"):
        raise PairsError(f"`only` cannot be '{only}'. Choose templates or edits.")
    project, sources, watcher = Project(store, config, encoding=encoding), item_sources(inputs), watcher or Watcher()
    settings = project.settings.perturb
    chosen, protected = choose_kinds(listed(kinds), settings), protection([*settings.protect, *listed(protect)])
    if out is not None:
        check_format(Path(out))
        project.check_output(Path(out), "items", sources)
        _earlier_finds(Path(out), encoding)
    asked = {"question": question, "options": options, "type": type}
    found = read_originals(sources, asked, column, id, split, encoding)
    originals = [] if only == "templates" else found.inputs
    specs = [] if only == "edits" else found.specs
    templates = _with_splits([one for spec in specs for one in _templates(spec)], specs)
    spaces = [one for one in templates if split in (None, one.marks["split"])]
    if not (spaces or originals):
        wanted = {None: "template or input", "templates": "template", "edits": "input to edit"}[only]
        raise PairsError(
            f"There is no {wanted} to search{f' in the {split} split' if split else ''}. Name other files."
        )

    with project.client(Quiet(watcher), **limits) as client:
        samples = [*(one.item for one in originals), *(space.sample for space, *_ in spaces)]
        plan = client.plans([model], "default", samples)[0]
        name = model if isinstance(model, str) else plan.name
        # Even with no `out`, the user sees these inputs' failures and may tune on them.
        found.record([one.sample for one in templates])
        result = Hunt(model=name, spend=client.budget.spend, warnings=found.notes)

        def ask(items: Sequence[Item]) -> list[Answer | None]:
            answers = client.answers(plan, items)
            watcher.advanced(name, len(items), client.budget.spend)
            return answers

        asker, marks, parts = Asker(ask, calls), {"found_against": name}, len(spaces) + bool(originals)
        if spaces and calls // parts < _FEW_CALLS:
            result.warnings.append(
                f"Each template had about {calls // parts:,} calls, so only wide weak spots could be found. "
                + _more_calls(len(specs), bool(originals))
            )
        watcher.began(name, calls)
        try:
            for done, (space, file, own) in enumerate(spaces):
                # Calls that one template does not use are shared among the remaining searches.
                asker.allowed = asker.calls + (calls - asker.calls) // (parts - done)
                if asker.left:
                    _search_template(space, file, asker, seed, marks | own, result, watcher)
            asker.allowed = calls
            if originals and asker.left:
                watcher.note(f"Searching harmless edits of {count(len(originals), 'input')}.")
                result.edits = search_edits(originals, chosen, protected, asker, seed, marks)
                result.items += halves(one.pair for one in result.edits.changed)
        finally:
            watcher.ended()
        result.calls, result.stopped = asker.calls, client.notes()
    if asker.failed:
        result.stopped.append(f"{count(asker.failed, 'call')} failed ({asker.last_failure}). Run again to retry.")
    if out is not None and result.items:
        earlier = _earlier_finds(Path(out), encoding)
        ids, had = {item.pair_id for item in earlier}, set(map(_content, pair_up(earlier)))
        new = [pair for pair in pair_up(result.items) if pair.id not in ids and _content(pair) not in had]
        write_items([*earlier, *halves(new)], Path(out))
    return result


def _content(pair: Pair) -> tuple[str, str, str]:
    """The same find has another id when it comes from a table than when it comes from the table's items."""
    return pair.a.digest, pair.b.digest, str(pair.a.extra["found_against"])


def _more_calls(specs: int, with_edits: bool) -> str:
    if specs > 1:
        return "Raise --calls, or name one spec."
    return "Raise --calls, or add --only templates." if with_edits else "Raise --calls."


def _with_splits(templates: list[_SearchableTemplate], specs: Sequence[SpecFile]) -> list[_SearchableTemplate]:
    samples = with_generated_splits([one.sample for one in templates], specs)
    return [
        one._replace(marks=one.marks | {"split": marked_split(sample)})
        for one, sample in zip(templates, samples, strict=True)
    ]


def _templates(spec: SpecFile) -> list[_SearchableTemplate]:
    problems: list[Problem] = []
    spaces = []
    for template, question, compiled in read_templates(spec.document, str(spec.path), problems):
        try:
            WorkBudget().admit(compiled, 1, len(question.options))
            space = Space(spec.family, template, question, compiled)
        except SpecError as fault:
            problems.append(Problem(f"template '{template.name}': {fault}", str(spec.path)))
        else:
            split = template.split or spec.document.get("split") or spec.split_of_group(space.group)
            canary = {"canary": as_typed(spec.document["canary"])} if spec.document.get("canary") else {}
            spaces.append(_SearchableTemplate(space, str(spec.path), {"split": split, **canary}))
    if problems:
        raise InputError(problems)
    return spaces


def _search_template(
    space: Space, file: str, asker: Asker, seed: int, marks: Mapping[str, Any], result: Hunt, watcher: Watcher
) -> None:
    def announce(spot: Confirmed) -> None:
        watcher.note(f"Found, after {asker.calls:,} calls: {in_words(spot.region, space)}")

    name, before = space.template.name, asker.calls
    watcher.note(f"Searching {space.family}/{name}.")
    search = TemplateSearch(space, asker, seed, announce)
    try:
        search.run()
        pairs = {pair.id: pair for pair in regression_pairs(search, marks)}
    except SpecError as fault:
        raise InputError(Problem(f"template '{name}': {fault}", file)) from None
    result.weak_spots += weak_spots(search, marks)
    result.items += halves(pairs.values())
    result.templates.append(
        SearchedTemplate(
            family=space.family,
            template=name,
            calls=asker.calls - before,
            failures=sum(map(search.is_wrong, search.cases.values())),
            rate=search.rate(search.uniform),
        )
    )


def _earlier_finds(out: Path, encoding: str | None) -> list[Item]:
    """The pairs from earlier hunts in `out`. They are kept, so that a failure that was fixed stays tested."""
    if not (out.exists() and out.stat().st_size):
        return []
    problems: list[Problem] = []
    held = read_items(out, problems, encoding)
    if problems or not all(item.extra.get("found_against") for item in held):
        raise PairsError(f"{out} holds data that `pairs hunt` did not write. Choose another file, or delete it.")
    return held
