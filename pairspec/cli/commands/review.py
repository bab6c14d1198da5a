"""`pairs review`."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pairspec.cli import options
from pairspec.cli.output import print_json, warn

if TYPE_CHECKING:
    from pairspec.authoring.review.decisions import ReviewResult
    from pairspec.authoring.review.item import ReviewItem


@click.command("review")
@click.argument("paths", nargs=-1, type=options.PATH, metavar="[PATH]...")
@click.option("--all", "everything", is_flag=True, help="Every pair that is not signed off.")
@options.answers
@click.option("--judge", metavar="MODEL", help="Use what `lint --judge MODEL` stored. It makes no calls.")
@click.option("--list", "only_list", is_flag=True, help="List what is waiting, and change nothing.")
@options.project
@options.output_format("text", "json")
def command(paths: tuple[Path, ...], only_list: bool, output_format: str, **settings: Any) -> None:
    """Settle drafts and doubtful labels, one pair at a time.

    A PATH is a spec, an items file or a folder of them; the default is ./specs and ./items. You answer each half
    before you see its label. Each decision is saved at once, so stop whenever you like.

    \b
    Examples:
      pairs review
      pairs review items --answers a.jsonl --answers b.jsonl
      pairs review specs/returns.yaml --all
    """
    from pairspec.api.reviewing import review
    from pairspec.core.text import printable

    sitting = review(paths, **settings)
    is_json = output_format == "json"
    if sitting.queue and not only_list:
        from pairspec.cli.review_screen import ReviewScreen

        with suppress(KeyboardInterrupt):
            ReviewScreen(sitting, stderr=is_json).run()
    result = sitting.finish()
    for note in [*sitting.notes, *result.notes]:
        warn(note)
    if is_json:
        print_json({"waiting": list(map(_described, sitting.queue))} if only_list else result)
    elif not sitting.queue:
        hint = "" if settings["everything"] else " To go through every pair that is not signed off, add --all."
        click.echo(f"Nothing to review.{hint}")
    else:
        click.echo(printable("\n".join(map(_listed, sitting.queue)) if only_list else _summary(result)))


def _described(entry: "ReviewItem") -> dict[str, Any]:
    place = {"file": entry.halves[0].file, "line": min(half.line or 0 for half in entry.halves) or None}
    return {"id": entry.id, **place, "doubt": entry.doubt, "reasons": entry.reasons, "locked": entry.locked}


def _listed(entry: "ReviewItem") -> str:
    """Without the reasons, which would give the answers away."""
    row = _described(entry)
    doubt = "" if entry.doubt is None else f"  doubt {entry.doubt:.2f}"
    return f"{row['file']}:{row['line'] or 1}: {entry.id}{doubt}{'  read only' if entry.locked else ''}"


def _summary(result: "ReviewResult") -> str:
    actions = ("accepted", "relabelled", "edited", "dropped")
    done = ", ".join(f"{len(ids):,} {action}" for action in actions if (ids := getattr(result, action)))
    lines = [f"{done or 'Nothing changed'}; {result.left:,} left."]
    return "\n".join([*lines, *(f"Updated {file}." for file in result.regenerated)])
