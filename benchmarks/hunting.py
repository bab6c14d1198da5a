"""How often `hunt` names a planted weak spot, and how often it names one that is not there; and the speed of `perturb`.

Run it with `python -m benchmarks.hunting`. The model is a function that fails in a region drawn at random, and on 2%
of all other inputs. A region is named if the rule and the region share 80% of the inputs that either covers.
"""

from hashlib import blake2b
from pathlib import Path
from random import Random
from time import process_time

import click
import numpy as np

import pairspec
from pairspec.analysis.regions import inside
from pairspec.authoring.hunt.asking import Asker
from pairspec.authoring.hunt.space import Space
from pairspec.authoring.hunt.templates import TemplateSearch
from pairspec.items.answers import Answer
from pairspec.spec.reader import read_templates

FACTS = {
    "plan": ["free", "basic", "pro", "team"],
    "currency": ["USD", "EUR", "GBP", "JPY", "CHF"],
    "channel": ["web", "app", "phone"],
    "country": ["us", "de", "fr", "jp", "br", "in"],
    "member": [True, False],
    "amount": range(1, 2001),
    "days": range(91),
    "quantity": range(1, 21),
}
SPEC = {
    "family": "claims",
    "question": "Is the claim paid?",
    "type": "noul",
    "templates": [
        {
            "name": "claim",
            "state": {name: f"{{{{ {name} }}}}" for name in FACTS},
            "facts": {
                name: {"range": [values[0], values[-1]]} if isinstance(values, range) else values
                for name, values in FACTS.items()
            },
            "rules": [{"when": "days > 30 and not member", "gold": "no"}, {"gold": "yes"}],
        }
    ],
}
STRAY, OVERLAP = 0.02, 0.8


def plant(random: Random) -> dict:
    """The values that fail, for two or three facts. Together they cover from 0.5% to 2% of inputs."""
    while True:
        region = {}
        for name in random.sample(list(FACTS), random.choice((2, 3))):
            values = FACTS[name]
            if isinstance(values, range):
                cut = random.randrange(1, len(values))
                region[name] = random.choice((values[:cut], values[cut:]))
            else:
                region[name] = [random.choice(values)]
        if 0.005 <= np.prod([len(values) / len(FACTS[name]) for name, values in region.items()]) <= 0.02:
            return region


def is_wrong(state: dict, regions: list[dict], rate: float, seed: int, stray: float = STRAY) -> bool:
    """The same for an input every time, so asking again tells nothing."""
    chance = int.from_bytes(blake2b(f"{seed} {state}".encode(), digest_size=4).digest()) / 2**32
    planted = any(all(state[name] in values for name, values in region.items()) for region in regions)
    return chance < (rate if planted else stray)


def trial(seed: int, planted: int, rate: float, calls: int = 1000, stray: float = STRAY) -> tuple[int, int]:
    """How many planted regions were named, and how many rules lie mostly outside them all."""
    random = Random(seed)
    regions = [plant(random) for _ in range(planted)]

    def ask(items):
        flipped = {"yes": "no", "no": "yes"}
        return [
            Answer(key=flipped[item.gold] if is_wrong(item.state, regions, rate, seed, stray) else item.gold)
            for item in items
        ]

    space = Space("claims", *read_templates(SPEC, "", [])[0])
    search = TemplateSearch(space, Asker(ask, calls), seed, lambda spot: None)
    search.run()
    if not search.confirmed:
        return 0, 0
    generator = np.random.default_rng(seed)
    points = np.column_stack([generator.integers(size, size=100_000) for size, _ in space.axes])
    values = {
        name: np.array([domain.at(at) for at in range(domain.size)])[points[:, axis]]
        for axis, (name, domain) in enumerate(space.domains.items())
    }
    points[:, -1] = ~((values["days"] > 30) & ~values["member"])
    truths = [np.all([np.isin(values[name], list(kept)) for name, kept in one.items()], axis=0) for one in regions]
    rules = [inside(spot.region, points) for spot in search.confirmed]
    named = sum(any((rule & truth).sum() >= OVERLAP * (rule | truth).sum() for rule in rules) for truth in truths)
    anywhere = np.any([np.zeros(len(points), bool), *truths], axis=0)
    return named, sum(anywhere[rule].mean() < 0.5 for rule in rules)


def edits_a_second() -> tuple[float, float]:
    """In CPU time, on the bundled suite: the first call, which loads the dictionary, and the second."""
    items, rates = pairspec.load(Path(__file__).parents[1] / "items"), []
    for _ in range(2):
        start = process_time()
        pairs = len(pairspec.perturb(items, per_input=12).items) // 2
        rates.append(pairs / (process_time() - start))
    return rates[0], rates[1]


@click.command()
@click.option("--trials", default=300, show_default=True)
@click.option("--seed", default=10_000, show_default=True, help="That of the first trial.")
def main(trials: int, seed: int) -> None:
    print("perturb: {:,.0f} edits a second at first, then {:,.0f}".format(*edits_a_second()))
    for planted, rate in ((1, 1.0), (1, 0.7), (0, 1.0), (2, 1.0)):
        named, false = np.array([trial(seed + number, planted, rate) for number in range(trials)]).T
        found = f"named {named.sum() / (planted * trials):.1%} of regions; " if planted else ""
        print(f"{planted} planted, failing {rate:.0%}: {found}a false rule in {np.mean(false > 0):.1%} of trials")


if __name__ == "__main__":
    main()
