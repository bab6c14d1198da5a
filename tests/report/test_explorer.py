"""The page's examples, in Chromium and in Firefox."""

import re
from dataclasses import replace

import pytest

import pairspec
from pairspec.items.answers import Answer, Run
from pairspec.report.numbers import percent
from tests.report.browsers import ChromiumTab, chromium, firefox_tab
from tests.report.pages import everything, mixed_failures, rated_run
from tests.report.samples import make_pairs, make_run, report_of, write_project

FOLLOW_LINKS = """() => {
    const link = document.body.appendChild(document.createElement("a"));
    const found = href => {
        link.href = href;
        link.click();
        return document.getElementById("matches").textContent;
    };
    history.pushState = Element.prototype.scrollIntoView = HTMLElement.prototype.focus = () => {};
    return [...document.querySelectorAll("a[href^='#examples?']")].filter(each => !each.closest("#examples"))
        .map(each => [each.textContent, each.getAttribute("href")])
        .map(([text, href]) => [text, href, found(href), found(href.replace(/show=\\w+/, "show=all"))]);
}"""


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request, tmp_path_factory):
    if request.param == "chromium":
        with chromium() as browser:
            yield ChromiumTab(browser)
    else:
        with firefox_tab(tmp_path_factory.mktemp("firefox")) as opened:
            yield opened


@pytest.fixture
def visit(tab, tmp_path):
    def open_page(result, view=""):
        tab.open("about:blank")
        tab.open(result.save(tmp_path / "report.html").as_uri() + (view and f"#examples?{view}"))
        return tab

    return open_page


def listed(tab):
    return sorted(tab.texts("article h3"))


def number(text):
    return int(found[0].replace(",", "")) if (found := re.match(r"[\d,]+", text)) else 0


def assert_links_agree(tab, fewest):
    """What the page's script finds behind each link is what Python counted."""
    links = tab.run(FOLLOW_LINKS)
    assert len(links) > fewest
    for text, href, matching, whole in links:
        found, among = number(matching), number(whole)
        if "?item=" in href:
            assert matching == f"Showing {text} alone."
        elif text.startswith("accept at") or (text.endswith("%") and "min=" in href):
            kept = re.findall(r"[\d.]+%", text)[-1]
            asked = {
                other.split("&")[1]: number(size)
                for _, other, _, size in links
                if re.search(r"run=[^&]+&per=item$", other)
            }
            assert percent(found / asked[re.search(r"run=[^&]+", href)[0]]) == kept, href
        elif not text.endswith("%"):
            assert found == int(re.search(r"\(([\d,]+)\)$|([\d,]+)", text)[0].strip("()").replace(",", "")), href
        elif re.search("show=(failed|passed)", href):
            assert percent((found if "show=passed" in href else among - found) / among) == text, href
        else:
            assert found > 0, href


def test_every_count_and_score_leads_to_that_many_examples(visit):
    assert_links_agree(visit(everything()), 200)


def test_the_compare_page_has_the_cards_and_opens_where_the_runs_differ(visit):
    items = make_pairs(6)
    write_project(items, make_run("a", items, {0, 2, 4}), make_run("b", items, {4, 7}))
    tab = visit(pairspec.compare("a.jsonl", "b.jsonl"))
    assert listed(tab) == ["p0", "p1", "p3"]
    assert_links_agree(tab, 10)


def test_views_choose_their_examples(visit):
    expected = {
        "show=all": "01234",
        "show=failed": "0123",
        "show=passed": "4",
        "show=passed&run=y": "14",
        "show=missed": "02",
        "show=unasked": "0",
        "show=unusable": "3",
        "show=unnoticed": "1",
        "show=failed&run=x&right=y": "1",
        "show=failed&run=x&right=y&per=item": "012",
        "show=failed&run=x&answer=deny": "1",
        "show=failed&family=billing&kind=negation": "23",
        "run=x&below=0.9": "012",
        "run=x&min=0.9": "0234",
        "run=nobody": "",
        "item=p4b&show=failed": "4",
    }
    tab = visit(mixed_failures())
    for view, pairs in expected.items():
        tab.run("view => { location.hash = `examples?${view}` }", view)
        tab.wait_for("article h3", [f"p{digit}" for digit in sorted(pairs, key="20134".index)])


