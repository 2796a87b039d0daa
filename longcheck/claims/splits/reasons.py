"""A reason: "The dam failed because its gates jammed" also says that they jammed."""

from longcheck.claims.draft import Draft, joined
from longcheck.claims.splits.scope import CONDITIONS, attribution, has_trailing_scope, is_negated, leans_back
from longcheck.claims.syntax import SUBJECTS, Parsed, child, children, has_any, is_finite


def split_reason(parsed: Parsed) -> list[Draft]:
    """The reason, and the whole sentence, since that one thing caused the other can be false alone."""
    if has_trailing_scope(parsed) or child(parsed.root, "ccomp") or has_any(parsed.doc, CONDITIONS):
        return []
    for verb in children(parsed.root, "advcl"):
        mark, subject = verb.left_edge, child(verb, *SUBJECTS)
        is_reason = mark.lower_ == "because" or (mark.lower_ in ("as", "since") and parsed.follows_comma(mark))
        if not is_reason or subject is None or not is_finite(verb) or parsed.is_enclosed(mark):
            continue
        # "Did not leave because it rained" may deny the rain.
        if is_negated(parsed.doc[: mark.i]) and not parsed.follows_comma(mark):
            continue
        clause = parsed.cut(mark.i + 1, verb.right_edge.i + 1)
        if subject.pos_ != "PRON" and subject.left_edge.tag_ != "PRP$" and not leans_back(subject.subtree):
            return [joined(attribution(parsed, mark.i), clause), parsed.draft]
    return []
