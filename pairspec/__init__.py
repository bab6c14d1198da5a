"""Write and run contrastive tests of classifiers.

Each name is imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pairspec.core.version import __version__ as __version__

if TYPE_CHECKING:
    from pairspec.api.benchmark import import_benchmark as import_benchmark
    from pairspec.api.deciding import cascade as cascade
    from pairspec.api.deciding import compare as compare
    from pairspec.api.deciding import plan as plan
    from pairspec.api.drafting import draft as draft
    from pairspec.api.exporting import export as export
    from pairspec.api.generating import generate as generate
    from pairspec.api.generating import init as init
    from pairspec.api.hunting import hunt as hunt
    from pairspec.api.importing import import_items as import_items
    from pairspec.api.inputs import load as load
    from pairspec.api.linting import lint as lint
    from pairspec.api.perturbing import perturb as perturb
    from pairspec.api.project import Project as Project
    from pairspec.api.reporting import make_report as make_report
    from pairspec.api.reviewing import apply_reviews as apply_reviews
    from pairspec.api.reviewing import review_page as review_page
    from pairspec.api.running import dry_run as dry_run
    from pairspec.api.running import run as run
    from pairspec.api.showing import show as show
    from pairspec.api.stored import list_runs as list_runs
    from pairspec.api.stored import merge_store as merge_store
    from pairspec.api.stored import remove_run as remove_run
    from pairspec.api.stored import rename_run as rename_run
    from pairspec.api.stored import run_history as run_history
    from pairspec.api.unlabelled import import_unlabelled as import_unlabelled
    from pairspec.core.errors import InputError as InputError
    from pairspec.core.errors import PairsError as PairsError
    from pairspec.items.item import Item as Item
    from pairspec.items.item import Option as Option
    from pairspec.report.model import Report as Report
    from pairspec.runners.watcher import Watcher as Watcher

_HOMES = {
    "api.benchmark": ("import_benchmark",),
    "api.deciding": ("cascade", "compare", "plan"),
    "api.drafting": ("draft",),
    "api.exporting": ("export",),
    "api.generating": ("generate", "init"),
    "api.hunting": ("hunt",),
    "api.importing": ("import_items",),
    "api.inputs": ("load",),
    "api.linting": ("lint",),
    "api.perturbing": ("perturb",),
    "api.project": ("Project",),
    "api.stored": ("list_runs", "merge_store", "remove_run", "rename_run", "run_history"),
    "api.showing": ("show",),
    "api.reporting": ("make_report",),
    "api.reviewing": ("apply_reviews", "review_page"),
    "api.unlabelled": ("import_unlabelled",),
    "api.running": ("dry_run", "run"),
    "core.errors": ("InputError", "PairsError"),
    "items.item": ("Item", "Option"),
    "report.model": ("Report",),
    "runners.watcher": ("Watcher",),
}

if not TYPE_CHECKING:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
