"""This package is the frame around the pages."""
