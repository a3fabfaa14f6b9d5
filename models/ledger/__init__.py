"""These values are the signed events and the facts in their headers."""
