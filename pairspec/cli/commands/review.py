"""`pairs review`."""

import shlex
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pairspec.cli import options
from pairspec.cli.output import print_json, warn
from pairspec.core.text import count, printable

if TYPE_CHECKING:
    from pairspec.authoring.review.item import ReviewItem


@click.command("review")
@click.argument("paths", nargs=-1, type=options.PATH, metavar="[PATH]...")
@click.option("--all", "everything", is_flag=True, help="Review every pair that is not signed off.")
@click.option("--split", type=click.Choice(["dev", "test"]), help="Review only this split.")
@options.answers
@click.option("--judge", metavar="MODEL", help="Use the stored answers of `lint --judge MODEL`.")
@click.option("--list", "only_list", is_flag=True, help="List what is waiting, and change nothing.")
@click.option("--out", type=options.PATH, metavar="FILE.html", help="Write a page for a colleague to review on.")
@click.option(
    "--apply", "returned", multiple=True, type=options.PATH, metavar="FILE", help="Apply a returned review; repeatable."
)
@options.project
@options.output_format("text", "json")
def command(
    paths: tuple[Path, ...],
    only_list: bool,
    out: Path | None,
    returned: tuple[Path, ...],
    output_format: str,
    **settings: Any,
) -> None:
    """Check labels and add missing ones, in the terminal or on a page.

    A PATH is a spec, an items file or a folder of them; the default is ./specs and ./items. You answer each half
    of a pair before you see its label. An input with no label takes your answer as its label. Each decision is saved at
    once, so you can stop whenever you like.

    --out writes the same review as one offline page to send to a colleague. --apply takes the file that they send
    back, or an exported spreadsheet with yes under signed_off.

    \b
    Examples:
      pairs review
      pairs review --split test
      pairs review items --answers a.jsonl --answers b.jsonl
      pairs review specs/returns.yaml --all
      pairs review --out review.html
      pairs review --apply review-first.json --apply review-second.json
    """
    if only_list + bool(out) + bool(returned) > 1:
        raise click.UsageError("--list, --out and --apply cannot be combined. Give one of them.")
    is_json = output_format == "json"
    if returned:
        _apply(returned, paths, is_json, settings)
    elif out:
        _write_page(out, paths, is_json, settings)
    else:
        _in_terminal(paths, only_list, is_json, settings)


def _apply(returned: tuple[Path, ...], paths: tuple[Path, ...], is_json: bool, settings: dict[str, Any]) -> None:
    from pairspec.api.reviewing import apply_reviews
    from pairspec.cli.review_results import applied_summary

    # The other options only choose what goes on a page, so they are ignored here.
    result = apply_reviews(returned, paths, **{name: settings[name] for name in ("store", "config", "encoding")})
    for note in result.notes:
        warn(note)
    if is_json:
        print_json(result)
    else:
        click.echo(printable(applied_summary(result)))


def _write_page(out: Path, paths: tuple[Path, ...], is_json: bool, settings: dict[str, Any]) -> None:
    from pairspec.api.reviewing import review_page

    page = review_page(out, paths, **settings)
    for note in page.notes:
        warn(note)
    if is_json:
        print_json(page)
    elif page.out is None:
        click.echo(f"No page was written. {_nothing(settings)}")
    else:
        sizes = {"pair": page.pairs, "unpaired input": page.unpaired}
        held = " and ".join(count(size, noun) for noun, size in sizes.items() if size)
        apply = shlex.join(["pairs", "review", *map(str, paths), "--apply", "FILE"])
        click.echo(printable(f"Wrote {held} to {out}.\nSend it to your reviewers. For each file they return: {apply}"))


def _nothing(settings: dict[str, Any]) -> str:
    hint = "" if settings["everything"] else " To go through every pair that is not signed off, add --all."
    where = f" in the {settings['split']} split" if settings["split"] else ""
    return f"Nothing to review{where}.{hint}"


def _in_terminal(paths: tuple[Path, ...], only_list: bool, is_json: bool, settings: dict[str, Any]) -> None:
    from pairspec.api.reviewing import review
    from pairspec.cli.review_results import sitting_summary

    sitting = review(paths, **settings)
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
        click.echo(_nothing(settings))
    else:
        click.echo(printable("\n".join(map(_listed, sitting.queue)) if only_list else sitting_summary(result)))


def _described(entry: "ReviewItem") -> dict[str, Any]:
    place = {"file": entry.halves[0].file, "line": min(half.line or 0 for half in entry.halves) or None}
    return {"id": entry.id, **place, "doubt": entry.doubt, "reasons": entry.reasons, "locked": entry.locked}


def _listed(entry: "ReviewItem") -> str:
    """Leaves out the reasons for the review, because they would reveal the labels."""
    row = _described(entry)
    doubt = "" if entry.doubt is None else f"  doubt {entry.doubt:.2f}"
    return f"{row['file']}:{row['line'] or 1}: {entry.id}{doubt}{'  read only' if entry.locked else ''}"
