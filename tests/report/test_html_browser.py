"""The page in Chromium."""

from dataclasses import replace
from itertools import combinations

import pytest

from tests.report.browsers import chromium
from tests.report.pages import MARKUP, hostile, ladder, mixed_failures, priced, twenty_runs, unpaired_types
from tests.report.samples import make_pairs, make_run, report_of

BOXES = """svgs => svgs.map(svg => [svg.parentElement, ...svg.querySelectorAll("text")].map(shown => {
    const {left, top, right, bottom} = shown.getBoundingClientRect();
    return [shown.textContent, left, top + 1, right, bottom - 1];
}))"""
LOWEST_CONTRAST = """() => {
    const paint = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
    const luminance = colour => {
        paint.fillStyle = colour;
        paint.fillRect(0, 0, 1, 1);
        const [r, g, b] = [...paint.getImageData(0, 0, 1, 1).data]
            .map(level => level <= 10 ? level / 3294.6 : ((level / 255 + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const behind = shown => {
        const colour = getComputedStyle(shown).backgroundColor;
        return colour === "rgba(0, 0, 0, 0)" ? behind(shown.parentElement) : colour;
    };
    return Math.min(...[...document.querySelectorAll("h1, p, a, th, td, mark, span, label, text")].map(shown => {
        const ink = getComputedStyle(shown)[shown.tagName === "text" ? "fill" : "color"];
        const ratio = luminance(ink) / luminance(behind(shown));
        return Math.max(ratio, 1 / ratio);
    }));
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report. The test fails if the page logs anything, throws or asks for another file."""
    complaints, pages = [], []

    def open_page(report, width=1280, **options):
        address = report.save(tmp_path / "report.html").as_uri()
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True, **options)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda request: request.url == address or complaints.append(request.url))
        page.goto(address)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert complaints == []


def listed(page):
    return sorted(page.locator("article h3").all_text_contents())


def test_a_card_shows_the_edit_and_every_answer(visit):
    card = visit(mixed_failures()).locator("article", has_text="p0a")
    assert card.locator(".state").all_text_contents() == [f"Order 0 came back on day {day}." for day in (30, 31)]
    assert card.locator("mark").all_text_contents() == ["30.", "31."]
    assert card.locator(".gold b").all_text_contents() == ["refund", "deny"]
    assert sorted(card.locator(".half").nth(0).locator("tbody tr").all_text_contents()) == [
        "x✗wait60.0%0.0%",
        "y✓refund",
    ]
    assert sorted(card.locator(".half").nth(1).locator("tbody tr").all_text_contents()) == [
        "x✓deny90.0%90.0%",
        "y–(not asked)",
    ]


def test_every_failed_pair_can_be_found_though_few_are_drawn(visit):
    items = make_pairs(1205)
    page = visit(report_of(items, make_run("x", items, range(2410))))
    assert page.locator("#matches").text_content() == "1,205 pairs; page 1 of 121."
    page.get_by_role("link", name="Next").click()
    assert listed(page) == [f"p{number}" for number in range(10, 20)]
    page.get_by_role("searchbox").fill("31.  ORDER 1204")
    assert listed(page) == ["p1204"]
    page.get_by_role("searchbox").fill("(.*")
    assert listed(page) == []


def test_long_text_is_folded_around_the_edit(visit):
    items = [replace(item, state="😀 word " * 200 + item.state) for item in make_pairs(1)]
    state = visit(report_of(items, make_run("x", items, {0}))).locator(".state").first
    assert len(state.text_content()) < 400
    state.get_by_role("button").click()
    assert state.text_content() == items[0].state


def test_a_crowded_card_starts_with_the_runs_that_failed(visit):
    page = visit(ladder(list("abcdefgh")))
    page.get_by_role("searchbox").fill("p14a")
    runs = page.locator(".half").first.locator("tbody th:visible")
    assert runs.all_text_contents() == list("habcde")
    page.get_by_role("button", name="All 8 runs").click()
    assert runs.count() == 8


def test_columns_sort_by_value_from_the_keyboard(visit):
    page = visit(ladder(list("abcd")))
    for expected in ("dcba", "abcd"):  # $1,000.00 is the dearest, though it comes first as text.
        page.locator("#cost").get_by_role("button", name="Per million tasks").press("Enter")
        assert page.locator("#cost tbody th").all_text_contents() == list(expected)


