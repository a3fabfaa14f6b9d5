"""This package is the encrypted database, which holds the ledger and its rebuildable projections."""
