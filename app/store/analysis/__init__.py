"""These modules store and query what comparing memories needs and finds."""
