"""These modules read what packets are made from, and what was served."""
