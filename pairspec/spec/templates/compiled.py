"""A template, checked and ready to label and render."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pairspec.core.text import listing, shorten, suggest
from pairspec.items.item import Option, State
from pairspec.spec.model import SpecError, Template
from pairspec.spec.question import SpecQuestion
from pairspec.spec.templates.expansion import Expander, ExpansionBudget
from pairspec.spec.templates.explanation import MOST_VALUES, Reason
from pairspec.spec.templates.expressions import EVALUATION_ERRORS, Evaluate, RuleCondition, Scope
from pairspec.spec.templates.values import to_text
from pairspec.spec.templates.variables import Variables

EXCLUDED = -1

_ENTRIES = re.compile(r"\{%\s*(for|if)\s.*%\}", re.DOTALL)
_PLACEHOLDER = re.compile(r"\{\{[^{}]{1,100}\}\}")


class CompiledTemplate:
    """A template is usable only if `faults` is empty.

    To label or render an input, pass a scope with one value for each name in `facts` and `fill`. The halves of a pair
    may differ only in a name whose domain is `editable`.
    """

    def __init__(self, template: Template, question: SpecQuestion, allowance: ExpansionBudget) -> None:
        self.faults: list[SpecError] = []
        self.warnings: list[SpecError] = []
        self.golds = [self._attempt(question.key, rule.gold, "rules", at) for at, rule in enumerate(template.rules)]
        self._variables = variables = Variables(template, self.faults)
        self.rules, self.state, self.policy, derived = (Expander(variables, allowance) for _ in range(4))
        if not variables.named:
            return
        known = len(self.faults)
        for name in template.derived:
            if len(self.faults) == known:  # Stop at the first fault, which would repeat wherever the value is used.
                self._attempt(derived.check_derived, name)
        if len(self.faults) > known:
            return

        self.reasons: list[Reason] = []
        self.explaining_steps = 0
        self._conditions = [self._rule(template, at) for at in range(len(template.rules))]
        deciding = dict.fromkeys(self.rules.names)
        self._where = self._condition(template.where, "where")
        known = len(self.faults)
        self._render = self._renderer(template.state, "state")
        self._question, self._ask = question, self._asker(template, question)
        if len(self.faults) == known:
            self._check_shown(deciding)
        shown, ruled = {*self.state.names, *self.policy.names}, set(self.rules.names)
        # A fact that no rule reads is treated as a fill value.
        self.facts = {name: domain for name, domain in variables.domains.items() if name in ruled}
        self.fill = {name: domain for name, domain in variables.domains.items() if name in shown and name not in ruled}
        self.labels = {name: variables.declared[name].label for name in (*self.facts, *self.fill)}
        self.distractors = self._distractors(template)
        self.on_edge = 1.0 if template.on_edge is None else template.on_edge
        self.spread = template.on_edge is not None or any(domain.margin for domain in self.facts.values())
        self._plain = {name for name, level in zip(self.state.names, self.state.levels, strict=True) if not level}
        self.warnings += [*self.rules.warnings, *self.state.warnings, *self.policy.warnings]
        self.warnings = list({(str(warning), warning.path): warning for warning in self.warnings}.values())

    def _attempt(self, step: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        try:
            return step(*arguments, **options)
        except SpecError as fault:
            if not any((str(fault), fault.path) == (str(one), one.path) for one in self.faults[-50:]):
                self.faults.append(fault)  # A loop meets the same fault once for each record.
            return None

    def _section(self, name: str) -> str:
        return self._variables.declared[name].path[0]

    def _rule(self, template: Template, at: int) -> RuleCondition:
        rule, compiler = template.rules[at], self.rules
        names, named = len(compiler.names), len(compiler.named)
        condition = self._condition(rule.when, "rules", at, "when")
        calculations: dict[str, int] = {}
        for name, level in zip(compiler.names[names:], compiler.levels[names:], strict=True):
            calculations[name] = max(level, calculations.get(name, 0))
        values = list({entry[0]: entry for entry in compiler.named[named:]}.values())[-MOST_VALUES:]
        self.explaining_steps = max(self.explaining_steps, sum(steps for _, _, steps in values))
        self.reasons.append(
            Reason(
                f"{template.name}/{rule.name or at + 1}",
                f"Rule '{rule.name}'" if rule.name else f"Rule {at + 1}",
                shorten(rule.when or "", 200),
                [(shorten(name, 60), value) for name, value, _ in values],
                calculations,
            )
        )
        return condition

    def _condition(self, source: str | None, *path: str | int) -> RuleCondition:
        known = len(self.rules.names)
        condition: RuleCondition = self._attempt(self.rules.condition, source or "true", *path)
        fills = (self._variables.declared[name] for name in self.rules.names[known:] if self._section(name) == "fill")
        for name in dict.fromkeys(fill.path[1] for fill in fills):
            self.faults.append(SpecError(f"a condition cannot use the fill value '{name}'. Move it to `facts`.", *path))
        return condition

    def _check_shown(self, deciding: dict[str, None]) -> None:
        """Every name that the rules read must appear in the state or the question, or the model could not answer."""
        always = {name for at, name in enumerate(self.state.names) if at not in self.state.sometimes}
        always.update(self.policy.names)
        hidden = {self._variables.declared[name].path: name for name in deciding if name not in always}
        for path, name in hidden.items():
            label = self._variables.declared[name].label
            if name in self.state.names:
                message = f"the answer depends on '{label}', which some phrasings leave out. Put it in each."
            elif path[0] == "limits":
                message = (
                    f"the answer depends on '{label}', which the question never shows. Add {{{{ {label} }}}} to it."
                )
            else:
                message = f"the answer depends on '{label}', which the state never shows. Add {{{{ {label} }}}} to it."
            if path[0] != "fill":
                self.faults.append(SpecError(message, *path))

    def _distractors(self, template: Template) -> dict[str, list[str]]:
        """The names that an `expect: same` pair may change, by label."""
        found: dict[str, list[str]] = {}
        for name, domain in (self.facts | self.fill).items():
            if domain.editable and domain.size > 1:
                found.setdefault(self.labels[name], []).append(name)
        for at, label in enumerate(template.distractors):
            if label not in found and not self.faults:
                message = f"'{label}' is not a fact or fill value that an edit can change. {suggest(label, found)}"
                self.faults.append(SpecError(message, "distractors", at))
        return {label: names for label, names in found.items() if label in (template.distractors or found)}

    def _asker(self, template: Template, question: SpecQuestion) -> Callable[[Scope], SpecQuestion] | None:
        """A function that fills the limits into the question and options. None if the template has no `limits`."""
        sources = [question.text, *(option.description for option in question.options)]
        if not template.limits:
            if found := next(filter(None, map(_PLACEHOLDER.search, sources)), None):
                message = f"{found[0]} reaches the model as it stands. To fill it in, declare it under `limits`."
                self.warnings.append(SpecError(message, "question"))
            return None
        text, *descriptions = (
            self._attempt(self.policy.text, source, "options" if at else "question")
            for at, source in enumerate(sources)
        )
        for name in dict.fromkeys(self.policy.names):
            if self._section(name) != "limits":
                message = (
                    f"the question and options cannot use '{name}', as both halves share them. Move it to `limits`."
                )
                self.faults.append(SpecError(message, "question"))
        keys = [option.key for option in question.options]

        def ask(scope: Scope) -> SpecQuestion:
            options = tuple(Option(key, about(scope)) for key, about in zip(keys, descriptions, strict=True))
            return replace(question, text=text(scope), options=options)

        return ask

    def _renderer(self, part: Any, *path: str | int) -> Evaluate:
        self.state.steps += 1
        if isinstance(part, str):
            render: Evaluate = self._attempt(self.state.text, part, *path, typed=len(path) > 1)
            return render
        if isinstance(part, dict):
            self.state.count_part(len(part))
            self.state.characters += sum(map(len, part))
            fields = [(key, self._renderer(value, *path, key)) for key, value in part.items()]
            return lambda scope: {key: field(scope) for key, field in fields}
        if isinstance(part, list):
            self.state.count_part(len(part))
            runs = [self._entries(value, *path, at) for at, value in enumerate(part)]
            return lambda scope: [entry for run in runs for entry in run(scope)]
        return lambda _scope: part

    def _entries(self, part: Any, *path: str | int) -> Evaluate:
        """Compiles one entry of a JSON list. With a `{% for %}` or `{% if %}` key, it may give none or several."""
        if isinstance(part, dict) and len(part) == 1 and _ENTRIES.fullmatch(header := next(iter(part))):
            entries: Evaluate = self._attempt(
                self.state.entries, header, lambda: self._renderer(part[header], *path, header), *path
            )
            return entries
        entry = self._renderer(part, *path)
        return lambda scope: (entry(scope),)

    def question_for(self, scope: Scope) -> SpecQuestion:
        """The question and options, with the scope's limits filled in."""
        try:
            return self._ask(scope) if self._ask else self._question
        except EVALUATION_ERRORS as error:
            raise _failure(error, scope, "question") from None

    def steps_for(self, rule: int, fact: str) -> int:
        """The pair's `steps`: one for the test, one for each calculation, and one if the fact is only implied."""
        return 1 + self.reasons[rule].calculations.get(fact, 0) + (fact not in self._plain)

    def rule_for(self, scope: Scope) -> int:
        """The index of the first rule that matches, or EXCLUDED."""
        at = EXCLUDED
        try:
            if not self._where.holds(scope):
                return EXCLUDED
            for at, condition in enumerate(self._conditions):
                if condition.holds(scope):
                    return at
        except EVALUATION_ERRORS as error:
            raise _failure(error, scope, *(("where",) if at == EXCLUDED else ("rules", at, "when"))) from None
        raise SpecError(f"no rule matches {spelt_out(scope)}. End with a rule that has no `when`.", "rules")

    def distance(self, scope: Scope, rule: int) -> int:
        """How many conditions must change for this rule to give the answer. It is 0 if the rule already does."""
        earlier = sum(condition.distance(scope, False) for condition in self._conditions[:rule])
        return earlier + self._where.distance(scope, True) + self._conditions[rule].distance(scope, True)

    def render(self, scope: Scope) -> State:
        try:
            state: State = self._render(scope)
        except EVALUATION_ERRORS as error:
            raise _failure(error, scope, "state") from None
        if isinstance(state, str) and not state.strip():
            raise SpecError(f"the state is empty with {spelt_out(scope)}. Add some fixed text.", "state")
        return state


def spelt_out(scope: Scope) -> str:
    return listing(f"{name} = {shorten(to_text(value), 30)}" for name, value in scope.items()) or "any facts"


def _failure(error: Exception, scope: Scope, *path: str | int) -> SpecError:
    reason = "a value is out of range" if isinstance(error, ArithmeticError) else shorten(str(error), 120)
    return SpecError(
        f"cannot be worked out with {spelt_out(scope)}: {reason}. Correct the expression or the values.", *path
    )
