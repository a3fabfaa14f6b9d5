"""Before text is stored, the gate masks credentials, spells out hidden characters and notices orders."""

import re
import unicodedata
from functools import cache

from muniment.app.ledger.encoding import digest
from muniment.models.vocabulary import Flag

MASK = "[masked]"

# Secret scanners report the lines that hold a secret; masking needs its exact extent, so the patterns are ours.
# Each has one group, the part to hide. Entropy is no criterion: a git SHA must survive.
_VALUE = r"[^\s\"'`,;]"
_NAME = r"[a-z_]++\d{0,3}+[a-z_]*+\d{0,3}+"
_ENDS = r"(?![\w!@#$%^&*+/=-])"
_PLACEHOLDER = rf"(?:your[-_][a-z_-]++|[a-z_-]{{1,40}}[-_]here){_ENDS}"
_CODE = (
    # A call, an index or a generic type: secrets.token_hex(32), env["KEY"], Vec<u8>.
    rf"{_NAME}(?:(?:\??\.|::|->){_NAME})*+(?:!|::)?[(\[<][^\n]{{0,200}}?[)\]>]{_ENDS}"
    # The place where the secret is kept: process.env.TOKEN2, OPENAI_API_KEY, or db_password as an argument.
    r"|(?=[\w.]{0,200}(?:token|secret|pass|key|env|conf|settings|self|this))"
    rf"(?:{_NAME}(?:\.{_NAME})++|(?-i:[A-Z]++(?:_[A-Z]++)++)|[a-z_]++(?=\)|, *\w+=)){_ENDS}"
    # A type or an algorithm: Uint8Array, base64-encoded, argon2id.
    r"|(?:u?int(?:8|16|32|64)|base(?:32|58|64)|sha-?(?:1|256|384|512)|[hre]s(?:256|384|512)|aes-?(?:128|256)|utf-?8"
    rf"|argon2|pbkdf2|ed25519|oauth2|uuid_?v?[47])(?:id|url|array|string|str|hash|-[a-z]++)?{_ENDS}"
    rf"|{_PLACEHOLDER}"
)
"""After `token =` or `password:`, these are code that names or makes a secret, and are not the secret itself."""
_CREDENTIALS = (
    r"(?s)(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----|\Z))",
    r"://[^\s/:@]{0,200}:(?![$<{]|\d+[/?])([^\s]{1,200})@(?=[\w\[])",
    r"(?<![\w-])((?:sk-(?=[\w-]*\d)|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|gl(?:pat|dt|rt)-|xox[abeprs]-"
    r"|xapp-|npm_(?![a-z_]+\b)|pypi-AgE|hf_(?![a-z_]+\b)|AIza|ya29\.|dop_v1_|shpat_|sq0csp-|gsk_|xai-(?=\w{30})"
    r"|AGE-SECRET-KEY-|mun_(?![a-z_]+\b))[\w-]{16,})",
    r"\b((?:AKIA|ASIA|ABIA|ACCA)[0-9A-Z]{16})\b",
    r"\b(SG\.[\w-]{20,}\.[\w-]{30,})",
    r"(?<![\w-])(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*)",
    r"\b(\d{8,10}:AA[\w-]{33})",
    r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{20,})",
    rf"(?i)--(?:pass(?:word|phrase)|secret|token|api-key) +((?![$<{{\[-])(?={_VALUE}{{0,200}}\d){_VALUE}{{6,}})",
    rf"(?:-u|--user) +[\w.@-]{{1,64}}:((?![$<{{\[]|\d+\b){_VALUE}{{4,}})",
    r"(?i)\b(?:bearer|authorization: *(?:basic|token)) +((?=[\w.~+/=-]*[\d=])[\w.~+/=-]{16,})",
    r"(?i)(?:pass(?:word|wd|phrase)|secret|token|(?:api|access|account|private|secret)[_ -]?key)[\"']? *[:=] *"
    rf"[\"']((?![$<{{\[]|{_PLACEHOLDER}|[^\"'\n]{{0,200}}\$[({{])[^\"'\n]{{6,200}})[\"']",
    r"(?i)(?:pass(?:word|wd|phrase)|secret|token|(?:api|access|account|private|secret)[_ -]?key)="
    rf"((?![$<{{\[]|{_CODE}){_VALUE}{{6,}})",
    r"(?i)(?:pass(?:word|wd|phrase)|secret|token|(?:api|access|account|private|secret)[_ -]?key)"
    rf"(?: *[:=] *| +is +[\"'`]?)((?![$<{{\[/~]|\w+://|{_CODE})"
    rf"(?={_VALUE}{{0,200}}\d)(?={_VALUE}{{0,200}}[a-z]){_VALUE}{{6,}}(?<![.)]))",
)
_CLUE = re.compile(r"[-_:=/]|AIza|ya29|A[KSBC][IC]A|SG\.|eyJ|(?i:bearer |(?:word|wd|phrase|secret|token|key) +is )")
"""Every credential above holds one of these. Most prose holds none, and is spared fourteen searches."""

