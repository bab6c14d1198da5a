"""A template, checked and ready to label and render."""

from collections.abc import Callable
from typing import Any

from pairspec.core.text import listing, shorten
from pairspec.items.item import State
from pairspec.spec.model import SpecError, Template
from pairspec.spec.question import Question
from pairspec.spec.templates.expressions import EVALUATION_ERRORS, Compiler, Condition, Evaluate, Scope
from pairspec.spec.templates.values import Domain, domain_of, to_text

EXCLUDED = -1


class CompiledTemplate:
    """Usable only if `faults` is empty."""

    def __init__(self, template: Template, question: Question) -> None:
        self.faults: list[SpecError] = []
        self.golds = [self._attempt(question.key, rule.gold, "rules", at) for at, rule in enumerate(template.rules)]
        domains = {
            name: self._attempt(domain_of, values, section, name) or Domain(1, str, False, "")
            for section, entries in (("facts", template.facts), ("fill", template.fill))
            for name, values in entries.items()
        }
        for name in template.fill:
            if name in template.facts:
                self.faults.append(SpecError(f"'{name}' is both a fact and a fill value. Keep one.", "fill", name))

        self.rules, self.state = Compiler(domains), Compiler(domains)
        self._conditions = [
            self._condition(rule.when, template, "rules", at, "when") for at, rule in enumerate(template.rules)
        ]
        deciding = dict.fromkeys(self.rules.names)
        self._where = self._condition(template.where, template, "where")
        faults_so_far = len(self.faults)
        self._render = self._renderer(template.state, "state")
        shown, ruled = set(self.state.names), set(self.rules.names)
        if len(self.faults) == faults_so_far:
            for name in [name for name in deciding if name not in shown and name in template.facts]:
                message = f"the answer depends on '{name}', which the state never shows. Add {{{{ {name} }}}} to it."
                self.faults.append(SpecError(message, "facts", name))
        # A fact that no rule reads is as good as a fill value.
        self.facts = {name: domain for name, domain in domains.items() if name in ruled}
        self.fill = {name: domain for name, domain in domains.items() if name in shown and name not in ruled}

    def _attempt(self, step: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        try:
            return step(*arguments, **options)
        except SpecError as fault:
            self.faults.append(fault)
            return None

    def _condition(self, source: str | None, template: Template, *path: str | int) -> Condition:
        known = len(self.rules.names)
        condition: Condition = self._attempt(self.rules.condition, source or "true", *path)
        for name in dict.fromkeys(self.rules.names[known:]):
            if name not in template.facts:
                self.faults.append(
                    SpecError(f"a condition cannot use the fill value '{name}'. Move it to `facts`.", *path)
                )
        return condition

    def _renderer(self, part: Any, *path: str | int) -> Evaluate:
        self.state.steps += 1
        if isinstance(part, str):
            render: Evaluate = self._attempt(self.state.text, part, *path, typed=len(path) > 1)
            return render
        if isinstance(part, dict):
            self.state.characters += sum(map(len, part))
            fields = [(key, self._renderer(value, *path, key)) for key, value in part.items()]
            return lambda scope: {key: field(scope) for key, field in fields}
        if isinstance(part, list):
            entries = [self._renderer(value, *path, at) for at, value in enumerate(part)]
            return lambda scope: [entry(scope) for entry in entries]
        return lambda _scope: part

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
        """How many conditions stand between a scope and this rule; 0 where the rule decides."""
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
