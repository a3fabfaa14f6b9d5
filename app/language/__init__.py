"""This package fetches and runs the local language models. Nothing here decides anything."""
