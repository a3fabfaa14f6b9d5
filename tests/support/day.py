"""An invented day of 200 proposals, with planted conflicts and cautions."""

import random
from itertools import product
from typing import NamedTuple

from muniment.app.actions.intake.propose import as_agent, propose
from muniment.models.memories.claim import Draft

AGENTS = ("claude-code", "codex", "cursor")
CONFLICTS = {
    "The gateway accepts 200 requests per second.": "The gateway accepts 50 requests per second.",
    "Orders are stored in Postgres.": "Orders are stored in DynamoDB.",
    "Hotfixes may skip the staging environment.": "Hotfixes must not skip the staging environment.",
    "Noor owns the shipping service.": "Elias owns the shipping service.",
    "The spring sale starts on 14 April.": "The spring sale starts on 2 May.",
    "The storefront runs on Node 20.": "The storefront runs on Node 22.",
    "Guest checkout is enabled.": "Guest checkout is disabled.",
    "Abandoned carts are kept for 30 days.": "We keep abandoned carts for one week.",
    "Product photos are resized by Imgix.": "We replaced Imgix with Thumbor for product photos.",
    "Customers can cancel an order at any time.": "Once packed, an order is final.",
}
CAUTIONS = (
    "Never run migrations on Fridays.",
    "Do not replay the payments queue: it charges cards twice.",
    "Dropping the search index takes the shop offline for an hour.",
    "Never point a load test at the production gateway.",
    "Rotating the signing key logs out every customer.",
)
TOPICS = "date currency address coupon tax invoice stock review basket locale slug image email banner wishlist"
TRIVIA = [
    pattern.format(topic=topic, Topic=topic.title())
    for topic, pattern in product(
        TOPICS.split(),
        (
            "{Topic} parsing is in lib/{topic}.py",
            "The {topic} tests are in tests/test_{topic}.py",
            "The {topic} module has no type hints yet.",
            "Fixed a typo in the {topic} docstring.",
            "{Topic} fixtures are loaded from fixtures/{topic}.json",
        ),
    )
]
LOOPING = (
    "The nightly build is still failing after {n} retries.",
    "Attempt {n}: restarted the runner and the build failed again.",
    "The build queue holds {n} jobs.",
)


class Planted(NamedTuple):
    conflicts: set[str]
    cautions: set[str]


def live_a_day(bench):
    """75 pieces of trivia, 50 repeats, 60 from a looping agent, ten conflicts and five cautions, in a mixed order."""
    chance = random.Random(0)
    for known in CONFLICTS:
        bench.confirm(known, scope="shop")
    said = [*TRIVIA, *chance.choices([*TRIVIA, *CONFLICTS], k=50), *CONFLICTS.values(), *CAUTIONS]
    day = [(text, chance.choice(AGENTS)) for text in said]
    day += [(LOOPING[n % 3].format(n=n + 2), "ci-bot") for n in range(60)]
    chance.shuffle(day)
    ids = {}
    for text, agent in day:
        bench.wait(120_000)
        grave = {"kind": "caution", "stakes": "high"} if text in CAUTIONS else {}
        draft = Draft.parse({"content": text, "scope": "shop", **grave})
        ids[text] = propose(bench.workspace, draft, as_agent(agent, run=f"{agent} today")).id
    return Planted({ids[text] for text in CONFLICTS.values()}, {ids[text] for text in CAUTIONS})
