import pytest

SPLIT = {
    "verbs": [
        ("Hanna Roos left Delft in 1999, moved to Oslo and retired in 2020.",
         "Hanna Roos left Delft in 1999.", "Hanna Roos moved to Oslo.", "Hanna Roos retired in 2020."),
        ("The bridge was built in 1900 and demolished in 1950.",
         "The bridge was built in 1900.", "The bridge was demolished in 1950."),
        ("Tom Vane was born in Ohio and studied law at Yale.",
         "Tom Vane was born in Ohio.", "Tom Vane studied law at Yale."),
        ("The museum opened in 1990 but closed in 2001.", "The museum opened in 1990.", "The museum closed in 2001."),
        ("Hanna Roos joined Delft Labs in 1999, became its director in 2005, and retired in 2020.",
         "Hanna Roos joined Delft Labs in 1999 and became its director in 2005.", "Hanna Roos retired in 2020."),
    ],
    "objects": [
        ("The loaf contains wheat, milk and soy.",
         "The loaf contains wheat.", "The loaf contains milk.", "The loaf contains soy."),
        ("It is categorized as a karaoke bar, nightlife spot, dive bar, and regular bar.",
         *(f"It is categorized as a {kind}." for kind in ("karaoke bar", "nightlife spot", "dive bar", "regular bar"))),
        ("Ana Ruiz is a poet and editor.", "Ana Ruiz is a poet.", "Ana Ruiz is an editor."),
        ("The team won 3 golds and 2 silvers in 2012.",
         "The team won 3 golds in 2012.", "The team won 2 silvers in 2012."),
        ("Johnson & Johnson makes vaccines and shampoo.",
         "Johnson & Johnson makes vaccines.", "Johnson & Johnson makes shampoo."),
    ],
    "clauses": [
        ("Flu is common, but the death rate is low.", "Flu is common.", "Flu is common, but the death rate is low."),
        ("The ferry runs daily, and these trips are free for children.",
         "The ferry runs daily.", "The ferry runs daily, and these trips are free for children."),
        ("Mars is red; Venus is yellow.", "Mars is red.", "Venus is yellow."),
        ("Lions live in groups, whereas tigers live alone.", "Lions live in groups.", "Tigers live alone."),
        ("Oslo lies on a fjord, and it has 700,000 residents.", "Oslo lies on a fjord.", "Oslo has 700,000 residents."),
    ],
    "appositives": [
        ("Paris, the capital of France, has 2 million people.",
         "Paris has 2 million people.", "Paris is the capital of France."),
        ("Lio Tan, CEO of Vantex, resigned in May.", "Lio Tan resigned in May.", "Lio Tan was CEO of Vantex."),
        ("Ada Reyl — a chemist from Lyon — won the prize.",
         "Ada Reyl won the prize.", "Ada Reyl was a chemist from Lyon."),
        ("Tom Vane was born in Ulm, a city in Germany.", "Tom Vane was born in Ulm.", "Ulm is a city in Germany."),
    ],
    "relatives": [
        ("Dr. Ivo Brandt, who led the trial, resigned in 2019.",
         "Dr. Ivo Brandt resigned in 2019.", "Dr. Ivo Brandt led the trial."),
        ("The Tarn Dam (which opened in 1950) supplies Oslo.",
         "The Tarn Dam supplies Oslo.", "The Tarn Dam opened in 1950."),
        ("Tom Vane, whose father was a baker, became a judge.",
         "Tom Vane became a judge.", "Tom Vane's father was a baker."),
        ("Vantex is a Danish firm that makes pumps.", "Vantex is a Danish firm.", "Vantex makes pumps."),
    ],
    "participles": [
        ("Born in Ulm, Albert Einstein moved to Munich in 1880.",
         "Albert Einstein was born in Ulm.", "Albert Einstein moved to Munich in 1880."),
        ("The pier, built in 1902, is 400 m long.", "The pier is 400 m long.", "The pier was built in 1902."),
        ("Standing 330 metres tall, the Eiffel Tower dominates Paris.",
         "The Eiffel Tower stands 330 metres tall.", "The Eiffel Tower dominates Paris."),
        ("Rita Moss won the election in 1980, becoming the first female mayor of Leeds.",
         "Rita Moss won the election in 1980.", "Rita Moss became the first female mayor of Leeds."),
    ],
    "dates": [
        ("Edda Varnholm (1867–1934) was a Swedish chemist.",
         "Edda Varnholm was a Swedish chemist.", "Edda Varnholm was born in 1867.", "Edda Varnholm died in 1934."),
        ("Jon Pell (born 4 May 1950) is a judge.", "Jon Pell is a judge.", "Jon Pell was born on 4 May 1950."),
        ("The Thirty Years' War (1618–1648) ruined Saxony.",
         "The Thirty Years' War ruined Saxony.", "The Thirty Years' War lasted from 1618 to 1648."),
    ],
    "scope": [
        ("The drug may cause nausea and reduce appetite.",
         "The drug may cause nausea.", "The drug may reduce appetite."),
        ("The minister allegedly took bribes and hid the money.",
         "The minister allegedly took bribes.", "The minister allegedly hid the money."),
        ("If it rains, the match is cancelled and tickets are refunded.",
         "If it rains, the match is cancelled.", "If it rains, tickets are refunded."),
        ("According to the ministry, exports rose 4% and imports fell 2%.",
         "According to the ministry, exports rose 4%.", "According to the ministry, imports fell 2%."),
        ("In 1990, Ana Ruiz moved to Paris and opened a shop.",
         "In 1990, Ana Ruiz moved to Paris.", "Ana Ruiz opened a shop."),
    ],
}  # fmt: skip

