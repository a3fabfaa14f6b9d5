"""These functions handle text as it comes from other programs."""


def well_formed(text: str) -> str:
    """Replace lone surrogates, which come of undecodable file names and of exports that cut an emoji in two."""
    return text.encode(errors="replace").decode()


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
