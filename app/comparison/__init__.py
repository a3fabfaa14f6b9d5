"""Whether two statements are likely to conflict or to repeat each other. Pure rules, whose results are only advice."""
