"""The embedded decomposer: claims from a document's layout and its sentences' dependency parse."""

from typing import TYPE_CHECKING

from longcheck.claims.collector import ClaimCollector
from longcheck.claims.merging import merge_repeats
from longcheck.claims.structure.outline import Outline
from longcheck.claims.syntax import Grammar
from longcheck.models.parser import INSTALL_COMMAND, PARSER_MODEL
from longcheck.records import Document, Extraction

if TYPE_CHECKING:
    from spacy.language import Language

NO_PARSER = f"spaCy's {PARSER_MODEL} is missing, so whole sentences were checked. To mend it, run: {INSTALL_COMMAND}"


class RuleDecomposer:
    """With no parser, sentences stay whole and the extraction carries a warning."""

    def __init__(self, parser: "Language | None") -> None:
        self._parser = parser

    def extract(self, document: Document, question: str = "") -> Extraction:
        collector = ClaimCollector(Grammar(self._parser))
        Outline(collector, question).read(document.blocks)
        return Extraction(
            text=document.text,
            claims=merge_repeats(collector.claims),
            skipped=tuple(collector.skipped),
            sentences=collector.sentences,
            warnings=(NO_PARSER,) if self._parser is None else (),
        )
