"""Removing thinking, control tokens and typesetting from a reply. They become white space, so offsets stay valid."""

import re
import unicodedata

# Of a longer reply, only this many characters at the end are searched for the answer.
LONGEST_READ = 20_000

_THINK_TAG = re.compile(
    r"[<\[◁](?P<closes>/?)(?:seed:)?(?:think|thinking|thought|reasoning)[>\]▷]"
    r"|<\|channel>|<\|(?:begin_of_thought|START_THINKING)\|>|<\|channel\|>(?!\s*final)|\Aanalysis(?=(?-i:[A-Z]))"
    r"|(?P<final><\|channel\|>\s*final(?:[^<]{0,20}<\|constrain\|>[^<]{0,20})?\s*<\|message\|>|assistantfinal)"
    r"|(?P<ends><channel\|>|<\|(?:end_of_thought|END_THINKING)\|>)",
    re.IGNORECASE,
)
_CONTROL = re.compile(r"<\|start\|>assistant|<[|｜][\w▁]{1,40}[|｜]>|<turn\|>|<end_of_turn>|</s>|<eos>")
_LATEX = re.compile(
    r"\\(?:(?:text|math)[a-z]*|[mh]box|operatorname|boldsymbol|underline|emph|displaystyle|rm|bf|q?quad|left|right)"
    r"(?![a-z])|\\[ ,;:!]"
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_PUNCTUATION = str.maketrans("。、「」『』【】〔〕〈〉《》«»„।،؟\u200b\u200e\u200f\ufeff", '.,[][][][][][]""".,?    ')


def final_text(text: str) -> str:
    """The reply without its thinking. The opening tag may be missing, or the closing one if the reply was cut off."""
    kept: list[tuple[int, int]] = []
    opened, at = False, 0
    for tag in _THINK_TAG.finditer(text):
        closes = bool(tag["closes"] or tag["ends"] or tag["final"])
        if tag["final"] or (closes and not opened):
            kept.clear()
        elif not opened:
            kept.append((at, tag.start()))
        opened, at = not closes, tag.end()
    pieces, at_end = [], 0
    for start, end in kept if opened else [*kept, (at, len(text))]:
        pieces += ["\n" * (start - at_end), text[start:end]]
        at_end = end
    return _CONTROL.sub(_blank, "".join(pieces))


def plain_text(text: str) -> str:
    """The text with LaTeX font and space commands blanked, and full-width and styled characters normalised."""
    if not text.isascii():
        text = _NOT_ASCII.sub(_ordinary, text).translate(_PUNCTUATION)
    return _LATEX.sub(_blank, text)


def _ordinary(found: re.Match[str]) -> str:
    form = unicodedata.normalize("NFKC", found[0])
    return form if len(form) == 1 else found[0]


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])
