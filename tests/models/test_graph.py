from hypothesis import given
from hypothesis import strategies as st

from muniment.models.memories.claim import Draft
from muniment.models.memories.graph import Connection, Observation, read_sentence

WORDS = st.lists(st.sampled_from(["a", "温", " ", "\n", "\r\n", "\t", '"', "\\", " (", ")", ": ", " -[", "]-> "])).map(
    "".join
)


@given(st.builds(Observation, WORDS, WORDS, st.none() | WORDS) | st.builds(Connection, WORDS, WORDS, WORDS))
def test_any_statement_reads_back_from_its_sentence_as_a_proposal_holds_it(statement):
    read = read_sentence(Draft.parse({"content": statement.sentence}).content)
    assert (type(read), read) == (type(statement), statement)
