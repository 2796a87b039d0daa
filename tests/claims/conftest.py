import pytest

import longcheck
from longcheck.models.parser import INSTALL_COMMAND, load_parser


@pytest.fixture(scope="session")
def extract():
    parser = load_parser(download=False)
    assert parser is not None, f"these tests need spaCy's model: {INSTALL_COMMAND}"
    checker = longcheck.Checker(cache=False)
    return lambda text, question="": checker.extract(text, question=question)


@pytest.fixture(scope="session")
def claims_of(extract):
    return lambda text, question="": [claim.text for claim in extract(text, question).claims]
