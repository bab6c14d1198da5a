"""`perturb`: pairs whose edit must not change the answer. No model is called."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pairspec.api.inputs import DEFAULT_ITEMS, ItemSource, item_sources, listed
from pairspec.api.originals import read_originals
from pairspec.api.project import Project
from pairspec.authoring.perturb.kinds import choose_kinds, even_draw
from pairspec.authoring.perturb.original import Original, protection
from pairspec.authoring.perturb.pairing import halves, same_pair
from pairspec.core.errors import PairsError
from pairspec.core.files import PathName
from pairspec.core.text import count, listing
from pairspec.items.formats.read import read_items
from pairspec.items.formats.write import check_format, write_items
from pairspec.items.item import Item, Pair, QuestionType
from pairspec.items.splits import Split

DEFAULT_PER_INPUT = 5
MAX_PER_INPUT = 1000
_MARK = {"made_by": "perturb"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Perturbed:
    items: list[Item]
    inputs: int
    """How many distinct inputs were read."""
    kinds: dict[str, int]
    """How many pairs each kind of edit gave."""
    notes: list[str]


def perturb(
    inputs: ItemSource = DEFAULT_ITEMS,
    *,
    out: PathName | None = None,
    per_input: int = DEFAULT_PER_INPUT,
    kinds: str | Iterable[str] = (),
    protect: str | Iterable[str] = (),
    seed: int = 0,
    question: str | None = None,
    options: Mapping[str, str] | None = None,
    type: QuestionType | None = None,
    column: str | None = None,
    id: str | None = None,
    split: Split | None = None,
    config: PathName | None = None,
    encoding: str | None = None,
) -> Perturbed:
    """Make up to `per_input` pairs marked `expect: same` for each input, drawn evenly from the kinds that suit it.

    `inputs` are items or specs. If you give `question` and `options`, they are files of unlabelled inputs instead. In
    a table, `column` holds the inputs and `id` their ids.
    """
    if not 1 <= per_input <= MAX_PER_INPUT:
        raise PairsError(f"An input gets from 1 to {MAX_PER_INPUT:,} edits, not {per_input:,}. Correct the number.")
    project, sources, wanted = Project(config=config, encoding=encoding), item_sources(inputs), listed(kinds)
    settings = project.settings.perturb
    chosen, protected = choose_kinds(wanted, settings), protection([*settings.protect, *listed(protect)])
    if out is not None:
        _check_output(project, Path(out), sources)
    asked = {"question": question, "options": options, "type": type}
    found = read_originals(sources, asked, column, id, split, encoding)
    pairs: list[Pair] = []
    unedited = 0
    for one in found.inputs:
        edits = list(islice(even_draw(Original(one.item, one.twins, protected), chosen, one.random(seed)), per_input))
        pairs += [same_pair(one.item, edited, _MARK) for edited in edits]
        unedited += not edits
    if not pairs:
        raise PairsError(
            f"No edit fits any of the {count(len(found.inputs), 'input')}. "
            "Try other kinds, or add your own under `perturb:` in pairs.yaml."
        )
    made = Counter(str(pair.a.edit) for pair in pairs)
    if unedited:
        found.notes.append(f"No edit fits {count(unedited, 'input')}.")
    if unused := [name for name in wanted if name not in made]:
        found.notes.append(f"These kinds of edit fit no input: {listing(unused)}.")
    if any(spec.document.get("templates") for spec in found.specs):
        found.notes.append("Only a spec's written pairs are edited. To include its templates, name its items instead.")
    items = halves(pairs)
    if out is not None:
        found.record()
        write_items(items, Path(out))
    return Perturbed(items=items, inputs=len(found.inputs), kinds=dict(made.most_common()), notes=found.notes)


def _check_output(project: Project, out: Path, sources: list[object]) -> None:
    """An existing file is replaced only if `perturb` wrote it and nobody has signed off any pair in it."""
    check_format(out)
    project.check_output(out, "items", sources)
    if out.exists() and out.stat().st_size:
        held = read_items(out, [], project.encoding)
        if not held or any(not _MARK.items() <= item.extra.items() or item.extra.get("signed_off") for item in held):
            raise PairsError(
                f"{out} holds items that were signed off or not written by `pairs perturb`, which would be lost. "
                "Choose another file to write, or delete it."
            )
