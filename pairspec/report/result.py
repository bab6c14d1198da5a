"""What every result can do: print, show in a notebook, give its JSON and its rows, and save itself."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import orjson

from pairspec.analysis.metrics import RunMetrics
from pairspec.core.errors import PairsError
from pairspec.core.files import write_text
from pairspec.core.text import suggest
from pairspec.items.formats.overwriting import check_output
from pairspec.report.document import Section
from pairspec.report.gates import Gate
from pairspec.report.markup import render_fragment, render_markdown
from pairspec.report.page import Page
from pairspec.report.summary import Summary
from pairspec.report.terminal import render_text

FORMAT_OF_SUFFIX = {".txt": "text", ".md": "md", ".json": "json", ".html": "html", ".htm": "html", ".xml": "junit"}


def format_of(path: Path) -> str:
    if path.suffix.lower() not in FORMAT_OF_SUFFIX:
        raise PairsError(
            f"{path}: the name does not say which format to write. End it in .html, .md, .json, .xml or .txt."
        )
    return FORMAT_OF_SUFFIX[path.suffix.lower()]


class Result(ABC):
    title: str
    verdict: str
    """The finding, in plain sentences."""
    warnings: list[str]
    """Problems with the answers. The notes include these too."""
    gates: Sequence[Gate] = ()

    @abstractmethod
    def sections(self, full: bool = True) -> list[Section]:
        """The words and tables that every format shows. Without `full`, long tables are cut or left out."""

    @abstractmethod
    def rows(self) -> list[dict[str, Any]]:
        """Flat records, for a data frame."""

    @abstractmethod
    def _content(self, full: bool) -> dict[str, Any]:
        """The JSON, which may still hold dataclasses."""

    @property
    def incomplete(self) -> list[str]:
        """A sentence for each run with items never asked or calls that failed."""
        return []

    @property
    def _summary(self) -> Summary | None:
        return None

    def _page(self) -> Page:
        return Page(self.title, self.verdict, self.sections(), self._summary, isinstance(self, Summary))

    def to_dict(self, full: bool = False) -> dict[str, Any]:
        """What `--format json` prints."""
        content: dict[str, Any] = orjson.loads(self.render("json", full=full))
        return content

    def render(self, format: str = "text", *, full: bool = False, width: int = 80, colour: bool = False) -> str:
        """The result as `text`, `md`, `json`, `html` or `junit`.

        `full` adds the long tables. HTML always has them, and so does Markdown unless there are gates.
        """
        if format == "text":
            return render_text(self.sections(full), width, colour)
        if format == "md":
            return render_markdown(self.sections(full or not self.gates), self.title)
        if format == "json":
            options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_NON_STR_KEYS
            return orjson.dumps(self._content(full), RunMetrics.to_dict, option=options).decode()
        if format == "html":
            from pairspec.report.html.page import render_html

            return render_html(self._page())
        if format == "junit":
            from pairspec.report.junit import render_junit

            if (summary := self._summary) is None:
                raise PairsError("JUnit is for `run`, `report` and `compare`. Choose another format.")
            return render_junit(summary, self.gates, self.incomplete)
        raise PairsError(f"There is no format '{format}'. {suggest(format, ['text', 'md', 'json', 'html', 'junit'])}")

    def save(self, path: str | PathLike[str], format: str | None = None, *, full: bool = False) -> Path:
        """Write it in UTF-8, in the format of the file's extension unless one is given.

        A file that holds items, answers, a spec, settings or stored calls is never replaced.
        """
        path = Path(path)
        check_output(path)
        write_text(path, self.render(format or format_of(path), full=full))
        return path

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.verdict}>"

    def _repr_html_(self) -> str:
        return render_fragment(self.sections(full=False))
