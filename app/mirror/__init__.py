"""This package carries encrypted files through storage that a team already runs."""
