"""These lists hold the English that the rules know. A missing word costs a missed hint, never a wrong decision."""

from muniment.app.packets.terms import terms


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _stems(text: str) -> frozenset[str]:
    return frozenset(terms(text, keep_stop_words=True))


DETERMINERS = _words("a an the our their its his her my your this that these those all every each any some")
AUXILIARIES = _words("is are am was were be been has have had do does did can could may might must shall should will")
PREPOSITIONS = _words("in on at to by with from of as into onto through via under over per within until than using")
CONDITIONS = _words("for when whenever if unless during while before after except")
"""What follows these says where or when a statement applies."""
FILLERS = _words(
    "we us i you they it he she there and or but so also always only just still now currently please up out about "
    "being would anymore more which who instead rather called named allowed permitted ok okay fine"
)
SMALL = DETERMINERS | AUXILIARIES | PREPOSITIONS | CONDITIONS | FILLERS
OPENERS = _words("we i you always never do please avoid omit")
"""A sentence that starts with one of these has no subject to speak of."""
CLAUSES = _words("that which who because when if and but")
PRESENT = _words("is are be must should")

NEGATORS = _words(
    "not no non never none nobody nothing neither nor avoid omit forbidden prohibited banned disallowed "
    "nicht kein keine nie pas jamais nunca não niet не 不 没 无 勿 禁"
)
NEGATIVES = {
    **dict.fromkeys(("optional", "without", "unnecessary"), "require"),
    **dict.fromkeys(("disabled", "disable"), "enable"),
    **dict.fromkeys(("exclude", "excludes", "excluded", "excluding"), "include"),
    **dict.fromkeys(("deprecated", "dropped", "removed", "unsupported"), "support"),
    **{"private": "public", "closed": "open", "false": "true", "manual": "automatic", "manually": "automatically"},
    **{"failing": "pass", "fails": "pass", "stateless": "stateful", "dislikes": "like", "hates": "like"},
}
"""Each says "not" of another word."""
OPPOSITES = (("before", "after"), ("over", "under"), ("<", ">"))
NEGATED_BY_PREFIX = _stems(
    "safe secure encrypted compatible valid mutable synchronous synchronously available stable signed limited "
    "sensitive blocking active authenticated used reliable deterministic ordered versioned pinned tested correct"
)
SYNONYMS = {
    **dict.fromkeys(("need", "needs", "needed", "mandatory", "necessary"), "require"),
    **dict.fromkeys(("begin", "begins"), "start"),
    **{"led": "lead", "took": "take", "paid": "pay", "ran": "run", "made": "make", "wrote": "write"},
    **{"postgresql": "postgres", "k8s": "kubernetes", "golang": "go", "repo": "repository", "db": "database"},
    **{"docs": "documentation", "prod": "production", "max": "maximum", "min": "minimum", "sent": "send"},
}

LIGHT_VERBS = _stems(
    "use keep kept store live locate run go goes get set write written build built hold held host stay happen take"
)
"""They join a subject to a value, and say little themselves."""
CHANGES = _words(
    "moved migrated switched changed upgraded downgraded replaced renamed raised lowered "
    "postponed rewritten bumped replace switch migrate"
)
COMMONPLACE = _stems(" ".join(SMALL | NEGATORS) + " use run make sure note tip warning example e g dont")
"""Instructions on any subject are full of these, so sharing them shows nothing."""
ANNOUNCING = (
    *("no longer", "any ?more", "from now on", "as of (?:now|today)", "used to be", "turn(?:s|ed) out", "after all"),
    *("(?:went|gone|going|go) back to", "(?:i|we|that|this) (?:was|were) (?:wrong|mistaken)", "correction"),
    *("(?:moved|migrated|switched|changed|reverted)(?: \\S+){0,4} (?:to|from)", "(?:replaced|superseded) (?:by|with)"),
    *("(?:is|are) now", "now (?:uses?|lives?|runs?|requires?)", "(?:was|were|been|being) (?:removed|dropped|renamed)"),
    "we (?:dropped|stopped|replaced|removed|abandoned)",
)
"""These patterns are how a text says that it corrects what was known before."""
FOREIGN = _words(
    "der das und ist nicht werden wird mit le la les des est dans pour une el los las que en se de del por para con "
    "il che di sono het een van zijn och att är ikke og em não uma jest się na"
)
"""A text with one of these words is not in English, which is all that the models can read."""
CHOOSING = _stems("use prefer")
OWNING = _stems("own lead maintain manage")
ADDING = _stems(
    "support know like love enjoy depend include contain expose import call accept handle read check ship speak "
    "offer provide cover add allow describe propose believe value find feel plan"
)
"""What is said with one of these leaves room for more of the same."""
VERBS = (
    LIGHT_VERBS
    | OWNING
    | ADDING
    | _stems(
        "require prefer listen expire start end last send deploy target indent cost return belong retry work pay make"
    )
)
IRREGULAR_PAST = _words("went got had made took found saw gave ran met won lost bought felt began came said wrote did")

LABELS = _stems(
    "ticket issue pr bug build attempt try retry run step note item number iteration pass loop round rule fact job "
    "task case test commit session batch check turn pep rfc adr"
)
"""A number after one of these says which one is meant."""
SETTINGS = _stems("production staging development dev sandbox windows linux macos ios android")
ATTRIBUTES = _stems(
    "branch default format language name owner provider vendor tool framework database engine mode policy strategy "
    "level region colour color theme currency timezone status licence license"
)
"""A thing has only one of these at a time."""

FAMILIES = {
    stem: family
    for family, members in {
        "database": "postgres mysql mariadb sqlite mongodb dynamodb oracle cassandra cockroachdb redis memcached",
        "package manager": "npm pnpm yarn bun pip uv poetry pipenv conda pdm",
        "language": "python java kotlin rust ruby php typescript javascript scala swift c++ c# elixir node",
        "framework": "react vue svelte angular django flask fastapi rails express",
        "host": "aws gcp azure heroku vercel netlify",
        "CI service": "jenkins circleci travis buildkite",
        "test runner": "pytest unittest jest vitest mocha",
        "linter": "ruff flake8 pylint eslint biome prettier",
        "protocol": "graphql grpc soap",
        "file format": "json yaml toml xml csv",
        "indentation": "tabs spaces",
        "branch name": "main master trunk",
    }.items()
    for stem in _stems(members)
}
"""These products are alternatives to each other, however they are capitalised."""
