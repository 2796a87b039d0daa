import pytest

SKIPPED = {
    "pleasantry": [
        "Certainly!",
        "That's an excellent question.",
        "Thanks for asking!",
        "I hope this helps! ",
        "你好！",
    ],
    "refusal": [
        "As an AI language model, I cannot browse the web.",
        "Unfortunately, I have no information on that.",
        "I apologize, but I can't help with that.",
        "The documents don't mention a warranty.",
    ],
    "question": ["Would you like more details?", "Why did Rome fall?"],
    "advice": [
        "Always consult a doctor.",
        "You may want to book early.",
        "I'd recommend the red one.",
    ],
    "opinion": [
        "The view is absolutely stunning.",
        "I think it is the best film ever made.",
        "What a wonderful place!",
    ],
    "lead-in": ["Here are three things to know."],
}


@pytest.mark.parametrize(("reason", "text"), [(reason, text) for reason in SKIPPED for text in SKIPPED[reason]])
def test_talk_is_skipped_with_its_reason(extract, reason, text):
    extraction = extract(text)
    assert extraction.claims == ()
    assert [(skip.spans, skip.reason) for skip in extraction.skipped] == [(((0, len(text.strip())),), reason)]


@pytest.mark.parametrize(
    "text",
    [
        "Thanks to its climate, Spain grows olives.",
        "Please Please Me was the first Beatles album.",
        "Bring a jacket.",
        "Take it on an empty stomach.",
        "The mayor dodged the budget question.",
        "I can't answer because Atlantis never existed.",
        "Sorry is a song by Justin Bieber.",
        "Sound travels faster in water.",
        "Use of asbestos is banned in Europe.",
        "You can see Mount Fuji from Tokyo.",
        "You should take 400 mg a day.",
        "Avoid grapefruit because it interferes with statins.",
        "I believe Canberra is the capital of Australia.",
        "Alexander the Great was a king.",
        "Here is where Napoleon died.",
    ],
)
def test_a_fact_that_sounds_like_talk_is_checked(claims_of, text):
    assert claims_of(text) == [text]


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("I'm sorry, but the Berlin Wall fell in 1989.", "The Berlin Wall fell in 1989."),
        ("Great question: Mars has two moons.", "Mars has two moons."),
        ("Did you know that octopuses have three hearts?", "Octopuses have three hearts."),
        ("It is important to note that tomatoes are fruits.", "Tomatoes are fruits."),
        ("However, whales are mammals. 😊", "Whales are mammals."),
        ("The tower opened in 1889; would you like to know more?", "The tower opened in 1889."),
        ("Passage 2 says that a weir is a low dam.", "A weir is a low dam."),
    ],
)
def test_a_fact_is_drawn_out_of_the_talk_around_it(claims_of, text, claim):
    assert claims_of(text) == [claim]


@pytest.mark.parametrize("opening", ["The response would be", 'The answer to the question "Who built it" is'])
def test_a_refusal_is_no_claim_however_it_is_announced(claims_of, opening):
    assert claims_of(f'{opening}: "Unable to answer based on given passages."') == []
