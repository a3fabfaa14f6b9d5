"""File readers. Each yields the same neutral records and decides nothing."""
