"""`pairs.yaml`: the project's own models, prompt variants and lint settings."""

import re
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PrivateAttr, ValidationError, field_validator, model_validator

from pairspec.core.errors import InputError, Problem
from pairspec.core.perturb_settings import PerturbSettings
from pairspec.core.validation import Name, StrictModel, Text, problems_from
from pairspec.core.yamlfile import line_of, read_yaml

CONFIG_FILE = Path("pairs.yaml")


Cost = Annotated[float, Field(ge=0, allow_inf_nan=False)]


def _as_list(given: Any) -> Any:
    return [given] if isinstance(given, str) else given


class Price(StrictModel):
    """US dollars per million tokens."""

    input: float = Field(ge=0)
    output: float = Field(default=0, ge=0)
    cache_read: float | None = Field(default=None, ge=0)
    """The input price if left out."""
    cache_write: float | None = Field(default=None, ge=0)
    """The input price if left out."""


class PromptSettings(StrictModel):
    """Your own prompt, and how its replies are parsed. A variant's settings override the model's."""

    messages: Annotated[Any, Field(json_schema_extra={"type": ["array", "string"]})] = None
    """Your own chat messages, as templates over `state`, `question` and `options`; or a file that holds them."""
    answer: Text | None = None
    """Where the label is in a JSON reply or a tool call's arguments, such as `result.route`."""
    probs: Text | None = None
    """Where the probabilities are in a JSON reply."""
    labels: dict[str, Name] | None = None
    """The option key, or the tag, that each of the model's own labels stands for."""


class ModelSettings(PromptSettings):
    """A model under a name of your own, or settings for a built-in name."""

    model: str | None = None
    """What `-m` would take, such as `openai:gpt-6-luna`. The entry's own name if left out."""
    base_url: str | None = None
    """Another server. It gets no key unless `key_env` names one."""
    url: str | None = None
    """For `model: http`: the whole address. Its query may be a template."""
    headers: dict[str, Text] = {}
    """Sent with every request. `{{ key }}` stands for the key."""
    key_env: str | None = None
    """The name of the environment variable that holds the key; never the key itself."""
    price: Price | None = None
    """Overrides the list price."""
    concurrency: int | None = Field(default=None, ge=1)
    """The most calls in flight at once."""
    rpm: float | None = Field(default=None, gt=0)
    """Requests a minute."""
    timeout: float | None = Field(default=None, gt=0)
    """Seconds to wait for a reply."""
    max_tokens: int | None = Field(default=None, ge=1)
    """The most tokens that a chat model may generate, its thinking included."""
    max_options: int | None = Field(default=None, ge=2)
    max_input_tokens: int | None = Field(default=None, ge=1)
    max_questions: int | None = Field(default=None, ge=1)
    """The most questions that the server takes in one request."""
    system: Text | None = None
    """Replaces the system prompt."""
    body: Annotated[Any, Field(json_schema_extra={"type": ["object", "array", "string"]})] = {}
    """Fields added to every request; `null` removes one. For `model: http`: the whole body, as a template."""
    version: Name | None = None
    """Your own label for the model's current version. Stored answers are reused while it stays the same."""
    depends_on: Annotated[list[Name], BeforeValidator(_as_list, json_schema_input_type=list[str] | str)] = []
    """Files, folders or patterns, relative to this file. Stored answers are reused until one of them changes."""

    @field_validator("key_env")
    @classmethod
    def _names_a_variable(cls, name: str | None) -> str | None:
        # The value is not repeated in the message: it may be the key.
        if name is not None and not (name.isidentifier() and name.isupper()):
            raise ValueError("'key_env' takes the name of a variable, such as MY_API_KEY. Put the key itself in .env.")
        return name

    @model_validator(mode="after")
    def _body_has_fields(self) -> Self:
        if not isinstance(self.body, dict) and not (self.url and isinstance(self.body, list | str)):
            raise ValueError("'body' should be a mapping of keys to values. Correct it.")
        return self


class VariantSettings(PromptSettings):
    """A change to the prompt, made for every item."""

    system: Text | None = None
    """Replaces the system prompt. Models without one get it before the question."""
    advice: Text | None = None
    """Follows the system prompt. Models without one get it before the question."""
    question: Text | None = None
    """Replaces the question; `{question}` stands for the item's own."""
    descriptions: dict[str, Text] = {}
    """Replaces the descriptions of these option keys."""
    keys_only: bool = False
    """Leaves the descriptions out."""
    order: Literal["given", "reversed", "rotated"] = "given"
    withhold_input: bool = False
    """Shows the options alone."""
    examples: str | None = None
    """An items file or folder of worked examples, which must not be among the test items."""

    @field_validator("system", "advice", "question")
    @classmethod
    def _has_no_slot_for_the_input(cls, text: str | None) -> str | None:
        if slot := re.search(r"\{+ ?(?:state|input|text|options) ?\}+", text or ""):
            raise ValueError(f"{slot[0]} would be sent literally. Remove it, or write your own `messages`.")
        return text


class LintSettings(StrictModel):
    select: list[str] = []
    """Only these rules; all of them if left out."""
    ignore: list[str] = []
    rules: dict[str, dict[str, float]] = {}
    """Thresholds by rule, as `pairs lint --explain RULE` lists them."""


class Config(StrictModel):
    """Settings for `pairs`."""

    models: dict[str, ModelSettings] = {}
    variants: dict[str, VariantSettings] = {}
    lint: LintSettings = Field(default_factory=LintSettings)
    perturb: PerturbSettings = Field(default_factory=PerturbSettings)
    mistake_costs: dict[str, Cost | dict[str, Cost]] = {}
    """By the right answer, then by the answer given: what that mistake costs, in dollars. "*" stands for any other."""
    _file: Path = PrivateAttr(default=CONFIG_FILE)
    _document: Any = PrivateAttr(default=None)

    @property
    def folder(self) -> Path:
        """The folder that holds pairs.yaml."""
        return self._file.parent

    def fault(self, message: str, *place: str) -> InputError:
        """An error at the line of a setting, such as `"models", "prod", "url"`."""
        return InputError(Problem(message, str(self._file), line_of(self._document, place)))


def load_config(path: str | PathLike[str] | None = None) -> Config:
    """The settings in `path`, or in ./pairs.yaml if there is one."""
    if path is None and not CONFIG_FILE.exists():
        return Config.model_construct(lint=LintSettings.model_construct(), perturb=PerturbSettings.model_construct())
    path = CONFIG_FILE if path is None else Path(path)
    document = read_yaml(path) or {}
    if isinstance(document, dict):
        # A section whose entries are all commented out has no value, and counts as empty.
        for heading in [name for name, value in document.items() if value in ("", None)]:
            del document[heading]
    try:
        config = Config.model_validate(document)
    except ValidationError as error:
        raise InputError(problems_from(error, Config, document, str(path))) from None
    config._file, config._document = path, document
    return config
