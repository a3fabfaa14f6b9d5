"""The steps of an import: read the files, plan against the store, write. `actions.imports` is the way in."""
