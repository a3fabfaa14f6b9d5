"""These values are packets, the grants that limit them and the returns that answer them."""
