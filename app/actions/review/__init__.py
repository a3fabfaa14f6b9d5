"""These actions need the reviewer's key. The doors that agents use cannot import them."""
