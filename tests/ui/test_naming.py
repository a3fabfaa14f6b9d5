from muniment.app.actions.review.dispositions import merge, retire
from muniment.ui.memory.naming import in_words


def test_a_message_names_a_memory_by_its_words_except_in_a_command(bench):
    memory = bench.confirm("Logs are `JSON`.")
    said = in_words(bench.workspace, f"{memory} beats m-aaaaaaaaaa. Run `muniment settle {memory}`.")
    assert said == f"“Logs are JSON.” beats m-aaaaaaaaaa. Run `muniment settle {memory}`."


def test_a_refused_decision_quotes_the_memory(ui, bench):
    kept, proposal = bench.confirm("Logs are JSON."), bench.propose("Fonts are bundled.")
    retire(bench.reviewer, [kept])
    ui.context.decide(lambda reviewer, _: merge(reviewer, proposal, kept))
    ui.settle()
    assert "“Logs are JSON.”" in ui.text()
    assert kept not in ui.text()


def test_the_cause_of_a_check_quotes_the_memory_that_changed(ui, bench):
    base = bench.confirm("Logs are JSON.")
    bench.confirm("The parser needs no patterns.", depends_on=base)
    retire(bench.reviewer, [base])
    ui.notice()
    assert "It depends on “Logs are JSON.”" in ui.text()
