from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from pairspec.api.inputs import load
from pairspec.api.linting import lint as lint_files
from pairspec.items.formats.write import write_items
from pairspec.validators.sources import read_files
from tests.spec.specs import HEADING, PAIR, template, write_spec
from tests.validators.sets import OPTIONS, answer_first, both, in_pairs, reworded, save, sound

ROOT = Path(__file__).resolve().parents[2]


def loose(pairs=1):
    rows = sound()
    for _, b in in_pairs(rows)[:pairs]:
        b["state"] = reworded(b["state"], *range(14))
    return rows


def test_exit_statuses(pairs):
    assert pairs("lint").exit_code == 2
    assert pairs("lint", save([])).exit_code == 2
    assert pairs("lint", save(sound()), "--strict").stdout == "No findings in 80 items (40 pairs).\n"
    assert pairs("lint", save(loose())).exit_code == 0
    assert pairs("lint", save(loose()), "--strict").exit_code == 1
    assert pairs("lint", save(sound()[1:])).exit_code == 1


def test_text_shows_place_value_remedy_and_diff(pairs):
    rows = sound()
    rows[0]["state"], rows[1]["state"] = "So I love this \x1b[31m[/bold] phone", "So bad, never buy from here"
    assert pairs("lint", save(rows)).stdout.splitlines() == [
        "warning large-edit (1)",
        "  items.jsonl:2: item desk0b",
        "    the edit changes 5 words and keeps 17%. Change only what flips the answer.",
        "    So [-I love this \\x1b[31m[/bold] phone-]{+bad, never buy from here+}",
        "",
        "0 errors and 1 warning in 80 items (40 pairs).",
    ]


def test_repeats_are_folded_unless_asked_for(pairs):
    assert "... and 27 more" in pairs("lint", save(loose(30))).stdout
    for arguments in (["--all"], ["--select", "large-edit"]):
        assert pairs("lint", "items.jsonl", *arguments).stdout.count("the edit changes") == 30


def test_github_annotations(pairs):
    rows = sound()
    rows[1]["gold"] = "100%\n::error::x"
    first, _ = pairs("lint", save(rows, "a,b.jsonl"), "--format", "github").stdout.splitlines()
    assert first.startswith("::error file=a%2Cb.jsonl,line=2,title=unknown-gold::desk0: the gold '100%25%0A::error::x'")


@pytest.mark.parametrize("suffix", [".yaml", ".json", ".csv", ".tsv", ".xlsx"])
def test_every_format_is_linted_with_its_suppressions(lint, suffix):
    rows = loose(2)
    rows[0]["ignore"] = "large-edit, no-such-rule"
    write_items(load(rows), Path(f"items{suffix}"))
    findings = lint(f"items{suffix}")
    assert [(one["rule"], one["pair_id"]) for one in findings] == [("large-edit", "desk1"), ("unused-ignore", "desk0")]
    assert all(finding["line"] for finding in findings)


@pytest.mark.parametrize(
    "settings", ["ignore: [large-edit]", "select: [same-gold]", "rules: {large-edit: {min_kept: 0.3}}"]
)
def test_rules_are_chosen_and_tuned(found, settings):
    Path("pairs.yaml").write_text(f"lint: {{{settings}}}")
    assert found(loose()) == []
    assert found([*loose(), "{"]) == [("schema", None)]


@pytest.mark.parametrize(
    ("settings", "meant"),
    [
        ("ignore: [large_edit]", "large-edit"),
        ("rules: {near-cpy: {}}", "near-copy"),
        ("rules: {large-edit: {minkept: 1}}", "min_kept"),
    ],
)
def test_mistyped_settings_get_a_suggestion(pairs, settings, meant):
    Path("pairs.yaml").write_text(f"lint: {{{settings}}}")
    result = pairs("lint", save(sound()))
    assert (result.exit_code, f"Did you mean '{meant}'?" in result.stderr) == (2, True)


def test_what_every_pair_ignores_is_used_if_one_needs_it(found):
    rows = answer_first(loose())
    both(rows, ignore=["large-edit", "position-bias"])
    assert found(rows) == []
    both(rows[-2:], ignore=["large-edit"])
    assert ("position-bias", None) in found(rows)


