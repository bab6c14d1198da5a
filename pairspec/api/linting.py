"""`lint`: everything that is wrong with a set of specs and items, in one pass."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pairspec.api.inputs import DEFAULT_STORE, listed
from pairspec.api.project import ItemSet, Project
from pairspec.core.errors import PairsError
from pairspec.core.files import PathName
from pairspec.core.text import count
from pairspec.items.answers import RunSet
from pairspec.items.item import Item
from pairspec.validators.doubts import JUDGE_VARIANTS, voters
from pairspec.validators.engine import Linter, Thresholds, merged
from pairspec.validators.findings import LintResult
from pairspec.validators.passages import corpus_files, read_passages
from pairspec.validators.registry import choose_rules
from pairspec.validators.sources import outdated_items, read_sources, versions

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
    encoding: str | None = None,
    watcher: "Watcher | None" = None,
    **limits: Any,
) -> LintResult:
    """The findings on specs and items; with no `paths`, on ./specs and ./items.

    `select` replaces the rules chosen in pairs.yaml, and `ignore` adds to the rules ignored there. `against` names
    training data that the items must not appear in. Labels are checked against `answers` files, or else the stored
    runs. `fix` first edits the files, to balance the positions of right answers and to tidy white space.

    `judge` names a model that labels every item twice, with the options in two orders. No other option calls a model.
    `limits` (`concurrency`, `rpm`, `max_cost`) apply to the judge's calls.
    """
    project = Project(store, config, encoding=encoding)
    settings = project.settings
    selected = listed(select)
    ignored = [*(name for name in settings.lint.ignore if name not in selected), *listed(ignore)]
    chosen = choose_rules(selected or settings.lint.select, ignored, settings.lint.rules)
    corpus = corpus_files(map(Path, listed(against)))
    sources = read_sources(map(Path, listed(paths)), encoding)
    result = LintResult(findings=[], items=0, pairs=0)
    result.notes += (str(warning) for source in sources for warning in source.warnings)
    for option, given, rules in (
        ("--against", corpus, {"not-held-out"}),
        ("--answers", listed(answers), {"doubtful-label"}),
        ("--judge", judge, JUDGE_RULES),
    ):
        if given and rules.isdisjoint(chosen):
            raise PairsError(f"{option} would check nothing without the rule {min(rules)}. Add it with --select.")
    if fix:
        from pairspec.authoring.fixes import fix_files

        sources = fix_files(sources, chosen, result)
    problems = [problem for source in sources for problem in source.problems]
    # A spec and its items file may differ, so each version is linted. Checks on the whole project run on the first.
    for number, items in enumerate(versions(sources)):
        linter = Linter(items, problems, chosen)
        suite = linter.suite
        if not number:
            suite.outdated = partial(outdated_items, sources)
        if corpus:
            suite.against = partial(read_passages, corpus, items, encoding)
        if settings.models and "model-limit" in chosen:
            from pairspec.runners.models import configured_limits

            suite.limits = configured_limits(settings)
        if "doubtful-label" in chosen and (listed(answers) or Path(store).exists()):
            from pairspec.api.gathering import gather

            run_set = gather(project, ItemSet(suite.sound_items, suite.sound_items, []), answers=answers)
            suite.runs = run_set.runs
            if listed(answers) and not number:
                result.notes += run_set.notes + _too_few_voters(suite.sound_items, run_set, chosen)
        if judge and suite.sound and not number:
            from pairspec.api.gathering import run_set_of

            asked = suite.sound_items
            with project.client(watcher, **limits) as client:
                run_set = run_set_of(client.ask(client.plans(judge, JUDGE_VARIANTS, asked), asked), client.notes())
            suite.judge = run_set.runs
            _account_for_judge(asked, run_set, result)
        if number:
            result.findings = merged(result.findings, linter.findings())
        else:
            result.findings, result.items, result.pairs = linter.findings(), len(items), len(suite.pairs)
    return result


def _too_few_voters(items: Sequence[Item], run_set: RunSet, chosen: Thresholds) -> list[str]:
    thresholds = chosen["doubtful-label"]
    strong = len(voters(items, run_set.runs, thresholds["min_accuracy"]))
    if strong >= thresholds["min_models"]:
        return []
    return [
        f"Labels were not checked: that takes {thresholds['min_models']:g} models with an accuracy of "
        f"{thresholds['min_accuracy']:.0%} or more, and the answers hold {strong}. Add --answers, or use --judge."
    ]


def _account_for_judge(items: Sequence[Item], run_set: RunSet, result: LintResult) -> None:
    result.notes += run_set.notes
    answers = [(id, run.variant, answer) for run in run_set.runs for id, answer in run.answers.items()]
    finished = {(id, variant) for id, variant, answer in answers if answer.status != "failed"}
    usable = {(id, variant) for id, variant, answer in answers if answer.key is not None}
    result.complete = len(finished) == len(items) * len(JUDGE_VARIANTS)
    if unjudged := sum(any((item.id, variant) not in usable for variant in JUDGE_VARIANTS) for item in items):
        result.notes.append(f"The judge did not label {count(unjudged, 'item')} in both orders.")
    if usable and not voters(items, run_set.runs):
        result.notes.append("The judge is a baseline or misses many items, so its findings say little about labels.")
