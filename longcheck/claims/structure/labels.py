"""Lines of the form "Label: value" or "Name - description"."""

import re

from longcheck.claims.collector import ClaimCollector
from longcheck.claims.draft import Draft, joined
from longcheck.claims.prose import Prose
from longcheck.claims.reference.topics import is_section_title, name_in_title
from longcheck.claims.structure.attributes import attribute_claim, is_attribute
from longcheck.claims.structure.lead_ins import LeadIn, scope_of
from longcheck.claims.structure.predicates import with_subject
from longcheck.claims.syntax import NOUNS, Grammar
from longcheck.claims.worthiness import reason_to_skip

_LABEL = re.compile(r"(?P<label>[^:：\"]{1,80}?)(?:: |：)(?=\S)")
_DASHED = re.compile(r"(?P<label>[^:：\",]{1,60}?) [-–—] (?=\S)")
_NAMING = re.compile(r"(?:full |company |product )?name", re.IGNORECASE)
_MOST_WORDS = 9
_YEAR = re.compile(r"(?:[A-Z][a-z]+ )?\d{4}s?")
_THIS = re.compile(r"(?:This|These) (?=(?:is|was|are|were) (?:an?|the|one|another) )")
_POINTING = re.compile(r"(?:he|she|it|they|his|her|its|their)\b", re.IGNORECASE)


def label_of(sentence: Prose, grammar: Grammar, *, dashed: bool) -> re.Match[str] | None:
    found = _LABEL.match(sentence.text) or (_DASHED.match(sentence.text) if dashed else None)
    if (
        found is None
        or len(found["label"].split()) > _MOST_WORDS
        or found["label"].count("(") != found["label"].count(")")
    ):
        return None
    label = found["label"]
    short = len(label.split()) < 3 or label.istitle()
    return found if short or not grammar.is_clause(label) else None


def name_given(sentence: Prose, found: re.Match[str]) -> str:
    """The value of a "Name:" line, which the lines after it describe."""
    return name_in_title(sentence.text[found.end() :]) if _NAMING.fullmatch(found["label"]) else ""


def read_labelled(collector: ClaimCollector, sentence: Prose, found: re.Match[str], lead_in: LeadIn) -> None:
    grammar = collector.grammar_for(sentence)
    whole = Draft.of(sentence.text).trimmed()
    label, value = whole[: found.end("label")], whole[found.end() :]
    attribute = is_attribute(label.text) and not (lead_in.runs_on and not lead_in.subject)
    reason = reason_to_skip(value.text, grammar) if len(value.text.split()) > 3 and not attribute else None
    if not value.text or reason or _is_sentence(value.text, grammar):
        _read_sentence(collector, sentence, found, lead_in)
        return
    subject = lead_in.subject
    if name_given(sentence, found) and subject in ("", value.text):
        collector.skip(sentence.span, "label")
    elif attribute and subject:
        # The label's words were rewritten, so the claim is marked on the whole line.
        draft = Draft.added(attribute_claim(subject, label.text, value).text)
        collector.state(sentence, draft, scope=lead_in.scope, cited=lead_in.citations, split=False)
    elif (lead_in.runs_on or not subject) and (described := _description(label, value, grammar)):
        if lead_in.runs_on and not lead_in.scope and name_in_title(label.text):
            collector.state(sentence, lead_in.completed(label), cited=lead_in.citations, split=False)
        collector.state(sentence, described, scope=lead_in.scope, cited=lead_in.citations)
    else:
        stem = lead_in.stem or subject
        stem = stem if lead_in.runs_on or not stem.isascii() else stem and stem.rstrip(":") + ","
        collector.state(sentence, joined(stem, whole), cited=lead_in.citations, split=False)


def _is_sentence(value: str, grammar: Grammar) -> bool:
    return len(value.split()) > 2 and (grammar.is_clause(value[0].upper() + value[1:]) or grammar.is_command(value))


def _read_sentence(collector: ClaimCollector, sentence: Prose, found: re.Match[str], lead_in: LeadIn) -> None:
    """The value stands alone. The label stays before it unless the value repeats it or points to it."""
    label, value = found["label"], sentence.text[found.end() :]
    name = name_in_title(label) if not is_attribute(label) and not _YEAR.fullmatch(label) else ""
    thing = not (is_attribute(label) or is_section_title(label) or scope_of(label) or re.search(r"\d{3}", label))
    if thing and (this := _THIS.match(value)):
        whole = Draft.of(sentence.text).trimmed()
        named = re.sub(r", ([^,]+)$", r" (\1)", label)
        said = joined(whole.replaced(0, len(label), named)[: len(named)], whole[found.end() + this.end() :])
        collector.state(sentence, said, scope=lead_in.scope, cited=lead_in.citations)
        return
    points = name and _POINTING.match(value)
    if points:
        collector.note_name(name)
    stems = {word[:5] for word in re.findall(r"\w{4,}", label.lower())}
    repeated = label.lower() in value.lower() or (
        not name and any(word.startswith(tuple(stems)) for word in value.lower().split()[:12])
    )
    dated = re.search(r"\d{3}", label) and label not in value
    needed = dated or scope_of(label) or not (points or repeated or is_section_title(label) or is_attribute(label))
    if re.fullmatch(r"(?:step|tip|fact|note|example|option|reason|point)(?: \d+)?|\w", label, re.IGNORECASE):
        needed = False
    scope = (f"In {label}:" if _YEAR.fullmatch(label) else found[0].strip().rstrip(" -–—:") + ":") if needed else ""
    collector.skip(sentence.span_of(0, found.end("label")), "label")
    scope = f"{lead_in.scope} {scope.replace('：:', '：')}".strip()
    collector.read(sentence, start=found.end(), scope=scope, cited=lead_in.citations)


def _description(label: Draft, value: Draft, grammar: Grammar) -> Draft | None:
    """ "Zed: a text editor" and "Zed - released in 2023" are sentences short of a verb."""
    parsed = grammar.parse(f"We read about {label.text}")
    if parsed is None or re.search(r"\d{3}", label.text) or is_section_title(label.text) or scope_of(label.text):
        return None
    noun = next((token for token in parsed.doc if token.dep_ == "pobj"), None)
    if noun is None or noun.pos_ not in NOUNS or is_attribute(label.text):
        return None
    return with_subject(label, value, grammar, plural=noun.tag_ == "NNS")
