"""`pairs perturb`."""

from pathlib import Path
from typing import Any

import click

from pairspec.cli import options
from pairspec.cli.output import print_json, warn
from pairspec.cli.questions import editing_options


@click.command("perturb", short_help="Make pairs whose edit must not change the answer.")
@click.argument("inputs", nargs=-1, type=options.PATH)
@click.option(
    "--out", type=options.PATH, required=True, metavar="FILE", help="The file to write. Its extension sets the format."
)
@click.option(
    "--per-input", type=int, default=5, metavar="N", help="The most edits to make of one input.  [default: 5]"
)
@editing_options
@click.option("--split", type=click.Choice(["dev", "test"]), help="Edit only the inputs in this split.")
@options.config
@options.encoding
@options.output_format("text", "json")
def command(inputs: tuple[Path, ...], out: Path, output_format: str, **given: Any) -> None:
    """Make pairs whose edit must not change the answer. It needs no labels and calls no model.

    INPUTS are items (./items by default). With --question, they are text files or tables of unlabelled inputs.

    The kinds of edit are typo, case, spacing, punctuation, contraction, spelling, accents, quotes, greeting, signature,
    irrelevant_sentence, name, key_order, idle_field, and your own from pairs.yaml.

    \b
    Examples:
      pairs perturb items --out harmless.jsonl
      pairs perturb mail.csv --state body --out harmless.jsonl \\
          --type noul --question "Is this message spam?"
    """
    import shlex

    from pairspec.api.perturbing import perturb
    from pairspec.core.text import count, printable

    result = perturb(inputs or "items", out=out, **given)
    for note in result.notes:
        warn(note)
    pairs = len(result.items) // 2
    if output_format == "json":
        content = {"out": str(out), "inputs": result.inputs, "pairs": pairs, "kinds": result.kinds}
        print_json(content | {"notes": result.notes})
    else:
        kinds = ", ".join(f"{number:,} {kind}" for kind, number in result.kinds.items())
        written = f"Wrote {count(pairs, 'pair')} from {count(result.inputs, 'input')} to {out}: {kinds}."
        click.echo(printable(f"{written}\nTest a model on them: pairs run {shlex.quote(str(out))} -m MODEL"))
