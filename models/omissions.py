"""What an import or a decision on many left out, and why."""

from muniment.models.value import Value


class Omission(Value):
    where: str
    why: str


class Skipped(Omission):
    """Something that was asked for and not done."""


class Remark(Omission):
    """Something left out that is nobody's fault, such as a README among records."""
