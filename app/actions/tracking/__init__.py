"""These actions follow the instruction files that people already have, and write decisions back into them."""
