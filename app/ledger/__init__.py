"""This package defines signed events and their chains. It does no I/O and reads no clock."""
