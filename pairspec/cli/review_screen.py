"""The review screen: it shows one pair at a time, and asks for the reviewer's answers before showing the labels."""

import sys
from collections.abc import Collection, Iterator, Sequence

import click
from rapidfuzz.distance import Postfix, Prefix
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from pairspec.authoring.review.decisions import Review
from pairspec.authoring.review.item import NO_LABEL_YET, ReviewItem, numbered_options
from pairspec.core.errors import InputError, PairsError
from pairspec.core.text import printable, to_json
from pairspec.items.checks import gold_conflict
from pairspec.items.edit import Span, edit_between
from pairspec.items.item import Option, State, state_text

WIDEST = 100
UNSURE = "?"
_BACKSPACES = "\x7f\b"
_VISIBLE = str.maketrans({" ": "<space>", "\n": "<line break>", "\t": "<tab>", "\r": "<return>"})
_MOVES = ("skip", "undo", "quit")


class _Interrupt(Exception):
    """The reviewer chose to skip, undo or quit."""


class ReviewScreen:
    def __init__(self, review: Review, *, stderr: bool = False) -> None:
        self._review = review
        self._console = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
        self._console.width = min(self._console.width, WIDEST)
        self._keys = _keys()
        self._status = ""

    def run(self) -> None:
        queue = list(self._review.queue)
        at = 0
        while at < len(queue):
            try:
                self._settle(queue, at)
                at += 1
            except _Interrupt as interrupt:
                match interrupt.args[0]:
                    case "quit":
                        return
                    case "skip":
                        self._status = f"Skipped {queue[at].id}."
                        at += 1
                    case "undo":
                        at = self._undo(queue, at)
        self._say(self._status, "green")

    def _undo(self, queue: list[ReviewItem], at: int) -> int:
        try:
            entry = self._review.undo()
        except PairsError as error:
            self._status = str(error)
            return at
        at = next(index for index, one in enumerate(queue) if one.id == entry.id)
        queue[at], self._status = entry, f"Took back the last decision on {entry.id}."
        return at

    def _settle(self, queue: list[ReviewItem], at: int) -> None:
        entry, heading = queue[at], f"{at + 1} of {len(queue)}"
        self._show(entry, heading)
        if entry.locked:
            self._say(f"For reading only. {entry.locked}", "yellow")
        own: Sequence[str | None] | None = None if entry.unlabelled else self._answers(entry, "Your answer")
        unsaved = None
        self._reveal(entry, own)
        while True:
            action = self._action(entry)
            try:
                if isinstance(action, Option):
                    self._review.relabel(entry, [action.key])
                    self._status = f"Labelled {entry.id} as {action.key}."
                elif action == "accept":
                    self._review.accept(entry)
                    self._status = f"Signed off {entry.id}."
                elif action == "drop":
                    self._review.drop(entry)
                    self._status = f"Dropped {entry.id}."
                elif action == "relabel":
                    self._relabel(entry, own)
                else:
                    source = self._review.source(entry)
                    unsaved = _in_editor(unsaved or source)
                    if unsaved.strip() in (source.strip(), ""):
                        self._say("Nothing was changed.")
                    else:
                        entry = queue[at] = self._review.edit(entry, unsaved)
                        own = None
                        self._status = "The edit is saved." + " Accept the pair to sign it off." * (
                            not entry.unlabelled
                        )
                        self._show(entry, heading)
                        self._reveal(entry, own)
                    unsaved = None
                    continue
                return
            except PairsError as error:
                # Leave out the line numbers: they refer to a version of the file that was never saved.
                problems = error.problems if unsaved and isinstance(error, InputError) else ()
                self._say("Not saved: " + (" ".join(problem.message for problem in problems) or str(error)), "red")
                if unsaved:
                    self._say("Press e to go on with your text.")

    def _action(self, entry: ReviewItem) -> str | Option:
        """The name of an action, or for an input with no label, the option to label it with."""
        if entry.locked:
            return self._choose(_menu([]), {})
        if not entry.unlabelled:
            actions = ("accept", "relabel", "edit", "drop")
            return self._choose(_menu(actions), {name[0]: name for name in actions})
        options = numbered_options(entry.halves[0])
        choices = {number: option.key for number, option in options.items()}
        asking = Text.assemble(("Label", "bold"), f" ({_key_range(choices)})  ", _menu(["edit", "drop"]))
        pressed = self._press(asking, choices | {"e": "edit", "d": "drop", UNSURE: "(unsure)"})
        if pressed == UNSURE:
            raise _Interrupt("skip")
        return options.get(pressed) or {"e": "edit", "d": "drop"}[pressed]

    def _relabel(self, entry: ReviewItem, own: Sequence[str | None] | None) -> None:
        """Uses the reviewer's answers as the new labels if they are valid, and otherwise asks for labels."""
        labels = [half.gold for half in entry.halves]
        conflict = own and len(own) == 2 and gold_conflict(entry.halves[0].expect, *map(str, own))
        if own is None or None in own or conflict or list(own) == labels:
            own = self._answers(entry, "New label", may_be_unsure=False)
        golds = list(map(str, own))
        if golds == labels:
            raise PairsError("those are its labels already.")
        self._review.relabel(entry, golds)
        self._status = f"Relabelled {entry.id} as {' and '.join(golds)}, and signed it off."

    def _show(self, entry: ReviewItem, heading: str) -> None:
        console, item = self._console, entry.halves[0]
        console.clear()
        if self._status:
            self._say(self._status, "green")
            self._status = ""
        console.print(Text.assemble((heading, "bold"), printable(f"  {entry.id}  "), (printable(item.file), "dim")))
        console.print(Padding(Text(printable(item.question), "bold"), (1, 0, 0, 0), expand=False))
        options = _grid()
        for number, (key, description) in numbered_options(item).items():
            described = Text.assemble((printable(key), "cyan"), printable(description and f": {description}"))
            options.add_row(Text(number, "bold cyan"), described)
        console.print(options)
        texts = [_laid_out(half.state) for half in entry.halves]
        spans = _spans(*texts) if len(texts) == 2 else [Span(texts[0], "", False)]
        for side, name in enumerate(_names(entry)):
            half = _grid()
            half.add_row(Text(name, "bold"), _highlighted(spans, side))
            console.print()
            console.print(half)
        console.print()

    def _answers(self, entry: ReviewItem, prompt: str, may_be_unsure: bool = True) -> list[str | None]:
        options = numbered_options(entry.halves[0])
        choices = {number: option.key for number, option in options.items()}
        keys = _key_range(choices) + f", or {UNSURE}" * may_be_unsure
        extra = {UNSURE: "(unsure)"} if may_be_unsure else {}
        answers: list[str | None] = []
        for name in _names(entry):
            asking = Text.assemble((f"{prompt} for {name}" if name else prompt, "bold"), f" ({keys})  ", _menu([]))
            key = self._choose(asking, choices | extra)
            answers.append(key if key in choices.values() else None)
        return answers

    def _reveal(self, entry: ReviewItem, own: Sequence[str | None] | None) -> None:
        if entry.unlabelled:
            for reason in entry.reasons:
                if reason != NO_LABEL_YET:
                    self._say(reason, "yellow")
            return
        if entry.halves[0].expect == "same":
            self._console.print(_agreement(entry, own))
        table = _grid()
        for at, (name, half) in enumerate(
            zip(_names(entry), entry.halves, strict=True) if entry.halves[0].gold else ()
        ):
            line = Text.assemble("is labelled ", (printable(half.gold), "bold"))
            if own and own[at] == half.gold:
                line.append(", as you said", "green")
            elif own:
                line.append(printable(f", but you said {own[at]}") if own[at] else ", and you were unsure", "red")
            table.add_row(Text(name or "It", "bold"), line)
        self._console.print(table)
        for reason in entry.reasons:
            self._say(reason, "yellow")

    def _choose(self, prompt: Text, choices: dict[str, str]) -> str:
        return choices[self._press(prompt, choices)]

    def _press(self, prompt: Text, choices: dict[str, str]) -> str:
        """Waits for the key of one of the choices. If any key has several digits, a number must end with Enter."""
        self._console.print(prompt, end=" ")
        needs_enter = any(len(keys) > 1 for keys in choices)
        typed = ""
        try:
            for key in self._keys:
                if move := next((move for move in _MOVES if move[0] == key.lower()), None):
                    raise _Interrupt(move)
                if needs_enter and key.isdecimal():
                    typed += key
                    self._console.file.write(key)
                elif key in _BACKSPACES or (key in "\r\n" and typed not in choices):
                    erased = typed[-1:] if key in _BACKSPACES else typed
                    typed = typed.removesuffix(erased)
                    self._console.file.write("\b \b" * len(erased))
                elif (chosen := typed if key in "\r\n" else key.lower()) in choices:
                    self._console.file.write("\b \b" * len(typed))
                    self._console.print(printable(choices[chosen]), end="")
                    return chosen
                self._console.file.flush()
            raise _Interrupt("quit")
        finally:
            self._console.print()

    def _say(self, message: str, style: str = "") -> None:
        self._console.print(Text(printable(message.strip()), style))


