"""The steps of one sync. `exchange` puts them in order."""
