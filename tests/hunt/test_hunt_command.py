"""The models here are functions with planted faults, or scripts on the stand-in server."""

import json
from pathlib import Path

import pytest

import pairspec
from pairspec.items.item import pair_up
from tests.standin.server import error
from tests.standin.wire import Said

SPEC = """\
family: claims
question: Is the claim paid?
type: noul
templates:
  - name: claim
    state: {currency: "{{ currency }}", amount: "{{ amount }}", days: "{{ days }}", channel: "{{ channel }}"}
    facts:
      days: {range: [0, 90]}
      amount: {range: [1, 2000]}
    fill:
      currency: [USD, EUR, GBP, JPY]
      channel: [web, app, phone]
    rules: [{when: "days > 30", gold: "no"}, {gold: "yes"}]
"""
HOSTED = "anthropic:claude-haiku-4-5"


@pytest.fixture(autouse=True)
def spec():
    Path("claims.yaml").write_text(SPEC)


def fails(state):
    return (state["currency"] == "EUR" and state["amount"] > 1600) or (state["channel"] == "app" and state["days"] < 8)


def planted(state):
    return "yes" if (state["days"] <= 30) != fails(state) else "no"


@pytest.fixture
def hosted(standin):
    asked = []

    def brain(one):
        asked.append(state := json.loads(one.state) if isinstance(one.state, str) else one.state)
        return Said(planted(state), output_tokens=200)

    standin.brain = brain
    return asked


def test_two_weak_spots_are_named_each_with_its_nearest_pair():
    result = pairspec.hunt("claims.yaml", planted, out="found.jsonl")
    found = result.to_dict()
    assert found["calls"] == 1000 and found["complete"]
    spots = sorted(found["weak_spots"], key=lambda spot: spot["when"])
    assert [spot["when"] for spot in spots] == ["amount > 1600 and currency == 'EUR'", "days <= 7 and channel == 'app'"]
    for spot in spots:
        assert (spot["template"], spot["wrong"], spot["drawn"]) == ("claim", 40, 40) and spot["elsewhere"] < 0.1
        a, b = (spot["pair"][half]["state"] for half in "ab")
        assert fails(b) and not fails(a) and sum(a[name] != b[name] for name in a) == 1
    low, high = found["templates"][0]["error_rate_ci"]
    assert low < 1 - (1 - 0.05) * (1 - 8 / 91 / 3) < high
    assert "Wrong on 40 of 40 when `amount > 1600 and currency == 'EUR'`, against" in result.render(width=200)

    made = pair_up(pairspec.load("found.jsonl"))
    assert len(made) == found["pairs"] == 40 and found["templates"][0]["failures"] > 80
    assert f"Saved 40 of the {found['templates'][0]['failures']} failures to f" in result.saved_to("f")
    for spot in spots:
        own = [b.state for _, b in made if b.extra["weak_spot"] == spot["when"]]
        assert len(own) == 20 and spot["pair"]["b"]["state"] in own
        free = "channel" if "EUR" in spot["when"] else "currency"
        assert len({state[free] for state in own}) >= 3 and len({state["amount"] for state in own}) >= 15
    for a, b in made:
        assert fails(b.state) and sum(a.state[name] != b.state[name] for name in a.state) == 1
        assert all(half.gold == ("no" if half.state["days"] > 30 else "yes") for half in (a, b))
        assert all(half.extra["found_against"] == "planted" for half in (a, b))
    assert len({half.extra["split"] for pair in made for half in pair}) == 1


def test_a_later_hunt_adds_to_the_file_and_other_files_are_refused(pairs):
    first = pairspec.hunt("claims.yaml", planted, calls=100, out="found.csv").items
    second = pairspec.hunt("claims.yaml", planted, calls=100, out="found.csv", seed=1).items
    assert first and second and pairspec.load("found.csv") == first + second
    pairs("generate", "claims.yaml", "--out", "mine.jsonl")
    for out in ("mine.jsonl", "claims.yaml"):
        before = Path(out).read_text()
        assert pairs("hunt", "claims.yaml", "-m", "first", "--out", out).exit_code == 2
        assert Path(out).read_text() == before


