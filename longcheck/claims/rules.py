"""The embedded decomposer."""

from typing import TYPE_CHECKING

from longcheck.claims.merging import merge_repeats
from longcheck.claims.prose import sentences_of
from longcheck.models.parser import INSTALL_COMMAND, PARSER_MODEL
from longcheck.records import Claim, Document, Extraction

if TYPE_CHECKING:
    from spacy.language import Language

NO_PARSER = f"spaCy's {PARSER_MODEL} is missing, so whole sentences were checked. To mend it, run: {INSTALL_COMMAND}"


class RuleDecomposer:
    def __init__(self, parser: "Language | None") -> None:
        self._parser = parser

    def extract(self, document: Document, question: str = "") -> Extraction:
        claims = [
            Claim(text=sentence.text, spans=(sentence.span,), citations=sentence.citations)
            for block in document.blocks
            if block.kind != "heading"
            for sentence in sentences_of(block)
        ]
        warnings = () if self._parser else (NO_PARSER,)
        return Extraction(text=document.text, claims=merge_repeats(claims), warnings=warnings)
