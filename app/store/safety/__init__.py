"""These modules write backups and look beneath the projections for damage."""
