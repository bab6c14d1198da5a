"""What `lint` returns."""

from dataclasses import dataclass, field

from pairspec.validators.registry import Severity


@dataclass(slots=True)
class Finding:
    rule: str
    severity: Severity
    message: str
    file: str
    line: int | None
    pair_id: str | None = None
    """None for a finding about a whole family or file, and for an unpaired item."""
    item_id: str | None = None
    family: str | None = None
    diff: str | None = None
    """A word diff, as `[-removed-]{+added+}`. Only a rule's first 1,000 findings have one."""


@dataclass(slots=True, kw_only=True)
class LintResult:
    findings: list[Finding]
    """Errors first, then by rule. Doubtful labels are in order of doubt, the rest in file order."""
    items: int
    pairs: int
    fixed: list[str] = field(default_factory=list)
    """The files that `fix` rewrote."""
    notes: list[str] = field(default_factory=list)
    """What could not be checked or fixed, and why."""
    complete: bool = True
    """False when the judge did not answer every item."""

    @property
    def errors(self) -> int:
        return sum(finding.severity == "error" for finding in self.findings)

    @property
    def warnings(self) -> int:
        return len(self.findings) - self.errors
