"""`lint`: everything that is wrong with a set of specs and items, in one pass."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pairspec.api.inputs import DEFAULT_STORE, PathName, listed
from pairspec.config import load_config
from pairspec.items.answers import Evidence
from pairspec.items.errors import PairsError
from pairspec.items.item import Item
from pairspec.items.text import count
from pairspec.validators.doubts import JUDGE_VARIANTS, witnesses
from pairspec.validators.engine import Linter, Thresholds, merged
from pairspec.validators.findings import LintResult
from pairspec.validators.passages import corpus_files, read_passages
from pairspec.validators.registry import choose_rules
from pairspec.validators.sources import outdated, read_sources, versions

if TYPE_CHECKING:
    from pairspec.runners.watcher import Watcher

JUDGE_RULES = {"judge-disagrees", "judge-unsure"}


def lint(
    paths: PathName | Iterable[PathName] = (),
    *,
    select: str | Iterable[str] = (),
    ignore: str | Iterable[str] = (),
    against: PathName | Iterable[PathName] = (),
    answers: PathName | Iterable[PathName] = (),
    judge: str | None = None,
    fix: bool = False,
    store: PathName = DEFAULT_STORE,
    config: PathName | None = None,
    watcher: "Watcher | None" = None,
    **limits: Any,
) -> LintResult:
    """The findings on specs and items; with no `paths`, on ./specs and ./items.

    `select` replaces the rules chosen in pairs.yaml, and `ignore` adds to those left out. `against` names training
    data that the items must not appear in. Labels are checked against `answers` files, or else the stored runs.
    `judge` names a model that labels every item twice; it alone makes calls, within `limits` (`concurrency`, `rpm`,
    `max_cost`). `fix` first rebalances positions and tidies white space in the files.
    """
    settings = load_config(config)
    selected = listed(select)
    ignored = [*(name for name in settings.lint.ignore if name not in selected), *listed(ignore)]
    chosen = choose_rules(selected or settings.lint.select, ignored, settings.lint.rules)
    corpus = corpus_files(map(Path, listed(against)))
    sources = read_sources(map(Path, listed(paths)))
    result = LintResult(findings=[], items=0, pairs=0)
    result.notes += (str(warning) for source in sources for warning in source.warnings)
    result.notes += outdated(sources)
    for option, given, rules in (
        ("--against", corpus, {"not-held-out"}),
        ("--answers", listed(answers), {"doubtful-label"}),
        ("--judge", judge, JUDGE_RULES),
    ):
        if given and rules.isdisjoint(chosen):
            raise PairsError(f"{option} would check nothing without the rule {min(rules)}. Add it with --select.")
    if fix:
        from pairspec.validators.fixes import fix_files

        sources = fix_files(sources, chosen, result)
    problems = [problem for source in sources for problem in source.problems]
    for number, items in enumerate(versions(sources)):
        linter = Linter(items, problems, chosen)
        suite = linter.suite
        if corpus:
            suite.against = partial(read_passages, corpus, items)
        if settings.models and "model-limit" in chosen:
            from pairspec.runners.models import configured_limits

            suite.limits = configured_limits(settings)
        if "doubtful-label" in chosen and (listed(answers) or Path(store).exists()):
            from pairspec.api.evidence import gather

            evidence = gather(suite.sound_items, answers=answers, store=store, config=config)
            suite.runs = evidence.runs
            if listed(answers) and not number:
                result.notes += evidence.notes + _too_few_witnesses(suite.sound_items, evidence, chosen)
        if judge and suite.sound and not number:
            from pairspec.api.asking import ask

            asked = suite.sound_items
            evidence = ask(asked, judge, variants=JUDGE_VARIANTS, store=store, config=config, watcher=watcher, **limits)
            suite.judge = evidence.runs
            _account_for_judge(asked, evidence, result)
        if number:
            result.findings = merged(result.findings, linter.findings())
        else:
            result.findings, result.items, result.pairs = linter.findings(), len(items), len(suite.pairs)
    return result


def _too_few_witnesses(items: Sequence[Item], evidence: Evidence, chosen: Thresholds) -> list[str]:
    thresholds = chosen["doubtful-label"]
    strong = len(witnesses(items, evidence.runs, thresholds["min_accuracy"]))
    if strong >= thresholds["min_models"]:
        return []
    return [
        f"Labels were not checked: that takes {thresholds['min_models']:g} models with an accuracy of "
        f"{thresholds['min_accuracy']:.0%} or more, and the answers hold {strong}. Add --answers, or use --judge."
    ]


def _account_for_judge(items: Sequence[Item], evidence: Evidence, result: LintResult) -> None:
    result.notes += evidence.notes
    answers = [(id, run.variant, answer) for run in evidence.runs for id, answer in run.answers.items()]
    finished = {(id, variant) for id, variant, answer in answers if answer.status != "failed"}
    usable = {(id, variant) for id, variant, answer in answers if answer.key is not None}
    result.complete = len(finished) == len(items) * len(JUDGE_VARIANTS)
    if unjudged := sum(any((item.id, variant) not in usable for variant in JUDGE_VARIANTS) for item in items):
        result.notes.append(f"The judge did not label {count(unjudged, 'item')} in both orders.")
    if usable and not witnesses(items, evidence.runs):
        result.notes.append("The judge is a baseline or misses many items, so its findings say little about labels.")
