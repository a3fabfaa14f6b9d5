"""The answer to a key is painted at once, before the work that the key set off competes for the interpreter."""

from PySide6.QtCore import QCoreApplication, QEvent

_LAYOUT_PASSES = 6
"""A change of size climbs one widget in each pass. Painting before it has settled would mean painting twice."""


def paint_now() -> None:
    for _ in range(_LAYOUT_PASSES):
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
