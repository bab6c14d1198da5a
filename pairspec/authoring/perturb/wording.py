"""Edits within a text. Each function yields its edits lazily, in random order."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, pairwise
from random import Random
from typing import TypeVar

from pairspec.authoring.perturb.english import ACCENTS, CONTRACTIONS, QUESTION_OPENERS, SPELLINGS, dictionary, words
from pairspec.authoring.perturb.names import GENDERS
from pairspec.authoring.perturb.original import Original, Rewrite
from pairspec.authoring.perturb.passage import QUOTED, Passage, Word

T = TypeVar("T")

_SHORTEST_TO_MISTYPE = 4
# In a shorter word, a missing or wrong letter could make it ambiguous.
_SHORTEST_TO_LOSE_A_LETTER = 7
_NEIGHBOURS = {
    key: row[max(at - 1, 0) : at] + row[at + 1 : at + 2]
    for row in ("qwertyuiop", "asdfghjkl", "zxcvbnm")
    for at, key in enumerate(row)
}
_EXPANSIONS = {short: long for long, short in CONTRACTIONS.items()}
_BEFORE_A_CLAUSE = words("and but so because if when since though although think hope guess said says now")
_PARTICIPLES = words("been had got tried already just never seen lost made sent paid received noticed attached checked")
# Before these words, 's means `is` and not `has`.
_AFTER_IS = words("a an the my your our this that not no so too very in on at about like going what how all time")
_ABBREVIATIONS = words("etc inc ltd co st mr mrs ms dr vs jr sr")
_OTHER_APOSTROPHE = str.maketrans("'’", "’'")
_WORD_END = r"(?![\w@/-]|[.'’]\w)"
_UNSPACED_STOP = re.compile("[。！？](?=[^\\s」』”）])")


def shuffled(entries: Iterable[T], random: Random) -> Iterator[T]:
    """A lazy shuffle, since usually only the first entry is needed."""
    left = list(entries)
    while left:
        at = int(random.random() * len(left))
        left[at], left[-1] = left[-1], left[at]
        yield left.pop()


def in_turns(sources: Iterable[Iterator[T]]) -> Iterator[T]:
    """Round robin: one entry from each source, repeated until all are exhausted."""
    while sources:
        again = []
        for source in sources:
            for entry in islice(source, 1):
                yield entry
                again.append(source)
        sources = again


def _free(original: Original) -> list[tuple[Passage, Word]]:
    return [(passage, word) for passage in original.passages for word in passage.words if word.free]


def _swap(original: Original, passage: Passage, word: Word, new: str) -> Rewrite:
    return original.changed(passage, passage.with_text(word.start, word.end, new), word.lower)


def _cased_like(model: str, text: str) -> str:
    return text[0].upper() + text[1:] if model[0].isupper() else text


def typo(original: Original, random: Random) -> Iterator[Rewrite]:
    """Every word gets one typo before any word gets a second."""
    known = dictionary()
    usable = [
        (passage, word)
        for passage, word in _free(original)
        if len(word.text) >= _SHORTEST_TO_MISTYPE and word.lower in known and word.lower not in GENDERS
    ]

    def typos_in(passage: Passage, word: Word) -> Iterator[Rewrite]:
        return (_swap(original, passage, word, new) for new in _mistyped(word.text, random))

    return in_turns(typos_in(*found) for found in shuffled(usable, random))


def _mistyped(word: str, random: Random) -> Iterator[str]:
    """Misspellings that keep the first and last letters and are not real words."""
    if not (word.isascii() and word.isalpha()):
        return
    known, inner = dictionary(), len(word) - 2
    for number in shuffled(range(inner * (4 if len(word) >= _SHORTEST_TO_LOSE_A_LETTER else 2)), random):
        slip, at = number // inner, number % inner + 1
        letter, rest = word[at], word[at + 1 :]
        if slip == 0:
            new = word[:at] + (rest[0] + letter + rest[1:] if at < inner else letter + rest)
        else:
            new = word[:at] + (letter * 2, "", random.choice(_NEIGHBOURS[letter]))[slip - 1] + rest
        if new.lower() not in known:
            yield new


def case(original: Original, random: Random) -> Iterator[Rewrite]:
    """Changes the case of one word's first letter. All capitals are never used, since they read as shouting."""
    known, usual, stray = dictionary(), [], []
    for passage, word in _free(original):
        if word.lower in known and word.text.isascii():
            if word.opens or word.lower[:2] in ("i", "i'"):
                usual.append((passage, word))
            elif len(word.text) > 2:
                stray.append((passage, word))
    for passage, word in in_turns(shuffled(found, random) for found in shuffled((usual, stray), random)):
        yield _swap(original, passage, word, word.text[0].swapcase() + word.text[1:])


def spacing(original: Original, random: Random) -> Iterator[Rewrite]:
    gaps = [
        (passage, left.end, 1, new)
        for passage in original.passages
        for left, right in pairwise(passage.words)
        if left.free and right.free and right.start - left.end == 1 and passage.text[left.end] == " "
        for new in ("  ", "\n")
    ]
    gaps += [
        (passage, found.end(), 0, "\n")
        for passage in original.passages
        if not original.is_english
        for found in _UNSPACED_STOP.finditer(passage.text)
        if passage.is_bare(found.start(), found.end() + 1)
    ]
    for passage, at, length, new in shuffled(gaps, random):
        yield original.changed(passage, passage.with_text(at, at + length, new), new)