WHOLE = {
    "negation": [
        "The sauce does not contain milk and eggs.",
        "Tom Vane did not resign or apologise.",
        "Nobody has climbed the peak and returned alive.",
        "Neither Bo nor Al attended.",
    ],
    "attribution": [
        "Critics say the dam is unsafe and the town is at risk.",
        "Tom Vane denied that he stole the money and fled the country.",
        "The plant makes cars and employs 300 people, according to Reuters.",
        "The study suggests that coffee, which contains caffeine, raises blood pressure.",
        'The mayor said, "The dam is safe. It will last for a century."',
    ],
    "no list": [
        "Mara Quill plays Dora on The Brave and the Idle.",
        "He attended the University of Orm, Riverside, and later the University of Kent.",
        "The menu includes appetizers, soups, salads, curries, stir-fries, noodle dishes, and desserts.",
    ],
    "condition": [
        "The gate closes and the siren sounds if the river floods.",
        "Taken daily, the drug lowers blood pressure.",
        "Students who cheat are expelled.",
        "The firm plans to open a plant and hire 200 people.",
    ],
    "quantifier": [
        "Only 10% of members vote and pay dues.",
        "Few people own a boat and a plane.",
        "Most birds eat seeds and build nests.",
    ],
    "collective": [
        "Lennon and McCartney wrote 180 songs together.",
        "Anna and Ben were born in 1950 and 1952, respectively.",
        "The road runs between Leeds and York.",
        "Water consists of hydrogen and oxygen.",
        "The canal connects the lake and the sea.",
    ],
    "name": [
        "Jane Austen wrote Pride and Prejudice.",
        "Tom Vane joined Marlow and Finch in 1990.",
        "The mill exports to Trinidad and Tobago.",
        "Procter and Gamble makes soap.",
    ],
    "doubt": [
        "Ana Ruiz wrote and directed the film.",
        "The president of France, a former banker, visited Rome.",
        "Queen Victoria (1837–1901) ruled Britain.",
        "The first leaders of the campaign, which ended in 1870, were Quakers.",
        "Ana Ruiz became a judge in Leeds, a post she kept for years.",
        "The two species have very different diets and habitats.",
    ],
    "abbreviation": ["Prof. Ames joined the U.S. Army in Jan. 1942.", "The shop belongs to Brell Inc."],
    "other language": [
        "La tour Eiffel a été construite en 1889 et mesure 330 mètres.",
        "Der Rhein fließt durch Köln und mündet in die Nordsee.",
    ],
}


def by_kind(cases):
    return [pytest.param(case, id=f"{kind}-{n}") for kind, group in cases.items() for n, case in enumerate(group)]


@pytest.mark.parametrize("case", by_kind(SPLIT))
def test_a_sentence_gives_its_atomic_claims(claims_of, case):
    sentence, *expected = case
    assert sorted(claims_of(sentence)) == sorted(expected)


@pytest.mark.parametrize("sentence", by_kind(WHOLE))
def test_a_sentence_that_a_split_would_falsify_stays_whole(claims_of, sentence):
    assert claims_of(sentence) == [sentence]


def test_chinese_is_split_on_its_own_stops_and_not_in_decimals(claims_of):
    assert claims_of("这座桥长3.5公里。造价为12.8亿元！你想知道更多吗？") == ["这座桥长3.5公里。", "造价为12.8亿元。"]
