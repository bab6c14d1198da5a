"""What each kind of edit does, and what none may touch."""

import json
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pairspec
from pairspec import Item, Option, PairsError
from pairspec.authoring.perturb.english import dictionary
from pairspec.authoring.perturb.kinds import BUILT_IN
from pairspec.items.item import pair_up

OPTIONS = (Option("refund", "The customer gets the payment back."), Option("other"))
ADDITIONS = ("greeting", "signature", "irrelevant_sentence")


def edits(state, kinds=(), question="What now?", **settings):
    item = Item(id="x", state=state, question=question, options=OPTIONS, gold="refund")
    try:
        return pairspec.perturb([item], kinds=kinds, per_input=1000, **settings).items[1::2]
    except PairsError as error:
        assert "No edit fits" in str(error)
        return []


def states(*arguments, **settings):
    return [item.state for item in edits(*arguments, **settings)]


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        ("typo", "The kettle is here", "The ketlte is here"),
        ("case", "The kettle is here", "the kettle is here"),
        ("spacing", "The kettle is here", "The kettle\nis here"),
        ("punctuation", "The kettle is here.", "The kettle is here"),
        ("punctuation", "Where is my kettle", "Where is my kettle?"),
        ("contraction", "I am at home", "I'm at home"),
        ("contraction", "It’s a kettle", "It is a kettle"),
        ("spelling", "The colour is wrong", "The color is wrong"),
        ("accents", "I left it in a café here", "I left it in a cafe here"),
        ("quotes", 'He said "come back later" to me', "He said “come back later” to me"),
        ("greeting", "The kettle is here", "Hi,\nThe kettle is here"),
        ("signature", "The kettle is here", "The kettle is here\n\nSent from my iPhone"),
        ("irrelevant_sentence", "It is here.", "It is here. By the way, I keep my spoons in a drawer."),
        ("key_order", {"a": 1, "b": [2, 1]}, {"b": [2, 1], "a": 1}),
        ("spacing", "订单还没到。请查一下。", "订单还没到。\n请查一下。"),
    ],
)
def test_each_kind_makes_its_edit(kind, before, after):
    assert json.dumps(after) in map(json.dumps, states(before, kind))


@pytest.mark.parametrize(
    ("kind", "state"),
    [
        ("contraction", "I do not want it and it doesn't work"),
        ("contraction", "The price of it is too high, whoever you are."),
        ("contraction", "It's broken and I have a receipt"),
        ("punctuation", "You sent the blue one?"),
        ("punctuation", "Send it to the shop at example.com."),
        ("accents", "Please resume my plan"),
        ("quotes", 'Set the status to "open" and don\'t wait'),
        ("signature", "Evidence: It rained.\nClaim: The road was wet."),
        ("signature", {"claim": "The road was wet all over."}),
        ("greeting", "Hello, the kettle is here"),
        ("name", "Tom Hanks is good in this film"),
        ("name", "Write to sarah@example.com, as Sarah wants the report"),
        ("name", "The card says Stephen and he spells it Steven"),
        ("name", {"account": "Sarah", "message": "Sarah wants the kettle back"}),
    ],
)
def test_what_could_change_the_meaning_is_not_made(kind, state):
    assert states(state, kind) == []


@pytest.mark.parametrize(
    "kept",
    [
        *("fourteen parcels", "1,200.50 dollars", "12 boxes", "next friday", "never", "doesn't", "unopened"),
        *("order-status", "ACME", "Northwind Traders", "someone@example.com", "https://example.com/some/where"),
        *("12 baker street, london", "`delete everything else`", "'pending review'", "refunded", "payment"),
        "priority boarding",
    ],
)
def test_what_is_never_touched(kept):
    found = states(f"Hello, I am writing about {kept} because something seems wrong.", protect="Priority Boarding")
    assert len(found) > 50 and all(kept in state for state in found)


@pytest.mark.parametrize(
    "code",
    [
        "kubectl delete namespace billing",
        "select something from customers where active",
        "DELETE FROM customers WHERE inactive",
        "cleanup --force everything there",
        "    return something quickly",
        "```\nprint something here\n```",
        "total = price times quantity",
    ],
)
def test_code_is_never_touched_or_added_to(code):
    found = states(f"The agent would like to proceed as follows.\n{code}")
    assert len(found) > 20 and all(state.endswith(f"\n{code}") for state in found)


