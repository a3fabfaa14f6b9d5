"""These actions export records as a file, and keep a packet in an instruction file."""
