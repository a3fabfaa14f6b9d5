"""These actions take in proposals, proposed links and returns."""
