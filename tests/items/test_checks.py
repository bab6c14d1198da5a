import pytest

from pairspec.api.inputs import load
from pairspec.core.errors import InputError
from pairspec.items.checks import CHECKS
from tests.items.samples import OPTIONS, pair, row

FAULTY = [
    ("duplicate-id", [row(), row()]),
    ("duplicate-option", [row(options=["refund", "deny", "deny"])]),
    ("unusable-options", [row(options=["refund"])]),
    ("unusable-options", [row(type="noul")]),
    ("unknown-gold", [row(gold="wait")]),
    ("missing-half", pair()[:1]),
    ("extra-half", [*pair(), row(pair_id="p")]),
    ("extra-half", [*pair(), row("c", pair_id="p"), row("d", pair_id="p", gold="deny")]),
    ("same-gold", pair(gold="refund")),
    ("different-question", pair(question="Why?")),
    ("different-question", pair(group="g")),
    ("different-options", pair(options={"refund": "Pay", "deny": ""})),
]


@pytest.mark.parametrize(("rule", "rows"), FAULTY)
def test_a_fault_stops_loading(rule, rows):
    with pytest.raises(InputError) as caught:
        load(rows)
    assert [problem.rule for problem in caught.value.problems] == [rule]


def test_every_check_has_a_case():
    assert {rule for rule, _ in FAULTY} == {check.__name__.replace("_", "-") for check in CHECKS}


def test_halves_may_order_their_options_differently():
    assert len(load(pair(options=OPTIONS[::-1]))) == 2
