"""The steps of one sync. `muniment.app.actions.sync` puts them in order."""
