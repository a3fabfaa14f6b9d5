"""These modules are the steps of one sync, which `exchange` puts in order."""
