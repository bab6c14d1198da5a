"""`show`: one item or pair, with the requests and replies that the store holds for it."""

from collections.abc import Iterable

from pairspec.api.inputs import DEFAULT_ITEMS, DEFAULT_STORE, ItemSource, listed
from pairspec.api.project import Project
from pairspec.core.errors import PairsError
from pairspec.core.files import PathName
from pairspec.core.text import suggest
from pairspec.report.item_detail import Exchange, ItemDetail
from pairspec.runners.history import read_run
from pairspec.runners.plan import RunPlan
from pairspec.runners.providers.base import parse_reply


def show(
    id: str,
    items: ItemSource = DEFAULT_ITEMS,
    *,
    models: str | Iterable[str] = (),
    store: PathName = DEFAULT_STORE,
    config: PathName | None = None,
    encoding: str | None = None,
) -> ItemDetail:
    """An item or a pair, with the exact request and the raw reply of each run named, or else of every stored run."""
    project = Project(store, config, encoding=encoding)
    whole, _, notes = project.load(items)
    chosen = [item for item in whole if item.id == id] or [item for item in whole if item.pair_id == id]
    if not chosen:
        raise PairsError(f"There is no item or pair '{id}'. {suggest(id, (item.id for item in whole[:20_000]))}")
    halves = [item for item in whole if item.pair_id == chosen[0].pair_id] if chosen[0].pair_id else chosen
    exchanges = []
    with project.open_store() as opened:
        names = listed(models)
        for name, stored in ({name: opened.runs.find(name) for name in names} or opened.runs.latest()).items():
            plan = RunPlan.from_settings(name, stored.settings, project.settings)
            answers = read_run(opened, name, stored, chosen, project.settings).answers
            for item in (item for item in chosen if names or item.id in answers):
                answer, request = answers.get(item.id), plan.request(item)
                raw = opened.calls.raw_reply(answer.call) if answer and answer.call else None
                if raw and raw.packed_request:
                    request["body"] = parse_reply(raw.packed_request)
                elif answer and answer.packed:
                    notes.append(f"{name} sent {item.id} with other questions, which the store did not record.")
                exchanges.append(Exchange(name, item.id, answer, request, raw.text if raw else None))
    return ItemDetail(id, halves, exchanges, notes)
