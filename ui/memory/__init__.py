"""Dialogs about memories, which the inbox and the library share."""
