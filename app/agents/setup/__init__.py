"""Connecting an agent's client: editing its own configuration, reversibly."""
