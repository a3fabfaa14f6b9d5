"""These actions make packets, and check them afterwards."""
