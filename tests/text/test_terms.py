from longcheck.text.terms import terms


def test_terms_fold_accents_case_endings_and_thousands():
    assert terms("The Cafés opened 1,000") == terms("cafe OPENING 1000")
    assert terms("北京大学") == ["北京", "京大", "大学"]
