"""Widgets that pages share. None reads the text that it is given as markup."""
