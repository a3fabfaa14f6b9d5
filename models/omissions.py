"""These values say what an import or a decision on many left out, and why."""

from muniment.models.value import Value


class Omission(Value):
    where: str
    why: str


class Skipped(Omission):
    """This was asked for and not done."""


class Remark(Omission):
    """This was left out by nobody's fault, such as a README among records."""