def test_a_weak_spot_can_be_one_of_the_templates_own_rules():
    Path("claims.yaml").write_text(SPEC.replace("days > 30", "20 * days > amount"))
    (spot,) = pairspec.hunt("claims.yaml", lambda state: "yes", calls=400).weak_spots
    assert (spot.when, spot.inside.share, spot.elsewhere.share) == ("20 * days > amount", 1, 0)


def test_a_small_template_is_asked_once_in_full():
    Path("claims.yaml").write_text(SPEC.replace("[0, 90]", "[26, 35]").replace("[1, 2000]", "[1600, 1601]"))
    result = pairspec.hunt("claims.yaml", planted)
    (spot,) = result.weak_spots
    assert result.calls == 240 and result.templates[0].rate == (30, 240)
    assert (spot.when, spot.inside, spot.elsewhere) == ("amount == 1601 and currency == 'EUR'", (30, 30), (0, 210))


def test_a_model_that_is_always_wrong_is_not_said_to_be_sound():
    result = pairspec.hunt("claims.yaml", lambda state: "yes" if state["days"] > 30 else "no", calls=200)
    drawn = result.templates[0].rate.of
    assert not result.weak_spots and f"wrong on {drawn} of {drawn} inputs" in result.verdict


def test_the_cap_stops_it_and_the_same_command_goes_on_without_paying_twice(pairs, hosted):
    command = ("hunt", "claims.yaml", "-m", HOSTED, "--calls", 300, "--format", "json")
    cut = pairs(*command, "--max-cost", 0.15)
    assert cut.exit_code == 3 and "--max-cost" in cut.stderr and 0 < len(hosted) < 300
    assert json.loads(cut.stdout)["spend"]["usd"] <= 0.15 and not json.loads(cut.stdout)["complete"]
    whole = pairs(*command)
    assert whole.exit_code == 0 and len(hosted) == len({json.dumps(state) for state in hosted}) == 300
    again = json.loads(pairs(*command).stdout)
    assert len(hosted) == 300 and again["weak_spots"] == json.loads(whole.stdout)["weak_spots"] != []


def test_failed_calls_are_not_wrong_answers(pairs, standin):
    standin.brain = lambda asked: error(400)
    result = pairs("hunt", "claims.yaml", "-m", HOSTED, "--out", "found.jsonl", "--format", "json")
    found = json.loads(result.stdout)
    assert result.exit_code == 3 and found["calls"] <= 32 and found["templates"][0]["error_rate"] is None
    assert not Path("found.jsonl").exists()


def test_a_template_that_cannot_be_worked_out_names_its_file(pairs):
    for fault in ("    where: days > 100\n", "    where: 5 / (days - 40) < 9\n"):
        Path("claims.yaml").write_text(SPEC + fault)
        result = pairs("hunt", "claims.yaml", "-m", "first")
        assert result.exit_code == 2 and "claims.yaml: template 'claim'" in result.stderr


THINGS = ("kettle", "toaster", "blender", "heater", "printer", "monitor", "speaker", "charger", "camera", "scanner")
ASKING = {"question": "Is it a fault?", "type": "noul"}


def test_the_smallest_edit_that_changes_each_answer_is_given():
    Path("mail.txt").write_text("\n".join(f"The {thing} arrived with a cracked lid." for thing in THINGS))

    def brittle(state):
        return "no" if "kettle" in state.lower() and ("Sent from" in state or not state.endswith(".")) else "yes"

    result = pairspec.hunt("mail.txt", brittle, calls=600, out="found.jsonl", **ASKING)
    (changed,) = result.to_dict()["edits"]["changed"]
    assert (changed["b"]["state"], changed["b"]["answer"]) == ("The kettle arrived with a cracked lid", "no")
    made = pair_up(pairspec.load("found.jsonl"))
    assert {a.edit for a, _ in made} == {"punctuation", "signature"}
    assert all(a.expect == "same" and a.extra["found_against"] == "brittle" for a, _ in made)


