import pytest

from tests.support.importing import contents, read

FACTS = ["Du wohnst in Leipzig.", "Du hast Diabetes Typ 1.", "Deine Tochter heißt Mila."]


def listed(mark):
    return "\n".join(mark.format(number) + fact for number, fact in enumerate(FACTS, 1))


@pytest.mark.parametrize(
    "reply",
    [
        listed(""),
        listed("• ").replace("\n", "\r\n\r\n"),
        f"Klar! Das weiß ich über dich:\n\n{listed('{}. ')}\n\nSag Bescheid, wenn etwas fehlt!",
        f"Gern, hier ist alles, was ich mir bisher gemerkt habe:\n{listed('')}\nFehlt etwas?",
        f"```text\n{listed('- ')}\n```",
        listed("* ").replace("Diabetes ", "**Diabetes**\n  "),
        f"Bitte:\n```json\n{FACTS}\n```".replace("'", '"'),
        str({"memories": [{"content": each, "kind": "Tatsache"} for each in FACTS]}).replace("'", '"'),
    ],
)
def test_any_plain_list_gives_its_entries_and_not_the_chats_own_remarks(tmp_path, reply):
    assert contents(tmp_path / "reply.txt", reply, format="list") == FACTS


def test_an_entry_keeps_its_heading_and_what_is_left_out_is_named(tmp_path):
    reading = read(
        tmp_path / "reply.txt",
        "What I know about you:\n### 家族\n・猫がいる\n\n**Work**\n- Tools:\n  - Vim\n- Nurse\nBye!",
    )
    assert [each.claim.content for each in reading.entries] == ["家族: 猫がいる", "Work › Tools: Vim", "Work: Nurse"]
    assert [each.where for each in reading.notes] == ["reply.txt:1", "reply.txt:9"]


def test_a_text_file_with_a_sentence_on_each_line_is_a_list(tmp_path):
    assert contents(tmp_path / "facts.txt", listed("")) == FACTS


@pytest.mark.parametrize(("person", "model"), [("You said:\n", "ChatGPT said:\n"), ("## User\n", "## Assistant\n")])
def test_of_a_copied_chat_only_the_persons_turns_are_read(tmp_path, person, model):
    chat = f"{person}I prefer trains.\n\n{model}Always book early.\n\n{person}Never book night flights."
    assert contents(tmp_path / "chat.md", chat) == ["I prefer trains.", "Never book night flights."]


def test_a_reply_in_prose_gives_its_sentences(tmp_path):
    facts = ["Du fliegst am 3. März 2027.", "Du gehst zu Dr. Lee.", "Du magst Tee."]
    assert (
        contents(tmp_path / "reply.txt", f"Das weiß ich über dich. {' '.join(facts)} Stimmt das?", format="list")
        == facts
    )
