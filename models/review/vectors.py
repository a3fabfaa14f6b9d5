"""These plain values hold what the local models say."""

from typing import NamedTuple, TypeAlias

Vector: TypeAlias = bytes
"""This is a unit vector times `SCALE`, in signed bytes.

Products of whole numbers come out the same in any order of adding.
"""

SCALE = 360


class Inference(NamedTuple):
    """This says how probable it is that one statement contradicts another, and that it implies it."""

    contradiction: float
    entailment: float
