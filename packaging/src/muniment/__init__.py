"""Muniment governs what AI agents remember."""
