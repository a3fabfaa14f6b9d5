"""This package has one short function for each thing that a user does. Every door calls these."""
