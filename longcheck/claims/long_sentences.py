"""Cutting a statement that is too long for the reader into parts that it can take in."""

from longcheck.claims.draft import Draft

LONGEST_CLAIM = 700
"""In characters. Past this, truncation could cut off the very words that are wrong."""
_PART = 350


def in_parts(draft: Draft) -> list[Draft]:
    """At the best pause in the second half of what fits."""
    if len(draft) < LONGEST_CLAIM - _PART // 2:
        return [draft]
    parts, start = [], 0
    while len(draft) - start > _PART:
        pauses = (draft.text.rfind(mark, start + _PART // 2, start + _PART) for mark in ("; ", "；", ", ", "，", " "))
        end = next((at + 1 for at in pauses if at >= 0), start + _PART)
        parts.append(draft[start:end].trimmed())
        start = end
    return [part for part in (*parts, draft[start:].trimmed()) if any(map(str.isalnum, part.text))] or [draft[:_PART]]
