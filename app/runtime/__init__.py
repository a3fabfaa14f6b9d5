"""This package holds the resident service, the clients that reach it, and the scheduler of background jobs."""
