"""An import reads the files, plans against the store, and then writes. `proposing` is the way in."""
