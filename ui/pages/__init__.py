"""The pages. Each module or package here that has a `FEATURE` is found by the window."""
