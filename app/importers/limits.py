"""These limits say how much an import may hold. Each is checked before the work that it would cause."""

MAX_FILE_BYTES = 1_000_000_000
"""This is checked on the disk, and again once a file is unpacked."""
MAX_DOCUMENT_CHARACTERS = 2_000_000
"""This limits a Markdown file, which is parsed whole."""
MAX_VALUE_CHARACTERS = 16_000_000
"""This limits one line of JSON Lines, or one element of a JSON array, such as a conversation."""
MAX_MARKDOWN_NESTING = 40
MAX_FILES = 20_000
MAX_RECORDS = 500_000
MAX_FAULTS = 1_000
"""More are counted and not listed. A file that starts with this many is given up."""
