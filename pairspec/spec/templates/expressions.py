"""Compiles Jinja syntax into plain Python functions.

Jinja is used only as a parser. Its sandbox puts no limit on work, and its compiler would evaluate `9**9**9`. The
functions here allow no calls, powers or unbounded loops, so a template's cost is known before it runs.
"""

from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from functools import cache, partial
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from jinja2 import TemplateSyntaxError, nodes
from jinja2.parser import Parser
from jinja2.sandbox import SandboxedEnvironment

from pairspec.core.text import suggest
from pairspec.spec.model import SpecError
from pairspec.spec.templates.literals import ConditionCheck
from pairspec.spec.templates.operations import ARITHMETIC, CALCULATIONS, COMPARISONS, FILTERS, FOLDS, bounded, field
from pairspec.spec.templates.values import Domain, as_date, to_json, to_text

MAX_SOURCE = 100_000
MAX_DEPTH = 100
EVALUATION_ERRORS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)

T = TypeVar("T")
Scope = dict[str, Any]
Evaluate = Callable[[Scope], Any]

_TOO_LONG = f"the text is past the limit of {MAX_SOURCE:,} characters. Shorten it."
_JINJA = SandboxedEnvironment(keep_trailing_newline=True)
_CHAINS: dict[type, str] = {nodes.Add: "sum", nodes.Sub: "sum", nodes.Mul: "product", nodes.Div: "product"}
_REFUSALS: dict[type, str] = {
    nodes.Pow: "templates have no `**`, which keeps their work within a limit. Write the number out.",
    nodes.Call: "templates cannot call functions or methods. Use a filter, such as `| upper` or `| date('%d %B')`.",
}


class Boundary(NamedTuple):
    """One comparison in a rule. `read` gives the side that a scope is on. Answers change only where a side does."""

    names: frozenset[str]
    read: Evaluate
    steps: int


class RuleCondition(NamedTuple):
    holds: Evaluate
    distance: Callable[[Scope, bool], int]
    """How many of its parts must change for the condition to have the given truth value. This guides the search."""


def parse_expression(source: str) -> nodes.Expr:
    parser = Parser(_JINJA, source.strip().removeprefix("{{").removesuffix("}}"), state="variable")
    node = parser.parse_expression()
    if not parser.stream.eos:
        raise ValueError(f"unexpected '{parser.stream.current.value}'. Compare with `==`, join with `and`.")
    return node


def parse_text(source: str) -> list[nodes.Node]:
    if len(source) > MAX_SOURCE:
        raise ValueError(_TOO_LONG)
    return _JINJA.parse(source).body


