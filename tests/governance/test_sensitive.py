import pytest

from muniment.app.governance.sensitive import sensitive_subject


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("I am seeing a therapist", "health"),
        ("Has type 2 diabetes.", "health"),
        ("Du nimmst Medikamente gegen Bluthochdruck.", "health"),
        ("私は糖尿病です", "health"),
        ("The user earns about $90,000.", "money"),
        ("My savings are in one fund.", "money"),
        ("Her younger son plays chess.", "family"),
        ("Ich habe zwei Kinder.", "family"),
        ("My passport number ends in 42.", "identity"),
        ("The health check polls every child process of its parent.", None),
        ("The identity provider stores the account's address and font family.", None),
        ("Therefore the `cancer` fixture stays.", None),
    ],
)
def test_what_concerns_a_persons_life_is_told_from_the_same_words_in_software(text, subject):
    assert sensitive_subject(text) == subject
