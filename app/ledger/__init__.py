"""Signed events and their chains. No I/O, no clock."""