def test_every_kind_is_shown_with_its_id_and_full_lists_every_edit():
    rows = [f"m{n},The {thing} number {n} arrived cracked." for n, thing in enumerate(THINGS * 2)]
    Path("mail.csv").write_text("\n".join(["ref,body", *rows]))

    def brittle(state):
        return "yes" if "cracked" in state and "  " not in state and "Sent from" not in state else "no"

    kinds = ["typo", "signature", "spacing"]
    result = pairspec.hunt("mail.csv", brittle, calls=2000, kinds=kinds, column="body", id="ref", **ASKING)

    def table(full):
        return next(one for one in result.sections(full) if one.key == "harmless-edits").blocks[1].rows

    assert len(table(False)) == 20 and {row[1] for row in table(False)[1::2]} == set(kinds)
    assert len(table(True)) == 2 * len(result.edits.changed) > 80
    assert {row[0] for row in table(True)[::2]} == {f"m{n}" for n in range(20)}
    assert any("<space>" in row[2] for row in table(False))
    assert result.to_dict()["edits"]["changed"][0]["original"].startswith("m")


def test_an_input_that_looks_like_an_edit_is_not_shown_as_one():
    Path("mail.txt").write_text("The [-x-] kettle {+y+} is broken. It came with a cracked lid.")
    result = pairspec.hunt("mail.txt", lambda state: "  " in state, kinds="spacing", **ASKING)
    before, after, *_ = result.sections()[1].blocks[1].rows
    assert before[0] == "mail.txt:1" and "[-x-] kettle {+y+}" in after[2]
    assert [piece.text for piece in after[2].pieces if piece.half] == ["<space>"]


def test_imported_inputs_are_hunted_before_they_have_labels(pairs):
    Path("mail.txt").write_text("\n".join(f"The {thing} arrived with a cracked lid." for thing in THINGS))
    imported = pairspec.import_unlabelled("mail.txt", out="items", **ASKING).items

    def brittle(state):
        return state.endswith(".")

    for source in ("items", imported):
        found = pairspec.hunt(source, brittle, split="dev", kinds="punctuation", out="found.jsonl").items
        assert {item.state for item in found[::2]} == {item.state for item in imported if item.extra["split"] == "dev"}
        assert not any(item.gold for item in found)
    pairspec.hunt("mail.txt", brittle, split="dev", kinds="punctuation", out="found.jsonl", **ASKING)
    assert len(pairspec.load("found.jsonl")) == 10
    assert "of 10 inputs" in pairs("hunt", "-m", "first", "--calls", 100).stdout


def test_the_first_error_on_a_table_gives_every_flag(pairs):
    Path("mail.csv").write_text("ref,body\n1,The kettle came cracked.\n")
    error = pairs("hunt", "mail.csv", "-m", "first").stderr
    assert "--state body --question" in error and "--label" not in error
    command = ("hunt", "mail.csv", "-m", "first", "--state", "body", "--question", "Fault?", "--option", "a,b")
    assert pairs(*command).exit_code == 0
    assert "no column 'nosuch'" in pairs(*command, "--id", "nosuch").stderr


def test_too_few_calls_are_blamed_on_the_specs_only_if_there_are_several():
    assert pairspec.hunt("claims.yaml", planted, calls=50).warnings[0].endswith("Raise --calls.")
    Path("more.yaml").write_text(SPEC.replace("family: claims", "family: more"))
    assert "name one spec" in pairspec.hunt(["claims.yaml", "more.yaml"], planted, calls=50).warnings[0]


def test_calls_go_to_the_inputs_nearest_to_changing():
    lines = [f"Parcel {n} with the {thing} arrived with a cracked lid." for n in range(10) for thing in THINGS]
    Path("mail.txt").write_text("\n".join(lines))

    def unsure_of_some(state):
        return (0.55 if "Parcel 3 " in state else 0.99) - 0.1 * ("cracked" not in state)

    result = pairspec.hunt("mail.txt", unsure_of_some, calls=400, **ASKING)
    # An even draw of 300 edits would give about one.
    assert len(result.edits.smallest) >= 4 and result.calls == 400
