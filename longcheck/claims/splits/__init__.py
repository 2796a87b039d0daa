"""Cutting a sentence into atomic claims. Each module knows one construction, and declines whenever it is in doubt."""

from longcheck.claims.draft import Draft
from longcheck.claims.framing import without_frame
from longcheck.claims.splits.appositives import split_appositive
from longcheck.claims.splits.asides import with_commas
from longcheck.claims.splits.clauses import split_contrast, split_coordinated, split_semicolon
from longcheck.claims.splits.dates import split_dates
from longcheck.claims.splits.examples import split_examples
from longcheck.claims.splits.lists import split_list
from longcheck.claims.splits.participles import split_fronted, split_inserted, split_reduced, split_trailing
from longcheck.claims.splits.reasons import split_reason
from longcheck.claims.splits.relatives import split_predicate, split_relative
from longcheck.claims.splits.supplements import split_addition, split_insertion
from longcheck.claims.splits.verbs import split_verbs
from longcheck.claims.syntax import AUXILIARIES, Grammar, child

# Asides go before coordinations, so that a shared subject is copied without them.
_SPLITS = (
    split_dates,
    split_semicolon,
    split_coordinated,
    split_contrast,
    split_appositive,
    split_relative,
    split_inserted,
    split_insertion,
    split_fronted,
    split_trailing,
    split_verbs,
    split_predicate,
    split_reduced,
)
# Their parts repeat most of the sentence, so splitting those again would multiply the claims.
_LAST_SPLITS = (split_reason, split_addition, split_list, split_examples)
_DEEPEST = 5


def atomic_parts(draft: Draft, grammar: Grammar, sealed: frozenset[int], depth: int = 0) -> list[Draft]:
    """Split as far as is safe. A split stands only if each part, parsed afresh, is a sentence."""
    if depth == 0 and (plain := with_commas(draft)):
        parts = atomic_parts(plain, grammar, sealed, 1)
        if all(plain.text.count(",") - part.text.count(",") >= 2 for part in parts):
            return parts
    parsed = grammar.parse(draft, sealed)
    if parsed is None or depth == _DEEPEST:
        return [draft]
    for split in _SPLITS + _LAST_SPLITS if parsed.is_clause else (split_dates, split_semicolon):
        parts = [without_frame(part.trimmed()).capitalised() for part in split(parsed)]
        if parts and all(_is_sentence(part.text, grammar) for part in parts):
            if split is split_addition:
                return _with_addition(parts[0], parts[1], grammar, sealed, depth)
            if split in _LAST_SPLITS:
                return parts
            return [atom for part in parts for atom in atomic_parts(part, grammar, sealed, depth + 1)]
    return [draft]


def _with_addition(main: Draft, whole: Draft, grammar: Grammar, sealed: frozenset[int], depth: int) -> list[Draft]:
    """Where the addition holds a list, its items say all that the main clause does."""
    parsed = grammar.parse(whole, sealed)
    items = (split_list(parsed) or split_examples(parsed)) if parsed else []
    if items and all(item.text.startswith(main.text) for item in items):
        return [item.trimmed() for item in items]
    return [*atomic_parts(main, grammar, sealed, depth + 1), whole]


def _is_sentence(text: str, grammar: Grammar) -> bool:
    parsed = grammar.parse(text)
    if parsed is None or parsed.subject is None or not parsed.is_clause:
        return False
    verb = child(parsed.root, *AUXILIARIES) or parsed.root
    disagrees = verb.lower_ in ("are", "were", "have", "do") and parsed.subject.tag_ in ("NN", "NNP")
    balanced = text.count('"') % 2 == 0 and text.count("(") == text.count(")")
    return balanced and not (disagrees and not any(token.dep_ in ("cc", "pobj") for token in parsed.subject.subtree))
