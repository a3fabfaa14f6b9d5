"""These modules read files. Each yields the same neutral records and decides nothing."""
