"""Compiles template expressions over the columns of a table that is being imported."""

import re
from collections.abc import Mapping
from typing import Any

from pairspec.core.text import shorten
from pairspec.items.importing.shaping import CELL_WIDTH, Expression
from pairspec.spec.model import SpecError
from pairspec.spec.templates.expressions import EVALUATION_ERRORS, Compiler
from pairspec.spec.templates.values import Domain, from_yaml


def compile_expression(source: str, widths: Mapping[str, int], condition: bool) -> Expression:
    """Raises ValueError for an invalid expression. The result raises it for a row that it cannot evaluate."""
    # Offer every word as a possible column. The compiler reports which ones are used.
    words = re.findall(r"[^\W\d]\w*", source)
    compiler = Compiler({word: Domain(1, str, False, "field_value", widths.get(word, CELL_WIDTH)) for word in words})
    try:
        compiled = compiler.condition(source).holds if condition else compiler.text(source, typed=True)
    except SpecError as error:
        raise ValueError(f"in `{shorten(source, 60)}`: {error}") from None

    def evaluate(values: Mapping[str, Any]) -> Any:
        try:
            return compiled({name: "" if value is None else from_yaml(value) for name, value in values.items()})
        except EVALUATION_ERRORS as error:
            given = ", ".join(f"{name} = {shorten(repr(value), 30)}" for name, value in values.items())
            reason = f" ({error})" if isinstance(error, ValueError) else ""
            raise ValueError(f"`{shorten(source, 60)}` has no value for {given}{reason}. Correct the row.") from None

    return Expression(tuple(dict.fromkeys(compiler.names)), evaluate, compiler.characters)
