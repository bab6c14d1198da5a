"""The writer and the checker in these tests are a script on the stand-in server, not models."""

import json
import random
from pathlib import Path

from tests.standin.wire import Said

WRITER = "anthropic:claude-sonnet-5-6"
SPEC = Path("specs/desk.yaml")
HEADING = """\
# Our desk. Keep this comment.
family: desk
question: Who takes this?
options:
  billing: Money matters.   # also refunds
  repair: Broken things.
  sales: New orders.
"""
ONE_PAIR = """\
pairs:
  # The first pair.
  - state: "Please look at my invoice when you have a minute today"
    gold: billing
    edit: {replace: invoice, with: toaster, gold: repair, kind: negation}
    difficulty: easy
# The end.
"""


def cue(key):
    return f"cue{key.encode().hex()}"


class Script:
    """Writes what it is asked for, with a cue word for each answer, and labels by that cue."""

    def __init__(self):
        self.random = random.Random(0)
        self.requests, self.labelled = [], []
        self.spoil = lambda draft, aim: draft
        self.label = lambda asked: next(
            (key for key in asked.keys if cue(key) in json.dumps(asked.state)), asked.keys[0]
        )
        self.tokens = 2

    def __call__(self, asked):
        if asked.keys:
            self.labelled.append(asked)
            return Said(self.label(asked))
        self.requests.append(request := json.loads(asked.state))
        drafts = [self.spoil(self.write(aim), aim) for aim in request["write"]]
        return Said(text="Here:\n```json\n" + "\n".join(map(json.dumps, drafts)) + "\n```", output_tokens=self.tokens)

    def write(self, aim):
        before, after = aim.get("answers") or (aim["gold"], aim["gold_after_edit"])
        words = " ".join(f"w{self.random.randrange(10**5)}x" for _ in range(12))
        edit = {"replace": cue(before), "with": cue(after), "gold": after, "kind": aim["kind"]}
        return {"n": aim["n"], "state": f"{words} {cue(before)}", "gold": before, "edit": edit}

    @property
    def aims(self):
        return [aim for request in self.requests for aim in request["write"]]
