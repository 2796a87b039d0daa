"""The embedded decomposer: claims from a document's layout and its sentences' dependency parse."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from longcheck.claims.collector import BearsOut, ClaimCollector
from longcheck.claims.merging import merge_repeats
from longcheck.claims.structure.json_answers import read_json
from longcheck.claims.structure.outline import Outline
from longcheck.claims.structure.questions import last_question
from longcheck.claims.syntax import Classify, Grammar
from longcheck.documents.json_values import json_value
from longcheck.models.parser import PARSER_MODEL
from longcheck.records import Document, Extraction, Skipped

if TYPE_CHECKING:
    from spacy.language import Language

NO_PARSER = f"spaCy's {PARSER_MODEL} is missing, so whole sentences were checked. To mend it, run: longcheck download"


class RuleDecomposer:
    """With no parser, sentences stay whole and the extraction carries a warning."""

    def __init__(
        self, parser: "Language | None", classify: Classify | None = None, bears_out: BearsOut | None = None
    ) -> None:
        """With no classifier all that is no question is checked, and with no reader every rewrite stands."""
        self._parser = parser
        self._classify = classify
        self._bears_out = bears_out

    def extract(self, document: Document, question: str = "", is_late: Callable[[], bool] = bool) -> Extraction:
        collector = ClaimCollector(Grammar(self._parser, self._classify), self._bears_out, is_late)
        if whole := json_value(document.text):
            read_json(collector, document.text, whole, last_question(question))
        else:
            Outline(collector, question).read(document.blocks)
            _read_fenced_json(collector, document, question)
        return Extraction(
            text=document.text,
            claims=merge_repeats(collector.claims),
            skipped=tuple(collector.skipped),
            sentences=collector.sentences,
            warnings=(NO_PARSER,) if self._parser is None else (),
        )


def _read_fenced_json(collector: ClaimCollector, document: Document, question: str) -> None:
    """Beside other claims, JSON is an example or a configuration. Alone, it is the answer."""
    for block in () if collector.claims else document.blocks:
        if block.kind == "code" and (value := json_value(document.text, *block.span)):
            collector.skipped.remove(Skipped(spans=(block.span,), reason="code"))
            read_json(collector, document.text, value, last_question(question))
