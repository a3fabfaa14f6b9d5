"""Following the instruction files that people already have, and writing decisions back into them."""
