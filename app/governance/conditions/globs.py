"""Globs match paths as they do in the clients' own rule files."""

from collections.abc import Callable, Sequence
from functools import lru_cache


def matches(globs: Sequence[str], path: str) -> bool:
    """Say whether a path, named from the repository's root, matches any of the globs and none that starts with `!`.

    A glob without a slash matches in any folder, and one that names a folder matches all that is in it.
    """
    return bool(globs) and _matcher(tuple(globs))(path)


@lru_cache(maxsize=1024)
def _matcher(globs: tuple[str, ...]) -> Callable[[str], bool]:
    from wcmatch import glob  # A moment that meets no glob does not pay for this import.
    from wcmatch._wcparse import PatternLimitException

    flags = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.NEGATE | glob.NEGATEALL | glob.FORCEUNIX
    try:
        return glob.compile([each for written in globs for each in _spellings(written)], flags=flags).match
    except PatternLimitException:
        return lambda path: True  # Its braces expand too far to be tried, and when in doubt a memory is served.


def _spellings(written: str) -> list[str]:
    negation, glob = ("!", written[1:]) if written.startswith("!") else ("", written)
    rooted = glob.strip("/") if "/" in glob.rstrip("/") else f"**/{glob.rstrip('/')}"
    # Routers name folders `[id]`, so brackets may be meant as they stand.
    spellings = dict.fromkeys([rooted, rooted.replace("[", "[[]")])
    below = ("",) if rooted.endswith("/*") else ("", "/**")
    return [f"{negation}{each}{ending}" for each in spellings for ending in below]
