import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pairspec.authoring.hunt.edits import _highest_first


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), max_size=80), st.integers(1, 9))
def test_sorting_in_chunks_gives_the_order_of_one_stable_sort(entries, chunk):
    scores = np.array([score for score, _ in entries], dtype=float)
    places = np.flatnonzero([is_open for _, is_open in entries])
    assert list(_highest_first(places, scores, chunk)) == sorted(places, key=lambda place: -scores[place])
