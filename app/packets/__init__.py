"""This package selects, renders, signs and verifies packets. It does no I/O and reads no clock."""
