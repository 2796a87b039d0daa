"""An answer given as JSON: its texts and fields are claims, and its punctuation is not."""

import re
from collections.abc import Iterator

from longcheck.claims.collector import ClaimCollector
from longcheck.claims.draft import Draft
from longcheck.claims.prose import Prose, prose_of
from longcheck.claims.structure.answers import read_answer
from longcheck.claims.structure.attributes import attribute_claim
from longcheck.documents.json_values import JsonValue, key_words
from longcheck.records import Block, Run

_ANSWER = re.compile(r"(?:final |short )?(?:answer|response|reply|result|output|text|content|message|summary)", re.I)
_ABOUT_THE_ANSWER = re.compile(r"(?:.* )?(?:sources?|citations?|references?|confidence|urls?|ids?)|role", re.I)
_PIECE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|.)|[^\\]+")
_ESCAPED_SPACES = ("\\n", "\\r", "\\t")
_FEWEST_WORDS_OF_A_SENTENCE = 4


def read_json(collector: ClaimCollector, text: str, parent: JsonValue, question: str, subject: str = "") -> None:
    """A record's first short text names what its other fields are about."""
    name, members = "", parent.members or ()
    for value in members:
        key = key_words(value.key or parent.key)
        if _ABOUT_THE_ANSWER.fullmatch(key):
            collector.skip(value.span, "source list")
        elif value.members is not None:
            read_json(collector, text, value, question, name or subject)
        elif not (prose := _prose(text, value)).text or value.text == "unknown":
            collector.skip(value.span, "no statement")
        elif _ANSWER.fullmatch(key) or _is_sentence(prose, collector):
            for sentence in prose.sentences():
                if not read_answer(collector, sentence, question):
                    collector.read(sentence)
        elif value is members[0] and value.key and len(members) > 1 and text[value.start] in "\"'" and not subject:
            name = prose.text
            collector.skip(value.span, "label")
        else:
            said = Draft.of(prose.text).replaced(0, len(prose.text), value.text)
            collector.state(prose, attribute_claim(name or subject, key, said), split=False)


def _is_sentence(prose: Prose, collector: ClaimCollector) -> bool:
    return len(prose.text.split()) >= _FEWEST_WORDS_OF_A_SENTENCE and (
        prose.text.endswith((".", "!")) or collector.grammar.is_clause(prose.text)
    )


def _prose(text: str, value: JsonValue) -> Prose:
    start, end = value.start, value.span[1]
    is_quoted = text[start] in "\"'"
    span = (start + is_quoted, end - is_quoted)
    return prose_of(Block(kind="paragraph", span=span, runs=tuple(_runs(text, *span))))


def _runs(text: str, start: int, end: int) -> Iterator[Run]:
    for piece in _PIECE.finditer(text, start, end):
        written = piece[0]
        if written.startswith("\\u") and len(written) > 2:
            code = int(written[2:], 16)
            written = "" if 0xD800 <= code <= 0xDFFF else chr(code)  # half of an emoji
        elif written.startswith("\\"):
            written = " " if written in _ESCAPED_SPACES else written[1]
        yield Run(span=piece.span(), text=written)
