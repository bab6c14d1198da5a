"""What a text classifier reads of an input, whether it runs as `local:` or as the user's own pipeline."""

from pairspec.items.item import State, state_text

_TEXT_PAIRS = (("text", "text_pair"), ("sentence1", "sentence2"), ("premise", "hypothesis"))


def classifier_texts(state: State) -> list[str]:
    """One text or a pair of them. A classifier is trained on bare text, so it is shown JSON only as a last resort."""
    if isinstance(state, dict):
        if len(state) == 1 and isinstance(text := next(iter(state.values())), str):
            return [text]
        for fields in _TEXT_PAIRS:
            if state.keys() == set(fields):
                return [state_text(state[field]) for field in fields]
    return [state_text(state)]