def test_the_place_of_a_pairs_own_edit_is_left_alone():
    texts = {"refund": "The kettle arrived damaged this time", "other": "The kettle arrived perfect this time"}
    items = [Item(id=k, pair_id="p", state=v, question="?", options=OPTIONS, gold=k) for k, v in texts.items()]
    made = pair_up(pairspec.perturb(items, per_input=200).items)
    assert all(a.state.split()[3] in b.state for a, b in made)
    assert any("arrived" not in b.state for _, b in made)


def test_a_typo_is_one_slip_inside_a_word_and_never_another_word():
    words = ["trial", "form", "dairy", "later", "desert", "friend", "causal", "united", "scared", "starting"]
    found = states(f"the {' '.join(words)}", "typo")
    assert len(found) > 50
    for state in found:
        ((old, new),) = [pair for pair in zip(words, state.split()[1:], strict=True) if pair[0] != pair[1]]
        assert new not in dictionary() and (old[0], old[-1]) == (new[0], new[-1])


@pytest.mark.parametrize(
    "state",
    [
        "Ma commande est arrivée cassée.",
        "Mi tarjeta no funciona desde ayer.",
        "Der Brief war alt und nass.",
        "Мой заказ не пришёл.",
    ],
)
def test_other_languages_keep_every_letter(state):
    found = edits(state)
    assert {item.edit for item in found} == {"spacing", "punctuation"}
    assert all(re.findall(r"\w+", item.state) == re.findall(r"\w+", state) for item in found)


def test_a_kind_that_the_question_is_about_is_skipped():
    kinds = {item.edit for item in edits("The kettle is here.", question="Is it polite, and is the spelling right?")}
    assert kinds == {"irrelevant_sentence"}


def test_a_name_changes_everywhere_and_across_groups():
    found = edits({"customer": "Sarah Jones", "message": "This is Sarah and my kettle is broken."}, "name")
    assert len({item.extra["name_group"] for item in found}) == 14
    for item in found:
        given_name, surname = item.state["customer"].split()
        assert given_name != "Sarah" and surname != "Jones" and f"This is {given_name} and" in item.state["message"]


def test_a_name_keeps_its_gender_where_the_text_gives_it():
    groups = {item.extra["name_group"] for item in edits("My friend Peter says his kettle is broken.", "name")}
    assert len(groups) == 7 and all(group.endswith("_male") for group in groups)


TICKET = {
    "id": "some ticket from the desk",
    "query": "please find all the late orders",
    "lines": [{"sku": "A-1", "count": 2}, None, True],
    "message": "The kettle arrived with a broken handle.",
}


def test_json_keeps_all_but_its_free_text():
    found = edits(TICKET)
    assert {"typo", "key_order", "idle_field", "signature"} <= {item.edit for item in found}
    for item in found:
        assert {name: item.state[name] for name in TICKET} | {"message": ""} == TICKET | {"message": ""}
        assert len(item.state) == len(TICKET) + (item.edit == "idle_field")


@pytest.mark.parametrize("layout", [{}, {"indent": 2}, {"separators": (",", ":")}, {"indent": 3}])
def test_json_that_comes_as_text_stays_valid(layout):
    found = states(json.dumps(TICKET, **layout))
    assert all(json.loads(state)["lines"] == TICKET["lines"] for state in found)
    assert bool(found) == (layout != {"indent": 3})


PIECES = ["the", "Kettle", "isn't", "I am", "it's", "colour", "café", "30", "Sarah", "\n", '"', "'", "`", ".", "?", "é"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), min_size=1, max_size=14).map(" ".join).filter(str.strip)


@given(TEXTS | st.dictionaries(st.sampled_from(["text", "name", "n"]), TEXTS | st.integers(0, 9), min_size=1))
def test_any_input_gives_distinct_edits_with_the_same_numbers(state):
    original = json.dumps(state)
    found = edits(state)
    assert len({original, *(json.dumps(item.state) for item in found)}) == len(found) + 1
    for item in (item for item in found if item.edit != "idle_field"):
        texts = (
            value if isinstance(value, str) else " ".join(map(str, value.values())) for value in (state, item.state)
        )
        before, after = (Counter(re.findall(r"\d+", text)) for text in texts)
        assert before == after


def test_the_public_inputs_keep_their_numbers_negations_and_code(public):
    facts = re.compile(r"\S*\d[\w:/-]*|`[^`]*`|\b(?:not|no|never|without|\w+n't)\b")
    made = pair_up(pairspec.perturb(public / "items", per_input=12).items)
    assert len({a.group for a, _ in made}) > 380 and {a.edit for a, _ in made} <= set(BUILT_IN)
    assert all(facts.findall(a.text) == facts.findall(b.text) for a, b in made)
    assert all(a.text in b.text for a, b in made if a.edit in ADDITIONS)
