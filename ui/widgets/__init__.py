"""The pages share these widgets. None of them reads the text that it is given as HTML."""
