"""These functions handle text as it comes from other programs."""

import re
import unicodedata

_CODE = re.compile(r"(?s)```.*?(?:```|\Z)|`[^`\n]*`")


def well_formed(text: str) -> str:
    """Replace lone surrogates, which come of undecodable file names and of exports that cut an emoji in two."""
    return text.encode(errors="replace").decode()


def prose_of(text: str) -> str:
    """Return the text without its code, and with full-width and other variant characters made plain."""
    return unicodedata.normalize("NFKC", _CODE.sub("", text))


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
