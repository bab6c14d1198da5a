import pytest

from pairspec.items.item import Option
from tests.spec.specs import HEADING, PAIR, SPEC, fault_of, pairs_of, read

JSON = "{to: ann, lines: [{sku: a-1, n: 2}], a.b: 1, note: fix it}"


def edited(state, edit):
    return f"{HEADING}pairs:\n  - state: {state}\n    gold: refund\n    edit: {{{edit}, gold: deny}}\n"


def halves(text):
    return {half.gold: half.state for half in pairs_of(text)[0]}


@pytest.mark.parametrize(
    ("edit", "change"),
    [
        ("path: lines.0.n, with: 3", {"lines": [{"sku": "a-1", "n": 3}]}),
        ("path: to, with: null", {"to": None}),
        ("path: [a.b], with: true", {"a.b": True}),
        ("path: note, replace: fix, with: skip", {"note": "skip it"}),
        ("replace: a-1, with: 007", {"lines": [{"sku": "007", "n": 2}]}),
        ("path: lines.0, remove: true", {"lines": []}),
    ],
)
def test_a_json_edit_changes_one_field(edit, change):
    original = {"to": "ann", "lines": [{"sku": "a-1", "n": 2}], "a.b": 1, "note": "fix it"}
    assert halves(edited(JSON, edit)) == {"refund": original, "deny": original | change}


@pytest.mark.parametrize(
    ("state", "edit", "message"),
    [
        ("one two", "replace: three, with: x", "is not in the state"),
        ("no no no", "replace: no, with: x", "matches 3 times"),
        ("aaa", "replace: aa, with: x", "matches 2 times"),
        ("{a: hi, b: hi}", "replace: hi, with: x", "matches 2 times"),
        ("one two", "replace: one, with: one", "changes nothing"),
        ("one", 'replace: one, with: ""', "leaves the state empty"),
        ("one two", "replace: one", "either `with` or `remove"),
        ("one two", "replace: one, with: [a]", "must be text"),
        ("one two", "with: x", "Add `replace` or `path`"),
        ("one two", "path: a, with: x", "needs a JSON state"),
        (JSON, "path: lines.0.skus, with: x", "'lines.0' has no field 'skus'. Did you mean 'sku'?"),
        (JSON, "path: lines.1, with: x", "has no field '1'"),
    ],
)
def test_an_edit_that_is_not_one_change_is_refused(state, edit, message):
    problem = fault_of(edited(state, edit))
    assert message in problem.message
    assert (problem.line, problem.pair_id) == (7, "shop-001")


def test_every_fault_is_found_at_once_and_sound_pairs_survive():
    faulty = [PAIR.replace("deny", "refund"), PAIR.replace("deny", "denny"), PAIR + "    dificulty: easy\n", "  - 5\n"]
    items, problems = read(SPEC + "".join(faulty) + PAIR + "auther: me\n")
    assert [(problem.line, problem.rule, problem.pair_id) for problem in problems] == [
        (10, "same-gold", "shop-002"),
        (13, "unknown-gold", "shop-003"),
        (17, "schema", "shop-004"),
        (18, "schema", "shop-005"),
        (22, "schema", None),
    ]
    assert [problem.message.rpartition("Did you mean ")[2] for problem in problems[1:3]] == ["'deny'?", "'difficulty'?"]
    assert [(item.id, item.line) for item in items[::2]] == [("shop-001a", 5), ("shop-006a", 19)]


@pytest.mark.parametrize("key", ["family", "question", "options"])
def test_a_missing_heading_is_reported_once(key):
    text = "".join(line for line in (SPEC + PAIR).splitlines(True) if not line.startswith(key))
    assert f"'{key}' is missing" in fault_of(text).message


@pytest.mark.parametrize("family", ["../up", "/tmp/x", "a b", ".hidden", "pairs"])
def test_a_family_must_be_a_safe_file_name(family):
    assert fault_of(SPEC.replace("shop", family)).line == 1


def test_yes_and_no_stay_text():
    text = SPEC.replace(HEADING.splitlines()[2], "options: {yes: Allowed, no: Refused}")
    (pair,) = pairs_of(text.replace("refund", "yes").replace("deny", "no"))
    assert {half.gold for half in pair} == set(pair.a.keys) == {"yes", "no"}


def test_a_repeated_key_names_both_lines():
    assert "on lines 6 and 8" in fault_of(SPEC + "    gold: refund\n").message


def test_written_text_is_never_interpreted():
    value = r'{"id": 7} {{ gold }} {# [/bold] \1'
    assert halves(edited(f"'{value} x'", rf"replace: ' x', with: '{value}'")) == {
        "refund": f"{value} x",
        "deny": value * 2,
    }


def test_ids_count_on_from_a_number_and_pass_over_a_name():
    entries = [PAIR + (f"    id: {given}\n" if given else "") for given in ("", "late", "", 7, "", "shop-020")]
    ids = [pair.id for pair in pairs_of(HEADING + "pairs:\n" + "".join(entries))]
    assert ids == ["shop-001", "shop-late", "shop-002", "shop-007", "shop-008", "shop-020"]
    assert "also used on line 5" in fault_of(SPEC + PAIR + "    id: 1\n").message


def test_marks_become_fields_of_both_halves():
    top = "author: model\ncanary: c-1\nignore: [one]\nextra: {language: en, split: dev}\n"
    own = "    author: ann\n    draft: true\n    ignore: [two]\n    extra: {split: test}\n    group: g\n"
    (pair,) = pairs_of(top + SPEC + own)
    fields = {"author": "ann", "draft": True, "ignore": ["one", "two"], "canary": "c-1", "language": "en"}
    assert [(half.extra, half.group) for half in pair] == [(fields | {"split": "test"}, "g")] * 2
    assert "already has a meaning" in fault_of(SPEC + "    extra: {gold: deny}\n").message


def test_a_sign_off_lapses_when_the_pair_changes():
    signed = f"{SPEC}    signed_off: {pairs_of(SPEC)[0].fingerprint}\n"
    assert pairs_of(signed)[0].signed_off
    assert not pairs_of(signed.replace("31", "32"))[0].signed_off


def test_a_pair_may_ask_its_own_kind_of_question():
    noul = PAIR.replace("refund", "true").replace("deny", "No") + "    type: noul\n    question: In time?\n"
    score = PAIR + "    type: score\n    options: {deny: Low, wait: Middle, refund: High}\n"
    yes_no, *levels = pairs_of(HEADING + "ordered: true\npairs:\n" + noul + score * 4)
    assert (yes_no.a.type, yes_no.a.question, yes_no.a.ordered) == ("noul", "In time?", False)
    assert {half.gold for half in yes_no} == set(yes_no.a.keys) == {"yes", "no"}
    scale = (Option("deny", "Low"), Option("wait", "Middle"), Option("refund", "High"))
    assert {pair.a.options for pair in levels} == {scale}
