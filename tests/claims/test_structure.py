import pytest

CASES = {
    "lead-in that runs on": (
        "Side effects may include:\n- nausea,\n- headache, and\n- dizziness.",
        [
            "Side effects may include nausea.",
            "Side effects may include headache.",
            "Side effects may include dizziness.",
        ],
    ),
    "lead-in with a modal": (
        "Owls can:\n- Rotate their heads\n- Hunt in total darkness",
        ["Owls can rotate their heads.", "Owls can hunt in total darkness."],
    ),
    "negative lead-in": ("The bar does not contain:\n- peanuts", ["The bar does not contain peanuts."]),
    "one item is not the whole list": (
        "The planets closest to the Sun are:\n1. Mercury\n2. Venus",
        ["The planets closest to the Sun include Mercury.", "The planets closest to the Sun include Venus."],
    ),
    "alternatives": (
        "Applicants must hold one of the following:\n- a degree",
        ["Applicants must hold one of the following: a degree."],
    ),
    "lead-in that is a claim": (
        "The park has three lakes:\n- The largest is Lake Orm.",
        ["The park has three lakes.", "The largest is Lake Orm."],
    ),
    "myths": ("Common myths:\n\n- Bats are blind.", ["Common myths: Bats are blind."]),
    "report": (
        "The study found that:\n- Coffee lowers risk by 10%.",
        ["The study found that coffee lowers risk by 10%."],
    ),
    "condition": ("If the law passes:\n- Taxes will rise.", ["If the law passes: Taxes will rise."]),
    "predicates": ("Marie Curie:\n- Won two Nobel Prizes", ["Marie Curie won two Nobel Prizes."]),
    "labels under a heading": (
        "# Vantex\n\n**Founded:** March 3, 2009\n**CEO:** Ana Ruiz\n**Employees:** 85\n**Mascot:** a blue owl",
        [
            "Vantex was founded on March 3, 2009.",
            "The CEO of Vantex is Ana Ruiz.",
            "Vantex has 85 employees.",
            "Vantex, Mascot: a blue owl.",
        ],
    ),
    "labels after a name": ("**Name:** Jo Lund\n**Born:** 1950", ["Jo Lund was born in 1950."]),
    "labels under another subject": (
        "# Tesla\n\n## Electric cars\n\n- Range: 300 km",
        ["Tesla, Electric cars, Range: 300 km."],
    ),
    "labels under an item": (
        "- **Paris** – the capital of France\n  - Population: 2.1 million\n- Lyon is on the Rhône.\n  - Area: 48 km²",
        [
            "Paris is the capital of France.",
            "The population of Paris is 2.1 million.",
            "Lyon is on the Rhône.",
            "The area of Lyon is 48 km².",
        ],
    ),
    "named entries": (
        "1. **Vim**: Released in 1991.\n2. **Gobekli Tepe**: This is a site in Turkey.",
        ["Vim was released in 1991.", "Gobekli Tepe is a site in Turkey."],
    ),
    "label that limits a sentence": ("- Germany: Unemployment fell to 3%.", ["Germany: Unemployment fell to 3%."]),
    "colon in a title": ("Star Wars: A New Hope premiered in 1977.", ["Star Wars: A New Hope premiered in 1977."]),
    "table": (
        "| # | Country | Capital | Seats |\n|--|--|--|--|\n| 1 | Malta | Valletta | 6 |\n| 2 | Cyprus | - | |",
        ["The capital of Malta is Valletta.", "Malta, Seats: 6."],
    ),
    "table with things as columns": (
        "| Feature | Orb 2 | Orb 3 |\n|--|--|--|\n| Weight | 171 g | 187 g |\n| Waterproof | ✓ | ✗ |",
        [
            "The weight of Orb 2 is 171 g.",
            "The weight of Orb 3 is 187 g.",
            "Orb 2, Waterproof: yes.",
            "Orb 3, Waterproof: no.",
        ],
    ),
    "table by year": (
        "Revenue of Acme:\n\n| Year | Revenue |\n|--|--|\n| 2020 | $5M |",
        ["Year 2020: The revenue of Acme is $5M."],
    ),
    "code": (
        "Run this:\n\n```sh\n# Paris is in Peru.\nls\n```\n\nThe `ls` tool lists files.",
        ["The ls tool lists files."],
    ),
    "headline": ("## Acme sold 900 ferries in 2023\n\n## Why it matters", ["Acme sold 900 ferries in 2023."]),
    "Chinese list": ("主要产品包括：\n- 手机\n- 电脑", ["主要产品包括：手机。", "主要产品包括：电脑。"]),
}


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_layout_gives_claims_their_context(claims_of, text, expected):
    assert claims_of(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The Louvre opened in 1793[1][2].",
        "The Louvre opened in 1793.[^3^]",
        "The Louvre opened in 1793 [1], [2].",
        "The Louvre opened in 1793【3†source】.",
        "The [Louvre](https://a.example/) opened in 1793.",
        "The Louvre opened in 1793 ([Wikipedia](https://a.example/)).",
        "According to [^2^], the Louvre opened in 1793.",
    ],
)
def test_a_citation_leaves_the_text_and_stays_on_the_claim(extract, text):
    (claim,) = extract(text).claims
    assert claim.text == "The Louvre opened in 1793."
    assert claim.citations


def test_each_claim_gets_its_own_citation_with_its_url(extract):
    text = "Lyon has a metro[1] and hosts a film festival[2].\n\n[1]: https://a.example/x\n[2]: https://b.example/y"
    urls = [[citation.url for citation in claim.citations] for claim in extract(text).claims]
    assert urls == [["https://a.example/x"], ["https://b.example/y"]]


def test_items_share_the_citation_of_their_lead_in(extract):
    claims = extract("The mill sells[1]:\n- flour\n- bran\n\n[1]: https://a.example/x").claims
    assert [[citation.url for citation in claim.citations] for claim in claims] == [["https://a.example/x"]] * 2


@pytest.mark.parametrize(
    "retyped",
    [
        lambda text: text.replace("'", "’"),
        lambda text: text.replace(" ", "\xa0", 3),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("Chloé", "Chloe\u0301"),
        lambda text: text.replace("Zurich ", "Zurich\n"),
    ],
)
def test_retyping_changes_no_claim(claims_of, retyped):
    text = (
        "Chloé Marsh didn't finish her first degree at the old university of Zurich until 1990.\n\nShe lives in Bern."
    )
    assert claims_of(retyped(text)) == claims_of(text)
