"""This package holds frozen values, vocabularies and errors. Nothing here imports the rest of the package."""