def test_filters_and_search_survive_reload_back_and_forward(visit):
    tab = visit(mixed_failures())
    tab.choose("[name=run]", "x")
    tab.type("[name=q]", '"order 1"')
    tab.click("nav a[href='#leaderboard']")
    tab.reload()
    assert (listed(tab), tab.value("run"), tab.value("q")) == (["p1"], "x", '"order 1"')
    tab.open("about:blank")
    tab.back()
    tab.wait_for("article h3", ["p1"])
    assert (tab.value("run"), tab.value("q")) == ("x", '"order 1"')
    tab.back()
    tab.back()
    tab.wait_for("#matches", ["3 pairs."])
    assert (tab.value("run"), tab.value("q")) == ("x", "")
    tab.back()
    tab.wait_for("#matches", ["4 pairs."])
    assert tab.value("run") == ""
    tab.forward()
    tab.wait_for("#matches", ["3 pairs."])
    tab.click("article h3 a")
    tab.reload()
    assert listed(tab) == ["p2"]


def test_search_marks_its_hits_opens_long_inputs_and_skips_a_shared_question(visit):
    items = make_pairs(3, question="Is it defective?")
    long = "word " * 300 + "a DEFECTIVE\nCafé ｍａｃｈｉｎｅ " + "word " * 300
    items[:2] = [replace(item, state=long + item.state) for item in items[:2]]
    report = report_of(items, make_run("x", items))
    tab = visit(report, 'q="defective café" machine')
    assert listed(tab) == ["p0"]
    assert tab.texts(".state .hit") == ["DEFECTIVE\nCafé", "ｍａｃｈｉｎｅ"] * 2
    assert len(tab.texts(".state")[0]) < 900
    assert listed(visit(report, "q=defective")) == ["p0"]
    assert listed(visit(report, 'q="café defective"')) == []


def test_json_white_space_and_invisible_characters_can_be_seen(visit):
    states = [{"policy": "One.\nTwo.", "plan": "pro"}, {"policy": "One.\nTwo.", "plan": "free"}]
    states += ["pay now", "pay  now", "pay", "p\u200bay", "a b", "a\nb"]
    items = [replace(item, state=state) for item, state in zip(make_pairs(4), states, strict=True)]
    tab = visit(report_of(items, make_run("x", items)))
    assert tab.texts(".state")[0] == '{\n  "policy": "One.\nTwo.",\n  "plan": "pro"\n}'
    assert tab.texts(".state mark") == ["pro", "free", "", "·", "pay", "pU+200Bay", "·", "↵\n"]


def test_another_right_answer_is_shown_as_right_with_the_probability_of_both(visit):
    items = make_pairs(1, extra={"also_right": "wait"})
    probs = {"wait": 0.5, "refund": 0.3, "escalate": 0.2, "deny": 0}
    answers = {"p0a": Answer(key="wait", probs=probs), "p0b": Answer(key="refund", probs=probs)}
    tab = visit(report_of(items, Run(name="x", model="x", answers=answers)))
    assert tab.texts(".gold b") == ["refund or wait", "deny or wait"]
    assert tab.texts(".half tbody tr") == ["x✓wait50.0%80.0%", "x✗refund30.0%50.0%"]


def test_a_right_answer_that_is_not_listed_has_a_probability_only_if_none_is_left_for_it(visit):
    answers = {"p0a": Answer(key="wait", probs={"wait": 1}), "p0b": Answer(key="wait", probs={"wait": 0.7})}
    tab = visit(report_of(make_pairs(1), Run(name="x", model="x", answers=answers)))
    assert tab.texts(".half td.figure") == ["100.0%", "0.0%", "70.0%", ""]


def test_a_wholly_unpaired_set_shows_its_failures(visit):
    items = make_pairs(3, pair_id=None)
    tab = visit(report_of(items, make_run("x", items, {1, 4})))
    assert (listed(tab), tab.texts("#matches")) == (["p0b", "p2a"], ["2 unpaired items."])


def test_the_threshold_moves_and_stays(visit):
    items = make_pairs(20)
    tab = visit(report_of(items, rated_run("x", items, range(4))))
    assert tab.texts("#accepted td") == ["100.0%", "90.0%", "0 of 36"]
    tab.run("""() => {
        const slider = Object.assign(document.getElementById("accept"), {value: 60});
        for (const name of ["input", "change"]) slider.dispatchEvent(new Event(name));
    }""")
    tab.reload()
    assert tab.texts("#level, #accepted td") == ["0.60", "90.0%", "100.0%", "4 of 40"]


def test_printing_gives_the_whole_filtered_list(visit):
    items = make_pairs(40)
    tab = visit(report_of(items, make_run("x", items, range(50))))
    for event, cards in (("beforeprint", 25), ("afterprint", 10)):
        tab.run("name => dispatchEvent(new Event(name))", event)
        assert len(listed(tab)) == cards
