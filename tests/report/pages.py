"""Made-up runs and hostile text for the tests of the HTML page."""

from dataclasses import replace
from random import Random

from bs4 import BeautifulSoup

from pairspec.items.answers import Answer
from pairspec.items.item import YES_NO, Item, Option
from tests.report.samples import make_pairs, make_run, report_of

MARKUP = "</script></style></svg><!--<script>document.title='run'</script><b id=\"made\">{{ 7*7 }} &amp; $x$ '"
NAMES = [MARKUP, "$\\frac{$", "_hidden", "分類モデル・大規模版", "مصنف", "W" * 90, "#000001", "a\x1b[31m\uffff\ud800"]


def parsed(report):
    return BeautifulSoup(report if isinstance(report, str) else report.render("html"), "html.parser")


def texts(parent, selector):
    return [found.get_text() for found in parent.select(selector)]


def rated_run(name, items, wrong=(), **answer):
    """Gives its answers at 0.9 where they are right, and at 0.6 where they are wrong."""
    run = make_run(name, items, wrong, **answer)
    for item in items:
        said = run.answers[item.id]
        top = 0.9 if said.key == item.gold else 0.6
        said.probs = {said.key: top, "escalate": 1 - top}
    return run


def ladder(names, pairs=60):
    """Each run is a little worse, cheaper and quicker than the last."""
    items = make_pairs(pairs)
    return report_of(
        items,
        *(
            rated_run(name, items, range(1, 4 * at + 2, 2), cost_usd=1e-3 / 1.5**at, latency_ms=900 - 40 * at)
            for at, name in enumerate(names)
        ),
    )


def priced(costs, wrong=(), pairs=10):
    """Runs of equal accuracy. Each takes as many milliseconds as a million of its tasks cost in dollars."""
    items = make_pairs(pairs)
    runs = (make_run(name, items, wrong, cost_usd=cost, latency_ms=cost * 1e6) for name, cost in costs.items())
    return report_of(items, *runs)


def twenty_runs():
    return ladder([*NAMES, *(f"made-up-{number}" for number in range(20 - len(NAMES)))])


def hostile():
    """Markup in every text that reaches the page."""
    options = (Option("refund", MARKUP), Option(MARKUP), Option("wait"), Option("escalate"))
    items = [
        replace(
            item,
            id=item.id + MARKUP,
            pair_id=item.pair_id + MARKUP,
            state=f"{MARKUP} {item.state} \x1b[2J\u202e",
            gold=item.gold.replace("deny", MARKUP),
        )
        for item in make_pairs(4, question=MARKUP, options=options, family=MARKUP, edit=MARKUP, extra={MARKUP: MARKUP})
    ]
    runs = [rated_run(name, items, {0, 3}, served=MARKUP, cost_usd=1e-5, latency_ms=9) for name in (MARKUP, "plain")]
    runs[0].prompt = {"system": MARKUP}
    report = report_of(items, *runs, by=[MARKUP])
    report.check({"accuracy": 0.99})
    return report


def unpaired_types():
    levels = tuple(map(Option, "123"))
    items = [
        Item(id=f"{kind}{at}", state=str(at), question="?", type=kind, options=options, gold=options[at % 2].key)
        for kind, options in (("noul", YES_NO), ("score", levels))
        for at in range(20)
    ]
    run = make_run("only", items)
    run.answers = {
        item.id: Answer(key=item.keys[0], probs=dict(zip(item.keys, (0.7, 0.3), strict=False))) for item in items
    }
    return report_of(items, run)


def everything(seed=0):
    """Every kind of item, and runs that err, refuse and stop half way."""
    random = Random(seed)
    items = [
        *make_pairs(12, family="returns", edit="date", difficulty="easy", extra={"rule": "window", "steps": 1}),
        *make_pairs(8, 12, family="billing", edit="negation", difficulty="hard", extra={"also_right": ["wait"]}),
        *make_pairs(4, 20, family="billing", gold="", edit="typo", extra={"expect": "same"}),
        *make_pairs(4, 24, family="billing", gold="deny", edit="case", extra={"expect": "same", "draft": True}),
        *make_pairs(3, 28, family="returns", extra={"found_against": "good"}),
        *make_pairs(3, 31, family="returns", pair_id=None),
    ]
    for item in make_pairs(3, 40, family="returns", group="one original"):
        items.append(replace(item, state="The original.") if item.id.endswith("a") else item)

    def answer(item, errs):
        if random.random() < 0.05:
            return Answer(random.choice(["refused", "unreadable"]))
        wrong = random.random() < errs * (3 if item.edit == "date" else 1)
        key, top = (
            random.choice(item.keys) if wrong else item.gold or "deny",
            random.randint(60 - 20 * wrong, 100) / 100,
        )
        return Answer(key=key, probs={each: top if each == key else (1 - top) / 3 for each in item.keys})

    runs = [
        replace(make_run(name, items), answers={item.id: answer(item, errs) for item in items[:asked]})
        for name, errs, asked in (("good", 0.1, None), ("good@careful", 0.3, None), ("half", 0.3, 21))
    ]
    return report_of(items, *runs, by=["steps"])


def mixed_failures():
    """`x` fails p0 to p2 and `y` fails p2 and p3; both pass p4. `y` was never asked half of p0.

    Only at p1 does a run repeat its answer.
    """
    items = make_pairs(2, family="returns", edit="date") + make_pairs(3, start=2, family="billing", edit="negation")
    x, y = rated_run("x", items, {0, 2, 3, 4}), make_run("y", items, {5})
    y.answers["p3a"] = y.answers["p3b"] = Answer("refused")
    del y.answers["p0b"]
    return report_of(items, x, y)
