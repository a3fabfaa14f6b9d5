"""These values are what imports and exports ask for and report."""
