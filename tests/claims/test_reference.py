import pytest


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Marie Curie married Pierre Curie in 1895. He died in 1906.", "Pierre Curie died in 1906."),
        ("Marie Curie married Pierre Curie in 1895. She died in 1934.", "Marie Curie died in 1934."),
        ("Dr. Okafor leads the lab. His team found a comet.", "Dr. Okafor's team found a comet."),
        ("The Nile is a river in Africa. It flows north.", "The Nile flows north."),
        ("Velmouth is a port town. Its harbour freezes in winter.", "Velmouth's harbour freezes in winter."),
        ("The Beatles formed in 1960. They split in 1970.", "The Beatles split in 1970."),
        ("Oskar Brandvold founded Telvik Marine in 1972. The company builds ferries.", "Telvik Marine builds ferries."),
        ("Mira Sol joined Delft Labs in 2004. The company makes pumps.", "Delft Labs makes pumps."),
        ("The capital of Peru is Lima. The city has ten million people.", "Lima has ten million people."),
        ("Leeds opened the Orm Wetland Reserve in 1998. The reserve is small.", "The Orm Wetland Reserve is small."),
        ("The Glass Orchard is a novel. The book won two prizes.", "The Glass Orchard won two prizes."),
        ("## Nadia Orlowe\n\n### Early life\n\nShe grew up on a farm.", "Nadia Orlowe grew up on a farm."),
        ("Here is a short biography of Ines Carvo.\n\nShe was born in Porto.", "Ines Carvo was born in Porto."),
        (
            "Oskar Brandvold founded Telvik Marine in 1972. It employs 400 people. He retired in 1999.",
            "Oskar Brandvold retired in 1999.",
        ),
    ],
)
def test_a_pronoun_or_description_gets_its_name(claims_of, text, last):
    assert claims_of(text)[-1] == last


@pytest.mark.parametrize(
    ("before", "sentence"),
    [
        ("Google bought YouTube in 2006.", "The company was founded in 2005."),
        ("Acme launched a phone in 2020.", "It sold a million units."),
        ("Columbus reached the New World in 1492.", "The world is round."),
        ("The Orm Bridge is old. Pont Neuf stands in Paris.", "The bridge opened in 1607."),
        ("The Orm Event was brief. An asteroid struck later.", "This event killed the dinosaurs."),
        ("The population of Peru is 34 million.", "It borders Chile."),
        ("The Nile is a river in Africa.", "It takes a month to reach the source."),
        ("The Nile is a river in Africa.", "It is believed that the source is in Burundi."),
        ("Marie Curie won two prizes.", "In his memoir, Einstein praised the work."),
        ("Marie Curie won two prizes.", "He died in 1906."),
        ("Tom Vane is a judge. George Lund nominated him in 2005.", "He took office in 2006."),
        ("Tom Vane is a judge. His father was a baker.", "He lives in Leeds."),
    ],
)
def test_a_doubtful_or_empty_pronoun_stays(claims_of, before, sentence):
    assert claims_of(f"{before} {sentence}")[-1] == sentence


@pytest.mark.parametrize(
    ("question", "answer", "claim"),
    [
        ("Who was Benedek Halasz?", "He was a Hungarian painter.", "Benedek Halasz was a Hungarian painter."),
        ("How tall is the Eiffel Tower?", "It's 330 metres tall.", "The Eiffel Tower is 330 metres tall."),
        ("Who married Marie Curie?", "He was a physicist.", "He was a physicist."),
        ("When did the Corvane Bridge open?", "1974", "The Corvane Bridge opened in 1974."),
        ("When was the Corvane Bridge built?", "In 1974.", "The Corvane Bridge was built in 1974."),
        ("What year did WWII end?", "Sure! It was 1945. Hope that helps!", "WWII ended in 1945."),
        ("Who wrote The Glass Orchard?", "Tamsin Rooke", "Tamsin Rooke wrote The Glass Orchard."),
        ("What's the capital of Australia?", "The answer is **Canberra**.", "The capital of Australia is Canberra."),
        ("How many moons does Mars have?", "Two.", "Mars has two moons."),
        ("Is Pluto a planet?", "No.", "Pluto is not a planet."),
        ("Which river flows through Paris?", "The Seine.", "The Seine flows through Paris."),
        ("Can I bring a dog?", "Absolutely!", "You can bring a dog."),
        ("True or false: the pier is older than the church.", "True.", "The pier is older than the church."),
        ("中国的首都是哪里？", "北京。", "中国的首都是哪里：北京。"),
        ("What does Norway border?", "Norway borders Sweden.", "Norway borders Sweden."),
        ("Quelle est la capitale ?", "La capitale de la France est Paris.", "La capitale de la France est Paris."),
    ],
)
def test_an_answer_is_read_with_its_question(claims_of, question, answer, claim):
    assert claims_of(answer, question) == [claim]


def test_a_cited_passage_is_nothing_that_a_pronoun_stands_for(claims_of):
    claims = claims_of("Passage 2 suggests making sage tea. Once it is cooled down, swish the tea around your mouth.")
    assert "passage" not in claims[-1].lower()
