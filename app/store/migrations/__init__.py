"""These are the Alembic migrations. A released one never changes."""
