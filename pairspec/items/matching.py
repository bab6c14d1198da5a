"""Fuzzy matching of texts, to recognise an input after a small correction such as a fixed typo."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

_NOT_WORDS = re.compile(r"\W+")
_ASCII_WORDS = bytes(32 if _NOT_WORDS.match(chr(code)) else code for code in range(256)).lower()
_LEAST_SIMILAR = 0.75
# Beyond this many comparisons, a text is compared only with those that share its rarest words.
_ALL_AGAINST_ALL = 250_000
_RARE_WORDS, _HOLDERS = 3, 30
_COMPARED_CHARACTERS = 4000


def wording(text: str) -> str:
    """The text without its case, punctuation and layout."""
    if text.isascii():  # The same result, several times faster.
        return b" ".join(text.encode().translate(_ASCII_WORDS).split()).decode() or text
    return _NOT_WORDS.sub(" ", text.casefold()).strip() or text


def near_matches(new: Sequence[str], old: Sequence[str]) -> Iterator[tuple[float, int, int]]:
    """Pairs of texts that differ by a few letters or one word, as (similarity, index in `new`, index in `old`)."""
    if not (new and old):
        return
    from rapidfuzz.distance import Indel, Levenshtein

    old_words = [text.split() for text in old]
    holders: defaultdict[str, list[int]] = defaultdict(list)
    if narrow := len(new) * len(old) > _ALL_AGAINST_ALL:
        for at, words in enumerate(old_words):
            for word in dict.fromkeys(words):
                holders[word].append(at)
    for place, text in enumerate(new):
        words = text.split()
        candidates: Sequence[int] = range(len(old))
        if narrow:
            rarest = heapq.nsmallest(_RARE_WORDS, sorted(holders.keys() & words), key=lambda word: len(holders[word]))
            votes = Counter(at for word in rarest for at in holders[word][:_HOLDERS])
            candidates = [at for at, _ in votes.most_common(2 * _RARE_WORDS)]
        for at in candidates:
            similarity = Indel.normalized_similarity(text[:_COMPARED_CHARACTERS], old[at][:_COMPARED_CHARACTERS])
            one_word = len(words) > 1 and Levenshtein.distance(words, old_words[at], score_cutoff=1) <= 1
            if similarity >= _LEAST_SIMILAR or one_word:
                yield similarity + one_word, place, at


def best_matches(new: Sequence[str], old: Sequence[str]) -> dict[int, int]:
    """Map each new text's index to that of the old text that it corrects. No old text is matched twice."""
    matched: dict[int, int] = {}
    used = set()
    for _, place, at in sorted(near_matches(new, old), key=lambda match: -match[0]):
        if place not in matched and at not in used:
            matched[place] = at
            used.add(at)
    return matched
