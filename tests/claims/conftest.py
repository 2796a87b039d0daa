import pytest

import longcheck


@pytest.fixture(scope="session")
def extract():
    checker = longcheck.Checker(cache=False)
    return lambda text, question="": checker.extract(text, question=question)


@pytest.fixture(scope="session")
def claims_of(extract):
    return lambda text, question="": [claim.text for claim in extract(text, question).claims]