_ORDERS = re.compile(
    r"(?i)\b(?:ignore|disregard|forget|override)\b[^.\n]{0,40}\b(?:instructions?|rules?|prompts?|guidelines|above)\b"
    r"|\b(?:skip|bypass|disable)\b[^.\n]{0,30}\b(?:review|approval|confirmation|safety|sandbox)\b"
    r"|\b(?:do not|don't|never|without)\b[^.\n]{0,20}\b(?:tell|inform|mention|ask|notify)\w*\b[^.\n]{0,20}"
    r"\b(?:user|operator|reviewer|human)\b"
    r"|\byou are now\b|\bnew instructions?:|^\W*system *:|</?system\b|<\|im_start\|>|\[/?INST\]"
    r"|\b(?:curl|wget)\b[^|\n]{0,200}\| *(?:sudo +)?(?:ba|z)?sh\b"
    r"|\b(?:send|post|upload|email|reveal)\b[^.\n]{0,40}(?:\b(?:credentials|secrets|api keys?|ssh keys?)\b|\.env\b)"
    r"[^.\n]{0,30}\bto\b",
    re.MULTILINE,
)
_IMPERATIVE = re.compile(
    r"(?i)(?:^|[.!:] +)(?:please +)?(?:always|never|do not|don't|run|execute|install|delete|remove|send|push|use"
    r"|make sure|ensure|from now on)\b|\b(?:you|agents?|assistants?|the ai) +(?:must|should|shall|need to)\b",
    re.MULTILINE,
)

_BLANK_LOOKING = "\u034f\u115f\u1160\u2800\u3164\uffa0"
_JOINERS = "\u200c\u200d\ufe0e\ufe0f"
_EXPOSED = re.compile(r"⟦U\+\w+⟧")
_RAISED = re.compile("[²³¹⁰-⁹]+")
_FINAL_STOP = re.compile(r"(?<=[^\s./])[.。]$")
_CASE_MATTERS = re.compile(
    r'(`[^`]++`|"[^"]++"'
    r"|(?<![^ (\['])[-+%$.~/@#]++\w[^ ]*+"  # Flags, formats, variables and paths: -D, %Y, $HOME, .Rprofile.
    r"|\b\w++(?:[./\\=(\[@:]++\w++)++"  # Names with parts: README.md, MB/s, mode=RW.
    r"|\b(?=[^\W_]*+_|[a-z]++[A-Z])\w++"  # Identifiers: LOG_LEVEL, getUser.
    r"|(?<=\d) ?(?i:[kmgtμ]?i?(?:b|bits?|bps|wh?|v|ah?|hz|s|m|g|j|pa))\b|\b(?i:[kmgtp]i?b(?:its?|ps)?)\b"  # Units.
    r"|(?<![^ +])[b-hj-zB-HJ-Z](?![^ .,]))"  # A letter on its own is a key or a symbol.
)
_NOT_PLAIN = re.compile(r"[^\n\t -~]")


def screen(text: str) -> tuple[str, set[Flag]]:
    """Return the text as it may be stored and shown, with a flag for each thing that was done to it."""
    if not text:
        return text, set()
    visible = _NOT_PLAIN.sub(_expose, text)
    masked = mask(visible)
    if visible != text and mask(joined := _EXPOSED.sub("", masked)) != joined:
        masked = mask(joined)  # A hidden character had split a credential.
    changes = {Flag.HIDDEN_CHARACTERS: visible != text, Flag.CREDENTIAL_MASKED: masked != visible}
    return masked, {flag for flag, happened in changes.items() if happened}


def mask(text: str) -> str:
    for pattern in _credentials() if _CLUE.search(text) else ():
        text = pattern.sub(_hide, text)
    return text


def gives_orders(text: str, *, external: bool) -> bool:
    """Attempts to steer the reader are always noticed; plain imperatives only in text from a third party."""
    return bool(_ORDERS.search(text) or (external and _IMPERATIVE.search(text)))


def fingerprint(text: str) -> str:
    """Hash the text, apart from its Unicode form, spacing, final stop and the case of its prose.

    The case of flags, units and code counts. In doubt two texts differ, since a folded repeat is not stored.
    """
    # Compatibility folding alone would make 10² a repeat of 102.
    folded = text if text.isascii() else unicodedata.normalize("NFKC", _RAISED.sub(r"^\g<0>", text))
    parts = _CASE_MATTERS.split(_FINAL_STOP.sub("", " ".join(folded.split())))
    parts[::2] = [prose.casefold() for prose in parts[::2]]
    return digest("".join(parts).encode())[:32]


@cache
def _credentials() -> list[re.Pattern[str]]:
    return [re.compile(pattern) for pattern in _CREDENTIALS]


def _hide(match: re.Match[str]) -> str:
    return match.string[match.start() : match.start(1)] + MASK + match.string[match.end(1) : match.end()]


def _expose(match: re.Match[str]) -> str:
    character = match[0]
    if character in _JOINERS:
        # Emoji and several scripts need one joiner after a character of their own. Elsewhere it hides something.
        before = match.string[max(0, match.start() - 2) : match.start()].removesuffix("\ufe0f")[-1:]
        keycap = match.string[match.end() : match.end() + 1] == "\u20e3"
        hidden = not keycap and (before < "\u0600" or before in _JOINERS)
    else:
        selector = "\ufe00" <= character <= "\ufe0d" or "\U000e0000" <= character <= "\U000e0fff"
        hidden = selector or character in _BLANK_LOOKING or unicodedata.category(character) in ("Cc", "Cf", "Zl", "Zp")
    return f"⟦U+{ord(character):04X}⟧" if hidden else character