def test_markup_stays_text(visit):
    page = visit(hostile())
    assert page.title() == "Contrastive test report"
    assert page.locator("#made").count() == 0
    card = page.locator("article").first
    assert card.locator(".state").first.text_content() == f"{MARKUP} Order 0 came back on day 30. U+001B[2JU+202E"
    for part in ("h3", ".tag", "summary", "dt", "dd", ".gold b", "th", "td"):
        assert any(MARKUP in text for text in card.locator(part).all_text_contents()), part


def test_the_policy_stops_any_other_script(browser):
    page = browser.new_page(offline=True)
    page.set_content(mixed_failures().render("html").replace("<main>", "<script>document.title = 'run'</script><main>"))
    assert page.title() == "Contrastive test report"
    assert page.locator("article").count() == 4


def test_it_reads_without_javascript(visit):
    page = visit(mixed_failures(), java_script_enabled=False)
    assert not page.locator("#examples").is_visible()
    assert page.locator("#failed_pairs tbody tr:visible").count() == 8
    assert page.locator("#failed_pairs mark").all_text_contents()[:2] == ["30.", "31."]


CROWDED = {
    "one run": lambda: ladder(["one"]),
    "four runs": lambda: ladder(["a", "_b", "$c$", "分類"]),
    "twenty runs": twenty_runs,
    "markup": hostile,
    "yes or no": unpaired_types,
    "long names": lambda: ladder([text * 30 for text in ("分類", "분류", "ЩЖ", "шж", "😀", "é", "வகை", "Om@")]),
    "twenty equal runs": lambda: priced({f"same-{at}": 1e-5 for at in range(20)}, pairs=1000),
    "eight equal names": lambda: priced({f"model-of-a-kind-{at}": 1e-5 for at in range(8)}, wrong={1}),
    "from free to dear": lambda: priced({"free": 0, "tiny": 1e-10, "usual": 5e-5, "dear": 30}),
    "long tick labels": lambda: priced({"dear": 2, "dearer": 4.4}),
}


@pytest.mark.parametrize("make", CROWDED.values(), ids=CROWDED)
def test_nothing_overlaps_or_spills(visit, make):
    page = visit(make())
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        for figure, *labels in page.locator("svg").evaluate_all(BOXES):
            assert labels
            for text, left, top, right, bottom in labels:
                assert figure[1] <= left < right <= figure[3] and figure[2] <= top < bottom <= figure[4], text
            for a, b in combinations(labels, 2):
                assert a[3] <= b[1] or b[3] <= a[1] or a[4] <= b[2] or b[4] <= a[2], (a, b)


def test_text_has_contrast_in_both_themes(visit):
    page = visit(mixed_failures())
    backgrounds = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        backgrounds.add(page.evaluate("getComputedStyle(document.documentElement).backgroundColor"))
        assert page.evaluate(LOWEST_CONTRAST) >= 4.5
    assert len(backgrounds) == 2


def test_every_mark_takes_its_colour_from_the_theme(visit):
    page = visit(twenty_runs())
    paints = """marks => marks.map(mark => getComputedStyle(mark)[mark.matches("text, circle") ? "fill" : "stroke"])"""
    light = page.locator("svg :not(g, title)").evaluate_all(paints)
    page.emulate_media(color_scheme="dark")
    dark = page.locator("svg :not(g, title)").evaluate_all(paints)
    assert light and all(a != b for a, b in zip(light, dark, strict=True))


def test_paper_is_light_and_holds_every_column_and_the_list_of_pairs(visit):
    page = visit(twenty_runs(), width=695, color_scheme="dark")  # A4, less the margins.
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") <= 695
    assert page.evaluate("getComputedStyle(document.querySelector('figure')).backgroundColor") == "rgb(255, 255, 255)"
    assert page.locator("article").first.is_visible()


def test_on_a_phone_a_table_that_runs_off_the_screen_says_so(visit):
    page = visit(ladder(list("abc")), width=390)
    page.locator("#head_to_head .table.wide").wait_for()
    assert page.locator(".table:visible").evaluate_all(
        "all => all.every(frame => frame.matches('.wide') === frame.scrollWidth > frame.clientWidth + 1)"
    )
    winner = page.get_by_role("columnheader", name="Winner").bounding_box()
    assert winner["x"] + winner["width"] < 390
