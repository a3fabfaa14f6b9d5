"""Muniment governs what AI agents remember.

The names here are the Python API. They load on first use, because every process imports this package.
"""

TYPE_CHECKING = False  # Importing `typing` for it would cost more than all the rest of this module.

__all__ = ["Agent", "Claim", "Edge", "MunimentError", "Receipt", "SignedPacket", "Verdict", "verify"]

if TYPE_CHECKING:
    from muniment.app.agents.python import Agent, Claim, Edge, MunimentError, Receipt, SignedPacket, Verdict, verify
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'muniment' has no attribute {name!r}")
        from muniment.app.agents import python

        return getattr(python, name)
