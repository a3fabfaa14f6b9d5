"""This package keeps the device, store and reviewer keys."""
