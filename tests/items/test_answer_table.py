from hypothesis import given, settings
from hypothesis import strategies as st

from pairspec.items import answer_table
from pairspec.items.answer_table import AnswerTable, TableBuilder, from_blocks, to_blocks
from pairspec.items.answers import Answer
from pairspec.items.item_list import Ids

texts = st.sampled_from(["a", "b", "failed", "", "\n"]) | st.text(max_size=2)
numbers = st.none() | st.floats(0, 1e15)
answers = st.builds(
    Answer,
    status=st.sampled_from(["answered", "failed", "refused"]),
    probs=st.none() | st.dictionaries(texts, st.floats(0, 1), min_size=1, max_size=4),
    packed=st.booleans(),
    call=st.none() | st.integers(1, 2**40),
    **dict.fromkeys(["key", "served", "detail"], st.none() | texts),
    **dict.fromkeys(["mass", "latency_ms", "input_tokens", "output_tokens", "cost_usd", "at"], numbers),
)
ids = st.sampled_from("stuvwxyz")
runs, orders = st.dictionaries(ids, answers), st.lists(ids, unique=True).map(Ids)
quick = settings(max_examples=60, derandomize=True, deadline=None)


def whole(run):
    return {id: (answer, answer.call, list(answer.probs or ())) for id, answer in run.items()}


@quick
@given(runs, orders)
def test_a_table_holds_its_answers_in_any_order_and_through_the_cache(run, order):
    table = AnswerTable.of(run)
    assert whole(table) == whole(run)
    part = AnswerTable.of(table, order)
    [restored], facts = from_blocks(to_blocks([part], ["note"]), order)
    assert facts == ["note"]
    assert whole(restored) == whole(part) == whole({id: run[id] for id in order if id in run})
    assert [id in part for id in "stuvwxyz"] == [id in run and id in order for id in "stuvwxyz"]


@quick
@given(st.lists(st.tuples(st.integers(0, 7), answers), max_size=12))
def test_a_table_built_in_chunks_has_the_last_answer_given_for_each_row(added):
    usual, answer_table._CHUNK = answer_table._CHUNK, 3
    try:
        builder, last = TableBuilder(Ids("stuvwxyz")), {}
        for row, answer in added:
            assert builder.get(row) == last.get("stuvwxyz"[row])
            builder[row] = last["stuvwxyz"[row]] = answer
        assert whole(builder.finish()) == whole(last)
    finally:
        answer_table._CHUNK = usual


def test_more_texts_than_a_byte_can_number():
    run = {str(n): Answer(key=f"k{n}", probs={f"k{n}": 1.0}) for n in range(5000)}
    builder = TableBuilder(Ids(run))
    for row, answer in enumerate(run.values()):
        builder[row] = answer
    assert dict(builder.finish()) == dict(AnswerTable.of(run)) == run
