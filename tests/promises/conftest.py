"""Each test here takes a seeded random walk through the product, and checks one promise after every step.

For a longer or another walk, run `PROMISE_SEED=7 PROMISE_LENGTH=5 pytest tests/promises`. A failure prints its steps.
"""

import os
import random
from contextlib import ExitStack

import pytest

from tests.promises.doors import Doors
from tests.ui.conftest import open_window, ui  # noqa: F401


class Walk(random.Random):
    def __init__(self):
        super().__init__(int(os.environ.get("PROMISE_SEED", "1")))
        self._length = int(os.environ.get("PROMISE_LENGTH", "1"))

    def steps(self, moves, rounds):
        """Yield every move once a round, in a new order, so that even a short walk tries them all."""
        for _ in range(rounds * self._length):
            for move in self.sample(moves, len(moves)):
                print(getattr(move, "__name__", move))
                yield move

    def word(self):
        """Make up a word that occurs nowhere else, by which a text can be traced."""
        return "zq" + "".join(self.choices("bcdfghklmnprstvw", k=8))

    def sentence(self):
        return f"{self.word()} {self.word()}."

    def some(self, **choices):
        """Choose a value for about a third of these fields."""
        return {name: self.choice(values) for name, values in choices.items() if self.random() < 0.35}


@pytest.fixture
def walk():
    return Walk()


@pytest.fixture
def doors(bench, ui, tmp_path, capsys):  # noqa: F811
    with ExitStack() as stack:
        yield Doors(bench, ui, tmp_path, capsys, stack)
