"""A draft with its dependency parse, and the questions that every rule asks of one."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from longcheck.claims.draft import Draft

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token

Classify = Callable[[str], Mapping[str, float]]
"""How likely a sentence is to be a "claim", and to be each kind of talk."""

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
AUXILIARIES = ("aux", "auxpass")
FINITE = ("VBD", "VBP", "VBZ", "MD")
NOUNS = ("NOUN", "PROPN")

# spaCy's tokenizer is quadratic on runs of symbols, and no parse of so long a sentence could be trusted.
_LONGEST_SENTENCE = 1000
_UNPARSABLE = re.compile(r"\S{120}|[^\w\s]{12}")
_ENCLOSED = re.compile(r'"[^"]*(?:"|$)|\([^()]*\)|\[[^\[\]]*\]|(?<!\w)\'\w.*?\'(?!\w)')
_PARSES_KEPT = 256


@dataclass(frozen=True)
class Parsed:
    draft: Draft
    doc: Doc
    sealed: frozenset[int] = frozenset()
    """Places in the sentence that its markup sets apart as a title or as code."""

    @cached_property
    def root(self) -> Token:
        return next(token for token in self.doc if token.dep_ == "ROOT" or token.head.i == token.i)

    @cached_property
    def subject(self) -> Token | None:
        return child(self.root, *SUBJECTS)

    @property
    def is_clause(self) -> bool:
        return self.subject is not None and is_finite(self.root)

    def cut(self, start: int, end: int | None = None) -> Draft:
        """The tokens from `start` up to `end`."""
        span = self.doc[start:end]
        return self.draft[span.start_char : span.end_char] if len(span) else Draft.added("")

    def inner(self, start: int, end: int | None = None) -> Draft:
        """Like `cut`, for the middle of a new sentence: a capital that only opened this one is dropped."""
        piece, first = self.cut(start, end), self.doc[0]
        common = first.pos_ != "PROPN" and first.text[1:] == first.text[1:].lower() and first.text != "I"
        named = first.pos_ != "DET" and first.ent_type_ not in ("", "DATE", "CARDINAL", "ORDINAL", "TIME")
        return piece.lowered() if start == 0 and common and not named else piece

    def follows_comma(self, token: Token) -> bool:
        return token.i > 0 and self.doc[token.i - 1].text == ","

    def is_enclosed(self, token: Token) -> bool:
        """Whether a token stands in a quotation, brackets or a title, which no split may cut."""
        return self.draft.places[token.idx] in self.sealed or any(
            start < token.idx < end - 1 for start, end in self._enclosures
        )

    @cached_property
    def _enclosures(self) -> list[tuple[int, int]]:
        return [found.span() for found in _ENCLOSED.finditer(self.draft.text)]


class Grammar:
    """Parses drafts, for one document. With no pipeline nothing parses, and every rule leaves sentences whole."""

    def __init__(self, pipeline: Language | None, classify: Classify | None = None) -> None:
        self._pipeline = pipeline
        self._classify = classify
        self._docs: dict[str, Doc] = {}

    def parse(self, draft: Draft | str, sealed: frozenset[int] = frozenset()) -> Parsed | None:
        draft = Draft.added(draft) if isinstance(draft, str) else draft
        text = draft.text
        if self._pipeline is None or not text.strip() or len(text) > _LONGEST_SENTENCE or _UNPARSABLE.search(text):
            return None
        if text not in self._docs:
            if len(self._docs) >= _PARSES_KEPT:
                self._docs.clear()
            self._docs[text] = self._one_sentence(self._pipeline, text)
        return Parsed(draft, self._docs[text], sealed)

    def is_clause(self, text: str) -> bool:
        """Whether the text can stand alone, with a subject and a tensed verb."""
        parsed = self.parse(text)
        if parsed is None:
            return len(text.split()) > 8 or bool(re.search(r"\w (?:is|are|was|were|has|have|had|can|will) ", text))
        return parsed.is_clause

    def is_command(self, text: str) -> bool:
        """Whether the text is an instruction, which is a sentence though it has no subject."""
        parsed = self.parse(text)
        if parsed is None or parsed.is_clause or len(parsed.doc) < 2:
            return False
        # Alone, "Water the roses" may pass for nouns. After "Please" it shows its verb, and "Won two prizes" does not.
        trial = self.parse(f"Please {parsed.draft.lowered().text}")
        if trial is None or trial.root.tag_ != "VB" or parsed.doc[0].tag_ == "TO":
            return False
        following = trial.doc[trial.root.i + 1 : trial.root.i + 2]
        return parsed.root.tag_ == "VB" or any(token.pos_ in ("DET", "ADP", "PRON", "NUM") for token in following)

    def kinds_of(self, text: str) -> Mapping[str, float]:
        return self._classify(text) if self._classify and len(text) <= _LONGEST_SENTENCE else {"claim": 1.0}

    def stop(self) -> None:
        """From now on nothing is parsed or classified, so that the rest of a text takes next to no time."""
        self._pipeline = self._classify = None

    @staticmethod
    def _one_sentence(pipeline: Language, text: str) -> Doc:
        # The model learnt from sentences with full stops, and errs more without one.
        doc = pipeline.make_doc(text + " .")
        for token in doc[1:]:
            token.is_sent_start = False
        return pipeline(doc)[:-1].as_doc()


def child(token: Token, *relations: str) -> Token | None:
    return next((below for below in token.children if below.dep_ in relations), None)


def children(token: Token, *relations: str) -> list[Token]:
    return [below for below in token.children if below.dep_ in relations]


def is_finite(verb: Token) -> bool:
    return verb.tag_ in FINITE or any(helper.tag_ in FINITE for helper in children(verb, *AUXILIARIES))


def is_past(verb: Token) -> bool:
    return (child(verb, *AUXILIARIES) or verb).tag_ == "VBD"


def is_plural(noun: Token) -> bool:
    return noun.tag_ in ("NNS", "NNPS") or noun.lower_ in ("they", "these", "those") or bool(child(noun, "conj"))


def be(*, plural: bool, past: bool) -> str:
    return (("is", "are"), ("was", "were"))[past][plural]


def conjuncts(first: Token) -> list[Token]:
    """A token and all that are coordinated after it, in order."""
    found = [first]
    for token in found:
        found.extend(below for below in token.rights if below.dep_ == "conj")
    return sorted(found, key=lambda token: token.i)


def has_any(tokens: Iterable[Token], vocabulary: frozenset[str]) -> bool:
    return any(token.lower_ in vocabulary or token.lemma_ in vocabulary for token in tokens)
