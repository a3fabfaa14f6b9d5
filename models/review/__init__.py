"""These values are what a reviewer is shown, and what a reviewer delegates."""