def punctuation(original: Original, random: Random) -> Iterator[Rewrite]:
    """Adds or removes the final full stop, or the question mark of a sentence that is clearly a question."""
    for passage in shuffled(original.passages, random):
        text = passage.text.rstrip()
        end, body = len(text), text[:-1].rstrip(" ")
        if not passage.is_bare(max(len(body) - 1, 0), end):
            continue
        if text.endswith("。") and body[-1:].isalpha():
            yield original.changed(passage, passage.with_text(end - 1, end, ""), "no stop")
        if not passage.words:
            continue
        last = passage.words[-1]
        opener = next((word for word in reversed(passage.words) if word.opens), last)
        following = [word.lower for word in passage.words if word.start > opener.start][:3]
        asks = original.is_english and _is_question(opener.lower, following)
        if last.end == len(body) and len(last.text) > 1 and last.lower not in _ABBREVIATIONS:
            if text[-1] == "." or (text[-1] == "?" and asks):
                yield original.changed(passage, passage.with_text(len(body), end, ""), "no stop")
        elif last.end == end and original.is_english and last.free and (asks or opener.lower not in QUESTION_OPENERS):
            yield original.changed(passage, passage.with_text(end, end, "?" if asks else "."), "stop")


def _is_question(opener: str, following: list[str]) -> bool:
    if opener.startswith(("wh", "how")):
        return opener in QUESTION_OPENERS and bool(following) and following[0] in QUESTION_OPENERS
    return opener in QUESTION_OPENERS and following[:1] in (["i"], ["you"], ["we"], ["there"], ["they"])


def contraction(original: Original, random: Random) -> Iterator[Rewrite]:
    """Contracts or expands a phrase such as `I am`. Negations are left alone."""
    found = [(passage, *one) for passage in original.passages for one in _contractions(passage)]
    for passage, first, end, new in shuffled(found, random):
        yield original.changed(passage, passage.with_text(first.start, end, _cased_like(first.text, new)), new)


def _contractions(passage: Passage) -> Iterator[tuple[Word, int, str]]:
    text, all_words = passage.text, passage.words
    for at, (word, after) in enumerate(pairwise(all_words)):
        if not word.free or text[word.end : after.start] != " ":
            continue
        if long := _EXPANSIONS.get(word.lower):
            if _fits(long, after.lower):
                yield word, word.end, long
        elif (long := f"{word.lower} {after.lower}") in CONTRACTIONS and after.free and at + 2 < len(all_words):
            # In `the cost of it is high`, `it` is not the subject.
            is_subject = word.opens or word.lower in ("i", "we", "they") or all_words[at - 1].lower in _BEFORE_A_CLAUSE
            third = all_words[at + 2]
            if is_subject and text[after.end : third.start] == " " and _fits(long, third.lower):
                yield word, after.end, CONTRACTIONS[long]


def _fits(long: str, following: str) -> bool:
    """Whether the contraction and its long form are interchangeable before the following word."""
    verb = long.partition(" ")[2]
    if verb == "is":
        return following in _AFTER_IS
    return following in _PARTICIPLES if verb == "have" else verb != "would" or following in ("like", "love", "rather")


def _respelt(original: Original, random: Random, forms: Mapping[str, str]) -> Iterator[Rewrite]:
    for passage, word in shuffled((one for one in _free(original) if one[1].lower in forms), random):
        yield _swap(original, passage, word, _cased_like(word.text, forms[word.lower]))


def spelling(original: Original, random: Random) -> Iterator[Rewrite]:
    return _respelt(original, random, SPELLINGS)


def accents(original: Original, random: Random) -> Iterator[Rewrite]:
    """Adds or removes accents, in English loanwords only. In other languages an accent can change the meaning."""
    return _respelt(original, random, ACCENTS)


def quotes(original: Original, random: Random) -> Iterator[Rewrite]:
    """Turns a straight apostrophe or pair of quotes curly, or the reverse."""
    found = [
        (passage, word.start, word.end, word.text.translate(_OTHER_APOSTROPHE))
        for passage, word in _free(original)
        if "'" in word.lower
    ]
    found += [
        (passage, *quoted.span(), f"“{quoted[0][1:-1]}”" if quoted[0][0] == '"' else f'"{quoted[0][1:-1]}"')
        for passage in original.passages
        if '"' in passage.text or "“" in passage.text
        for quoted in QUOTED.finditer(passage.text)
        # Quotes around a single word may mark a literal value.
        if quoted[0][0] in '"“' and " " in quoted[0] and not passage.is_locked(*quoted.span())
    ]
    for passage, start, end, new in shuffled(found, random):
        yield original.changed(passage, passage.with_text(start, end, new), new)


def replaced(forms: Mapping[str, str], original: Original, random: Random) -> Iterator[Rewrite]:
    """The user's own replacements. An initial capital is kept."""
    found = [
        (passage, match, new)
        for passage in original.passages
        for old, new in forms.items()
        for match in re.finditer(
            rf"(?<![\w@/.'’-])(?i:{re.escape(old[0])}){re.escape(old[1:])}{_WORD_END}", passage.text
        )
        if passage.may_replace(*match.span())
    ]
    for passage, match, new in shuffled(found, random):
        new = _cased_like(match[0], new) if new and match[0] not in forms else new
        yield original.changed(passage, passage.with_text(*match.span(), new), match[0])
