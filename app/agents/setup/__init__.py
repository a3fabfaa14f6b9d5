"""This package connects an agent's client by editing the client's own configuration, reversibly."""
