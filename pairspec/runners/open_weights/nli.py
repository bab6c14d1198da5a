"""An NLI model as a zero-shot classifier: the input is the premise, and each option a hypothesis."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch

from pairspec.items.item import Option, state_text
from pairspec.runners.open_weights.deberta import skip_unused_work
from pairspec.runners.open_weights.scorer import Scorer, control_tokens
from pairspec.runners.prompts import Task, meaning


class Hypotheses(NamedTuple):
    rows: list[dict[str, list[int]]]
    """The premise with each hypothesis, tokenized."""
    yes_at: int | None
    """For a yes-or-no question, which has one hypothesis: the place of `yes` among the options."""


def label_number(config: Any, stem: str) -> int | None:
    return next((int(number) for number, label in config.id2label.items() if label.lower().startswith(stem)), None)


class ZeroShot(Scorer[Hypotheses]):
    def __init__(self, network: Any, tokenizer: Any) -> None:
        super().__init__(network, tokenizer)
        self._controls = control_tokens(tokenizer)
        config = network.config
        self._entails = label_number(config, "entail")
        contradicts = label_number(config, "contradict")
        others = [number for number in range(config.num_labels) if number != self._entails]
        self._denies = others if contradicts is None else [contradicts]
        if config.model_type == "deberta-v2":
            skip_unused_work(network)

    def encode(self, task: Task) -> Hypotheses:
        yes_at = task.keys.index("yes") if task.type == "noul" else None
        if yes_at is None:
            hypotheses = list(map(_hypothesis, task.options))
        else:
            hypotheses = [task.options[yes_at].description or task.question]
        premise = self._as_text(state_text(task.state))
        rows = []
        for hypothesis in hypotheses:
            row = self.tokenizer(premise, self._as_text(hypothesis), truncation=False, verbose=False)
            self.check_length(len(row["input_ids"]))
            rows.append(row)
        return Hypotheses(rows, yes_at)

    def score(self, encoded: Sequence[Hypotheses]) -> list[tuple[Any, float | None]]:
        rows = [row for each in encoded for row in each.rows]
        logits = torch.empty(len(rows), self.network.config.num_labels)
        fillers = {"input_ids": self.tokenizer.pad_token_id}
        for group in self.by_length([len(row["input_ids"]) for row in rows]):
            inputs = {
                name: self.padded([rows[place][name] for place in group], fillers.get(name, 0)) for name in rows[0]
            }
            logits[group] = self.network(**inputs).logits.float().cpu()
        by_task = logits.split([len(each.rows) for each in encoded]) if encoded else []
        return [(self._of_options(own, each.yes_at), None) for each, own in zip(encoded, by_task, strict=True)]

    def _as_text(self, text: str) -> str:
        """A control token in an item would end the premise. A space inside it keeps it as text."""
        return self._controls.sub(lambda token: f"{token[0][0]} {token[0][1:]}", text)

    def _of_options(self, logits: Any, yes_at: int | None) -> Any:
        if yes_at is None:
            return logits[:, self._entails]
        yes, no = logits[0, self._entails], logits[0, self._denies].logsumexp(0)
        return torch.stack([no, yes] if yes_at else [yes, no])


def _hypothesis(option: Option) -> str:
    # A bare key is not a statement, so it gets the wording of the zero-shot pipeline in transformers.
    return option.description or f"This example is {meaning(option)}."
