"""Write and run contrastive tests of classifiers.

Each name is imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from pairspec.api.deciding import cascade as cascade
    from pairspec.api.deciding import compare as compare
    from pairspec.api.deciding import plan as plan
    from pairspec.api.drafting import draft as draft
    from pairspec.api.exporting import export as export
    from pairspec.api.generating import generate as generate
    from pairspec.api.generating import init as init
    from pairspec.api.importing import import_items as import_items
    from pairspec.api.inputs import load as load
    from pairspec.api.linting import lint as lint
    from pairspec.api.reporting import make_report as make_report
    from pairspec.api.running import dry_run as dry_run
    from pairspec.api.running import run as run
    from pairspec.items.errors import InputError as InputError
    from pairspec.items.errors import PairsError as PairsError
    from pairspec.items.item import Item as Item
    from pairspec.items.item import Option as Option
    from pairspec.report.model import Report as Report
    from pairspec.runners.watcher import Watcher as Watcher

_HOMES = {
    "api.deciding": ("cascade", "compare", "plan"),
    "api.drafting": ("draft",),
    "api.exporting": ("export",),
    "api.generating": ("generate", "init"),
    "api.importing": ("import_items",),
    "api.inputs": ("load",),
    "api.linting": ("lint",),
    "api.reporting": ("make_report",),
    "api.running": ("dry_run", "run"),
    "items.errors": ("InputError", "PairsError"),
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