def _key_range(choices: Collection[str]) -> str:
    first, *_, last = choices
    keys = f"{first}/{last}" if len(choices) == 2 else f"{first}-{last}"
    return keys + " and Enter" * (len(last) > 1 or len(first) > 1)


def _agreement(entry: ReviewItem, own: Sequence[str | None] | None) -> Text:
    line = Text("The edit should leave the answer alone" + ("" if entry.halves[0].gold else " (there is no label)"))
    if own and None in own:
        line.append(", and you were unsure", "red")
    elif own and len(set(own)) == 1:
        line.append(", as you found", "green")
    elif own:
        line.append(", but your answers differ", "red")
    return line


def _keys() -> Iterator[str]:
    if not sys.stdin.isatty():
        yield from iter(lambda: sys.stdin.read(1), "")
        return
    try:
        while True:
            # Ignore arrow keys and pasted text. Both arrive as several characters, which may include a command key.
            if len(pressed := click.getchar()) == 1 or pressed.strip().isdecimal():
                yield from pressed
    except EOFError:
        return


def _in_editor(text: str) -> str:
    try:
        return click.edit(text, extension=".yaml", require_save=False) or ""
    except click.ClickException as error:
        raise PairsError(f"{error.message}. Check $EDITOR.") from None
    except UnicodeDecodeError:
        raise PairsError("the editor did not save the text as UTF-8.") from None


