"""List items that are no sentence by themselves."""

import re

from longcheck.claims.collector import ClaimCollector
from longcheck.claims.draft import Draft, joined
from longcheck.claims.framing import without_frame
from longcheck.claims.prose import Prose
from longcheck.claims.reference.topics import is_section_title
from longcheck.claims.structure.lead_ins import LeadIn
from longcheck.claims.structure.predicates import with_subject
from longcheck.claims.syntax import Grammar
from longcheck.claims.worthiness import reason_to_skip

_LINK_TO_NEXT = re.compile(r"[,;] (?:and|or)$")


def read_fragment(collector: ClaimCollector, sentence: Prose, lead_in: LeadIn, question: str) -> None:
    """Complete the item with its lead-in, its list's subject or, failing those, the question."""
    grammar = collector.grammar_for(sentence)
    item = without_frame(Draft.of(sentence.text).trimmed())
    if link := _LINK_TO_NEXT.search(item.text):
        item = item[: link.start()]
    if item and (said := _said_of_subject(item, lead_in, grammar)):
        collector.state(sentence, said, scope=lead_in.scope, cited=lead_in.citations)
    elif reason := _reason_to_skip(item.text, lead_in, grammar):
        collector.skip(sentence.span, reason)
    else:
        collector.state(sentence, _completed(item, lead_in, question, grammar), cited=lead_in.citations, split=False)


def _said_of_subject(item: Draft, lead_in: LeadIn, grammar: Grammar) -> Draft | None:
    """Only under a bare name, or a title such as "Key facts", is an item sure to be about the subject."""
    title = lead_in.stem.rstrip(":").replace(lead_in.subject, "")
    if not lead_in.subject or lead_in.runs_on or not is_section_title(title):
        return None
    is_noun_phrase = re.match(r"(?:an?|the) ", item.text, re.IGNORECASE)
    return None if is_noun_phrase else with_subject(Draft.added(lead_in.subject), item, grammar)


def _reason_to_skip(item: str, lead_in: LeadIn, grammar: Grammar) -> str | None:
    """An item that completes a sentence is judged with it: after "Owls can", "hunt at night" is no command."""
    if not any(character.isalnum() for character in item):
        return "no statement"
    if lead_in.runs_on and not re.search(r"includ\w+$|such as$", lead_in.stem):
        return reason_to_skip(f"{lead_in.stem} {item}", grammar)
    return reason_to_skip(item, grammar) if len(item.split()) > 2 else None


def _completed(item: Draft, lead_in: LeadIn, question: str, grammar: Grammar) -> Draft:
    if lead_in.runs_on:
        parsed = grammar.parse(item)
        is_title = " " in item.text and item.text.istitle()
        return lead_in.completed(item if is_title or parsed is None else parsed.inner(0))
    if lead_in.stem:
        return lead_in.completed(item)
    if question:
        return joined(question.rstrip("?.: ") + "?", item)
    return joined(lead_in.subject and f"{lead_in.subject}:", item)
