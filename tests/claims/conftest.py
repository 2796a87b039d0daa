import pytest

from longcheck.claims.rules import RuleDecomposer
from longcheck.documents.markdown import parse_markdown
from longcheck.models.parser import INSTALL_COMMAND, load_parser


@pytest.fixture(scope="session")
def extract():
    parser = load_parser(download=False)
    assert parser is not None, f"these tests need spaCy's model: {INSTALL_COMMAND}"
    decomposer = RuleDecomposer(parser)
    return lambda text, question="": decomposer.extract(parse_markdown(text), question)


@pytest.fixture(scope="session")
def claims_of(extract):
    return lambda text, question="": [claim.text for claim in extract(text, question).claims]
