from random import Random

from muniment.app.actions.library.atlas.clusters import regions
from muniment.app.actions.library.atlas.link_graph import link_graph
from muniment.app.actions.library.atlas.survey import Point, survey
from muniment.app.actions.review import dispositions
from muniment.models.vocabulary import Level


def test_memory_in_force_clusters_by_scope_and_topic_with_its_marks(bench):
    tabs = bench.confirm("Invoices are numbered by year", scope="shop", stakes="high")
    dispositions.keep_both(
        bench.reviewer, bench.propose("An invoice has a random number", scope="shop"), tabs, contradict=True
    )
    bench.confirm("Chase the courier", scope="shop", kind="open_loop", tags="shipping", stakes="low")
    bench.confirm("Parcels leave at noon", scope="shop", tags="Shipping", stakes="low")
    bench.confirm("Posts are Markdown", scope="blog")
    bench.propose("Unreviewed", scope="blog")

    shop, blog = regions(survey(bench.workspace))
    assert (shop.scope, shop.weight, blog.scope, blog.weight) == ("shop", 8, "blog", 2)
    invoices, shipping = shop.clusters
    assert invoices.topic == "Invoice, number"
    assert [point.conflicted for point in invoices.points] == [True, True]
    assert (shipping.topic.casefold(), [point.open for point in shipping.points]) == ("shipping", [True, False])


def test_topics_are_named_by_headings_or_shared_phrases_and_never_by_code_or_filler(bench):
    for line, text in enumerate(("Testing › Mocks: Call `make mocks`.", "Testing › Speed: Call it with `fast=false`.")):
        bench.confirm(text, source=f"AGENTS.md:{line}")
    for text in (
        "Call the payment gateway once.",
        "The payment gateway times out.",
        "Call it false.",
        "Say `gateway`.",
    ):
        bench.confirm(text)
    (region,) = regions(survey(bench.workspace))
    assert sorted((each.topic, len(each.points)) for each in region.clusters) == [
        ("", 2),
        ("Payment gateway", 2),
        ("Testing", 2),
    ]


def test_ten_thousand_memories_make_few_clusters_and_none_is_lost():
    random = Random(0)

    def point(number):
        words = {str(word): str(word) for word in random.choices(range(400), k=5)}
        scope = f"p{random.randrange(40)}/{random.randrange(5)}"
        return Point(str(number), "", scope, Level.LOW, 0, False, False, False, words)

    clusters = [cluster for region in regions([point(each) for each in range(10_000)]) for cluster in region.clusters]
    assert len(clusters) <= 45
    assert sorted(int(each.id) for cluster in clusters for each in cluster.points) == list(range(10_000))


def test_a_graph_holds_the_lineage_and_links_in_both_directions(bench):
    first, base = bench.confirm("First"), bench.confirm("Base")
    second = bench.confirm("Second", supersedes=first, depends_on=base)
    third = bench.confirm("Third", supersedes=second)
    doubt = bench.propose("Doubt", contradicts=second)

    found = link_graph(bench.workspace, second)
    assert found.lineage == [first, second, third]
    assert {(link.source, link.relation, link.target, link.confirmed) for link in found.links} == {
        (second, "supersedes", first, True),
        (third, "supersedes", second, True),
        (second, "depends_on", base, True),
        (doubt, "contradicts", second, False),
    }