class Compiler:
    """Compiles expressions over a set of names, and totals the worst-case cost of evaluating each of them once."""

    def __init__(self, domains: Mapping[str, Domain]) -> None:
        self.names: list[str] = []
        self.levels: list[int] = []
        """For each of `names`, how many calculations its value then goes through."""
        self.boundaries: list[Boundary] = []
        self.warnings: list[SpecError] = []
        """Expressions that are valid but probably do not mean what their author intended."""
        self.steps = 0
        self.characters = 0
        self._domains = domains
        self._check = cache(lambda name: ConditionCheck(name, domains[name]))
        self._depth = self._level = self._start = 0
        self._in_and = self._in_rule = False
        self._chain: str | None = None
        self._path: tuple[str | int, ...] = ()
        self._folded: list[Evaluate] = []
        self._parts: dict[int, Evaluate] = {}

    def condition(self, source: str, *path: str | int) -> RuleCondition:
        def compile_condition() -> RuleCondition:
            node, self._in_rule = parse_expression(source), True
            return RuleCondition(self._truth(node), partial(self._distance, node))

        return self._guarded(compile_condition, source, path)

    def text(self, source: str, *path: str | int, typed: bool = False) -> Evaluate:
        """With `typed`, a source that is one `{{ ... }}` gives that value as JSON, so a number stays a number."""

        def compile_text() -> Evaluate:
            body = parse_text(source)
            match body:
                case [nodes.Output(nodes=[only])] if typed and not isinstance(only, nodes.TemplateData):
                    value = self._compile(only)
                    return lambda scope: to_json(value(scope))
            return self._joined(body)

        return self._guarded(compile_text, source, path)

    def _guarded(self, build: Callable[[], T], source: str, path: tuple[str | int, ...]) -> T:
        if len(source) > MAX_SOURCE:
            raise SpecError(_TOO_LONG, *path)
        self._depth, self._level, self._start, self._path = 0, 0, len(self.names), path
        try:
            return build()
        except TemplateSyntaxError as error:
            remedy = "Correct it, or put literal braces inside {% raw %}...{% endraw %}."
            raise SpecError(f"not a valid template: {str(error.message).rstrip('.')}. {remedy}", *path) from None
        except RecursionError:
            raise SpecError(f"nested deeper than the limit of {MAX_DEPTH} levels. Simplify it.", *path) from None
        except ValueError as error:
            raise SpecError(str(error) if str(error).endswith((".", "?")) else f"{error}. Correct it.", *path) from None

    def _compile(self, node: nodes.Node) -> Evaluate:
        self.steps += 1
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise RecursionError
        before = self._level, self._in_and, self._chain
        # `_level` counts calculations. A sum, a product or a chain of `and` counts as one, however long it is.
        chain, joins = _CHAINS.get(type(node)), isinstance(node, nodes.And)
        self._level += chain != self._chain if chain else _calculates(node) or (joins and not self._in_and)
        self._in_and, self._chain = self._in_and or joins, chain
        compiled = self._statement(node) if isinstance(node, nodes.Stmt) else self._expression(node)
        self._level, self._in_and, self._chain = before
        self._depth -= 1
        return compiled

    def _name_of(self, node: nodes.Node) -> str | None:
        """The fact or fill value that the node stands for, if it is one."""
        return node.name if isinstance(node, nodes.Name) and node.name in self._domains else None

    def _definition(self, node: nodes.Node) -> nodes.Node:
        return node

    def _read(self, name: str) -> Evaluate:
        self.names.append(name)
        self.levels.append(self._level)
        self._count(self._domains[name].width)
        self.steps += self._domains[name].steps
        return itemgetter(name)

    def _statement(self, node: nodes.Node) -> Evaluate:
        if isinstance(node, nodes.Output):
            return self._joined(node.nodes)
        if not isinstance(node, nodes.If):
            raise _refusal(node)
        branches = [(self._truth(branch.test), self._joined(branch.body)) for branch in (node, *node.elif_)]
        otherwise = self._joined(node.else_)

        def choose(scope: Scope) -> Any:
            for test, body in branches:
                if test(scope):
                    return body(scope)
            return otherwise(scope)

        return choose

    def _expression(self, node: nodes.Node) -> Evaluate:
        match node:
            case nodes.TemplateData(data=value):
                return self._constant(value)
            case nodes.Const(value=value):
                return self._constant(_literal(value))
            case nodes.Name(name=name):
                if name not in self._domains:
                    raise ValueError(f"'{name}' is not a fact or fill value. {suggest(name, self._domains)}")
                return self._read(name)
            case nodes.List(items=entries) | nodes.Tuple(items=entries):
                before = self.characters
                parts = list(map(self._compile, entries))
                # Printing a list escapes its text, and does so again at each level of nesting.
                self._count(2 * (self.characters - before + 2))
                return lambda scope: [part(scope) for part in parts]
            case nodes.Concat(nodes=entries):
                return self._joined(entries)
            case nodes.Getattr(node=inner, attr=name):
                whole = self._compile(inner)
                return lambda scope: field(whole(scope), name)
            case nodes.Getitem(node=inner, arg=index):
                whole, key = self._compile(inner), self._compile(index)
                return lambda scope: field(whole(scope), key(scope))
            case nodes.And() | nodes.Or():
                left, right = self._truth(node.left), self._truth(node.right)
                if isinstance(node, nodes.And):
                    return lambda scope: left(scope) and right(scope)
                return lambda scope: left(scope) or right(scope)
            case nodes.Not(node=inner):
                holds = self._truth(inner)
                return lambda scope: not holds(scope)
            case nodes.Neg(node=inner):
                number = self._compile(inner)
                return lambda scope: -number(scope)
            case nodes.BinExpr(operator=symbol) if symbol in ARITHMETIC:
                operation, left, right = ARITHMETIC[symbol], self._compile(node.left), self._compile(node.right)
                return lambda scope: operation(left(scope), right(scope))
            case nodes.CondExpr():
                self._level += self._in_rule  # Not a calculation in a state, where it only chooses a wording.
                test = self._truth(node.test)
                self._level -= self._in_rule
                then = self._compile(node.expr1)
                otherwise = self._compile(node.expr2) if node.expr2 else self._constant("")
                return lambda scope: then(scope) if test(scope) else otherwise(scope)
            case nodes.Compare():
                return self._comparison(node)
            case nodes.Filter():
                return self._filter(node)
        raise _refusal(node)

    def _count(self, characters: int) -> None:
        self.characters += characters
        self.steps += characters * self._depth // 200  # Each enclosing operation may copy the text.

    def _constant(self, value: Any) -> Evaluate:
        self._count(len(to_text(value).encode()))  # Encoding also refuses an escape such as "\ud800".
        return lambda _scope: value

    def _joined(self, entries: list[Any]) -> Evaluate:
        parts = list(map(self._compile, entries))
        fixed = [entry.data if isinstance(entry, nodes.TemplateData) else "" for entry in entries]
        gaps = [(at, part) for at, part in enumerate(parts) if not fixed[at]]

        def join(scope: Scope) -> str:
            texts = fixed.copy()
            for at, part in gaps:
                value = part(scope)
                texts[at] = value if type(value) is str else to_text(value)
            return "".join(texts)

        return parts[0] if len(parts) == 1 and isinstance(entries[0], nodes.Stmt | nodes.TemplateData) else join

    def _filter(self, node: nodes.Filter) -> Evaluate:
        if node.name in CALCULATIONS and node.node and not (node.kwargs or node.dyn_args or node.dyn_kwargs):
            calculate, given = CALCULATIONS[node.name], list(map(self._compile, (node.node, *node.args)))
            self.steps += 30
            self._count(40)
            return lambda scope: calculate(*[argument(scope) for argument in given])
        if node.name in ("where", *FOLDS) and (node.name not in FILTERS or node.args):
            raise ValueError(f"`{node.name}(...)` takes a list that is declared with `records`")
        if node.name in CALCULATIONS:
            raise ValueError(f"`{node.name}` takes its arguments without names")
        if node.name not in FILTERS:
            raise ValueError(
                f"there is no filter '{node.name}'. {suggest(node.name, [*FILTERS, *CALCULATIONS, *FOLDS])}"
            )
        arguments = [argument.value for argument in node.args if isinstance(argument, nodes.Const)]
        if node.node is None or len(arguments) < len(node.args) or node.kwargs or node.dyn_args or node.dyn_kwargs:
            raise ValueError(f"`{node.name}` takes only literal arguments, without names")
        before = self.characters
        apply, value = FILTERS[node.name], self._compile(node.node)
        written = sum(len(str(argument).encode()) for argument in arguments)
        self.steps += 5 + written
        # A separator is repeated for each entry, and a date code of two characters gives up to nine.
        self._count(written * ((self.characters - before) // 3 if node.name == "join" else 5))
        if node.name == "abs":
            self._folded.append(value)
        return lambda scope: apply(value(scope), *arguments)

    def _comparison(self, node: nodes.Compare) -> Evaluate:
        names, steps, folded = len(self.names), self.steps, len(self._folded)
        operands = [self._compile(node.expr), *(self._compile(link.expr) for link in node.ops)]
        for side, literal in _equated(node):
            if (name := self._name_of(side)) and (warning := self._check(name).equals(literal)):
                self.warnings.append(SpecError(warning, *self._path))
        links = [(COMPARISONS[link.op], operands[at], operands[at + 1]) for at, link in enumerate(node.ops)]
        if len(links) > 1:  # The middle of a chain is evaluated twice.
            self.steps += self.steps - steps
        # Under `abs`, a comparison can flip and flip back around zero, so a change of sign is a boundary too.
        signed = self._folded[folded:]

        def sides(scope: Scope) -> list[Any]:
            found = [_side(left(scope), right(scope)) for _, left, right in links]
            return found + [value(scope) < 0 for value in signed]

        self.boundaries.append(Boundary(frozenset(self.names[names:]), sides, (self.steps - steps) * (1 + len(signed))))
        if len(links) > 1:
            return lambda scope: all(holds(left(scope), right(scope)) for holds, left, right in links)
        holds, left, right = links[0]
        if isinstance(limit := node.ops[0].expr, nodes.Const):  # The usual case, made one call shorter.
            literal = _literal(limit.value)
            return lambda scope: holds(left(scope), literal)
        return lambda scope: holds(left(scope), right(scope))

    def _truth(self, node: nodes.Node) -> Evaluate:
        names, steps = len(self.names), self.steps
        value = self._parts[id(node)] = self._compile(node)
        if (name := self._name_of(node)) and (warning := self._check(name).alone()):
            self.warnings.append(SpecError(warning, *self._path))
        if not isinstance(node, nodes.And | nodes.Or | nodes.Not | nodes.Compare):
            self.boundaries.append(
                Boundary(frozenset(self.names[names:]), lambda at: bool(value(at)), self.steps - steps)
            )
        return value

    def _distance(self, node: nodes.Node, scope: Scope, wanted: bool) -> int:
        if isinstance(defined := self._definition(node), nodes.Not | nodes.And | nodes.Or):
            node = defined
        if isinstance(node, nodes.Not):
            return self._distance(node.node, scope, not wanted)
        if isinstance(node, nodes.And | nodes.Or):
            both = self._distance(node.left, scope, wanted), self._distance(node.right, scope, wanted)
            return sum(both) if isinstance(node, nodes.And) == wanted else min(both)
        try:
            return int(bool(self._parts[id(node)](scope)) != wanted)
        except EVALUATION_ERRORS:
            return 1


def _calculates(node: nodes.Node) -> bool:
    if isinstance(node, nodes.Filter):
        return node.name in FOLDS or node.name in CALCULATIONS
    return isinstance(node, nodes.BinExpr) and node.operator in ARITHMETIC


def _equated(node: nodes.Compare) -> Iterator[tuple[nodes.Node, Any]]:
    """Each operand that is tested for being equal to a literal, with the literal."""
    for left, link in zip([node.expr, *(link.expr for link in node.ops)], node.ops, strict=False):
        sides: list[tuple[Any, Any]] = [(left, link.expr), (link.expr, left)] if link.op in ("eq", "ne") else []
        if link.op in ("in", "notin") and isinstance(link.expr, nodes.List | nodes.Tuple):
            sides = [(left, entry) for entry in link.expr.items]
        for side, literal in sides:
            if isinstance(literal, nodes.Const):
                yield side, _literal(literal.value)


def _literal(value: Any) -> Any:
    if isinstance(value, str):
        return as_date(value) or value
    return value and bounded(Decimal(repr(value)) if type(value) is float else value)


def _side(left: Any, right: Any) -> Any:
    if isinstance(right, list):
        return [_side(left, entry) for entry in right]
    try:
        return (left > right) - (left < right)
    except TypeError:
        return left == right


def _refusal(node: nodes.Node) -> ValueError:
    remedy = "Use values, comparisons, arithmetic, filters and `if`."
    return ValueError(_REFUSALS.get(type(node), f"Jinja's '{type(node).__name__.lower()}' is not offered. {remedy}"))
