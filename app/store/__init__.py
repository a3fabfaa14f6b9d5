"""The encrypted database: the ledger and its rebuildable projections."""
