"""Inlines derived values, phrasings and lists of records wherever a template uses them.

A loop is unrolled into one copy of its body for each record that the list can have. The cost of a template is therefore
known before it runs, and a comparison on one record is found like any other edge.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

from jinja2 import nodes

from pairspec.core.text import shorten, suggest
from pairspec.spec.model import SpecError
from pairspec.spec.templates.expressions import Compiler, Evaluate, Scope, parse_expression, parse_text
from pairspec.spec.templates.operations import FOLDS
from pairspec.spec.templates.variables import POSITION, Variables

MAX_EXPANDED = 300_000
_LOOP = "loop "  # The space makes it a name that no template can write.
_LOOP_FIELDS = ("index", "index0", "first", "last", "length")

RecordFields = dict[str, str | int]
"""Each field's name in the scope, and the record's position."""


class _ListEntry(NamedTuple):
    record: RecordFields
    tests: list[Evaluate]
    """The record is in the list when all of these hold."""


class ExpansionBudget:
    """Limits how much inlining one spec may cause."""

    def __init__(self) -> None:
        self._left = MAX_EXPANDED

    def use(self, parts: int) -> None:
        self._left -= parts
        if self._left < 0:
            raise ValueError(
                f"the spec's loops, phrasings and derived values expand past the limit of {MAX_EXPANDED:,} parts. "
                "Simplify them."
            )


class Expander(Compiler):
    def __init__(self, variables: Variables, allowance: ExpansionBudget) -> None:
        super().__init__(variables.domains)
        self.named: list[tuple[str, Evaluate, int]] = []
        """The values to quote in an explanation, with the cost of each: derived values, and names used directly."""
        self.sometimes: set[int] = set()
        """Indices into `names` of the names that only some phrasings use."""
        self._variables, self._allowance = variables, allowance
        self._bound: dict[str, str | int | RecordFields] = {}
        self._within: list[str] = []
        self._expanding = 0
        self._parsed = cache(lambda name: parse_expression(variables.derived[name]))
        self._phrased = cache(parse_text)

    def entries(self, header: str, build: Callable[[], Evaluate], *path: str | int) -> Evaluate:
        """Compiles a `{% for %}` or `{% if %}` entry of a JSON list. `build` compiles its body."""

        def compile_entries() -> Evaluate:
            match parse_text(header + ("{% endfor %}" if header[2:].split()[0] == "for" else "{% endif %}")):
                case [nodes.For(body=[]) as loop]:
                    return self._loop(loop, build)
                case [nodes.If(body=[], elif_=[], else_=[]) as choice]:
                    test, entry = self._truth(choice.test), build()
                    return lambda scope: [entry(scope)] if test(scope) else []
            raise ValueError("such a key holds one `{% for ... %}` or `{% if ... %}` and nothing else")

        return self._guarded(compile_entries, header, path)

    def check_derived(self, name: str) -> None:
        node = nodes.Name(name, "load")
        self._guarded(
            lambda: self._rows(node) if self._is_list(node) else self._compile(node),
            self._variables.derived[name],
            ("derived", name),
        )

    def count_part(self, parts: int = 1) -> None:
        if self._expanding:
            self._allowance.use(parts)

    @contextmanager
    def _binding(self, bound: dict[str, Any]) -> Iterator[None]:
        before, self._bound = self._bound, bound
        self._expanding += 1
        try:
            self.count_part(1 + len(bound) // 10)
            yield
        finally:
            self._bound = before
            self._expanding -= 1

    @contextmanager
    def _inside(self, name: str) -> Iterator[None]:
        if name in self._within:
            raise ValueError(f"'{name}' is defined by way of itself")
        self._within.append(name)
        try:
            with self._binding({}):
                yield
        finally:
            self._within.pop()

    def _compile(self, node: nodes.Node) -> Evaluate:
        self.count_part(1 + len(str(getattr(node, "data", getattr(node, "value", "")))) // 1000)
        return super()._compile(node)

    def _meaning(self, node: nodes.Node) -> str | int | RecordFields | None:
        """What a loop or a filter has bound the node to, if anything."""
        match node:
            case nodes.Name(name=name):
                return self._bound.get(name)
            case nodes.Getattr(node=nodes.Name(name=name), attr=field) if isinstance(
                record := self._bound.get(name), dict
            ):
                if field not in record:
                    raise ValueError(f"'{name}' has no field '{field}'. {suggest(field, record)}")
                return record[field]
        return None

    def _name_of(self, node: nodes.Node) -> str | None:
        if (meaning := self._meaning(node)) is not None:
            return meaning if isinstance(meaning, str) and meaning in self._domains else None
        return None if getattr(node, "name", None) in self._variables.phrasings else super()._name_of(node)

    def _definition(self, node: nodes.Node) -> nodes.Node:
        while isinstance(node, nodes.Name) and node.name in self._variables.derived:
            node = self._parsed(node.name)
        return node

    def _statement(self, node: nodes.Node) -> Evaluate:
        if not isinstance(node, nodes.For):
            return super()._statement(node)
        texts, otherwise = self._loop(node, lambda: self._joined(node.body)), self._joined(node.else_)
        return lambda scope: "".join(found) if (found := texts(scope)) else otherwise(scope)

    def _expression(self, node: nodes.Node) -> Evaluate:
        match self._meaning(node):
            case str(name) if name.startswith(_LOOP):
                self._count(5)
                return lambda scope: scope[name]
            case str(name):
                return self._read(name)
            case int(position):
                return self._constant(position)
            case dict(record):
                raise ValueError(f"a record cannot be used whole. Name a field: {', '.join(record)}.")
        variables = self._variables
        match node:
            case nodes.Filter(node=inner) if inner and node.name in FOLDS and self._is_list(inner):
                return self._fold(node, self._rows(inner))
            case nodes.Filter(name="where") | nodes.Name() if self._is_list(node):
                raise ValueError(f"a list of records needs a loop, or one of the filters {', '.join(FOLDS)}.")
            case nodes.Name(name=name) if name in variables.derived:
                steps = self.steps
                with self._inside(name):
                    value = self._compile(self._parsed(name))
                self.named.append((name, value, self.steps - steps))
                return value
            case nodes.Name(name=name) if name in variables.phrasings:
                return self._phrasing(name)
            case nodes.Name(name=name) if name not in self._domains:
                known = [*self._bound, *variables.derived, *variables.lists, *self._domains]
                raise ValueError(f"'{name}' is not a fact or fill value. {suggest(name, known)}")
            case nodes.Name(name=name):
                self._warn_if_absent(name)
                if not self._within:
                    self.named.append((name, lambda scope: scope[name], 0))
        return super()._expression(node)

    def _warn_if_absent(self, name: str) -> None:
        declared = self._variables.declared.get(name)
        if declared and len(declared.path) > 2:
            _, whole, _, field = declared.path
            listed = self._variables.lists[whole]
            if any(record[field] == name for record in listed.records[listed.shortest :]):
                message = (
                    f"'{name}' is read even where '{whole}' is too short to hold it. Test `{listed.length}` first."
                )
                if listed.length not in self.names[self._start :]:
                    self.warnings.append(SpecError(message, *self._path))

    def _phrasing(self, name: str) -> Evaluate:
        texts, shown, start = {}, [], len(self.names)
        with self._inside(name):
            for source in self._variables.phrasings[name]:
                before = len(self.names)
                texts[source] = self._joined(self._phrased(source))
                shown.append({self.names[at] for at in range(before, len(self.names)) if at not in self.sometimes})
        always = set.intersection(*shown)
        self.sometimes.update(at for at in range(start, len(self.names)) if self.names[at] not in always)
        chosen = self._read(name)
        return lambda scope: texts[chosen(scope)](scope)

    def _is_list(self, node: nodes.Node, seen: tuple[str, ...] = ()) -> bool:
        if isinstance(node, nodes.Filter) and node.name == "where" and node.node:
            return self._is_list(node.node, seen)
        if not isinstance(node, nodes.Name) or node.name in seen or (not seen and node.name in self._bound):
            return False
        if node.name in self._variables.derived:
            return self._is_list(self._parsed(node.name), (*seen, node.name))
        return node.name in self._variables.lists

    def _rows(self, node: Any) -> list[_ListEntry]:
        if isinstance(node, nodes.Filter):
            if len(_arguments(node)) != 1:
                raise ValueError("`where` takes one condition, such as `where(amount > 50)`")
            self._level += 1
            rows = [
                _ListEntry(row.record, [*row.tests, self._on(row, node.args[0], True)]) for row in self._rows(node.node)
            ]
            self._level -= 1
            return rows
        if node.name in self._variables.derived:
            with self._inside(node.name):
                return self._rows(self._parsed(node.name))
        listed = self._variables.lists[node.name]
        length = self._read(listed.length)
        self.steps += 5 * len(listed.records)
        self._allowance.use(len(listed.records))

        def reaches(position: int) -> list[Evaluate]:
            return [lambda scope: length(scope) >= position] if position > listed.shortest else []

        return [_ListEntry({**record, POSITION: at}, reaches(at)) for at, record in enumerate(listed.records, 1)]

    def _on(self, row: _ListEntry, node: nodes.Node, as_test: bool) -> Evaluate:
        if isinstance(node, nodes.Const) and isinstance(node.value, str):  # It would be true for every record.
            raise ValueError(f"write {shorten(node.value, 40)} without quotes, to work it out for each record")
        with self._binding(self._bound | row.record):
            return self._truth(node) if as_test else self._compile(node)

    def _fold(self, node: nodes.Filter, rows: list[_ListEntry]) -> Evaluate:
        fold, arguments = FOLDS[node.name], _arguments(node)
        if len(arguments) not in fold.arguments:
            raise ValueError(f"on a list of records, write `{node.name}` as in `{node.name}{fold.example}`")
        each = arguments[0] if arguments else nodes.Const(True)
        values = [(row.tests, self._on(row, each, fold.tests)) for row in rows]
        default = self._compile(arguments[1]) if len(arguments) > 1 else None
        if node.name == "map":
            self._count(4 * len(rows))

        def apply(scope: Scope) -> Any:
            found = [value(scope) for tests, value in values if not tests or _holds(tests, scope)]
            if not found and 2 in fold.arguments:
                if default is None:
                    raise ValueError(f"`{node.name}` has no record to read; give it a second argument for that case")
                return default(scope)
            return fold.apply(found)

        return apply

    def _loop(self, node: nodes.For, build: Callable[[], Evaluate]) -> Evaluate:
        if not self._is_list(node.iter) or not isinstance(node.target, nodes.Name) or node.recursive:
            raise ValueError(
                "templates have no loops but those over `records`, which keeps their work within a limit. "
                "Use `| join(', ')` on a list of values."
            )
        counters = {field: _LOOP + field for field in _LOOP_FIELDS}
        bodies = []
        for row in self._rows(node.iter):
            with self._binding(self._bound | {node.target.name: row.record}):
                tests = [*row.tests, self._truth(node.test)] if node.test else row.tests
                with self._binding(self._bound | {"loop": counters}):
                    bodies.append((tests, build()))
        self.steps += 10 * len(bodies) + len(self._domains) // 10

        def run(scope: Scope) -> list[Any]:
            kept, inner, results = [body for tests, body in bodies if _holds(tests, scope)], dict(scope), []
            for at, body in enumerate(kept):
                inner.update(zip(counters.values(), (at + 1, at, at == 0, at == len(kept) - 1, len(kept)), strict=True))
                results.append(body(inner))
            return results

        return run


def _holds(tests: list[Evaluate], scope: Scope) -> bool:
    for test in tests:  # noqa: SIM110 (`all` over a generator is several times slower, and this is the hottest loop)
        if not test(scope):
            return False
    return True


def _arguments(node: nodes.Filter) -> list[nodes.Expr]:
    if node.kwargs or node.dyn_args or node.dyn_kwargs:
        raise ValueError(f"`{node.name}` takes its arguments without names")
    return node.args
