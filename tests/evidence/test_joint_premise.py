import pytest

from longcheck.evidence.builder import read_together
from longcheck.evidence.guards import AllowedStances
from longcheck.evidence.nodes import EvidenceNode
from longcheck.records import Passage

CLAIM = "Ada Pell built the Harrow mill in 1840 from granite."
BEST = ["Ada Pell built the Harrow mill.", "Pell built a mill."]
YEAR, SAME_YEAR, STONE, NOTHING_NEW = "It opened in 1840.", "Work ended in 1840.", "It is granite.", "The mill is tall."


def ranked(texts):
    return [
        EvidenceNode(Passage(text, "u"), -rank, 0.5, (), AllowedStances(), None, None, (), CLAIM)
        for rank, text in enumerate(texts)
    ]


@pytest.mark.parametrize(
    ("others", "answers", "added"),
    [
        ([NOTHING_NEW], [], []),
        ([YEAR], [], [YEAR]),
        ([YEAR, STONE], [], [YEAR]),
        ([YEAR, STONE], [STONE], [YEAR, STONE]),
        ([YEAR, SAME_YEAR], [SAME_YEAR], [YEAR]),
        ([NOTHING_NEW, STONE], [STONE], [STONE]),
    ],
)
def test_past_the_best_two_a_passage_must_add_a_word_of_the_claim(others, answers, added):
    chosen = read_together(ranked(BEST + others), [Passage(text, "u") for text in answers])
    assert [node.passage.text for node in chosen] == BEST + added
