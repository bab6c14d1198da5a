"""The writer is a script on the stand-in server, not a model."""

import json
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from pairspec.authoring.editing.specfile import SpecFile
from pairspec.authoring.masking import masked
from pairspec.items.item import state_text
from pairspec.validators.private import personal_data_in
from pairspec.validators.words import without_escapes
from tests.drafting.script import HEADING, ONE_PAIR, SPEC, WRITER, Script, cue

PRIVATE = ["jo.bloggs@gmail.com", "a.jo.bloggs@gmail.com", "(415) 867-5309", "+44 20 7123 4567", "219-09-9999"]
PRIVATE += ["4539 1488 0343 6467", "GB82 WEST 1234 5698 7654 32"]


@given(st.lists(st.sampled_from([*PRIVATE, "order 12", "person1@example.com"]), max_size=6), st.booleans())
def test_nothing_private_is_left_and_all_else_is(values, as_json):
    text = " and\n".join(values) + " end"
    state = {"body": text, "to": [{value: 1} for value in values]} if as_json else text
    result = masked(state)
    assert not any(personal_data_in(without_escapes(state_text(result))))
    after = (result["body"] if as_json else result).removesuffix(" end").split(" and\n") if values else []
    assert [new == old for old, new in zip(values, after, strict=True)] == [old not in PRIVATE for old in values]
    assert len(set(zip(values, after, strict=True))) == len(set(values)) == len(set(after))


def test_one_value_in_two_spellings_stays_one_and_a_number_is_masked_too():
    assert masked("JO@Gmail.com, jo@gmail.com, al@gmail.com") == ", ".join(f"person{n}@example.com" for n in "112")
    assert masked({"card": 4539148803436467, "n": 7}) == {"card": "0000 0000 0000 0001", "n": 7}


def test_masked_inputs_are_drafted_from_once_and_secrets_are_still_left_out(pairs, standin):
    SPEC.parent.mkdir()
    SPEC.write_text(HEADING + ONE_PAIR)
    standin.brain = script = Script()
    edit = {"replace": cue("sales"), "with": cue("repair"), "gold": "repair"}
    script.spoil = lambda one, aim: one | {"gold": "sales", "edit": edit}
    lines = [f"Write to jo.bloggs@gmail.com about it {cue('sales')}", f"My password: hunter2hunter2 {cue('sales')}"]
    Path("mail.txt").write_text("\n".join(lines))
    command = ["draft", SPEC, "-m", WRITER, "-n", 2, "--inputs", "mail.txt"]
    assert pairs(*command).stderr.count("--mask") == 1
    for _ in range(2):
        assert "mail.txt:2: left out" in pairs(*command, "--mask").stderr
    assert [one["state"] for one in SpecFile(SPEC).entries[1:]] == [
        f"Write to person1@example.com about it {cue('sales')}"
    ]
    sent = json.dumps([request.body for request in standin.requests])
    assert "bloggs" not in sent and "hunter2" not in sent
