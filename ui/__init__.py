"""This package is the desktop window."""

# PySide inspects each module that is imported after it, which breaks pydantic if that is only half loaded.
import muniment.models.value  # noqa: F401