def test_ignoring_a_rule_that_did_not_run_is_not_reported(found):
    rows = loose()
    rows[0]["ignore"] = ["large-edit", "not-held-out", "doubtful-label"]
    assert found(rows, "--ignore", "large-edit") == []


@pytest.fixture
def spec():
    entries = [
        {
            "state": a["state"],
            "gold": a["gold"],
            "edit": {"replace": a["state"].split()[12], "with": "x" + b["id"], "gold": b["gold"]},
        }
        for a, b in in_pairs(sound())
    ]
    entries[0]["state"] += " jo@" + "gmail.com"
    Path("specs").mkdir()
    Path("specs/desk.yaml").write_text(
        yaml.safe_dump({"family": "desk", "question": "?", "options": OPTIONS, "pairs": entries})
    )
    return Path("specs/desk.yaml")


def places(result):
    return [(finding.rule, Path(finding.file).parent.name, finding.pair_id) for finding in result.findings]


def test_a_spec_and_its_items_give_each_finding_once(spec):
    items = read_files([spec])[0].items
    write_items(items, Path("items/desk.yaml"))
    result = lint_files()
    assert (places(result), result.items) == ([("personal-data", "specs", "desk-001")], 80)
    write_items([*items[:-1], replace(items[-1], gold=items[-2].gold)], Path("items/desk.yaml"))
    assert places(lint_files()) == [("same-gold", "items", "desk-040"), ("personal-data", "specs", "desk-001")]


def test_a_broken_pair_or_file_does_not_end_the_run(spec):
    document = yaml.safe_load(spec.read_text())
    document["pairs"][4]["edit"]["replace"] = "absent"
    spec.write_text(yaml.safe_dump(document))
    Path("specs/bad.yaml").write_text("pairs: [")
    expected = [("schema", "specs", None), ("schema", "specs", "desk-005"), ("personal-data", "specs", "desk-001")]
    assert places(lint_files()) == expected


def test_items_that_have_fallen_behind_their_spec_are_noted(pairs):
    path = write_spec(template(fill={"who": list("abcd")}, state="{{ who }}: {{ days }}") + "pairs:\n" + PAIR)
    text = path.read_text()
    for arguments in (["--seed", 3], ["--pairs", 2]):
        pairs("generate", *arguments)
        assert "not what its spec now gives" not in pairs("lint").stdout
    for changed in (text.replace("gold: refund", "gold: wait"), text.replace("> 30", "> 40"), text + PAIR):
        path.write_text(changed)
        assert f"{Path('items/shop.yaml')} is not what its spec now gives" in pairs("lint").stdout
        assert pairs("lint", "--select", "outdated-items", "--strict").exit_code == 1


def test_a_spec_without_pairs_is_known_for_one(pairs):
    path = write_spec(HEADING)
    assert (pairs("lint").exit_code, "gives no pairs" in pairs("lint").stderr) == (0, True)
    assert "Nothing to review" in pairs("review").stdout
    assert "this is a spec" in pairs("run", path, "-m", "first").stderr


@pytest.mark.parametrize("rest", ["{row}", "Items: [{{{row}}}]"])
def test_items_that_name_their_family_are_not_a_spec(rest):
    row = "id: 1, State: Late, gold: deny, question: Q, options: [deny, wait]"
    Path("one.yaml").write_text(f"{{family: shop, {rest.format(row=row)}}}")
    assert [item.family for item in load("one.yaml")] == ["shop"]


def test_explain(pairs):
    assert "`min_kept: 0.6`" in pairs("lint", "--explain", "large-edit").stdout
    assert "Did you mean 'large-edit'?" in pairs("lint", "--explain", "large").stderr


def test_the_rules_page_is_current(pairs):
    page = (ROOT / "docs" / "reference" / "lint.md").read_text("utf-8")
    rules = pairs("lint", "--explain", "all").stdout
    assert page[page.index("## Errors") :] == rules, "Replace the page's rules with `pairs lint --explain all`."
