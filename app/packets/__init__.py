"""Selecting, rendering, signing and verifying packets. No I/O, no clock."""