def _menu(actions: Sequence[str]) -> Text:
    entries = (Text.assemble("[", (name[0], "bold cyan"), f"]{name[1:]}") for name in (*actions, *_MOVES))
    return Text(" ").join(entries) + Text(" >")


def _names(entry: ReviewItem) -> Sequence[str]:
    return "AB" if len(entry.halves) == 2 else [""]


def _laid_out(state: State) -> str:
    """Shows a JSON object with each top-level field on its own line."""
    if isinstance(state, dict) and state:
        return "\n".join(f"{name}: {to_json(value)}" for name, value in state.items())
    return state_text(state)


def _spans(a: str, b: str) -> list[Span]:
    """If only white space differs, it is written out, as in `<space>`, so that the edit can be seen."""
    if a == b or a.split() != b.split():
        return edit_between(a, b).spans
    start = Prefix.similarity(a, b)
    end = Postfix.similarity(a[start:], b[start:])
    left, right = (text[start : len(text) - end].translate(_VISIBLE) for text in (a, b))
    return [
        Span(a[:start], b[:start], False),
        Span(left, right, True),
        Span(a[len(a) - end :], b[len(b) - end :], False),
    ]


def _highlighted(spans: Sequence[Span], side: int) -> Text:
    """Brackets show the edit without colour too. Both halves get one colour, so neither reads as the original."""
    text = Text()
    for span in spans:
        words = printable(span.b if side else span.a)
        if span.changed:
            core = words.rstrip()
            text.append(" " if text.plain[-1:].strip() and not core else "")
            text.append(f"[{core}]", "bold black on yellow")
            text.append(words[len(core) :] if core else " ")
        else:
            text.append(words)
    text.rstrip()
    return text


def _grid() -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(justify="right", no_wrap=True)
    grid.add_column(overflow="fold")
    return grid
