"""The ways out: records as a file, and a packet kept in an instruction file."""
