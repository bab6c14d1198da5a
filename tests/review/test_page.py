"""The review page in Chromium and in Firefox."""

import json
from pathlib import Path

import pytest

import pairspec
from pairspec.items.item import pair_up
from tests.review import browsers
from tests.review.browsers import eventually
from tests.review.returns import page, returned, write_pairs

PRESS = {"deny": "1", "refund": "2", "swap": "3"}
MARKUP = "</script><img src=x onerror=\"document.title='ran'\"><!--{{ 7*7 }}&amp;"


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request, tmp_path_factory):
    with getattr(browsers, request.param)(tmp_path_factory.mktemp("downloads")) as opened:
        yield opened


def address():
    return Path("review.html").resolve().as_uri()


def begin(tab, name="first", **options):
    data = page(**options)
    tab.open(address())
    tab.js("localStorage.clear()"), tab.reload()
    tab.write("name", name), tab.press("\n")
    return data


def right(pair):
    return "".join(PRESS[label] for label in pair["labels"])


def fits(tab):
    return tab.js("document.documentElement.scrollWidth <= innerWidth")


def test_a_review_by_key_reaches_the_items(tab):
    write_pairs(6)
    data = begin(tab)
    a, b, c, d, e, f = data["pairs"]
    tab.press(f"{right(a)}a{right(b)[::-1]}r??d{right(d)}r33")
    assert "need different labels" in tab.text()
    tab.press(f"r{right(d)[0]}3{right(e)}duc")
    tab.press("odd\x1bs")
    assert tab.text("#count") == "4 of 6 done" and tab.text("#place") == "No. 6 of 6"
    file = tab.save()
    assert file.name == "review-first.json" and "Order" not in file.read_text()
    by_hand = json.loads(returned(data, "x", {b["id"]: "swap"}).read_text())
    assert by_hand["decisions"][0] in json.loads(file.read_text())["decisions"]
    result = pairspec.apply_reviews(file)
    assert (result.accepted, set(result.relabelled), result.dropped) == ([a["id"]], {b["id"], d["id"]}, [c["id"]])
    assert [(one.id, one.reviewer, one.text) for one in result.comments] == [(e["id"], "first", "odd")]
    assert (result.reviewers[0].answered, result.reviewers[0].unsure, result.reviewers[0].as_labelled) == (8, 2, 0.75)
    now = {pair.id: pair for pair in pair_up(pairspec.load())}
    assert (now[b["id"]].a.gold, now[f["id"]].a.gold) == ("deny", "refund")
    second_half = "".join(part if isinstance(part, str) else part[1] for part in d["input"]["parts"])
    assert [half.state for half in now[d["id"]] if half.gold == "swap"] == [second_half]


def test_nothing_drawn_depends_on_the_labels_until_both_halves_are_answered(tab):
    def screens():
        begin(tab)
        for keys in ("", "1", "2"):
            tab.press(keys)
            yield tab.js("document.querySelector('main').innerHTML + location.hash + document.title")

    rows = write_pairs(1, draft=True)
    one = list(screens())
    rows = [
        row | {"gold": gold, "id": gold, "pair_id": "z"} for row, gold in zip(rows, ["swap", "refund"], strict=True)
    ]
    Path("items/set.jsonl").write_text("\n".join(map(json.dumps, rows[::-1])))
    other = list(screens())
    assert one[:2] == other[:2] and one[2] != other[2]
    assert "<mark" not in one[0] and one[1].count("<mark") == 2 and "a draft" in one[2]
    # Once the labels have been seen, the answers cannot be given again.
    tab.press("u"), tab.reload()
    assert "Labelled" in tab.text() and "Your answer" not in tab.text()


def test_work_outlasts_back_reload_and_a_closed_tab(tab):
    write_pairs(3)
    begin(tab)
    for words in ("deny", "refund", "Accept", "swap"):
        tab.button(words)
        assert fits(tab)
    tab.write("comment", "half done")
    tab.reload()
    assert "You said swap" in tab.text() and tab.text("#place") == "No. 2 of 3"
    tab.button("Overview"), tab.button("Commented"), tab.reload()
    assert tab.js("document.querySelectorAll('.list li').length") == 1 and fits(tab)
    tab.click("//ul//a")
    eventually(lambda: "No. 2" in tab.text())
    tab.back()
    assert tab.js("document.querySelectorAll('.list li').length") == 1
    tab.back(), tab.back(), tab.back()
    assert "Your decision: accepted" in tab.text()
    tab.open(address())
    tab.button("Go on as first")
    assert tab.js("document.getElementById('comment').value") == "half done" and tab.text("#count") == "1 of 3 done"
    file = tab.save()
    tab.button("Overview"), tab.button("Change reviewer"), tab.write("name", "second"), tab.press("\n")
    assert tab.text("#count") == "0 of 3 done"

    # As on another device.
    tab.js("localStorage.clear()"), tab.open(address())
    Path("bad.json").write_text(file.read_text().replace('"accept"', '"other"'))
    tab.upload(Path("bad.json").resolve())
    eventually(lambda: "not a file that this page saved" in tab.text("#status"))
    tab.upload(file)
    eventually(lambda: tab.text("#count") == "1 of 3 done")


def test_a_browser_that_keeps_nothing_says_so_and_still_saves(tab):
    write_pairs(2)
    begin(tab)
    tab.js("void (Storage.prototype.setItem = () => { throw new Error('full'); })")
    tab.press("12a")
    assert "cannot keep your work" in tab.text()
    assert len(pairspec.apply_reviews(tab.save()).accepted) == 1


def test_users_text_stays_text(tab):
    options = [{"key": key, "description": MARKUP} for key in ("deny", "refund", MARKUP)]
    rows = write_pairs(1, question=MARKUP, options=options)
    rows = [row | {"pair_id": MARKUP, "state": f"{MARKUP} {'w' * 300}\u202e {row['state']}"} for row in rows]
    Path("items/set.jsonl").write_text("\n".join(map(json.dumps, rows)))
    pairspec.apply_reviews(returned(page(), "second", {MARKUP: {"comment": MARKUP}}))
    begin(tab, MARKUP[:50])
    tab.press("11")
    assert tab.text().count(MARKUP) == 7 and "U+202E" in tab.text() and fits(tab)
    tab.button("Overview")
    assert tab.js("document.images.length") == 0 and tab.js("document.title") == "Label review" and fits(tab)


def test_unlabelled_inputs_with_many_options(tab):
    rows = [{"text": f"Input {n}"} for n in range(3)]
    options = [f"team{n:02}" for n in range(1, 13)]
    pairspec.import_unlabelled(rows, out="items", state="text", question="Who?", options=options)
    a, b, c = (pair["id"] for pair in begin(tab, everything=False)["pairs"])
    tab.press("3\nu12\n?d")
    result = pairspec.apply_reviews(tab.save())
    assert (result.labelled, result.dropped, [item.gold for item in pairspec.load()]) == ([a], [c], ["team12"])
    assert [pair["id"] for pair in page(everything=False)["pairs"]] == [b]


def test_what_is_drawn_does_not_grow_with_the_set(tab):
    write_pairs(1500)
    begin(tab)
    assert tab.js("document.querySelectorAll('*').length") < 100
    tab.open(f"{address()}#list/all/15")
    assert tab.js("document.querySelectorAll('.list li').length") == 100 and "1,500" in tab.text(".list li:last-child")
