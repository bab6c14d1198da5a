"""The names that a template declares. A list of records becomes one name for each field of each record."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pairspec.spec.model import SpecError, Template, Values, Variable
from pairspec.spec.templates.invented import stock
from pairspec.spec.templates.values import Domain, domain_of

MAX_NAMES = 500
POSITION = "position"
_NOUNS = {"limits": "a limit", "facts": "a fact", "fill": "a fill value", "derived": "a derived value"}


class RecordList(NamedTuple):
    length: str
    """The name that holds how many records there are."""
    shortest: int
    records: list[dict[str, str]]
    """For each possible record, the variable name of each field."""


class Declared(NamedTuple):
    path: tuple[str, ...]
    values: Values

    @property
    def label(self) -> str:
        """`amount`, or `lines.amount` for that field of any record."""
        return ".".join(self.path[1::2])


class Variables:
    def __init__(self, template: Template, faults: list[SpecError]) -> None:
        self.declared: dict[str, Declared] = {}
        self.lists: dict[str, RecordList] = {}
        self.phrasings: dict[str, list[str]] = {}
        self.derived = template.derived
        self._faults, known = faults, len(faults)
        self._sections: dict[str, str] = {}
        for section, entries in (("limits", template.limits), ("facts", template.facts), ("fill", template.fill)):
            for name, variable in entries.items():
                try:
                    self._declare(section, name, variable)
                except SpecError as fault:
                    faults.append(fault)
        for name in template.derived:
            self._claim(name, "derived", name)
        self.named = len(faults) == known
        """Whether every name was declared without fault. If not, expressions cannot be checked."""
        self.domains = dict(self._domains())

    def _claim(self, name: str, section: str, *path: str) -> None:
        if name in self._sections:
            message = f"'{name}' is both {_NOUNS[self._sections[name]]} and {_NOUNS[section]}. Keep one."
            self._faults.append(SpecError(message, section, *path))
        self._sections[name] = section

    def _add(self, name: str, values: Values, *path: str) -> str:
        self._claim(name, *path)
        self.declared[name] = Declared(path, values)
        return name

    def _declare(self, section: str, name: str, given: Variable) -> None:
        if given.records is None and given.length is None and given.phrasings is None:
            self._add(name, given, section, name)
        elif given.model_fields_set == {"phrasings"} and section == "fill" and given.phrasings:
            self.phrasings[name] = given.phrasings
            self._add(name, Values(values=given.phrasings, edit=False), section, name)
        elif given.model_fields_set == {"records", "length"} and section != "limits" and given.records and given.length:
            self._declare_list(section, name, given.records, *given.length)
        elif given.phrasings:
            raise SpecError("`phrasings` stands alone, under `fill`. Correct it.", section, name)
        else:
            raise SpecError("`records` goes with `length` alone, under `facts` or `fill`. Correct it.", section, name)

    def _declare_list(self, section: str, name: str, fields: dict[str, Values], shortest: int, longest: int) -> None:
        if shortest > longest or not longest:
            raise SpecError("`length` is the fewest records and the most, such as [2, 5]. Correct it.", section, name)
        if POSITION in fields:
            raise SpecError(f"every record has '{POSITION}' already. Rename the field.", section, name, "records")
        if len(self.declared) + longest * len(fields) > MAX_NAMES:
            raise SpecError(
                f"its records take the template past the limit of {MAX_NAMES} values. Use fewer.", section, name
            )
        self._claim(name, section, name)
        lengths = Values(range=[str(shortest), str(longest)], edit=False)
        self.lists[name] = RecordList(self._add(f"{name}_length", lengths, section, name), shortest, [])
        for number in range(1, longest + 1):
            self.lists[name].records.append(
                {
                    field: self._add(f"{name}_{number}_{field}", values, section, name, "records", field)
                    for field, values in fields.items()
                }
            )

    def _domains(self) -> Iterator[tuple[str, Domain]]:
        among = Counter(_source(one.values) for one in self.declared.values())
        seen: Counter[tuple[str | None, ...]] = Counter()
        read: dict[tuple[str, ...], Domain] = {}
        for name, (path, values) in self.declared.items():
            source = _source(values)
            if path not in read or (any(source) and read[path] is not _UNREAD):
                try:
                    read[path] = domain_of(values, *path, place=seen[source], among=among[source])
                except SpecError as fault:
                    self._faults.append(fault)
                    read[path] = _UNREAD
            seen[source] += 1
            # Phrasings are template text, even if they look like numbers or dates.
            if texts := self.phrasings.get(name):
                read[path] = Domain(len(texts), texts.__getitem__, False, "phrasing", values=texts)
            yield name, read[path]._replace(editable=values.edit and path[0] != "limits")


_UNREAD = Domain(1, str, False, "")


def _source(values: Values) -> tuple[str | None, ...]:
    return values.fake and stock(values.fake), values.pattern
