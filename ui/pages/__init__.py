"""The window finds each module or package here that has a `FEATURE`, and adds its pages."""
