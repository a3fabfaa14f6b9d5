"""These values are a memory, from its draft to its state in the ledger."""
