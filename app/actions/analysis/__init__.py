"""These actions compare memories with one another, by their words and with the local models."""
