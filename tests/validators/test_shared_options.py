"""A fault in options that many items share is one finding."""

from tests.validators.sets import sound, unpaired

KEYS = [f"intent_{number}" for number in range(150)]


def many_labels():
    return [row | {"options": KEYS, "gold": KEYS[n % 150]} for n, row in enumerate(unpaired(sound(300)))]


def test_150_options_give_one_warning_for_each_fault(lint):
    rows = many_labels()
    assert [finding["rule"] for finding in lint(rows)] == ["option-count"]
    findings = lint([row | {"options": dict.fromkeys(KEYS, "") | {KEYS[0]: "The first."}} for row in rows])
    assert [finding["rule"] for finding in findings] == ["empty-description", "option-count"]
    assert all("299 more items" in finding["message"] for finding in findings)


def test_an_item_that_ignores_the_rule_does_not_silence_the_others(lint):
    rows = many_labels()
    rows[0]["ignore"] = "option-count"
    (finding,) = lint(rows, "--select", "option-count")
    assert finding["item_id"] == rows[1]["id"] and "298 more items" in finding["message"]
