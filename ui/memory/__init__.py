"""Several pages share these dialogs and words about memories."""
