"""Actions that need the reviewer key. The doors that agents use cannot import them."""
