"""These actions audit the workspace, back it up and remove erased text from it."""
